"""Values as they come: folders of Markdown, pointers into JSON, whole tables as lists, and QR codes of them."""
import json
import subprocess
from typing import Any

from support import BLUE, LIME, RED, Case, next_json, plain


class Values(Case):
    def scene(self, text: str, **variables: object) -> None:
        self.write("s.json", {"size": [1, 1], "variables": variables, "nodes": [{"type": "group", "id": text}]})

    def said(self, flags: str) -> Any:
        return json.loads(self.succeed(f"inspect s.json --json {flags}"))["nodes"][0]["id"]


class Posts(Values):
    def test_a_blog_as_it_is(self) -> None:
        self.write("s.json", plain("red"))
        self.write("p/2026-03-04-jekyll.markdown", "---\ncolor: '#0000ff'\n---\n---\ncolor: red\n")
        self.write("p/2025/bundle/index.md", b"\xef\xbb\xbf\r\n--- \r\ncolor: lime\r\n...\r\n")
        self.write("p/2025/bundle/index.de.md", "---\n---")
        self.write("p/astro.MDX", "---\nslug: own\ncolor: ~\n---\n")
        for other in "p/.draft.md", "p/node_modules/a/README.md", "p/notes.txt":
            self.write(other, "+++")
        self.succeed("render s.json --data p -o o/{date}{slug}.bmp")
        self.assertEqual({name: self.color(f"o/{name}") for name in self.files("o")}, {
            "2026-03-042026-03-04-jekyll.bmp": BLUE, "bundle.bmp": LIME, "bundle.de.bmp": RED, "own.bmp": RED})

    def test_unquoted_values_take_their_variables_types(self) -> None:
        self.scene("{{a}} {{b}} {{c}} {{on}} {{v.0}} {{v.1}} {{v.2}} {{o.on}} {{o.id}} {{long}}|",
                   a="", b="", c="", on=True, v=[""], o={"on": True, "id": ""}, long="")
        self.write("p/a.md", "---\na: no\nb: 007\nc: 1.10\non: no\nv: [1.10, 007, no]\nbase: &b {on: off, id: 1}\n"
                             "o:\n  <<: *b\n  id: 0x1F\nlong: >\n  one\n  two\n---\n")
        self.assertEqual(self.said("--data p"), "no 007 1.10 false 1.10 007 no false 0x1F one two|")

    def test_each_bad_post_is_named_and_the_rest_are_drawn(self) -> None:
        self.scene("a", n=0, title=None)
        bad = {"a": ("---\ntitle: A: B\n---", ":2:9: not valid YAML"),
               "b": ("+++\n+++", ":1: the front matter is TOML"),
               "c": ("---\ntitle: x\n", ":1: the front matter does not end"),
               "d": ("---\ntitle: x\nn: many\n---", ':3:4: key "n": expected a number'),
               "e": ("---\nn: 1\nn: 2\n---", ':3:1: the key "n" is repeated'),
               "f": ("# Words", ': the front matter gives no "title"'),
               "g": ("---\na: &a [*a]\n---", ":2:8: the alias")}
        for name, (text, _) in bad.items():
            self.write(f"p/{name}.md", text)
        self.write("p/good.md", "---\ntitle: x\n---")
        self.fail_with("render s.json --data p -o o/{slug}.bmp --keep-going",
                       *(f"p/{name}.md{message}" for name, (_, message) in bad.items()))
        self.assertEqual(self.files("o"), ["good.bmp"])

    def test_what_would_silently_take_the_default_gets_a_warning(self) -> None:
        self.write("s.json", plain("red"))
        self.write("p/a.md", "---\nx: # none yet\ncolor: #0000ff\n---")
        self.write("p/b.md", "# Words")
        self.write("p/c.md", "---\ntitle: Issue #5\n---")
        self.fail_with("check s.json --data p --strict", 'p/c.md:2: the key "title" is only "Issue"',
                       'p/a.md:3: the key "color" is empty', "p/b.md: the file has no")

    def test_tags_between_commas_and_a_slug_from_the_root(self) -> None:
        self.scene("{{slug}} {{tags | join('+')}}", slug="", tags=[""])
        self.write("a.md", "---\nslug: /welcome\ntags: one, two words\n---")
        self.assertEqual(self.said("--data a.md"), "welcome one+two words")

    def test_skip_leaves_posts_out(self) -> None:
        self.write("s.json", plain("red"))
        for name in "a", "drafts/b":
            self.write(f"p/{name}.md", "---\ncolor: blue\n---")
        self.succeed("render s.json --data p --skip drafts/** -o out/{slug}.png")
        self.assertEqual(self.files("out"), ["a.png"])

    def test_limits_count_aliases(self) -> None:
        self.scene("a", title="")
        doubled = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
        deepened = "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(300))
        for text, limit in (("a0: &a0 x\n" + doubled, "100000 values"), ("a0: &a0 x\n" + deepened, "256 levels"),
                            (f"a0: &a0 {'x' * 9999}\n" + doubled, "1048576 bytes"), ("a: " + "[" * 99999, "256 levels"),
                            ("#" * 2 ** 20, "1048576 bytes")):
            self.write("p/a.md", f"---\n{text}\n---\n")
            self.fail_with("check s.json --data p", "p/a.md", f"limit of {limit}")

    def test_a_link_out_of_the_root_is_refused(self) -> None:
        self.write("in/s.json", plain("red"))
        self.write("secret.md", "---\ncolor: blue\n---")
        self.link("in/p/a.md", "../../secret.md")
        self.fail_with("check in/s.json --data in/p --root in", "in/p/a.md", "outside")

    def test_new_and_changed_posts_are_watched_and_drawn_alone(self) -> None:
        self.write("s.json", plain("red"))
        self.write("p/a.md", "---\ncolor: red\n---")
        watcher = self.start("render s.json --data p -o {slug}.bmp --watch --incremental --json")
        self.assertEqual(next_json(watcher)["written"], ["a.bmp"])
        for name in "b", "a":
            self.write("draft", "---\ncolor: blue\n---")
            (self.folder / "draft").rename(self.folder / f"p/{name}.md")
            self.assertEqual(next_json(watcher)["written"], [f"{name}.bmp"])
            self.assertEqual(self.color(f"{name}.bmp"), BLUE)


