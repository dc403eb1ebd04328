"""From a file, folder or zip to the Python text in it. Nothing is unpacked to disk."""

import contextlib
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from baselings.errors import UserError
from baselings.submission.entries import Entry, file_entry, folder_entries, zip_entries
from baselings.submission.sources import Source, read_notebook, read_script

MB = 2**20
MAX_FILE_BYTES = 200 * MB  # one notebook or inner zip
MAX_TOTAL_BYTES = 500 * MB  # all that is read of one submission
MAX_CODE_BYTES = 2 * MB  # Python text, without a notebook's outputs
MAX_CODE_FILES = 500
MAX_ZIP_DEPTH = 4

KIND = re.compile(r"\.(py|ipynb|zip|rar|7z|tar|tgz|tar\.\w+)(?:\.txt|\.json)?$", re.IGNORECASE)
DAMAGED = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass
class Work:
    sources: list[Source] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)


def read_path(path: Path) -> Work:
    """The work at `path`. A single script or notebook may import from the scripts beside it."""
    if not path.exists():
        raise UserError(f"There is no file or folder at {path}.")
    if path.is_dir():
        return read_entries(folder_entries(path))
    work = read_entries([file_entry(path.resolve(), PurePosixPath(path.name))])
    if path.suffix.lower() != ".zip":
        beside = (file_entry(near, PurePosixPath(near.name)) for near in sorted(path.parent.glob("*.py")))
        work.sources += [
            replace(source, support=True)
            for entry in beside
            if entry.path.name != path.name and 0 < entry.size <= MAX_CODE_BYTES
            for source in read_script(entry.path, entry.read())
        ]
    return work


def mentioned_definitions(sources: Iterable[Source], names: Collection[str]) -> set[str]:
    """Which of `names` the sources appear to define."""
    return {name for source in sources for _, _, name in source.apparent_definitions}.intersection(names)


def read_entries(entries: Iterable[Entry]) -> Work:
    """Read one student's files. Raises UserError past a limit."""
    reader = _Reader()
    reader.add(entries, depth=0)
    return reader.work


class _Reader:
    def __init__(self) -> None:
        self.work = Work()
        self.files = self.bytes_read = self.bytes_sniffed = self.code_bytes = 0

    def add(self, entries: Iterable[Entry], depth: int) -> None:
        for entry in entries:
            if entry.is_folder:
                continue
            if entry.refusal:
                self.work.unreadable.append(f"{entry.path} {entry.refusal}.")
                continue
            if not (kind := match[1].lower() if (match := KIND.search(entry.path.name)) else self._sniff(entry)):
                self.work.other_files.append(str(entry.path))
                continue
            if kind not in ("py", "ipynb", "zip"):
                self.work.unreadable.append(f"{entry.path} is an archive other than a zip.")
                continue
            self._admit(entry, MAX_CODE_BYTES if kind == "py" else MAX_FILE_BYTES)
            try:
                self._read(entry, kind, depth)
            except DAMAGED as error:
                self.work.unreadable.append(f"{entry.path} cannot be read: {error}")

    def _sniff(self, entry: Entry) -> str:
        """The kind of a script or notebook that has lost its extension, as a download or a paste may."""
        if entry.path.suffix.lower() in ("", ".txt") and self.bytes_sniffed + entry.size <= MAX_FILE_BYTES:
            self.bytes_sniffed += entry.size
            with contextlib.suppress(*DAMAGED):
                if re.match(rb'\W*"(cells|nbformat|metadata)"', data := entry.read()):
                    return "ipynb"
                if entry.size <= MAX_CODE_BYTES and re.search(rb"^(def|class) \w+\(.*", data, re.MULTILINE):
                    return "py"
        return ""

    def _admit(self, entry: Entry, limit: int) -> None:
        self.files += 1
        self.bytes_read += entry.size
        if entry.size > limit:
            raise UserError(f"{entry.path} is larger than the limit of {limit // MB} MB.")
        if self.bytes_read > MAX_TOTAL_BYTES:
            raise UserError(f"The files add up to more than the limit of {MAX_TOTAL_BYTES // MB} MB.")
        if self.files > MAX_CODE_FILES:
            raise UserError(f"There are more than {MAX_CODE_FILES} scripts, notebooks and zips.")

    def _read(self, entry: Entry, kind: str, depth: int) -> None:
        if kind == "zip":
            if depth >= MAX_ZIP_DEPTH:
                raise UserError(f"Zips are nested more than {MAX_ZIP_DEPTH} deep.")
            with zipfile.ZipFile(io.BytesIO(entry.read())) as archive:
                inner = (member.at(str(entry.path), str(member.path)) for member in zip_entries(archive))
                self.add(inner, depth + 1)
            return
        sources = (read_script if kind == "py" else read_notebook)(entry.path, entry.read())
        cells = [text for source in sources for _, text in source.cells]
        if kind == "py" and any("\0" in text for text in cells):
            raise ValueError("it is not UTF-8 text. Save it again as UTF-8.")
        self.code_bytes += sum(map(len, cells))
        if self.code_bytes > MAX_CODE_BYTES:
            raise UserError(f"There is more than the limit of {MAX_CODE_BYTES // MB} MB of Python code.")
        self.work.sources += sources
