"""What a notebook does before the page's own code: its snippets, and the look of its figures."""

import ast
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import metadata
from typing import NamedTuple

from geomsan.analysis import names

_HANGUL = re.compile("[가-힣]")
_FONTS = """\
# 그림에 쓸 한글 글꼴을 찾는다. 없으면 그림의 한글만 네모로 보이고 계산에는 지장이 없다.
import warnings

from matplotlib import font_manager, rcParams

_installed = {font.name for font in font_manager.fontManager.ttflist}
_known = ["Pretendard", "Malgun Gothic", "Apple SD Gothic Neo", "AppleGothic", "NanumGothic",
          "NanumBarunGothic", "Noto Sans KR", "Noto Sans CJK KR", "Noto Sans CJK JP"]
rcParams["font.family"] = [*[name for name in _known if name in _installed][:1], "DejaVu Sans"]
rcParams["axes.unicode_minus"] = False
warnings.filterwarnings("ignore", "Glyph .* missing from")"""
_SETTING = re.compile(r'^[ \t]*+([\w.]++)[ \t]*+:((?:"[^"\n]*+"|[^#\n])*+)', re.MULTILINE)
_OF_THE_MACHINE = ("backend", "interactive", "savefig.directory", "animation.", "webagg.")
_libraries = cache(metadata.packages_distributions)  # By the modules that they install.


class Needs(NamedTuple):
    snippets: str  # The folder.
    files: Mapping[str, str]  # The snippets that the page needs, by their paths.
    style: str  # The text of the project's matplotlibrc.


def setup_code(needs: Needs, code: str, *, draws: bool) -> Iterator[str]:
    snippets, files, style = needs
    if files:
        folders = sorted({posixpath.dirname(path) for path in files})
        making = "\n".join(f"os.makedirs({folder!r}, exist_ok=True)" for folder in folders)
        yield f"import os\nimport sys\n\n{making}"
        for path, text in sorted(files.items()):
            name = f'"{path}"' if " " in path else path
            yield f"%%writefile {name}\n{text or chr(10)}"
        yield f"sys.path.append(os.path.abspath({snippets!r}))"
    everything = "\n".join([code, *files.values()])
    if not (draws or "matplotlib" in everything):
        return
    settings = "".join(
        f"    {key!r}: {_unquoted(value.strip())!r},\n"
        for key, value in _SETTING.findall(style)
        if not key.startswith(_OF_THE_MACHINE)
    )
    if settings:
        yield (
            f"from matplotlib import rcParams\n\n_style = {{\n{settings}}}\n"
            "rcParams.update({key: _style[key] for key in _style if key in rcParams})"
        )
    if _HANGUL.search(everything):
        yield _FONTS


def _unquoted(value: str) -> str:
    return value[1:-1] if value.startswith('"') and value.endswith('"') else value


def versions(needs: Needs, codes: list[str]) -> tuple[str, list[str]]:
    """Python's version, and a requirement for each library that the code imports."""
    modules = set()
    sources = (text for path, text in needs.files.items() if path.endswith(".py"))
    for node in (node for code in [*codes, *sources] for node in ast.walk(names.parsed(code))):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.add(node.module)
    own = {
        path.removeprefix(f"{needs.snippets}/").split("/")[0].removesuffix(".py")
        for path in needs.files
    }
    tops = {module.partition(".")[0] for module in modules} - own - sys.stdlib_module_names
    libraries = sorted(
        {library for top in tops for library in _libraries().get(top, ())}, key=str.lower
    )
    python = "{}.{}".format(*sys.version_info)
    return python, [f"{name}=={metadata.version(name).partition('+')[0]}" for name in libraries]
