"""The catalogue's wrong answers, each as a student would hand it in."""

import ast
import copy
from dataclasses import dataclass

from baselings.course import GRADERS

ALSO_RIGHT = "also-right"  # not a mistake: another result that the contract accepts


@dataclass(frozen=True)
class WrongAnswer:
    exercise: str
    variant: str  # its name in graders/mistakes/<exercise>.py: the id, then an optional __suffix
    imports: str
    node: ast.FunctionDef | ast.ClassDef

    @property
    def id(self) -> str:
        return self.variant.partition("__")[0].replace("_", "-")

    @property
    def has_free_number(self) -> bool:
        """A last parameter `k` makes it stand for every value of k."""
        return isinstance(self.node, ast.FunctionDef) and self.node.args.args[-1].arg == "k"

    def source(self, k: float | None = None) -> str:
        node = copy.deepcopy(self.node)
        node.name = self.exercise
        if k is not None and isinstance(node, ast.FunctionDef):
            node.args.defaults[-1] = ast.Constant(k)
        return f"{self.imports}\n\n\n{ast.unparse(node)}\n"


def wrong_answers(exercise: str) -> list[WrongAnswer]:
    path = GRADERS / "mistakes" / f"{exercise}.py"
    body = ast.parse(path.read_bytes()).body if path.exists() else []
    imports = "\n".join(ast.unparse(node) for node in body if isinstance(node, ast.Import | ast.ImportFrom))
    definitions = (node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef))
    return [WrongAnswer(exercise, node.name, imports, node) for node in definitions]
