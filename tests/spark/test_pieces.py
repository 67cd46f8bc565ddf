"""What needs no cluster: the flags, the cutting of files, and the kinds of Parquet."""
import bz2
import contextlib
import io
import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import sayso
from sayso._arrow import _lines, _pieces
from sayso.spark import _command, _duplicates
from support import FILTERS, SparkTest, awkward_files, job_of, texts


def run_here(*args, piece_bytes=1 << 20):
    """Does the tasks of a job without duplicates, one after another. Gives their outcomes."""
    job = job_of(*args)
    work, pieces = job._work, []
    with work.sieve() as sieve:
        for file in job._files:
            cuts = work.inspect(sieve, file, piece_bytes)
            if cuts is None:
                counts = [_lines.count(file.file, start, min(start + piece_bytes, file.size_bytes))
                          for start in range(0, file.size_bytes, piece_bytes)]
                cuts = list(_lines.find_cuts(counts, file.size_bytes))
            pieces += _pieces.cut(file, cuts)
    with job:
        outcomes = [work.write(piece, None) for piece in pieces]
        for outcome in outcomes * 2:  # as when a task is tried again
            work.publish(outcome)
    Path("out/_SUCCESS").touch()
    return outcomes


class Flags(SparkTest):
    def refusal(self, *args, status=2):
        with contextlib.redirect_stderr(io.StringIO()) as messages:
            self.assertEqual(_command.main(list(args)), status, messages.getvalue())
        self.assertNotIn("secret", messages.getvalue())
        return messages.getvalue()

    def test_each_flag_of_the_command_is_taken_or_refused(self):
        self.file("a.txt", "a\n")
        listed = self.output("corpus", "--help")
        helped = _command._parser().format_help()
        flags = [option for option in sayso._options.TABLE.values()
                 if f"--{option.name} " in listed or f"--no-{option.name} " in listed]
        self.assertGreater(len(flags), 30)
        for option in flags:
            args = ["a.txt", "-o", "out", f"--{option.name}", *["x"] * bool(option.argument)]
            if option.name in _command._REFUSED:
                self.assertIn(f"has no --{option.name}: ", self.refusal(*args))
                self.assertNotRegex(helped, rf"--{option.name}\s")
            else:
                self.assertIn(option.name, _command.parse(args)[1])
                self.assertRegex(helped, rf"--(no-)?{option.name}\s")

    def test_flags_are_spelled_as_for_the_command(self):
        self.assertEqual(
            _command.parse("a -lhi --skip x b --skip=y --no-clean -q -o 1 -o 2".split()),
            (["a", "b"], {"lang": "hi", "skip": "x,y", "clean": "false", "quiet": "true",
                          "output": "2"}))

    def test_mistakes_are_found_before_spark_starts(self):
        self.file("a.txt", "a\n")
        self.file("b/a.txt", "a\n")
        for args, status, message in [
                ("a.txt", 2, "needs -o FOLDER"),
                ("a.txt -o out --dedup", 2, "unrecognized arguments: --dedup"),
                ("a.txt -o out --metrics wer", 2, "unrecognized arguments: --metrics"),
                ("a.txt -o out --steps spek", 2, "spek"),
                ("a.txt -o out --min-length x", 2, "takes a whole number"),
                ("a.txt -o out --steps speak --lexicon no.tsv", 1, "cannot read no.tsv"),
                ("no.txt -o out", 1, "cannot read no.txt"),
                ("no://me:secret@a.txt?key=secret -o out", 1, "cannot reach no://a.txt: "),
                ("a.txt -o out.jsonl.gz", 2, "would be a folder"),
                ("a.txt -o a.txt", 2, "a.txt is a file"),
                ("a.txt -o b", 2, "b is not empty: it holds a.txt"),
                ("a.txt -o out --rejects out/", 2, "a folder of their own"),
                ("a.txt b -o out", 2, "two outputs would be written to out/a.txt")]:
            with self.subTest(args):
                self.assertIn(message, self.refusal(*args.split(), status=status))
        self.assertCountEqual(os.listdir(), ["a.txt", "b"])

    def test_the_package_and_the_way_to_the_script_need_no_spark(self):
        code = ("import runpy, sys; sys.modules.update(pyspark=None, pyarrow=None, pandas=None); "
                "runpy.run_module('sayso.spark')")
        path = subprocess.check_output([sys.executable, "-Bc", code], text=True).strip()
        self.assertIn("spark-submit", Path(path).read_text())


