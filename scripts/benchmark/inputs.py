"""Writes what the works read into the current folder, the same every time."""

import base64
import json
import random
import string
import struct
import subprocess
import zlib
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops, ImageDraw

SCREEN = (1920, 1080)
CARD = (1200, 630)
HEADLINES = ["Release notes, part {{number}}", "Drawn with no display", "The same bytes every run"]
FONT_SIZE = 44
FONT_ASCENT = 1901 / 2048  # DejaVu Sans


def write_json(name: str, value: object) -> None:
    Path(name).write_text(json.dumps(value))


def octaves(chance: random.Random, size: tuple[int, int], finest: int) -> Image.Image:
    """Grey noise whose strength falls as its cells shrink, as a photograph's detail does."""
    total = Image.new("L", (2, 2), 128)
    cell, strength = 1024, 0.42
    while cell >= finest:
        grid = (size[0] // cell + 2, size[1] // cell + 2)
        grain = Image.frombytes("L", grid, chance.randbytes(grid[0] * grid[1]))
        grain = Image.blend(Image.new("L", grid, 128), grain, strength)
        total = ImageChops.add(total.resize(grid, Image.BICUBIC), grain, offset=-128)
        cell, strength = cell // 2, strength * 0.82
    return total.resize(size, Image.BICUBIC)


def write_pictures(chance: random.Random) -> Image.Image:
    size = (4000, 3000)
    planes = [octaves(chance, size, 2), octaves(chance, size, 128), octaves(chance, size, 128)]
    photo = Image.merge("YCbCr", planes).convert("RGB")
    photo.save("photo.jpg", quality=90)
    photo.resize((400, 400), Image.LANCZOS, box=(0, 0, 3000, 3000)).save("portrait.png")
    screen = photo.resize(SCREEN, Image.LANCZOS)
    screen.save("screen.png")
    ImageDraw.Draw(screen).rectangle((900, 500, 1040, 640), fill="magenta")
    screen.save("screen-marked.png")

    token = Image.new("RGBA", (128, 128), (60, 170, 110, 0))
    ImageDraw.Draw(token).regular_polygon((64, 64, 62), 6, fill=(60, 170, 110, 210))
    ImageDraw.Draw(token).pieslice((28, 28, 100, 100), 30, 330, fill=(255, 214, 70, 255))
    token.resize((32, 32), Image.LANCZOS).save("token.png")
    return photo


def write_card() -> None:
    """As a scene, as SVG, and as plain lists for a canvas."""
    ends = ["#14505c", "#d9772b"]
    tags = [
        {"x": 64 + 124 * column, "y": 350 + 60 * row, "color": f"rgba(250,{90 + 35 * row},{60 + 40 * column},0.6)"}
        for row in range(4)
        for column in range(5)
    ]
    lines = [(text, 124 + 68 * index) for index, text in enumerate(HEADLINES)]
    write_json("card-parts.json", {"ends": ends, "tags": tags, "lines": lines})

    gradient = {"type": "linear", "from": [0, 0], "to": CARD, "stops": list(enumerate(ends))}
    nodes: list[object] = [
        {"type": "rect", "size": CARD, "fill": gradient},
        {"type": "sprite", "image": "portrait.png", "position": [736, 180]},
    ]
    portrait = base64.b64encode(Path("portrait.png").read_bytes()).decode()
    elements = [
        '<linearGradient id="wash" x1="0" y1="0" x2="1200" y2="630" gradientUnits="userSpaceOnUse">',
        *(f'<stop offset="{offset}" stop-color="{color}"/>' for offset, color in enumerate(ends)),
        '</linearGradient><rect fill="url(#wash)" width="100%" height="100%"/>',
        f'<image href="data:image/png;base64,{portrait}" x="736" y="180" width="400" height="400"/>',
    ]
    for tag in tags:
        nodes.append({"type": "rect", "position": [tag["x"], tag["y"]], "size": [112, 46], "radius": 12,
                      "fill": tag["color"]})
        elements.append('<rect fill="{color}" x="{x}" y="{y}" width="112" height="46" rx="12"/>'.format(**tag))
    for text, baseline in lines:
        nodes.append({"type": "text", "text": text, "font_size": FONT_SIZE, "color": "white",
                      "position": [64, baseline - FONT_SIZE * FONT_ASCENT]})
        elements.append(f'<text fill="white" x="64" y="{baseline}">{text}</text>')

    write_json("card.json", {"size": CARD, "variables": {"number": "0"}, "nodes": nodes})
    Path("cards.csv").write_text("\n".join(["number", *map(str, range(200))]))
    svg = (f'<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="630" font-family="DejaVu Sans"'
           f' font-size="{FONT_SIZE}">{"".join(elements)}</svg>')
    Path("card-template.svg").write_text(svg)
    Path("card.svg").write_text(svg.replace("{{number}}", "0"))


def words(chance: random.Random, count: int) -> str:
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 8))) for _ in range(count))


