"""seeds.py ROOM TARGET...: fills ROOM/TARGET with `seeds`, a `dictionary`, and the `files` that inputs may name.

All of it comes from the project's scenes and goldens, and from the examples in its docs and tests.
"""

import base64
import gzip
import io
import json
import plistlib
import re
import shutil
import struct
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pictures
from fontTools import subset, ttLib
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
STRING = r'"((?:[^"\\\n]|\\.)*)"'
FRAME = {"frame": "{{1,1},{3,2}}", "offset": "{0,1}", "sourceSize": "{6,5}", "rotated": True, "aliases": ["g"]}
MESH = {"vertices": "0 0 4 0 0 4", "verticesUV": "1 1 5 1 1 5", "triangles": "0 1 2"}
INCLUDING_SHADER = '#pragma once\n#include "input.frag"\n#if COUNT\n#include "shaders/lens.frag"\n#endif\n'
STYLED_SVG = """<?xml version="1.0"?><!DOCTYPE svg [<!ENTITY c "red">]><svg width="2in" viewBox="0 0 4 4">
<style>/* a */ @font-face { font-family: "F"; src: url(data:,a) } text { font: 9px F, serif; fill: url('#a') }</style>
<g id="a" fill="&c;"><text>A</text></g><use href="#a"/>
<image href="data:image/svg+xml,%3Csvg viewBox='0 0 1 1'/%3E"/></svg>"""
# A target's dictionary is the short strings in the sources whose paths start so.
SOURCES = {
    "json": "spec/json", "color": "geometry/color", "table": "data/", "pattern": "jobs/plan/output_pattern",
    "request": "cli/commands/serve_request", "plist": "spec/plist",
    "atlas": "assets/atlas assets/atlas_formats/", "particles": "assets/emitter",
    "libgdx": "assets/atlas_formats/libgdx", "starling": "assets/atlas_formats/starling",
    "bmfont": "assets/fonts/bmfont", "shader": "passes/glsl/ passes/shader_", "png": "image/codec/png/",
    "pvr": "image/codec/game/", "pkm": "image/codec/game/", "ccz": "image/codec/unwrap",
    "photo": "image/codec/jpeg/ image/codec/gif/ image/codec/webp",
    "expression": "scene/template/expression scene/template/functions scene/template/formats",
    "map": "assets/map/",
    "svg": "image/svg/ base/strings/xml_root base/strings/data_uri",
    "record": "golden/record/",
    "loading": "animation/ scene/ scene/*/ nodes/ nodes/*/ passes/",
    "results": "golden/reports/results_file golden/reports/phrases",
    "drawing": "animation/ scene/ scene/*/ nodes/ nodes/*/ passes/",
}


def texts(*patterns: str) -> list[str]:
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern)) if path.is_file()]
    return [path.read_text(errors="replace") for path in paths]


def found(expression: str, *patterns: str) -> list[str]:
    return [match for text in texts(*patterns) for match in re.findall(expression, text, re.S)]


def literals(suite: str) -> list[str]:
    """The strings in a suite of tests, raw or not."""
    plain = [text.replace("\\n", "\n").replace("\\t", "\t").replace('\\"', '"') for text in found(STRING, suite)]
    return found(r'R"\((.*?)\)"', suite) + plain


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else []:
        yield from objects_in(part)


def examples() -> Iterator[dict[str, Any]]:
    """Every JSON object in the scenes, docs and tests, at any depth."""
    for text in texts("scenes/*.json") + found(r"```json\n(.*?)```", "docs/*.md") + literals("tests/*/*_test.cpp"):
        text = re.sub(r"(?m)^\s*//.*", "", text)
        try:
            yield from objects_in(json.loads("{" + text + "}" if text.startswith('"') else "[" + text + "]"))
        except ValueError:
            pass


def scenes() -> Iterator[str]:
    """Whole ones, and a small one round each node, pass, action or set of keys."""
    square: dict[str, Any] = {"type": "rect", "id": "a", "size": [20, 10], "position": [9, 9], "fill": "red"}
    for each in examples():
        if "nodes" in each and "size" in each and "type" not in each:
            yield json.dumps(each)
        kinds = [each, {**square, "passes": [each]}, {**square, "actions": [each]}]
        for node in kinds if "type" in each else [{**square, **each}]:
            yield json.dumps({"size": [64, 48], "fps": 8, "duration": 2, "nodes": [node]})


def atlases() -> list[dict[str, Any]]:
    frames: list[dict[str, Any]] = [
        {"x": 1, "y": 1, "width": 3, "height": 2, "offsetX": 0.5, "originalWidth": 6, "originalHeight": 5},
        FRAME, {**FRAME, "sourceColorRect": "{{1,2},{3,2}}"},
        {"textureRect": "{{1,1},{4,4}}", "spriteSize": "{4,4}", "spriteSourceSize": "{6,5}", **MESH}]
    return [{"frames": {"f1": frame, "f02": FRAME}, "metadata": {"format": number, "textureFileName": "sheet.png"}}
            for number, frame in enumerate(frames)]


