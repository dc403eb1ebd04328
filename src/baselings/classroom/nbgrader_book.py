"""Scores into nbgrader's gradebook.db, so that `nbgrader export` works."""

import sqlite3
import warnings
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path

from baselings.classroom.results import StudentResult
from baselings.classroom.roster import Roster
from baselings.classroom.student import parse_time
from baselings.course import Course
from baselings.errors import UserError


def due_date(database: Path, assignment: str) -> datetime | None:
    row = _assignment_row(database, assignment)
    return parse_time(row[0]) if row and row[0] else None


def _assignment_row(database: Path, assignment: str) -> tuple[str | None] | None:
    """Read directly, since flagging late work should not need nbgrader installed."""
    try:
        with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute("SELECT duedate FROM assignment WHERE name = ?", [assignment]).fetchone()
    except sqlite3.Error:
        return None


class NbgraderBook:
    """Checks the gradebook at once, so that a wrong one is refused before any grading."""

    def __init__(self, path: Path, roster: Roster, course: Course) -> None:
        try:
            from nbgrader.api import Gradebook
        except ImportError:
            raise UserError('Writing to gradebook.db needs nbgrader: pip install ".[nbgrader]"') from None
        if roster.layout != "nbgrader":
            raise UserError("gradebook.db can only take the scores of nbgrader's own submitted/ folder.")
        if _assignment_row(path, roster.assignment) is None:
            raise UserError(
                f"{path} is not a gradebook with {roster.assignment} in it. `nbgrader generate_assignment` makes it."
            )
        self._path, self._roster = path, roster
        self._open = lambda: Gradebook(f"sqlite:///{path.resolve()}")
        with self._open() as book:
            notebooks = book.find_assignment(roster.assignment).notebooks
            self._notebooks = {cell.name: notebook.name for notebook in notebooks for cell in notebook.grade_cells}
        if missing := [name for name in course.exercises if f"test_{name}" not in self._notebooks]:
            raise UserError(
                f"{path} has no test cell for {missing[0]} in {roster.assignment}. "
                "Run `nbgrader generate_assignment` on the released course first."
            )

    def fill(self, results: Sequence[StudentResult], out: Path) -> list[str]:
        """Only automatic scores are set, so marks given by hand stand."""
        assignment, times = (self._roster.assignment, {student.id: student.time for student in self._roster.students})
        graded = [result for result in results if result.status == "graded"]
        with warnings.catch_warnings(action="ignore"), self._open() as book:  # nbgrader's use of SQLAlchemy warns
            for result in graded:
                book.update_or_create_student(result.student)
                book.update_or_create_submission(assignment, result.student, timestamp=times[result.student])
                for exercise in result.exercises:
                    cell = f"test_{exercise.name}"
                    grade = book.find_grade(cell, self._notebooks[cell], assignment, result.student)
                    grade.auto_score = round(grade.max_score * exercise.score / (exercise.max_score or 1), 4)
                    grade.needs_manual_grade = False
                book.db.commit()
        lines = [f"Wrote {len(graded)} scores to {self._path}."]
        if left_out := [result.student for result in results if result.status != "graded"]:
            lines.append(f"Not written, so `nbgrader export` gives their earlier score or 0: {'; '.join(left_out)}")
        return lines
