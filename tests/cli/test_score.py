"""`sayso score` and `sayso audit`."""
import gzip
import json
import math
import re

from harness import ROOT, CommandTest


class ScoreTest(CommandTest):
    def system(self, *args):
        return json.loads(self.output("score", "--json", *args))["systems"][0]

    def write(self, refs, hyps):
        self.file("ref.txt", "".join(line + "\n" for line in refs))
        self.file("hyp.txt", "".join(line + "\n" for line in hyps))
        return "--format", "text", "ref.txt", "hyp.txt"

    def score(self, refs, hyps, *flags):
        return self.system(*self.write(refs, hyps), *flags)

    def utterances(self, pairs, *flags):
        self.score(*zip(*pairs), "--utterances", "log", *flags)
        return [json.loads(line) for line in (self.dir / "log").read_bytes().splitlines()]

    def assert_errors(self, n, pairs, *flags):
        for row in self.utterances(pairs + [pair[::-1] for pair in pairs], *flags):
            self.assertEqual(row["word_errors"], n, row)

    def assert_counts(self, scores, **expected):
        self.assertEqual({key: scores[key] for key in expected}, expected)


class Fair(ScoreTest):
    EQUAL = {
        "readings": [("We left at 7:45.", "we left at seven forty five"),
                     ("1,750 cows", "1750 cows"), ("lose 8%", "lose eight percent")],
        "spellings": [("the neighbours apologised", "the neighbors apologized"),
                      ("grey fibres", "gray fibers"), ("cancelled", "canceled")],
        "accents": [("crème brûlée", "creme brulee")],
        "contractions": [("they won’t", "they will not"), ("she'd left", "she had left")],
        "fillers": [("well er yes", "well uh um yes")],
        "compounds": [("a note book", "a notebook")],
        "acronyms": [("the q z x", "the qzx")],
        "tags": [("go [door slams] on [unk]", "go on")]}

    def test_each_equivalence_holds_until_it_is_switched_off(self):
        for name, pairs in self.EQUAL.items():
            self.assert_errors(0, pairs)
            rows = self.utterances(pairs, "--distinguish", name)
            self.assertTrue(all(row["word_errors"] for row in rows), rows)

    def test_what_was_forgiven_is_counted_and_shown(self):
        pair = ("Dr. Lee's colour of health care isn't $5 [noise]",
                "um doctor lee's color of healthcare is not five dollars")
        row, = self.utterances([pair])
        self.assertEqual([(name, *row["alignment"][place]) for place, name in row["forgiven"]], [
            ("fillers", "C", "", "um"), ("readings", "C", "Dr.", "doctor"),
            ("spellings", "C", "colour", "color"), ("compounds", "C", "health care", "healthcare"),
            ("contractions", "C", "isn't", "is not"), ("readings", "C", "$5", "five dollars"),
            ("tags", "C", "noise", "")])
        self.assertEqual(self.system("ref.txt", "hyp.txt")["forgiven"], {
            "accents": 0, "spellings": 1, "contractions": 2, "fillers": 1, "readings": 3,
            "compounds": 2, "acronyms": 0, "tags": 1})
        self.assertRegex(self.output("score", "ref.txt", "hyp.txt"), r"\ncompounds +2\n")

    def test_what_is_forgiven_is_what_distinguishing_costs(self):
        for name, pairs in self.EQUAL.items():
            saved = self.score(*zip(*pairs))["forgiven"][name]
            self.assertEqual(self.score(*zip(*pairs), "--distinguish", name)["word_errors"], saved,
                             name)

    def test_what_both_sides_have_is_not_counted(self):
        scores = self.score(["um the FBI's $5 [noise] isn't x"],
                            ["um the FBI's $5 [noise] isn't y"])
        self.assertEqual(sum(scores["forgiven"].values()), 0)

    def test_only_known_joins_are_forgiven(self):
        self.assert_errors(0, [("week ends", "weekends"), ("sea-facing", "seafacing"),
                               ("non recurring", "nonrecurring"), ("21", "twentyone"),
                               ("never the less", "nevertheless"), ("colour blind", "colorblind")])
        others = [("not able", "notable"), ("the rapist", "therapist"), ("re-sign", "resign"),
                  ("car pet", "carpet"), ("may be", "maybe")]
        self.assert_errors(2, others)
        self.assert_errors(0, others, "--forgive", "spacing")
        self.assertEqual(self.score(["not able"], ["notable"])["char_errors"], 1)
        self.assertIn("fair", self.message("score", "ref.txt", "hyp.txt", "--forgive", "spacing",
                                           "--normalize", "none", status=2))

    def test_only_known_tags_are_free(self):
        self.assert_errors(0, [("a [BLANK_AUDIO] <unk> b <|en|>", "a b"), ("[संगीत] a", "a")])
        self.assert_errors(1, [("he is [not] guilty", "he is guilty")])
        self.assert_errors(0, [("he is [not] guilty", "he is guilty")], "--forgive", "brackets")

    def test_a_reading_must_fit_its_place(self):
        self.assert_errors(1, [("Dr. Lee", "drive lee"), ("$500", "five hundred"),
                               ("ten mm of rain", "ten of rain"), ("5 mW", "5 MW"),
                               ("at 2:00 sharp", "at two hundred sharp")])
        self.assert_errors(0, [("Rs. 500", "rupees five hundred"), ("2.50", "2.5"),
                               ("it is 3.10%", "it is three point one percent"),
                               ("canʼt", "can't"), ("it´s", "it’s"), ("ten um of", "ten of")])

    def test_each_languages_variants(self):
        for path in sorted(ROOT.glob("lang/*/scoring/pairs.tsv")):
            rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
            found = self.utterances([row[1:] for row in rows], "-l", path.parent.parent.name)
            self.assertEqual([row for row, scores in zip(rows, found)
                              if (row[0] == "same") != (scores["word_errors"] == 0)], [])

    def test_across_scripts(self):
        for lang, pairs in {
                "hi": [("google पर search करो", "गूगल पर सर्च करो"), ("sms भेजो", "एसएमएस भेजो")],
                "ta": [("bus வந்தது", "பஸ் வந்தது")], "bn": [("school", "স্কুল")],
                "ur": [("mobile فون", "موبائل phone")]}.items():
            self.assert_errors(0, pairs, "-l", lang, "--forgive", "scripts")
            self.assertTrue(all(row["word_errors"] for row in self.utterances(pairs, "-l", lang)))
        self.assert_errors(1, [("kam", "कीम"), ("काम", "कम"), ("ladka", "लड़की"), ("goal", "गूगल")],
                           "-l", "hi", "--forgive", "scripts")

    def test_written_forms_of_one_value(self):
        self.assert_errors(0, [("pay $40", "pay 40 dollars"), ("3,000,000", "3 million"),
                               ("call 555-0177", "call 5550177"), ("the BBC's", "the bbc's"),
                               ("in the ER", "in the er"), ("IT IS ON", "it is on"),
                               ("flavour-less", "flavorless"), ("uh-huh", "uh huh"),
                               ("at 6:15 p.m.", "at 6.15 pm"), ("at 6:00", "at 6")])

    def test_what_changes_the_meaning_is_an_error(self):
        self.assert_errors(1, [
            ("at 7:30", "at 730"), ("at 19:05", "at 1905"), ("20:00", "2000"),
            ("1/2", "1-2"), ("3/4/2021", "4/3/2021"), ("uh-uh", "uh"),
            ("16 men", "sixty men"),
            ("it is -4", "it is 4"), ("its", "it's"),
            ("in 2024", "in two thousand twenty five"), ("for", "four"), ("a < b > c", "a < > c")])
        self.assert_errors(2, [("Omar's car", "Omar is car")])
        self.assert_errors(1, [("दिन", "दीन"), ("1 2", "12 2")], "-l", "mai")

    def test_the_denominator_is_the_default_reading(self):
        rows = self.utterances([("um in 2024", hyp) for hyp in (
            "in twenty twenty four", "in two thousand and twenty four", "in 2024", "")])
        self.assertEqual([(row["words"], row["word_errors"]) for row in rows],
                         [(4, 0), (4, 0), (4, 0), (4, 4)])

    def test_errors_by_class_and_confusions(self):
        scores = self.score(["pay $15 now"] * 2, ["pay fifty dollars now", "pay fifty dollars"])
        self.assertIn({"name": "money", "words": 4, "word_errors": 2}, scores["classes"])
        self.assertEqual(scores["confusions"],
                         [{"reference": "fifteen", "hypothesis": "fifty", "count": 2},
                          {"reference": "now", "hypothesis": "", "count": 1}])

    def test_homophones_with_and_without(self):
        scores = self.score(["ሠላም ዓለም ነው"], ["ሰላም አለም ነው"], "-l", "am")
        self.assertEqual((scores["word_errors"], scores["unfolded"]["word_errors"]), (0, 2))

    def test_unspaced_scripts_are_split_but_gain_no_characters(self):
        self.assert_counts(self.score(["我们喜欢音乐。"], ["我们 喜欢 音了"], "-l", "zh"),
                           words=3, chars=6, char_errors=1)

    def test_graphemes(self):
        for unit, n in ("code-points", 5), ("graphemes", 3):
            self.assert_counts(self.score(["किताब"], ["कीताब"], "-l", "hi", "--characters", unit),
                               chars=n, char_errors=1)

    def test_the_users_equivalents(self):
        self.file("a.tsv", "# names\nLee\tLeigh\nBig Apple,New York City\nyou know\t\n")
        self.file("b.glm", "* name x\r\n;; note\r\n[JO'S] => [{JO IS / JO HAS}] / [ ] __ [ ]\r\n"
                           "ST => STONE / [TEN ] __ [ ] ;; weight\r\n")
        flags = "--equivalents", "a.tsv,b.glm"
        self.assert_errors(0, [("Lee", "leigh"), ("the Big Apple", "the new york city"),
                               ("so you know go", "so go"), ("Jo's left", "jo has left"),
                               ("ten st", "ten stone")], *flags)
        self.assert_errors(1, [("big pear", "new pear"), ("one st", "one stone")], *flags)
        self.file("c.tsv", "a\tb\nalone\n")
        self.assertIn("c.tsv:2:", self.message("score", "--equivalents", "c.tsv", "ref.txt",
                                               "hyp.txt", status=1))

    def test_quotes_protect_a_comma_in_equivalents(self):
        self.file("a.csv", '"Lee, Jo",Leigh\n')
        self.assert_errors(0, [("Lee, Jo", "leigh")], "--equivalents", "a.csv")
        self.assert_errors(1, [("Lee", "Jo")], "--equivalents", "a.csv")

    def test_a_choice_may_hold_choices(self):
        said = ["so x go", "so y z go", "so w z go", "so z go", "so y go"]
        self.file("r.trn", "".join(f"so {{ x / {{ y / w / @ }} z }} go (u{n})\n" for n in range(5)))
        self.file("h.trn", "".join(f"{text} (u{n})\n" for n, text in enumerate(said)))
        self.assertIn('"word_errors":1,', self.output("score", "--json", "r.trn", "h.trn"))

    def test_a_long_line_scores_as_its_sentences_do(self):
        refs = [f"item {i} costs $5.50 and we don't mind" for i in range(1500)]
        hyps = [f"item {i} costs five fifty and we do {'not' if i % 5 else 'so'} mind"
                for i in range(1500)]
        for scores in self.score(refs, hyps), self.score([" ".join(refs)], [" ".join(hyps)]):
            self.assertEqual(scores["word_errors"], 300)


