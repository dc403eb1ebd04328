"""`baselings check`."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from baselings.course import Course
from baselings.practice.folder import Folder, read_submission
from baselings.record import Record, to_json
from baselings.worker.launcher import Launcher

# These load what optimizers do, which would otherwise count against the first call's time.
_SLOW_ON_FIRST_USE = re.compile(r"torch\.(func\b|compile|optim)|import func\b|functorch|autograd\.")


def check(course: Course, path: Path | None, only: Sequence[str], as_json: bool) -> int:
    record = grade_work(course, path, [course.exercise(name).name for name in only])
    if as_json:
        sys.stdout.buffer.write(to_json(record))
    else:
        from baselings.report.terminal import new_console, render

        new_console().print(render(record, course))
    return 2 if record.errors else int(not record.passed)


def grade_work(course: Course, path: Path | None, names: Sequence[str]) -> Record:
    submission = read_submission(path, course)
    chosen = [course.exercises[name] for name in names or course.exercises]
    optimizers = any(x.optimizer and all(map(submission.programs, x.needs or [x.name])) for x in chosen)
    texts = (text for x in chosen for program in submission.programs(x.name) for text in program.texts.values())
    optimizers |= any(map(_SLOW_ON_FIRST_USE.search, texts))
    with Launcher(course.limits, optimizers=optimizers) as launcher:
        from baselings.grading.grader import Grader  # while the worker is busy importing torch

        record = Grader(course).grade(submission, launcher, names)
    if folder := Folder.around(path or Path(), course):
        folder.remember(record.exercises, submission)
    return record
