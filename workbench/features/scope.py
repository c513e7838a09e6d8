"""Which documents and words a list is made from, and the keys that hide words from it."""

from dataclasses import dataclass
from typing import Any

from workbench.commands.call import Call
from workbench.commands.options import Case, Punctuation, StopList, StopWords, Where
from workbench.results.keys import Key
from workbench.results.result import Action


@dataclass(frozen=True)
class Scope:
    where: Where = None
    case: Case = False
    punctuation: Punctuation = True
    stop_words: StopWords = True
    stop_list: StopList = None

    @property
    def hides(self) -> bool:
        return bool(self.stop_list) or not (self.punctuation and self.stop_words)

    @property
    def hiding(self) -> dict[str, Any]:
        """The options that hide words."""
        return {name: getattr(self, name) for name in ("punctuation", "stop_words", "stop_list")}


def word_switches(call: Call) -> list[Action]:
    stops = call.changed(stop_words=_hides_stop_words(call), stop_list=None)
    return [
        Action(
            Key.PUNCTUATION, "punctuation", call.cycled("punctuation", (True, False)), "replace"
        ),
        Action(Key.STOP_WORDS, "stop words", stops, "replace"),
    ]


def left_out(call: Call) -> str:
    """The end of a headline, which says what the switches hide."""
    kinds = {"punctuation": not call.value("punctuation"), "stop words": _hides_stop_words(call)}
    hidden = [kind for kind, is_hidden in kinds.items() if is_hidden]
    return f"; {' and '.join(hidden)} hidden" if hidden else ""


def _hides_stop_words(call: Call) -> bool:
    return bool(call.value("stop_list")) or not call.value("stop_words")
