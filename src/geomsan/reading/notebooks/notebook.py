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


class Options(NamedTuple):
    """How one notebook is run and shown."""

    folder: str  # Its own, from the root of the project.
    runs: bool
    allows_errors: bool
    kernel_name: str
    shows_input: bool
    shows_prompts: bool
    hiding_tags: Mapping[str, tuple[str, ...]]  # By the keys of `remove_tag_config`.
    classes: str

    def tags(self, what: str) -> tuple[str, ...]:
        return self.hiding_tags.get(f"remove_{what}_tags", ())


@dataclass
class Notebook:
    options: Options
    language: str
    kernel: Kernel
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
            reason = "under `execute: false` or `execute_ignore` is not run, so it can hold no ties"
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
        is_front_matter = not self.lines and cell.lines[0][0] == "---"
        for line in cell.lines if is_front_matter else translated(cell.lines):
            self.lines.append(substituted(line, ATTACHMENT, lambda url: urls.get(url[0], url[0])))

    def add_code(self, cell: SavedCell, tags: set[str], count: int) -> None:
        options, content = self.options, cell.content
        is_removed = not tags.isdisjoint(options.tags("cell"))
        shows_input = options.shows_input and tags.isdisjoint(options.tags("input"))
        saved = None
        if not options.runs:
            saved = saved_displays(content.get("outputs") or [])
        elif "skip-execution" in tags:
            saved = ()
        number = content.get("execution_count") if not options.runs else saved is None and count
        details = Cell(
            self.kernel._replace(may_raise=options.allows_errors or "raises-exception" in tags),
            prompt=str(number or " ") if options.shows_prompts else "",
            shows_output=not is_removed and tags.isdisjoint(options.tags("all_outputs")),
            hidden_outputs=options.tags("single_output"),
            classes=options.classes,
            saved=saved,
        )
        block_options = _BLOCK_OPTIONS | {
            "source": "above" if shows_input and not is_removed else "",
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
    count = 0
    for cell in cells:
        tags = set(map(str, _field(cell.content, "metadata", "tags") or ()))
        if not any(line.strip() for line, _ in cell.lines):
            continue
        if cell.content["cell_type"] == "code":
            count += "skip-execution" not in tags
            notebook.add_code(cell, tags, count)
        elif tags.isdisjoint(options.tags("cell")) and _is_for_the_web(cell.content):
            notebook.add_prose(cell)
        else:
            continue
        notebook.lines.append(("", cell.lines[-1][1]))
    notebook.lines = notebook.lines or [("", Origin(path, 1))]
    return notebook


def _field(content: Json, outer: str, name: str) -> Any:
    return content[outer].get(name) if isinstance(content.get(outer), dict) else None


def _is_for_the_web(cell: Json) -> bool:
    """A raw cell may be meant for LaTeX or Sphinx alone."""
    kind = _field(cell, "metadata", "raw_mimetype") or _field(cell, "metadata", "format")
    return cell["cell_type"] != "raw" or kind in (None, "", "text/html", "text/markdown")
