"""Marks, features, axes, wrapping and limits of size, in a font whose every measure is known."""
import io
import json
from typing import Any

from fontTools.feaLib.builder import addOpenTypeFeaturesFromString  # type: ignore
from fontTools.fontBuilder import FontBuilder  # type: ignore
from fontTools.pens.ttGlyphPen import TTGlyphPen  # type: ignore
from fontTools.ttLib import TTFont  # type: ignore
from fontTools.ttLib.tables.TupleVariation import TupleVariation  # type: ignore
from PIL import Image  # type: ignore

from support import Case


def measured_font() -> bytes:
    """At 20 pixels: letters advance 10, lines are 16 + 4, the underline is at 2 to 4 and the strike at -8 to -7."""
    names = [".notdef", "space", "a", "wide"]
    pen = TTGlyphPen(None)
    pen.moveTo((0, 600))
    pen.lineTo((0, 700))
    pen.lineTo((100, 700))
    pen.closePath()
    corner = pen.glyph()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({32: "space"} | {ord(letter): "a" for letter in "a한א…"})
    builder.setupGlyf({name: TTGlyphPen(None).glyph() if name == "space" else corner for name in names})
    builder.setupHorizontalMetrics({name: (1000 if name == "wide" else 500, 0) for name in names})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Measured", "styleName": "Regular"})
    builder.setupOS2(yStrikeoutPosition=400, yStrikeoutSize=50)
    builder.setupPost(underlinePosition=-100, underlineThickness=100)
    builder.setupFvar([("wdth", 50, 100, 100, "Width")], [])
    builder.setupGvar({"a": [TupleVariation({"wdth": (-1, -1, 0)}, [(0, 0)] * 4 + [(-250, 0), (0, 0), (0, 0)])]})
    addOpenTypeFeaturesFromString(builder.font, "feature ss01 { sub a by wide; } ss01;")
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()


def text(content: str | list[Any], **keys: Any) -> dict[str, Any]:
    return {"type": "text", "text" if isinstance(content, str) else "spans": content, "font_size": 20, **keys}


def tile(size: list[Any], **keys: Any) -> dict[str, Any]:
    return {"type": "rect", "size": size, "fill": "red", **keys}


def group(*children: Any, **keys: Any) -> dict[str, Any]:
    return {"type": "group", "children": children, "layout": {}, **keys}


class Measured(Case):
    def scene(self, node: dict[str, Any]) -> None:
        self.write("m.ttf", measured_font())
        self.write("s.json", {"size": [100, 60], "fonts": ["m.ttf", "DejaVu Sans"], "nodes": [node]})

    def nodes(self, node: dict[str, Any], flags: str = "") -> Any:
        self.scene(node)
        return json.loads(self.succeed(f"inspect s.json --json --strict {flags}"))["nodes"]

    def boxes(self, node: dict[str, Any]) -> list[Any]:
        return [each["bounds"] for each in self.nodes(node)]

    def lines(self, node: dict[str, Any]) -> list[str]:
        return [line["text"] for line in self.nodes(node)[0]["lines"]]

    def drawn(self, node: dict[str, Any]) -> Any:
        self.scene(node)
        self.succeed("render s.json -o a.png")
        return Image.open(io.BytesIO(self.read("a.png"))).convert("RGBA")

    def red(self, node: dict[str, Any], top: int = 0) -> Any:
        """Round what is red in the line that starts at `top`."""
        return self.drawn(node).getchannel("R").crop((0, top, 100, top + 20)).getbbox()

    def refused(self, node: dict[str, Any], *phrases: str) -> None:
        self.scene(node)
        self.fail_with("check s.json --strict", *phrases)


