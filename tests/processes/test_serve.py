"""serve, as its clients meet it."""
import base64
import json
import os
import subprocess
from typing import Any

from support import BLUE, LIME, RAMP, RED, Case, ending_of, next_json, plain, showing


def ask(server: "subprocess.Popen[bytes]", request: object) -> Any:
    assert server.stdin
    server.stdin.write((request if isinstance(request, bytes) else json.dumps(request).encode()) + b"\n")
    server.stdin.flush()
    return next_json(server)


class Serve(Case):
    def serve_all(self, requests: list[dict[str, Any]]) -> list[Any]:
        lines = "\r\n\n".join(json.dumps({"id": n, **request}) for n, request in enumerate(requests))
        replies = [json.loads(line) for line in self.succeed("serve --jobs 4", lines).splitlines()]
        self.assertEqual(sorted(reply["id"] for reply in replies), list(range(len(requests))))
        return replies

    def uri(self, name: str) -> str:
        return "data:;base64," + base64.b64encode(self.read(name)).decode()

    def test_a_request_gives_the_file_that_render_does(self) -> None:
        self.write("s.json", RAMP)
        server = self.start("serve --json")
        cases: dict[str, Any] = {"a.png": {"frame": 7}, "a.gif": {}, "a.jpg": {"time": 30, "scale": 2}}
        for name, keys in cases.items():
            self.succeed(f"render s.json -o own/{name}" + "".join(f" --{key} {value}" for key, value in keys.items()))
            for scene in "s.json", RAMP:
                self.assertEqual(ask(server, {"id": "x", "scene": scene, "output": name, **keys}),
                                 {"id": "x", "ok": True, "written": [name]})
                self.assertEqual(self.read(name), self.read(f"own/{name}"))
                (self.folder / name).unlink()
        self.assertEqual(server.communicate(), (b"", b""))
        self.assertEqual(server.returncode, 0)

    def test_bytes_are_those_of_the_commands(self) -> None:
        self.write("s.json", RAMP)
        self.succeed("render s.json --frame 9 --scale 2 -o p.png")
        self.succeed("render s.json --frames 0:3 -o p.gif")
        cases: list[tuple[dict[str, Any], str, list[int]]] = [
            ({"scene": RAMP, "format": "jpg", "quality": 40, "frame": 9},
             "render s.json --quality 40 --frame 9", [64, 64]),
            ({"scene": "s.json", "format": "gif"}, "render s.json", [64, 64]),
            ({"scene": "p.png", "format": "png", "size": [8, 4], "fit": "cover"},
             "thumbnail p.png --size 8x4 --fit cover", [8, 4]),
            ({"scene": self.uri("p.png"), "format": "webp", "size": "16x", "lossless": True},
             "thumbnail p.png --size 16x --lossless", [16, 16]),
            ({"scene": self.uri("p.gif"), "format": "apng", "size": 8}, "thumbnail p.gif --size 8", [8, 8])]
        for reply in self.serve_all([request for request, _, _ in cases]):
            request, line, size = cases[reply["id"]]
            self.assertEqual([reply.get("width"), reply.get("height")], size, reply)
            self.assertEqual(base64.b64decode(reply["data"]), self.succeed(f"{line} --format {request['format']} -o -"))
        self.assertEqual(self.files("."), ["p.gif", "p.png", "s.json"])

    def test_bytes_are_the_file_that_thumbnail_writes_of_an_animation_or_a_tagged_photo(self) -> None:
        self.write("s.json", RAMP)
        self.succeed("render s.json --frames 0:30:10 -o a.gif")
        subprocess.run("convert -seed 1 -size 300x200 plasma: -depth 8 -set gamma 1 a.png".split(),
                       cwd=self.folder, check=True)
        server = self.start("serve")
        for name, ending in ("a.gif", "webp"), ("a.png", "bmp"):
            self.succeed(f"thumbnail {name} --size 47 -o own/a.{ending}")
            for scene in name, self.uri(name):
                reply = ask(server, {"scene": scene, "size": 47, "format": ending})
                self.assertEqual(base64.b64decode(reply["data"]), self.read(f"own/a.{ending}"), scene[:9])
        self.assertEqual(self.read("own/a.webp").count(b"ANMF"), 3)

    def test_a_key_that_has_no_effect_is_a_warning(self) -> None:
        server, strict = self.start("serve --quality 50"), self.start("serve --strict")
        for keys, idle in (({"format": "jpg", "lossless": True}, ["/lossless"]), ({"format": "png"}, []),
                           ({"format": "webp", "lossless": True, "quality": 9}, ["/quality"]),
                           ({"format": "jpg", "lossless": False, "quality": 9}, [])):
            request = {"scene": plain("red"), **keys}
            self.assertEqual([each["pointer"] for each in ask(server, request).get("warnings", [])], idle)
            self.assertEqual(ask(strict, request)["ok"], not idle)

    def test_pointers_start_from_the_request(self) -> None:
        self.write("kit.json", {"variables": {"color": "red"}})
        server, scene = self.start("serve"), {"size": [1, 1], "background": "nope"}
        for keys, pointer in (({"scene": scene}, "/scene/background"),
                              ({"scene": scene | {"include": ["kit.json"]}}, "/scene/background"),
                              ({"scene": plain("red"), "set": {"color": "nope"}}, "/scene/background"),
                              ({"scene": plain("red"), "set": {"color": [1]}}, "/set/color")):
            self.assertEqual(ask(server, {"format": "png", **keys})["errors"][0]["pointer"], pointer, keys)

    def test_an_upload_is_only_a_picture_and_reads_no_file(self) -> None:
        self.write("s.json", plain("red"))
        self.write("t.json", plain("red"))
        self.succeed("render s.json -o secret.png")
        self.write("a.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">'
                            '<image href="secret.png"/></svg>')
        server = self.start("serve")
        for scene, message in (self.uri("a.svg"), "cannot refer"), (self.uri("s.json"), "request"), (".", "4 files"):
            reply = ask(server, {"scene": scene, "format": "png", "size": 4})
            self.assertEqual((reply["ok"], "data" in reply), (False, False))
            self.assertIn(message, reply["error"])

    def test_a_diff_is_that_of_the_command_and_waits_for_its_pictures(self) -> None:
        self.succeed("render - -o a.png", plain("#000000", 4))
        pair = {"command": "diff", "expected": self.uri("a.png"), "actual": "b.png"}
        replies = sorted(self.serve_all([
            {"scene": plain("#000003", 4), "output": "b.png"}, pair | {"ignore": [[0, 0, 1, 4]]},
            pair | {"max_delta": 3}, pair | {"max_delta": 300, "preset": "none", "mask": pair["expected"]}]),
            key=lambda reply: reply["id"])
        report = json.loads(self.attempt("diff a.png b.png --ignore 0,0,1,4 --json")[1])
        self.assertEqual(replies[1] | {"errors": [], "warnings": []}, report | {"id": 1, "ok": True})
        self.assertEqual((replies[1]["different_pixels"], replies[2]["passed"]), (12, True))
        self.assertEqual([error["pointer"] for error in replies[3]["errors"]], ["/max_delta", "/preset", "/mask"])

    def test_values_last_for_one_request_and_ids_come_back_whole(self) -> None:
        self.write("s.json", plain("red"))
        server = self.start("serve")
        for name, values in enumerate([{"color": "blue"}, {}]):
            ask(server, {"scene": "s.json", "output": f"{name}.bmp", "set": values})
        self.assertEqual((self.color("0.bmp"), self.color("1.bmp")), (BLUE, RED))
        for id in 2**63 + 1, -1.5, "a\né", [1, {"b": None}]:
            self.assertEqual(ask(server, {"id": id})["id"], id)

    def test_unknown_names_in_set_are_passed_over(self) -> None:
        self.write("s.json", plain("red"))
        server = self.start("serve")
        request = {"scene": "s.json", "output": "a.bmp"}
        self.assertEqual(ask(server, {**request, "set": {"color": "blue", "views": 7}}),
                         {"id": None, "ok": True, "written": ["a.bmp"]})
        self.assertEqual(self.color("a.bmp"), BLUE)
        reply = ask(server, {**request, "set": {"colr": "blue"}})
        self.assertIn('did you mean "color"', reply["warnings"][0]["message"])

    def test_bad_requests_are_answered_and_outlived(self) -> None:
        self.write("s.json", plain("red"))
        good = {"id": 1, "scene": "s.json", "output": "a.bmp"}
        server = self.start("serve --jobs 2")
        self.assertTrue(ask(server, good)["ok"])
        cases: list[tuple[dict[str, Any], str]] = [
            ({"ouput": 1}, 'did you mean "output"'), ({"frame": 1.5}, "whole number"), ({"frame": 1e30}, "limit"),
            ({"frame": 1, "time": 1}, "not both"), ({"set": []}, "an object"), ({"scale": 0}, "above 0"),
            ({"scene": 3}, "/scene"), ({"output": "-"}, "ending"),
            ({"scene": "-"}, "must be a file"), ({"scene": "/dev/stdin"}, "must be a file"), ({"output": None}, "name"),
            ({"scene": "file:///s.json"}, "not a file: URL"),
            ({"scene": "gone.json"}, "gone.json"), ({"scene": {"size": [1, 1], "nods": []}}, 'did you mean "nodes"'),
            ({"scene": showing("a.bmp")}, "would overwrite the input"), ({"output": "s.json/a.png"}, "not a folder")]
        for change, message in cases:
            reply = ask(server, {**good, **change})
            self.assertEqual((reply["id"], reply["ok"]), (1, False))
            self.assertIn(message, reply["error"])
        for line, message in [(b"{nonsense", "not valid JSON"), (b"\xff\x00", "request"), (b"[]", "an object"),
                              (b"{}", '"scene" is missing'), (b"[" * 9999, "limit"), (b"x" * 70_000_000, "limit"),
                              (b'{"frame": 1, "frame": 2}', "repeated")]:
            reply = ask(server, line)
            self.assertEqual((reply["id"], reply["ok"]), (None, False))
            self.assertIn(message, reply["error"])
        self.assertTrue(ask(server, good)["ok"])

    def test_changed_files_are_read_again(self) -> None:
        server = self.start("serve")
        for name, color in [("#f00", RED), ("#0f0", LIME), ("#00f", BLUE)] * 30:
            self.write("s.json", plain(name))
            os.utime(self.folder / "s.json", (0, 0))
            ask(server, {"scene": "s.json", "output": "a.bmp"})
            ask(server, {"scene": showing("a.bmp"), "output": "b.bmp"})
            self.assertEqual(self.color("b.bmp"), color)

    def test_requests_that_share_files_act_as_if_in_order(self) -> None:
        (self.folder / "link").symlink_to(".")
        requests: list[dict[str, Any]] = []
        for n in range(6):
            requests += [{"scene": plain("red", 1200), "output": "a.bmp"},
                         {"scene": showing("a.bmp"), "output": f"{n}.bmp"},
                         {"scene": plain("lime", 1200), "output": "link/a.bmp"},
                         {"scene": plain("blue"), "output": "./a.bmp"}]
        self.assertEqual([reply for reply in self.serve_all(requests) if not reply["ok"]], [])
        self.assertEqual([self.color(f"{n}.bmp") for n in [*range(6), "a"]], [RED] * 6 + [BLUE])

    def test_a_stuck_request_holds_up_no_other(self) -> None:
        os.mkfifo(self.folder / "stuck.bmp")
        server = self.start("serve --jobs 2")
        lines = [json.dumps({"id": name, "scene": plain("red"), "output": f"{name}.bmp"}) for name in ("stuck", "free")]
        self.assertEqual(ask(server, "\n".join(lines).encode())["id"], "free")
        self.assertEqual(self.read("stuck.bmp"), self.read("free.bmp"))
        self.assertEqual(next_json(server)["id"], "stuck")

    def test_it_gives_up_a_request_whose_reply_nobody_will_read(self) -> None:
        os.mkfifo(self.folder / "stuck.bmp")
        server = self.start("serve --jobs 2")
        lines = [json.dumps({"id": name, "scene": plain("red"), "output": f"{name}.bmp"}) for name in ("stuck", "free")]
        self.assertEqual(ask(server, "\n".join(lines).encode())["id"], "free")
        assert server.stdout
        server.stdout.close()
        self.assertEqual(ending_of(server), (0, b""))

    def test_it_ends_when_nobody_reads_its_replies(self) -> None:
        server = self.start("serve")
        assert server.stdout
        server.stdout.close()
        self.assertEqual(ending_of(server), (0, b""))
