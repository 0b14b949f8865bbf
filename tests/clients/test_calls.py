"""What the Python client takes and gives."""
import datetime
import io
import json
import os
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import offstage
import pytest
from PIL import Image

DOT = {"size": [1, 1], "variables": {"color": "red"}, "background": "{{color}}"}
FRAME = {"size": [1, 1], "variables": {"photo": ""}, "nodes": [{"type": "sprite", "image": "{{photo}}"}]}


def png_of(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "png", compress_level=0)
    return file.getvalue()


def opened(file: bytes) -> Image.Image:
    return Image.open(io.BytesIO(file))


def failure(*arguments: Any, **options: Any) -> offstage.Error:
    with pytest.raises(offstage.Error) as caught:
        offstage.render(*arguments, **options)
    return caught.value


def test_a_scene_is_a_name_a_path_or_a_dict() -> None:
    Path("é.json").write_text(json.dumps(DOT))
    for scene in "é.json", Path("é.json"), DOT:
        picture = opened(offstage.render(scene, set={"color": "#010203"}, scale=2))
        assert (picture.format, picture.size, picture.getpixel((1, 1))) == ("PNG", (2, 2), (1, 2, 3))


def test_a_picture_is_bytes_or_a_path_in_values_too() -> None:
    photo = png_of(Image.new("RGB", (40, 20), "blue"))
    Path("photo.png").write_bytes(photo)
    for source in photo, bytearray(photo), memoryview(photo), Path("photo.png"):
        small = opened(offstage.thumbnail(source, size=10, format="webp"))
        assert (small.format, small.size) == ("WEBP", (10, 5))
        assert offstage.render(FRAME, set={"photo": source}, format="rgba") == b"\0\0\xff\xff"
    assert opened(offstage.thumbnail(photo, size=(4, 6), fit="cover")).size == (4, 6)


def test_a_path_in_values_starts_from_the_current_folder_and_a_string_from_the_scenes() -> None:
    Path("sub").mkdir()
    Path("sub/frame.json").write_text(json.dumps(FRAME))
    for name, color in ("a.png", "blue"), ("sub/a.png", "lime"):
        Image.new("RGB", (1, 1), color).save(name)
    for photo, pixel in (Path("a.png"), b"\0\0\xff\xff"), ("a.png", b"\0\xff\0\xff"):
        assert offstage.render("sub/frame.json", set={"photo": photo}, format="rgba") == pixel


def test_diff_counts_and_forgives() -> None:
    picture = Image.new("RGB", (8, 8))
    picture.save("before.png")
    picture.putpixel((2, 3), (9, 0, 0))
    result = offstage.diff("before.png", png_of(picture))
    assert (result.passed, result.different_pixels, result.max_delta, result.bounds) == (False, 1, 9, [2, 3, 1, 1])
    assert offstage.diff("before.png", png_of(picture), max_delta=9).passed
    assert offstage.diff("before.png", png_of(picture), ignore=[(2, 3, 1, 1)]).passed
    with pytest.raises(TypeError, match="passed"):
        bool(result)


def test_errors_have_their_places_and_survive_pickling() -> None:
    Path("bad.json").write_text('{"size": [1, 1],\n "background": "nope"}')
    error = pickle.loads(pickle.dumps(failure("bad.json")))
    [problem] = error.problems
    assert (problem.file, problem.line, problem.column, problem.pointer) == ("bad.json", 2, 16, "/background")
    assert error.status == 2 and str(error).startswith('bad.json:2:16: /background: unknown colour "nope"')
    assert str(failure({"size": [1, 1], "background": "nope"})).startswith("/scene/background: unknown colour")
    pointers = [failure(DOT, set={"color": value}).problems[0].pointer for value in ("nope", [1, 2])]
    assert pointers == ["/scene/background", "/set/color"]


@pytest.mark.parametrize("value, cause", [
    (datetime.date(2026, 3, 4), "isoformat"), (float("nan"), "finite"), ({1}, "no set"), ({(1,): 2}, "key"),
    (Path(os.fsdecode(b"\xff.png")), "UTF-8")])