class Replies(Values):
    def test_a_pointer_and_nested_names(self) -> None:
        self.scene("a", n=0)
        self.write("C#/d.json", {"a/b": [{"items": [{"n": 1, "owner": {"login": "fox"}, "tags": ["x", 7]}]}]})
        line = "render s.json --data C#/d.json#/a~1b/0/"
        self.succeed(line + "items -o o/{owner.login}-{tags.1:03}.bmp")
        self.assertEqual(self.files("o"), ["fox-007.bmp"])
        self.fail_with(line + "itms -o a.bmp", 'did you mean "items"')
        self.fail_with(line + "items -o {owner.logn}.bmp", "row 1", 'did you mean "login"')

    def test_a_reply_with_no_pointer_gets_one_suggested(self) -> None:
        self.scene("a", n=0)
        for indent in None, 1:
            self.write("d.json", json.dumps({"items": [{"n": 1}]}, indent=indent))
            self.fail_with("check s.json --data d.json", "d.json#/items")

    def test_rows_on_one_line_are_numbered(self) -> None:
        self.write("s.json", {"size": [1, 1], "variables": {"n": 0, "c": "red"}, "background": "{{c}}"})
        self.write("d.json", [{"n": 1}, {"n": "x"}, {"c": "nope"}, 7])
        self.fail_with("check s.json --data d.json", 'row 2: column "n"', "row 3: s.json", "row 4: expected an object")
        self.write("d.json", [{"n": 1}, {"n": 1}])
        self.fail_with("render s.json --data d.json -o {n}.bmp", "row 1 of d.json and row 2 of d.json")


