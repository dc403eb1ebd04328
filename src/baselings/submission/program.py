"""One answer with all that it needs from the student's files, ready for a worker to load."""

import __future__

import ast
import hashlib
import marshal
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from baselings.submission.module import Module, reexports
from baselings.submission.parsing import Broken, parse
from baselings.submission.statements import Statement

_NEVER_SHADOWED = {"torch", "numpy", "gymnasium", "baselings"}
Homes = Callable[[str], list[Module]]  # the files that hold the real answer to an exercise


@dataclass(frozen=True)
class Step:
    """One top-level statement, compiled."""

    module: str
    place: str
    is_import: bool  # a large library may take its time
    is_loop: bool
    code: bytes
    binds: tuple[str, ...]
    functions: tuple[str, ...]  # those of `binds` that must stay callable


@dataclass
class Program:
    module: str = ""  # the file that defines the answer; empty if the worker holds it already
    steps: list[Step] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # by label, for tracebacks
    aliases: dict[str, str] = field(default_factory=dict)  # import name to file
    syntax_errors: dict[str, Broken] = field(default_factory=dict)  # by the name they leave undefined
    calls: set[str] = field(default_factory=set)  # the other answers it uses
    digest: str = ""  # the same for the same code, wherever it stands
    as_defined: "Callable[[], Program] | None" = None  # the same answer, before later code reuses the names it needs


def link(name: str, home: Module, modules: list[Module], homes_of: Homes) -> Program:
    program = _Linker(home, modules, homes_of).link(name)

    def as_defined() -> Program:
        linker = _Linker(home, modules, homes_of, until=(place := home.definition(name)))
        earlier = linker.link(name)
        return program if not place or any(home.is_revised(place, x) for x in linker.names[home]) else earlier

    program.as_defined = as_defined
    return program


