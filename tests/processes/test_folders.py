"""What a search of a folder takes, what it leaves, and what it says of that."""
import json
import struct

from support import Case, foreign_png, plain, showing

FOREIGN = {
    "a.psd": (b"8BPS\0\1", "a Photoshop picture"),
    "b.jpg": (b"\0\0\0\x0cJXL \r\n\x87\n", "a JPEG XL picture"),
    "c.exr": (b"v/1\1", "an OpenEXR picture"),
    "d.ldtk": (b"{}", "an LDtk map"),
    "f.atlas": (b'images {\n  image: "/f.png"\n}\n', "a Defold atlas"),
    "g.xml": (b'<TextureAtlas imagePath="g.png"><sprite n="a"/></TextureAtlas>', "a generic XML atlas"),
    "i.nef": (b"MM\0*\0\0\0\x08", "a camera's raw picture"),
}
VARIANTS = {
    "a.bmp": (b"BM" + bytes(12) + struct.pack("<IiiHHI", 40, 1, 1, 1, 0, 5) + bytes(20), "inside a BMP"),
    "b.jpg": (b"\xff\xd8\xff\xc4\0\3\0\xff\xc3\0\x0b\x08" + bytes(8), "lossless JPEG"),
    "c.jpg": (b"\xff\xd8\xff\xc1\0\x0b\x0c" + bytes(8), "12-bit JPEG"),
    "d.pvr": (b"PVR\3" + struct.pack("<IQ", 0, 22) + bytes(36), "PVR texture"),
    "e.pkm": (b"PKM 20\0\1" + bytes(8), "ETC2"),
}
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"
THUMBNAILS = "thumbnail p --size 1 -o out/{dir}/{name}.{ext}.png"


