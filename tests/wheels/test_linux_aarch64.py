"""The wheel for Linux on ARM, under qemu."""
from harness import BUILD, CommandTest
from wheels import TOOLS, Linux


class Wheel(Linux, CommandTest):
    platform, system = "manylinux_2_28_aarch64", "linux-aarch64"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.qemu = ["qemu-aarch64", "-cpu", "cortex-a53", "-L", cls.sysroot,
                    "-E", f"LD_LIBRARY_PATH={TOOLS}/linux-aarch64/lib"]
        cls.command = [*cls.qemu, cls.program]
        cls.python = [*cls.qemu, TOOLS / "linux-aarch64/bin/python3.10"]

    def test_the_neon_scanner_against_the_portable_one(self):
        program, = BUILD.glob("ports/aarch64-linux*/test_scan")
        self.assertRegex(self.call(program, program=self.qemu)[1], r"PASSED +\] [1-9]")
