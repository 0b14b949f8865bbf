"""Holds `offstage schema` to an independent validator, and each case here to `offstage check` too."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

PROGRAM = Path(os.environ["OFFSTAGE_BUILD"], "offstage")
SCENES = Path(__file__).resolve().parents[2] / "scenes"


def scene(keys: str) -> str:
    return '{"size": [8, 8], %s}' % keys


def node(keys: str) -> str:
    return scene('"variables": {"n": 1, "c": "red", "list": [1, 2]}, "nodes": [{%s}]' % keys)


def group(keys: str) -> str:
    return node('"type": "group", ' + keys)


def circle(keys: str) -> str:
    return node('"type": "circle", "radius": 2, ' + keys)


def box(keys: str) -> str:
    return node('"type": "rect", "size": [4, 4], "fill": "red", ' + keys)


def gradient(keys: str) -> str:
    return '{"stops": [[0, "red"]], %s}' % keys


def action(keys: str) -> str:
    return group('"actions": [{%s}]' % keys)


def keyed(value: str) -> str:
    return '{"keys": [{"time": 0, "value": %s}]}' % value


RIGHT = [
    '{"size": [16384, 1], "version": 1, "$schema": "scene.schema.json"}',
    '{"size": ["{{side}}", 8], "variables": {"side": 8}}',
    scene('"defs": {"dot": {"type": "group"}}, "nodes": [{"type": "use", "def": "dot", "z": 1}]'),
    *(circle('"fill": ' + fill) for fill in [
        '"RebeccaPurple"', '"#F0a"', '"#f0a8"', '"#ff00aa80"', '"RGB(1, 2, 3)"', '"rgba(1,2,3,0.5)"', '"transparent"',
        '"rgb(100% 0 0 / 50%)"', '[1, 0, 0]', '[1, 0, 0, 1]',
        '"{{c}}"', keyed('"red"'), '{"random": ["red", "blue"]}',
        '{"type": "radial", "center": [0, 0], "radius": 1, "stops": [[0, "red"], [1, "{{c}}"]]}',
        '"hsla(120, 100%, 25%, 0.5)"', '"HSL(0.5turn 10% 10%)"', '"oklch(70% 0.1 none / 50%)"',
        gradient('"type": "linear", "angle": ' + keyed("90")), gradient('"type": "radial", "radius": "50%"'),
        gradient('"type": "linear", "from": ["0%", 0], "to": [1, "100%"], "spread": "mirror"'),
        gradient('"type": "conic", "angle": 10, "center": ' + keyed('["50%", 1]'))]),
    *(box('"radius": ' + radius) for radius in [
        '"50%"', '[1, 0, "10%", "{{n}}"]', keyed("[1, 2, 3, 4]"), keyed('"5%"'), '[%s, 0, 0, 0]' % keyed("1")]),
    circle('"stroke": {"color": "red", "dash": [1], "dash_offset": -1}'),
    circle('"stroke": {"color": "red", "miter_limit": 9, "trim": [0, %s]}' % keyed("1")),
    group('"blend": "color_dodge", "passes": [{"type": "perspective", "rotate_x": -10, "distance": 50}]'),
    group('"passes": [{"type": "shadow", "spread": -2, "inner": true}]'),
    *(group(keys) for keys in [
        '"position": ["50%", "-12.5%"]', '"position": [%s, 1]' % keyed("1"), '"position": "{{list}}"',
        '"position": ["{{n}}%", 0]', '"scale": ' + keyed("[1, 2]"), '"visible": ' + keyed("true"),
        '"opacity": {"random": [0, 1], "every": 2}', '"if": "{{n}}"', '"unless": 0', '"if": ""', '"if": []',
        '"each": "{{list}}", "z": "{{item}}"', '"blend": {"src": "one", "dst": "zero"}',
        '"passes": [{"type": "blur", "sigma": [1, "{{n}}"]}]', '"layout": {"padding": [1, 2, 3, 4]}']),
    node('"type": "points", "fill": "red", "points": ' + keyed("[[0, 0], [1, 1]]")),
    node('"type": "points", "fill": "red", "points": [[%s, 0]]' % keyed("1")),
    circle('"stroke": {"color": "red", "dash": {"random": [[1, 2], [3, 4]]}}'),
    scene('"passes": [{"type": "color", "matrix": %s}]' % keyed(str([0] * 20))),
    group('"blend": {"src": "one_minus_constant_alpha", "dst": "constant_color"}'),
    action('"type": "move", "by": [1, 1], "ease": [0.2, -1, 0.8, 2]'),
    action('"type": "repeat", "times": "forever", "actions": [{"type": "delay", "duration": 1, "ease": {"in": 2}}]'),
]

WRONG = [
    '[]', '{}', '{"size": 8}', '{"size": [8]}', '{"size": [8, 8, 8]}', '{"size": [0, 8]}', '{"size": [8.5, 8]}',
    '{"size": [16385, 8]}', '{"size": ["8", "8"]}',
    *(scene(keys) for keys in [
        '"node": []', '"nodes": {}', '"nodes": [1]', '"nodes": [{}]', '"version": 2', '"fps": 0', '"duration": -1',
        '"coordinates": "up"', '"background": 1', '"variables": []', '"fonts": [1]', '"defs": {"a": {"type": "box"}}',
        '"test": {"max_delta": 256}', '"test": {"frames": [-1]}', '"test": {"preset": "none"}',
        '"textures": {"a": {"size": [1, 1], "format": "rgb"}}', '"textures": {"a": {"size": [1, 1], "persists": true}}',
        '"passes": [{"type": "blurr"}]', '"passes": [{"type": "blur"}]', '"passes": [{"type": "blur", "sigma": 1001}]',
        '"passes": [{"type": "shader"}]', '"passes": [{"type": "shader", "file": "a.frag", "uniforms": []}]',
        '"passes": [{"type": "color", "matrix": [1]}]', '"passes": [{"type": "trail", "frames": 0}]']),
    *(node(keys) for keys in [
        '"type": "box"', '"type": "circle", "fill": "red"', '"type": "use"', '"type": "path", "fill": "red"',
        '"type": "text", "text": "a", "align": "middle"', '"type": "text", "spans": [{"color": "red"}]',
        '"type": "rect", "size": [1, 1]', '"type": "text"',
        '"type": "brush", "stamp": {"type": "group"}, "points": [[1, 1]]',
        '"type": "polyline", "points": [[1]], "fill": "red"', '"type": "mesh", "vertices": [{}]']),
    *(circle('"fill": ' + fill) for fill in [
        '"redd"', '"#12345"', '"#ggg"', '"lab(0 0 0)"', '""', '[1, 0]', '[255, 0, 0, 1]', 'true', keyed('"redd"'),
        '{"type": "linear", "stops": []}', '{"type": "conic"}', gradient('"type": "linear"'),
        gradient('"type": "linear", "from": [0, 0]'), gradient('"type": "conic", "spread": "reflect"'),
        gradient('"type": "conic", "center": ["left", 0]')]),
    *(box('"radius": ' + radius) for radius in ['[1, 2]', '-1', '"round"', '[1, 2, 3, true]']),
    *(circle('"stroke": {"color": "red", %s}' % keys) for keys in ['"trim": [0, 2]', '"trim": 1', '"miter_limit": 0']),
    *(scene('"passes": [{%s}]' % keys) for keys in [
        '"type": "perspective", "distance": 0', '"type": "shadow", "inner": 1', '"type": "shadow", "spread": -1001']),
    group('"blend": "color-dodge"'),
    scene('"passes": [{"type": "color", "matrix": %s}]' % keyed("[1]")),
    node('"type": "points", "fill": "red", "points": ' + keyed("[1, 1]")),
    circle('"stroke": {"width": 1}'), circle('"stroke": {"color": "red", "cap": "flat"}'),
    *(group(keys) for keys in [
        '"opacty": 1', '"opacity": 2', '"opacity": "1"', '"radius": 1', '"position": [1]', '"position": ["wide", 1]',
        '"position": ["%", 1]', '"visible": 1', '"blend": "over"', '"blend": {"src": "one"}', '"id": 1',
        '"children": [{"type": "group", "z": "top"}]', '"mask": {"type": "group", "opacty": 1}',
        '"layout": {"direction": "up"}', '"rotation": {"keys": [{"value": 1}]}', '"rotation": {"keys": []}',
        '"rotation": ' + keyed('"red"'), '"opacity": ' + keyed("2"), '"rotation": {"random": [1]}',
        '"rotation": {"random": [true, false]}', '"each": 3']),
    *(action(keys) for keys in [
        '"type": "fly"', '"type": "move", "by": 1', '"type": "delay", "duration": -1', '"type": "delay", "to": 1',
        '"type": "delay", "ease": "sine"', '"type": "delay", "ease": [1, 2]', '"type": "sequence"',
        *(f'"type": "{kind}"' for kind in ["move", "rotate", "scale", "skew", "fade", "tint"]),
        '"type": "jump", "height": 1', '"type": "bezier", "controls": [[0, 0], [1, 1]]',
        '"type": "repeat", "times": "always", "actions": [{"type": "show"}]']),
]


def parse(text: str) -> object:
    """JSON with comments and trailing commas."""
    for extra in (r"//[^\n]*|/\*.*?\*/", r",(?=\s*[]}])"):
        text = re.sub(r'("(?:[^"\\]|\\.)*")|' + extra, lambda found: found[1] or "", text, flags=re.DOTALL)
    return json.loads(text)


class Schema(unittest.TestCase):
    def setUp(self) -> None:
        self.schema = json.loads(subprocess.check_output([PROGRAM, "schema"]))
        self.validator = jsonschema.validators.validator_for(self.schema)(self.schema)

    def expect(self, texts: list[str], status: int) -> None:
        for text in texts:
            with self.subTest(text), tempfile.NamedTemporaryFile("w", suffix=".json") as file:
                file.write(text)
                file.flush()
                checked = subprocess.run([PROGRAM, "check", file.name], capture_output=True, text=True)
                self.assertEqual(checked.returncode, status, checked.stderr)
                self.assertEqual(self.validator.is_valid(parse(text)), status == 0, "the schema disagrees")

    def test_it_is_a_schema(self) -> None:
        self.validator.check_schema(self.schema)

    def test_every_example_is_valid(self) -> None:
        paths = sorted(set(SCENES.rglob("*.json")) - set(SCENES.glob("data/*")))
        self.assertGreater(len(paths), 15)
        for path in paths:
            with self.subTest(path):
                self.validator.validate(parse(path.read_text(encoding="utf-8")))

    def test_right_scenes_are_valid(self) -> None:
        self.expect(RIGHT, 0)

    def test_wrong_scenes_are_not(self) -> None:
        self.expect(WRONG, 2)


if __name__ == "__main__":
    unittest.main()
