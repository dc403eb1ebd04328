"""One student's result, as stored in results/."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from baselings.record import ExerciseResult, Record

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class StudentResult(Struct, kw_only=True):
    """The result record, with who it is for. There is no score while it needs attention."""

    format: int = 1
    student: str = ""
    name: str = ""
    file: str = ""  # the name of its files in results/ and feedback/
    late: bool = False
    status: Literal["graded", "needs_attention"] = "needs_attention"
    note: str = ""
    fingerprint: str = ""  # of the work, the graders and the course; empty if it should be tried again
    score: float | None = None
    max_score: float
    notes: list[str] = []
    exercises: list[ExerciseResult] = []

    @property
    def who(self) -> str:
        return self.student if self.name == self.student else f"{self.name} ({self.student})"

    @property
    def record(self) -> Record:
        return Record(
            score=self.score or 0,
            max_score=self.max_score,
            hidden_checks=True,
            notes=self.notes,
            exercises=self.exercises,
        )


def load_result(path: Path) -> StudentResult | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=StudentResult)
    except (OSError, msgspec.DecodeError):
        return None


def file_names(ids: Iterable[str]) -> dict[str, str]:
    """A safe file name for each id, distinct even where letter case is ignored."""
    safe = {key: re.sub(r"^[. -]|[^\w .@+'()-]|[. ]$", "_", key)[:50] for key in ids}
    counts = Counter(name.casefold() for name in safe.values())
    return {
        key: name
        if name == key and counts[name.casefold()] == 1 and not _RESERVED_ON_WINDOWS.fullmatch(name)
        else f"{hashlib.sha256(key.encode(errors='backslashreplace')).hexdigest()[:8]}-{name}"
        for key, name in safe.items()
    }
