"""A lexicon that is given as a dict."""
import pickle
import re
from pathlib import Path

from support import PackageTest

import sayso

WORDS = {"nginx": "engine x", re.compile(r"jira-(\d+)", re.I): "ticket $1",
         "tomato": ('<phoneme ph="t@m2">tomato</phoneme>', "verbatim"), '"q"': 'a "cue"', "#": ""}


class Dicts(PackageTest):
    def test_phrases_patterns_and_flags(self):
        self.assertEqual(sayso.speak('Nginx, JIRA-42, tomato, "q"# 5', lexicon=WORDS),
                         'engine x, ticket forty two, <phoneme ph="t@m2">tomato</phoneme>, '
                         'a "cue" five')

    def test_every_kind_of_call_takes_one(self):
        self.assertEqual(sayso.write("restart engine x", lexicon=WORDS), "restart nginx")
        self.assertEqual(sayso.score("nginx", "engine x", lexicon=WORDS).wer, 0)
        self.assertTrue(sayso.check("nginx", "engine x", lexicon=WORDS))
        self.assertEqual(sayso.speak('<s xml:lang="en-GB">nginx</s>', markup="ssml", lexicon=WORDS),
                         '<s xml:lang="en-GB">engine x</s>')
        Path("in.txt").write_text("nginx\n")
        sayso.corpus("speak", "in.txt", "out.txt", lexicon=WORDS)
        self.assertEqual(Path("out.txt").read_text(), "engine x\n")
        self.assertEqual(sayso.speak("5", lexicon={}), "five")

    def test_a_function_sees_a_change_and_a_pipeline_does_not(self):
        words = {"a1": "one"}
        pipeline = sayso.Pipeline("speak", lexicon=words)
        self.assertEqual(sayso.speak("a1", lexicon=words), "one")
        words["a1"] = "other"
        self.assertEqual(sayso.speak("a1", lexicon=words), "other")
        for copy in (pipeline, pickle.loads(pickle.dumps(pipeline)),
                     sayso.Pipeline("speak", **pipeline.options)):
            self.assertEqual(copy.annotate("a1").output, "one")

    def test_a_bad_item_is_named(self):
        for words, message in [({"a": "b\tc"}, "item 'a'"), ({"a": 5}, "item 'a'"),
                               ({5: "a"}, "item 5"), ({"spoken": "written"}, "header"),
                               ({re.compile("a", re.X): "b"}, "no flag but"),
                               ({"a": "b", "c": ("d", "loud")}, '<dict>:2: .*"loud"')]:
            with self.assertRaisesRegex(sayso.Error, message):
                sayso.speak("a", lexicon=words)
