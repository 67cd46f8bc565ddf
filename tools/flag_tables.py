#!/usr/bin/env python3
"""Print docs/reference/flags.md, from the table of options. `make flags` runs this."""
import ast
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).resolve().parents[1] / "src/core/text/option_table.def"
TOKEN = re.compile(r'''"(?:\\.|[^"\\])*"|'.'|\w+|,''')
INTRODUCTION = """# Flags

<!-- Made from src/core/text/option_table.def by `make flags`. -->

`sayso COMMAND --help` lists one command's flags. `run` and `corpus` take those of every step."""
FILES, RULES = "Most commands", "Commands that use a language's rules"


class Option(NamedTuple):
    name: str
    letter: str | None
    argument: str | None
    fallback: str | None
    used_by: str
    help: str


def read_options() -> list[Option]:
    """With None for NULL and 0, the arguments of a row are a tuple in Python too."""
    rows = re.findall(r"^OPTION\((.*?)\)$", TABLE.read_text("utf-8"), re.M | re.S)
    return [Option(*ast.literal_eval(" ".join("None" if token in ("NULL", "0") else token
                                              for token in TOKEN.findall(row))))
            for row in rows]


def commands_of(option: Option) -> list[str]:
    return [name.replace("-", " ") for name in option.used_by.split() if name != "test"]


def heading_of(option: Option) -> str:
    commands = commands_of(option)
    if "*" in commands:
        return FILES
    return RULES if len(commands) > 3 else commands[0]


def row_of(option: Option) -> str:
    is_on = not option.argument and option.fallback == "true"
    flag = f"--{'no-' * is_on}{option.name} {option.argument or ''}".strip()
    letter = f"`-{option.letter}`, " if option.letter else ""
    meaning = f"do not {option.help}" if is_on else option.help
    if option.argument and option.fallback:
        meaning += f" (default: `{option.fallback}`)"
    heading, *others = commands_of(option)
    if others and heading == heading_of(option):
        meaning += f"; also for `{'`, `'.join(others)}`"
    cells = (cell.replace("|", "\\|") for cell in (f"{letter}`{flag}`", meaning))
    return f"| {' | '.join(cells)} |"


def main() -> None:
    tables: dict[str, list[str]] = defaultdict(list, {FILES: [], RULES: []})
    for option in read_options():
        if option.used_by:
            tables[heading_of(option)].append(row_of(option))
    print(INTRODUCTION)
    for heading, rows in tables.items():
        print(f"\n## {heading}\n\n| flag | meaning |\n|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
