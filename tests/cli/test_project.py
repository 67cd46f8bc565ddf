"""The shape of the project: what includes what, what the libraries export, and `make run`."""
import os
import re
import subprocess

from harness import BUILD, ROOT, CommandTest

# A folder includes only from those before it.
LAYERS = ["core", "toolkit", "compiler"]
USERS_OF_THE_HEADER = ["cli", "python"]


def symbols(*args):
    listing = subprocess.run(["nm", *args], check=True, capture_output=True, text=True).stdout
    return {fields[-1] for line in listing.splitlines() if len(fields := line.split()) > 1}


class Project(CommandTest):
    def test_includes_run_one_way(self):
        n_includes = 0
        for path in ROOT.glob("src/*/**/*.*"):
            folder = path.relative_to(ROOT / "src").parts[0]
            allowed = ([folder] if folder in USERS_OF_THE_HEADER
                       else LAYERS[:LAYERS.index(folder) + 1])
            for other in re.findall(r'^#\s*include "([^"/]+)/', path.read_text("utf-8"), re.M):
                self.assertIn(other, [*allowed, "data"], path)
                n_includes += 1
        self.assertGreater(n_includes, 0)

    def test_no_code_compares_a_tag_with_a_language(self):
        tags = "|".join(path.name for path in (ROOT / "lang").iterdir())
        test = re.compile(rf'(cmp|equals|options_is)\(.*(tag|lang|locale).*"({tags})"')
        self.assertTrue(test.search('if (strcmp(p->tag, "hi") == 0)'))
        for path in ROOT.glob("src/**/*.[ch]"):
            self.assertIsNone(test.search(path.read_text("utf-8")), path)

    def test_no_two_options_have_one_name(self):
        table = (ROOT / "src/core/text/option_table.def").read_text("utf-8")
        names = re.findall(r'^OPTION\("([^"]+)"', table, re.M)
        self.assertIn("lang", names)
        self.assertEqual({name for name in names if names.count(name) > 1}, set())

    def test_the_libraries_export_what_the_header_declares_and_no_more(self):
        header = (ROOT / "src/sayso.h").read_text("utf-8")
        declared = set(re.findall(r"^SAYSO_API [^(]*\b(sayso_\w+)\(", header, re.M))
        self.assertIn("sayso_run", declared)
        for args in (["-D", BUILD / "libsayso.so"], ["-g", BUILD / "libsayso.a"]):
            self.assertEqual(symbols("--defined-only", *args), declared)

    def test_the_library_neither_prints_nor_exits_nor_links_openfst(self):
        used = {name.split("@")[0] for name in symbols("-D", "-u", BUILD / "libsayso.so")}
        self.assertIn("free", used)
        self.assertEqual(used & {"exit", "_exit", "printf", "puts", "stdout", "stderr"}, set())
        self.assertEqual([name for name in used if name.startswith("_ZN3fst")], [])

    def test_make_run_passes_its_text_on_as_it_is(self):
        text = "It's $5, \"$(error no)\" `date` \\n; # $$ ${"
        self.file("sayso", '#!/bin/sh\nprintf "<%s>" "$@"\n').chmod(0o755)
        self.file("tools/install-packages.sh", "#!/bin/sh\n").chmod(0o755)
        out, _ = self.call("-f", ROOT / "Makefile", "run", "BUILD=.", "MAKE=true", f"TEXT={text}",
                           program="make", env={"PATH": os.environ["PATH"]})
        self.assertEqual(out, f"{text}\n<speak><-t><{text}>")
