"""What a voice is given: spelled letters, a lexicon's verbatim forms, and turns."""
import json
import select
import xml.dom.minidom

from harness import HANG_SECONDS, CommandTest

# A text, and how often the letter A is said in it. No other word of it has that vowel.
SPELLED = [("It opens at 9 AM on the dot.", 1), ("The FAA knows.", 2), ("AI is new.", 1),
           ("Use the API now.", 1), ("The CIA's view holds.", 1), ("Go to room A12 now.", 1),
           ("Two AAA cells fit.", 3), ("The USA won.", 1), ("The NAACP met.", 2),
           ("Code 4A2B is wrong.", 1), ("AT&T fell.", 1), ("Two MBAs left.", 1),
           ("A dog ran.", 0), ("Once Upon A Time", 0), ("THIS IS A TEST", 0),
           ("A 5-star hotel opened.", 0), ("Note: A cat slept.", 0)]
# These need the letter to be respelled.
ALONE = [("Vitamin A is good.", 1), ("Seat 12A is free.", 1), ("The Q&A runs long.", 1),
         ("A is first.", 1), ("Pick A or B.", 1), ("Run an A/B test.", 1), ("Try Plan A First.", 1),
         ("She got an A+ in it.", 1), ('Press "A" to go on.', 1), ("So A = 5 here.", 1)]
PHONEME = '<phoneme alphabet="x-sampa" ph="t@m\'A:t@U2">tomato</phoneme>'


class Letters(CommandTest):
    def check_phonemes(self, cases, *flags):
        said = self.output("speak", *flags, stdin="".join(f"{text}\n" for text, _ in cases))
        for (_, n_letters), words in zip(cases, said.splitlines(), strict=True):
            with self.subTest(words):
                phonemes = self.output("-q", "-v", "en-us", "--ipa", words, program="espeak-ng")
                self.assertEqual(phonemes.count("eɪ"), n_letters, phonemes)

    def test_espeak_says_the_letters_of_the_default_style(self):
        self.check_phonemes(SPELLED)

    def test_espeak_says_every_a_that_is_written_for_it(self):
        self.check_phonemes(SPELLED + ALONE, "--voice", "espeak")

    def test_each_voice_and_style(self):
        for flags, expected in [
                ([], "nine A-M, F.A.A, F B I, plan A now"),
                (["--voice", "plain"], "nine A-M, F.A.A, F B I, plan A now"),
                (["--style", "letters=spaced"], "nine A M, F A A, F B I, plan A now"),
                (["--asr"], "nine a m f a a f b i plan a now"),
                (["--voice", "piper"], "nine eigh M, F eigh eigh, F B I, plan eigh now"),
                (["--voice", "kokoro"], "nine eigh M, F eigh eigh, F B I, plan eigh now"),
                (["--voice", "piper", "--style", "letters=spaced"],
                 "nine A M, F A A, F B I, plan A now")]:
            self.assertEqual(self.output("speak", *flags, "-t", "9 AM, FAA, FBI, plan A now"),
                             expected + "\n")

    def test_a_language_with_nothing_to_respell_takes_a_voice(self):
        self.assertEqual(self.output("speak", "--voice", "piper", "--markup", "ssml", "-t",
                                     'A12 <s xml:lang="nl">A2</s> A12'),
                         'eigh twelve <s xml:lang="nl">A twee</s> eigh twelve\n')

    def test_a_time_is_written_back(self):
        self.assertEqual(self.output("run", "--steps", "speak,write", "-t", "at 9:30 a.m. today"),
                         "at 9:30 a.m. today\n")

    def test_a_lexicons_letters_change_only_for_a_voice(self):
        self.file("words.tsv", "aws\tA W S\nabc\tA B C\tverbatim\n")
        for voice, expected in ("plain", "A W S, A B C\n"), ("piper", "eigh W S, A B C\n"):
            self.assertEqual(self.output("speak", "--lexicon", "words.tsv", "--voice", voice,
                                         "-t", "aws, abc"), expected)


