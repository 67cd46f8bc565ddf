"""SubRip and WebVTT, as tools write them."""
import json

from harness import CommandTest

TIMES = "00:00:01,000 --> 00:00:02,000"
HEADS = {"a.srt": f"1\n{TIMES}\n", "a.vtt": "WEBVTT\n\n00:01.0 --> 00:02.0\n"}


class Subtitles(CommandTest):
    def run_on(self, name, content, *step):
        self.file(name, content)
        return self.output(*step, name)

    def assert_cues(self, cues, *step):
        for text, expected in cues.items():
            for name, head in HEADS.items():
                for end in "\n", "\r\n":
                    with self.subTest(text=text, name=name, end=end):
                        saved = f"{head}{text}\n".replace("\n", end)
                        self.assertEqual(self.run_on(name, saved, *step),
                                         f"{head}{expected}\n".replace("\n", end))

    def words(self, name, content):
        """What score takes the file to say."""
        self.file(name, content)
        self.output("score", "--normalize", "none", "--utterances", "log", name, name)
        return json.loads((self.dir / "log").read_text("utf-8"))["reference"]

    def test_only_the_cues_text_changes(self):
        for name, sample in (
                ("a.srt", f"1\n{TIMES}\n@\n\nor @\n\n2\n{TIMES}\n \n@\n\n\n\n"
                          f"3\n{TIMES}\n\n4\n{TIMES}\n@\n"),
                ("a.srt", f"Made in 2024\n\n1\n{TIMES}\n@\n2\n{TIMES}\n@\n \n"
                          f"\ufeff1\n{TIMES}\n@\n"),
                ("a.srt", f"{TIMES}\n@\n\n{TIMES} X1:40 X2:600\n@\n"),
                ("a.srt", f"1\n\n{TIMES}\n\n@\n\n\n\n2\n\n{TIMES}\n\n@\n"),
                ("a.srt", "1\n-00:00:01,000 --> 00:00:-0,500\n@\n\n2\n0:0:1.5-->0:0:2\n@\n\n"
                          "3\n00: 00: 03,000 -> 00: 00: 04,000\n@\n\n"
                          "4\n00:00:0x,000 --> 00:00:05,000\n@\n"),
                ("a.srt", "WEBVTT\n\nNOTE 5\n\n00:01.000 --> 00:02.000\n@\n"),
                ("a.vtt", "WEBVTT - 5\nKind: captions\n\nSTYLE\n::cue { a: 1 }\n\n"
                          "::cue(b) { a: 2 }\n\n"
                          "c1\n00:01.000 --> 00:02.000\n \n@\n \n@\n\nstray 5\n\n"
                          "-00:01.000 --> 00:02.000\n@\n \nc2\n00:02.000 --> 00:03.000\n@\n"),
                ("a.vtt", "WEBVTT\n00:01.000 --> 00:02.000\n@\n00:02.000 --> 00:03.000\n@\n")):
            with self.subTest(sample):
                self.assertEqual(self.run_on(name, sample.replace("@", "$5"), "speak"),
                                 sample.replace("@", "five dollars"))

    def test_text_that_looks_like_a_cues_start(self):
        self.assertEqual(self.words("a.srt", f"1\n{TIMES}\n3 --> 4\n10:30 --> 11:00\n\n"
                                             f"2\n{TIMES}\n42\n\n3\n{TIMES}\nend\n"),
                         "3 --> 4 10:30 --> 11:00 42 end")

    def test_a_cues_lines_are_one_text(self):
        self.assert_cues({
            "It cost $5\nmillion.": "It cost five million\ndollars.",
            "<i>It cost $5</i>\n<i>million.</i>": "<i>It cost five million</i>\n<i>dollars.</i>",
            "<i>5</i>\n1,200 hens": "<i>five</i>\none thousand two hundred hens",
            "for $<b>5</b>.": "for <b>five dollars</b>.",
            "{\\an8}2 hens,\\N3 goats": "{\\an8}two hens,\\Nthree goats",
            "R&amp;D 2": "R and D two"}, "speak")
        self.assert_cues({"it costs twenty\nfive dollars": "it costs $25",
                          "twenty\nfive dollars each": "$25\neach",
                          "<v Al>twenty\n<v Jo>thirty": "<v Al>20\n<v Jo>30"}, "write")
        self.assert_cues({"Hi. It is me\nand you": "Hi.\nIt is me\nand you"}, "speak",
                         "--sentences")
        self.assert_cues({"Oh,\n(well) Yes": "oh\nwell yes", "<i>...</i>\nA": "<i></i>\na"}, "fold")
        self.assertEqual(self.words("a.srt", f"1\n{TIMES}\nme<br>and\\hyou it&#39;s\n"),
                         "me and you it's")

    def test_a_dash_of_dialogue_is_no_minus(self):
        self.assert_cues({
            "-20 bucks?\n-Yes.": "-twenty bucks?\n-Yes.",
            "<i>-How many?</i>\n<i>-20.</i>": "<i>-How many?</i>\n<i>-twenty.</i>",
            "How much?\n–$5.": "How much?\n–five dollars.",
            "-20? -No, 30.": "-twenty? -No, thirty.",
            "- 20 hens": "- twenty hens",
            "-20 outside": "minus twenty outside",
            "- It was\n-20 outside": "- It was\nminus twenty outside",
            "-5 in Oslo,\n-3 in Bergen": "minus five in Oslo,\nminus three in Bergen"}, "speak")
        self.assert_cues({"-twenty\n-five hens": "-20\n-five hens"}, "write")

    def test_rolling_captions_count_once(self):
        def cues(*timed):
            return "".join(f"00:00:{start:06.3f} --> 00:00:{end:06.3f}\n{text}\n\n"
                           for start, end, text in timed)
        rolling = cues((0, 2, " \ngo<00:00:01.000><c> on</c>"), (2, 2.01, "go on\n "),
                       (2.01, 4, "go on\nno"), (4, 4.01, "no\n "), (4.01, 6, "no\nno"),
                       (6, 6.01, "no\n "), (6.01, 8, "no\nstop"))
        self.assertEqual(self.words("a.vtt", "WEBVTT\n\n" + rolling), "go on no no stop")
        self.assertEqual(self.words("a.srt", rolling.replace(".", ",")), "go on no no stop")
        self.assertEqual(self.words("a.srt", cues((0, 1, "a"), (1, 2, "a\nb"), (2, 3, "a\nb\nc"),
                                                  (3, 4, "b\nc\nd"))), "a b c d")
        self.assertEqual(self.words("a.srt",
                                    cues((0, 1, "No."), (1, 2, "No."), (5, 6, "No.\nGo."))),
                         "No. No. No. Go.")
