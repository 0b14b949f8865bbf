"""A machine that fails. No test needs privileges, and each holds for root too."""
import ctypes
import json
import os
import resource
import subprocess

from support import BLUE, LIME, PROGRAM, RED, Case, ending_of, plain, showing

MIB = 1 << 20
ROWS = 120
BUSY = {"size": [300, 200], "background": "white", "fps": 3, "duration": 1, "nodes": [
    {"type": "text", "text": "Words that wrap", "width": 150, "font_size": 40},
    {"type": "circle", "radius": 60, "position": [200, 100], "fill": "red",
     "passes": [{"type": "blur", "sigma": 4}, {"type": "shader", "file": "swap.frag"}]}]}


def obey_permissions() -> None:
    """Takes away root's right to pass over them. For others it fails, and is not needed."""
    capbset_drop, dac_override, dac_read_search = 24, 1, 2
    for capability in dac_override, dac_read_search:
        ctypes.CDLL(None).prctl(capbset_drop, ctypes.c_ulong(capability), 0, 0, 0)


class Faults(Case):
    def under(self, line: str, limits: dict[int, int] | None = None, **variables: str) -> tuple[int, bytes, str]:
        """Runs with those limits, and with those environment variables; an empty one is removed."""
        def confine() -> None:
            obey_permissions()
            for kind, most in (limits or {}).items():
                resource.setrlimit(kind, (most, most))
        environment = {name: value for name, value in {**os.environ, **variables}.items() if value}
        done = subprocess.run([PROGRAM, *line.split()], cwd=self.folder, env=environment, preexec_fn=confine,
                              stdin=subprocess.DEVNULL, capture_output=True)
        return done.returncode, done.stdout, done.stderr.decode()

    def files(self, folder: str) -> dict[str, bytes]:
        top = self.folder / folder
        return {str(file.relative_to(top)): file.read_bytes() for file in top.rglob("*")
                if file.is_file() and ".offstage" not in file.parts}

    def write_rows(self, name: str, green: int) -> None:
        self.write(name, "color\n" + "".join(f"#00{green:02x}{n:02x}\n" for n in range(ROWS)))

    def write_busy_scene(self) -> None:
        self.write("s.json", BUSY)
        self.write("swap.frag", "vec4 effect(vec2 uv) { return source(uv).bgra; }")

    def expect_nothing_written(self, cause: str, limits: dict[int, int], mode: int) -> None:
        """Each command that writes fails and leaves the earlier file, and does its work once it can."""
        lines = ["render s.json -o out/a.png", "render s.json -o out/a.gif", "render s.json -o out/a.apng",
                 "render s.json -o out/a.jpg --incremental", "thumbnail s.json --size 9 -o out/b.bmp",
                 "sheet s.json -o out/sheet.png", "test s.json --golden out --update",
                 "test s.json --golden out --junit out/junit.xml --report out/report.html"]
        self.write("s.json", plain("red", 64))
        for line in lines:
            self.succeed(line)
        before = self.files("out")
        self.write("s.json", plain("blue", 64))
        (self.folder / "out").chmod(mode)
        for line in lines:
            status, out, err = self.under(f"{line} --json", limits)
            self.assertEqual(status, 3, line)
            self.assertRegex(err, f"out/.*: cannot write: {cause}")
            self.assertIn(cause, json.loads(out)["errors"][0]["message"])
            self.assertEqual(self.files("out"), before, line)
        (self.folder / "out").chmod(0o755)
        for line in lines:
            self.succeed(line)
        self.assertEqual([name for name in before if self.read(f"out/{name}") == before[name]
                          and not name.endswith((".xml", ".html"))], [])

    def test_a_disk_that_fills_in_the_middle_of_a_file(self) -> None:
        self.expect_nothing_written("File too large", {resource.RLIMIT_FSIZE: 40}, 0o755)

    def test_an_unwritable_folder(self) -> None:
        self.expect_nothing_written("Permission denied", {}, 0o555)

    def kill_once_it_changes(self, line: str, name: str) -> None:
        before = self.read(name)
        child = self.start(line)
        while self.read(name) == before and child.poll() is None:
            pass
        child.kill()
        child.wait()

    def expect_each_from(self, folder: str, *versions: dict[str, bytes]) -> None:
        # A kill between the two calls that replace a file leaves a whole one under a hidden name.
        files = {name: content for name, content in self.files(folder).items() if not name.endswith(".part")}
        self.assertEqual(files.keys(), versions[0].keys())
        self.assertEqual([name for name in files if all(files[name] != each[name] for each in versions)], [])

    def test_a_killed_batch_leaves_whole_files_and_skips_no_stale_one(self) -> None:
        self.write("s.json", plain("red", 64))
        line = "render s.json --data t.csv --incremental --jobs 3 -o {}/{{row}}.png"
        for green, folder in (2, "new"), (1, "out"):
            self.write_rows("t.csv", green)
            self.succeed(line.format(folder))
        old, new = self.files("out"), self.files("new")
        for green, wanted in (1, old), (2, new):
            self.write_rows("t.csv", 2)
            self.kill_once_it_changes(line.format("out"), "out/9.png")
            self.expect_each_from("out", old, new)
            self.write_rows("t.csv", green)
            self.succeed(line.format("out"))
            self.expect_each_from("out", wanted)

    def test_a_killed_update_loses_no_golden(self) -> None:
        self.write("s.json", plain("red", 64))
        line = "test s.json --data t.csv --update --prune --jobs 3 --golden"
        for green, folder in (1, "kept"), (2, "new"):
            self.write_rows("t.csv", green)
            self.succeed(f"{line} {folder}")
        old, new = self.files("kept"), self.files("new")
        self.kill_once_it_changes(f"{line} kept", "kept/s/9.png")
        self.expect_each_from("kept", old, new)
        self.succeed(f"{line} kept")
        self.expect_each_from("kept", new)

    def test_two_runs_into_one_folder(self) -> None:
        self.write("s.json", plain("red", 64))
        line = "render s.json --data {}.csv --incremental --jobs 2 -o {}/{{row}}.png"
        for green, name in enumerate("ab"):
            self.write_rows(f"{name}.csv", green)
            self.succeed(line.format(name, name))
        for child in [self.start(line.format(name, "out")) for name in "abab"]:
            self.assertEqual(ending_of(child), (0, b""))
        self.expect_each_from("out", self.files("a"), self.files("b"))
        for name in "ab":
            self.succeed(line.format(name, "out"))
            self.expect_each_from("out", self.files(name))

    def test_an_input_that_changes_during_a_run(self) -> None:
        # The first output is a pipe, which holds the run between its checking of b.json and its drawing.
        self.write("a.json", plain("red", 400))
        self.write("b.json", showing("p.bmp"))
        (self.folder / "out").mkdir()
        os.mkfifo(self.folder / "out/a.bmp")
        for flags in "", "--incremental":
            self.succeed("render - -o p.bmp", plain("lime"))
            self.succeed(f"render b.json -o out/{{name}}.bmp {flags}")
            self.succeed("render - -o p.bmp", plain("red"))
            child = self.start(f"render a.json b.json --jobs 1 -o out/{{name}}.bmp {flags}")
            with open(self.folder / "out/a.bmp", "rb") as pipe:
                self.succeed("render - -o p.bmp", plain("blue"))
                pipe.read()
            self.assertEqual(ending_of(child), (2, b"b.json: it or one of its files changed during the run\n"))
            self.assertEqual(self.color("out/b.bmp"), LIME)
        for name, color in ("red", RED), ("blue", BLUE):
            self.succeed("render - -o p.bmp", plain(name))
            self.succeed("render b.json -o out/{name}.bmp --incremental")
            self.assertEqual(self.color("out/b.bmp"), color)

    def expect_right_or_refused(self, flags: str, settings: list[dict[int, int]]) -> None:
        """The first setting is too tight, and the last is not."""
        if self.under("--version", {resource.RLIMIT_AS: 4096 * MIB})[0] != 0:
            self.skipTest("a sanitizer does not start under a limit on memory")
        self.write_busy_scene()
        self.succeed(f"render s.json {flags}")
        right = self.files("out")
        statuses = []
        for limits in settings:
            for name in self.files("out"):
                (self.folder / "out" / name).unlink()
            status, out, err = self.under(f"render s.json {flags} --json", limits)
            statuses.append(status)
            self.assertIn(status, (0, 3), (limits, err))
            self.assertEqual(bool(json.loads(out)["errors"]), status == 3)
            self.assertRegex(err, "memory" if status == 3 else "^$")
            made = self.files("out")
            self.assertTrue(made == right if status == 0 else made.items() <= right.items(), limits)
        self.assertEqual((statuses[0], statuses[-1]), (3, 0))

    def test_memory_runs_out_for_one_picture(self) -> None:
        sizes = [*range(40, 600, 40), 2000]
        self.expect_right_or_refused("-o out/a.png", [{resource.RLIMIT_AS: size * MIB} for size in sizes])

    def test_memory_runs_out_for_workers(self) -> None:
        settings = [{resource.RLIMIT_DATA: size * MIB} for size in range(20, 160, 20)]
        settings += [{resource.RLIMIT_AS: size * MIB} for size in [*range(300, 600, 50), 2000]]
        self.expect_right_or_refused("--jobs 3 -o out/{frame}.jpg", settings)

    def test_threads_cannot_start(self) -> None:
        # Each thread's stack is as large as that limit, so each step has room for one more.
        settings = [{resource.RLIMIT_STACK: 1024 * MIB, resource.RLIMIT_AS: (800 + 1024 * n) * MIB} for n in range(6)]
        if resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
            self.skipTest("the limit on stacks cannot be raised")
        for flags in "-o out/0.png", "--jobs 3 -o out/{frame}.png":
            self.expect_right_or_refused(flags, settings)

    def test_a_home_that_is_read_only_or_absent(self) -> None:
        self.write_busy_scene()
        self.succeed("render s.json -o right.png")
        (self.folder / "home").mkdir(0o555)
        for home in str(self.folder / "home"), str(self.folder / "gone"), "":
            self.assertEqual(self.under("render s.json -o - --format png", HOME=home, XDG_CACHE_HOME="",
                                        MESA_SHADER_CACHE_DIR=""), (0, self.read("right.png"), ""))
        self.assertFalse((self.folder / "gone").exists())

    def test_other_libraries_settings_change_no_byte(self) -> None:
        self.write("s.json", {"size": [90, 20], "nodes": [{"type": "text", "text": "AVATAR fit"}]})
        line = "render s.json -o - --format jpg"
        self.assertEqual(self.under(line, TJ_PROGRESSIVE="1", TJ_RESTART="1", HB_SHAPER_LIST="fallback"),
                         (0, self.succeed(line), ""))
