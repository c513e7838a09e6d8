"""Finding a task by any words for it, or for one of its settings."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from workbench.commands.call import Call
from workbench.commands.form_layout import label_of, listed_choices, topic_of
from workbench.commands.signature import Feature, Option
from workbench.commands.tasks import FIRST_COMMANDS, Task

# What a word is worth, by where it is found.
_NAME, _TERM, _PLACE, _TITLE, _PROSE = 12, 8, 6, 4, 1.5
_VALUE, _VALUE_NAME, _MEANING, _OPTION, _HELP = 7, 6.5, 3, 5, 2
# How far a word stands for the one that was typed.
_SAME, _NEAR, _MISSPELT = 1.0, 0.7, 0.6
_AS_A_PART, _FOR_NEWCOMERS = 0.9, 1.1
_LEAST_LIKENESS = 0.78
_ENDING = re.compile(r"(?<=...)(?:i[sz]ation|i[sz]e[drs]?|i[sz]ing|ing|ers?|ed|(?<!s)s)$")
_FILLER = re.compile("a|an|and|are|by|do|for|how|i|in|is|it|my|of|on|the|to|what|with")
_LONGEST_QUERY = 200
_LONGEST_LABEL = 4


@dataclass(frozen=True)
class Match:
    feature: Feature
    setting: str = ""
    """In plain words, the option or value that was found, if it was not the task itself."""
    meaning: str = ""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """What starts the task with that value set."""

    @property
    def command(self) -> str:
        flags = {n: v for n, v in self.arguments.items() if v != ""}
        return " ".join(Call(self.feature.function, **flags).words())


Weights = dict[str, float]


class TaskSearch:
    def __init__(self, tasks: Mapping[Feature, Task]) -> None:
        self._tasks = {feature: _task_words(feature, task) for feature, task in tasks.items()}
        self._settings = {
            feature: [
                each for option in feature.options.values() for each in _settings(feature, option)
            ]
            for feature in tasks
        }
        of_settings = (words for each in self._settings.values() for _, words in each)
        self._vocabulary = sorted(set[str]().union(*self._tasks.values(), *of_settings))

    def find(self, query: str) -> list[Match]:
        """The best first. Those with the most of the words are found, even if none has them all."""
        typed = ["".join(_parts(word)) for word in query[:_LONGEST_QUERY].split()]
        words = [word for word in typed if word and not _FILLER.fullmatch(word)] or filter(
            None, typed
        )
        readings = [self._readings(word) for word in words]
        scored = []
        for feature, own in self._tasks.items():
            bonus = _FOR_NEWCOMERS if feature.name in FIRST_COMMANDS else 1
            general = [_worth(reading, own) for reading in readings]
            scored.append((general, bonus, Match(feature)))
            for match, setting in self._settings[feature]:
                particular = [_worth(reading, setting) for reading in readings]
                pairs = list(zip(particular, general, strict=True))
                if any(mine > max(its, _PROSE) for mine, its in pairs):
                    scored.append(([*map(max, pairs)], bonus, match))
        most = max(sum(map(bool, worths)) for worths, _, _ in scored)
        kept = [each for each in scored if most and sum(map(bool, each[0])) == most]
        kept.sort(key=lambda each: -sum(each[0]) * each[1])
        return [match for _, _, match in kept]

    def _readings(self, typed: str) -> Weights:
        """The known words that it could mean. It is taken for a slip only if it is no other."""
        stem = _stem(typed)
        near = (word for word in self._vocabulary if word.startswith(typed) or _stem(word) == stem)
        readings = {word: _SAME if word == typed else _NEAR for word in near}
        if not readings and len(typed) > 2:
            close = get_close_matches(typed, self._vocabulary, 4, _LEAST_LIKENESS)
            swapped = [word for word in self._vocabulary if _is_swapped(typed, word)]
            slips = enumerate(dict.fromkeys([*swapped, *close]))
            readings = {word: _MISSPELT / (1 + rank / 2) for rank, word in slips}
        return readings


def _is_swapped(typed: str, word: str) -> bool:
    swaps = (typed[:i] + typed[i + 1] + typed[i] + typed[i + 2 :] for i in range(len(typed) - 1))
    return len(word) == len(typed) and word in swaps


def _worth(readings: Weights, words: Weights) -> float:
    return max((readings[word] * words[word] for word in readings.keys() & words.keys()), default=0)


def _stem(word: str) -> str:
    """Enough to take stemming for stem, and tuned for tune."""
    return re.sub(r"(?<=..)(?:e|(?<=(.))\1)$", "", _ENDING.sub("", word))


def _parts(word: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())


def _weighed(*texts: tuple[str, float]) -> Weights:
    weights: Weights = {}
    for text, weight in texts:
        for word, worth in _spellings(text, weight):
            weights[word] = max(weights.get(word, 0), worth)
    return weights


def _spellings(text: str, weight: float) -> Iterator[tuple[str, float]]:
    """tf-idf is there whole, and for less in its parts. A label's words run together: stopwords."""
    words = list(map(_parts, text.split()))
    for parts in words:
        yield "".join(parts), weight
        yield from ((part, min(weight, _TERM) * _AS_A_PART) for part in parts)
    if len(words) <= _LONGEST_LABEL:
        yield from (("".join(first + second), weight) for first, second in pairwise(words))


def _task_words(feature: Feature, task: Task) -> Weights:
    return _weighed(
        (feature.name, _NAME),
        (task.words, _TERM),
        (task.place, _PLACE),
        (feature.title, _TITLE),
        (feature.description, _PROSE),
    )


def _settings(feature: Feature, option: Option) -> Iterator[tuple[Match, Weights]]:
    label, choices = label_of(option), listed_choices(option)
    if option.about.consent or (option.positional and not choices):
        return
    is_on = not (option.about.inverted or option.default is True)
    yield (
        Match(feature, label, option.help, {option.name: is_on} if option.type is bool else {}),
        _weighed(
            (topic_of(option), _VALUE if option.type is bool else _OPTION),
            (label, _OPTION),
            (option.about.words, _VALUE),
            (option.help, _HELP),
        ),
    )
    for choice in choices:
        value = "" if choice.value is None else str(choice.value)
        arguments = choice.brings or ({option.name: choice.value} if value else {})
        yield (
            Match(feature, f"{label}: {choice.name or value}", choice.meaning, arguments),
            _weighed((value, _VALUE), (choice.name, _VALUE_NAME), (choice.meaning, _MEANING)),
        )
