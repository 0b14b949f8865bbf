"""The pages, held to the program: their links resolve and their commands run."""
import re
import shlex
import subprocess
from pathlib import Path

from support import PROGRAM, PROJECT, Case

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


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
            self.assertTrue(f"(docs/{page.name})" in PAGES[0].read_text(), page.name)

    def test_the_commands_run(self) -> None:
        (self.folder / "scenes").symlink_to(PROJECT / "scenes")
        commands = [words for page in PAGES for words in commands_of(page)]
        self.assertGreater(len(commands), len(PAGES))
        for words in commands:
            is_long = words[0] == "render" and re.search(r"\.gif|\.apng|\{frame", " ".join(words))
            if is_long and "--frames" not in words:
                words += ["--frames", "0:2"]
            with self.subTest(command=shlex.join(words)):
                done = subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True, text=True)
                self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_the_tutorial_of_golden_tests_goes_as_it_says(self) -> None:
        page = (PROJECT / "docs/golden-tests.md").read_text()
        scene, printed = (re.findall(f"```{kind}\n(.*?)```", page, re.S)[0] for kind in ("json", "text"))
        *recording, breaking = re.findall(r"^offstage ([^#\n]*)", page, re.M)
        self.write("ui/menu.json", scene)
        self.assertEqual([self.attempt(line)[0] for line in recording], [1, 0, 0])
        self.write("ui/menu.json", scene.replace("royalblue", "tomato"))
        status, out, _ = self.attempt(breaking)
        self.assertEqual(status, 1)
        self.assertEqual(re.sub(r"[\d.]+", "N", out.decode()), re.sub(r"[\d.]+", "N", printed))
