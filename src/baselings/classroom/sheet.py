"""Filling in the gradebook sheet that was downloaded from Canvas or Moodle."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from baselings.classroom.results import StudentResult
from baselings.course import Course
from baselings.errors import UserError
from baselings.report.wording import number
from baselings.storage import write_atomically

_BOM = "\ufeff"
_OTHER_IDS = ("sis user id", "sis login id", "email address")
_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)")
_MOODLE_IDENTIFIER = re.compile(r"\D+?(\d+)")


class Sheet:
    """Reads and checks the sheet at once, so that a wrong one is refused before any grading."""

    def __init__(self, path: Path, column: str | None, course: Course, layout: str) -> None:
        self._path, self._course = path, course
        # Bytes that are not UTF-8 pass through unchanged.
        text = path.read_bytes().decode(errors="surrogateescape")
        if "\0" in text:
            raise UserError(f"{path} is not a CSV file in UTF-8. Use the file as it was downloaded.")
        self._bom, self._newline = _BOM * text.startswith(_BOM), "\r\n" if "\r" in text else "\n"
        self._delimiter, self._rows, start = self._find_table(text.removeprefix(_BOM), column)
        self._header = self._rows[start]
        self._titles = [_key(title) for title in self._header]
        body = [row for row in self._rows[start + 1 :] if any(cell.strip() for cell in row)]
        for row in body:
            row += [""] * (len(self._header) - len(row))
        self._is_canvas = _is_canvas_header(self._titles)
        self._own_system = layout == ("Canvas" if self._is_canvas else "Moodle")
        if layout in ("Canvas", "Moodle") and not self._own_system:
            raise UserError(f"{path} is not a {layout} sheet, so its ids are not those of this {layout} download.")
        self._id = (
            self._titles.index("id" if self._is_canvas else "identifier")
            if "identifier" in self._titles or self._is_canvas
            else 0
        )
        self._points_row = next((row for row in body if any("points possible" in _key(cell) for cell in row)), None)
        self._students = [row for row in body if row is not self._points_row and self._row_id(row)]
        self._column = self._canvas_column(column, body) if self._is_canvas else self._moodle_column(column)
        if repeated := [key for key, count in Counter(map(self._row_id, self._students)).items() if count > 1]:
            raise UserError(f"{path} has more than one row for the id {repeated[0]}.")
        for row in self._students:
            self._scaled(row, 0)

    def fill(self, results: Sequence[StudentResult], out: Path) -> list[str]:
        """Write the filled copy into `out`, and return what the instructor should know about it."""
        others = [] if self._own_system else [self._titles.index(x) for x in _OTHER_IDS if x in self._titles]
        rows: dict[str, list[list[str]]] = {}
        for row in self._students:
            for key in {self._row_id(row), *(_key(row[index]) for index in others)}:
                rows.setdefault(key, []).append(row)
        filled, matched, unmatched, replaced = 0, set(), [], []
        for result in results:
            if len(found := rows.get(_key(result.student), [])) != 1 or id(found[0]) in matched:
                unmatched.append(result.who)
                continue
            matched.add(id(row := found[0]))
            if result.score is not None and _key(row[self._column]) != "ex":
                old, new = row[self._column].strip(), self._scaled(row, result.score / (result.max_score or 1))
                if old not in ("", "-") and _plain_number(old) != _plain_number(new):
                    replaced.append(f"{self._who(row)}, from {old} to {new}")
                row[self._column] = new
                filled += 1
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter, lineterminator=self._newline).writerows(self._rows)
        write_atomically(out / "gradebook.csv", (self._bom + text.getvalue()).encode(errors="surrogateescape"))

        absent = [self._who(row) for row in self._students if id(row) not in matched]
        lists = {"Not in the sheet": unmatched, "In the sheet, with no submission": absent, "Changed": replaced}
        if "grade can be changed" in self._titles:
            at = self._titles.index("grade can be changed")
            locked = [row for row in self._students if id(row) in matched and _key(row[at]) == "no"]
            lists["Locked, so Moodle will skip the score"] = list(map(self._who, locked))
        done = f'Filled in {filled} scores under "{self._header[self._column]}": {out / "gradebook.csv"}'
        if self._is_canvas and not self._maximum(self._header):
            done += f" The sheet has no Points Possible for it, so they are out of {number(self._course.points)}."
        return [done, *(f"{label}: {'; '.join(names)}" for label, names in lists.items() if names)]

    def _find_table(self, text: str, column: str | None) -> tuple[str, list[list[str]], int]:
        for delimiter in ",;\t":
            try:
                rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
            except csv.Error as error:
                raise UserError(f"{self._path} is not a readable CSV file: {error}") from None
            for index, row in enumerate(rows):
                titles = [_key(cell) for cell in row]
                if (
                    _is_canvas_header(titles)
                    or "identifier" in titles
                    or (len(row) > 2 and _key(column or "\0") in titles)
                ):
                    return delimiter, rows, index
        raise UserError(
            f"{self._path} has neither Canvas's Student and ID columns nor Moodle's Identifier. "
            "For a Moodle worksheet in another language, name its grade column with --column. "
            "For Blackboard or another system, leave out --gradebook and use grades.csv."
        )

    def _row_id(self, row: list[str]) -> str:
        cell = _key(row[self._id]).removesuffix(".0")  # as a spreadsheet may have saved it
        return cell if self._is_canvas else match[1] if (match := _MOODLE_IDENTIFIER.fullmatch(cell)) else ""

    def _who(self, row: list[str]) -> str:
        return f"{row[0 if self._is_canvas else 1]} ({self._row_id(row)})"

    def _moodle_column(self, column: str | None) -> int:
        if _key(column or "grade") not in self._titles:
            raise UserError(f'{self._path} has no column "{column or "Grade"}". Name the right one with --column.')
        return self._titles.index(_key(column or "grade"))

    def _canvas_column(self, column: str | None, body: list[list[str]]) -> int:
        """The one that is named, or is named for this lesson, or is the only assignment and still blank."""
        names = {i: match[1] for i, title in enumerate(self._titles) if (match := _CANVAS_ASSIGNMENT.fullmatch(title))}
        if column:
            found = [i for i, title in enumerate(self._titles) if _key(column) in (title, names.get(i))]
        else:
            found = [i for i, name in names.items() if "baselines" in name or name == _key(self._course.title)]
            if not found and len(names) == 1:
                found = [i for i in names if not any(row[i].strip() for row in self._students)]
        if len(found) == 1:
            return found[0]
        if names or found:
            listed = "; ".join(self._header[i] for i in names)
            raise UserError(f"Name the assignment's column with --column. {self._path} has: {listed}.")
        for row in body:
            row.insert(len(self._header), number(self._course.points) if row is self._points_row else "")
        self._header.append(column or self._course.title)
        return len(self._header) - 1

    def _maximum(self, row: list[str]) -> str:
        if self._is_canvas:
            return self._points_row[self._column].strip() if self._points_row else ""
        after = self._titles.index("maximum grade") if "maximum grade" in self._titles else self._column + 1
        return "".join(row[after : after + 1]).strip() or "nothing"

    def _scaled(self, row: list[str], share: float) -> str:
        """That share of the sheet's own maximum, with its own decimal mark."""
        most = self._maximum(row)
        if most and not (re.fullmatch(r"\d+([.,]\d\d?|\.0+)?", most) and most.strip("0.,")):
            raise UserError(f'{self._path} gives the maximum grade as "{most}", which is not a plain number above 0.')
        score = number(round(share * (float(most.replace(",", ".")) if most else self._course.points), 2))
        return score.replace(".", ",") if "," in most else score


def _is_canvas_header(titles: list[str]) -> bool:
    return "id" in titles and ("student" in titles or "lastname" in titles)


def _plain_number(cell: str) -> str:
    """Without the zeros that pad its decimals."""
    return re.sub(r"(\.\d*?)0*$", r"\1", cell.replace(",", ".")).removesuffix(".")


def _key(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).split()).casefold()
