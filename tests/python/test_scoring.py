"""score, evaluate and audit, and the stand-ins for other packages."""
import dataclasses
import json
import pickle
import signal
import threading
from html.parser import HTMLParser

from support import PackageTest

import sayso
from sayso import compat

REFERENCES = ["Dr. Lee paid $15 at 7:30.", "We don't use the colour blue at all.", "", "😀 a b"]
HYPOTHESES = ["doctor lee paid fifty dollars at seven thirty", "we do not use the color", "oh", ""]


def tags_of(html):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.feed(html)
    return set(tags)


class Scoring(PackageTest):
    def setUp(self):
        super().setUp()
        self.paths = [self.file(name, "".join(f"{text}\n" for text in texts))
                      for name, texts in (("ref.txt", REFERENCES), ("hyp.txt", HYPOTHESES))]

    def test_the_figures_and_alignments_are_the_commands(self):
        system, = json.loads(self.output("score", "--json", "--metrics=all", "--utterances=u",
                                         *self.paths))["systems"]
        score = sayso.score(REFERENCES, HYPOTHESES, metrics="all")
        figures = {name: value for name, value in system.items()
                   if isinstance(value, (int, float)) and name not in ("missing", "extra")}
        self.assertEqual(len(figures), 17)
        for found in (score, sayso.evaluate(*self.paths, metrics="all").systems[0],
                      sayso.evaluate(REFERENCES, HYPOTHESES, metrics="all").systems[0]):
            for name, value in figures.items():
                self.assertAlmostEqual(getattr(found, name), value, 3, name)
        rows = [json.loads(line) for line in (self.dir / "u").read_text("utf-8").splitlines()]
        self.assertEqual(
            [(a.hypothesis, a.score.word_errors, [list(e[:3]) for e in a.edits if e.kind != "C"])
             for a in score.alignments],
            [(row["hypothesis"], row["word_errors"], [e for e in row["alignment"] if e[0] != "C"])
             for row in rows])

    def test_scores_add_and_travel(self):
        whole = sayso.score(REFERENCES * 300, HYPOTHESES * 300, metrics=["wer", "bleu"])
        parts = [sayso.score(*pair, metrics="bleu,wer") for pair in zip(REFERENCES, HYPOTHESES)]
        self.assertEqual(sum(parts * 300), whole)
        self.assertEqual(sum(a.score for a in whole.alignments), whole)
        self.assertEqual(pickle.loads(pickle.dumps(whole)).alignments, whole.alignments)
        self.assertEqual(sayso.Score(whole.counts, whole.signature, whole.metrics).bleu, whole.bleu)
        with self.assertRaisesRegex(AttributeError, "metrics='cer'"):
            whole.cer
        with self.assertRaisesRegex(sayso.UsageError, "made alike"):
            sayso.score("a", "a") + sayso.score("a", "a", normalize="none")

    def test_several_references(self):
        self.assertEqual(sayso.score([["a b", "a c"], "d"], ["a c", "e"]).word_errors, 1)
        self.assertEqual(sayso.score(["a b", "a c"], "a c").word_errors, 0)

    def test_mistakes(self):
        for kind, message, *sides in [
                (sayso.UsageError, "for 1 utterances", ["a"], ["a", "b"]),
                (sayso.UsageError, "item 1: there is no reference", ["a", []], ["a", "b"]),
                (TypeError, "item 1", ["a", "b"], ["a", None]),
                (TypeError, "item 1", ["a", None], ["a", "b"]),
                (sayso.EncodingError, "item 0", ["a"], ["\ud800"]),
                (sayso.LimitError, "item 1", ["a", "a " * 3_000_000], ["a", "a"])]:
            self.assertRaisesRegex(kind, message, sayso.score, *sides)
        self.assertRaisesRegex(TypeError, "Path", sayso.evaluate, "ref.txt", "hyp.txt")
        self.assertRaisesRegex(TypeError, "every side", sayso.evaluate, self.paths[0], ["a"])
        self.assertRaisesRegex(sayso.UsageError, "length", sayso.evaluate, ["a"], ["a", "b"])
        self.assertRaisesRegex(sayso.UsageError, "for files", sayso.evaluate, ["a"], ["a"], by="x")

    def test_html_keeps_text_as_text(self):
        evil = ['<script>x</script> "><img/src=x> &amp; 5']
        score = sayso.score(evil, ["<b> " + evil[0][9:]], normalize="none")
        self.assertIn("&lt;script&gt;", score._repr_html_())
        for shown in (score, score.alignments[0], sayso.audit(evil, ["<b>6"]),
                      sayso.evaluate(evil, ["<b>"], normalize="none", groups=evil),
                      sayso.evaluate(evil, ["<b>"], normalize="none", html=True)):
            self.assertLessEqual(tags_of(shown._repr_html_()), {
                "table", "tr", "th", "td", "p", "span", "del", "ins", "pre", "iframe"})

    def test_ctrl_c_ends_a_long_utterance(self):
        texts = [" ".join(f"{letter}{i:018}" for i in range(190_000)) for letter in "ab"]
        texts[1] = texts[1][::-1]
        before = set(threading.enumerate())
        self.addCleanup(signal.signal, signal.SIGALRM,
                        signal.signal(signal.SIGALRM, signal.default_int_handler))
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        self.assertRaises(KeyboardInterrupt, sayso.score, *texts, normalize="none")
        for worker in set(threading.enumerate()) - before:
            worker.join(60)
            self.assertFalse(worker.is_alive())
        self.assertEqual(sayso.score("a b", "a", normalize="none").wer, 50)

    def test_evaluate_compares_systems(self):
        report = sayso.evaluate(REFERENCES, REFERENCES, HYPOTHESES, groups=[1, 1, 2, 2])
        perfect, other = report.systems
        self.assertEqual(perfect.intervals["wer"], (0, 0, None))
        self.assertLess(other.intervals["wer"].p, 0.5)
        self.assertEqual(other.groups["1"].word_errors,
                         sayso.score(REFERENCES[:2], HYPOTHESES[:2]).word_errors)
        self.assertEqual(other.classes["money"], (2, 1))
        self.assertEqual(other.confusions["fifteen", "fifty"], 1)
        both = self.file("both.jsonl", '{"text": "a b", "pred_text": "a"}\n')
        self.assertEqual(str(sayso.evaluate(both)), self.output("score", both))

    def test_audit(self):
        text, heard = "वह किताब है", "वह कताब है"
        audit = sayso.audit(text, normalize="whisper", hyp_before=heard, lang="hi")
        self.assertEqual((bool(audit), audit.words_shattered.examples, audit.wer_after),
                         (False, {("किताब", "क त ब"): 1}, 40))
        by_function = sayso.audit([text], compat.BasicTextNormalizer(), [heard], lang="hi")
        self.assertEqual((by_function.marks_deleted, by_function.wer_after),
                         (audit.marks_deleted, audit.wer_after))
        self.assertTrue(sayso.audit(self.paths[0], self.paths[0]))
        self.assertRaisesRegex(sayso.UsageError, "after", sayso.audit, text)


