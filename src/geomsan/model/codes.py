"""Each finding's code, with its kind. Codes are public, and docs/manual/findings.md lists them."""

from typing import Literal, get_args

Kind = Literal["drift", "error", "syntax", "untied"]

_Drift = Literal[
    "number-drift", "table-drift", "output-drift", "empty-tie", "false-claim", "unsteady-value"
]
_Error = Literal[
    "block-failed",
    "tie-failed",
    "unusable-value",
    "not-run",
    "shared-file",
    "conversion-failed",
    "missing-glyph",
    "unconverted-formula",
    "no-paper-form",
]
_Syntax = Literal[
    "malformed-tie",
    "not-a-number",
    "misplaced-tie",
    "unpublished-tie",
    "bad-fence",
    "unchecked-code",
    "bad-slider",
    "bad-tied-block",
    "bad-include",
    "unreadable-file",
    "bad-character",
    "over-limit",
    "bad-formula",
    "bad-block",
    "unknown-speaker",
    "unknown-reference",
    "duplicate-label",
    "unknown-term",
    "bad-entry",
    "broken-link",
    "strict-warning",
]
_Untied = Literal["untied-number"]
Code = _Drift | _Error | _Syntax | _Untied

KINDS: dict[Code, Kind] = {
    code: kind
    for kind, codes in zip(get_args(Kind), (_Drift, _Error, _Syntax, _Untied), strict=True)
    for code in get_args(codes)
}
