"""What every command's outputs have in common: they harm no input, and are no more readable."""
import os
import shlex
import unittest

from harness import CommandTest

GRAMMAR = ("language tpi\nnumber cardinal\n  0: siro, wan, tu\n"
           "rule kina money\n  match K (?<n>[12])\n  say {n:cardinal} kina\n")
FILES = {"a.txt": "red hens 5\n", "b.txt": "red pens 5\n", "c.txt": "red hen 5\n",
         "in/d.txt": "nginx\n", "words.tsv": "nginx\tengine x\n", "same.tsv": "pens\thens\n",
         "jobs.tsv": "t1\tbaker\nt2\tchef\n", "abc.txt": "abc\n", "g.sayso": GRAMMAR,
         "top.sayso": "language tpi\ninclude base.sayso\n",
         "base.sayso": GRAMMAR.partition("\n")[2], "rows.jsonl": '{"text": "a"}\nsecret\n'}


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0o022))
        for name, content in FILES.items():
            self.file(name, content)

    def run_line(self, line, **more):
        return self.call(*shlex.split(line), **more)[1]

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.dir.rglob("*")}

    def modes(self, names):
        return [f"{(self.dir / name).stat().st_mode & 0o777:o}" for name in names.split()]


class Overwriting(Outputs):
    def assert_refuses(self, line, message):
        before = self.contents()
        with self.subTest(line):
            self.assertIn(message, self.run_line(line, status=1 if "compile" in line else 2))
            self.assertEqual(self.contents(), before)

    def test_no_input_is_replaced_by_another_kind_of_thing(self):
        self.run_line("train match --taxonomy jobs.tsv -o model")
        self.run_line("compile g.sayso -o pack")
        for line, name in (
                ("score a.txt b.txt --html page --utterances {}", "a.txt"),
                ("score a.txt b.txt --utterances list --html {}", "b.txt"),
                ("score a.txt b.txt --references b.txt,c.txt -o {}", "c.txt"),
                ("score a.txt b.txt --equivalents same.tsv -o {}", "same.tsv"),
                ("score in in --html {}", "in/d.txt"),
                ("audit a.txt b.txt -o {}", "b.txt"),
                ("train match --taxonomy jobs.tsv -o {}", "jobs.tsv"),
                ("train respell --pairs same.tsv --words a.txt -o {}", "a.txt"),
                ("compile top.sayso --far far -o {}", "base.sayso"),
                ("compile g.sayso -o new.pack --depends {}", "g.sayso"),
                ("speak --lexicon words.tsv a.txt -o {}", "words.tsv"),
                ("speak --pack pack -t K1 -o {}", "pack"),
                ("match -m model a.txt -o {}", "model"), ("match -m model a.txt -o {}", "a.txt"),
                ("speak --json a.txt -o {}", "a.txt"), ("clean --check a.txt -o {}", "a.txt"),
                ("explain a.txt -o {}", "a.txt"),
                ("run --steps clean,readings a.txt -o {}", "a.txt"),
                ("speak --markup markdown a.txt -o {}", "a.txt"),
                ("corpus --steps speak --lexicon words.tsv in -o out/ --rejects {}", "words.tsv"),
                ("corpus --alphabet-file abc.txt a.txt --report {}", "abc.txt")):
            soft, hard = self.dir / "soft", self.dir / "hard"
            soft.symlink_to(name)
            os.link(self.dir / name, hard)
            for spelling in name, f"in/..//{name}", self.dir / name, "soft", "hard":
                self.assert_refuses(line.format(spelling), "is both an input and an output")
            soft.unlink()
            hard.unlink()

    def test_a_folder_that_is_yet_to_be_made_hides_nothing(self):
        self.assert_refuses("corpus in -o new/../in/", "is both an input and an output")
        self.assert_refuses("corpus in -o new/ --report ./new/./d.txt", "two outputs")

    def test_two_outputs_need_two_files(self):
        for line in ("score a.txt b.txt --html x -o ./x", "compile g.sayso -o x --far in/../x",
                     "corpus a.txt -o x --report x.rejects"):
            self.assert_refuses(line, "two outputs")
        self.run_line("score a.txt b.txt --html /dev/null -o /dev/null")

    def test_a_page_may_be_made_again_in_the_folder_that_it_is_about(self):
        for _ in range(2):
            self.run_line("score in in --html in/report.html")

    def test_a_text_may_be_replaced_by_its_changed_self(self):
        self.run_line("speak a.txt -o a.txt")
        self.assertEqual((self.dir / "a.txt").read_text(), "red hens five\n")


