"""The themes' 404 page: in the site's language, and with links that work wherever it is served."""

import hashlib
import re
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig

_MATERIAL_HEADING = "<h1>404 - Not found</h1>"
_BUILT_IN_HEADING = '<h1 id="404-page-not-found"'
_BUILT_IN_WORDS = "<strong>Page not found</strong>"
_WORDS = {"en": "Page not found", "ko": "페이지를 찾을 수 없습니다"}
_FROM_ROOT = re.compile(r"""(\b(?:href|src|action)="|"search": "|base_url = ")/(?!/)""")
_CHARSET = re.compile(r"<meta charset[^>]*>")
_MATERIAL_CONFIG = re.compile(r'<script id="__config".*?</script>', re.DOTALL)
# The site starts at the folder that holds this very page. The requests block, since the
# style sheets and scripts that follow need the answer.
_FIND_ROOT = """<base href="/"><script>
for (let folder = "", names = location.pathname.split("/").slice(0, -1); names.length; ) {
  folder += names.shift() + "/";
  const request = new XMLHttpRequest();
  request.open("GET", location.origin + folder + "404.html", false);
  request.send();
  if (request.status === 200 && request.responseText.includes("%s")) {
    document.querySelector("base").href = location.origin + folder;
    break;
  }
}
</script>"""
_TELL_MATERIAL = """<script>
__config.text = JSON.stringify({ ...JSON.parse(__config.text), base: document.baseURI });
</script>"""


def mend(output: str, config: MkDocsConfig, language: str) -> str:
    """Any other page, and a 404 page that the author has reworded, is given back as it is."""
    if _MATERIAL_HEADING not in output and _BUILT_IN_HEADING not in output:
        return output
    i18n = config.plugins.get("i18n")
    if getattr(i18n, "building", False):  # A later language. The site has one such page.
        return Path(config.site_dir, "404.html").read_text(encoding="utf-8")
    output = _translated(output, config, _WORDS.get(language))
    return output if config.site_url else _self_locating(output, config)


def _translated(output: str, config: MkDocsConfig, words: str | None) -> str:
    root = escape(urlsplit(config.site_url or "/").path)
    home = f'<p><a href="{root}">{escape(config.site_name)}</a></p>'
    output = output.replace(_MATERIAL_HEADING, f"<h1>{words or 404}</h1>{home}")
    return output.replace(_BUILT_IN_WORDS, f"<strong>{words}</strong>") if words else output


def _self_locating(output: str, config: MkDocsConfig) -> str:
    """Without `site_url`, MkDocs takes the site to be at the root of its host."""
    # It tells this site from another that is published within it.
    mark = hashlib.sha256(config.site_name.encode()).hexdigest()[:16]
    output = _FROM_ROOT.sub(r"\1./", output)
    output = _CHARSET.sub(lambda charset: charset[0] + _FIND_ROOT % mark, output, count=1)
    return _MATERIAL_CONFIG.sub(lambda script: script[0] + _TELL_MATERIAL, output, count=1)
