"""Parquet on one machine. It needs pyarrow, and neither Spark nor NumPy."""
import datetime
import decimal
import gzip
import json
import os
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import sayso
from support import FILTERS, SparkTest, texts

COMMAND = ("import runpy, sys; sys.modules.update(dict.fromkeys({})); "
           "runpy.run_path(sys.argv.pop(1))['main']()")
SCRIPT = Path(__file__).resolve().parents[2] / "src/python/_sayso_command.py"


def write(name, **columns):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), name, row_group_size=16)


def column(name, key="text"):
    return pq.read_table(name)[key].to_pylist()


class Parquet(SparkTest):
    def script(self, *args, without=("pyspark", "pandas", "numpy"), status=0):
        return self.call("-Bc", COMMAND.format(without), SCRIPT, "corpus", *args,
                         program=sys.executable, status=status)[1]

    def test_the_command_gives_the_rows_and_rejects_of_plain_text(self):
        given = texts(200, 1)
        self.file("a.txt", "".join(text + "\n" for text in given))
        write("a.parquet", text=given)
        args = ["--steps", "clean,speak", "--dedupe", *FILTERS]
        expected = self.call("corpus", *args, "a.txt", "-o", "b.txt")[1]
        summary = self.script(*args, "a.parquet", "-o", "b.parquet")
        self.assertIn("duplicate", summary)
        self.assertCountEqual(summary.splitlines(),
                              expected.replace(".txt", ".parquet").splitlines())
        self.assertEqual(column("b.parquet"), Path("b.txt").read_text().splitlines())
        self.assertEqual(Path("b.parquet.rejects").read_text(),
                         Path("b.txt.rejects").read_text().replace("a.txt", "a.parquet"))
        self.assertIn("sayso[parquet]",
                      self.script("a.parquet", "-o", "c.parquet", without=["pyarrow"], status=2))

    def test_columns_and_types_stay(self):
        given = pa.array(["$5", None, "6"])
        others = {"n": pa.array([1, 2, None], pa.uint8()), "price": [decimal.Decimal("1.10")] * 3,
                  "at": pa.array([1, 2, 3], pa.timestamp("ns", "Asia/Kolkata")),
                  "day": [datetime.date(9999, 1, 1)] * 3, "audio": [{"bytes": b"\xFF"}] * 3,
                  "tags": pa.array([[("a", 1)], [], None], pa.map_(pa.string(), pa.int8())),
                  "kind": pa.array("aba").dictionary_encode()}
        for kind in (pa.string(), pa.large_string(), pa.string_view(), pa.binary(),
                     pa.dictionary(pa.int8(), pa.string())):
            write("data", text=given.cast(kind), **others)
            totals = sayso.corpus("speak", Path("data"), "b.parquet")
            self.assertEqual((totals.rows_in, totals.rows_out, totals.rows_rejected), (3, 2, 1))
            before, after = pq.read_table("data"), pq.read_table("b.parquet")
            self.assertEqual(after.schema, before.schema)
            self.assertEqual(after["text"].cast(pa.string()).to_pylist(), ["five dollars", "six"])
            for name in others.keys() - {"kind"}:
                self.assertEqual(after[name], before[name].take([0, 2]))
            self.assertEqual(after["kind"].to_pylist(), ["a", "a"])

    def test_a_folder_is_mirrored_or_joined_and_duplicates_cross_files(self):
        write("in/a.parquet", text=["a", "b", "c", "d"], id=[1, 1, None, None])
        write("in/x/b.parquet", text=["e", "f"], id=[1, 2])
        self.file("in/_SUCCESS", "")
        sayso.corpus("", "in", "all.parquet", dedupe_key="id")
        self.assertEqual(column("all.parquet"), ["a", "c", "d", "f"])
        self.file("in/y.jsonl", '{"text": "g", "id": 2}\n{"text": "h", "id": 3}\n')
        for _ in range(2):
            totals = sayso.corpus("", "in", "in/out", dedupe_key="id", rejects="bad.gz")
            self.assertEqual((totals.files, totals.files_done, totals.rows_out), (3, 3, 5))
        self.assertEqual(column("in/out/x/b.parquet"), ["f"])
        self.assertEqual(Path("in/out/y.jsonl").read_text(), '{"text": "h", "id": 3}\n')
        self.assertEqual([(r["file"], r["line"]) for r in map(json.loads, gzip.open("bad.gz"))],
                         [("in/a.parquet", 2), ("in/x/b.parquet", 1), ("in/y.jsonl", 1)])
        sayso.corpus("", "in", "in/out")
        self.assertEqual(list(Path("in/out").rglob("*.rejects")), [])

    def test_outputs_are_as_private_as_their_inputs(self):
        self.addCleanup(os.umask, os.umask(0o022))
        for name in "in/a.parquet", "in/b.parquet", "in/own/c.parquet":
            write(name, text=["a", None])
        os.chmod("in/a.parquet", 0o600)
        os.chmod("in/own", 0o700)
        sayso.corpus("", "in", "out", rejects="all")
        self.assertEqual([os.stat(name).st_mode & 0o777 for name in (
            "out/a.parquet", "out/a.parquet.rejects", "all", "out/own/c.parquet", "out/b.parquet")],
            [0o600, 0o600, 0o600, 0o600, 0o644])

    def test_a_job_that_is_refused_or_fails_leaves_all_as_it_was(self):
        def stop(progress):
            raise KeyboardInterrupt

        write("a.parquet", text=["a", None])
        write("b.parquet", text=["a"], n=[1])
        self.file("cut.parquet", Path("a.parquet").read_bytes()[:-9])
        self.file("words.tsv", "a\tb\n")
        self.file("old.parquet", "old")
        os.symlink("a.parquet", "link.parquet")
        before = {path: path.read_bytes() for path in Path().iterdir()}
        for inputs, output, options, message in [
                ("a.parquet", "link.parquet", {}, "both an input and an output"),
                ("a.parquet", ".", {}, "both an input and an output"),
                ("a.parquet", "c", {"lexicon": "words.tsv", "rejects": "words.tsv"}, "both an"),
                ("a.parquet", "c", {"rejects": "./c"}, "two outputs"),
                ("a.parquet", "c.jsonl", {}, "not converted"), ("a.parquet", "-", {}, "needs -o"),
                ("a.parquet", "c.parquet.gz", {}, "not converted"),
                ("a.parquet", "c", {"report": "r.html"}, "has no --report"),
                ("a.parquet", "c", {"dedupe_key": "id"}, 'no column "id"'),
                ("a.parquet", "no/c", {}, "cannot write no/c"),
                ("a.parquet", "old.parquet", {"strict": True}, "a.parquet:2: the text is null"),
                ("a.parquet b.parquet", "old.parquet", {}, "differ in their columns"),
                ("a.parquet words.tsv", "c", {}, "words.tsv is not Parquet"),
                ("a.parquet cut.parquet", "out/", {}, "^cut.parquet: ")]:
            with self.subTest(message), self.assertRaisesRegex(sayso.Error, message):
                sayso.corpus("speak", inputs.split(), output, **options)
        with self.assertRaises(KeyboardInterrupt):
            sayso.corpus("speak", "a.parquet", "old.parquet", progress=stop)
        self.assertEqual({path: path.read_bytes() for path in Path().iterdir()}, before)
