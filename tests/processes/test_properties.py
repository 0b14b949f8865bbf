"""What holds for any scene. SCENES in the environment asks for more of them."""
import json
import os
import re

from random_scene import MAP, SHADER, SIDE, Maker
from support import Case

COUNT = int(os.environ.get("SCENES", "24"))
FRAMES = 8


class Properties(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("in/wave.frag", SHADER)
        self.write("m.tmx", MAP.replace("p.png", "in/p.png"))
        self.succeed("render - -o in/p.png", {"size": [9, 7], "background": "#08f8", "nodes": [
            {"type": "circle", "radius": 6, "fill": "gold"}]})
        self.names = [f"{seed:04}" for seed in range(COUNT)]
        for name in self.names:
            self.write(f"in/{name}.json", Maker(int(name)).scene())

    def test_the_scenes_hold_every_kind_of_node_and_pass(self) -> None:
        reference = self.succeed("schema --format markdown").decode()
        kinds = {title.lower().replace(" ", "_") for title in re.findall(r"^## (.+) (?:node|pass)$", reference, re.M)}
        used = set(re.findall(r'"type": "(\w+)"', "".join(self.read(f"in/{n}.json").decode() for n in self.names)))
        self.assertIn("motion_blur", kinds)
        self.assertEqual(kinds - used, set())

    def test_a_frame_has_the_same_bytes_however_it_is_reached(self) -> None:
        def render(folder: str, inputs: str, flags: str) -> None:
            status, _, err = self.attempt(f"render {inputs} -o {folder}/{{name}}@{{frame}}.png {flags}")
            self.assertEqual(status, 0, err)

        render("sequence", "in", "--jobs 1")
        render("jobs", " ".join(f"in/{name}.json" for name in reversed(self.names)), "--jobs 3")
        for index, name in enumerate(self.names):
            render("alone", f"in/{name}.json", f"--frame {FRAMES - 1 - index % 4}")
        requests = [{"scene": f"in/{name}.json", "frame": frame, "output": f"served/{name}@{frame}.png"}
                    for name in self.names for frame in (6, 2, 7, 0)]
        self.succeed("serve --jobs 2", "".join(json.dumps(request) + "\n" for request in requests))

        for folder, each in ("jobs", FRAMES), ("alone", 1), ("served", 4):
            files = sorted(os.listdir(self.folder / folder))
            self.assertEqual(len(files), COUNT * each)
            self.assertEqual([f for f in files if self.read(f"{folder}/{f}") != self.read(f"sequence/{f}")], [], folder)
        different = {file.read_bytes() for file in (self.folder / "sequence").iterdir()}
        self.assertGreater(len(different), COUNT * FRAMES * 0.8)

    def test_lossless_files_read_back_as_they_were_drawn(self) -> None:
        for scale in 0.03, 1.3:
            folders = []
            for index, flags in enumerate(["png", "png --compression small", "bmp", "tga"]):
                folders.append(f"{scale}/{index}")
                status, _, err = self.attempt(f"render in --frame 1 --scale {scale} -o {folders[-1]}/{{name}}.{flags}")
                self.assertEqual(status, 0, err)
            status, drawn, _ = self.attempt(f"render in --frame 1 --scale {scale} -o - --format rgba")
            self.assertEqual((status, len(drawn)), (0, COUNT * round(SIDE * scale) ** 2 * 4))
            for folder in folders:
                self.assertTrue(self.succeed(f"thumbnail {folder} --size 99 -o - --format rgba") == drawn, folder)
