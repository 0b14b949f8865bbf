"""Tiled's maps, held to its own tmxrasterizer."""
import base64
import gzip
import itertools
import os
import random
import struct
import subprocess
import zlib
from typing import Any

from PIL import Image, ImageChops, ImageDraw
from support import Case

FLIP_X, FLIP_Y, DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
SHEET = '<tileset firstgid="1" name="s" tilewidth="8" tileheight="12" margin="1" spacing="2">' \
    '<tileoffset x="1" y="2"/><image source="sheet.png" trans="ff00ff"/></tileset>'
JSON_SHEET = {"firstgid": 1, "name": "s", "tilewidth": 8, "tileheight": 12, "margin": 1, "spacing": 2,
              "tileoffset": {"x": 1, "y": 2}, "image": "sheet.png", "transparentcolor": "#ff00ff"}


def attributes(values: dict[str, object]) -> str:
    return " ".join(f'{key}="{value}"' for key, value in values.items())


def tmx(body: str, **keys: object) -> str:
    usual = {"orientation": "orthogonal", "width": 5, "height": 4, "tilewidth": 8, "tileheight": 6}
    return f"<map {attributes(usual | keys)}>\n{body}</map>"


def csv(gids: list[int]) -> str:
    return ",".join(map(str, gids))


def layer(gids: list[int], **keys: object) -> str:
    usual = {"name": "ground", "width": 5, "height": 4}
    return f'\n<layer {attributes(usual | keys)}>\n<data encoding="csv">{csv(gids)}</data></layer>'


def packed(data: bytes, compression: str) -> str:
    return f'\n<layer name="ground" width="5" height="4">\n<data encoding="base64" compression="{compression}">' \
        f"{base64.b64encode(data).decode()}</data></layer>"


def zstd(data: bytes) -> bytes:
    return subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout


class MapCase(Case):
    def setUp(self) -> None:
        super().setUp()
        self.chance = random.Random(19)
        sheet = self.noise(30, 28)
        for _ in range(200):
            sheet.putpixel((self.chance.randrange(30), self.chance.randrange(28)), (255, 0, 255))
        sheet.save(self.folder / "sheet.png")

    def noise(self, width: int, height: int) -> Image.Image:
        return Image.frombytes("RGB", (width, height), self.chance.randbytes(width * height * 3))

    def gids(self, count: int = 20, flags: tuple[int, ...] = (FLIP_X, FLIP_Y, DIAGONAL)) -> list[int]:
        return [self.chance.randint(1, 6) + sum(flag for flag in flags if self.chance.random() < 0.4)
                if self.chance.random() < 0.9 else 0 for _ in range(count)]

    def picture(self, name: str) -> Image.Image:
        with Image.open(self.folder / name) as picture:
            return picture.convert("RGBA")

    def scene(self, size: tuple[int, int], **keys: object) -> None:
        self.write("s.json", {"size": size, "nodes": [{"type": "tilemap", "file": "m.tmx", **keys}]})

    def draw(self, size: tuple[int, int], flags: str = "", **keys: object) -> Image.Image:
        self.scene(size, **keys)
        self.succeed(f"render s.json -o ours.png {flags}")
        return self.picture("ours.png")

    def assert_alike(self, one: Image.Image, other: Image.Image, levels: int = 0, share: float = 0) -> None:
        bands = ImageChops.difference(one.convert("RGBa"), other.convert("RGBa")).split()
        worst = ImageChops.lighter(ImageChops.lighter(*bands[:2]), ImageChops.lighter(*bands[2:]))
        self.assertLessEqual(sum(worst.histogram()[levels + 1:]), share * one.width * one.height)

    def assert_as_tiled(self, content: object, file: str = "m.tmx", levels: int = 0, share: float = 0) -> None:
        self.write(file, content)
        subprocess.run(["tmxrasterizer", "--no-smoothing", file, "tiled.png"], cwd=self.folder, check=True,
                       env={**os.environ, "QT_QPA_PLATFORM": "offscreen"}, capture_output=True)
        expected = self.picture("tiled.png")
        self.assertIsNotNone(expected.getbbox())
        # Anchored at its far corner, it lies in place only if its box is right too.
        ours = self.draw(expected.size, file=file, anchor=[1, 1], position=expected.size)
        self.assert_alike(ours, expected, levels, share)


