"""Expressions, filters and a scene's lang."""
import json
import os
from typing import Any
from unittest import mock

from support import Case

VALUES = {
    "n": 1234.5, "day": "2026-03-04", "name": "Straße", "full-name": "A B", "full": 5, "key": "de", "empty": "",
    "labels": {"de": "Hallo"}, "rows": [{"sales": 3, "on-sale": True}, {"sales": 9, "on-sale": False}], "none": [],
    "odd": {"Price (EUR)": 7, "it's": 8, "a-b": 9}, "not": "word", "Full Name": "x"}


def saying(text: str, **keys: object) -> dict[str, Any]:
    return {"size": [900, 99], "variables": VALUES, "nodes": [{"type": "group", "id": text}], **keys}


def nested(node: dict[str, Any], **keys: object) -> dict[str, Any]:
    return saying("", nodes=[{"type": "group", **node}], **keys)


class Expressions(Case):
    def ids(self, scene: object, flags: str = "") -> list[str]:
        return [node["id"] for node in json.loads(self.succeed(f"inspect - --json {flags}", scene))["nodes"]]

    def check(self, cases: dict[str, str], **keys: object) -> None:
        nodes = [{"type": "group", "id": f"{number}:{source}"} for number, source in enumerate(cases)]
        said = [each.split(":", 1)[1] for each in self.ids(saying("", nodes=nodes, **keys))]
        self.assertEqual(dict(zip(cases, said)), cases)

    def test_operators(self) -> None:
        self.check({
            "{{1 + 2 * 3}}": "7", "{{(1 + 2) * -3}}": "-9", "{{10 - 4 - 3}}": "3", "{{-1 % 3}}": "2",
            "{{0.1 + 0.2}}": "0.3", "{{0.1 + 0.2 == 0.3}}": "true", "{{2 >= 2 and 'a' < 'b'}}": "true",
            "{{2 < 2 or 2 != 2}}": "false", "{{not 1 == 2}}": "true", "{{empty or 'x'}}": "x", "{{'a' + '}}'}}": "a}}",
            "{{1 if empty else 2 if none else 3}}": "3", "{{1 / 0 if false else 4}}": "4", "{{'it\\'s'}}": "it's",
            "{{labels[key]}}": "Hallo", "{{rows[2 - 1].sales}}": "9", "{{rows.1.sales + 1}}": "10",
            "{{max(rows.sales) / length(rows)}}": "4.5", "{{min(rows.sales, 2)}} {{sum(none.x)}}": "2 0",
            "{{round(2.5)}} {{round(1.005, 2)}} {{floor(0.29 * 100)}} {{ceil(-0.5)}} {{abs(-2)}}": "3 1.01 29 0 2",
            "{{length(name)}}": "6", "{{-7 | pad(4)}}": "-007", "{{rows.sales | join('+')}}": "3+9",
            "{{rows[5].x | default(0) + 1}}": "1", "{{0 | default(1)}}": "0"})

    def test_names_and_keys_are_not_split(self) -> None:
        self.check({
            "{{full-name}}": "A B", "{{full-name + '!'}}": "A B!", "{{full-1}}": "4", "{{Full Name + 'y'}}": "xy",
            "{{odd.Price (EUR)}}": "7", "{{odd.it's}}{{odd.it's}}": "88", "{{odd.a-b * 2}}": "18", "{{not}}": "word"})

    def test_filters_follow_lang_and_not_the_machine(self) -> None:
        with mock.patch.dict(os.environ, {"LC_ALL": "fr_FR.UTF-8", "TZ": "Pacific/Honolulu"}):
            self.check({
                "{{n | number}} {{n | number(2)}} {{n | number(0)}}": "1,234.5 1,234.50 1,235",
                "{{n | compact}} {{1 / 4 | percent}} {{n | currency('eur')}}": "1.2K 25% €1,234.50",
                "{{-0.001 | number(1)}}": "0.0", "{{name | upper}}": "STRASSE", "{{day | date}}": "Mar 4, 2026",
                "{{'free' if empty else n | currency('USD', 0)}}": "$1,235",
                "{{'2026-03-04T23:30:00.5-05:00' | date('d HH:mm xxx')}}": "4 23:30 -05:00",
                "{{'1500-03-04' | date('long')}}": "March 4, 1500"})
            self.check({"{{n | number(2)}}; {{day | date('long')}}": "1.234,50; 4. März 2026"}, lang="{{key}}")
            self.check({"{{'i' | upper}}": "İ"}, lang="tr_TR")
            self.write("s.json", saying("{{n | number}}", lang="xx"))
            self.fail_with("check s.json", 'no formats are known for the "lang" "xx"')

    def test_a_mistake_is_told_once_at_its_place_in_the_string(self) -> None:
        for source, spot, phrase in (
            ("é\n😀 {{n / 0}}", "/ 0", "division by zero"), ("{{1 + nmae}}", "nmae", 'did you mean "name"'),
            ("{{ful-name}}", "ful-name", 'mean "full-name"'), ("{{n | nubmer}}", "nubmer", 'mean "number"'),
            ("{{n && n}}", "&&", 'write "and"'), ("{{name * 2}}", "* 2", "needs a number"),
            ("{{n == 'a'}}", "==", "cannot compare"), ("{{labels.dee}}", "dee", 'mean "de"'),
            ("{{n | round}}", "round", "round(x)"), ("{{(n}}", '}}"', 'expected ")"'), ("{{'a}}", "'a", "never closed"),
            ("{{max(none)}}", "max", "empty"), ("{{'2026-02-30' | date}}", "date", "expected a date"),
            ("{{day | date('YYYY-MM-DD')}}", "date", '"y" for the year'), ("{{day | date('lnog')}}", "date", '"long"'),
            ("{{1e308 * 10}}", "* 10", "too large"), ("{{n | currency}}", "currency", "too few"),
        ):
            with self.subTest(source):
                text = json.dumps(nested({"rotation": source}))
                status, _, err = self.attempt("check -", text)
                self.assertEqual((status, err.count("/nodes/0")), (2, 1), err)
                self.assertIn(f":1:{text.index(spot, text.index('rotation')) + 1}: /nodes/0/rotation: ", err)
                self.assertIn(phrase, err)

    def test_limits(self) -> None:
        for source in "(" * 99 + "1" + ")" * 99, "1" + "+1" * 99, "-" * 9000 + "1", "'" + "x" * 10_000 + "'":
            self.write("s.json", saying("{{" + source + "}}"))
            self.fail_with("check s.json", "limit")

    def test_a_list_that_doubles_in_each_definition_is_refused(self) -> None:
        defs = {f"d{n}": {"type": "use", "params": {"x": ""}, "def": f"d{n + 1}", "with": {"x": ["{{x}}", "{{x}}"]}}
                for n in range(22)}
        last = {"d22": {"type": "group", "params": {"x": ""}}}
        self.write("s.json", saying("", defs=defs | last, nodes=[{"type": "use", "def": "d0"}]))
        self.fail_with("check s.json", "limit")

    def test_dates_as_site_generators_write_them(self) -> None:
        self.check({"{{'%s' | date('y-MM-dd HH:mm xxx')}}" % written: shown for written, shown in {
            "Jul 08 2022": "2022-07-08 00:00 +00:00", "March 4, 2026": "2026-03-04 00:00 +00:00",
            "2026-3-4 9:30:00 -5": "2026-03-04 09:30 -05:00",
            "2026-03-04 19:30 UTC": "2026-03-04 19:30 +00:00"}.items()})

    def test_an_object_has_a_sum(self) -> None:
        self.check({"{{sum(odd)}} {{max(odd)}}": "24 9"})

    def test_a_value_is_never_an_expression(self) -> None:
        self.assertEqual(self.ids(saying("{{name + ''}}"), "--set name={{1+1}}"), ["{{1+1}}"])

    def test_missing_keys_come_from_the_default(self) -> None:
        self.write("v.json", {"labels": {"fr": "Salut", "it": "Ciao"}, "rows": [{"x": 1}]})
        given = "--vars v.json"
        self.assertEqual(self.ids(saying("{{labels.de}} {{rows.0.sales}}"), given), ["Hallo 3"])
        self.assertEqual(self.ids(nested({"each": "{{labels}}", "id": "{{index}}{{item.key}}{{item.value}}"}), given),
                         ["0frSalut", "1itCiao"])
        for condition in "{{item.on-sale}}", "{{item.not here}}", "{{rows[index + 1]}}":
            self.assertEqual(self.ids(nested({"each": "{{rows}}", "if": condition, "id": "a"}), given), [])

    def test_nested_values_take_the_defaults_types_and_spelling(self) -> None:
        rows = [{"Sales": "4", "on_sale": "false"}, {"sales": "50%", "on-sale": "yes"}]
        self.write("t.json", [{"rows": rows, "labels": {"DE": "Tag"}}])
        self.write("t.csv", 'labels,rows\n"{""DE"": ""Tag""}","' + json.dumps(rows).replace('"', '""') + '"\n')
        said = saying("{{rows.0.sales + 1}} {{rows.1.sales}} {{rows.on-sale | join(' ')}} {{labels.de}}")
        for table in "t.json", "t.csv":
            self.assertEqual(self.ids(said, f"--data {table}"), ["5 50% false true Tag"], table)

    def test_a_parameters_default_gives_the_keys_that_the_variables_lacks(self) -> None:
        params = {"of": {"de": "no", "sales": 0, "fr": "Salut"}}
        defs = {"d": {"type": "text", "params": params, "text": "{{of.de}} {{of.sales}} {{of.fr}}"}}
        self.write("v.json", {"labels": {"it": "Ciao"}})
        nodes = [{"type": "use", "def": "d", "with": {"of": "{{labels}}"}},
                 {"type": "use", "def": "d", "each": "{{rows}}", "with": {"of": "{{item}}"}}]
        report = json.loads(self.succeed("inspect - --json --vars v.json", saying("", defs=defs, nodes=nodes)))
        self.assertEqual([node["text"] for node in report["nodes"] if "text" in node],
                         ["Hallo 0 Salut", "no 3 Salut", "no 9 Salut"])

    def test_spans_take_directives(self) -> None:
        def drawn(**keys: object) -> bytes:
            return self.succeed("render - -o - --format rgba", nested({"type": "text", **keys}))
        spans = [{"text": "{{item.sales}}", "each": "{{rows}}"}, {"text": "x", "if": "{{n < 0}}"}]
        self.assertEqual(drawn(spans=spans), drawn(spans=[{"text": "3"}, {"text": "9"}]))

    def test_a_right_to_left_lang_turns_text(self) -> None:
        def drawn(lang: str, **keys: object) -> bytes:
            scene = nested({"type": "text", "text": "a!", "width": 99, **keys}, lang=lang)
            return self.succeed("render - -o - --format rgba", scene)
        self.assertEqual(drawn("ar-EG"), drawn("en", direction="rtl"))
        self.assertEqual(drawn("ar", direction="ltr"), drawn("ks-Deva"))
        self.assertNotEqual(drawn("ar"), drawn("en"))
