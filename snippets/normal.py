"""Normal distributions, each given by its mean and standard deviation. Logarithms are natural."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from divergence import Floats


class Normal(NamedTuple):
    mu: float
    sigma: float

    def in_units_of(self, unit: float) -> Normal:
        """The same distribution on a ruler whose marks are `unit` of the present ones apart."""
        return Normal(self.mu / unit, self.sigma / unit)


HEIGHTS = Normal(174, 5.8)  # centimetres; an invented population
MAKER = Normal(170, 7)  # what a maker of school uniforms takes those heights to be
INCH, METRE = 2.54, 100  # in centimetres


def _require_spread(*normals: Normal) -> None:
    for normal in normals:
        if not normal.sigma > 0:
            raise ValueError(f"the standard deviation must be positive, got {normal}")


def log_density(p: Normal, x: ArrayLike) -> Floats:
    _require_spread(p)
    z: Floats = (np.asarray(x, dtype=float) - p.mu) / p.sigma
    return -(z**2) / 2 - math.log(p.sigma * math.sqrt(2 * math.pi))


def density(p: Normal, x: ArrayLike) -> Floats:
    return np.exp(log_density(p, x))


def binned(p: Normal, edges: ArrayLike) -> Floats:
    """The probabilities of the intervals into which rising `edges` cut the whole line."""
    _require_spread(p)
    cuts = np.array([-math.inf, *np.ravel(edges), math.inf])
    if not np.all(np.diff(cuts) > 0):
        raise ValueError(f"edges must be finite and rising, got {cuts[1:-1]}")
    z = (cuts - p.mu) / p.sigma
    # Measuring from the nearer tail keeps far intervals from rounding to zero.
    tail = np.array([math.erfc(abs(value) / math.sqrt(2)) / 2 for value in z])
    holds_mean = (z[:-1] < 0) & (z[1:] >= 0)
    return np.where(holds_mean, 1 - tail[:-1] - tail[1:], np.abs(np.diff(tail)))


def rounded(p: Normal, step: float) -> Floats:
    """The probability of each multiple of `step` as the nearest one, out to eight deviations."""
    _require_spread(p)
    if not step > 0:
        raise ValueError(f"the step must be positive, got {step}")
    first, last = math.floor((p.mu - 8 * p.sigma) / step), math.ceil((p.mu + 8 * p.sigma) / step)
    return binned(p, step * (np.arange(first, last) + 0.5))


def differential_entropy(p: Normal) -> float:
    """The mean of −ln density. Unlike KL, it depends on the unit of length."""
    return 0.5 - float(log_density(p, p.mu))


def kl_normal(p: Normal, q: Normal) -> float:
    _require_spread(p, q)
    squared_miss = p.sigma**2 + (p.mu - q.mu) ** 2
    return math.log(q.sigma / p.sigma) + squared_miss / (2 * q.sigma**2) - 0.5


def kl_normal_gradient(p: Normal, q: Normal) -> Floats:
    """The derivatives of KL(p‖q) by the mean and the standard deviation of `q`."""
    _require_spread(p, q)
    miss = q.mu - p.mu
    return np.array([miss / q.sigma**2, 1 / q.sigma - (p.sigma**2 + miss**2) / q.sigma**3])


def fisher_normal(q: Normal) -> Floats:
    """The Fisher information matrix in the coordinates (mean, standard deviation)."""
    _require_spread(q)
    return np.diag([1.0, 2.0]) / q.sigma**2
