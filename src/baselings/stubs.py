"""Stubs are the solutions with the marked bodies taken out."""

import re

_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION\n", re.MULTILINE | re.DOTALL)


def stub_of(solution: str) -> str:
    return _SOLUTION.sub(r"\1# YOUR CODE HERE\n\1raise NotImplementedError\n", solution)


def without_markers(solution: str) -> str:
    return _SOLUTION.sub(r"\2", solution)


def bodies(solution: str) -> list[str]:
    return [match[2] for match in _SOLUTION.finditer(solution)]
