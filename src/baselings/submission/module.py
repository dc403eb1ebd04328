"""One script or notebook: which of its statements a name depends on."""

import ast
import re
from collections.abc import Collection
from functools import cached_property

from baselings.submission.files import Source
from baselings.submission.statements import Broken, Statement, parse


class Module:
    def __init__(self, source: Source, answers: Collection[str]) -> None:
        self.source = source
        self.answers = set(answers)
        # The name it is imported by, without what a browser or an LMS adds to a repeated file name.
        self.stem = re.sub(r"( ?\(\d+\)|-[\da-f-]+)$", "", source.path.name.partition(".")[0])
        if self.stem == "__init__":
            self.stem = source.path.parent.name

    @cached_property
    def _parsed(self) -> list[Statement | Broken]:
        return [item for label, text in self.source.cells for item in parse(label, text)]

    @cached_property
    def statements(self) -> list[Statement]:
        return [item for item in self._parsed if isinstance(item, Statement)]

    @cached_property
    def broken(self) -> list[Broken]:
        return [item for item in self._parsed if isinstance(item, Broken)]

    @cached_property
    def _binders(self) -> dict[str, list[Statement]]:
        binders: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for name in statement.binds | (statement.imports & {"*"}):
                binders.setdefault(name, []).append(statement)
        return binders

    def has_stub(self, name: str) -> bool:
        return any(statement.is_stub for statement in self._binders.get(name, []))

    def definition(self, name: str) -> Statement | None:
        """The last real definition of an answer. Importing it from another file is not one."""
        real = [item for item in self._providers(name) if not item.is_stub and not _reexports(item, name)]
        return next((item for item in reversed(real) if name in item.defines or _may_be_callable(item)), None)

    def syntax_error(self, name: str) -> Broken | None:
        return next((block for block in reversed(self.broken) if name in block.defines), None)

    def needed_for(self, name: str) -> list[Statement]:
        """The statements to run so that `name` is what it would be after running them all."""
        providers = self._providers(name)
        if not providers:
            return self._binders.get("*", []) + self._setters(name)
        if any(name in statement.imports for statement in providers):
            return providers  # patches to a library are left out
        return providers + self._setters(name)

    def _providers(self, name: str) -> list[Statement]:
        binders = self._binders.get(name, [])
        if any(name in item.defines for item in binders):
            # A training loop often reuses a function's name for its result.
            binders = [item for item in binders if name in item.defines or self._rebinds_function(item, name)]
            return [item for item in binders if not item.is_stub] or binders
        return [item for item in binders if not self._runs_answers(item)] or binders

    def _setters(self, name: str) -> list[Statement]:
        return [item for item in self._indirect_setters.get(name, []) if not self._runs_answers(item)]

    @cached_property
    def _indirect_setters(self) -> dict[str, list[Statement]]:
        setters: dict[str, list[Statement]] = {}
        for statement in self.statements:
            called = [item for name in statement.calls for item in self._binders.get(name, []) if item.defines]
            for name in statement.changes.union(*(item.changes_when_called for item in called)):
                setters.setdefault(name, []).append(statement)
        return setters

    def _rebinds_function(self, statement: Statement, name: str) -> bool:
        """True for `f = g` or `f = nn.MSELoss()`, and false for `f = f(x)` or `f = loss(data)`."""
        if not _may_be_callable(statement) or name in statement.calls:
            return False
        binders = ((read, self._binders.get(read, [])) for read in statement.reads)
        return all(not items or any(read in item.defines for item in items) for read, items in binders)

    def _runs_answers(self, statement: Statement) -> bool:
        """True for a demonstration or a training run: code that uses the answers, not the reverse."""
        reached, pending = set(), list(statement.calls)
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += [read for item in self._binders.get(name, []) for read in item.reads]
        return not reached.isdisjoint(self.answers)


def _may_be_callable(statement: Statement) -> bool:
    node = statement.node
    assigned = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
    return isinstance(assigned, ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.Tuple)


def _reexports(statement: Statement, name: str) -> bool:
    aliases = (node for node in ast.walk(statement.node) if isinstance(node, ast.alias))
    return name in statement.imports and any(alias.name == name for alias in aliases)