class Metrics(ScoreTest):
    def test_word_measures(self):
        self.assert_counts(
            self.score(["a b\tc\u00a0D", "e"], ["a x c d y", "e"], "--normalize", "none",
                       "--metrics", "all"),
            words=5, hits=3, substitutions=2, insertions=1, wer=60, mer=50, wil=70, ser=50,
            chars=8, char_errors=4)

    def test_the_wer_alone_is_the_same(self):
        texts = ["", "a", "ab", "a b", "a  b a", " a b ", "a\u00a0b a", "b a", "é a", "è a", "a a"]
        sides = list(zip(*((ref, hyp) for ref in texts for hyp in texts))) + ["--normalize", "none"]
        alone, both = self.score(*sides, "--metrics", "wer"), self.score(*sides)
        self.assert_counts(alone, words=both["words"], word_errors=both["word_errors"])

    def test_empty_references(self):
        rows = self.utterances([("", ""), ("", "a b")], "--metrics", "all")
        self.assertEqual([(row["wer"], row["mer"], row["wil"]) for row in rows],
                         [(0, 0, 0), (200, 100, 100)])

    def test_bleu_and_chrf(self):
        flags = "--normalize", "none", "--metrics", "bleu,chrf"
        # Six tokens against seven; 5 of 6, 3 of 5, 1 of 4 and none of 3 n-grams match.
        bleu = 100 * math.exp(1 - 7 / 6) * (5 / 6 * 3 / 5 * 1 / 4 * 0.5 / 3) ** 0.25
        self.assertAlmostEqual(self.score(["a, 3.5 x c d."], ["a , 3.5 c d!"], *flags)["bleu"],
                               bleu, 3)
        self.assertAlmostEqual(self.score(["ab c"], ["abd"], *flags)["chrf"], 100 * 7 / 18, 3)

    def test_several_references(self):
        self.file("other.txt", "a big dog ran off home\n")
        self.assert_counts(self.score(["the hound left"], ["a big dog ran off home"], "--metrics",
                                      "all", "--references", "other.txt"),
                           bleu=100, chrf=100, wer=0, words=3)

    def test_the_whisper_setting_keeps_its_faults(self):
        texts = {"Oh no, it's $1 (really)": "0 no it is one", "ten, twenty": "1020",
                 "Um, the next gen colours": "the next general colors", "-5 and 007": "5 and 7",
                 "two hundred and five dollars and ten cents": "$205.10",
                 "twenty second": "22nd", "two point five million": "2500000",
                 "he's been, don’t": "he has been don t", "three and a half per cent": "3.5%"}
        rows = self.utterances([(text, "") for text in texts], "--normalize", "whisper")
        self.assertEqual([" ".join(edit[1] for edit in row["alignment"]) for row in rows],
                         list(texts.values()))
        self.assert_errors(0, [("दिन", "दीन")], "--normalize", "whisper", "-l", "hi")

    def test_the_leaderboard_setting(self):
        self.assert_errors(0, [("Ah, Stephen's B.B.C. e-mail", "steven s bbc email"),
                               ("it's not able, OK", "it is notable okay"),
                               ("room 1 2", "room one 2"), ("12 34", "1234")],
                           "--normalize", "leaderboard")
        self.assert_errors(1, [("the dog's bone", "the dog is bone")], "--normalize", "leaderboard")
        self.assert_counts(self.score(["um", "am I a cat", "the U.S.A."], ["a b", "", ""],
                                      "--normalize", "leaderboard"), words=6, word_errors=6)
        self.assertIn("no tables", self.message("score", "-l", "hi", "--normalize", "leaderboard",
                                                "ref.txt", "hyp.txt", status=2))

    def test_key_terms_in_any_of_their_forms(self):
        self.file("terms.txt", "# drugs\nCOVID-19\nhealth care\nAnne Lee\naspirin\n")
        scores = self.score(["COVID-19 and healthcare", "Anne Lee took it", "a spring"],
                            ["covid nineteen and health care", "anne leigh took it", "aspirin"],
                            "--terms", "terms.txt")
        self.assertEqual([list(term.values()) for term in scores["terms"]], [
            ["COVID-19", 1, 0, 0], ["health care", 1, 0, 0], ["Anne Lee", 0, 1, 0],
            ["aspirin", 0, 0, 1]])
        self.assert_counts(scores, recall=66.6667, precision=66.6667)

    def test_a_number_is_right_only_as_a_whole(self):
        rows = self.utterances([("pay $5.50 now", "pay five dollars fifty cents how"),
                                ("on May 3, 2021", "on may third twenty twenty"),
                                ("take 5", "take five hundred"), ("Dr. No", "no")],
                               "--metrics", "entities")
        self.assertEqual([row["entities"] for row in rows], [100, 0, 0, None])

    def test_punctuation_and_case(self):
        scores = self.score(["Yes, Anne paid 3.50. Did Bob?", "हाँ। ठीक"],
                            ["yes Anne paid, 3.50. Did Rob.", "हाँ। ठीक"],
                            "--metrics", "punctuation,case")
        self.assert_counts(scores, marks=5, mark_errors=3, cased_words=4, case_errors=1,
                           punctuation=60, case=25)

    def test_the_best_is_tested_against_the_next(self):
        self.write(["a b"] * 40, ["x y"] * 40)
        self.file("near.txt", "a b\n" * 39 + "a\n")
        files = "--format", "text", "ref.txt", "hyp.txt", "near.txt", "ref.txt"
        self.assertEqual(json.loads(self.output("score", "--json", *files))["ranking"]["systems"],
                         [2, 1, 0])
        self.assertIn("ref.txt leads near.txt by 1.25 points in WER, but that may be chance",
                      self.output("score", *files))

    def test_intervals_and_the_paired_test(self):
        files = self.write(["a b c d"] * 60, ["a b c x", "a b c d", "x x c d"] * 20)
        self.file("worse.txt", "a x x x\na b c x\nx x x d\n" * 20)
        self.file("alike.txt", "a b c d\nx x c d\na b c x\n" * 20)
        run = [self.output("score", *files, "worse.txt", "alike.txt", "--json", "--seed", seed)
               for seed in "112"]
        self.assertEqual(run[0], run[1])
        self.assertNotEqual(*(json.loads(text)["systems"] for text in run[1:]))
        first, worse, alike = (s["intervals"]["wer"] for s in json.loads(run[0])["systems"])
        self.assertTrue(18 < first["low"] < 22 and 28 < first["high"] < 32, first)
        self.assertEqual((worse["p"], alike["p"]), (0.001, 1))


