"""What every full screen shares: its frame, and the keys that mean the same everywhere."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from itertools import chain
from typing import ClassVar, NamedTuple, cast

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.actions import parse as parse_action
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size
from textual.screen import Screen

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.results.keys import Key
from workbench.results.lesson import Lesson
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Term
from workbench.results.tables import shown, summary_pairs
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.outbox import Change
from workbench.tui.pages.filling import Filling
from workbench.tui.pages.host import Host
from workbench.tui.pages.strip import Strip
from workbench.tui.trail import places_of, trail
from workbench.tui.widgets.bars import Hint, Line, key_lines, outbox_lines, title_line
from workbench.tui.widgets.dialogs import Chooser, Notice, TextLine
from workbench.tui.widgets.lesson import LessonPane

_WIDTH_FOR_ONE_LINE = 150
_UNLISTED = ("screen.copy_text", "app.focus_previous")
_LAST_KEYS = {"m": 1, "esc": 2, "q": 2, "?": 3}
_MOVING = {"down", "up", "pagedown", "pageup", "home", "end"}
_NOT_IN_THE_MENU = {*_MOVING, "m", "tab", "←", "→", "←→"}


class Step(NamedTuple):
    """Something that can be done now."""

    key: Key | None
    label: str
    take: Callable[[], object]


class Page(Screen[None]):
    """A subclass yields its widgets from `body`, and fills them in `fill`."""

    VIEW: ClassVar[type | None] = None
    """The class of `Result.view` that this page shows."""
    has_strip = True
    """Unless the digits mean something else here."""

    BINDINGS = [
        bind(Key.BACK, "back", "back"),
        bind(Key.WHERE, "where", "where"),
        bind(Key.OPTIONS, "options", "options"),
        bind(Key.PROFILE, "look_up('profile')", "profile"),
        bind(Key.SKETCH, "look_up('sketch')", "sketch"),
        bind(Key.EXPORT, "export", "export"),
        bind(Key.COPY, "copy", "copy", show=False),
        bind(Key.UPDATE, "update", "update"),
        bind(Key.COMMAND, "app.command", "command", show=False),
        bind(Key.FIND, "find", "find anything"),
        bind(Key.STORE_AGAIN, "app.store_again", "store again", show=False),
        bind(Key.DISCARD, "app.discard_unstored", "discard", show=False),
        bind(Key.PANE, "app.focus_next", "next pane", show=False),
        bind(Key.MENU, "menu", "menu"),
        bind(Key.HELP, "help", "help"),
    ]
    MENU: ClassVar[list[tuple[str, str]]] = []
    """Actions that have no key, each with its line in the menu."""

    def __init__(self, call: Call | None = None, result: Result | None = None) -> None:
        super().__init__()
        self.call, self.result = call, result
        self._head, self.strip = Line(id="head"), Strip(self)
        self._notice, self._foot = Line(id="notice"), Line(id="foot")
        self._message: Text | None = None
        self._hints: tuple[list[Hint], int] | None = None
        self.lesson: Lesson | None = result.lesson if result else None
        self._lesson_pane: LessonPane | None = None
        self._filling = Filling(self, self.show_fuller, self.draw_frame)

    @cached_property
    def workbench(self) -> Host["Page"]:
        """Kept, because a job's thread may ask for it after the page has closed."""
        return cast(Host["Page"], self.app)

    @property
    def room(self) -> Size:
        """The terminal's size, less what a lesson takes."""
        return self._lesson_pane.room_left() if self._lesson_pane else self.app.size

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

    def places(self) -> list[str]:
        """Its part of the trail in the top line."""
        return places_of(self.call) if self.call else []

    def headline(self) -> str:
        """The right of the top line."""
        if self.result is None:
            return ""
        facts = ", ".join(f"{name} {text}" for name, text in summary_pairs(self.result))
        return self.result.headline or facts

    def steps(self) -> list[Step]:
        """The ways on from what is shown or selected."""
        actions = self.result.actions if self.result else ()
        return [Step(a.key, a.label, partial(self.act, a)) for a in actions if self._call_of(a)]

    def subject(self) -> dict[str, str]:
        """The corpus and model in view, by kind, with which other commands start."""
        if self.call is None:
            return {}
        options = self.call.feature.options.values()
        named = {o.about.names: self.call.value(o.name) for o in reversed(options) if o.about.names}
        return {kind: name for kind, name in named.items() if isinstance(name, str)}

    @property
    def keeps_still(self) -> bool:
        """Whether it is left as it is when its corpus changes, and not made again."""
        return False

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
        yield self.strip
        if self.lesson:
            self._lesson_pane = LessonPane(partial(self.workbench.open, over=self))
            yield self._lesson_pane
        yield from self.body()
        yield self._notice
        yield self._foot

    def on_mount(self) -> None:
        self.show(self.result)

    def on_unmount(self) -> None:
        self._filling.cancel()

    def show_fuller(self, result: Result) -> None:
        self.show(result, keep_place=True)

    def show(self, result: Result | None, *, keep_place: bool = False) -> None:
        if not self.is_attached:
            return
        before = self.result.notices if keep_place and self.result else ()
        self.result, self._message = result, None
        if result is not None:
            self.call, self.lesson = result.call, result.lesson or self.lesson
        if self._lesson_pane and self.lesson:
            self._lesson_pane.show(self.lesson)
        self.fill(keep_place=keep_place)
        self._filling.follow(result)
        if result is not None and result.notices and result.notices != before:
            self.say(" ".join(result.notices))
        self.draw_frame()

    def say(self, message: str | Text | None, *, is_fault: bool = False) -> None:
        """Show a message above the keys, until the next key is pressed."""
        if isinstance(message, str):
            message = Text(f" {shown(message)}", styles.FAULT if is_fault else "yellow")
        self._message = message
        self.draw_frame()

    def draw_frame(self) -> None:
        if not self.is_attached or self.app.screen is not self:
            return
        width = self.room.width
        headline = self._filling.progress or self.headline()
        pages = (page for page in self.app.screen_stack if isinstance(page, Page))
        way = (page.lesson.places if page.lesson else page.places() for page in pages)
        title = trail(way, width - min(cell_len(headline), width // 2) - 4) or "text-workbench"
        self._head.show(title_line(title, headline, width))
        self.strip.draw()
        said = list(self._message.wrap(self.app.console, width)) if self._message else []
        lines = [*outbox_lines(self.workbench.outbox, width), *said[: self._most_message_lines]]
        self._notice.styles.height = len(lines)
        self._notice.show(Text("\n").join(lines))
        self._foot.styles.height = height = 1 if width >= _WIDTH_FOR_ONE_LINE else 2
        if (hints := (self.keys(), width)) != self._hints:
            self._hints = hints
            self._foot.show(key_lines(*hints, height))

    @property
    def _most_message_lines(self) -> int:
        return self.app.size.height // 3 + 1

    def has_room_for(self, message: str) -> bool:
        lines = Text(f" {shown(message)}").wrap(self.app.console, self.room.width)
        return len(lines) <= self._most_message_lines

    def on_resize(self) -> None:
        self.draw_frame()

    def on_screen_resume(self) -> None:
        self.draw_frame()
        self.app.call_later(self.workbench.jobs.show_held_answers)

    def on_descendant_focus(self) -> None:
        self.draw_frame()

    def _ways_on(self) -> list[Step]:
        """A lesson's keys come first. A step of the page's that has one is left to the menu."""
        turns = [Step(*turn) for turn in self._lesson_pane.turns()] if self._lesson_pane else []
        taken = (Key.NEXT, Key.PREVIOUS) if self.lesson else ()
        return [*turns, *(s._replace(key=None) if s.key in taken else s for s in self.steps())]

    def keys(self) -> list[Hint]:
        """The keys that apply now, the most particular first; the menu, way out and help last."""
        steps = [(step.key, step.label) for step in self._ways_on() if step.key]
        if isinstance(self.focused, TextLine):
            typing = [(key.shown, label) for key, label in steps if key.shown.startswith("ctrl")]
            return [("enter", "to the results"), *typing, ("esc", "back")]
        own = [(key.shown, label) for key, label in steps]
        opens = [("enter", "open")] if self.row is not None and self.row.opens else []
        bound = [
            (self._key_name(binding), binding.description)
            for binding in self._own_bindings()
            if binding.show and self._key_name(binding) not in dict(own)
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
        pressed = {event.key, event.character}
        takes = [s.take for s in self._ways_on() if s.key and pressed & set(s.key.pressed)]
        takes += self.strip.takes(event.key)
        if takes:
            event.stop()
            event.prevent_default()
            takes[0]()

    def action_where(self) -> None:
        self.strip.choose_subcorpus()

    # Keys that act on a result.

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
            case "where":
                return self.strip.can_narrow
            case "export":
                return self.result is not None
            case "look_up":
                words = (self.row.word or "").split() if self.row is not None else []
                is_one_needed = parameters == ("sketch",)
                return bool(words and self.subject()) and not (is_one_needed and words[1:])
            case "update":
                return self.result is not None and bool(self.result.stale)
        return True

    def action_back(self) -> None:
        self.workbench.back(self)

    def action_options(self) -> None:
        if self.call:
            self.workbench.edit(self.call, over=self)

    def action_look_up(self, command: str) -> None:
        word = self.row.word if self.row is not None else None
        if word and (corpus := self.workbench.glance.corpus_of(self.subject())):
            named: dict[str, str | None] = {"lemma" if command == "sketch" else "word": word}
            if isinstance(word, Term):
                named["pos"] = word.pos
                named |= {} if command == "sketch" else {"attribute": word.attribute}
            self.workbench.open(call_named(command, corpus=corpus, where=self.strip.where, **named))

    def action_update(self) -> None:
        for kind, name in self.result.stale[:1] if self.result else ():
            call = call_named("refresh", name=name, kind=kind)
            self.workbench.run_call(call, partial(self.workbench.run_again, self))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(str(self.call))
        self.say(f"{self.call}   (copied, if your terminal allows it)")

    def action_export(self) -> None:
        from workbench.tui.pages.exporting import export

        if self._filling.job:
            self.say("This page is still being filled in.")
        elif (result := self.exported()) is not None and self.call:
            export(self.workbench, result, self.call.feature.name, self.say)

    def _all_steps(self) -> list[tuple[str, str, Callable[[], object]]]:
        """Everything that can be done here, each after its key if it has one."""
        steps = [
            (step.key.shown if step.key else "", step.label, step.take) for step in self._ways_on()
        ]
        menus = (vars(kind).get("MENU", ()) for kind in type(self).__mro__)
        for action, label in chain.from_iterable(menus):
            if self.check_action(*parse_action(action)[1:]):
                steps.append(("", label, partial(self.app.call_later, self.run_action, action)))
        for binding in self._own_bindings():
            meaning = Key[binding.id].meaning if binding.id else binding.description
            press = partial(self.app.simulate_key, binding.key)
            steps.append((self._key_name(binding), binding.tooltip or meaning, press))
        return steps

    def help_text(self) -> str:
        """What this view is, and how its figures are defined."""
        parts = [_unwrapped(self.call.feature.description)] if self.call else []
        if self.result is not None:
            facts = "\n".join(f"{name}: {text}" for name, text in summary_pairs(self.result))
            parts += [self.result.definition, facts, *self.result.notices]
        return "\n\n".join(filter(None, [*parts, str(self.call or "")]))

    def action_help(self) -> None:
        text = styles.painted(self.help_text() + "\n")
        moving = ("↑ ↓ j k", "move; PgUp, PgDn, g and G go further; so does the mouse")
        steps = (step[:2] for step in self._all_steps() if step[0] not in _MOVING)
        for key, meaning in (*steps, moving):
            text.append(f"\n{key or 'in m':>9}", styles.KEY).append(f"  {meaning}")
        self.app.push_screen(Notice("Help", text, "G the keys"))

    def action_menu(self) -> None:
        steps = [step for step in self._all_steps() if step[0] not in _NOT_IN_THE_MENU]

        def chosen(index: int | None) -> None:
            if index is not None:
                self.call_after_refresh(steps[index][2])

        choices = [(label, key) for key, label, _ in steps]
        self.app.push_screen(Chooser("What can be done here", choices), chosen)

    def action_find(self) -> None:
        from workbench.tui.pages.search import find_task

        find_task(self.app, self.workbench, self.subject())


def _unwrapped(docstring: str) -> str:
    """Each paragraph on one line, to be wrapped to the screen. Indented lines stay as they are."""
    return re.sub(r"(?<=\S)\n(?=\S)", " ", docstring)
