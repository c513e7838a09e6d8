"""Naming topics and merging them. Neither changes what was found, so a merge can be split again."""

from dataclasses import replace
from typing import Annotated

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.effects import MODEL, Changes, effects
from workbench.corpus.study import Study
from workbench.features.topics.listing import listed, topic_list
from workbench.features.topics.options import A_TOPIC, ModelName, TopicName
from workbench.models.topics import Edits, TopicModel
from workbench.results.result import Result
from workbench_data.errors import WorkbenchError
from workbench_data.labels import labels_in
from workbench_data.numerals import as_number


@effects(Changes(MODEL, "model"))
def name_topic(
    study: Study, model: ModelName, topic: TopicName, name: Annotated[str, About(label="Name")]
) -> Result:
    """Give a topic a name, which `apply` then writes in place of its number.

    Args:
        name: What to call it; '' takes its name away.

    Example:
        workbench topics tweets --name tweet-topics --k 6 --replace
        workbench name-topic tweet-topics 1 'daily life'
    """
    opened = TopicModel.open(study, model)
    number, name = opened.find(topic), " ".join(name.split())
    edits, before = opened.details.edits, opened.name_of(number)
    if as_number(name) is not None or name.isdecimal() or labels_in(name):
        raise WorkbenchError(f"{name!r} would be read as a number or a list.", "Use a word.")
    namesake = next((int(each) for each, known in edits.names.items() if known == name), number)
    if (holder := int(opened.leaders[namesake])) != number:
        raise WorkbenchError(
            f"The name {name!r} is taken, in topic {holder}.",
            "Choose another, or make the two one with `merge-topics`.",
        )
    names = {
        each: known for each, known in edits.names.items() if int(each) not in (number, namesake)
    }
    names |= {str(number): name} if name else {}
    now = f"is now {name!r}" if name else "has no name now"
    was = f" It was {before!r}." if before and before != name else ""
    return _stored(opened, replace(edits, names=names), number, f"Topic {number} {now}.{was}")


@effects(Changes(MODEL, "model"))
def merge_topics(study: Study, model: ModelName, topics: Annotated[list[str], A_TOPIC]) -> Result:
    """Make two or more topics one. `split-topic` takes that back.

    It keeps the number and name of the first of them that has a name, or else of the first.

    Args:
        topics: Their numbers or names.

    Example:
        workbench topics tweets --name tweet-topics --k 6 --replace
        workbench merge-topics tweet-topics 2 5
    """
    opened = TopicModel.open(study, model)
    numbers = list(dict.fromkeys(map(opened.find, topics)))
    if len(numbers) < 2:
        raise WorkbenchError("Merging takes two different topics or more.", "Name another.")
    leader = next(filter(opened.name_of, numbers), numbers[0])
    others = [number for number in numbers if number != leader]
    edits = opened.details.edits
    joining = {str(part): leader for number in others for part in opened.parts(number)}
    said = (
        f"Merged {', '.join(_called(opened, number) for number in others)} into "
        f"{_called(opened, leader)}. Splitting it brings them back as they were."
    )
    return _stored(
        opened, replace(edits, merged_into={**edits.merged_into, **joining}), leader, said
    )


@effects(Changes(MODEL, "model"))
def split_topic(study: Study, model: ModelName, topic: TopicName) -> Result:
    """Split a merged topic into those that it was made of, each with the name that it had.

    Example:
        workbench topics tweets --name tweet-topics --k 6 --replace
        workbench merge-topics tweet-topics 2 5
        workbench split-topic tweet-topics 2
    """
    opened = TopicModel.open(study, model)
    number, edits = opened.find(topic), opened.details.edits
    if len(parts := opened.parts(number)) == 1:
        raise WorkbenchError(
            f"Topic {number} was not merged from others.",
            "For finer topics, run `topics` with a higher --k, or `apply` these and run it on one "
            "of them with --where.",
        )
    merged_into = {part: into for part, into in edits.merged_into.items() if into != number}
    said = f"Split into {', '.join(_called(opened, part) for part in parts)}."
    return _stored(opened, replace(edits, merged_into=merged_into), number, said)


def _called(model: TopicModel, topic: int) -> str:
    name = model.name_of(topic)
    return f"{topic} {name!r}" if name else str(topic)


def _stored(model: TopicModel, edits: Edits, topic: int, said: str) -> Result:
    result = listed(model.edited(edits), None)
    result.notices = [said, *model.model.notices]
    result.start = next(at for at, row in enumerate(result.rows) if row["topic"] == topic)
    result.summary["topic"] = topic
    if model.study.interactive:
        result.call = Call(topic_list, model=model.name)
    return result
