"""What `diff` says of a failure, its mask, and --update. The pictures are built so that the answers are known."""
import json
import os
import random
from typing import Any

from PIL import Image, ImageChops
from support import Case

WHITE, RED = (255, 255, 255, 255), (255, 0, 0, 255)
LINE = 12


def noise(width: int, height: int, seed: int) -> Image.Image:
    return Image.frombytes("RGB", (width, height), random.Random(seed).randbytes(3 * width * height)).convert("RGBA")


def blank(width: int, height: int, color: tuple[int, ...] = WHITE) -> Image.Image:
    return Image.new("RGBA", (width, height), color)


def page(lines: list[int], height: int = 0) -> Image.Image:
    """Each number is a line of text, which fills its height."""
    picture = blank(200, height or LINE * len(lines))
    for place, line in enumerate(lines):
        picture.paste(noise(110, LINE, line), (80, LINE * place))
    return picture


def marked(picture: Image.Image, *rects: list[int]) -> Image.Image:
    result = picture.copy()
    for x, y, width, height in rects:
        result.paste(RED, (x, y, x + width, y + height))
    return result


class Pictures(Case):
    def save(self, name: str, picture: Image.Image) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(self.folder / name, compress_level=1)

    def difference(self, before: Image.Image, after: Image.Image, flags: str = "") -> Any:
        self.save("a.png", before)
        self.save("b.png", after)
        status, out, err = self.attempt(f"diff a.png b.png --json -o d.png {flags}")
        self.assertEqual((status, err), (1, ""))
        return json.loads(out)

    def breakdown(self, before: Image.Image, after: Image.Image, flags: str = "") -> tuple[Any, Any, Any]:
        report = self.difference(before, after, flags)
        return report.get("shift"), report["rows"], report["regions"]

    def red_pixels(self) -> int:
        with Image.open(self.folder / "d.png") as picture:
            return list(picture.convert("RGBA").getdata()).count(RED)


