"""The command `corpus`: filters, rejects, reports, folders and failures."""
import gzip
import json
import os
import pty
import random
import resource
import select
import subprocess
import time

from harness import HANG_SECONDS, SAYSO, CommandTest


def jsonl(texts):
    return "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)


class CorpusTest(CommandTest):
    def rejects(self, name="out.rejects"):
        path = self.dir / name
        return [json.loads(row) for row in path.read_bytes().splitlines()] if path.exists() else []

    def files(self, folder="."):
        root = self.dir / folder
        return {str(p.relative_to(root)): p.read_bytes() for p in root.rglob("*") if p.is_file()}


class Filters(CorpusTest):
    def assert_filters(self, flags, kept, dropped):
        self.file("in.jsonl", jsonl([*kept, *dropped]))
        self.output("corpus", "-q", *flags, "in.jsonl", "-o", "out", "--into", "new")
        rows = self.files()["out"].splitlines()
        reasons = {json.loads(r["row"])["text"]: r["reason"] for r in self.rejects()}
        self.assertEqual(([json.loads(row)["text"] for row in rows], reasons), (kept, dropped))

    def test_length_is_that_of_the_result_in_characters(self):
        self.assert_filters(["--steps=speak", "--min-length=3", "--max-length=4"], ["5", "ééé"],
                            {" ab ": "too-short", "7": "too-long"})

    def test_script(self):
        self.assert_filters(["-l", "ru", "--min-script", "75%"], ["мир a, 12345"],
                            {"мир ab": "script", "12": "script"})
        self.assert_filters(["-l", "ja", "--min-script", "1"], ["東京のタワー"], {"東a": "script"})
        self.assert_filters(["--script", "Deva,Greek"], ["का", "αβa"], {"αab": "script"})

    def test_alphabet(self):
        self.file("letters", "\ufeffa\t10\r\nb'\t2\r\n")
        for flags in (["--alphabet", "ab'"], ["--alphabet", "[a-b']"], ["--alphabet-file=letters"]):
            self.assert_filters(flags, ["a b'a"], {"abc": "alphabet", "a1": "alphabet"})

    def test_guesses(self):
        self.assert_filters(["--steps=speak", "--drop-guesses"],
                            ["It costs $5.", "the Act 2017 gave", "in 1415, on her 21st birthday"],
                            {"a ¤": "guess", "figure 1415 here": "guess"})
        self.assert_filters(["--steps=speak", "--drop-last-resort"], ["figure 1415 here"],
                            {"a ¤": "guess"})

    def test_duplicates(self):
        self.assert_filters(["--steps=speak", "--dedupe"], ["Pay $5!", "pay six", "...", "!"],
                            {"PAY five dollars!": "duplicate"})

    def test_only_case_and_spacing_are_no_difference(self):
        self.assert_filters(["--dedupe"],
                            ["You left.", "You left?", "You left", "It is -5", "It is 5", "1 2",
                             "12", "عَلَّمَ", "عَلِمَ", "Maße", "Masse", "café", "cafe", "οδός"],
                            dict.fromkeys([" you \u00a0LEFT? ", "CAFE\u0301", "ΟΔΌΣ"],
                                          "duplicate"))
        self.assert_filters(["--dedupe", "-l", "tr"], ["sir", "SIR"],
                            {"sır": "duplicate", "SİR": "duplicate"})

    def test_duplicates_of_the_folded_text(self):
        self.assert_filters(["--dedupe-key=folded"], ["You left.", "...", "!"],
                            {"you left?": "duplicate"})

    def test_duplicates_of_a_field(self):
        urls = ["a", "A", "a", "", "", None, None, 7, 7]
        self.file("a.jsonl", "".join(json.dumps({"text": str(i), "meta": {"url": url}}) + "\n"
                                     for i, url in enumerate(urls)))
        rows = self.output("corpus", "-q", "--dedupe-key=meta.url", "a.jsonl").splitlines()
        self.assertEqual("".join(json.loads(row)["text"] for row in rows), "0134567")
        self.file("a.csv", "text,folded\na,1\nb,1\na,2\n")
        self.assertEqual(self.output("corpus", "-q", "--dedupe-key=field:folded", "a.csv"),
                         "text,folded\na,1\na,2\n")
        self.file("a.txt", "a\n")
        for name, status in ("a.jsonl", 1), ("a.csv", 1), ("a.txt", 2):
            self.assertIn('"uri"', self.message("corpus", "--dedupe-key=uri", name, status=status))

    def test_parquet_is_shown_the_way(self):
        self.file("in/a.parquet", b"PAR1\x15\0")
        for name in "in", "in/a.parquet":
            self.assertIn("sayso[parquet]", self.message("corpus", name, "-o", "out", status=1))
        self.assertIn("not converted",
                      self.message("corpus", "-t", "a", "-o", "a.parquet", status=2))

    def test_a_wrong_value_is_wrong_usage(self):
        for flag in ("--min-length=-1", "--min-script=80", "--script=Elvish", "--alphabet=[z-a]",
                     "--format=xml", "--delimiter=ab", "--resume"):
            self.message("corpus", flag, status=2)


