"""From the bytes of one script or notebook to its pieces of Python code."""

import ast
import json
import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

_PYTHON_CELL_MAGICS = {"time", "timeit", "capture", "prun", "ipytest"}
# In a script, Colab exports a %% cell as comments, and nbconvert as a call with three strings.
_EXPORTED_CELL = re.compile(
    r"^# Commented out IPython magic.*\n(?P<comments># %%.*\n(?:#.*\n?)*)"
    r"|^get_ipython\(\)\.run_cell_magic(?P<strings>\(.+\));?$\n?",
    re.MULTILINE,
)
_DEFINITION = re.compile(r"^([ \t]*)(?:def|class) +(\w+)", re.MULTILINE)
_PROMPT = re.compile(r"^(>>>|\.\.\.)( |$)", re.MULTILINE)
Cell = tuple[str, str]  # the label that errors cite, and the code


@dataclass(frozen=True)
class Source:
    """A script or a notebook: its pieces of code in order."""

    path: PurePosixPath
    cells: tuple[Cell, ...]
    support: bool = False  # may be imported from, but is not searched for answers

    @cached_property
    def apparent_definitions(self) -> list[tuple[str, str, str]]:
        """The label, indent and name of each def and class, at a glance and without parsing."""
        found = ((label, indent, name) for label, text in self.cells for indent, name in _DEFINITION.findall(text))
        return list(dict.fromkeys(found))


def read_script(path: PurePosixPath, data: bytes) -> list[Source]:
    """A script that was exported from a notebook is read as the notebook would be."""
    text = data.decode("utf-8-sig", errors="surrogateescape")
    text = _as_code(re.sub("[\udc80-\udcff]", lambda byte: f"_{ord(byte[0]):x}", text))  # a Latin-1 name stays a name
    cells, label, start, line = [], _label(path), 0, 1
    for cell in _EXPORTED_CELL.finditer(text):
        line += text.count("\n", start, cell.start())
        cells += [(label, text[start : cell.start()]), (f"{_label(path)}, cell at line {line}", _restored(cell))]
        line += cell[0].count("\n")
        label, start = f"{_label(path)}, cell at line {line}", cell.end()
    cells.append((label, text[start:]))
    return _from_cells(path, cells) if start else [Source(path, tuple(cells))]


def read_notebook(path: PurePosixPath, data: bytes) -> list[Source]:
    try:
        cells = [
            (f"{_label(path)}, cell {number}", _as_code("".join(cell.get("source", ""))))
            for number, cell in enumerate(json.loads(data)["cells"], 1)
            if cell.get("cell_type") == "code"
        ]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise ValueError(f"it is not a whole Jupyter notebook ({error}).") from None
    return _from_cells(path, cells)


def _from_cells(path: PurePosixPath, cells: list[Cell]) -> list[Source]:
    """The cells that hold Python, then the scripts that the %%writefile cells make."""
    kept = []
    written: dict[str, list[Cell]] = {}
    for label, text in cells:
        is_pasted_session = text.lstrip().startswith(">>>")  # IPython drops the prompts too
        cell = (label, _PROMPT.sub("", text) if is_pasted_session else text)
        magic = re.match(r"\s*%%(\w+) *(-a |--append )? *['\"]?([^'\"\n]*)", text)
        if not magic or magic[1] in _PYTHON_CELL_MAGICS:
            kept.append(cell)
        elif magic[1] in ("writefile", "file") and (name := magic[3].strip()).endswith(".py"):
            written[name] = [*(written.get(name, []) if magic[2] else []), cell]
    return [Source(path, tuple(kept)), *(Source(path.parent / name, tuple(own)) for name, own in written.items())]


def _restored(cell: re.Match[str]) -> str:
    """An exported cell as it stood in the notebook."""
    if cell["comments"]:
        return re.sub(r"(?m)^# ?", "", cell["comments"])
    try:
        with warnings.catch_warnings(action="ignore"):
            return _as_code("%%{} {}\n{}".format(*ast.literal_eval(cell["strings"])))
    except (SyntaxError, ValueError, TypeError, IndexError):
        return cell[0]


def _label(path: PurePosixPath) -> str:
    return str(path).encode(errors="replace").decode()


def _as_code(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).encode(errors="replace").decode()
