"""Finding the documents that are copies of one text, by a number for each."""

import numpy as np

from workbench_analysis.arrays import Ints, batches, ranges, run_lengths, run_starts
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.forms import is_punctuation

_TOKENS_AT_A_TIME = 200_000


def fingerprints(stream: TokenStream) -> Ints:
    """For each document, 64 bits that only those with the same words share.

    Punctuation, links, handles and the RT of a retweet do not make a copy another text. A document
    that has nothing else is compared on all its tokens. The numbers go by spelling, so they can be
    compared between streams, but only within one process.
    """
    used = np.flatnonzero(stream.counts())
    spellings = [stream.words[word] for word in used.tolist()]
    of_token, is_word = np.zeros(len(stream.words), np.int64), np.zeros(len(stream.words), bool)
    of_token[used] = np.fromiter(map(hash, spellings), np.int64, len(used))
    is_word[used] = [word != "rt" and (word.isalpha() or _is_word(word)) for word in spellings]
    longest = int(np.diff(stream.document_bounds).max(initial=0))
    of_place = np.random.default_rng(0).integers(1 << 63, size=longest) * 2 + 1

    def sums(ids: Ints, bounds: Ints) -> Ints:
        """Σ word · place, which wraps round."""
        terms = np.zeros(len(ids) + 1, np.int64)
        places = ranges(np.zeros(len(bounds) - 1, np.int64), np.diff(bounds))
        np.cumsum(of_token.take(ids) * of_place.take(places), out=terms[1:])
        return np.diff(terms[bounds])

    prints = np.zeros(stream.document_count, np.int64)
    for batch in batches(stream.document_bounds, _TOKENS_AT_A_TIME):
        some = stream.some_documents(batch)
        [kept] = is_word.take(some.ids).nonzero()
        bounds = kept.searchsorted(some.document_bounds)
        prints[batch] = sums(some.ids.take(kept), bounds)
        if len(wordless := np.flatnonzero(np.diff(bounds) == 0)):
            bare = some.take_documents(wordless)
            prints[batch.start + wordless] = sums(bare.ids, bare.document_bounds)
    return prints


def first_copies(prints: Ints) -> Ints:
    """For each document, the first with the same fingerprint."""
    ordered, firsts = np.sort(prints), np.arange(len(prints))
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    # Few have a copy, and a table of their low bits finds those sooner than ordering them all.
    may_repeat, low_bits = np.zeros(1 << len(prints).bit_length(), bool), prints.copy()
    low_bits &= len(may_repeat) - 1
    may_repeat[repeated & (len(may_repeat) - 1)] = True
    rows = np.flatnonzero(may_repeat[low_bits])
    rows = rows[np.argsort(prints[rows], kind="stable")]
    starts = run_starts(prints[rows])
    firsts[rows] = rows[starts].repeat(run_lengths(starts, len(rows)))
    return firsts


def _is_word(token: str) -> bool:
    if token.startswith(("@", "http://", "https://")):
        return False
    return token[0].isalnum() or not is_punctuation(token)