class Breakdown(Pictures):
    def test_changes_join_when_under_eight_pixels_apart(self) -> None:
        for x in range(10, 18):
            rects = [[0, 0, 1, 1], [x, 20, 2, 2], [x + 9, 20, 2, 2], [x + 19, 20, 2, 3]]
            self.assertEqual(self.breakdown(blank(60, 40), marked(blank(60, 40), *rects)),
                             (None, [], [rects[0], [x, 20, 11, 2], rects[3]]))

    def test_thousands_of_changes_are_covered_by_a_thousand_regions(self) -> None:
        chance = random.Random(1)
        dots = [[chance.randrange(1280), chance.randrange(2000), 1, 1] for _ in range(5000)]
        regions = self.difference(blank(1280, 2000), marked(blank(1280, 2000), *dots))["regions"]
        self.assertLessEqual(len(regions), 1000)
        covered = marked(blank(1280, 2000), *regions)
        self.assertTrue(all(covered.getpixel((x, y)) == RED for x, y, _, _ in dots))

    def test_random_edits_of_lines_are_found(self) -> None:
        for seed in range(12):
            chance = random.Random(seed)
            lines, rows = list(range(60)), []
            for at in sorted(chance.sample(range(0, 50, 7), chance.randint(1, 4)), reverse=True):
                count, is_inserted = chance.randint(1, 3), chance.random() < 0.5
                lines[at:at + (0 if is_inserted else count)] = range(100 + at, 100 + at + count * is_inserted)
                rows.insert(0, {"at": LINE * at, "inserted" if is_inserted else "removed": LINE * count})
            price = [150, LINE * len(lines) - 30, 9, 5]
            with self.subTest(seed=seed):
                self.assertEqual(self.breakdown(page(list(range(60))), marked(page(lines), price)),
                                 (None, rows, [price]))
                self.assertEqual(self.red_pixels(), 45)

    def test_what_is_pushed_out_of_a_window_is_removed(self) -> None:
        self.assertEqual(self.breakdown(page(list(range(20))), page([0, 99, *range(1, 19)])),
                         (None, [{"at": LINE, "inserted": LINE}, {"at": 19 * LINE, "removed": LINE}], []))

    def test_a_sidebar_stays_and_a_footer_moves(self) -> None:
        def site(lines: list[int]) -> Image.Image:
            picture = page([*lines, 50])
            picture.paste(noise(60, 150, 70), (0, 0))
            picture.paste(noise(200, LINE, 71), (0, LINE * len(lines)))
            return picture

        badge = [5, 100, 4, 4]
        self.assertEqual(self.breakdown(site(list(range(20))), marked(site([0, 1, 99, *range(2, 20)]), badge)),
                         (None, [{"at": 2 * LINE, "inserted": LINE}], [badge]))

    def test_a_line_among_equal_ones(self) -> None:
        self.assertEqual(self.breakdown(page([1] * 600), page([1] * 300 + [2] + [1] * 300)),
                         (None, [{"at": 300 * LINE, "inserted": LINE}], []))

    def test_a_shift_leaves_the_other_changes(self) -> None:
        before = blank(99, 99)
        before.paste(noise(50, 50, 1), (25, 25))
        for shift in [-16, 16], [0, 1], [3, 0], [16, -5]:
            after = marked(ImageChops.offset(before, *shift), [45, 45, 3, 2])
            self.assertEqual(self.breakdown(before, after), (shift, [], [[45, 45, 3, 2]]))
            self.assertEqual(self.red_pixels(), 6)
        self.assertIsNone(self.breakdown(before, ImageChops.offset(before, 17, 0))[0])

    def test_one_thing_that_moves_or_grows_is_only_a_region(self) -> None:
        title = [10, 5, 30, 4]
        self.assertEqual(self.breakdown(marked(blank(99, 99), title, [20, 50, 6, 6]),
                                        marked(blank(99, 99), title, [20, 53, 6, 6])), (None, [], [[20, 50, 6, 9]]))
        self.assertEqual(self.breakdown(marked(blank(20, 9), [0, 0, 4, 9]), marked(blank(20, 9), [0, 0, 7, 9])),
                         (None, [], [[4, 0, 3, 9]]))

    def test_unrelated_pictures_have_no_movement(self) -> None:
        for size in (50, 50), (50, 60), (60, 40):
            self.assertEqual(self.breakdown(noise(50, 50, 1), noise(*size, 2)), (None, [], [[0, 0, *size]]))
        self.assertEqual(self.breakdown(page(list(range(9))), page(list(range(20, 29))))[:2], (None, []))

    def test_ignored_and_forgiven_pixels_are_in_no_region(self) -> None:
        after = marked(page([0, 99, *range(1, 9)]), [0, 50, 3, 3], [0, 90, 3, 3])
        after.putpixel((30, 70), (254, 255, 255, 255))
        self.assertEqual(self.breakdown(page(list(range(9))), after, "--ignore 0,50,3,3 --max-delta 1")[2],
                         [[0, 90, 3, 3]])

    def test_every_report_tells_of_it(self) -> None:
        self.save("a/p.png", page(list(range(9))))
        self.save("b/p.png", marked(page([0, 99, *range(1, 9)]), [0, 90, 3, 3]))
        out = self.attempt("diff a b --junit r.xml --report r.md")[1]
        for text in out, self.read("r.xml"), self.read("r.md"), self.attempt("diff a/p.png b/p.png")[1]:
            self.assertIn(b"12 rows of pixels inserted at y 12", text)
            self.assertIn(b"1 region: 0,90,3,3", text)


