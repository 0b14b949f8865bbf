"""Distance-field fonts, against the shapes that their fields were worked out from, and fonts under any name."""
import math
import struct
from collections.abc import Callable
from typing import Any

from PIL import Image, ImageChops, ImageFilter, ImageStat

from support import Case

SIDE, ZOOM = 24, 16
LETTER = {"id": 65, "x": 0, "y": 0, "width": SIDE, "height": SIDE, "xoffset": 0, "yoffset": 0, "xadvance": 24.5}
SQUARE = {"type": "rect", "position": [5.25 * ZOOM] * 2, "size": [13.5 * ZOOM] * 2, "fill": "white"}
RING = {"type": "ellipse", "position": [5 * ZOOM] * 2, "size": [14 * ZOOM] * 2,
        "stroke": {"color": "white", "width": 3 * ZOOM}}


def level(distance: float) -> int:
    return min(255, max(0, round(127.5 + 255 * distance / 6)))


def ring(x: float, y: float) -> int:
    return level(1.5 - abs(math.hypot(x, y) - 7))


def square(x: float, y: float) -> tuple[int, int, int]:
    """Neighbouring sides share one channel, as msdfgen colours them."""
    across, down = level(6.75 - abs(x)), level(6.75 - abs(y))
    return across, min(across, down), down


def forms(field: str, padding: int = 0) -> dict[str, object]:
    parts: dict[str, dict[str, Any]] = {
        "info": {"size": SIDE, "padding": ",".join([str(padding)] * 4)}, "common": {"lineHeight": SIDE, "base": SIDE},
        **({"distanceField": {"fieldType": field, "distanceRange": 6}} if field else {})}
    records = {**parts, "page": {"id": 0, "file": "f.png"}, "char": LETTER}
    lines = [tag + "".join(f' {key}="{value}"' for key, value in keys.items()) for tag, keys in records.items()]
    return {"f.fnt": "\n".join(lines) + "\n", "f.xml": "<font>" + "".join(f"<{line}/>" for line in lines) + "</font>",
            "f.json": {"pages": ["f.png"], "chars": [LETTER], **parts}}


