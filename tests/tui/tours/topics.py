"""Topics: the list, one topic, and what lies behind them."""

from tests.tui.tours import Stop

SETUP = ["topics speeches --name themes --where date>1960 --k 8", "name-topic themes 2 'cold war'"]

STOPS = [
    Stop("topics", "topic-list themes", "j", "cold war"),
    Stop("topics-from-the-strip", "overview speeches", "T", "8 topics"),
    Stop("topics-form", "topic-list themes", "R", "Leave out the words"),
    Stop("topics-merge", "topic-list themes", "&", "Merge 1"),
    Stop("topic", "topic themes 3", "tab", "Its share by"),
    Stop("topic-passages", "topic-passages themes 3", shows="most typical first"),
    Stop("topic-lines", "topic themes 3", "enter", "in this topic"),
    Stop("topic-shares", "topic-shares themes", shows="share"),
]
