"""speak says the value that was written, in every language.

The test makes each value and writes it in several ways. What it expects to hear is the numeral
alone, which test_speak.c holds against ICU's spelling, so no rule of a grammar judges itself.
SAYSO_SEED picks other values.
"""
import json
import os
import random
import re
import unittest

from harness import CommandTest

SPACES = " \u00a0\u2009\u202f"
MINUSES = "-−–"


def letters(text):
    return re.sub(r"[\s,.:…–-]", "", text)


class Values(CommandTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(int(os.environ.get("SAYSO_SEED", "1")))
        languages = map(json.loads, self.output("languages", "--json").splitlines())
        self.tags = [language["tag"] for language in languages
                     if language["coverage"] in ("full", "basic")]
        self.assertGreater(len(self.tags), 90)

    def say(self, tag, texts):
        lines = "".join(f"… {text} …\n" for text in texts)
        said = self.output("speak", "-l", tag, stdin=lines)
        return [line.strip("… ") for line in said.splitlines()]

    def assert_apart(self, pairs):
        for tag in self.tags:
            said = self.say(tag, [text for pair in pairs for text in pair])
            alike = [(pair, one) for pair, one, other in zip(pairs, said[::2], said[1::2])
                     if letters(one) == letters(other)]
            with self.subTest(tag):
                self.assertEqual(alike, [])

    def test_thousands_are_one_number_however_they_are_grouped(self):
        values = [self.random.randrange(2, 1000) * 1000 for _ in range(3)]
        values += [self.random.randrange(2, 10) * 10**6 + self.random.randrange(10**6)]
        cases = [(value, f"{value:,}".replace(",", mark)) for value in values
                 for mark in SPACES + ("," if value > 10**6 else "")]
        odd = self.random.randrange(11, 100) * 1000 + self.random.randrange(100, 1000)
        cases += [(odd, f"{odd:,}".replace(",", mark)) for mark in SPACES[1:]]
        for tag in self.tags:
            numerals = self.output("number", "-l", tag, stdin="".join(f"{v}\n" for v, _ in cases))
            said = self.say(tag, [text for _, text in cases])
            with self.subTest(tag):
                self.assertEqual([*map(letters, said)], [*map(letters, numerals.splitlines())])

    def test_no_minus_is_lost(self):
        a, b = self.random.sample(range(2, 10), 2)
        amounts = [f"{a}", f"{a}{b}", f"0.{a}", f"0,{a}", f".{a}", f"{a} °C", f"{a},{b} kg",
                   f"{a}%", f"${a}", f"{a}.{b}0 €", f"{a}k", f"{a}.{b}M", "¾", f"{a} 1/2",
                   f"{a}00 000"]
        self.assert_apart([(sign + amount, amount) for sign in MINUSES for amount in amounts]
                          + [(f"10^-{a}", f"10^{a}"), ("10⁻⁴", "10⁴"), (f"{a}e-{b}", f"{a}e{b}")])

    def test_a_typed_dash_is_no_minus(self):
        for tag in self.tags:
            dashed, plain = self.say(tag, ["--7 km", "7 km"])
            with self.subTest(tag):
                self.assertEqual(dashed, "--" + plain)

    def test_no_mark_is_lost(self):
        a, b, c = self.random.sample(range(2, 10), 3)
        self.assert_apart([(f"{a}{mark}{b}{unit}", f"{a} {b}{unit}")
                           for mark in ".," for unit in ("", " mg", "%", " €")]
                          + [(f".{a}", f"{a}"), (f"{a}.0{b}", f"{a}.{b}"), (f"{a}²", f"{a} 2"),
                             (f"{a},0{b} €", f"{a},{b}0 €"), (f"{a} − {c}", f"{a} {c}")])

    def test_no_mark_is_left_between_two_numbers_in_silence(self):
        a, b, c = self.random.sample(range(2, 10), 3)
        tokens = [f"{a}{one}{b}{other}{c}" for one in ".,:/" for other in ".,:/"]
        tokens += [f"{a}{b}{mark}{c}{a}{b}{c}" for mark in ".,:/"]
        tokens += [f"1.{a}00,{b}", f"1,{a}00.{b}"]
        for tag in self.tags:
            lines = self.output("speak", "-l", tag, "--json", stdin="\n".join(tokens)).splitlines()
            said = self.say(tag, tokens)
            with self.subTest(tag):
                self.assertEqual([text for text in said if re.search(r"\w\.\w", text)], [])
                self.assertEqual([text for text, line in zip(said, lines) if
                                  re.search(r"\w[,:/]\w", text) and "last_resort" not in line], [])

    def test_every_field_of_a_time_and_a_date_is_heard(self):
        hour, day, month = (self.random.randrange(*r) for r in ((13, 23), (13, 28), (1, 12)))
        minute, year = self.random.randrange(11, 59), self.random.randrange(1901, 2030)
        time, date = "{}:{:02}".format, "{}-{:02}-{}".format
        self.assert_apart([(time(hour, minute), other) for other in (
            time(hour + 1, minute), time(hour, minute + 1))
        ] + [(date(year, month, day), other) for other in (
            date(year + 1, month, day), date(year, month + 1, day), date(year, month, day + 1))])


if __name__ == "__main__":
    unittest.main()
