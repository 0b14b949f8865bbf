"""Both golden helpers, each under its own test runner."""
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

PYTHON = """
def test_dot(offstage_golden):
    offstage_golden(open("dot.png", "rb").read(), max_delta=2, ignore=[[0, 0, 1, 1]])
"""
NODE = """
import { test } from 'node:test';
import { readFileSync } from 'node:fs';
import { assertGolden } from 'offstage/golden';
test('test dot', (t) => assertGolden(t, readFileSync('dot.png'), { max_delta: 2, ignore: [[0, 0, 1, 1]] }));
"""


class Suite:
    def __init__(self, is_python: bool) -> None:
        self.file = Path("test_it.py" if is_python else "test_it.mjs")
        self.file.write_text(PYTHON if is_python else NODE)
        self.golden = Path("goldens", "test_it/test_dot.png" if is_python else "test_it-mjs/test dot.png").absolute()
        self.is_python = is_python

    def run(self, status: int, update: bool = False) -> str:
        python = [sys.executable, "-m", "pytest", "--rootdir=.", "--noconftest", *["--offstage-update"] * update]
        done = subprocess.run([*(python if self.is_python else ["node", "--test"]), self.file], text=True,
                              env={**os.environ, "OFFSTAGE_UPDATE": str(int(update))}, capture_output=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout


@pytest.fixture(params=["pytest", "node"])
def suite(request: pytest.FixtureRequest) -> Suite:
    draw(0)
    return Suite(request.param == "pytest")


def draw(red: int) -> bytes:
    Image.new("RGB", (4, 4), (red, 0, 0)).save("dot.png")
    return Path("dot.png").read_bytes()


def test_a_golden_is_written_only_on_request_and_a_failure_leaves_pictures(suite: Suite) -> None:
    actual, difference = suite.golden.with_suffix(".actual.png"), suite.golden.with_suffix(".diff.png")
    assert "the golden is missing" in suite.run(1)
    assert list(suite.golden.parent.iterdir()) == [actual]
    assert f"wrote {suite.golden}" in suite.run(0, update=True)

    draw(2)
    assert "wrote" not in suite.run(0, update=True)
    assert suite.golden.read_bytes() == draw(0)

    changed = draw(3)
    said = suite.run(1)
    assert "15 " in said and f"actual: {actual}" in said and f"difference: {difference}" in said
    assert actual.read_bytes() == changed
    with Image.open(difference) as picture:
        assert picture.size == (4, 4)

    draw(0)
    suite.run(0)
    assert list(suite.golden.parent.iterdir()) == [suite.golden]


def test_a_damaged_golden_is_replaced_but_not_by_a_damaged_picture(suite: Suite) -> None:
    suite.golden.parent.mkdir(parents=True)
    suite.golden.write_text("a pointer to a file that was not fetched")
    assert "not a picture" in suite.run(1)
    Path("dot.png").write_bytes(draw(0)[:20])
    suite.run(1, update=True)
    whole = draw(0)
    suite.run(0, update=True)
    assert suite.golden.read_bytes() == whole


def test_tests_with_like_names_have_goldens_of_their_own(suite: Suite) -> None:
    names = ["C", "C++", "C#", "a/b", "a%2Fb", "..", "C.actual", "किताब", "कातिब", "x" * 300, "x" * 301]
    python = f"""
import pytest
@pytest.mark.parametrize("name", {names})
def test_a(offstage_golden, name):
    offstage_golden("dot.png")
    offstage_golden("dot.png", name="../up")
"""
    node = f"""
for (const name of {names}) {{
  test(name, (t) => Promise.all([assertGolden(t, 'dot.png'), assertGolden(t, 'dot.png', {{ name: '../up' }})]));
}}
"""
    suite.file.write_text(suite.file.read_text() + (python if suite.is_python else node))
    suite.run(0, update=True)
    suite.run(0)
    assert len(list(suite.golden.parent.rglob("*.png"))) == 1 + 2 * len(names)


def test_a_class_or_a_suite_has_a_folder(suite: Suite) -> None:
    probe = "require('node:test').test((t) => console.log(typeof t.fullName))"
    if not suite.is_python and b"undefined" in subprocess.check_output(["node", "-e", probe]):
        pytest.skip("this Node does not tell a test its suite")
    python = "class TestDark:\n    def test_dot(self, offstage_golden): offstage_golden('dot.png')\n"
    node = "test('TestDark', (outer) => outer.test('test dot', (t) => assertGolden(t, 'dot.png')));\n"
    suite.file.write_text(suite.file.read_text() + (python if suite.is_python else node))
    suite.run(0, update=True)
    assert (suite.golden.parent / "TestDark" / suite.golden.name).exists()


def test_one_golden_cannot_take_two_pictures(suite: Suite) -> None:
    python = "def test_a(offstage_golden): offstage_golden('dot.png'); offstage_golden('dot.png')\n"
    node = "test('test dot', (t) => assertGolden(t, 'dot.png'));\n"
    suite.file.write_text(suite.file.read_text() + (python if suite.is_python else node))
    assert "is already the golden of" in suite.run(1, update=True)
