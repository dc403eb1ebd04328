"""A top-level statement, with the names that it sets and reads."""

import ast
import dis
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(eq=False)
class Statement:
    label: str
    node: ast.stmt
    code: CodeType
    guarded: bool = False  # it stands under `if __name__ == "__main__":`

    @property
    def place(self) -> str:
        return f"{self.label}, line {self.node.lineno}"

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
            targets += node.value.args[:1] if ast.unparse(node.value.func) == "setattr" else []
        elif isinstance(node, _DEFINITIONS):  # as in @registry.add and @add_to_class(ValueNet)
            targets += [item for item in node.decorator_list if "Attribute" in ast.dump(item)]
            targets += [arg for item in node.decorator_list if isinstance(item, ast.Call) for arg in item.args]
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
