"""One topic in panels: its words, its course, its split by a field and its typical texts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from workbench.commands.call import Call
from workbench.features.portrait.parts import Division
from workbench.features.portrait.words import TypicalWords
from workbench.features.topics.passages import (
    has_its_tokens,
    hits_in_topic,
    marking,
    passage_rows,
    topic_lines,
    typical_first,
)
from workbench.features.topics.shares import SHARE, share_row
from workbench.features.topics.tally import Course, Group, Tally
from workbench.results.marks import Marked
from workbench.results.panels import Panel
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent, quantity
from workbench_data.numerals import as_number


@dataclass(frozen=True)
class ShareCourse:
    course: Course
    unit: str


@dataclass(frozen=True)
class TypicalTexts:
    marked: Callable[[str], Marked]
    """Marks the topic's words in a text."""


def word_rows(tally: Tally, topic: int) -> list[Row]:
    """Each word with its count in the topic, where the text is still there to count."""
    words, can_count = tally.model.words(topic), has_its_tokens(tally)
    lines = Call(topic_lines, model=tally.model.name, topic=topic, where=tally.where)

    def row(word: str) -> Row:
        tally.model.study.progress("Counting words", 0, None)
        count = len(hits_in_topic(tally, topic, word)) if can_count else None
        opens = lines.changed(word=word) if count else None
        return Row({"word": word, "count": count}, opens=opens, word=word)

    return list(map(row, words))


def topic_panels(tally: Tally, topic: int, words: Sequence[Row], by: str | None) -> Iterator[Panel]:
    if has_its_tokens(tally) and words:
        view = TypicalWords([(row["word"], row["count"]) for row in words], None)
        yield Panel("Its words", ("word", "count"), Rows.of(words), is_wide=True, view=view)
    else:
        yield Panel("Its words", text=[", ".join(row["word"] for row in words)], is_wide=True)
    if tally.corpus is None:
        return
    if course := tally.course:
        rows = Rows.of(share_row(tally, topic, group) for group in course.groups)
        drawn = ShareCourse(course, tally.model.unit)
        peak = percent(max(row["share"] for row in rows), 0)
        yield Panel(
            f"Its share {course.title}, up to {peak}",
            ("group", SHARE),
            rows,
            is_wide=True,
            view=drawn,
        )
    if field := by or next(iter(tally.fields), None):
        yield _split(tally, topic, *tally.by(field))
    passages = typical_first(tally, topic)
    yield Panel(
        f"{quantity(len(passages), tally.model.unit)}, the most typical first",
        ("text",),
        passage_rows(tally, topic, passages),
        empty="There are none here.",
        is_wide=True,
        view=TypicalTexts(marking(tally.model, topic)) if len(passages) else None,
    )


def _split(tally: Tally, topic: int, division: Division, groups: list[Group]) -> Panel:
    if not all(as_number(part.name) is not None for part in division.parts):
        groups = sorted(groups, key=lambda group: -group.share(topic))
    rows = Rows.each(len(groups), lambda place: share_row(tally, topic, groups[place]))
    title = f"Its share by {division.field}"
    return Panel(title, ("group", SHARE), rows, bar="share", view=division)
