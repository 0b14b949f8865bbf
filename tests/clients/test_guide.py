"""Runs each example of docs/clients.md, whose first line names its file."""
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", Path(__file__).with_name("clients.md").read_text(), re.M | re.S)
[CARD] = [text for language, text in BLOCKS if language == "json"]
EXAMPLES = {text.split()[1]: text for language, text in BLOCKS if language in ("python", "js")}
assert EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_example_runs_and_prints_what_it_says(name: str) -> None:
    Path("card.json").write_text(CARD)
    Path(name).write_text(EXAMPLES[name])
    runner = ["-m", "pytest", "--noconftest", "--offstage-update"] if name.startswith("test_") else []
    done = subprocess.run([sys.executable, *runner, name] if name.endswith(".py") else ["node", name],
                          env={**os.environ, "OFFSTAGE_UPDATE": "1"}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    if "test" in name:
        assert len(list(Path("goldens").glob("*/*card.png"))) == 1
    else:
        assert done.stdout.split() == re.findall(r" (?:#|//) (true|false)$", EXAMPLES[name], re.M | re.I)
