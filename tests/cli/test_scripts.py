"""The commands clean, fold, graphemes and run, their manual, and script rules of one's own."""
import json
import re

from harness import ROOT, CommandTest

MANUAL = (ROOT / "docs/reference/scripts.md").read_text("utf-8")
EXAMPLE = re.compile(r"^\| `([\w-]+)` \|.*\| (\w*) \| `(.*)` \| (?:`(.*)`|the same) \|$", re.M)


def unescape(text):
    return re.sub(r"\\u(\w{4})", lambda escape: chr(int(escape[1], 16)), text)


class Scripts(CommandTest):
    def spans(self, *args):
        return json.loads(self.output(*args, "--json"))["spans"]

    def compiled(self, source):
        self.file("my.sayso", source)
        self.output("compile", "-I", ROOT, "my.sayso", "-o", "my.scripts")
        return "--script-pack", "my.scripts"

    def test_the_manual_has_a_true_example_of_every_rule_and_each_can_be_switched(self):
        sources = [*ROOT.glob("grammars/scripts/*.sayso"), *ROOT.glob("lang/*/script.sayso")]
        steps = {name: "clean" if kind == "repair" else "fold" for path in sources for kind, name
                 in re.findall(r"^(repair|fold) (\S+)", path.read_text("utf-8"), re.M)}
        examples = EXAMPLE.findall(MANUAL)
        rowless = {"keep-quotations"}  # it makes no span; lang/ur has its examples
        self.assertEqual({example[0] for example in examples}, set(steps) - rowless)
        for name, lang, text, expected in examples:
            with self.subTest(name):
                args = (steps[name], "-l", lang or "und", "--json", "-t", unescape(text))
                on, off = (json.loads(self.output(*args, flag, name))
                           for flag in ("--with", "--skip"))
                self.assertEqual(on["output"], unescape(expected or text))
                self.assertIn(name, [span["rule"] for span in on["spans"]])
                self.assertNotIn(name, [span["rule"] for span in off["spans"]])

    def test_changes_that_overlap_make_one_span(self):
        span, = self.spans("clean", "-l", "fa", "-t", "a \ufef1")
        self.assertEqual((span["rule"], span["also"], span["in_start"], span["in_end"]),
                         ("presentation-forms", ["letters-yeh"], 2, 5))

    def test_check_lists_faults_by_file_and_line_for_any_number_of_threads(self):
        self.file("good.txt", "fine\r\nকে\r\n")
        self.file("bad.txt", "fine\n" * 50000 + "a কে\u09c7 \u09bfক\n")
        self.assertEqual(self.output("clean", "--check", "good.txt"), "")
        for threads in "13":
            out, err = self.call("clean", "--check", "-j", threads, "good.txt", "bad.txt", status=1)
            self.assertEqual(out, 'bad.txt:50001:6: doubled-sign: U+09C7 U+09C7 -> U+09C7 in "কে"\n'
                                  'bad.txt:50001:13: sign-without-base: U+09BF in "\u09bfক"\n')
            self.assertIn("2 places", err)
        self.call("clean", "--check", "--json", "bad.txt", "-o", "list", status=1)
        first = json.loads((self.dir / "list").read_text("utf-8").splitlines()[0])
        self.assertEqual((first["file"], first["line"], first["in_start"]), ("bad.txt", 50001, 5))

    def test_the_parts_of_graphemes(self):
        bangla, joined, tamil, geez = self.spans("graphemes", "-t", "র্ত্রীংর\u200d্যাக்ሉ")
        self.assertEqual([bangla[key] for key in ("root", "vowel_sign", "consonant_signs",
                                                  "modifiers")], ["ত", "ী", ["র্", "্র"], "ং"])
        self.assertEqual((joined["root"], joined["consonant_signs"]), ("র", ["্য"]))
        self.assertEqual((tamil["root"], tamil["vowel_sign"], tamil["virama"]), ("க", "", "்"))
        self.assertEqual((geez["consonant"], geez["vowel_order"]), ("ለ", "2"))

    def test_an_inventory_counts_across_files_and_long_lines(self):
        self.file("a.txt", "কাকা " * 100000 + "\n\nb\ta\n")
        self.assertEqual(self.output("graphemes", "--inventory", "a.txt", "-t", "কা"),
                         "কা\t200001\na\t1\nb\t1\n")
        out = self.output("run", "--steps", "clean,graphemes", "--inventory", "--json",
                          "-t", "ée\u0301")
        self.assertEqual(json.loads(out), {"grapheme": "é", "count": 2})

    def test_wrong_usage(self):
        for args, expected in ((["clean", "--skip", "ligature"], "ligatures"),
                               (["fold", "-l", "fa IR"], "not a language tag"),
                               (["run"], "--steps"),
                               (["run", "--steps", "clean,wash"], '"wash"'),
                               (["run", "--steps", "fold", "--check"], "clean alone"),
                               (["run", "--steps", "fold", "--inventory"], "last step"),
                               (["graphemes", "--separator", b"\xff"], "UTF-8"),
                               (["speak", "-l", "ks"], "no grammar")):
            self.assertIn(expected, self.message(*args, status=2))

    def test_a_language_with_only_script_rules_is_listed(self):
        listed = json.loads(self.output("languages", "-l", "ks", "--json"))
        self.assertEqual((listed["coverage"], listed["steps"]),
                         ("script", ["clean", "fold", "graphemes"]))

    def test_the_manuals_rules_compile_and_leave_other_steps_to_the_built_in_ones(self):
        flags = self.compiled(re.search(r"```\n(scripts .*?)```", MANUAL, re.S)[1])
        self.assertEqual(self.output("fold", *flags, "-t", "Cînd şi"), "când și\n")
        self.assertEqual(self.output("run", "--steps", "clean,graphemes", *flags, "--skip",
                                     "letters-comma", "-t", "şকা"), "ş|কা\n")
        self.assertIn("--script-pack", self.message("speak", "--pack", "my.scripts", status=1))
        self.assertIn("not a script pack",
                      self.message("clean", "--script-pack", "my.sayso", status=1))
        damaged = (self.dir / "my.scripts").read_bytes()[:-1] + b"\xff"
        self.file("my.scripts", damaged)
        self.assertIn("damaged", self.message("clean", *flags, status=1))

    def test_rules_that_undo_each_other_are_an_error(self):
        flags = self.compiled("scripts xx\nrepair loop\n  a -> b\n  b -> aa\n")
        self.assertEqual(self.output("graphemes", *flags, "-t", "xy"), "x|y\n")
        self.assertIn("keep rewriting", self.message("clean", *flags, "-t", "a", status=1))

    def test_a_faulty_rule_is_refused_with_its_line(self):
        for row, expected in (("a+ -> b", "at most 8"), ("a? -> b", "at least one"),
                              ("a -> {2}", "past the end"), ("[ab] -> [c]", "set of 2"),
                              ("a -> b ; near c", '"near"'), ("a$ -> b", "only in conditions"),
                              ("a -> b ; not-before cd", "single characters"),
                              ("a -> {1:upper}", '"upper"'), ("a -> \\x{A}", "line break")):
            self.file("my.sayso", f"scripts xx clean\nrepair mine\n  {row}\n")
            self.assertRegex(self.message("compile", "my.sayso", "-o", "out", status=1),
                             f"^my.sayso:3: .*{expected}")
        self.file("my.sayso", "scripts xx clean\nfold mine\n  a -> b\n")
        self.assertIn("does not list", self.message("compile", "my.sayso", "-o", "out", status=1))
