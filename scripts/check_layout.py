"""check_layout.py FOLDER [TREES]: lays out seeded trees in offstage and in Chromium, and compares every box.

`style_of` is the CSS that a node means. Each difference that docs/layout.md lists is written there, kept out of the
trees by `Grower`, or passed over by `squeezes`. A tree that differs is left in FOLDER, as a scene and as a page.
"""
import json
import os
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]

# Chromium rounds a font's ascent and descent to whole pixels, so the page is this many times as large.
ZOOM = 256
TOLERANCE = 0.1
ALIGNS = ["start", "center", "end", "stretch", "baseline"]
JUSTIFIES = ["start", "center", "end", "space_between", "space_around", "space_evenly"]
WORDS = ["a", "row", "of", "boxes", "that", "grow", "until", "nothing", "remains", "1280"]
PAGE = """<!doctype html><meta charset=utf-8>
<style>* {{ margin: 0 }}
div {{ box-sizing: border-box; font-family: "DejaVu Sans"; text-rendering: geometricPrecision;
  overflow-wrap: break-word }}
body {{ position: relative; width: 1000000px }}
body > div {{ position: absolute; left: 0; top: 0 }}</style><body>{}<script>
document.title = JSON.stringify([...document.querySelectorAll("div")].map((each) => {{
  const box = each.getBoundingClientRect();
  return [box.x, box.y, box.width, box.height];
}}));
</script>"""


class Grower:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def sometimes(self, share: float) -> bool:
        return self.random.random() < share

    def sides(self, least: int) -> Any:
        numbers = [self.random.randint(least, 6) for _ in range(self.random.choice([1, 2, 4]))]
        return numbers if len(numbers) > 1 else numbers[0]

    def size(self, least: int, most: int, auto: float) -> list[Any]:
        return ["auto" if self.sometimes(auto) else self.random.randint(least, most) for _ in range(2)]

    def leaf(self) -> Node:
        if self.sometimes(0.6):
            return {"type": "rect", "fill": "red", "size": self.size(4, 60, 0.15)}
        node: Node = {"type": "text", "text": self.random.choice(WORDS), "font_size": self.random.randint(8, 24)}
        if self.sometimes(0.3):
            node |= {"text": " ".join(self.random.choices(WORDS, k=4)), "width": self.random.randint(110, 160)}
        return node

    def box(self, depth: int) -> Node:
        layout = {"direction": self.random.choice(["row", "row", "column"]), "align": self.random.choice(ALIGNS),
                  "justify": self.random.choice(JUSTIFIES), "gap": self.random.choice([0, 3, 8]),
                  "padding": self.sides(0), "reverse": self.sometimes(0.3)}
        node: Node = {"type": "group", "layout": layout, "size": self.size(40, 120 + 110 * depth, 0.45)}
        along = 0 if layout["direction"] == "row" else 1
        layout["wrap"] = node["size"][along] != "auto" and self.sometimes(0.4)
        node["children"] = [self.child(depth - 1) for _ in range(self.random.randint(1, 4))]
        for child in node["children"]:
            if child.get("align_self", layout["align"]) == "stretch" and "auto" not in size_of(child):
                child["size"][1 - along] = "auto"
        return node

    def crowded_row(self) -> Node:
        """Long texts must wrap, and have room for their words."""
        node = self.box(0)
        node["size"] = [self.random.randint(400, 500), "auto"]
        node["layout"] |= {"direction": "row", "wrap": False}
        node["children"] = [{"type": "rect", "fill": "red", "size": [self.random.randint(4, 60), "auto"]}] + [
            {"type": "text", "text": " ".join(self.random.choices(WORDS, k=self.random.randint(1, 16))),
             "font_size": self.random.randint(8, 20), "margin": self.sides(0)} for _ in range(3)]
        return node | {"id": f"crowded {self.random.random()}"}

    def child(self, depth: int) -> Node:
        node = self.box(depth) if depth >= 0 and self.sometimes(0.4) else self.leaf()
        if self.sometimes(0.3):
            node["grow"] = self.random.choice([0.25, 1, 1, 2, 3])
        if self.sometimes(0.3):
            node["margin"] = self.sides(-2)
        if self.sometimes(0.25):
            node["align_self"] = self.random.choice(ALIGNS)
        if self.sometimes(0.2):
            node["min_size"] = self.size(20, 90, 0.3)
        if self.sometimes(0.2):
            node["max_size"] = self.size(110 if node["type"] == "text" else 20, 150, 0.3)
        return node


def size_of(node: Node) -> list[Any]:
    return list(node.get("size", [node.get("width", "auto"), "auto"]))


def four_sides(written: Any) -> list[int]:
    return ((written if isinstance(written, list) else [written]) * 4)[:4]


def pixels(length: Any, otherwise: str = "auto") -> str:
    return otherwise if length == "auto" else f"{length * ZOOM}px"


def sides_of(written: Any) -> str:
    left, top, right, bottom = four_sides(written)
    return " ".join(map(pixels, (top, right, bottom, left)))


def keyword(name: str) -> str:
    return f"flex-{name}" if name in ("start", "end") else name.replace("_", "-")


