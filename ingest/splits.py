"""Choose a dictionary's pairs, and divide them between training and test."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np

from lexalign.ingest.dictionary import Pair

Keep = Literal["all", "single-words", "unambiguous"]


def reasons_to_drop(pairs: Sequence[Pair], keep: Keep) -> list[str | None]:
    """For each pair, why `keep` drops it, or None. Words that differ only by case are one word."""
    unambiguous = keep == "unambiguous"
    is_single = [keep == "all" or len(source.split()) == len(target.split()) == 1 for source, target in pairs]
    distinct = {_folded(pair) for pair, single in zip(pairs, is_single, strict=True) if single}
    translations = Counter(source for source, _ in distinct)
    return [
        "several words" if not single else "ambiguous" if unambiguous and translations[_folded(pair)[0]] > 1 else None
        for pair, single in zip(pairs, is_single, strict=True)
    ]


def disjoint_split(pairs: Sequence[Pair], test_share: float, seed: int) -> np.ndarray:
    """Which pairs are for testing. No word of either language is on both sides, whatever the order of `pairs`."""
    groups = _word_groups([_folded(pair) for pair in pairs])
    sizes = np.bincount(groups)
    room = round(test_share * len(pairs))
    is_test = np.zeros(len(sizes), bool)
    for group in np.random.default_rng(seed).permutation(len(sizes)):
        if sizes[group] <= room:
            is_test[group] = True
            room -= sizes[group]
    return is_test[groups]


def _word_groups(pairs: Sequence[Pair]) -> np.ndarray:
    """A number for each pair, the same for pairs that shared words link."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    sources, targets = (
        np.unique(np.array([pair[side] for pair in pairs], object), return_inverse=True)[1] for side in (0, 1)
    )
    n_sources, n_targets = sources.max(initial=0) + 1, targets.max(initial=0) + 1
    links = coo_array((np.ones(len(pairs)), (sources, n_sources + targets)), shape=(n_sources + n_targets,) * 2)
    return connected_components(links, directed=False)[1][sources]


def _folded(pair: Pair) -> Pair:
    return pair[0].casefold(), pair[1].casefold()
