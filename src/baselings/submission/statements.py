"""From a piece of code to its top-level statements, with the names each one sets and reads."""

import ast
import dis
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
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
    defines: frozenset[str]

    def __str__(self) -> str:
        return f"{self.label}, line {self.line}: {self.message}"


@dataclass(eq=False)
class Statement:
    label: str
    node: ast.stmt
    code: CodeType

    @cached_property
    def binds(self) -> set[str]:
        return {op.argval for op in dis.get_instructions(self.code) if op.opname == "STORE_NAME"}

    @cached_property
    def reads(self) -> set[str]:
        """The global names it reads, now or when a function in it is called."""
        return {op.argval for op in _instructions(self.code) if op.opname in ("LOAD_NAME", "LOAD_GLOBAL")}

    @cached_property
    def changes(self) -> set[str]:
        """The names whose objects it may change in place, as `table[0] = 1` and `log.append(1)` do."""
        return _changed(_run_at_once(self.node))

    @cached_property
    def changes_when_called(self) -> set[str]:
        declared = {op.argval for op in _instructions(self.code) if op.opname == "STORE_GLOBAL"}
        return declared | (_changed(ast.walk(self.node)) & self.reads)

    @cached_property
    def calls(self) -> set[str]:
        """The names it calls as soon as it runs, decorators included."""
        nodes = list(_run_at_once(self.node))
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        called += [item for node in nodes if isinstance(node, _DEFINITIONS) for item in node.decorator_list]
        return {_root(item) for item in called}

    @cached_property
    def defines(self) -> set[str]:
        """The names it binds to a function, a class or an import."""
        if isinstance(self.node, ast.Assign | ast.AnnAssign):
            return self.binds if isinstance(self.node.value, ast.Lambda) else set()
        nodes = list(_run_at_once(self.node))
        return {node.name for node in nodes if isinstance(node, _DEFINITIONS)} | self.imports

    @cached_property
    def imports(self) -> set[str]:
        aliases = (node for node in _run_at_once(self.node) if isinstance(node, ast.alias))
        return {alias.asname or alias.name.partition(".")[0] for alias in aliases}

    @cached_property
    def is_stub(self) -> bool:
        return isinstance(self.node, _DEFINITIONS) and _is_placeholder(self.node)


def parse(label: str, text: str) -> Sequence[Statement | Broken]:
    """Each top-level statement in order. A syntax error costs only the block that holds it."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return _statements(label, text)
        except _UNPARSABLE:
            return list(_salvage(label, textwrap.dedent(_MAGIC.sub(_without_magic, text))))


def _without_magic(line: re.Match[str]) -> str:
    timed = re.match(r"[ \t]*%time +(.+)", line[0])
    return line[1] + (timed[1] if timed else "pass")


def _salvage(label: str, text: str) -> Iterator[Statement | Broken]:
    try:
        yield from _statements(label, text)
        return
    except _UNPARSABLE:
        pass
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
        is_future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
        if is_future or (isinstance(node, ast.If) and "__name__" in ast.dump(node.test)):
            continue
        for part in _one_import_each(node):
            code = compile(ast.Module([part], []), label, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
            statements.append(Statement(label, ast.increment_lineno(part, offset) if offset else part, code))
    return statements


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, so that a missing `b` does not take `a` with it."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [ast.copy_location(ast.ImportFrom(node.module, [x], node.level), node) for x in node.names]
    return [node]


def _broken(label: str, block: str, offset: int, error: Exception) -> Broken:
    lines = block.split("\n")
    line = min(getattr(error, "lineno", None) or 1, len(lines))
    message = re.sub(r"line (\d+)", lambda at: f"line {int(at[1]) + offset}", getattr(error, "msg", str(error)))
    names = re.findall(r"^(?:[ \t]*(?:def|class) +(\w+)|(\w+) *=)", block, re.MULTILINE)
    defines = frozenset(first or second for first, second in names)
    return Broken(label, line + offset, lines[line - 1].strip(), f"{type(error).__name__}: {message}", defines)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a statement, without the bodies of its functions and classes."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, _DEFINITIONS):
            pending += node.decorator_list
        elif not isinstance(node, ast.Lambda):
            pending += ast.iter_child_nodes(node)


def _changed(nodes: Iterator[ast.AST]) -> set[str]:
    targets: list[ast.expr] = []
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            targets.append(node)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            targets += [node.value.func] if isinstance(node.value.func, ast.Attribute) else []
        elif isinstance(node, _DEFINITIONS):
            targets += [item for item in node.decorator_list if "Attribute" in ast.dump(item)]
    return {_root(target) for target in targets}


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _is_placeholder(node: ast.stmt) -> bool:
    if isinstance(node, ast.ClassDef):
        inherits = any(not ast.unparse(base).endswith("Module") for base in node.bases)
        return not inherits and all(map(_is_placeholder, node.body))
    if isinstance(node, _DEFINITIONS):
        return all(map(_is_placeholder, node.body))
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant) or bool(
            re.fullmatch(r"super\(.*\)\.__init__\(\)", ast.unparse(node))
        )
    if isinstance(node, ast.Raise):
        return node.exc is not None and _root(node.exc) == "NotImplementedError"
    return isinstance(node, ast.Pass)
