"""The calls that users make."""
from __future__ import annotations

import base64
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Union

from ._errors import Error, OffstageWarning, bad_input, problem_of
from ._program import flags_of
from ._request import encoded
from ._server import Reply, Slot

File = Union[str, "os.PathLike[str]"]
Scene = Union[File, Mapping[str, object]]
Picture = Union[File, bytes, bytearray, memoryview]
Preset = Literal["pixelmatch", "playwright", "odiff"]


@dataclass(frozen=True)
class Difference:
    """The keys of `offstage diff --json`. Where animations differ only in timing, there is only the `note`."""

    passed: bool
    different_pixels: int = 0
    allowed_pixels: int = 0
    ignored_pixels: int = 0
    max_delta: int = 0
    bounds: list[int] | None = None
    expected_size: list[int] | None = None
    actual_size: list[int] | None = None
    regions: list[list[int]] = field(default_factory=list)
    shift: list[int] | None = None
    rows: list[dict[str, int]] = field(default_factory=list)
    note: str | None = None

    def __bool__(self) -> bool:
        raise TypeError("a Difference is neither true nor false; read its `passed`")


class Client:
    """A server of one's own, with these flags of `offstage serve`. It starts with the first call."""

    def __init__(self, *, root: File | Sequence[File] | None = None, jobs: int | None = None, strict: bool = False,
                 missing_glyphs: Literal["error", "warn"] | None = None, ccz_key: str | None = None,
                 compression: Literal["fast", "small"] | None = None, chroma: Literal[444, 420] | None = None,
                 renderer: Literal["cpu", "gl"] | None = None, backend: Literal["auto", "egl", "osmesa"] | None = None,
                 device: str | int | None = None) -> None:
        self._slot = Slot(flags_of(dict(
            root=None if root is None else _roots(root), jobs=jobs, strict=strict, missing_glyphs=missing_glyphs,
            ccz_key=ccz_key, compression=compression, chroma=chroma, renderer=renderer, backend=backend,
            device=device)))

    def render(self, scene: Scene, *, set: Mapping[str, object] | None = None, format: str = "png",
               frame: int | None = None, time: float | None = None, scale: float | None = None,
               quality: int | None = None, matte: str | None = None, lossless: bool | None = None) -> bytes:
        """Draws a scene with its variables `set`, and gives the picture's file."""
        reply = self._ask(scene=scene, set=set, format=format, frame=frame, time=time, scale=scale, quality=quality,
                          matte=matte, lossless=lossless)
        return base64.b64decode(reply["data"])

    def thumbnail(self, source: Picture | Scene, *, size: int | str | Sequence[int],
                  fit: Literal["contain", "cover"] | None = None, set: Mapping[str, object] | None = None,
                  format: str = "png", frame: int | None = None, time: float | None = None,
                  quality: int | None = None, matte: str | None = None, lossless: bool | None = None) -> bytes:
        """Gives a small copy of a picture or a scene. `size` is 320, "320x", "x180" or (320, 180)."""
        if size is None:
            raise TypeError("a thumbnail needs a size")
        reply = self._ask(scene=source, size=size, fit=fit, set=set, format=format, frame=frame, time=time,
                          quality=quality, matte=matte, lossless=lossless)
        return base64.b64decode(reply["data"])

    def diff(self, expected: Picture, actual: Picture, *, max_delta: int | None = None, max_pixels: int | None = None,
             max_ratio: float | None = None, preset: Preset | None = None, threshold: float | None = None,
             ignore: Sequence[Sequence[int]] | None = None, mask: File | None = None) -> Difference:
        """Compares two pictures, exactly unless a tolerance is given. A difference is not an Error."""
        reply = self._ask(command="diff", expected=expected, actual=actual, max_delta=max_delta, max_pixels=max_pixels,
                          max_ratio=max_ratio, preset=preset, threshold=threshold, ignore=ignore, mask=mask)
        return Difference(**{key.name: reply[key.name] for key in fields(Difference) if key.name in reply})

    def close(self) -> None:
        """Ends the server, once the calls that it has taken are answered. A later call starts another."""
        self._slot.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> str | tuple[Any, ...]:
        """Another process gets the flags, and starts a server for itself."""
        return "shared" if self is shared else (Client, (), {"_slot": Slot(self._slot.flags)})

    def _ask(self, **request: object) -> Reply:
        reply = self._slot.ask(encoded(request))
        for warning in reply.get("warnings", []):
            warnings.warn(OffstageWarning(problem_of(warning)), stacklevel=3)
        if not reply["ok"]:
            raise Error([problem_of(error) for error in reply["errors"]], reply["status"])
        return reply


def _roots(root: File | Sequence[File]) -> list[str]:
    """Absolute, so that they stay put when the current folder changes."""
    folders = [os.fsdecode(folder) for folder in ([root] if isinstance(root, (str, os.PathLike)) else root)]
    if not folders or not all(folders):
        raise bad_input("expected one folder or more", "/root")
    return [folder if os.path.isabs(folder) else os.path.join(os.getcwd(), folder) for folder in folders]


shared = Client()
