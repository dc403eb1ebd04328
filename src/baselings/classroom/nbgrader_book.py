"""Scores into nbgrader's gradebook.db, so that `nbgrader export` works."""

import sqlite3
import warnings
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from baselings.classroom.results import StudentResult
from baselings.classroom.roster import Roster
from baselings.course import Course
from baselings.errors import UserError

_EPOCH = datetime(1970, 1, 1)  # SQLAlchemy stores a length of time as a date counted from here


def due_dates(database: Path, roster: Roster) -> dict[str, datetime]:
    """Each student's deadline, with any extension."""
    rows = _query(database, "SELECT id, duedate FROM assignment WHERE name = ? AND duedate NOT NULL", roster.assignment)
    if not rows:
        return {}
    key, due = rows[0]
    granted = "SELECT student_id, extension FROM submitted_assignment WHERE assignment_id = ? AND extension NOT NULL"
    extensions = {student: datetime.fromisoformat(end) - _EPOCH for student, end in _query(database, granted, key)}
    return {x.id: datetime.fromisoformat(due) + extensions.get(x.id, timedelta()) for x in roster.students}


def _query(database: Path, sql: str, value: str) -> list[tuple[str, str]]:
    """Read directly, since flagging late work should not need nbgrader installed."""
    try:
        with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(sql, [value]).fetchall()
    except sqlite3.Error:
        return []


class NbgraderBook:
    """Checks the gradebook at once, so that a wrong one is refused before any grading."""

    def __init__(self, path: Path, roster: Roster, course: Course) -> None:
        try:
            from nbgrader.api import Gradebook
            from sqlalchemy import URL
        except ImportError:
            raise UserError('Writing to gradebook.db needs nbgrader: pip install ".[nbgrader]"') from None
        if roster.layout != "nbgrader":
            raise UserError("gradebook.db can only take the scores of nbgrader's own submitted/ folder.")
        if not _query(path, "SELECT id, name FROM assignment WHERE name = ?", roster.assignment):
            raise UserError(
                f"{path} is not a gradebook with {roster.assignment} in it. `nbgrader generate_assignment` makes it."
            )
        self._path, self._roster = path, roster
        self._open = lambda: Gradebook(URL.create("sqlite", database=str(path.resolve())))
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
                submission = book.update_or_create_submission(assignment, result.student)
                submission.timestamp = times[result.student] or submission.timestamp
                for exercise in result.exercises:
                    cell = f"test_{exercise.name}"
                    grade = book.find_grade(cell, self._notebooks[cell], assignment, result.student)
                    score = round(grade.max_score * exercise.score / (exercise.max_score or 1), 4)
                    grade.auto_score = min(score, grade.max_score)
                    grade.needs_manual_grade = False
                book.db.commit()
        lines = [f"Wrote {len(graded)} scores to {self._path}."]
        if left_out := [result.student for result in results if result.status != "graded"]:
            lines.append(f"Not written, so `nbgrader export` gives their earlier score or 0: {'; '.join(left_out)}")
        return lines
