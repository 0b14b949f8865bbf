"""Mistakes in a shader that show only when it runs."""
from support import RED, Case

PASSES = [{"type": "shader", "file": "a.frag"}]
SCENE = {"size": [40, 70], "passes": PASSES}


class ShaderFailures(Case):
    def failure(self, code: str, scene: object = SCENE, flags: str = "") -> str:
        self.write("a.frag", code)
        status, _, message = self.attempt(f"render - -o a.bmp {flags}", scene)
        self.assertEqual(status, 2, code)
        return message

    def test_a_loop_with_no_end_is_an_error_on_any_driver(self) -> None:
        for body in ("while (true) x = sin(x);",
                     "for (;;) { }",
                     "while (x > uv.y - 2.0) x = sin(x);",
                     "while (bool more = x > -2.0) x = sin(x);",
                     "FOREVER x = sin(x);",
                     "for (int i = 0; i < 9; i += int(uv.y)) x = sin(x);",
                     "for (float i = 0.0; i < 9.0; i += 0.0) x = sin(x);",
                     "for (int i = 0, j = 0; j < 9; ++i) x = sin(x);",
                     "for (float i = 0.0; i < 9.0; --i) x = sin(x);",
                     "for (int i = 0; i < 9 || x < 2.0; i++) x = sin(x);",
                     "for (int i = 0; i < 9; i++) { x = sin(x); if (x < 2.0) i--; }",
                     "do x = sin(x); while (x > 0.0 && uv.x > 0.9 && uv.y > 0.9);"):
            code = f"#define FOREVER for (;;)\nvec4 effect(vec2 uv) {{ float x = uv.x; {body} return vec4(x); }}"
            self.assertIn("a.frag:2: for some pixels its loops never end, or pass the limit of 65535 iterations",
                          self.failure(code, {"size": [8, 16], "passes": PASSES}))

    def test_a_long_counted_loop_is_finished_or_refused_and_never_cut_short(self) -> None:
        for loops, count in ("for (int i = 0; i < 70000; ++i)", 70000), ("for (int i = 0; i < 300; i++) " * 2, 90000):
            self.write("a.frag", f"vec4 effect(vec2 uv) {{ float n = floor(uv.x); {loops} n += 1.0;"
                                 f"return vec4(n == {count}.0, 0, 0, 1); }}")
            status, _, message = self.attempt("render - -o a.bmp", {"size": [4, 4], "passes": PASSES})
            if status == 0:
                self.assertEqual(self.color("a.bmp"), RED)
            else:
                self.assertIn("limit of 65535 iterations", message)

    def test_a_function_that_ends_without_its_value_is_an_error(self) -> None:
        half = "float f(float x) {\n if (x < 0.9) return 1.0;\n}\n"
        floats = {"size": [9, 9], "textures": {"t": {"size": [9, 9], "format": "rgba16f", "passes": PASSES}}}
        for code in (half + "vec4 effect(vec2 uv) { return vec4(f(uv.y)); }",
                     half + "void mainImage(out vec4 c, in vec2 p) { c = vec4(f(p.x)); }",
                     "vec4 effect(vec2 uv) {\n if (uv.x < 0.0) { return vec4(1); }\n}"):
            for message in self.failure(code), self.failure(code, floats, "--texture t"):
                self.assertIn("a.frag:3: for some pixels the function gets here, to its end, with no `return`", message)
        self.assertIn("a.frag:303:", self.failure("\n" * 300 + half + "vec4 effect(vec2 uv) { return vec4(f(1.0)); }"))

    def test_right_shaders_are_left_alone(self) -> None:
        for code in ("vec4 effect(vec2 uv) { if (uv.x < 0.5) return R; if (uv.x >= 0.5) return R; }",
                     "vec4 effect(vec2 uv) { for (int i = 0;; ++i) { if (i > 60000.0 + uv.x) return R; } }",
                     "vec4 effect(vec2 uv) { int n = 0; do ++n; while (n < 3); while (n++, n < 5 ? true : false) { }\n"
                     "for (; n\n#if 1\n< 9\n#endif\n; n *= 2) { } return n == 10 ? R : vec4(0); }",
                     "struct S { vec4 c; }; void f(out S s) { s.c = R; }\n"
                     "vec4 effect(vec2 uv) { S s; f(s); return s.c; }",
                     "#define IF(x) if (x) {\nvec4 effect(vec2 uv) { IF(uv.x > 0.0) uv.x = 0.0; } return R; }",
                     "#define line 3\n#define GIVE(x) return x\nvec4 effect(vec2 uv) { GIVE(R); }"):
            self.write("a.frag", "#define R vec4(1, 0, 0, 1)\n" + code)
            self.succeed("render - -o a.bmp --strict", {"size": [4, 4], "passes": PASSES})
            self.assertEqual(self.color("a.bmp"), RED, code)

    def test_what_happens_outside_a_turned_box_is_no_mistake(self) -> None:
        self.write("a.frag", "vec4 effect(vec2 uv) { if (uv == clamp(uv, 0.0, 1.0)) return vec4(1); }")
        turned = {"type": "rect", "size": [9, 9], "fill": "red", "rotation": 30, "position": [9, 0], "passes": PASSES}
        self.succeed("render - -o a.bmp", {"size": [20, 20], "nodes": [turned]})
