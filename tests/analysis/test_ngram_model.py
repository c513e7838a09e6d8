import io
import math
import shutil
import subprocess
from collections import Counter
from random import Random

import numpy as np
import pytest

from workbench_analysis.arrays import bounds_of
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts import ngrams
from workbench_analysis.lm import arpa, counting, listing, perplexity, trie
from workbench_analysis.lm.arpa import write_arpa
from workbench_analysis.lm.generation import Sampler, readable
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.lm.perplexity import score
from workbench_analysis.lm.pruning import ladder
from workbench_analysis.lm.smoothing import estimate
from workbench_analysis.lm.vocabulary import END, START, UNKNOWN
from workbench_analysis.sorting import sort_with_order
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.language import ENGLISH
from workbench_data.errors import WorkbenchError

SAM = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]
ORDERS = [1, 2, 3, 4, 5]
PRUNINGS = [(0, 1), (0, 0, 1), (0, 1, 3), (0, 0, 1, 1, 2), (0, 2, 999, 999)]


def stream_of(sentences):
    return TokenStream.from_documents([[sentence.split() for sentence in sentences]])


def random_text(seed, sentences, types=150):
    random = Random(seed)
    words, weights = [f"w{n}" for n in range(types)], [(n + 1) ** -1.3 for n in range(types)]
    return [
        " ".join(random.choices(words, weights, k=random.randint(1, 9))) for _ in range(sentences)
    ]


def events(sentences, order):
    for sentence in sentences:
        words = ("<s>", *sentence.split(), "</s>")
        for stop in range(2, len(words) + 1):
            yield words[max(0, stop - order) : stop]


def raw_counts(sentences, order):
    return Counter(gram[cut:] for gram in events(sentences, order) for cut in range(len(gram)))


def plain_kneser_ney(sentences, order, discounts, thresholds):
    raw = raw_counts(sentences, order)
    before = Counter(gram[1:] for gram in raw)
    count = {g: raw[g] if len(g) == order or g[0] == "<s>" else before[g] for g in raw}
    outcomes = sum(len(gram) == 1 for gram in raw) + 1

    def left(gram):
        is_kept = raw[gram] > thresholds[len(gram) - 1]
        return count[gram] - discounts[len(gram) - 1][min(count[gram], 3)] if is_kept else 0

    def probability(gram):
        if not gram:
            return 1 / outcomes
        rivals = [other for other in count if other[:-1] == gram[:-1]]
        if not rivals:
            return probability(gram[1:])
        total = sum(count[rival] for rival in rivals)
        return (left(gram) + (total - sum(map(left, rivals))) * probability(gram[1:])) / total

    return probability


def in_chunks(sentences, size=30):
    whole = TokenStream.from_documents([[sentence.split()] for sentence in sentences])
    rows = np.array_split(np.arange(len(sentences)), len(sentences) // size + 1)
    parts = [whole.take_documents(some) for some in rows]
    return Chunks(whole.words, bounds_of(list(map(len, parts))), parts.__getitem__)


def arpa_entries(text):
    lines = (line.split("\t") for line in text.splitlines() if "\t" in line)
    return {line[1]: (float(line[0]), float([*line, 0][2])) for line in lines}


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(counting, "_BATCH", 50)
    monkeypatch.setattr(ngrams, "_TOKENS_IN_A_PILE", 200)
    monkeypatch.setattr(arpa, "_BATCH", 40)
    monkeypatch.setattr(trie, "_RUN", 7)
    monkeypatch.setattr(perplexity, "_BATCH", 30)


@pytest.mark.parametrize("thresholds", [(0,) * order for order in ORDERS] + PRUNINGS)
def test_kneser_ney_follows_its_formula(thresholds, small_batches):
    train, test, order = random_text(1, 200), random_text(2, 25, types=300), len(thresholds)
    model = estimate(in_chunks(train), order, thresholds=thresholds).model
    discounts = [level.discounts for level in estimate(stream_of(train), order).model.orders]
    plain = plain_kneser_ney(train, order, discounts, thresholds)
    expected = [-sum(math.log2(plain(gram)) for gram in events([s], order)) for s in test]
    assert score(model, in_chunks(test, 7)).bits == pytest.approx(expected, rel=1e-6)


@pytest.mark.skipif(not shutil.which("lmplz"), reason="KenLM's lmplz is not on the path")
@pytest.mark.parametrize("thresholds", [(0, 0, 0), *PRUNINGS[:-1]])
def test_lmplz_writes_the_same_model(thresholds, small_batches, tmp_path):
    train, file = random_text(5, 600, types=900), io.BytesIO()
    write_arpa(estimate(in_chunks(train), len(thresholds), thresholds=thresholds).model, file)
    options = "-o", len(thresholds), "-S", "40M", "-T", tmp_path, "--prune", *thresholds
    command = ["lmplz", "--discount_fallback", *map(str, options)]
    peer = subprocess.run(
        command, input="\n".join([*train, ""]), capture_output=True, text=True, check=True
    )
    ours, theirs = arpa_entries(file.getvalue().decode()), arpa_entries(peer.stdout)
    theirs["<s>"] = (-99, theirs["<s>"][1])
    assert ours.keys() == theirs.keys()
    assert np.array([ours[gram] for gram in theirs]) == pytest.approx(
        np.array([*theirs.values()]), abs=1e-5
    )


@pytest.mark.parametrize("order", [2, 3, 4])
@pytest.mark.parametrize("most", [0, 60, 300, 700, 10_000])
def test_it_prunes_no_more_than_it_must(order, most, small_batches):
    train = random_text(1, 200)
    raw = {gram: count for gram, count in raw_counts(train, order).items() if len(gram) > 1}
    least = next(
        rung
        for rung in ladder(order)
        if sum(count > rung[len(gram) - 1] for gram, count in raw.items()) <= most
    )
    made = estimate(in_chunks(train), order, most=most)
    assert (made.thresholds, sum(made.seen[1:])) == (least, len(raw))
    expected = estimate(stream_of(train), order, thresholds=least).model.pack()
    np.testing.assert_equal(made.model.pack(), expected)


def test_thresholds_that_leave_too_many_are_refused():
    with pytest.raises(WorkbenchError, match="leaves over 5 n-grams"):
        estimate(stream_of(SAM), 2, thresholds=(0, 0), most=5)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "add-k", "none"])