class Folders(Case):
    def pictures(self, *names):
        for name in names:
            self.write(f"p/{name}", foreign_png(1))

    def report(self, line):
        status, out, messages = self.attempt(line + " --json")
        self.assertEqual(status, 0, messages)
        return json.loads(out)

    def test_a_file_that_cannot_be_read_is_named_with_its_kind(self):
        self.pictures("good.png")
        for name, (content, kind) in FOREIGN.items():
            self.write(f"p/{name}", content)
            self.fail_with(f"thumbnail p/{name} --size 1 -o a.png", f"p/{name}: this is {kind}")
        report = self.report(THUMBNAILS)
        self.assertEqual([each["file"] for each in report["warnings"]], report["passed_over"])
        self.assertEqual(report["passed_over"], [f"p/{name}" for name in FOREIGN])
        self.fail_with(THUMBNAILS + " --strict", "a Photoshop picture", "an LDtk map")

    def test_so_is_a_variant_of_a_known_format(self):
        self.pictures("good.png")
        for name, (content, _) in VARIANTS.items():
            self.write(f"p/{name}", content)
        warnings = self.report(THUMBNAILS)["warnings"]
        self.assertEqual([each["file"] for each in warnings], [f"p/{name}" for name in VARIANTS])
        for warning, (_, kind) in zip(warnings, VARIANTS.values()):
            self.assertIn(kind, warning["message"])

    def test_so_is_one_that_a_scene_names(self):
        self.write("logo.psd", FOREIGN["a.psd"][0])
        self.write("s.json", showing("logo.psd"))
        self.fail_with("check s.json", "a Photoshop picture")
        for name in "p/a.png", "p/a.json", "p/a.ttf":
            self.write(name, POINTER)
        self.write("font.json", {"size": [1, 1], "fonts": ["p/a.ttf"]})
        for line in "check p/a.json", "check font.json", THUMBNAILS, "diff p/a.png p/a.png":
            self.fail_with(line, "Git LFS pointer")

    def test_a_picture_with_a_warning_is_never_up_to_date(self):
        self.pictures("good.png")
        self.write("p/cut.png", foreign_png(1)[:-12])
        for line, skipped in ((THUMBNAILS, 1), ("thumbnail p --size 1 -o out/{name}.gif", 1), ("sheet p -o s.png", 0)):
            self.report(line + " --incremental")
            self.assertEqual(len(self.report(line + " --incremental")["skipped"]), skipped)
            self.fail_with(line + " --incremental --strict", "ends early")

    def test_skip(self):
        names = ["a.png", "b.jpg", "raw/c.png", "x/raw/d.png", "x/y/[e].png"]
        self.pictures(*names)
        for pattern, skipped in {"*.jpg": "b", "raw": "cd", "raw/**": "c", "raw/": "c", "./raw/*": "c", "x/*.png": "",
                                 "**/raw/*.png": "cd", "x/**.png": "de", "[e].png": "e", "**/a.png": "a"}.items():
            expected = [f"p/{name}" for letter, name in zip("abcde", names) if letter in skipped]
            self.assertEqual(self.report(f"{THUMBNAILS} --skip {pattern}")["passed_over"], expected, pattern)

    def test_only_unused_files_are_passed_over(self):
        self.pictures("used.png", "spare.png", ".git/a.png")
        self.write("p/s.jsonc", showing("used.png"))
        self.assertEqual(self.report("render p -o out/{name}.png")["passed_over"], ["p/.git", "p/spare.png"])
        self.assertEqual(self.report("check p")["passed_over"], ["p/.git"])
        self.assertEqual(self.files("out"), ["s.png"])
        self.report("test p --update")
        self.assertEqual(self.report("test p")["passed_over"], ["p/.git", "p/spare.png"])

    def test_what_a_thumbnail_is_made_of(self):
        self.pictures("a.png", "a.jpg", "golden/retriever.png", "ui/golden/s.png")
        self.write("p/meta.json", {"size": 1234})
        self.write("p/ui/s.json", plain("red"))
        self.succeed(THUMBNAILS)
        self.assertEqual(self.files("out"), ["a.jpg.png", "a.png.png", "golden/retriever.png.png", "ui/s.json.png"])
        self.write("p/meta.json", "{")
        self.assertEqual(len(self.report(THUMBNAILS)["warnings"]), 1)
        self.write("p/meta.json", '{"nodes": [')
        self.fail_with(THUMBNAILS, "p/meta.json:1")

    def test_the_data_of_a_game_is_no_input(self):
        self.write("p/s.json", plain("red"))
        data = [{"frames": 12}, {"frames": [1, 2]}, {"frames": [{"sprite": "a", "duration": 3}]},
                {"nodes": [{"id": 1, "type": "choice"}], "edges": []}, {"nodes": {"start": {"text": "Hi"}}}]
        for number, content in enumerate(data):
            self.write(f"p/{number}.json", content)
        for line in "check p", "render p -o out/{name}.png", THUMBNAILS, "test p --update":
            self.assertEqual(self.report(line)["passed_over"], [f"p/{number}.json" for number in range(5)], line)
        self.fail_with("check p/3.json", '"size" is required')
        self.write("p/sizeless.json", {"nodes": [{"type": "group"}]})
        self.write("p/atlas.json", {"frames": [1], "meta": {"image": "a.png"}})
        self.fail_with("check p", "p/sizeless.json", "p/atlas.json")

    def test_folders_that_link_twice_to_the_next(self):
        self.write("40/a.png", foreign_png(1))
        for level in range(40):
            for name in "xy":
                self.link(f"{level or 'p'}/{name}", f"../{level + 1}")
        self.assertEqual(len(self.report(THUMBNAILS)["written"]), 1)
        self.assertEqual(self.report("diff p p")["passed"], 1)

    def test_a_folder_and_its_alias_are_both_searched(self):
        self.pictures("v2/a.png")
        self.link("p/latest", "v2")
        self.succeed(THUMBNAILS)
        self.assertEqual(self.files("out"), ["latest/a.png.png", "v2/a.png.png"])

    def test_pictures_that_diff_cannot_read(self):
        for folder in "ab":
            self.write(f"{folder}/same.jxl", FOREIGN["b.jpg"][0])
        self.succeed("diff a b --strict")
        for folder in "ab":
            self.write(f"{folder}/cut.png", foreign_png(1)[:40])
        self.assertEqual(self.report("diff a b")["passed"], 2)
        self.fail_with("diff a b --strict", "compared only by its bytes")
        for folder in "ab":
            self.write(f"{folder}/other.jxl", FOREIGN["b.jpg"][0] + folder.encode())
        self.write("a/alone.psd", FOREIGN["a.psd"][0])
        status, out, _ = self.attempt("diff a b --json")
        self.assertEqual((status, json.loads(out)["failed"]), (1, 2))
        self.report("diff a b --skip other.* --skip *.psd")
