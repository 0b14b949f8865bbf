"""Goldens that no test makes fail the run, and --prune deletes no others."""
import json
import shutil
import zlib

from support import Case, foreign_png, plain, png_of

# Each is a run that writes goldens where the second run looks for orphans.
NEIGHBOURS = [("test ui --scale 2 --golden ui/golden/2x", "test ui --skip sub"),
              ("test other --golden ui/golden/other", "test ui"),
              ("test . --scale 2 --golden ui/sub/golden/2x", "test ui/sub"),
              ("test ui --golden ui/dark/golden", "test ui"),
              ("test other ui --golden g", "test ui --golden g")]


def chunks_of(file):
    at = 8
    while at < len(file):
        end = at + 8 + int.from_bytes(file[at:at + 4], "big")
        yield file[at + 4:end]
        at = end + 4


class Orphans(Case):
    def setUp(self):
        super().setUp()
        self.write("ui/a.json", plain("red"))
        self.write("ui/sub/b.json", plain("red"))
        self.succeed("test ui --update")

    def test_an_orphan_fails_every_report(self):
        (self.folder / "ui/sub/b.json").unlink()
        for flags in "", "--update":
            self.assertEqual(self.attempt(f"test ui --junit r.xml {flags}")[0], 1)
        self.assertIn(b'failures="1"', self.read("r.xml"))
        self.succeed("test ui --skip sub")
        self.succeed("test ui --prune")
        self.assertEqual(self.files("ui"), ["a.json", "golden/a.png"])

    def test_a_picture_with_no_record_fails_nothing(self):
        self.write("ui/golden/mine.png", foreign_png(1))
        self.assertEqual(json.loads(self.succeed("test ui --json"))["orphans"], ["ui/golden/mine.png"])

    def test_a_namesake_saves_no_orphan(self):
        self.write("ui/sub/a.json", plain("red"))
        self.succeed("test ui --update")
        (self.folder / "ui/a.json").unlink()
        self.assertEqual(json.loads(self.attempt("test ui --json")[1])["orphans"], ["ui/golden/a.png"])

    def test_rows(self):
        self.write("t.csv", "color\nred\nblue\n")
        self.succeed("test ui/a.json --data t.csv --update")
        self.assertIn("ui/golden/a: warning: 2 goldens of rows went untested", self.attempt("test ui --prune")[2])
        self.fail_with("test ui --strict", "went untested")
        self.write("t.csv", "color\nred\n")
        self.assertEqual(self.attempt("test ui/a.json --data t.csv")[0], 1)

    def test_other_views_are_kept_while_their_inputs_live(self):
        for flags in ("--scale 2 --golden ui/golden/2x", "--set color=black --golden ui/golden/dark",
                      "--set color=tan --golden ui/golden/a/tan", "--scale 3 --frame 4"):
            self.succeed(f"test ui {flags} --update")
        files = self.files("ui")
        self.succeed("test ui --prune")
        self.assertEqual(self.files("ui"), files)
        (self.folder / "ui/sub/b.json").unlink()
        self.succeed("test ui --prune")
        self.assertEqual(self.files("ui"), [name for name in files if not name.split("/")[-1].startswith("b")])

    def test_a_golden_folder_within_another(self):
        for flags in "--golden all", "--golden all/dark --set color=black":
            self.succeed(f"test ui {flags} --update")
        self.succeed("test ui --golden all --prune")
        self.assertEqual(self.files("all"), ["a.png", "dark/a.png", "dark/sub/b.png", "sub/b.png"])

    def test_a_blank_golden(self):
        unseen = {"type": "rect", "position": [9, 9], "size": [1, 1], "fill": "red"}
        self.write("off.json", {"size": [4, 4], "nodes": [unseen]})
        self.fail_with("test off.json --update --strict", "one flat colour")
        self.assertFalse((self.folder / "golden").exists())
        status, _, messages = self.attempt("test off.json --update")
        self.assertEqual((status, "one flat colour" in messages), (0, True))

    def orphans(self, line, status):
        result, out, messages = self.attempt(line + " --json")
        self.assertEqual(result, status, messages)
        return json.loads(out)["orphans"]

    def record(self, name):
        (chunk,) = (each for each in chunks_of(self.read(name)) if each.startswith(b"ofST"))
        return json.loads(zlib.decompress(chunk[5:]))

    def drop_sources(self):
        """Makes the goldens those of release 0.2."""
        for name in (name for name in self.files(".") if name.endswith(".png")):
            record = {key: value for key, value in self.record(name).items() if key != "source"}
            older = b"ofST\1" + zlib.compress(json.dumps(record).encode())
            self.write(name, png_of([older if each[:4] == b"ofST" else each for each in chunks_of(self.read(name))]))

    def test_a_record_names_its_source_only_where_its_place_does_not(self):
        self.succeed("test ui --golden ui/golden --update=all")
        self.assertNotIn("source", self.record("ui/golden/a.png"))
        self.assertEqual(self.record("ui/golden/sub/b.png")["source"], "../../sub/b.json")
        (self.folder / "ui/.git").mkdir()
        self.succeed("test ui --golden beyond --update")
        self.assertNotIn("source", self.record("beyond/a.png"))

    def test_another_runs_goldens_are_kept(self):
        self.write("other/c.json", plain("red"))
        self.succeed("test other --update")
        for writer, pruner in NEIGHBOURS:
            self.succeed(writer + " --update")
            self.assertEqual(self.orphans(pruner, 0), [], pruner)
        self.drop_sources()
        files = self.files(".")
        for _, pruner in NEIGHBOURS:
            self.assertEqual(self.attempt(pruner + " --prune")[0], 0, pruner)
        self.assertEqual(self.files("."), files)

    def test_a_namesake_saves_no_orphan_of_another_folder(self):
        for name in "ui/x/a.json", "ui/y/a.json", "ui/menu.json", "game/menu.json":
            self.write(name, plain("red"))
        for flags in "", "--golden g":
            self.succeed(f"test ui {flags} --update")
        shutil.rmtree(self.folder / "ui/x")
        (self.folder / "ui/menu.json").unlink()
        self.assertEqual(self.orphans("test ui --golden g", 1), ["g/menu.png", "g/x/a.png"])
        self.assertEqual(self.orphans("test ui", 1), ["ui/golden/menu.png"])

    def test_goldens_with_no_source_are_orphans_only_where_that_is_sure(self):
        self.write("ui/stays.json", plain("red"))
        self.succeed("test ui --golden g --update")
        self.drop_sources()
        shutil.rmtree(self.folder / "ui/sub")
        (self.folder / "ui/a.json").unlink()
        self.write("locales/a.json", {"hello": "Hallo"})
        self.assertIn("g/sub/b.png: warning", self.attempt("test ui --golden g --prune")[2])
        self.assertEqual(self.files("g"), ["stays.png", "sub/b.png"])

    def test_goldens_that_moved_with_their_inputs_are_kept(self):
        for flags in "--golden g", "--scale 2 --golden g/2x":
            self.succeed(f"test ui {flags} --update")
        for parent in "ui", "g", "g/2x":
            (self.folder / parent / "sub").rename(self.folder / parent / "new")
        (self.folder / "ui/a.json").rename(self.folder / "ui/z.json")
        for parent in "g", "g/2x":
            (self.folder / parent / "a.png").rename(self.folder / parent / "z.png")
        self.assertEqual(self.orphans("test ui --golden g", 0), [])
        (self.folder / "ui").rename(self.folder / "screens")
        self.assertEqual(self.orphans("test screens --golden g", 0), [])
        (self.folder / "screens/z.json").unlink()
        self.assertIn("g/z.png", self.orphans("test screens --golden g", 1))

    def test_a_lost_frame_of_an_atlas_under_two_folders(self):
        frame = {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}
        self.write("art/sheet.png", foreign_png(1))
        self.write("art/ui.json", {"frames": {"a": frame, "hero/b": frame}, "meta": {"image": "sheet.png"}})
        for folder in "g", "g/ui/again":
            self.succeed(f"test art --golden {folder} --update")
        self.write("art/ui.json", {"frames": {"a": frame}, "meta": {"image": "sheet.png"}})
        self.assertEqual(self.orphans("test art --golden g", 1), ["g/ui/hero/b.png"])
