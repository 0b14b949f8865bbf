"""Fonts that fontTools makes."""
import io

from fontTools.fontBuilder import FontBuilder  # type: ignore
from fontTools.pens.ttGlyphPen import TTGlyphPen  # type: ignore
from fontTools.ttLib import newTable  # type: ignore
from fontTools.ttLib.tables.S_V_G_ import SVGDocument  # type: ignore


def font(letters: str, flavor: str | None = "woff2", family: str = "Made", weight: int = 400, width: int = 500,
         features: str = "", svg: str = "") -> bytes:
    """Each letter is a box `width` wide, on a line 1,000 high."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in (0, 1000), (width, 1000), (width, 0):
        pen.lineTo(corner)
    pen.closePath()
    box = pen.glyph()
    names = [".notdef", *(f"u{ord(letter):04X}" for letter in letters)]
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict(zip(map(ord, letters), names[1:])))
    builder.setupGlyf({name: box for name in names})
    builder.setupHorizontalMetrics({name: (1000, 0) for name in names})
    builder.setupHorizontalHeader(ascent=1000, descent=0)
    builder.setupNameTable({"familyName": family, "styleName": "Regular"})
    builder.setupOS2(usWeightClass=weight)
    builder.setupPost()
    builder.addOpenTypeFeatures(features)
    if svg:
        builder.setupCPAL([[(0, 1, 0, 1)]])
        builder.font["SVG "] = newTable("SVG ")
        builder.font["SVG "].docList = [SVGDocument(svg, 1, len(letters), True)]
    builder.font.flavor = flavor
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()