class Lists(Values):
    def test_columns_take_the_keys_and_types_of_the_default(self) -> None:
        self.scene("{{r.0.unitSales}} {{r.1.id}} {{r.1.up}} {{r.1.long_note}}",
                   r=[{"unitSales": 1, "id": "", "up": True}])
        self.write("t.csv", "Report\n\nUnitSales;ID;Up;Long note\n2,5;1;yes;a\n3;007;no;b\n")
        self.assertEqual(self.said("--list r=t.csv"), "2.5 007 false b")
        self.write("t.csv", "unitsales,id\nx,1\n2,2\ny,3\n")
        self.fail_with("check s.json --list r=t.csv", "t.csv:2:1", "t.csv:4:1")
        self.write("t.csv", "id,up,long note,turnover\n1,yes,a,5\n2,no,b,6\n")
        self.fail_with("check s.json --list r=t.csv --strict", 'no column gives the key "unitSales"', "turnover")
        self.write("t.csv", "a,b\n1,2\n")
        self.fail_with("check s.json --list r=t.csv", "sets no key")
        self.fail_with("check s.json --list rr=t.csv", '--list: unknown variable "rr"')
        self.fail_with("check s.json --list t.csv", "NAME=FILE")

    def test_an_empty_cell_that_would_show_the_sample_gets_a_warning(self) -> None:
        self.write("t.csv", "month,sales\nMay,3\nJune,\n")
        self.scene("{{r.1.sales}}", r=[{"month": "Jan", "sales": 12}])
        self.fail_with("check s.json --list r=t.csv --strict", "t.csv:3", '"sales" is empty, so it takes 12')
        self.scene("sold {{r.1.sales}}", r=[{"month": "Jan", "sales": 0}])
        self.assertEqual(self.said("--list r=t.csv --strict"), "sold 0")

    def test_a_tsv_file_of_one_column_is_still_split_at_tabs(self) -> None:
        self.scene("{{r.0}}", r=[""])
        self.write("t.tsv", 'r\n"a\tb\nc"\n')
        self.fail_with("check s.json --list r=t.tsv", "t.tsv:2:1", "a tab and a line break")
        self.write("t.tsv", "r\na, b; c\n")
        self.assertEqual(self.said("--list r=t.tsv"), "a, b; c")

    def test_plain_items_from_one_column_or_from_set(self) -> None:
        self.scene("{{r.1}}", r=[0], n=0)
        self.write("t.csv", "r\n4\n5\n")
        self.assertEqual(self.said("--list r=t.csv"), "5")
        self.assertEqual(self.said("--list r=t.csv --set r=[6,7]"), "7")
        self.fail_with("check s.json --list n=t.csv", "must be a list")


class Codes(Case):
    def code(self, text: str, side: float = 300, **keys: object) -> None:
        node = {"type": "qr", "text": text, "position": [60.3, 60.6], "size": [side, side], **keys}
        self.write("s.json", {"size": [int(side) + 120] * 2, "background": "white", "nodes": [node]})

    def test_they_scan(self) -> None:
        for text, level, side in ("007", "l", 70.5), ("Grüße, 世界", "h", 133), ("https://a.invalid/?" * 120, "m", 800):
            self.code(text, side, level=level)
            self.succeed("render s.json -o a.png")
            scanned = subprocess.run(["zbarimg", "-q", "--raw", "--nodbus", self.folder / "a.png"], capture_output=True)
            self.assertEqual(scanned.stdout.decode(), text + "\n")

    def test_one_that_may_not_scan_gets_a_warning(self) -> None:
        self.code("a", size=[80, 40])
        self.fail_with("check s.json --strict", "80 x 40", "square")
        self.code("a", 25)
        self.fail_with("check s.json --strict", "21 modules a side need 32 px")
        for keys in {"size": [32, 32]}, {"size": [21, 21], "scale": 4}:
            self.code("a", 100, **keys)
            self.succeed("check s.json")

    def test_modules_have_no_seams(self) -> None:
        # At 10.3 pixels a module, this view lies inside the 3 x 3 dark modules of the first finder.
        node = {"type": "qr", "text": "a", "position": [-21.4, -21.7], "size": [216.3, 216.3], "fill": "blue"}
        self.write("s.json", {"size": [29, 29], "background": "white", "nodes": [node]})
        self.assertEqual(self.succeed("render s.json -o - --format bmp"),
                         self.succeed("render - -o - --format bmp", plain("blue", 29)))

    def test_the_longest_text_is_as_the_error_says(self) -> None:
        for text, level, limit in ("a", "l", 2953), ("a", "m", 2331), ("a", "q", 1663), ("é", "h", 1272):
            fits = text * (limit // len(text.encode()))
            self.code(fits, level=level)
            self.succeed("check s.json")
            self.code(fits + "a", level=level)
            self.fail_with("check s.json", "/nodes/0/text", f"limit of {limit}")
        self.code("")
        self.fail_with("check s.json", "empty")


class Hints(Case):
    def message(self, kind: str, key: str) -> str:
        self.write("s.json", {"size": [1, 1], "nodes": [{"type": kind, key: 1}]})
        return next(line for line in self.attempt("check s.json")[2].splitlines() if "unknown key" in line)

    def test_a_word_that_is_spelt_right_is_no_slip(self) -> None:
        self.assertIn('did you mean "stroke"', self.message("rect", "strok"))
        self.assertNotIn("did you mean", self.message("rect", "strike"))
        self.assertNotIn("did you mean", self.message("rect", "glow"))
        self.assertIn('belongs to the type "particles"', self.message("rect", "file"))

    def test_a_long_list_of_keys_is_cut_short(self) -> None:
        self.assertLess(len(self.message("particles", "banana")), 250)
