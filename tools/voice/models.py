"""The voice and the recognizer that the tests and the benchmark use, from the Hugging Face hub."""
from __future__ import annotations

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

PIPER_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"


def piper_voice() -> Path:
    """The voice's model, which has its settings beside it."""
    hf_hub_download("rhasspy/piper-voices", PIPER_VOICE + ".json")
    return Path(hf_hub_download("rhasspy/piper-voices", PIPER_VOICE))


class Weights:
    """Copies the tensors of a checkpoint, by their names, into the parts of a CTranslate2 model."""

    def __init__(self, path: str) -> None:
        self.tensors = {name.removeprefix("model."): t for name, t in load_file(path).items()}

    def linear(self, part: Any, *names: str) -> None:
        """Several layers are stacked as one. The layer for keys has no bias."""
        weights = [self.tensors[f"{name}.weight"] for name in names]
        part.weight = numpy.concatenate(weights)
        part.bias = numpy.concatenate([
            self.tensors.get(f"{name}.bias", numpy.zeros(len(weight), weight.dtype))
            for name, weight in zip(names, weights)])

    def norm(self, part: Any, name: str) -> None:
        part.gamma, part.beta = self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]

    def attention(self, part: Any, name: str, *stacks: str) -> None:
        self.norm(part.layer_norm, f"{name}_layer_norm")
        for linear, stack in zip(part.linear, (*stacks, "out")):
            self.linear(linear, *(f"{name}.{role}_proj" for role in stack.split()))

    def transformer(self, part: Any, name: str) -> None:
        part.position_encodings.encodings = self.tensors[f"{name}.embed_positions.weight"]
        self.norm(part.layer_norm, f"{name}.layer_norm")
        for i, layer in enumerate(part.layer):
            prefix = f"{name}.layers.{i}"
            self.attention(layer.self_attention, f"{prefix}.self_attn", "q k v")
            if name == "decoder":
                self.attention(layer.attention, f"{prefix}.encoder_attn", "q", "k v")
            self.norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            self.linear(layer.ffn.linear_0, f"{prefix}.fc1")
            self.linear(layer.ffn.linear_1, f"{prefix}.fc2")


def whisper_model(size: str, cache: Path) -> Path:
    """OpenAI's checkpoint as a folder for faster-whisper. Its own converter would need PyTorch."""
    folder = cache / f"whisper-{size}"
    if folder.exists():
        return folder

    def fetch(file: str) -> str:
        return str(hf_hub_download(f"openai/whisper-{size}", file))

    config, generation, tokenizer = (
        json.loads(Path(fetch(f"{name}.json")).read_bytes())
        for name in ("config", "generation_config", "tokenizer"))
    spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"],
                       config["decoder_layers"], config["decoder_attention_heads"])
    weights = Weights(fetch("model.safetensors"))
    weights.transformer(spec.encoder, "encoder")
    weights.transformer(spec.decoder, "decoder")
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    embeddings = weights.tensors["decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings

    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.get))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    cache.mkdir(parents=True, exist_ok=True)
    unfinished = Path(tempfile.mkdtemp(dir=cache))
    spec.save(str(unfinished))
    shutil.copyfile(fetch("tokenizer.json"), unfinished / "tokenizer.json")
    return unfinished.rename(folder)
