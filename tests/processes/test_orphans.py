"""Goldens that no test makes fail the run, and --prune deletes no others."""
import json

from support import Case, foreign_png, plain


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
