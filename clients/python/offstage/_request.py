"""Python's values as the JSON of a request."""
from __future__ import annotations

import base64
import datetime
import json
import math
import numbers
import os
from collections.abc import Mapping

from ._errors import bad_input


def encoded(request: Mapping[str, object]) -> bytes:
    """Options that are None are left out."""
    try:
        plain = _plain({key: value for key, value in request.items() if value is not None}, "")
        return json.dumps(plain, ensure_ascii=False, separators=(",", ":")).encode()
    except RecursionError:
        raise bad_input("a value holds itself, or is nested too deeply") from None


def _plain(value: object, pointer: str) -> object:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, os.PathLike) and pointer.startswith("/set/"):
        value = os.path.join(os.getcwd(), os.fsdecode(value))  # As text, it would start from the scene's folder.
    if isinstance(value, (str, os.PathLike)):
        return _text(os.fsdecode(value), pointer)
    if isinstance(value, (bytes, bytearray, memoryview)):
        return "data:;base64," + base64.b64encode(bytes(value)).decode()
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        if not math.isfinite(value):
            raise bad_input(f"expected a finite number, not {value}", pointer)
        return float(value)
    if isinstance(value, Mapping):
        members = ((_key(key, pointer), item) for key, item in value.items())
        return {key: _plain(item, f"{pointer}/{key.replace('~', '~0').replace('/', '~1')}") for key, item in members}
    if isinstance(value, (list, tuple)):
        return [_plain(item, f"{pointer}/{index}") for index, item in enumerate(value)]
    hint = "give its isoformat()" if isinstance(value, datetime.date) else "give text, a number, a list or a dict"
    raise bad_input(f"JSON has no {type(value).__name__}; {hint}", pointer)


def _key(key: object, pointer: str) -> str:
    if not isinstance(key, (str, int)):
        raise bad_input(f"a key must be text, not {key!r}", pointer)
    return _text(key if isinstance(key, str) else str(key), pointer)


def _text(text: str, pointer: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise bad_input(f"{text[:200]!r} cannot be written in UTF-8", pointer) from None
    return text
