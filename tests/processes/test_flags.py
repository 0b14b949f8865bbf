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
                self.assertEqual(self.attempt(f"test s.json --update {view}")[0], 0)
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
        self.assertEqual(test["accept"], "offstage test s.json --scale 4 --update --only s")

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

    def test_check_works_out_the_frames_and_the_view_that_are_named(self) -> None:
        spacing = {"keys": [{"time": 0, "value": 1}, {"time": 2, "value": 1e-9, "ease": "step"}]}
        brush = {"type": "brush", "stamp": {"type": "group"}, "points": [[0, 0], [8, 0]], "spacing": spacing}
        self.write("s.json", {"size": [8, 8], "fps": 1, "nodes": [brush]})
        self.succeed("check s.json --frames 0:2")
        for flags, words in (("--frames 0:9", "in frame 2"), ("--time 2", "limit"), ("--scale 9999", "limit"),
                             ("--node dot", "no node"), ("--texture t", "unknown texture")):
            with self.subTest(flags):
                status, _, messages = self.attempt(f"check s.json {flags}")
                self.assertEqual(status, 2)
                self.assertIn(words, messages)

    def test_a_thumbnail_shows_the_subtrees_that_are_chosen(self) -> None:
        self.write("s.json", dot("red"))
        for view in ("--node dot", "--exclude dot"):
            with self.subTest(view):
                self.assertEqual(self.succeed(f"thumbnail s.json --size 4 -o - --format png {view}"),
                                 self.succeed(f"render s.json --scale 0.5 -o - --format png {view}"))

    def test_a_sheet_shows_the_view_that_is_chosen(self) -> None:
        scene = dot("red", textures={"t": {"size": [5, 3], "background": "blue"}})
        for view, same in (("--node dot", dot("red", background="transparent")), ("--exclude dot", dot("white")),
                           ("--texture t", {"size": [5, 3], "background": "blue"})):
            with self.subTest(view):
                self.assertEqual(self.succeed(f"sheet - -o - --format png {view}", scene),
                                 self.succeed("sheet - -o - --format png", same))

    def test_a_picture_has_no_subtrees(self) -> None:
        self.succeed("render - -o a.png", dot("red"))
        for command in ("thumbnail", "sheet"):
            self.assertEqual(self.attempt(f"{command} a.png --size 4 --node dot -o b.png")[::2],
                             (2, "a.png: a picture has no nodes or textures to choose among\n"))

    def test_a_sheet_redraws_only_the_pages_that_have_changed(self) -> None:
        def written(flags: str = "") -> Any:
            return json.loads(self.succeed(f"sheet in -o out/{{name}}.png --incremental --json {flags}"))["written"]

        self.write("in/a.json", dot("red"))
        self.succeed("render - -o in/b.png", dot("red"))
        self.assertEqual([written("--shard 2/2"), written(), written()], [["out/b.png"], ["out/a.png"], []])
        self.write("in/a.json", dot("blue"))
        self.assertEqual(written(), ["out/a.png"])
        self.succeed("render - -o in/b.png", dot("blue"))
        self.assertEqual(written(), ["out/b.png"])
        self.assertEqual(written("--frame 1"), ["out/a.png"])
        self.assertEqual(written("--frame 1 --size 32"), ["out/a.png", "out/b.png"])
        self.assertEqual(written("--frame 1 --size 32 --compression small"), ["out/a.png", "out/b.png"])

    def test_a_page_with_an_empty_cell_is_never_up_to_date(self) -> None:
        self.write("a.png", "damaged")
        line = "sheet a.png -o s.png --incremental --keep-going"
        self.assertEqual([self.attempt(line)[0], self.attempt(line)[0]], [2, 2])

    def test_a_sheet_warns_of_a_misspelt_column(self) -> None:
        self.write("s.json", dot("{{fill}}", variables={"fill": "red"}))
        self.write("t.csv", "filll\nblue\n")
        self.assertIn('did you mean "fill"?', self.attempt("sheet s.json --data t.csv -o s.png")[2])
