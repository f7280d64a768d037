"""From whatever an expression gave to a plain value that a text can be compared with."""

import math
import numbers
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any

from geomsan.model import limits
from geomsan.model.results import Computed, Failure


def plain(value: Any) -> Computed | Failure:
    """A failure's message reads on from the expression: "`x` gives None"."""
    shape = getattr(value, "shape", None)
    if isinstance(shape, tuple) and hasattr(value, "item"):
        if (size := math.prod(shape)) != 1:
            return Failure(f"gives an array of {size:,} elements, not one value")
        if hasattr(value, "filled") and value.mask:
            return Failure("gives a masked value")
        if str(getattr(value, "dtype", "")).startswith("datetime64"):
            value = value.astype("datetime64[D]")
        narrow = str(getattr(value, "dtype", "")) in ("float16", "float32")
        # Widening a float32 would add digits that its own shortest repr does not have.
        value = float(str(value.flat[0])) if narrow and hasattr(value, "flat") else value.item()

    if isinstance(value, bool):
        return Computed(value)
    if isinstance(value, str):
        if len(value) > limits.EXPRESSION_CHARACTERS:
            return Failure(f"gives a text of over {limits.EXPRESSION_CHARACTERS:,} characters")
        return Computed(str.__str__(value[:]))
    if isinstance(value, date) and value == value:  # NaT is not.
        return Computed(date(value.year, value.month, value.day))
    if isinstance(value, numbers.Integral):
        return Computed(int(value))
    if isinstance(value, numbers.Rational):
        return Computed(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, Decimal):
        return Computed(Decimal(value)) if value.is_finite() else Failure(f"gives {value}")
    if type(value).__name__ in ("BooleanTrue", "BooleanFalse"):  # SymPy's comparisons.
        return Computed(bool(value))
    if value is None:
        return Failure("gives None")
    if isinstance(value, complex) or not hasattr(value, "__float__"):
        return Failure(f"gives a {type(value).__name__}, not a number, a text or a boolean")
    number = float(value)
    return Computed(number) if math.isfinite(number) else Failure(f"gives {number}")