class Inputs(ScoreTest):
    def test_ids_are_joined_and_gaps_reported(self):
        self.file("ref", "ann-01 a b\nann-02 c\nbob-01 d e\n")
        self.file("hyp.gz", gzip.compress(b"bob-01 d x\r\nann-01 a b\r\nzed-09 q\r\n"))
        scores = self.system("ref", "hyp.gz", "--by", "speaker")
        self.assert_counts(scores, word_errors=2, missing=1, extra=1, paired_by="id")
        self.assertEqual([(g["name"], g["words"]) for g in scores["groups"]],
                         [("ann", 3), ("bob", 2)])
        self.assertRegex(self.output("score", "ref", "hyp.gz"),
                         "paired by id\n.*1 missing.*ann-02\n.*zed-09")

    def test_files_that_cannot_be_paired(self):
        self.file("ref.trn", "a (u1)\nb (u2)\n")
        for name, content, expected in (
                ("twice.trn", "a (u1)\n\nb (U1)\n", r'twice.trn:3: .*"U1".* line 1'),
                ("others.trn", "a (x1)\n", "none of the ids"),
                ("bare.trn", "a (u1)\nb\n", "bare.trn:2: .*parentheses"),
                ("short.txt", "a\n", "ref.trn has 2 .* short.txt has 1"),
                ("bad.ctm", "f A x 1 word\n", "bad.ctm:1: "),
                ("bad.nlp", "word|0\n", "bad.nlp:1: .*header"),
                ("bad.json", '{"words": []}', "neither")):
            self.file(name, content)
            self.assertRegex(self.message("score", "ref.trn", name, status=1), expected)
        self.assertIn("--hyp-field", self.message("score", "ref.trn", status=2))

    def test_one_file_with_both_sides(self):
        row = {"audio_filepath": "a.wav", "text": "a b", "pred_text": "a x", "mic": 1}
        self.file("m.json", 2 * (json.dumps(row) + "\n"))
        self.file("m.csv", 'id,reference,hypothesis\n1,"a, b",a x\n2,a b,a x\n')
        self.file("m.tsv", "1\ta b\ta x\n2\ta b\ta x\n")
        for name in "m.json", "m.csv", "m.tsv":
            self.assert_counts(self.system(name), words=4, word_errors=2)
        self.assertEqual(self.system("m.json", "--by", "mic")["groups"][0]["name"], "1")

    def test_a_null_hypothesis_is_missing(self):
        self.file("m.jsonl", '{"text": "a b", "pred_text": null}\n{"text": "c", "pred_text": "c"}')
        for files in ["m.jsonl"], ["m.jsonl", "m.jsonl"]:
            self.assert_counts(self.system(*files), words=3, deletions=2, missing=1)

    def test_blank_lines_at_the_end(self):
        self.assert_counts(self.score(["a", "b", "", " "], ["a", ""]), utterances=2, deletions=1)

    def test_stm_with_ctm(self):
        self.file("r.stm", ";; note\nf a ann 0 2 <o> { x / y;tag } (maybe) z { @ / w }\n"
                           "f a gap 2 4 IGNORE_TIME_SEGMENT_IN_SCORING\n"
                           "f a bob 4 6 p q\ng a cy 0 1 lost\n")
        self.file("h.ctm", "f A 4.1 .2 p 0.9\nf A 0.1 0.2 y\nf A 1.8 0.3 z\nf A 2.5 0.2 noise\n"
                           "f A * * <ALT_BEGIN>\nf A 7 1 r\nf A * * <ALT>\nf A 7 1 q\n"
                           "f A * * <ALT_END>\n")
        scores = self.system("r.stm", "h.ctm", "--normalize", "none")
        self.assert_counts(scores, words=6, word_errors=1, missing=1)
        self.assertEqual([group["name"] for group in scores["groups"]], ["ann", "bob", "cy"])

    def test_whole_recordings_and_folders(self):
        files = {
            "a.nlp": "token|speaker|ts|endTs|punctuation\r\nGo|0|||,\r\nhome|0|||\r\nnow|0|||.\r\n",
            "b.json": json.dumps({"text": " go home now", "segments": [{"text": "go"}]}, indent=1),
            "c.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>go</i>\nhome\n\n"
                     "2\n00:00:03,000 --> 00:00:04,000\nnow\n",
            "d.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\ngo home now\n",
            "e.ctm": "e A 0 1 go\ne A 1 1 home\ne A 2 1 now\n"}
        self.file("hyp.txt", "go home\nsoon\n")
        for name, content in files.items():
            self.file(f"refs/{name}", content)
            self.file(f"hyps/{name[0]}.hyp.txt", "go home soon")
            self.assert_counts(self.system(f"refs/{name}", "hyp.txt"), words=3, word_errors=1)
        self.file("refs/a.wav", b"\xff\x00")
        self.assert_counts(self.system("refs", "hyps"), words=15, word_errors=5, missing=0)


