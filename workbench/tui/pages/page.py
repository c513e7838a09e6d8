"""What every full screen shares: its frame, and the keys that mean the same everywhere."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import ClassVar, cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen

from workbench.commands.call import Call
from workbench.commands.effects import CORPUS
from workbench.commands.parser import call_named
from workbench.results.result import Action, Result, Row
from workbench.results.tables import shown, summary_pairs
from workbench.tui import styles
from workbench.tui.outbox import Change
from workbench.tui.pages.host import Host
from workbench.tui.widgets.bars import Key, Line, key_lines, outbox_lines, title_line
from workbench.tui.widgets.dialogs import Chooser, Confirmation, Notice, Prompt, TextLine
from workbench.tui.widgets.panes import SCROLL_BINDINGS
from workbench_data.paths import expanded_path

_FOOT_LINES = 2
_UNLISTED = ("screen.copy_text", "app.focus_previous")
_LAST_KEYS = {"esc": 1, "q": 1, "?": 2}
_MOVEMENTS = {binding.description for binding in SCROLL_BINDINGS if isinstance(binding, Binding)}


class Page(Screen[None]):
    """A subclass yields its widgets from `body`, and fills them in `fill`."""

    VIEW: ClassVar[type | None] = None
    """The class of `Result.view` that this page shows."""

    BINDINGS = [
        Binding("escape,q", "back", "back", key_display="esc"),
        Binding("o", "options", "options", tooltip="change this view's options"),
        Binding("p", "profile", "profile", tooltip="the profile of the selected word"),
        Binding("e", "export", "export", tooltip="save this view, or its plot, to a file"),
        Binding("y", "copy", "copy", show=False, tooltip="copy this view as a shell command"),
        Binding("U", "update", "update", tooltip="make the model again from its changed corpus"),
        Binding("colon", "app.command", "command", tooltip="type any command"),
        Binding("ctrl+p", "palette", "palette", show=False, tooltip="search all keys and commands"),
        Binding("ctrl+r", "app.store_again", "store again", show=False),
        Binding("ctrl+x", "app.discard_unstored", "discard what was not stored", show=False),
        Binding("tab", "app.focus_next", "next pane", show=False),
        Binding("question_mark", "help", "help", tooltip="this help"),
    ]

    def __init__(self, call: Call | None = None, result: Result | None = None) -> None:
        super().__init__()
        self.call, self.result = call, result
        self._head, self._foot = Line(id="head"), Line(id="foot")
        self._message: Text | None = None

    @cached_property
    def workbench(self) -> Host["Page"]:
        """Kept, because a job's thread may ask for it after the page has closed."""
        return cast(Host["Page"], self.app)

    # What a subclass may override.

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def fill(self, *, keep_place: bool) -> None:
        """Show `self.result`: once mounted, and again whenever that is replaced."""

    @property
    def row(self) -> Row | None:
        """What is selected, for the keys that act on it."""
        return None

    @property
    def place(self) -> int:
        """Where the user is in this view, so that it can be opened there again."""
        return 0

    def go_to(self, place: int) -> None:
        pass

    def heading(self) -> tuple[str, str]:
        """The left and right of the top line."""
        title = " ".join(self.call.words()) if self.call else ""
        if self.result is None:
            return title, ""
        facts = ", ".join(f"{name} {text}" for name, text in summary_pairs(self.result))
        return title, self.result.headline or facts

    def actions(self) -> list[Action]:
        return list(self.result.actions) if self.result else []

    def subject(self) -> dict[str, str]:
        """The corpus and model in view, by kind, with which other commands start."""
        if self.call is None:
            return {}
        options = self.call.feature.options.values()
        named = {o.about.names: self.call.value(o.name) for o in reversed(options) if o.about.names}
        return {kind: name for kind, name in named.items() if isinstance(name, str)}

    def show_changes(self) -> None:
        """A mark, note or label has been typed, has been stored, or has failed."""
        self.draw_frame()

    def acknowledge(self, change: Change) -> None:
        self.say(f"Stored: {change}")

    def exported(self) -> Result | None:
        return self.result

    # The frame.

    def compose(self) -> ComposeResult:
        yield self._head
        yield from self.body()
        yield self._foot

    def on_mount(self) -> None:
        self.show(self.result)

    def show(self, result: Result | None, *, keep_place: bool = False) -> None:
        if not self.is_attached:
            return
        before = self.result.notices if keep_place and self.result else ()
        self.result, self._message = result, None
        if result is not None:
            self.call = result.call
        self.fill(keep_place=keep_place)
        if result is not None and result.notices and result.notices != before:
            self.say(" ".join(result.notices))
        self.draw_frame()

    def say(self, message: str | Text | None, *, is_fault: bool = False) -> None:
        """Show a message at the foot, over the keys, until the next key is pressed."""
        if isinstance(message, str):
            message = Text(f" {shown(message)}", styles.FAULT if is_fault else "yellow")
        self._message = message
        self.draw_frame()

    def draw_frame(self) -> None:
        if not self.is_attached or self.app.screen is not self:
            return
        width = self.app.size.width
        self._head.show(title_line(*self.heading(), width))
        lines = list(self._message.wrap(self.app.console, width)) if self._message else []
        if room := max(_FOOT_LINES - len(lines), 0):
            lines.append(key_lines(self.keys(), width, room))
        unstored = outbox_lines(self.workbench.outbox, width)
        height = min(max(len(lines), _FOOT_LINES), self._most_message_lines)
        self._foot.styles.height = len(unstored) + height
        self._foot.show(Text("\n").join([*unstored, *lines]))

    @property
    def _most_message_lines(self) -> int:
        return self.app.size.height // 3 + 1

    def has_room_for(self, message: str) -> bool:
        lines = Text(f" {shown(message)}").wrap(self.app.console, self.app.size.width)
        return len(lines) <= self._most_message_lines

    def on_resize(self) -> None:
        self.draw_frame()

    def on_screen_resume(self) -> None:
        self.draw_frame()
        self.app.call_later(self.workbench.jobs.show_held_answers)

    def on_descendant_focus(self) -> None:
        self.draw_frame()

    def keys(self) -> list[Key]:
        """The keys that apply now, the most particular first; the way out and help last."""
        own = [(a.key, a.label) for a in self.actions() if self._call_of(a)]
        if isinstance(self.focused, TextLine):
            typing = [key for key in own if len(key[0]) > 1]
            return [("enter", "to the results"), *typing, ("esc", "back")]
        opens = [("enter", "open")] if self.row is not None and self.row.opens else []
        bound = [
            (self._key_name(binding), binding.description)
            for binding in self._own_bindings()
            if binding.show and binding.key not in dict(own)
        ]
        return [*opens, *own, *sorted(bound, key=lambda key: _LAST_KEYS.get(key[0], 0))]

    def _key_name(self, binding: Binding) -> str:
        return "enter" if binding.key == "enter" else self.app.get_key_display(binding)

    def _own_bindings(self) -> list[Binding]:
        """One binding for each action that applies now: a subclass's, and then the common ones."""
        common = [binding.action for binding in Page.BINDINGS if isinstance(binding, Binding)]
        active: dict[str, Binding] = {}
        for node, binding, is_enabled, _ in self.active_bindings.values():
            if is_enabled and node is not self.app and binding.action not in _UNLISTED:
                first = active.setdefault(binding.action, binding)
                if binding.show and not first.show:
                    active[binding.action] = binding
        return sorted(active.values(), key=lambda binding: binding.action in common)

    # Keys.

    def on_key(self, event: events.Key) -> None:
        for action in self.actions():
            if action.key in (event.key, event.character):
                event.stop()
                event.prevent_default()
                self.act(action)
                return

    def _call_of(self, action: Action) -> Call | None:
        if isinstance(action.call, Call):
            return action.call
        return None if self.row is None else action.call(self.row)

    def act(self, action: Action) -> None:
        if (call := self._call_of(action)) is None:
            return
        match action.mode:
            case "open":
                self.workbench.open(call)
            case "replace":
                self.workbench.open(call, over=self)
            case "form":
                is_same = self.call is not None and call.function is self.call.function
                self.workbench.edit(call, over=self if is_same else None)
            case "apply":
                self.workbench.run_call(call, lambda made: self.workbench.run_again(self, made))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        match action:
            case "options" | "copy":
                return self.call is not None and (
                    action == "copy" or bool(self.call.feature.options)
                )
            case "export":
                return self.result is not None
            case "profile":
                return self.row is not None and bool(self.row.word) and bool(self.subject())
            case "update":
                return self.result is not None and bool(self.result.stale)
        return True

    def action_back(self) -> None:
        self.workbench.back(self)

    def action_options(self) -> None:
        if self.call:
            self.workbench.edit(self.call, over=self)

    def action_profile(self) -> None:
        word = self.row.word if self.row is not None else None
        if word and (corpus := self.workbench.glance.corpus_of(self.subject())):
            where = self.call.value("where") if self.call and CORPUS in self.subject() else None
            self.workbench.open(call_named("profile", corpus=corpus, word=word, where=where))

    def action_update(self) -> None:
        for kind, name in self.result.stale[:1] if self.result else ():
            call = call_named("refresh", name=name, kind=kind)
            self.workbench.run_call(call, partial(self.workbench.run_again, self))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(str(self.call))
        self.say(f"Copied, if your terminal allows it (`history` keeps it too): {self.call}")

    def action_export(self) -> None:
        if (result := self.exported()) is None or self.call is None:
            return
        from workbench.results import exports, figures

        kinds = " ".join([*exports.SUFFIXES, *(figures.SUFFIXES if result.plot else ())])
        prompt = Prompt("Export to", f"{self.call.feature.name}.csv", kinds)
        self.workbench.ask(prompt, partial(self._export, result))

    def _export(self, result: Result, name: str, *, overwrite: bool = False) -> None:
        from workbench.results import exports, figures

        path = expanded_path(name).absolute()

        def save() -> None:
            self.workbench.outbox.wait(self.workbench.study.progress)
            if path.suffix.lower() in figures.SUFFIXES:
                figures.save_plot(result.plot, path, overwrite=overwrite)
            else:
                exports.save(
                    result, path, overwrite=overwrite, progress=self.workbench.study.progress
                )

        if path.is_file() and not overwrite:
            again = Confirmation(f"{path} exists. Overwrite it?")
            self.workbench.ask(again, lambda _: self._export(result, name, overwrite=True))
        else:
            self.workbench.jobs.start("Exporting", save, lambda _: self.say(f"Wrote {path}"))

    def _explained_keys(self) -> list[tuple[str, str, Callable[[], object]]]:
        keys: list[tuple[str, str, Callable[[], object]]] = [
            (action.key, action.label, partial(self.act, action))
            for action in self.actions()
            if self._call_of(action)
        ]
        for binding in self._own_bindings():
            press = partial(self.app.simulate_key, binding.key)
            keys.append((self._key_name(binding), binding.tooltip or binding.description, press))
        return keys

    def help_text(self) -> str:
        """What this view is, and how its figures are defined."""
        parts = [_unwrapped(self.call.feature.description)] if self.call else []
        if self.result is not None:
            facts = "\n".join(f"{name}: {text}" for name, text in summary_pairs(self.result))
            parts += [self.result.definition, facts, *self.result.notices]
        return "\n\n".join(filter(None, [*parts, str(self.call or "")]))

    def action_help(self) -> None:
        text = styles.painted(self.help_text() + "\n")
        for key, meaning, _ in self._explained_keys():
            text.append(f"\n{key:>9}", styles.KEY).append(f"  {meaning}")
        self.app.push_screen(Notice("Help", text, "G the keys"))

    def action_palette(self) -> None:
        from workbench.commands.catalogue import all_features

        keys, features = self._explained_keys(), list(all_features())
        keys = [key for key in keys if key[1] not in _MOVEMENTS]

        def chosen(index: int | None) -> None:
            if index is not None and index < len(keys):
                self.call_after_refresh(keys[index][2])
            elif index is not None:
                self.workbench.begin(features[index - len(keys)].name, self.subject(), form=True)

        choices = [key[:2] for key in keys] + [
            (feature.name, feature.title) for feature in features
        ]
        self.app.push_screen(Chooser("Keys and commands", choices), chosen)


def _unwrapped(docstring: str) -> str:
    """Each paragraph on one line, to be wrapped to the screen. Indented lines stay as they are."""
    return re.sub(r"(?<=\S)\n(?=\S)", " ", docstring)
