"""`offstage report`, held to what one run of the same tests says."""
import json
import os
import re
import shutil

from support import PROJECT, Case

REPORTS = "--junit {0}.xml --report {0}.md --report {0}.html"


def button(fill: str, x: int = 2) -> object:
    return {"size": [16, 16], "nodes": [{"type": "rect", "id": "b", "size": [4, 4], "position": [x, 4], "fill": fill}]}


class JoinedReports(Case):
    def setUp(self) -> None:
        super().setUp()
        for name in "abcdefg":
            self.write(f"t/{name}.json", button("red"))
        self.succeed("test t --update")

    def run_shards(self, flags: str = "") -> None:
        for shard in 1, 2, 3:
            self.attempt(f"test t --shard {shard}/3 --failures s{shard} {flags}")

    def expect_one_runs_reports(self, status: int) -> None:
        self.run_shards()
        whole = self.attempt(f"test t {REPORTS.format('whole')}")
        report = json.loads(self.attempt("test t --json")[1])
        shutil.rmtree(self.folder / "t")
        self.assertEqual(self.attempt(f"report s3 s1 s2 {REPORTS.format('joined')}"), whole)
        self.assertEqual(whole[0], status)
        for ending in "xml", "md":
            self.assertEqual(self.read(f"joined.{ending}"), self.read(f"whole.{ending}"))
        self.assertEqual(self.read("joined.html").count(b"base64"), self.read("whole.html").count(b"base64"))
        self.assertEqual(json.loads(self.attempt("report s1 s2 s3 --json")[1]), report | {"passed_over": []})

    def test_a_pass(self) -> None:
        self.expect_one_runs_reports(0)

    def test_an_orphan(self) -> None:
        (self.folder / "t/c.json").unlink()
        self.expect_one_runs_reports(1)

    def test_failures_and_errors(self) -> None:
        self.write("t/a.json", button("blue"))
        self.write("t/e.json", button("red", 5))
        self.write("t/f.json", button("no colour"))
        self.write(os.fsdecode(b"t/new: \xff.json"), button("lime"))
        self.expect_one_runs_reports(2)

    def test_the_guides_commands_run(self) -> None:
        (self.folder / "t").rename(self.folder / "ui")
        section = (PROJECT / "docs/golden-tests.md").read_text().split("## Shards")[1].split("\n## ")[0]
        printed = [self.succeed(line) for line in re.findall(r"`offstage (.*?)`", section)]
        self.assertEqual(printed, [b"4 passed\n", b"3 passed\n", b"7 passed\n"])

    def test_what_shards_prune_adds_up(self) -> None:
        (self.folder / "t/c.json").unlink()
        self.run_shards("--prune")
        self.assertIn(b"6 passed, 1 orphan pruned", self.succeed("report s1 s2 s3"))

    def test_only_all_the_shards_of_one_run_will_do(self) -> None:
        self.run_shards()
        shutil.copytree(self.folder / "s1", self.folder / "copy")
        self.fail_with("report s1 s3 --junit r.xml", "shard 2/3 is absent")
        self.fail_with("report s1", "shards 2/3 to 3/3 are absent")
        self.fail_with("report s1 s2 s3 copy", "copy: shard 1/3 is given twice")
        self.fail_with("report s1 s2 t gone", "t: this folder has no results.json", "gone: there is no such folder")
        for flags in "--shard 3/4", "--shard 3/3 --max-delta 9":
            self.succeed(f"test t {flags} --failures other")
            self.fail_with("report s1 s2 other", "different runs")
        self.write("t/a.json", button("blue"))
        self.succeed("test t --shard 3/3 --failures s3")
        self.fail_with("report s1 s2 s3 --junit r.xml", "different runs")
        self.assertFalse((self.folder / "r.xml").exists())

    def test_shards_of_different_tables_are_of_different_runs(self) -> None:
        self.write("u/s.json", {"size": [1, 1], "variables": {"color": ""}, "background": "{{color}}"})
        for shard, color in (1, "red"), (2, "blue"):
            self.write("rows.csv", f"color\n{color}\nlime\n")
            self.attempt(f"test u --data rows.csv --shard {shard}/2 --failures s{shard}")
        self.fail_with("report s1 s2", "different runs")

    def test_damage_is_named(self) -> None:
        self.write("t/a.json", button("blue"))
        self.run_shards()
        (self.folder / "s1/a.actual.png").unlink()
        status, _, err = self.attempt("report s1 s2 s3 --report r.html")
        self.assertEqual((status, "s1/a.actual.png: warning" in err), (1, True), err)
        text = self.read("s1/results.json").decode()
        for damaged in ("", "[]", text[:len(text) // 2], text.replace('"status":"failed"', '"status":"passed"'),
                        text.replace('"shard":[1,', '"shard":[4,'), text.replace('_results":1', '_results":2')):
            self.write("s1/results.json", damaged)
            self.fail_with("report s1 s2 s3", "s1/results.json", "the results are damaged")

    def test_a_run_that_stops_leaves_no_earlier_results(self) -> None:
        self.run_shards()
        self.fail_with("test t --shard 1/3 --failures s1 --max-delta 999")
        self.fail_with("report s1 s2 s3", "did not finish")

    def test_no_other_file_is_replaced(self) -> None:
        self.write("mine/results.json", "{}")
        self.fail_with("test t --failures mine", "will not replace it")
        self.fail_with("test t --failures f --junit f/results.json", "the name of its results")
        self.assertEqual(self.read("mine/results.json"), b"{}")
