"""Reads stay in the project, or in --root, in every way that a file can be named."""
import json
import plistlib
from typing import Any

from support import RED, Case, foreign_png, plain, showing

REFUSAL = 'outside the root "site"'


def holding(**node: Any) -> dict[str, Any]:
    return {"size": [1, 1], "nodes": [node]}


def atlas_of(image: str) -> dict[str, Any]:
    return {"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": image}}


class Root(Case):
    def setUp(self) -> None:
        super().setUp()
        for folder in "site", "site-other":
            self.write(f"{folder}/s.json", plain("red"))
            self.succeed(f"render {folder}/s.json -o {folder}/{folder}.png")
        self.write("site-other/rows.csv", "color\nblue\n")
        self.write("site-other/values.json", {"color": "blue"})

    def refuse(self, *lines: str) -> None:
        """Each is refused in the same words once the outside folder is gone."""
        outcomes = [self.attempt(line + " --root site") for line in lines]
        (self.folder / "site-other").rename(self.folder / "away")
        for line, outcome in zip(lines, outcomes):
            self.assertEqual(outcome[0], 2, line)
            self.assertIn(REFUSAL, outcome[2], line)
            self.assertEqual(self.attempt(line + " --root site"), outcome, line)
        (self.folder / "away").rename(self.folder / "site-other")

    def test_paths_that_lead_outside(self) -> None:
        self.link("site/link.png", "../site-other/site-other.png")
        self.link("site/out", "../site-other")
        names = ["link.png", "out/site-other.png", "../site-other/site-other.png", "../site-other/site-othr.png",
                 str(self.folder / "site-other/site-other.png"), "out/../site/site.png", "gone/../../site-other/a.png"]
        for number, name in enumerate(names):
            self.write(f"site/{number}.json", showing(name))
        self.refuse(*(f"check site/{number}.json" for number in range(len(names))))
        self.assertIn("site/link.png", self.attempt("check site/0.json --root site")[2])
        self.succeed("check site/0.json")

    def test_paths_that_stay_inside(self) -> None:
        self.link("alias", "site")
        self.link("site/near.png", "site.png")
        self.link("site/far.png", str(self.folder / "alias/site.png"))
        for name in "near.png", "far.png", "../site/site.png":
            self.write("site/a.json", showing(name))
            for scene, root in ("site", "site/"), ("alias", "site"), ("site", "alias"), ("site", "/"):
                self.succeed(f"check {scene}/a.json --root {root}")
        self.succeed("render - -o a.bmp --root site", showing("site/site.png"))
        self.assertEqual(self.color("a.bmp"), RED)
        self.assertIn('did you mean "site.png"', self.attempt("check - --root site", showing("site/sute.png"))[2])
        for root in "gone", "site/s.json":
            self.assertIn("as the root", self.attempt(f"check site/s.json --root {root}")[2])

    def test_files_that_other_files_name(self) -> None:
        picture = "../site-other/site-other.png"
        self.write("site/atlas.json", atlas_of(picture))
        self.write("site/fire.plist", plistlib.dumps({"maxParticles": 1, "textureFileName": picture}).decode())
        self.write("site/f.fnt", f'info size=1\ncommon lineHeight=1 base=1 pages=1\npage id=0 file="{picture}"\n'
                   "char id=65 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1 page=0\n")
        self.write("site/rows.csv", f"file\n{picture}\n")
        scenes = [holding(type="text", text="A", font="f.fnt"), holding(type="particles", file="fire.plist"),
                  holding(type="text", text="A", font="../site-other/a.ttf"),
                  {"size": [1, 1], "fonts": ["../site-other/a.ttf"]},
                  {"size": [1, 1], "textures": {"t": {"image": picture}}},
                  {"size": [1, 1], "passes": [{"type": "shader", "file": "../site-other/a.frag"}]}]
        for number, scene in enumerate(scenes):
            self.write(f"site/{number}.json", scene)
        self.write("site/card.json", {**showing("{{file}}"), "variables": {"file": None}})
        self.refuse("check site/atlas.json", "check site/card.json --data site/rows.csv",
                    *(f"check site/{number}.json" for number in range(len(scenes))))
        self.write("site/atlas.json", atlas_of("/Users/artist/site.png"))
        self.succeed("check site/atlas.json --root site")

    def test_every_command(self) -> None:
        scene, picture = "site-other/s.json", "site-other/site-other.png"
        self.link("site/scene.json", f"../{scene}")
        self.link("site/picture.png", f"../{picture}")
        self.link("site/rows.csv", "../site-other/rows.csv")
        self.refuse("render site/scene.json -o a.png", "render site/scene.json -o a.png --watch",
                    "inspect site/scene.json", "test site/scene.json", "thumbnail site/picture.png --size 1 -o a.png",
                    "sheet site/picture.png -o a.png", "diff site/site.png site/picture.png",
                    "test site --golden site-other --update",
                    "check site/s.json --data site/rows.csv", "check site/s.json --vars site/rows.csv")
        self.succeed(f"check {scene} --data site-other/rows.csv --root site")
        for line in "check site-other", "diff site site-other":
            self.fail_with(line + " --root site", REFUSAL)
        requests = [{"scene": each, "output": "a.png"} for each in (scene, showing(picture))]
        replies = self.succeed("serve --root site", "\n".join(map(json.dumps, requests))).splitlines()
        self.assertEqual([REFUSAL in json.loads(reply)["error"] for reply in replies], [True, True])

    def test_links_in_folders(self) -> None:
        self.link("site/notes.txt", "../site-other/rows.csv")
        self.link("site/link.png", "../site-other/site-other.png")
        self.succeed("check site --root site")
        self.refuse("diff site site", "thumbnail site --size 1 -o out/{name}.png")
        self.link("site/golden", "../site-other")
        self.refuse("test site", "test site --update --prune")
        self.assertFalse((self.folder / "site-other/s.png").exists())
        self.link("site/more", "../site-other")
        self.refuse("check site")

    def test_an_installed_font_is_the_machines_own(self) -> None:
        self.write("site/a.json", holding(type="text", text="A", font="DejaVu Serif"))
        self.succeed("check site/a.json --root site")


