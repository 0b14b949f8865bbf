"""Has offstage draw the benchmark's results."""

import json
import subprocess
from pathlib import Path

# These follow chart.json.
LEFT, TOP, PITCH = 130, 64, 32
LONGEST_BAR = 460


def draw(results: list[dict[str, str]], picture: Path) -> None:
    unit = LONGEST_BAR / max(1.0, *(float(result["speed"]) for result in results))
    bars = [
        {
            "work": result["work"],
            "length": float(result["speed"]) * unit,
            "color": "#2f7de1" if float(result["speed"]) >= 1 else "#e0603a",
            "label": f"{float(result['speed']):.1f}× {result['peer']}",
        }
        for result in results
    ]
    values = {
        "bars": bars,
        "height": TOP + PITCH * len(bars) + 16,
        "even": [round(LEFT + unit), TOP - 4],
        "rule": [1, PITCH * len(bars)],
    }
    scene = Path(__file__).with_suffix(".json")
    words = ["offstage", "render", str(scene), "--vars", "-", "--compression", "small", "-o", str(picture)]
    subprocess.run(words, input=json.dumps(values), text=True, check=True)