def emitters(sheet: bytes) -> list[dict[str, Any]]:
    numbers: dict[str, Any] = dict.fromkeys(found(r'\{"\w+",\s+"(\w+)"', "src/animation/emitter*"), 1)
    numbers.update(maxParticles=9, duration=-1, startParticleSize=40, blendFuncSource=770, textureImageData="")
    return [{**numbers, "emitterType": 0, "textureFileName": "sheet.png"},
            {**numbers, "emitterType": 1, "textureFileName": "",
             "textureImageData": base64.b64encode(gzip.compress(sheet)).decode()}]


def json_atlases() -> list[str]:
    frame = {"filename": "f", "frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "duration": 100,
             "spriteSourceSize": {"x": 1, "y": 0, "w": 2, "h": 2}}
    tag = {"name": "t", "from": 0, "to": 2, "direction": "pingpong_reverse"}
    return [json.dumps({"frames": [frame] * 3, "meta": {"app": "aseprite", "frameTags": [tag, tag]}}),
            json.dumps({"textures": [{"image": "sheet.png", "frames": [frame]}] * 2})]


def text_atlases(word: str) -> list[str]:
    written = (ROOT / "tests/processes/test_atlases.py").read_text(encoding="utf-8").split('"""')[1::2]
    return [re.sub(r"\w+\.png", "sheet.png", text.replace("\\t", "\t")) for text in written if word in text]


def bmfonts() -> list[str | bytes]:
    blocks = [struct.pack("<h12x5s", -4, b"Tiny"), struct.pack("<5H5B", 3, 2, 4, 2, 1, 1, 0, 4, 4, 4), b"sheet.png\0",
              struct.pack("<I4H3h2B", 65, 0, 0, 2, 2, 0, 0, 3, 0, 4), struct.pack("<IIh", 65, 65, -1)]
    binary = b"BMF\3" + b"".join(struct.pack("<BI", kind, len(data)) + data for kind, data in enumerate(blocks, 1))
    written = [text for text in literals("tests/text/bitmap*") if "lineHeight" in text]
    field = {"pages": ["sheet.png"], "chars": [{"id": 65, "width": 16, "height": 16, "xadvance": 9.5}],
             "info": {"padding": [2] * 4}, "common": {"lineHeight": 16}}
    fields = [json.dumps({**field, "distanceField": {"fieldType": kind}}) for kind in ("sdf", "msdf")]
    return [binary, json.dumps(field), *fields,
            *(re.sub(r'file="[^"]*"', 'file="sheet.png"', text) for text in written)]


def maps() -> Iterator[str]:
    yield from (text.replace('source="', 'source="art/') for text in texts("scenes/art/*.tmx"))
    data = base64.b64encode(zlib.compress(struct.pack("<4I", 1, 2, 0, 0xE0000003))).decode()
    tileset = {"firstgid": 1, "image": "sheet.png", "tilewidth": 4, "tileheight": 6, "spacing": 1,
               "tiles": [{"id": 1, "animation": [{"tileid": 2, "duration": 90}]}, {"id": 9, "image": "sheet.png"}]}
    layers = [{"type": "tilelayer", "width": 2, "height": 2, "data": [1, 2, 3, 10]},
              {"type": "tilelayer", "encoding": "base64", "compression": "zlib",
               "chunks": [{"x": -1, "y": 1, "width": 2, "height": 2, "data": data}]},
              {"type": "imagelayer", "image": "sheet.png", "repeatx": True},
              {"type": "objectgroup", "objects": [{"gid": 2, "y": 9, "rotation": 5}, {"text": {"text": "A"}}]}]
    for orientation in "orthogonal", "isometric", "staggered", "hexagonal":
        yield json.dumps({"orientation": orientation, "width": 2, "height": 2, "tilewidth": 4, "tileheight": 4,
                          "tilesets": [tileset], "layers": [{"type": "group", "offsetx": 1, "layers": layers}]})