class Projects(Case):
    """The program runs in `here`, and `there` lies beside it."""

    def setUp(self):
        super().setUp()
        self.write("there/private.png", foreign_png(1))
        self.write("here/card.json", {**showing("{{file}}"), "variables": {"file": None}})
        self.folder /= "here"

    def test_a_value_or_an_atlas_reads_nothing_outside(self):
        self.link("link.png", "../there/private.png")
        self.write("atlas.json", atlas_of("../there/private.png"))
        self.write("t.csv", "file\nlink.png\n")
        for line in ("check card.json --data t.csv", "check card.json --set file=../there/private.png",
                     "check atlas.json"):
            self.fail_with(line, "outside the project", "--root")
            self.succeed(line + " --root . --root ../there")
            self.succeed(line + " --root /")

    def test_what_is_named_brings_its_project(self):
        self.write("../there/s.json", showing("private.png"))
        self.succeed("check ../there/s.json")
        self.link("link.png", "../there/private.png")
        self.succeed("thumbnail link.png --size 1 -o out/a.png")
        self.fail_with("thumbnail . --size 1 -o out/a.png", "link.png", "--root")

    def test_a_work_tree_is_one_project(self):
        self.write("../.git", "gitdir: elsewhere")
        self.succeed("check card.json --set file=../there/private.png")

    def test_a_link_that_no_input_needs(self):
        self.link("bin/python", "../../there/private.png")
        self.write("own.png", foreign_png(1))
        self.succeed("check . --set file=own.png")

    def test_one_request_widens_no_other(self):
        self.write("../there/s.json", showing("private.png"))
        requests = [{"scene": "../there/s.json"}, {"scene": "card.json", "set": {"file": "../there/private.png"}},
                    {"scene": showing("../there/private.png")}]
        lines = "\n".join(json.dumps({**request, "output": "out/a.png"}) for request in requests)
        replies = self.succeed("serve --jobs 1", lines).splitlines()
        self.assertEqual([json.loads(reply)["ok"] for reply in replies], [True, False, False])