def style_of(node: Node, parent: Node) -> dict[str, Any]:
    size = size_of(node)
    least, most = node.get("min_size", ["auto"] * 2), node.get("max_size", ["auto"] * 2)
    align = node.get("align_self", parent["align"])
    in_row = parent["direction"] == "row"
    if align == "baseline" and not in_row:
        align = "start"
    style = {"width": pixels(size[0]), "height": pixels(size[1]), "flex": f"{node.get('grow', 0)} 0 auto",
             "margin": sides_of(node.get("margin", 0)), "align-self": keyword(align),
             "min-width": pixels(least[0], "0"), "min-height": pixels(least[1], "0"),
             "max-width": pixels(most[0], "none"), "max-height": pixels(most[1], "none")}
    if node["type"] == "text":
        style["font-size"] = pixels(node["font_size"])
        if " " in node["text"] and "width" not in node:
            style |= {"flex-shrink": "1", "min-width": "auto"}
    if layout := node.get("layout"):
        style |= {"display": "flex", "gap": pixels(layout["gap"]), "padding": sides_of(layout["padding"]),
                  "flex-direction": layout["direction"] + ("-reverse" if layout["reverse"] else ""),
                  "flex-wrap": "wrap" if layout["wrap"] else "nowrap", "justify-content": keyword(layout["justify"])}
        if layout["wrap"] and size[0] == "auto" and (in_row or align != "stretch"):
            style["width"] = "max-content"
    return style


def html_of(node: Node, parent: Node) -> str:
    style = ";".join(f"{name}:{value}" for name, value in style_of(node, parent).items())
    inside = node.get("text", "") + "".join(html_of(child, node["layout"]) for child in node.get("children", []))
    return f'<div style="{style}">{inside}</div>\n'


def page_of(trees: list[Node]) -> str:
    return PAGE.format("".join(html_of(tree, {"direction": "row", "align": "start"}) for tree in trees))


def scene_of(trees: list[Node]) -> str:
    return json.dumps({"size": [600, 600], "nodes": trees})


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.get("children", []):
        yield from walk(child)


def run(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed: {done.stdout[:2000]}{done.stderr[:2000]}")
    return done.stdout


def boxes_in_offstage(trees: list[Node], folder: Path) -> list[list[float]]:
    (folder / "all.json").write_text(scene_of(trees))
    return [node["bounds"] for node in json.loads(run("offstage", "inspect", folder / "all.json", "--json"))["nodes"]]


def boxes_in_chromium(trees: list[Node], folder: Path) -> list[list[float]]:
    (folder / "all.html").write_text(page_of(trees))
    # Its sandbox does not start as root, and the page is our own.
    page = run(os.environ.get("CHROMIUM", "chromium"), "--headless", "--no-sandbox", "--disable-gpu",
               "--disable-background-networking", "--disable-component-update", f"--user-data-dir={folder}/profile",
               "--dump-dom", (folder / "all.html").as_uri())
    return [[length / ZOOM for length in box] for box in json.loads(re.findall("<title>(.*)</title>", page)[0])]


def squeezes(node: Node, widths: dict[int, float]) -> bool:
    """Whether a child that hugs has too little room, by Chromium's widths. offstage narrows it in its own way."""
    if "layout" not in node or "id" in node:
        return False
    layout = node["layout"]
    room = widths[id(node)] - sum(four_sides(layout["padding"])[::2]) + TOLERANCE
    outer = [widths[id(child)] + sum(four_sides(child.get("margin", 0))[::2]) for child in node["children"]]
    if layout["direction"] == "row" and not layout["wrap"]:
        outer = [sum(outer) + layout["gap"] * (len(outer) - 1)] * len(outer)
    return any(size_of(child)[0] == "auto" and child["type"] != "rect" and width > room
               for child, width in zip(node["children"], outer))


def main() -> int:
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    trees = [Grower(seed).box(seed % 3) if seed % 10 else Grower(seed).crowded_row()
             for seed in range(int(sys.argv[2]) if len(sys.argv) > 2 else 800)]
    nodes = [id(node) for tree in trees for node in walk(tree)]
    ours = dict(zip(nodes, boxes_in_offstage(trees, folder), strict=True))
    theirs = dict(zip(nodes, boxes_in_chromium(trees, folder), strict=True))
    widths = {node: box[2] for node, box in theirs.items()}
    compared = failed = 0
    for seed, tree in enumerate(trees):
        if any(squeezes(node, widths) for node in walk(tree)):
            continue
        compared += 1
        for index, node in enumerate(map(id, walk(tree))):
            if any(abs(a - b) > TOLERANCE for a, b in zip(ours[node], theirs[node])):
                failed += 1
                (folder / f"{seed}.json").write_text(scene_of([tree]))
                (folder / f"{seed}.html").write_text(page_of([tree]))
                print(f"{folder}/{seed}.json: node {index} is {ours[node]}, and in Chromium {theirs[node]}")
                break
    print(f"{compared - failed} of {compared} trees agree. {len(trees) - compared} more squeeze what hugs.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
