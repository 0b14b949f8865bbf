"""The atlases of libGDX, Spine, Starling, Phaser and Aseprite, and particles that show their frames."""
import json
import plistlib
import random
from typing import Any

from PIL import Image

from support import BLUE, LIME, RED, Case

LEFT, HALF, RIGHT = Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_270
OLD_DIALECT = """
one.png
size: 16,8
format: RGBA8888
filter: Nearest,Nearest
repeat: none
ui:plain
  rotate: false
  xy: 0, 0
  size: 3, 2
  orig: 6, 5
  offset: 1, 1
  index: -1
walk
  rotate: true
  xy: 4, 0
  size: 3, 2
  orig: 6, 5
  offset: 1, 1
  index: 0
"""
NEW_DIALECT = """one.png
size:16,8
half
bounds:8,0,3,2
offsets:1,1,6,5
rotate:180
origin:1,2
half
bounds:12,0,3,2
offsets:1,1,6,5
rotate:270

two.png
\tsize: 3, 2
far/away
\tbounds: 0, 0, 3, 2
\toffsets: 1, 1, 6, 5
"""
STARLING = """<?xml version="1.0"?>
<TextureAtlas imagePath="one.png">
  <SubTexture name="a" x="0" y="0" width="3" height="2" frameX="-1" frameY="-2" frameWidth="6" frameHeight="5"/>
  <SubTexture name="a" x="12" y="0" width="2" height="3" frameX="-1" frameY="-2" frameWidth="6" frameHeight="5"
    rotated="true"/>
</TextureAtlas>"""
EMITTER = {"duration": -1, "maxParticles": 200, "particleLifespan": 2, "speed": 120, "startParticleSize": 2,
           "finishParticleSize": -1, "blendFuncSource": 1, "blendFuncDestination": 771,
           **{f"{end}Color{part}": 1 for end in ("start", "finish") for part in ("Red", "Green", "Blue", "Alpha")}}


def listed(name: str, x: int, **more: Any) -> dict[str, Any]:
    return {"filename": name, "frame": {"x": x, "y": 0, "w": 1, "h": 1}, **more}


class AtlasCase(Case):
    def setUp(self) -> None:
        super().setUp()
        art = Image.frombytes("RGB", (3, 2), random.Random(1).randbytes(18))
        sheet = Image.new("RGB", (16, 8), "magenta")
        for place, turned in enumerate((art, *map(art.transpose, (LEFT, HALF, RIGHT)))):
            sheet.paste(turned, (4 * place, 0))
        sheet.save(self.folder / "one.png")
        art.save(self.folder / "two.png")
        self.upright = Image.new("RGBA", (6, 5))
        self.upright.paste(art, (1, 2))
        Image.frombytes("RGB", (3, 1), bytes(RED + LIME + BLUE)).save(self.folder / "rgb.png")

    def picture(self, name: str) -> Image.Image:
        with Image.open(self.folder / name) as file:
            return file.convert("RGBA")

    def draw(self, size: list[int], node: dict[str, Any], flags: str = "") -> Image.Image:
        self.succeed(f"render - -o drawn.png {flags}", {"size": size, "nodes": [{"type": "sprite", **node}]})
        return self.picture("drawn.png")

    def refuse(self, node: dict[str, Any], *phrases: str) -> None:
        self.write("bad.json", {"size": [1, 1], "nodes": [{"type": "sprite", **node}]})
        self.fail_with("check bad.json", *phrases)


