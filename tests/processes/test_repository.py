"""A game's repository as it is: inputs that are no scenes, and `check` of all that it holds."""
import json
import plistlib

from support import PROJECT, Case, foreign_png, plain, showing

BLUE_SHADER = "void mainImage(out vec4 c, in vec2 p) { c = vec4(0, 0, 1, 1); }"
SPARKS = {"maxParticles": 40, "duration": -1, "particleLifespan": 2, "speed": 12, "angle": 90, "angleVariance": 25,
          "startParticleSize": 4, "finishParticleSize": 4, "textureFileName": "dot.png", "blendFuncSource": 1,
          **{f"{end}Color{part}": 1 for end in ("start", "finish") for part in ("Red", "Green", "Blue", "Alpha")}}


class Inputs(Case):
    def test_a_shader_that_is_named_is_drawn(self):
        self.write("art/a.frag", BLUE_SHADER)
        self.assertEqual(self.succeed("render art/a.frag --frame 0 --format rgba -o -"), b"\0\0\xff\xff" * 640 * 360)
        self.fail_with("render art -o {name}.png", "holds no scene")

    def test_so_is_an_svg_at_any_scale(self):
        self.write("a.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><path d="M0 0h1v1H0"/></svg>')
        row = b"\0\0\0\xff" * 3 + bytes(12)
        self.assertEqual(self.succeed("render a.svg --scale 3 --format rgba -o -"), row * 3)
        self.succeed("test a.svg --update")
        self.succeed("test a.svg")

    def test_maps_in_a_folder_are_inputs_and_their_tilesets_are_not(self):
        self.write("art/t.png", foreign_png(77))
        self.write("art/t.tsx", '<tileset tilewidth="1" tileheight="1" tilecount="1" columns="1">'
                                '<image source="t.png" width="1" height="1"/></tileset>')
        self.write("art/a.tmx", '<map orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1">'
                                '<tileset firstgid="1" source="t.tsx"/><layer name="ground" width="2" height="1">'
                                '<data encoding="csv">1,0</data></layer></map>')
        self.assertEqual(self.succeed("render art --format rgba -o -"), b"MMM\xff" + bytes(4))
        self.succeed("test art --update")
        self.assertEqual(self.succeed("check art --strict"), b"checked 1 map, 1 picture; passed over 1 file\n")
        self.write("art/a.tmx~", self.read("art/a.tmx"))
        self.succeed("test art")
        self.write("wide.tmx", self.read("art/a.tmx").replace(b'1" tilewidth="1"', b'1" tilewidth="9000"')
                   .replace(b"t.tsx", b"art/t.tsx"))
        self.succeed("check wide.tmx")
        self.assertEqual(len(self.succeed("thumbnail wide.tmx --size 10 --format rgba -o -")), 40)
        self.fail_with("render wide.tmx -o a.png", "a map of 18000 x 1 pixels")
        self.fail_with("render art/t.tsx -o a.png", "a Tiled tileset")

    def test_a_thumbnail_is_filled_by_an_emitter_of_any_size(self):
        self.write("dot.png", foreign_png(255))
        for speed in 12, 3000:
            self.write("e.plist", plistlib.dumps(SPARKS | {"speed": speed, "startParticleSize": speed / 8,
                                                           "finishParticleSize": speed / 8}))
            pixels = self.succeed("thumbnail e.plist --size 100 --frame 120 --format rgba -o -")
            rows = [y for y in range(100) if any(pixels[400 * y:400 * (y + 1):4])]
            self.assertGreater(rows[-1] - rows[0], 70, speed)
            self.assertTrue(0 < rows[0] and rows[-1] < 99, speed)

    def test_long_names_that_differ_at_the_end_differ_on_a_sheet(self):
        sheets = set()
        for number in 1, 2:
            self.write(f"{number}/p/{'a-very-long-name-' * 8}{number}.png", foreign_png(9))
            self.succeed(f"sheet {number}/p -o {number}.png")
            self.succeed(f"render - -o {number}.bmp", {"size": [300, 300], "nodes": [
                {"type": "sprite", "image": f"{number}.png", "position": [0, -70]}]})
            sheets.add(self.read(f"{number}.bmp"))
        self.assertEqual(len(sheets), 2)


class Checking(Case):
    def test_all_broken_art_is_listed_once(self):
        broken = {"cut.png": foreign_png(1)[:40], "used.png": b"\x89PNG\r\n\x1a\n", "a.ttf": b"\0\1\0\0 not a font",
                  "a.frag": "vec4 effect (in vec2 p) { return nope; }", "a.svg": "<svg",
                  "a.fnt": 'info size=8\ncommon lineHeight=8 base=8 pages=1\npage id=0 file="gone.png"\n',
                  "font.json": {"pages": ["gone.png"], "common": {"lineHeight": 8, "base": 8}, "chars": []}}
        for name, content in broken.items():
            self.write(f"art/{name}", content)
        self.fail_with("check art", *(f"art/{name}" for name in broken))
        for name in broken:
            self.fail_with(f"check art/{name}", name)

    def test_a_shader_is_checked_as_its_scene_uses_it(self):
        self.write("a.frag", "vec4 effect(vec2 uv) { return vec4(N); }")
        self.write("s.json", {"size": [1, 1], "passes": [{"type": "shader", "file": "a.frag", "defines": {"N": 1}}]})
        self.succeed("check s.json a.frag")

    def test_it_ends_with_a_count(self):
        self.write("art/s.json", showing("a.png"))
        self.write("art/t.json", plain("red"))
        self.write("art/a.png", foreign_png(1))
        self.write("art/b.svg", (PROJECT / "scenes/art/tag.svg").read_bytes())
        self.write("art/a.frag", "uniform float unset;" + BLUE_SHADER)
        self.write("art/common.glsl", "const float k = 1.0;  // For mainImage.")
        self.write("art/engine.frag", BLUE_SHADER + "void main () { gl_FragColor = CC_Time; }")
        self.write("art/love.glsl", "vec4 effect(vec4 c, Image t, vec2 at, vec2 p) { return Texel(t, at); }")
        self.write("art/notes.txt", "")
        self.assertEqual(self.succeed("check art --strict"),
                         b"checked 2 scenes, 2 pictures, 1 shader; passed over 4 files\n")
        report = json.loads(self.succeed("check art --json"))
        self.assertEqual(report["passed_over"],
                         ["art/common.glsl", "art/engine.frag", "art/love.glsl", "art/notes.txt"])
        self.assertEqual((report["checked"]["pictures"], report["checked"]["fonts"]), (2, 0))
