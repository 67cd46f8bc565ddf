"""gcc 14, and what a newer ICU does to a grammar's words."""
import shutil

from harness import ROOT, CommandTest
from toolchains import GRAMMAR, Toolchain


class Gcc(Toolchain, CommandTest):
    name = "gcc"
    settings = {"CC": "x86_64-conda-linux-gnu-gcc", "CXX": "x86_64-conda-linux-gnu-g++"}

    def test_it_is_gcc_14(self):
        self.assertRegex(self.comment("obj/cli/main.o"), r"GCC: .* 14\.")

    def names(self, tag, compiler, *flags):
        """What it says for each kept name, what is kept, and the compiler's messages."""
        rows = [line.split("\t") for line in
                (ROOT / f"data/cldr/{tag}.tsv").read_text("utf-8").splitlines()[1:]]
        rows = [row for row in rows if row[1]]
        self.file("names.sayso", GRAMMAR.format(tag, "".join(
            f"  {i} -> {{cldr {row[0]}}}\n" for i, row in enumerate(rows))))
        _, messages = self.call("names.sayso", "-o", "p", *flags, program=compiler)
        said = self.output("speak", "--no-clean", "--pack", "p", program=self.sayso,
                           stdin="".join(f"{i}\n" for i in range(len(rows))))
        return said.splitlines(), [row[1] for row in rows], messages

    def test_a_newer_icu_changes_no_kept_name_and_warns_of_any_other(self):
        # A compiler that stands apart finds data/cldr only where it is told to look.
        compiler = shutil.copy(self.build / "sayso-compile", self.file("a/b/c", "").parent)
        n_changed = 0
        for tag in "en", "am", "kn", "ml", "ta", "te", "fa":
            said, kept, messages = self.names(tag, compiler, "-I", ROOT)
            self.assertEqual((said, messages), (kept, ""))
            said, kept, messages = self.names(tag, compiler)
            for name in (new for new, old in zip(said, kept) if new != old and not new.isdigit()):
                self.assertIn(f'so it is "{name}" from CLDR', messages)
                n_changed += 1
        self.assertGreater(n_changed, 0)
