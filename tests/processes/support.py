"""Runs the program that OFFSTAGE names, in a scratch folder."""
import json
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Any

PROGRAM = os.path.abspath(os.environ["OFFSTAGE"])
PROJECT = Path(__file__).resolve().parents[2]
RED, LIME, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
# Frame n has n in its red.
RAMP = {"size": [64, 64], "fps": 1, "duration": 40, "nodes": [{"type": "rect", "size": [64, 64], "fill": {
    "keys": [{"time": 0, "value": "#000000"}, {"time": 255, "value": "#ff0000"}]}}]}


def plain(color: str, side: int = 1) -> dict[str, Any]:
    return {"size": [side, side], "variables": {"color": color}, "background": "{{color}}"}


def showing(image: str) -> dict[str, Any]:
    return {"size": [1, 1], "nodes": [{"type": "sprite", "image": image}]}


def foreign_png(grey: int, *metadata: bytes) -> bytes:
    """One pixel, as another program would save it."""
    header = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0)
    return png_of([header, b"IDAT" + zlib.compress(bytes([0, grey])), *metadata, b"IEND"])


def png_of(chunks: list[bytes]) -> bytes:
    """Each chunk is its type and then its data."""
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, content: object) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, (str, bytes)) else json.dumps(content)
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def link(self, name: str, target: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).symlink_to(target)

    def files(self, name: str) -> list[str]:
        folder = self.folder / name
        return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def color(self, name: str) -> tuple[int, ...]:
        """The first pixel of a BMP."""
        file = self.read(name)
        start = int.from_bytes(file[10:14], "little")
        return tuple(reversed(file[start:start + 3]))

    def attempt(self, line: str, stdin: object = "", stdout: int = subprocess.PIPE) -> tuple[int, bytes, str]:
        text = stdin if isinstance(stdin, str) else json.dumps(stdin)
        done = subprocess.run([PROGRAM, *line.split()], cwd=self.folder, input=text.encode(), stdout=stdout,
                              stderr=subprocess.PIPE)
        return done.returncode, done.stdout, done.stderr.decode()

    def succeed(self, line: str, stdin: object = "") -> bytes:
        status, out, err = self.attempt(line, stdin)
        self.assertEqual((status, err), (0, ""), line)
        return out

    def fail_with(self, line: str, *phrases: str) -> None:
        status, _, err = self.attempt(line)
        self.assertEqual(status, 2, f"{line}: {err}")
        for phrase in phrases:
            self.assertIn(phrase, err, line)

    def shell(self, line: str) -> "subprocess.CompletedProcess[str]":
        """In sh, which knows the program as offstage."""
        return subprocess.run(["sh", "-c", f'offstage() {{ "$0" "$@"; }}; {line}', PROGRAM], cwd=self.folder,
                              capture_output=True, text=True)

    def git(self, *words: str) -> str:
        settings = ["-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "protocol.file.allow=always"]
        return subprocess.run(["git", *settings, *words], cwd=self.folder, capture_output=True, text=True,
                              check=True).stdout

    def commit(self, folder: str = ".") -> None:
        self.git("-C", folder, "add", "--all")
        self.git("-C", folder, "commit", "--message", "t")

    def results(self, line: str, status: int) -> dict[str, Any]:
        """The tests of a run, by name."""
        result, out, messages = self.attempt(line + " --json")
        self.assertEqual(result, status, messages + out.decode())
        return {test["name"]: test for test in json.loads(out)["tests"]}

    def statuses(self, line: str, status: int) -> dict[str, str]:
        return {name: test["status"] for name, test in self.results(line, status).items()}

    def start(self, line: str) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        child = subprocess.Popen([PROGRAM, *line.split()], cwd=self.folder, stdin=pipe, stdout=pipe, stderr=pipe)
        self.addCleanup(child.__exit__, None, None, None)
        self.addCleanup(child.kill)
        return child


def next_json(child: "subprocess.Popen[bytes]") -> Any:
    assert child.stdout
    return json.loads(child.stdout.readline())


def ending_of(child: "subprocess.Popen[bytes]") -> tuple[int, bytes]:
    """Its exit status and its messages."""
    assert child.stderr
    messages = child.stderr.read()
    return child.wait(), messages
