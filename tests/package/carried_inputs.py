"""carried_inputs.py FOLDER: writes carried.json and rows/, which need each library that the archive carries."""
import base64
import json
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageCms

sys.path.insert(0, str(Path(__file__).parents[1] / "processes"))
from made_font import font  # noqa: E402

folder = Path(sys.argv[1])
picture = Image.linear_gradient("L").convert("RGB").resize((16, 16))
profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
for ending in "png", "jpg", "gif", "webp":
    picture.save(folder / f"picture.{ending}", icc_profile=profile)
subprocess.run(["avifenc", "picture.png", "picture.avif"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
(folder / "made.woff2").write_bytes(font("aภษาไทยง่"))

cells = subprocess.run(["zstd"], input=(1).to_bytes(4, "little"), check=True, capture_output=True).stdout
(folder / "map.tmx").write_text(f"""<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="1" columns="1"><image source="picture.png"/></tileset>
<layer width="1" height="1"><data encoding="base64" compression="zstd">{base64.b64encode(cells).decode()}</data></layer>
</map>""")

(folder / "rows").mkdir()
(folder / "rows/one.md").write_text("---\nprice: 1234.5\n---\n")
(folder / "carried.json").write_text(json.dumps({
    "size": [400, 400], "background": "white", "lang": "de", "variables": {"price": 0},
    "nodes": [{"type": "group", "layout": {"direction": "column"}, "children": [
        {"type": "text", "text": "{{price | number}} مرحبا"},
        {"type": "text", "text": "aภาษาไทยง่ายภาษาไทย", "font": "made.woff2", "width": 60},
        {"type": "qr", "text": "offstage", "size": [58, 58]},
        {"type": "tilemap", "file": "map.tmx"},
        *({"type": "sprite", "image": f"picture.{ending}"} for ending in ("png", "jpg", "gif", "webp", "avif")),
    ]}],
}))
