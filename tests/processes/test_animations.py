"""Animated GIF, WebP and APNG files as inputs, against what Pillow and ImageMagick make of them."""
import io
import json
import random
import struct
import subprocess
import zlib
from typing import Any

from PIL import Image, ImageChops, ImageSequence

from support import BLUE, LIME, RED, Case, png_of
from test_limits import IS_SANITIZED

ENDINGS = ("gif", "webp", "png")


def gif_of(size: tuple[int, int], frames: list[tuple[int, int, int, int, int, bytes]], delay: int = 10) -> bytes:
    """A frame is its left, top, width, height, disposal and indices below 128, of which 0 is clear."""
    file = b"GIF89a" + struct.pack("<HHBBB", *size, 0xF6, 0, 0) + bytes(n * 37 % 256 for n in range(384))
    parts = [file]
    for *place, disposal, indices in frames:
        # With a clear code before every few, each code is a byte.
        runs = [b"\x80" + indices[at:at + 100] for at in range(0, len(indices), 100)] + [b"\x81"]
        parts.append(b"!\xf9\4" + struct.pack("<BHBB", disposal << 2 | 1, delay, 0, 0))
        parts.append(b"," + struct.pack("<HHHHBB", *place, 0, 7) + b"".join(bytes([len(r)]) + r for r in runs) + b"\0")
    return b"".join(parts) + b";"


def patches(count: int) -> bytes:
    rng = random.Random(1)
    frames = [(0, 0, 12, 12, 1, bytes(rng.randrange(128) for _ in range(144)))]
    for _ in range(count - 1):
        indices = bytes(rng.choice([0, rng.randrange(128)]) for _ in range(20))
        frames.append((rng.randrange(8), rng.randrange(9), 5, 4, rng.randrange(4), indices))
    return gif_of((12, 12), frames)


