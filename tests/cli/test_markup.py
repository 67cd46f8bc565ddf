"""What Markdown, its formulas and SSML's say-as mean to a listener."""
import json
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from harness import BUILD, HANG_SECONDS, ROOT, CommandTest

MARKDOWN = [
    ("Be ***both*** and __bold__, _it_ and `*b*`", "Be both and bold, it and *b*"),
    ("**Note:**Go on", "Note:Go on."),
    ("a 5* hotel, 2*3", "a five star hotel, two times three"),
    ("> - [x] Done! ✅", "Done: Done!"),
    ("  2) Mix 👨‍👩‍👧, then **$5**", "two. Mix, then five dollars."),
    ("| May 5 | 2000 | | ✅ |", "May fifth; two thousand; yes."),
    ("|:--|--:|", ""),
    (">5 left", "greater than five left"),
    ("See [a *b*](http://c.d/e_(f) \"g\")[^2] ![a cat](c.png)", "See a b a cat"),
    ("[laughs] a[i](x)", "[laughs] a[i](x)"),
    ("At <https://www.example.com/a?b=1>.", "At example dot com."),
    ("one<br>two <b>R&amp;D</b>", "one; two R and D"),
    ("We&#8217;re at Caf&eacute;&nbsp;5&deg; &nosuch;", "We’re at Café five degrees and nosuch;"),
    ("10<sup>2</sup><!-- 3 --><td>May 5</td><td>2000</td>", "ten squared; May fifth; two thousand"),
    ('go <path> <sub alias="x">*y*</sub> <mark name="a"/>',
     'go <path> <sub alias="x">y</sub> <mark name="a"/>'),
    ("Write to <jo@example.com>.", "Write to jo at example dot com."),
    ("[![Build](b.svg)](c.html) [a][1] [b][]\n\n[1]: ./a.md\n  'Title'", "Build a b"),
    ("[Ann]: Hello", "[Ann]: Hello"),
    ("It cost $5\nmillion on May\n5, says Dr.\nLee", "It cost five million dollars on May fifth, "
     "says Doctor Lee"),
    ("> [a long\n> link](a.html) and\n> *more*", "a long link and more"),
    ("- one\n  more\nNext", "one more.\nNext"),
    ("Name: Bo\nAge: 5\n200 left", "Name: Bo\nAge: five\ntwo hundred left"),
    ("a  \nb\\\nc\n\nTitle\n===\n## End ##", "a\nb\nc\n\nTitle.\n\nEnd."),
    ("> ```\n> a\n\nRead", "Code block.\n\n\nRead"),
    ("- ```\n  a\n- Read", "Code block.\n\nRead."),
    ("1. a\n   ```\nb\n   ```\nRead", "one. a.\nCode block.\n\n\nRead"),
    ("a ` b **c**", "a b c"),
    ("f***ing ****bold**** 这是*重要*的", "f***ing bold 这是重要的"),
    ("<think>\n5\n\n6\n</think>\n\n# Seven", "Seven."),
    ("the <think> tag <!-- a\nb --> <DETAILS open>c</DETAILS>", "the <think> tag c"),
    ("2<sup>n</sup>, 1<sup>st</sup>", "two to the power of n, first"),
    ("[Kokoro](/kˈO2/) [or](+2) [docs](/docs/) [laughs][sighs]",
     "[Kokoro](/kˈO2/) [or](+2) docs [laughs][sighs]"),
]
MARKS = [
    ("✅ Gluten-free\n❌ Vegan", "Yes: Gluten-free.\nNo: Vegan."),
    ("Wifi ✔️ Pool ✗", "Wifi: yes, Pool: no."),
    ("✅ Wifi ❌ Pool", "Yes: Wifi, No: Pool."),
    ("❌ No pets\n## ✅ Pros\n⭐ Top", "No pets\nPros.\nTop"),
    ("- [ ] Pack\n1. [x] Book", "To do: Pack.\none. Done: Book."),
    ("⭐⭐⭐⭐, ★★★½☆, 4.5⭐ or ⭐ 4.7", "four stars, three point five stars out of five, "
     "four point five stars or four point seven stars"),
    ("Rating: ⭐\n\nStatus: 🔴", "Rating: one star\n\nStatus: red circle"),
    ("I ❤️ it, 3 ✖️ 4", "I love it, three times four"),
    ("from ~~$9~~ to **$7**", "from nine dollars to seven dollars"),
    ("Tea: ~~$9~~ $7", "Tea: was nine dollars, now seven dollars"),
    ("Was <del>$9</del> $7", "Was nine dollars, now seven dollars"),
    ("$7 ~~$9~~", "seven dollars, was nine dollars"),
    ("on ~~Monday~~ Friday\n- ~~Buy milk~~", "on Friday\ncrossed out: Buy milk."),
    ("Tea helps [1], a lot.[2][3] Yes【4:0†source】, really[[5]](http://a.b).",
     "Tea helps, a lot. Yes, really."),
    ("Press [1] if a[1] is in [1, 2].", "Press [one] if a[one] is in [one, two]."),
    ("Dial *67 for *50 more*", "Dial star six seven for fifty more"),
    ("|x| is 3", "the absolute value of x is three"),
]
FORMULAS = [
    (r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}",
     "x equals minus b plus or minus the square root of b squared minus four a c, all over two a"),
    (r"\frac{1}{x+1}", "one over x plus one"),
    (r"\frac{1}{x}+1", "one over x, plus one"),
    (r"2^{n-1} \ne 2^n-1",
     "two to the power of n minus one, is not equal to two to the power of n, minus one"),
    (r"n(n+1)^3", "n times the quantity n plus one, cubed"),
    (r"\frac12 mv^2 + 2\frac{3}{4} + \frac{9}{11}",
     "one half m v squared plus two and three quarters plus nine over eleven"),
    (r"5m + 0.5g = 1990", "five m plus zero point five g equals one thousand nine hundred ninety"),
    (r"9.8\,\text{m/s}^2", "nine point eight meters per second squared"),
    (r"\sin 90^\circ = 100\%", "sine of ninety degrees equals one hundred percent"),
    (r"\frac{d}{dx}(x+1) = 3:4",
     "d over d x of the quantity x plus one, equals three to four"),
    (r"\sqrt[3]{x_1}", "the cube root of x sub one"),
    (r"\sum_{i=1}^{n} i!", "the sum from i equals one to n of i factorial"),
    (r"\int_0^\infty e^x\,dx", "the integral from zero to infinity of e to the power of x d x"),
    (r"\lim_{x \to 0} f'(x)", "the limit as x approaches zero of f prime of x"),
    (r"\log_2 n \le \cos^2\theta",
     "log base two of n is less than or equal to cosine squared of theta"),
    (r"P(A|B) = \left|\bar{x}\right|",
     "P of A given B, equals the absolute value of x bar"),
    (r"\binom{5}{2} \in \mathbb{N}", "five choose two in the natural numbers"),
    (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "the matrix with rows one, two; three, four"),
    (r"\text{net pay} = Rate \cdot \nosuch", "net pay equals Rate times nosuch"),
]
NO_FORMULAS = ["$5-$10", "$5 or $6", "$HOME or $PATH", "5 $ or 6 $", "US$5 and US$6", "$20+$5"]
SAY_AS = [
    ("characters", "", "ab12", "A B one two"),
    ("cardinal", "", "1984", "one thousand nine hundred eighty four"),
    ("cardinal", "", "3.5", "three point five"),
    ("date", "dm", "3/4", "the third of April"),
    ("date", "md", "3/4", "March fourth"),
    ("cardinal", ",", "1.234,5", "one thousand two hundred thirty four point five"),
    ("date", "my", "3/24", "March twenty twenty four"),
    ("date", "ym", "2024/3", "March twenty twenty four"),
    ("date", "ymd", "24-03-04", "March fourth, twenty twenty four"),
    ("date", "yyyymmdd", "19990304", "March fourth, nineteen ninety nine"),
    ("date", "dm", "3.4", "the third of April"),
    ("date", "m", "3", "March"),
    ("date", "d", "3", "third"),
    ("date", "y", "1066", "ten sixty six"),
    ("fraction", "", "3/4", "three quarters"),
    ("telephone", "", "5551234", "five five five,? one two three four"),
    ("date", "ydm", "2016-12-10", "October twelfth, twenty sixteen"),
    ("date", 'ymd" detail="1', "1960-09-10", "the tenth of September,? nineteen sixty"),
    ("date", "", "????0922", "September twenty second"),
    ("digits", "", "1.5", "one point five"),
    ("verbatim", "", "a.b", "A dot B"),
    ("ordinal", "", " 1st ", " first "),
    ("fraction", "", "3+1/2", "three and a half"),
    ("fraction", "", "9/11", "nine elevenths"),
    ("unit", "", "1/2inch", "(one half|half an) inch"),
    ("unit", "", "10 foot", "ten feet"),
    ("telephone", "", "2025550112x345", "two (oh|zero) two, .* extension three four five"),
    ("duration", "h:m", "5:30", "five hours and thirty minutes"),
    ("duration", "ms", "01:18", "one minute and eighteen seconds"),
    ("duration", "s.ms", "1.250", "one second and two hundred fifty milliseconds"),
    ("duration", "", "02:00:01", "two hours and one second"),
    ("time", "", "1'21\"", "one minute and twenty one seconds"),
    ("time", 'hms24" detail="2', "14:30", "two thirty P.?M"),
    ("time", 'hms12" detail="1', "2:30pm", "fourteen thirty"),
]
LEFT = [
    '<say-as interpret-as="date">week 5?</say-as>',
    '<say-as interpret-as="date" format="m">13</say-as>',
    '<say-as interpret-as="duration" format="h:m">1:02:03</say-as>',
    '<say-as interpret-as="time">25:99</say-as>',
    '<say-as interpret-as="currency">42</say-as>',
    '<say-as interpret-as="cardinal">4<break/>2</say-as>',
    '<say-as interpret-as="cardinal"/>',
    f'<say-as interpret-as="cardinal">{"1 " * 300}</say-as>',
    '<lookup ref="a">5 <s>6</s></lookup>',
    '<x:y>5</x:y>',
    '<m xmlns="urn:m"><n>5</n></m>',
]
SPEC = Path("/usr/share/doc/cmark-gfm/spec.txt.gz")


