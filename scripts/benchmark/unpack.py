"""unpack.py FOLDER: cuts the frames of its atlases into $OUT with Pillow, on every core."""

import json
import os
import sys
from multiprocessing import Pool
from pathlib import Path

from PIL import Image


def unpack(atlas: Path) -> None:
    sheet = Image.open(atlas.with_suffix(".png"))
    for name, entry in json.loads(atlas.read_text())["frames"].items():
        x, y, width, height = (entry["frame"][key] for key in "xywh")
        sheet.crop((x, y, x + width, y + height)).save(Path(os.environ["OUT"], name), compress_level=1)


if __name__ == "__main__":
    with Pool() as pool:
        pool.map(unpack, sorted(Path(sys.argv[1]).glob("*.json")), chunksize=1)
