"""Copy conda-forge's libraries for a system into a wheel's folder, and print what to link with.

A loader takes two libraries of one name for the same, so each gets a name of its own. ICU's data
is trimmed, and no other package in the process must be given that in place of the whole.
"""
from __future__ import annotations

import argparse
import os
import re
import shutil
import struct
from dataclasses import dataclass
from pathlib import Path

import sayso_icu_data
from sayso_bundle import output

NAMES = ["icuuc", "zstd", "lzma", "bz2", "z"]
# conda-forge's ICU asks for one function, condition_variable::wait, as libstdc++ has had it since
# GCC 12. The older version of it differs only for a thread that is cancelled while it waits.
NEW_CXX, OLD_CXX = b"GLIBCXX_3.4.30", b"GLIBCXX_3.4.11"
ZIG = os.environ.get("ZIG", "zig")


@dataclass
class Port:
    system: str
    target: str
    prefix: Path
    folder: Path
    scratch: Path

    def build_icu_data(self, original: Path, name: str, *flags: str) -> None:
        archive, content = sayso_icu_data.trimmed(original.read_bytes())
        (self.scratch / "icu.dat").write_bytes(content)
        source = self.scratch / "icu_data.c"
        source.write_text(f"_Alignas(16) const unsigned char {archive[:-1]}_dat[] = {{\n"
                          '#embed "icu.dat"\n};\n')
        output(ZIG, "cc", "-target", self.target, "-std=c23", "-O2", "-s", "-shared", source,
               *flags, "-o", self.folder / name)


def elf_hash(name: bytes) -> bytes:
    value = 0
    for byte in name:
        value = (value << 4) + byte
        value = (value ^ (value >> 24 & 0xF0)) & 0x0FFFFFFF
    return struct.pack("<I", value)


def replace_once(path: Path, old: bytes, new: bytes) -> None:
    content = path.read_bytes()
    if content.count(old) != 1 or len(old) != len(new):
        raise ValueError(f"{path.name} does not hold {old!r} once")
    path.write_bytes(content.replace(old, new))


def for_linux(port: Port) -> list[Path]:
    data, whole = "libicudata-sayso.so", port.prefix / "lib/libicudata.so"
    port.build_icu_data(whole, data, f"-Wl,-soname,{data}")
    copies = [port.folder / f"lib{name}-sayso.so" for name in NAMES]
    for name, copy in zip(NAMES, copies):
        # A copy without its symbols is smaller, and has a name in one place only.
        output(llvm("strip"), "--strip-unneeded", port.prefix / f"lib/lib{name}.so", "-o", copy)
    icu = copies[0]
    newer = re.findall(rf"(\S+)@{NEW_CXX.decode()}", output("readelf", "-W", "--dyn-syms", icu))
    if newer != ["_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE"]:
        raise ValueError(f"ICU needs {newer} of a new libstdc++")
    replace_once(icu, NEW_CXX, OLD_CXX)
    replace_once(icu, elf_hash(NEW_CXX), elf_hash(OLD_CXX))
    output("patchelf", "--replace-needed", output("patchelf", "--print-soname", whole).strip(),
           data, icu)
    for copy in copies:
        output("patchelf", "--set-soname", copy.name, copy)
        output("patchelf", "--set-rpath", "$ORIGIN", copy)
    return copies


def llvm(tool: str) -> Path:
    return Path(output("llvm-config", "--bindir").strip(), f"llvm-{tool}")


def for_macos(port: Port) -> list[Path]:
    """The tool that renames a library signs it anew."""
    data, whole = "libicudata-sayso.dylib", port.prefix / "lib/libicudata.dylib"
    port.build_icu_data(whole, data, f"-Wl,-install_name,@rpath/{data}",
                        "-Wl,-compatibility_version,99.0.0", "-Wl,-current_version,99.0.0")
    old_data = output(llvm("otool"), "-D", whole).split()[-1]
    copies = [port.folder / f"lib{name}-sayso.dylib" for name in NAMES]
    for name, copy in zip(NAMES, copies):
        shutil.copyfile(port.prefix / f"lib/lib{name}.dylib", copy)
        output(llvm("install-name-tool"), "-id", f"@rpath/{copy.name}",
               "-change", old_data, f"@rpath/{data}", copy)
    return copies


def for_windows(port: Port) -> list[Path]:
    """A program is linked with a list of a library's calls, which has the library's name."""
    whole, = port.prefix.glob("bin/icudt[0-9]*.dll")
    data = whole.name.replace("icudt", "saydt")  # as long as the name that it replaces
    port.build_icu_data(whole, data, f"-Wl,--out-implib,{port.scratch / 'icu_data.lib'}")
    lists = []
    for name, file in zip(NAMES, [whole.stem.replace("dt", "uc"), "zstd", "liblzma", "libbz2",
                                  "zlib"]):
        copy = shutil.copyfile(port.prefix / f"bin/{file}.dll", port.folder / f"{name}-sayso.dll")
        calls = re.findall(r"\n +Name: (\w+)\n", output(llvm("readobj"), "--coff-exports", copy))
        definition = port.scratch / f"{name}.def"
        definition.write_text("\n".join([f"LIBRARY {copy.name}", "EXPORTS", *calls, ""]))
        lists.append(definition.with_suffix(".lib"))
        output(llvm("dlltool"), "-m", "i386:x86-64", "-d", definition, "-l", lists[-1])
    replace_once(port.folder / "icuuc-sayso.dll", whole.name.encode(), data.encode())
    return lists


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", help="conda's name for it")
    parser.add_argument("target", help="zig's name for it")
    for name in "prefix", "folder", "scratch":
        parser.add_argument(name, type=Path)
    port = Port(**vars(parser.parse_args()))
    port.folder.mkdir(parents=True, exist_ok=True)
    carry = {"linux": for_linux, "osx": for_macos, "win": for_windows}[port.system.split("-")[0]]
    print(*carry(port))


if __name__ == "__main__":
    main()
