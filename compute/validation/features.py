"""Permutation tests and rank correlations of each metric with features and norms."""

from collections.abc import Sequence
from math import nan

from lexalign.compute.statistics.correlation import Variable, false_discovery_rates, pearson, spearman
from lexalign.compute.statistics.permutation import Moves, permutation_p
from lexalign.compute.threads import in_threads
from lexalign.compute.validation.evidence import Evidence, Feature, Metric, Row, Tables, notices

COLUMNS = {"word": "concepts", "domain": "domains", "concept": "concepts", "domain_mean": "domains"}
RATINGS = "translation_similarity"
ENTROPIES = {"naming_entropy": "name_agreement", "naming_entropy_by_language": "name_agreement_by_language"}


def feature_tables(evidence: Evidence, space: str) -> Tables:
    digests = evidence.run.store.sql("select feature, digest from feature_states where space = ?", [space])
    return {"feature_tests": _tests(evidence, space, evidence.features(space)), "tested_features": digests.to_arrow()}


def norm_tables(evidence: Evidence, space: str) -> Tables:
    features = evidence.features(space)
    norms = [feature for feature in features if feature.name == RATINGS] + [
        Feature(ENTROPIES[feature.name], feature.varies_by, Variable(-feature.words.values))
        for feature in features
        if feature.name in ENTROPIES
    ]
    if not norms:
        return notices("There are no norms to compare with. Add multipic to `sources`, or `ratings` to [validation].")
    return {"norm_tests": _tests(evidence, space, norms)}


def moves_at(level: str, varies_by: str = "both") -> Moves:
    """Whatever the variable and the level both vary by is permuted."""
    has_pairs = level not in ("concept", "domain_mean")
    return Moves(has_pairs and varies_by != "concept", level in COLUMNS and varies_by != "language_pair")


def adjusted(rows: list[Row]) -> list[Row]:
    """The rows as one family of tests."""
    rates = false_discovery_rates([row["p_permutation"] for row in rows])
    return [row | {"p_adjusted": rate} for row, rate in zip(rows, rates, strict=True)]


def _tests(evidence: Evidence, space: str, features: Sequence[Feature]) -> list[Row]:
    def of_feature(work: tuple[Metric, Feature]) -> list[Row]:
        metric, feature = work
        rows = []
        for level, x in feature.levels(metric).items():
            y, moves = metric.levels[level], moves_at(level, feature.varies_by)
            r, n = pearson(x.values, y.values)
            row: Row = {"measure": metric.measure, "feature": feature.name, "varies_by": feature.varies_by}
            row |= {"level": level, "r": r, "n": n}
            if abs(r) <= 1 and n >= 3:
                rng = evidence.rng(space, metric.measure, feature.name, level)
                permuted = ["languages"] * moves.languages + [COLUMNS.get(level, "")] * moves.columns
                rows.append(
                    row
                    | {
                        "spearman": spearman(x, y),
                        "p_permutation": permutation_p(x.values, y.values, moves, evidence.settings.permutations, rng),
                        "permuted": " and ".join(permuted),
                    }
                )
            elif n:
                rows.append(row | {"spearman": nan, "p_permutation": nan, "permuted": "nothing"})
        return rows

    tests = []
    for metric in evidence.metrics(space):
        _ = metric.levels["word"].places
        found = in_threads(of_feature, [(metric, feature) for feature in features])
        tests += adjusted([row for rows in found for row in rows])
    return tests
