"""AVIF, HEIC, ICO, run-length BMP, WebP and video, against other programs' files and readings."""
import json
import os
import struct
import subprocess
import zlib
from unittest import mock

from support import BLUE, LIME, RAMP, RED, Case, foreign_png, plain, png_of

WHITE = (255, 255, 255)
CLEAR = (0, 0, 0, 0)
MOVING = {"size": [33, 21], "fps": 30, "duration": 0.2, "nodes": [
    {"type": "rect", "size": [16, 16], "fill": "#00c853",
     "position": {"keys": [{"time": 0, "value": [0, 0]}, {"time": 1, "value": [30, 30]}]}}]}


def quarters(colors, side=32, alpha=255):
    """A PNG whose quarters have these colours, by rows."""
    rows = b"".join(b"\0" + b"".join(bytes([*color, alpha]) * side for color in colors[y // side * 2:][:2])
                    for y in range(2 * side))
    return png_of([b"IHDR" + struct.pack(">IIBBBBB", 2 * side, 2 * side, 8, 6, 0, 0, 0),
                   b"IDAT" + zlib.compress(rows), b"IEND"])


def bitmap(width, height, depth, compression, palette):
    header = struct.pack("<IiiHHI12xI4x", 40, width, height, 1, depth, compression, len(palette))
    return header + b"".join(bytes([*reversed(color), 0]) for color in palette)


def run_length_bmp(depth, runs):
    head = bitmap(4, 2, depth, 1 if depth == 8 else 2, [RED, LIME, BLUE])
    return b"BM" + struct.pack("<I4xI", 0, 14 + len(head)) + head + bytes(runs)


def icon(*entries):
    start, rows = 6 + 16 * len(entries), b""
    for entry in entries:
        rows += struct.pack("<8xII", len(entry), start)
        start += len(entry)
    return struct.pack("<3H", 0, 1, len(entries)) + rows + b"".join(entries)


def with_nclx(heic, primaries, is_full_range):
    """heif-enc writes no such tag, so it takes the place of `pixi`, in a copy of `meta` at the file's end."""
    def span(file, kind):
        start = file.index(kind) - 4
        return slice(start, start + int.from_bytes(file[start:start + 4], "big"))
    meta = bytearray(heic[span(heic, b"meta")])
    tag = struct.pack(">I8s3HB", 19, b"colrnclx", primaries, 13, 6, 0x80 * is_full_range)
    growth = len(tag) - len(meta[span(meta, b"pixi")])
    meta[span(meta, b"pixi")] = tag
    for box in (span(meta, kind) for kind in (b"meta", b"iprp", b"ipco")):
        struct.pack_into(">I", meta, box.start, box.stop - box.start + growth)
    return heic.replace(b"meta", b"free", 1) + bytes(meta)


def heic_grid(tile, side):
    """Four copies of a HEIC of 64 x 64 in ten bits, cut to `side` and turned a quarter, as cameras store a photo."""
    def box(kind, *parts):
        return struct.pack(">I", 8 + sum(map(len, parts))) + kind + b"".join(parts)

    def content(kind):
        start = tile.index(kind) - 4
        return tile[start + 8:start + int.from_bytes(tile[start:start + 4], "big")]

    head, items = box(b"ftyp", b"heix", bytes(4), b"mif1heix"), range(1, 6)
    grid, coded = struct.pack(">2x2B2H", 1, 1, side, side), content(b"mdat")
    places = [(len(head) + 8, len(grid))] + [(len(head) + 8 + len(grid), len(coded))] * 4
    kinds = [box(b"infe", struct.pack(">B2xBH2x4sx", 2, n > 1, n, b"hvc1" if n > 1 else b"grid")) for n in items]
    sizes = [box(b"ispe", struct.pack(">4x2I", each, each)) for each in (64, side)]
    uses = [struct.pack(">H3B", n, 2, *((1, 2) if n > 1 else (3, 4))) for n in items]
    return head + box(b"mdat", grid, coded) + box(
        b"meta", bytes(4), box(b"hdlr", bytes(8), b"pict", bytes(13)), box(b"pitm", struct.pack(">4xH", 1)),
        box(b"iinf", struct.pack(">4xH", 5), *kinds),
        box(b"iref", bytes(4), box(b"dimg", struct.pack(">6H", 1, 4, *items[1:]))),
        box(b"iprp", box(b"ipco", box(b"hvcC", content(b"hvcC")), *sizes, box(b"irot", b"\1")),
            box(b"ipma", struct.pack(">4xI", 5), *uses)),
        box(b"iloc", struct.pack(">4xBxH", 0x44, 5), *(struct.pack(">3H2I", n, 0, 1, *places[n - 1]) for n in items)))


def opaque(*colors):
    return [color if color == CLEAR else (*color, 255) for color in colors]


class Codecs(Case):
    def tool(self, line):
        return subprocess.run(line.split(), cwd=self.folder, check=True, capture_output=True).stdout

    def pixels(self, name):
        return list(struct.iter_unpack("4B", self.succeed(f"thumbnail {name} --size 999 -o - --format rgba")))

    def assert_near(self, found, expected, margin, label=""):
        misses = [abs(a - b) for one, other in zip(found, expected, strict=True) for a, b in zip(one, other)]
        self.assertLessEqual(max(misses), margin, f"{label}: {found[:4]}")

    def corners(self, name, side=64):
        pixels = self.pixels(name)
        self.assertEqual(len(pixels), side * side)
        return [pixels[y * side + x] for y in (4, side - 5) for x in (4, side - 5)]

    def stream_of(self, name):
        return json.loads(self.tool(f"ffprobe -count_frames -show_streams -of json {name}"))["streams"][0]

    def test_an_avif_is_turned_mirrored_and_cropped(self):
        self.write("a.png", quarters([RED, LIME, BLUE, WHITE]))
        for flags, expected in {
            "--irot 1": [LIME, WHITE, RED, BLUE], "--irot 2": [WHITE, BLUE, LIME, RED],
            "--irot 3": [BLUE, RED, WHITE, LIME], "--imir 0": [BLUE, WHITE, RED, LIME],
            "--irot 1 --imir 1": [WHITE, LIME, BLUE, RED],
        }.items():
            self.tool(f"avifenc -s 10 --lossless {flags} a.png a.avif")
            self.assertEqual(self.corners("a.avif"), opaque(*expected), flags)
        self.tool("avifenc -s 10 --lossless --crop 32,0,32,32 a.png a.avif")
        self.assertEqual(self.corners("a.avif", 32), opaque(*[LIME] * 4))

    def test_an_avif_grid_and_an_animations_first_frame(self):
        self.write("a.png", quarters([RED, LIME, BLUE, WHITE], 64))
        self.write("b.png", quarters([WHITE] * 4, 64))
        self.tool("avifenc -s 10 --lossless --grid 2x2 a.png a.avif")
        self.assertEqual(self.corners("a.avif", 128), opaque(RED, LIME, BLUE, WHITE))
        self.tool("avifenc -s 10 --lossless a.png b.png moving.avif")
        self.assertEqual(self.attempt("thumbnail moving.avif --size 999 -o - --format rgba"),
                         (0, self.succeed("thumbnail a.avif --size 999 -o - --format rgba"),
                          "moving.avif: warning: only the first of its 2 frames is read\n"))

    def test_a_cameras_heic_is_a_turned_grid_of_ten_bits(self):
        self.write("a.png", quarters([RED, LIME, BLUE, WHITE]))
        self.tool("convert a.png PNG48:deep.png")
        self.tool("heif-enc -q 95 -b 10 -p chroma=422 deep.png -o a.heic")
        self.write("a.hif", heic_grid(self.read("a.heic"), 120))
        self.assert_near(self.corners("a.hif", 120), opaque(LIME, WHITE, RED, BLUE), 4)

    def test_depths_ranges_and_alpha(self):
        colors = [(200, 40, 90), (30, 160, 220), (0, 0, 0), WHITE]
        self.write("a.png", quarters(colors, alpha=128))
        for line in ("avifenc -s 10 --min 0 --max 0 -d 10 -r limited -y 420 a.png a.avif",
                     "avifenc -s 10 --min 0 --max 0 -d 12 --cicp 1/13/1 a.png a.avif",
                     "avifenc -s 10 --min 0 --max 0 --premultiply a.png a.avif", "heif-enc -q 95 a.png -o a.heic"):
            self.tool(line)
            self.assert_near(self.corners(line.split()[-1]), [(*color, 128) for color in colors], 4, line)

    def test_display_p3_becomes_srgb(self):
        self.write("a.png", quarters([(234, 51, 35)] * 4))  # sRGB's red, by CSS Color 4.
        self.tool("avifenc -s 10 --min 0 --max 0 --cicp 12/13/6 a.png a.avif")
        self.tool("heif-enc -q 95 a.png -o a.heic")
        self.write("a.heic", with_nclx(self.read("a.heic"), 12, True))
        for name in "a.avif", "a.heic":
            self.assert_near(self.corners(name), [RED] * 4, 9, name)

    def test_a_heic_of_limited_range(self):
        self.write("a.png", quarters([(16, 16, 16), (235, 235, 235)] * 2))
        self.tool("heif-enc -q 95 a.png -o a.heic")
        self.write("a.heic", with_nclx(self.read("a.heic"), 1, False))
        self.assert_near(self.corners("a.heic"), [(0, 0, 0), WHITE] * 2, 2)

    def test_runs_literals_and_jumps(self):
        expected = opaque(CLEAR, CLEAR, BLUE, BLUE, RED, LIME, BLUE, LIME)
        for depth, runs in ((8, [0, 3, 0, 1, 2, 0, 1, 1, 0, 0, 0, 2, 2, 0, 2, 2, 0, 1]),
                            (4, [0, 3, 0x01, 0x20, 1, 0x10, 0, 0, 0, 2, 2, 0, 2, 0x22, 0, 1])):
            self.write("a.bmp", run_length_bmp(depth, runs))
            self.assertEqual(self.pixels("a.bmp"), expected)
        self.write("a.bmp", run_length_bmp(8, [200, 1, 0, 1]))
        self.fail_with("thumbnail a.bmp --size 9 -o a.png", "a.bmp", "past the end of its row")

    def test_an_icon_is_its_largest_picture(self):
        masked = bitmap(2, 2, 1, 0, [RED, BLUE]) + bytes([0x80, 0, 0, 0, 0x40, 0, 0, 0])
        with_alpha = bitmap(2, 2, 32, 0, []) + bytes([0, 0, 255, 128] * 2 + [255, 0, 0, 0])
        for entries, expected in (([foreign_png(9), masked], opaque(BLUE, CLEAR)),
                                  ([masked, with_alpha], [(*RED, 128)] * 2),
                                  ([masked, quarters([LIME] * 4, 1), with_alpha], opaque(*[LIME] * 4))):
            self.write("a.ico", icon(*entries))
            self.assertEqual(self.pixels("a.ico"), expected)

    def test_a_file_that_is_cut_off_is_named_with_its_kind(self):
        self.write("a.png", quarters([RED, LIME, BLUE, WHITE]))
        self.tool("avifenc -s 10 a.png a.avif")
        self.tool("heif-enc a.png -o a.heic")
        self.write("a.ico", icon(self.read("a.png")))
        self.write("a.bmp", run_length_bmp(8, [1, 0] * 4 + [0, 0] + [1, 0] * 4))
        for kind in "avif", "heic", "ico", "bmp":
            whole = self.read(f"a.{kind}")
            for size in 40, len(whole) // 2, len(whole) - 3:
                self.write(f"cut.{kind}", whole[:size])
                self.fail_with(f"thumbnail cut.{kind} --size 9 -o b.png", f"cut.{kind}", f"{kind.upper()} file is cut")

    def test_lossless_files_are_exact_and_signed(self):
        self.write("a.png", quarters([(201, 40, 90), (31, 160, 220), BLUE, WHITE], 3, alpha=200))
        for name in "b.webp", "b.avif":
            for _ in range(2):  # Only a signed picture among the sources may be replaced.
                self.succeed(f"thumbnail a.png --size 99 --lossless -o {name}")
            self.assertEqual(self.pixels(name), self.pixels("a.png"))
        self.tool("avifenc -s 10 a.png theirs.avif")
        self.fail_with("thumbnail a.png --size 9 -o theirs.avif", "offstage did not write")

    def test_quality_counts(self):
        self.write("s.json", MOVING)
        for ending in "avif", "mp4", "webm":
            low, high = (self.succeed(f"render s.json --scale 3 --matte red --quality {quality} -o - --format {ending}")
                         for quality in (5, 100))
            self.assertLess(len(low), len(high), ending)

    def test_a_webp_of_several_frames_is_animated(self):
        self.write("s.json", MOVING)
        self.succeed("render s.json -o still.webp")
        self.assertNotIn(b"ANIM", self.read("still.webp"))
        self.succeed("render s.json --frames 0:6 --lossless -o a.webp")
        self.assertIn(b"No error detected", self.tool("webpinfo a.webp"))
        rows = [line.split() for line in self.tool("webpmux -info a.webp").decode().splitlines()[-6:]]
        self.assertEqual([row[6:9] for row in rows], [[str(time), "none", "no"] for time in (33, 34, 33, 33, 34, 33)])
        canvas = bytearray(33 * 21 * 4)
        for frame, row in enumerate(rows):
            width, height, left, top = (int(row[column]) for column in (1, 2, 4, 5))
            self.tool(f"webpmux -get frame {frame + 1} a.webp -o part.webp")
            part = self.tool("dwebp -pam part.webp -o -")[-4 * width * height:]
            for y in range(height):
                start = 4 * ((top + y) * 33 + left)
                canvas[start:start + 4 * width] = part[4 * width * y:][:4 * width]
            self.assertEqual(canvas, self.succeed(f"render s.json --frame {frame} -o - --format rgba"))

    def test_a_video_has_true_colours_and_the_scenes_rate(self):
        self.write("s.json", MOVING)
        for name, decoder, size, behind in (("a.mp4", "h264", (34, 22), (*WHITE, 255)),
                                            ("a.webm", "libvpx-vp9", (33, 21), CLEAR)):
            self.succeed(f"render s.json -o {name}")
            stream = self.stream_of(name)
            keys = "width", "height", "nb_read_frames", "r_frame_rate", "color_space", "color_primaries"
            self.assertEqual([stream[key] for key in keys], [*size, "6", "30/1", "bt709", "bt709"])
            raw = self.tool(f"ffmpeg -c:v {decoder} -i {name} -frames:v 1 -f rawvideo -pix_fmt rgba -")
            pixels = list(struct.iter_unpack("4B", raw))
            self.assert_near([pixels[8 * size[0] + 8], pixels[-1]], [(0, 200, 83, 255), behind], 6, name)

    def test_a_videos_name_is_only_a_name(self):
        self.write("s.json", plain("red", 16))
        for name in "-y.mp4", "concat:a|b.mp4", "%03d;$x.webm":
            self.succeed(f"render s.json --incremental --output={name}")
            self.assertEqual(self.stream_of(f"./{name}")["nb_read_frames"], "1")
            report = json.loads(self.succeed(f"render s.json --incremental --json --output={name}"))
            self.assertEqual(report["skipped"], [name])

    def test_without_a_working_ffmpeg_the_earlier_file_stays(self):
        self.write("s.json", RAMP)
        self.write("out/a.mp4", "earlier")
        self.write("broken/ffmpeg", "#!/bin/sh\necho half; echo 'Unknown encoder' >&2; exit 1\n")
        (self.folder / "broken/ffmpeg").chmod(0o755)
        for folder, words in ("none", "install the package ffmpeg"), ("broken", "Unknown encoder"):
            with mock.patch.dict(os.environ, PATH=str(self.folder / folder)):
                status, _, messages = self.attempt("render s.json -o out/a.mp4")
            self.assertEqual(status, 3)
            self.assertIn(words, messages)
            self.assertEqual((self.files("out"), self.read("out/a.mp4")), (["a.mp4"], b"earlier"))
