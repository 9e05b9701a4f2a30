"""How often each test rejects a true null hypothesis at 5%, and how often 95% intervals hold the true mean.

A simulated score or feature is the sum of normal effects of its two languages, its concept, each language's word and
the pair, and of noise. Scores and features are drawn independently, and a tenth of the words are missing.
"""

import argparse
from collections import defaultdict

import numpy as np
from scipy import stats

from lexalign.compute.statistics.bootstrap import concept_and_domain_intervals, pair_intervals
from lexalign.compute.statistics.correlation import Variable, pearson
from lexalign.compute.statistics.permutation import Moves, permutation_p
from lexalign.compute.statistics.regression import added_p, regress
from lexalign.compute.validation.evidence import Feature, Metric
from lexalign.compute.validation.features import moves_at

N_CONCEPTS, N_DOMAINS, PERMUTATIONS, BOOTSTRAPS = 100, 20, 399, 400
DOMAINS = np.arange(N_CONCEPTS) % N_DOMAINS
# The sizes of the families among the 16 languages of Karidi et al.
FAMILIES = np.repeat(np.arange(7), [8, 2, 2, 1, 1, 1, 1])
MANTEL = Moves(True, False)


def by_pair(by_language: np.ndarray) -> np.ndarray:
    a, b = np.triu_indices(len(by_language), 1)
    return by_language[a] + by_language[b]


def of_pairs(rng: np.random.Generator, n_languages: int) -> np.ndarray:
    effects = by_pair(rng.normal(size=(n_languages, 1)))
    return effects + rng.normal(size=effects.shape)


def of_words(rng: np.random.Generator, n_languages: int) -> np.ndarray:
    """Each language's word, without the concept's effect."""
    shape = n_languages, N_CONCEPTS
    return by_pair(np.where(rng.random(shape) < 0.1, np.nan, rng.normal(size=shape)))


def naive_p(x: np.ndarray, y: np.ndarray) -> float:
    r, n = pearson(x, y)
    return 2 * stats.beta.sf(abs(r), n / 2 - 1, n / 2 - 1, loc=-1, scale=2)


def p_values(rng: np.random.Generator) -> dict[str, tuple[float, float]]:
    """The naive and the permutation p-value of each test in one study."""
    n = len(FAMILIES)
    scores = of_pairs(rng, n) + rng.normal(size=N_CONCEPTS) + rng.normal(size=(n * (n - 1) // 2, N_CONCEPTS))
    metric = Metric("", "", scores + of_words(rng, n), scores, DOMAINS)
    features = {
        "language_pair": of_pairs(rng, n),
        "concept": rng.normal(size=(1, N_CONCEPTS)),
        "both": by_pair(rng.normal(size=(n, 1))) + rng.normal(size=N_CONCEPTS) + of_words(rng, n),
    }
    found = {}
    for varies_by, values in features.items():
        for level, own in Feature("", varies_by, Variable(values)).levels(metric).items():
            x, y, moves = own.values, metric.levels[level].values, moves_at(level, varies_by)
            found[f"Feature of {varies_by}, level {level}"] = (
                naive_p(x, y),
                permutation_p(x, y, moves, PERMUTATIONS, rng),
            )

    y, xs = metric.by_pair, [of_pairs(rng, n) for _ in range(2)]
    found["MRM, two predictors"] = regress(y, xs).p, *added_p(y, [([], [0, 1])], xs, MANTEL, PERMUTATIONS, rng)
    y, xs = y + xs[0], [xs[0], xs[1] + xs[0]]
    found["Partial Mantel, with a common cause"] = (
        regress(y, xs).term_p[1],
        *added_p(y, [([0], [1])], xs, MANTEL, PERMUTATIONS, rng),
    )
    xs = [*by_pair(np.eye(n)[:, 1:, None]).swapaxes(0, 1), of_pairs(rng, n)]
    found["Given languages"] = (
        regress(y, xs).term_p[-1],
        *added_p(y, [([*range(n - 1)], [n - 1])], xs, MANTEL, PERMUTATIONS, rng),
    )

    a, b = np.triu_indices(n, 1)
    x, y = (of_pairs(rng, n) + 2 * (FAMILIES[a] == FAMILIES[b])[:, None] for _ in range(2))
    for name, moves in (("freely", MANTEL), ("within families", Moves(True, False, FAMILIES))):
        found[f"Both follow descent, permuted {name}"] = naive_p(x, y), permutation_p(x, y, moves, PERMUTATIONS, rng)
    return found


def coverage(rng: np.random.Generator, n_languages: int) -> dict[str, tuple[float, float]]:
    """The share of means that a t interval over the rows covers, and that ours does, in one study."""
    pairs, concepts = of_pairs(rng, n_languages), rng.normal(size=N_CONCEPTS)
    scores = pairs + concepts + of_words(rng, n_languages) + rng.normal(size=(len(pairs), N_CONCEPTS))
    domains = np.arange(N_CONCEPTS) % 4
    of_concepts, of_domains, _ = concept_and_domain_intervals(scores, domains, BOOTSTRAPS, rng)
    found = {}
    for name, intervals, truth, rows in (
        ("Concept", of_concepts, concepts, scores.T),
        ("Domain", of_domains, np.zeros(4), np.stack([scores[:, domains == own].ravel() for own in range(4)])),
        ("Language pair", pair_intervals(scores, BOOTSTRAPS, rng), pairs[:, 0], scores),
    ):
        has = ~np.isnan(intervals.low)
        rows, misses = rows[has], np.abs(intervals.mean - truth)[has]
        n = (~np.isnan(rows)).sum(axis=1)
        naive = stats.t.ppf(0.975, n - 1) * np.nanstd(rows, axis=1, ddof=1) / np.sqrt(n)
        ours = (intervals.high - intervals.mean)[has]
        found[f"{name}, {n_languages} languages"] = np.mean(misses <= naive), np.mean(misses <= ours)
    return found


def report(heading: str, studies: list[dict[str, tuple[float, float]]], limit: float | None = None) -> None:
    values = defaultdict(list)
    for study in studies:
        for name, pair in study.items():
            values[name].append(pair)
    print(f"\n{heading:48} naive    ours")
    for name, own in values.items():
        naive, ours = np.mean(np.array(own) <= limit if limit else own, axis=0)
        print(f"{name:48}{naive:6.1%}  {ours:6.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    count, rng = parser.parse_args().studies, np.random.default_rng(0)
    report("Rejected at 5%", [p_values(rng) for _ in range(count)], 0.05)
    report("Covered by 95% intervals", [coverage(rng, n) for n in (16, 6) for _ in range(count // 2)])


if __name__ == "__main__":
    main()