class Rejects(CorpusTest):
    ROWS = (b'{"text":"$5","l":"en_US"}\n{"text":\n\n{"text":"\xe9"}\n{"other":1}\n'
            b'{"text":"5","l":"tlh"}\n{"text":"5"}\n')
    FLAGS = ["corpus", "--steps=speak", "--lang-field=l", "in.jsonl"]

    def test_a_bad_row_is_set_aside_with_its_place(self):
        self.file("in.jsonl", self.ROWS)
        summary = self.call(*self.FLAGS, "-o", "out")[1]
        self.assertRegex(summary, r"(?s)^6 rows in, 2 out \(2 changed\), 4 rejected.*out.rejects")
        self.assertEqual(self.files()["out"],
                         b'{"text":"five dollars","l":"en_US"}\n\n{"text":"five"}\n')
        self.assertEqual([(r["file"], r["line"], r["reason"]) for r in self.rejects()],
                         [("in.jsonl", 2, "unreadable"), ("in.jsonl", 4, "encoding"),
                          ("in.jsonl", 5, "unreadable"), ("in.jsonl", 6, "language")])
        self.assertEqual(bytes.fromhex(self.rejects()[1]["hex"]), b'{"text":"\xe9"}')

        self.call(*self.FLAGS)
        self.assertEqual(self.rejects("sayso.rejects"), self.rejects())
        self.file("in.jsonl", jsonl(["fine"]))
        self.call(*self.FLAGS, "-o", "out")
        self.assertNotIn("out.rejects", self.files())

    def test_strict_stops_and_leaves_nothing(self):
        self.file("in.jsonl", self.ROWS)
        self.assertIn("in.jsonl:2: invalid JSON",
                      self.message(*self.FLAGS, "--strict", "-o", "out", "--rejects=r", status=1))
        self.assertEqual(list(self.files()), ["in.jsonl"])

    def test_each_row_is_in_its_own_language(self):
        self.file("a.csv", "text,lang\n7,hin_Deva\n7,\n7,EN\n")
        self.assertEqual(self.output("speak", "--lang-field=lang", "a.csv"),
                         "text,lang\nसात,hin_Deva\nseven,\nseven,EN\n")


class Threads(CorpusTest):
    def test_any_number_gives_the_same_files_and_loses_no_row(self):
        rng = random.Random(1)
        for name in "abc":
            self.file(f"in/{name}.jsonl", "".join(
                json.dumps({"text": f"CafÃ© {rng.randrange(9000)} ¤{rng.randrange(9)}",
                            "l": rng.choice(["en", "en-US", "tlh"])})[:rng.choice([9, 99, 99])]
                + "\n" for _ in range(6000)))
        for n in "127":
            (self.dir / n).mkdir()
            self.output("corpus", "-q", "-j", n, "--steps=scrub,speak", "--lang-field=l",
                        "--dedupe", "in", "-o", f"{n}/out",
                        f"--rejects={n}/bad.gz", f"--report={n}/r.json")
            self.assertTrue(self.files(n) == self.files("1"))
        made = self.files("7")
        report = json.loads(made["r.json"])
        n_out = sum(made[f"out/{name}.jsonl"].count(b"\n") for name in "abc")
        n_rejects = gzip.decompress(made["bad.gz"]).count(b"\n")
        self.assertEqual([report[key] for key in ("rows_in", "rows_out", "rows_rejected")],
                         [18000, n_out, n_rejects])
        self.assertEqual(n_out + n_rejects, 18000)
        self.assertEqual({r["reason"] for r in report["rejects"]},
                         {"unreadable", "language", "duplicate"})

    def test_duplicates_are_found_among_many(self):
        lines = "".join(f"row {n}\n" for n in range(40000))
        self.assertTrue(self.output("corpus", "-q", "-j4", "--dedupe", stdin=lines * 2) == lines)