class DistanceFields(Case):
    def page(self, pixel: Callable[[float, float], tuple[int, ...]]) -> None:
        page = Image.new("RGBA", (SIDE, SIDE))
        page.putdata([pixel(x - 11.5, y - 11.5) for y in range(SIDE) for x in range(SIDE)])
        page.save(self.folder / "f.png")

    def draw(self, node: dict[str, Any], flags: str = "") -> Image.Image:
        self.succeed(f"render - -o a.png {flags}", {"size": [SIDE * ZOOM] * 2, "background": "black", "nodes": [node]})
        with Image.open(self.folder / "a.png") as file:
            return file.convert("RGB")

    def letter(self, font: str = "f.fnt", flags: str = "", **keys: Any) -> Image.Image:
        return self.draw({"type": "text", "font": font, "text": "A", "font_size": SIDE * ZOOM, **keys}, flags)

    def assert_alike(self, one: Image.Image, other: Image.Image, most: int) -> None:
        self.assertLessEqual(ImageChops.difference(one, other).convert("L").getextrema()[1], most)

    def soft_share(self, picture: Image.Image) -> float:
        counts = picture.convert("L").histogram()
        return sum(counts[8:248]) / sum(counts[8:])

    def test_three_channels_keep_their_corners_in_every_form_and_renderer(self) -> None:
        expected = self.draw(SQUARE)
        for field, alpha in ("msdf", 255), ("mtsdf", 60):
            self.page(lambda x, y: (*square(x, y), alpha))
            for name, content in forms(field).items():
                self.write(name, content)
                self.assert_alike(self.letter(name), expected, 64)
        self.page(lambda x, y: (*square(x, y), 255))
        self.write("f.fnt", forms("", padding=3)["f.fnt"])
        self.assert_alike(self.letter(), expected, 64)
        self.assert_alike(self.letter(flags="--renderer gl"), self.letter(), 3)
        stroked = self.letter(color="blue", stroke={"color": "red", "width": 8})
        self.assertEqual([stroked.getpixel((x, 192)) for x in (70, 82, 100)], [(0, 0, 0), (255, 0, 0), (0, 0, 255)])

    def test_one_channel_may_be_alpha_or_grey_and_hiero_need_not_say_so(self) -> None:
        expected = self.draw(RING)
        cases: list[tuple[str, Callable[[float, float], tuple[int, ...]]]] = [
            ("sdf", lambda x, y: (ring(x, y),) * 4), ("psdf", lambda x, y: (*[ring(x, y)] * 3, 255)),
            ("", lambda x, y: (255, 255, 255, ring(x, y)))]
        for field, pixel in cases:
            self.page(pixel)
            self.write("f.fnt", forms(field, padding=3)["f.fnt"])
            drawn = self.letter()
            self.assertLess(self.soft_share(drawn), 0.06, field)
            self.assertLess(ImageStat.Stat(ImageChops.difference(drawn, expected)).mean[0], 1, field)
        self.write("f.fnt", forms("none", padding=3)["f.fnt"])
        self.assertGreater(self.soft_share(self.letter()), 0.9)

    def test_a_glow_or_a_blur_is_no_field(self) -> None:
        self.write("f.fnt", forms("", padding=3)["f.fnt"])
        self.page(lambda x, y: (255, 255, 255, 255 if ring(x, y) > 127 else ring(x, y) // 2))
        self.assertGreater(self.soft_share(self.letter()), 0.5)
        blurred = Image.new("RGBA", (SIDE, SIDE), (255, 255, 255, 0))
        blurred.paste("white", (7, 7, 17, 17))
        blurred.filter(ImageFilter.GaussianBlur(2)).save(self.folder / "f.png")
        self.assertGreater(self.soft_share(self.letter()), 0.5)

    def test_advances_keep_their_fractions(self) -> None:
        self.page(lambda x, y: (*square(x, y), 255))
        self.write("f.json", forms("msdf")["f.json"])
        self.assert_alike(self.letter("f.json", text="AA", position=[-24.5 * ZOOM, 0]), self.letter("f.json"), 1)

    def test_mistakes_have_their_line(self) -> None:
        self.page(lambda x, y: (0, 0, 0, 0))
        self.write("s.json", {"size": [1, 1], "fonts": ["f.fnt"]})
        self.write("f.fnt", forms("magic")["f.fnt"])
        self.fail_with("check s.json", "f.fnt:3", '"fieldType"', '"magic"')
        self.write("f.fnt", str(forms("sdf")["f.fnt"]).replace('width="24"', 'width="2000"'))
        self.fail_with("check s.json", "U+0041", "limit of 1024")
        self.write("f.fnt", '{"common": {"lineHeight": 9},\n"chars": [\n{"id": 65, "width": "wide"}]}')
        self.fail_with("check s.json", "f.fnt:3", '"width" must be a number')

    def test_a_binary_font_is_known_by_its_bytes(self) -> None:
        self.page(lambda x, y: (255, 0, 0, 255))
        blocks = [struct.pack("<h12x2s", SIDE, b"F"), struct.pack("<5H5B", *[SIDE] * 4, 1, 0, 4, 4, 4, 4), b"f.png\0",
                  struct.pack("<I4H3h2B", 65, 0, 0, SIDE, SIDE, 0, 0, SIDE, 0, 15)]
        font = b"BMF\3" + b"".join(struct.pack("<BI", kind, len(data)) + data for kind, data in enumerate(blocks, 1))
        for name in "f.bin", "score", "./f.bytes", "f.ttf":
            self.write(name, font)
            self.assertEqual(self.letter(name).getpixel((99, 99)), (255, 0, 0), name)
            self.succeed("check -", {"size": [1, 1], "fonts": [name], "nodes": [{"type": "text", "text": "A"}]})