class Formats(AtlasCase):
    def test_each_gives_upright_untrimmed_frames(self) -> None:
        cases = [("a.atlas", OLD_DIALECT, ["ui:plain", "walk_0"]), ("pack", OLD_DIALECT, ["ui:plain", "walk_0"]),
                 ("a.atlas.txt", NEW_DIALECT, ["half", "half#2", "far/away"]), ("a.xml", STARLING, ["a", "a#2"])]
        for name, text, frames in cases:
            for saved in text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16"):
                self.write(name, saved)
                self.assertEqual(json.loads(self.succeed(f"inspect {name} --json"))["sprites"], frames)
                self.succeed(f"render {name} -o out/{{sprite}}.png")
                for frame in frames:
                    for shown in self.picture(f"out/{frame}.png"), self.draw([6, 5], {"atlas": name, "frame": frame}):
                        self.assertEqual(shown.tobytes(), self.upright.tobytes(), (name, frame))

    def test_repeated_names_lose_no_frame(self) -> None:
        pages = [{"image": "rgb.png", "frames": [listed("a", 0), listed("a", 1)]}, {"image": "one.png", "frames": []},
                 {"image": "rgb.png", "frames": [listed("a#2", 2), listed("a", 0)]}]
        self.write("a.json", {"textures": pages})
        self.succeed("render a.json -o {sprite}.bmp")
        self.assertEqual([self.color(f"{name}.bmp") for name in ("a", "a#3", "a#2", "a#4")], [RED, LIME, BLUE, RED])
        entries = ",".join(f'"b": {json.dumps(listed("", x))}' for x in (0, 1))
        self.write("rgb.json", '{"frames": {' + entries + "}}")
        self.succeed("render rgb.json -o {sprite}.bmp")
        self.assertEqual([self.color("b.bmp"), self.color("b#2.bmp")], [LIME, RED])

    def test_pma_belongs_to_its_page(self) -> None:
        Image.new("RGBA", (1, 1), (64, 0, 0, 128)).save(self.folder / "p.png")
        self.write("a.atlas", "p.png\npma:true\na\nbounds:0,0,1,1\n\np.png\nb\nbounds:0,0,1,1\n")
        self.succeed("render a.atlas -o {sprite}.png")
        self.assertAlmostEqual(self.picture("a.png").getpixel((0, 0))[0], 128, delta=1)
        self.assertAlmostEqual(self.picture("b.png").getpixel((0, 0))[0], 64, delta=1)

    def test_a_split_is_the_default_slice(self) -> None:
        self.write("a.atlas", "one.png\nf\nbounds:0,0,16,8\nsplit:1,5,2,3\npad:-1,-1,0,0\n")
        for own, given in (({}, {"slice": [1, 2, 5, 3]}), ({"slice": [0, 0, 0, 0]},) * 2, ({"fit": "contain"},) * 2,
                           ({"crop": [0, 0, 8, 4]},) * 2):
            self.assertEqual(self.draw([40, 30], {"atlas": "a.atlas", "frame": "f", "size": [40, 30], **own}),
                             self.draw([40, 30], {"image": "one.png", "size": [40, 30], **given}), own)

    def test_they_are_inputs_in_a_folder_and_a_page_is_a_cause(self) -> None:
        self.write("a.atlas", NEW_DIALECT)
        self.write("b.xml", STARLING)
        self.write("notes.xml", "<notes/>")
        self.succeed("check . --strict")
        self.succeed("test . --update")
        self.assertEqual(self.files("golden"), ["a/far/away.png", "a/half#2.png", "a/half.png", "b/a#2.png", "b/a.png"])
        written = json.loads(self.succeed("thumbnail . --size 4 -o .small/{name}/{sprite}.png --json"))["written"]
        self.assertEqual(len(written), 5 + 3)
        Image.new("RGB", (3, 2), RED).save(self.folder / "two.png")
        status, out, _ = self.attempt("test . --json")
        failed = [test for test in json.loads(out)["tests"] if test["status"] != "passed"]
        self.assertEqual((status, len(failed)), (1, 1))
        self.assertIn("far/away", json.dumps(failed[0]["causes"]))

    def test_every_mistake_has_its_place(self) -> None:
        self.write("a.atlas", "one.png\npma: maybe\na\n  bounds: 0, 0, 1\nb\n  xy: 0, x\n  size: 1, 1\n  rotate: 45\n"
                              "c\n  xy: 0, 0\nd\n  bounds: 0, 0, 99999, 99999\ne\n  bounds: -1, 0, 1e20, 1\n")
        self.fail_with("check a.atlas", 'a.atlas:2:1: "pma"', "a.atlas:4:3: expected 4 numbers", ':6:3: expected a',
                       ':8:3: "rotate"', ':9:1: the region "c" needs', ":11:1: the frame is 99999 x 99999", ":14:3: 1e")
        self.write("a.atlas", NEW_DIALECT.replace("one.png", "lost.png").replace("0, 0, 3, 2", "1, 0, 3, 2"))
        self.fail_with("check a.atlas", 'page "lost.png" is missing', '"far/away" lies outside', "two.png")
        self.write("a.atlas", "one.png\n\n" * 1001)
        self.fail_with("check a.atlas", "a.atlas:2001:1", "limit of 1000")
        self.write("a.atlas", "")
        self.fail_with("check a.atlas", "no frames")
        self.write("a.xml", STARLING.replace(' x="0"', "").replace('"12"', '"far"'))
        self.fail_with("check a.xml", 'a.xml:3:3: a SubTexture needs "x"', 'a.xml:4:3: expected a number in "x"')
        self.write("a.xml", STARLING[:-30])
        self.fail_with("check a.xml", "a.xml:5:", "cut off")
        self.write("a.json", {"textures": [{"frames": [listed("a", 0)]}, {"image": "one.png"}]})
        self.fail_with("check a.json", "/textures/0", 'as "image"', "/textures/1", 'its "frames"')


