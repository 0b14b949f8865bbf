"""Validates each block of YAML in Markdown pages as a Kubernetes Job, a GitHub workflow or a GitLab pipeline."""
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

SCALARS = {"str": str, "int": int, "bool": bool}
YAMLLINT = ["yamllint", "--strict", "-d", "{extends: relaxed, rules: {line-length: {max: 120}}}", "-"]
GITLAB_SCHEMA = ["check-jsonschema", "--builtin-schema", "vendor.gitlab-ci", "--default-filetype", "yaml", "-"]


def mismatches(value: Any, kind: str, place: str) -> Iterator[str]:
    """Holds a value to a type as Kubernetes' client spells it. The client itself ignores unknown fields."""
    wanted = SCALARS.get(kind, list if kind.startswith("list[") else dict)
    if type(value) is not wanted:
        yield f"{place}: expected {kind}"
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from mismatches(item, kind[len("list["):-1], f"{place}/{index}")
    elif isinstance(value, dict) and kind.startswith("dict(str, "):
        for key, item in value.items():
            yield from mismatches(item, kind[len("dict(str, "):-1], f"{place}/{key}")
    elif isinstance(value, dict):
        yield from model_mismatches(value, getattr(import_module("kubernetes.client"), kind), place)


def model_mismatches(fields: dict[str, Any], model: Any, place: str) -> Iterator[str]:
    names = {key: name for name, key in model.attribute_map.items()}
    for key, value in fields.items():
        if key in names:
            yield from mismatches(value, model.openapi_types[names[key]], f"{place}/{key}")
        else:
            yield f"{place}/{key}: unknown field"
    try:
        model(**{names[key]: value for key, value in fields.items() if key in names})
    except ValueError as missing:
        yield f"{place}: {missing}"


def complaints_of(command: list[str], text: str) -> Iterator[str]:
    done = subprocess.run(command, input=text, text=True, capture_output=True)
    if done.returncode != 0:
        yield done.stdout + done.stderr


def problems_in(block: str) -> Iterator[str]:
    yield from complaints_of(YAMLLINT, block)
    recipe = import_module("yaml").safe_load(block)
    if recipe.get("kind") == "Job":
        yield from mismatches(recipe, "V1Job", "Job")
    elif "jobs" in recipe:
        yield from complaints_of(["actionlint", "-"], block)
    else:
        yield from complaints_of(GITLAB_SCHEMA, block)
        jobs = [job for job in recipe.values() if isinstance(job, dict)]
        lines = [line for job in jobs for part in ("before_script", "script") for line in job.get(part, [])]
        yield from complaints_of(["shellcheck", "--shell=sh", "-"], "\n".join(lines))


def main(pages: list[str]) -> int:
    blocks = [(page, block) for page in pages
              for block in re.findall(r"```yaml\n(.*?)```", Path(page).read_text(), re.DOTALL)]
    problems = [f"{page}: {problem}" for page, block in blocks for problem in problems_in(block)]
    for problem in problems:
        print(problem, file=sys.stderr)
    print(f"{len(blocks)} recipes, {len(problems)} problems")
    return 1 if problems or not blocks else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
