"""The `offstage` command, which becomes the program that the wheel carries."""
import os
import sys

from ._program import PROGRAM


def main() -> None:
    try:
        os.execv(PROGRAM, [PROGRAM, *sys.argv[1:]])
    except OSError as error:
        print(f"offstage: cannot start {PROGRAM}: {error.strerror}", file=sys.stderr)
        sys.exit(3)


if __name__ == "__main__":
    main()
