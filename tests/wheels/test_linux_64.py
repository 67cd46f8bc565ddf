"""The wheel for Linux on x86-64."""
from harness import CommandTest
from wheels import TOOLS, Linux


class Wheel(Linux, CommandTest):
    platform, system = "manylinux_2_28_x86_64", "linux-64"
    python = [TOOLS / "linux-64/bin/python"]

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.command = [cls.sysroot / "lib64/ld-linux-x86-64.so.2", "--library-path",
                       f"{cls.sysroot}/lib64:{TOOLS}/linux-64/lib", cls.program]

    def test_the_command_that_pip_makes_on_this_systems_libraries(self):
        self.assertEqual(self.output("speak", "-t", "€5", program=[self.site / "bin/sayso"]),
                         "five euros\n")
