"""Scores into nbgrader's gradebook.db, so that `nbgrader export` works."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path

from baselings.classroom.results import StudentResult
from baselings.classroom.roster import Roster, parse_time
from baselings.course import Course
from baselings.errors import UserError


def due_date(database: Path, assignment: str) -> datetime | None:
    """Read directly, since flagging late work should not need nbgrader installed."""
    try:
        with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            row = connection.execute("SELECT duedate FROM assignment WHERE name = ?", [assignment]).fetchone()
    except sqlite3.Error:
        return None
    return parse_time(row[0]) if row and row[0] else None


class NbgraderBook:
    """Checks the gradebook at once, so that a wrong one is refused before any grading."""

    def __init__(self, path: Path, roster: Roster, course: Course) -> None:
        try:
            from nbgrader.api import Gradebook, MissingEntry
        except ImportError:
            raise UserError('Writing to gradebook.db needs nbgrader: pip install ".[nbgrader]"') from None
        if roster.layout != "nbgrader":
            raise UserError("gradebook.db can only take the scores of nbgrader's own submitted/ folder.")
        if not path.is_file():
            raise UserError(f"There is no {path}. `nbgrader generate_assignment` makes it.")
        self._path, self._roster = path, roster
        self._open = lambda: Gradebook(f"sqlite:///{path.resolve()}")
        with self._open() as book:
            try:
                notebooks = book.find_assignment(roster.assignment).notebooks
            except MissingEntry:
                notebooks = []
            self._notebooks = {cell.name: notebook.name for notebook in notebooks for cell in notebook.grade_cells}
        if missing := [name for name in course.exercises if f"test_{name}" not in self._notebooks]:
            raise UserError(
                f"{path} has no test cell for {missing[0]} in {roster.assignment}. "
                "Run `nbgrader generate_assignment` on the released course first."
            )

    def fill(self, results: Sequence[StudentResult], layout: str, out: Path) -> list[str]:
        """Only automatic scores are set, so marks given by hand stand."""
        assignment, times = (self._roster.assignment, {student.id: student.time for student in self._roster.students})
        graded = [result for result in results if result.status == "graded"]
        with self._open() as book:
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
            lines.append(f"Not written, and so 0 in `nbgrader export` until they are: {'; '.join(left_out)}")
        return lines
