"""The wheel for macOS cannot run here. This looks for what would stop it from loading."""
import hashlib
import re
import struct

from harness import CommandTest
from wheels import TOOLS, Built, llvm

SYSTEM_LIBRARIES = {"/usr/lib/libSystem.B.dylib", "/usr/lib/libc++.1.dylib"}
CODE_DIRECTORY, SHA256 = 0xFADE0C02, 2


class Wheel(Built, CommandTest):
    platform = "macosx_11_0_arm64"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.folder = cls.site / "sayso/_prefix/lib"
        cls.extension = cls.site / "sayso/_native.abi3.so"
        cls.binaries = {path: llvm("objdump", "--macho", "--private-headers", path) for path in [
            cls.extension, cls.site / "sayso/_prefix/bin/sayso", *cls.folder.iterdir()]}

    def test_each_is_for_arm_and_macos_11(self):
        for path, headers in self.binaries.items():
            self.assertRegex(headers, r"MH_MAGIC_64 +ARM64", path)
            self.assertEqual(re.findall(r"minos (\S+)", headers), ["11.0"], path)

    def test_each_finds_its_libraries(self):
        for path, headers in self.binaries.items():
            places = [(path.parent / place).resolve()
                      for place in re.findall(r"path @loader_path/?(\S*)", headers)]
            self.assertNotRegex(headers, r" path /")
            names = set(re.findall(r"LC_LOAD_DYLIB\n.*\n +name (\S+)", headers))
            for name in names - SYSTEM_LIBRARIES:
                self.assertIn(self.folder.resolve(), places, path)
                self.assertIn(self.folder / name.removeprefix("@rpath/"), self.binaries, path)

    def test_each_symbol_is_in_the_library_that_it_is_sought_in(self):
        exports = {path.stem: set(llvm("nm", "-gUj", path).split()) for path in self.binaries}
        python = set(llvm("nm", "-gUj", TOOLS / "osx-arm64/bin/python3.10").split())
        n_found = 0
        for path in self.binaries:
            for name, home in re.findall(r"external (\S+) \((.*)\)\n", llvm("nm", "-um", path)):
                if home not in ("from libSystem", "from libc++"):
                    is_pythons = path == self.extension and not home.startswith("from lib")
                    self.assertTrue(name in (python if is_pythons else exports[home.split()[1]]),
                                    f"{path.name}: {name}, {home}")
                    n_found += 1
        self.assertGreater(n_found, 100)
        self.assertIn("_PyInit__native", exports[self.extension.stem])

    def test_each_is_signed(self):
        """macOS on ARM runs no page whose hash is not in its file's signature."""
        for path, headers in self.binaries.items():
            content = path.read_bytes()
            start = int(re.search(r"LC_CODE_SIGNATURE\n.*\n +dataoff (\d+)", headers)[1])
            at = content.index(struct.pack(">I", CODE_DIRECTORY), start)
            first, n_pages, end, kind, shift = struct.unpack_from(">16xI8xIIxBxB", content, at)
            self.assertEqual((end, kind), (start, SHA256), path)
            hashes = b"".join(hashlib.sha256(content[page:min(page + (1 << shift), end)]).digest()
                              for page in range(0, end, 1 << shift))
            self.assertTrue(content[at + first:][:32 * n_pages] == hashes, path)
