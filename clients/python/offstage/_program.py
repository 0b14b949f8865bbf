"""The program that the wheel carries, and its command line."""
from __future__ import annotations

import os
from collections.abc import Mapping

PROGRAM = os.path.join(os.path.dirname(os.path.abspath(__file__)), "program", "bin", "offstage")


def flags_of(options: Mapping[str, object]) -> list[str]:
    """A list repeats its flag."""
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            flags.append(flag)
        elif value is not None and value is not False:
            flags += [f"{flag}={item}" for item in (value if isinstance(value, list) else [value])]
    return flags
