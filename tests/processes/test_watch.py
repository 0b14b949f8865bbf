"""render --watch, with a line of --json as the sign of each drawing."""
import shutil
import signal
import subprocess
from typing import Any, Callable

from support import BLUE, LIME, RAMP, RED, Case, ending_of, next_json, plain, showing


def report_when(watcher: "subprocess.Popen[bytes]", holds: Callable[[Any], object]) -> Any:
    """A save may be seen half done, so other reports may come first."""
    while not holds(report := next_json(watcher)):
        pass
    return report


class Watch(Case):
    def await_color(self, watcher: "subprocess.Popen[bytes]", name: str, color: tuple[int, ...]) -> None:
        report_when(watcher, lambda report: name in report["written"] and self.color(name) == color)

    def test_it_follows_a_scene_through_errors_and_renames(self) -> None:
        watcher = self.start("render s.json -o a.bmp --watch --json")
        self.assertIn("cannot read", next_json(watcher)["errors"][0]["message"])
        self.write("s.json", plain("red"))
        self.await_color(watcher, "a.bmp", RED)
        self.write("s.json", "{nonsense")
        report_when(watcher, lambda report: report["errors"])
        self.assertEqual(self.color("a.bmp"), RED)
        for name, color in ("lime", LIME), ("blue", BLUE):
            self.write("draft", plain(name))
            (self.folder / "draft").rename(self.folder / "s.json")
            self.await_color(watcher, "a.bmp", color)

    def test_it_follows_tables_and_pictures_that_are_not_there_yet(self) -> None:
        self.write("s.json", {**showing("{{art}}"), "variables": {"art": None}})
        self.write("t.csv", "art\nart/a.bmp\n")
        watcher = self.start("render s.json --data t.csv -o a.bmp --watch --json")
        self.assertTrue(next_json(watcher)["errors"])
        self.succeed("render - -o art/b.bmp", plain("blue"))
        for name, color in ("red", RED), ("lime", LIME):
            self.succeed("render - -o art/a.bmp", plain(name))
            self.await_color(watcher, "a.bmp", color)
        self.write("t.csv", "art\nart/b.bmp\n")
        self.await_color(watcher, "a.bmp", BLUE)

    def test_it_finds_the_sheet_of_an_atlas_when_it_comes(self) -> None:
        frame = {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}
        self.write("ui.json", {"frames": {"a": frame}, "meta": {"image": "x.png"}})
        watcher = self.start("render ui.json -o {sprite}.bmp --watch --json")
        self.assertTrue(next_json(watcher)["errors"])
        self.succeed("render - -o x.png", plain("red"))
        self.await_color(watcher, "a.bmp", RED)

    def test_a_folder_gains_and_loses_scenes_and_outputs_set_nothing_off(self) -> None:
        self.write("in/a.json", plain("red"))
        self.write("new/b.json", plain("blue"))
        watcher = self.start("render in -o in/out/{name}.bmp --watch --json")
        self.assertEqual(next_json(watcher)["written"], ["in/out/a.bmp"])
        # A second watcher is the clock: the first has had as many chances to draw again.
        self.write("clock.json", plain("red"))
        clock = self.start("render clock.json -o clock.bmp --watch --json")
        for name, color in ("lime", LIME), ("blue", BLUE), ("red", RED):
            self.write("clock.json", plain(name))
            self.await_color(clock, "clock.bmp", color)
        (self.folder / "new").rename(self.folder / "in/new")
        self.assertEqual(next_json(watcher)["written"], ["in/out/a.bmp", "in/out/b.bmp"])
        shutil.rmtree(self.folder / "in/new")
        report_when(watcher, lambda report: report["written"] == ["in/out/a.bmp"])

    def test_a_signal_ends_it_cleanly_at_rest_or_at_work(self) -> None:
        self.write("s.json", plain("red"))
        for number in signal.SIGINT, signal.SIGTERM:
            watcher = self.start("render s.json -o a.bmp --watch --json")
            next_json(watcher)
            watcher.send_signal(number)
            self.assertEqual((watcher.communicate(), watcher.returncode), ((b"", b""), 0))
        self.write("s.json", RAMP)
        watcher = self.start("render s.json --frames 0:50000 -o {frame}.bmp --watch")
        while not (self.folder / "0.bmp").exists():
            self.assertIsNone(watcher.poll())
        watcher.send_signal(signal.SIGINT)
        self.assertEqual(ending_of(watcher), (0, b""))
        self.assertFalse((self.folder / "49999.bmp").exists())