class AsTiled(MapCase):
    def test_the_marks_of_automapping_rules_are_left_out(self) -> None:
        marks = '<tileset firstgid="7" source=":/automap-tiles.tsx"/>'
        self.write("m.tmx", tmx(SHEET + layer([1, 0] * 10)))
        expected = self.draw((40, 24))
        self.write("m.tmx", tmx(SHEET + marks + layer([1, 9] * 10) + layer([7] * 20, name="marks")))
        self.assert_alike(self.draw((40, 24)), expected)

    def test_orientations_and_render_orders(self) -> None:
        grids: list[dict[str, object]] = [{"renderorder": order} for order in ("right-up", "left-down", "left-up")]
        grids += [{}, {"orientation": "isometric"}]
        grids += [{"orientation": kind, "staggeraxis": axis, "staggerindex": index, "hexsidelength": 2}
                  for kind, axis, index in itertools.product(("staggered", "hexagonal"), "xy", ("odd", "even"))]
        for grid, infinite in itertools.product(grids, (0, 1)):
            flags = (FLIP_X, FLIP_Y) if grid.get("orientation") == "hexagonal" else (FLIP_X, FLIP_Y, DIAGONAL)
            chunks = "".join(f'<chunk x="{x}" y="{y}" width="5" height="4">{csv(self.gids(20, flags))}</chunk>'
                             for x, y in ((-3, -19), (14, 3)))
            body = f'<layer width="5" height="4"><data encoding="csv">{chunks}</data></layer>'
            if infinite and grid.get("orientation") == "isometric":
                continue  # tmxrasterizer 1.8 cuts off the wrong part.
            with self.subTest(grid=grid, infinite=infinite):
                self.assert_as_tiled(tmx(SHEET + (body if infinite else layer(self.gids(20, flags))),
                                         infinite=infinite, **grid))

    def test_an_infinite_isometric_map_is_the_finite_one_of_its_blocks(self) -> None:
        gids = self.gids(256)
        self.assert_as_tiled(tmx(SHEET + layer(gids, width=16, height=16), orientation="isometric", width=16,
                                 height=16))
        body = f'<layer><data encoding="csv"><chunk x="-32" y="16" width="16" height="16">{csv(gids)}</chunk></data>'
        self.write("m.tmx", tmx(f"{SHEET}{body}</layer>", orientation="isometric", infinite=1))
        self.assert_alike(self.draw((128, 96)), self.picture("tiled.png"))

    def test_hexagons_turn(self) -> None:
        self.noise(3, 3).resize((60, 60), Image.NEAREST).save(self.folder / "hex.png")
        tileset = '<tileset firstgid="1" tilewidth="60" tileheight="60"><image source="hex.png"/></tileset>'
        gids = [1 + sum(flags) for flags in itertools.product((0, FLIP_X), (0, FLIP_Y), (0, DIAGONAL), (0, TURN_120))]
        self.assert_as_tiled(tmx(tileset + layer(gids + [0] * 4), orientation="hexagonal", tilewidth=60,
                                 tileheight=60, hexsidelength=30), share=0.02)

    def test_every_encoding_gives_the_same_picture(self) -> None:
        gids = self.gids()
        self.assert_as_tiled(tmx(SHEET + layer(gids)))
        expected = self.picture("tiled.png")
        data = struct.pack("<20I", *gids)
        elements = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in gids)
        maps: list[object] = [tmx(SHEET + body) for body in (
            packed(data, ""), packed(zlib.compress(data), "zlib"), packed(gzip.compress(data), "gzip"),
            packed(zstd(data), "zstd"), f'<layer width="5" height="4"><data>{elements}</data></layer>')]
        self.write("sets/s.tsj", JSON_SHEET | {"type": "tileset", "image": "../sheet.png"})
        cells: list[dict[str, Any]] = [{"data": gids}, {"data": [float(gid) for gid in gids]},
                                       {"data": base64.b64encode(data).decode(), "encoding": "base64"}]
        for tileset, own in itertools.product((JSON_SHEET, {"firstgid": 1, "source": "sets/s.tsj"}), cells):
            maps.append({"width": 5, "height": 4, "tilewidth": 8, "tileheight": 6, "tilesets": [tileset],
                         "layers": [{"type": "tilelayer", "width": 5, "height": 4, **own}]})
        for content in maps:
            self.write("m.tmx", content)
            self.assert_alike(self.draw(expected.size), expected)

    def test_groups_tints_and_pictures(self) -> None:
        self.noise(7, 5).save(self.folder / "back.png")
        self.assert_as_tiled(tmx(
            SHEET + '<imagelayer offsetx="3" offsety="2"><image source="back.png"/></imagelayer>'
            '<group offsetx="-4" offsety="3" opacity="0.8" tintcolor="#80ffc0">' + layer(self.gids(), offsetx=9)
            + layer(self.gids(), visible=0) + '<imagelayer opacity="0.5"><image source="back.png"/></imagelayer>'
            '</group><group visible="0">' + layer(self.gids()) + "</group>"), levels=4)
        # Apart, since Tiled's releases disagree on the margins of a map with a picture that repeats.
        self.assert_as_tiled(tmx(
            SHEET + '<imagelayer offsetx="3" repeatx="1"><image source="back.png"/></imagelayer>'
            + layer(self.gids(), offsetx=9)), levels=2)

    def test_objects_templates_and_collections(self) -> None:
        self.noise(6, 4).save(self.folder / "a.png")
        self.write("c.tsx", '<tileset objectalignment="center"><tile id="7"><image source="a.png"/></tile></tileset>')
        tilesets = SHEET + '<tileset firstgid="20" source="c.tsx"/>' + layer([27] * 20)
        last = '<object gid="27" x="30" y="18" width="12" height="8"/>'
        objects = f'<object gid="1" x="9.5" y="20.5"/><object gid="{2 + FLIP_X}" x="12" y="18" width="16" ' \
            'height="12"/><object gid="27" x="24" y="10" rotation="90"/><object gid="3" x="3" y="12" visible="0"/>'
        for orientation, order in itertools.product(("orthogonal", "isometric"), ("topdown", "index")):
            content = tmx(f'{tilesets}<objectgroup draworder="{order}">{objects}{last}</objectgroup>',
                          orientation=orientation, tilewidth=12)
            with self.subTest(orientation=orientation, order=order):
                self.assert_as_tiled(content)
        # tmxrasterizer 1.8 reads no templates.
        self.write("t/a.tx", '<template><tileset firstgid="3" source="../c.tsx"/>'
                   '<object gid="10" width="12" height="2"/></template>')
        self.write("m.tmx", content.replace(last, '<object template="t/a.tx" x="30" y="18" height="8"/>'))
        self.assert_alike(self.draw((54, 27)), self.picture("tiled.png"))