class Verbatim(CommandTest):
    def using(self, rows, text, *flags):
        self.file("words.tsv", rows)
        return self.output("speak", "--lexicon", "words.tsv", *flags, "-t", text).rstrip("\n")

    def test_it_is_not_read_again(self):
        for flags in [], ["--markup", "markdown"], ["--markup", "ssml"], ["--sentences"]:
            self.assertEqual(self.using(f"tomato\t{PHONEME}\tverbatim\n", "2 tomato pies.", *flags),
                             f"two {PHONEME} pies.")

    def test_it_is_no_guess_and_is_not_written_back(self):
        span, = json.loads(self.using("r2\tR-2 +\tverbatim\n", "r2", "--json"))["spans"]
        self.assertEqual((span["output"], span.get("last_resort")), ("R-2 +", None))
        self.file("words.tsv", "nginx\tengine x\tverbatim\n")
        self.assertEqual(self.output("write", "--lexicon", "words.tsv", "-t", "engine x"),
                         "engine x\n")

    def test_what_a_pattern_takes_stays_text_in_ssml(self):
        said = self.using('id:(\\S+)\t<sub alias="$1">$1</sub>\tpattern verbatim\n',
                          '<speak>id:"/&gt;&lt;b&gt;&amp; 5</speak>', "--markup", "ssml")
        sub, rest = xml.dom.minidom.parseString(said).documentElement.childNodes
        self.assertEqual((sub.getAttribute("alias"), sub.firstChild.data, rest.data),
                         ('"/><b>&', '"/><b>&', " five"))

    def test_ssml_refuses_a_form_that_is_not_well_formed(self):
        self.file("words.tsv", "a\tb\nc\t<emphasis>d\tverbatim\n")
        self.assertIn("words.tsv:2: in SSML a verbatim form must be well-formed XML", self.message(
            "speak", "--lexicon", "words.tsv", "--markup", "ssml", "-t", "c", status=1))


class LexiconInMarkdown(CommandTest):
    def test_its_words_win_and_other_markup_is_obeyed(self):
        self.file("words.tsv", "__init__\tdunder init\nM*A*S*H\tmash\n✅\tyes\n*\tstar\n"
                  "https\tH T T P S\n\\*(\\d\\d)\tstar code $1\tpattern\n"
                  "id:(\\S+)\titem $1\tpattern\n\\[\\w+\\]\t\tprotect\n")
        for text, expected in [
                ("Call __init__ or **__init__**, __not__ this", "Call dunder init or dunder init, "
                 "not this"),
                ("Watch M*A*S*H ✅ 🎉 *now*", "Watch mash yes now"),
                ("Dial *67 for **id:5**", "Dial star code sixty seven for item five"),
                ("See [__init__](a.html) or [this](b) at https://example.com/a",
                 "See dunder init or this at example dot com")]:
            self.assertEqual(self.output("speak", "--lexicon", "words.tsv", "--markup", "markdown",
                                         "-t", text), expected + "\n")


class Turns(CommandTest):
    def test_a_turn_ends_while_the_pipe_stays_open(self):
        process = self.start("speak", "--turns", "--markup", "markdown", "--sentences")
        for turn, expected in [(b"It costs $5\f", b"It costs five dollars\n\f\n"),
                               (b"```\nleft open\f\n", b"Code block.\n\f\n"),
                               (b"\f", b"\f\n"), (b"2 kg\n\f", b"two kilograms\n\f\n")]:
            process.stdin.write(turn)
            said = b""
            while not said.endswith(b"\f\n"):
                self.assertTrue(select.select([process.stdout], [], [], HANG_SECONDS)[0])
                said += process.stdout.read(100) or self.fail(process.stderr.read())
            self.assertEqual(said, expected)
        self.assertEqual(process.communicate(timeout=HANG_SECONDS), (b"", b""))

    def test_no_span_reaches_into_the_next_turn(self):
        self.assertEqual(self.output("write", "--turns", stdin="say twenty\ffive dollars\nand\n"),
                         "say 20\n\f\n$5\nand\n")

    def test_a_turn_of_ssml_must_be_whole(self):
        _, err = self.call("speak", "--turns", "--markup", "ssml", status=1,
                           stdin="<speak>1</speak>\f\n<speak>2\f")
        self.assertIn(":2:", err)

    def test_json_is_refused(self):
        self.assertIn('"turns"', self.message("speak", "--turns", "--json", "-t", "5", status=2))
