"""What a job tells of itself."""
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a job is, or its totals. Only `corpus` counts rows, and gives a `summary`."""

    bytes_read: int
    bytes_total: int
    files: int
    files_done: int
    files_resumed: int
    rows_in: int
    rows_out: int
    rows_changed: int
    rows_rejected: int
    summary: str = field(default="", repr=False)
