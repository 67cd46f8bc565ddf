"""Exporting and importing OpenFst archives, judged by OpenFst's own tools."""
from test_grammars import GrammarTest

EXPORTED = """language en
feature gender  m f
style zero  oh zero
table digit
  0 -> <zero=zero> zero | <zero=oh> oh
  1 -> <m> un | <f> une | a
  2 -> dù
table noun
  k -> <f> clé
map unused = 'x'
map phrase = digit " " noun
numeral counted = phrase
map forced = '7' "p" | '8' "q" | '9' "r"
numeral nested = forced forced | '99' "s"
"""

RULE = """language en
import words {how}
rule a x
  match  \\# (?<n>\\w+)
  say    tag {{n:words}}
  write  \\#{{n}}
  partial
"""


class FarTest(GrammarTest):
    def shell(self, command):
        return self.output("-c", command, program="sh")

    def make_fst(self, name, paths, encode=str.encode, more=""):
        """A transducer with a branch for each (input, output, weight), which ends in state 1."""
        rows, last = [], 1
        for written, spoken, weight in paths:
            state = 0
            for labels in [(c, 0) for c in encode(written)] + [(0, c) for c in encode(spoken)]:
                last += 1
                rows.append(f"{state} {last} {labels[0]} {labels[1]}")
                state = last
            rows.append(f"{state} 1 0 0 {weight}")
        self.file("rows", "\n".join(rows) + f"\n{more}1\n")
        self.shell(f"fstcompile rows {name}")


class Export(FarTest):
    def outputs(self, name, text):
        """What a transducer makes of a text, lightest first."""
        self.make_fst("input", [(text, text, 0)])
        rows = [row.split("\t") for row in self.shell(
            f"fstcompose input {name} | fstrmepsilon | fsttopsort | fstprint").splitlines()]

        def paths(state):
            for row in (row for row in rows if row[0] == state):
                weight = float(row[-1]) if len(row) in (2, 5) else 0
                if len(row) <= 2:
                    yield weight, b""
                    continue
                for rest_weight, rest in paths(row[1]):
                    yield weight + rest_weight, bytes([int(row[3])]).strip(b"\0") + rest
        return [output.decode() for _, output in sorted(paths("0"))]

    def test_maps_keep_their_order_agreement_and_style(self):
        self.output("compile", self.file("g.sayso", EXPORTED), "--far", "g.far")
        self.assertRegex(self.shell("farinfo g.far"), r"# of FSTs\s+6")
        self.shell("farextract g.far")
        self.assertEqual(self.outputs("digit", "1"), ["un", "une", "a"])
        self.assertEqual(self.outputs("digit", "0"), ["oh", "zero"])
        self.assertEqual(self.outputs("numeral.counted", "1k"), ["une clé", "a clé"])
        self.assertEqual(self.outputs("numeral.nested", "99"), ["rr", "s"])
        self.assertEqual(self.outputs("phrase", "3k"), [])

    def test_an_exported_map_can_be_imported(self):
        self.output("compile", self.file("e.sayso", EXPORTED), "--far", "e.far", "-o", "e.pack")
        self.compile(RULE.format(how="= phrase from e.far"))
        self.assertEqual(self.run_step("readings", "#1k #2k"),
                         "{tag une clé|tag a clé} {tag dù clé}")
        self.assertEqual(self.run_step("write", "Tag dù clé"), "#2k")


class Import(FarTest):
    PATHS = [("1", "a", 2), ("1", "Één", 0.5), ("12", "twaalf", 0), ("I", "Één", 3)]

    @staticmethod
    def characters(text):
        return map(ord, text)

    def test_characters_as_labels_and_weights_as_order(self):
        self.make_fst("WORDS", self.PATHS, self.characters)
        self.make_fst("OTHER", [("1", "x", 0)])
        self.shell("farcreate OTHER WORDS 'my words.far'")
        self.compile(RULE.format(how="utf8 = WORDS from my words.far"))
        self.assertEqual(self.run_step("readings", "#1, #12"), "{tag Één|tag a}, {tag twaalf}")
        self.assertEqual(self.run_step("write", "tag één, tag twaalf"), "#1, #12")

    def test_a_lone_transducer_that_goes_the_other_way(self):
        self.make_fst("back.fst", [("twaalf", "12", 0)])
        self.compile(RULE.format(how="inverted = back.fst"))
        self.assertEqual(self.run_step("speak", "#12"), "tag twaalf")
        self.assertEqual(self.run_step("write", "tag twaalf"), "#12")

    def test_a_loop_that_deletes_can_be_read_backwards(self):
        self.make_fst("loop.fst", [("1", "een", 0)], more="1 50 120 0\n50 1 121 0\n")
        self.compile(RULE.format(how="= loop.fst"))
        self.assertEqual(self.run_step("speak", "#1xyxy"), "tag een")
        self.assertEqual(self.run_step("write", "tag een"), "#1")

    def test_what_is_refused(self):
        self.make_fst("A", self.PATHS, self.characters)
        self.make_fst("B", [("1", "один", 0)], self.characters)
        self.shell("farcreate A B g.far && head -c 150 g.far >cut.far && head -c 150 A >cut.fst")
        self.file("text.far", "not an archive\n")
        for how, message in (("= C from g.far", 'no transducer "C"; it has: A, B'),
                             ("= g.far", "several transducers"),
                             ("= A from g.far", 'put "utf8"'), ("= B from g.far", 'put "utf8"'),
                             ("= A from cut.far", "damaged"), ("= cut.fst", "damaged"),
                             ("= text.far", "not a FAR"), ("= A from none.far", "there is no"),
                             ("bytes = A from g.far", 'expected "utf8"'),
                             ("g.far", "expected one line")):
            with self.subTest(how):
                self.assertRegex(self.refusal(RULE.format(how=how)), f"g.sayso:2: .*{message}")
