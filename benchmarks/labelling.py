"""Labelling: what its order gains over a random one, and how soon the next document is painted."""

import asyncio
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from textual import events

import workbench
from benchmarks.driving import SCREEN
from benchmarks.generated import write_reviews
from benchmarks.timing import Bench, Figure
from workbench.commands.parser import parse_command
from workbench.corpus.study import Study
from workbench.features.labels.backlog import Backlog
from workbench.features.labels.labelling import Labelling
from workbench.tui.app import WorkbenchApp
from workbench.tui.pages.labelling.page import LabellingPage
from workbench_data.labels import each_label
from workbench_data.progress import silent

_SIZES, _AT_A_TIME, _SEEDS = (50, 100, 200, 400), 10, 5
_DOCUMENTS, _MEAN_LENGTH, _KEYS = 100_000, 140, 150


def measure(bench: Bench) -> Iterator[Figure]:
    with workbench.open(bench.folder / "labelling.sqlite") as opened:
        for corpus in ("tweets", "movie-sentences", "movie-reviews"):
            yield against_random(opened.study, corpus)
        reviews = bench.folder / "reviews.jsonl"
        write_reviews(reviews, _DOCUMENTS * _MEAN_LENGTH, _MEAN_LENGTH)
        opened.add("c", reviews)
    yield from painting(bench.folder / "labelling.sqlite", "c")


def against_random(study: Study, corpus: str) -> Figure:
    """A corpus's own labels answer. Each order is scored on the fifth that neither asks about."""
    selection, began = study.select(corpus), time.process_time()
    truth = dict(zip(selection.document_ids.tolist(), selection.field("label"), strict=True))
    scores = []
    for seed in range(_SEEDS):
        command = f"label {corpus} --field trial{seed} --seed {seed} --where label!=''"
        view = study.run(parse_command(command)).view
        assert isinstance(view, Labelling)
        backlog = view.outlook.backlog
        scores.append([list(_learning(backlog, truth, is_random=each)) for each in (False, True)])
    chosen, random = (
        " ".join(f"{100 * f1:.1f}" for f1 in each) for each in np.mean(scores, axis=0)
    )
    sizes = ", ".join(map(str, _SIZES[: len(scores[0][0])]))
    note = f"macro F1 at {sizes} labels: {chosen}; in random order {random}"
    return Figure(f"labelling {corpus}, simulated", time.process_time() - began, note=note)


def _learning(backlog: Backlog, truth: Mapping[int, str], *, is_random: bool) -> Iterator[float]:
    from sklearn.metrics import f1_score
    from sklearn.preprocessing import MultiLabelBinarizer

    plan, shuffled = backlog.plan((), silent), backlog.draw.shuffled
    order, tests = shuffled[np.isin(shuffled, plan.to_learn)], plan.to_test
    true = [each_label(truth[document]) for document in backlog.documents[tests].tolist()]
    sets = MultiLabelBinarizer().fit(map(each_label, truth.values()))
    for size in (size for size in _SIZES if size < len(order)):
        while (given := backlog.labelled) < size:
            texts = order[given:size] if is_random else plan.to_learn[:_AT_A_TIME]
            documents = backlog.documents[texts].tolist()
            backlog = backlog.with_labels({document: truth[document] for document in documents})
            plan = backlog.plan((), silent, plan)
        assert plan.classifier is not None
        said = plan.classifier.answers(backlog.probabilities(plan, tests)[1]).labels
        answers = sets.transform(true), sets.transform(map(each_label, said))
        yield float(f1_score(*answers, average="macro", zero_division=0))


def painting(store: Path, corpus: str, options: str = "--classes a,b,c,d") -> Iterator[Figure]:
    """From a key to the next document's painting. Keys come too fast for the model to rest."""

    async def sitting() -> tuple[float, list[float]]:
        app, chance, seconds = (
            WorkbenchApp(workbench.open(store).study),
            np.random.default_rng(0),
            [],
        )
        async with app.run_test(size=SCREEN):
            began = time.perf_counter()
            app.open(parse_command(f"label {corpus} --field timed {options}"))
            while not isinstance(page := app.screen, LabellingPage):
                await asyncio.sleep(0.01)
            opening = time.perf_counter() - began
            for turn in range(1, _KEYS + 1):
                # A key comes when it comes, so the time that it waits to be seen counts too.
                began = time.perf_counter() + (pause := chance.uniform(0.1, 0.4))
                await asyncio.sleep(pause)
                key, painted = str(chance.integers(1, 5)), asyncio.Event()
                app.post_message(events.Key(key, key))
                while len(page.sitting.turns) < turn or page.sitting.question is None:
                    await asyncio.sleep(0)
                page.call_after_refresh(painted.set)
                await painted.wait()
                seconds.append(time.perf_counter() - began)
        app.outbox.close()
        return opening, seconds

    opening, seconds = asyncio.run(sitting())
    median, high, most = np.quantile(seconds, [0.5, 0.95, 1]).tolist()
    yield Figure("opening `label`", opening)
    note = f"95% within {1000 * high:.0f} ms, the slowest of {_KEYS} in {1000 * most:.0f} ms"
    yield Figure("the next document to label, while the model learns", median, note=note)