def web_fonts() -> Iterator[bytes]:
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><g id="glyph1" fill="var(--color0, red)"><use href="#a"/></g></svg>'
    for flavor in None, "woff", "woff2":
        made = ttLib.TTFont("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
        del made["FFTM"]  # The subsetter would warn of it.
        cutter = subset.Subsetter()
        cutter.populate(text="ab")
        cutter.subset(made)
        made["SVG "] = ttLib.newTable("SVG ")
        made["SVG "].docList = [(svg, 1, 1)]
        made.flavor, file = flavor, io.BytesIO()
        made.save(file)
        yield file.getvalue()


def records() -> Iterator[bytes]:
    for path in sorted(ROOT.glob("scenes/golden/*.png")):
        if packed := path.read_bytes().partition(b"ofST")[2][1:]:
            text = zlib.decompressobj().decompress(packed)
            yield text + b"\n" + text


def results() -> Iterator[str]:
    message = {"file": "a.json", "line": 1, "column": 2, "pointer": "/size", "message": "wrong"}
    error = {"status": 2, "messages": [message]}
    test = {"status": "failed", "input": "a.json", "golden": "a.png", "different_pixels": 9, "max_delta": 3,
            "bounds": [0, 1, 2, 3], "expected_size": [4, 4], "actual_size": [4, 5], "regions": [[0, 1, 2, 1]],
            "shift": [1, -1], "rows": [{"at": 1, "inserted": 1}],
            "causes": [{"kind": "file", "name": "a", "detail": ""}],
            "changes": [{"node": "a", "key": "size", "from": [1, 2], "to": None}],
            "details": {"name": [97, 255], "allowed_pixels": 0, "accept": ["offstage"], "error": error,
                        "nodes": [{"id": "a", "change": "added", "bounds": [0, 0, 1, 1]}]}}
    details = {"shard": [1, 2], "run": "0", "orphans": ["b.png"], "strays": [], "errors": [error],
               "warnings": [message], "pictures": ["a.actual.png"]}
    yield json.dumps({"offstage_results": 1, "passed": 0, "failed": 1, "updated": 0, "errored": 1, "added": 0,
                      "removed": 0, "pruned": False, "tests": [test, test | {"status": "error"}], "details": details})


def seeds_for(target: str, picture: Any) -> Iterable[str | bytes]:
    lists = [*atlases(), *emitters(pictures.saved(picture, "PNG")), {"data": b"abc", "é": [-1, 2**40, 0.5, []]}]
    post = "---\na: &x no\nb: 1.10\nd: [1, 2]\ne:\n  <<: {k: *x}\n---\n"
    tables = [*texts("scenes/*.csv"), *literals("tests/data/table*"), post, 'a;b;c;d;e\nx;1,5;yes;[2];"{}"\n']
    match target:
        case "json": return [*literals("tests/spec/*"), *texts("scenes/*.json"), '{"a": "é"}'.encode("utf-16")]
        case "path": return found(r'"([Mm][ \d-][^"\n]*)"', "scenes/**/*.json", "tests/*/*.cpp")
        case "color": return found(r'"(#\w+|rgba?\([^"\n]*|red)"', "tests/*/*.cpp")
        case "table": return [*tables, tables[-1].encode("utf-16"), '{"a": "x", "b": 2, "d": [1], "e": {"k": 1}}\n' * 2]
        case "pattern": return [f"{each}\nname" for each in found(r"[\w/.{}:-]*\}\.\w+", "docs/*.md", "tests/*/*.cpp")]
        case "expression": return found(r"\{\{([^{}\n]+)\}\}", "docs/*.md", "tests/processes/test_expressions.py")
        case "request": return [json.dumps({"id": 1.5, "scene": scene, "output": "{row}.png", key: 2, "set": {"a": 1}})
                                for scene in ("a.json", {"size": [1, 1]}) for key in ("frame", "time", "scale")]
        case "plist": return [*map(plistlib.dumps, lists), *literals("tests/atlas/plist*")]
        case "bplist": return [plistlib.dumps(each, fmt=plistlib.FMT_BINARY) for each in lists]
        case "atlas": return [*map(plistlib.dumps, atlases()), *map(json.dumps, atlases()), *json_atlases()]
        case "libgdx": return text_atlases("size:")
        case "starling": return text_atlases("SubTexture")
        case "particles": return [plistlib.dumps(each) for each in lists if "maxParticles" in each]
        case "bmfont": return bmfonts()
        case "map": return maps()
        case "webfont": return web_fonts()
        case "shader": return [*texts("scenes/shaders/*"), *literals("tests/shader/*"), INCLUDING_SHADER]
        case "svg": return [*texts("scenes/art/*.svg"), STYLED_SVG]
        case "png": return pictures.pngs(picture)
        case "pvr": return pictures.pvrs(picture)
        case "pkm": return pictures.pkms(picture)
        case "ccz": return pictures.wrapped(next(pictures.pvrs(picture)))
        case "photo": return pictures.photos(picture)
        case "record": return records()
        case "results": return results()
        case "loading" | "drawing": return scenes()
    raise SystemExit(f"There is no target called {target}.")


def fill(folder: Path, target: str) -> None:
    with Image.open(ROOT / "scenes/art/fox.png") as fox:
        picture = fox.convert("RGBA").resize((16, 16))
    shutil.rmtree(folder / "seeds", ignore_errors=True)
    (folder / "seeds").mkdir(parents=True)
    for number, seed in enumerate(dict.fromkeys(seeds_for(target, picture))):
        (folder / "seeds" / str(number)).write_bytes(seed.encode() if isinstance(seed, str) else seed)

    words = set(found(STRING, *(f"src/{start}*" for start in SOURCES.get(target, "").split())))
    (folder / "dictionary").write_text("".join(f'"{word}"\n' for word in sorted(words | {","})
                                               if re.fullmatch(r"[!#-\[\]-~]{1,32}", word)))

    for assets in ("art", "shaders"):
        shutil.copytree(ROOT / "scenes" / assets, folder / "files" / assets, dirs_exist_ok=True)
    for name in {"sheet.png", *found(r'"(\w+\.png)"', "tests/*/*_test.cpp")}:
        picture.save(folder / "files" / name)


if __name__ == "__main__":
    for name in sys.argv[2:]:
        fill(Path(sys.argv[1]) / name, name)
