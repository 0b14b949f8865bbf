"""Files as Windows and editors save them, and names as people type them."""
import json
import plistlib
from collections.abc import Iterator

from support import Case, plain, showing

FONT = ('info face="f" size=4\ncommon lineHeight=4 base=4 scaleW=4 scaleH=4 pages=1\npage id=0 file="{}"\n'
        "char id=65 x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=4 page=0 chnl=15\n")
ATLAS = '{{\n"frames": {{"a": {{"frame": {{"x": 0, "y": 0, "w": 2, "h": 2}}}}}},\n"meta": {{"image": "{}"}}\n}}\n'
SCENE = """{
  // One of each kind of file.
  "size": [32, 32], "variables": {"word": "", "ink": "black"},
  "nodes": [
    {"type": "text", "text": "{{word}}é", "color": "{{ink}}"},
    {"type": "text", "text": "A", "font": "art/f.fnt", "position": [0, 26]},
    {"type": "sprite", "atlas": "art/sheet.json", "frame": "a", "position": [8, 26]},
    {"type": "particles", "file": "art/e.plist", "position": [24, 24]}
  ],
  "passes": [{"type": "shader", "file": "art/fx.frag"}]
}
"""
SHADER = "#version 330\n// Swaps\n#define ORDER \\\n  bgra\nvec4 effect(vec2 uv) {\n  return source(uv).ORDER;\n}\n"
RENDER = "render s.json --vars v.json --data t.csv --frame 9 -o - --format rgba"


def emitter(picture: str) -> str:
    return plistlib.dumps({"maxParticles": 9, "duration": -1, "particleLifespan": 0.3, "startParticleSize": 6,
                           "startColorRed": 1, "startColorAlpha": 1, "blendFuncSource": 1, "blendFuncDestination": 1,
                           "textureFileName": picture}).decode()


def saved_forms(text: str) -> Iterator[tuple[str, bytes]]:
    windows = text.replace("\n", "\r\n")
    yield "CRLF", windows.encode()
    yield "CR", text.replace("\n", "\r").encode()
    yield "no last line end", text.rstrip().encode()
    yield "blank lines at the end", (text + "\n \n").encode()
    for encoding in "utf-8", "utf-16-le", "utf-16-be":
        yield f"marked {encoding}", ("\ufeff" + windows).encode(encoding)


