"""WOFF, WOFF2, globs and subsets, in fonts that fontTools makes."""
import struct
from typing import Any

from made_font import font
from support import BLUE, LIME, RED, Case, next_json
from test_serve import ask
from test_watch import report_when

WHITE = (255, 255, 255)


class FontCase(Case):
    def scene(self, fonts: list[str], text: str, **keys: Any) -> None:
        self.write("s.json", {"size": [40, 10], "background": "white", "fonts": fonts,
                              "nodes": [{"type": "text", "text": text, "font_size": 10, **keys}]})

    def row(self) -> list[tuple[int, ...]]:
        file = self.read("a.bmp")
        start, step = struct.unpack_from("<I", file, 10)[0], file[28] // 8
        return [tuple(reversed(file[start + (200 + x) * step:][:3])) for x in range(40)]

    def inked(self) -> str:
        return "".join("." if color == WHITE else "#" for color in self.row()).rstrip(".")

    def drawn(self, fonts: list[str], text: str, **keys: Any) -> str:
        self.scene(fonts, text, **keys)
        self.succeed("render s.json -o a.bmp")
        return self.inked()

    def refused(self, fonts: list[str], *phrases: str) -> None:
        self.scene(fonts, "A")
        self.fail_with("render s.json -o a.bmp", *phrases)


class WebFonts(FontCase):
    def test_each_kind_draws_its_glyphs(self) -> None:
        for flavor in None, "woff", "woff2":
            self.write("a.font", font("ab", flavor, width=300))
            self.assertEqual(self.drawn([], "ab", font="./a.font"), "###.......###")

    def test_a_bad_file_is_named_with_its_kind(self) -> None:
        for flavor in "woff", "woff2":
            whole, kind = font("ab", flavor), f"the {flavor.upper()} "
            for file, cause in ((whole[:-9], "cut off"), (whole[:20], "cut off"),
                                (whole[:-150] + bytes(150), "damaged"),
                                (whole[:16] + b"\x7f\0\0\0" + whole[20:], "limit of 134217728")):
                self.write(f"a.{flavor}", file)
                for entry in f"a.{flavor}", f"*.{flavor}":
                    self.refused([entry], f"a.{flavor}", kind, cause)

    def test_a_table_past_the_limit_is_refused_whatever_the_header_says(self) -> None:
        whole = font("ab", "woff")
        self.write("a.woff", whole[:56] + b"\x7f\0\0\0" + whole[60:])
        self.refused(["a.woff"], "a.woff", "limit of 134217728")


