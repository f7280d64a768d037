"""pyplot figures as SVG that shows Hangul on any machine and suits light and dark pages."""

import io
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from geomsan.model.results import Figure
from geomsan.patches import pyplot
from geomsan.running.watching.tracking import Tracker

FONT = "Pretendard"
_FONT_FOLDER = Path(__file__).parent / "vendor" / "pretendard"
_HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f가-힣]")
_KEPT = "kept-colours-"
_OWN_INK = 'fill="#000" style="color: #000; --gs-paper: #fff"'
_PAPER = "var(--gs-paper, #fff)"
_REFERENCE = re.compile(r'(?:href="|url\()#([^")]+)')


class Figures:
    def __init__(self, tracker: Tracker) -> None:
        self._shown: list[Figure] = []
        self._saved: list[Any] = []
        self.on_show: Callable[[Figure], None] = lambda figure: self._shown.append(figure)
        tracker.after_import("matplotlib.figure", self._prepare)
        tracker.after_import("matplotlib.pyplot", lambda m: pyplot.replace_show(m, self._show_all))

    def take(self, *, close: bool) -> tuple[Figure, ...]:
        """What a block showed, and what it drew and did not save."""
        for figure in _open_figures():
            if figure.stale and not any(figure is saved for saved in self._saved):
                self._show(figure)
            figure.stale = False
        if close:
            _close_all()
        shown, self._shown, self._saved = tuple(self._shown), [], []
        return shown

    def discard(self) -> None:
        _close_all()
        self._shown, self._saved = [], []

    def _show(self, figure: Any) -> None:
        if figure.axes or figure.texts or figure.images or figure.artists:
            self.on_show(as_figure(figure))

    def _prepare(self, module: Any) -> None:
        pyplot.set_defaults(FONT, sorted(_FONT_FOLDER.glob("*.otf")))
        pyplot.before_saving(module, self._note_saved)

    def _note_saved(self, figure: Any) -> None:
        self._saved.append(figure)
        _use_hangul_font(figure)

    def _show_all(self) -> None:
        for figure in _open_figures():
            self._show(figure)
        _close_all()


def _open_figures() -> list[Any]:
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    managers = helpers.Gcf.get_all_fig_managers() if helpers else []
    return [manager.canvas.figure for manager in sorted(managers, key=lambda m: m.num)]


def _close_all() -> None:
    if _open_figures():
        sys.modules["matplotlib.pyplot"].close("all")


def _use_hangul_font(figure: Any) -> None:
    """Beside `$…$`, or under a style's own fonts, matplotlib falls back to no other font."""
    from matplotlib.text import Text

    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.texts)]
    for axes in figure.axes:
        # Asking an axis for its children would lay out its ticks, which is slow.
        for child in axes.get_children():
            ticks = getattr(child, "majorTicks", None) if "majorTicks" in vars(child) else None
            if hasattr(child, "label") and hasattr(child, "major"):
                texts += [child.label, *(tick.label1 for tick in ticks or ())]
            else:
                texts += child.findobj(Text)
    for text in texts:
        families = text.get_fontfamily()
        if _HANGUL.search(text.get_text()):
            text.set_fontfamily(list(dict.fromkeys([FONT, *families])))
        elif FONT not in families:
            text.set_fontfamily([*families, FONT])


def as_figure(figure: Any) -> Figure:
    import matplotlib

    _keep_colours(figure)
    buffer = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "path", "svg.image_inline": True}):
        figure.savefig(buffer, format="svg", metadata={"Date": None}, facecolor="auto")
    labels = [figure.get_suptitle()]
    for axes in figure.axes:
        labels += [axes.get_title("left"), axes.get_title(), axes.get_ylabel(), axes.get_xlabel()]
    description = ", ".join(dict.fromkeys(filter(None, labels))).replace("$", "")
    return Figure(_for_the_page(buffer.getvalue()), description)


def _keep_colours(figure: Any) -> None:
    """Mark where black and white must not turn into the page's ink and paper."""
    from matplotlib.colors import same_color

    # A style with backgrounds of its own has also chosen the greys that go on them.
    kept = [figure] * any(_is_tinted(owner.patch) for owner in (figure, *figure.axes))
    for axes in figure.axes:
        mapped = [c for c in axes.collections if c.get_array() is not None]
        kept += [c for c in mapped if len(c.get_facecolor())]  # Their greys are data.
        kept += [text for text in axes.texts if _is_tinted(text.get_bbox_patch())]
        # The colours beneath these do not change with the page.
        if axes.images or any(type(c).__name__ == "QuadMesh" for c in mapped):
            kept += [*axes.texts, *axes.lines, *axes.patches, *axes.collections]
        elif not any(same_color(patch.get_facecolor(), "black") for patch in axes.patches):
            kept += [text for text in axes.texts if same_color(text.get_color(), "white")]
    for index, artist in enumerate(kept):
        artist.set_gid(f"{_KEPT}{index}")


def _is_tinted(patch: Any) -> bool:
    *colour, opacity = patch.get_facecolor() if patch and patch.get_visible() else (0,)
    return bool(opacity > 0.5 and colour != [1, 1, 1])


def _for_the_page(document: str) -> str:
    svg = document[document.index("<svg") :]
    svg = re.sub(r"(?s)<!--.*?-->|<metadata>.*?</metadata>|<style.*?</style>", "", svg)
    svg = re.sub(rf'<g id="{_KEPT}\d+"', f"<g {_OWN_INK}", svg)
    referenced = set(_REFERENCE.findall(svg))
    svg = re.sub(r' id="([^"]+)"', lambda found: found[0] * (found[1] in referenced), svg)
    svg = re.sub(r' (?:d|x|y)="[^"]+"', _shortened, svg)
    svg = svg.replace(' fill="#ffffff"', ' style="fill: #ffffff"')  # Behind a hatch.
    svg = svg.replace(": #000000", ": currentColor").replace(": #ffffff", f": {_PAPER}")
    # matplotlib's style sheet would reach the whole page, so its rules go on the element.
    svg = svg.replace("<svg ", '<svg fill="currentColor" stroke-linejoin="round" ', 1)
    return re.sub(r"\s*\n\s*", "\n", svg).strip()


def _shortened(attribute: re.Match[str]) -> str:
    """A hundredth of a point is finer than any screen."""
    return " " + re.sub(r"(\.\d\d)\d+", r"\1", " ".join(attribute[0].split()))
