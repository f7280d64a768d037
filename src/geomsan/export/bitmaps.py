"""Vector pictures as PNG, for readers that cannot be trusted with SVG."""

from collections.abc import Callable
from pathlib import Path

import typst

from geomsan.export.document.pictures import Picture
from geomsan.export.document.value import Document, Unfit
from geomsan.export.fonts import Fonts
from geomsan.export.site import Site

_PPI = 300
_LONGEST = 600  # Points.


def save_pictures(
    document: Document, site: Site, scratch: Path, keeps_svg: Callable[[Picture], bool]
) -> list[str]:
    """The name of each picture's file in `scratch`."""
    fonts, names, findings = Fonts(site, scratch), [], []
    compiler = typst.Compiler(root=scratch, font_paths=fonts.typst)
    for index, (picture, spot) in enumerate(document.pictures):
        name = f"{index}.{picture.suffix}"
        (scratch / name).write_bytes(picture.data)
        if picture.suffix == "svg" and not keeps_svg(picture):
            for character in fonts.lacking(set(picture.words)):
                findings += spot.glyph_findings(character)
            try:
                name = _drawn(picture, name, compiler, scratch)
            except typst.TypstError as error:
                findings += spot.picture_findings(error.message, picture.address)
        names.append(name)
    if findings:
        raise Unfit(findings)
    return names


def _drawn(picture: Picture, name: str, compiler: typst.Compiler, scratch: Path) -> str:
    width = picture.width * min(1, _LONGEST / max(picture.width, picture.height))
    page = "#set page(width: auto, height: auto, margin: 0pt)"
    (source := scratch / f"{name}.typ").write_text(f'{page}\n#image("{name}", width: {width}pt)')
    compiler.compile(source, scratch / f"{name}.png", format="png", ppi=_PPI)
    return f"{name}.png"
