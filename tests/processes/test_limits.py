"""What is past a limit is refused within a gibibyte, and the page of limits is true."""
import base64
import gzip
import os
import re
import resource
import struct
import subprocess
import zlib
from typing import Any

from support import PROGRAM, PROJECT, RED, Case, png_of

GIBIBYTE = 1 << 30
# A sanitizer reserves terabytes.
IS_SANITIZED = "-fsanitize" in os.environ.get("OFFSTAGE_FLAGS", "")
HD = [1920, 1080]
SPIN = [{"type": "rotate", "by": 90, "duration": 1000}]


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (GIBIBYTE, GIBIBYTE))


def rect(size: list[int], **keys: Any) -> dict[str, Any]:
    return {"type": "rect", "size": size, "fill": "red", **keys}


def scene(size: list[int], *nodes: dict[str, Any], **keys: Any) -> dict[str, Any]:
    return {"size": size, "nodes": nodes, **keys}


def nest(levels: int, size: list[int], **keys: Any) -> dict[str, Any]:
    return rect(size, children=[nest(levels - 1, size, **keys)], **keys) if levels else rect(size)


def black_png(side: int) -> bytes:
    """A bit for each pixel, so the file is small."""
    rows = zlib.compress(bytes((side // 8 + 1) * side))
    return png_of([b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0), b"IDAT" + rows, b"IEND"])


def stated_limits() -> dict[str, float]:
    rows = re.findall(r"\| ([\d,e]+) \| `(\w+)` \|", (PROJECT / "docs/limits.md").read_text())
    return {name: float(number.replace(",", "")) for number, name in rows}


class Limits(Case):
    def refuse(self, limit: str, content: object, flags: str = "", command: str = "render s.json -o a.png") -> None:
        self.write("s.json", content)
        with open("/dev/zero", "rb") as endless:
            done = subprocess.run([PROGRAM, *f"{command} {flags}".split()], cwd=self.folder, stdin=endless,
                                  capture_output=True, text=True, preexec_fn=None if IS_SANITIZED else limit_memory)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(f"limit of {stated_limits()[limit]:.0f}", done.stderr)

    def test_the_page_has_every_limit_of_the_code(self) -> None:
        in_code = {}
        for name, value in re.findall(r"constexpr \S+ (\w+) = (.*);", (PROJECT / "src/base/limits.hpp").read_text()):
            power = re.fullmatch(r"(?:1|\S+\{1\}) << (\d+)", value)
            in_code[name] = 2.0 ** int(power[1]) if power else float(value.replace("'", ""))
        self.assertIn("side", in_code)
        self.assertEqual(stated_limits(), in_code)

    def test_files_are_refused_before_they_fill_memory(self) -> None:
        self.refuse("piped_bytes", "", command="check -")
        self.refuse("piped_bytes", scene([1, 1]), "--data /dev/zero")
        self.refuse("values", "[" + "0," * 30_000_000 + "0]")
        self.write("rows.csv", "a\n" + "1\n" * 1_000_001)
        self.refuse("results", scene([1, 1], variables={"a": 0}), "--data rows.csv")
        (self.folder / "a.gz").write_bytes(gzip.compress(bytes(1 << 24)) * 65)
        self.refuse("inflated_bytes", scene([1, 1], {"type": "sprite", "image": "a.gz"}))

    def test_a_shaders_long_array_is_refused_before_it_is_compiled(self) -> None:
        self.write("s.json", scene([1, 1], passes=[{"type": "shader", "file": "a.frag"}]))
        shader = "#define MANY 5000\nvec4 effect(vec2 uv) {{\n{} return vec4(0); }}"
        for code, length in (("float a[1000000];", 1_000_000), ("vec2[MANY] a;", 5000),
                             ("const int n = 100, m = n * n; float a, b[m];", 10_000),
                             ("struct S { float a[100]; }; S s[200];", 20_000),
                             ("struct S { float a[100]; } s[300];", 30_000)):
            self.write("a.frag", shader.format(code))
            status, _, message = self.attempt("check s.json")
            self.assertEqual(status, 2, code)
            self.assertIn(f"a.frag:3: an array of {length} elements is over the limit of 4096", message)
        self.write("a.frag", "struct S { float a[100]; }; void f(S s, float b[100]) {}\n"
                   + shader.format("S s; float b[4096];"))
        self.succeed("check s.json")

    def test_a_shaders_arrays_are_added_up(self) -> None:
        self.write("s.json", scene([1, 1], passes=[{"type": "shader", "file": "a.frag"}]))
        for code, numbers in (("vec4 a[4096];", 16_384), ("mat4[600] a;", 9600), ("vec3 a[2000], b, c[1000];", 9000),
                              ("struct S { vec4 a, b[2]; }; S s[1000];", 12_000)):
            self.write("a.frag", f"vec4 effect(vec2 uv) {{\n{code} return vec4(0); }}")
            status, _, message = self.attempt("check s.json")
            self.assertEqual(status, 2, code)
            self.assertIn(f"a.frag:2: arrays with no initialiser hold {numbers} numbers in all, over", message)
        table = ",".join(["vec4(1)"] * 2100)
        self.write("a.frag", f"const vec4 a[2100] = vec4[]({table}); vec4 effect(vec2 uv) {{ return a[0]; }}")
        self.succeed("check s.json")

    def test_pictures_are_added_up_before_any_is_decoded(self) -> None:
        png = black_png(16_000)
        for ending, file in ("png", png), ("png.gz", gzip.compress(png)):
            for n in range(5):
                self.write(f"{n}.{ending}", file)
            sprites = [{"type": "sprite", "image": f"{n}.{ending}"} for n in range(5)]
            self.refuse("scene_picture_pixels", scene([1, 1], *sprites))
            self.refuse("scene_picture_pixels", scene([1, 1], *sprites), command="check s.json")

    def test_pictures_are_added_up_whatever_names_them(self) -> None:
        png = black_png(16_000)
        for name in "a.png", "b.png", "c.png", "d.png":
            (self.folder / name).write_bytes(png)
        speck = {"x": 0, "y": 0, "w": 1, "h": 1}
        self.write("atlas.json", {"frames": {"f": {"frame": speck}}, "meta": {"image": "b.png"}})
        self.write("f.fnt", 'info size=4\ncommon lineHeight=4 base=4\npage id=0 file="c.png"\n'
                            "char id=65 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1 page=0\n")
        self.write("e.plist", "<plist><dict><key>maxParticles</key><real>1</real><key>textureImageData</key>"
                              f"<string>{base64.b64encode(png).decode()}</string></dict></plist>")
        self.refuse("scene_picture_pixels", scene(
            [1, 1], {"type": "sprite", "atlas": "atlas.json", "frame": "f"}, {"type": "particles", "file": "e.plist"},
            {"type": "text", "text": "A", "font": "f.fnt"},
            passes=[{"type": "uv", "map": "a.png", "amount": [0.1, 0.1]}],
            textures={"t": {"size": [1, 1], "image": "d.png"}}))

        self.succeed("render - -o b.png", scene([1, 1]))
        vast = {"frame": speck, "trimmed": True, "spriteSourceSize": speck, "sourceSize": {"w": 16_000, "h": 16_000}}
        self.write("atlas.json", {"frames": dict.fromkeys("abcde", vast), "meta": {"image": "b.png"}})
        self.refuse("scene_picture_pixels",
                    scene([1, 1], *[{"type": "sprite", "atlas": "atlas.json", "frame": name} for name in "abcde"]))

    def test_a_large_picture_counts_once(self) -> None:
        self.write("a.png", black_png(16_000))
        self.succeed("render - -o b.png",
                     scene([1, 1], *[{"type": "sprite", "image": "a.png", "position": [1, 1]}] * 9))

    def test_a_file_that_is_measured_before_it_is_inflated_is_whole(self) -> None:
        self.succeed("render - -o a.bmp", scene([1, 1], background="red"))
        (self.folder / "a.gz").write_bytes(gzip.compress(self.read("a.bmp")) + gzip.compress(bytes(1 << 24)) * 9)
        self.succeed("thumbnail a.gz --size 1 -o b.bmp")
        self.assertEqual(self.color("b.bmp"), RED)

    def test_textures_and_layers_are_refused_before_they_are_allocated(self) -> None:
        big = [4096, 4096]
        self.refuse("texture_bytes", scene(big, nest(70, big, isolate=True)))
        self.refuse("texture_bytes", scene(big, nest(70, big, isolate=True)), command="check s.json")
        self.refuse("texture_bytes", scene(big, nest(70, big, clip=True, radius=9)))
        # Each half is within the limit.
        textures = {f"t{n}": {"size": big, "nodes": [rect([n + 1, 1])]} for n in range(40)}
        sprites = [{"type": "sprite", "texture": name} for name in textures]
        self.refuse("texture_bytes", scene(big, *sprites, nest(40, big, isolate=True), textures=textures))
        moving = {"t": {"size": big, "nodes": [rect([9, 9], actions=SPIN)]}}
        self.refuse("texture_bytes", scene([9, 9], {"type": "sprite", "texture": "t"}, textures=moving,
                                           passes=[{"type": "trail", "frames": 99}]), "--frame 99")

    def test_products_of_limits_are_refused_before_they_are_drawn(self) -> None:
        for over_time in {"type": "trail", "frames": 4096}, {"type": "motion_blur", "samples": 4096}:
            self.refuse("pixels_painted", scene(HD, rect(HD, actions=SPIN), passes=[over_time]), "--frame 5000")
        self.refuse("pixels_painted", scene(HD, *[rect(HD, opacity=0.5)] * 5000))
        persisting = {"t": {"size": HD, "persist": True, "nodes": [rect([9, 9], actions=SPIN)]}}
        self.refuse("pixels_replayed", scene(HD, {"type": "sprite", "texture": "t"}, textures=persisting),
                    "--frame 50000")
        zigzag = [[n % 1920, n % 2 * 1080] for n in range(30_000)]
        self.refuse("edge_rows", scene(HD, {"type": "polyline", "points": zigzag, "stroke": {"color": "red"}}))
        emitter: dict[str, object] = {"type": "particles", "draw": "ribbon", "duration": -1, "particle_lifespan": 1}
        self.refuse("particles_painted", scene([9, 9], *[emitter | {"max_particles": 50_000}] * 50), "--frame 60")
        curving = emitter | {"max_particles": 500, "particle_lifespan": 1e6, "radial_acceleration": 1}
        self.refuse("particle_steps", scene([9, 9], curving), "--frame 10000000")

    def test_work_that_bounds_do_not_show_is_weighed(self) -> None:
        specks = rect([4, 4]), rect([4, 4], position=[1916, 1076])
        self.refuse("pixels_painted", scene(HD, *specks, passes=[{"type": "motion_blur", "samples": 4000}]))
        self.refuse("pixels_painted", scene(HD, rect(HD, passes=[{"type": "blur", "sigma": 10}] * 400)))
        self.refuse("pixels_painted", scene(HD, rect(HD, passes=[{"type": "shadow", "sigma": 20}] * 200)))
        for count, dash in (1, 0.001), (100, 0.5):
            ring = {"type": "circle", "radius": 300, "position": [900, 500],
                    "stroke": {"color": "red", "width": 1e6, "dash": [dash, dash]}}
            self.refuse("pixels_painted", scene(HD, *[ring] * count))
        away = {"type": "polyline", "points": [[-9 - n, n % 7] for n in range(60_000)], "stroke": {"color": "red"}}
        for over_time in {"type": "trail", "frames": 4096}, {"type": "motion_blur", "samples": 4096}:
            self.refuse("points_painted", scene([9, 9], away, passes=[over_time]), "--frame 5000")
        crowd = {"t": {"size": [9, 9], "persist": True, "nodes": [rect([1, 1], position=[99, 0], actions=SPIN)] * 999}}
        self.refuse("pixels_replayed", scene([9, 9], {"type": "sprite", "texture": "t"}, textures=crowd),
                    "--frame 99000")

    def test_heavy_scenes_that_people_make_are_within_the_limits(self) -> None:
        grid = {"type": "path", "d": "M0 0H1920V1080H0Z", "stroke": {"color": "red", "width": 2, "dash": [2, 2]}}
        road = {"type": "path", "d": "M-900000 500H900000", "stroke": {"color": "red", "width": 200, "dash": [2, 2]}}
        glow = rect(HD, passes=[{"type": "shadow", "sigma": 1000}, {"type": "blur", "sigma": 1000}] * 2)
        blurs = [{"type": "blur", "sigma": 9}] * 500
        self.succeed("check -", scene(HD, *[grid] * 1000, road, *[glow] * 20, passes=blurs))

    def test_what_is_huge_but_out_of_view_is_drawn(self) -> None:
        away = [rect(HD, position=[9000, 0], isolate=True)] * 5000
        blot = {"type": "path", "d": "M0 0C99 0 0 99 99 99",
                "stroke": {"color": "red", "width": 1e9, "join": "round", "cap": "round"}}
        self.succeed("render - -o a.bmp", scene(HD, *away, blot))
        self.assertEqual(self.color("a.bmp"), RED)
