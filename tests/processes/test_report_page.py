"""What the HTML report stores, and what --report DIR/ does to a folder. tests/browser tries the page itself."""
import base64
import io
import json
import random
import re

from PIL import Image

from support import Case, foreign_png


def png(picture: Image.Image, level: int = 6) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=level)
    return file.getvalue()


def noise(seed: int, width: int = 300, height: int = 200) -> Image.Image:
    return Image.frombytes("L", (width, height), random.Random(seed).randbytes(width * height)).convert("RGB")


def with_button(picture: Image.Image) -> Image.Image:
    changed = picture.copy()
    changed.paste("tomato", (40, 10, 60, 20))
    return changed


class Page(Case):
    def pair(self, name: str, expected: Image.Image, actual: Image.Image) -> None:
        self.write(f"a/{name}.png", png(expected))
        self.write(f"b/{name}.png", png(actual))

    def report(self, name: str, status: int = 1) -> None:
        self.assertEqual(self.attempt(f"diff a b --report {name}")[::2], (status, ""))

    def files_named_in(self, page: str) -> set[str]:
        data = json.loads(re.findall(r'id="data">(.*?)</script>', self.read(page).decode(), re.S)[0])
        return {entry["pictures"][role]["file"] for entry in data["entries"] for role in entry.get("pictures", {})
                if "file" in entry["pictures"][role]}

    def embedded(self, page: str) -> dict[str, bytes]:
        blocks = re.findall(r'id="(\w+)">data:image/\w+;base64,([^<]*)<', self.read(page).decode())
        return {name: base64.b64decode(text) for name, text in blocks}


class Stored(Page):
    def test_a_small_change_costs_little_beside_one_picture_which_tests_share(self) -> None:
        for name in "one", "two":
            self.pair(name, noise(1), with_button(noise(1)))
        self.report("r.html")
        files = self.embedded("r.html")
        self.assertEqual(set(files), self.files_named_in("r.html"))
        self.assertLess(sum(map(len, files.values())), 1.05 * len(self.read("a/one.png")))

    def test_rows_that_only_moved_are_not_stored_again(self) -> None:
        taller = Image.new("RGB", (300, 207), "teal")
        taller.paste(noise(1).crop((0, 0, 300, 20)), (0, 0))
        taller.paste(noise(1).crop((0, 20, 300, 200)), (0, 27))
        self.pair("one", noise(1), taller)
        self.report("r.html")
        self.assertLess(sum(map(len, self.embedded("r.html").values())), 1.3 * len(self.read("a/one.png")))

    def test_a_large_page_packs_its_screenshots_and_loses_no_pixel(self) -> None:
        screen = Image.new("RGB", (1280, 800), "white")
        screen.paste(noise(2, 100, 100), (0, 100))
        screens = []
        for number in range(22):
            screen.putpixel((number, 0), (0, 0, 0))
            screens.append(screen.tobytes())
            self.write(f"a/{number:02}.png", png(screen, 1) + bytes(800_000))
            self.write(f"b/{number:02}.png", png(with_button(screen), 1))
        self.report("r.html")
        packed = [Image.open(io.BytesIO(file)) for file in self.embedded("r.html").values() if file[:4] == b"RIFF"]
        self.assertTrue([picture.convert("RGB").tobytes() for picture in packed] == screens)
        self.assertLess(len(self.read("r.html")), 1_000_000)


class Folder(Page):
    def setUp(self) -> None:
        super().setUp()
        self.pair("one", noise(1), with_button(noise(1)))

    def pictures(self) -> list[str]:
        return sorted(f"offstage-{name}.png" for name in self.files_named_in("site/index.html"))

    def test_the_next_report_leaves_only_its_own_pictures_and_the_users_files(self) -> None:
        self.report("site/")
        first = self.pictures()
        self.assertEqual((len(first), self.files("site")), (3, ["index.html", *first]))
        self.assertEqual(self.embedded("site/index.html"), {})
        mine = {"copy.png": self.read(f"site/{first[0]}"), f"old/{first[0]}": self.read(f"site/{first[0]}"),
                f"offstage-{'0' * 32}.png": foreign_png(1)}
        for name, content in mine.items():
            self.write(f"site/{name}", content)
        self.pair("one", noise(2), noise(3))
        self.report("site/")
        self.assertEqual(self.files("site"), sorted(["index.html", *mine, *self.pictures()]))
        self.pair("one", noise(2), noise(2))
        self.report("site/", 0)
        self.assertEqual(self.files("site"), sorted(["index.html", *mine]))

    def test_a_picture_that_was_drawn_on_is_neither_replaced_nor_deleted(self) -> None:
        self.report("site/")
        name = self.pictures()[0]
        self.write(f"site/{name}", foreign_png(1))
        self.fail_with("diff a b --report site/", name, "has been changed")
        self.succeed("diff a a --report site/")
        self.assertEqual(self.files("site"), ["index.html", name])
        self.assertEqual(self.read(f"site/{name}"), foreign_png(1))

    def test_what_is_refused(self) -> None:
        self.write("mine/index.html", "<!doctype html><title>Mine</title>")
        self.fail_with("diff a b --report mine/", "earlier report")
        self.fail_with("diff a b --report mine", "in / for a folder")
        self.fail_with("diff a b --report mine/index.html/", "expected a folder")
        self.fail_with("diff a b --report site/ --report site/index.html", "another report")
        self.fail_with("diff a b --report b/site/", "among the input pictures")
        self.assertEqual(self.files("mine"), ["index.html"])

    def test_nothing_is_written_through_a_link(self) -> None:
        self.report("site/")
        (self.folder / "away").mkdir()
        self.link("whole", "away")
        self.link("index/index.html", "../away/index.html")
        self.link(f"picture/{self.pictures()[0]}", "../away/new.png")
        for folder in "whole", "whole/deeper", "index", "picture":
            self.fail_with(f"diff a b --report {folder}/", "is a link")
        self.assertEqual(self.files("away"), [])
