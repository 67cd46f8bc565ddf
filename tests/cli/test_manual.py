"""The manual: its examples give what it shows, its links lead somewhere, its flags are current."""
import re
import sys
from pathlib import Path

from harness import ROOT, CommandTest, read_page

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
# These need a compiler, a voice or a cluster, and have tests of their own.
RUN_ELSEWHERE = {"c.md", "tts.md", "spark.md"}
FENCED = re.compile(r"^(`{3,}).*?^\1$", re.M | re.S)


def anchors(path: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", path.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(CommandTest):
    def test_every_console_example_gives_what_is_shown(self):
        pages = [page.name for page in PAGES[1:]
                 if "```console" in page.read_text("utf-8") and page.name not in RUN_ELSEWHERE]
        self.assertGreater(len(pages), 10)
        for page in pages:
            with self.subTest(page):
                self.setUp()
                (self.dir / "tests").symlink_to(ROOT / "tests")
                self.check_manual(page, more_than=0)

    def test_every_link_leads_to_a_file_and_a_heading(self):
        links = [(page, *link) for page in [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"]
                 for link in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(
                     r"`[^`]*`", "", FENCED.sub("", page.read_text("utf-8"))))]
        self.assertGreater(len(links), 80)
        for page, name, anchor in links:
            with self.subTest(f"{page.name}: {name}#{anchor}"):
                target = page.parent / name if name else page
                self.assertTrue(target.exists())
                self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_tables_of_flags_are_current(self):
        made = self.output(ROOT / "tools/flag_tables.py", program=sys.executable)
        self.assertTrue(made == read_page("flags.md"), "run `make flags`")
