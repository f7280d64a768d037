"""`display()` in a block, and the `.show()` of charts in blocks and notebooks."""

import builtins
import os
from collections.abc import Callable
from functools import partial
from typing import Any

from geomsan.model import limits
from geomsan.model.cells import Display
from geomsan.model.program import Run
from geomsan.model.results import Figure, Output
from geomsan.patches import showing
from geomsan.reading.notebooks.displays import FIGURE, display_of, is_known
from geomsan.running.steps import bundles
from geomsan.running.steps.bundles import Bundle, CannotShow
from geomsan.running.steps.capture import printed_bytes
from geomsan.running.steps.figures import Figures, as_figure
from geomsan.running.steps.screen import Screen
from geomsan.running.watching.tracking import Tracker

_Step = Callable[[Screen], None]


class _Handle:
    """As IPython's `DisplayHandle`."""

    def __init__(self, display: Callable[..., object], name: str) -> None:
        self.display_id = name
        self.display = partial(display, display_id=name)
        self.update = partial(display, display_id=name, update=True)


class Displays:
    def __init__(self, tracker: Tracker, figures: Figures) -> None:
        self._pid = 0  # Of the process that runs blocks. A notebook's has IPython's shell instead.
        self._steps: list[tuple[int, _Step]] = []  # Each after so many printed bytes.
        self._names: set[str] = set()
        self._size, self._is_used = 0, False
        figures.on_show = partial(self._note_figure, figures.on_show)

        def display(*objects: Any, **options: Any) -> _Handle | None:
            """Show objects on the page, as in Jupyter."""
            return self._display(*objects, **options)

        vars(builtins)["display"] = display
        plotly = partial(self._show_chart, bundles.plotly_bundle)
        altair = partial(self._show_chart, bundles.altair_bundle)
        replace = showing.replace_methods
        patches: dict[str, Callable[[Any], None]] = {
            "IPython.core.display_functions": self._redirect_ipython,
            "IPython.core.formatters": lambda m: showing.format_first(m, bundles.own_bundle),
            "plotly.basedatatypes": lambda m: replace(
                m.BaseFigure, ("show", "_ipython_display_"), plotly
            ),
            "plotly.io._renderers": lambda m: replace(m, ("show",), plotly),
            "altair": lambda m: replace(m.TopLevelMixin, ("show", "display"), altair),
        }
        for name, patch in patches.items():
            tracker.after_import(name, patch)

    def begin(self) -> None:
        self._pid, self._steps, self._names = os.getpid(), [], set()
        self._size, self._is_used = 0, False

    def added_to(self, output: Output, block: Run) -> Output:
        """If the block displayed anything, all that it shows is listed in order, as a cell's is."""
        if not self._is_used:
            return output
        is_transcript = block.interactive and block.language == "pycon"  # It comes in one piece.
        screen, printed, done = Screen(), output.text.encode(errors="replace"), 0
        for offset, step in [*self._steps, (len(printed), lambda _: None)]:
            end = len(printed) if is_transcript else offset
            if end > done:
                screen.show(Display("stdout", printed[done:end].decode(errors="replace")))
                done = end
            step(screen)
        displays = screen.displays()
        return Output("".join(d.data for d in displays if d.kind == "stdout"), displays=displays)

    def _redirect_ipython(self, functions: Any) -> None:
        showing.redirect_ipython(
            functions,
            lambda: bool(self._pid),
            display=self._display,
            publish_display_data=self._publish,
            clear_output=self._clear,
        )

    def _note_figure(self, keep: Callable[[Figure], None], figure: Figure) -> None:
        keep(figure)
        shown = Display(FIGURE, figure.svg, attributes=(("alt", figure.description),))
        self._steps.append((printed_bytes(), lambda screen: screen.show(shown)))

    def _show_chart(self, bundle_of: Callable[..., Bundle], chart: Any, **options: Any) -> None:
        if self._pid:
            self._publish(bundle_of(chart, **options))
        else:
            from IPython.display import display

            display(bundle_of(chart, **options), raw=True)  # type: ignore[no-untyped-call]

    def _display(
        self,
        *objects: Any,
        raw: bool = False,
        clear: bool = False,
        metadata: Bundle | None = None,
        display_id: str | bool | None = None,
        update: bool = False,
        include: object = None,
        exclude: object = None,
        transient: object = None,
    ) -> _Handle | None:
        name = f"display {len(self._steps)}" if display_id is True else display_id or ""
        if clear:
            self._clear(wait=True)
        if name and not objects:  # A place for a later update.
            objects, raw = ({"text/html": ""},), True
        for value in objects:
            if raw:
                data, own = value, {}
            elif bundles.is_a(value, "matplotlib.figure", "Figure"):
                figure, value.stale = as_figure(value), False
                data, own = {FIGURE: figure.svg}, {FIGURE: {"alt": figure.description}}
            elif data := bundles.own_bundle(value):
                own = {}
            elif shows_itself := bundles.method_of(value, "_ipython_display_"):
                shows_itself()
                continue
            else:
                data, own = bundles.bundle_of(value)
            names = {"display_id": name}
            self._publish(data, own | (metadata or {}), transient=names, update=update)
        return _Handle(self._display, name) if name else None

    def _publish(
        self,
        data: Bundle,
        metadata: Bundle | None = None,
        *,
        transient: dict[str, str] | None = None,
        update: bool = False,
    ) -> None:
        if os.getpid() != self._pid:
            raise CannotShow("only the block's own process can display; return the object to it")
        content = {"data": bundles.as_sent(data), "metadata": metadata}
        if not (shown := display_of("display_data", content)):
            return
        if not is_known(shown):
            raise CannotShow(f"a page cannot show {shown.kind}")
        self._size += len(shown.data)
        is_text = shown.kind == "text/plain"
        limit = limits.BLOCK_OUTPUT_BYTES if is_text else limits.HTML_OUTPUT_BYTES
        if len(shown.data) > limit or self._size > limits.HTML_OUTPUT_BYTES:
            raise CannotShow(f"the block displays more than {limit:,} bytes; show a part of it")
        name = (transient or {}).get("display_id", "")
        if update and name not in self._names:
            raise CannotShow("a display can be updated only in the block that made it")
        self._names.add(name)
        self._add(lambda screen: (screen.update if update else screen.show)(shown, name))

    def _clear(self, wait: bool = False) -> None:
        self._size = 0
        self._add(lambda screen: screen.receive("clear_output", {"wait": wait}))

    def _add(self, step: _Step) -> None:
        self._is_used = True
        self._steps.append((printed_bytes(), step))
