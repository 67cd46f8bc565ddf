"""The user's lexicon, classes left alone, and spans that are guesses."""
import json

from harness import CommandTest


class Lexicon(CommandTest):
    def using(self, rows, step, text, *flags):
        self.file("words.tsv", rows)
        return self.output(step, "--lexicon", "words.tsv", *flags, stdin=text + "\n").rstrip("\n")

    def test_case(self):
        rows = "us\tourselves\nUS\tthe States\nGo\tgolang\tany-case\nvim\tvee\tmatch-case\n"
        self.assertEqual(self.using(rows, "speak", "Us US us GO go Vim vim"),
                         "ourselves the States ourselves golang golang Vim vee")

    def test_whole_words_and_the_longest_phrase(self):
        rows = "new\tnoo\nnew york\tthe city\nc++\tsee plus plus\nkm\tklicks\nčaj\ttea\n"
        self.assertEqual(self.using(rows, "speak", "New  York, new yorker, news, C++, 5km, ČAJ"),
                         "the city, noo yorker, news, see plus plus, five klicks, tea")

    def test_it_wins_over_the_grammar(self):
        self.assertEqual(self.using("1984\tthe novel\n", "speak", "May 3, 1984 and 19845"),
                         "May third, the novel and nineteen thousand eight hundred forty five")

    def test_a_final_dot_survives(self):
        self.assertEqual(self.using("qty.\tquantity\n", "speak", "the qty. is the qty."),
                         "the quantity is the quantity.")

    def test_protected_text_keeps_its_digits_both_ways(self):
        rows = "<[^>]*>\t\tprotect\n"
        self.assertEqual(self.using(rows, "speak", "5 <pause 5s> 6"), "five <pause 5s> six")
        self.assertEqual(self.using(rows, "write", "twenty <twenty> thirty"), "20 <twenty> 30")

    def test_check_takes_every_row_and_no_longer_the_grammar(self):
        rows = "3M\tthree em\n3M\tthe company\n"
        lines = "3M\tthree em\n3M\tthe company\n3M\tthree million"
        self.assertEqual(self.using(rows, "check", lines),
                         "ok\tthree em\nok\tthe company\nfixed\tthree em")

    def test_score_knows_it_and_signs_it(self):
        self.file("words.tsv", "SQL\tsequel\n")
        self.file("ref.txt", "SQL is up\n")
        self.file("hyp.txt", "sequel is up\n")
        plain, ours = (self.output("score", "ref.txt", "hyp.txt", "--json", *flags)
                       for flags in ((), ("--lexicon", "words.tsv")))
        self.assertGreater(json.loads(plain)["systems"][0]["word_errors"], 0)
        self.assertEqual(json.loads(ours)["systems"][0]["word_errors"], 0)
        self.assertIn("|lexicon:", ours)

    def test_spans(self):
        span, = json.loads(self.using("tty\tterminal\n", "speak", "a tty", "--json"))["spans"]
        self.assertEqual((span["class"], span["rule"]), ("lexicon", "phrase"))

    def test_a_file_as_a_spreadsheet_saves_it(self):
        rows = ('Written\tSpoken\t\r\n\t\t\r\n# mine\t\t\r\n'
                '"5"" disk"\t floppy \t\r\ncafe\u0301\tbar')
        for saved in (("\ufeff" + rows).encode(), rows.encode("utf-16")):
            self.assertEqual(self.using(saved, "speak", 'a 5" disk, a café'), "a floppy, a bar")

    def test_a_header_orders_the_columns(self):
        rows = '"Flags"\t"Spoken"\t"Note"\t"Written"\n"any-case"\t"sequel"\t"ask Jo"\t"SQL"\n'
        self.assertEqual(self.using(rows, "speak", "sql"), "sequel")

    def test_a_bad_line_is_named(self):
        for row, words in [("just words", "a tab"), ("a\tb\tloud", 'found "loud"'),
                           ("(a\tb\tpattern", "missing closing parenthesis"),
                           ("(a)\t$2\tpattern", "from 0 to 1"), ("a\tb\tprotect", "is empty"),
                           ("# sayso lexicon 2", "format 1")]:
            self.file("words.tsv", "x\ty\n" + row + "\n")
            message = self.message("speak", "--lexicon", "words.tsv", "-t", "a", status=1)
            self.assertIn("words.tsv:2: ", message)
            self.assertIn(words, message)

    def test_a_runaway_pattern_is_reported(self):
        self.file("words.tsv", "x\ty\n(a|aa)+\\d\tz\tpattern\n")
        message = self.message("speak", "--lexicon", "words.tsv", "-t", "a" * 90 + "!", status=1)
        self.assertIn("words.tsv:2: the pattern takes too many steps", message)


class Classes(CommandTest):
    def test_leaving_a_class(self):
        text = "$5 at 7:30 for 2"
        self.assertEqual(self.output("speak", "--keep-classes", "money,time", "-t", text),
                         "$5 at 7:30 for two\n")
        self.assertIn("money", self.message("speak", "--keep-classes", "cash", "-t", "a", status=2))

    def test_a_span_says_when_another_class_matched(self):
        spans = json.loads(self.output("speak", "--json", "-t", "Is 3/4 or 5m worth $7?"))["spans"]
        self.assertEqual(["ambiguous_with" in span for span in spans], [True, True, False])
