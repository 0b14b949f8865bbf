"""Scenes that name their own tables, rows that are known by a key, --only, and renames."""
import csv
import io
import json
from typing import Any

from support import Case, plain


def item(**test: object) -> dict[str, Any]:
    return plain("red") | {"test": test}


def button(fill: str = "red", name: str = "button", x: int = 2) -> dict[str, Any]:
    return {"size": [16, 16], "nodes": [{"type": "rect", "id": name, "position": [x, 2], "size": [4, 4], "fill": fill}]}


def keyed(keys: list[str]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([["slug", "color"], *([key, f"#0000{row:02x}"] for row, key in enumerate(keys))])
    return text.getvalue()


class Tables(Case):
    def test_one_command_runs_a_repository(self) -> None:
        self.write("blog/card.json", item(data="posts", key="slug"))
        self.write("blog/posts/hello.md", "---\ncolor: lime\n---\n")
        self.write("api/card.json", item(data="reply.json#/nodes", key="id"))
        self.write("api/reply.json", {"nodes": [{"id": 7, "color": "blue"}]})
        self.write("two/card.json", item(data=["ink.csv", "sides.json"], key=["name", "side"]) |
                   {"variables": {"color": "", "side": 1}, "size": ["{{side}}", 1]})
        self.write("two/ink.csv", "name,color\nday,white\nnight,black\n")
        self.write("two/sides.json", '{"side": 1}\n{"side": 2}\n')
        self.write("chart/bars.json", {
            "include": ["parts.json"], "size": ["{{size}}", 4], "background": "{{color}}",
            "test": {"list": {"rows": "rows.csv"}, "vars": ["wide.json", {"color": "blue"}]},
            "nodes": [{"type": "rect", "each": "{{rows}}", "size": ["{{item.n}}", 1], "fill": "red"}]})
        self.write("chart/wide.json", {"size": 9})
        self.write("chart/rows.csv", "n\n3\n")
        self.write("chart/parts.json", {"variables": {"rows": [{"n": 1}], "size": 1, "color": None}})
        self.write("node_modules/x/broken.json", "{")
        self.succeed("test . --update")
        self.assertEqual([name for name in self.files(".") if name.endswith(".png")], [
            "api/golden/card/7.png", "blog/golden/card/hello.png", "chart/golden/bars.png",
            *(f"two/golden/card/{ink}-{side}.png" for ink in ("day", "night") for side in (1, 2))])
        self.succeed("render chart/bars.json --list rows=chart/rows.csv --set size=9 --set color=blue -o bars.png")
        self.succeed("diff bars.png chart/golden/bars.png")
        self.assertNotIn("blog/posts/hello.md", str(json.loads(self.succeed("test . --json"))["passed_over"]))

    def test_a_given_table_is_for_those_that_use_it_and_orphans_nothing(self) -> None:
        self.write("t/item.json", item(data="own.csv", key="slug"))
        self.write("t/own.csv", keyed(["a"]))
        self.write("t/other.json", button())
        self.write("given.csv", keyed(["b"]))
        self.succeed("test t --update")
        self.succeed("test t --data given.csv --update --prune")
        self.assertEqual(self.files("t/golden"), ["item/a.png", "item/b.png", "other.png"])
        self.assertIn("no scene of the run", self.attempt("test t/other.json --data given.csv")[2])

    def test_mistakes_have_their_places_and_stop_no_other_scene(self) -> None:
        self.write("t/rows.csv", keyed(["a"]))
        self.write("t/other.json", button())
        for test, phrase in ((dict(data="lost.csv"), "/test/data: t/lost.csv"), (dict(data=[3]), "/test/data/0"),
                             (dict(data="rows.csv", key="slag"), 'did you mean "slug"'),
                             (dict(data="/etc/passwd"), "--root"), (dict(data="{{color}}"), "placeholder"),
                             (dict(list={"colour": "rows.csv"}), "unknown variable"), (dict(vars=3), "/test/vars")):
            self.write("t/item.json", item(**test))
            self.fail_with("test t", "t/item.json:1:", phrase)
            self.assertEqual(list(self.statuses("test t", 2).values()), ["error", "missing"])
        self.write("t/item.json", item())
        self.fail_with("test t --data t/rows.csv --key nope", '--key: no table of the run has the column "nope"')

    def test_a_bad_key_fails_its_row_and_writes_nothing(self) -> None:
        self.write("t/item.json", item(data="rows.csv", key="slug"))
        bad = ["", "twin", "twin", "../up", "../../../out", f"{self.folder}/root", "a/../b", "a//b", "x\ny", "n" * 300]
        self.write("t/rows.csv", keyed([*bad, "in/side"]))
        self.assertEqual(sorted(self.statuses("test t --update", 2).values()), ["error"] * len(bad) + ["updated"])
        self.assertEqual(self.files("."), ["t/golden/item/in/side.png", "t/item.json", "t/rows.csv"])
        self.write("t/rows.csv", keyed(["other"]))
        self.succeed("test t --update --prune")
        self.assertEqual(self.files("t/golden"), ["item/other.png"])

    def test_each_command_accepts_one_test_in_sh(self) -> None:
        keys = ["a", "a*", "[a]", "?", "a\\", "it's", "$(touch x); b", "é \u202e", "a@b"]
        self.write("t/-item.json", item(data="rows.csv", key="slug"))
        self.write("t/rows.csv", keyed(keys))
        for done, test in enumerate(self.results("test t", 1).values(), 1):
            self.assertEqual(self.shell(test["accept"]).returncode, 0, test["accept"])
            self.assertEqual(self.files("t/golden/-item"), sorted(key + ".png" for key in keys[:done]))
        self.assertEqual(len(self.files(".")), len(keys) + 2)

    def test_only(self) -> None:
        self.write("t/item.json", item(data="rows.csv", key="slug"))
        self.write("t/rows.csv", keyed(["a", "b"]))
        self.write("t/gone.json", button())
        self.succeed("test t --update")
        (self.folder / "t/gone.json").unlink()
        self.write("t/broken.json", "{")
        self.assertEqual(list(self.results("test t --only item/* --prune", 0)), ["item/a", "item/b"])
        self.assertEqual(list(self.results("test t --only item/b --only broken@3", 2)), ["broken", "item/b"])
        self.assertEqual(list(self.results("test t --only i* --shard 2/2", 0)), ["item/b"])
        self.assertIn("gone.png", self.files("t/golden"))
        self.fail_with("test t --only item", 'write "item*"')


class Renames(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("t/a.json", button())

    def test_a_golden_follows_its_scene(self) -> None:
        for flags, folder in ("", "t/sub/golden"), ("--golden g", "g/sub"):
            for name in "a", "b":
                with self.subTest(flags=flags, name=name):
                    self.setUp()
                    self.succeed(f"test t {flags} --update")
                    (self.folder / "t/a.json").unlink()
                    self.write(f"t/sub/{name}.json", button())
                    (test,) = self.results(f"test t {flags} --prune", 1).values()
                    self.assertEqual((test["status"], test["renamed_from"], test["different_pixels"]),
                                     ("missing", "a", 0))
                    self.assertEqual(self.shell(test["accept"]).returncode, 0)
                    self.assertEqual([file for file in self.files(".") if "png" in file], [f"{folder}/{name}.png"])

    def test_a_change_is_not_accepted_as_a_missing_golden(self) -> None:
        self.succeed("test t --update")
        (self.folder / "t/a.json").unlink()
        self.write("t/b.json", button("blue"))
        for line in "test t --update=missing", "test t/b.json":
            test = self.results(line, 1)["b"]
            self.assertEqual((test["status"], test["renamed_from"], test["changes"][0]["to"]), ("failed", "a", "blue"))
        self.assertEqual(self.files("t/golden"), ["a.png"])

    def test_another_scene_or_a_copy_is_no_rename(self) -> None:
        self.succeed("test t --update")
        self.write("t/copy.json", button())
        self.assertNotIn("renamed_from", self.results("test t/copy.json", 1)["copy"])
        for name in "a", "copy":
            (self.folder / f"t/{name}.json").unlink()
        self.write("t/b.json", button("blue", "badge", 9))
        self.assertNotIn("renamed_from", self.results("test t", 1)["b"])

    def test_the_golden_of_a_renamed_scene_with_an_error_is_not_pruned(self) -> None:
        self.succeed("test t --update")
        (self.folder / "t/a.json").unlink()
        self.write("t/b.json", button("bleu"))
        self.fail_with("test t --update --prune", "--prune deletes nothing")
        self.assertEqual(self.files("t/golden"), ["a.png"])

    def test_a_key_is_no_number_and_may_start_with_a_dot(self) -> None:
        self.write("t/item.json", item(data="rows.csv", key="slug"))
        self.write("t/rows.csv", "slug,color\n1,red\n2,blue\n.3,tan\n")
        self.succeed("test t --update")
        self.write("t/rows.csv", "slug,color\n1,red\n7,lime\n")
        self.assertNotIn("renamed_from", self.results("test t --prune", 1)["item/7"])
        self.assertEqual(self.files("t/golden/item"), ["1.png"])

    def test_numbered_rows_gain_a_key(self) -> None:
        self.write("t/item.json", item(data="rows.csv"))
        self.write("t/rows.csv", "slug,color\na,red\nb,blue\nc,lime\n")
        self.succeed("test t --update")
        self.write("t/item.json", item(data="rows.csv", key="slug"))
        self.write("t/rows.csv", "slug,color\nb,blue\na,red\nc,tan\nd,black\n")
        found = {name: (test["status"], test.get("renamed_from")) for name, test in self.results("test t", 1).items()}
        self.assertEqual(found, {"a": ("passed", None), "item/a": ("missing", "item/1"), "item/d": ("missing", None),
                                 "item/b": ("missing", "item/2"), "item/c": ("failed", "item/3")})
        self.succeed("test t --update")
        self.assertEqual(self.files("t/golden/item"), ["a.png", "b.png", "c.png", "d.png"])
