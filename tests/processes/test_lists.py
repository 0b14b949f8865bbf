"""Keys and random ranges whose values are whole lists."""
import json
from typing import Any

from support import Case


def keys(*values: object) -> dict[str, Any]:
    return {"keys": [{"time": time, "value": value} for time, value in enumerate(values)]}


def line(points: object = ([2, 2], [14, 2], [14, 14]), dash: object = ()) -> dict[str, Any]:
    return {"type": "polyline", "points": points, "stroke": {"color": "red", "width": 2, "dash": dash}}


def ribbon(widths: object) -> dict[str, Any]:
    return {"type": "spline", "points": [[2, 8], [14, 8]], "widths": widths, "fill": "red"}


def recoloured(matrix: object) -> dict[str, Any]:
    return {"type": "rect", "size": [8, 8], "fill": "red", "passes": [{"type": "color", "matrix": matrix}]}


def mixing(red: float, green: float) -> list[float]:
    return [red, 0, 0, 0, 0, green, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]


def scene(*nodes: object) -> dict[str, Any]:
    return {"size": [16, 16], "nodes": nodes}


class Lists(Case):
    def test_half_way_between_two_lists_is_their_mean(self) -> None:
        for keyed, mean in (
            (line(keys([[0, 0], [8, 16]], [[4, 8], [16, 0]])), line([[2, 4], [12, 8]])),
            (line(dash=keys([2, 6], [6, 2])), line(dash=[4, 4])),
            (ribbon(keys([0, 8], [8, 4])), ribbon([4, 6])),
            (recoloured(keys(mixing(1, 0), mixing(0, 1))), recoloured(mixing(0.5, 0.5))),
        ):
            with self.subTest(keyed):
                drawn = self.succeed("render - --time 0.5 -o - --format rgba", scene(keyed))
                self.assertTrue(any(drawn))
                self.assertEqual(drawn, self.succeed("render - -o - --format rgba", scene(mean)))

    def test_each_item_of_a_random_list_is_drawn_alone(self) -> None:
        padded = {"type": "group", "layout": {"padding": {"random": [[1, 2, 3, 4], [1, 2, 3, 4]]}}}
        report = self.succeed("inspect - --json", scene(line({"random": [[[0, 0], [0, 0]], [[9, 9], [9, 9]]]}), padded))
        first, second = (node["bounds"] for node in json.loads(report)["nodes"])
        self.assertTrue(0 < first[2] < 9)
        self.assertEqual(second, [0, 0, 4, 6])

    def test_each_mistake_is_told_once_where_it_is_written(self) -> None:
        for node, places in (
            (line(dash=keys([1, 2], [1, 2, 3], 4)), ["stroke/dash/keys/1/value", "stroke/dash/keys/2/value"]),
            (line(dash=keys([-1, 2], [1, "x"])), ["stroke/dash/keys/0/value/0", "stroke/dash/keys/1/value/1"]),
            (line(dash={"keys": [{"time": -1, "value": [1, 2]}]}), ["stroke/dash/keys/0/time"]),
            (line(dash={"keys": []}), ["stroke/dash/keys"]),
            (line(keys([[0, 0]])), ["points/keys/0/value"]),
            (ribbon(keys([1, 2, 3])), ["widths"]),
        ):
            with self.subTest(node):
                status, out, _ = self.attempt("check - --json", scene(node))
                pointers = [error["pointer"] for error in json.loads(out)["errors"]]
                self.assertEqual((status, pointers), (2, ["/nodes/0/" + place for place in places]))
