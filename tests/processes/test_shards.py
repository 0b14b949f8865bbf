"""The recipes of docs/scaling.md for GNU parallel, as they are written there."""
import json
import os
import re
import subprocess
from pathlib import Path

from support import PROGRAM, PROJECT, Case, plain

ROWS = 42
RUN, RUN_AGAIN = re.findall(r"```sh\n(parallel .*?)```", (PROJECT / "docs/scaling.md").read_text(), re.DOTALL)
WHOLE = "render card.json --data posts.csv --incremental --json -o"


class Shards(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("card.json", plain("red", 8))
        self.write("posts.csv", "slug,color\n" + "".join(f"p{n},#{n:06x}\n" for n in range(1, ROWS + 1)))
        # It notes which process each shard is, and keeps its report.
        self.write("bin/offstage", '#!/bin/sh\nfor last; do :; done\necho $$ > "pid${last%/*}"\n'
                                   'exec "$OFFSTAGE" "$@" --json > "report${last%/*}"\n')
        (self.folder / "bin/offstage").chmod(0o755)

    def shell(self, script: str) -> "subprocess.Popen[bytes]":
        changes = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "OFFSTAGE": PROGRAM, "HOME": str(self.folder)}
        return subprocess.Popen(["sh", "-c", script], cwd=self.folder, env={**os.environ, **changes})

    def pictures(self, folder: str) -> dict[str, bytes]:
        return {file.name: file.read_bytes() for file in Path(self.folder, folder).iterdir() if file.is_file()}

    def expect_one_runs_files_and_state(self) -> None:
        self.succeed(f"{WHOLE} one/{{slug}}.png")
        self.assertEqual(self.pictures("cards"), self.pictures("one"))
        report = json.loads(self.succeed(f"{WHOLE} cards/{{slug}}.png"))
        self.assertEqual((report["written"], len(report["skipped"])), ([], ROWS))

    def test_shards_are_even_and_add_up_to_one_run(self) -> None:
        self.assertEqual(self.shell(RUN).wait(), 0)
        self.assertEqual([len(json.loads(self.read(f"report{n}"))["written"]) for n in (1, 2, 3, 4)], [11, 11, 10, 10])
        self.expect_one_runs_files_and_state()

    def test_a_killed_shard_goes_on_where_it_was(self) -> None:
        # Shard 2 makes p2, p6, p10 and then p14, where it stops for want of a reader.
        (self.folder / "cards").mkdir()
        os.mkfifo(self.folder / "cards/p14.png")
        first = self.shell(RUN)
        while not (self.folder / "cards/p10.png").exists():
            self.assertIsNone(first.poll())
        os.kill(int(self.read("pid2")), 9)
        self.assertNotEqual(first.wait(), 0)
        (self.folder / "cards/p14.png").unlink()
        others = [self.read(f"pid{n}") for n in (1, 3, 4)]

        self.assertEqual(self.shell(RUN_AGAIN).wait(), 0)
        self.assertEqual([self.read(f"pid{n}") for n in (1, 3, 4)], others)
        self.assertEqual(json.loads(self.read("report2"))["skipped"][:2], ["cards/p2.png", "cards/p6.png"])
        self.expect_one_runs_files_and_state()