class Marks(Measured):
    def test_they_lie_at_the_metrics_of_the_font(self) -> None:
        for key, top, bottom in ("underline", 18, 20), ("strike", 8, 9), ("highlight", 0, 20):
            self.assertEqual(self.red(text([{"text": "a "}, {"text": "aaa", key: "red"}])), (20, top, 50, bottom))

    def test_true_takes_the_colour_of_the_letters_and_false_turns_it_off(self) -> None:
        spans = [{"text": "  ", "color": "red"}, {"text": "  ", "color": "red", "underline": False}]
        self.assertEqual(self.red(text(spans, underline=True)), (0, 18, 20, 20))

    def test_true_takes_the_stroke_of_letters_that_have_no_fill(self) -> None:
        hollow = text("  ", color="transparent", stroke={"color": "red"}, underline=True)
        self.assertEqual(self.red(hollow), (0, 18, 20, 20))

    def test_they_follow_lines_directions_and_fallback_fonts(self) -> None:
        wrapped = text([{"text": "a "}, {"text": "aa aaa", "underline": "red"}], width=55)
        self.assertEqual([self.red(wrapped, top) for top in (0, 20)], [(20, 18, 40, 20), (0, 18, 30, 20)])
        self.assertEqual(self.red(text([{"text": "א", "underline": "red"}, {"text": "אאא"}])), (30, 18, 40, 20))
        self.assertEqual(self.red(text("aXa", strike="red", line_height=1))[1::2], (8, 9))

    def test_a_number_is_refused(self) -> None:
        self.refused(text("a", underline=2), "/underline", "true, false or a colour")


class Spare(Measured):
    def test_a_colr_1_font_fails_a_check_only_if_it_is_used_or_named(self) -> None:
        builder = FontBuilder(font=TTFont(io.BytesIO(measured_font())))
        builder.setupCOLR({"a": {"Format": 10, "Glyph": "wide", "Paint": {"Format": 2, "PaletteIndex": 0, "Alpha": 1}}})
        builder.setupCPAL([[(1, 0, 0, 1)]])
        builder.save(self.folder / "colr.ttf")
        self.scene(text("a"))
        status, _, messages = self.attempt("check .")
        self.assertEqual(status, 0)
        self.assertRegex(messages, "colr.ttf: warning: .*COLR version 1")
        self.fail_with("check colr.ttf", "COLR version 1")
        self.scene(text("a", font="colr.ttf"))
        self.fail_with("check .", "COLR version 1")


class Settings(Measured):
    def test_a_span_adds_to_those_of_the_node(self) -> None:
        spans = [{"text": "a"}, {"text": "a", "features": {"ss01": False}},
                 {"text": "a", "features": {"ss01": 0}, "axes": {"wdth": 50}}]
        self.assertEqual(self.boxes(text(spans, features={"ss01": True}))[0][2], 20 + 10 + 5)

    def test_an_axis_moves(self) -> None:
        moving = {"keys": [{"time": 0, "value": 100}, {"time": 1, "value": 50}]}
        self.assertEqual(self.nodes(text("aa", axes={"wdth": moving}), "--time 0.5")[0]["bounds"][2], 15)

    def test_what_no_font_can_do_is_told(self) -> None:
        self.refused(text("a", features={"ss19": True}), "/features/ss19", 'has the feature "ss19"')
        self.refused(text([{"text": "a", "axes": {"GRAD": 1}}]), "/spans/0/axes/GRAD", 'has the axis "GRAD"')
        self.refused(text("a", axes={"wdth": 20}), "from 50 to 100")
        self.refused(text("a", features={"tabular": True}), "four characters")
        self.refused(text("a", features={f"a{i:03}": True for i in range(65)}), "limit of 64")
        self.refused(text("a", filter="nearest"), "no bitmap font")


class Lines(Measured):
    def test_inspect_gives_them_in_output_pixels(self) -> None:
        node = self.nodes(text("aaaa aa", size=[20, 20], min_font_size=5, align="end", position=[3, 4]), "--scale 2")[0]
        self.assertEqual((node["text"], node["font_size"]), ("aaaa aa", 10))
        self.assertEqual(node["lines"], [{"text": "aaaa", "bounds": [6, 8, 40, 20], "baseline": 24},
                                         {"text": "aa", "bounds": [26, 28, 20, 20], "baseline": 44}])

    def test_balance_evens_each_paragraph_and_breaks_no_word(self) -> None:
        self.assertEqual(self.lines(text("aaaaaaaaa\na a a a a a", width=95, wrap="balance")),
                         ["aaaaaaaaa", "a a a", "a a a"])
        self.assertEqual(self.lines(text("aaaaaaaa a", width=95, wrap="balance")), ["aaaaaaaa", "a"])
        self.assertEqual(self.lines(text("a a a a a a a", width=55, wrap="balance", max_lines=2))[0], "a a a")

    def test_keep_all_wraps_korean_at_spaces(self) -> None:
        self.assertEqual(self.lines(text("한한 한한한", width=45)), ["한한 한", "한한"])
        self.assertEqual(self.lines(text("한한 한한한", width=45, word_break="keep_all")), ["한한", "한한한"])

    def test_nearest_keeps_the_pixels_of_a_bitmap_font(self) -> None:
        Image.frombytes("RGBA", (2, 1), bytes([255, 0, 0, 255, 0, 0, 255, 255])).save(self.folder / "p.png")
        self.write("b.fnt", 'info face="B" size=2\ncommon lineHeight=2 base=2 pages=1\npage id=0 file="p.png"\n'
                            "char id=97 x=0 y=0 width=2 height=1 xoffset=0 yoffset=0 xadvance=2 page=0\n")
        for keys in {}, {"color": "magenta"}:
            picture = self.drawn(text("a", font="b.fnt", filter="nearest", **keys))
            self.assertEqual([picture.getpixel((x, 5)) for x in (9, 10)], [(255, 0, 0, 255), (0, 0, 255, 255)])


