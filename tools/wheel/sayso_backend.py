"""The build backend (PEP 517) of the Python package. `make wheel` runs it as a script.

The wheel holds the package, and in sayso/_prefix what `make install` would put in a prefix, with
the libraries that it loads. Make reads LANGUAGES, BUILD, CC and the like from the environment.
"""
from __future__ import annotations

import base64
import csv
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

import sayso_bundle

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r'define SAYSO_VERSION "(.*)"', (ROOT / "src/sayso.h").read_text("utf-8"))[0]
NAME = f"sayso-{VERSION}"
SOURCES = ["CHANGELOG.md", "CONTRIBUTING.md", "LICENSE", "Makefile", "README.md", "pyproject.toml",
           "data", "docs", "examples", "grammars", "lang", "src", "tests", "tools"]
METADATA = f"""\
Metadata-Version: 2.1
Name: sayso
Version: {VERSION}
Summary: Text normalization for speech and NLP
License: Apache-2.0
Classifier: Operating System :: MacOS
Classifier: Operating System :: Microsoft :: Windows
Classifier: Operating System :: POSIX :: Linux
Classifier: Topic :: Text Processing :: Linguistic
Classifier: Typing :: Typed
Requires-Python: >=3.10
Provides-Extra: parquet
Requires-Dist: pyarrow>=18; extra == "parquet"
Provides-Extra: pipecat
Requires-Dist: pipecat-ai>=1.15,<2; extra == "pipecat"
Provides-Extra: livekit
Requires-Dist: livekit-agents>=1.8,<2; extra == "livekit"
Description-Content-Type: text/markdown

{(ROOT / "README.md").read_text("utf-8")}"""
NO_CACHES = shutil.ignore_patterns("__pycache__", ".mypy_cache")


def _run(*command: str) -> None:
    """The command has said why, if it fails."""
    status = subprocess.run(command, cwd=ROOT, env={**os.environ, "PYTHON": sys.executable},
                            close_fds=False).returncode  # make's job server is some open files
    if status:
        sys.exit(status)


def _make(*words: str) -> None:
    _run("tools/install-packages.sh", "--check", "wheel")
    # A newer compiler's new warning must not stop an install.
    _run("make", "-s", "--no-print-directory", "WARNINGS=", *words)


def copy_package(tree: Path) -> None:
    shutil.copytree(ROOT / "src/python/sayso", tree / "sayso", ignore=NO_CACHES)
    shutil.copy(ROOT / "src/python/_sayso_command.py", tree)


def _build(scratch: Path, tree: Path) -> None:
    """Puts the package, with its prefix, in the tree."""
    _make("stage-wheel", f"STAGE={scratch}")
    copy_package(tree)
    (scratch / "_native.abi3.so").rename(tree / "sayso/_native.abi3.so")
    for part in "bin", "share/sayso":
        shutil.copytree(scratch / "prefix" / part, tree / "sayso/_prefix" / part)
    (tree / "sayso/_prefix/lib").mkdir()
    (scratch / "prefix/lib/libsayso.so.1").resolve().rename(
        tree / "sayso/_prefix/lib/libsayso.so.1")


def system_licences(libraries: list[Path]) -> dict[str, Path]:
    """Those of the system's packages that a wheel takes these libraries from."""
    licences: dict[str, Path] = {}
    includes = sayso_bundle.output("pkg-config", "--variable=includedir", "libxxhash").strip()
    for path in [*libraries, Path(includes, "xxhash.h")]:  # that header is compiled in
        found = sayso_bundle.licences(path)
        if not found:
            print(f"warning: no licence is known for {path}; add it before you pass the wheel on",
                  file=sys.stderr)
        licences |= found
    return licences


def _write_zip(tree: Path, record: Path, target: Path) -> None:
    """The same files give the same bytes, and the target appears only when it is whole."""
    paths = sorted((path for path in tree.rglob("*") if path.is_file()),
                   key=lambda path: (record.parent in path.parents, path))
    listing = io.StringIO()
    rows = csv.writer(listing, lineterminator="\n")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        with zipfile.ZipFile(Path(folder, target.name), "w") as archive:
            def add(path: Path, content: bytes) -> None:
                entry = zipfile.ZipInfo(str(path.relative_to(tree)))
                entry.external_attr = (0o100755 if path.parent.name == "bin" else 0o100644) << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED, 9)

            for path in paths:
                content = path.read_bytes()
                add(path, content)
                digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
                rows.writerow([path.relative_to(tree), f"sha256={digest.decode()}", len(content)])
            rows.writerow([record.relative_to(tree), "", ""])
            add(record, listing.getvalue().encode())
        Path(folder, target.name).replace(target)


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: object = None) -> str:
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir(exist_ok=True)
    (info / "METADATA").write_text(METADATA, "utf-8")
    (info / "entry_points.txt").write_text("[console_scripts]\nsayso = _sayso_command:main\n")
    return info.name


def write_wheel(tree: Path, platform: str, licences: dict[str, Path], folder: str) -> str:
    """Makes a wheel of the tree's files, and gives its name."""
    tag = f"cp310-abi3-{platform}"
    info = tree / prepare_metadata_for_build_wheel(str(tree))
    (info / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: sayso\nRoot-Is-Purelib: false\nTag: {tag}\n")
    (info / "licenses").mkdir()
    for name, source in {**licences, "LICENSE": ROOT / "LICENSE"}.items():
        shutil.copyfile(source, info / "licenses" / name)
    wheel = Path(folder, f"{NAME}-{tag}.whl")
    _write_zip(tree, info / "RECORD", wheel)
    return wheel.name


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    with tempfile.TemporaryDirectory(prefix="sayso-") as scratch:
        tree = Path(scratch, "wheel")
        _build(Path(scratch), tree)
        prefix = tree / "sayso/_prefix"
        binaries = [tree / "sayso/_native.abi3.so", *prefix.glob("bin/*")]
        libraries = sayso_bundle.bundle(binaries, prefix / "lib/libsayso.so.1")
        return write_wheel(tree, sayso_bundle.platform_tag([*binaries, *prefix.glob("lib/*")]),
                           system_licences(list(libraries.values())), wheel_directory)


def build_editable(wheel_directory: str, config_settings: object = None,
                   metadata_directory: str | None = None) -> str:
    """The install is a line that puts a folder of links on Python's path."""
    build = ROOT / os.environ.get("BUILD", "build")
    _make("editable")
    with tempfile.TemporaryDirectory(prefix="sayso-") as tree:
        Path(tree, "sayso.pth").write_bytes(bytes(build.resolve() / "editable") + b"\n")
        return write_wheel(Path(tree), re.sub(r"[-.]", "_", sysconfig.get_platform()), {},
                           wheel_directory)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    target = Path(sdist_directory, f"{NAME}.tar.gz")
    with tarfile.open(target, "w:gz", format=tarfile.PAX_FORMAT) as archive:
        for name in SOURCES:
            if (ROOT / name).exists():
                archive.add(ROOT / name, f"{NAME}/{name}",
                            filter=lambda entry: None if "__pycache__" in entry.name else entry)
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(METADATA.encode())
        archive.addfile(entry, io.BytesIO(METADATA.encode()))
    return target.name


if __name__ == "__main__":
    os.makedirs(sys.argv[1], exist_ok=True)
    print(os.path.join(sys.argv[1], build_wheel(sys.argv[1])))
