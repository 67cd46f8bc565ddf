"""sayso on a cluster of two executor processes, held against the command on one machine."""
import datetime
import doctest
import gzip
import json
import os
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import pyarrow.parquet as pq
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

import sayso
import sayso.spark
from support import FILTERS, LEXICON, SparkTest, awkward_files, job_of, json_lines, texts

import local_cluster  # support.py shows the way to these two
from harness import HANG_SECONDS, ROOT

# The jobs are so short that optimizing Java's code would take longer than running it.
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"
scratch = events = spark = None


def setUpModule():
    global scratch, events, spark
    scratch = tempfile.TemporaryDirectory()
    events = Path(scratch.name, "events")
    events.mkdir()
    os.environ.update(local_cluster.environment(Path(scratch.name, "spark"), {
        "spark.driver.extraJavaOptions": QUICK_JAVA, "spark.executor.extraJavaOptions": QUICK_JAVA,
        "spark.eventLog.enabled": "true", "spark.eventLog.dir": events.as_uri(),
        "spark.eventLog.compress": "false", "spark.eventLog.rolling.enabled": "false"}))
    spark = SparkSession.builder.config("spark.sql.files.maxPartitionBytes", "3k").getOrCreate()


def tearDownModule():
    spark.stop()
    scratch.cleanup()


