"""Pipelines and streams: offsets, pickles, threads, forks, signals and leaks."""
import asyncio
import copy
import gc
import multiprocessing
import os
import pickle
import random
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from support import PackageTest

import sayso
import sayso.compat

TEXT = "😀 Dr. Lée paid **$1,250.50** for 2 kg on March 3, 2024.\nमकान 𝟓 ﬁve e\u0301 7:30 pm"


class Offsets(PackageTest):
    def test_spans_are_slices_of_the_input_and_the_output(self):
        for steps in "speak", "scrub,clean,speak,fold", "graphemes":
            result = sayso.Pipeline(steps).annotate(TEXT)
            self.assertEqual(result.output, sayso.Pipeline(steps)(TEXT))
            self.assertGreater(len(result.spans), 5)
            for span in result.spans:
                self.assertEqual(TEXT[span.in_start:span.in_end], span.input)
                self.assertEqual(result.output[span.out_start:span.out_end], span.output)

    def test_flags_and_details(self):
        span, = sayso.Pipeline("speak", invalid="replace").annotate("\ud800 3/4").spans[-1:]
        self.assertEqual((span.in_start, span.ambiguous, span.details),
                         (2, True, {"ambiguous_with": "date"}))


class Lists(PackageTest):
    def test_an_item_gives_what_it_gives_alone(self):
        rng = random.Random(1)
        pieces = ["5", "$", "Dr.", "Lee", "kg", "May", "twenty", "one", "<b", ">", "&#10;", "<br>",
                  "\ufeff", "\u0301", "\u2028", "\x85", "\0", "्", "क", " ", " ", ".", "'", "`"]
        for steps, options in [("speak", {}), ("speak", {"asr": True}), ("write", {}), ("fold", {}),
                               ("speak", {"sentences": True}), ("speak", {"markup": "markdown"}),
                               ("scrub,clean,graphemes", {"lang": "hi"})]:
            pipeline = sayso.Pipeline(steps, **options)
            for more in [[], [], [], ["\n"], ["\r"]] * 100:
                texts = ["".join(rng.choices(pieces + more, k=rng.randint(0, 4))) for _ in range(9)]
                self.assertEqual(pipeline(texts), [pipeline(text) for text in texts], texts)


class Streams(PackageTest):
    pipeline = sayso.Pipeline("speak", markup="markdown", offsets=True)

    def test_any_cutting_gives_the_same_text_and_spans(self):
        whole = self.pipeline.annotate(TEXT)
        stream = sayso.Stream(self.pipeline, spans=True)
        rng = random.Random(1)
        for _ in range(20):
            cuts = [0, *sorted(rng.choices(range(len(TEXT)), k=20)), len(TEXT)]
            tokens = [TEXT[start:end] for start, end in zip(cuts, cuts[1:])]
            pieces = list(self.pipeline.stream([None, *tokens]))
            self.assertEqual(("".join(pieces), all(pieces)), (whole.output, True))
            spans = []
            for token in [*tokens, None]:
                stream.flush() if token is None else stream.feed(token)
                spans += stream.spans
            self.assertCountEqual(spans, whole.spans)

    def test_output_comes_before_the_input_ends_and_stopping_leaves_nothing_behind(self):
        tokens = iter(["It costs ", "a lot, $", "5", " each"])
        pieces = sayso.Pipeline("speak").stream(tokens)
        self.assertEqual(next(pieces), "It costs ")
        pieces.close()
        self.assertEqual(next(tokens), "a lot, $")
        stream = sayso.Stream(self.pipeline)
        for drop in stream.reset, lambda: self.assertRaises(sayso.Error, stream.feed, "\ud800"):
            stream.feed("$1")
            drop()
            self.assertEqual(stream.feed("2") + stream.flush(), "two")
        stream.feed("$1")
        stream = None
        self.assertEqual(list(self.pipeline.stream("2")), ["two"])

    def test_async_streams_interleave_and_can_be_cancelled(self):
        async def tokens(text, hangs):
            for character in text:
                await asyncio.sleep(0)
                yield character
            if hangs:
                await asyncio.Event().wait()

        async def say(text, hangs=False):
            return "".join([piece async for piece in self.pipeline.stream(tokens(text, hangs))])

        async def main():
            stuck = asyncio.create_task(say("$1", hangs=True))
            said = await asyncio.gather(say(TEXT), say("$25 each"))
            stuck.cancel()
            await asyncio.gather(stuck, return_exceptions=True)
            return [*said, await say("2")]

        self.assertEqual(asyncio.run(main()), self.pipeline([TEXT, "$25 each", "2"]))


