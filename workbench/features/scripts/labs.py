"""`lab`: the scripts that come with the workbench."""

from collections import Counter
from itertools import count
from pathlib import Path
from typing import Annotated

from workbench.commands.about import MORE, About, Choice
from workbench.commands.call import Call
from workbench.commands.effects import RunsScript, Writes, effects
from workbench.commands.options import YesToAll
from workbench.corpus.study import Study
from workbench.files.writing import new_file
from workbench.results.result import Result
from workbench.results.rows import Block, Row, Rows
from workbench.scripts.lab_list import LABS, Lab
from workbench.scripts.parser import Script, parse_script
from workbench.scripts.plan import ScriptPlan
from workbench.scripts.runner import WRITES_REPORT, Playback, play
from workbench.scripts.templates import PREFIX, LabText, Materials
from workbench_data.errors import WorkbenchError, unknown

_OFFERS = [Choice(name, each.title, each.covers) for name, each in LABS.items()]


class LabList:
    """Marks a result whose rows are labs."""


@effects(RunsScript(at_once=("step", "report"), prefix=PREFIX), WRITES_REPORT, Writes("save"))
def lab(
    study: Study,
    name: Annotated[str | None, About(names="lab", label="Lab", offers=_OFFERS)] = None,
    *,
    how: Playback,
    save: Annotated[Path | None, About(label="Save as a script", fold=MORE)] = None,
    materials: Materials,
    yes: YesToAll = False,
) -> Result:
    """Work through a lab, on bundled corpora or on your own files.

    A lab stores what it makes under names that begin with lab-, and never replaces a model or
    corpus of yours. In the TUI it is stepped through.

    Args:
        name: Without one, the labs are listed.
        save: Write the lab to this file as a script, to edit and `run`. Nothing is run.
        yes: Let steps that --set has altered do what `run` would ask about.

    Example:
        workbench lab
        workbench lab tweet-sentiment --report tweet-sentiment.md --overwrite
    """
    if name is None:
        if study.current.arguments:
            raise WorkbenchError("Name a lab.", f"Choose from: {', '.join(LABS)}.")
        return _catalogue(study)
    if name not in LABS:
        raise unknown("lab", name, LABS)
    text, script, settings = _prepared(study, name, materials)
    if save:
        if how.report or how.step:
            raise WorkbenchError("--save runs nothing.", "Leave out --report and --step.")
        with new_file(save, overwrite=how.overwrite) as draft:
            draft.write_text(text, encoding="utf-8")
        return Result({"script": str(save)}, headline=f"Wrote {save}")
    result = play(study, script, how, yes=yes, keep_going=True, report_name=f"{name}.md")
    if result.failed:
        way = (
            "press o, and under Settings change"
            if study.interactive
            else "--set NAME=VALUE changes"
        )
        advice = f"To suit the lab to your data, {way}: {', '.join(settings)}."
        result.notices = [*result.notices, advice]
    return result


def _prepared(study: Study, name: str, materials: Materials) -> tuple[str, Script, list[str]]:
    """The lab and its settings, under the first prefix that leaves stored models alone."""
    for attempt in count(1):
        prefix = f"{PREFIX}{LABS[name].word}{attempt if attempt > 1 else ''}"
        template = LabText(study, name, materials, prefix)
        text = template.filled()
        script = parse_script(text, name)
        if not any(map(ScriptPlan(study, script).is_foreign, script.steps)):
            break
    return text, script, list(template.settings)


def _catalogue(study: Study) -> Result:
    def row(name: str, each: Lab) -> Row:
        data = f"{each.covers}. It runs on {each.stand_in}, or on your own {each.takes}."

        def detail() -> list[Block]:
            script = parse_script(LabText(study, name, Materials(), PREFIX).filled(), name)
            sizes = Counter(step.section for step in script.steps)
            return [data, " ", [{"section": title, "steps": n} for title, n in sizes.items()]]

        values = {"name": name, "covers": each.covers, "runs_on": each.stand_in}
        values |= {"takes": each.takes, "title": each.title}
        return Row(values, opens=Call(lab, name=name), detail=detail)

    return Result(
        {},
        ("title" if study.interactive else "name", "covers"),
        Rows.of(row(name, each) for name, each in LABS.items()),
        headline="five labs",
        view=LabList(),
    )