class Drawing(MapCase):
    def test_no_seam_shows_at_any_zoom_or_turn(self) -> None:
        diamond = Image.new("RGBA", (16, 8))
        for y in range(7):
            half = 2 * min(y + 1, 7 - y)
            ImageDraw.Draw(diamond).line((8 - half, y, 7 + half, y), "red")
        diamond.save(self.folder / "isometric.png")
        square = Image.new("RGB", (32, 8), "blue")
        square.paste("red", (0, 0, 16, 8))
        square.save(self.folder / "orthogonal.png")
        red = Image.new("RGBA", (40, 40), "red")
        for kind in "orthogonal", "isometric":
            tileset = f'<tileset firstgid="1" tilewidth="16" tileheight="8"><image source="{kind}.png"/></tileset>'
            gids = [self.chance.choice((1, 1 + FLIP_X)) for _ in range(200 * 200)]
            self.write("m.tmx", tmx(tileset + layer(gids, width=200, height=200), orientation=kind, width=200,
                                    height=200, tilewidth=16, tileheight=8))
            for renderer, smoothing, (scale, rotation) in itertools.product(
                    ("cpu", "gl"), ("nearest", "linear"), ((0.06, 0), (0.37, 17), (0.5, 0), (1, 45), (2.3, 0))):
                with self.subTest(kind=kind, renderer=renderer, filter=smoothing, scale=scale):
                    self.assert_alike(self.draw(red.size, f"--renderer {renderer}", filter=smoothing, scale=scale,
                                                rotation=rotation, anchor=[0.5, 0.5], position=[20.3, 19.6]), red)

    def test_a_zoomed_map_is_its_picture_zoomed(self) -> None:
        self.write("m.tmx", tmx(SHEET + layer(self.gids(240 * 300), width=240, height=300), width=240, height=300))
        whole = self.draw((1920, 1800))
        self.assert_alike(self.draw((90, 60), scale=3, position=[-300, -600]),
                          whole.crop((100, 200, 130, 220)).resize((90, 60), Image.NEAREST))
        # It is laid in several parts.
        self.assert_alike(self.draw((1800, 1920), rotation=90, position=[1800, 0]), whole.rotate(-90, expand=True))

    def test_a_window_costs_the_same_on_a_larger_map(self) -> None:
        calls = []
        for side in 40, 400:
            self.write("m.tmx", tmx(SHEET + layer([1] * side**2, width=side, height=side), width=side, height=side))
            self.scene((64, 64), position=[-80, -60])
            report = self.attempt("render s.json -o a.png --stats --json")[1].decode()
            calls.append(int(report.partition('"draw_calls":')[2].partition(",")[0]))
        self.assertEqual(calls[0], calls[1])

    def test_tiles_follow_the_time(self) -> None:
        Image.frombytes("RGB", (3, 1), bytes((255, 0, 0, 0, 255, 0, 0, 0, 255))).save(self.folder / "rgb.png")
        self.write("m.tmx", tmx(
            '<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="rgb.png"/><tile id="0"><animation>'
            '<frame tileid="1" duration="100"/><frame tileid="2" duration="300"/></animation></tile></tileset>'
            + layer([1], width=1, height=1), width=1, height=1, tilewidth=1, tileheight=1))
        self.scene((1, 1))
        self.succeed("render s.json --frames 0:26 --jobs 1 -o {frame}.bmp")
        self.assertEqual([self.color(f"{frame}.bmp").index(255) for frame in (0, 5, 6, 23, 24)], [1, 1, 2, 2, 1])

    def test_parts_of_pictures_fill_their_cells(self) -> None:
        self.write("m.tmx", tmx(
            '<tileset firstgid="1" tilerendersize="grid" fillmode="preserve-aspect-fit">'
            '<tile id="0" x="3" y="5" width="2" height="3"><image source="sheet.png"/></tile></tileset>'
            + layer([1], width=1, height=1), width=1, height=1, backgroundcolor="#0000ff"))
        expected = Image.new("RGBA", (8, 6), "blue")
        expected.paste(self.picture("sheet.png").crop((3, 5, 5, 8)).resize((4, 6), Image.NEAREST), (2, 0))
        self.assert_alike(self.draw((8, 6), background=True), expected)

    def test_layers_are_chosen_by_name(self) -> None:
        roofs = self.gids()
        self.write("m.tmx", tmx(SHEET + layer(roofs)))
        expected = self.draw((40, 24))
        self.write("m.tmx", tmx(SHEET + layer(self.gids()) + '<group name="town" visible="0">'
                                + layer(roofs, name="roofs") + layer(self.gids(), visible=0) + "</group>"))
        for name in "town", "roofs", "town/roofs":
            self.assert_alike(self.draw((40, 24), layers=[name]), expected)
        self.scene((1, 1), layers=["grond"])
        self.fail_with("check s.json", 'no layer is called "grond"; did you mean "ground"?')

    def test_text_is_set_as_a_text_node_is(self) -> None:
        text = '<objectgroup><object x="4" y="2" width="60" height="30"><text color="#ff0000" halign="right" {}>Hi' \
            "</text></object></objectgroup>"
        self.write("m.tmx", tmx(text.format("")))
        self.write("t.json", {"size": [70, 40], "nodes": [
            {"type": "text", "text": "Hi", "color": "red", "position": [4, 2], "width": 60, "align": "right"}]})
        self.succeed("render t.json -o t.png")
        self.assert_alike(self.draw((70, 40)), self.picture("t.png"))
        self.write("m.tmx", tmx(text.format('fontfamily="Papyrus"')))
        self.fail_with("check s.json --strict", "m.tmx:2:", 'the font "Papyrus"')


