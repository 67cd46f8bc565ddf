"""parse, and its layered lexicons."""
import itertools
import json
import unittest

from harness import ROOT, CommandTest

HOME = ROOT / "examples/home.lexicon"


class ParseTest(CommandTest):
    def lexicon(self, *layers, language="en"):
        return self.file("my.lexicon", f"version 1\nlanguage {language}\n" + "".join(
            f"layer l{i}\n{rules}\n" for i, rules in enumerate(layers)))

    def check(self, lexicon, cases):
        out = self.output("parse", "-m", lexicon, stdin="\n".join(cases) + "\n")
        self.assertEqual(dict(zip(cases, out.splitlines())), cases)

    def test_every_wording_gives_one_command(self):
        self.check(HOME, {" ".join(parts): "lamp.on(duration=25 min, room=living room)"
                          for parts in itertools.product(
            ["", "Please,", "could you"], ["turn on", "SWITCH  ON", "fire up"],
            ["the lounge lights", "living-room lamp", "the light in my sitting room"],
            ["for 25 min", "for 25mins.", "for twenty five minutes", "for twenty-five minutes!"])})

    def test_digits_and_words_give_one_value(self):
        groups = {"timer.set(duration=5 min)": ["set a 5-minute timer", "set a five minute timer"],
                  "timer.set(duration=90 s)": ["set timer for 90 s", "set ninety second timer"],
                  "alarm.set(time=7:30)": ["wake me at 7:30", "wake me up at seven thirty"],
                  "heat.set(degrees=-5)": ["set heating to -5°", "set heating to minus five"],
                  "heat.set(degrees=21.5)": ["set heating to 21.5",
                                             "set heating to twenty one point five degrees"],
                  "heat.set(degrees=1984)": ["set heating to 1984", "set heating to 1,984"],
                  "lamp.dim(level=50%, room=hall)": ["dim hall light to 50%",
                                                     "dim hall light to fifty percent"]}
        self.check(HOME, {text: want for want, texts in groups.items() for text in texts})

    def test_it_never_guesses(self):
        self.check(HOME, {
            "lights off in the attic or cellar": "unknown: attic, or, cellar",
            "don't turn on the hall light": 'unknown: "don\'t"',
            "kitchenette lights on": "unknown: kitchenette",
            "hall lights": "no match", "hall lights on off": "no match", "please": "no match",
            "": "", "打开厨房的灯": "lamp.on(room=kitchen)", "打开阁楼的灯": "unknown: 阁楼",
            "kill the hall light and then play The Way, please":
                "lamp.off(room=hall); music.play(title=The Way)",
            'play x"); lamp.on(room=hall': 'music.play(title="x\\"); lamp.on(room=hall")'})

    def test_numbers_without_spaces(self):
        if "zh" not in self.output("languages").split():
            raise unittest.SkipTest("built without zh")
        lexicon = self.lexicon("WAIT = 等\nMIN = 分钟\n<n> = @cardinal", "wait = WAIT <n> MIN",
                               language="zh")
        self.check(lexicon, dict.fromkeys(["等二十五分钟", "等25分钟", "等 ２５ 分钟"], "wait(n=25)"))

    def test_templates_units_and_phrases_of_several_meanings(self):
        self.check(self.lexicon(
            "ignore = in\nIN = in\nBY = by | \\#  # a comment\nGO = go\n<n> = @cardinal\n"
            "<far> = @measure km\n<colour> = orange\n<fruit> = orange\n  | pear",
            "<size> = <w:n> BY <h:n> -> <w>x<h>",
            "crop = <size>\ngo = GO (<far> | IN <n>)\neat = <colour> <fruit>"), {
            "3 # four": "crop(size=3x4)", "go in 3": "go(n=3)", "in go in 5 km": "go(far=5 km)",
            "go five kilometers": "go(far=5 km)", "go 5 kg": "unknown: kg",
            "orange orange": "eat(colour=orange, fruit=orange)", "pear orange": "no match"})

    def test_a_sign_is_not_passed_over(self):
        self.check(self.lexicon("<n> = 5", "n = <n>"),
                   {"5!": "n(n=5)", "-5": "unknown: -5", ".5": "unknown: .5", "5%": "unknown: %",
                    "5.5": "unknown: 5.5"})

    def test_json_and_explain(self):
        layers = ["STOP (the) <room hall> LAMP", "STOP (the) <lamp hall>", "lamp.off(room=hall)"]
        flags = "parse", "-m", HOME, "-t", "kill the hall lights"
        self.assertEqual(json.loads(self.output(*flags, "--json")), {
            "input": "kill the hall lights", "output": layers[2], "unknown": [], "layers": layers,
            "commands": [{"command": "lamp.off", "slots": {"room": "hall"}}]})
        self.assertIn(f"\n  2 things: {layers[1]}\n", self.output(*flags, "--explain"))

    def test_a_lexicon_as_windows_saves_it(self):
        text = HOME.read_text("utf-8").replace("\n", " \r\n").replace("   ", "\t")
        self.check(self.file("w.txt", text.encode("utf-16")),
                   {"kill the hall lights": "lamp.off(room=hall)"})

    def test_faults_name_their_line(self):
        for first, last, words in [
                ("A = (a", "x = A", ":4: a ) is missing"),
                ("A = a |", "x = A", ":4: a wording is empty"),
                ("A a", "x = A", ":4: expected a rule"),
                ("<n> = @colour", "x = <n>", ':4: en cannot write the class "colour"'),
                ("<r> = a -> b\n<r> = a -> c", "x = <r>", ":5: line 4 gives the same wording"),
                ("A = a", "x = B", ":6: no earlier layer gives B"),
                ("<r> = a", "x = <r> <r>", ":6: two slots are called r"),
                ("A = a", "x = A\ny = A", ":7: line 6 gives the same wording"),
                ("A = " + "(a|a)" * 30, "x = A", ":4: the rules come to over")]:
            self.assertIn("my.lexicon" + words,
                          self.message("parse", "-m", self.lexicon(first, last), status=1))
        for content, words in ("version 2\n", "reads version 1"), ("a\tb\n", "not a lexicon"):
            self.assertIn(words, self.message("parse", "-m", self.file("x", content), status=1))
