"""Code with a numbered anchor on each line, less the lines that its author hides."""

from collections.abc import Set
from html import escape

lazy from pygments import highlight
lazy from pygments.formatters.html import HtmlFormatter
lazy from pygments.lexers import find_lexer_class_for_filename
lazy from pygments.lexers.python import PythonLexer
lazy from pygments.lexers.special import TextLexer

from geomsan.analysis.hiding import hidden_in_file


def listing_html(code: str, file_name: str, anchor: str, hidden: Set[int] | None = None) -> str:
    """Line 3 has the id `{anchor}3`. The file's name tells the language.

    The `hidden` lines are left out, and are by default those that the code marks.
    """
    if hidden is None:
        hidden = hidden_in_file(code, file_name)
    # Looking a lexer up by file name loads every installed plugin.
    lexer = PythonLexer if file_name.endswith(".py") else find_lexer_class_for_filename(file_name)
    coloured = highlight(code, (lexer or TextLexer)(stripnl=False), HtmlFormatter(nowrap=True))
    lines = coloured.split("\n")[: code.rstrip().count("\n") + 1]
    body = "".join(
        f'<span class="gs-line" id="{escape(anchor)}{number}" data-line="{number}">{html}\n</span>'
        for number, html in enumerate(lines, 1)
        if number not in hidden
    )
    # `nohighlight` keeps away highlight.js, which would drop the anchors.
    return (
        '<div class="gs-listing highlight"><pre>'
        f'<code class="nohighlight">{body}</code></pre></div>'
    )
