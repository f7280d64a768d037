"""Changes to matplotlib inside a worker: its fonts and settings, `savefig` and `show`."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any


def set_defaults(family: str, fonts: Iterable[Path]) -> None:
    import matplotlib
    from matplotlib.font_manager import fontManager

    for font in fonts:
        fontManager.addfont(font)
    for settings in (matplotlib.rcParams, matplotlib.rcParamsDefault):
        settings["font.family"] = list(dict.fromkeys([*settings["font.family"], family]))
        settings["svg.hashsalt"] = settings["svg.hashsalt"] or "geomsan"  # Else ids are random.


def before_saving(figure_module: Any, callback: Callable[[Any], None]) -> None:
    save = figure_module.Figure.savefig

    @functools.wraps(save)
    def savefig(figure: Any, *arguments: Any, **keywords: Any) -> Any:
        callback(figure)
        return save(figure, *arguments, **keywords)

    figure_module.Figure.savefig = savefig


def replace_show(pyplot: Any, callback: Callable[[], None]) -> None:
    def show(*_: Any, **__: Any) -> None:
        callback()

    pyplot.show = show
