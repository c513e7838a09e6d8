"""What running a script would do to the store and to files, worked out before it is run."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.models.calls import is_made_by
from workbench.scripts.consent import FileConsent
from workbench.scripts.parser import Script, Step, figure_folder
from workbench_data.errors import WorkbenchError
from workbench_storage.models import ModelRecord, all_models

_EDITS = {
    "remove": "removes a corpus or a source",
    "forget": "removes a model",
    "rename": "renames what is stored",
    "refresh": "replaces a model",
    "relabel": "changes a label",
    "mark": "changes a mark",
    "note": "changes a note",
}
_OPTION_NAMING_THE_CORPUS_CHANGED = {
    "add": "corpus",
    "copy": "name",
    "tag-corpus": "corpus",
    "remove": "corpus",
    "rename": "new_name",
}
_OF_THE_WHOLE_STORE = ("corpora", "models", "sql", "check", "backup")


class ScriptPlan:
    """A model is the script's own if one of the script's steps made it; that one may be remade."""

    def __init__(self, study: Study, script: Script, *, yes: bool = False) -> None:
        self._study, self._script, self._yes = study, script, yes
        self.files = FileConsent(study, yes=yes)
        self._stored = {(each.kind, each.name): each for each in all_models(study.store)}

    def is_foreign(self, step: Step) -> bool:
        """Whether the name that a step stores its model under is taken by someone else's."""
        record = self._stored.get(step.model) if step.model else None
        makers = (each for each in self._script.steps if each.model == step.model)
        return record is not None and not any(self._made(each, record) for each in makers)

    def _made(self, step: Step, record: ModelRecord) -> bool:
        return is_made_by(record, self._training(step))

    def _training(self, step: Step) -> Call:
        """The call that a step's model records: for `retrain`, that of the run it starts from."""
        if step.call.feature.name != "retrain":
            return step.call
        source = ("run", step.call.value("run"))
        for earlier in reversed(self._script.steps[: step.number - 1]):
            if earlier.model == source:
                return self._training(earlier).changed(name=step.call.value("name"))
        return step.call

    def losses(self, step: Step) -> Iterator[str]:
        """What a step would remove or replace that the script did not make, and its risky files."""
        call = step.call
        if edit := _EDITS.get(call.feature.name):
            yield edit
        elif call.value("clear"):
            yield "clears the history"
        elif step.model and self.is_foreign(step):
            yield f"replaces another {step.model[0]} named {step.model[1]!r}"
        elif call.value("replace") and not step.model:
            yield f"replaces part of the corpus {call.value('corpus')!r}"
        yield from filter(None, map(self.files.risk, _written_by(step)))

    def approved(self, steps: Sequence[Step]) -> list[Step]:
        """The steps as they are to be run, once the user has agreed to whatever they destroy.

        A --yes, --replace or --overwrite in a script is its author's consent, not its user's.
        """
        losses = [f"line {step.line} {loss}" for step in steps for loss in self.losses(step)]
        question = f"In this script, {'; '.join(losses)}. Run it?"
        if losses and not self._yes and not self._study.ask(question):
            raise WorkbenchError("Nothing was changed.")
        for step in steps:
            for path in _written_by(step):
                self.files.agree_to(path)
        return list(map(self._with_consent, steps))

    def _with_consent(self, step: Step) -> Step:
        name = step.call.feature.name
        # What `refresh` asks about is a file that the store names, and that nobody has seen yet.
        is_agreed = name != "refresh" and (name in _EDITS or bool(step.call.value("clear")))
        overwrite = any(map(os.path.lexists, step.files)) or step.delivery.overwrite
        consents = {
            "yes": self._yes or is_agreed,
            "overwrite": overwrite,
            "replace": bool(step.model or step.call.value("replace")),
        }
        options = step.call.feature.options
        call = step.call.changed(**{n: given for n, given in consents.items() if n in options})
        return replace(step, call=call, delivery=replace(step.delivery, overwrite=overwrite))

    def needed_by(self, step: Step) -> list[Step]:
        """The earlier steps that this one rests on and whose work is not there yet, in order."""
        needed = prerequisites(self._script, step)
        return [each for each in needed if not self._is_done(each)]

    def _is_done(self, step: Step) -> bool:
        if step.model:
            record = self._stored.get(step.model)
            return record is not None and not record.stale and self._made(step, record)
        return bool(step.files) and all(path.exists() for path in step.files)


def _written_by(step: Step) -> list[Path]:
    report = step.call.value("report")
    return [*step.files, figure_folder(report)] if report else step.files


def prerequisites(script: Script, step: Step) -> list[Step]:
    """The earlier steps that make or change whatever a step names, and theirs in turn."""
    wanted, found = _named_by(step), []
    wants_all = step.call.feature.name in _OF_THE_WHOLE_STORE
    for earlier in reversed(script.steps[: step.number - 1]):
        made = _made_by(earlier)
        if made & wanted or (wants_all and made) or _may_bear_on(earlier, wanted):
            wanted = wanted - made if earlier.model else wanted
            wanted |= _named_by(earlier)
            found.append(earlier)
    return found[::-1]


def _may_bear_on(step: Step, names: set[str]) -> bool:
    """Neither a corrected label nor a lab names what it changes."""
    command = step.call.feature.name
    return command == "relabel" or (command == "lab" and any(n.startswith("lab-") for n in names))


def _named_by(step: Step) -> set[str]:
    arguments = dict(step.call.arguments)
    if step.model:
        del arguments["name"]
    values = (
        v for given in arguments.values() for v in (given if isinstance(given, tuple) else [given])
    )
    return {str(value) for value in values if isinstance(value, str | Path)}


def _made_by(step: Step) -> set[str]:
    option = "name" if step.model else _OPTION_NAMING_THE_CORPUS_CHANGED.get(step.call.feature.name)
    return {*map(str, step.files), *([step.call.value(option)] if option else [])}
