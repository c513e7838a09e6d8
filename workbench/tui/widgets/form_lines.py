"""The lines of a form: one for each field or fold, and those that explain the selected one."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from workbench.commands.about import Choice
from workbench.commands.form import Form
from workbench.commands.form_layout import label_of, topic_of
from workbench.commands.signature import Option
from workbench.results.tables import fitted, shown
from workbench.tui import styles
from workbench.tui.widgets.lines import scrolled

_VALUE_CELLS = 18
_LONGEST_NAME = 30
_PLAIN = Style.null()


def stepping(steps: int) -> Style:
    """A click on text in this style moves so far among a field's choices."""
    return Style(meta={"steps": steps})


def heading_line(heading: str, cells: int, *, is_selected: bool) -> Text:
    style = styles.CURSOR if is_selected else _PLAIN
    return Text.assemble((f"{'>' if is_selected else ' '}{fitted(heading, cells)} ", style), " ")


def value_line(form: Form, option: Option, *, is_selected: bool) -> Text:
    """What has been changed stands out from the defaults."""
    style = styles.HEADING if form.text(option) else _PLAIN
    if option.name in form.faults:
        style = styles.FAULT
    if form.is_switch(option):
        return Text.assemble(("[x]" if form.is_ticked(option) else "[ ]", style + stepping(1)))
    told, chosen = shown(form.told(option)), None if option.many else form.chosen(option)
    if not form.choices(option):
        return Text.assemble((told, style) if told else ("type it here", styles.UNKNOWN))
    arrow = styles.KEY if is_selected else styles.FAINT
    line = Text.assemble(
        ("‹ ", arrow + stepping(-1)),
        (told, style) if told else ("choose", styles.UNKNOWN),
        (" ›", arrow + stepping(1)),
    )
    if chosen and chosen.meaning:
        line.pad_right(max(_VALUE_CELLS - line.cell_len, 0) + 2)
        line.append(shown(chosen.meaning), styles.FAINT)
    return line


def fold_summary(form: Form, options: Sequence[Option]) -> Text:
    """What has been changed in it, and then what else it is about."""
    changed = [(_setting(form, o), styles.HEADING) for o in options if form.text(o)]
    others = [(_topic(o), styles.FAINT) for o in options if not form.text(o)]
    parts = (Text(shown(text), style) for text, style in (*changed, *others))
    return Text.assemble((", ", styles.FAINT)).join(parts)


def fold_contents(form: Form, options: Sequence[Option]) -> list[Text]:
    cells = max(cell_len(label_of(option)) for option in options)
    return [
        Text.assemble(" ", (fitted(label_of(o), cells), styles.FAINT), "  ", _state(form, o))
        for o in options
    ]


def choice_lines(
    choices: Sequence[Choice], marks: Sequence[str], pointed: int | None, height: int
) -> list[Text]:
    """As many as fit around the one that is pointed at. A click on one gives its place."""
    names = [shown(choice.name) for choice in choices]
    has_meanings = any(choice.meaning for choice in choices)
    cells = min(max(map(cell_len, names), default=0), _LONGEST_NAME)
    lines = []
    for place in range(len(choices)):
        name = names[place] + " " * (cells - cell_len(names[place])) * has_meanings
        line = Text.assemble(
            (f" {marks[place]} {name}", styles.KEY if place == pointed else _PLAIN),
            (f"  {shown(choices[place].meaning)}", styles.FAINT),
        )
        line.stylize(Style(meta={"choice": place}))
        lines.append(line)
    return scrolled(lines, pointed or 0, 0, height)[1]


def _topic(option: Option) -> str:
    """A switch's label would read as if it were on."""
    return topic_of(option) if option.type is bool else _in_a_sentence(label_of(option))


def _in_a_sentence(label: str) -> str:
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


def _state(form: Form, option: Option) -> str:
    if form.is_switch(option):
        return "yes" if form.is_ticked(option) else "no"
    return shown(form.told(option))


def _setting(form: Form, option: Option) -> str:
    label = _in_a_sentence(label_of(option))
    is_ticked = form.is_switch(option) and form.is_ticked(option)
    return label if is_ticked else f"{label}: {_state(form, option)}"