class Sharing(PackageTest):
    def test_a_pickle_carries_a_folder_of_packs(self):
        (self.dir / "packs").mkdir()
        self.file("g.sayso", "language tpi\nrule a x\n  match 1\n  say wan\n")
        self.output("compile", "g.sayso", "-o", "packs/tpi.pack")
        pickled = pickle.dumps(sayso.Pipeline("speak", packs="packs", lang="tpi"))
        (self.dir / "packs" / "tpi.pack").unlink()
        self.assertEqual(pickle.loads(pickled)("1"), "wan")

    def test_a_pickle_carries_the_files_as_they_were_loaded(self):
        lexicon = self.file("words.tsv", "nginx\tengine x\n")
        pipeline = sayso.Pipeline("speak", lexicon="words.tsv", markup="ssml")
        pickled = pickle.dumps(pipeline)
        lexicon.write_text("nginx\tother\n")
        self.assertEqual(pickle.dumps(pipeline), pickled)
        self.assertNotEqual(pickle.dumps(sayso.Pipeline("speak", **pipeline.options)), pickled)
        lexicon.unlink()
        self.assertEqual(pipeline.annotate("nginx").output, "engine x")
        self.assertEqual(copy.deepcopy(pipeline)("nginx"), "engine x")
        (self.dir / "tmp").mkdir()
        text = '<s xml:lang="de">nginx 2</s>'
        self.assertEqual(pipeline(text), '<s xml:lang="de">engine x zwei</s>')
        self.assertEqual(self.python(f"import pickle; print(pickle.loads({pickled})({text!r}))",
                                     TMPDIR=str(self.dir / "tmp")),
                         pipeline(text) + "\n")
        self.assertEqual(os.listdir("tmp"), [])

    def test_forked_and_spawned_workers(self):
        sayso.train_match("m", taxonomy={"1": "chef", "2": "driver"})
        pipeline = sayso.Pipeline("match", model="m")
        os.remove("m")
        texts = ["head chef", "bus driver", "zebra"]
        for method in "fork", "spawn":
            with multiprocessing.get_context(method).Pool(1) as pool:
                self.assertEqual(pool.map(pipeline, texts), pipeline(texts))
                self.assertEqual(pool.map(sayso.speak, ["5"]), ["five"])

    def test_threads_share_a_pipeline_and_the_functions(self):
        pipeline = sayso.Pipeline("speak")
        texts = [f"{TEXT * (1 + i % 4)} {i}" for i in range(200)]

        def work(_):
            return (pipeline(texts), [sayso.speak(text) for text in texts],
                    sayso.score(texts[:20], texts[1:21]))

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(work, range(4))), [work(0)] * 4)

    def test_the_gil_is_released_and_ctrl_c_ends_a_list(self):
        """The signal comes from a thread that needs the GIL, a minute before the bad item."""
        texts = ["On 3/4/2024 it cost $5. " * 1000] * 40_000 + [None]
        for call in lambda: sayso.speak(texts), lambda: sayso.score(["a"] * len(texts), texts):
            self.addCleanup(signal.signal, signal.SIGINT,
                            signal.signal(signal.SIGINT, signal.default_int_handler))
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
                call()
        self.assertEqual(sayso.speak(["5"]), ["five"])

    def test_nothing_grows_with_the_number_of_calls(self):
        pipeline = sayso.Pipeline("speak")
        text = "é $5 " * 2

        def calls():
            pipeline(text), pipeline([text] * 3), pipeline.annotate(text), sayso.readings(text)
            list(pipeline.stream([text])), next(pipeline.stream([text, text]))
            sayso.Pipeline("fold"), sayso.number_forms(), sayso.score([text], ["x"]).alignments
            sayso.compat.EnglishTextNormalizer()(text)
            sayso.evaluate([text], [text], normalize="none")
            for bad in (lambda: pipeline([text, None]), lambda: pipeline([text, "\ud800"]),
                        lambda: sayso.number([text]), lambda: sayso.score([text], [None]),
                        lambda: sayso.Pipeline("fold", invalid="x")):
                self.assertRaises((TypeError, ValueError), bad)

        # From 3.12 they are immortal, and their counts mean nothing.
        constants = (None, True, False) if sys.version_info < (3, 12) else ()

        def census():
            for _ in range(300):
                calls()
            gc.collect()
            return sys.getallocatedblocks(), *map(sys.getrefcount, (text, *constants))

        census()
        for before, after in zip(census(), census()):
            self.assertLess(abs(after - before), 150)
