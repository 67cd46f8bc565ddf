"""sayso in a Pipecat pipeline: `write` after the recognizer, and `speak` before the voice.

    Pipeline([transport.input(), stt, Write(), user, llm, Speak(tts), transport.output(), ...])

Keywords are those of `sayso.write` and `sayso.speak`.
"""
from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator

from pipecat.frames.frames import (AggregatedTextFrame, EagerTranscriptionFrame, EndFrame, Frame,
                                   InterimTranscriptionFrame, InterruptionFrame,
                                   LLMFullResponseEndFrame, LLMTextFrame, TranscriptionFrame)
from pipecat.pipeline.pipeline import Pipeline as Chain
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.services.tts_service import TTSService
from pipecat.utils.text.base_text_aggregator import TextType

from ._options import OptionValue
from ._pipeline import Pipeline, Stream

__all__ = ["Speak", "Write"]

_CLOSING_SIGNS = re.compile(r"[^\w\s]*")


class _Reply:
    """Cuts a stream of tokens into sentences, each as it was written and as it is spoken."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._stream = Stream(pipeline, spans=True)
        self._written = ""
        self._n_taken = self._n_spoken = 0  # characters

    def feed(self, token: str) -> Iterator[tuple[str, str]]:
        self._written += token
        return self._pair(self._stream.feed(token))

    def flush(self) -> Iterator[tuple[str, str]]:
        return self._pair(self._stream.flush())

    def _pair(self, sentences: str) -> Iterator[tuple[str, str]]:
        for spoken in sentences.split("\n")[:-1]:
            self._n_spoken += len(spoken) + 1
            start = self._n_taken
            end = max((span.in_end for span in self._stream.spans
                       if span.out_end < self._n_spoken), default=start)
            closing = _CLOSING_SIGNS.match(self._written, max(start, end))
            self._n_taken = closing.end() if closing else start
            yield self._written[start:self._n_taken].strip() or spoken, spoken


class _Sentences(FrameProcessor):
    """Sends a reply on as written sentences, and gives the voice their words when it asks."""

    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__()
        self._sayso = pipeline
        self._reply = _Reply(pipeline)
        self._unspoken: deque[tuple[str, str]] = deque()

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        is_downstream = direction == FrameDirection.DOWNSTREAM
        if is_downstream and isinstance(frame, LLMTextFrame) and not frame.skip_tts:
            await self._send(self._reply.feed(frame.text))
            return
        if isinstance(frame, InterruptionFrame):
            self._reply = _Reply(self._sayso)
            self._unspoken.clear()
        elif is_downstream and isinstance(frame, (LLMFullResponseEndFrame, EndFrame)):
            reply, self._reply = self._reply, _Reply(self._sayso)
            await self._send(reply.flush())
        await self.push_frame(frame, direction)

    async def _send(self, sentences: Iterator[tuple[str, str]]) -> None:
        for written, spoken in sentences:
            self._unspoken.append((written, spoken))
            await self.push_frame(AggregatedTextFrame(written, TextType.SENTENCE, raw_text=written))

    async def spoken_form(self, text: str, _text_type: str) -> str:
        """Text that was no part of a reply, such as a TTSSpeakFrame's, is read by itself."""
        while any(written == text for written, _ in self._unspoken):
            written, spoken = self._unspoken.popleft()
            if written == text:
                return spoken
        return self._sayso(text).replace("\n", " ").strip()


class Speak(Chain):
    """A voice with `speak` before it. Put it where the voice would stand.

    Only the voice gets the spoken words: the context and captions keep the reply as it was written.
    `markup` is "markdown" unless it is given.
    """

    def __init__(self, tts: TTSService, **options: OptionValue) -> None:
        options = {"markup": "markdown", "invalid": "replace", **options}
        sentences = _Sentences(Pipeline("speak", sentences=True, offsets=True, **options))
        tts.add_text_transformer(sentences.spoken_form)
        super().__init__([sentences, tts])


class Write(FrameProcessor):
    """Writes up each transcript that passes, final or not. Put it after the recognizer."""

    def __init__(self, **options: OptionValue) -> None:
        super().__init__()
        options.setdefault("invalid", "replace")
        self._sayso = Pipeline("write", **options)

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame,
                      (TranscriptionFrame, InterimTranscriptionFrame, EagerTranscriptionFrame)):
            frame.text = self._sayso(frame.text)
        await self.push_frame(frame, direction)
