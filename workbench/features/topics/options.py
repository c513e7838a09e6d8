"""The options that name a topic model and its topics."""

from collections.abc import Iterator
from typing import Annotated

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.models.kinds import TOPICS
from workbench.models.topics import TopicModel

_WORDS_OFFERED = 6


def _topics(study: Study, call: Call) -> Iterator[Choice]:
    model = TopicModel.open(study, call.value("model"))
    for topic in model.topics:
        words = ", ".join(model.words(topic)[:_WORDS_OFFERED])
        yield Choice(str(topic), model.name_of(topic) or "", words)


ModelName = Annotated[
    str, About("A model that `topics` made.", names=TOPICS.family, label="Topic model")
]
A_TOPIC = About("A topic's number or name.", offers=_topics)
TopicName = Annotated[str, A_TOPIC]
By = Annotated[
    str | None,
    About("A field, or the date's year, month or day.", label="Split by", takes="grouping"),
]
