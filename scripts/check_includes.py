"""check_includes.py FOLDER...: holds each folder of src/ to the folders and libraries that it may include.

Run from the project's root. The order of the folders is the one in src/CMakeLists.txt.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The order already keeps GL from nodes and passes. This keeps nodes from the renderer, which comes after them.
HIDDEN_FROM = {"gl": {"scene", "nodes", "passes"}, "render": {"scene", "nodes", "passes"}}

# A pattern for the start of a header's name, and the only folders that may include it.
USERS: dict[str, set[str]] = {
    r"xxhash|glib": {"base"},
    r"(stb/)?stb_|isa-l|igzip|turbojpeg|jpeglib|jerror|webp/|lcms2|png\.h|zlib|tiff": {"image"},
    r"avif/|libheif/": {"image"},
    r"cairo|librsvg/": {"image/svg"},
    r"pango|fontconfig/": {"text", "image/svg"},
    r"fribidi|hb[-.]|harfbuzz/|ft2build|freetype/": {"text"},
    r"libdeflate": {"image", "text"},
    r"brotli/|woff2/": {"text"},
    r"unicode/": {"scene/template"},
    r"nlohmann/": {"spec"},
    r"pugixml": {"spec", "assets", "image/svg"},
    r"glad/|gl/api\.hpp|gl/objects\.hpp": {"gl", "render/gl"},
    r"render/gl/(?!gl_device)": {"render/gl"},
    r"render/cpu/(?!cpu_device)": {"render/cpu"},
    r"EGL/|GL/": {"gl"},
    r"CLI/": {"cli"},
    r"gtest/|gmock/": set(),
}

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


def folder_order() -> list[str]:
    return Path("src/CMakeLists.txt").read_text().partition("foreach(part")[2].partition(")")[0].split()


def objection(path: Path, folder: str, header: str, quoted: bool, order: list[str]) -> str | None:
    """Why a file in `folder` may not include `header`, or None. The public headers' folder is "include"."""
    for pattern, users in USERS.items():
        if re.match(pattern, header) and not any(path.is_relative_to(Path("src", user)) for user in users):
            return f"it is only for {' and '.join(sorted(users)) or 'tests'}"
    used = header.split("/")[0]
    if ".." in header or (quoted and used not in [*order, "offstage"]):
        return "a header in quotes is named from src/, as in base/error.hpp"
    if folder == "include":
        return "public headers use only each other and the standard library" if used in [*order, "fmt"] else None
    if used in order and order.index(used) > order.index(folder):
        return f"{used} comes after {folder} in src/CMakeLists.txt"
    if used in HIDDEN_FROM.get(folder, ()):
        return f"{folder} never sees {used}"
    return None


def problems_in(path: Path, order: list[str]) -> Iterator[str]:
    folder = path.parts[1] if path.parts[0] == "src" else "include"
    if folder not in [*order, "include"]:
        yield f"{path}: src/CMakeLists.txt does not list {folder}"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        found = INCLUDE.match(line)
        reason = found and objection(path, folder, found[2], found[1] == '"', order)
        if found and reason:
            yield f"{path}:{number}: cannot include {found[2]}: {reason}"


def main() -> int:
    order = folder_order()
    paths = {path for folder in sys.argv[1:] for path in Path(folder).rglob("*.[ch]pp*")}
    problems = [problem for path in sorted(paths) if path.parts[0] != "tests" for problem in problems_in(path, order)]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
