"""Lays a notebook's cells out as Markdown, and makes blocks of its code once that is read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote

from geomsan.model.cells import OWN_KERNEL, Cell, Kernel
from geomsan.model.findings import Finding, Place
from geomsan.model.page import Block, Page
from geomsan.model.source import Line, Origin
from geomsan.reading.notebooks.cells import Json, SavedCell, read_cells
from geomsan.reading.notebooks.dialect import substituted, translated
from geomsan.reading.notebooks.displays import joined, saved_displays
from geomsan.reading.notebooks.front_matter import front_matter_in
from geomsan.reading.tied.comments import read_comments

ATTACHMENT = re.compile(r"attachment:[^()\"'<>\n]*[^()\"'<>\s]")
# What markdown-exec's validator would give for a fence that shows its code and prints text.
_BLOCK_OPTIONS: dict[str, Any] = {
    "html": False,
    "interactive": False,
    "returncode": 0,
    "workdir": None,
    "width": 0,
    "session": "",
    "result": "text",
    "extra": {},
}


class Mount(NamedTuple):
    folder: str  # From the root of the project.
    uri: str  # Where it stands in the site.


class Options(NamedTuple):
    """How one notebook is run and shown."""

    folder: str  # Its own, from the root of the project.
    runs: bool
    allows_errors: bool
    kernel_name: str
    shows_input: bool
    shows_output: bool
    shows_markdown: bool
    shows_input_prompt: bool
    shows_output_prompt: bool
    raw_kinds: tuple[str, ...]  # The MIME types of the raw cells that are shown.
    hidden_kinds: tuple[str, ...]  # Of outputs.
    hiding_tags: Mapping[str, tuple[str, ...]]  # By the keys of `remove_tag_config`.
    classes: str
    has_jupyters_markdown: bool  # Or else the site's own.
    mounts: tuple[Mount, ...] = ()  # If it is in one: that one, docs/, and the others.

    def tags(self, what: str) -> tuple[str, ...]:
        return self.hiding_tags.get(f"remove_{what}_tags", ())


@dataclass
class Notebook:
    options: Options
    language: str
    kernel: Kernel
    has_front_matter: bool = False
    lines: list[Line] = field(default_factory=list)
    blocks: list[tuple[Place, Block]] = field(default_factory=list)  # With each one's fence.
    attachments: dict[str, str] = field(default_factory=dict)  # Data URLs, by their stand-ins.

    @property
    def markdown(self) -> str:
        return "\n".join(text for text, _ in self.lines)

    def with_attachments(self, text: str) -> str:
        return ATTACHMENT.sub(lambda url: self.attachments.get(url[0], url[0]), text)

    def complete(self, page: Page) -> None:
        """`page` was read from `lines`, in which the cells are plain fences."""
        for span in [b.span for b in page.blocks if b.runs] + [r.header for r in page.regions]:
            message = "a notebook runs only its code cells: no exec fence, and no sliders"
            page.fault(span, "unchecked-code", message)
        page.blocks, page.regions = [block for block in page.blocks if not block.runs], []
        waiting = self.blocks[::-1]
        for start, end in page.fences:
            if waiting and waiting[-1][0] == page.source.place(start):
                page.blocks.append(waiting.pop()[1]._replace(start=start, end=end))
        page.blocks.sort(key=lambda block: block.start)
        for place, _ in waiting[-1:] if page.source.text else ():
            message = "this cell would be shown as text; is a fence in a cell above it unclosed?"
            page.faults.append(Finding.at(place, "bad-fence", message))

        read_comments(page)
        if not self.options.runs:
            page.is_unchecked, page.untied = True, []
            reason = "that mkdocs-jupyter's `execute` options keep from running can hold no ties"
            self._refuse_ties(page, reason)
        elif self.language != "python":
            self._refuse_ties(page, f"in {self.language} cannot compute a tie, which is Python")

    def _refuse_ties(self, page: Page, reason: str) -> None:
        kept = [tie for tie in page.ties if self.options.runs and not tie.computed]
        spans = {tie.span for tie in page.ties if not tie.cell} - {tie.span for tie in kept}
        for index, tied in enumerate(page.tied):
            if tied.is_table or (tied.is_output and not self.options.runs):
                page.fault(tied.opener, "misplaced-tie", f"a notebook {reason}")
                page.tied[index] = tied._replace(fault=page.faults[-1])
        for span in spans:
            page.fault(span, "misplaced-tie", f"a notebook {reason}")
        page.ties = kept
        page.faults.sort()

    def add_prose(self, cell: SavedCell) -> None:
        urls = {}
        for name, bundle in (cell.content.get("attachments") or {}).items():
            for mime, data in list(bundle.items())[:1] if isinstance(bundle, dict) else ():
                stand_in = f"attachment:n{len(self.attachments)}"
                urls[f"attachment:{name}"] = urls[f"attachment:{quote(name)}"] = stand_in
                payload = "".join(joined(data).split())
                self.attachments[stand_in] = quote(f"data:{mime};base64,{payload}", ":/;,+=")
        for line in translated(cell.lines) if self.options.has_jupyters_markdown else cell.lines:
            self.lines.append(substituted(line, ATTACHMENT, lambda url: urls.get(url[0], url[0])))

    def add_code(self, cell: SavedCell, tags: set[str], count: int) -> None:
        options, content = self.options, cell.content
        hides_output = not tags.isdisjoint(options.tags("cell") + options.tags("all_outputs"))
        saved = None
        if not options.runs:
            saved = saved_displays(content.get("outputs") or [])
        elif "skip-execution" in tags:
            saved = ()
        number = content.get("execution_count") if not options.runs else saved is None and count
        prompt = str(number or " ")
        details = Cell(
            self.kernel._replace(may_raise=options.allows_errors or "raises-exception" in tags),
            prompts=(prompt * options.shows_input_prompt, prompt * options.shows_output_prompt),
            shows_output=options.shows_output and not hides_output,
            hidden_tags=options.tags("single_output"),
            hidden_kinds=options.hidden_kinds,
            classes=options.classes,
            saved=saved,
        )
        block_options = _BLOCK_OPTIONS | {
            "source": "above" if _shows_source(content, options) else "",
            "extra": {"alt": str(_field(content, "metadata", "alt") or "")},
        }
        code = "\n".join(text for text, _ in cell.lines)
        origin = cell.lines[0][1]
        block = Block(self.language, code, block_options, 0, 0, details)
        self.blocks.append((origin.place(), block))

        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        # These lines only give places. A kernel knows no includes, so none may be expanded.
        inert = [(text.replace("8<-", "8<_"), origin) for text, origin in cell.lines]
        self.lines += [(fence + self.language, origin), *inert, (fence, cell.lines[-1][1])]


def read_notebook(path: str, text: str, options: Options) -> Notebook:
    """Raises `Unreadable`."""
    metadata, cells = read_cells(path, text)
    name = options.kernel_name or _field(metadata, "kernelspec", "name") or OWN_KERNEL
    named = _field(metadata, "kernelspec", "language") or _field(metadata, "language_info", "name")
    language = re.sub(r"[^\w+#-]", "", str(named or "python").lower())
    language = "python" if name == OWN_KERNEL and options.runs else language
    notebook = Notebook(options, language, Kernel(str(name), options.folder))
    cells = [cell for cell in cells if any(line.strip() for line, _ in cell.lines)]
    notebook.lines = _take_front_matter(cells, options)
    notebook.has_front_matter = bool(notebook.lines)
    count = 0
    for cell in (cell for cell in cells if cell.lines):
        if cell.content["cell_type"] == "code":
            tags = _tags(cell.content)
            count += "skip-execution" not in tags
            notebook.add_code(cell, tags, count)
        elif _shows_source(cell.content, options):
            notebook.add_prose(cell)
        else:
            continue
        notebook.lines.append(("", cell.lines[-1][1]))
    notebook.lines = notebook.lines or [("", Origin(path, 1))]
    return notebook


def _take_front_matter(cells: list[SavedCell], options: Options) -> list[Line]:
    """Out of the first Markdown cell, even a hidden one, or else the first cell that is shown."""
    markdown = [cell for cell in cells if cell.content["cell_type"] == "markdown"]
    shown = [cell for cell in cells if _shows_source(cell.content, options)]
    for cell in markdown[:1] + shown[:1]:
        if cell.content["cell_type"] != "code" and (taken := front_matter_in(cell.lines)):
            del cell.lines[: len(taken)]
            return [*taken, ("", taken[-1][1])]
    return []


def _field(content: Json, outer: str, name: str) -> Any:
    return content[outer].get(name) if isinstance(content.get(outer), dict) else None


def _tags(cell: Json) -> set[str]:
    return set(map(str, _field(cell, "metadata", "tags") or ()))


def _shows_source(cell: Json, options: Options) -> bool:
    """What hides a code cell's input hides the text of any other, as in nbconvert."""
    if _tags(cell).intersection(options.tags("cell") + options.tags("input")):
        return False
    if _field(cell.get("metadata") or {}, "transient", "remove_source"):
        return False
    if cell["cell_type"] == "raw":  # It may be meant for LaTeX or Sphinx alone.
        kind = _field(cell, "metadata", "raw_mimetype") or _field(cell, "metadata", "format")
        return str(kind or "").lower() in options.raw_kinds
    return options.shows_input if cell["cell_type"] == "code" else options.shows_markdown
