"""How Moodle, Blackboard and Canvas name the files in a bulk download.

Each reader takes the entries that are its own out of `groups`, and returns their students.
"""

import os
import re

from baselings.classroom.student import Groups, Student, inside, parse_time, short_text
from baselings.submission.entries import Entry

_CANVAS_FILE = r"_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS = (
    re.compile(rf"(?P<late>late_)?(?P<name>anon)_(?P<id>[a-z0-9]+){_CANVAS_FILE}", re.IGNORECASE),
    re.compile(rf"(?P<name>.*?)_(?P<late>late_)?(?P<id>[1-9]\d*){_CANVAS_FILE}", re.IGNORECASE),
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)", re.IGNORECASE)
_BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")


def moodle(groups: Groups) -> list[Student]:
    students: dict[str, Student] = {}
    for name, match in _matches(groups, _MOODLE).items():
        student = students.setdefault(match["id"], Student(match["id"], match["name"]))
        student.entries += _renamed(groups.pop(name), match["file"])
    return list(students.values())


def blackboard(groups: Groups) -> list[Student]:
    matches = _matches(groups, _BLACKBOARD)
    files = {name: groups.pop(name) for name in matches}
    # The assignment's title and a username may both hold underscores. The title is what all the files share.
    title = os.path.commonprefix([match["head"] for match in matches.values()]).rfind("_") + 1  # noqa: RUF071
    latest = {match["head"]: match["time"] for match in sorted(matches.values(), key=lambda match: match["time"])}
    students = []
    for head, time in latest.items():
        receipt = re.match(r"Name: (.+) \((\S+)\)", short_text(files.get(f"{head}_attempt_{time}.txt", [])))
        name, user = receipt.groups() if receipt and head.endswith(f"_{receipt[2]}") else (head[title:],) * 2
        students.append(student := Student(user, name, time=parse_time("{}-{}-{} {}:{}:{}".format(*time.split("-")))))
        for match in (x for x in matches.values() if x["head"] == head and x["file"]):
            attempt = student.entries if match["time"] == time else student.earlier
            attempt += _renamed(files[match[0]], match["file"])
    return students


def canvas(groups: Groups) -> list[Student]:
    matches = _matches(groups, _CANVAS[1]) | _matches(groups, _CANVAS[0])
    # Other names can fit the pattern, as a_3_1_hw.py and b_3_2_hw.py do. In Canvas's, an id has one name,
    # and an upload's number is not shared by the class.
    ids, owners = {x["id"] for x in matches.values()}, {(x["id"], x["name"]) for x in matches.values()}
    uploads = [(x["id"], x["upload"]) for x in matches.values() if x["upload"]]
    if len(matches) < len(groups) / 2 or len(ids) < len(owners) or 0 < len(set(uploads)) <= len(uploads) / 2:
        return []
    students: dict[str, Student] = {}
    for name, match in sorted(matches.items(), key=lambda item: int(item[1]["upload"] or 0)):
        student = students.setdefault(match["id"], Student(match["id"], match["name"] or match["id"]))
        student.late, file = bool(match["late"]), match["file"] or name
        student.entries = [entry for entry in student.entries if entry.path.parts[0] != file]
        student.entries += _renamed(groups.pop(name), file)
        student.uploads[file] = int(match["upload"] or 0)
    return list(students.values())


SYSTEMS = {"Moodle": moodle, "Blackboard": blackboard, "Canvas": canvas}


def _matches(groups: Groups, pattern: re.Pattern[str]) -> dict[str, re.Match[str]]:
    return {name: match for name in groups if (match := pattern.fullmatch(name))}


def _renamed(group: list[Entry], name: str) -> list[Entry]:
    return [entry.at(name, *entry.path.parts[1:]) for entry in group] if name else inside(group)