class Permissions(Outputs):
    def test_what_is_made_of_a_private_file_is_private(self):
        for private, line, made in (
                ("rows.jsonl", "corpus rows.jsonl -o o --report r.html", "o o.rejects r.html"),
                ("rows.jsonl", "corpus a.txt rows.jsonl -o f/ --rejects r", "f/rows.jsonl r"),
                ("rows.jsonl", "corpus rows.jsonl", "sayso.rejects"),
                ("words.tsv", "speak --lexicon words.tsv -t nginx -o said", "said"),
                ("b.txt", "score a.txt b.txt -o s --html h --utterances u", "s h u"),
                ("in/d.txt", "score in in -o of-folder", "of-folder"),
                ("b.txt", "speak b.txt -o c.txt", "c.txt"),
                ("jobs.tsv", "train match --taxonomy jobs.tsv -o m", "m"),
                ("base.sayso", "compile top.sayso -o p --far far", "p far")):
            (self.dir / private).chmod(0o600)
            self.run_line(line)
            self.assertEqual(set(self.modes(made)), {"600"}, line)
        self.assertEqual(self.modes("f f/a.txt"), ["755", "644"])

    def test_a_private_folder_keeps_its_files_private(self):
        (self.dir / "in").chmod(0o700)
        self.run_line("corpus in -o out/")
        self.assertEqual(self.modes("out out/d.txt"), ["700", "600"])

    def test_nothing_else_is_taken_away(self):
        (self.dir / "a.txt").chmod(0o444)
        (self.dir / "b.txt").chmod(0o640)
        self.run_line("speak a.txt -o all")
        self.run_line("speak b.txt -o group")
        self.run_line("speak -o piped", stdin="5")
        self.assertEqual(self.modes("all group piped"), ["644", "640", "644"])

    def test_another_group_gets_nothing(self):
        others = {*os.getgroups(), *([1, 2] if os.geteuid() == 0 else [])} - {os.getegid()}
        if not others:
            raise unittest.SkipTest("the user has one group")
        os.chown(self.dir / "a.txt", -1, min(others))
        (self.dir / "a.txt").chmod(0o640)
        self.run_line("speak a.txt -o out")
        self.assertEqual(self.modes("out"), ["600"])


class Resuming(Outputs):
    JOB = "corpus --steps speak --lexicon words.tsv in -o out/ --resume"

    def test_an_edited_lexicon_is_noticed_whatever_its_date(self):
        made = self.dir / "out/d.txt"
        self.run_line(self.JOB)
        inode = made.stat().st_ino
        self.run_line(self.JOB)
        self.assertEqual(made.stat().st_ino, inode)
        os.utime(self.file("words.tsv", "nginx\tengine z\n"), (1, 1))
        self.run_line(self.JOB)
        self.assertEqual(made.read_text(), "engine z\n")

    def test_an_output_without_a_signature_goes_by_dates(self):
        os.utime(self.dir / "in/d.txt", (1, 1))
        os.utime(self.file("out/d.txt", "old\n"), (2, 2))
        self.run_line(self.JOB)
        self.assertEqual((self.dir / "out/d.txt").read_text(), "engine x\n")

    def test_duplicates_follow_an_edit_of_an_earlier_input(self):
        first = self.file("in/a.txt", "nginx\n")
        self.run_line(self.JOB + " --dedupe")
        later = (self.dir / "out/d.txt").stat().st_mtime + 5
        first.write_text("other\n")
        os.utime(first, (later, later))
        self.run_line(self.JOB + " --dedupe")
        self.assertEqual((self.dir / "out/d.txt").read_text(), "engine x\n")