class Lines(SparkTest):
    def test_a_file_may_be_cut_anywhere(self):
        self.file("in/a.txt", b"\xEF\xBB\xBF1\r\n\n\n\xEF\xBB\xBF22 m\r\n"
                  b"\x1F\x8B\xC3\xA9\xC3\xA9\n3\r4\n")
        self.file("in/b.jsonl", '{"content": "1"}\n\n{"text": "2", "content": "3"}\n{"text": "4"}')
        args = ["--steps", "speak", "--min-length", "1", "in"]
        self.command(*args)
        for piece_bytes in range(1, 40):
            with self.subTest(piece_bytes):
                self.assertGreater(len(run_here(*args, piece_bytes=piece_bytes)), 2)
                self.assert_as_the_command()
                subprocess.run(["rm", "-r", "out", "out.rejects"], check=True)

    def test_several_folders_keep_their_names(self):
        for name, content in awkward_files().items():
            self.file(f"x/{name}", content)
        self.file("y z/a.txt", "It is 5 km away\n" * 400_000)  # more than is handed over at once
        args = ["--steps", "speak", "--invalid", "replace", *FILTERS, "x", "y z"]
        self.command(*args)
        run_here(*args, piece_bytes=1 << 30)
        self.assert_as_the_command()

    def test_keys_tell_the_commands_duplicates(self):
        self.file("a.jsonl", "".join(json.dumps({"text": text, "url": i % 7 or None}) + "\n"
                                     for i, text in enumerate(texts(300, 1))))
        for flag in "--dedupe", "--dedupe-key=folded", "--dedupe-key=url":
            job, firsts = job_of(flag, "a.jsonl"), {}
            for _, keys, *_ in job._work.sift(job._files[0]):
                for line, *key in np.frombuffer(keys, np.int64).reshape(-1, 3).tolist():
                    firsts.setdefault(tuple(key), line)
            lines = Path("a.jsonl").read_text().splitlines(True)
            self.assertLess(len(firsts), len(lines))
            self.assertEqual("".join(lines[line - 1] for line in firsts.values()),
                             self.output("corpus", "-q", flag, "a.jsonl"))

    def test_xz_and_bzip2_and_private_files_stay_so(self):
        self.file("in/a.txt.xz", lzma.compress(b"5\n\n")).chmod(0o600)
        self.file("in/b.txt.bz2", bz2.compress(b"6\n"))
        run_here("--steps", "speak", "--min-length", "1", "in")
        self.assertEqual(lzma.decompress(Path("out/a.txt.xz").read_bytes()), b"five\n")
        self.assertEqual(bz2.decompress(Path("out/b.txt.bz2").read_bytes()), b"six\n")
        for name in "out/a.txt.xz", "out.rejects/a.txt.xz.rejects":
            self.assertEqual(os.stat(name).st_mode & 0o777, 0o600)

    def test_a_bad_file_gets_the_commands_message(self):
        self.file("old.txt", "café crème\n".encode("cp1252") * 9)
        self.file("keys.jsonl", '{"a": 1}\n' * 9)
        self.file("row.jsonl", '{"text": "a"}\n' * 9 + "[]\n")
        for args in ["old.txt"], ["keys.jsonl"], ["row.jsonl", "--strict"]:
            with self.subTest(args), self.assertRaises(sayso.Error) as caught:
                run_here(*args, piece_bytes=50)
            self.assertIn(f"sayso: {caught.exception}\n",
                          self.message("corpus", *args, "-o", "no", status=1))
        self.assertCountEqual(os.listdir(), ["old.txt", "keys.jsonl", "row.jsonl"])
        run_here("--encoding", "windows-1252", (self.dir / "old.txt").as_uri(), piece_bytes=50)
        self.assertEqual(Path("out/old.txt").read_text(), "café crème\n" * 9)
        self.assertFalse(Path("out.rejects").exists())

    def test_a_partition_may_hold_the_firsts_of_several_pieces_or_of_none(self):
        end = (1 << 40) - 1
        batch = pa.record_batch([[7 << 40 | 2, 3 << 40 | end, 7 << 40 | end, 7 << 40]],
                                ["position"])
        self.assertEqual([(number, np.frombuffer(lines, np.int64).tolist()) for number, lines
                          in _duplicates.by_piece([batch], lambda number: 10 * number)],
                         [(3, []), (7, [70, 72])])
        self.assertEqual(list(_duplicates.by_piece([], int)), [])


