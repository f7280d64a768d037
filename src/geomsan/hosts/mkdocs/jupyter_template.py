"""Tells a `custom_template` that only adds to mkdocs-jupyter's own from one that may hide."""

from pathlib import Path

from jinja2 import Environment, TemplateSyntaxError, nodes

_STOCK = "mkdocs_html/notebook.html.j2"
# These blocks hold styles and scripts, and nothing of a cell.
_WITHOUT_CELLS = (
    *("header", "html_head", "extra_css", "notebook_css", "jupyter_widgets"),
    *("body_header", "body_footer", "footer"),
)
_CHANGING = ("update", "setdefault", "pop", "clear", "remove", "__")


def why_it_may_hide(path: str) -> str:
    """Empty if all that the stock template shows is still shown."""
    try:
        template = Environment().parse(Path(path).read_text("utf-8-sig"))
    except (OSError, ValueError, TemplateSyntaxError) as error:
        return f"it cannot be read ({error})"
    if [parent.template for parent in template.find_all(nodes.Extends)] != [nodes.Const(_STOCK)]:
        return f"it does not extend {_STOCK}"
    for block in template.find_all(nodes.Block):
        if not (block.name.startswith(_WITHOUT_CELLS) or _keeps_its_parent(block)):
            return f"its block `{block.name}` does not always show `super()`"
    if any(map(_may_change, template.find_all(nodes.Call))):
        return "it calls a method that may change the cells"
    return ""


def _keeps_its_parent(block: nodes.Block) -> bool:
    shown = (part for each in block.body if isinstance(each, nodes.Output) for part in each.nodes)
    return nodes.Call(nodes.Name("super", "load"), [], [], None, None) in shown


def _may_change(call: nodes.Call) -> bool:
    return isinstance(call.node, nodes.Getattr) and call.node.attr.startswith(_CHANGING)
