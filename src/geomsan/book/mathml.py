"""A formula as one line of plain text, for titles, anchors and search."""

import re
from xml.etree.ElementTree import Element, fromstring

from geomsan.model.patterns import deferred

_RAISED = dict(
    zip(
        "0123456789+−=()abcdefghijklmnoprstuvwxyzT⊤′∗∘",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᵀ′*°",
        strict=True,
    )
)
_LOWERED = dict(
    zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
_SCRIPTS = f"[{''.join([*_RAISED.values(), *_LOWERED.values()])}]*+"
# p(x, y) is one too, but n(n+1) is a product.
_ONE_SYMBOL = deferred(rf"(?:[0-9.]++|.?){_SCRIPTS}|[^\W\d]{_SCRIPTS}\([\w,;∣ ]++\)")
_ACCENTS = {"^": "\u0302", "~": "\u0303", "ˉ": "\u0304", "‾": "\u0304", "˙": "\u0307"}
_SPACED = frozenset("=≈≠<>≤≥≡∼∝∈→⇒⇔")
_SCRIPTED = ("msup", "msub", "msubsup")
_GAP = "\u2062"  # After a fraction, a root or a `^`; a space if a factor follows.
# Invisible operators go; bars become the characters that a reader would type.
_TYPED = str.maketrans({"\u2061": " ", "\u2062": "", "\u2063": "", "∣": "|", "∥": "‖"})


def plain_text(mathml: str) -> str:
    text = _flatten(fromstring(mathml)).replace("\u2061(", "(")
    return " ".join(re.sub(rf"{_GAP}(?=[\w(√])", " ", text).translate(_TYPED).split())


def _flatten(element: Element) -> str:
    parts = [_flatten(child) for child in element]
    if len(parts) > 1 and _tag(element) in _SCRIPTED and _is_fraction(element[0]):
        parts[0] = f"({parts[0]})"
    match _tag(element), parts:
        case (("annotation" | "mphantom"), _):
            return ""
        case "mspace", _:
            return " "
        case "mo", [] if element.text in _SPACED:
            return f" {element.text} "
        case "mfrac", [top, bottom]:
            if element.get("linethickness") == "0px":
                return f"{top}, {bottom}"
            return f"{_grouped(top)}/{_grouped(bottom)}{_GAP}"
        case "msqrt", _:
            return f"√{_grouped(_joined(element, parts))}{_GAP}"
        case "mroot", [base, index]:
            return f"{_raised(index)}√{_grouped(base)}{_GAP}"
        case "mover", [base, accent] if element.get("accent"):
            return base + _ACCENTS.get(accent, "")
        case (("mover" | "munder"), [base, "⏞" | "⏟" | "‾"]):
            return base
        case (("msup" | "mover"), [base, above]):
            return _scripted(base, _raised(above))
        case (("msub" | "munder"), [base, below]):
            return _scripted(base, _lowered(below))
        case (("msubsup" | "munderover"), [base, below, above]):
            return _scripted(base, _lowered(below) + _raised(above))
        case (("mtable" | "mtr"), _):
            return " ".join(parts)
    return (element.text or "") + _joined(element, parts)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _is_fraction(element: Element) -> bool:
    while _tag(element) in ("mrow", "mstyle") and len(element) == 1:
        element = element[0]
    return _tag(element) == "mfrac"


def _joined(row: Element, parts: list[str]) -> str:
    """A fraction is bracketed where a slash alone would divide something else."""
    text = ""
    for child, part, after in zip(row, parts, [*parts[1:], ""], strict=False):
        if not _is_fraction(child):
            text += part
        elif text.rstrip().endswith(("\u2061", "/", "÷")) or after == "!":
            text = f"{text.rstrip()}({part})"
        else:
            text += " " * text[-1:].isdecimal() + part  # 2½ is not 21/2.
    return text


def _scripted(base: str, script: str) -> str:
    """Keep the gap that follows a function's name after its script: log₂ x."""
    name = base.rstrip("\u2061")
    return name + script + base[len(name) :]


def _grouped(text: str) -> str:
    return text if _ONE_SYMBOL.fullmatch(text.removesuffix(_GAP)) else f"({text})"


def _shifted(text: str, forms: dict[str, str]) -> str:
    text = text.replace(" ", "").replace(_GAP, "")
    return "".join(map(forms.__getitem__, text)) if forms.keys() >= set(text) else ""


def _raised(text: str) -> str:
    return _shifted(text, _RAISED) or (text and f"^{_grouped(text)}{_GAP}")


def _lowered(text: str) -> str:
    return _shifted(text, _LOWERED) or (text if text.isalnum() else _grouped(text))
