"""When the server starts and ends. One that is stopped by a signal stands for one that is busy."""
from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import offstage
import pytest

DOT = {"size": [1, 1], "background": "red"}
RED = b"\xff\0\0\xff"
WARM_UP = f"import offstage, os, sys\nDOT = {DOT}\noffstage.render(DOT)\n"


def servers() -> list[int]:
    """Those that run in this test's folder, whoever started them."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").samefile(".") and b"/offstage\0serve\0" in (process / "cmdline").read_bytes():
                found.append(int(process.name))
    return found


def wait_until(condition: Callable[[], object]) -> None:
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def stop(server: int) -> None:
    os.kill(server, signal.SIGSTOP)
    wait_until(lambda: "T (stopped)" in Path(f"/proc/{server}/status").read_text())


def has_request(server: int) -> bool:
    """Takes a byte of it, so the server is of no more use."""
    with open(f"/proc/{server}/fd/0", "rb", buffering=0) as requests:
        return bool(requests.read(1))


@contextlib.contextmanager
def warm_program(rest: str) -> Iterator[subprocess.Popen[str]]:
    """Gives it once it has printed a line."""
    with subprocess.Popen([sys.executable, "-W", "error", "-c", WARM_UP + rest], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as program:
        assert program.stdout.readline() == "\n"
        yield program


def test_one_server_takes_every_call_until_it_is_closed_or_dropped() -> None:
    with offstage.Client() as client:
        assert servers() == []
        client.render(DOT)
        [first] = servers()
        with pytest.raises(offstage.Error):
            client.render("missing.json")
        client.render(DOT)
        assert servers() == [first]
    assert servers() == []
    assert offstage.Client().render(DOT, format="rgba") == RED
    assert servers() == []


def test_a_call_in_flight_outlives_its_server() -> None:
    with offstage.Client() as client, ThreadPoolExecutor() as pool:
        client.render(DOT)
        [server] = servers()
        stop(server)
        call = pool.submit(client.render, DOT, format="rgba")
        assert has_request(server)
        os.kill(server, signal.SIGKILL)
        assert call.result() == RED


def test_a_call_fails_when_a_second_server_dies() -> None:
    with offstage.Client() as client, ThreadPoolExecutor() as pool:
        call = pool.submit(client.render, {"size": [2000, 2000], "duration": 300}, format="apng")
        killed: set[int] = set()
        for _ in range(2):
            wait_until(lambda: set(servers()) - killed)
            [server] = set(servers()) - killed
            os.kill(server, signal.SIGKILL)
            killed.add(server)
        error = call.exception()
        assert (error.status, str(error)) == (3, "offstage serve was ended by signal 9 before it answered")
        assert client.render(DOT, format="rgba") == RED


def test_none_is_left_after_an_exit_even_a_busy_one() -> None:
    with warm_program("print(flush=True); input()") as program:
        [server] = servers()
        stop(server)
        assert program.communicate("\n")[0] == ""
    assert servers() == []


def test_none_is_left_after_a_kill_though_a_fork_lives_on() -> None:
    with warm_program("if os.fork() == 0: print(flush=True)\nsys.stdin.read()") as program:
        assert len(servers()) == 1
        program.kill()
        wait_until(lambda: servers() == [])


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_other_processes_have_servers_of_their_own(method: str) -> None:
    with warm_program(f"""
import multiprocessing
print(flush=True); input()
scenes = [dict(DOT, size=[width, 1]) for width in range(1, 20)]
with multiprocessing.get_context({method!r}).Pool(2) as pool:
    for render in offstage.render, offstage.Client(jobs=1).render:
        assert pool.map(render, scenes) == [offstage.render(scene) for scene in scenes]
print(flush=True); input()
""") as program:
        before = servers()
        print(file=program.stdin, flush=True)
        assert program.stdout.readline() == "\n"
        wait_until(lambda: servers() == before)
        assert program.communicate("\n")[0] == ""


def test_an_interrupt_ends_the_work_and_the_next_call_succeeds() -> None:
    with warm_program("""
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
print(flush=True); input()
try:
    offstage.render(DOT)
except KeyboardInterrupt:
    print(offstage.render(DOT, format="rgba").hex())
""") as program:
        [server] = servers()
        stop(server)
        print(file=program.stdin, flush=True)
        assert has_request(server)
        program.send_signal(signal.SIGINT)
        assert program.communicate()[0] == "ff0000ff\n"
    assert servers() == []
