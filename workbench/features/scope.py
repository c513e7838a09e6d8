"""Which documents and words a list is made from, and the keys that hide words from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.commands.call import Call
from workbench.commands.options import Case, Punctuation, StopWords, Where
from workbench.corpus.search import counted_words
from workbench.corpus.selection import Selection
from workbench.results.result import Action
from workbench.results.tables import heading
from workbench_analysis.arrays import Bools

_SWITCH_KEYS = {"punctuation": ".", "stop_words": "t"}


@dataclass(frozen=True)
class Scope:
    where: Where = None
    case: Case = False
    punctuation: Punctuation = True
    stop_words: StopWords = True

    def counted_words(self, selection: Selection, further: Sequence[str] = ()) -> Bools | None:
        return counted_words(
            selection, punctuation=self.punctuation, stop_words=self.stop_words, further=further
        )


def word_switches(call: Call) -> list[Action]:
    return [
        Action(key, heading(name), call.cycled(name, (True, False)), "replace")
        for name, key in _SWITCH_KEYS.items()
    ]


def left_out(call: Call) -> str:
    """The end of a headline, which says what the switches hide."""
    hidden = [heading(name) for name in _SWITCH_KEYS if not call.value(name)]
    return f"; {' and '.join(hidden)} hidden" if hidden else ""
