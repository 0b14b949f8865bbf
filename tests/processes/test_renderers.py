"""Which renderer draws, and what of the machine a picture depends on."""
import ctypes
import json
import os
import shutil
import subprocess
import zlib
from pathlib import Path
from typing import Any

from support import PROGRAM, PROJECT, RED, Case, plain, png_of, showing

SWAPPED = {**plain("blue"), "passes": [{"type": "shader", "file": "swap.frag"}]}
RECORD = b"ofST\x02"


def chunks_of(png: bytes) -> list[bytes]:
    chunks, at = [], 8
    while at < len(png):
        size = int.from_bytes(png[at:at + 4], "big")
        chunks.append(png[at + 4:at + 8 + size])
        at += size + 12
    return chunks


class Renderers(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("s.json", plain("red"))
        self.write("shaded.json", SWAPPED)
        self.write("swap.frag", "vec4 effect(vec2 uv) { return source(uv).bgra; }")

    def under(self, line: str, stdin: str = "", **variables: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([PROGRAM, *line.split()], cwd=self.folder, env={**os.environ, **variables}, input=stdin,
                              capture_output=True, text=True)

    def without_gl(self, line: str, stdin: str = "") -> "subprocess.CompletedProcess[str]":
        for name in "libEGL.so.1", "libOSMesa.so.8":
            self.write(f"lib/{name}", "")
        return self.under(line, stdin, LD_LIBRARY_PATH=str(self.folder / "lib"))

    def another_build(self, soname: str) -> dict[str, str]:
        """Variables under which the loader finds a copy with other bytes."""
        ctypes.CDLL(soname)
        installed = next(word for word in Path("/proc/self/maps").read_text().split() if soname in word)
        self.write(f"{soname}.d/{soname}", Path(installed).read_bytes() + b"another build")
        return {"LD_LIBRARY_PATH": f"{self.folder / soname}.d:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":")}

    def record_in(self, golden: str) -> Any:
        chunk = next(each for each in chunks_of(self.read(golden)) if each.startswith(RECORD))
        return json.loads(zlib.decompress(chunk[len(RECORD):]))

    def failure_of(self, scene: str) -> Any:
        status, out, _ = self.attempt(f"test {scene} --json")
        self.assertEqual(status, 1)
        return json.loads(out)["tests"][0]

    def test_every_example_with_no_shader_needs_no_gl(self) -> None:
        scenes = [path for path in (PROJECT / "scenes").glob("*.json") if '"shader"' not in path.read_text()]
        self.assertGreater(len(scenes), 15)
        done = self.without_gl(f"test {' '.join(map(str, scenes))}")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_what_needs_gl_says_what_to_install_and_writes_nothing(self) -> None:
        for line in ("render shaded.json -o a.png", "test shaded.json --update", "render s.json -o a.png --renderer gl",
                     "render s.json -o a.png --device software", "serve --renderer gl", "doctor --backend egl"):
            done = self.without_gl(line)
            self.assertEqual(done.returncode, 3, line)
            self.assertIn("libegl1", done.stderr)
        self.assertEqual([name for name in self.files(".") if name.endswith(".png")], [])

    def test_serve_needs_gl_only_for_a_shader(self) -> None:
        lines = [json.dumps({"id": 1, "scene": name, "output": "a.bmp"}) for name in ("shaded.json", "s.json")]
        replies = [json.loads(line) for line in self.without_gl("serve --jobs 1", "\n".join(lines)).stdout.splitlines()]
        self.assertEqual([reply.get("status") for reply in replies], [3, None])
        self.assertEqual(self.color("a.bmp"), RED)

    def test_doctor_says_what_is_unavailable(self) -> None:
        done = self.without_gl("doctor")
        self.assertEqual(done.returncode, 0)
        self.assertRegex(done.stdout, "(?s)shader passes are unavailable.*libegl1")
        report = json.loads(self.without_gl("doctor --json").stdout)
        self.assertEqual((report["backend"], report["devices"]), (None, []))

    def test_doctor_lists_the_devices_that_can_be_chosen(self) -> None:
        devices = json.loads(self.succeed("doctor --json"))["devices"]
        software = next(device["index"] for device in devices if device["name"] == "software")
        self.assertTrue(json.loads(self.succeed(f"doctor --json --device {software}"))["software"])

    def test_software_is_software_whatever_mesa_is_told(self) -> None:
        done = self.under("doctor --json --device software", GALLIUM_DRIVER="d3d12", LIBGL_ALWAYS_SOFTWARE="false")
        self.assertTrue(json.loads(done.stdout)["software"])

    def test_a_gpu_reads_back_the_same_pixels(self) -> None:
        line = f"render {PROJECT}/scenes/formats.json --frames 0:3 --backend egl -o {{}}/{{{{frame}}}}.png"
        self.succeed(line.format("software"))
        disguise = {"force_gl_renderer": "FakeGPU", "LIBGL_ALWAYS_SOFTWARE": "true"}
        self.assertIn("FakeGPU, on a GPU", self.under("doctor --device gpu", **disguise).stdout)
        self.assertEqual(self.under(line.format("gpu") + " --device gpu", **disguise).returncode, 0)
        for frame in range(3):
            self.assertEqual(self.read(f"gpu/{frame}.png"), self.read(f"software/{frame}.png"))

    def test_incremental_depends_on_the_driver_only_where_gl_drew(self) -> None:
        def drawn(flags: str = "", **variables: str) -> Any:
            line = f"render s.json shaded.json -o out/{{name}}.png --incremental --json {flags}"
            return [Path(name).stem for name in json.loads(self.under(line, **variables).stdout)["written"]]
        both = ["s", "shaded"]
        self.assertEqual([drawn(), drawn()], [both, []])
        self.assertEqual(drawn(**self.another_build("libEGL_mesa.so.0")), ["shaded"])
        self.assertEqual([drawn(), drawn(GALLIUM_DRIVER="softpipe")], [["shaded"], ["shaded"]])
        self.assertEqual([drawn("--renderer gl"), drawn("--renderer gl", GALLIUM_DRIVER="softpipe")], [both, both])
        self.assertEqual([drawn(), drawn(**self.another_build("libharfbuzz.so.0"))], [both, both])

    def test_a_golden_records_the_libraries_and_the_driver_that_it_used(self) -> None:
        for ending in "jpg", "webp":
            self.succeed(f"render s.json -o p.{ending}")
            self.write(f"{ending}.json", showing(f"p.{ending}"))
        self.write("text.json", {"size": [40, 20], "nodes": [{"type": "text", "text": "שלום"}]})
        self.attempt("test . --update")
        expected = {"s": [], "shaded": [], "jpg": ["libjpeg-turbo"], "webp": ["libwebp"],
                    "text": ["FriBidi", "HarfBuzz", "Pango"]}
        for name, libraries in expected.items():
            record = self.record_in(f"golden/{name}.png")
            self.assertEqual(list(record.get("libraries", {})), libraries)
            self.assertEqual(bool(record["driver"]), name == "shaded")
            for version in record.get("libraries", {}).values():
                self.assertRegex(version, r"^\d+(\.\d+)+$")

    def test_a_failure_names_a_library_that_changed(self) -> None:
        self.write("t.json", {"size": [40, 20], "nodes": [{"type": "text", "text": "a"}]})
        self.succeed("test t.json --update")
        record = self.record_in("golden/t.png")
        now, record["libraries"]["HarfBuzz"] = record["libraries"]["HarfBuzz"], "1.2.3"
        older = RECORD + zlib.compress(json.dumps(record).encode())
        chunks = chunks_of(self.read("golden/t.png"))
        self.write("golden/t.png", png_of([older if chunk.startswith(RECORD) else chunk for chunk in chunks]))
        self.write("t.json", {"size": [40, 20], "nodes": [{"type": "text", "text": "b"}]})
        self.assertEqual(self.failure_of("t.json")["causes"],
                         [{"kind": "library", "name": "HarfBuzz", "detail": f"was 1.2.3; it is now {now}"}])

    def test_a_golden_of_release_0_2_opens_and_names_its_causes(self) -> None:
        shutil.copytree(Path(__file__).parent / "release-0.2", self.folder / "old")
        failure = self.failure_of("old")
        self.assertEqual(failure["nodes"], [])
        self.assertEqual([cause["kind"] for cause in failure["causes"]], ["driver", "program"])
        self.assertTrue(failure["causes"][1]["detail"].startswith("was 0.2.0"))
        self.succeed("test old --max-delta 64")
        self.write("old/badge.json", self.read("old/badge.json").replace(b"tomato", b"teal"))
        self.assertEqual(self.failure_of("old")["nodes"], ["dot"])
