"""One script or notebook: which of its statements a name depends on."""

import ast
import builtins
import re
from collections.abc import Collection
from functools import cached_property

from baselings.submission.parsing import Broken, parse
from baselings.submission.sources import Source
from baselings.submission.statements import Statement


class Module:
    def __init__(self, source: Source, answers: Collection[str]) -> None:
        self.source = source
        self.answers = set(answers)
        # The name it is imported by, without what a browser or an LMS adds to a repeated file name.
        self.stem = re.sub(r"( ?\(\d+\)|-[\da-f-]+)$", "", source.path.name.partition(".")[0])
        if self.stem == "__init__":
            self.stem = source.path.parent.name
        self.import_name = self.stem + "_ipynb" * (".ipynb" in source.path.name)  # only %run reaches a notebook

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
        # A script's main block counts only for names that nothing else provides.
        return {name: [item for item in items if not item.guarded] or items for name, items in binders.items()}

    def has_stub(self, name: str) -> bool:
        return any(statement.is_stub for statement in self._binders.get(name, []))

    def definition(self, name: str) -> Statement | None:
        return next(reversed(self.definitions(name)), None)

    def syntax_error(self, name: str) -> Broken | None:
        blocks = reversed(self.broken)
        return next((x for x in blocks if name in x.defines or name in x.assigns - self.answers), None)

    def needed_for(self, name: str) -> list[Statement]:
        """The statements to run so that `name` is what it would be after running them all."""
        providers = self._providers(name)
        if not providers:
            return self._binders.get("*", []) + self._setters(name)
        if any(name in statement.imports for statement in providers):
            return providers  # patches to a library are left out
        return providers + self._setters(name)

    def needed_at(self, place: Statement, name: str) -> list[Statement]:
        """Like `needed_for`, but without what later code makes of a name that is already set at `place`."""
        needed, later = self.needed_for(name), self._after(place)
        earlier = [item for item in needed if item not in later]
        return earlier if name not in self.answers and any(name in item.binds for item in earlier) else needed

    def is_revised(self, place: Statement, name: str) -> bool:
        """True for a helper that is defined again after `place`, and not for the use of a later answer."""
        later = self._after(place)
        versions = {item in later for item in self._providers(name) if name in item.defines - item.imports}
        is_taken_over = any(name in item.reads and item.defines & self.answers for item in later)
        return name not in self.answers and len(versions) == 2 and not is_taken_over

    def _after(self, place: Statement) -> set[Statement]:
        return set(self.statements[self.statements.index(place) + 1 :])

    def definitions(self, name: str) -> list[Statement]:
        """Every real definition of an answer, in order. Importing it from another file is not one."""
        real = [item for item in self._providers(name) if not item.is_stub and not reexports(item, name)]
        return [item for item in real if name in item.defines or _may_be_callable(item)]

    def _providers(self, name: str) -> list[Statement]:
        """Top-level code often reuses a name, for a loop or for a function's result. Those uses are left out."""
        binders = self._binders.get(name, [])
        if any(name in item.defines for item in binders):
            binders = [item for item in binders if name in item.defines or self._rebinds_answer(item, name)]
            real = [item for item in binders if not item.is_stub]
            own = [item for item in real if name not in self.answers or not reexports(item, name)]
            return own or real or binders
        if hasattr(builtins, name) and any(f"{name}(" in text for _, text in self.source.cells):
            return [item for item in binders if _may_be_callable(item) and not item.calls]
        return [item for item in binders if not (self._runs_answers(item) or _loops_over(item, name))] or binders

    def _setters(self, name: str) -> list[Statement]:
        return [item for item in self._indirect_setters.get(name, []) if not self._runs_answers(item)]

    @cached_property
    def _indirect_setters(self) -> dict[str, list[Statement]]:
        setters: dict[str, list[Statement]] = {}
        for statement in (item for item in self.statements if not item.guarded):
            called = [item for name in statement.calls for item in self._binders.get(name, []) if item.defines]
            for name in statement.changes.union(*(item.changes_when_called for item in called)):
                setters.setdefault(name, []).append(statement)
        return setters

    def _rebinds_answer(self, statement: Statement, name: str) -> bool:
        """True for `f = g` or `f = nn.MSELoss()`, and false for `f = f(x)` or `f = loss(data)`."""
        return name in self.answers and name not in statement.calls and self._is_built_from_code(statement, depth=2)

    def _is_built_from_code(self, statement: Statement, depth: int) -> bool:
        if not (depth and _may_be_callable(statement)):
            return False
        binders = ((read, self._binders[read]) for read in statement.reads if read in self._binders)
        return all(
            any(read in x.defines or self._is_built_from_code(x, depth - 1) for x in items) for read, items in binders
        )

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


def _loops_over(statement: Statement, name: str) -> bool:
    targets = (node.target for node in ast.walk(statement.node) if isinstance(node, ast.For))
    return any(getattr(node, "id", "") == name for target in targets for node in ast.walk(target))


def reexports(statement: Statement, name: str) -> bool:
    aliases = (node for node in ast.walk(statement.node) if isinstance(node, ast.alias))
    return name in statement.imports and any(alias.name == name for alias in aliases)
