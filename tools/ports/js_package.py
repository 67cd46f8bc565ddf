#!/usr/bin/env python3
"""Make the npm package in BUILD/js and the playground in BUILD/playground. `make js` calls this."""
from __future__ import annotations

import argparse
import ctypes
import gzip
import itertools
import json
import lzma
import os
import re
import shutil
import subprocess
import unicodedata
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

STEPS = {"speak", "write", "readings", "check", "number", "explain", "clean", "fold", "graphemes"}
# These steer the command and not a step, or are given to load().
NOT_OPTIONS = {"lang", "stream", "turns", "check", "inventory", "forms"}
TSC_FLAGS = ["--strict", "--noUnusedLocals", "--declaration", "--stripInternal", "--skipLibCheck",
             "--target", "es2022", "--module", "es2022", "--moduleResolution", "bundler"]
LIBRARY_LICENCES = {"PCRE2": "pcre2/LICENCE", "utf8proc": "utf8proc/LICENSE.md",
                    "Expat": "expat/expat/COPYING"}
SAMPLE_LINES = 3


class OptionInfo(ctypes.Structure):
    _fields_ = [("name", ctypes.c_char_p), ("letter", ctypes.c_char), ("argument", ctypes.c_char_p),
                ("fallback", ctypes.c_char_p), ("used_by", ctypes.c_char_p),
                ("help", ctypes.c_char_p)]


def type_of(argument: str) -> str:
    if "|" in argument:
        return " | ".join(map(json.dumps, argument.split("|")))
    if "=" in argument:
        return "string | Record<string, string | boolean>"
    if argument.endswith(",..."):
        return "string | readonly string[]"
    return {"": "boolean", "N": "number"}.get(argument, "string")


def options(library: ctypes.CDLL) -> Iterator[tuple[str, str, str, list[str]]]:
    """The name, type, help and steps of each option that the core's steps read."""
    library.sayso_option_at.restype = ctypes.POINTER(OptionInfo)
    for index in itertools.count():
        if not (found := library.sayso_option_at(ctypes.c_size_t(index))):
            return
        name, argument, used_by, text = (
            (getattr(found[0], key) or b"").decode()
            for key in ("name", "argument", "used_by", "help"))
        steps = STEPS if name == "invalid" else STEPS & set(used_by.split())
        if steps and name not in NOT_OPTIONS and argument not in ("FILE", "FOLDER"):
            camel = re.sub("-(.)", lambda hyphen: hyphen[1].upper(), name)
            yield camel, type_of(argument), text.replace("*/", "* /"), sorted(steps)


def catalogue(library: ctypes.CDLL, version: str, languages: list[dict[str, Any]],
              files: list[str]) -> str:
    """Each file's address is written out, since that is the form in which bundlers find it."""
    known = list(options(library))
    fields = "".join(f"    /** {text} ({', '.join(steps)}) */\n    {name}?: {kind};\n"
                     for name, kind, text, steps in known)
    # Vite would put every small file into the script that all visitors fetch.
    addresses = "".join(
        f'    "{name}": () => new URL("./files/{name}.bin?no-inline", import.meta.url),\n'
        for name in files)
    listed = [{key: value for key, value in one.items() if key != "classes"} for one in languages]
    return f"""export const version: string = "{version}";

export interface Options {{
{fields}}}

export interface LanguageInfo {{
    tag: string;
    name: string;
    coverage: "full" | "basic" | "script";
    steps: readonly string[];
    styles: Readonly<Record<string, readonly string[]>>;
    /** The other tags that its grammar answers to. */
    serves: readonly string[];
}}

export const languages: readonly LanguageInfo[] = {json.dumps(listed)};

export const STEPS_OF_OPTION: Record<keyof Options, string[]> =
    {json.dumps({name: steps for name, _, _, steps in known})};

export const FILES: Record<string, () => URL> = {{
{addresses}}};
"""


