"""The rows of the table in docs/performance.md."""

from collections.abc import Iterator

from benchmarks import classifiers, exploring, interfaces, language, loading, vectors
from benchmarks.timing import Bench, Figure, Skipped


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    yield from loading.default_tokenizer(bench)
    yield loading.first_command(bench, "freq mixed --n 3")
    yield interfaces.launch_figure("the benchmark text's store", bench.store)

    tokens = exploring.tokens_of(bench)
    yield exploring.concordance(bench, tokens, "the")
    yield exploring.ranked_bigrams(bench, tokens)
    del tokens

    labelled = classifiers.Store(bench)
    yield classifiers.against_pipeline(labelled, *classifiers.PIPELINES[0])
    yield classifiers.general_recipe(labelled, "movie-sentences")

    store = bench.copy_of_store()
    yield from language.language_models(bench, store)
    yield language.Brown(store).hmm()
    yield vectors.embedding(bench, store)[0]
