"""The pages, held to the program: their links resolve and their commands run."""
import re
import shlex
import subprocess
from pathlib import Path

from support import PROGRAM, PROJECT, Case

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted((PROJECT / "docs").glob("*.md"))]


def prose_of(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def commands_of(page: Path) -> list[list[str]]:
    """Those that need only the project's scenes, and that end by themselves."""
    lines = re.findall(r"^(?:build/offstage|offstage|scripts/run) (.*\bscenes\b.*)", page.read_text(), re.M)
    commands = [shlex.split(line, comments=True) for line in lines]
    return [words for words in commands if not {"|", "\\", "--watch", "test"} & set(words)]


class Manual(Case):
    def test_every_link_resolves(self) -> None:
        links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page))]
        self.assertGreater(len(links), len(PAGES))
        for page, link in links:
            with self.subTest(page=page.name, link=link):
                name, _, anchor = link.partition("#")
                target = page.parent / name if name else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors_of(target))

    def test_the_readme_lists_every_page(self) -> None:
        for page in PAGES[1:]:
            self.assertTrue(f"({page.relative_to(PROJECT)})" in PAGES[0].read_text(), page.name)

    def test_the_commands_run(self) -> None:
        (self.folder / "scenes").symlink_to(PROJECT / "scenes")
        commands = [words for page in PAGES for words in commands_of(page)]
        self.assertGreater(len(commands), 10)
        for words in commands:
            is_long = words[0] == "render" and re.search(r"\.gif|\.apng|\{frame", " ".join(words))
            if is_long and "--frames" not in words:
                words += ["--frames", "0:2"]
            with self.subTest(command=shlex.join(words)):
                done = subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True, text=True)
                self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_the_tutorial_of_golden_tests_goes_as_it_says(self) -> None:
        page = (PROJECT / "docs/golden-tests.md").read_text()
        self.git("init", "--initial-branch", "main")
        steps = re.finditer(r"Change `(\w+)` to `(\w+)`|`(ui/\w+\.(?:json|csv))`|```(\w+)\n(.*?)```", page, re.S)
        names: list[str] = []
        saved, out, kinds = "", "", []
        for old, new, name, kind, block in (step.groups() for step in steps):
            kinds.append(kind)
            if name:
                names.append(name)
            elif old:
                self.commit()
                self.write(saved, self.read(saved).decode().replace(old, new))
            elif kind in ("json", "csv"):
                self.write(saved := names.pop(0), block)
            elif kind == "text":
                self.assertEqual(out, block)
            for line in block.splitlines() if kind == "sh" else []:
                done = self.shell(line)
                self.assertEqual((done.returncode, done.stderr), (int("# fails" in line), ""), line)
                out = done.stdout
        self.assertEqual(kinds.count("text"), 2)
        self.assertEqual(self.shell(out.split("to accept: ")[1].splitlines()[0] + " && offstage test .").returncode, 0)

        self.write("ui/menu.json", self.read("ui/menu.json").replace(b"tomato", b"teal"))
        self.commit()
        jobs = re.findall(r"- (?:run: )?(offstage test .*(?:\n +--.*)?)", page)
        self.assertEqual(len(jobs), 2)
        for job in jobs:
            done = self.shell("CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse HEAD^); " + " ".join(job.split()))
            self.assertEqual((done.returncode, done.stderr, '"teal"' in done.stdout), (1, "", True), job)
