"""The newest clang, with none of GNU's binary tools."""
from harness import CommandTest
from toolchains import Toolchain


class Clang(Toolchain, CommandTest):
    name = "clang"
    settings = {"CC": "clang", "CXX": "clang++", "LDFLAGS": "-fuse-ld=lld", "LD": "false",
                "AR": "llvm-ar", "OBJCOPY": "llvm-objcopy"}

    def test_lld_linked_everything(self):
        for file in "sayso", "sayso-compile", "store-pack", "libsayso.so":
            self.assertIn("Linker: LLD", self.comment(file), file)

    def test_the_static_library_exports_only_its_interface(self):
        names = self.output("-gj", "--defined-only", self.build / "libsayso.a",
                            program="nm").split()
        self.assertIn("sayso_run", names)
        self.assertEqual([name for name in names if not name.startswith("sayso")], [])
