"""Topics: what a corpus is about."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.topics.editing import merge_topics, name_topic, split_topic
from workbench.features.topics.finding import topics
from workbench.features.topics.listing import topic, topic_list
from workbench.features.topics.passages import topic_lines, topic_passages
from workbench.features.topics.shares import topic_shares

FEATURES: dict[FeatureFunction, Task] = {
    topics: Task(
        "topics",
        words="topic-model topic-modelling topic-modeling lda nmf bertopic themes subjects "
        "unsupervised discover",
    ),
    topic_list: Task("topics"),
    topic: Task("topic"),
    topic_passages: Task("texts", words="representative examples", is_quick=True),
    topic_lines: Task("lines", is_quick=True),
    topic_shares: Task("shares", words="prevalence dynamic"),
    name_topic: Task("name"),
    merge_topics: Task("merge", words="combine"),
    split_topic: Task("split", words="unmerge"),
}