class Boxes(Measured):
    def test_baselines_meet_through_nested_layouts(self) -> None:
        row = group(text("a", font_size=40), group(text("a"), layout={"padding": 3}), tile([5, 5], margin=1),
                    layout={"align": "baseline"})
        self.assertEqual([box[1] for box in self.boxes(row)], [0, 0, 13, 16, 27])

    def test_a_reversed_row_spreads_from_the_right(self) -> None:
        for justify, lefts in ("start", [90, 60]), ("space_around", [75, 15]), ("space_evenly", [70, 20]):
            row = group(tile([10, 5]), tile([30, 5]), size=[100, "auto"], layout={"reverse": True, "justify": justify})
            self.assertEqual([box[0] for box in self.boxes(row)[1:]], lefts)

    def test_too_many_to_spread_start_from_the_left_even_in_reverse(self) -> None:
        layout = {"reverse": True, "justify": "space_around"}
        row = group(tile([10, 5]), tile([30, 5]), size=[20, 5], clip=True, layout=layout)
        self.assertEqual([box[0] for box in self.boxes(row)[1:]], [30, 0])

    def test_what_a_limit_holds_back_goes_to_the_others(self) -> None:
        row = group(tile([0, 5], grow=1, max_size=[10, "auto"]), tile([0, 5], grow=1, min_size=[40, 0]),
                    tile([0, 5], grow=1), size=[100, 5])
        self.assertEqual([box[2] for box in self.boxes(row)[1:]], [10, 45, 45])

    def test_limits_and_auto_need_no_layout(self) -> None:
        self.assertEqual(self.boxes(text("aa aa", max_size=[35, "auto"], min_size=[0, 50])), [[0, 0, 35, 50]])
        self.assertEqual(self.boxes(text("aa aa", size=[35, "auto"])), [[0, 0, 35, 40]])

    def test_a_limited_sprite_and_a_stretched_code_keep_their_shapes(self) -> None:
        Image.new("RGB", (90, 30)).save(self.folder / "p.png")
        for limit, sides in ({"max_size": [30, 30]}, [30, 10]), ({"min_size": [0, 60]}, [180, 60]):
            self.assertEqual(self.boxes({"type": "sprite", "image": "p.png", **limit}), [[0, 0, *sides]])
        column = group({"type": "qr", "text": "a", "size": [50, 50]}, size=[90, 60],
                       layout={"direction": "column", "align": "stretch"})
        self.assertEqual(self.boxes(column)[1], [0, 0, 50, 50])

    def test_a_sprite_hugs(self) -> None:
        Image.new("RGB", (90, 9)).save(self.folder / "p.png")
        button = group(text("aaa"), type="sprite", image="p.png", layout={"padding": [4, 2]})
        self.assertEqual(self.boxes(button), [[0, 0, 38, 24], [4, 2, 30, 20]])

    def test_keys_that_do_nothing_are_told(self) -> None:
        self.refused(tile([5, 5], margin=2), '"margin"', 'no "layout"')
        self.refused(tile([5, "auto"]), '"auto" is 0')
        self.refused({"type": "circle", "radius": 5, "fill": "red", "max_size": [2, 2]}, '"max_size"', "circle")
        self.refused(text("aa aa", max_size=[35, 25]), 'overflows its "max_size"')