class Untidy(Case):
    def setUp(self) -> None:
        super().setUp()
        self.texts = {"s.json": SCENE, "v.json": '{\n"ink": "teal"\n}\n', "t.csv": "word\nñ\n",
                      "art/f.fnt": FONT.format("hero.png"), "art/sheet.json": ATLAS.format("hero.png"),
                      "art/e.plist": emitter("hero.png"), "art/fx.frag": SHADER}
        for name, text in self.texts.items():
            self.write(name, text)
        self.succeed("render - -o art/hero.png", plain("red", 4))

    def expect_refusal(self, line: str, words: str, stdin: object = "") -> None:
        status, _, err = self.attempt(line, stdin)
        self.assertEqual(status, 2, (line, stdin))
        self.assertIn(words, err, (line, stdin))

    def test_every_text_file_gives_the_clean_result(self) -> None:
        clean = self.succeed(RENDER)
        for name, text in self.texts.items():
            for form, content in saved_forms(text):
                (self.folder / name).write_bytes(content)
                with self.subTest(name=name, form=form):
                    self.assertEqual(self.attempt(RENDER), (0, clean, ""))
            self.write(name, text)

    def test_an_old_encoding_is_read_or_named(self) -> None:
        clean = self.succeed(RENDER)
        (self.folder / "t.csv").write_bytes(self.texts["t.csv"].encode("cp1252"))
        (self.folder / "art/fx.frag").write_bytes(("// © René\n" + SHADER).encode("cp1252"))
        self.expect_refusal(RENDER, "--encoding")
        self.assertEqual(self.attempt(RENDER + " --encoding cp1252")[:2], (0, clean))
        (self.folder / "s.json").write_bytes(SCENE.encode("cp1252"))
        self.expect_refusal(RENDER + " --encoding cp1252", "save the file as UTF-8")

    def test_utf8_under_another_encoding_is_told(self) -> None:
        self.expect_refusal(RENDER + " --encoding windows-1252 --strict", "valid UTF-8")
        self.succeed(RENDER + " --encoding utf8 --strict")
        for text in "word\na\n", "\ufeffword\nñ\n":
            self.write("t.csv", text)
            self.succeed(RENDER + " --encoding windows-1252 --strict")
        self.write("t.csv", "word\nŁ\n")  # Its second byte is none of that encoding's.
        self.expect_refusal(RENDER + " --encoding windows-1252", "valid UTF-8")

    def test_joined_tables_that_each_have_a_byte_order_mark(self) -> None:
        for header in "word,ink", '"word","ink"':
            for encoding in "utf-8", "utf-16-le":
                self.write("t.csv", 2 * f"\ufeff{header}\r\na,red\r\n".encode(encoding))
                self.expect_refusal(RENDER, "t.csv:3:1: this row repeats the header")

    def test_a_flaw_in_a_fonts_page_is_told(self) -> None:
        self.write("art/hero.png", self.read("art/hero.png")[:-12])
        for channel in 15, 4:
            self.write("art/f.fnt", FONT.format("hero.png").replace("chnl=15", f"chnl={channel}")
                       .replace("pages=1", f"pages=1 packed={int(channel == 4)}"))
            self.expect_refusal("check - --strict", 'in its page "hero.png": the PNG file ends early',
                                {"size": [1, 1], "fonts": ["art/f.fnt"]})

    def test_the_command_that_accepts_a_failure_can_read_the_table(self) -> None:
        self.write("t/fills.json", plain("red"))
        self.write("t/other.json", {"size": [1, 1], "variables": {"unset": 0}})
        (self.folder / "t.csv").write_bytes("color,né\nblue,\n".encode("cp1252"))
        flags = "--data t.csv --encoding cp1252"
        tests = json.loads(self.attempt(f"test t {flags} --json")[1])["tests"]
        # Alone, the second scene would refuse a table that sets none of its variables.
        self.assertEqual([test["accept"] for test in tests],
                         [f"offstage test t {flags} --update --only {name}" for name in ("fills/1", "other")])

    def test_a_shader_pasted_from_a_page_is_told_its_odd_character(self) -> None:
        for plain_text, pasted, words in [("  return", "\u00a0 return", "U+00A0"), ("(uv).", "(\u2212uv).", "U+2212")]:
            (self.folder / "art/fx.frag").write_bytes(SHADER.replace(plain_text, pasted).encode())
            self.expect_refusal(RENDER, "fx.frag:6: ")
            self.expect_refusal(RENDER, words)

    def test_a_scenes_names_get_hints(self) -> None:
        def scenes(folder: str, name: str) -> Iterator[tuple[str, dict[str, object]]]:
            nodes: dict[str, dict[str, object]] = {
                "hero.png": {"type": "sprite", "image": f"{folder}hero.png"},
                "sheet.json": {"type": "sprite", "atlas": f"{folder}sheet.json", "frame": "a"},
                "f.fnt": {"type": "text", "text": "A", "font": f"{folder}f.fnt"},
                "e.plist": {"type": "particles", "file": f"{folder}e.plist"},
                "fx.frag": {"type": "group", "passes": [{"type": "shader", "file": f"{folder}fx.frag"}]}}
            for file, node in nodes.items():
                yield name.format(file), {"size": [1, 1], "nodes": [node]}
            yield name.format("f.fnt"), {"size": [1, 1], "fonts": [f"{folder}f.fnt"]}
        for folder, hint in ("Art/", 'did you mean "art/{}"?'), ("art\\", "write / between folders"):
            for words, scene in scenes(folder, hint):
                self.expect_refusal("check -", words, scene)
        self.write("Deep/In/Hero.png", "")
        for typed, words in [("deep/in/hero.PNG", '"Deep/In/Hero.png"?'), ("Deep/in/Hero.png", '"In/Hero.png"?'),
                             ("art\new.png", "write / between folders")]:
            self.expect_refusal("check -", words, showing(typed))

    def test_names_inside_other_files_get_hints(self) -> None:
        for typed in "Hero.PNG", "C:/Work/HERO.png":
            self.write("art/f.fnt", FONT.format(typed))
            self.write("art/sheet.json", ATLAS.format(typed))
            self.write("art/e.plist", emitter(typed))
            status, _, err = self.attempt("check s.json")
            self.assertEqual((status, err.count('did you mean "hero.png"?')), (2, 3), err)

    def test_names_on_the_command_line_get_hints(self) -> None:
        for line, meant in [("render S.json -o a.png", "s.json"), ("check ART", "art"), ("test S.JSON", "s.json"),
                            ("inspect Art/sheet.json", "art/sheet.json"), ("check art/E.plist", "e.plist"),
                            ("check s.json --data T.csv", "t.csv"), ("check s.json --vars V.json", "v.json"),
                            ("thumbnail ART/Hero.png --size 1 -o a.png", "art/hero.png"), ("diff art Art", "art"),
                            ("sheet art/Hero.png -o a.png", "hero.png"),
                            ("diff art/hero.png art/hero.PNG", "hero.png")]:
            self.expect_refusal(line, f'did you mean "{meant}"?')
        for line in r"check art\e.plist", r"check s.json --data .\t.csv", r"diff art\hero.png art/hero.png":
            self.expect_refusal(line, "write / between folders")

    def test_a_hint_tells_nothing_of_what_lies_behind_a_link(self) -> None:
        (self.folder / "link").symlink_to("art")
        self.expect_refusal("check -", 'did you mean "link/HERO.png"?', showing("Link/HERO.png"))
