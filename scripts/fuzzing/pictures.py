"""Tiny picture files of every kind that offstage reads, all made from one of the project's own."""

import gzip
import io
import struct
import zlib
from collections.abc import Iterator
from typing import Any

from PIL import Image, ImageCms

ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
PNG_KINDS = [(0, 1, (1, 2, 4, 8, 16)), (2, 3, (8, 16)), (3, 1, (1, 4, 8)), (4, 2, (8, 16)), (6, 4, (8, 16))]


def saved(picture: Any, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def tags() -> dict[str, bytes]:
    exif = Image.Exif()
    exif[0x112] = 6
    return {"exif": exif.tobytes(), "icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()}


def pngs(picture: Any) -> Iterator[bytes]:
    """Most hold their rows in a PLAN chunk and have no checksums: the target deflates and sums them."""
    yield saved(picture, "PNG", **tags())
    yield saved(picture, "PNG", save_all=True, append_images=[picture.rotate(90)])
    levels = picture.tobytes()
    for colour, channels, depths in PNG_KINDS:
        for depth in depths:
            for interlaced, passes in enumerate(([(0, 0, 1, 1)], ADAM7)):
                rows = b"".join(bytes([y % 5]) + levels[y:][:(len(range(x, 9, across)) * channels * depth + 7) // 8]
                                for x, top, across, down in passes for y in range(top, 6, down))
                chunks = [(b"IHDR", struct.pack(">IIBBBBB", 9, 6, depth, colour, 0, 0, interlaced))]
                chunks += [(b"PLTE", levels[:3 << depth])] if colour == 3 else []
                chunks += [(b"tRNS", bytes(2 * channels))] if colour < 4 and interlaced else []
                chunks += [(b"PLAN", rows), (b"IEND", b"")]
                yield b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I4s", len(data), name) + data + bytes(4)
                                                      for name, data in chunks)


def photos(picture: Any) -> Iterator[bytes]:
    colours = picture.convert("RGB")
    for mode in ("RGB", "L", "CMYK"):
        yield saved(colours.convert(mode), "JPEG", exif=tags()["exif"], optimize=True, progressive=mode == "L")
    yield saved(colours, "JPEG", **tags())
    yield saved(picture, "WEBP", exif=tags()["exif"], lossless=True)
    for kind in ("GIF", "TIFF", "WEBP"):
        yield saved(colours, kind, save_all=True, append_images=[colours.rotate(90)])
    for mode in ("1", "L", "P", "RGB", "RGBA"):
        yield from (saved(picture.convert(mode), kind) for kind in ("GIF", "BMP", "TGA", "TIFF"))
    yield saved(picture, "TGA", compression="tga_rle")
    yield from (saved(picture, "ICO", sizes=[(4, 4), (6, 6)], bitmap_format=kind) for kind in ("bmp", "png"))
    for depth, coding in (8, 1), (4, 2):
        header = struct.pack("<2s8xIIiiHHI20x", b"BM", 62, 40, 4, 2, 1, depth, coding)
        yield header + bytes([*range(8), 0, 3, 0, 1, 1, 0, 1, 1, 0, 0, 0, 2, 2, 0, 2, 1, 0, 1])
    # Only the boxes of an AVIF and a HEIC, which offstage walks before their libraries do.
    for brand in b"avif", b"heic":
        yield struct.pack(">I4s4s4x4sI4s4xI4sQ", 20, b"ftyp", brand, b"mif1", 12, b"meta", 1, b"mdat", 16)
    yield saved(picture.convert("I").convert("I;16"), "TIFF")
    for compression in ("tiff_lzw", "packbits", "tiff_adobe_deflate", "jpeg"):
        yield saved(colours, "TIFF", compression=compression)


def pvrs(picture: Any) -> Iterator[bytes]:
    data = picture.tobytes()[:259]
    for code in (*range(0x10, 0x1C), 0x36):
        yield struct.pack("<11I4sI", 52, 8, 8, 0, code, 0, *bytes(5), b"PVR!", 1) + data
    for layout in (*(struct.pack("<Q", number) for number in (0, 3, 6)), b"rgba\x08\x08\x08\x08", b"rgb\0\5\6\5\0"):
        header = struct.pack("<4sI8s9I", b"PVR\3", 2, layout, 0, 0, 8, 8, 1, 1, 1, 1, 15)
        yield header + struct.pack("<4sII3B", b"PVR\3", 3, 3, 1, 1, 0) + data


def pkms(picture: Any) -> Iterator[bytes]:
    for version, width in ((b"PKM 10", 8), (b"PKM 20", 5)):
        yield struct.pack(">6s5H", version, 0, 8, 8, width, 7) + picture.tobytes()[400:432]


def wrapped(content: bytes) -> Iterator[bytes]:
    """The encrypted one has the wrong checksum for the target's key, and the fuzzer finds the right one."""
    for signature in (b"CCZ!", b"CCZp"):
        yield struct.pack(">4sHHII", signature, 0, 2, 0, len(content)) + zlib.compress(content)
    yield from (zlib.compress(content), gzip.compress(content) * 2, gzip.compress(content, 0))
