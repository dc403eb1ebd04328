"""From a script or a cell to its top-level statements, around magics and syntax errors."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from baselings.submission.statements import Statement

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?(?:![^=\n]|%%?[a-zA-Z]).*|\?+[\w.]+|[\w.]+\?+)$", re.MULTILINE)
_BLOCK_START = re.compile(r"^(?![\s#)\]}]|(?:else|elif|except|finally)\b).", re.MULTILINE)
_MAX_PIECES_IN_A_BLOCK = 40  # a docstring's unindented lines look like the starts of blocks
_MAX_SYNTAX_ERRORS = 50


@dataclass(frozen=True)
class Broken:
    """A top-level block that Python cannot compile."""

    label: str
    line: int
    code: str
    message: str
    defines: frozenset[str]  # as a function or a class
    assigns: frozenset[str]

    def __str__(self) -> str:
        return f"{self.label}, line {self.line}: {self.message}"


def parse(label: str, text: str) -> Sequence[Statement | Broken]:
    """Each top-level statement in order. A syntax error costs only the block that holds it."""
    lines = textwrap.dedent(text).split("\n") if text[:1] in " \t\n" else text.split("\n")
    with warnings.catch_warnings(action="ignore"):
        # Only a line that Python rejects is taken for a magic: `% n` may well continue an expression.
        for _ in range(_MAX_SYNTAX_ERRORS):
            try:
                return _statements(label, "\n".join(lines))
            except _UNPARSABLE as error:
                index = min(getattr(error, "lineno", None) or 1, len(lines)) - 1
                if not _MAGIC.match(lines[index]):
                    break
                lines[index] = _MAGIC.sub(_without_magic, lines[index])
        return list(_salvage(label, _MAGIC.sub(_without_magic, "\n".join(lines))))


def _without_magic(line: re.Match[str]) -> str:
    if timed := re.match(r"[ \t]*%time +(.+)", line[0]):
        return line[1] + timed[1]
    script = re.match(r"[ \t]*%run +(?:-\w +)*\S*?(\w+(?=\.py)|\w+\.ipynb)", line[0])
    return line[1] + (f"from {script[1].replace('.', '_')} import *" if script and not line[1] else "pass")


def _salvage(label: str, text: str) -> Iterator[Statement | Broken]:
    starts = sorted({0, len(text), *(match.start() for match in _BLOCK_START.finditer(text))})
    first = errors = 0
    while first < len(starts) - 1 and errors < _MAX_SYNTAX_ERRORS:
        offset = text.count("\n", 0, starts[first])
        for last in range(first + 1, min(first + _MAX_PIECES_IN_A_BLOCK, len(starts))):
            try:
                yield from _statements(label, text[starts[first] : starts[last]], offset)
            except _UNPARSABLE as error:
                if last == first + 1:
                    broken = _broken(label, text[starts[first] : starts[last]], offset, error)
            else:
                first = last
                break
        else:
            first += 1
            errors += 1
            if not broken.code.startswith("@"):  # the fault is in the definition that follows
                yield broken


def _statements(label: str, text: str, offset: int = 0) -> list[Statement]:
    statements = []
    for node in ast.parse(text, label).body:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            continue
        guard = node.body if isinstance(node, ast.If) and "__name__" in ast.dump(node.test) else []
        for part in (part for inner in guard or [node] for part in _one_import_each(inner)):
            code = compile(ast.Module([part], []), label, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
            moved = ast.increment_lineno(part, offset) if offset else part
            statements.append(Statement(label, moved, code, guarded=bool(guard)))
    return statements


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, so that a missing `b` does not take `a` with it."""
    if isinstance(node, ast.Try) and all(isinstance(x, ast.Import | ast.ImportFrom) for x in node.body):
        return [*(part for inner in node.body for part in _one_import_each(inner)), node]
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [ast.copy_location(ast.ImportFrom(node.module, [x], node.level), node) for x in node.names]
    return [node]


def _broken(label: str, block: str, offset: int, error: Exception) -> Broken:
    lines = block.split("\n")
    line = min(getattr(error, "lineno", None) or 1, len(lines))
    message = re.sub(r"line (\d+)", lambda at: f"line {int(at[1]) + offset}", getattr(error, "msg", str(error)))
    indent = "" if block.startswith("class") else r"[ \t]*"  # a method is no answer, but a stray indent may hide one
    defines = frozenset(re.findall(rf"^{indent}(?:def|class) +(\w+)", block, re.MULTILINE))
    assigns = frozenset(re.findall(r"^(\w+) *=", block))
    message = f"{type(error).__name__}: {message}"
    return Broken(label, line + offset, lines[line - 1].strip(), message, defines, assigns)