class FailedTests(MapCase):
    def test_a_map_gives_its_golden_up_to_its_source_or_its_scene(self) -> None:
        self.write("m.tmx", tmx(SHEET + layer(self.gids(flags=()))))
        self.write("m.json", {"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 6,
                              "tilesets": [JSON_SHEET], "layers": [{"type": "tilelayer", "name": "a", "width": 1,
                                                                    "height": 1, "data": [1]}]})
        self.assertEqual(self.results("test . --update", 0)["m"]["input"], "./m.tmx")
        self.fail_with("test m.tmx m.json", "the golden of both")
        self.write("m.json", {"size": [9, 9], "nodes": [{"type": "tilemap", "file": "m.tmx"}]})
        self.assertEqual(self.results("test . --update", 0)["m"]["input"], "./m.json")

    def test_they_name_the_layer_and_the_cells(self) -> None:
        for side, changed, phrase in [(9, [(3, 1), (0, 2)], "2 cells: (3, 1), (0, 2)"),
                                      (300, [(3, 1)], "1 cell: (3, 1)"),
                                      (300, [(3, 1), (250, 2)], "the columns 3, 250, of the rows 1, 2")]:
            self.scene((40, 24))
            roofs = [1] * side**2
            for command in "test s.json --update=all", "test s.json":
                self.write("m.tmx", tmx(SHEET + layer([2] * 20) + layer(roofs, name="roofs", width=side, height=side)))
                status, out, messages = self.attempt(command)
                for x, y in changed:
                    roofs[y * side + x] = 3
            self.assertEqual(status, 1)
            self.assertIn(f'layer "roofs" of m.tmx changed in {phrase}', out.decode() + messages)
            self.assertNotIn("ground", out.decode() + messages)


