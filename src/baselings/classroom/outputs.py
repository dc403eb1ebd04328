"""What `grade` writes: results, feedback pages, grades.csv and the class report."""

import csv
import io
import statistics
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from baselings.classroom.results import StudentResult
from baselings.course import Course
from baselings.record import to_json
from baselings.report import html
from baselings.report.wording import number, printable
from baselings.storage import write_atomically


@dataclass
class _Made:
    students: dict[str, StudentResult] = field(default_factory=dict)
    exercises: dict[str, None] = field(default_factory=dict)


class Summary:
    def __init__(self, students: list[StudentResult], course: Course) -> None:
        self.students = students
        self.graded = [student for student in students if student.status == "graded"]
        self.attention = [student for student in students if student.status != "graded"]
        scores = [student.score or 0 for student in self.graded]

        self.headline = f"{len(self.graded)} graded, {len(self.attention)} needing attention."
        if late := sum(student.late for student in students):
            self.headline += f" {late} late."
        if scores:
            self.headline += f" Mean {statistics.mean(scores):.1f} and median {statistics.median(scores):.1f}"
            self.headline += f" of {number(course.points)}."

        tenths = Counter(int(10 * score / (course.points or 1) + 1e-9) for score in scores)
        self.spread = {"100%": tenths[10]} | {f"{10 * n} to under {10 * n + 10}%": tenths[n] for n in range(9, -1, -1)}

        self.statuses: dict[str, Counter[str]] = {name: Counter() for name in course.exercises}
        made: dict[str, _Made] = {}
        for student in self.graded:
            for exercise in student.exercises:
                self.statuses[exercise.name][exercise.status] += 1
                for mistake in (check.mistake for check in exercise.findings if check.mistake):
                    made.setdefault(mistake, _Made()).students[student.student] = student
                    made[mistake].exercises[exercise.name] = None
        self.mistakes = sorted(made.items(), key=lambda item: (-len(item[1].students), item[0]))


def write_student(out: Path, result: StudentResult, course: Course) -> None:
    """The result goes last: once it is there, the student is done."""
    page = html.render("feedback.html", student=result, record=result.record, course=course)
    write_atomically(out / "feedback" / f"{result.file}.html", page.encode())
    write_atomically(out / "results" / f"{result.file}.json", to_json(result))


def write_class(out: Path, summary: Summary, course: Course) -> None:
    write_atomically(out / "report.html", html.render("class.html", summary=summary, course=course).encode())
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["student", "name", "status", "score", "max_score", *course.exercises, "late", "note"])
    for result in summary.students:
        scores = [result.score, result.max_score]
        scores += [x.score for x in result.exercises] if result.score is not None else [None] * len(course.exercises)
        numbers = ["" if score is None else number(score) for score in scores]
        late = "yes" if result.late else ""
        table.writerow(
            [_as_text(result.student), _as_text(result.name), result.status, *numbers, late, _as_text(result.note)]
        )
    write_atomically(out / "grades.csv", text.getvalue().encode("utf-8-sig"))  # the BOM tells Excel it is UTF-8


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    cell = printable(cell).replace("\n", " ")
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
