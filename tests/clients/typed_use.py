"""A user's file, for mypy --strict, which also fails if an ignored mistake is not found."""
from pathlib import Path
from typing import Optional

import offstage
from offstage.pytest_plugin import Golden


def use(golden: Golden) -> Optional[int]:
    png: bytes = offstage.render({"size": [1, 1]}, set={"title": "Hi"})
    golden(png, name="dot", max_delta=1)
    with offstage.Client(root=[Path("."), "art"], jobs=2) as client:
        client.thumbnail(png, size=(4, 4), fit="cover")
    offstage.render("card.json", fromat="png")  # type: ignore[call-arg]
    offstage.thumbnail(png, size=4, fit="fill")  # type: ignore[arg-type]
    offstage.diff(png, png).pased  # type: ignore[attr-defined]
    try:
        return offstage.diff(Path("a.png"), png, ignore=[(0, 0, 1, 1)]).different_pixels
    except offstage.Error as error:
        return error.problems[0].line
