"""From a download to its students: where the class is in it, and which layout it has."""

import contextlib
import io
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from baselings.classroom.student import Groups, Student, grouped, inside, is_folder, parse_time, short_text
from baselings.classroom.systems import SYSTEMS
from baselings.errors import UserError
from baselings.submission.entries import Entry, folder_entries, zip_entries
from baselings.submission.files import DAMAGED, KIND, MAX_FILE_BYTES, MAX_ZIP_DEPTH, mentioned_definitions, read_entries


@dataclass
class Roster:
    layout: str  # plain, nbgrader, Canvas, Moodle or Blackboard
    students: list[Student]
    assignment: str = ""  # in an nbgrader tree
    root: Path = Path()


@contextlib.contextmanager
def open_roster(path: Path, names: Collection[str], assignment: str | None = None) -> Iterator[Roster]:
    """`names` are the exercises'. Entries of a zip can be read until the block ends."""
    if (path / "submitted").is_dir() and (path / "nbgrader_config.py").exists():
        path /= "submitted"
    if not path.exists():
        raise UserError(f"There is no file or folder at {path}.")
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            title, entries = path.resolve().name, list(folder_entries(path))
        else:
            try:
                title, entries = path.stem, list(zip_entries(stack.enter_context(zipfile.ZipFile(path))))
            except zipfile.BadZipFile:
                raise UserError(f"{path} is neither a folder nor a whole zip. For one file, use `check`.") from None
        if not entries or not entries[0].path.parts:
            raise UserError(f"{path} {entries[0].refusal if entries else 'holds no submissions'}.")
        title, groups = _unwrap(title, grouped(entries), names, is_zip=not path.is_dir())
        roster = _roster(title, groups, assignment)
        yield replace(roster, students=sorted(roster.students, key=lambda student: student.id), root=path)


def _unwrap(title: str, groups: Groups, names: Collection[str], is_zip: bool) -> tuple[str, Groups]:
    """Go into a lone folder or zip if it holds the class, and not if it is one student."""
    for _ in range(MAX_ZIP_DEPTH):
        if {"submitted", "nbgrader_config.py"} <= groups.keys():
            return "submitted", grouped(inside(groups["submitted"]))
        work = [name for name, group in groups.items() if is_folder(group) or KIND.search(name)]
        if len(work) != 1 or title == "submitted" != work[0]:
            break
        name, inner = KIND.sub("", work[0]), _contents(groups[work[0]])
        is_named = name == title or name.lower() in ("submissions", "submitted") or "nbgrader_config.py" in inner
        from_system = len(inner) > 1 and any(read(dict(inner)) for read in SYSTEMS.values())
        # One student may have two versions of an answer, but a zip of one folder is rarely a class of one.
        if not inner or not (is_named or from_system or _most_versions(inner, names) >= (2 if is_zip else 3)):
            break
        title, groups = name, inner
    return title, groups


def _contents(group: list[Entry]) -> Groups:
    if is_folder(group):
        return grouped(inside(group))
    with contextlib.suppress(*DAMAGED):
        if group[0].size <= MAX_FILE_BYTES:
            return grouped(list(zip_entries(zipfile.ZipFile(io.BytesIO(group[0].read())))))
    return {}


def _most_versions(groups: Groups, names: Collection[str]) -> int:
    """In how many of the first few entries one and the same exercise is defined."""
    versions: Counter[str] = Counter()
    for group in [] if "exercises" in groups else list(groups.values())[:20]:
        with contextlib.suppress(UserError):
            versions.update(mentioned_definitions(read_entries(group).sources, names))
    return max(versions.values(), default=0)


def _roster(title: str, groups: Groups, assignment: str | None) -> Roster:
    for system, read in SYSTEMS.items():
        if students := read(groups):
            # Work that was added to the download by hand counts too, but not a stray index or sheet.
            added = {name: group for name, group in groups.items() if is_folder(group) or KIND.search(name)}
            return Roster(system, _plain(added, students))
    depths = [[len(x.path.parts) for x in group if not x.is_folder] for group in groups.values()]
    stamped = sum(any(x.path.parts[2:] == ("timestamp.txt",) for x in group) for group in groups.values())
    nested = sum(min(depth, default=0) > 2 for depth in depths)
    if assignment or stamped > len(groups) / 2 or (title == "submitted" and nested >= len(groups) / 2):
        return _nbgrader(groups, assignment)
    return Roster("plain", _plain(groups, []))


def _plain(groups: Groups, known: list[Student]) -> list[Student]:
    students = {student.id: student for student in known}
    for name, group in groups.items():
        key = name if is_folder(group) else KIND.sub("", name) if KIND.search(name) else PurePosixPath(name).stem
        students.setdefault(key, Student(key, key)).entries += inside(group) if is_folder(group) else group
    return list(students.values())


def _nbgrader(groups: Groups, assignment: str | None) -> Roster:
    students = _plain(groups, [])
    folders = {student.id: grouped(student.entries) for student in students}
    known = sorted({name for own in folders.values() for name, group in own.items() if is_folder(group)})
    assignment = assignment or (known[0] if len(known) == 1 else "baselines")
    if assignment not in known:
        raise UserError(f"Name the assignment with --assignment. This nbgrader tree holds: {', '.join(known)}.")
    for student in students:
        loose = [entry for entry in student.entries if len(entry.path.parts) == 1]
        student.entries = inside(folders[student.id].get(assignment, [])) or loose
        student.time = parse_time(short_text([x for x in student.entries if str(x.path) == "timestamp.txt"]))
    return Roster("nbgrader", students, assignment)
