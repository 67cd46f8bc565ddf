"""The pages of `score` and `corpus`, in Chromium."""
import json
import os
import re
import shutil
import unittest
from urllib.parse import unquote

from harness import CommandTest

# Each test's script runs after the page's own, and calls see() with what it finds.
PROBE = r"""<script>{
const seen = {};
const see = (name, value) => seen[name] = value;
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(element => element.textContent);
const click = label => all("button").find(button => button.textContent === label).click();
const set = (id, event, change) =>
    Object.assign(document.getElementById(id), change).dispatchEvent(new Event(event));
const light = colour => colour.match(/[\d.]+/g).slice(0, 3)
    .map(n => ((n / 255 + .055) / 1.055) ** 2.4)
    .reduce((sum, n, i) => sum + n * [.2126, .7152, .0722][i], .05);
document.documentElement.style.width = "320px";
see("overflowing", all("main *").filter(e => e.getBoundingClientRect().right > 320).length);
see("tooltips or markup", all("main [title], main img, main i").length);
see("contrast", light(getComputedStyle(document.body).backgroundColor) /
    light(getComputedStyle(all(".dim")[0]).color));
%s
document.title = encodeURIComponent(JSON.stringify(seen)).replaceAll("'", "%%27");
}</script>"""
MARKUP = "</script><img src=x> <!-- <i>x</i>"


class PageTest(CommandTest):
    def look(self, script):
        if not shutil.which("chromium"):
            raise unittest.SkipTest("Chromium is not installed")
        page = self.file("probe.html", (self.dir / "page.html").read_text("utf-8") + PROBE % script)
        out, _ = self.call(
            "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
            "--disable-background-networking", "--disable-component-update",
            *["--no-sandbox"] * (os.geteuid() == 0), f"--user-data-dir={self.dir}/profile",
            "--dump-dom", page.as_uri(), program="chromium")
        seen = json.loads(unquote(re.search("<title>(.*)</title>", out)[1]))
        self.assertEqual((seen.pop("overflowing"), seen.pop("tooltips or markup")), (0, 0))
        self.assertGreater(seen.pop("contrast"), 4.5)
        return seen


class ScorePage(PageTest):
    def score(self, sides, *flags):
        for name, lines in sides.items():
            self.file(name, "".join(f"{line}\n" for line in lines))
        self.output("score", *sides, "--format", "text", "--html", "page.html", *flags)

    def test_it_ranks_systems_and_lists_their_errors(self):
        rest = [MARKUP, "w" * 200] + ["the concatenated end"] * 30
        self.score({"ref": ["the cat paid $15", "a grey hen", *rest],
                    "worse": ["the hat paid fifty dollars", "a red pen", *rest[:2]] + ["end"] * 30,
                    "better": ["the cat paid fifty dollars", "a gray hen", *rest]})
        self.assertEqual(self.look("""
            see("verdict", texts(".verdict")[0].replace(/ by [^,]*| \\(.*/g, ""));
            see("ranking", texts("#ranking button"));
            see("worst of the best", texts(".reference")[0]);
            click("spellings");
            see("forgiven", texts(".wanted bdi"));
            click("worse");
            click("money");
            see("class", texts(".wanted bdi"));
            click("hen → pen");
            see("confusion", texts(".hypothesis"));
            click("Show all");
            set("search", "input", {value: "CAT"});
            see("whole words", [texts(".reference"), texts(".reference mark")]);
            set("search", "input", {value: "<i>"});
            see("markup", texts(".reference"));"""), {
                "verdict": "better beats worse, which is unlikely to be chance",
                "ranking": ["better", "worse"], "worst of the best": "the cat paid $15",
                "forgiven": ["grey", "gray"], "class": ["fifteen", "fifty"],
                "confusion": ["a red pen"], "whole words": [["the cat paid $15"], ["cat"]],
                "markup": [MARKUP]})

    def test_direction_follows_the_language(self):
        self.score({"ref": ["iPhone Pro Max جديد", "ok"], "hyp": ["iPhone جديد", "ok"]}, "-l", "ar")
        self.assertEqual(self.look('see("dir", all(".reference, .alignment").map(e => e.dir));'),
                         {"dir": ["rtl", "rtl", "ltr"]})

    def test_a_meeting_has_its_recordings(self):
        self.file("a.stm", "m 1 ann 0 1 yes no\n")
        self.file("b.stm", "m 1 x 0 1 yes\n")
        self.output("score", "a.stm", "b.stm", "--metrics", "cpwer", "--html", "page.html")
        self.assertEqual(self.look('see("chart", texts(".chart > span"));'),
                         {"chart": ["recording", "", "cpWER", "m", "50.00"]})


class CorpusPage(PageTest):
    def test_it_explains_repairs_and_lists_every_character(self):
        rare = "".join(map(chr, range(0x4E00, 0x4F00)))
        self.file("in.txt", f"cafe\u0301\n{rare}\n{MARKUP}\x1b{'.' * 300}\n")
        self.call("corpus", "--steps=clean", "--max-length=299", "in.txt", "-o", "out",
                  "--report=page.html")
        seen = self.look('see("groups", texts(".group")); see("tiles", texts(".tiles bdi"));')
        self.assertRegex(seen["groups"][0], r"^nfc .*standard encoding.*U\+0065 U\+0301 → U\+00E9")
        self.assertIn(f"--max-length.{MARKUP}<U+001B>", seen["groups"][1])
        self.assertLessEqual(set(rare), set(seen["tiles"]))
