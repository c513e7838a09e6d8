"""What running a script would do to the store and to files, worked out before it is run."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.commands.call import Call
from workbench.commands.effects import (
    CORPUS,
    MODEL,
    Changes,
    Destroys,
    Makes,
    effects_of,
    folders_made_by,
    losses_of,
)
from workbench.corpus.study import Study
from workbench.models.calls import is_made_by
from workbench.scripts.consent import FileConsent
from workbench.scripts.parser import Script, Step
from workbench.scripts.prerequisites import changed_by, prerequisites
from workbench_data.corpora import BUNDLED
from workbench_data.errors import WorkbenchError
from workbench_storage.corpora import all_corpora
from workbench_storage.models import ModelRecord, all_models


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
        """The call that a step's model records: if it is like another, the call of that one."""
        [made] = effects_of(step.call, Makes)
        source = made.like and (made.kind, step.call.value(made.like))
        for earlier in reversed(self._script.steps[: step.number - 1]):
            if source and earlier.model == source:
                training = self._training(earlier)
                [first] = effects_of(training, Makes)
                return training.changed(**{first.named_by: step.call.value(made.named_by)})
        return step.call

    def losses(self, step: Step) -> Iterator[str]:
        """What a step would remove or replace that the script did not make, and its risky files."""
        yield from losses_of(step.call)
        if step.model and self.is_foreign(step):
            yield f"replaces another {step.model[0]} named {step.model[1]!r}"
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
        overwrite = any(map(os.path.lexists, step.files)) or step.delivery.overwrite
        consents = {}
        for option in step.call.feature.options.values():
            match option.about.consent:
                case "losses":
                    consents[option.name] = self._yes or bool(losses_of(step.call))
                case "anything":  # It may be asked what the user has not been told of.
                    consents[option.name] = self._yes
                case "overwriting":
                    consents[option.name] = overwrite
                case "replacing" if step.model:
                    consents[option.name] = True
        delivery = replace(step.delivery, overwrite=overwrite)
        return replace(step, call=step.call.changed(**consents), delivery=delivery)

    def needed_by(self, step: Step) -> list[Step]:
        """The earlier steps that this one rests on and whose work may be missing, in order."""
        loaded = {corpus.name for corpus in all_corpora(self._study.store)}
        loading = self._first_uses(BUNDLED.keys() - loaded)
        present: set[tuple[str, str | None]] = {(CORPUS, name) for name in loaded}
        present |= {(MODEL, name) for _, name in self._stored}
        needed = []
        for each in prerequisites(self._script, step, loading=loading):
            if each.number in loading or not self._is_done(each, present):
                needed.append(each)
                present |= changed_by(each) | {(CORPUS, name) for name in _corpora_of(each)}
        return needed

    def has_made(self, step: Step) -> bool:
        """Whether the step's model is in the store at this moment, and is not stale."""
        return any(
            (record.kind, record.name) == step.model
            and not record.stale
            and self._made(step, record)
            for record in all_models(self._study.store)
        )

    def _first_uses(self, corpora: set[str]) -> set[int]:
        """The number of the first step to name each of these corpora."""
        steps = reversed(self._script.steps)
        first = {name: step.number for step in steps for name in _corpora_of(step) & corpora}
        return set(first.values())

    def _is_done(self, step: Step, present: set[tuple[str, str | None]]) -> bool:
        if step.model:  # An earlier step may yet make it stale, so `has_made` is asked later.
            return False
        if changes := effects_of(step.call, Changes):
            only_destroys = all(isinstance(each, Destroys) and each.named_by for each in changes)
            return only_destroys and not changed_by(step) & present
        return bool(step.files) and all(path.exists() for path in step.files)


def _corpora_of(step: Step) -> set[str]:
    options = step.call.feature.options.values()
    return {step.call.value(option.name) for option in options if option.about.names == CORPUS}


def _written_by(step: Step) -> list[Path]:
    return [*step.files, *folders_made_by(step.call)]