def test_what_json_cannot_hold_is_refused_at_its_place(value: object, cause: str) -> None:
    [problem] = failure(DOT, set={"a/b": [value]}).problems
    assert problem.pointer == "/set/a~1b/0" and cause in problem.message


def test_a_value_that_holds_itself_is_refused() -> None:
    loop: list[object] = []
    loop.append(loop)
    assert "holds itself" in str(failure(DOT, set={"color": loop}))


def test_bad_options_are_errors() -> None:
    with pytest.raises(TypeError, match="fromat"):
        offstage.render(DOT, fromat="png")
    assert failure(DOT, quality=0).problems[0].pointer == "/quality"
    with pytest.raises(offstage.Error, match="missing.* as the root") as caught:
        offstage.Client(root="missing").render(DOT)
    assert caught.value.status == 2
    with pytest.raises(offstage.Error, match="one folder or more"):
        offstage.Client(root=[])


def test_a_warning_points_at_the_caller_and_is_an_error_if_strict() -> None:
    with pytest.warns(offstage.OffstageWarning, match='"colour" is not used') as caught:
        offstage.render(DOT, set={"colour": "blue"})
    assert caught[0].filename == __file__
    with offstage.Client(strict=True) as client, pytest.raises(offstage.Error, match="colour"):
        client.render(DOT, set={"colour": "blue"})


def test_a_warning_is_printed_for_each_call_of_a_loop() -> None:
    source = f"import offstage\nfor _ in range(3): offstage.render({DOT}, set={{'colour': 'blue'}})"
    for flags, count in ([], 3), (["-W", "ignore"], 0):
        done = subprocess.run([sys.executable, *flags, "-c", source], capture_output=True, text=True, check=True)
        assert done.stderr.count("OffstageWarning") == count


def test_paths_and_what_may_be_read_follow_the_current_folder(tmp_path: Path) -> None:
    first, second = Path.cwd(), tmp_path / "second"
    second.mkdir()
    for folder, color in (first, "blue"), (second, "lime"):
        Image.new("RGB", (1, 1), color).save(folder / "a.png")
        (folder / "frame.json").write_text(json.dumps(FRAME))
    with offstage.Client(root=[".", second]) as wide:
        assert offstage.render("frame.json", set={"photo": "a.png"}, format="rgba") == b"\0\0\xff\xff"
        os.chdir(second)
        assert offstage.render("frame.json", set={"photo": "a.png"}, format="rgba") == b"\0\xff\0\xff"
        assert offstage.render(first / "frame.json", set={"photo": first / "a.png"}, format="rgba") == b"\0\0\xff\xff"
        assert offstage.thumbnail(first / "a.png", size=1, format="rgba") == b"\0\0\xff\xff"
        assert "outside the project" in str(failure(FRAME, set={"photo": first / "a.png"}))
        assert wide.render(FRAME, set={"photo": first / "a.png"}, format="rgba") == b"\0\0\xff\xff"


def test_threads_get_their_own_answers_when_both_pipes_are_full() -> None:
    def echo(seed: int) -> bool:
        picture = Image.frombytes("RGB", (300, 300), random.Random(seed).randbytes(270_000))
        return offstage.thumbnail(png_of(picture), size=300, format="rgba") == picture.convert("RGBA").tobytes()

    with ThreadPoolExecutor(12) as pool:
        assert all(pool.map(echo, range(48)))


def test_a_request_that_is_too_long_fails_alone() -> None:
    with ThreadPoolExecutor(4) as pool:
        large = pool.submit(offstage.thumbnail, bytes(51_000_000), size=1)
        small = pool.map(lambda n: offstage.render(DOT, set={"color": f"#0000{n:02x}"}, format="rgba"), range(200))
        assert [pixel[2] for pixel in small] == list(range(200))
        assert "longer than the limit" in str(large.exception())


def test_the_command_is_the_program() -> None:
    command = Path(sys.executable).with_name("offstage")
    done = subprocess.run([command, "render", "-", "-o", "-", "--format", "rgba"], input=json.dumps(DOT).encode(),
                          capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"\xff\0\0\xff")
    assert subprocess.run([command, "check", "missing.json"], capture_output=True).returncode == 2