class Aseprite(AtlasCase):
    def tagged(self, *tags: dict[str, Any]) -> None:
        frames = [listed("f", x, duration=time) for x, time in enumerate((100, 200, 100))]
        self.write("a.json", {"frames": frames, "meta": {"image": "rgb.png", "frameTags": tags}})

    def test_a_tag_follows_its_durations_and_direction(self) -> None:
        films = {"forward": "RGGBRGGBRGGB", "reverse": "BGGRBGGRBGGR", "pingpong": "RGGBGGRGGBGG",
                 "pingpong_reverse": "BGGRGGBGGRGG"}
        self.tagged(*({"name": way, "from": 0, "to": 2, "direction": way} for way in films),
                    {"name": "forward", "from": 1, "to": 1, "direction": "pingpong"})
        for tag, film in {**films, "forward#2": "G" * 12}.items():
            action = {"type": "repeat", "times": "forever", "actions": [{"type": "animate", "tag": tag}]}
            node = {"type": "sprite", "atlas": "a.json", "frame": "f", "actions": [action]}
            pixels = self.succeed("render - --frames 0:12 --format rgba -o -",
                                  {"size": [1, 1], "fps": 10, "nodes": [node]})
            self.assertEqual("".join("RGB"[pixels[at:].index(255)] for at in range(0, 48, 4)), film, tag)

    def test_a_bad_tag_fails_where_it_is_used(self) -> None:
        self.tagged({"name": "long", "from": 1, "to": 3}, {"name": "odd", "from": 0, "to": 1, "direction": "up"})
        self.succeed("check a.json")
        cases: list[tuple[dict[str, Any], list[str]]] = [
            ({"tag": "long"}, ["a.json:1:", "/frameTags/0", "frames 0 to 2"]), ({"tag": "odd"}, ['"direction" "up"']),
            ({"tag": "lung"}, ['did you mean "long"?']), ({"tag": "odd", "fps": 5}, ["not both"]),
            ({"frames": "f*"}, ['needs "fps"'])]
        for keys, phrases in cases:
            self.refuse({"atlas": "a.json", "frame": "f", "actions": [{"type": "animate", **keys}]}, *phrases)

    def test_inner_padding_is_left_out(self) -> None:
        padded = Image.new("RGBA", (7, 6))
        padded.paste(self.picture("two.png"), (2, 2))
        padded.save(self.folder / "a.png")
        frame = {"frame": {"x": 0, "y": 0, "w": 7, "h": 6}, "spriteSourceSize": {"x": 1, "y": 2, "w": 3, "h": 2},
                 "sourceSize": {"w": 6, "h": 5}}
        self.write("a.json", {"frames": {"f": frame}, "meta": {"app": "https://www.aseprite.org/"}})
        self.succeed("render a.json -o f.bmp")
        self.assertEqual(self.draw([6, 5], {"atlas": "a.json", "frame": "f"}).tobytes(), self.upright.tobytes())


