"""`sayso test` and its files of examples."""
from harness import CommandTest

ROWS = ("# money\n\nspeak\t$5\tfive dollars\nspeak\tcafé\nspeak\tplain\t\t\t\n"
        "speak,speak\t\\u00245\tfive\\u0020dollars\n")


class Examples(CommandTest):
    def failures(self, rows):
        return self.call("test", stdin=rows, status=1)[0]

    def test_files_as_people_save_them(self):
        for encoding, end in (("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")):
            self.file("en/a.tsv", ROWS.replace("\n", end).encode(encoding))
            self.assertEqual(self.output("test", "en/a.tsv"), "4 passed, 0 failed\n")

    def test_a_failure_shows_its_place_and_invisible_characters(self):
        self.assertEqual(
            self.failures(ROWS + "speak\t$5\ta\\u200c\\t\\\\t \\ud83d\\ude00 C:\\x \n"),
            "standard input:7: speak\n  input:    $5\n"
            "  expected: a\\u200C\\t\\\\t 😀 C:\\\\x\\u0020\n"
            "  actual:   five dollars\n4 passed, 1 failed\n")

    def test_no_expected_text_means_no_change(self):
        self.assertIn("expected: $5\n", self.failures("speak\t$5\n"))

    def test_both_runs_each_way(self):
        self.assertEqual(self.output("test", stdin="both\t$25\ttwenty five dollars\n"),
                         "1 passed, 0 failed\n")
        out = self.failures("both\t$25\tfifty dollars\n")
        self.assertRegex(out, r"(?s):1: speak\n.*:1: write\n.*0 passed, 1 failed")

    def test_accept_and_reject_ask_check(self):
        rows = "{}\t$5\tfive dollars\n{}\t$5\tsix dollars\n"
        self.assertEqual(self.output("test", stdin=rows.format("accept", "reject")),
                         "2 passed, 0 failed\n")
        self.assertIn("0 passed, 2 failed", self.failures(rows.format("reject", "accept")))

    def test_the_language_is_the_folder_then_the_flag_then_the_row(self):
        self.file("tlh/a.tsv", ROWS)
        self.file("tlh/b.tsv", "speak\t$5\tfive dollars\tlang=en invalid=error\n")
        out = self.call("test", "tlh/a.tsv", status=1)[0]
        self.assertRegex(out, r"tlh/a.tsv:3: .*tlh.*\n.*-l or --pack.*\n0 passed, 1 failed")
        self.assertIn("4 passed", self.output("test", "-l", "en", "tlh/a.tsv"))
        self.assertIn("1 passed", self.output("test", "-l", "tlh", "tlh/b.tsv"))

    def test_a_bad_row_fails_and_the_rest_is_run(self):
        for row, expected in (("speak $5 five dollars", "with a tab"),
                              ("sing\ta\ta", '"sing"'),
                              ("speak\ta\ta\tcolour=red", '"colour"'),
                              ("speak\ta\ta\t\textra", "more than four"),
                              ("speak\t\\ud83d", "surrogate"),
                              ("speak\ta\0b", "NUL")):
            self.assertRegex(self.failures(f"{row}\n{ROWS}"),
                             f"^standard input:1: .*{expected}.*\n4 passed, 1 failed\n$")

    def test_a_file_that_is_missing_invalid_or_empty_fails(self):
        self.file("en/latin1.tsv", b"speak\ta\nspeak\tcaf\xe9\n")
        self.file("en/empty.tsv", "# nothing\n")
        for name, expected in (("gone", "cannot read"), ("latin1", "latin1.tsv:2: invalid UTF-8"),
                               ("empty", "no examples")):
            self.assertIn(expected, self.call("test", f"en/{name}.tsv", status=1)[1])
