"""What is past a limit is refused within a gibibyte, and the page of limits is true."""
import gzip
import os
import re
import resource
import subprocess
from typing import Any

from support import PROGRAM, PROJECT, RED, Case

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

    def test_what_is_huge_but_out_of_view_is_drawn(self) -> None:
        away = [rect(HD, position=[9000, 0], isolate=True)] * 5000
        blot = {"type": "path", "d": "M0 0C99 0 0 99 99 99",
                "stroke": {"color": "red", "width": 1e9, "join": "round", "cap": "round"}}
        self.succeed("render - -o a.bmp", scene(HD, *away, blot))
        self.assertEqual(self.color("a.bmp"), RED)
