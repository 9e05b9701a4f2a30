"""Means of scores and features at each level of analysis."""

import math

import numpy as np

LEVELS = ("word", "domain", "concept", "domain_mean", "language_pair")
NO_DOMAIN = -1


def at_levels(values: np.ndarray, domains: np.ndarray, is_scored: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """`values` at the levels word, domain, concept and domain_mean. `domains` has each concept's index, or NO_DOMAIN.

    A feature's means are over the words that `is_scored` marks.
    """
    has = ~np.isnan(values) if is_scored is None else ~np.isnan(values) & is_scored
    sums, counts = np.where(has, values, 0), has.astype(np.float32)
    members = domains[:, None] == np.arange(domains.max(initial=NO_DOMAIN) + 1)
    domain_sums, domain_counts = sums @ members.astype(np.float64), counts @ members.astype(np.float32)
    return {
        "word": values,
        "domain": ratio(domain_sums, domain_counts),
        "concept": ratio(sums.sum(axis=0), has.sum(axis=0))[None],
        "domain_mean": ratio(domain_sums.sum(axis=0), domain_counts.sum(axis=0, dtype=np.float64))[None],
    }


def mean(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    """The mean of what is not missing, and NaN, with no warning, if all is."""
    has = ~np.isnan(values)
    return ratio(np.where(has, values, 0).sum(axis=axis), has.sum(axis=axis))


def ratio(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return sums / np.where(counts > 0, counts, np.nan)


def pairs(n_pairs: int) -> tuple[np.ndarray, np.ndarray]:
    """The two languages of each pair."""
    a, b = np.triu_indices((1 + math.isqrt(1 + 8 * n_pairs)) // 2, 1)
    return a, b


def square(by_pair: np.ndarray) -> np.ndarray:
    """A value per pair as a symmetric matrix of languages, with zeros on its diagonal."""
    a, b = pairs(len(by_pair))
    matrix = np.zeros((b[-1] + 1, b[-1] + 1, *by_pair.shape[1:]), by_pair.dtype)
    matrix[a, b] = matrix[b, a] = by_pair
    return matrix


def languages_of(is_chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the languages in the chosen pairs, and of all pairs among those languages."""
    a, b = pairs(len(is_chosen))
    languages = square(is_chosen).any(axis=0)
    return languages, languages[a] & languages[b]
