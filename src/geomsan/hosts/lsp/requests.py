"""The editor's questions: each goes to the site's desk, and its answer back in LSP's terms."""

import asyncio
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from geomsan.hosts.lsp.buffers import Buffer
from geomsan.hosts.lsp.display import diagnostic
from geomsan.hosts.lsp.messages import Action, Completion

if TYPE_CHECKING:
    from geomsan.hosts.lsp.server import Server

FIX_ALL = "source.fixAll.geomsan"
_TRIGGERS = ["@", "[", ".", "=", "~", "?", " "]


def register(server: Server) -> None:
    async def ask(uri: str, question: str, *positions: types.Position) -> tuple[Any, Any]:
        """The answer and the buffer. There is no answer about text that has changed since."""
        if uri not in server.pages:
            return None, None
        site, path = server.pages[uri]
        buffer = site.pages[path].buffer
        version = buffer.version
        answer = await site.ask(question, *(buffer.place(path, each) for each in positions))
        is_current = uri in server.pages and (buffer.version == version or question == "completion")
        return answer if is_current else None, buffer

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        found, buffer = await ask(params.text_document.uri, "hover", params.position)
        if not found:
            return None
        content = types.MarkupContent(types.MarkupKind.Markdown, found.markdown)
        return types.Hover(content, buffer.range(*found.stretch))

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> types.Location | None:
        place, _ = await ask(params.text_document.uri, "definition", params.position)
        if not place:
            return None
        buffer = server.buffer_of(server.pages[params.text_document.uri][0].root / place.path)
        return types.Location(buffer.uri, buffer.range(place, place))

    @server.feature(
        types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=_TRIGGERS)
    )
    async def completion(params: types.CompletionParams) -> types.CompletionList | None:
        found, buffer = await ask(params.text_document.uri, "completion", params.position)
        if not found:
            return None
        end = buffer.place("", params.position)
        typed = buffer.range(end._replace(column=end.column - found.typed), end)
        items = [_item(each, rank, typed) for rank, each in enumerate(found.items)]
        return types.CompletionList(items=items, is_incomplete=found.grows)

    kinds = [types.CodeActionKind.QuickFix, FIX_ALL]

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(kinds))
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, only = params.text_document.uri, params.context.only or [kinds[0]]
        found, buffer = await ask(uri, "actions", params.range.start, params.range.end)
        every = [_action(each, buffer) for each in found or ()]
        wanted = tuple(f"{getattr(kind, 'value', kind)}." for kind in only)
        return [action for action in every if f"{action.kind}.".startswith(wanted)]

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        if params.text_document.uri not in server.pages:
            return []
        site, path = server.pages[params.text_document.uri]
        page = site.pages[path]
        for _ in range(50):  # Else the hints would blink at each keystroke.
            if page.view and not page.current_view:
                await asyncio.sleep(0.01)
        view = page.current_view
        hints = [
            types.InlayHint(
                page.buffer.position(note.stretch[1]),
                note.label,
                tooltip=note.waiting or None,
                padding_left=True,
                padding_right=True,
            )
            for note in (view.notes if view else ())
            if note.label
        ]
        return [hint for hint in hints if params.range.start <= hint.position <= params.range.end]


def _item(completion: Completion, rank: int, typed: types.Range) -> types.CompletionItem:
    return types.CompletionItem(
        completion.text,
        label_details=types.CompletionItemLabelDetails(description=completion.detail),
        kind=types.CompletionItemKind[completion.kind],
        detail=completion.detail,
        documentation=completion.documentation or None,
        sort_text=f"{rank:05}",
        filter_text=f"{completion.text} {completion.also}" if completion.also else None,
        text_edit=types.TextEdit(typed, completion.text),
    )


def _action(action: Action, buffer: Buffer) -> types.CodeAction:
    return types.CodeAction(
        action.title,
        FIX_ALL if action.is_for_the_page else types.CodeActionKind.QuickFix.value,
        [diagnostic(finding, buffer) for finding in action.mends],
        is_preferred=action.is_preferred,
        edit=types.WorkspaceEdit({buffer.uri: list(map(buffer.edit, action.edits))}),
    )