def write_posts(chance: random.Random, photo: Image.Image) -> None:
    """A blog's cards, whose rows all differ, and a folder of its photos."""
    for folder in "covers", "photos", "avif":
        Path(folder).mkdir(exist_ok=True)
    rows = []
    for number in range(200):
        left, top = chance.randrange(2400), chance.randrange(1900)
        photo.crop((left, top, left + 1600, top + 1066)).save(f"covers/{number}.jpg", quality=85)
        rows.append({"number": number, "photo": f"covers/{number}.jpg",
                     "tint": f"#{chance.getrandbits(24) & 0x7f7f7f:06x}",
                     "heading": words(chance, 3).title(), "byline": words(chance, 5)})
    write_json("posts.json", rows)
    for number in range(40):
        photo.crop((4 * number, 3 * number, 4 * number + 3840, 3 * number + 2880)).save(f"photos/{number}.jpg",
                                                                                        quality=90)
    for number in range(40):
        encode = ["avifenc", "--speed", "9", "--yuv", "420", "--min", "20", "--max", "20"]
        subprocess.run([*encode, f"covers/{number}.jpg", f"avif/{number}.avif"], check=True, capture_output=True)

    front: list[object] = [
        {"type": "sprite", "image": "portrait.png", "position": [72, 72], "size": [88, 88], "radius": "50%"},
        {"type": "text", "text": "{{heading}}", "font_size": 60, "color": "white", "position": [72, 400]},
        {"type": "text", "text": "{{byline}}", "font_size": 40, "color": "white", "position": [72, 490]},
    ]
    shade = {"type": "linear", "angle": 180, "stops": [[0, "#10101800"], [1, "#101018d0"]]}
    card: dict[str, Any] = {"size": CARD, "variables": {"photo": "", "tint": "black", "heading": "", "byline": ""}}
    write_json("post.json", {**card, "nodes": [
        {"type": "sprite", "image": "{{photo}}", "size": CARD, "fit": "cover"},
        {"type": "rect", "size": CARD, "fill": shade}, *front]})
    write_json("title.json", {**card, "background": "{{tint}}", "nodes": [
        {"type": "circle", "position": [1040, 430], "radius": 280, "fill": "#ffffff28"}, *front]})


def curve(chance: random.Random) -> str:
    x, y = (chance.uniform(0, side) for side in SCREEN)
    points = [f"{x + chance.uniform(-50, 50):.1f} {y + chance.uniform(-50, 50):.1f}" for _ in range(7)]
    return "M{} C{} {} {} C{} {} {}".format(*points)


def write_icons(chance: random.Random) -> None:
    Path("icons").mkdir(exist_ok=True)
    for number in range(1000):
        points = [f"{chance.uniform(2, 22):.2f} {chance.uniform(2, 22):.2f}" for _ in range(8)]
        Path(f"icons/{number}.svg").write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="#335" stroke-width="2">'
            '<rect x="1" y="1" width="22" height="22" rx="5" fill="#dde"/><path d="M{}C{} {} {}S{} {}Q{} {}"/></svg>'
            .format(*points))