class Folders(CorpusTest):
    FLAGS = ["corpus", "--steps=speak", "--dedupe", "in", "-o", "out"]

    def setUp(self):
        super().setUp()
        self.file("in/a.txt", "$5\n$5\n")
        self.file("in/b/c.tsv.gz", gzip.compress(b"id\ttext\n1\t$5\n2\t$6\n"))
        self.file("in/empty.jsonl", "")
        self.file("in/clip.mp3", b"\xff")
        self.file("in/.hidden/d.txt", "d")

    def test_a_folder_is_mirrored(self):
        self.assertIn("3 files; 1 of other kinds not read", self.call(*self.FLAGS)[1])
        made = self.files("out")
        self.assertEqual(sorted(made), ["a.txt", "a.txt.rejects", "b/c.tsv.gz",
                                        "b/c.tsv.gz.rejects", "empty.jsonl"])
        self.assertEqual(gzip.decompress(made["b/c.tsv.gz"]), b"id\ttext\n2\tsix dollars\n")

    def test_resuming_gives_what_one_run_does(self):
        self.call(*self.FLAGS[:-1], "whole", "--rejects=whole/all")
        path = self.dir / "in/b/c.tsv.gz"
        packed = path.read_bytes()
        path.write_bytes(packed[:-9])
        self.assertIn("cut short", self.message(*self.FLAGS, status=1))
        self.assertEqual(sorted(self.files("out")), ["a.txt", "a.txt.rejects"])
        path.write_bytes(packed)
        inode = (self.dir / "out/a.txt").stat().st_ino
        self.assertIn("1 finished earlier",
                      self.call(*self.FLAGS, "--resume", "--rejects=out/all")[1])
        self.assertEqual((self.dir / "out/a.txt").stat().st_ino, inode)
        self.assertEqual(self.files("out"), self.files("whole"))

    def test_resuming_redoes_what_is_stale(self):
        self.call("corpus", "in", "-o", "out")
        os.utime(self.dir / "out/a.txt", (0, 0))
        self.assertIn("2 finished earlier", self.call("corpus", "in", "-o", "out", "--resume")[1])
        try:
            os.setxattr(self.dir / "in/a.txt", "user.test", b"")
        except (OSError, AttributeError):
            return
        self.call(*self.FLAGS, "--resume")
        self.assertEqual(self.files("out")["a.txt"], b"five dollars\n")

    def test_tables_are_joined_under_one_header(self):
        for name, header in (("a", "id,text"), ("b", "id,text"), ("c", "text,id")):
            self.file(f"{name}.csv", f"{header}\n{name},{name}")
        self.assertEqual(self.output("corpus", "-q", "a.csv", "b.csv"), "id,text\na,a\nb,b\n")
        self.assertIn("differ in their columns",
                      self.message("corpus", "a.csv", "c.csv", "-o", "out", status=1))

    def test_a_name_does_not_convert_the_format(self):
        self.assertIn("not converted",
                      self.message("corpus", "in/b/c.tsv.gz", "-o", "c.jsonl", status=2))

    def test_no_output_may_be_an_input_or_another_output(self):
        (self.dir / "link").symlink_to("in/a.txt")
        self.file("other/a.txt", "a")
        self.file("x.rejects", "a")
        before = self.files()
        for args in (["in", "-o", "in"], ["in/a.txt", "-o", "link"], ["in", "--rejects=link"],
                     ["in", "--report=./in/a.txt"], ["in/a.txt", "other/a.txt", "-o", "out/"],
                     ["in/a.txt", "-o", "x", "--rejects=./x"], ["x.rejects", "-o", "x"]):
            self.assertRegex(self.message("corpus", *args, status=2), "an input|two outputs")
        self.assertEqual(self.files(), before)


