"""Shaders as on Shadertoy: buffers of floats, previous frames, includes, mipmaps and WebGL's GLSL."""
import json
import os
import struct
from typing import Any

from support import BLUE, LIME, RED, Case, next_json

RENDERERS = "--renderer cpu", "--renderer gl"
FLOATS = {"format": "rgba32f", "persist": True}
SCENE = {"size": [1, 1], "passes": [{"type": "shader", "file": "fx/a.frag"}]}


def previous(name: str) -> dict[str, object]:
    return {"texture": name, "previous": True}


class Shaders(Case):
    def toy(self, name: str, body: str, before: str = "", **inputs: object) -> list[dict[str, Any]]:
        self.write(f"{name}.frag", f"{before}\nvoid mainImage(out vec4 c, vec2 p) {{ ivec2 at = ivec2(p); {body} }}")
        return [{"type": "shader", "file": f"{name}.frag", "inputs": inputs}]

    def pixels(self, scene: object, flags: str = "") -> list[tuple[int, ...]]:
        self.write("s.json", scene)
        return list(struct.iter_unpack("4B", self.succeed(f"render s.json -o - --format rgba {flags}")))

    def numbers(self, textures: dict[str, Any], name: str, flags: str = "") -> list[float]:
        """The four of the texture's top-left texel, exactly: each leaves as the bytes of four pixels."""
        body = ("uint bits = floatBitsToUint(texelFetch(iChannel1, ivec2(0, iChannelResolution[1].y - 1.), 0)"
                "[at.x / 4]); c = vec4(bits >> uint(at.x % 4 * 8) & 255u) / 255.;")
        scene = {"size": [16, 1], "textures": textures, "passes": self.toy("show", body, iChannel1={"texture": name})}
        return list(struct.unpack("<4f", bytes(pixel[0] for pixel in self.pixels(scene, flags))))


