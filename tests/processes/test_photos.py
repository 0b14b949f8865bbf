"""Pictures are decoded when they are shown, and no larger than they are shown."""
import json

from support import Case
from test_limits import IS_SANITIZED

PHOTO = {"size": [4000, 3000], "variables": {"color": "red"}, "nodes": [{"type": "rect", "size": [4000, 3000], "fill": {
    "type": "radial", "center": ["30%", "50%"], "radius": 2500, "stops": [[0, "{{color}}"], [1, "navy"]]}}]}
CARD = {"size": [300, 160], "variables": {"photo": "", "n": 0}, "nodes": [
    {"type": "sprite", "image": "{{photo}}", "size": [300, 160], "fit": "cover"}, {"type": "text", "text": "{{n}}"}]}


class Photos(Case):
    def setUp(self) -> None:
        super().setUp()
        self.succeed("render - -o photo.jpg --quality 60", PHOTO)

    def copies(self, count: int) -> list[str]:
        """Each has a byte of its own after its end."""
        for n in range(count):
            self.write(f"{n}.jpg", self.read("photo.jpg") + bytes([n]))
        return [f"{n}.jpg" for n in range(count)]

    def stats(self, line: str) -> dict[str, int]:
        status, out, err = self.attempt(f"{line} --stats --json")
        self.assertEqual(status, 0, err)
        stats: dict[str, int] = json.loads(out)["stats"]
        return stats

    def test_a_collage_of_large_photos_takes_little_memory_on_any_number_of_cores(self) -> None:
        tiles = [{"type": "sprite", "image": name, "size": [100, 100], "fit": "cover",
                  "position": [n % 11 * 100, n // 11 * 100]}
                 for n, name in enumerate(self.copies(110))]
        self.write("s.json", {"size": [1100, 1000], "nodes": tiles})
        peak = self.stats("render s.json -o several.png --jobs 4")["peak_bytes"]
        self.assertTrue(IS_SANITIZED or peak < 200e6, peak)
        self.succeed("render s.json -o one.png --jobs 1")
        self.assertEqual(self.read("one.png"), self.read("several.png"))

    def test_details_of_photos_and_rows_of_large_ones_take_little_memory(self) -> None:
        photos = self.copies(16)
        details = [{"type": "sprite", "image": name, "crop": [left, 900, 300, 300], "position": [n * 60, left / 10]}
                   for left in (500, 2500) for n, name in enumerate(photos)]
        self.write("details.json", {"size": [1260, 550], "nodes": details})
        self.write("wide.json", {"size": [1920, 1080], "variables": {"photo": ""}, "nodes": [
            {"type": "sprite", "image": "{{photo}}", "size": [1920, 1080], "fit": "cover"}]})
        self.write("t.csv", "\n".join(["photo", *photos]))
        for line in "details.json -o a.png", "wide.json --data t.csv -o out/{row}.jpg":
            peak = self.stats(f"render {line} --jobs 2")["peak_bytes"]
            self.assertTrue(IS_SANITIZED or peak < 250e6, (line, peak))

    def test_rows_share_their_photos_and_a_run_that_changes_nothing_decodes_none(self) -> None:
        self.write("s.json", CARD)
        photos = self.copies(6)
        for ending in "png", "webp", "gif", "bmp", "tga":
            self.succeed(f"thumbnail photo.jpg --size 400 -o photo.{ending}")
            photos.append(f"photo.{ending}")
        self.write("t.csv", "photo,n\n" + "".join(f"{photos[n % len(photos)]},{n}\n" for n in range(60)))
        line = "render s.json --data t.csv -o out/{n}.png --incremental"
        self.assertEqual(self.stats(line)["bitmaps_made"], 2 * len(photos))
        self.assertEqual(self.stats(line)["bitmaps_made"], 0)

    def test_a_cut_off_photo_stops_a_batch_before_it_draws(self) -> None:
        self.write("s.json", CARD)
        self.write("half.jpg", self.read("photo.jpg")[:50_000])
        self.write("t.csv", "photo,n\nphoto.jpg,1\nhalf.jpg,2\n")
        self.fail_with("render s.json --data t.csv -o out/{n}.png", "t.csv:3", "half.jpg: the JPEG file is cut off")
        self.assertEqual(self.files("out"), [])

    def test_a_cut_off_file_is_refused_though_it_is_not_shown(self) -> None:
        for ending in "bmp", "tga", "png", "gif", "webp":
            self.succeed(f"thumbnail photo.jpg --size 64 -o whole.{ending}")
            self.write(f"cut.{ending}", self.read(f"whole.{ending}")[:-40])
            self.write("s.json",
                       {"size": [1, 1], "nodes": [{"type": "sprite", "image": f"cut.{ending}", "visible": False}]})
            self.fail_with("render s.json -o a.png", "/nodes/0/image", "cut off")

    def test_damage_that_only_decoding_shows_is_found_by_check_and_by_drawing(self) -> None:
        self.write("s.json", CARD)
        whole = self.read("photo.jpg")
        self.write("holed.jpg", whole[:50_000] + whole[-2:])
        self.fail_with("check s.json --set photo=holed.jpg", "s.json: holed.jpg: the JPEG file is damaged")
        self.fail_with("render s.json --set photo=holed.jpg -o a.png",
                       "s.json: a sprite with no id: holed.jpg: the JPEG file is damaged")
        self.assertFalse((self.folder / "a.png").exists())