class Reports(ScoreTest):
    def test_alignments_line_up_and_cannot_steer_the_terminal(self):
        files = self.write(["日本 b كتب c"], ["x b كتب \x1b[2J d"])
        out = self.output("score", *files, "--alignments", "--normalize", "none")
        self.assertEqual(out.split("\n")[1:4], ["REF 日本 b كتب\u200e **** c",
                                                "HYP x    b كتب\u200e \ufffd[2J d",
                                                "    S          I    S"])
        self.assertIn("\x1b[33m", self.output("score", *files, "--alignments", "--color=always"))

    def test_the_page_keeps_text_as_text(self):
        text = "</script><img src=x> <!-- & ünï"
        self.score([text], ["a"], "--html", "page.html")
        page = (self.dir / "page.html").read_text("utf-8")
        self.assertNotIn("<img", page)
        data = re.search(r'(?s)id="data">(.*?)</script>', page)[1]
        self.assertEqual(json.loads(data.split("\n")[2])["reference"], text)

    def test_the_signature_follows_the_settings(self):
        files = self.write(["a"], ["a"])
        self.file("more.tsv", "a\tb\n")
        settings = ([], ["--distinguish", "tags"], ["--normalize", "none"], ["--skip", "case"],
                    ["--equivalents", "more.tsv"])
        self.assertEqual(len({json.loads(self.output("score", "--json", *files, *s))["signature"]
                              for s in settings}), len(settings))


