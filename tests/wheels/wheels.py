"""What every wheel of `make wheels` must be, and what those that can run here must do."""
import bz2
import gzip
import json
import lzma
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from harness import BUILD, ROOT, SAYSO

TOOLS = Path(os.environ.get("SAYSO_TOOLS", BUILD / "tools"))
STORED = ROOT / "tests/stored"
MOST_BYTES = 25_000_000
SCRIPT = """import gzip, pathlib, pickle, sayso
folder = pathlib.Path("ąž 日本😀")
folder.mkdir()
(folder / "слова.tsv").write_text("SQL\\tsequel\\n", "utf-8")
(folder / "in.txt").write_text("SQL €5\\n", "utf-8")
voice = pickle.loads(pickle.dumps(sayso.Pipeline("speak", lexicon=folder / "слова.tsv")))
sayso.run_files("speak", [folder / "in.txt"], folder / "é.txt.gz")
try:
    sayso.speak("5", lexicon=folder / "nėra.tsv")
except OSError as error:
    print(ascii("nėra.tsv" in str(error)))
print(ascii([voice("SQL 2 kg"), sayso.write("five dollars"), sayso.score("a b", "a c").wer,
             gzip.decompress((folder / "é.txt.gz").read_bytes())]))
"""


def run(*command, **more):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, **more)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout.decode()


def without_icu(report):
    """A report names the version of ICU that made it."""
    return re.sub(r"icu:[\d.]+", "", report)


def llvm(tool, *args):
    return run(Path(run("llvm-config", "--bindir").strip(), f"llvm-{tool}"), *args)


class Built:
    """The wheel of `platform` is installed by pip in self.site, whose name is not ASCII."""

    platform = ""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name)
        cls.site = cls.scratch / "paketų vieta"
        cls.wheel = max(BUILD.glob(f"wheels/sayso-*-{cls.platform}.whl"), key=os.path.getmtime)
        cls.install()

    @classmethod
    def install(cls):
        run(TOOLS / "auditwheel/bin/pip", "install", "--no-index", "--no-compile", "--no-deps",
            "--platform", cls.platform, "--python-version", "3.10", "--target", cls.site, cls.wheel)

    def test_size_and_licences(self):
        self.assertLessEqual(self.wheel.stat().st_size, MOST_BYTES)
        with zipfile.ZipFile(self.wheel) as archive:
            names = "\n".join(archive.namelist())
        for library in "icu zstd lzma bzip2 zlib pcre2 utf8proc expat xxhash UNICODE".split():
            self.assertRegex(names, f"/licenses/.*{library}")


