"""Golden tests for pytest: the `offstage_golden` fixture and `--offstage-update`."""
from __future__ import annotations

import hashlib
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from ._client import Picture, shared
from ._errors import BAD_INPUT, Error, bad_input
from ._program import PROGRAM, flags_of

__all__ = ["Golden"]


class Golden:
    """The type of the `offstage_golden` fixture."""

    def __init__(self, folder: Path, test: list[str], claim: Callable[[Path], None],
                 on_update: Callable[[Path], None] | None) -> None:
        self._folder, self._test, self._claim, self._on_update = folder, test, claim, on_update

    def __call__(self, picture: Picture, name: str | None = None, **tolerance: Any) -> None:
        """Fails the test unless this PNG matches its golden, within the tolerances of `offstage.diff`.

        A `name` tells one test's pictures apart.
        """
        __tracebackhide__ = True
        png = Path(picture).read_bytes() if isinstance(picture, (str, os.PathLike)) else bytes(picture)
        if not png.startswith(b"\x89PNG"):
            raise bad_input("a golden test takes a PNG")
        stem = self._folder.joinpath(*map(_file_name, [*self._test, name] if name else self._test))
        golden, actual, difference = (Path(f"{stem}{ending}") for ending in (".png", ".actual.png", ".diff.png"))
        self._claim(golden)
        actual.unlink(missing_ok=True)
        difference.unlink(missing_ok=True)
        if self._matches(golden, picture, tolerance):
            return

        stem.parent.mkdir(parents=True, exist_ok=True)
        actual.write_bytes(png)
        if self._on_update:
            actual.replace(golden)
            self._on_update(golden)
            return
        verdict = _explain(golden, actual, difference, tolerance) if golden.exists() else "the golden is missing"
        files = {"golden": golden, "actual": actual, **({"difference": difference} if difference.exists() else {})}
        raise AssertionError("\n".join([verdict, *(f"{label}: {path}" for label, path in files.items()),
                                        "To accept the picture, run pytest with --offstage-update"]))

    def _matches(self, golden: Path, picture: Picture, tolerance: dict[str, Any]) -> bool:
        try:
            if golden.exists():
                return shared.diff(golden, picture, **tolerance).passed
        except Error as error:
            if not self._on_update or error.status != BAD_INPUT:
                raise
        shared.diff(picture, picture, **tolerance)  # A damaged picture must not become a golden.
        return False


def _file_name(name: str) -> str:
    """No two names give the same one, since a run of a few tests cannot see that they would clash."""
    unsafe = r'[\0-\x1f<>:"/\\|?*%]|^\.|[. ]\Z|\.(?=(actual|diff|png)\Z)'
    escaped = re.sub(unsafe, lambda letter: f"%{ord(letter[0]):02X}", name)
    if len(escaped.encode()) <= 200:
        return escaped
    return escaped[:40] + hashlib.sha256(name.encode()).hexdigest()[:16]


def _explain(golden: Path, actual: Path, difference: Path, tolerance: dict[str, Any]) -> str:
    """Writes the difference picture, which `serve` does not make."""
    flags = flags_of({**tolerance, "ignore": [",".join(map(str, box)) for box in tolerance.get("ignore") or []]})
    command = [PROGRAM, "diff", str(golden), str(actual), f"--output={difference}", *flags]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    return (done.stdout + done.stderr).decode(errors="replace").strip()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("offstage").addoption("--offstage-update", action="store_true",
                                          help="write the goldens that are missing or that differ")


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for report in terminalreporter.getreports("passed") + terminalreporter.getreports("failed"):
        for key, golden in getattr(report, "user_properties", []):
            if key == "offstage_updated":
                terminalreporter.write_line(f"offstage: wrote {golden}")


@pytest.fixture(scope="session")
def _offstage_owners() -> dict[Path, str]:
    return {}


@pytest.fixture
def offstage_golden(request: pytest.FixtureRequest, _offstage_owners: dict[Path, str]) -> Golden:
    """Call it with a PNG, to compare that with goldens/FILE/TEST.png beside the test's file."""
    test, mine = request.node, set()

    def claim(golden: Path) -> None:
        # A test that is run again may take its goldens again.
        if _offstage_owners.setdefault(golden, test.nodeid) != test.nodeid or golden in mine:
            raise bad_input(f"{golden} is already the golden of {_offstage_owners[golden]}; give this one a name")
        mine.add(golden)

    def on_update(golden: Path) -> None:
        test.user_properties.append(("offstage_updated", str(golden)))

    classes = [node.name for node in test.listchain() if isinstance(node, pytest.Class)]
    return Golden(request.path.parent / "goldens" / request.path.stem, [*classes, test.name], claim,
                  on_update if request.config.getoption("offstage_update") else None)
