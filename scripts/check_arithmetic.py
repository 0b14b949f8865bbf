"""check_arithmetic.py FOLDER...: keeps arithmetic whose result follows the CPU or the C library out of src/."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

INEXACT = r"(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma)[fl]?"

REASONS = {
    # A bare `log` is usually a record of messages.
    rf"\bstd::{INEXACT}\b|(?<![\w.>:])(?!log\b)(::)?{INEXACT}(?=\()": "its last bit follows libm; use base/math.hpp",
    r"\blong double\b": "its precision follows the CPU",
    r"\b(Neg)?Mul(Add|Sub)\b|\bApproximate[A-Z]\w+": "its rounding follows the CPU",
    r"\bstd::\w+_distribution\b": "its numbers follow the standard library; use base/random.hpp",
}

COMMENT_OR_STRING = re.compile(r'//.*|"(\\.|[^"\\])*"')


def problems_in(path: Path) -> Iterator[str]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        for pattern, reason in REASONS.items():
            if found := re.search(pattern, COMMENT_OR_STRING.sub("", line)):
                yield f"{path}:{number}: cannot use {found[0]}: {reason}"


def main() -> int:
    paths = {path for folder in sys.argv[1:] for path in Path(folder).rglob("*.[ch]pp") if path.parts[0] == "src"}
    checked = sorted(path for path in paths if path.with_suffix("") != Path("src/base/math"))
    problems = [problem for path in checked for problem in problems_in(path)]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