class Buffers(Shaders):
    def test_numbers_are_stored_as_they_are(self) -> None:
        for texts in (("-3.25", "70000.", ".1", "0."), ("0.", "0.", "1.", "0."), ("-.1", "2049.", "1e-7", "-5.")):
            passes = self.toy("a", f"for (int i = 0; i < at.x + 1; ++i) c = vec4({', '.join(texts)});")
            for name, code in ("rgba32f", "f"), ("rgba16f", "e"):
                expected = [float("inf") if code == "e" and float(text) > 65520
                            else struct.unpack(code, struct.pack(code, float(text)))[0] for text in texts]
                for renderer in RENDERERS:
                    textures = {"a": {"size": [3, 2], "format": name, "passes": passes}}
                    self.assertEqual(self.numbers(textures, "a", renderer), expected, f"{name} {renderer}")

    def test_they_outlast_frames_passes_nodes_and_pixels(self) -> None:
        self.write("same.frag", "vec4 effect(vec2 uv) { return source(uv); }")
        passes = self.toy("a", "c = texelFetch(iChannel0, at, 0) + vec4(-2, 3, .5, 4);")
        dots = [{"type": "circle", "radius": 4, "position": [4, 4], "fill": "red", "blend": blend}
                for blend in ("normal", "add", "overlay")]
        textures = {"a": {"size": [9, 9], **FLOATS, "nodes": dots, "pixels": [{"at": [1, 0], "color": "red"}],
                          "passes": passes + [{"type": "shader", "file": "same.frag"}]}}
        for renderer in RENDERERS:
            self.assertEqual(self.numbers(textures, "a", f"--frame 4 {renderer}"), [-10, 15, 2.5, 20], renderer)

    def test_a_sprite_shows_them_as_colours(self) -> None:
        passes = self.toy("a", "c = vec4(7, -2, uintBitsToFloat(0x7fc00000u + uint(at.x)), 3);")
        for size in 4, 1:
            scene = {"size": [size, size], "background": "blue",
                     "textures": {"a": {"size": [4, 4], **FLOATS, "passes": passes}},
                     "nodes": [{"type": "sprite", "texture": "a", "size": [size, size], "opacity": 0.2}]}
            for renderer in RENDERERS:
                self.assertEqual(self.pixels(scene, renderer)[0], (51, 0, 204, 255))

    def test_a_wave_spreads_as_its_equation_says(self) -> None:
        side, frames = 33, 20
        cells = [(x, y) for y in range(side) for x in range(side)]
        height = {(x, y): max(0, 1 - ((x - 16) ** 2 + (y - 14) ** 2) / 9) for x, y in cells}
        speed = dict.fromkeys(cells, 0.0)
        for _ in range(frames):
            for x, y in cells:
                around = sum(height[(x + i) % side, (y + j) % side] for i, j in ((1, 0), (-1, 0), (0, 1), (0, -1)))
                speed[x, y] += (around - 4 * height[x, y]) / 4
            height = {cell: height[cell] + speed[cell] for cell in cells}
        self.assertLess(height[16, 14], 0, "the middle of the ring")
        self.assertGreater(height[26, 14], 0.1, "its crest")

        near = "#define H(x, y) texelFetch(iChannel1, (at + ivec2(x, y) + 33) % 33, 0).a"
        speeds = self.toy("speed", "c = texelFetch(iChannel0, at, 0) + (H(1, 0) + H(-1, 0) + H(0, 1) + H(0, -1)"
                          " - 4. * H(0, 0)) / 4.;", near, iChannel1=previous("height"))
        heights = self.toy("height", "p -= vec2(16.5, 18.5); c.a = iFrame == 0 ? max(0., 1. - dot(p, p) / 9.) : "
                           "texelFetch(iChannel0, at, 0).a + H(0, 0);", near, iChannel1={"texture": "speed"})
        scene = {"size": [side, side],
                 "textures": {"height": {"size": [side, side], **FLOATS, "passes": heights},
                              "speed": {"size": [side, side], **FLOATS, "passes": speeds}},
                 "passes": self.toy("image", "c = vec4(.5 + 2. * H(0, 0));", near, iChannel1={"texture": "height"})}
        for renderer in RENDERERS:
            for cell, pixel in zip(cells, self.pixels(scene, f"--frame {frames} {renderer}"), strict=True):
                self.assertAlmostEqual(pixel[0], 255 * (0.5 + 2 * height[cell]), delta=0.6, msg=f"{cell} {renderer}")

    def counters(self, **more: object) -> dict[str, Any]:
        """Each adds its own step to the next one's last frame."""
        return {name: {"size": [1, 1], **FLOATS, **more, "passes": self.toy(
            name, f"c = texelFetch(iChannel1, at, 0) + {step}.;", iChannel1=previous(other))}
            for name, other, step in (("a", "b", 1), ("b", "c", 10), ("c", "a", 100))}

    def test_buffers_read_each_others_last_frame(self) -> None:
        for frame, total in (0, 1), (1, 11), (2, 111), (3, 112), (1000, 333 * 111 + 11):
            self.assertEqual(self.numbers(self.counters(), "a", f"--frame {frame}")[0], total)
        self.assertEqual(self.numbers(self.counters(clear=[1]), "a", "--frame 61")[0], 11)
        self.assertEqual(self.numbers(self.counters(freeze=0.04), "a", "--frame 61")[0], 111)
        self.assertEqual(self.numbers(self.counters(background="white"), "a", "--frame 1")[0], 12)

    def test_a_sequence_equals_single_frames_and_takes_no_more_for_each(self) -> None:
        passes = self.toy("image", "c = fract((texture(iChannel1, p) + 7. * texture(iChannel2, p)) / 256.);",
                          iChannel1={"texture": "c"}, iChannel2=previous("a"))
        self.write("s.json", {"size": [1, 1], "textures": self.counters(size=[256, 256]), "passes": passes})
        line = "render s.json -o all/{frame}.bmp --jobs 1 --json --stats --frames 0:"
        few, many = (json.loads(self.attempt(f"{line}{count}")[1])["stats"] for count in (20, 80))
        self.assertLess(many["layers"], 4.2 * few["layers"])
        # To keep each frame would take 189 MB more.
        if "-fsanitize" not in os.environ.get("OFFSTAGE_FLAGS", ""):
            self.assertLess(many["peak_bytes"] - few["peak_bytes"], 100e6)
        for frame in 0, 1, 19:
            self.succeed(f"render s.json --frame {frame} -o one.bmp")
            self.assertEqual(self.read("one.bmp"), self.read(f"all/{frame}.bmp"))

    def test_mistakes_with_previous_frames_are_named(self) -> None:
        def buffer(name: str, source: object) -> dict[str, object]:
            return {"size": [1, 1], "persist": True, "passes": self.toy(name, "c = vec4(1);", iChannel1=source)}
        chain = {f"t{i}": buffer("t", previous(f"t{(i + 1) % 40}")) for i in range(40)}
        for textures, phrase in (
                ({"a": buffer("a", previous("b")), "b": {"size": [1, 1]}}, '"b" has no previous frame without'),
                ({"a": buffer("a", {"image": "x.png", "previous": True})}, 'only a "texture" has a previous frame'),
                ({"a": buffer("a", {"texture": "b"}), "b": buffer("b", {"texture": "a"})}, '"previous": true'),
                (chain, "limit of 32")):
            self.write("s.json", {"size": [1, 1], "textures": textures})
            self.fail_with("check s.json", phrase)

    def test_one_that_persists_keeps_its_size_under_a_scale(self) -> None:
        texture = {"size": [5, 3], "format": "rgba32f", "passes": self.toy("a", "c = iResolution.xyxy;")}
        for keys, width in ({"persist": True}, 5), ({}, 10), ({"persist": True, "fixed": False}, 10):
            scene = {"size": [1, 1], "textures": {"a": texture | keys}}
            self.assertEqual(len(self.pixels(scene, "--scale 2 --texture a")), width * width * 3 // 5)

    def test_a_changing_pixel_is_set_in_every_frame(self) -> None:
        moving = {"at": {"keys": [{"time": 0, "value": [0, 0]}, {"time": 4, "value": [4, 0]}]}, "color": "red"}
        eraser = {"type": "rect", "position": [4, 0], "size": [1, 1], "fill": "blue"}
        for pixel, reds in (moving, [0, 1, 2]), (moving | {"frame": 1}, [1]), ({"at": [4, 0], "color": "red"}, []):
            texture = {"size": [5, 1], "persist": True, "nodes": [eraser], "pixels": [pixel]}
            drawn = self.pixels({"size": [1, 1], "fps": 1, "textures": {"t": texture}}, "--texture t --frame 2")
            self.assertEqual([x for x, color in enumerate(drawn) if color[:3] == RED], reds)


class Language(Shaders):
    def test_mipmaps_average_an_input(self) -> None:
        board = {"size": [8, 8], "format": "rgba32f", "passes": self.toy("board", "c = vec4(at.x % 4 == 0);")}
        self.pixels({"size": [8, 8], "passes": board["passes"]})
        self.succeed("render s.json -o board.png")
        for source in {"texture": "board"}, {"image": "board.png"}:
            for lookup, keys, level in (("textureLod(iChannel1, vec2(.0625), 3.)", {}, 64),
                                        ("textureLod(iChannel1, vec2(.0625), 3.)", {"filter": "linear"}, 255),
                                        ("texture(iChannel1, p - .4375)", {"filter": "mipmap"}, 64),
                                        ("texture(iChannel1, p - .4375) * textureLod(iChannel1, p / 8., 0.)", {}, 255)):
                passes = self.toy("a", f"c = {lookup};", iChannel1=source | keys)
                for renderer in RENDERERS:
                    drawn = self.pixels({"size": [1, 1], "textures": {"board": board}, "passes": passes}, renderer)
                    self.assertAlmostEqual(drawn[0][0], level, delta=1, msg=f"{lookup} {keys} {renderer}")

    def test_what_webgl_compiles_compiles(self) -> None:
        for before, red in (("precision highp float; precision lowp sampler2D;", "HW_PERFORMANCE"),
                            ("#if HW_PERFORMANCE == 1\n#define K 1\n#endif", "K"),
                            ("#define HW_PERFORMANCE 0", "1 - HW_PERFORMANCE"),
                            ("", "packHalf2x16(vec2(1, -2)) == 0xC0003C00u"),
                            ("", "unpackUnorm2x16(65535u).x * unpackSnorm2x16(packSnorm2x16(vec2(1))).y"),
                            ("float packed = 1., row_major = 1.; int dmat2() { return 1; }",
                             "packed * row_major * float(dmat2())"),
                            ("#define dFdy(x) 1", "dFdy(p)"),
                            ("", "gl_MaxFragmentUniformVectors >= 224 && gl_MinProgramTexelOffset <= -8")):
            passes = self.toy("a", f"c.r = float({red});", before)
            self.assertEqual(self.pixels({"size": [1, 1], "passes": passes})[0][:3], RED, red)

    def test_a_renamed_word_keeps_its_name_outside(self) -> None:
        passes = [self.toy("a", "c = packed;", "uniform vec4 packed;")[0] | {"uniforms": {"packed": "lime"}}]
        self.assertEqual(self.pixels({"size": [1, 1], "passes": passes})[0][:3], LIME)
        self.toy("a", "c = packed + row_major;", "uniform vec4 packed;")
        self.fail_with("check s.json", "a.frag:2: `row_major' undeclared")


class Includes(Shaders):
    def setUp(self) -> None:
        super().setUp()
        self.write("s.json", SCENE)
        self.write("fx/a.frag", '// One\n#include "lib/b.glsl" // Two\nvec4 effect(vec2 uv) { return shade(); }\n')
        self.write("fx/lib/b.glsl", '#include "c d.glsl"\r\nvec4 shade() { return vec4(tint, 1); }')
        self.tint("1, 0, 0")

    def tint(self, numbers: str, before: str = "") -> None:
        self.write("fx/lib/c d.glsl", f"{before}\nconst vec3 tint = vec3({numbers}); // \\")

    def test_guards_and_branches_are_obeyed(self) -> None:
        self.tint("0, 0, 1", '#pragma once\n#include "c d.glsl"\n#if 0\n#include "absent.glsl"\n#endif')
        self.write("fx/lib/b.glsl", '#ifndef B\n#define B\n#include "../lib/b.glsl"\n#include "c d.glsl"\n'
                                    '/*\n#include "absent.glsl"\n*/ vec4 shade() { return vec4(tint, 1); }\n#endif')
        self.assertEqual(self.pixels(SCENE)[0][:3], BLUE)

    def test_errors_name_the_file_that_holds_them(self) -> None:
        for before, phrases in (("\nfloat x = nope;", ["fx/lib/c d.glsl:2: `nope' undeclared"]),
                                ("\nvoid main() {}", ["fx/lib/c d.glsl:2: offstage supplies main"]),
                                ("\nuniform float k;", ['fx/lib/c d.glsl:2: "k" has nothing']),
                                ('#include "x"\n#include <y>', ["d.glsl:1: fx/lib/x: ", "d.glsl:2: #include takes"]),
                                ('#include "b.glsl"', ["b.glsl includes fx/lib/c d.glsl includes fx/lib/b.glsl"]),
                                ('#include "none"\n' * 300, ["limit of 256"]),
                                ('#include "long"\n' * 3, ["d.glsl:3: ", "limit of 1000000 bytes"])):
            self.write("fx/lib/long", " " * 400_000)
            self.tint("1", before)
            self.fail_with("check s.json --strict", *phrases)
        self.tint("1")
        self.write("fx/a.frag", '#include "lib/b.glsl"\n\nvec4 effect(vec2 uv) { return nope; }')
        self.fail_with("check s.json", "fx/a.frag:3: ")
        self.write("fx/a.frag", '#include "lib/b.glsl"\nvec4 effect(vec2 uv) { return shade(uv.x); }')
        self.write("fx/lib/b.glsl", "vec4 shade(float x) {\nif (x < 0.) return vec4(1);\n}")
        self.fail_with("render s.json -o a.png", "fx/lib/b.glsl:3: for some pixels")

    def test_the_root_holds_them(self) -> None:
        self.write("secret.glsl", "")
        self.tint("1", '#include "../../secret.glsl"')
        self.fail_with("check s.json --root fx", "secret.glsl", "--root")

    def test_a_change_is_drawn_again_and_blamed(self) -> None:
        line = "render s.json -o out/a.bmp --incremental --json"
        self.succeed(line)
        self.assertEqual(json.loads(self.succeed(line))["written"], [])
        self.succeed("test s.json --update")
        self.tint("0, 1, 0")
        self.succeed(line)
        self.assertEqual(self.color("out/a.bmp"), LIME)
        _, report, _ = self.attempt("test s.json --json")
        self.assertIn("c d.glsl", json.dumps(json.loads(report)["tests"][0]["causes"]))

    def test_they_are_watched(self) -> None:
        watcher = self.start("render s.json -o a.bmp --watch --json")
        next_json(watcher)
        self.tint("0, 0, 1")
        while self.color("a.bmp") != BLUE:
            next_json(watcher)
