"""The wheel for Windows, under Wine, with conda-forge's Python for Windows and its pip."""
import json
import os
import pty
import shutil
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

from harness import HANG_SECONDS, CommandTest
from wheels import TOOLS, Runs, run

# Without its .NET and its browser, Wine fetches nothing.
WINE = {"WINEPREFIX": str(TOOLS / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8", "DISPLAY": "",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}
PYTHON = ["wine", TOOLS / "win-64/python.exe"]


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Wheel(Runs, CommandTest):
    platform, python = "win_amd64", PYTHON

    @classmethod
    def install(cls):
        # Wine's own processes would hold the pipes of the program that started them.
        quietly = {"env": {**os.environ, **WINE}, "stdin": subprocess.DEVNULL,
                   "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        (TOOLS / "wine").mkdir(exist_ok=True)
        subprocess.run(["wineserver", "--persistent=600"], **quietly)
        cls.addClassCleanup(subprocess.run, ["wineserver", "--kill"], **quietly)
        subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **quietly)
        run(*PYTHON, "-m", "pip", "install", "--no-index", "--no-compile", "--isolated",
            "--disable-pip-version-check", "--target", on_windows(cls.site), on_windows(cls.wheel),
            env=quietly["env"])
        cls.env = {**WINE, "PYTHONPATH": on_windows(cls.site)}
        cls.command = ["wine", cls.site / "sayso/sayso.exe"]
        cls.launcher = ["wine", cls.site / "bin/sayso.exe"]

    def test_the_command_that_pip_makes(self):
        self.assertEqual(self.output("speak", "-t", 'ž "€5" \\', "-", stdin="a\x1ab 2\r\n",
                                     program=self.launcher),
                         self.output("speak", "-t", 'ž "€5" \\', "-", stdin="a\x1ab 2\r\n"))
        self.assertIn("no command", self.message("spek", status=2, program=self.launcher))

    def test_drives_backslashes_and_long_paths(self):
        deep = "/".join(["ilgas kelias ąčę" * 3] * 6)
        self.file("į/a/b.txt", "1\n")
        self.file(f"į/{deep}/c.txt", "2\n")
        self.output("speak", on_windows(self.dir / "į") + "\\", "-o", "new\\out\\")
        self.assertEqual((self.dir / "new/out/a/b.txt").read_text(), "one\n")
        self.assertEqual((self.dir / f"new/out/{deep}/c.txt").read_text(), "two\n")
        self.output("speak", "į\\a\\b.txt", "-o", on_windows(self.dir / "flat") + "\\")
        self.assertEqual(os.listdir(self.dir / "flat"), ["b.txt"])
        self.assertIn("both an input and an output", self.message(
            "corpus", "--steps", "speak", "į\\a\\b.txt", "-o",
            on_windows(self.dir) + "\\Į\\A\\B.TXT", status=2))
        self.file("en/my.tsv", "speak\t5\tfive\n")
        self.assertEqual(self.output("test", "en\\my.tsv"), "1 passed, 0 failed\n")

    def test_a_reader_that_leaves(self):
        self.file("in.txt", "5\n" * 500_000)
        with subprocess.Popen([*self.command, "speak", "in.txt"], cwd=self.dir,
                              env={**os.environ, **WINE}, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            self.assertEqual(process.stdout.readline(), b"five\n")
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))

    def test_a_console_whose_code_page_is_not_utf8(self):
        """Wine gives a console to a program that starts on a terminal."""
        shutil.copy(Path(__file__).with_name("console.py"), self.dir)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)

        def drain():
            with suppress(OSError):
                while os.read(ours, 4096):
                    pass

        threading.Thread(target=drain, daemon=True).start()
        try:
            subprocess.run([*PYTHON, "console.py"], cwd=self.dir, env={**os.environ, **self.env},
                           stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True,
                           timeout=HANG_SECONDS)
        finally:
            os.close(theirs)
        seen = json.loads((self.dir / "seen.json").read_text())
        self.assertEqual(seen["code page"], 437)
        for line in "žąsis five euros", "привет two euros", "cannot read nėra.txt", "ελ one euro":
            self.assertIn(line, seen["screen"])