@pytest.mark.parametrize("thresholds", PRUNINGS)
def test_a_pruned_distribution_sums_to_one(smoothing, thresholds):
    train = random_text(3, 300)
    model = estimate(stream_of(train), len(thresholds), smoothing, thresholds=thresholds).model
    for sentence in train[:6]:
        text = model.vocabulary.number(["<s>", *sentence.split(), "</s>"])
        for place, probability in enumerate(model.probabilities(text)[1:], 1):
            distribution = model.distribution(history := text[:place].tolist())
            if smoothing != "none" or distribution.any():
                assert distribution.sum() == pytest.approx(1, abs=1e-6)
            assert distribution[text[place]] == pytest.approx(probability)
            assert model.chain(history, text[place])[-1].probability == pytest.approx(probability)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_a_listing_runs_through_its_bands_in_order(n, monkeypatch):
    for name, size in {"_HEADS": (3, 20), "_BAND": 50, "_BATCH": 16}.items():
        monkeypatch.setattr(listing, name, size)
    model = estimate(stream_of(random_text(1, 200)), 3, thresholds=(0, 0, 1)).model
    ranked = listing.Listing(model, n, ENGLISH)
    words, counts, probabilities = (part.tolist() for part in ranked.at(slice(None)))
    keys = [
        (-c, [model.vocabulary.words[w] for w in g]) for c, g in zip(counts, words, strict=True)
    ]
    assert keys == sorted(keys)
    assert len(set(map(tuple, words))) == np.count_nonzero(model.orders[n - 1].counts)
    links = [model.chain(gram[:-1], gram[-1])[-1] for gram in words]
    assert counts == [link.count for link in links]
    assert probabilities == pytest.approx([link.probability for link in links])
    assert ranked.at(np.array([40, 2])).words.tolist() == [words[40], words[2]]


@pytest.mark.parametrize("order", ORDERS)
def test_add_k_follows_its_formula(order):
    train, test = random_text(1, 200), random_text(2, 25, types=300)
    counts = Counter(events(train, order))
    totals = Counter(gram[:-1] for gram in counts.elements())
    size = len({word for sentence in train for word in sentence.split()}) + 2
    bits = [
        -math.log2((counts[gram] + 0.3) / (totals[gram[:-1]] + 0.3 * size))
        for gram in events(test, order)
    ]
    scores = score(estimate(stream_of(train), order, "add-k", 0.3).model, stream_of(test))
    assert scores.perplexity == pytest.approx(2 ** np.mean(bits), rel=1e-6)


