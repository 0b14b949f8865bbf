"""No file of the user's is replaced or deleted unasked."""
import json
import os
import shutil
import subprocess
import unittest
import unicodedata

from support import PROGRAM, PROJECT, Case, foreign_png, plain, showing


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

    @unittest.skipUnless(shutil.which("cmake"), "needs CMake")
    def test_a_build_folder_may_be_a_link(self):
        self.write("CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.25)
            project(pictures NONE)
            include("{PROJECT}/cmake/OffstageTests.cmake")
            enable_testing()
            offstage_add_golden_tests(pictures INPUTS s.json PROGRAM "{PROGRAM}" FLAGS --update)""")
        (self.folder / "real").mkdir()
        self.link("build", "real")
        generator = ["-G", "Ninja"] if shutil.which("ninja") else []
        for line in ["cmake", "-B", str(self.folder / "build"), *generator], ["ctest", "--test-dir", "build"]:
            subprocess.run(line, cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(self.files("real/golden-reports"), ["pictures.html", "pictures.xml"])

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

    def test_notes_that_start_as_a_report_does_are_kept(self):
        self.write("golden/gone.png", foreign_png(1))
        for _ in range(2):
            self.assertEqual(self.attempt("test . --report r.md")[0], 1)
        report = self.read("r.md").decode()
        for name, notes in [("a.md", "## Pictures: to retake\n"), ("a.md", "## Pictures: 3 passed\n\nAsk Ann why.\n"),
                            ("a.md", report + "\nMy notes\n"),
                            ("a.html", "<!doctype html>\n<title>Notes · offstage</title>")]:
            self.write(name, notes)
            self.fail_with(f"test s.json --report {name}", "earlier report")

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
        self.fail_with(line + " --strict", "p/small/a.png")
        status, _, messages = self.attempt(line)
        self.assertEqual((status, "p/small/a.png: warning" in messages), (0, True))
        self.succeed(line)
        self.write("p/small/a.png", foreign_png(2))
        self.write("p/small/b.png", foreign_png(3))
        self.fail_with(line, "p/small/b.png: warning: passed over", "p/small/a.png")
        self.assertEqual(self.read("p/small/a.png"), foreign_png(2))

    def test_an_original_is_kept_anywhere_in_a_searched_folder(self):
        self.write("p/a.json", plain("red"))
        self.write("p/b.png", foreign_png(1))
        self.succeed("render s.json -o own.jpg")
        jpeg = self.read("own.jpg")
        originals = [("png", foreign_png(2, chunk)) for chunk in (b"eXIfMM\0*", b"iTXtXML:com.adobe.xmp\0\0\0\0\0")]
        originals.append(("jpg", jpeg[:2] + b"\xff\xe1\0\x08Exif\0\0" + jpeg[2:]))
        originals.append(("webp", b"RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0\x20" + bytes(9)))
        for ending, original in originals:
            self.write(f"p/2020/a.{ending}", original)
            for command in ("thumbnail p --size 1", "thumbnail p --size 1 --skip 2020", "render p",
                            "sheet p --skip 2020"):
                self.fail_with(f"{command} -o p/2020/{{name}}.{ending}", "would replace a picture")
            self.assertEqual(self.read(f"p/2020/a.{ending}"), original)
            shutil.rmtree(self.folder / "p/2020")

    def test_an_edited_jpeg_is_the_users_though_it_keeps_the_signature(self):
        self.write("p/a.png", foreign_png(1))
        line = "thumbnail p --size 1 -o p/{name}-small.jpg"
        self.succeed(line)
        self.succeed("render s.json -o other.jpg")
        signed_part = 40
        self.write("p/a-small.jpg", self.read("p/a-small.jpg")[:signed_part] + self.read("other.jpg")[signed_part:])
        self.fail_with(line, "would overwrite")

    def test_only_a_test_replaces_a_golden(self):
        self.succeed("test s.json --update")
        golden = self.read("golden/s.png")
        for command in "render s.json", "thumbnail s.json --size 1", "sheet s.json", "diff away/keep.png away/keep.png":
            self.fail_with(f"{command} -o golden/s.png", "would replace a golden")
        self.link("latest.png", "golden/s.png")
        self.succeed("render s.json -o latest.png")
        self.assertEqual(self.read("golden/s.png"), golden)

    def test_a_picture_beside_the_scenes_of_a_searched_folder(self):
        self.write("p/b.json", plain("red"))
        self.write("p/b.png", foreign_png(1))
        for line in "render p -o p/{name}.png", "sheet p --skip b.png -o p/b.png", "test p --golden p --update":
            self.fail_with(line, "offstage did not write")
        self.succeed("render p/b.json -o p/b.png")
        self.succeed("render p -o p/{name}.png")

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
