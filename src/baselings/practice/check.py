"""`baselings check`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from baselings.course import Course
from baselings.practice.folder import Folder, locate_work, read_submission
from baselings.record import to_json
from baselings.worker.launcher import Launcher


def check(course: Course, path: Path | None, only: Sequence[str], as_json: bool) -> int:
    names = [course.exercise(name).name for name in only]
    path = locate_work(path, course)
    submission = read_submission(path, course)
    chosen = [course.exercises[name] for name in names or course.exercises]
    optimizers = any(x.optimizer and all(map(submission.programs, x.needs or [x.name])) for x in chosen)
    with Launcher(course.limits, optimizers=optimizers) as launcher:
        # Imported here, while the worker is busy importing torch.
        from baselings.grading.grader import Grader
        from baselings.report.terminal import new_console, render

        record = Grader(course).grade(submission, launcher, names)
    if folder := Folder.around(path, course):
        folder.remember(record, submission)
    if as_json:
        sys.stdout.buffer.write(to_json(record))
    else:
        new_console().print(render(record, course))
    return 2 if record.errors else int(not record.passed)
