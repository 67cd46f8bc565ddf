"""A transcript's or a voice's tags are not text, and what only looks like one is."""
import json

from harness import CommandTest

TAGS = ["<unk>", "<UNK>", "</s>", "<SPOKEN_NOISE>", "<extra_id_0>", "<|en|>", "<|0.00|>", "<#0.5#>",
        '<break time="1.5s"/>', "<break time='1s' />", "<break time=1s>", "<break 500ms>",
        '<amazon:effect name="twenty one">', "<foreign language>", "<?pi a=\"5\"?>", "<0x0A>",
        "<00:00:01.500>", "<шум>", "[noise]", "[Laughs]", "[clears throat]", "[vocalized-noise]",
        "[pause:750ms]", "[pause 2s]", "[speed=1.2]", "[inaudible 00:12:03]", "[Speaker 2]",
        "[SPEAKER_01]", "[CHIMES]", "[Музыка]", "[音楽]"]
TEXTS = [("a < b", "a is less than b"),
         ("x<5 and y>3", "x less than five and y greater than three"),
         ("min<max and top>low", "min less than max and top greater than low"),
         ("[1] [5 kg] [x=5]", "one five kilograms x equals five"),
         ("[the mayor] [FBI] [about 5]", "the mayor f b i about five"),
         ("[music from 1985]", "music from nineteen eighty five"),
         ("[noise", "noise")]


class Tags(CommandTest):
    def check(self, form, expected, *args):
        self.assertEqual(self.output(*args, stdin="".join(form % t + "\n" for t in TAGS)),
                         "".join(expected % t + "\n" for t in TAGS))

    def test_tags_pass_through(self):
        self.check("Dr. %s Lee", "Doctor %s Lee", "speak")
        self.check("At 5 p.m. %s Then", "At five P M. %s Then", "speak")
        self.check("5,%s60", "five,%ssixty", "speak")
        self.assertEqual(self.output("speak", "-t", "5<!-- 1 -->60"), "five<!-- 1 -->sixty\n")
        self.check("वहाँ %s 5 लोग", "वहाँ %s पाँच लोग", "speak", "-l", "hi")
        self.check("su 2 %s knygomis", "su dviem %s knygomis", "speak", "-l", "lt")
        self.check("2 %s knygos", "dvi %s knygos", "speak", "-l", "lt")
        self.check("*A* %s 5.", "A %s five.", "speak", "--markup=markdown")
        self.check("Yes,%s 5!", "yes %s five", "speak", "--asr")
        self.check("twenty five %s thirty one", "25 %s 31", "write")
        self.check("Yes, %s Quick!", "yes %s quick", "fold")

    def test_other_brackets_are_read(self):
        for text, spoken in TEXTS:
            self.assertEqual(self.output("speak", "--asr", "-t", text), spoken + "\n")
        self.assertIn("jo at example dot com", self.output("speak", "-t", "<jo@example.com>"))
        self.assertEqual(self.output("write", "-t", "[twenty five]"), "[25]\n")

    def test_readings_and_check_agree_with_speak(self):
        self.assertEqual(self.output("readings", "-t", "<unk> 5 [pause 2s]"),
                         "<unk> {five} [pause 2s]\n")
        self.assertEqual(self.output("check", stdin="<unk> 5\tless than unk greater than five\n"
                                                    "<unk> 5\t<unk> five\n"),
                         "fixed\t<unk> five\nok\t<unk> five\n")
        arcs = self.output("readings", "--fst", "-t", "A,<UNK>5 [noise]").splitlines()[:4]
        self.assertEqual([arc.split("\t")[2] for arc in arcs], ["a", "<UNK>", "five", "[noise]"])
        self.assertNotIn('"<"', self.output("explain", "-t", "<unk> 5"))

    def test_a_tag_is_no_word_and_is_not_split(self):
        text = 'Go <mark name="A. B c"/> on'
        spans = json.loads(self.output("speak", "--offsets", "--json", "-t", text))["spans"]
        self.assertEqual([span["output"] for span in spans], ["Go", "on"])
        self.assertEqual(self.output("speak", "--sentences", "--max-sentence=9", "-t", text),
                         'Go\n<mark name="A. B c"/>\non\n')

    def test_a_lexicon_wins_only_a_whole_tag(self):
        self.file("a.tsv", "[laughs]\tha ha\ntime\tthyme\n<b>.*?</b>\t\tprotect\n")
        self.assertEqual(self.output("speak", "--lexicon=a.tsv", "-t",
                                     '[laughs] time <break time="1s"/> <b>5</b> 6'),
                         'ha ha thyme <break time="1s"/> <b>5</b> six\n')
