"""Thumbnails for a repository: several sizes, gravity, and the index."""
import html
import io
import json
import os
import re
from typing import Any
from urllib.parse import unquote_to_bytes

from PIL import Image

from support import BLUE, LIME, RED, Case, plain


class Thumbnails(Case):
    def save(self, name: str, picture: Any, **options: Any) -> None:
        file = io.BytesIO()
        picture.save(file, "PNG", **options)
        self.write(name, file.getvalue())

    def sizes(self, line: str) -> dict[str, tuple[int, int]]:
        """What --json says, once the files have agreed."""
        listed = {p["path"]: (p["width"], p["height"]) for p in json.loads(self.succeed(f"{line} --json"))["pictures"]}
        for path, size in listed.items():
            self.assertEqual(Image.open(io.BytesIO(self.read(path))).size, size)
        return listed

    def test_several_sizes_and_one_side(self) -> None:
        self.save("in/big.png", Image.new("RGB", (400, 200)))
        self.save("in/tiny.png", Image.new("RGB", (20, 10)))
        self.write("in/scene.json", {"size": [60, 120]})
        self.write("in/icon.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"/>')
        line = "thumbnail in --size 100x --size x30 -o out/{name}-{width}x{height}.png --incremental"
        expected = [("big", 100, 50), ("big", 60, 30), ("icon", 100, 100), ("icon", 30, 30), ("scene", 60, 120),
                    ("scene", 15, 30), ("tiny", 20, 10)]
        for _ in ("written", "skipped"):
            self.assertEqual(self.sizes(line), {f"out/{name}-{w}x{h}.png": (w, h) for name, w, h in expected})
        self.fail_with("thumbnail in --size 8 --size 9 -o {name}.png", "{width}")
        self.fail_with("thumbnail in/big.png --size 8 --size 8x9 --fit cover -o {width}.png", "two sizes", "8.png")
        for size in ("x", "0x", "x8x", "8xx"):
            self.fail_with(f"thumbnail in --size {size} -o {{name}}.png", "--size")

    def test_a_variable_called_width_comes_first(self) -> None:
        self.write("s.json", {"size": [8, 4], "variables": {"width": "wide"}})
        self.assertEqual(self.sizes("render s.json --scale 2 -o {width}-{height}.png"), {"wide-8.png": (16, 8)})

    def test_sizes_beside_their_sources_are_not_taken_as_sources(self) -> None:
        self.save("in/a1.png", Image.new("RGB", (40, 20)))
        for _ in range(2):
            self.succeed("thumbnail in --size 10 --size 20 -o in/{name}-{width}.png")
            self.assertEqual(self.files("in"), ["a1-10.png", "a1-20.png", "a1.png"])

    def test_only_what_is_shown_need_fit_the_limit(self) -> None:
        self.save("long.png", Image.new("1", (1, 5_000_000)))
        self.assertEqual(self.sizes("thumbnail long.png --size 4 --fit cover -o t.png"), {"t.png": (4, 4)})
        self.fail_with("thumbnail long.png --size 4x -o t.png", "limit of 16384")

    def test_gravity_is_of_the_upright_picture(self) -> None:
        tall = Image.new("RGB", (16, 48), LIME)
        tall.paste(RED, (0, 0, 16, 16))
        tall.paste(BLUE, (0, 32, 16, 48))
        # By EXIF's number, from 2: what its turn undoes.
        stored = [Image.FLIP_LEFT_RIGHT, Image.ROTATE_180, Image.FLIP_TOP_BOTTOM, Image.TRANSPOSE, Image.ROTATE_90,
                  Image.TRANSVERSE, Image.ROTATE_270]
        for upright, start, end in ((tall, "top", "bottom"), (tall.transpose(Image.TRANSPOSE), "left", "right")):
            for number, turn in enumerate(stored, 2):
                exif = Image.Exif()
                exif[0x112] = number
                self.save(f"in/{number}.png", upright.transpose(turn), exif=exif)
            self.write("in/s.json", {"size": upright.size, "nodes": [{"type": "sprite", "image": "2.png"}]})
            for gravity, color in ((start, RED), ("center", LIME), (end, BLUE)):
                self.succeed(f"thumbnail in --size 16 --fit cover --gravity {gravity} -o out/{{name}}.bmp")
                self.assertEqual([self.color(f"out/{name}") for name in self.files("out")], [color] * 8, gravity)

    def test_the_index_links_every_picture_and_keeps_names_as_text(self) -> None:
        names = ["<img src=x onerror='1'>", 'sub/a "b" #?%41&amp;', "sub/javascript:é"]
        for name in names:
            self.save(f"in/{name}.png", Image.new("RGB", (8, 4)))
        line = "thumbnail in --size 2 --size 4 -o out/{dir}/{name}-{width}.png --index site/i.html --incremental"
        self.succeed(line)
        page = self.read("site/i.html").decode()
        links = {os.fsdecode(unquote_to_bytes(link)) for link in re.findall(r'<a href="([\w%./~-]+)"', page)}
        self.assertEqual(links, {f"../out/{name}-{width}.png" for name in names for width in (2, 4)})
        self.assertEqual([html.unescape(text) for text in re.findall("<b>([^<]*)</b>", page)],
                         ["in", f"{names[0]}.png", "in/sub", *(f"{name[4:]}.png" for name in names[1:])])
        self.succeed(line)
        self.assertEqual(self.read("site/i.html").decode(), page)

    def test_the_index_replaces_nothing_of_the_users(self) -> None:
        self.write("s.json", plain("red"))
        self.write("mine.html", "<!doctype html><title>Thumbnails</title>")
        self.link("link.html", "elsewhere.html")
        for name, phrase in (("mine.html", "earlier report"), ("link.html", "link"), ("i.txt", ".html")):
            self.fail_with(f"thumbnail s.json --size 4 -o t.png --index {name}", phrase)
        self.assertEqual(self.files("."), ["mine.html", "s.json"])
