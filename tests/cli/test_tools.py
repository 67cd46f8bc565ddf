"""The scripts behind `make test` and `make bench`, against stand-ins for what they run."""
import shutil
import sys

from harness import ROOT, SAYSO, CommandTest


class ScriptTest(CommandTest):
    def script(self, name, body):
        self.file(name, f"#!/bin/sh\n{body}\n").chmod(0o755)


class InstallPackages(ScriptTest):
    """The PATH holds nothing but the stand-ins, so no real package manager can be reached."""

    def setUp(self):
        super().setUp()
        for name in ("make", "cc", "c++"):
            self.script(f"bin/{name}", "")
        self.script("bin/pkg-config", '[ "$2" != libutf8proc ]')
        (self.dir / "bin/env").symlink_to(shutil.which("env"))

    def install(self, status):
        return self.call("build", program=ROOT / "tools/install-packages.sh", status=status,
                         env={"PATH": str(self.dir / "bin")})[1]

    def test_nothing_is_said_when_nothing_is_missing(self):
        self.script("bin/pkg-config", "")
        self.assertEqual(self.install(0), "")

    def test_another_system_is_told_what_is_missing(self):
        self.assertRegex(self.install(1), r"packages: libutf8proc-dev\n$")

    def test_debian_installs_with_sudo_and_updates_its_lists_if_it_must(self):
        self.script("bin/dpkg", "")
        self.script("bin/id", "echo 1000")
        self.script("bin/sudo", 'printf "sudo " >>log; "$@"')
        self.script("bin/apt-get",
                    'echo "$*" >>log; case $* in *update) : >lists; esac; [ -e lists ]')
        self.assertIn("Installing missing Debian packages with sudo", self.install(0))
        self.assertRegex((self.dir / "log").read_text(),
                         r"^(sudo .* install .* libutf8proc-dev\n)sudo .* update\n\1$")


class RunChecks(ScriptTest):
    def last_line(self, body, status, *flags):
        self.file("tests/test_a.c", "")
        self.script("b/tests/test_a", body)
        out, _ = self.call(ROOT / "tools/run_checks.py", "b", *flags, program=sys.executable,
                           status=status)
        return out.splitlines()[-1]

    def test_results_are_counted(self):
        self.assertEqual(self.last_line("echo ok 1; echo ok 2", 0), "2 passed, 0 failed")
        self.assertEqual(self.last_line("echo ok 1; echo not ok 2", 1), "1 passed, 1 failed")

    def test_only_the_named_tests_run_and_naming_none_is_a_failure(self):
        self.file("tests/test_missing.c", "")
        self.assertEqual(self.last_line("echo ok 1", 1), "1 passed, 1 failed")
        self.assertEqual(self.last_line("echo ok 1", 0, "--only=test_a"), "1 passed, 0 failed")
        self.assertEqual(self.last_line("echo ok 1", 1, "--only=test_z"), "0 passed, 0 failed")

    def test_a_crash_or_silence_is_a_failure(self):
        self.assertEqual(self.last_line("echo ok 1; kill -KILL $$", 1), "1 passed, 1 failed")
        self.assertEqual(self.last_line("", 1), "0 passed, 1 failed")


class Bench(CommandTest):
    def test_a_named_file_is_measured(self):
        self.file("mine.txt", "It costs $5.\n")
        out, _ = self.call(ROOT / "tools/bench.py", "--sayso", SAYSO, "--only", "speed",
                           "--runs", "1", "mine.txt", program=sys.executable)
        self.assertRegex(out, r"mine.txt +sayso -j 1 .* [\d.]+x")

    def test_normalizers_that_are_not_installed_are_left_out(self):
        self.file("mine.txt", "It costs $5.\n")
        self.file("bare", f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n').chmod(0o755)
        out, _ = self.call(ROOT / "tools/bench.py", "--sayso", SAYSO, "--only", "normalizers",
                           "--runs", "1", "--peers-python", self.dir / "bare", "mine.txt",
                           program=sys.executable)
        rows = [line.split()[:2] for line in out.splitlines() if line.endswith("x")]
        self.assertEqual(rows, [["speak", "sayso"], ["write", "sayso"]])
