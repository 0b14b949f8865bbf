"""What is timed. Each command is for sh, and writes into $OUT."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Work:
    command: str
    peers: dict[str, str]
    rounds: int
    sample: str | None  # A file that every program writes, to hold their pictures to each other.
    proof: "Work | None" = None  # Run once for its sample, if the timed commands write nothing.
    is_small_text: bool = False  # Which Skia thickens and moves, so samples need only be light in the same places.


def animation(scene: str) -> Work:
    return Work(
        f'offstage render {scene}.json --frames 0:20 -o "$OUT/{{frame}}.png"',
        {"Skia": f"node skia.mjs {scene} 20 png"},
        rounds=3,
        sample="19.png",
    )


def drawing(scene: str, is_small_text: bool = False, flags: str = "") -> Work:
    """With no encoder on either side, and a Skia on each core."""
    proof = Work(
        f'offstage render {scene}.json -o "$OUT/0.png" {flags}',
        {"Skia": f"node skia.mjs {scene} 1 png"},
        rounds=1,
        sample="0.png",
        is_small_text=is_small_text,
    )
    return Work(
        f"offstage render {scene}.json --frames 0:20 --format rgba -o - {flags} >/dev/null",
        {"Skia": f"seq 0 $(($(nproc) - 1)) | xargs -P0 -n1 node skia.mjs {scene} 20 raw"},
        rounds=3,
        sample=None,
        proof=proof,
    )


def rows(scene: str, ending: str, flags: str = "") -> Work:
    return Work(
        f'offstage render {scene}.json --data posts.json -o "$OUT/{{number}}.{ending}" {flags}',
        {"Skia": f"node skia.mjs {scene} 200 {ending}", "Takumi": f"node takumi.mjs {scene} {ending}"},
        rounds=3,
        sample=f"199.{ending}",
    )


def thumbnails(folder: str, size: int, ending: str, flags: str = "") -> Work:
    return Work(
        f'offstage thumbnail {folder} --size {size} -o "$OUT/{{name}}.{ending}" {flags}',
        {"sharp": f"node sharp.mjs {folder} {size} {ending}"},
        rounds=3,
        sample=f"9.{ending}",
    )


def card() -> Work:
    peers = {
        "rsvg-convert": 'rsvg-convert -o "$OUT/0.png" card.svg',
        "resvg": "node resvg.mjs 0 1 1",
        "Skia": "node skia.mjs card 1 png",
    }
    return Work('offstage render card.json -o "$OUT/0.png"', peers, rounds=11, sample="0.png")


POSTER = "offstage render paths.json --scale 3 --frame 0 --format rgba -o - >/dev/null"
WINDOW = "offstage render window{}.json --frames 0:120 --format rgba -o - >/dev/null"

WORKS = {
    "titles": rows("title", "png"),
    "posts": rows("post", "jpg", "--quality 85"),
    "paths": drawing("paths"),
    "labels": drawing("labels", is_small_text=True),
    "outlined": drawing("outlined", is_small_text=True),
    "sprites": drawing("sprites"),
    "water": drawing("water"),
    "sprites-gl": drawing("sprites", flags="--renderer gl"),
    "card": card(),
    "cards": Work(
        'offstage render card.json --data cards.csv -o "$OUT/{number}.png"',
        {"Skia": "node skia.mjs card 200 png", "resvg": "node resvg.mjs 0 2 200 & node resvg.mjs 1 2 200 && wait $!"},
        rounds=3,
        sample="199.png",
    ),
    "blur4": animation("blur4"),
    "blur32": animation("blur32"),
    "thumbnail": Work(
        'offstage thumbnail photo.jpg --size 320 -o "$OUT/small.jpg"',
        {
            "ImageMagick": "convert -define jpeg:size=500x375 photo.jpg -thumbnail 320x320 -sampling-factor 4:2:0"
            ' -quality 90 "$OUT/small.jpg"',
            "libvips": 'vipsthumbnail --size 320 --output "$PWD/$OUT/small.jpg[Q=90]" photo.jpg',
        },
        rounds=11,
        sample="small.jpg",
    ),
    "icons": thumbnails("icons", 128, "png"),
    "avif": thumbnails("avif", 320, "jpg", "--quality 85"),
    "photos": thumbnails("photos", 320, "jpg", "--quality 85"),
    "diff": Work(
        "offstage diff screen.png screen-marked.png; test $? = 1",
        {"odiff": "node_modules/@odiff/*/odiff screen.png screen-marked.png; test $? = 22"},
        rounds=11,
        sample=None,
    ),
    "atlas": Work(
        'offstage render atlases -o "$OUT/{sprite}.png"',
        {"Pillow": shlex.join([sys.executable, str(Path(__file__).with_name("unpack.py")), "atlases"])},
        rounds=3,
        sample="2999.png",
    ),
    "map": Work(
        'offstage render map256.json -o "$OUT/0.png"',
        {"tmxrasterizer": 'QT_QPA_PLATFORM=offscreen tmxrasterizer --no-smoothing map256.tmx "$OUT/0.png"'},
        rounds=3,
        sample="0.png",
    ),
    # A window onto a large map, beside the same onto a small one.
    "map-window": Work(WINDOW.format(1000), {"100 x 100": WINDOW.format(100)}, rounds=3, sample=None),
    # One picture's threads, beside none.
    "poster": Work(POSTER, {"one core": f"{POSTER} --jobs 1"}, rounds=5, sample=None),
    # No peer reads emitters. A far frame is set beside the first one at which the emitter is full.
    "particles-far": Work(
        'offstage render particles.json --frame 1000000 -o "$OUT/0.png"',
        {"frame 120": 'offstage render particles.json --frame 120 -o "$OUT/0.png"'},
        rounds=11,
        sample=None,
    ),
}
