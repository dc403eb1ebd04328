"""Finding each answer by name, among all of a student's files."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import PurePosixPath

from baselings.record import ExerciseResult
from baselings.submission.files import Work
from baselings.submission.module import Module
from baselings.submission.program import Program, link
from baselings.submission.sources import Source

_MAX_NOTES = 10
_SCAFFOLDING = re.compile(r"_*(test|check|plot|show|print|demo|run|try)", re.IGNORECASE)
_OLD_COPY = re.compile(r"(?<![a-z])(old|bak|backups?)(?![a-z])", re.IGNORECASE)


class Submission:
    def __init__(self, work: Work, names: Collection[str]) -> None:
        self.work, self.names = work, names
        self._modules = [Module(source, names) for source in work.sources]
        self._programs: dict[str, list[Program]] = {}

    @classmethod
    def of_text(cls, text: str, names: Collection[str]) -> "Submission":
        return cls(Work([Source(PurePosixPath("answer.py"), (("answer.py", text),))]), names)

    def programs(self, name: str) -> list[Program]:
        """Every distinct real answer to `name`. Usually there is one; there is none for a stub."""
        if name in self.names and name not in self._programs:
            linked = [link(name, home, self._modules, self._homes) for home in self._homes(name)]
            self._programs[name] = list({program.digest: program for program in linked}.values())
        return self._programs.get(name, [])

    def has_stub(self, name: str) -> bool:
        return any(module.has_stub(name) for module in self._mentioning(name))

    @cached_property
    def is_empty(self) -> bool:
        return not any(self.has_stub(name) or self.programs(name) for name in self.names)

    def why_empty(self) -> str:
        if problems := self.work.unreadable or [str(block) for x in self._modules for block in x.broken][:1]:
            return f"No answer could be read. {' '.join(problems[:_MAX_NOTES])}"
        if self.work.sources:
            return f"Nothing here defines any of the exercises, such as {next(iter(self.names))}."
        others = ", ".join(self.work.other_files[:3])
        return "There is no .py file or notebook" + (f", only {others}." if others else ".")

    def notes(self, results: Sequence[ExerciseResult]) -> list[str]:
        """What was skipped or passed over, in the files that bear on these results."""
        names = [result.name for result in results]
        modules = dict.fromkeys(module for name in names for module in self._mentioning(name))
        skipped = [
            f"Skipped code with a syntax error at {block}"
            for x in modules
            for block in x.broken
            if not any(
                name in block.defines and not x.definition(name) for name in names
            )  # that one is the failure itself
        ]
        missed = [note for x in results if x.status == "not_attempted" for note in self._lookalikes(x.name)]
        repeated = [note for x in results if x.status == "failed" for note in self._repeats(x.name)]
        return (self.work.unreadable + missed + repeated + skipped)[:_MAX_NOTES]

    def _lookalikes(self, name: str) -> Iterator[str]:
        """Definitions that may be meant as this answer: a misspelt one, or a method."""
        own = (source for source in self.work.sources if not source.support)
        for label, indent, found in (each for source in own for each in source.apparent_definitions):
            if found == name and indent:
                yield f"{name} in {label} is inside a class or a function. Only one at the top level is graded."
            elif found not in self.names and not _SCAFFOLDING.match(found) and _are_alike(found, name):
                yield f"{found} in {label} is not graded. If it is your answer, name it {name}."

    def _repeats(self, name: str) -> Iterator[str]:
        for module in self._homes(name) if name in self.names else []:
            if len(found := module.definitions(name)) > 1:
                yield f"{name} is defined {len(found)} times. The last counts, at {found[-1].place}."

    def _mentioning(self, name: str) -> list[Module]:
        own = (module for module in self._modules if not module.source.support)
        return [module for module in own if any(name in text for _, text in module.source.cells)]

    def _homes(self, name: str) -> list[Module]:
        found = [module for module in self._mentioning(name) if module.definition(name) or module.syntax_error(name)]
        ranks = [self._rank(module, name, found) for module in found]
        return [module for module, rank in zip(found, ranks, strict=True) if rank == min(ranks)]

    def _rank(self, module: Module, name: str, rivals: list[Module]) -> tuple[bool, ...]:
        """Lower is better. A variable of that name, an old copy, a test or another exercise's helper gives way."""
        definition = module.definition(name)
        original = _letters(_OLD_COPY.sub("", module.stem))
        named_for = {other for other in self.names if _letters(other) in _letters(module.stem)}
        return (
            definition is not None and name not in definition.defines and not module.has_stub(name),
            any(map(_OLD_COPY.fullmatch, module.source.path.parts))
            or (original != _letters(module.stem) and any(original == _letters(rival.stem) for rival in rivals)),
            module.stem.startswith("test_"),
            bool(named_for) and name not in named_for,
        )


def _are_alike(found: str, name: str) -> bool:
    return bool(get_close_matches(_letters(found), [_letters(name)], cutoff=0.8))


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.lower())
