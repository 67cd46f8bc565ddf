"""The shape of the project: what uses what, what the libraries export, and `make run`."""
import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from harness import BUILD, ROOT, CommandTest

# A folder uses only those before it.
LAYERS = {
    "core": "text host pack script lexicon rules speak write lattice steps markup pipeline alone",
    "toolkit": "io formats corpus model score scrub transliterate respell match parse registry",
    "compiler": "base openfst cldr syntax fst pack script .",
}
ORDER = [(part, folder) for part, folders in LAYERS.items() for folder in folders.split()]
USERS_OF_THE_HEADER = ["cli", "python"]
# The parts of C11's library that need no files, threads or locale.
STANDARD_C = set("""abs bsearch calloc free malloc qsort realloc strtol strtoll strtoul strtoull
    fabs floor llround log lround pow snprintf vsnprintf memchr memcmp memcpy memmove memset
    strchr strcmp strcpy strcspn strlen strncmp strpbrk strrchr strspn strstr""".split())


def place_of(path):
    """("core", "text") for core/text/buf.c, and ("compiler", ".") for compiler/main.c."""
    return path.parts[0], path.parts[1] if len(path.parts) > 2 else "."


def may_use(user, used):
    if user[0] == "systems":
        return used[0] == ".." or used == ("toolkit", "io")
    if user[0] in USERS_OF_THE_HEADER or used[0] in USERS_OF_THE_HEADER:
        return used[0] == user[0]
    return ORDER.index(used) <= ORDER.index(user)


def symbols(*args):
    listing = subprocess.run(["nm", *args], check=True, capture_output=True, text=True).stdout
    return {fields[-1] for line in listing.splitlines() if len(fields := line.split()) > 1}


class Project(CommandTest):
    maxDiff = None

    def test_includes_run_one_way(self):
        uses = [(path.relative_to(ROOT / "src"), Path(header))
                for path in ROOT.glob("src/*/**/*.*") if path.suffix in (".c", ".cc", ".h", ".def")
                for header in re.findall(r'^#\s*include "((?!data/).*/.*)"',
                                         path.read_text("utf-8"), re.M)]
        self.assertGreater(len(uses), 500)
        self.assertEqual([f"{path} includes {header}" for path, header in uses
                          if not may_use(place_of(path), place_of(header))], [])

    def test_symbols_run_one_way(self):
        objects = {source.relative_to(ROOT / "src"): compiled
                   for source in [*ROOT.glob("src/*/**/*.c"), *ROOT.glob("src/*/**/*.cc")]
                   if (compiled := BUILD / "obj" / source.relative_to(ROOT / "src")
                       .with_suffix(".o")).exists()}
        homes = defaultdict(list)
        for source, compiled in objects.items():
            for name in symbols("-g", "--defined-only", compiled):
                homes[name].append(source)
        # These two ways across are declared: the public header, and what the core asks of its host.
        asked = symbols("-g", "--defined-only", objects[Path("core/alone/host.c")])
        uses = [(source, name) for source, compiled in objects.items()
                for name in symbols("-u", compiled) & homes.keys() - asked
                if not (source.parts[0] in USERS_OF_THE_HEADER and name.startswith("sayso_"))]
        self.assertGreater(len(uses), 500)
        self.assertEqual([f"{source} uses {name} of {homes[name][0]}" for source, name in uses
                          if not any(may_use(place_of(source), place_of(home))
                                     for home in homes[name])], [])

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

    def test_the_core_needs_only_standard_c_and_its_three_libraries(self):
        archive = BUILD / "libsayso-core.a"
        exported = symbols("-g", "--defined-only", archive)
        self.assertIn("sayso_options_add_file", exported)
        self.assertEqual([name for name in exported if not name.startswith("sayso_")], [])
        used = symbols("-u", archive)
        self.assertIn("free", used)
        # What starts with _ is the compiler's own.
        self.assertEqual({name for name in used - STANDARD_C
                          if not name.startswith(("pcre2_", "utf8proc_", "XML_", "_"))}, set())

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
