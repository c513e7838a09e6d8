"""Topics beside tomotopy's LDA and scikit-learn's NMF: agreement with labels, coherence and time.

The peers are handed the passages and terms that `topics` uses, and are not timed for making them.
Times are of the processor, with one thread for LDA.
"""

import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from time import process_time

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

import workbench
from benchmarks.timing import Bench, Figure, Skipped
from workbench.corpus.encodings import encoder_named, passages_of
from workbench.features.topics.placing import document_topics
from workbench.models.subjects import Subjects
from workbench.models.topic_passages import cut_into_passages
from workbench.models.topics import TopicModel
from workbench_analysis.topics.description import npmi, topic_words

BUNDLED = ("brown", "speeches", "shakespeare")
SEEDS, WORDS, LDA_ROUNDS, K_WITHOUT_LABELS = 3, 10, 500, 12


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    if not find_spec("tomotopy"):
        yield Skipped("topics", "tomotopy is not installed")
        return
    for trial in trials(bench, BUNDLED):
        yield from trial.beside_peers()


def trials(bench: Bench, bundled) -> Iterator["Trial"]:
    with workbench.open(bench.folder / "topics.sqlite") as wb:
        for path in bench.labelled:
            wb.add(path.name, path)
        for corpus in [path.name for path in bench.labelled] or bundled:
            yield Trial(wb, corpus)


class Trial:
    """One corpus, in as many topics as it has labels."""

    def __init__(self, wb, corpus):
        self.wb, self.corpus, self.selection = wb, corpus, wb.study.select(corpus)
        self.labels = [str(label) for label in self.selection.field("label")]
        self.has_labels = len(set(self.labels)) > 1
        self.k = len(set(self.labels)) if self.has_labels else K_WITHOUT_LABELS
        texts, lengths = cut_into_passages(wb.study, self.selection, self.selection.stream(), None)
        subjects = Subjects.of(
            self.selection, texts, k=self.k, seed=0, stop_list=None, progress=wb.study.progress
        )
        self.counts, self.holds = subjects.counts, (subjects.counts > 0).astype(float).tocsc()
        self.columns = {term: column for column, term in enumerate(subjects.space.terms)}
        owners = np.repeat(np.arange(len(lengths)), lengths)
        self.of_documents = sparse.csr_array((np.ones(len(owners)), (owners, range(len(owners)))))

    def beside_peers(self) -> Iterator[Figure]:
        seconds, ours = self.over_seeds(self.ours)
        work = f"{self.corpus}: {self.k} topics"
        for name, peer, target in (("LDA", self.lda, 2), ("NMF", self.nmf, None)):
            peer_seconds, theirs = self.over_seeds(peer)
            yield Figure(
                work, seconds, name, peer_seconds, target, note=f"{ours}; against {theirs}"
            )
        if self.has_labels:
            yield self.clusters()

    def with_encoder(self) -> Iterator[Figure]:
        study = self.wb.study
        passages_of(study, self.selection, encoder_named(study, self.selection, "default"))
        seconds, note = self.over_seeds(lambda seed: self.ours(seed, "default"))
        yield Figure(f"{self.corpus}: {self.k} topics, from stored vectors", seconds, note=note)
        if self.has_labels:
            yield self.clusters("default")

    def clusters(self, encoder=None) -> Figure:
        def one(seed):
            options, start = {"k": self.k, "seed": seed, "encoder": encoder}, process_time()
            rows = self.wb.cluster_members(self.corpus, **options).rows
            seconds, clusters = process_time() - start, {r["document"]: r["cluster"] for r in rows}
            return seconds, self.agreement([clusters[number] for number in sorted(clusters)])

        seconds, note = self.over_seeds(one)
        return Figure(f"{self.corpus}: `cluster` of whole documents", seconds, note=note)

    def over_seeds(self, run):
        """The median seconds, and the mean and range of each score."""
        seconds, scores = zip(*map(run, range(SEEDS)), strict=True)
        each = {name: [one[name] for one in scores] for name in scores[0]}
        said = (f"{name} {np.mean(v):.3f} ±{np.ptp(v) / 2:.3f}" for name, v in each.items())
        return float(np.median(seconds)), ", ".join(said)

    def ours(self, seed, encoder=None):
        start = process_time()
        rows = self.wb.topics(
            self.corpus, name="topics", k=self.k, seed=seed, encoder=encoder, replace=True
        )
        seconds, study = process_time() - start, self.wb.study
        topics, _ = document_topics(study, TopicModel.open(study, "topics"), self.selection)
        words = [[self.columns[w] for w in row["words"] if w in self.columns] for row in rows]
        return seconds, self.agreement(topics) | {"NPMI": self.coherence(words)}

    def lda(self, seed):
        import tomotopy

        counts, filled = self.counts, np.flatnonzero(np.diff(self.counts.indptr))
        cells = (slice(*counts.indptr[row : row + 2]) for row in filled)
        texts = [
            np.repeat(counts.indices[c], counts.data[c].astype(int)).astype(str) for c in cells
        ]
        start, model = process_time(), tomotopy.LDAModel(k=self.k, seed=seed)
        for text in texts:
            model.add_doc(text.tolist())
        model.train(LDA_ROUNDS, workers=1)
        seconds, mixes = process_time() - start, np.zeros((counts.shape[0], self.k))
        mixes[filled] = [text.get_topic_dist() for text in model.docs]
        words = [[int(w) for w, _ in model.get_topic_words(t, WORDS)] for t in range(self.k)]
        return seconds, self.scores_of_peer(mixes, words)

    def nmf(self, seed):
        start, model = process_time(), NMF(self.k, init="nndsvda", random_state=seed)
        with warnings.catch_warnings(action="ignore"):
            mixes = model.fit_transform(
                TfidfTransformer(sublinear_tf=True).fit_transform(self.counts)
            )
        words = np.argsort(-model.components_, axis=1)[:, :WORDS]
        return process_time() - start, self.scores_of_peer(mixes, words)

    def scores_of_peer(self, mixes, words):
        """`topics` ranks its words by their company, which NPMI rewards. So the peers may too."""
        ranked = topic_words(self.counts, mixes.argmax(axis=1), self.k)[0][:, :WORDS]
        return self.agreement((self.of_documents @ mixes).argmax(axis=1)) | {
            "NPMI": self.coherence(words),
            "NPMI with our ranking": self.coherence([own[own >= 0] for own in ranked]),
        }

    def agreement(self, groups):
        if not self.has_labels:
            return {}
        purity = contingency_matrix(self.labels, groups).max(axis=0).sum() / len(self.labels)
        return {"NMI": normalized_mutual_info_score(self.labels, groups), "purity": purity}

    def coherence(self, topics):
        """The mean NPMI of each two of a topic's first words, by the passages that hold them."""
        pairs = (npmi(self.holds[:, own])[np.triu_indices(len(own), 1)] for own in topics)
        return np.mean([each.mean() for each in pairs if len(each)])
