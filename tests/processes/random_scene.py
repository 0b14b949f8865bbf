"""Valid scenes of every kind of node and pass, from a seed."""
import random
from typing import Any

Json = dict[str, Any]
SIDE = 48
MAP = """<map orientation="orthogonal" width="3" height="2" tilewidth="4" tileheight="7">
<tileset firstgid="1" tilewidth="4" tileheight="7" tilecount="2" columns="2"><image source="p.png"/></tileset>
<layer width="3" height="2"><data encoding="csv">1,2,0,2147483650,1,1</data></layer></map>"""
SHADER = "uniform float k; vec4 effect(vec2 uv) { return source(uv + k * sin(u_time + uv.yx * 9.0)); }"
FACTORS = ["zero", "one", "src_alpha", "one_minus_src_alpha", "dst_color"]


class Maker(random.Random):
    """Its scenes need p.png, and SHADER in wave.frag."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.textures: list[str] = []  # Those that may be shown.
        self.defs: Json = {}

    def number(self, low: float, high: float) -> float:
        return round(self.uniform(low, high), 2)

    def point(self, low: float = 0, high: float = SIDE) -> list[float]:
        return [self.number(low, high), self.number(low, high)]

    def points(self) -> list[list[float]]:
        return [self.point(-10, 30) for _ in range(4)]

    def color(self) -> str:
        return f"#{self.getrandbits(24):06x}{self.choice(['', '90'])}"

    def moving(self, first: object, second: object) -> object:
        keys = [{"time": 0, "value": first}, {"time": 0.7, "value": second, "ease": "sine_in_out"}]
        return self.choice([first, {"keys": keys, "loop": True}, {"random": [first, second], "every": 2}])

    def some(self, share: float, **keys: object) -> Json:
        return {key: value for key, value in keys.items() if self.random() < share}

    def one_of(self, **kinds: Json) -> Json:
        kind = self.choice(list(kinds))
        return {"type": kind, **kinds[kind]}

    def paint(self) -> object:
        stops = [[0, self.color()], [1, self.color()]]
        return self.choice([self.moving(self.color(), self.color()),
                            {"type": "linear", "from": [0, 0], "to": self.point(5), "stops": stops},
                            {"type": "radial", "center": self.point(0, 9), "radius": 20, "stops": stops},
                            {"type": "conic", "angle": self.number(0, 360), "stops": stops}])

    def style(self) -> Json:
        stroke = {"color": self.paint(), "width": self.number(0.5, 4), **self.some(0.3, dash=[3, 2], cap="round")}
        return {"fill": self.paint(), **self.some(0.4, stroke=stroke)}

    def source(self) -> Json:
        shown = self.choice([{"image": "p.png"}, *({"texture": name} for name in self.textures)])
        return {**shown, **self.some(0.3, filter="nearest", uv={"speed": self.point(-1, 1)})}

    def effect(self, follows_time: bool = True) -> Json:
        kinds: dict[str, Json] = dict(
            blur={"sigma": self.moving(self.number(0, 2), self.number(2, 9))},
            uv={"speed": self.point(-1, 1), "wave": {"amplitude": 2, "length": 9, "speed": 1}},
            shadow={"offset": self.point(-3, 3), "sigma": self.number(0, 3),
                    **self.some(0.3, spread=self.number(-1, 3), inner=True)},
            perspective={"rotate_x": self.moving(-30, 40), "rotate_y": self.number(-50, 50), "distance": 90},
            color={"saturation": self.moving(0, 2)},
            shader={"file": "wave.frag", "reach": 2, "uniforms": {"k": self.moving(0.02, 0.1)}})
        if follows_time:
            kinds.update(trail={"frames": 3, **self.some(0.4, persist=True)}, motion_blur={"samples": 2})
        return self.one_of(**kinds)

    def content(self) -> Json:
        size, style = self.point(8, 30), self.style()
        corners = [{"position": [x * 25, y * 20], "uv": [x, y], "color": self.color()} for y in (0, 1) for x in (0, 1)]
        return self.one_of(
            group={"size": size, **self.some(0.5, layout={"direction": "row", "gap": 2})},
            rect={"size": self.moving(size, self.point(30)), "radius": self.choice([0, 4, [1, 6, 0, 3]]), **style},
            ellipse={"size": size, **style},
            circle={"radius": self.moving(3, 14), **style},
            path={"d": "M0 0 Q30 -9 20 20 A9 6 0 1 0 2 14 Z", **style},
            polyline={"points": self.points(), **style},
            spline={"points": self.points(), **self.choice([style, {"widths": [1, 6, 3, 0], "fill": self.color()}])},
            points={"points": self.points(), "point_size": 3, "fill": self.color()},
            tilemap={"file": "../m.tmx", **self.some(0.5, filter="linear")},
            qr={"text": "fit to scan", "size": size, "fill": self.paint()},
            sprite={**self.source(), **self.some(0.6, size=size)},
            mesh={"vertices": corners, **self.source()},
            brush={"stamp": {"type": "circle", "radius": 2, **style}, "spacing": 4,
                   "points": [[*point, index * 0.3] for index, point in enumerate(self.points())]},
            text={"text": "fit to wrap", "width": 40, "font_size": self.moving(9, 15), "color": self.paint()},
            particles={"image": "p.png", "max_particles": 12, "duration": -1, "particle_lifespan": 0.6, "speed": 30,
                       "angle_variance": 180, "start_particle_size": 6, "start_color_red": 1, "start_color_alpha": 1,
                       **self.some(0.3, draw="ribbon", space="local")},
            **({"use": {"def": "part"}} if self.defs else {}))

    def node(self, depth: int) -> Json:
        blend = self.choice(["add", "multiply", "screen", "erase", "replace", "overlay", "hue",
                             {"src": self.choice(FACTORS), "dst": self.choice(FACTORS)}])
        action: Json = self.choice([{"type": "move", "by": self.point(-20, 20)}, {"type": "blink", "times": 2},
                                    {"type": "jump", "by": [9, 0], "height": 9, "jumps": 2}])
        node: Json = {
            **self.content(), "position": self.point(0, 30 if depth == 0 else 12),
            **self.some(0.3, rotation=self.moving(0, 80), scale=self.moving(0.7, 1.5), opacity=self.moving(0.4, 1),
                        actions=[{**action, "duration": 1}]),
            **self.some(0.1, blend=blend, isolate=True, z=-1, skew=self.point(0, 20), tint=self.color())}
        if self.random() < 0.35:
            node["passes"] = [self.effect(follows_time=depth == 0)]
        if node["type"] in ("rect", "group"):
            node.update(self.some(0.3, clip=True, backdrop=[self.effect(follows_time=False)]))
        if self.random() < 0.1:
            node["mask"] = {"type": "circle", "radius": self.moving(12, 25), "fill": self.color()}
        if node["type"] != "use" and depth < 2 and self.random() < 0.4:
            node["children"] = [self.node(depth + 1) for _ in range(2)]
        return node

    def texture(self, name: str) -> Json:
        persists = self.random() < 0.6
        if persists:
            self.textures.append(name)
        texture = {"size": [24, 20], "persist": persists, "nodes": [self.node(1), self.node(1)],
                   **self.some(0.25, format=self.choice(["rgba4444", "rgb565", "rgba16f"]), freeze=0.45,
                               passes=[self.effect(follows_time=False)], **({"clear": [0.35]} if persists else {}))}
        if not persists:
            self.textures.append(name)
        return texture

    def scene(self) -> Json:
        self.defs = {"part": self.node(1)}
        textures = {name: self.texture(name) for name in "ab"}
        return {"size": [SIDE, SIDE], "fps": 10, "duration": 0.8, "seed": self.randrange(99), "defs": self.defs,
                "textures": textures, "nodes": [{"type": "sprite", "texture": "b"}, *(self.node(0) for _ in range(4))],
                **self.some(0.3, background=self.color(), coordinates="cocos", passes=[self.effect()])}