def write_animations(chance: random.Random) -> None:
    def write(name: str, node: dict[str, object]) -> None:
        # A pixel a frame, so that no frame can be copied from another.
        drift: object = [{"type": "move", "by": [60, 0], "duration": 1}]
        write_json(name, {"size": SCREEN, "background": "#181c28", "nodes": [{**node, "actions": drift}]})

    places = [[round(chance.uniform(0, most), 2) for most in (*SCREEN, 360)] for _ in range(10_000)]
    write_json("sprites-parts.json", places)
    token = {"type": "sprite", "image": "token.png", "anchor": [0.5, 0.5]}
    sprites = [{**token, "position": [x, y], "rotation": turn} for x, y, turn in places]
    write("sprites.json", {"type": "group", "children": sprites})
    curves = [{"d": curve(chance), "color": f"#{chance.getrandbits(24):06x}b0"} for _ in range(10_000)]
    write_json("paths-parts.json", curves)
    paths: list[object] = []
    for index, each in enumerate(curves):
        key, paint = ("fill", each["color"]) if index % 2 == 0 else ("stroke", {"color": each["color"], "width": 3})
        paths.append({"type": "path", "d": each["d"], key: paint})
    write("paths.json", {"type": "group", "children": paths})
    labels = [("".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 12))),
               chance.uniform(0, SCREEN[0]), chance.randrange(SCREEN[1])) for _ in range(5_000)]
    write_json("labels-parts.json", labels)
    texts: list[dict[str, Any]] = [
        {"type": "text", "text": text, "font_size": 13, "color": "white", "position": [x, baseline - 13 * FONT_ASCENT]}
        for text, x, baseline in labels]
    write("labels.json", {"type": "group", "children": texts})
    outline = {"color": "black", "width": 2}
    write("outlined.json", {"type": "group", "children": [{**text, "stroke": outline} for text in texts]})
    tiles = {"scale": [SCREEN[0] / 600, SCREEN[1] / 600], "speed": [0.25, 0]}
    write_json("water.json", {"size": SCREEN, "nodes": [
        {"type": "sprite", "image": "portrait.png", "size": SCREEN, "uv": tiles}]})
    for sigma in (4, 32):
        blur = {"type": "blur", "sigma": sigma}
        write(f"blur{sigma}.json", {"type": "sprite", "image": "screen.png", "passes": [blur]})


def write_game_assets(photo: Image.Image) -> None:
    Path("atlases").mkdir(exist_ok=True)
    for sheet in range(4):
        corner = (sheet % 2 * 2000, sheet // 2 * 1500)
        photo.crop((*corner, corner[0] + 1920, corner[1] + 1500)).convert("RGBA").save(f"atlases/{sheet}.png")
        frames = {
            f"{sheet * 750 + index}.png": {"frame": {"x": index % 30 * 64, "y": index // 30 * 60, "w": 64, "h": 60}}
            for index in range(750)
        }
        write_json(f"atlases/{sheet}.json", {"frames": frames, "meta": {"image": f"{sheet}.png"}})

    # Tangential acceleration has no formula, so each of the 10,000 live particles is stepped from its birth.
    emitter = {
        "type": "particles", "image": "token.png", "position": [512, 512], "duration": -1, "max_particles": 10_000,
        "particle_lifespan": 2, "angle_variance": 180, "speed": 180, "tangential_acceleration": 90,
        "start_particle_size": 10, "finish_particle_size": 4, "start_color_alpha": 1, "start_color_green": 1,
    }
    write_json("particles.json", {"size": [1024, 1024], "background": "black", "nodes": [emitter]})


def write_maps(chance: random.Random, photo: Image.Image) -> None:
    """Ground of 16-pixel tiles, with a token on one cell in five."""
    photo.resize((256, 256), Image.LANCZOS).quantize(32).save("ground.png")
    tilesets = "".join(
        f'<tileset firstgid="{gid}" tilewidth="{side}" tileheight="{side}"><image source="{name}.png"/></tileset>'
        for gid, side, name in ((1, 16, "ground"), (257, 32, "token"))
    )
    for side in 100, 256, 1000:
        size = f'width="{side}" height="{side}"'
        ground = [chance.randint(1, 256) for _ in range(side * side)]
        layers = "".join(
            f'<layer {size}><data encoding="base64" compression="zlib">'
            f'{base64.b64encode(zlib.compress(struct.pack(f"<{len(gids)}I", *gids))).decode()}</data></layer>'
            for gids in (ground, [257 if gid % 5 == 0 else 0 for gid in ground])
        )
        Path(f"map{side}.tmx").write_text(
            f'<map orientation="orthogonal" {size} tilewidth="16" tileheight="16">{tilesets}{layers}</map>'
        )
        node = {"type": "tilemap", "file": f"map{side}.tmx"}
        pan = {"keys": [{"time": 0, "value": [0, 0]}, {"time": 2, "value": [-480, -240]}]}
        write_json(f"map{side}.json", {"size": [16 * side, 16 * side], "nodes": [node]})
        write_json(f"window{side}.json", {"size": SCREEN, "nodes": [{**node, "scale": 2, "position": pan}]})


def write_all() -> None:
    done = Path("inputs-written")
    if done.exists() and done.stat().st_mtime > Path(__file__).stat().st_mtime:
        return
    chance = random.Random(7)
    photo = write_pictures(chance)
    write_card()
    write_animations(chance)
    write_game_assets(photo)
    write_posts(chance, photo)
    write_icons(chance)
    write_maps(chance, photo)
    done.touch()
