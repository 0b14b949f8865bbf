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

    def test_a_loop_that_the_driver_cuts_short_is_an_error(self) -> None:
        for body in ("while (true) x += 1.0;", "for (int i = 0; i < 9;) x += 1.0;",
                     "for (int i = 0; i < 70000; ++i) x = sin(x);",
                     "do x = sin(x); while (uv.x > 0.98 && uv.y > 0.99);",
                     "for (int i = 0; i < 300; ++i) for (int j = 0; j < 300; ++j) x = sin(x);"):
            code = f"\nvec4 effect(vec2 uv) {{ float x = uv.x; {body} return vec4(x); }}"
            self.assertIn("a.frag:2: for some pixels its loops never end, or pass the driver's limit of 65535 rounds",
                          self.failure(code, {"size": [32, 64], "passes": PASSES}))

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
