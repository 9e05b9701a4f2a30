"""What the shortcuts of the corpus spaces do to their results, on the mirror's corpora.

python benchmarks/contexts_accuracy.py MIRROR vectors      against one sentence at a time, for three real models
python benchmarks/contexts_accuracy.py MIRROR precision    scores in 16 bits against float32
python benchmarks/contexts_accuracy.py MIRROR sampling     shared sentences against independent samples
python benchmarks/contexts_accuracy.py MIRROR coverage     concepts found by form and by lemma
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from contexts_common import MODEL, corpus, lexicon
from torch.overrides import TorchFunctionMode

from lexalign.compute.alignment import score
from lexalign.compute.contextual.clouds import Points, closest_pairs
from lexalign.compute.contextual.concepts import cloud_similarities, gather_clouds, mean_vectors
from lexalign.compute.contextual.encoder import Encoder
from lexalign.compute.contextual.points import write_points
from lexalign.compute.contextual.sampling import Contexts, ranks, sample_contexts
from lexalign.compute.corpus_space import DEFAULT_MIN_CONTEXTS
from lexalign.compute.geometry import Geometry, mean_direction
from lexalign.ingest.corpus import sentence_blocks

MODELS = [MODEL, "FacebookAI/xlm-roberta-base", "HuggingFaceTB/SmolLM2-135M-Instruct", "distilbert/distilgpt2"]
KINDS = ["cloud", "context-mean"]
MAX_CONTEXTS = 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mirror", type=Path)
    parser.add_argument("check", choices=["vectors", "precision", "sampling", "coverage"])
    parser.add_argument("--languages", nargs="+", default=["ita", "spa"])
    parser.add_argument("--precisions", nargs="+", default=["bfloat16", "float16"])
    parser.add_argument("--keep", type=Path, help="a folder in which the forward passes stay between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options.keep = options.keep or Path(folder)
        globals()[options.check](options)


def vectors(options: argparse.Namespace) -> None:
    from transformers import AutoModel, AutoTokenizer

    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from tiny_models import one_at_a_time

    texts, spans = [], []
    for language in options.languages:
        contexts = draw(options.mirror, language)
        for row, start, end in np.random.default_rng(0).choice(contexts.spans, 4):
            spans.append((len(texts), start, end))
            texts.append(contexts.sentences[row])
    for model in MODELS:
        encoder = Encoder(model)
        plain = AutoTokenizer.from_pretrained(model), AutoModel.from_pretrained(model, dtype=torch.float32)
        for layers in ([-1], None):
            ours, is_known = encoder.in_context(texts, np.array(spans), layers)
            numbers = encoder.layer_numbers(layers)
            theirs = np.stack([one_at_a_time(*plain, texts[row], start, end, numbers) for row, start, end in spans])
            errors, sizes = np.abs(ours - theirs)[is_known], np.abs(theirs[is_known])
            print(
                f"{model}, layers {layers or 'all'}: largest error {errors.max():.1e}, in values to {sizes.max():.0f}"
            )


def precision(options: argparse.Namespace) -> None:
    samples = {language: draw(options.mirror, language) for language in options.languages}
    exact = scores(options, samples, "float32", "shared")
    for name in options.precisions:
        for kind, a, b in zip(KINDS, exact, scores(options, samples, name, "shared"), strict=True):
            print(f"{kind} in {name}: {agreement(a, b)}", flush=True)


def sampling(options: argparse.Namespace) -> None:
    samples = {"shared": {language: draw(options.mirror, language) for language in options.languages}}
    pools = {language: draw(options.mirror, language, 10_000) for language in options.languages}
    for seed in (1, 2):
        samples[f"independent-{seed}"] = {language: thinned(pool, seed) for language, pool in pools.items()}
    results = {name: scores(options, sample, "float32", name) for name, sample in samples.items()}
    names = list(results)
    for a, b in zip(names, [*names[1:], names[0]], strict=True):
        for kind, ours, theirs in zip(KINDS, results[a], results[b], strict=True):
            print(f"{kind}, {a} against {b}: {agreement(ours, theirs)}")
    for name, sample in samples.items():
        print(f"{name}: {sum(len(contexts.sentences) for contexts in sample.values()):,} sentences")


def coverage(options: argparse.Namespace) -> None:
    for language in options.languages:
        members, counts = lexicon(options.mirror, language)[1], []
        for by_lemma in (False, True):
            n_found = draw(options.mirror, language, by_lemma=by_lemma).n_found
            best = np.array([n_found[own].max(initial=0) for own in members])
            counts.append("/".join(str((best >= fewest).sum()) for fewest in (1, DEFAULT_MIN_CONTEXTS, 10)))
        print(f"{language}, with 1/{DEFAULT_MIN_CONTEXTS}/10 occurrences: {counts[0]} by form, {counts[1]} by lemma")


def draw(mirror: Path, language: str, max_contexts: int = MAX_CONTEXTS, by_lemma: bool = False) -> Contexts:
    blocks = sentence_blocks(corpus(mirror, language))
    return sample_contexts(blocks, lexicon(mirror, language)[0], language, max_contexts, by_lemma=by_lemma)


def thinned(pool: Contexts, seed: int) -> Contexts:
    """A sample in which each form draws without regard to the others."""
    order = np.lexsort((np.random.default_rng(seed).random(len(pool.forms)), pool.forms))
    chosen = order[ranks(pool.forms) < MAX_CONTEXTS]
    used, numbers = np.unique(pool.spans[chosen, 0], return_inverse=True)
    spans = np.column_stack([numbers, pool.spans[chosen, 1:]])
    return replace(pool, sentences=[pool.sentences[row] for row in used], forms=pool.forms[chosen], spans=spans)


def scores(options: argparse.Namespace, samples: dict[str, Contexts], precision: str, name: str) -> list[np.ndarray]:
    """For each kind, the SNC of every language pair and concept."""
    encoder = Encoder(MODEL, precision=precision)
    geometries = []
    for language, contexts in samples.items():
        files = [options.keep / f"{language}-{name}-{precision}-{kind}.npy" for kind in KINDS]
        spans, rows = contexts.distinct_spans()
        with WideProducts():
            write_points(encoder, contexts.sentences, spans, dict(zip(files, [[-1], None], strict=True)))
        last, mean = map(np.load, files)
        geometries.append(both_kinds(contexts, rows, last, mean, lexicon(options.mirror, language)[1], encoder.device))
    results = []
    for languages in zip(*geometries, strict=True):
        present = np.stack([language.present for language in languages])
        a, b = np.triu_indices(len(present), 1)
        results.append(np.where(present[a] & present[b], score(languages, 100).snc, np.nan).ravel())
    return results


def both_kinds(
    contexts: Contexts,
    rows: np.ndarray,
    last: np.ndarray,
    mean: np.ndarray,
    members: Sequence[list[int]],
    device: torch.device,
) -> list[Geometry]:
    clouds = gather_clouds(contexts, rows, last, DEFAULT_MIN_CONTEXTS, MAX_CONTEXTS)
    halves = closest_pairs(Points(last, device), clouds.rows, clouds.sizes.ravel())
    # A GPU gives these cosines in the precision of the points.
    matrix = cloud_similarities(halves.astype(last.dtype).astype(np.float32), members)[0]
    owners = np.repeat(np.arange(len(members)), [len(own) for own in members])
    means = mean_direction(
        mean_vectors(mean, clouds)[0, [form for own in members for form in own]], owners, len(members)
    )
    return [Geometry(np.isfinite(matrix.diagonal()), matrix, True), Geometry(means.any(axis=1), means)]


def agreement(a: np.ndarray, b: np.ndarray) -> str:
    a, b = a[np.isfinite(a + b)], b[np.isfinite(a + b)]
    shift = f"{(a - b).mean():+.4f} (standard error {(a - b).std() / len(a) ** 0.5:.4f})"
    return f"r {np.corrcoef(a, b)[0, 1]:.5f} over {len(a):,} scores, mean difference {shift}"


class WideProducts(TorchFunctionMode):
    """Lets a CPU without 16-bit units do what those units do: take 16-bit inputs, sum in float32 and round once."""

    def __torch_function__(self, function, types, arguments=(), options=None):
        if function is torch.nn.functional.linear and arguments[0].is_cpu:
            return function(*(tensor.float() for tensor in arguments)).to(arguments[0].dtype)
        return function(*arguments, **(options or {}))


if __name__ == "__main__":
    main()
