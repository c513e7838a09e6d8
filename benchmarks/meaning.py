"""With the default encoder: how few labels are needed, and how soon a search is answered."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from textual import events

import workbench
from benchmarks.driving import SCREEN
from benchmarks.generated import write_reviews
from benchmarks.labelling import painting
from benchmarks.timing import Bench, Figure, Skipped, timed
from workbench.commands.parser import parse_command
from workbench.corpus.encodings import encoder_named, passages_of
from workbench.corpus.study import Study
from workbench.features.labels.labelling import Labelling
from workbench.features.labels.questions import in_turn
from workbench.pretrained.identity import DEFAULT, has_extra
from workbench.tui.app import WorkbenchApp
from workbench.tui.pages.result import ResultPage
from workbench_data.progress import silent
from workbench_storage.encodings import ENDS, VECTORS, Encoded, Encoding, write_encoded

_SIZES, _AT_A_TIME, _SEEDS = (0, 20, 50, 100, 200), 5, 5
_DOCUMENTS, _MEAN_LENGTH = 100_000, 140
_QUERY = "a slow story in which nothing much happens"


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    if not has_extra():
        yield Skipped("labelling and searching by meaning", "the extra [neural] is not installed")
        return
    with workbench.open(store := bench.folder / "meaning.sqlite") as opened:
        for corpus in ("tweets", "movie-sentences"):
            for method in ("--encoder", "--by-words"):
                yield simulated(opened.study, corpus, method)
        reviews = bench.folder / "reviews.jsonl"
        write_reviews(reviews, _DOCUMENTS * _MEAN_LENGTH, _MEAN_LENGTH)
        opened.add("c", reviews)
        lend_vectors(opened.study, "movie-sentences", "c")
        yield from searching(opened.study, "c")
    yield typing(store, "c")
    yield from painting(store, "c", "--classes plot,acting,music,effects --encoder")


def simulated(study: Study, corpus: str, method: str) -> Figure:
    """A corpus's own labels answer, five at a time, and the drawn documents count as labels."""
    began = time.process_time()
    scores = 100 * np.array([list(_learning(study, corpus, method, s)) for s in range(_SEEDS)])
    accuracy, excess = scores[..., 0], np.abs(scores[..., 1])
    note = (
        f"accuracy on the unlabelled at {', '.join(map(str, _SIZES))} labels: "
        f"{_listed(accuracy.mean(axis=0))} ({accuracy[:, -1].min():.1f} to "
        f"{accuracy[:, -1].max():.1f}); mean confidence is off by {_listed(excess.mean(axis=0))}"
    )
    return Figure(f"`label {corpus} {method}`, simulated", time.process_time() - began, note=note)


def _listed(figures: Sequence[float]) -> str:
    return " ".join("-" if np.isnan(figure) else f"{figure:.1f}" for figure in figures)


def _learning(study: Study, corpus: str, method: str, seed: int) -> Iterator[tuple[float, float]]:
    """At each size, the accuracy and how far the mean confidence exceeds it."""
    truth = np.array(list(study.select(corpus).field("label")), object)
    classes = ",".join(sorted(set(filter(None, truth))))
    options = f"--field trial{seed} --seed {seed} --where label!='' --classes {classes} {method}"
    view = study.run(parse_command(f"label {corpus} {options}")).view
    assert isinstance(view, Labelling)
    backlog, plan = view.outlook.backlog, view.outlook.plan
    for size in _SIZES:
        while backlog.labelled < size:
            texts = in_turn(plan, backlog.labelled)[:_AT_A_TIME]
            documents = backlog.documents[texts].tolist()
            backlog = backlog.with_labels(dict(zip(documents, truth[texts], strict=True)))
            plan = backlog.plan((), silent, plan)
        if plan.classifier is None:
            yield np.nan, np.nan
            continue
        waiting = np.flatnonzero(backlog.is_waiting)
        said, confidence = plan.classifier.answers(backlog.probabilities(plan, waiting)[1])
        accuracy = float(np.mean(truth[waiting] == said))
        yield accuracy, float(confidence.mean()) - accuracy


def lend_vectors(study: Study, lender: str, corpus: str) -> None:
    """Another corpus's vectors over and over, since encoding so many would take hours."""
    source, selection = study.select(lender), study.select(corpus)
    model = encoder_named(study, source, DEFAULT)
    texts, ids = list(selection.texts()), selection.document_ids.tolist()
    vectors = islice(cycle(passages_of(study, source, model).vectors.astype(VECTORS)), len(ids))
    encoded = (
        Encoded(document, np.array([len(text)], ENDS).tobytes(), vector.tobytes())
        for document, text, vector in zip(ids, texts, vectors, strict=True)
    )
    encoding = Encoding(selection.corpus.id, model.name, model.revision, model.classifies)
    write_encoded(study.store, encoding, encoded, texts)


def searching(study: Study, corpus: str) -> Iterator[Figure]:
    """To the first page of rows. Each text is new to the model."""

    def seconds(command: str) -> tuple[float, float]:
        call, began = parse_command(command), time.process_time()
        return timed(lambda: study.run(call).rows.page(0)), time.process_time() - began

    size = f"{len(study.select(corpus)):,} reviews"
    first, _ = seconds(f"search {corpus} first --encoder")
    yield Figure(f"the first `search --encoder` of {size}, from stored vectors", first)
    for name, commands in {
        "search": [f"'{_QUERY} {n}'" for n in range(21)],
        "similar-documents": study.select(corpus).document_ids[:21].tolist(),
    }.items():
        clock, cpu = np.array([seconds(f"{name} {corpus} {c} --encoder") for c in commands]).T
        note = f"the slowest in {1000 * clock.max():.0f} ms; CPU {1000 * np.median(cpu):.0f} ms"
        yield Figure(f"`{name} --encoder` among {size}", float(np.median(clock)), note=note)


def typing(store: Path, corpus: str) -> Figure:
    """From each key to the painting of its answers."""

    async def sitting() -> list[tuple[float, float]]:
        app, seconds = WorkbenchApp(workbench.open(store).study), []
        async with app.run_test(size=SCREEN):
            app.open(parse_command(f"search {corpus} --encoder"))
            while not isinstance(page := app.screen, ResultPage):
                await asyncio.sleep(0.01)
            for character in _QUERY:
                await asyncio.sleep(0.2)
                before, painted = page.result, asyncio.Event()
                began, cpu = time.perf_counter(), time.process_time()
                app.post_message(events.Key(character.strip() or "space", character))
                while page.result is before:
                    await asyncio.sleep(0.002)
                page.call_after_refresh(painted.set)
                await painted.wait()
                seconds.append((time.perf_counter() - began, time.process_time() - cpu))
        return seconds

    (median, cpu), (high, _) = np.quantile(asyncio.run(sitting()), [0.5, 0.95], axis=0).tolist()
    note = f"95% within {1000 * high:.0f} ms; CPU {1000 * cpu:.0f} ms"
    return Figure("`search --encoder` in the TUI, from a key to its answers", median, note=note)
