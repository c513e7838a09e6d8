"""What a run of Delta has learnt: the words that each author uses more, and less, than others."""

from itertools import chain

import numpy as np

from workbench.commands.call import Call
from workbench.features.classify.training_set import usage
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows

_MOST_PANELS, _TITLE_CELLS = 40, 20
_Z = ResultColumn("weight", float, "+.2f", caption="z")
_RATES = (
    ResultColumn("rate", float, ".3%"),
    ResultColumn("mean_rate", float, ".3%", caption="mean"),
)


def habits(run: Run, label: str | None, top: int, kind: str | None) -> Result:
    codes = range(len(run.classes)) if label is None else [run.class_code(label)]
    here = run.study.current
    actions = [Action(Key.ALL, "all classes", here.changed(label=None), "replace")] if label else []
    has_panels = run.study.interactive and len(codes) <= _MOST_PANELS
    return Result(
        {"run": run.name, "model": run.recipe.describe_model()},
        ["label", "feature", "kind", _Z, *_RATES],
        Rows.of(row for code in codes for row in chain(*over_and_under(run, code, top, kind))),
        definition=(
            "The weight is z = (the class's rate − the mean rate) / the standard deviation, over "
            "the training texts. Each class has the words that it uses more, then less."
        ),
        headline=run.recipe.describe_model(),
        empty=f"The run has no {kind} among its features.",
        bar="weight",
        panels=[panel for code in codes for panel in habit_panels(run, code, top, kind)]
        if has_panels
        else (),
        actions=[*actions, Action(Key.MORE, "more", here.changed(top=top * 2), "replace")],
    )


def over_and_under(run: Run, code: int, top: int, kind: str | None) -> list[list[Row]]:
    """The words that one class overuses most, and those that it underuses most."""
    classifier, label = run.classifier(), run.classes[code]
    norms, z = classifier.candidates.norms, classifier.candidates.profiles[code]
    features, rates = classifier.features_of_kind(kind), norms.rates(z)

    def row(feature: int, name: str, unit: str) -> Row:
        figures = (float(each[feature]) for each in (z, rates, norms.means))
        values = {"label": label, "feature": name, "kind": unit}
        lines = Call(usage, run=run.name, word=name, label=label, characters=unit == "characters")
        return Row(
            values | dict(zip(map(str, (_Z, *_RATES)), figures, strict=True)),
            # Of a word that it never uses, the others' lines are all that there is to see.
            opens=lines if rates[feature] else lines.changed(label=None),
        )

    def side(sign: int) -> list[Row]:
        own = features[sign * z[features] > 0]
        best = own[np.argsort(-sign * z[own], kind="stable")[:top]]
        return [row(f, *named) for f, named in zip(best, classifier.describe(best), strict=True)]

    return [side(1), side(-1)]


def habit_panels(run: Run, code: int, top: int, kind: str | None) -> list[Panel]:
    name = short_names(run.classes, _TITLE_CELLS)[code]
    columns = ResultColumn("feature", str, caption="word"), _Z, *_RATES
    sides = zip(("more", "less"), over_and_under(run, code, top, kind), strict=True)
    return [
        Panel(f"{name} uses {how}", columns, Rows.of(rows), bar="weight", headings=True)
        for how, rows in sides
    ]


def signed_habits(run: Run, code: int, top: int, kind: str | None) -> list[str]:
    """As in "+upon" and "−on", the most marked first."""
    rows = sorted(chain(*over_and_under(run, code, top, kind)), key=lambda r: -abs(r["weight"]))
    return [f"{'+' if row['weight'] > 0 else '−'}{row['feature']}" for row in rows[:top]]