class Runs(Built):
    """`command` and `python` are the words that start those on the wheel's system."""

    command, python, env = [], [], {}

    def call(self, *args, program=None, **more):
        words = program or self.command
        return super().call(*words[1:], *args, program=words[0], **more,
                            env={**os.environ, "PYTHONPATH": str(self.site), **self.env})

    def check_as_native(self, *args, **more):
        out = self.output(*args, **more)
        self.assertGreater(len(out), 3)
        self.assertEqual(without_icu(out), without_icu(self.output(*args, program=[SAYSO], **more)))

    def test_every_example(self):
        tags = [json.loads(line)["tag"] for line in
                self.output("languages", "--json", program=[SAYSO]).splitlines()]
        for tag in tags:
            for path in ROOT.glob(f"lang/{tag}/*examples.tsv"):
                self.file(f"{tag}/{path.name}", path.read_bytes())
        files = sorted(str(path.relative_to(self.dir)) for path in self.dir.glob("*/*"))
        self.assertRegex(self.output("test", *files), r"\A\d{3,} passed, 0 failed\n\Z")

    def test_the_module(self):
        self.file("try.py", SCRIPT)
        self.assertEqual(self.output("try.py", program=self.python).splitlines(), [
            "True", r"['sequel two kilograms', '$5', 50.0, b'S Q L five euros\n']"])

    def test_names_and_arguments_that_are_not_ascii(self):
        self.assertEqual(self.output("speak", "-t", "žąsis 日本 €2"), "žąsis 日本 two euros\n")
        self.file("įvestis/日本/😀.txt", "€5\r\n")
        self.output("speak", "įvestis", "-o", "выход/")
        self.assertEqual([path.read_bytes() for path in self.dir.glob("выход/日本/*")],
                         [b"five euros\n"])
        self.assertIn("nėra.txt: No such file", self.message("speak", "nėra.txt", status=1))

    def test_a_file_is_replaced_by_its_own_text_but_no_input_is_lost(self):
        path = self.file("é.txt", "5\n")
        self.output("speak", "é.txt", "-o", "é.txt")
        self.assertEqual((path.read_text(), list(self.dir.iterdir())), ("five\n", [path]))
        self.assertIn("both an input and an output", self.message(
            "corpus", "--steps", "speak", "é.txt", "-o", "new/../é.txt", status=2))

    def test_threads_and_compression(self):
        text = "".join(f"line {i}: {'plain words ' * 20}\n" for i in range(4000)).encode()
        self.file("in.txt.gz", gzip.compress(text))
        self.file("in.txt.xz", lzma.compress(b"$1\n"))
        self.file("in.txt.bz2", bz2.compress(b"$2\n"))
        inputs = ["in.txt.gz", "in.txt.xz", "in.txt.bz2"]
        self.output("speak", "-j", "3", *inputs, "-o", "out.txt.zst")
        self.assertEqual(self.output("scrub", "out.txt.zst"), self.output(
            "scrub", stdin=self.output("speak", *inputs, program=[SAYSO]), program=[SAYSO]))

    def test_what_takes_data_from_icu(self):
        for encoding in "shift_jis euc-jp iso-2022-jp gb18030 gbk big5 euc-kr windows-1257".split():
            text = "žąsis\n" if "1257" in encoding else "日本\n"
            self.assertEqual(
                self.output("scrub", "--encoding", encoding, stdin=text.encode(encoding)), text)
        self.assertIn("no encoding", self.message("scrub", "--encoding", "euc-tw", status=2))
        self.file("ref.txt", "ฉันชอบกินข้าวผัด 我们今天去学校\nit costs $5\n")
        self.file("hyp.txt", "ฉันชอบกินข้าวต้ม 我们明天去学校\nit costs five dollars\n")
        self.check_as_native("score", "--json", "ref.txt", "hyp.txt")
        self.file("mixed.txt", "ελληνικά\nlatin\n")
        self.assertEqual(self.output("corpus", "-q", "-l", "el", "--min-script", "1", "mixed.txt"),
                         "ελληνικά\n")
        self.check_as_native("transliterate", "--to", "Latn", "-t", "हिन्दी")

    def test_a_report_page(self):
        self.file("ref.txt", "a b\n")
        self.file("hyp.txt", "a c\n")
        self.output("score", "ref.txt", "hyp.txt", "--html", "ours.html")
        self.output("score", "ref.txt", "hyp.txt", "--html", "native.html", program=[SAYSO])
        self.assertEqual(without_icu((self.dir / "ours.html").read_text()),
                         without_icu((self.dir / "native.html").read_text()))

    def test_stored_files_and_training(self):
        shutil.copytree(STORED, self.dir / "senos")
        shutil.copy(ROOT / "tests/data/trades.tsv", self.dir)
        self.check_as_native("test", "--pack", "senos/notation-1.pack", "senos/notation-1.tsv")
        self.check_as_native("respell", "-m", "senos/respell-1.model", "-t", "ppl r walkin")
        self.call("train", "match", "--taxonomy", "trades.tsv", "-o", "ą.model")
        self.check_as_native("match", "-m", "ą.model", "-t", "breadmaker")

    def test_compile_says_that_it_is_missing(self):
        self.assertIn("this wheel has no grammar compiler",
                      self.message("compile", "a.sayso", "-o", "a.pack", status=1))


class Linux(Runs):
    """The command runs on glibc 2.28 itself."""

    system = ""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.sysroot, = TOOLS.glob(f"{cls.system}-glibc/*-conda-linux-gnu/sysroot")
        cls.program = cls.site / "sayso/_prefix/bin/sayso"

    def test_auditwheel(self):
        said = " ".join(run(TOOLS / "auditwheel/bin/auditwheel", "show", self.wheel).split())
        self.assertRegex(said, r'is consistent with the following platform tag: '
                               r'"manylinux_2_(1\d|2[0-8])_')
