"""Showing a stored model: the list of its topics, and one topic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from workbench.commands.call import Call
from workbench.commands.options import Where
from workbench.commands.parser import call_named
from workbench.corpus.study import Study
from workbench.features.contents import numbered_name
from workbench.features.topics.options import By, ModelName, TopicName
from workbench.features.topics.panels import topic_panels, word_rows
from workbench.features.topics.passages import passage_rows, topic_passages, typical_first
from workbench.features.topics.shares import SHARE, TOPIC, count_column, topic_shares
from workbench.features.topics.tally import Tally
from workbench.models.calls import stored_call
from workbench.models.kinds import TOPICS
from workbench.models.subjects import definition
from workbench.models.topics import NO_TOPIC, TopicModel
from workbench.results.charts import sparkline
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent, quantity
from workbench_analysis.topics.cutting import PASSAGE_TOKENS

_WORDS_LISTED = 10
_TEXTS_PRINTED = 3
_CHARACTERS_PRINTED = 300


@dataclass(frozen=True)
class TopicList:
    model: str
    corpus: str | None
    rows: Sequence[Row]


@dataclass(frozen=True)
class OneTopic:
    topics: TopicList
    row: Row


def topic_list(study: Study, model: ModelName, *, where: Where = None) -> Result:
    """List the topics of a stored model, the largest first.

    Example:
        workbench topics tweets --name tweet-topics --k 6 --replace
        workbench topic-list tweet-topics --where label=neg
    """
    return listed(TopicModel.open(study, model), where)


def _topic_list(tally: Tally) -> TopicList:
    model, whole = tally.model, tally.whole
    course = tally.course if model.study.interactive else None

    def preview(number: int) -> list[Panel]:
        return list(topic_panels(tally, number, word_rows(tally, number), None))

    def row(number: int) -> Row:
        values = {
            "topic": number,
            "name": model.name_of(number),
            "share": whole.share(number),
            "passages": int(whole.counts[number]),
            "words": model.words(number)[:_WORDS_LISTED],
            "merged": [part for part in model.parts(number) if part != number],
        }
        if course:
            values["course"] = _course_line([group.share(number) for group in course.groups])
        opens = Call(topic, model=model.name, topic=number, where=tally.where)
        return Row(values, opens=opens, preview=partial(preview, number))

    corpus = None if tally.corpus is None else model.corpus
    return TopicList(model.name, corpus, list(map(row, tally.by_size)))


def _course_line(shares: Sequence[float]) -> str:
    """Lower than its line, so that it does not run into the one above."""
    return sparkline([*shares, max(shares) * 4 / 3])[:-1]


def listed(model: TopicModel, where: str | None) -> Result:
    tally = Tally.of(model, where)
    whole, is_for_screen, topics = tally.whole, model.study.interactive, _topic_list(tally)
    rows, course = topics.rows, tally.course if is_for_screen else None
    name, merged = (
        ResultColumn(column, is_for_export=not any(each[column] for each in rows))
        for column in ("name", "merged")
    )
    counts = [] if is_for_screen else [count_column(tally)]
    courses = [ResultColumn("course", str, caption=course.title)] if course else []
    without = int(whole.counts[NO_TOPIC])
    return Result(
        {"model": model.name, **model.summary, "without_topic": without}
        | {"encoder": model.details.encoder},
        (TOPIC, name, merged, SHARE, *counts, "words", *courses),
        Rows.of(rows),
        _definition(model),
        [*model.model.notices, *_without_topic(tally)],
        headline=f"{quantity(len(rows), 'topic')} in {quantity(whole.total, model.unit)}",
        bar="share",
        actions=list(_list_actions(tally)) if is_for_screen else (),
        view=topics,
    )


def _definition(model: TopicModel) -> str:
    cut = "the encoder's windows" if model.encoder else f"passages of about {PASSAGE_TOKENS} tokens"
    return (
        f"Long documents are cut into {cut}, and each passage or short document has one topic. A "
        f"topic's share is its part of the {model.unit}s that have one. Its words are those that "
        "are common in it, commoner than elsewhere, and found with its other words.\n\n"
        f"{definition(encoder=model.encoder)} k-means then groups them, from the best of several "
        "starts."
    )


def _without_topic(tally: Tally) -> Iterator[str]:
    if count := int(tally.whole.counts[NO_TOPIC]):
        yield (
            f"Left without a topic, for lack of words that others have too: "
            f"{quantity(count, tally.model.unit)}."
        )


def _list_actions(tally: Tally) -> Iterator[Action]:
    model, same = tally.model, {"model": tally.model.name, "where": tally.where}
    if tally.corpus is None:
        return
    yield Action(Key.DOCUMENTS, "documents", lambda row: tally.listing(row["topic"], tally.whole))
    if tally.course:
        yield Action(Key.TREND, "trends", Call(topic_shares, **same))
    if tally.fields:
        yield Action(Key.BY, "by field", Call(topic_shares, by=tally.fields[0], **same))
    corpus = tally.corpus.corpus.name
    applying = call_named("apply", model=model.name, corpus=corpus, field="topic")
    yield Action(Key.APPLY, "apply as a field", applying.changed(kind=TOPICS.family), "form")
    taken = model.study.names(TOPICS.family)
    again = stored_call(model.model.record)
    if again.feature.name == TOPICS.trainer:
        name = numbered_name(corpus, taken)
        again = again.changed(corpus=corpus, name=name, k=model.k, replace=False)
        yield Action(
            Key.AGAIN, "again: more or fewer", again.changed(**model.settled_options), "form"
        )
    if tally.whole.counts[NO_TOPIC]:
        yield Action(None, "those without a topic", Call(topic_passages, topic=NO_TOPIC, **same))


def topic(
    study: Study, model: ModelName, topic: TopicName, *, by: By = None, where: Where = None
) -> Result:
    """Show one topic: its words, its share over time and by a field, and its typical texts.

    Example:
        workbench topics tweets --name tweet-topics --k 6 --replace
        workbench topic tweet-topics 1
    """
    tally = Tally.open(study, model, where)
    opened, whole = tally.model, tally.whole
    number = opened.find(topic)
    words, count = word_rows(tally, number), int(whole.counts[number])
    panels = list(topic_panels(tally, number, words, by))
    topics = _topic_list(tally)
    share = f"{percent(whole.share(number))}: {count:,} of {quantity(whole.total, opened.unit)}"
    return Result(
        {"topic": number, "name": opened.name_of(number), "share": whole.share(number)}
        | {"passages": count},
        ("word", "count"),
        Rows.of(words),
        f"A word's count is within the topic. {_definition(opened)}",
        opened.model.notices,
        headline=share,
        formats={"share": ".1%"},
        lead=() if study.interactive else list(_in_print(tally, number, panels)),
        panels=panels,
        actions=list(_topic_actions(tally, number, by)) if study.interactive else (),
        view=OneTopic(topics, next(row for row in topics.rows if row["topic"] == number)),
    )


def _in_print(tally: Tally, number: int, panels: list[Panel]) -> Iterator[str]:
    """What the panels show, in a few lines."""
    for panel in panels:
        if "share" in panel.columns:
            shares = (f"{r['group']} {percent(r['share'], 0)}" for r in panel.rows[:30] if r["of"])
            yield f"{panel.title}: {', '.join(shares)}"
    if tally.corpus is not None:
        for row in passage_rows(tally, number, typical_first(tally, number)[:_TEXTS_PRINTED]):
            yield f"Document {row['document']}: {row['text'][:_CHARACTERS_PRINTED]}"


def _topic_actions(tally: Tally, number: int, by: str | None) -> Iterator[Action]:
    call, order, fields = tally.model.study.current, tally.by_size, tally.fields
    for key, label, step in ((Key.NEXT, "next topic", 1), (Key.PREVIOUS, "previous", -1)):
        other = order[(order.index(number) + step) % len(order)]
        if other != number:
            yield Action(key, label, call.changed(topic=other), "replace")
    if listing := tally.listing(number, tally.whole):
        yield Action(Key.DOCUMENTS, "documents", listing)
    now = by or next(iter(fields), None)
    following = fields[fields.index(now) + 1 :] if now in fields else []
    if others := [field for field in (*following, *fields) if field != now]:
        yield Action(Key.BY, f"by {others[0]}", call.changed(by=others[0]), "replace")
    if tally.course:
        plotted = Call(topic_shares, model=tally.model.name, topic=number, where=tally.where)
        yield Action(Key.TREND, "trend", plotted)
