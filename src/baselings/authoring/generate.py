"""The files that are made from solutions/ and graders/: the stubs and the recorded numbers."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from baselings.authoring.wrong_answers import ALSO_RIGHT, wrong_answers
from baselings.course import GRADERS, KIT, Course
from baselings.grading.answer import Answer
from baselings.grading.case import Case
from baselings.grading.failure import Failure
from baselings.grading.grader import Grader
from baselings.grading.recorded import RECORDED, Recorded, Seen, group_key
from baselings.stubs import stub_of
from baselings.submission.answers import Submission
from baselings.worker.launcher import Launcher


def stale_files(course: Course) -> list[Path]:
    stale = [path for path, text in _stubs(course).items() if not path.exists() or path.read_text("utf-8") != text]
    is_current = RECORDED.exists() and json.loads(RECORDED.read_bytes())["made_from"] == _sources_digest()
    return stale if is_current else [*stale, RECORDED]


def regenerate(course: Course, launcher: Launcher) -> None:
    for path, text in _stubs(course).items():
        path.write_text(text, "utf-8", newline="\n")
    recorder = _Recorder({})
    grader = Grader(course, public_only=True, recorded=recorder)

    def record(name: str, source: str, *, right: bool) -> dict[str, list[Seen]]:
        recorder.is_right, recorder.differing = right, {}
        grader.grade(Submission.of_text(source, course.stubbed), launcher, [name])
        return recorder.differing

    for name in course.stubbed:
        record(name, course.solution(name), right=True)
        for wrong in sorted(wrong_answers(name), key=lambda wrong: wrong.id != ALSO_RIGHT):
            differing = record(name, wrong.source(), right=wrong.id == ALSO_RIGHT)
            # The first group that a mistake fails is where its numbers are its signature.
            for key, seen in list(differing.items())[:1]:
                entry: dict[str, Any] = {"id": wrong.id, "seen": _plain(seen)}
                if wrong.has_free_number:
                    entry["other"] = _plain(record(name, wrong.source(k=7.0), right=False)[key])
                recorder.groups[key]["wrong"].append(entry)
    lines = ",\n".join(f'"{key}":{json.dumps(group, separators=(",", ":"))}' for key, group in recorder.groups.items())
    RECORDED.write_text(f'{{"made_from":"{_sources_digest()}","groups":{{\n{lines}\n}}}}\n', "utf-8", newline="\n")


class _Recorder(Recorded):
    is_right: bool
    differing: dict[str, list[Seen]]

    def judge(self, answer: Answer, cases: Sequence[Case], seen: list[Seen]) -> None:
        key = group_key(answer, cases)
        if self.is_right:
            accepted = self.groups.setdefault(key, {"right": [], "wrong": []})["right"]
            accepted += [_plain(seen)] if _plain(seen) not in accepted else []
            return
        try:
            super().judge(answer, cases, seen)
        except Failure:
            self.differing[key] = seen
            raise


def _plain(calls: list[Seen]) -> list[dict[str, Any]]:
    rounded = np.vectorize(lambda number: float(f"{number:.7g}"), otypes=[float])
    return [{label: rounded(numbers).tolist() for label, numbers in call.items()} for call in calls]


def _stubs(course: Course) -> dict[Path, str]:
    return {
        KIT / "exercises" / str(course.exercises[name].file): stub_of(course.solution(name)) for name in course.stubbed
    }


def _sources_digest() -> str:
    folders = KIT / "solutions", GRADERS / "public", GRADERS / "probes", GRADERS / "mistakes"
    paths = [path for folder in folders for path in sorted(folder.glob("*.py"), key=lambda path: path.name)]
    return hashlib.sha256("".join(path.read_text("utf-8") for path in paths).encode()).hexdigest()[:16]