def samples(tag: str) -> dict[str, str]:
    """A few of a language's longer examples for each step, from all through its files."""
    folders = [Path("lang", name) for name in (tag, tag.split("-")[0])]
    rows = [line.split("\t") for folder in dict.fromkeys(folders)
            for path in sorted(folder.glob("*examples.tsv"))
            for line in path.read_text("utf-8").splitlines()]
    rows = [row for row in rows if len(row) == 3 and row[2] and row[1] != row[2]]
    rows += [[kind, *pair] for both, *pair in rows if both == "both"
             for kind, pair in (("speak", pair), ("write", pair[::-1]))]
    found = {}
    for step in ("speak", "write", "clean"):
        texts = [re.sub(r"\\u(\w{4})", lambda code: chr(int(code[1], 16)), row[1])
                 for row in rows if row[0] == step and not re.search(r"\\[t\\]|\\u[dD]", row[1])]
        texts = [text for text in texts if 20 < len(text) < 70 and text[-1] in ".।。۔።"] or texts
        if texts:
            chosen = (texts[len(texts) * (2 * i + 1) // (2 * SAMPLE_LINES)]
                      for i in range(SAMPLE_LINES))
            found[step] = "\n".join(dict.fromkeys(chosen))
    kinds = [unicodedata.bidirectional(c) for c in "".join(found.values())]
    if found:
        found["direction"] = "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") \
            else "ltr"
    return {"direction": "auto", **found}


def write_files(build: Path, tags: set[str], folder: Path) -> list[str]:
    contents = {"sayso.wasm": build / "ports/wasm32-wasi/sayso.wasm"}
    contents |= {path.name: path for suffix in ("pack", "scripts")
                 for path in build.glob(f"packs/*.{suffix}") if path.stem in {"und", *tags}}
    contents |= {f"{path.stem}.emoji": path for path in Path("data/emoji").glob("*.gz")
                 if path.stem in tags}
    contents |= {f"{path.parent.name}.markup": path for path in Path("lang").glob("*/markup.tsv")
                 if path.parent.name in tags}
    folder.mkdir(parents=True)

    def write(name: str) -> None:
        data = contents[name].read_bytes()
        data = gzip.decompress(data) if contents[name].suffix == ".gz" else data
        (folder / f"{name}.bin").write_bytes(
            len(data).to_bytes(4, "little") + lzma.compress(data, lzma.FORMAT_ALONE))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(write, contents))
    shutil.copy(build / "ports/wasm32-wasi/unpack.wasm", folder / "unpack.wasm.bin")
    return sorted(["unpack.wasm", *contents])


def write_about(package: Path, version: str, sources: Path) -> None:
    (package / "package.json").write_text(json.dumps({
        "name": "sayso", "version": version, "license": "Apache-2.0", "type": "module",
        "description": "Text normalization for speech and NLP, in Node and browsers",
        "exports": {".": {"types": "./index.d.ts", "default": "./index.js"},
                    "./files/*": "./files/*"},
        "types": "index.d.ts", "sideEffects": False, "engines": {"node": ">=20"}}, indent=2) + "\n")
    shutil.copy("docs/api/javascript.md", package / "README.md")
    shutil.copy("LICENSE", package)
    notices = {name: sources / path for name, path in LIBRARY_LICENCES.items()}
    notices |= {path.name.removeprefix("LICENSE-"): path
                for path in sorted(Path("data").glob("LICENSE-*"))}
    (package / "NOTICES").write_bytes(b"\n".join(
        f"==== {name} ====\n\n".encode() + path.read_bytes() for name, path in notices.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("tools", type=Path, help="the folder of what the ports fetch")
    args = parser.parse_args()
    build: Path = args.build.resolve()
    source, package, playground = build / "obj/js", build / "js", build / "playground"
    for folder in (source, package, playground):
        shutil.rmtree(folder, ignore_errors=True)

    library = ctypes.CDLL(str(build / "libsayso.so"))
    library.sayso_version.restype = ctypes.c_char_p
    version = library.sayso_version().decode()
    languages = [json.loads(line) for line in
                 subprocess.check_output([build / "sayso", "languages", "--json"]).splitlines()]
    tags = [language["tag"] for language in languages]
    files = write_files(build, set(tags), playground / "files")

    shutil.copytree("src/js", source)
    (source / "catalogue.ts").write_text(catalogue(library, version, languages, files), "utf-8")
    (source / "playground/samples.ts").write_text(
        "export const SAMPLES: Record<string, Record<string, string | undefined>> = "
        f"{json.dumps({tag: samples(tag) for tag in tags}, ensure_ascii=False)};\n", "utf-8")
    subprocess.run([args.tools / "node/node_modules/.bin/tsc", *TSC_FLAGS, "--outDir", playground,
                    source / "playground/page.ts"], check=True)
    write_about(playground, version, args.tools / "sources")
    shutil.copytree(playground, package, ignore=shutil.ignore_patterns("playground"))
    for path in [*playground.rglob("*.d.ts"), playground / "package.json"]:
        path.unlink()
    for name in ("index.html", "page.css"):
        shutil.copy(source / "playground" / name, playground)


if __name__ == "__main__":
    main()
