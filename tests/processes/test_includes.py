"""include, and definitions with parameters."""
import json
from typing import Any

from support import BLUE, LIME, RED, Case, next_json, plain


def including(*names: str, **keys: object) -> dict[str, Any]:
    return {"size": [1, 1], "include": names, **keys}


def use(name: str, **keys: object) -> dict[str, Any]:
    return {"type": "use", "def": name, **keys}


class Includes(Case):
    def drawn(self, scene: object, flags: str = "") -> tuple[int, ...]:
        self.write("s.json", scene)
        self.succeed(f"render s.json -o out/a.bmp {flags}")
        return self.color("out/a.bmp")

    def test_the_scene_wins_then_later_files(self) -> None:
        self.write("base.json", {"variables": {"color": "red"}})
        self.write("a/a.json", {"include": ["../base.json"], "variables": {"color": "lime"}})
        self.write("b.json", {"include": ["base.json"]})
        self.write("c.json", {"variables": {"color": "blue"}})
        for names, color in (["b.json"], RED), (["a/a.json", "b.json"], LIME), (["a/a.json", "c.json"], BLUE):
            self.assertEqual(self.drawn(including(*names, background="{{color}}")), color)
        self.assertEqual(self.drawn(including("c.json", **plain("red"))), RED)

    def test_included_variables_are_the_scenes(self) -> None:
        self.write("kit.json", '{"variables": {"color": "red", "price": 1.50}}')
        self.assertEqual(self.drawn(including("kit.json", background="{{color}}"), "--set color=blue"), BLUE)
        self.write("t.csv", "Color\nlime\n")
        self.succeed("render s.json --data t.csv -o rows/{color}{price}.bmp")
        self.assertEqual(self.color("rows/lime1.50.bmp"), LIME)

    def test_a_path_leads_from_the_file_that_holds_it(self) -> None:
        self.succeed("render - -o dot.bmp", plain("red"))
        self.succeed("render - -o kit/dot.bmp", plain("blue"))
        self.write("kit/kit.json", {
            "variables": {"logo": "dot.bmp", "stem": "dot"}, "textures": {"t": {"image": "dot.bmp"}},
            "defs": {"photo": {"type": "sprite", "params": {"file": "dot.bmp"}, "image": "{{file}}"},
                     "named": {"type": "sprite", "image": "{{stem}}.bmp"}}})
        logo = {"type": "sprite", "image": "{{logo}}"}
        for node, flags, color in (
            (use("photo"), "", BLUE), (use("photo", **{"with": {"file": "dot.bmp"}}), "", RED),
            (use("named"), "--set stem=dot", BLUE), (logo, "", BLUE), (logo, "--set logo=dot.bmp", RED),
            ({"type": "sprite", "texture": "t"}, "", BLUE),
        ):
            self.assertEqual(self.drawn(including("kit/kit.json", nodes=[use("photo"), node]), flags), color, node)

    def test_errors_name_the_file_that_holds_them(self) -> None:
        self.write("s.json", including("a.json", nodes=[use("x")]))
        self.fail_with("check s.json", "s.json:1:30: /include/0: a.json: cannot read")
        self.write("a.json", {"include": ["b.json"]})
        for text, phrase in (
            ('{"defs": {"x":\n{"type": "group", "opacty": 1}}}', "b.json:2:19: /defs/x/opacty: unknown key"),
            ('{"defs": {"x":\n{"type": "group", "id": "{{1/0}}"}}}', "b.json:2:29: /defs/x/id: division by zero"),
            ('{"variables": {\n"v": null}}', "b.json:2:1: /variables/v: the variable"),
            ('{"fonts": [\n"gone.ttf"]}', "b.json:2:1: /fonts/0"),
            ('{"deffs": {}}', 'b.json:1:2: /deffs: unknown key; did you mean "defs"'),
            ('{\n"defs" 1}', "b.json:2:8"),
            ('{"include": ["s.json"]}', '"s.json" includes "a.json" includes "b.json" includes "s.json"'),
            ('{"include": ["{{x}}"]}', "cannot be a placeholder"),
        ):
            self.write("b.json", text)
            self.fail_with("check s.json", phrase)

    def test_the_root_and_the_limit(self) -> None:
        self.write("in/s.json", including("../0.json"))
        for number in range(1001):
            self.write(f"{number}.json", {"include": [f"{number + 1}.json"]})
        self.fail_with("check in/s.json --root in", "--root")
        self.fail_with("check in/s.json", "limit of 1000")

    def test_a_changed_file_is_seen(self) -> None:
        scene = including("kit.json", nodes=[use("dot")])

        def paint(color: str) -> None:
            self.write("draft", {"defs": {"dot": {"type": "rect", "size": [1, 1], "fill": color}}})
            (self.folder / "draft").rename(self.folder / "kit.json")
        paint("red")
        self.assertEqual(self.drawn(scene, "--incremental"), RED)
        self.attempt("test s.json --update")
        paint("blue")
        self.assertEqual(self.drawn(scene, "--incremental"), BLUE)
        causes = json.loads(self.attempt("test s.json --json")[1])["tests"][0]["causes"]
        self.assertEqual([(cause["kind"], cause["name"]) for cause in causes], [("file", "kit.json")])
        watcher = self.start("render s.json -o w.bmp --watch --json")
        next_json(watcher)
        paint("lime")
        while self.color("w.bmp") != LIME:
            next_json(watcher)


class Parameters(Case):
    DEFS = {
        "inner": {"type": "group", "id": "{{a}}"},
        "outer": {"type": "group", "params": {"a": None, "b": "{{a * 2}}"}, "if": "{{a}}", "id": "{{a}}-{{b}}",
                  "children": [use("inner")]}}

    def scene(self, *nodes: object) -> dict[str, Any]:
        return {"size": [1, 1], "variables": {"a": "variable"}, "defs": self.DEFS, "nodes": nodes}

    def test_they_hide_variables_only_in_their_own_definition(self) -> None:
        scene = self.scene(use("outer", each=[0, 1, 2], **{"with": {"a": "{{item}}"}}),
                           use("outer", **{"with": {"a": 5, "b": "{{a}}"}}))
        ids = [node["id"].split("/")[-1] for node in json.loads(self.succeed("inspect - --json", scene))["nodes"]]
        self.assertEqual(ids, ["1-2", "variable", "2-4", "variable", "5-variable", "variable"])

    def test_mistakes(self) -> None:
        for node, phrase in (
            (use("outer"), 'needs its parameter "a"'), (use("outer", **{"with": {"a": 1, "c": 1}}), "/with/c"),
            (use("inner", **{"with": {"a": 1}}), 'no parameter "a"'), (use("outer", **{"with": 1}), "an object"),
            ({"type": "group", "params": {}}, "/params: unknown key"), ({"type": "group", "with": {}}, "unknown key"),
        ):
            self.write("s.json", self.scene(node))
            self.fail_with("check s.json", phrase)

    def test_a_file_of_shared_parts_is_not_taken_for_a_scene(self) -> None:
        self.write("kit.json", {"defs": self.DEFS})
        self.fail_with("check kit.json", "kit.json:1:1", "name a scene that includes it")