class _Linker:
    def __init__(self, home: Module, modules: list[Module], homes_of: Homes, until: Statement | None = None) -> None:
        self.home, self.modules, self.homes_of, self.until = home, modules, homes_of, until
        self.forwards: dict[Module, list[Statement]] = {}
        self.program = Program(module=str(home.source.path))
        self.names: dict[Module, set[str]] = {}
        self.kept: dict[Module, set[Statement]] = {}
        self.imported: dict[Module, list[Module]] = {}
        self.imported_whole: set[tuple[Module, Module]] = set()

    def link(self, name: str) -> Program:
        self._need(self.home, name)
        # After `import helpers` or `from helpers import *`, any word may be a name in that file.
        while missing := [
            (target, word)
            for importer, target in self.imported_whole
            for statement in self.kept[importer]
            for word in _words(statement) - self.names[target]
        ]:
            for target, word in missing:
                self._need(target, word)
        dumps = []
        for module in self._import_order(self.home, []):
            self.program.texts.update(module.source.cells)
            for statement in [*self.forwards.get(module, []), *module.statements]:
                if statement in self.kept[module]:
                    self.program.steps.append(_compile(module, statement))
                    dumps.append(ast.dump(statement.node))
        self.program.calls.discard(name)
        dumps += sorted(map(str, self.program.syntax_errors.values()))
        self.program.digest = hashlib.sha256("\n".join(dumps).encode()).hexdigest()
        return self.program

    def _visit(self, module: Module) -> None:
        self.names.setdefault(module, set())
        self.kept.setdefault(module, set())

    def _need(self, module: Module, name: str) -> None:
        self._visit(module)
        if name in self.names[module]:
            return
        self.names[module].add(name)
        until = self.until if module is self.home else None
        statements = module.needed_at(until, name) if until else module.needed_for(name)
        if broken := module.syntax_error(name):
            self.program.syntax_errors[name] = broken
            statements = [statement for statement in statements if not statement.is_stub]
        elif name in module.answers and statements and all(self._is_dead_end(module, x, name) for x in statements):
            statements = self._forward(module, name) or statements
        if name in module.answers and (broken or any(name in item.binds for item in statements)):
            self.program.calls.add(name)
        for statement in statements:
            if statement not in self.kept[module]:
                self.kept[module].add(statement)
                for read in sorted(statement.reads):
                    self._need(module, read)
                self._follow_imports(module, statement)

    def _is_dead_end(self, module: Module, statement: Statement, name: str) -> bool:
        """A stub, or an import from a file that has been renamed or left out."""
        is_lost = reexports(statement, name) and not any(self._sibling(module, x) for x, _ in _imports(statement))
        return statement.is_stub or is_lost

    def _forward(self, module: Module, name: str) -> list[Statement]:
        """An import of the real answer, from whichever file holds it."""
        if not (homes := self.homes_of(name)):
            return []
        self._use(module, homes[0], f"real_{name}")
        self._need(homes[0], name)
        statements = [
            x for x in parse(module.source.cells[0][0], f"from real_{name} import {name}") if isinstance(x, Statement)
        ]
        self.forwards.setdefault(module, []).extend(statements)
        return statements

    def _use(self, module: Module, target: Module, alias: str) -> None:
        self._visit(target)
        self.program.aliases[alias] = str(target.source.path)
        self.imported.setdefault(module, []).append(target)

    def _follow_imports(self, module: Module, statement: Statement) -> None:
        for dotted, name in _imports(statement):
            if target := self._sibling(module, dotted):
                self._use(module, target, dotted)
                if name == "*":
                    self.imported_whole.add((module, target))
                else:
                    self._need(target, name)

    def _sibling(self, importer: Module, dotted: str) -> Module | None:
        """The student's own file that an import means: the nearest one with that name."""
        parts = dotted.split(".")
        if parts[0] in _NEVER_SHADOWED or (len(parts) > 1 and parts[0] in sys.stdlib_module_names):
            return None
        folder = importer.source.path.parent
        matches = [module for module in self.modules if module.import_name == parts[-1] and module is not importer]
        return min(
            matches,
            key=lambda module: (
                module.source.path != folder.joinpath(*parts[:-1], f"{parts[-1]}.py"),
                module.source.path.parent != folder,
                len(module.source.path.parts),
            ),
            default=None,
        )

    def _import_order(self, module: Module, seen: list[Module]) -> Iterator[Module]:
        seen.append(module)
        for target in self.imported.get(module, []):
            if target not in seen:
                yield from self._import_order(target, seen)
        yield module


def _imports(statement: Statement) -> Iterator[tuple[str, str]]:
    """(module, name) for everything that may be imported; the name is * for a whole module."""
    for node in ast.walk(statement.node):
        if isinstance(node, ast.Import):
            yield from ((alias.name, "*") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield node.module or "", alias.name
                yield f"{node.module}.{alias.name}" if node.module else alias.name, "*"
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            yield from ((str(arg.value), "*") for arg in node.args[:1] if isinstance(arg, ast.Constant))


def _words(statement: Statement) -> set[str]:
    return statement.reads | {node.attr for node in ast.walk(statement.node) if isinstance(node, ast.Attribute)}


class _AbsoluteImports(ast.NodeTransformer):
    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        absolute = ast.ImportFrom(node.module, node.names, 0) if node.module else ast.Import(node.names)
        return ast.copy_location(absolute, node)


def _compile(module: Module, statement: Statement) -> Step:
    tree = _AbsoluteImports().visit(ast.Module([statement.node], []))
    # Annotations stay unevaluated, so one from a missing package costs nothing.
    flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    with warnings.catch_warnings(action="ignore"):
        code = compile(tree, statement.label, "exec", flags, dont_inherit=True, optimize=0)
    binds = tuple(sorted(statement.binds | statement.imports))
    functions = tuple(name for name in binds if name in module.answers)
    is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
    is_loop = isinstance(statement.node, ast.For | ast.While)
    return Step(str(module.source.path), statement.place, is_import, is_loop, marshal.dumps(code), binds, functions)
