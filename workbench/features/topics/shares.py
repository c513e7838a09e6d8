"""`topic-shares`: how much of each period, label or other group each topic takes."""

from collections.abc import Sequence
from typing import Annotated

from workbench.commands.about import About
from workbench.commands.options import Where
from workbench.corpus.groups import DATE_LENGTHS
from workbench.corpus.study import Study
from workbench.features.topics.options import A_TOPIC, By, ModelName
from workbench.features.topics.tally import Group, Tally
from workbench.results.columns import UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.plot import Plot, Series
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_data.errors import WorkbenchError

TOPIC = ResultColumn("topic", int, UNGROUPED)
SHARE = ResultColumn("share", float, ".1%")
_LINES_PLOTTED = 5
_WORDS_IN_A_ROW, _WORDS_IN_A_LEGEND = 4, 2


def count_column(tally: Tally) -> ResultColumn:
    """It has one name for programs, and for people says what was counted."""
    return ResultColumn("passages", int, caption=f"{tally.model.unit}s")


def share_row(tally: Tally, topic: int, group: Group) -> Row:
    values = {"group": group.name, "topic": topic, "share": group.share(topic)}
    counts = {"passages": int(group.counts[topic]), "of": group.total}
    return Row(values | counts, opens=tally.listing(topic, group))


def topic_shares(
    study: Study,
    model: ModelName,
    topic: Annotated[str | None, A_TOPIC, About(unset="all topics")] = None,
    *,
    by: Annotated[By, About(unset="time, or the most telling field")] = None,
    where: Where = None,
) -> Result:
    """Show the topics' shares over time, or by any field.

    Args:
        topic: Only this topic, by its number or name.

    Example:
        workbench topics tweets --name tweet-topics --k 6 --replace
        workbench topic-shares tweet-topics --by label
    """
    tally = Tally.open(study, model, where)
    opened = tally.model
    topics = [opened.find(topic)] if topic else tally.by_size
    title, groups, is_in_order = _groups(tally, by)
    about = {number: opened.about(number, _WORDS_IN_A_ROW) for number in topics}
    pairs = [
        (number, group)
        for group in groups
        for number in sorted(topics, key=lambda number: -group.counts[number])
        if group.total
    ]

    def row(place: int) -> Row:
        made = share_row(tally, *pairs[place])
        made["about"] = about[made["topic"]]
        return made

    is_cut = is_in_order and len(topics) > _LINES_PLOTTED
    group_column = ResultColumn("group", str, caption=title.removeprefix("by "))
    return Result(
        {"by": title.removeprefix("by "), "groups": len(groups)},
        (group_column, TOPIC, "about", count_column(tally), "of", SHARE),
        Rows.each(len(pairs), row),
        f"A share is the topic's part of the group's {opened.unit}s that have a topic.",
        opened.model.notices,
        headline=f"shares {title}"
        + (f"; the {_LINES_PLOTTED} largest are plotted" if is_cut else ""),
        bar="share",
        plot=_plot(tally, topics[:_LINES_PLOTTED], title, groups) if is_in_order else None,
        actions=[Action(Key.BY, "by another field", study.current, "form")],
    )


def _groups(tally: Tally, by: str | None) -> tuple[str, Sequence[Group], bool]:
    """What they are, the groups, and whether they follow one another."""
    corpus = tally.selection.corpus.name
    if not by and (course := tally.course):
        return course.title, course.groups, True
    if not (field := by or next(iter(tally.fields), None)):
        raise WorkbenchError(
            f"These documents of {corpus!r} have no dates or fields in which they differ.",
            "`join` adds fields from a spreadsheet, and --by document takes each one alone.",
        )
    division, groups = tally.by(field)
    if field not in (*DATE_LENGTHS, "date"):
        return f"by {field}", groups, False
    undated = division.rest and division.rest.name
    groups.sort(key=lambda group: (group.name == undated, group.name))
    return f"by {field}", groups, len(groups) > 1 and not undated


def _plot(tally: Tally, topics: Sequence[int], title: str, groups: Sequence[Group]) -> Plot:
    filled = [place for place, group in enumerate(groups) if group.total]
    names = (f"{topic} {tally.model.about(topic, _WORDS_IN_A_LEGEND)}" for topic in topics)
    series = [
        Series(name, filled, [groups[place].share(topic) for place in filled])
        for topic, name in zip(topics, names, strict=True)
    ]
    ticks = [group.name.partition(" to ")[0].removeprefix("passages ") for group in groups]
    return Plot(title.removeprefix("by "), "share", series, x_names=ticks, y_is_share=True)
