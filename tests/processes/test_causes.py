"""What a failed test says has changed."""
import json
import shutil
import xml.etree.ElementTree as xml
from typing import Any

from support import PROJECT, Case


def rect(x: int, side: int, fill: str, **keys: object) -> dict[str, Any]:
    return {"type": "rect", "position": [x, 0], "size": [side, side], "fill": fill} | keys


def scene(*nodes: object, **keys: object) -> dict[str, Any]:
    return {"size": [64, 32], "nodes": nodes} | keys


def causes_of(test: Any) -> list[tuple[str, str]]:
    return [(cause["kind"], cause["name"]) for cause in test["causes"]]


class Causes(Case):
    def failure(self, before: object, after: object, name: str = "t/s.json") -> Any:
        self.write(name, before)
        self.succeed("test t --update=all")
        self.write(name, after)
        (test,) = (test for test in self.results("test t", 1).values() if test["status"] == "failed")
        return test

    def test_keys_and_their_values(self) -> None:
        test = self.failure(scene(rect(0, 4, "red", id="a", mask=rect(0, 2, "white")), background="tan"),
                            scene(rect(0, 4, "red", id="a", mask=rect(0, 3, "white"), opacity=0.5)))
        self.assertEqual([list(change.values()) for change in test["changes"]], [
            ["", "background", "tan", None], ["a", "mask", rect(0, 2, "white"), rect(0, 3, "white")],
            ["a", "opacity", None, 0.5]])

    def test_what_explains_most_comes_first(self) -> None:
        nodes = (rect(0, 32, "#0000", id="pane", rotation="{{a}}"), rect(0, 2, "{{b}}", id="dot"),
                 rect(8, 9, "{{c}}", id="box"))
        test = self.failure(scene(*nodes, variables={"a": 0, "b": "red", "c": "red", "unused": 1}),
                            scene(*nodes, variables={"a": 360, "b": "blue", "c": "blue", "unused": 2}))
        self.assertEqual(test["nodes"], ["box", "dot", "pane"])
        self.assertEqual([change["node"] for change in test["changes"]], test["nodes"])
        self.assertEqual(causes_of(test), [("variable", name) for name in "cba"])

    def test_a_long_value_is_cut_short(self) -> None:
        label = {"type": "text", "color": "red", "font_size": 9, "width": 64}
        test = self.failure(scene(label | {"text": "é " * 900}), scene(label | {"text": "o " * 900}))
        (change,) = test["changes"]
        self.assertEqual((change["from"], change["to"]), ("é " * 66 + "é...", "o " * 100 + "..."))

    def test_a_node_with_no_id_is_described(self) -> None:
        text = json.dumps(scene({"type": "text", "text": "Buy", "color": "red"}), indent=1)
        self.assertEqual(self.failure(text, "\n" + text.replace("red", "blue"))["nodes"], ['text "Buy" at line 8'])

    def test_a_copy_is_known_by_its_item(self) -> None:
        copies = rect(0, 4, "{{item.ink}}", id="row", each="{{rows}}", position=["{{item.x}}", 0])
        self.write("t/s.json", scene(copies, variables={"rows": [{"name": "", "x": 0, "ink": ""}]},
                                     test={"list": {"rows": "rows.csv"}}))
        test = self.failure("name,x,ink\ntea,0,red\njam,8,red\n", "name,x,ink\nbun,16,red\ntea,0,red\njam,8,blue\n",
                            "t/rows.csv")
        self.assertCountEqual(test["nodes"], ['row for "bun"', 'row#3 for "jam"'])
        self.assertEqual(test["changes"], [{"node": 'row#3 for "jam"', "key": "fill", "from": "red", "to": "blue"}])
        self.assertEqual(causes_of(test), [("variable", "rows")])

    def test_a_post_through_a_parameter_and_an_included_file(self) -> None:
        def parts(side: int) -> object:
            return {"defs": {"dot": {"type": "group", "params": {"ink": None}, "children": [rect(0, side, "{{ink}}")]}}}
        self.write("t/parts.json", parts(4))
        self.write("t/s.json", scene({"type": "use", "def": "dot", "with": {"ink": "{{color}}"}},
                                     include=["parts.json"], variables={"color": None},
                                     test={"data": "posts", "key": "slug"}))
        test = self.failure("---\ncolor: red\n---\n", "---\ncolor: blue\n---\n", "t/posts/hello.md")
        self.assertEqual(test["causes"], [
            {"kind": "variable", "name": "color", "detail": 'was "red"; it is now "blue" (t/posts/hello.md)'}])
        test = self.failure(parts(4), parts(5), "t/parts.json")
        self.assertEqual((test["nodes"], causes_of(test)), (["rect at line 1 of parts.json"], [("file", "parts.json")]))

    def test_line_ends_are_no_cause(self) -> None:
        self.write("t/parts.json", "{\n}\n")
        self.failure(scene(rect(0, 4, "red"), include=["parts.json"]), scene(rect(0, 4, "tan"), include=["parts.json"]))
        self.write("t/parts.json", "{\r\n}\r\n")
        self.assertEqual(self.results("test t", 1)["s"]["causes"], [])

    def test_a_golden_of_release_0_2(self) -> None:
        """That release wrote it while dot.frag had Windows line ends."""
        shutil.copytree(PROJECT / "tests/processes/release-0.2-files", self.folder / "t")
        text = self.read("t/list.json")
        self.assertIn(b"ofST\1", self.read("t/golden/list.png"))
        self.write("t/list.json", text.replace(b"tomato", b"teal"))
        test = self.results("test t", 1)["list"]
        self.assertEqual((test["nodes"], test["changes"]), (["row#2 for \"teal\""], []))
        self.assertNotIn("file", dict(causes_of(test)))
        self.write("t/list.json", text)
        self.write("t/dot.frag", self.read("t/dot.frag").replace(b"rgba", b"bgra"))
        (self.folder / "t/list.json").rename(self.folder / "t/rows.json")
        test = self.results("test t", 1)["rows"]
        self.assertEqual((test["renamed_from"], test["nodes"], causes_of(test)[0]),
                         ("list", ["dot"], ("file", "dot.frag")))

    def test_every_report_tells(self) -> None:
        node = rect(0, 4, "{{ink}}", id="a")
        self.failure(scene(node, variables={"ink": "red"}), scene(node, variables={"ink": "blue"}))
        (self.folder / "t/s.json").rename(self.folder / "t/new.json")
        out = self.attempt("test t --junit r.xml --report r.md")[1].decode()
        for text in out, self.read("r.md").decode(), "".join(xml.parse(self.folder / "r.xml").getroot().itertext()):
            for phrase in "renamed from s", 'a: fill was "red"; it is now "blue"', 'ink was "red"', "--only new":
                self.assertIn(phrase, text)
