"""Flags that several commands share mean the same in each."""
import json
from typing import Any

from support import Case


def dot(fill: str, **keys: object) -> dict[str, Any]:
    return {"size": [8, 8], "background": "white", **keys,
            "nodes": [{"type": "rect", "id": "dot", "position": [1, 2], "size": [2, 3], "fill": fill}]}


class Flags(Case):
    def test_a_golden_is_what_render_draws_of_the_same_view(self) -> None:
        self.write("s.json", dot("red", textures={"t": {"size": [3, 3], "background": "blue"}}))
        for view in ("--scale 2", "--node dot", "--exclude dot", "--texture t"):
            with self.subTest(view):
                self.succeed(f"test s.json --update {view}")
                self.succeed(f"render s.json -o s.png {view}")
                self.succeed("diff s.png golden/s.png")
                self.succeed(f"test s.json {view}")
                status, out, _ = self.attempt("test s.json --json")
                causes = [cause["name"] for cause in json.loads(out)["tests"][0]["causes"]]
                self.assertEqual((status, causes), (1, view.split()[:1]))

    def test_a_scaled_failure_is_placed_in_output_pixels_and_accepted_at_that_scale(self) -> None:
        self.write("s.json", dot("red"))
        self.succeed("test s.json --update --scale 4")
        self.write("s.json", dot("blue"))
        status, out, _ = self.attempt("test s.json --scale 4 --json")
        test = json.loads(out)["tests"][0]
        self.assertEqual((status, test["nodes"]), (1, ["dot"]))
        self.assertEqual(test["bounds"], [4, 8, 8, 12])
        self.assertEqual(test["accept"], "offstage test s.json --scale 4 --update")

    def test_the_frames_of_an_atlas_are_tested_at_a_scale(self) -> None:
        self.succeed("render - -o a.png", dot("red"))
        self.write("a.json", {"frames": {"f.png": {"frame": {"x": 0, "y": 0, "w": 4, "h": 6}}},
                              "meta": {"image": "a.png"}})
        self.succeed("test a.json --update --scale 2")
        self.succeed("render a.json --scale 2 -o {sprite}.png")
        self.succeed("diff f.png golden/a/f.png")
        self.assertEqual(self.attempt("test a.json --node dot")[0], 2)

    def test_an_ignored_rectangle_may_start_outside_the_picture(self) -> None:
        self.write("s.json", dot("red"))
        self.succeed("test s.json --update")
        for rectangle, status in (([-5, -5, 8, 10], 0), ([-5, -5, 7, 10], 1), ([3, 5, -2, -3], 2)):
            with self.subTest(rectangle):
                self.write("s.json", dot("blue"))
                self.assertEqual(self.attempt("test s.json --ignore " + ",".join(map(str, rectangle)))[0], status)
                self.write("s.json", dot("blue", test={"ignore": [rectangle]}))
                self.assertEqual(self.attempt("test s.json")[0], status)

    def test_check_compiles_on_the_device_that_is_named(self) -> None:
        self.write("s.json", dot("red", passes=[{"type": "shader", "file": "a.frag"}]))
        self.write("a.frag", "vec4 effect(vec2 uv) { return source(uv); }")
        self.succeed("check s.json --device software")
        self.assertEqual(self.attempt("check s.json --backend osmesa --device gpu")[0], 3)
