"""Changes to a `Markdown` instance, and to the state that markdown-exec keeps between them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

lazy from markdown import Markdown


def take_includes(md: Markdown) -> Callable[[list[str]], list[str]]:
    """Stop pymdownx.snippets from running by itself, and give what it would have run."""
    if "snippet" not in md.preprocessors:
        return list
    snippets: Any = md.preprocessors["snippet"]
    include: Callable[[list[str]], list[str]] = snippets.run
    snippets.run = list
    return include


def wrap_convert(md: Markdown, wrapper: Callable[[Callable[[str], str], str], str]) -> None:
    convert = md.convert
    vars(md)["convert"] = lambda source: wrapper(convert, source)


@contextmanager
def one_parser_for_listings(md: Markdown) -> Iterator[None]:
    """markdown-exec sets every extension up again for each block, which is slower than using them.

    Within this, its next conversion holds only fences, and so leaves nothing that outlasts `reset`.
    """
    from markdown_exec._internal import rendering

    module, kept = vars(rendering), vars(md).setdefault("geomsan_parsers", {})
    create, used = module["_mimic"], {}

    def reuse(*arguments: Any, update_toc: bool = True) -> Markdown:
        module["_mimic"] = create
        parser = kept.pop(update_toc, None)
        used[update_toc] = parser.reset() if parser else create(*arguments, update_toc=update_toc)
        return used[update_toc]  # type: ignore[no-any-return]

    module["_mimic"] = reuse
    try:
        yield
    finally:
        module["_mimic"] = create
    kept |= used


def reset_markdown_exec() -> None:
    """It counts ids across pages, and keeps every page's parser for ever."""
    from markdown_exec import MarkdownConverter
    from markdown_exec._internal.rendering import _register_headings_processors

    MarkdownConverter.counter = 0
    _register_headings_processors.cache_clear()
