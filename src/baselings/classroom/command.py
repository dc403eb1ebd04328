"""`baselings grade`: read the class, grade what has changed, and write everything out."""

import hashlib
import site
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec
import psutil
from rich.progress import MofNCompleteColumn, Progress

from baselings.classroom import nbgrader_book, outputs
from baselings.classroom.pool import grade_all
from baselings.classroom.results import StudentResult, file_names, load_result
from baselings.classroom.roster import Roster, open_roster
from baselings.classroom.sheet import Sheet
from baselings.classroom.student import Student, as_utc
from baselings.course import GRADERS, PACKAGE, Course, load_course
from baselings.errors import UserError
from baselings.report.terminal import new_console, plain
from baselings.report.wording import printable
from baselings.submission.files import Work
from baselings.worker.confine import missing_guard

_MAX_LISTED = 10


@dataclass(frozen=True)
class Options:
    submissions: Path
    out: Path
    jobs: int | None = None
    course_file: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    assignment: str | None = None
    due: str | None = None
    confine: bool = True


def grade_class(options: Options) -> None:
    course, out = load_course(options.course_file), options.out
    if options.confine and (reason := missing_guard()):
        raise UserError(
            f"Students' code cannot be confined here: {reason}. To run it with your own rights, add --unconfined."
        )
    if out.is_file():
        raise UserError(f"--out must be a folder, and {out} is a file. A sheet to fill in goes with --gradebook.")
    with open_roster(options.submissions, course.stubbed, options.assignment) as roster:
        if out.resolve().is_relative_to(roster.root.resolve()):
            raise UserError("--out is inside the submissions, where it would be taken for a student. Put it elsewhere.")
        book = _open_gradebook(options, roster, course)
        _flag_late(roster, options.due)
        (out / "results").mkdir(parents=True, exist_ok=True)
        results, reused = _grade(roster, course, options)

    summary = outputs.Summary(results, course)
    outputs.write_class(out, summary, course)
    lines = [
        f"Submissions: {len(results)} ({roster.layout} layout), {reused} unchanged since the last run.",
        summary.headline,
    ]
    lines += [f"  ! {result.who}: {result.note}" for result in summary.attention[:_MAX_LISTED]]
    lines += ["  The report lists the rest."] * (len(summary.attention) > _MAX_LISTED)
    if len(results) == 1 and roster.layout == "plain":
        lines.append(
            f"There is only one student, {results[0].student}. If that folder holds the class, name it instead."
        )
    lines += book.fill(results, out) if book else []
    if not isinstance(book, Sheet) and (out / "gradebook.csv").exists():
        lines.append(f"{out / 'gradebook.csv'} is from an earlier run. Add --gradebook to bring it up to date.")
    lines += [f"Grades: {out / 'grades.csv'}", f"Report: {out / 'report.html'}"]
    new_console().print(plain("\n".join(lines)), soft_wrap=True)


def _grade(roster: Roster, course: Course, options: Options) -> tuple[list[StudentResult], int]:
    students = {student.id: student for student in roster.students}
    files, kit = file_names(students), _kit_fingerprint(course, options.confine)
    results: dict[str, StudentResult] = {}
    works: dict[str, tuple[Work, str]] = {}

    def finish(student: Student, result: StudentResult, is_new: bool = True) -> None:
        who = {"student": printable(student.id), "name": printable(student.name), "late": student.late}
        results[student.id] = msgspec.structs.replace(
            result, **who, file=files[student.id], note=printable(result.note)
        )
        if is_new or results[student.id] != result or not (options.out / "feedback" / f"{result.file}.html").exists():
            outputs.write_student(options.out, results[student.id], course)

    reused = 0
    for student in roster.students:
        try:
            work = student.read(course.stubbed)
        except Exception as error:  # whatever is wrong with one submission, the rest go on
            note = str(error) if isinstance(error, UserError) else f"It cannot be read: {error!r}"
            finish(student, StudentResult(max_score=course.points, note=note))
            continue
        fingerprint = hashlib.sha256(f"{kit} {work!a}".encode()).hexdigest()
        stored = load_result(options.out / "results" / f"{files[student.id]}.json")
        if stored and stored.fingerprint == fingerprint:
            finish(student, stored, is_new=False)
            reused += 1
        else:
            works[student.id] = work, fingerprint

    private = [path for path in (options.submissions, options.out, options.course_file, options.gradebook) if path]
    jobs = options.jobs or _cores()
    console = new_console(stderr=True)
    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=console, transient=True, refresh_per_second=2
    ) as progress:
        task = progress.add_task("Grading", total=len(students), completed=len(results))
        try:
            for key, result in grade_all(works, course, jobs, options.confine, private):
                finish(students[key], result)
                progress.advance(task)
        except KeyboardInterrupt:
            console.print(f"Stopped with {len(results)} of {len(students)} done. The same command resumes.")
            raise
    return [results[key] for key in students], reused


def _open_gradebook(options: Options, roster: Roster, course: Course) -> Sheet | nbgrader_book.NbgraderBook | None:
    if not (path := options.gradebook):
        return None
    if path.suffix == ".db":
        return nbgrader_book.NbgraderBook(path, roster, course)
    if path.resolve() in ((options.out / name).resolve() for name in ("gradebook.csv", "grades.csv")):
        raise UserError(f"{path} would be overwritten. Keep the downloaded sheet outside --out.")
    return Sheet(path, options.column, course, roster.layout)


def _flag_late(roster: Roster, due: str | None) -> None:
    deadlines = {}
    if due:
        if roster.layout not in ("nbgrader", "Blackboard"):
            raise UserError(f"--due needs the times of handing in, which a {roster.layout} layout does not record.")
        deadlines = dict.fromkeys((student.id for student in roster.students), _deadline(due, roster.layout))
    elif roster.layout == "nbgrader":
        deadlines = nbgrader_book.due_dates(roster.root.resolve().parent / "gradebook.db", roster)
    for student in roster.students:
        deadline = deadlines.get(student.id)
        student.late |= bool(deadline and student.time and student.time > deadline)


def _deadline(due: str, layout: str) -> datetime:
    try:
        time = datetime.fromisoformat(due if ":" in due else f"{due} 23:59:59.999999")  # the end of that day
    except ValueError:
        raise UserError(f"--due {due} is not a time such as 2027-03-01T23:59.") from None
    if time.tzinfo and layout == "Blackboard":
        raise UserError("Blackboard's times are local, so give --due as a local time, with no offset.")
    return as_utc(time)


def _kit_fingerprint(course: Course, confine: bool) -> str:
    """Changes with the course, the graders, the engine and the installed packages."""
    digest = hashlib.sha256(f"{course!a} {confine}".encode())
    for path in sorted([*PACKAGE.rglob("*.py"), *GRADERS.rglob("*.py"), *GRADERS.rglob("*.json")]):
        digest.update(path.read_bytes())
    packages = sorted(path.name for folder in site.getsitepackages() for path in Path(folder).glob("*.dist-info"))
    digest.update(ascii(packages).encode())
    return digest.hexdigest()


def _cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1
