"""The named styles and the page, put into pandoc's own reference document."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from geomsan.export.document.listings import COLOURS

_TWIPS = 1440 / 25.4  # In a millimetre.
_ACCENT = '<w:color w:val="1F4FA3"/>'
_GREY = '<w:color w:val="5A5A5A"/>'
_BOLD = "<w:b/>"
_KEEP = "<w:keepNext/>"
_CENTRE = '<w:jc w:val="center"/>'
_SHADE = '<w:shd w:val="clear" w:color="auto" w:fill="F4F4F4"/>'


class Page(NamedTuple):
    """In twips."""

    width: int
    height: int

    @classmethod
    def of(cls, millimetres: tuple[float, float]) -> Page:
        return cls(*(round(side * _TWIPS) for side in millimetres))

    @property
    def margin(self) -> int:
        return self.width // 8

    @property
    def line(self) -> int:
        return self.width - 2 * self.margin


def reference(default: bytes, page: Page, size: float, language: str) -> bytes:
    styles = dict(_styles(size))
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(default)) as old, zipfile.ZipFile(result, "w") as new:
        for entry in old.infolist():
            content = old.read(entry).decode()
            if entry.filename == "word/styles.xml":
                content = _restyled(content, styles, size, language)
            elif entry.filename == "word/document.xml":
                content = re.sub(
                    r"(?s)<w:sectPr\s*/>|<w:sectPr.*</w:sectPr>", _section(page), content
                )
            elif entry.filename == "word/_rels/document.xml.rels":
                content = content.replace("</Relationships>", f"{_FOOTER_LINK}</Relationships>")
            new.writestr(entry, content)
        new.writestr(zipfile.ZipInfo("word/footer1.xml"), _FOOTER)  # Undated.
    return result.getvalue()


_OFFICE = "http://schemas.openxmlformats.org"
_FOOTER_LINK = (
    f'<Relationship Id="rId90" Target="footer1.xml"'
    f' Type="{_OFFICE}/officeDocument/2006/relationships/footer"/>'
)
_FOOTER = (
    f'<w:ftr xmlns:w="{_OFFICE}/wordprocessingml/2006/main"><w:p><w:pPr>{_CENTRE}</w:pPr>'
    '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p></w:ftr>'
)


def _section(page: Page) -> str:
    sides = " ".join(f'w:{side}="{page.margin}"' for side in ("top", "right", "bottom", "left"))
    return (
        '<w:sectPr><w:footerReference w:type="default" r:id="rId90"/>'
        f'<w:pgSz w:w="{page.width}" w:h="{page.height}"/>'
        f'<w:pgMar {sides} w:header="600" w:footer="600" w:gutter="0"/><w:titlePg/></w:sectPr>'
    )


def _restyled(sheet: str, styles: dict[str, str], size: float, language: str) -> str:
    def kept(style: re.Match[str]) -> str:
        return "" if style[1] in styles else style[0]

    sheet = re.sub(r'(?s)<w:style [^>]*?w:styleId="(\w+)".*?</w:style>', kept, sheet)
    asian = {"ja": "ja-JP", "zh": "zh-CN"}.get(language[:2], "ko-KR")
    usual = f'{_font("Cambria", "Batang")}{_size(size)}<w:lang w:val="en-US" w:eastAsia="{asian}"/>'
    sheet = re.sub(
        r"(?s)(?<=<w:rPrDefault>).*(?=</w:rPrDefault>)", f"<w:rPr>{usual}</w:rPr>", sheet
    )
    return sheet.replace("</w:styles>", "".join(styles.values()) + "</w:styles>")


def _font(latin: str, asian: str = "Malgun Gothic") -> str:
    return f'<w:rFonts w:ascii="{latin}" w:hAnsi="{latin}" w:eastAsia="{asian}" w:cs="{latin}"/>'


def _size(points: float) -> str:
    return f'<w:sz w:val="{round(points * 2)}"/>'


def _space(before: int, after: int, line: int = 300) -> str:
    return (
        f'<w:spacing w:before="{before * 20}" w:after="{after * 20}"'
        f' w:line="{line}" w:lineRule="auto"/>'
    )


def _indent(left: float, hanging: float = 0) -> str:
    return f'<w:ind w:left="{round(left * 20)}" w:hanging="{round(hanging * 20)}"/>'


def _border(*sides: str, colour: str = "999999", eighths: int = 4, tag: str = "pBdr") -> str:
    line = f'w:val="single" w:sz="{eighths}" w:space="{4 * (tag == "pBdr")}" w:color="{colour}"'
    return f"<w:{tag}>{''.join(f'<w:{side} {line}/>' for side in sides)}</w:{tag}>"


def _styles(size: float) -> Iterator[tuple[str, str]]:
    """By their ids. Properties are in the order that the schema requires."""
    sans, mono, body = _font("Calibri"), _font("Consolas"), _space(0, 6)
    # Word would else put a space between a number and its unit in Hangul.
    tight = '<w:autoSpaceDE w:val="0"/><w:autoSpaceDN w:val="0"/>'
    new_page = "<w:pageBreakBefore/>"
    bar = _border("left", colour="1F4FA3", eighths=12)
    small = _size(size * 0.9)
    paragraphs = {
        "Normal": (tight, ""),
        "Body Text": (body, ""),
        "First Paragraph": (body, ""),
        "Compact": (_space(2, 2, 260), ""),
        "Title": (_space(150, 18), sans + _BOLD + _size(size * 3)),
        "Subtitle": (_space(0, 60), _GREY + _size(size * 1.2)),
        "Author": (body, sans + _size(size * 1.3)),
        "TOC Heading": (_KEEP + new_page + _space(36, 18), sans + _BOLD + _size(size * 2.2)),
        "toc 1": (_space(8, 2), sans + _BOLD),
        "toc 2": (_space(0, 0) + _indent(size), ""),
        "footnote text": (_space(0, 2, 240), _size(size * 0.85)),
        "caption": (_space(4, 10, 260) + _CENTRE, sans + small),
        "Table Caption": (_KEEP + _space(10, 4, 260) + _CENTRE, sans + small),
        "Figure": (_KEEP + _space(10, 2, 240) + _CENTRE, ""),
        "Slider Values": (_KEEP + _space(0, 2) + _CENTRE, sans + _GREY + small),
        "Equation": (_space(4, 4, 240) + _CENTRE, ""),
        "Equation Number": (_space(4, 4, 240) + '<w:jc w:val="right"/>', ""),
        "Source Code": (_SHADE + _space(4, 8, 240), mono + _size(size * 0.8)),
        "Program Output": (
            _border("top", "left", "bottom", "right") + _space(4, 10, 240),
            mono + _size(size * 0.8),
        ),
        "Note": (_SHADE + body, ""),
        "Note Title": (_KEEP + _SHADE + _space(10, 6), sans + _BOLD),
        "Problem": (body, ""),
        "Problem Title": (_KEEP + _border("top", colour="1F4FA3") + _space(18, 4), sans + _BOLD),
        "Problem Part": (body + _indent(size * 2.4, size * 2.4), ""),
        "Solution": (body, ""),
        "Solution Title": (_KEEP + _space(10, 4), sans + _BOLD + _GREY),
        "Statement": (bar + body, ""),
        "Statement Title": (_KEEP + bar + _space(10, 4), sans + _BOLD),
        "Proof": (body, ""),
        "Proof Title": (_KEEP + _space(8, 4), sans + _BOLD),
        "Dialogue": (_space(0, 4) + _indent(size * 4.2, size * 4.2), ""),
        "Dialogue Continued": (_space(0, 4) + _indent(size * 4.2), ""),
        "Definition Term": (_KEEP + _space(6, 0), ""),
        "Definition": (body + _indent(size), ""),
        "Bibliography": (body + _indent(size * 2, size * 2), ""),
        "index heading": (_KEEP + _space(10, 2), sans + _BOLD),
        "index 1": (_space(0, 0, 260) + _indent(size, size), ""),
    }
    for level, factor in enumerate((2.2, 1.55, 1.15, 1, 1, 1)):
        layout = (
            _KEEP
            + new_page * (not level)
            + _space(*((36, 18), (26, 10), (16, 6))[min(level, 2)], 260)
        )
        outline = f'<w:outlineLvl w:val="{level}"/>'
        paragraphs[f"heading {level + 1}"] = layout + outline, sans + _BOLD + _size(size * factor)
    characters = {
        "Verbatim Char": mono,
        "Hyperlink": "",
        "Number": _BOLD + _ACCENT,
        "Badge": _ACCENT,
        "English Term": _GREY,
        "Teacher": sans + _BOLD + _ACCENT,
        "Student": sans + _BOLD,
        **{f"Code {kind.title()}": f'<w:color w:val="{rgb}"/>' for kind, rgb in COLOURS.items()},
    }
    for name, (layout, look) in paragraphs.items():
        base = '<w:basedOn w:val="Normal"/>' * (name != "Normal")
        inner = f"{base}<w:qFormat/><w:pPr>{layout}</w:pPr><w:rPr>{look}</w:rPr>"
        yield _style("paragraph", name, inner)
    for name, look in characters.items():
        yield _style("character", name, f"<w:qFormat/><w:rPr>{look}</w:rPr>")
    rules = _border("top", "bottom", colour="000000", eighths=8, tag="tblBorders")
    sides = "".join(f'<w:{side} w:w="108" w:type="dxa"/>' for side in ("left", "right"))
    under = _border("bottom", colour="000000", tag="tcBorders")
    look = f"<w:rPr>{_BOLD}</w:rPr><w:tcPr>{under}</w:tcPr>"
    head = f'<w:tblStylePr w:type="firstRow">{look}</w:tblStylePr>'
    table = f"<w:tblPr>{_CENTRE}{rules}<w:tblCellMar>{sides}</w:tblCellMar></w:tblPr>"
    yield _style("table", "Table", table + head)


def id_of(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in name.replace("toc", "TOC").split())


def _style(kind: str, name: str, inner: str) -> tuple[str, str]:
    default = ' w:default="1"' * (name == "Normal")
    opening = f'<w:style w:type="{kind}"{default} w:styleId="{id_of(name)}">'
    return id_of(name), f'{opening}<w:name w:val="{name}"/>{inner}</w:style>'
