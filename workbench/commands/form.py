"""A call that is being filled in: which of its options apply, what each holds and could hold."""

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workbench.commands.about import Choice
from workbench.commands.call import Call
from workbench.commands.form_layout import groups_of, label_of, listed_choices, stated_default
from workbench.commands.parser import shell_words
from workbench.commands.signature import Option
from workbench_data.errors import WorkbenchError

YES, NO = "yes", "no"
_FLAG = re.compile(r"""(?<![^\s(])--(?:no-)?([a-z]+(?:-[a-z]+)*)\b(?![=.]\w)""")


class Form:
    """Values are kept as typed, so that one which is unfinished or hidden is not lost."""

    def __init__(self, call: Call) -> None:
        self.feature = call.feature
        self.options = self.feature.options
        self.found: dict[str, Sequence[Choice]] = {}
        """For each option, the values that the store has offered."""
        self._texts = {
            name: text_of(self.options[name], value)
            for name, value in call.arguments.items()
            if name in self.options
        }
        self._brought = {
            name
            for option in self.options.values()
            for choice in listed_choices(option)
            for name in choice.brings
        }
        self.call = call
        """Of the values that are sound and that apply."""
        # What a call arrives with is never dropped unseen.
        self._kept = {name for name in self._texts if not self._applies(self.options[name])}
        self._settle()

    # What it shows.

    def groups(self) -> dict[str, list[Option]]:
        groups = groups_of(self.feature).items()
        shown = {fold: [o for o in options if o.name in self._shown] for fold, options in groups}
        return {fold: options for fold, options in shown.items() if options}

    def text(self, option: Option) -> str:
        """What has been given, which is empty while the default holds."""
        return self._texts.get(option.name, "")

    def default(self, option: Option) -> str:
        if option.required or option.name in self._brought:
            return ""
        if option.default is not None and (text := text_of(option, option.default)):
            return text
        unset: object = option.about.unset
        if callable(unset):
            try:
                unset = unset(self.call)
            except WorkbenchError:
                unset = None
        return stated_default(option) if unset is None else text_of(option, unset)

    def is_switch(self, option: Option) -> bool:
        return option.type is bool and self.default(option) in (YES, NO)

    def is_ticked(self, option: Option) -> bool:
        return ((self.text(option) or self.default(option)) == YES) != option.about.inverted

    def choices(self, option: Option) -> list[Choice]:
        """With their values as text. The empty one leaves the option out."""
        own = [Choice(True), Choice(False)] if option.type is bool else listed_choices(option)
        choices: dict[str, Choice] = {}
        for choice in (*own, *self.found.get(option.name, ())):
            text = "" if choice.value is None else _word(choice.value)
            key = text or " ".join(choice.brings)
            choices.setdefault(key, replace(choice, value=text, name=choice.name or text))
        default = self.default(option)
        if choices and default and not option.many and not {"", default} & choices.keys():
            return [Choice("", default), *choices.values()]
        return list(choices.values())

    def chosen(self, option: Option) -> Choice | None:
        """None if it holds something else than one of its choices."""
        choices, text = self.choices(option), self.text(option)
        for choice in choices:
            if choice.brings and choice.brings.keys() <= self._texts.keys():
                return choice
        plain = {choice.value: choice for choice in choices if not choice.brings}
        return plain.get(text) or (None if text else plain.get(self.default(option)))

    def items(self, option: Option) -> list[str]:
        """The values of an option that may be repeated."""
        with suppress(WorkbenchError):
            return shell_words(self.text(option) or text_of(option, self.call.value(option.name)))
        return []

    def told(self, option: Option) -> str:
        """Its value in words."""
        chosen = None if option.many else self.chosen(option)
        return chosen.name if chosen else self.text(option) or self.default(option)

    # Changing it.

    def type(self, option: Option, text: str) -> None:
        self._texts[option.name] = text
        self._settle()

    def choose(self, option: Option, choice: Choice) -> None:
        """Of several values, this one is added or taken away."""
        if option.many:
            items = self.items(option)
            others = [item for item in items if item != choice.value]
            self.type(option, shlex.join(others if others != items else [*items, choice.value]))
            return
        choices = self.choices(option)
        for name in (name for each in choices for name in each.brings):
            self._texts.pop(name, None)
        self._texts |= {name: text_of(self.options[name], v) for name, v in choice.brings.items()}
        is_default = choice.value == self.default(option) and all(each.value for each in choices)
        self.type(option, "" if is_default else choice.value)

    def cycle(self, option: Option, steps: int) -> None:
        if choices := self.choices(option):
            chosen = self.chosen(option)
            place = choices.index(chosen) + steps if chosen else min(steps, 0)
            self.choose(option, choices[place % len(choices)])

    # Its faults.

    def first_fault(self) -> tuple[Option, str] | None:
        """What keeps it from being run."""
        for option in (option for options in self.groups().values() for option in options):
            if fault := self.faults.get(option.name):
                return option, fault
            if self.lacks(option) and not option.about.live:
                return option, f"“{label_of(option)}” must be filled in."
        return None

    def lacks(self, option: Option) -> bool:
        return (option.required or option.name in self._brought) and not self.text(option)

    def blamed(self, fault: WorkbenchError) -> Option | None:
        """The option in view whose value an error quotes, or else the first that it mentions."""
        options = [option for options in self.groups().values() for option in options]
        named = [name.replace("-", "_") for name in _FLAG.findall(str(fault))]
        quoting = [o for o in options if self.text(o) and repr(self.text(o)) in fault.message]
        mentioned = [o for name in named for o in options if o.name == name]
        conditions = [o for o in options if o.about.takes == "condition" and self.text(o)]
        settings = [option for option in quoting if not option.positional]
        return next(iter([*settings, *mentioned, *conditions, *quoting]), None)

    def reworded(self, message: str) -> str:
        """With the form's labels in place of flags."""

        def labelled(flag: re.Match[str]) -> str:
            option = self.options.get(flag[1].replace("-", "_"))
            return f"“{label_of(option)}”" if option else flag[0]

        return _FLAG.sub(labelled, message)

    def _settle(self) -> None:
        values: dict[str, Any] = {}
        self.faults: dict[str, str] = {}
        for name, text in self._texts.items():
            option = self.options[name]
            try:
                values |= {name: option.checked(_value_of(option, text))} if text else {}
            except WorkbenchError as fault:
                self.faults[name] = str(fault).replace(option.flag, f"“{label_of(option)}”", 1)
        self._shown = set(self.options)
        # Twice, so that a value which no longer applies has no say in what else does.
        for _ in range(2):
            self.call = self._call_of(values)
            self._shown = {name for name, o in self.options.items() if self._applies(o)}
            self._shown |= self._kept
        self.call = self._call_of(values)

    def _call_of(self, values: Mapping[str, Any]) -> Call:
        return Call(self.feature.function, **{n: v for n, v in values.items() if n in self._shown})

    def _applies(self, option: Option) -> bool:
        if option.name in self._brought:
            return option.name in self._texts
        with suppress(WorkbenchError):
            return option.about.applies is None or bool(option.about.applies(self.call))
        return True


def text_of(option: Option, value: Any) -> str:
    if option.many and not isinstance(value, str):
        return shlex.join(map(_word, value or ()))
    return "" if value is None else _word(value)


def _word(value: object) -> str:
    if isinstance(value, bool):
        return YES if value else NO
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _value_of(option: Option, text: str) -> Any:
    if option.type is bool:
        return text == YES
    return shell_words(text) if option.many else text
