"""From the bytes of one script or notebook to its pieces of Python code."""

import ast
import contextlib
import json
import re
import warnings
from dataclasses import dataclass
from pathlib import PurePosixPath

_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun", "ipytest")
_EXPORTED = "|".join([*_PYTHON_CELL_MAGICS, "writefile"])
_COLAB_CELL = re.compile(rf"(?m)^(# Commented out IPython magic.*\n# %%(?:{_EXPORTED})\b.*\n)((?:#.*\n?)+)")
_NBCONVERT_CELL = re.compile(rf"(?m)^get_ipython\(\)\.run_cell_magic\('(?:{_EXPORTED})', '[^'\n]*', (.+)\);?$")
_PROMPT = re.compile(r"(?m)^(>>>|\.\.\.)( |$)")


@dataclass(frozen=True)
class Source:
    """A script or a notebook: its pieces of code in order, each under the label that errors cite."""

    path: PurePosixPath
    cells: tuple[tuple[str, str], ...]
    support: bool = False  # may be imported from, but is not searched for answers


def read_script(path: PurePosixPath, data: bytes) -> Source:
    text = data.decode("utf-8-sig", errors="replace").replace("\ufffd", "_")  # so a Latin-1 name is still a name
    return Source(path, ((_label(path), _with_exported_cells(_as_code(text))),))


def read_notebook(path: PurePosixPath, data: bytes) -> list[Source]:
    """The notebook's code cells, then the scripts that its %%writefile cells make."""
    try:
        texts = [
            (number, _as_code("".join(cell.get("source", ""))))
            for number, cell in enumerate(json.loads(data)["cells"], 1)
            if cell.get("cell_type") == "code"
        ]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise ValueError(f"it is not a whole Jupyter notebook ({error}).") from None
    cells = []
    written: dict[str, list[tuple[str, str]]] = {}
    for number, text in texts:
        pasted_session = text.lstrip().startswith(">>>")  # IPython drops the prompts too
        cell = (f"{_label(path)}, cell {number}", _PROMPT.sub("", text) if pasted_session else text)
        magic = re.match(r"\s*%%(\w+) *(-a |--append )? *['\"]?([^'\"\n]*)", text)
        if not magic or magic[1] in _PYTHON_CELL_MAGICS:
            cells.append(cell)
        elif magic[1] in ("writefile", "file") and (name := magic[3].strip()).endswith(".py"):
            written[name] = [*(written.get(name, []) if magic[2] else []), cell]
    return [Source(path, tuple(cells)), *(Source(path.parent / name, tuple(own)) for name, own in written.items())]


def _with_exported_cells(text: str) -> str:
    """Brings back the code of %%time and %%writefile cells, which Colab exports as comments and nbconvert as text."""

    def unquoted(call: re.Match[str]) -> str:
        with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            return _as_code(str(ast.literal_eval(call[1])))
        return call[0]

    text = _COLAB_CELL.sub(lambda cell: cell[1] + re.sub(r"(?m)^# ?", "", cell[2]), text)
    return _NBCONVERT_CELL.sub(unquoted, text)


def _label(path: PurePosixPath) -> str:
    return str(path).encode(errors="replace").decode()


def _as_code(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).encode(errors="replace").decode()
