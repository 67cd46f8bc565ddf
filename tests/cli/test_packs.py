"""Packs that are found in a folder, and the signatures of packs."""
import json

from harness import CommandTest


class Folder(CommandTest):
    def add(self, name, tag, word):
        (self.dir / "packs").mkdir(exist_ok=True)
        self.file("g.sayso", f"language {tag}\nrule a x\n  match 1\n  say {word}\n")
        self.output("compile", "g.sayso", "-o", f"packs/{name}")

    def speak(self, tag):
        return self.output("speak", "--packs", "packs", "-l", tag, "-t", "1").strip()

    def test_the_longest_tag_wins_and_then_the_folder(self):
        self.add("tpi.pack", "tpi", "wan")
        self.add("tpi-PG.pack", "tpi-PG", "wanpela")
        self.add("en.pack", "en", "mine")
        tags = "tpi", "tpi-AU", "TPI_pg", "en", "en-GB", "de"
        self.assertEqual(list(map(self.speak, tags)),
                         ["wan", "wan", "wanpela", "mine", "one", "eins"])

    def test_script_rules_are_found_too(self):
        self.add("tpi.pack", "tpi", "wan")
        self.file("s.sayso", "scripts tpi fold\nfold letters\n  q -> k\n")
        self.output("compile", "s.sayso", "-o", "packs/tpi.scripts")
        self.assertEqual(self.output("fold", "--packs", "packs", "-l", "tpi", "-t", "qa"), "ka\n")

    def test_a_missing_folder_or_a_misnamed_pack_is_refused(self):
        self.assertIn("nowhere", self.message("speak", "--packs", "nowhere", "-t", "1", status=1))
        self.add("de.pack", "tpi", "wan")
        self.assertIn("packs/de.pack is no grammar for",
                      self.message("speak", "--packs", "packs", "-l", "de", "-t", "1", status=2))

    def test_no_output_replaces_a_pack(self):
        self.add("en.pack", "en", "mine")
        self.file("a.txt", "1\n")
        self.message("speak", "--packs", "packs", "a.txt", "-o", "packs/en.pack", status=2)
        self.assertEqual(self.speak("en"), "mine")

    def test_a_scores_signature_tells_packs_apart(self):
        self.add("a.pack", "en", "wan")
        self.add("b.pack", "en", "tu")
        self.file("a.txt", "1\n")
        choices = ["--pack=packs/a.pack", "--pack=packs/b.pack", "-lde", "-lsv", "-len-GB"]
        signatures = [json.loads(self.output("score", "--json", choice, "a.txt", "a.txt"))
                      ["signature"] for choice in choices]
        self.assertEqual(len({each.split("pack:")[1][:8] for each in signatures}), len(choices))