class Failures(CorpusTest):
    ROWS = jsonl(["a", "long enough"] * 50000)

    def test_a_full_disk_leaves_the_old_files(self):
        self.file("in.jsonl", self.ROWS)
        self.file("out", "old")
        before = self.files()
        self.assertIn("cannot write", self.message(
            "corpus", "--min-length=2", "in.jsonl", "-o", "out", "--report=r.html", status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))))
        self.assertTrue(self.files() == before)

    def test_a_kill_leaves_no_output(self):
        process = self.start("corpus", "--min-length=2", "-o", "out.zst")
        process.stdin.write(self.ROWS.encode())
        process.kill()
        process.wait()
        self.assertEqual([name for name in self.files() if not name.startswith(".")], [])

    def test_a_closed_pipe_ends_quietly(self):
        self.file("in.jsonl", self.ROWS)
        process = self.start("corpus", "in.jsonl")
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual((process.wait(HANG_SECONDS), process.stderr.read()), (0, b""))


class Seeing(CorpusTest):
    FLAGS = ["corpus", "--steps=scrub,speak", "--max-length=40", "in.jsonl", "-o", "out"]
    LONG = "<evil onload='x'>\x1b[2J" + "." * 40

    def setUp(self):
        super().setUp()
        self.file("in.jsonl", jsonl(["CafÃ© for $5", "$6 ¤", "¤", self.LONG]))

    def test_a_dry_run_shows_a_sample_and_writes_nothing(self):
        out, err = self.call(*self.FLAGS, "--dry-run")
        self.assertIn("in.jsonl:1\n- CafÃ© for $5\n+ Café for five dollars\n", out)
        self.assertIn("in.jsonl:4: rejected, too-long", out)
        self.assertNotIn("\x1b", out)
        self.assertIn("4 rows in, 3 out", err)
        self.assertEqual(list(self.files()), ["in.jsonl"])
        self.assertIn("\x1b[32mfive dollars\x1b[0m",
                      self.call(*self.FLAGS, "--dry-run", "--color=always")[0])

    def test_the_json_report(self):
        self.call(*self.FLAGS, "--report=r.json")
        report = json.loads(self.files()["r.json"])
        changes = {change["name"]: change for change in report["changes"]}
        self.assertEqual(changes["money"]["count"], 2)
        self.assertEqual(changes["mojibake"]["examples"],
                         [{"file": "in.jsonl", "line": 1, "before": "CafÃ©", "after": "Café"}])
        self.assertEqual(report["last_resort_tokens"][0], {"token": "¤", "count": 2})
        counts = {c["character"]: (c["before"], c["after"]) for c in report["characters"]}
        self.assertEqual([counts[c] for c in "$é"], [(2, 0), (0, 1)])

    def test_an_example_shows_no_change_but_its_own(self):
        self.file("a.txt", "one) 'Two, three\n")
        self.call("corpus", "--steps=fold", "a.txt", "-o", "b.txt", "--report=r.json")
        changes = {change["name"]: [(e["before"], e["after"].strip()) for e in change["examples"]]
                   for change in json.loads(self.files()["r.json"])["changes"]}
        self.assertEqual(changes["punctuation"][0], ("one)", "one"))
        self.assertEqual(changes["case"], [("Two", "two")])

    def test_text_in_the_page_stays_text(self):
        self.call(*self.FLAGS, "--report=r.html")
        page = self.files()["r.html"].decode()
        self.assertNotIn("<evil", page)
        self.assertIn("\\u003cevil onload='x'>", page)

    def test_a_terminal_gets_a_progress_bar(self):
        self.file("in.jsonl", jsonl(["a row"] * 100000))
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        with subprocess.Popen([SAYSO, "corpus", "in.jsonl"], cwd=self.dir, stderr=theirs,
                              stdout=subprocess.PIPE) as process:
            process.stdout.read(1)
            time.sleep(0.3)  # the full pipe holds the job up until a bar is due
            process.stdout.read()
        shown = b""
        while b"rejected" not in shown and select.select([ours], [], [], HANG_SECONDS)[0]:
            shown += os.read(ours, 4096)
        self.assertRegex(shown,
                         rb"(?s)\[[= ]+\] +\d+% +[\d.]+ MB/s +\d:\d\d:\d\d left.*100000 rows in")
