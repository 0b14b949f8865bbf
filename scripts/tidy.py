"""Runs clang-tidy over each folder of src/ and tests/ that has a CMakeLists.txt as one translation unit.
Run from the project's root.

Nearly all of clang-tidy's time goes on library headers, so a folder takes little longer than one of its files.
The price is that names in anonymous namespaces must be unique within a folder.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


Command = list[str]


def sources_in(file: Path) -> list[Path]:
    """The file itself, or those that it includes if CMake wrote it for a unity build."""
    if file.parent.name != "Unity":
        return [file.resolve()]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', file.read_text(encoding="utf-8"))]


def read_commands() -> dict[Path, Command]:
    entries = json.loads(Path("build/compile_commands.json").read_text(encoding="utf-8"))
    return {source: shlex.split(entry["command"]) for entry in entries for source in sources_in(Path(entry["file"]))}


def merged_flags(commands: Iterable[Command]) -> list[str]:
    """The flags that decide how code parses, from all of the commands."""
    flags: dict[str, None] = {}
    for words in commands:
        for word, following in zip(words, words[1:]):
            if word == "-isystem":
                flags[word + following] = None
            elif word.startswith(("-I", "-D", "-std=", "-m")):
                flags[word] = None
    return list(flags)


def owner_of(source: Path) -> Path:
    return next(folder for folder in source.parents if (folder / "CMakeLists.txt").exists())


def tidy(folder: Path, commands: dict[Path, Command]) -> str:
    """What is wrong in the folder; empty if nothing is."""
    sources = sorted(source for source in folder.resolve().rglob("*.cpp") if owner_of(source) == folder.resolve())
    unbuilt = [source for source in sources if source not in commands]
    if unbuilt:
        return "".join(f"{source}: no CMakeLists.txt builds it\n" for source in unbuilt)
    # A folder of headers alone has no commands of its own.
    flags = merged_flags([commands[source] for source in sources] or commands.values())
    files = sources or sorted(folder.resolve().rglob("*.hpp"))
    if not files:
        return ""

    unit = Path("build/lint", "_".join(folder.parts) + ".cpp")
    unit.parent.mkdir(exist_ok=True)
    unit.write_text("".join(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files))
    options = ["--quiet", "--config-file=.clang-tidy", f"--header-filter=/{folder}/"]
    if folder.parts[0] == "tests":
        # Tests hold long tables, and GoogleTest's macros are full of branches.
        options.append("--checks=-readability-function-*")
    flags += ["-w", "-DHWY_COMPILE_ONLY_STATIC"]
    result = subprocess.run(["clang-tidy-19", *options, unit, "--", *flags], capture_output=True, text=True)
    return "" if result.returncode == 0 else f"{result.stdout}{result.stderr}clang-tidy failed in {folder}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("folders", nargs="+", type=Path)
    arguments = parser.parse_args()

    def is_asked(folder: Path) -> bool:
        return any(folder.is_relative_to(asked) or asked.is_relative_to(folder) for asked in arguments.folders)

    folders = [path.parent for top in ("src", "tests") for path in sorted(Path(top).glob("*/**/CMakeLists.txt"))]
    commands = read_commands()
    failed = False
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for findings in pool.map(lambda folder: tidy(folder, commands), filter(is_asked, folders)):
            sys.stderr.write(findings)
            failed = failed or bool(findings)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
