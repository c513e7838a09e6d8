"""Classifiers with a pretrained network beside the default: mistakes, reasons and suspects."""

from collections.abc import Iterator

import numpy as np

import workbench
from benchmarks.timing import Bench, Figure, Skipped
from benchmarks.trust import BUNDLED, CHANGED_SHARE, SEEDS, clocked
from workbench.features.classify.findings import examine
from workbench.models.run import Run
from workbench.pretrained.identity import has_extra

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
EXPLAINED, DROPPED_SHARE, RECALL = 30, 0.1, 0.8


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    if not has_extra():
        yield Skipped("pretrained classifiers", "the extra [neural] is not installed")
        return
    with workbench.open(bench.folder / "pretrained.sqlite") as study:
        for path in bench.labelled:
            study.add(path.name, path)
        for corpus in [path.name for path in bench.labelled] or BUNDLED:
            yield against_the_default(study, corpus, "encoder")
            yield reasons(study, f"{corpus} encoder")
            if bench.labelled:
                yield suspects(study, corpus)
        if not bench.labelled:
            yield against_the_default(study, "movie-sentences", "fine-tuned")
            yield reasons(study, "movie-sentences fine-tuned")
            study.import_model(SENTIMENT, name="imported")
            study.evaluate("imported", "tweets", name="tweets imported")
            yield reasons(study, "tweets imported")


def against_the_default(study, corpus, model) -> Figure:
    default = study.train(corpus, name=corpus, replace=True).summary
    name = f"{corpus} {model}"
    seconds, own = clocked(
        lambda: study.train(corpus, name=name, model=model, replace=True).summary
    )
    note = (
        f"accuracy {own['accuracy']:.1%} against {default['accuracy']:.1%} on {own['tested']:,}: "
        f"{1 - (1 - own['accuracy']) / max(1 - default['accuracy'], 1e-9):.0%} fewer mistakes; "
        f"macro F1 {own['macro_f1']:.3f} against {default['macro_f1']:.3f}; "
        f"calibration error {own['calibration_error']:.3f}"
    )
    return Figure(f"{corpus}: train --model {model}", seconds, note=note)


def reasons(study, name) -> Figure:
    """The median wait for one, and how far the log odds fall when a tenth of the words go."""
    run, random, waits, falls = Run.open(study.study, name), np.random.default_rng(0), [], []
    reader = run.reader()
    for number in random.permutation(run.outcomes().documents)[:EXPLAINED].tolist():
        document = run.document(number)
        seconds, finding = clocked(lambda d=document: examine(run, d.text, d))
        reading, why = finding.reading, finding.reading.why
        count = max(round(DROPPED_SHARE * len(reading.starts)), 1)
        orders = np.argsort(-reading.contributions), random.permutation(len(reading.starts))
        chances, *_ = reader.classify(
            [reading.without(order[:count]) for order in orders], [{}] * 2
        )
        waits.append(seconds)
        falls.append(why.score - np.log(chances[:, why.towards] / chances[:, why.against]))
    top, by_chance = np.mean(falls, axis=0)
    note = (
        f"longest {max(waits):.2f} s; without its top words the score falls {top:.2f}, "
        f"and without random ones {by_chance:.2f}"
    )
    return Figure(f"{name}: one text's reasons", float(np.median(waits)), note=note)


def suspects(study, corpus) -> Figure:
    """With a tenth of the labels changed at random. The vectors are stored already."""
    rows, figures = list(study.parts(corpus).rows), []
    documents = np.array([row["document"] for row in rows])
    classes, true = np.unique([row["label"] for row in rows], return_inverse=True)
    for seed in range(SEEDS):
        random, field = np.random.default_rng(seed), f"changed{seed}"
        changed = random.permutation(len(true)) < CHANGED_SHARE * len(true)
        labels = classes[
            (true + changed * random.integers(1, len(classes), len(true))) % len(classes)
        ]
        sheet = study.study.store.path.with_name(f"{field}.csv")
        lines = (f"{number},{label}\n" for number, label in zip(documents, labels, strict=True))
        sheet.write_text(f"document,{field}\n{''.join(lines)}")
        study.join(corpus, sheet)
        study.train(corpus, name=field, label=field, replace=True)
        seconds, found = clocked(lambda f=field: list(study.suspects(f, encoder="default").rows))
        hits = np.cumsum(np.isin([row["document"] for row in found], documents[changed]))
        reaching = np.searchsorted(hits, RECALL * changed.sum())
        at_recall = hits[reaching] / (reaching + 1) if reaching < len(hits) else np.nan
        figures.append((seconds, hits[-1] / len(hits), hits[-1] / changed.sum(), at_recall))
    seconds, *own = np.mean(figures, axis=0)
    note = "the list has precision {:.2f} at recall {:.2f}, and {:.2f} at 0.8".format(*own)
    return Figure(f"{corpus}: suspects --encoder", seconds, note=note)
