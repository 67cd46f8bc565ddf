"""What the command-line tests share. SAYSO_BUILD names the build folder under test."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("SAYSO_BUILD", "build")
SAYSO = BUILD / "sayso"
HANG_SECONDS = 300


def read_page(name):
    """The text of a page of docs/, in whichever folder it is."""
    path, = (ROOT / "docs").rglob(name)
    return path.read_text("utf-8")


class CommandTest(unittest.TestCase):
    """Each test has an empty folder, self.dir, in which its commands run."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def file(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def call(self, *args, stdin="", status=0, program=SAYSO, **more):
        """Runs sayso and checks its exit status. Gives its output and its messages."""
        done = subprocess.run(
            [program, *args], input=stdin.encode() if isinstance(stdin, str) else stdin,
            cwd=self.dir, timeout=HANG_SECONDS,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **more})
        out, err = (done.stdout or b"").decode(), done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, err or out[-2000:])
        return out, err

    def output(self, *args, **more):
        """The output of a run that must succeed without a message."""
        out, err = self.call(*args, **more)
        self.assertEqual(err, "")
        return out

    def message(self, *args, status, **more):
        """The message of a run that must fail without output."""
        out, err = self.call(*args, status=status, **more)
        self.assertEqual(out, "")
        return err

    def start(self, *args):
        """Starts sayso with a pipe on every side."""
        process = subprocess.Popen([SAYSO, *args], cwd=self.dir, bufsize=0, stdin=subprocess.PIPE,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def commands(self):
        """The commands that --help lists."""
        listing = self.output("--help").split("Examples:\n")[0]
        return re.findall(r"^  (\w+(?: \w+)?)  ", listing, re.M)

    def check_manual(self, page, more_than):
        """Writes the files that a page of docs/ shows, and runs its console examples."""
        manual = read_page(page)
        for name, content in re.findall(r"`([\w.]+)`:\n\n```\w*\n(.*?)```", manual, re.S):
            self.file(name, content)
        sessions = "".join(re.findall(r"```console\n(.*?)```", manual, re.S))
        examples = re.findall(r"^\$ ((?:.*[\\|]\n)*.*)\n((?:(?!\$ ).*\n)*)", sessions, re.M)
        self.assertGreater(len(examples), more_than)
        for command, shown in examples:
            with self.subTest(command):
                done = subprocess.run(
                    ["sh", "-c", f'PATH="$0:$PATH"; {command}', BUILD], cwd=self.dir, text=True,
                    capture_output=True, timeout=HANG_SECONDS)
                self.assertEqual((done.stdout + done.stderr).rstrip("\n"), shown.rstrip("\n"))
