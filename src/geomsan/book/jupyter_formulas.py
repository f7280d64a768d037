"""The Markdown extension that typesets notebooks and displays on a site without geomsan-book."""

from markdown import Extension, Markdown

from geomsan.book import formulas
from geomsan.render import context


class FormulasExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        if formulas.is_jupyters():
            formulas.register(md, context.report, {}, in_book=False)
