"""Writes studies of any size: noisy copies of one geometry, with gaps, domains, coordinates and features."""

import string
from pathlib import Path

import numpy as np
import polars as pl

N_DOMAINS = 20


def write_study(
    folder: Path,
    n_languages: int,
    n_concepts: int,
    dimensions: int = 300,
    validations: bool = True,
    missing: float = 0.005,
) -> Path:
    """Write the study and its files, and return its path. Its features cover as much as NorthEuraLex's do."""
    rng = np.random.default_rng(0)
    (folder / "vectors").mkdir(parents=True)
    languages = [f"x{index:03}" for index in range(n_languages)]
    concepts = [f"Begriff{index}::N" for index in range(n_concepts)]
    domains = rng.integers(N_DOMAINS, size=n_concepts)
    meanings = rng.normal(size=(N_DOMAINS, dimensions))[domains] + 2 * rng.normal(size=(n_concepts, dimensions))
    words = {"concept": concepts, "gloss": spellings(rng, n_concepts), "domain": [f"Domain {d}" for d in domains]}
    for language in languages:
        words[language] = spellings(rng, n_concepts)
        vectors = meanings + rng.normal(size=meanings.shape) * rng.uniform(0.5, 3, (n_concepts, 1))
        kept = np.flatnonzero(rng.random(n_concepts) >= missing)
        write_vectors(
            folder / "vectors" / f"{language}.vec", [words[language][row] for row in kept], vectors[kept] / 10
        )
    pl.DataFrame(words).write_csv(folder / "words.csv")
    places = {"latitude": rng.uniform(10, 70, n_languages), "longitude": rng.uniform(-10, 170, n_languages)}
    families = [f"Family {index % 12}" for index in range(n_languages)]
    pl.DataFrame({"language": languages, "family": families, **places}).write_csv(folder / "languages.csv")

    def feature(name: str, share: float, language: str | None = None) -> pl.DataFrame:
        rows = pl.DataFrame({"concept": concepts, "value": rng.normal(size=n_concepts)}).filter(
            rng.random(n_concepts) < share
        )
        return rows.with_columns(feature=pl.lit(name), language=pl.lit(language, pl.String))

    features = [feature("concreteness", 0.86), feature("rate_of_change", 0.17), feature("naming_entropy", 0.17)]
    pl.concat(features + [feature("frequency", 0.9, language) for language in languages[:36]]).write_csv(
        folder / "features.csv"
    )
    pairs = [(a, b, rng.random()) for a in languages[:67] for b in languages[:67] if a < b]
    pl.DataFrame(pairs, ["language_a", "language_b", "cultural_similarity"], orient="row").write_csv(
        folder / "pairs.csv"
    )
    study = folder / "lexalign.toml"
    study.write_text(
        ("" if validations else "validations = []\n")
        + 'concept_features = "features.csv"\npair_features = "pairs.csv"\n\n'
        + '[lexicon]\npath = "words.csv"\nlanguages = "languages.csv"\n\n'
        + '[spaces.static]\nkind = "static"\nvectors = "vectors/{language}.vec"\n'
    )
    return study


def write_vectors(path: Path, words: list[str], vectors: np.ndarray) -> None:
    with path.open("wb") as file:
        file.write(b"%d %d\n" % vectors.shape)
        rows = pl.DataFrame(vectors.astype(np.float32)).insert_column(0, pl.Series("word", words))
        rows.write_csv(file, include_header=False, separator=" ", float_precision=4)


def spellings(rng: np.random.Generator, count: int) -> list[str]:
    """Distinct words of 5 to 11 letters."""
    letters = np.array(list(string.ascii_lowercase))[rng.integers(26, size=(2 * count, 11))]
    words = ("".join(row[:length]) for row, length in zip(letters, rng.integers(5, 12, 2 * count), strict=True))
    return list(dict.fromkeys(words))[:count]
