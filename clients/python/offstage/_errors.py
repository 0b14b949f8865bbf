"""What goes wrong, and where."""
from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

BAD_INPUT = 2
MACHINE_FAULT = 3


@dataclass(frozen=True)
class Problem:
    """One mistake. A value of the call has a JSON pointer, and no file, line or column."""

    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    pointer: str | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return ": ".join(part for part in (place, self.pointer, self.message) if part)


class Error(Exception):
    """A call failed. `status` is 2 for bad input and 3 for a fault of the machine."""

    def __init__(self, problems: Sequence[Problem], status: int) -> None:
        super().__init__(problems, status)
        self.problems = list(problems)
        self.status = status

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class OffstageWarning(UserWarning):
    """A call went through, but perhaps not as it was meant."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


# Tracebacks then show the names that can be imported.
Error.__module__ = OffstageWarning.__module__ = "offstage"
# Each is about another picture, though Python would show only the first from a loop. The user's filters come first.
warnings.simplefilter("always", OffstageWarning, append=True)


def problem_of(entry: dict[str, Any]) -> Problem:
    if entry.get("file") == "request":  # The caller never sees that line.
        return Problem(entry["message"], pointer=entry.get("pointer"))
    return Problem(entry["message"], entry.get("file"), entry.get("line"), entry.get("column"), entry.get("pointer"))


def bad_input(message: str, pointer: str | None = None) -> Error:
    return Error([Problem(message, pointer=pointer)], BAD_INPUT)


def machine_fault(message: str) -> Error:
    return Error([Problem(message)], MACHINE_FAULT)