class Markup(CommandTest):
    def markdown(self, text, *flags):
        return self.output("speak", "--markup=markdown", *flags, stdin=text).strip("\n")

    def ssml(self, text, *flags):
        return self.output("speak", "--markup=ssml", *flags, stdin=text).rstrip("\n")

    def test_markdown(self):
        for written, spoken in MARKDOWN + MARKS:
            with self.subTest(written):
                self.assertEqual(self.markdown(written), spoken)

    def test_formulas(self):
        for written, spoken in FORMULAS:
            for form in "So $%s$ holds", r"So \( %s \) holds":
                with self.subTest(written):
                    self.assertEqual(self.markdown(form % written), f"So {spoken} holds")
        for form in "$$\n%s\n$$", "\\[\n%s\n\\]", "```math\n%s\n```":
            self.assertEqual(self.markdown(form % "- a\n+ b"), "minus a plus b.")

    def test_prices_and_escapes_are_no_formulas(self):
        for text in NO_FORMULAS:
            self.assertEqual(self.markdown(text) + "\n", self.output("speak", stdin=text))
        self.assertEqual(self.markdown(r"\[see below\]"), "[see below]")

    def test_a_formula_of_any_depth_keeps_its_operand(self):
        for opener in "(", "{", r"\sqrt{", "x^{", r"\sin ", "f(", r"\frac{1}{":
            self.assertRegex(self.markdown(rf"\({opener * 200}q\)"), r"\bq\b")

    def test_marks_and_formulas_in_other_languages(self):
        text = "❌ X\n\n⭐⭐\n\n$x^2$\n```\na\n```"
        for tag, spoken in (("de-AT", "Nein: X. zwei Sterne. x Quadrat Codeblock."),
                            ("ru", "Нет: X. две звезды. x в квадрате Блок кода."),
                            ("zh", "否: X. 两颗星. x的平方 代码块.")):
            self.assertEqual(" ".join(self.markdown(text, "-l", tag).split()), spoken)

    def test_no_language_gets_english_or_loses_a_mark(self):
        text = "❌ 1\n- [x] 2\n\n⭐⭐⭐\n\n~~5 €~~ 3 €\n\n$\\frac{a}{b} = \\sqrt{x^2}$\n```\na\n```"
        english = re.compile(r"(?i)\b(code block|done|yes|stars|now|over|equals|root|squared)\b")
        for line in self.output("languages", "--json").splitlines():
            language = json.loads(line)
            if "speak" in language["steps"] and not re.match(r"en\b", language["tag"]):
                with self.subTest(language["tag"]):
                    said = self.markdown(text, "-l", language["tag"])
                    self.assertNotRegex(said, english)
                    self.assertRegex(said, r"^(❌|[^:\n]+:) ")

    def test_every_row_of_words_has_a_documented_key(self):
        manual = (ROOT / "grammars/markup-words.md").read_text("utf-8")
        keys = set(re.findall(r"`([a-z-]+)`", manual))
        for path in ROOT.glob("lang/*/markup.tsv"):
            for row in path.read_text("utf-8").splitlines():
                if row and not row.startswith("#"):
                    self.assertIn(row.split("\t")[0].split()[0], keys, path)
                    self.assertEqual(row.count("\t"), 1, path)

    def test_words_of_your_own(self):
        (self.dir / "mine").mkdir()
        self.file("mine/en.markup", "\ufeff# mine\r\nno\tnope\r\n\r\npower 2\t{1} {1} square\r\n")
        self.assertEqual(self.markdown("❌ $x^2 y^3$", "--packs=mine"), "Nope: x square y cubed.")
        for rows, problem in ("\nno nope\n", ":2: expected a key"), (b"no\t\xe9", ":1: .*UTF-8"):
            self.file("mine/en.markup", rows)
            self.assertRegex(self.message("speak", "--markup=markdown", "--packs=mine", "-t", "a",
                                          status=1), "en.markup" + problem)

    @unittest.skipUnless(shutil.which("cmark-gfm") and SPEC.exists(), "cmark-gfm is not installed")
    def test_the_examples_of_gfm_agree_with_cmark_gfm(self):
        out = subprocess.run(
            [sys.executable, ROOT / "tools/compare_markdown.py", "--sayso", BUILD / "sayso", SPEC],
            stdout=subprocess.PIPE, encoding="utf-8", check=True, timeout=HANG_SECONDS).stdout
        total, agree = map(int, re.findall(r"\d+", out)[:2])
        self.assertGreater(agree, 600)
        self.assertLessEqual(total - agree, 29)  # of the kinds that docs/reference/markup.md lists

    def test_say_as(self):
        for kind, form, written, spoken in SAY_AS:
            with self.subTest(written):
                text = f'<say-as interpret-as="{kind}" format="{form}">{written}</say-as>'
                self.assertRegex(self.ssml(text), f"^{spoken}$")

    def test_what_no_rule_can_obey_is_left_for_the_voice(self):
        for text in LEFT:
            self.assertEqual(self.ssml(f"<speak>1 {text} 2</speak>"),
                             f"<speak>one {text} two</speak>")

    def test_a_manner_of_speaking_is_read_and_googles_language_obeyed(self):
        form = '<amazon:effect>%s <voice language="de">%s</voice></amazon:effect>'
        self.assertEqual(self.ssml(form % (2, 2)), form % ("two", "zwei"))

    def test_a_line_break_in_ssml_is_a_space(self):
        self.assertEqual(self.ssml("<speak>\n  It cost $5 \r\n  million.\n  Take 2\n3\n</speak>"),
                         "<speak>\n  It cost five million dollars.\n  Take two\nthree\n</speak>")
