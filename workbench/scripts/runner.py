"""Going through a script: listing its steps, running one, or running them all."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from workbench.commands.about import FRONT, MORE, About
from workbench.commands.call import Call
from workbench.commands.effects import (
    Loads,
    RunsScript,
    Writes,
    declared_by,
    effects_of,
    without_consent,
)
from workbench.commands.options import Overwrite
from workbench.commands.parser import call_named
from workbench.corpus.study import Study
from workbench.files.writing import new_file, real_path
from workbench.results.lesson import Entry, Lesson
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.scripts.consent import FileConsent
from workbench.scripts.parser import Script, Step
from workbench.scripts.plan import ScriptPlan
from workbench.scripts.prerequisites import prerequisites
from workbench.scripts.report import Outcome, Transcript, earlier_figures, figure_folder
from workbench_data.errors import ScriptLineError, WorkbenchError
from workbench_storage.store import ChangeRefused

WRITES_REPORT = Writes("report", also=earlier_figures, folder=figure_folder)

_HELP = (
    "Enter opens the selected step beside its result, after running any earlier steps that it "
    "rests on. From there, ] and [ go to the next step and the previous one."
)


@dataclass(frozen=True)
class Playback:
    """How much of a script to run, and where its results go.

    Attributes:
        report: Write the notes, tables and plots to this Markdown file.
        step: Give the result of this one step, after running those that it rests on.
        list: Only list the steps and notes.
        overwrite: Overwrite files of these names if they exist.
    """

    report: Annotated[Path | None, About(label="Write a report to", fold=FRONT, rank=1)] = None
    step: Annotated[int | None, About(least=1, label="Open at step", fold=MORE)] = None
    list: Annotated[bool, About(label="Only list the steps", fold=MORE)] = False
    overwrite: Overwrite = False


def play(
    study: Study,
    script: Script,
    how: Playback,
    *,
    yes: bool = False,
    keep_going: bool = False,
    report_name: str = "report.md",
) -> Result:
    """With `keep_going`, a step that fails holds up only the steps that rest on it."""
    if sum(map(bool, (how.report, how.step, how.list))) > 1:
        raise WorkbenchError("--report, --step and --list exclude each other.", "Give one.")
    if how.step:
        return _one_step(study, script, how.step, yes=yes)
    if how.list or (study.interactive and not how.report):
        return _result(study, Transcript(script), report_name)
    report = how.report
    if report and not how.overwrite and earlier_figures(report):
        raise WorkbenchError(
            f"{figure_folder(report)} holds the plots of an earlier report.",
            "Choose another name, or add --overwrite.",
        )
    with new_file(report, overwrite=how.overwrite) if report else nullcontext() as draft:
        plan = ScriptPlan(study, script, yes=yes)
        transcript = Transcript(script, _run_all(study, script, plan, keep_going), report)
        if report and draft:
            study.progress("Drawing the plots", 0, None)
            with plan.files.enforced(besides=figure_folder(real_path(report.parent) / report.name)):
                images = transcript.save_figures(report, overwrite=how.overwrite)
            draft.write_text(transcript.as_markdown(images) + "\n", encoding="utf-8")
    return _result(study, transcript, report_name)


def _run_step(
    study: Study, script: Script, step: Step, files: FileConsent, *, is_viewed: bool = False
) -> Result:
    def progress(stage: str, done: float, total: float | None) -> None:
        study.progress(f"Step {step.number} of {len(script.steps)}: {stage}", done, total)

    progress(step.call.feature.name, 0, None)
    # A lab within a script is run, not listed; and a file gets what a shell would write.
    interactive = is_viewed and not (effects_of(step.call, RunsScript) or step.files)
    with files.enforced():
        result = replace(study, progress=progress, interactive=interactive).run(step.call)
        step.delivery.write_files(result, progress)
    return result


def _one_step(study: Study, script: Script, number: int, *, yes: bool) -> Result:
    if number > len(script.steps):
        raise WorkbenchError(f"There are only {len(script.steps)} steps.", "--list shows them.")
    plan, step = ScriptPlan(study, script, yes=yes), script.steps[number - 1]
    for each in plan.approved([*plan.needed_by(step), step]):
        if each.number != number and plan.has_made(each):
            continue
        is_viewed = study.interactive and each.number == number
        try:
            result = _run_step(study, script, each, plan.files, is_viewed=is_viewed)
        except WorkbenchError as fault:
            if not study.interactive or isinstance(fault, ChangeRefused):
                raise ScriptLineError(f"Step {each.number}: {fault.message}", fault.hint) from None
            result = _failure(study, each, fault)
            break
    # The view's own keys must not inherit the consent that was given for this run.
    if result.call == each.call:
        result.call = step.call
    if study.interactive:
        if effects_of(step.call, Loads) and not result.failed:
            result = _loaded(study, result)
        result.lesson = _lesson(study, script, step)
    return result


def _loaded(study: Study, load: Result) -> Result:
    """The corpus that a step leaves, which is the same however often the step is opened."""
    overview = study.run(call_named("overview", corpus=load.summary["corpus"]))
    return replace(overview, notices=load.notices) if load.summary["added"] else overview


def _failure(study: Study, step: Step, fault: WorkbenchError) -> Result:
    """A page of its own, so that the reader can go past it to the next step."""
    lead = [f"Step {step.number} failed: {fault.message}", fault.hint]
    return Result({}, lead=lead, failed=True, call=without_consent(study.current))


def _lesson(study: Study, script: Script, step: Step) -> Lesson:
    notes = [*step.notes, *(script.closing if step is script.steps[-1] else ())]
    return Lesson(
        script.title,
        _listing(study),
        [Entry(each.section, each.title) for each in script.steps],
        step.number - 1,
        [note.text for note in notes if not note.is_heading],
        step.command,
    )


def _listing(study: Study) -> Call:
    """The call that is running, without what it was to run, write or agree to."""
    no_files = {each.named_by: None for each in declared_by(study.current.feature, Writes)}
    return without_consent(study.current).changed(list=False, step=None, **no_files)


def _run_all(
    study: Study, script: Script, plan: ScriptPlan, keep_going: bool
) -> dict[int, Outcome]:
    outcomes: dict[int, Outcome] = {}
    failed: set[int] = set()
    for step in plan.approved(script.steps):
        if failed and any(each.number in failed for each in prerequisites(script, step)):
            continue
        try:
            result = _run_step(study, script, step, plan.files)
            outcomes[step.number] = Outcome.of(step, result)
        except WorkbenchError as fault:
            if not outcomes:
                raise ScriptLineError(f"Step 1: {fault.message}", fault.hint) from None
            outcomes[step.number] = Outcome(fault=f"Step {step.number} failed: {fault}")
        if _has_failed(outcomes[step.number]):
            failed.add(step.number)
            if not keep_going:
                break
    return outcomes


def _has_failed(outcome: Outcome) -> bool:
    return outcome.result is None or outcome.result.failed


def _result(study: Study, transcript: Transcript, report_name: str) -> Result:
    script, outcomes = transcript.script, transcript.outcomes
    again = _listing(study)

    def row(index: int) -> Row:
        step = script.steps[index]
        command = step.command.removeprefix("workbench ")
        values: dict[str, Any] = {"step": step.number, "section": step.section, "command": command}
        values["title"] = step.title
        if outcomes:
            outcome = transcript.outcome(step)
            values["result"] = outcome.headline
            if outcome.result:
                values["summary"] = outcome.result.summary
                values["rows"] = outcome.result.rows[: outcome.shown]
        return Row(values, opens=again.changed(step=step.number))

    failed = [number for number, outcome in outcomes.items() if _has_failed(outcome)]
    summary: dict[str, Any] = {"title": script.title}
    notices = [f"Step {n}: {aside}" for n, each in outcomes.items() for aside in each.asides]
    notices += [outcomes[n].fault or f"Step {n} found a fault." for n in failed]
    if outcomes:
        summary |= {"run": len(outcomes) - len(failed), "ok": not failed}
    if transcript.report:
        summary["report"] = str(transcript.report)
        notices.append(f"Wrote {transcript.report}.")
    return Result(
        summary,
        ("step", "section", "command", "result") if outcomes else ("step", "section", "command"),
        Rows.each(len(script.steps), row),
        _HELP,
        notices=notices,
        headline=script.title,
        actions=[Action(None, "write a report", again.changed(report=report_name), "form")],
        view=transcript,
        call=again,
        failed=bool(failed),
    )
