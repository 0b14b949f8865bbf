"""Files with a great many names. Work that grew with their square would run into the suite's time limit."""
import json
from typing import Any

from support import RED, Case

MANY = 20_000
NAMES = [f"name{n}" for n in range(MANY)]
SQUARE = {"type": "rect", "size": [1, 1], "fill": "red"}


class LargeInputs(Case):
    def test_every_unknown_name_is_listed_and_the_first_have_hints(self) -> None:
        self.succeed("render - -o a.png", {"size": [1, 1]})
        frame = {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}
        self.write("a.json", {"frames": dict.fromkeys(NAMES, frame), "meta": {"image": "a.png"}})
        slips = [f"x{name}" for name in NAMES]
        uses = {"defs": dict.fromkeys(NAMES, SQUARE), "nodes": [{"type": "use", "def": slip} for slip in slips]}
        variables = {"variables": dict.fromkeys(NAMES, "")}
        self.write("vars.json", dict.fromkeys(slips, ""))
        cases: list[tuple[str, dict[str, Any]]] = [
            ("unknown definition", uses),
            ("unknown texture", {"textures": dict.fromkeys(NAMES, {"size": [1, 1]}),
                                 "nodes": [{"type": "sprite", "texture": slip} for slip in slips]}),
            ("has no frame", {"nodes": [{"type": "sprite", "atlas": "a.json", "frame": slip} for slip in slips]}),
            ("unknown variable", {**variables, "nodes": [{**SQUARE, "id": "{{" + slip + "}}"} for slip in slips]})]
        for words, keys in cases:
            status, _, messages = self.attempt("check -", {"size": [1, 1], **keys})
            self.assertEqual((status, messages.count(words)), (2, MANY), words)
            self.assertIn('"xname0"; did you mean "name0"?', messages)
            self.assertLess(messages.count("did you mean"), 100)
            self.assertLess(len(messages), 200 * MANY)
        status, _, messages = self.attempt("check - --vars vars.json", {"size": [1, 1], **variables})
        self.assertEqual(status, 0)
        self.assertIn('"xname0" is not used; did you mean "name0"?', messages)
        self.assertLess(messages.count("did you mean"), 100)

    def test_wide_tables_fill_as_many_variables(self) -> None:
        nodes = [{"type": "rect", "size": [1, 1], "fill": "{{" + name + "}}"} for name in NAMES]
        self.write("s.json", {"size": [1, 1], "variables": dict.fromkeys(NAMES), "nodes": nodes})
        row = dict.fromkeys(NAMES, "blue")
        row[NAMES[-1]] = "red"
        self.write("row.csv", ",".join(row) + "\n" + ",".join(row.values()))
        self.write("row.json", row)
        self.write("rows.jsonl", json.dumps(row) + "\n" + json.dumps(dict(reversed(row.items()))))
        for flags, name in (("--data row.csv -o a.bmp", "a.bmp"), ("--vars row.json -o b.bmp", "b.bmp"),
                            ("--data rows.jsonl -o {row}.bmp", "2.bmp")):
            self.succeed(f"render s.json {flags}")
            self.assertEqual(self.color(name), RED)