class Globs(FontCase):
    def test_subsets_keep_their_family_and_weight(self) -> None:
        for name, letters in ("latin", "u"), ("ext", "Ł"):
            self.write(f"f/deep/{name}-400.woff2", font(letters, width=200))
            self.write(f"f/deep/{name}-700.woff2", font(letters, weight=700, width=600))
            self.write(f"f/deep/{name}-700.woff", "passed over for its twin")
            self.write(f"f/other-{name}.ttf", font(letters, None, family="Other", width=100))
        self.write("f/LICENSE", "no font")
        self.assertEqual(self.drawn(["f/**"], "Łu"), "##........##")
        self.assertEqual(self.drawn(["**/*-?00.*"], "Łu", weight=700), "######....######")
        self.assertEqual(self.drawn(["f/**"], "Łu", font="Other"), "#.........#")

    def test_a_word_comes_from_one_subset_if_it_can(self) -> None:
        self.write("cyrillic.woff2", font("AЖ"))
        self.write("latin.woff2", font("AVW", features="feature kern { pos u0041 u0056 -300; } kern;"))
        self.assertEqual(self.drawn(["*.woff2"], "AVЖ"), "#####..#####.....#####")

    def test_subsets_run_from_right_to_left(self) -> None:
        self.write("1.woff2", font("א", width=100))
        self.write("2.woff2", font("ב", width=200))
        self.write("3.woff2", font("ג", width=300))
        self.assertEqual(self.drawn(["*.woff2"], "אבג"), "###.......##........#")

    def test_only_the_subsets_that_are_needed_are_decoded(self) -> None:
        for number, letter in enumerate("一二三四五六"):
            self.write(f"jp-{number}.woff2", font(letter))
        spoilt = bytearray(font("七"))
        spoilt[20:24] = struct.pack(">I", 9)  # The length of its stream, which only a whole decoding heeds.
        self.write("jp-6.woff2", bytes(spoilt))
        self.assertEqual(self.drawn(["jp-*"], "二六"), "#####.....#####")
        self.scene(["jp-*"], "七")
        self.fail_with("render s.json -o a.bmp", "jp-6.woff2", "WOFF2", "damaged")

    def test_a_name_with_brackets_is_that_file(self) -> None:
        self.write("a[wght].ttf", font("a", None, width=100))
        self.write("aw.ttf", font("a", None, width=200))
        self.assertEqual(self.drawn(["a[wght].ttf"], "a"), "#")
        self.assertEqual(self.drawn(["a[vw].ttf"], "a"), "##")

    def test_no_match_has_a_hint(self) -> None:
        self.write("files/a.woff2", font("a"))
        self.refused(["file/*.woff2"], "no font matches", 'did you mean "files"')
        self.refused(["files/*.ttf"], "no font matches", '"a.woff2"')
        self.refused(["*.woff2"], "no font matches", '"files/a.woff2"')

    def test_matches_have_a_limit(self) -> None:
        for number in range(10_001):
            (self.folder / f"{number}.ttf").touch()
        self.refused(["*.ttf"], "limit of 10000")

    def test_it_obeys_the_root(self) -> None:
        self.write("out/a.woff2", font("a"))
        self.link("in/file.woff2", "../out/a.woff2")
        self.link("in/folder", "../out")
        for entry in "out/*.woff2", "out/*.none", "in/*.woff2", "in/f*r/*.woff2":
            self.scene([entry], "a")
            self.fail_with("render s.json -o a.bmp --root in", "outside the root")

    def test_a_new_match_is_noticed(self) -> None:
        self.write("f/b.woff2", font("a", width=100))
        self.scene(["f/*.woff2"], "a")
        self.succeed("render s.json -o a.bmp --incremental")
        server = self.start("serve")
        self.assertTrue(ask(server, {"scene": "s.json", "output": "served.bmp"})["ok"])
        watcher = self.start("render s.json -o watched.bmp --watch --json")
        next_json(watcher)

        self.write("f/a.woff2", font("a", width=300))
        self.succeed("render s.json -o a.bmp --incremental")
        self.assertEqual(self.inked(), "###")
        self.assertTrue(ask(server, {"scene": "s.json", "output": "served.bmp"})["ok"])
        self.assertEqual(self.read("served.bmp"), self.read("a.bmp"))
        report_when(watcher, lambda _: self.read("watched.bmp") == self.read("a.bmp"))

    def test_a_failed_test_names_the_subset_that_it_drew_from(self) -> None:
        for letter in "abc":
            self.write(f"{letter}.woff2", font(letter))
        self.scene(["*.woff2"], "ab")
        self.assertEqual(self.attempt("test s.json --update")[0], 0)
        for letter in "bc":
            self.write(f"{letter}.woff2", font(letter, width=200))
        status, report, _ = self.attempt("test s.json --json")
        self.assertEqual((status, b"b.woff2" in report, b"c.woff2" in report), (1, True, False))


class SvgGlyphs(FontCase):
    def test_each_glyph_of_a_document_is_drawn_alone_in_its_colours(self) -> None:
        self.write("a.woff2", font("ABCD", svg="""
            <svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">
            <defs><linearGradient id="paint"><stop stop-color="red"/></linearGradient>
            <rect id="bar" y="-1000" width="300" height="1000"/></defs>
            <g id="glyph1" fill="url(#paint)"><use xlink:href="#bar" x="200"/></g>
            <use id="glyph2" xlink:href="#bar" fill="var(--color0, red)"/>
            <use id="glyph3" xlink:href="#bar" fill="currentColor"/></svg>"""))
        self.assertEqual(self.drawn(["a.woff2"], "ABCD", color="blue"), "..###.....###.......###.......#####")
        self.assertEqual([self.row()[x] for x in (3, 11, 21, 31)], [RED, LIME, BLUE, BLUE])

    def test_a_root_can_be_the_glyph_and_move_it(self) -> None:
        self.write("a.woff2", font("A", svg="""<svg xmlns="http://www.w3.org/2000/svg" id="glyph1"
            viewBox="0 10 10 10"><rect x="1" width="7" height="10"/></svg>"""))
        self.assertEqual(self.drawn(["a.woff2"], "A"), ".#######")

    def test_a_glyph_that_fits_the_picture_does_not_run_off_it(self) -> None:
        self.write("a.woff2", font("A", svg="""<svg xmlns="http://www.w3.org/2000/svg">
            <rect id="glyph1" x="200" y="-800" width="600" height="600"/></svg>"""))
        self.succeed("render - -o a.bmp --strict --set letter=A", {
            "size": [40, 40], "fonts": ["a.woff2"], "variables": {"letter": ""},
            "nodes": [{"type": "text", "text": "{{letter}}", "font_size": 40, "size": [40, 40]}]})

    def test_a_glyph_reads_no_file(self) -> None:
        self.write("a.woff2", font("A", svg="""<svg xmlns="http://www.w3.org/2000/svg">
            <image id="glyph1" href="s.png" width="9" height="9"/></svg>"""))
        self.refused(["a.woff2"], "SVG glyph 1", "s.png")
