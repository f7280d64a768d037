"""Stands in for the `mkdocs-jupyter` plugin: the same options, with geomsan doing the work."""

import os
import posixpath
import re
import unicodedata
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import unquote, urljoin

from mkdocs.config import Config, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils import meta

from geomsan.hosts.mkdocs.build import Build
from geomsan.hosts.mkdocs.converter import NotebookFile
from geomsan.patches.mkdocs import replace_plugin, written_options
from geomsan.reading.files import relative_path
from geomsan.reading.notebooks.notebook import Options

NAME = "mkdocs-jupyter"
_STYLE = Path(__file__).parents[2] / "render" / "assets" / "notebook.css"
_STYLE_URI = "assets/geomsan/notebook.css"
_REQUIREJS = "https://cdnjs.cloudflare.com/ajax/libs/require.js/2.1.10/require.min.js"
_IMAGE = re.compile(r"""(<img\b[^<>]*?\bsrc=["'])([^"':#?<>]++)(?=["'])""")


class JupyterConfig(Config):
    include = config_options.Type(list, default=["*.py", "*.ipynb", "*.md"])
    ignore = config_options.Type(list, default=[])
    execute_ignore = config_options.Type(list, default=[])
    kernel_name = config_options.Type(str, default="")
    include_source = config_options.Type(bool, default=False)
    data_files = config_options.Type(dict, default={})
    ignore_h1_titles = config_options.Type(bool, default=False)
    toc_depth = config_options.Type(int, default=6)
    show_input = config_options.Type(bool, default=True)
    no_input = config_options.Type(bool, default=False)
    no_prompt = config_options.Type(bool, default=False)
    remove_tag_config = config_options.Type(dict, default={})
    highlight_extra_classes = config_options.Type(str, default="")
    include_requirejs = config_options.Type(bool, default=False)
    # Unless these are written out, notebooks run and must not fail, whatever the defaults say.
    execute = config_options.Type(bool, default=False)
    allow_errors = config_options.Type(bool, default=True)
    # Accepted, and without effect: caching, colours and maths are the site's.
    cache = config_options.Type(bool, default=True)
    cache_dir = config_options.Type(str, default=".cache/mkdocs-jupyter")
    theme = config_options.Type(str, default="")
    custom_mathjax_url = config_options.Type(str, default="")


class _Copy(File):
    """A file published beside a notebook's page."""

    def is_documentation_page(self) -> bool:
        return False


class JupyterPlugin(BasePlugin[JupyterConfig]):
    build: Build

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        result: list[File] = []
        for file in files:
            path = file.abs_src_path
            result += self._files_of(file, path) if path and self._is_notebook(path) else [file]
        if any(isinstance(file, NotebookFile) for file in result):
            result.append(File.generated(config, _STYLE_URI, abs_src_path=str(_STYLE)))
            config.extra_css[:0] = [_STYLE_URI] * (_STYLE_URI not in config.extra_css)
        return Files(result)

    def _matches(self, path: str, option: str) -> bool:
        return any(map(PurePath(path).match, self.config[option]))

    def _is_notebook(self, path: str) -> bool:
        is_kind = path.endswith((".ipynb", ".py")) or (path.endswith(".md") and _has_kernel(path))
        return is_kind and self._matches(path, "include") and not self._matches(path, "ignore")

    def _files_of(self, file: File, path: str) -> list[File]:
        options, root = self.config, self.build.settings.root
        uri = unicodedata.normalize("NFC", file.src_uri)
        where = file.src_dir, file.dest_dir, file.use_directory_urls
        notebook = NotebookFile(uri, *where, inclusion=file.inclusion)
        notebook.abs_src_path, notebook.generated_by = path, file.generated_by
        tags, written = options.remove_tag_config.items(), written_options(self)
        notebook.options = Options(
            folder=relative_path(os.path.dirname(path), root),
            runs=written.get("execute", True) and not self._matches(path, "execute_ignore"),
            allows_errors=written.get("allow_errors", False),
            kernel_name=options.kernel_name,
            shows_input=options.show_input and not options.no_input,
            shows_prompts=not (options.no_prompt or options.no_input),
            hiding_tags={key: (v,) if isinstance(v, str) else tuple(v or ()) for key, v in tags},
            classes=options.highlight_extra_classes,
        )
        excluded = self.build.config.exclude_docs, self.build.config.draft_docs
        if file.inclusion.is_excluded() or any(spec and spec.match_file(uri) for spec in excluded):
            return [notebook]
        beside = {name: os.path.join(root, name) for name in options.data_files.get(uri, ())}
        if options.include_source:
            beside[posixpath.basename(uri)] = path
        result: list[File] = [notebook]
        for name, source in beside.items():
            target = posixpath.normpath(posixpath.join(posixpath.dirname(notebook.dest_uri), name))
            if not os.path.isfile(source) or target.startswith(("../", "/")):
                raise PluginError(f"`data_files` names {name}, which is no file in the project")
            copy = _Copy(f"{target}.copy", *where, dest_uri=target)
            copy.abs_src_path, copy.inclusion = source, InclusionLevel.INCLUDED
            result.append(copy)
        return result

    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        """What mkdocs-jupyter offers to templates."""
        if isinstance(page.file, NotebookFile):
            name = posixpath.basename(page.file.src_uri)
            vars(page)["nb_url"] = urljoin(page.abs_url or "", name)
            vars(page)["data_files"] = self.config.data_files.get(page.file.src_uri)

    @event_priority(100)
    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        notebook = self.build.converter.pages[page.file.src_uri].document.notebook
        if not notebook:
            return html
        if self.config.ignore_h1_titles:
            page._title_from_render = None
        elif page._title_from_render and "title" not in page.meta:
            page.title = page._title_from_render
        page.toc = TableOfContents(_down_to(self.config.toc_depth, list(page.toc)))
        html = _IMAGE.sub(lambda tag: tag[1] + _image_url(tag[2], page.file, files), html)
        script = f'<script src="{_REQUIREJS}"></script>' * self.config.include_requirejs
        return script + notebook.with_attachments(html)


def _has_kernel(path: str) -> bool:
    """Whether a Markdown file is one of jupytext's notebooks, for Python."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read() if file.readline().rstrip() == "---" else ""
    except OSError, ValueError:  # It is reported when the page is read.
        return False
    header = meta.get_data(f"---\n{text}")[1] if "kernelspec" in text else {}
    nested = header.get("jupyter")
    kernel = (nested if isinstance(nested, dict) else header).get("kernelspec")
    return isinstance(kernel, dict) and kernel.get("language") == "python"


def _down_to(depth: int, headings: list[AnchorLink]) -> list[AnchorLink]:
    for heading in headings:
        heading.children = _down_to(depth, heading.children)
    return [heading for heading in headings if heading.level <= depth]


def _image_url(url: str, page: File, files: Files) -> str:
    """In Jupyter `<img src>` starts from the notebook's folder, and MkDocs leaves HTML alone."""

    def found_from(uri: str) -> File | None:
        path = posixpath.join(posixpath.dirname(uri), unquote(url))
        return files.get_file_from_path(posixpath.normpath(path))

    meant = None if found_from(page.dest_uri) else found_from(page.src_uri)
    return meant.url_relative_to(page) if meant else url


def take_over(config: MkDocsConfig, build: Build) -> None:
    theirs: Any = config.plugins[NAME]
    ours = theirs
    if not isinstance(theirs, JupyterPlugin):  # It was listed before geomsan.
        ours = JupyterPlugin()
        ours.load_config(written_options(theirs))
        replace_plugin(config, NAME, ours)
    ours.build = build