class Compat(PackageTest):
    """The expected values are those of jiwer 4.0.0 and of Whisper's own normalizers."""

    def test_jiwer(self):
        for reference, hypothesis, wer, cer in [
                ("Hello world", "hello world", 1 / 2, 1 / 11), ("", "a b", 2, 3), ("", "", 0, 0),
                (["a b", "c"], ["a", "c d"], 2 / 3, 1), (" a  b ", "a b", 0, 1 / 4),
                ("a\tb c", "a b c", 1, 1 / 5), ("a\xa0b", "a b", 2, 1 / 3)]:
            self.assertEqual((compat.wer(reference, hypothesis), compat.cer(reference, hypothesis)),
                             (wer, cer), reference)

        def lower(sentences):
            return [sentence.lower().split() for sentence in sentences]

        self.assertEqual(compat.wer(truth="A b", hypothesis="a B", truth_transform=lower,
                                    hypothesis_transform=lower), 0)
        self.assertRaises(ValueError, compat.wer, ["a"], ["a", "b"])
        self.assertRaisesRegex(ValueError, "list of lists", compat.wer, "a", "a", list, list)

    def test_jiwers_alignments_and_other_rates(self):
        found = compat.process_words(["a b c d", "e"], ["a x c", "y e"])
        self.assertEqual([[dataclasses.astuple(c) for c in row] for row in found.alignments], [
            [("equal", 0, 1, 0, 1), ("substitute", 1, 2, 1, 2), ("equal", 2, 3, 2, 3),
             ("delete", 3, 4, 3, 3)], [("insert", 0, 0, 0, 1), ("equal", 0, 1, 1, 2)]])
        self.assertEqual((found.hits, found.wer, found.references[1]), (3, 0.6, ["e"]))
        for pair, rates in [(("a b", "a c d e"), [0.75, 0.875, 0.125]), (("", ""), [0, 0, 1]),
                            (("", "a"), [1, 1, 0])]:
            self.assertEqual([rate(*pair) for rate in (compat.mer, compat.wil, compat.wip)], rates)

    def test_whisper(self):
        text = "Łódź, [noise] Straße!"
        for normalizer, expected in [
                (compat.BasicTextNormalizer(), "łódź straße "),
                (compat.BasicTextNormalizer(remove_diacritics=True), "lodz strasse "),
                (compat.BasicTextNormalizer(split_letters=True), "ł ó d ź s t r a ß e "),
                (compat.EnglishTextNormalizer(), "lodz strasse"),
                (compat.EnglishTextNormalizer({"strasse": "street"}), "lodz street")]:
            self.assertEqual(pickle.loads(pickle.dumps(normalizer))(text), expected)

    def test_whisper_on_spellings_and_odd_numbers(self):
        for text, expected in [("We promised to organise a wise exercise.",
                                "we promised to organize a wise exercise"),
                               ("1.5x, 15.1 or $1.50", "one.5 x 15 one or one.50"),
                               ("minus and () İ™ fifty%", "-and iTM fifty "),
                               ("٣.٥ sextillion and a half", "3 5000000000000000000000.5"),
                               ("oh double six dollars and one cent", "¢6.01"),
                               ("10.0 by the twenty ninth", "10 by the 20 ninth")]:
            self.assertEqual(compat.EnglishTextNormalizer()(text), expected)

    def test_nemo(self):
        whitelist = str(self.file("whitelist.tsv", "nginx\tengine x\n"))
        normalizer = compat.Normalizer("cased", "en", True, "cache", False, whitelist)
        self.assertEqual(normalizer.normalize_list([" nginx 2 ", ""], batch_size=9, n_jobs=-1),
                         ["engine x two", ""])
        inverse = pickle.loads(pickle.dumps(compat.InverseNormalizer(whitelist=whitelist)))
        self.assertEqual(inverse.inverse_normalize_list(["engine x twenty"]), ["nginx 20"])
        self.assertRaises(ValueError, compat.Normalizer, "en")

    def test_nemos_manifests_and_sentences(self):
        normalizer = compat.Normalizer()
        normalizer.normalize_manifest(str(self.file("m.json", '{"text": "2 kg", "n": 1}\n')), 1,
                                      False, True, 300)
        self.assertEqual(json.loads((self.dir / "m_normalized.json").read_text()),
                         {"text": "2 kg", "n": 1, "normalized": "two kilograms"})
        self.assertEqual(
            normalizer.split_text_into_sentences('Dr. Lee left at 5 p. m. today. "Why?" So.'),
            ["Dr. Lee left at 5 p.m. today.", '"Why"?', "So."])
