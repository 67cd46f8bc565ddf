"""Commands, flags, help and exit statuses."""
import json
import re
import shutil

from harness import SAYSO, CommandTest, read_page


class Usage(CommandTest):
    def test_version(self):
        self.assertRegex(self.output("--version"), r"^sayso \d+\.\d+\.\d+\n$")

    def test_every_command_has_help_and_is_in_the_manual(self):
        commands = self.commands()
        self.assertIn("speak", commands)
        manual, flags = read_page("cli.md"), read_page("flags.md")
        for command in commands:
            text = self.output(*command.split(), "--help")
            self.assertEqual(self.output("help", *command.split()), text)
            self.assertIn(f"sayso {command}", text.split("Examples:\n")[1])
            self.assertTrue(re.search(f"(`|sayso ){command}\\b", manual), command)
            for flag in re.findall(r"^  (?:-\w,|   ) --(?:\[no-\])?([\w-]+)", text, re.M):
                self.assertTrue(re.search(f"`--(no-)?{flag}[ `]", flags), flag)

    def test_help_groups_the_commands_by_job(self):
        groups = dict(re.findall(r"^(\w.*):\n((?:  .*\n)+)", self.output("--help"), re.M))
        self.assertEqual([line.split()[0] for line in groups["Score a recognizer"].splitlines()],
                         ["score", "audit"])
        self.assertEqual(len(groups["Examples"].splitlines()), len(groups) - 1)

    def test_help_leads_with_a_few_flags_that_the_command_takes(self):
        for command in set(self.commands()) - {"compile"}:
            with self.subTest(command):
                text = self.output(*command.split(), "--help")
                flag = re.compile(r"^  (?:-\w,|   ) (--[\w-]+)", re.M)
                common = flag.findall(text.split("Common flags:\n")[1].split("\n\n")[0])
                self.assertIn(len(common), range(2, 9))
                for name in common:
                    self.assertEqual(flag.findall(text).count(name), 1)
                    self.assertNotIn("does not use", self.message(
                        *command.split(), f"{name}=true", "--no-such-flag", status=2))

    def test_help_lists_only_the_flags_that_a_command_uses(self):
        self.assertIn("-j, --threads N", self.output("speak", "--help"))
        self.assertNotIn("--threads", self.output("test", "--help"))

    def test_forms_of_a_flag(self):
        for flags in (["-t", "$5"], ["-t$5"], ["--text", "$5"], ["--text=$5"],
                      ["--json", "--no-json", "-j1", "-l", "en", "-t", "$5"]):
            self.assertEqual(self.output("speak", *flags), "five dollars\n")

    def test_a_value_may_look_like_a_flag(self):
        self.assertEqual(json.loads(self.output("speak", "--json", "-t", "--help"))["input"],
                         "--help")

    def test_two_dashes_end_the_flags(self):
        self.file("--json", "$5\n")
        self.assertEqual(self.output("speak", "--", "--json"), "five dollars\n")

    def test_wrong_usage_says_what_is_wrong(self):
        for args, expected in (
                ([], "sayso --help"),
                (["spaek"], 'did you mean "speak"'),
                (["xylophone"], "sayso --help"),
                (["-t", "hello"], "a command comes before"),
                (["speak", "--jsno"], "did you mean --json"),
                (["speak", "-json"], "did you mean --json"),
                (["speak", "--language=en"], "did you mean --lang"),
                (["speak", "--no-lang"], "no flag --no-lang"),
                (["speak", "-Z"], "no flag -Z"),
                (["speak", "-l"], "-l needs a value"),
                (["speak", "--invalid", "ignore"], "error|replace"),
                (["speak", "--json=maybe"], "true|false"),
                (["speak", "-j", "0"], "whole number"),
                (["speak", "-j", "2x"], "whole number"),
                (["speak", "--spans"], "does not use --spans"),
                (["test", "-j", "2"], "does not use -j")):
            with self.subTest(args):
                self.assertIn(expected, self.message(*args, status=2))

    def test_an_unknown_language_names_the_known_ones(self):
        self.assertRegex(self.message("speak", "-l", "tlh", "-t", "5", status=2), r"\ben\b")

    def test_a_missing_file_that_looks_like_text_suggests_the_flag(self):
        for text in ("It costs $5.", "42", "3/4", "Hello"):
            self.assertIn(" -t ", self.message("speak", text, status=1))
        for path in ("notes.txt", "my notes.txt", "data/input"):
            self.assertEqual(self.message("speak", path, status=1),
                             f"sayso: cannot read {path}: No such file or directory\n")


class Languages(CommandTest):
    def test_the_table_and_the_json_list_the_same_languages(self):
        rows = [json.loads(line) for line in self.output("languages", "--json").splitlines()]
        table = self.output("languages").splitlines()[1:]
        self.assertEqual([row["tag"] for row in rows], [line.split()[0] for line in table])
        self.assertIn("en", [row["tag"] for row in rows])

    def test_a_grammar_serves_a_tag_that_starts_otherwise(self):
        for tag in ("no", "no-NO"):
            self.assertEqual(self.output("speak", "-l", tag, "-t", "5"), "fem\n")

    def test_one_language_shows_its_classes_and_styles(self):
        english = json.loads(self.output("languages", "-l", "EN", "--json"))
        self.assertIn("speak", english["steps"])
        self.assertIn("money", english["classes"])
        taiwan = json.loads(self.output("languages", "-l", "zh-TW", "--json"))
        self.assertIn("zh-TW", taiwan["serves"])
        details = self.output("languages", "-l", "en")
        self.assertIn("money", details)
        for name, values in english["styles"].items():
            self.assertIn(f"{name}={'|'.join(values)}", details)

    def test_an_unknown_language_or_an_operand_is_wrong_usage(self):
        self.assertIn("tlh", self.message("languages", "-l", "tlh", status=2))
        self.assertIn("takes only flags", self.message("languages", "en", status=2))


class Compile(CommandTest):
    def setUp(self):
        super().setUp()
        (self.dir / "bin").mkdir()
        self.copy = shutil.copy(SAYSO, self.dir / "bin")

    def fake_compiler(self, folder):
        script = f"#!/bin/sh\nprintf '%s\\n' {folder} \"$@\"\nexit 7\n"
        self.file(f"{folder}/sayso-compile", script).chmod(0o755)

    def compile(self, *args, status=7):
        return self.call("compile", *args, program=self.copy, status=status,
                         env={"PATH": str(self.dir / "path")})

    def test_the_compiler_beside_sayso_gets_the_arguments_unchanged(self):
        self.fake_compiler("bin")
        self.fake_compiler("path")
        args = ["my $HOME; *.grammar", "-o", "", "--other"]
        self.assertEqual(self.compile(*args)[0].splitlines(), ["bin", *args])

    def test_the_path_is_searched_next(self):
        self.fake_compiler("path")
        self.assertEqual(self.compile("a")[0], "path\na\n")

    def test_a_missing_compiler_is_named(self):
        self.assertIn("cannot find sayso-compile", self.compile("a", status=1)[1])