class Mistakes(MapCase):
    def test_each_has_its_file_and_place(self) -> None:
        self.scene((1, 1))
        self.write("bad.tsx", '\n<tileset tilewidth="x" tileheight="1"><image source="sheet.png"/></tileset>')
        for body, *phrases in [
            (SHEET + layer([1] * 13 + [7] * 7), "m.tmx:4:1", '"ground"', "the tile 7, in the cell (3, 2)", "6 tiles"),
            (SHEET + '\n<objectgroup><object gid="9"/></objectgroup>', "m.tmx:3:14", "tile, 9"),
            ('<tileset firstgid="1" source="gone.tsx"/>', "m.tmx:2:1", 'cannot find the tileset "gone.tsx"'),
            ('<tileset firstgid="1" source="bad.tsx"/>', "bad.tsx:2:1", '"tilewidth" must be a number'),
            ('<tileset firstgid="1" source="m.tmx"/>', "this is a map, not a Tiled tileset"),
            ('<tileset firstgid="1" source="../../../../s.tsx"/>', "m.tmx:2:1", "--root"),
            (SHEET.replace("sheet", "gone") + layer([1] * 20), "m.tmx:2:", 'cannot find the picture "gone.png"'),
            (SHEET + layer([1] * 19), "m.tmx:4:1", "19 tiles, and 5 x 4 cells take 20"),
            (SHEET + layer([1] * 19 + [-1]), '"-1" is not a tile\'s number, in column 4 of row 3'),
            (packed(bytes(79), ""), "m.tmx:4:1", "79 bytes"),
            (packed(bytes(80), "zlib"), "not compressed with zlib"),
            (packed(zlib.compress(bytes(10**7)), "zlib"), "m.tmx:4:1", "limit of 80 bytes"),
            (packed(zstd(bytes(10**7)), "zstd"), "m.tmx:4:1", "limit of 80 bytes"),
            (layer([], width=10**5, height=10**5), "m.tmx:4:1", "limit of 67108864"),
            ("<group>" * 300 + "</group>" * 300, "limit of 256"),
            ("<layer>", "m.tmx:2:", "not valid XML"),
        ]:
            self.write("m.tmx", tmx(body))
            self.fail_with("check s.json", *phrases)

    def test_json_keeps_its_lines(self) -> None:
        self.scene((1, 1))
        start = '{"width": 2, "height": 1, "tilewidth": 1, "tileheight": 1, "layers": [\n' \
            '{"width": 2, "height": 1, "data": [0,\n0]},\n'
        for rest in '{"width": 2, "height": 1, "data": [0]}]}', "?":
            self.write("m.tmx", start + rest)
            self.fail_with("check s.json", "m.tmx:4:")
