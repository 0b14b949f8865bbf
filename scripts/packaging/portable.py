"""portable.py PREFIX: gives the offstage installed there its own libraries, so that it runs on other distributions.

src/base/system/carried.hpp is the other half.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

# Opened at run time. Not here: what draws with the machine's fonts or drivers, and libheif and libtiff, which would
# bring codecs under the GPL.
OPENED = ("avif brotlidec fribidi gif glib-2.0 harfbuzz icui18n lcms2 pango-1.0 qrcodegen webp webpdemux woff2dec "
          "yaml zstd").split()
# Every system with glibc has these, and its own Mesa needs its own libstdc++.
EVERYWHERE = re.compile(r"ld-linux.*|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so.*")
THAI_WORDS = Path("/usr/share/libthai/thbrk.tri")
SHARED_LICENCES = re.compile(r"/usr/share/common-licenses/([\w.+-]*\w)")


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def carried_name(soname: str) -> str:
    return f"offstage-{soname}"


def needed_by(binary: Path) -> dict[str, Path]:
    """At any depth, by soname."""
    found = re.findall(r"(\S+) => (\S+)", output("ldd", binary))
    return {soname: Path(path) for soname, path in found if not EVERYWHERE.fullmatch(soname)}


def libraries_of(program: Path) -> dict[str, Path]:
    libraries = needed_by(program)
    for name in OPENED:
        library = Path(output("cc", f"-print-file-name=lib{name}.so").strip())
        libraries[output("patchelf", "--print-soname", library).strip()] = library
        libraries |= needed_by(library)
    return libraries


def point_at_carried(binary: Path, folder: str) -> None:
    # One change for each run: patchelf 0.14 loses some of several.
    for soname in output("patchelf", "--print-needed", binary).split():
        if not EVERYWHERE.fullmatch(soname):
            output("patchelf", "--replace-needed", soname, carried_name(soname), binary)
    output("patchelf", "--set-rpath", folder, binary)


def package_of(file: Path) -> str:
    # dpkg knows some files by /lib and others by /usr/lib.
    real = file.resolve()
    return output("dpkg-query", "--search", f"*/{real.parent.name}/{real.name}").partition(":")[0]


def add_licences(files: list[Path], folder: Path) -> None:
    rows = []
    for package in sorted(set(map(package_of, files))):
        licence = Path("/usr/share/doc", package, "copyright").read_text("utf-8")
        (folder / f"{package}.txt").write_text(licence, "utf-8")
        for shared in SHARED_LICENCES.finditer(licence):
            if Path(shared[0]).exists():
                shutil.copyfile(shared[0], folder / f"{shared[1]}.txt")
        rows.append(output("dpkg-query", "--show", "--showformat=${Package}: ${source:Package}=${source:Version}\n",
                           package))
    (folder / "SOURCES.txt").write_text(
        "lib/offstage holds files of these Debian packages. Only the names by which they are linked are changed, and\n"
        "you may replace them. `apt-get source` gets the source of each from the name and version after the colon.\n\n"
        + "".join(rows))


def main(prefix: Path) -> None:
    program, folder = prefix / "bin/offstage", prefix / "lib/offstage"
    libraries = libraries_of(program)
    folder.mkdir(parents=True)
    for soname, library in libraries.items():
        copy = shutil.copyfile(library, folder / carried_name(soname))
        output("patchelf", "--set-soname", copy.name, copy)
        point_at_carried(copy, "$ORIGIN")
    point_at_carried(program, "$ORIGIN/../lib/offstage")
    shutil.copy(THAI_WORDS, folder)
    add_licences([*libraries.values(), THAI_WORDS], prefix / "share/doc/offstage/third-party")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
