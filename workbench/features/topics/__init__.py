"""Topics: what a corpus is about."""

from workbench.commands.tasks import Task

FEATURES = {
    "finding.topics": Task(
        "topics",
        words="topic-model topic-modelling topic-modeling lda nmf bertopic themes subjects "
        "unsupervised discover",
    ),
    "listing.topic_list": Task("topics"),
    "listing.topic": Task("topic"),
    "passages.topic_passages": Task("texts", words="representative examples", is_quick=True),
    "passages.topic_lines": Task("lines", is_quick=True),
    "shares.topic_shares": Task("shares", words="prevalence dynamic"),
    "editing.name_topic": Task("name"),
    "editing.merge_topics": Task("merge", words="combine"),
    "editing.split_topic": Task("split", words="unmerge"),
}