class Parquet(SparkTest):
    def rejects(self):
        return [json.loads(line) for path in sorted(Path("out.rejects").iterdir())
                for line in path.read_text().splitlines()]

    def test_row_groups_are_shared_out_and_other_columns_stay(self):
        given = texts(100, 1)
        self.file("a.txt", "".join(text + "\n" for text in given))
        self.command("--steps", "speak", *FILTERS, "a.txt")
        table = pa.table({"id": range(100), "Sentence": pa.array(given, pa.large_string()),
                          "audio": [{"bytes": b"\xFF", "at": [i]} for i in range(100)]},
                         metadata={"made by": "us"})
        os.makedirs("in/lang=en")
        pq.write_table(table, "in/lang=en/a.parquet", row_group_size=10, compression="zstd")
        run_here("--steps", "speak", *FILTERS, "in", piece_bytes=1000)

        pieces = self.pieces_of("lang=en/a.parquet")
        self.assertTrue(1 < len(pieces) < 10, pieces)
        got = pa.concat_tables(pq.ParquetFile(path).read() for path in pieces)
        self.assertEqual(got["Sentence"].to_pylist(),
                         Path("expected/a.txt").read_text().splitlines())
        self.assertEqual(got.schema, table.schema)
        self.assertEqual(got.schema.metadata, table.schema.metadata)
        self.assertEqual(got["audio"], table["audio"].take(got["id"]))
        self.assertEqual(pq.read_metadata(pieces[0]).row_group(0).column(0).compression, "ZSTD")
        rejects = self.pieces_of("lang=en/a.parquet", "out.rejects", ".rejects")
        expected = Path("expected.rejects").read_text().replace("a.txt", "in/lang=en/a.parquet")
        self.assertEqual("".join(path.read_text() for path in rejects), expected)

    def test_every_kind_of_string_and_of_compression(self):
        given = pa.array(["$5", None, "6\n7"])
        kinds = {"none": given.dictionary_encode(), "gzip": given.cast(pa.binary()),
                 "lz4": given.cast(pa.string_view()), "brotli": given}
        os.mkdir("in")
        for codec, column in kinds.items():
            pq.write_table(pa.table({"text": column}), f"in/{codec}", compression=codec)
        pq.write_table(pa.table({"text": given[:0]}), "in/empty")
        run_here("--steps", "speak", "--format", "parquet", "in")
        for codec in kinds:
            self.assertEqual(pq.read_table(f"out/{codec}")["text"].cast(pa.string()).to_pylist(),
                             ["five dollars", "six\nseven"])
        self.assertEqual(pq.read_table("out/empty").shape, (0, 1))
        self.assertEqual({(r["line"], r["reason"]) for r in self.rejects()}, {(2, "unreadable")})

    def test_a_result_may_go_into_a_struct(self):
        body = pa.array([b"5", b"caf\xC3\xA9 \xFF", b"x"]).view(pa.string())
        doc = pa.StructArray.from_arrays([body], ["body"], mask=pa.array([False, False, True]))
        pq.write_table(pa.table({"doc": doc}), "a.parquet")
        run_here("--steps", "speak", "--field", "doc.body", "--into", "doc.said", "a.parquet")
        self.assertEqual(pq.read_table("out/a.parquet").to_pylist(),
                         [{"doc": {"body": "5", "said": "five"}}])
        self.assertEqual([(r["reason"], r.get("hex")) for r in self.rejects()],
                         [("encoding", "636166c3a920ff"), ("unreadable", None)])

    def test_what_cannot_be_done_is_refused(self):
        pq.write_table(pa.table({"n": [1], "words": ["a"], "s": [{"a": None}]}), "a.parquet")
        pq.write_table(pa.table([["a"], ["b"], [1]], ["text", "text", "n"]), "c.parquet")
        self.file("b.parquet", "not Parquet")
        for args, message in [
                ("a.parquet", "a.parquet has no usual column of text; give --field; its columns "
                 "are n, words, s"),
                ("a.parquet --field word", 'no column "word"'),
                ("a.parquet --field s", 'no column "s" of text'),
                ("a.parquet --field n", 'the column "n" holds int64, not text'),
                ("a.parquet --field words --lang-field locale", 'no column "locale"'),
                ("a.parquet --field words --encoding latin1", "takes no --encoding"),
                ("c.parquet", "two columns of one name"),
                ("b.parquet", "^b.parquet: Parquet magic bytes not found")]:
            with self.subTest(args), self.assertRaisesRegex(sayso.Error, message):
                run_here(*args.split())