class Mask(Pictures):
    def setUp(self) -> None:
        super().setUp()
        self.save("a/p.png", blank(8, 8))
        self.save("b/p.png", marked(blank(8, 8), [1, 1, 2, 2]))
        mask = blank(8, 8, (0, 0, 0, 0))
        mask.paste((0, 0, 0, 1), (0, 0, 4, 4))
        self.save("b/mask.png", mask)

    def test_it_hides_what_it_covers_and_says_so(self) -> None:
        self.assertEqual(self.succeed("diff a/p.png b/p.png --mask b/mask.png"),
                         b"passed: all changes lie in ignored areas (4 pixels)\n")
        self.assertIn(b"all changes lie in ignored areas\n1 passed", self.succeed("diff a b --mask b/mask.png"))
        report = self.difference(blank(8, 8), marked(blank(8, 8), [3, 3, 2, 1]), "--mask b/mask.png")
        self.assertEqual((report["different_pixels"], report["ignored_pixels"]), (1, 1))

    def test_a_golden_test_takes_it(self) -> None:
        self.write("s.json", {"size": [8, 8], "background": "white"})
        self.succeed("test s.json --update")
        self.write("s.json", {"size": [8, 8], "background": "white",
                              "nodes": [{"type": "rect", "size": [1, 1], "position": [2, 2], "fill": "red"}]})
        self.assertEqual(len(json.loads(self.attempt("test s.json --json")[1])["tests"][0]["regions"]), 1)
        self.succeed("test s.json --mask b/mask.png")

    def test_mistakes_are_named(self) -> None:
        self.save("small.png", blank(4, 4))
        self.write("text.png", "no")
        pair = "diff a/p.png b/p.png --mask"
        self.fail_with(f"{pair} small.png --strict", "is 4x4", "no transparent pixel")
        self.fail_with(f"{pair} text.png", "text.png: not a picture")
        self.fail_with(f"{pair} gone.png", "gone.png: cannot read")
        self.fail_with(f"{pair} small.png -o small.png", "overwrite the input")


class Update(Pictures):
    def setUp(self) -> None:
        super().setUp()
        for name in "a/changed.png", "a/same.png", "b/deep/new.png":
            self.save(name, blank(2, 2))
        self.save("b/changed.png", blank(2, 2, RED))
        self.save("b/same.png", blank(2, 2).convert("RGB"))

    def test_it_copies_what_fails_and_what_is_new(self) -> None:
        self.assertRegex(self.attempt("diff a b")[1].decode(), r"new +deep/new.png: .*\n1 failed, 1 new, 1 passed")
        same = self.read("a/same.png")
        self.assertIn(b"2 updated, 1 passed", self.succeed("diff a b --update"))
        self.assertEqual([self.read(f"a/{name}") for name in self.files("a")],
                         [self.read("b/changed.png"), self.read("b/deep/new.png"), same])
        self.succeed("diff first b --update")
        self.succeed("diff first b")

    def test_two_pictures(self) -> None:
        self.save("c.bmp", blank(2, 2))
        self.fail_with("diff c.bmp b/changed.png --update", "the same ending")
        self.succeed("diff a/changed.png b/changed.png --update")
        self.assertEqual(self.read("a/changed.png"), self.read("b/changed.png"))

    def test_it_deletes_nothing(self) -> None:
        self.save("a/gone.png", blank(2, 2))
        status, out, _ = self.attempt("diff a b --update")
        self.assertEqual((status, "gone.png" in self.files("a")), (1, True))
        self.assertIn(b"--update deletes nothing", out)

    def test_it_replaces_damage_and_copies_none(self) -> None:
        self.write("a/changed.png", "damaged")
        self.write("b/same.png", "damaged")
        same = self.read("a/same.png")
        self.fail_with("diff a b --update", "b/same.png: not a picture", "damaged, and is replaced")
        self.assertEqual((self.read("a/changed.png"), self.read("a/same.png")), (self.read("b/changed.png"), same))

    def test_it_writes_nothing_outside_the_first_folder(self) -> None:
        (self.folder / "out").mkdir()
        os.rename(self.folder / "a/changed.png", self.folder / "out/kept.png")
        kept = self.read("out/kept.png")
        self.link("a/changed.png", "../out/kept.png")
        self.link("a/deep", "../out")
        self.fail_with("diff a b --update", "a/changed.png: this is a link", "through a link")
        self.assertEqual((self.files("out"), self.read("out/kept.png")), (["kept.png"], kept))

        self.save("c/d/d/p.png", blank(2, 2))
        self.fail_with("diff c c/d --update", "among the pictures of c/d")

    def test_it_keeps_a_golden(self) -> None:
        self.write("changed.json", {"size": [2, 2], "background": "blue"})
        self.succeed("test changed.json --update")
        golden = self.read("golden/changed.png")
        self.fail_with("diff golden b --update", "offstage test --update")
        self.assertEqual(self.read("golden/changed.png"), golden)