class Cluster(SparkTest):
    def setUp(self):
        super().setUp()
        self.earlier_stages = set(self.stages())

    def stages(self):
        """The executors that finished the tasks of each stage, by Spark's own log."""
        spark.sparkContext._jsc.sc().listenerBus().waitUntilEmpty(1000 * HANG_SECONDS)
        found = defaultdict(list)
        for log in events.glob("app-*"):
            for line in log.read_text().splitlines():
                if '"SparkListenerTaskEnd"' in line and '"Reason":"Success"' in line:
                    event = json.loads(line)
                    found[log.stem, event["Stage ID"]].append(event["Task Info"]["Executor ID"])
        return found

    def assert_two_executors_worked(self):
        """In the widest stage, which is the one that runs the rows."""
        stages = [tasks for stage, tasks in self.stages().items()
                  if stage not in self.earlier_stages]
        self.assertEqual(set(max(reversed(stages), key=len)), {"0", "1"})

    def run_job(self, job):
        with job:
            return job.run(spark)

    def test_a_corpus_comes_out_as_from_the_command(self):
        for name, content in awkward_files().items():
            self.file(f"in/{name}", content)
        lexicon = self.file("words.tsv", LEXICON)
        args = ["--steps", "clean,speak", "--lexicon", "words.tsv", "--dedupe", *FILTERS, "in"]
        expected = self.command(*args)
        job = job_of(*args)
        lexicon.unlink()  # as on another machine
        summary = self.run_job(job)

        self.assert_as_the_command()
        self.assert_two_executors_worked()
        self.assertCountEqual(summary.splitlines(),
                              expected.replace("expected", "out").splitlines())
        for reason in "encoding unreadable too-short too-long script duplicate".split():
            self.assertIn(reason, summary)
        self.assertGreater(len(self.pieces_of("a/b.txt")), 1)
        self.assertGreater(len(self.pieces_of("a.jsonl")), 1)
        self.assertIn("zorp the great", Path("expected/a/b.txt").read_text())

    def test_duplicates_of_a_field_are_the_commands(self):
        self.file("in/a.jsonl", "".join(json.dumps({"text": str(i), "url": i % 7 or None}) + "\n"
                                        for i in range(300)))
        self.assertIn("251 rejected", self.command("--dedupe-key", "url", "in"))
        self.run_job(job_of("--dedupe-key", "url", "in"))
        self.assert_as_the_command()

    def test_parquet_from_spark_gets_the_rows_of_json_lines_and_goes_back(self):
        when = datetime.datetime(9999, 1, 2, 3, 4, 5, 6)
        rows = [{"id": i, "doc": {"body": text}, "lang": ["en", "de", None, "?"][i % 4]}
                for i, text in enumerate([*texts(99, 1), None])]
        self.file("in.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        frame = spark.createDataFrame(rows, "id long, doc struct<body: string>, lang string")
        frame.withColumn("at", F.lit(when)).write.parquet(str(self.dir / "in"))
        args = ["--steps", "speak", "--field", "doc.body", "--lang-field", "lang", "--into", "said",
                *FILTERS]
        expected = self.command(*args, "in.jsonl")
        summary = self.run_job(job_of(*args, "in"))

        self.assert_two_executors_worked()
        self.assertEqual(summary.splitlines()[0], expected.splitlines()[0])
        written = spark.read.parquet(str(self.dir / "out")).collect()
        self.assertEqual([row.asDict(True) for row in sorted(written)],
                         [{**json.loads(line), "at": when} for line in open("expected/in.jsonl")])
        rejects = [json.loads(line) for path in sorted(Path("out.rejects").iterdir())
                   for line in open(path)]
        self.assertEqual(
            [(pq.read_table(r["file"])["id"][r["line"] - 1].as_py(), r["reason"]) for r in rejects],
            [(r["line"] - 1, r["reason"]) for r in map(json.loads, open("expected.rejects"))])

    def test_a_job_that_fails_says_why_and_leaves_nothing(self):
        self.file("in/b.jsonl.gz", gzip.compress(json_lines(9000, 1))[:-9])
        with self.assertRaisesRegex(sayso.FormatError, r"^in/b.jsonl.gz is cut short"):
            self.run_job(job_of("--min-length", "3", "in"))
        self.assertEqual(os.listdir(), ["in"])

    def test_a_column_function_keeps_nulls_and_builds_its_pipeline_once(self):
        given = [None, *texts(50, 2), "a\0 5\n6", None, None, None]
        lexicon = self.file("words.tsv", LEXICON)
        pipeline = sayso.Pipeline("clean,speak", lexicon=lexicon)
        lexicon.unlink()
        frame = spark.createDataFrame([(text,) for text in given], "text string")
        spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 3)  # some are all null
        self.addCleanup(spark.conf.unset, "spark.sql.execution.arrow.maxRecordsPerBatch")
        said = frame.select(sayso.spark.udf(pipeline)("text").alias("said"))
        self.assertEqual([row.said for row in said.collect()],
                         [text and pipeline(text) for text in given])
        self.assert_two_executors_worked()

        @F.pandas_udf("long")
        def n_built(column):
            return column.isna() * 0 + sayso.spark._open.cache_info().misses

        self.assertEqual({row[0] for row in said.select(n_built("said")).collect()}, {1})
        with self.assertRaises(sayso.LanguageError):
            sayso.spark.udf("speak", lang="tlh")

    def test_a_score_is_that_of_one_machine(self):
        references = [[a, b] for a, b in zip(texts(80, 3), texts(80, 4))]
        hypotheses = [None, *(sayso.Pipeline("speak")(a).replace("ga", "la").replace("for", "four")
                              for a, _ in references[1:])]
        table = self.file("same.tsv", "for\tfour\n")
        frame = spark.createDataFrame(zip(references, hypotheses), "refs array<string>, hyp string")
        options = {"metrics": "all", "equivalents": table}
        got = sayso.spark.score(frame, "refs", F.col("hyp"), **options)
        self.assertEqual(got, sayso.score(references, [h or "" for h in hypotheses], **options))
        self.assertEqual(got.utterances, 80)
        self.assertTrue(0 < got.bleu < 100 and 0 < got.chrf < 100 and got.word_errors, got)
        self.assert_two_executors_worked()
        self.assertEqual(sayso.spark.score(frame.limit(0), "refs", "hyp").utterances, 0)

    def test_the_manuals_python(self):
        manual = (ROOT / "docs/api/spark.md").read_text()
        examples = re.findall(r"```pycon\n(.*?)```", manual, re.S)
        self.assertTrue(examples)
        parsed = doctest.DocTestParser().get_doctest("".join(examples), {"spark": spark}, "", "", 0)
        self.assertEqual(doctest.DocTestRunner(verbose=False).run(parsed).failed, 0)

    def test_the_manuals_job_under_spark_submit(self):
        self.check_manual("spark.md", more_than=1)
        self.assert_two_executors_worked()
        command = re.search(r'"\$\(python -m sayso.spark\)" (.*?) -o clean/',
                            (ROOT / "docs/api/spark.md").read_text().replace("\\\n", ""))
        self.command(*command[1].split())
        os.rename("clean", "out")
        os.rename("clean.rejects", "out.rejects")
        self.assert_as_the_command()
