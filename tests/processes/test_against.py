"""test --against, in repositories that the tests make."""
import os
import shutil
import tempfile
import unittest.mock
from pathlib import Path

from support import Case, foreign_png, plain, showing


class Against(Case):
    def setUp(self) -> None:
        super().setUp()
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        self.enterContext(unittest.mock.patch.dict(os.environ, TMPDIR=scratch.name))
        self.git("init")
        self.write("art/logo.png", foreign_png(1))
        self.write("t/logo.json", showing("../art/logo.png"))
        self.write("t/item.json", plain("red") | {"test": {"data": "rows.csv", "key": "slug"}})
        self.write("t/rows.csv", "slug,color\na,red\nb,blue\nc,lime\n")
        self.commit()

    def snapshot(self) -> dict[str, tuple[bytes, int]]:
        return {name: (self.read(name), (self.folder / name).stat().st_mtime_ns) for name in self.files(".")}

    def test_scenes_tables_and_assets_come_from_the_revision(self) -> None:
        self.write("art/logo.png", foreign_png(2))
        self.write("t/rows.csv", "slug,color\nnew,tan\nb,navy\na,red\n")
        self.git("add", "art")
        os.utime(self.folder / "t/logo.json", (1, 1))
        before = self.snapshot()
        tests = self.results("test t --against HEAD", 1)
        self.assertEqual({name: test["status"] for name, test in tests.items()}, {
            "item/new": "added", "item/b": "failed", "item/a": "passed", "logo": "failed", "item/c": "removed"})
        self.assertEqual([tests[name]["causes"][0]["name"] for name in ("item/b", "logo")],
                         ["color", "../art/logo.png"])
        self.assertEqual((self.snapshot(), list(self.scratch.iterdir())), (before, []))
        self.assertIn("1 added, 1 removed, 1 passed", self.succeed("test t --against HEAD --only item/[acn]* "
                                                                   "--report r.md --junit r.xml").decode())
        self.assertIn(b"| `item/c` | removed |", self.read("r.md"))
        self.assertIn(b'tests="3" failures="0"', self.read("r.xml"))
        self.assertEqual(self.shell("cd t && offstage test logo.json --against HEAD --root ..").returncode, 1)

    def test_a_renamed_folder_or_a_scene_that_is_named_alone_is_compared(self) -> None:
        (self.folder / "t").rename(self.folder / "u")
        self.write("art/logo.png", foreign_png(2))
        for operand in "u", "u/logo.json":
            test = self.results(f"test {operand} --against HEAD", 0)["logo"]
            self.assertEqual((test["renamed_from"], test["different_pixels"]), ("t/logo", 1))

    def test_what_was_removed_outside_a_new_input_is_not_listed(self) -> None:
        (self.folder / "t/logo.json").unlink()
        self.write("new/n.json", plain("tan", 3))
        self.assertEqual(self.statuses("test new --against HEAD", 0), {"n": "added"})

    def test_a_path_that_was_removed_passes(self) -> None:
        for name in "logo", "item":
            (self.folder / f"t/{name}.json").unlink()
        for operand in "t", "t/logo.json":
            self.assertEqual(self.results(f"test {operand} --against HEAD", 0)["logo"]["status"], "removed")
        self.fail_with("test t/typo.json --against HEAD", "t/typo.json")

    def test_a_scene_that_cannot_be_paired_gets_a_warning(self) -> None:
        self.write("t/item.json", plain("blue", 2))
        self.fail_with("test t --against HEAD --strict", "is not compared")

    def test_a_rename_is_compared(self) -> None:
        (self.folder / "t/logo.json").rename(self.folder / "t/mark.json")
        self.write("art/logo.png", foreign_png(2))
        test = self.results("test . --against HEAD", 0)["t/mark"]
        self.assertEqual((test["status"], test["renamed_from"], test["different_pixels"]), ("added", "t/logo", 1))
        self.fail_with("test . --against HEAD --strict", "its picture has changed")

    def test_shards_join_by_the_commit_and_not_by_its_name(self) -> None:
        self.git("tag", "base")
        self.succeed("test t --against HEAD --shard 1/2 --failures .git/one")
        self.succeed("test t --against base --shard 2/2 --failures .git/two")
        self.succeed("report .git/one .git/two")
        self.git("commit", "--allow-empty", "--message", "later")
        self.succeed("test t --against HEAD --shard 2/2 --failures .git/two")
        self.fail_with("report .git/one .git/two", "different runs")

    def test_a_name_that_is_no_revision(self) -> None:
        before = self.snapshot()
        for name in "--output=x", "-h", "$(touch${IFS}x)", "HEAD..HEAD", "^HEAD", "HEAD:t", "":
            self.fail_with(f"test t --against={name}", "--against")
        self.fail_with("test t --against HEAD --update", "--against", "--update")
        self.assertEqual(self.snapshot(), before)
        shutil.rmtree(self.folder / ".git")
        self.fail_with("test t --against HEAD", "needs a git repository")

    def test_a_shallow_clone(self) -> None:
        self.write("notes.txt", "")
        self.commit()
        self.git("clone", "--depth", "1", self.folder.as_uri(), "clone")
        self.fail_with("test clone/t --against HEAD^", "shallow", "fetch-depth")

    def test_ignored_files_and_links(self) -> None:
        self.write(".gitignore", "node_modules\nmade.json\n")
        self.write("node_modules/icons/dot.png", foreign_png(3))
        self.link("t/art", "../art")
        self.write("u/installed.json", showing("../node_modules/icons/dot.png"))
        self.write("u/linked.json", showing("../t/art/logo.png"))
        self.write("u/made.json", plain("red"))
        self.commit()
        self.git("update-index", "--assume-unchanged", "art/logo.png")
        self.write("art/logo.png", foreign_png(2))
        self.assertEqual(self.statuses("test u --against HEAD", 1),
                         {"installed": "passed", "linked": "failed", "made": "added"})

    def test_a_submodule(self) -> None:
        self.git("init", "brand")
        self.write("brand/mark.png", foreign_png(1))
        self.commit("brand")
        self.write("u/mark.json", showing("../brand/mark.png"))
        self.commit()
        self.write("brand/mark.png", foreign_png(2))
        self.commit("brand")
        self.assertEqual(self.statuses("test u --against HEAD", 1), {"mark": "failed"})
        shutil.rmtree(self.folder / "brand/.git")
        self.fail_with("test u --against HEAD", "HEAD:", "its submodule lacks that commit")
        self.succeed("test t --against HEAD")

    def test_what_cannot_be_compared_is_told(self) -> None:
        self.write("u/absolute.json", showing(str(self.folder / "art/logo.png")))
        self.write("u/mended.json", "{")
        self.write("u/large.json", showing("large.png"))
        self.write("u/large.png", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 67\n")
        self.write("u/secret.json", showing("/etc/passwd"))
        self.commit()
        for name in "u/large.png", "art/logo.png":
            self.write(name, foreign_png(2))
        for name in "mended", "secret":
            self.write(f"u/{name}.json", plain("red"))
        self.fail_with("test u/absolute.json --against HEAD", "relative path")
        self.fail_with("test u/large.json --against HEAD", "HEAD:u/large.png", "LFS")
        self.fail_with("test u/secret.json --against HEAD --strict", "outside the project")
        status, out, messages = self.attempt("test u/mended.json --against HEAD")
        self.assertEqual((status, out.split()[0], messages.split(":1:")[0]), (0, b"added", "HEAD:u/mended.json"))

    def test_a_killed_run_leaves_the_repository_alone_and_the_next_tidies_up(self) -> None:
        self.write("art/logo.png", foreign_png(2))
        self.write(".git/info/attributes", "*.png filter=slow\n")
        # The filter holds the checkout up, from when the test opens the pipe until it closes it.
        os.mkfifo(self.folder / ".git/gate")
        self.git("config", "filter.slow.smudge", "cat .git/gate -")
        before = self.snapshot()
        child = self.start("test t --against HEAD")
        with open(self.folder / ".git/gate", "wb"):
            child.kill()
            child.wait()
        self.assertEqual((self.snapshot(), len(list(self.scratch.iterdir()))), (before, 1))
        self.git("config", "--unset", "filter.slow.smudge")
        self.results("test t --against HEAD", 1)
        self.assertEqual((list(self.scratch.iterdir()), self.snapshot().keys()), ([], before.keys()))
