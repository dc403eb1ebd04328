"""From a download to its students: who handed in which files, going by each system's naming."""

import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from baselings.errors import UserError
from baselings.submission.entries import Entry, folder_entries, zip_entries
from baselings.submission.files import KIND, Work, read_entries

_CANVAS_FILE = r"_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS = (
    re.compile(rf"(?P<late>late_)?(?P<name>anon)_(?P<id>[a-z0-9]+){_CANVAS_FILE}", re.IGNORECASE),
    re.compile(rf"(?P<name>.*?)_(?P<late>late_)?(?P<id>[1-9]\d*){_CANVAS_FILE}", re.IGNORECASE),
)
_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)", re.IGNORECASE)
_BLACKBOARD = re.compile(r"(?P<head>.+_.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_REPEAT_SUFFIX = re.compile(r"(-\d+|-[\da-f-]{36}| ?\(\d+\))+(?=\.)")
_MAX_NOTE_BYTES = 100_000  # a receipt or a timestamp
Groups = dict[str, list[Entry]]  # by the first part of their paths


@dataclass
class Student:
    id: str
    name: str
    entries: list[Entry] = field(default_factory=list)
    late: bool = False
    time: datetime | None = None
    uploads: dict[str, int] = field(default_factory=dict)  # Canvas's number for each file; later is higher

    def read(self) -> Work:
        """Their work, without any Canvas upload that a later one of the same name replaces."""
        work = read_entries(self.entries)
        defined: dict[str, set[str]] = {upload: set() for upload in self.uploads}
        for source in work.sources if self.uploads else []:
            text = "\n".join(text for _, text in source.cells)
            defined.setdefault(source.path.parts[0], set()).update(re.findall(r"^(?:def|class) +(\w+)", text, re.M))
        # Names alone would not do: part-1.py and part-2.py may be two halves of one attempt.
        replaced = {
            old
            for old in self.uploads
            for new in self.uploads
            if self.uploads[old] < self.uploads[new]
            and _REPEAT_SUFFIX.sub("", old) == _REPEAT_SUFFIX.sub("", new)
            and defined[old] & defined[new]
        }
        work.sources = [source for source in work.sources if source.path.parts[0] not in replaced]
        return work


@dataclass
class Roster:
    layout: str  # plain, nbgrader, Canvas, Moodle or Blackboard
    students: list[Student]
    assignment: str = ""  # in an nbgrader tree
    root: Path = Path()


@contextmanager
def open_roster(path: Path, assignment: str | None = None) -> Iterator[Roster]:
    if (path / "submitted").is_dir() and (path / "nbgrader_config.py").exists():
        path /= "submitted"
    if path.is_dir():
        yield replace(_roster(list(folder_entries(path)), path.resolve().name, assignment), root=path)
    elif not path.exists():
        raise UserError(f"There is no file or folder at {path}.")
    elif not zipfile.is_zipfile(path):
        raise UserError(f"{path} is neither a folder nor a whole zip. For one student's file, use `check`.")
    else:
        with zipfile.ZipFile(path) as archive:
            yield replace(_roster(list(zip_entries(archive)), path.stem, assignment), root=path)


def _roster(entries: list[Entry], title: str, assignment: str | None) -> Roster:
    groups = _group(entries)
    while len(groups) == 1 and _is_wrapper(name := next(iter(groups)), inner := _group(_inside(groups[name])), title):
        title, groups = name, inner
    if not groups:
        raise UserError("There are no submissions there.")
    files = [entry.path for group in groups.values() for entry in group if not entry.is_folder]
    stamped = any(path.parts[2:] == ("timestamp.txt",) for path in files)
    if assignment or stamped or (title == "submitted" and all(len(path.parts) > 2 for path in files)):
        return _nbgrader(groups, assignment)
    students: dict[str, Student] = {}
    layout = "plain"
    for system, claim in (("Moodle", _moodle), ("Blackboard", _blackboard), ("Canvas", _canvas)):
        if claimed := claim(groups, students):
            layout, groups = system, {name: group for name, group in groups.items() if name not in claimed}
    for name, group in groups.items():
        if _is_folder(group):
            students.setdefault(name, Student(name, name)).entries += _inside(group)
        elif layout == "plain" or KIND.search(name):
            stem = KIND.sub("", name) if KIND.search(name) else PurePosixPath(name).stem
            students.setdefault(stem, Student(stem, stem)).entries += group
    return Roster(layout, sorted(students.values(), key=lambda student: student.id))


def _moodle(groups: Groups, students: dict[str, Student]) -> set[str]:
    matches = {name: match for name in groups if (match := _MOODLE.fullmatch(name))}
    for name, match in matches.items():
        student = students.setdefault(match["id"], Student(match["id"], match["name"]))
        student.entries += _renamed(groups[name], match["file"])
    return set(matches)


def _blackboard(groups: Groups, students: dict[str, Student]) -> set[str]:
    matches = {name: match for name in groups if (match := _BLACKBOARD.fullmatch(name))}
    # The assignment's title and a username may both hold underscores. The title is what all the files share.
    shared = os.path.commonprefix([match["head"] for match in matches.values()])  # noqa: RUF071
    latest = {match["head"]: match["time"] for match in sorted(matches.values(), key=lambda match: match["time"])}
    for name, match in matches.items():
        if match["time"] == latest[match["head"]]:
            receipt = _text(groups.get(f"{match['head']}_attempt_{match['time']}.txt", []))
            named = re.match(r"Name: (.+) \((\S+)\)", receipt)
            if named and not match["head"].endswith(f"_{named[2]}"):
                named = None
            user = named[2] if named else match["head"][shared.rfind("_") + 1 :]
            student = students.setdefault(user, Student(user, named[1] if named else user))
            student.time = parse_time("{}-{}-{} {}:{}:{}".format(*match["time"].split("-")))
            student.entries += _renamed(groups[name], match["file"]) if match["file"] else []
    return set(matches)


def _canvas(groups: Groups, students: dict[str, Student]) -> set[str]:
    matches = {name: match for name in groups if (match := _CANVAS[0].fullmatch(name) or _CANVAS[1].fullmatch(name))}
    # Canvas's names are not unmistakable. In hw_2027_1_ann.py and hw_2027_1_bo.py the "upload" repeats.
    uploads = Counter((match["id"], match["upload"]) for match in matches.values() if match["upload"])
    if students or len(matches) < len(groups) / 2 or len(uploads) <= uploads.total() / 2 > 0:
        return set()
    for name, match in sorted(matches.items(), key=lambda item: int(item[1]["upload"] or 0)):
        student = students.setdefault(match["id"], Student(match["id"], match["name"] or match["id"]))
        student.late, file = bool(match["late"]), match["file"] or name
        if file in student.uploads:
            student.entries = [entry for entry in student.entries if entry.path.parts[0] != file]
        student.uploads[file] = int(match["upload"] or 0)
        student.entries += _renamed(groups[name], file)
    return set(matches)


def _nbgrader(groups: Groups, assignment: str | None) -> Roster:
    folders = {name: _group(_inside(group)) for name, group in groups.items() if _is_folder(group)}
    known = sorted({name for own in folders.values() for name, group in own.items() if _is_folder(group)})
    assignment = assignment or (known[0] if len(known) == 1 else "baselines")
    if assignment not in known:
        raise UserError(f"Name the assignment with --assignment. This nbgrader tree holds: {', '.join(known)}.")
    students = []
    for name, own in folders.items():
        entries = _inside(own.get(assignment, []))
        stamp = _text([entry for entry in entries if str(entry.path) == "timestamp.txt"])
        students.append(Student(name, name, entries, time=parse_time(stamp)))
    return Roster("nbgrader", students, assignment)


def parse_time(text: str) -> datetime | None:
    """A time with a zone becomes UTC, which nbgrader stores. One without is taken as it stands."""
    try:
        time = datetime.fromisoformat(text.strip().removesuffix(" UTC"))
    except ValueError:
        return None
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


def _is_wrapper(name: str, inner: Groups, title: str) -> bool:
    """Whether a lone folder holds the class, as it does when a folder is zipped, or is one student."""
    by_system = any(pattern.fullmatch(child) for child in inner for pattern in (_MOODLE, _BLACKBOARD, *_CANVAS))
    by_name = name == title or name.lower() in ("submissions", "submitted")
    of_folders = (
        len(inner) > 1
        and "exercises" not in inner
        and all(_is_folder(x) or n.endswith(".zip") for n, x in inner.items())
    )
    return bool(inner) and (by_system or by_name or of_folders)


def _group(entries: list[Entry]) -> Groups:
    groups: Groups = {}
    for entry in entries:
        if not entry.path.parts:
            raise UserError(f"The folder {entry.refusal}.")
        groups.setdefault(entry.path.parts[0], []).append(entry)
    return groups


def _is_folder(group: list[Entry]) -> bool:
    return any(entry.is_folder or len(entry.path.parts) > 1 for entry in group)


def _inside(group: list[Entry]) -> list[Entry]:
    return [entry.at(*entry.path.parts[1:]) for entry in group if len(entry.path.parts) > 1]


def _renamed(group: list[Entry], name: str) -> list[Entry]:
    return [entry.at(name, *entry.path.parts[1:]) for entry in group] if name else _inside(group)


def _text(entries: list[Entry]) -> str:
    small = (entry for entry in entries[:1] if entry.size <= _MAX_NOTE_BYTES)
    return "".join(entry.read().decode("utf-8-sig", errors="replace") for entry in small)
