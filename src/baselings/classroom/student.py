"""One student's files, and handling the entries of a download."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime

from dateutil.tz import gettz

from baselings.errors import UserError
from baselings.submission.answers import Submission
from baselings.submission.entries import Entry
from baselings.submission.files import DAMAGED, Work, mentioned_definitions, read_entries

Groups = dict[str, list[Entry]]  # by the first part of their paths
_REPEAT_SUFFIX = re.compile(r"(-\d+|-[\da-f-]{36}| ?\(\d+\))+(?=\.)")
_MAX_NOTE_BYTES = 100_000  # a receipt or a timestamp


@dataclass
class Student:
    id: str
    name: str
    entries: list[Entry] = field(default_factory=list)
    late: bool = False
    time: datetime | None = None
    uploads: dict[str, int] = field(default_factory=dict)  # Canvas's number for each file; later is higher
    earlier: list[Entry] = field(default_factory=list)  # the files of Blackboard attempts before the latest

    def read(self, names: Collection[str]) -> Work:
        """Their work, without any Canvas upload that a later one of the same name replaces."""
        work = read_entries(self.entries)
        answers = {
            upload: mentioned_definitions((x for x in work.sources if x.path.parts[0] == upload), names)
            for upload in self.uploads
        }
        replaced = {
            old
            for old in self.uploads
            for new in self.uploads
            if self.uploads[old] < self.uploads[new]
            and _REPEAT_SUFFIX.sub("", old) == _REPEAT_SUFFIX.sub("", new)
            # With different answers in them, part-1.py and part-2.py are two halves of one attempt.
            and (answers[old] & answers[new] or (old == _REPEAT_SUFFIX.sub("", new) and not answers[new]))
        }
        work.sources = [source for source in work.sources if source.path.parts[0] not in replaced]
        if self.earlier and (lacking := self._left_behind(work, names)):
            raise UserError(
                f"The latest attempt lacks {', '.join(lacking)}, which an earlier one has. "
                "Keep only the files that count, all under one attempt's name."
            )
        return work

    def _left_behind(self, work: Work, names: Collection[str]) -> list[str]:
        """The answers that only an earlier attempt has."""
        try:
            before, now = Submission(read_entries(self.earlier), names), Submission(work, names)
        except UserError:  # the earlier attempts are past a limit
            return []
        return [name for name in names if before.programs(name) and not now.programs(name)]


def parse_time(text: str) -> datetime | None:
    """A time with an offset or a known zone becomes UTC, as in nbgrader. Any other is taken as it stands."""
    clock, *zone = re.split(r" ([A-Z][\w/]+)$", text.strip())
    try:
        time = datetime.fromisoformat(clock)
    except ValueError:
        return None
    return as_utc(time.replace(tzinfo=gettz(zone[0])) if zone and not time.tzinfo else time)


def as_utc(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


def grouped(entries: list[Entry]) -> Groups:
    groups: Groups = {}
    for entry in entries:
        groups.setdefault(entry.path.parts[0], []).append(entry)
    return groups


def is_folder(group: list[Entry]) -> bool:
    return any(entry.is_folder or len(entry.path.parts) > 1 for entry in group)


def inside(group: list[Entry]) -> list[Entry]:
    """A folder's contents. A folder that could not be listed stays, to say so."""
    return [x.at(*x.path.parts[1:] or x.path.parts) for x in group if len(x.path.parts) > 1 or x.refusal]


def short_text(entries: list[Entry]) -> str:
    try:
        return "".join(x.read().decode("utf-8-sig", "replace") for x in entries[:1] if x.size <= _MAX_NOTE_BYTES)
    except DAMAGED:
        return ""
