"""The parts of Korean typography that a style sheet cannot do alone."""

import re

_SECTION_NUMBER = re.compile(r"(<h1[^<>]*>)(\d+(?:\.\d+)*)(?= )")
_NOT_PROSE = re.compile(r"<(?:(pre|code|script|style|svg|math|data|textarea|option)\b|!--)", re.I)
_JOINT_OR_TAG = re.compile(
    r"""([)\]%”’'"」』][가-힣]|[(\[“‘]\Z)|<[a-zA-Z][^<>"]*+(?:"[^"]*+"[^<>"]*+)*>"""
)


def refine(html: str) -> str:
    """Set off the section's number, and keep whole the words that hold punctuation.

    Even with `word-break: keep-all`, browsers break 95%|가, (MI)|은, and ( before a formula.
    """
    html = _SECTION_NUMBER.sub(r'\1<span class="gs-section-number">\2</span>', html, count=1)
    pieces, done = [], 0
    while opening := _NOT_PROSE.search(html, done):
        end = html.find(f"</{opening[1]}>" if opening[1] else "-->", opening.end())
        end = len(html) if end < 0 else end
        pieces += [_joined(html[done : opening.start()]), html[opening.start() : end]]
        done = end
    return "".join([*pieces, _joined(html[done:])])


def _joined(prose: str) -> str:
    return _JOINT_OR_TAG.sub(
        lambda m: f'<span class="gs-joint">{m[1]}</span>' if m[1] else m[0], prose
    )