class Audit(ScoreTest):
    def audit(self, *args, status):
        return json.loads(self.call("audit", "--json", *args, status=status)[0])

    def test_it_exposes_the_whisper_setting_and_passes_folding(self):
        files = self.write(["वह दिन है, वे दीन हैं।"], ["वह दीन है वे दिन है"])
        bad = self.audit("-l", "hi", "--normalize", "whisper", *files, status=1)
        self.assertEqual([bad[kind]["count"] for kind in (
            "marks_deleted", "letters_deleted", "words_shattered", "words_merged")], [5, 0, 2, 2])
        self.assertEqual((bad["wer_before"], bad["wer_after"]), (50, 0))
        self.audit("-l", "hi", "--normalize", "fair", "--max-loss", "0", *files, status=0)

    def test_any_normalizers_output(self):
        files = self.write(["It is -5 now", "Pay $20", "a (long) day"],
                           ["it is 5 now", "pay twenty dollars", "a day"])
        found = self.audit(*files, status=1)
        self.assertEqual(found["values_changed"]["examples"],
                         [{"before": "-5", "after": "5", "count": 1}])
        self.assertEqual(found["letters_deleted"]["count"], 1)
        self.audit(*files, "--max-loss", "15", status=0)
        self.assertIn("BEFORE AFTER", self.message("audit", *files, "ref.txt", status=2))
