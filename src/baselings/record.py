"""The result record, which every report and file is made from."""

from typing import Literal

import msgspec
from msgspec import Struct

Status = Literal["passed", "failed", "not_attempted", "blocked", "error"]


class CheckResult(Struct):
    name: str
    status: Status
    score: float
    max_score: float
    message: str = ""  # a headline, then any number of "label: text" lines
    mistake: str | None = None
    public: bool = True

    @property
    def headline(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def details(self) -> list[tuple[str, str]]:
        return [(label, text) for label, _, text in (x.partition(": ") for x in self.message.split("\n")[1:])]


class ExerciseResult(Struct):
    name: str
    status: Status
    score: float
    max_score: float
    mistake: str | None = None
    message: str = ""
    checks: list[CheckResult] = []
    at_fault: str | None = None  # another exercise whose failing answer this one calls

    @property
    def failures(self) -> list[CheckResult]:
        return [check for check in self.checks if check.status in ("failed", "error")]

    @property
    def findings(self) -> list[CheckResult]:
        """The failures worth explaining in full: one for each named mistake, or else the first."""
        named: dict[str, CheckResult] = {}
        for check in self.failures:
            if check.mistake:
                named.setdefault(check.mistake, check)
        return list(named.values()) or self.failures[:1]


class Record(Struct, kw_only=True):
    format: int = 1
    score: float
    max_score: float
    hidden_checks: bool  # False in a handout, where only the public checks ran
    notes: list[str] = []
    exercises: list[ExerciseResult]

    @property
    def passed(self) -> bool:
        return all(exercise.status == "passed" for exercise in self.exercises)

    @property
    def errors(self) -> list[ExerciseResult]:
        return [exercise for exercise in self.exercises if exercise.status == "error"]


def to_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"
