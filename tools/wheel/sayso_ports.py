"""Make a wheel of what tools/ports/wheel.mk has built for a system, and print its path."""
from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import sayso_backend

PLATFORMS = {"linux-64": "manylinux_2_28_x86_64", "linux-aarch64": "manylinux_2_28_aarch64",
             "win-64": "win_amd64", "osx-arm64": "macosx_11_0_arm64"}
CARRIED_PACKAGES = ["icu", "zstd", "liblzma", "bzip2", "libzlib"]
SOURCE_LICENCES = {"pcre2": "pcre2/LICENCE", "utf8proc": "utf8proc/LICENSE.md",
                   "expat": "expat/expat/COPYING"}


def licences(env: Path, sources: Path) -> dict[str, Path]:
    found = {name: sources / path for name, path in SOURCE_LICENCES.items()}
    found |= {path.name: path for path in (sayso_backend.ROOT / "data").glob("LICENSE-*")}
    for package in CARRIED_PACKAGES:
        record, = env.glob(f"conda-meta/{package}-[0-9]*.json")
        # An environment has a package's files, and conda's cache has its licences.
        cached = Path(json.loads(record.read_bytes())["extracted_package_dir"], "info/licenses")
        kept = env / "licenses" / package
        if not kept.exists():
            shutil.copytree(cached, kept)
        found |= {f"{package}-{path.name}": path for path in kept.iterdir() if path.is_file()}
    return found | sayso_backend.system_licences([])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=PLATFORMS)
    for name in "built", "env", "sources", "folder":
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    args.folder.mkdir(exist_ok=True)
    notices = licences(args.env, args.sources)
    if args.system == "win-64":
        zig = Path(shutil.which(os.environ.get("ZIG", "zig")) or sys.exit("zig is not there"))
        notices["mingw-w64"] = zig.resolve().parents[1] / "lib/zig/libc/mingw/COPYING"
    with tempfile.TemporaryDirectory(prefix="sayso-") as scratch:
        tree = Path(scratch)
        sayso_backend.copy_package(tree)
        shutil.copytree(args.built, tree / "sayso", dirs_exist_ok=True)
        print(args.folder / sayso_backend.write_wheel(tree, PLATFORMS[args.system], notices,
                                                      args.folder))


if __name__ == "__main__":
    main()
