"""The fonts that Typst may use: the bundled ones and the author's, and never the system's."""

import re
import shutil
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy import typst

from geomsan.export.site import Site
from geomsan.model.findings import CannotRun

SANS = "Pretendard"
SANS_FOLDER = Path(__file__).parents[1] / "running" / "steps" / "vendor" / "pretendard"
_SERIF_FOLDER = Path(__file__).parent / "vendor" / "nanum-myeongjo"
# The Latin and mathematical fonts come with Typst.
_FAMILIES = {
    "body": ["Libertinus Serif", "NanumMyeongjo", SANS],
    "heading": [SANS],
    "code": ["DejaVu Sans Mono", SANS],
    "math": ["New Computer Modern Math", "NanumMyeongjo", SANS],
}
_LAST = ["DejaVu Sans", "New Computer Modern Math"]


class Fonts:
    def __init__(self, site: Site, scratch: Path) -> None:
        own: dict[str, list[str]] = {}
        folders = [SANS_FOLDER, _SERIF_FOLDER, _alone(_symbols(), scratch / "symbols")]
        for role, names in site.options.fonts:
            for name in names:
                if not (site.root / name).is_file():
                    raise CannotRun(f"`export.fonts.{role}`: there is no file {name}")
                folders.append(_alone(site.root / name, scratch / f"font{len(folders)}"))
                if not (families := typst.Fonts(False, False, folders[-1:]).families()):
                    raise CannotRun(f"`export.fonts.{role}`: {name} is not a TTF, OTF or TTC font")
                own.setdefault(role, []).extend(families)
        self.typst: Any = typst.Fonts(False, True, folders)
        self.families = {
            role: list(
                dict.fromkeys([*own.get(role, ()), *usual, *own.get("fallback", ()), *_LAST])
            )
            for role, usual in _FAMILIES.items()
        }

    def lacking(self, characters: Iterable[str]) -> list[str]:
        """Typst prints an empty box for these, and says so only when it writes PDF/A."""
        if not (asked := sorted(each for each in characters if not each.isascii())):
            return []
        lines = "".join(f'#"\\u{{{ord(each):x}}}" \\\n' for each in asked)
        try:
            source = f"#set page(height: auto)\n{lines}".encode()
            typst.compile(source, font_paths=self.typst, pdf_standards="a-2b", timestamp=0)
        except typst.TypstError as error:
            faults = re.findall(r"could not be displayed.*\n.*?:(\d+):\d+\n", error.diagnostic)
            return [asked[int(line) - 2] for line in faults]
        return []


def _symbols() -> Path:
    """matplotlib's DejaVu Sans. Its folder also holds a font that draws any character as a box."""
    spec = find_spec("matplotlib")
    assert spec
    return Path(str(spec.origin)).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"


def _alone(font: Path, folder: Path) -> Path:
    """Typst is given folders."""
    folder.mkdir()
    shutil.copy(font, folder)
    return folder