def test_unsmoothed_bigrams_are_the_textbook_fractions():
    model = estimate(stream_of(SAM), 2, "none").model
    text = model.vocabulary.number(["<s>", "I", "am", "Sam", "</s>"])
    assert model.probabilities(text) == pytest.approx([1, 2 / 3, 2 / 3, 1 / 2, 1 / 2])


def test_a_zero_is_traced_to_its_ngram():
    scores = score(estimate(stream_of(SAM), 2, "none").model, stream_of(["I am", "I like ham"]))
    assert (scores.perplexity, scores.zeros, scores.first_zero) == (math.inf, 2, ["I", "like"])


@pytest.mark.parametrize("smoothing", ["kneser-ney", "add-k", "none"])
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("train", [["a"], ["a a a a a a"], SAM, random_text(3, 300)])
def test_each_distribution_sums_to_one_and_every_route_agrees(smoothing, order, train):
    made = estimate(stream_of(train), order, smoothing).model
    model = NgramModel.unpack(made.order, made.floor, made.pack())
    unseen = [] if smoothing == "none" else random_text(4, 3, types=300)
    for sentence in train[:3] + unseen:
        text = model.vocabulary.number(["<s>", *sentence.split(), "</s>"])
        for place, probability in enumerate(model.probabilities(text)[1:], 1):
            history = text[:place].tolist()
            distribution = model.distribution(history)
            assert distribution.sum() == pytest.approx(1, abs=1e-6)
            assert distribution[text[place]] == pytest.approx(probability)
            assert model.chain(history, text[place])[-1].probability == pytest.approx(probability)


def test_a_small_text_takes_fixed_discounts():
    assert estimate(stream_of(SAM), 3).fixed_discounts == [2, 3]


def test_marks_spelt_out_in_the_text_are_not_words():
    marked = estimate(stream_of([f"<s> {sentence} </s>" for sentence in SAM])).model
    plain = estimate(stream_of(SAM)).model
    assert (
        score(marked, stream_of(["<s> I am </s>"])).bits == score(plain, stream_of(["I am"])).bits
    )


@pytest.mark.parametrize("settings", [{"order": 0}, {"order": 6}, {"k": 0}, {"k": math.nan}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(WorkbenchError):
        estimate(stream_of(SAM), **settings)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "add-k"])
@pytest.mark.parametrize("order", [2, 3, 5])
def test_kenlm_scores_the_arpa_file_the_same(order, smoothing, tmp_path):
    kenlm = pytest.importorskip("kenlm")
    model = estimate(stream_of(random_text(1, 300)), order, smoothing).model
    with (tmp_path / "model.arpa").open("wb") as file:
        write_arpa(model, file)
    peer, test = kenlm.Model(str(tmp_path / "model.arpa")), random_text(2, 40, types=300)
    expected = [-peer.score(sentence) * math.log2(10) for sentence in test]
    assert score(model, stream_of(test)).bits == pytest.approx(expected, rel=1e-5)


def test_arpa_keeps_a_token_with_spaces_in_one_piece():
    file = io.BytesIO()
    write_arpa(estimate(TokenStream.from_documents([[[". . .", '"']]]), 2).model, file)
    assert '\t.▁.▁. "\n' in file.getvalue().decode()


@pytest.mark.parametrize("smoothing", ["kneser-ney", "add-k", "none"])
def test_draws_follow_the_distribution(smoothing):
    model = estimate(stream_of(SAM), 3, smoothing).model
    history = [START, *model.vocabulary.number(["I"]).tolist()]
    sampler = Sampler(model, 0)
    draws = np.bincount(
        [sampler.draw(history) for _ in range(4000)], minlength=len(model.vocabulary)
    )
    expected = model.distribution(history)
    assert draws[UNKNOWN] == draws[START] == 0
    assert draws[END:] / 4000 == pytest.approx(expected[END:] / expected[END:].sum(), abs=0.03)


def test_generated_text_is_spaced_for_reading():
    tokens = ['"', "I", "do", "n't", ",", '"', "said", "Sam", "'s", "cat", "(", "$", "5", ")", "."]
    assert readable(tokens) == "\"I don't,\" said Sam's cat ($5)."
    assert readable(["so", "be", "it", ".", '"']) == 'so be it."'


@pytest.mark.parametrize("scale", [1, 2**60])
def test_sorting_keeps_the_order_of_equal_keys_of_any_size(scale):
    keys = np.random.default_rng(0).integers(-2, 4, 100) * scale
    ordered, order = sort_with_order(keys)
    assert order.tolist() == np.argsort(keys, kind="stable").tolist()
    assert ordered.tolist() == sorted(keys)
