"""No file of the user's is replaced or deleted unasked."""
import json
import os
import unittest
import unicodedata

from support import Case, foreign_png, plain, showing


class Guard(Case):
    def setUp(self):
        super().setUp()
        self.write("s.json", plain("red"))
        self.write("away/keep.png", foreign_png(9))

    def tearDown(self):
        self.assertEqual(self.files("away"), ["keep.png"])
        self.assertEqual(self.read("away/keep.png"), foreign_png(9))


class Links(Guard):
    def test_a_value_stays_in_the_output_folder(self):
        self.link("out/x", "../away")
        self.link("out/last.png", "../away/keep.png")
        for slug in "x/keep", "x/new/deeper", "gone/../x/keep", "last":
            self.write("t.csv", f"slug,color\n{slug},red\n")
            for command in "render", "sheet":
                self.fail_with(f"{command} s.json --data t.csv -o out/{{slug}}.png", "through a link")

    def test_links_that_the_user_named_or_that_stay_inside(self):
        self.link("out", "real")
        self.link("real/x", "y")
        (self.folder / "real/y").mkdir()
        self.write("t.csv", "slug,color\nx/a,red\n")
        self.succeed("render s.json --data t.csv -o out/{slug}.png --incremental")
        self.assertEqual(self.files("real"), [".offstage/ledger", "y/a.png"])

    def test_state(self):
        self.link("one/.offstage/ledger", "../../away/keep.png")
        self.link("two/.offstage", "../away")
        self.link("three/.offstage/ledger", "../../away/new")
        for folder in "one", "two", "three":
            self.fail_with(f"render s.json -o {folder}/a.png --incremental", "is a link")
        (self.folder / "four/.offstage").mkdir(parents=True)
        os.link(self.folder / "away/keep.png", self.folder / "four/.offstage/ledger")
        self.succeed("render s.json -o four/a.png --incremental")

    def test_reports(self):
        self.link("reports", "away")
        self.link("a.xml", "away/new.xml")
        for flags in "--junit a.xml", "--report reports/a.html", "--failures reports", "--failures reports/":
            self.fail_with(f"test s.json {flags}", "is a link")
        self.write("ui/deep/s.json", plain("red"))
        self.link("failures/deep", "../away")
        self.fail_with("test ui --failures failures", "is a link")

    def test_goldens_and_difference_pictures(self):
        self.write("ui/deep/keep.json", plain("red"))
        self.link("goldens/deep", "../away")
        self.fail_with("test ui --golden goldens --update", "through a link")
        self.write("a/deep/keep.png", foreign_png(1))
        self.write("b/deep/keep.png", foreign_png(2))
        self.fail_with("diff a b -o goldens", "through a link")


class Reports(Guard):
    def test_only_an_earlier_report_gives_way(self):
        flags = "--junit r.xml --report r.md --report r.html"
        self.write("r.xml", "")
        self.succeed(f"test s.json --update {flags}")
        self.succeed(f"test s.json {flags}")
        for flag, name in ("--junit", "b.json"), ("--junit", "pom.xml"), ("--report", "a.md"), ("--report", "a.html"):
            self.write(name, "mine")
            self.fail_with(f"test {flag} {name} s.json", "earlier report")
            self.assertEqual(self.read(name), b"mine")
        self.assertIn(b"<testsuites", self.succeed("test s.json --junit /dev/stdout"))

    def test_a_flag_is_no_value(self):
        for line in "test s.json --junit --json", "test s.json --golden --update", "render s.json --node -o a.png":
            self.fail_with(line, "is a flag")
        self.assertEqual(self.files("."), ["away/keep.png", "s.json"])
        self.succeed("test s.json --update --junit=--json")


class Pictures(Guard):
    def test_a_run_replaces_its_own_pictures_among_the_sources(self):
        self.write("p/beach.png", foreign_png(1))
        for ending in "png", "jpg", "webp", "gif", "bmp", "tga", "apng":
            for _ in range(2):
                self.succeed(f"thumbnail p --size 1 -o p/{{name}}-small.{ending}")
            self.assertEqual(self.files("p"), [f"beach-small.{ending}", "beach.png"])
            (self.folder / f"p/beach-small.{ending}").unlink()

    def test_but_nobody_elses(self):
        self.write("away/beach.png", foreign_png(1))
        self.write("card.json", showing("away/beach.png"))
        for line in ("thumbnail away/beach.png --size 1", "sheet away/beach.png", "render card.json",
                     "diff away/beach.png away/beach.png"):
            self.fail_with(f"{line} -o away/keep.png", "offstage did not write")
        self.write("keep.json", showing("away/beach.png"))
        self.fail_with("test keep.json --golden away --update", "offstage did not write")
        self.write("away/beach-small.png", foreign_png(2))
        self.fail_with("thumbnail away --size 1 -o away/{name}-small.png", "beach-small.png")
        for name in "beach.png", "beach-small.png":
            (self.folder / "away" / name).unlink()

    def test_an_output_folder_is_its_own_until_it_holds_other_pictures(self):
        line = "thumbnail p --size 1 -o p/small/{name}.png"
        self.write("p/a.png", foreign_png(1))
        self.write("p/small/a.png", foreign_png(2))
        self.succeed(line)
        self.write("p/small/a.png", foreign_png(2))
        self.write("p/small/b.png", foreign_png(3))
        self.fail_with(line, "p/small/b.png: warning: passed over", "p/small/a.png")
        self.assertEqual(self.read("p/small/a.png"), foreign_png(2))

    def test_names_that_other_disks_confuse(self):
        for pair in ("Ann", "ann"), ("É", "é"), ("é", unicodedata.normalize("NFD", "é")), ("A/x", "a/x"):
            self.write("t.csv", "slug,color\n" + "".join(f"{slug},red\n" for slug in pair))
            line = "render s.json --data t.csv -o out/{slug}.png"
            (warning,) = json.loads(self.attempt(line + " --json")[1])["warnings"]
            self.assertIn("differ only in", warning["message"])
            self.fail_with(line + " --strict", "differ only in")
        self.write("t.csv", "slug,color\ne,red\né,red\nB/x,red\nb/y,red\n")
        self.succeed("render s.json --data t.csv -o other/{slug}.png")

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_a_replaced_file_keeps_its_owner(self):
        self.write("a.png", "old")
        os.chown(self.folder / "a.png", 1234, 5678)
        os.chmod(self.folder / "a.png", 0o640)
        self.succeed("render s.json -o a.png")
        status = os.stat(self.folder / "a.png")
        self.assertEqual((status.st_uid, status.st_gid, status.st_mode & 0o777), (1234, 5678, 0o640))
        self.assertNotEqual(self.read("a.png"), b"old")
