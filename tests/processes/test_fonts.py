"""Fonts that are installed while offstage runs."""
import os
import shutil
from unittest import mock

from support import Case, next_json
from test_serve import ask
from test_watch import report_when

SCENE = {"size": [20, 20], "nodes": [{"type": "text", "text": "A", "font": "DejaVu Serif"}]}


class InstalledLater(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("s.json", SCENE)
        self.write("fonts.conf", f"<fontconfig><dir>{self.folder}/fonts</dir>"
                                 f"<cachedir>{self.folder}/cache</cachedir></fontconfig>")
        environment = mock.patch.dict(os.environ, FONTCONFIG_FILE=str(self.folder / "fonts.conf"))
        environment.start()
        self.addCleanup(environment.stop)

    def install(self, name: str) -> None:
        (self.folder / "fonts/serif").mkdir(parents=True, exist_ok=True)
        shutil.copy(f"/usr/share/fonts/truetype/dejavu/{name}", self.folder / "whole")
        (self.folder / "whole").rename(self.folder / "fonts/serif" / name)

    def test_serve_sees_a_family_come_grow_and_go(self) -> None:
        server = self.start("serve")
        request = {"scene": "s.json", "output": "a.bmp"}
        self.assertFalse(ask(server, request)["ok"])
        self.install("DejaVuSerif-Bold.ttf")
        self.assertTrue(ask(server, request)["ok"])
        bold = self.read("a.bmp")
        self.install("DejaVuSerif.ttf")
        self.assertTrue(ask(server, request)["ok"])
        self.assertNotEqual(self.read("a.bmp"), bold)
        shutil.rmtree(self.folder / "fonts")
        self.assertIn("no font of the family", str(ask(server, request)))

    def test_watch_draws_when_the_family_comes(self) -> None:
        watcher = self.start("render s.json -o a.bmp --watch --json")
        self.assertTrue(next_json(watcher)["errors"])
        self.install("DejaVuSerif.ttf")
        report_when(watcher, lambda report: report["written"] == ["a.bmp"])
