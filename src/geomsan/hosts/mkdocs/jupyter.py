"""Stands in for the `mkdocs-jupyter` plugin: the same options, with geomsan doing the work."""

import os
import posixpath
import re
import unicodedata
from functools import partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils import meta

from geomsan.hosts.mkdocs.build import Build
from geomsan.hosts.mkdocs.converter import NotebookFile
from geomsan.hosts.mkdocs.jupyter_mounts import (
    MountedFile,
    mounted_files,
    mounts_of,
    refuse_collisions,
)
from geomsan.hosts.mkdocs.jupyter_options import (
    JupyterConfig,
    exporter_options,
    matches,
    options_of,
    refuse_what_may_hide,
)
from geomsan.patches.mkdocs import replace_plugin, written_options
from geomsan.reading.files import relative_path
from geomsan.reading.notebooks.notebook import Mount, Notebook, Options
from geomsan.render.mounted_links import as_published

NAME = "mkdocs-jupyter"
_STYLE = Path(__file__).parents[2] / "render" / "assets" / "notebook.css"
_STYLE_URI = "assets/geomsan/notebook.css"
_MERMAID = """<script type="module">
import mermaid from "https://cdnjs.cloudflare.com/ajax/libs/mermaid/11.10.0/mermaid.esm.min.mjs";
for (const pre of document.querySelectorAll("pre.mermaid:not([data-processed])"))
  pre.textContent = pre.textContent;
mermaid.run();
</script>"""
_DIAGRAM = re.compile(r"""<pre\b[^<>]*?\bclass="[^"]*?\bmermaid\b""")
_ADDRESS = re.compile(r"""(<(\w++)[^<>]*?\s(?:src|href)=["'])([^"':#?<>]++)(?=["'#?])""")


class _Copy(File):
    """A file published beside a notebook's page."""

    def is_documentation_page(self) -> bool:
        return False


class JupyterPlugin(BasePlugin[JupyterConfig]):
    build: Build
    mounts: list[Mount]

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        how = self.build.settings.root, self.config.cache_dir, config
        mounted = [file for mount in self.mounts for file in mounted_files(mount, *how)]
        result: list[File] = []
        for file in [*files, *mounted]:
            path = file.abs_src_path
            result += self._files_of(file, path) if path and self._is_notebook(path) else [file]
        refuse_collisions(result, {file.src_uri for file in mounted})
        if any(isinstance(file, NotebookFile) for file in result):
            result.append(File.generated(config, _STYLE_URI, abs_src_path=str(_STYLE)))
            config.extra_css[:0] = [_STYLE_URI] * (_STYLE_URI not in config.extra_css)
        return Files(result)

    def _is_notebook(self, path: str) -> bool:
        is_kind = path.endswith((".ipynb", ".py")) or (path.endswith(".md") and _has_kernel(path))
        return (
            is_kind and matches(path, self.config.include) and not matches(path, self.config.ignore)
        )

    def _files_of(self, file: File, path: str) -> list[File]:
        options, root = self.config, self.build.settings.root
        uri = unicodedata.normalize("NFC", file.src_uri)
        where = file.src_dir, file.dest_dir, file.use_directory_urls
        notebook = NotebookFile(uri, *where, inclusion=file.inclusion)
        notebook.abs_src_path, notebook.generated_by = path, file.generated_by
        folder = relative_path(os.path.dirname(path), root)
        notebook.options = options_of(path, folder, options, written_options(self))
        if isinstance(file, MountedFile):
            docs = Mount(relative_path(self.build.config.docs_dir, root), ".")
            notebook.options = notebook.options._replace(mounts=(file.mount, docs, *self.mounts))
            notebook.edit_uri = file.edit_uri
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
        self._set_title(page, notebook)
        page.toc = TableOfContents(_down_to(self.config.toc_depth, list(page.toc)))
        where = page.file, files, notebook.options, self.build.settings.root
        html = _ADDRESS.sub(partial(_resolved, *where), html)
        if self.config.include_requirejs:
            source = escape(exporter_options(self.config)["require_js_url"])
            html = f'<script src="{source}"></script>{html}'
        if config.theme.name != "material" and _DIAGRAM.search(html):  # Material has its own.
            html += _MERMAID
        return notebook.with_attachments(html)

    def _set_title(self, page: Page, notebook: Notebook) -> None:
        """The heading may stand below code. In a plain notebook it even goes before `nav`."""
        first = next((heading.title for heading in page.toc if heading.level == 1), None)
        title = None if self.config.ignore_h1_titles else page._title_from_render or first
        page._title_from_render = title
        is_plain = notebook.options.has_jupyters_markdown and not notebook.has_front_matter
        if title and is_plain and "title" not in page.meta:
            page.title = title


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


def _resolved(page: File, files: Files, options: Options, root: str, tag: re.Match[str]) -> str:
    """In Jupyter an address starts from the notebook's folder, and MkDocs leaves HTML alone."""

    def found(url: str, start: str) -> File | None:
        path = posixpath.join(posixpath.dirname(start), unquote(url))
        return files.get_file_from_path(posixpath.normpath(path))

    opening, name, url = tag.groups()
    if name != "img" and not options.mounts:  # As in mkdocs-jupyter.
        return tag[0]
    if (as_it_is := found(url, page.dest_uri)) and not as_it_is.is_documentation_page():
        return tag[0]
    meant = found(as_published(url, options, root), page.src_uri)
    return opening + meant.url_relative_to(page) if meant else tag[0]


def take_over(config: MkDocsConfig, build: Build) -> None:
    theirs: Any = config.plugins[NAME]
    ours = theirs
    if not isinstance(theirs, JupyterPlugin):  # It was listed before geomsan.
        ours = JupyterPlugin()
        # An older release lets the newer options through unchecked.
        for name, error in ours.load_config(written_options(theirs), config.config_file_path)[0]:
            raise PluginError(f"{NAME}'s option `{name}`: {error}")
        replace_plugin(config, NAME, ours)
    refuse_what_may_hide(ours.config)
    root = build.settings.root
    ours.build, ours.mounts = build, mounts_of(ours.config.notebook_dirs, root)
    folders = (os.path.normpath(os.path.join(root, mount.folder)) for mount in ours.mounts)
    config.watch = list(dict.fromkeys([*config.watch, *folders]))
