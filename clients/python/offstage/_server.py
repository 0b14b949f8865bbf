"""One `offstage serve` process, shared by any number of threads.

It has no thread of its own, which would make forking unsafe. Callers take turns to read the replies, so whenever a
reply is due someone is reading, and a caller that writes a long request cannot be blocked for ever.
"""
from __future__ import annotations

import contextlib
import io
import itertools
import json
import os
import subprocess
import threading
import weakref
from typing import Any, cast

from ._errors import BAD_INPUT, MACHINE_FAULT, machine_fault
from ._program import PROGRAM

Reply = dict[str, Any]

# Guards every server's state, and is held across a fork so that the child finds none of it half made.
_lock = threading.RLock()
_servers: weakref.WeakSet[Server] = weakref.WeakSet()


class Died(Exception):
    """The process ended without an answer."""


class Slot:
    """Holds the server that takes new calls, and replaces it when it has to."""

    def __init__(self, flags: list[str]) -> None:
        self.flags = flags
        self._server: Server | None = None

    def ask(self, request: bytes) -> Reply:
        folder = _current_folder()
        try:
            with contextlib.suppress(Died):
                return self._ask_once(request, folder)
            if _current_folder() != folder:
                raise Died("ended")
            return self._ask_once(request, folder)
        except Died as death:
            raise machine_fault(f"offstage serve {death} before it answered") from None

    def close(self) -> None:
        with _lock:
            if self._server:
                self._server.retire()

    def _ask_once(self, request: bytes, folder: tuple[int, int]) -> Reply:
        with _lock:
            # A server's folder settles both its relative paths and what it may read.
            if not self._server or not self._server.takes_calls() or self._server.folder != folder:
                if self._server:
                    self._server.retire()
                self._server = Server(self.flags, folder)
            server, ticket = self._server, self._server.admit()
        return server.ask(ticket, request)


class Server:
    def __init__(self, flags: list[str], folder: tuple[int, int]) -> None:
        try:
            self._process = subprocess.Popen([PROGRAM, "serve", "--json", *flags], bufsize=0,
                                             stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise machine_fault(f"cannot start {PROGRAM}: {error.strerror}") from error
        self.folder = folder
        self._end = weakref.finalize(self, _end, self._process)
        self._input = cast(io.RawIOBase, self._process.stdin)
        self._output = io.BufferedReader(cast(io.RawIOBase, self._process.stdout), 1 << 16)
        self._writing = threading.Lock()
        self._changed = threading.Condition(_lock)
        self._tickets = itertools.count()
        self._calls: dict[int, Reply | None] = {}
        self._unclaimed: list[Reply] = []
        self._is_being_read = self._is_retired = self._is_dead = False
        _servers.add(self)

    def takes_calls(self) -> bool:
        return not self._is_retired and self._process.poll() is None

    def admit(self) -> int:
        ticket = next(self._tickets)
        self._calls[ticket] = None
        return ticket

    def retire(self) -> None:
        """It ends with its last call."""
        self._is_retired = True
        if not self._calls:
            self._end()

    def ask(self, ticket: int, request: bytes) -> Reply:
        try:
            self._write(b'{"id":%d,%b\n' % (ticket, request[1:]))
            return self._reply_to(ticket)
        except BaseException:
            # After Ctrl-C, half a line may be left in either pipe, and nobody wants the picture.
            with _lock:
                self._kill()
            raise
        finally:
            with _lock:
                del self._calls[ticket]
                if self._is_retired:
                    self.retire()

    def disown(self) -> None:
        """In a forked child, whose copies of the pipes would keep the process alive after its parent."""
        self._end.detach()
        self._is_retired = True
        self._process.returncode = 0
        _close_pipes(self._process)

    def _write(self, line: bytes) -> None:
        rest = memoryview(line)
        with self._writing, contextlib.suppress(BrokenPipeError):  # Reading tells why.
            while rest:
                rest = rest[self._input.write(rest):]

    def _reply_to(self, ticket: int) -> Reply:
        while True:
            with _lock:
                self._changed.wait_for(lambda: self._calls[ticket] or self._is_dead or not self._is_being_read)
                if reply := self._calls[ticket]:
                    return reply
                if self._is_dead:
                    status = self._process.wait()
                    raise Died(f"was ended by signal {-status}" if status < 0 else f"exited with {status}")
                self._is_being_read = True
            line = self._output.readline()
            reply = json.loads(line) if line.endswith(b"\n") else None
            with _lock:
                if not reply:
                    self._kill()
                elif not self._is_dead:
                    self._deliver(reply)
                self._is_being_read = False
                self._changed.notify_all()

    def _deliver(self, reply: Reply) -> None:
        if "id" not in reply:  # It could not start.
            self._is_retired = True
            self._answer_all(reply["errors"], BAD_INPUT if self._process.wait() == BAD_INPUT else MACHINE_FAULT)
        elif reply["id"] is None:
            # A request that cannot be read is known only as the one left over, so no more may come.
            self._is_retired = True
            self._unclaimed.append(reply)
        else:
            self._calls[reply["id"]] = reply
        if self._unclaimed and len(self._unclaimed) == len(self._unanswered()):
            errors = {error["message"]: error for each in self._unclaimed for error in each["errors"]}
            self._answer_all(list(errors.values()), max(each["status"] for each in self._unclaimed))

    def _unanswered(self) -> list[int]:
        return [ticket for ticket, reply in self._calls.items() if reply is None]

    def _answer_all(self, errors: list[dict[str, Any]], status: int) -> None:
        for ticket in self._unanswered():
            self._calls[ticket] = {"ok": False, "errors": errors, "status": status}

    def _kill(self) -> None:
        self._is_dead = self._is_retired = True
        self._process.kill()
        self._changed.notify_all()


def _current_folder() -> tuple[int, int]:
    """Unlike a path, this tells a folder from one that was deleted to make room for it."""
    status = os.stat(".")
    return status.st_dev, status.st_ino


def _close_pipes(process: subprocess.Popen[bytes]) -> None:
    for pipe in process.stdin, process.stdout:
        if pipe:
            pipe.close()


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    _close_pipes(process)


def _disown_all() -> None:
    for server in _servers:
        server.disown()
    _lock.release()


os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_disown_all)
