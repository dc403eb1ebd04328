"""`baselings submit`: check the work, and zip it."""

import zipfile

from baselings.course import Course
from baselings.practice.check import grade_work
from baselings.practice.folder import Folder
from baselings.report.terminal import new_console, plain
from baselings.report.wording import closing_line, points

_UNFINISHED = {"not_attempted": "not attempted", "failed": "fails", "blocked": "waits for other exercises"}


def submit(course: Course) -> None:
    folder = Folder.current(course)
    record = grade_work(course, folder.root, [])
    path = folder.root / "submission.zip"
    if path.exists():
        folder.back_up(path)
    work = [entry for entry in folder.entries() if not entry.refusal and str(entry.path) != "install.py"]
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as archive:
        for entry in work:
            archive.writestr(str(entry.path), entry.read())
    lines = [f"Wrote {path}, with {len(work)} files. Hand that in."]
    lines += [
        f"Unfinished: {x.name} ({_UNFINISHED.get(x.status, x.message)})"
        for x in record.exercises
        if x.status != "passed"
    ]
    lines += [*record.notes, f"Score: {points(record.score, record.max_score)}  {closing_line(record)}"]
    new_console().print(plain("\n".join(lines)), soft_wrap=True)