class Particles(AtlasCase):
    def test_a_frame_is_shown_as_its_own_picture_is(self) -> None:
        self.write("a.atlas", OLD_DIALECT)
        self.write("e.plist", plistlib.dumps(EMITTER))
        self.upright.save(self.folder / "plain.png")
        for factor in 1, 770:
            node = {"type": "particles", "file": "e.plist", "position": [9, 9], "start_particle_size": 12,
                    "blend_func_source": factor}
            plain = self.draw([60, 20], {**node, "image": "plain.png"}, "--time 1")
            self.assertIsNotNone(plain.getbbox())
            self.assertEqual(self.draw([60, 20], {**node, "atlas": "a.atlas", "frame": "walk_0"}, "--time 1"), plain)
        self.refuse({**node, "atlas": "a.atlas"}, 'needs a "frame"')
        self.refuse({**node, "atlas": "a.atlas", "frame": "walk_1"}, 'did you mean "walk_0"?')

    def births(self, time: float, **keys: Any) -> list[int]:
        """The steps in which the living were born, from how far they have flown."""
        node = {"type": "particles", "file": "e.plist", "image": "rgb.png", "position": [1, 1], **keys}
        row = self.draw([250, 2], node, f"--time {time}").getchannel("A")
        return [round(time * 60) + 1 - x // 2 for x in range(248, 0, -2) if row.getpixel((x, 0)) > 128]

    def test_the_emission_rate_spaces_births_while_the_pool_has_room(self) -> None:
        self.write("e.plist", plistlib.dumps({**EMITTER, "emissionRate": 5}))
        steady = {"keys": [{"time": 0, "value": 5}, {"time": 99, "value": 5}, {"time": 100, "value": 6}]}
        for keys in {}, {"emission_rate": steady}:
            self.assertEqual(self.births(1.5, **keys), list(range(12, 91, 12)))
            self.assertEqual(self.births(10.5, **keys), list(range(516, 631, 12)))
            self.assertEqual(self.births(1.5, max_particles=3, **keys), [12, 24, 36])
            self.assertEqual(len(self.births(5.3, max_particles=3, **keys)), 3)
        self.assertEqual(len(self.births(1_000_000.1)), 10)
        self.assertEqual(self.births(1.5, emission_rate=0, max_particles=4), [30, 60, 90])
        stops = {"keys": [{"time": 0, "value": 5}, {"time": 0.5, "value": 5}, {"time": 0.51, "value": 0}]}
        self.assertEqual(self.births(1.5, emission_rate=stops), [12, 24])

    def test_a_plist_without_its_picture_is_previewed_but_no_scene_shows_it(self) -> None:
        for keys, words in ({}, "has neither"), ({"textureFileName": "lost.png"}, '"lost.png" is missing'):
            self.write("e.plist", plistlib.dumps({**EMITTER, "startParticleSize": 20, **keys}))
            status, _, messages = self.attempt("render e.plist -o e.png")
            self.assertEqual(status, 0)
            self.assertRegex(messages, f"e.plist: warning: .*{words}.*soft dot")
            self.assertGreater(self.picture("e.png").convert("L").getextrema()[1], 200)
            self.fail_with("check e.plist --strict", words)
            self.refuse({"type": "particles", "file": "e.plist"}, words)