class Animations(Case):
    def lights(self, name: str, colors: Any = (RED, LIME, BLUE), times: Any = (100, 300, 100), **options: Any) -> str:
        first, *rest = [Image.new("RGB", (8, 8), color) for color in colors]
        first.save(self.folder / name, save_all=True, append_images=rest, duration=list(times), lossless=True,
                   **(options or {"loop": 0}))
        return name

    def open(self, name: str) -> Any:
        return Image.open(io.BytesIO(self.read(name)))

    def times(self, name: str) -> list[int]:
        return [round(frame.convert("RGB").info["duration"]) for frame in ImageSequence.Iterator(self.open(name))]

    def assert_alike(self, one: Any, other: Any, levels: int = 0) -> None:
        gaps = ImageChops.difference(*(picture.convert("RGBA").convert("RGBa") for picture in (one, other)))
        self.assertLessEqual(max(gaps.tobytes()), levels)

    def test_a_sprite_plays_by_the_scenes_time_and_loops(self) -> None:
        for ending in ENDINGS:
            for keys in ({}, {"format": "rgb565"}):
                sprite = {"type": "sprite", "image": self.lights(f"a.{ending}"), **keys}
                scene = {"size": [8, 8], "fps": 10, "duration": 0.7, "nodes": [sprite]}
                self.succeed("render - -o {frame}.bmp", scene)
                self.assertEqual([self.color(f"{n}.bmp") for n in range(7)], [RED, LIME, LIME, LIME, BLUE, RED, LIME])

    def test_a_gifs_disposal_with_any_number_of_jobs_and_in_any_order(self) -> None:
        self.write("a.gif", patches(60))
        subprocess.run(["convert", "a.gif", "-background", "none", "-coalesce", "png32:magick%d.png"], cwd=self.folder,
                       check=True)
        self.succeed("thumbnail a.gif --size 12 -o {frame}.png --jobs 5")
        for n in range(60):
            self.assert_alike(self.open(f"{n}.png"), self.open(f"magick{n}.png"))
        self.write("s.json", {"size": [12, 12], "fps": 10, "nodes": [{"type": "sprite", "image": "a.gif"}]})
        # Each step of 47 frames through a loop of 60 is a step of 13 back.
        self.succeed("render s.json --frames 0:1410:47 -o back{frame}.png --jobs 1")
        for n in range(0, 1410, 47):
            self.assert_alike(self.open(f"back{n}.png"), self.open(f"magick{n % 60}.png"))

    def test_an_apngs_blending_disposal_and_hidden_picture(self) -> None:
        def rows(width: int, color: tuple[int, ...]) -> bytes:
            return zlib.compress(b"\0" + bytes(color) * width)

        chunks = [b"IHDR" + struct.pack(">IIBBBBB", 2, 1, 8, 6, 0, 0, 0), b"acTL" + struct.pack(">II", 5, 0),
                  b"IDAT" + rows(2, (9, 9, 9, 255))]
        frames = [(2, 0, 0, (255, 0, 0, 255)), (1, 2, 1, (0, 0, 255, 102)), (1, 0, 1, (0, 0, 0, 0)),
                  (1, 1, 0, (0, 255, 0, 51)), (1, 0, 1, (0, 0, 255, 102))]
        for n, (width, disposal, blend, color) in enumerate(frames):
            chunks += [b"fcTL" + struct.pack(">IIIIIHHBB", 2 * n, width, 1, 0, 0, 1, 10, disposal, blend),
                       b"fdAT" + struct.pack(">I", 2 * n + 1) + rows(width, color)]
        self.write("a.png", png_of([*chunks, b"IEND"]))
        self.succeed("thumbnail a.png --size 2 -o {frame}.png")
        self.assertEqual([self.open(f"{n}.png").convert("RGBA").getpixel((0, 0)) for n in range(5)],
                         [(255, 0, 0, 255), (153, 0, 102, 255), (255, 0, 0, 255), (0, 255, 0, 51), (0, 0, 255, 102)])
        self.write("short.png", png_of(chunks[:-2]))
        self.fail_with("thumbnail short.png --size 2 -o t.gif", "short.png", "PNG file is cut off")

    def test_a_webp_of_patches(self) -> None:
        frames = [Image.new("RGBA", (40, 40), (200, 30, 0, 0 if n % 5 == 4 else 255)) for n in range(12)]
        for n, frame in enumerate(frames):
            frame.paste((0, 20 * n, 255, 130 + 125 * (n % 2)), (2 * n, n, 2 * n + 9, n + 9))
        for lossless in (True, False):
            frames[0].save(self.folder / "a.webp", save_all=True, append_images=frames[1:], lossless=lossless, kmax=0)
            self.succeed("thumbnail a.webp --size 40 -o {frame}.png")
            for n, frame in enumerate(ImageSequence.Iterator(self.open("a.webp"))):
                self.assert_alike(self.open(f"{n}.png"), frame, 2)

    def test_a_thumbnail_keeps_each_frames_time_and_the_count_of_plays(self) -> None:
        for ending in ENDINGS:
            name = self.lights(f"a.{ending}", times=(40, 300, 10), loop=2 if ending == "gif" else 3)
            for output, loop in (("t.gif", 2), ("t.apng", 3), ("t.webp", 3)):
                self.succeed(f"thumbnail {name} --size 4 -o {output}")
                self.assertEqual((self.times(output), self.open(output).info["loop"]), ([40, 300, 100], loop), output)
        self.succeed(f"thumbnail {self.lights('once.png', loop=1)} --size 4 -o t.gif")
        self.assertNotIn("loop", self.open("t.gif").info)

    def test_frames_too_quick_for_a_gif_keep_their_speed(self) -> None:
        self.succeed(f"thumbnail {self.lights('a.png', [(n, 0, 0) for n in range(60)], [15] * 60)} --size 4 -o t.gif")
        self.assertEqual((sum(self.times("t.gif")), min(self.times("t.gif"))), (900, 20))

    def test_one_frame_can_be_picked(self) -> None:
        self.lights("a.gif")
        for flag, color in (("", RED), ("--frame 2", BLUE), ("--frame 4", LIME), ("--time 0.35", LIME)):
            self.succeed(f"thumbnail a.gif --size 4 {flag} -o t.bmp")
            self.assertEqual(self.color("t.bmp"), color, flag)
        self.succeed("thumbnail a.gif --size 4 --frame 1 -o t.gif")
        self.assertEqual(self.open("t.gif").n_frames, 1)
        self.succeed("thumbnail a.gif --size 4 --frames 2:5 -o f/{frame}.bmp")
        self.assertEqual([self.color(f"f/{name}") for name in self.files("f")], [BLUE, RED, LIME])

    def test_diff_names_the_frame_that_differs(self) -> None:
        for ending in ENDINGS:
            self.succeed(f"diff {self.lights('a.gif')} {self.lights(f'same.{ending}')}")
        Image.new("RGB", (8, 8), RED).save(self.folder / "still.png")
        for other, phrase in ((self.lights("b.webp", (RED, LIME, (0, 0, 250))), "frame 2 is the first that differs"),
                              (self.lights("c.png", times=(100, 200, 100)), "frame 1 lasts 200 ms, and 300 ms"),
                              ("still.png", "expected 3 frames, and found 1")):
            status, out, _ = self.attempt(f"diff a.gif {other}")
            self.assertEqual(status, 1)
            self.assertIn(phrase, out.decode())
        self.succeed("diff a.gif b.webp --max-delta 5")
        self.fail_with(f"diff a.gif {self.lights('d.png', loop=4)} --strict", "plays 4 times")

    def test_limits_and_damage(self) -> None:
        dot = (0, 0, 1, 1, 1, b"\1")
        self.write("long.gif", gif_of((1, 1), [dot] * 100_001))
        self.fail_with("thumbnail long.gif --size 4 -o t.gif", "long.gif", "limit of 100000 frames")
        self.write("wide.gif", gif_of((4096, 4096), [dot] * 1025))
        self.fail_with("thumbnail wide.gif --size 4 -o t.gif", "wide.gif", "limit of 17179869184 pixels")
        self.write("bad.gif", gif_of((2, 1), [dot, dot, (0, 0, 2, 1, 1, b"\1")]))
        self.write("s.json", {"size": [2, 1], "nodes": [{"type": "sprite", "image": "bad.gif"}]})
        self.fail_with("check s.json", "bad.gif", "GIF file is damaged", "frame 2")

    def test_memory_does_not_grow_with_the_length(self) -> None:
        peaks = []
        for count in (30, 300):
            self.write("a.gif", gif_of((400, 400), [(n, n, 1, 1, 1, b"\1") for n in range(count)]))
            _, out, _ = self.attempt("thumbnail a.gif --size 16 -o t.apng --jobs 2 --stats --json")
            peaks.append(json.loads(out)["stats"]["peak_bytes"])
        self.assertTrue(IS_SANITIZED or peaks[1] < peaks[0] + 20e6, peaks)
