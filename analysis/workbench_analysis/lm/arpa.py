"""A model in the ARPA back-off format, which KenLM and SRILM read."""

import re
from typing import BinaryIO

import numpy as np
import polars as pl

from workbench_analysis.arrays import Floats, Ints, owners
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.lm.vocabulary import START
from workbench_data.progress import Progress, silent

_LOG_ZERO = -99
_BATCH = 1 << 19
_SEPARATORS = re.compile(r"[ \t\n\r\f\v\0]")


def write_arpa(model: NgramModel, file: BinaryIO, progress: Progress = silent) -> None:
    """Each n-gram has its interpolated log10 probability and, as a context, its log10 back-off.

    The format separates words by white space, so a space within a token is written as ▁.
    """
    spellings = pl.Series([_SEPARATORS.sub("▁", word) for word in model.vocabulary.words])
    sizes = "".join(f"ngram {n}={len(order.level)}\n" for n, order in enumerate(model.orders, 1))
    file.write(f"\\data\\\n{sizes}".encode())
    lower: Floats = np.array([model.floor])
    suffixes: Ints = np.zeros(1, np.int32)
    for n, order in enumerate(model.orders, 1):
        file.write(f"\n\\{n}-grams:\n".encode())
        level = order.level
        shorter, suffixes = suffixes, np.zeros(len(level), np.int32)
        probabilities = np.zeros(len(level))
        for start in range(0, len(level), _BATCH):
            progress(f"Writing {n}-grams", start, len(level))
            ngrams = np.arange(start, min(start + _BATCH, len(level)))
            contexts = owners(level.bounds, ngrams)
            if n > 1:
                below = model.orders[n - 2].level
                found = below.find(shorter[contexts], level.words[ngrams])
                suffixes[ngrams[found.order]] = np.repeat(found.ngrams, found.repeats)
            inherited = order.backoffs[contexts] * lower[suffixes[ngrams]]
            probabilities[ngrams] = order.shares(ngrams, contexts) + inherited
            if n == 1:
                probabilities[START] = 0
            words = [spellings.gather(column) for column in model.spell(n, ngrams).T]
            columns = {
                "probability": _log10(probabilities[ngrams]),
                "ngram": pl.select(pl.concat_str(words, separator=" ")).to_series(),
            }
            if n < model.order:
                columns["backoff"] = _log10(model.orders[n].backoffs[ngrams])
            lines = pl.DataFrame(columns)
            lines.write_csv(file, separator="\t", include_header=False, quote_style="never")
        lower = probabilities
    file.write(b"\n\\end\\\n")


def _log10(values: Floats) -> pl.Series:
    with np.errstate(divide="ignore"):
        return pl.Series(np.clip(np.log10(values), _LOG_ZERO, 0), dtype=pl.Float32)
