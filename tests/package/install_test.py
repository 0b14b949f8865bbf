"""Installs the build into a scratch prefix, and holds what arrives there to the tools that will read it."""

import json
import os
import pty
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["OFFSTAGE_BUILD"])
PROJECT = Path(__file__).resolve().parents[2]

# What is typed, and all that it can become, in a folder that holds a.json and art/.
COMPLETIONS = {
    "offstage ren": ["render"],
    "offstage render --back": ["--backend"],
    "offstage render a.json --backend ": ["auto", "egl", "osmesa"],
    "offstage diff --preset p": ["pixelmatch", "playwright"],
    "offstage render test --jun": [],
    "offstage test --jun": ["--junit"],
    "offstage render --quality ": [],
    "offstage render a.": ["a.json"],
    "offstage render --vars a.": ["a.json"],
    "offstage test --golden a": ["art"],
}

# zsh completes only at a terminal. This prints each match that it is offered, and then leaves.
ZSH_SPY = r"""
fpath=($FUNCTIONS $fpath); autoload -U compinit; compinit -u -D
compadd() {
  local -a found
  if (( ${@[(I)-[ODA]]} )); then builtin compadd "$@"; return; fi
  builtin compadd -O found "$@"; print -rl -- $found >>$ZDOTDIR/matches; builtin compadd "$@"
}
zle-line-init() { LBUFFER=$TYPED; zle complete-word; BUFFER=exit; zle accept-line }
zle -N zle-line-init
"""


class Installed(unittest.TestCase):
    prefix: Path
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.prefix, cls.folder = Path(scratch.name, "a prefix"), Path(scratch.name, "work")
        subprocess.check_output(["cmake", "--install", BUILD, "--prefix", cls.prefix])
        (cls.folder / "art").mkdir(parents=True)
        (cls.folder / "a.json").write_text('{"size": [40, 20], "nodes": [{"type": "text", "text": "Hi"}]}')

    def output(self, *command: str | Path, home: Path = Path("/nonexistent")) -> str:
        environment = {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}", "HOME": str(home)}
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def test_it_draws_text_for_a_user_with_no_home(self) -> None:
        report = json.loads(self.output("offstage", "inspect", "a.json", "--pixel", "2,9", "--json"))
        self.assertGreater(report["pixel"][3], 200, "the stem of the H")

    def test_it_draws_a_shader_for_a_user_with_no_home(self) -> None:
        (self.folder / "fx.frag").write_text("vec4 effect(vec2 uv) { return vec4(0.2, 0.4, 1.0, 1.0); }")
        (self.folder / "fx.json").write_text('{"size": [2, 2], "passes": [{"type": "shader", "file": "fx.frag"}]}')
        report = json.loads(self.output("offstage", "inspect", "fx.json", "--pixel", "1,1", "--json"))
        self.assertEqual(report["pixel"], [51, 102, 255, 255])

    def test_the_schema_is_the_programs(self) -> None:
        installed = (self.prefix / "share/offstage/scene.schema.json").read_text(encoding="utf-8")
        self.assertEqual(installed, self.output("offstage", "schema"))

    def test_the_licences_are_there(self) -> None:
        words = {"DejaVu": "Bitstream", "CLI11": "BSD", "nlohmann-json": "Lohmann",
                 "glad": "Herberth", "stb": "Barrett"}
        for work, word in words.items():
            self.assertIn(word, (self.prefix / f"share/doc/offstage/third-party/{work}.txt").read_text("utf-8"))

    def test_the_package_depends_on_each_library_that_is_opened_at_run_time(self) -> None:
        sources = "".join(path.read_text("utf-8") for path in PROJECT.glob("src/**/*.?pp"))
        opened = set(re.findall(r'"lib[^"]+\.so[^"]*",\s*"(?![^"]*\.so)([^"]+)"', sources))
        declared = re.findall(r'RUNTIME_PACKAGE_(?:DEPENDS|RECOMMENDS) "(.*)"',
                              (BUILD / "CPackConfig.cmake").read_text("utf-8"))
        self.assertIn("libharfbuzz0b", opened)
        self.assertLessEqual(opened, set(", ".join(declared).split(", ")))
        self.assertNotIn("mesa", declared[0])

    def test_the_man_page_is_clean_and_has_all_of_the_help(self) -> None:
        page = self.prefix / "share/man/man1/offstage.1.gz"
        complaints = subprocess.run(["mandoc", "-Tlint", "-Wwarning", page], capture_output=True, text=True)
        self.assertEqual([line for line in complaints.stdout.splitlines() if "missing date" not in line], [])
        shown = " ".join(re.sub(".\b", "", self.output("mandoc", "-Tutf8", "-Owidth=500", page)).split())
        commands = re.findall(r"^  ([a-z]+)  ", self.output("offstage", "--help"), re.MULTILINE)
        self.assertIn("render", commands)
        for command in commands:
            for part in re.findall(r"--[a-z-]+|offstage .*", self.output("offstage", command, "--help")):
                self.assertTrue(" ".join(part.split()) in shown, part)

    def test_bash_completes(self) -> None:
        def complete(*words: str) -> list[str]:
            script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                        compopt() { compgen -o "$2" -- "${COMP_WORDS[-1]}"; }
                        _offstage; echo "${COMPREPLY[@]}" """
            return self.output("bash", "-c", script, self.prefix / "share/bash-completion/completions/offstage",
                               *words).split()

        for typed, expected in COMPLETIONS.items():
            self.assertEqual(complete(*typed.split(" ")), expected, typed)
        self.assertEqual(complete("offstage", "test", "--update", "=", "m"), ["missing"])

    def test_fish_completes(self) -> None:
        script = self.prefix / "share/fish/vendor_completions.d/offstage.fish"
        for typed, expected in COMPLETIONS.items():
            lines = self.output("fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", script, typed,
                                home=self.folder.parent).splitlines()
            # fish also offers what merely holds the letters.
            words = [line.split("\t")[0].rstrip("/") for line in lines]
            self.assertEqual([word for word in words if word.startswith(typed.split(" ")[-1])], expected, typed)

    def test_zsh_completes(self) -> None:
        home = self.folder.parent
        (home / ".zshrc").write_text(ZSH_SPY)
        for typed, expected in COMPLETIONS.items():
            (home / "matches").write_text("")
            environment = {"ZDOTDIR": str(home), "FUNCTIONS": f"{self.prefix}/share/zsh/site-functions",
                           "TYPED": typed, "TERM": "vt100", "PATH": os.environ["PATH"]}
            screen, terminal = pty.openpty()
            with open(screen, "rb"), open(terminal, "rb"):
                subprocess.run(["zsh", "-d", "-i"], cwd=self.folder, env=environment, stdin=terminal, stdout=terminal,
                               stderr=terminal, start_new_session=True, timeout=120)
            self.assertEqual(sorted(set((home / "matches").read_text().split())), expected, typed)


if __name__ == "__main__":
    unittest.main()
