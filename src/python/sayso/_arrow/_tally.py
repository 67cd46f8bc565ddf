"""Counts of rows that add up over the pieces of a job, and the summary that closes it."""
from __future__ import annotations

from dataclasses import dataclass, field

from .. import _native


def _counted(n: int, noun: str) -> str:
    return f"{n} {noun}{'s' * (n != 1)}"


def _visible(text: str) -> str:
    """A detail quotes the input, whose controls must not reach a terminal."""
    return "".join(c if c.isprintable() else f"<U+{ord(c):04X}>" for c in text)


@dataclass
class Tally:
    n_rows: int = 0
    n_changed: int = 0
    reasons: dict[str, tuple[int, str]] = field(default_factory=dict)  # count, first example

    @property
    def n_rejects(self) -> int:
        return sum(count for count, _ in self.reasons.values())

    def add(self, later: Tally) -> None:
        self.n_rows += later.n_rows
        self.n_changed += later.n_changed
        for reason, (count, example) in later.reasons.items():
            n_earlier, first = self.reasons.get(reason, (0, example))
            self.reasons[reason] = n_earlier + count, first

    def add_harvest(self, file: str, harvest: _native.Harvest) -> None:
        _, _, n_rows, n_changed, reasons = harvest
        self.add(Tally(n_rows, n_changed, {
            reason: (count, f"{file}:{line}{': ' * bool(detail)}{detail}")
            for reason, (count, line, detail) in reasons.items()}))

    def summary(self, rejects: str, n_files: int, n_ignored: int) -> str:
        lines = [f"{_counted(self.n_rows, 'row')} in, {self.n_rows - self.n_rejects} out "
                 f"({self.n_changed} changed), {self.n_rejects} rejected"]
        lines += [f"{count:10} {reason:10}  first at {_visible(example)}"
                  for reason, (count, example) in self.reasons.items()]
        if self.reasons:
            lines.append(f"The rejects are in {rejects}")
        if n_files > 1 or n_ignored:
            lines.append(_counted(n_files, "file")
                         + f"; {n_ignored} of other kinds not read" * bool(n_ignored))
        return "".join(f"{line}\n" for line in lines)
