"""SVG files: their size and colour, what they refer to, their text, and those that are bad."""
import base64
import gzip
import json
import math
import os
import subprocess

from made_font import font
from support import BLUE, LIME, PROGRAM, RED, Case, foreign_png

DISC = '<circle cx="5" cy="5" r="5" fill="currentColor"/>'
WHOLE = 'width="10" height="10"'


def svg(body: str, size: str = 'viewBox="0 0 10 10"', prolog: str = "") -> str:
    return f'{prolog}<svg xmlns="http://www.w3.org/2000/svg" {size}>{body}</svg>'


def multiplying(template: str, first: str) -> str:
    """Ten levels, each of ten of the one before."""
    return first + "".join(template.format(own=n + 1, many="".join([f"%{n}"] * 10)) for n in range(10))


class Svgs(Case):
    def draw(self, side: int, image: str = "a.svg", **keys: object) -> list[tuple[int, ...]]:
        self.write("s.json", {"size": [side, side], "nodes": [{"type": "sprite", "image": image, **keys}]})
        raw = self.succeed("render s.json --format rgba -o -")
        return [tuple(raw[at:at + 4]) for at in range(0, len(raw), 4)]

    def area(self, side: int, **keys: object) -> float:
        return sum(pixel[3] for pixel in self.draw(side, **keys)) / 255  # type: ignore[arg-type]

    def middle(self, **keys: object) -> tuple[int, ...]:
        return self.draw(10, **keys)[55][:3]  # type: ignore[arg-type]

    def refuse(self, content: object, *phrases: str) -> None:
        self.write("a.svg", content)
        self.write("s.json", {"size": [4, 4], "nodes": [{"type": "sprite", "image": "a.svg"}]})
        self.fail_with("check s.json", "a.svg", *phrases)

    def test_a_cursor_is_not_fetched(self) -> None:
        self.write("a.svg", svg("<style>.cursor:hover{fill:blue} rect{cursor : url(https://a.invalid/c.png),auto;"
                                f'fill:red}}</style><rect {WHOLE} style="cursor:url(no.cur)"/>'))
        self.assertEqual(self.middle(), RED)
        self.refuse(svg(f'<rect {WHOLE} style="cursor:auto;fill:url(no.svg#a)"/>'), "no.svg")

    def test_a_font_size_that_cannot_be_drawn(self) -> None:
        for size in 'font-size="1e7"', 'style="font-size: 70000px"':
            self.refuse(svg(f"<text {size}>a</text>"), "font-size", "limit of 65535")

    def test_it_is_sharp_and_whole_at_any_size_place_and_turn(self) -> None:
        self.write("a.svg", svg(DISC))
        middle = {"anchor": [0.5, 0.5], "position": [100.3, 100.6], "rotation": 25}
        pixels = self.draw(200, size=[160, 160], **middle)
        self.assertAlmostEqual(sum(pixel[3] for pixel in pixels) / 255, math.pi * 80**2, delta=30)
        self.assertLess(sum(0 < pixel[3] < 255 for pixel in pixels), 700)
        self.write("a.svg", svg(f"<rect {WHOLE}/>"))
        self.assertAlmostEqual(self.area(200, size=[100.5, 60.25], **middle), 100.5 * 60.25, delta=5)
        self.assertAlmostEqual(self.area(20, position=[2.5, 2.5]), 100, delta=0.5)

    def test_its_own_size(self) -> None:
        for size, area in [('width="1in" height="6pt"', 96 * 8), ('viewBox="0,0,4.5,2"', 9),
                           ('height="8" viewBox="0 0 3 2"', 96),
                           ('width="100%" height="100%" viewBox="0 0 7 3"', 21)]:
            self.write("a.svg", svg('<rect width="100%" height="100%"/>', size))
            self.assertAlmostEqual(self.area(100), area, delta=0.2, msg=size)

    def test_color_is_its_current_color(self) -> None:
        self.write("a.svg", svg(DISC, 'viewBox="0 0 10 10" color="red" style="font-family:&quot;A&quot;"'))
        self.assertEqual((self.middle(), self.middle(color="blue")), (RED, BLUE))
        self.write("a.png", foreign_png(9))
        self.write("s.json", {"size": [1, 1], "nodes": [{"type": "sprite", "image": "a.png", "color": "red"}]})
        self.fail_with("check s.json", '"tint"')

    def test_however_it_is_saved(self) -> None:
        plain = svg(f'<title>café</title><rect {WHOLE} fill="lime"/>')
        illustrator = svg(f'<rect {WHOLE} fill="&c;"/>', prolog='<!DOCTYPE svg [<!ENTITY d "me"><!ENTITY c "li&d;">]>')
        for file in [plain.encode("utf-8-sig"), plain.encode("utf-16"), gzip.compress(plain.encode()),
                     illustrator.encode(),
                     ('<?xml version="1.0" encoding="windows-1252"?>\r\n<!-- <a> -->' + plain).encode("cp1252"),
                     plain.replace('xmlns="http://www.w3.org/2000/svg"', "").encode()]:
            self.write("a.svg", file)
            self.assertEqual(self.middle(), LIME, file)
        self.assertEqual(self.middle(image="data:image/svg+xml," + plain.replace("<", "%3C")), LIME)
        self.assertEqual(self.draw(1, "data:;base64," + base64.b64encode(foreign_png(7)).decode()), [(7, 7, 7, 255)])

    def test_what_it_refers_to_is_drawn_and_counts_for_incremental(self) -> None:
        self.write("parts/grey one.png", foreign_png(70))
        self.write("parts/set.svg",
                   svg(f'<symbol id="box"><image href="grey%20one.png" {WHOLE}/></symbol><rect {WHOLE} fill="blue"/>'))
        self.write("parts/paint.css", "/* url(gone.png) */ rect { fill: lime }")
        for body, color in [('<use href="parts/set.svg#box"/>', (70, 70, 70)),
                            (f'<image href="parts/set.svg" {WHOLE}/>', BLUE),
                            (f'<style>@import url(parts/paint.css);</style><rect {WHOLE}/>', LIME)]:
            self.write("a.svg", svg(body))
            self.assertEqual(self.middle(), color, body)
        line = "render s.json -o a.bmp --incremental --json"
        self.succeed(line)
        self.assertEqual(json.loads(self.succeed(line))["skipped"], ["a.bmp"])
        self.write("parts/paint.css", "rect { fill: red }")
        self.succeed(line)
        self.assertEqual(self.color("a.bmp"), RED)

    def test_another_svg_keeps_its_scale_and_its_own_references(self) -> None:
        paint = '<linearGradient id="p"><stop stop-color="lime"/></linearGradient>'
        self.write("disc.svg", svg(paint + '<circle id="c" cx="5" cy="5" r="5" fill="url(#p)"/>'))
        for body in ('<image href="disc.svg" width="10"/>', '<use href="disc.svg#c"/>',
                     f'<g id="a">{DISC}</g><use href="a.svg#a"/>'):
            self.write("a.svg", svg('<linearGradient id="p"/>' + body, 'viewBox="0 0 10 10" color="lime"'))
            for side in 40, 300:
                self.assertAlmostEqual(self.area(side, size=[side, side]) / side**2, math.pi / 4, delta=0.025, msg=body)
            self.assertEqual(self.middle(), LIME)

    def test_css_does_not_resize_it_or_apply_twice(self) -> None:
        for style in "width:1em;height:1em", "width:100%;height:100%":
            self.write("a.svg",
                       svg(f"<style>svg {{ opacity: .5 }}</style>{DISC}", f'viewBox="0 0 10 10" style="{style}"'))
            self.assertAlmostEqual(self.area(80, size=[80, 80]), math.pi * 800, delta=20)

    def test_a_filter_sees_what_is_cut_off_and_a_drop_shadow_is_drawn(self) -> None:
        shadow = '<feDropShadow dx="5" dy="0" stdDeviation="0" flood-color="blue"/>'
        self.write("a.svg", svg(f'<filter id="f" width="3">{shadow}</filter>'
                                '<rect width="4" height="10" fill="red" filter="url(#f)"/>'))
        self.assertEqual(self.draw(10)[51:58:5], [(*RED, 255), (*BLUE, 255)])
        self.assertEqual(self.draw(10, position=[-5, 0])[51], (*BLUE, 255))

    def test_what_is_not_drawn_is_told_and_the_locale_is_not_asked(self) -> None:
        self.write("a.svg", svg(f'<switch><rect systemLanguage="de" {WHOLE}/>'
                                f'<rect systemLanguage="en-GB" {WHOLE} fill="lime"/></switch>'))
        self.assertEqual(self.middle(), LIME)
        for body in ['<rect fill="oklch(1 0 0)"/>', '<text textLength="4">a</text>', "<foreignObject/>",
                     '<rect vector-effect="non-scaling-stroke"/>', '<rect pathLength="9" stroke-dasharray="3"/>',
                     "<meshgradient/>", '<rect width="calc(1px + 9%)"/>', '<text style="inline-size:9">a</text>',
                     "<style>text{text-transform:uppercase}</style>", "<style>@media (min-width:9px){a{}}</style>",
                     "<style>.a{fill:red}.b{fill:lab(1 0 0)}</style>", '<rect style="fill:red;fill:var(--a)"/>']:
            self.write("a.svg", svg(body))
            self.fail_with("check s.json --strict", "is not drawn")

    def test_what_editors_and_favicons_write_is_drawn_with_no_warning(self) -> None:
        dark = "@media (prefers-color-scheme: dark){rect{fill:blue}} @media print{rect{fill:blue}}"
        for style in ["rect{fill:red;fill:color(display-p3 1 0 0);stroke: ;text-transform:none;vector-effect:none}",
                      "@media (prefers-color-scheme: light) { rect { fill: red } }" + dark,
                      "@MEDIA print, only screen{@media all{a{} rect{fill:blue}}} rect{fill:red}",
                      dark + "@media screen{rect{fill:red}}"]:
            self.write("a.svg", svg(f'<style>{style}</style><rect id="lab(1)" pathLength="9" {WHOLE}/>'
                                    '<text y="99">a&#x2028;</text>'))
            self.assertEqual(self.middle(), RED, style)

    def test_text_follows_its_dominant_baseline(self) -> None:
        self.write("a.svg", svg('<g dominant-baseline="central"><text y="20" font-size="30">I</text></g>',
                                'viewBox="0 0 40 40"'))
        rows = [at // 40 for at, pixel in enumerate(self.draw(40)) if pixel[3] > 99]
        self.assertAlmostEqual((rows[0] + rows[-1] + 1) / 2, 20, delta=1)

    def test_what_it_refers_to_must_be_there_and_in_the_project(self) -> None:
        self.write("other.svg", svg('<g id="there"/>'))
        for body, phrase in [('<image href="gone.png"/>', "gone.png"),
                             ('<image href="https://example.invalid/a.png"/>', "fetches nothing"),
                             ('<image href="/etc/passwd"/>', "--root"), ('<use href="other.svg#gone"/>', '"gone"'),
                             ("<style>@import 'gone.css';</style>", "gone.css"),
                             ('<rect fill="url(gone.svg#a)"/>', "gone.svg"),
                             ('<image href="a.svg"/>', "circle"),
                             ('<image href="data:image/png;base64,AAAA"/>', "data: URI")]:
            self.refuse(svg(body), phrase)
        self.refuse(svg('<image href="one.png"/><image href="two.png"/>'), "one.png", "two.png")
        self.refuse(svg("<text>&e;</text>", prolog='<!DOCTYPE svg [<!ENTITY e SYSTEM "other.svg">]>'), "another file")

    def test_damaged_and_absurd_files_are_refused(self) -> None:
        self.refuse(svg(DISC)[:-20], "SVG file is cut off")
        self.refuse(svg("\n<g></a>"), "damaged", "line 2")
        self.refuse(svg(DISC, 'width="1e9" height="1e9"'), "limit")
        self.refuse(svg(DISC, ""), "viewBox")
        self.refuse(svg('<g id="a"><use href="#a"/></g>'), "uses itself")
        entities = multiplying('<!ENTITY e{own} "{many}">', '<!ENTITY e0 "ha">')
        uses = multiplying('<g id="e{own}">{many}</g>', '<rect id="e0"/>')
        for n in range(10):
            entities, uses = entities.replace(f"%{n}", f"&e{n};"), uses.replace(f"%{n}", f'<use href="#e{n}"/>')
        self.refuse(svg("<text>&e10;</text>", prolog=f"<!DOCTYPE svg [{entities}]>"), "limit of 67108864")
        self.refuse(svg(uses), "limit of 500000")

    def test_its_text_does_not_follow_the_machines_fonts_in_silence(self) -> None:
        self.write("a.svg", svg('<text y="8" font-size="9" font-family="sans-serif">Hi</text>'))
        self.assertGreater(self.area(40, size=[40, 40]), 100)
        self.write("none.conf", "<fontconfig/>")
        bare = subprocess.run([PROGRAM, *"render s.json --format rgba -o -".split()], cwd=self.folder,
                              capture_output=True,
                              env={**os.environ, "FONTCONFIG_FILE": str(self.folder / "none.conf")}, check=True)
        self.assertEqual(bare.stdout, self.succeed("render s.json --format rgba -o -"))
        self.write("a.svg", svg('<text style="font: bold 9px/1.2 \'No Such\', sans-serif">Hi</text>'))
        self.fail_with("check s.json --strict", '"No Such"')
        self.refuse(svg("<text><a>漢</a></text>"), "U+6F22")

    def test_a_font_face_rule_says_the_weight_and_style_of_its_file(self) -> None:
        faces = {200: ("", 300), 400: ("font-weight:bold", 400), 600: ("font-weight:900", 100),
                 800: ("font-style:italic", 400)}
        for width, (_, own_weight) in faces.items():
            self.write(f"{width}.woff2", font("a", weight=own_weight, width=width))
        rules = "".join(f"@font-face{{font-family:Brand;src:url({width}.woff2);{style}}}"
                        for width, (style, _) in faces.items())
        for width, (style, _) in faces.items():
            self.write("a.svg", svg(f'<style>{rules}</style><text y="10" style="font:10px Brand;{style}">a</text>'))
            self.assertAlmostEqual(self.area(10), width / 10, delta=3, msg=style)

    def test_a_batch_draws_it_once_for_one_size(self) -> None:
        self.write("a.svg", svg(DISC))
        self.write("s.json", {"size": [99, 40], "variables": {"x": 0}, "nodes": [
            {"type": "sprite", "image": "a.svg", "size": [30, "auto"], "position": ["{{x}}", 3]}]})
        self.write("t.csv", "x\n" + "".join(f"{x}\n" for x in range(30)))
        report = json.loads(self.attempt("render s.json --data t.csv -o out/{x}.png --stats --json")[1])
        self.assertEqual(report["stats"]["bitmaps_made"], 1)

    def test_thumbnail_sheet_and_diff_take_it(self) -> None:
        self.write("a/disc.svg", svg(DISC))
        self.write("b/disc.svg", svg(DISC.replace("currentColor", "#000")))
        raw = self.succeed("thumbnail a --size 200 --format rgba -o -")
        self.assertAlmostEqual(sum(raw[3::4]) / 255, math.pi * 100**2, delta=40)
        self.succeed("sheet a -o sheet.png")
        self.assertEqual(self.attempt("diff a b")[0], 0)
        self.write("b/disc.svg", svg(DISC.replace('r="5"', 'r="4"')))
        self.assertEqual(self.attempt("diff a b --report r.html")[0], 1)

    def test_equal_files_differ_if_what_they_refer_to_does(self) -> None:
        for folder, grey in ("a", 1), ("b", 200):
            self.write(f"{folder}/s.svg", svg(f'<image href="p.png" {WHOLE}/>'))
            self.write(f"{folder}/p.png", foreign_png(grey))
        self.assertEqual(self.attempt("diff a/s.svg b/s.svg")[0], 1)
        line = "thumbnail a/s.svg --size 4 -o t.bmp --incremental"
        self.succeed(line)
        self.write("a/p.png", foreign_png(90))
        self.succeed(line)
        self.assertEqual(self.color("t.bmp"), (90, 90, 90))
        self.fail_with("thumbnail a/s.svg --size 4 -o a/p.png", "p.png")

    def test_gravity_and_auto_are_as_on_screen(self) -> None:
        self.write("a.svg", svg('<rect width="10" height="10" fill="red"/>'
                                '<rect y="10" width="10" height="30" fill="blue"/>', 'viewBox="0 0 10 40"'))
        self.assertEqual(self.middle(size=[10, 10], fit="cover", gravity=[0.5, 0]), RED)
        self.assertEqual(self.middle(size=[10, 10], fit="cover", gravity=[0.5, 1], flip=[False, True]), RED)
        self.assertEqual([pixel[3] for pixel in self.draw(8, size=[8, 8], fit="contain", gravity=[1, 0],
                                                          flip=[True, False])[:8]], [0] * 6 + [255] * 2)
        self.assertEqual((self.area(99, size=[4, "auto"]), self.area(99, size=["auto", 20])), (64, 100))
