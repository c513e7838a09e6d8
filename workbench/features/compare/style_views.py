"""Texts by their most frequent words: as a tree, a map or a table, and two of them word by word."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from rich.cells import cell_len

from workbench.features.compare.styled_texts import StyledTexts
from workbench.results.columns import ResultColumn
from workbench.results.dendrograms import tree_lines, tree_series
from workbench.results.keys import Key
from workbench.results.marks import Category, Marked, Span
from workbench.results.plot import Plot, Series
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import fitted, percent, shown
from workbench_analysis.arrays import Floats
from workbench_analysis.stylometry.delta import MOST_WORDS, NAMES, terms
from workbench_analysis.stylometry.tree import Tree
from workbench_data.errors import WorkbenchError

_WORDS_AT_AN_END, _USUAL_WIDTH, _NARROWEST_TREE, _WIDEST_TREE = 5, 79, 12, 70
_FOLLOWING = {"tree": "map", "map": "measures", "distances": "tree", "words": "map"}
_TEXT, _DELTA = ResultColumn("group", str, caption="text"), ResultColumn("delta", float, ".3f")
_Z_SCORES = (
    "A word's rate is its share of a text's words, and z = (rate − mean) / standard deviation, "
    "over these texts. Burrows's Delta is the mean of |z − z′|, and cosine Delta 1 − cos(z, z′)."
)


@dataclass(frozen=True)
class Dendrogram:
    """A tree with its texts' names and marks, from the top down."""

    tree: Tree
    names: Sequence[str]
    marks: Sequence[str]
    caption: str

    def lines(self, width: int) -> list[Marked]:
        """Names are cut so that the branches have at least a third of the width."""
        marks = min(max(cell_len(shown(mark)) for mark in self.marks), width // 5)
        marks *= not all(map(str.startswith, self.names, self.marks))
        names = min(max(cell_len(shown(name)) for name in self.names), 2 * width // 3 - marks - 2)
        room = min(max(width - names - marks - 2, _NARROWEST_TREE), _WIDEST_TREE)
        kinds, lines = sorted(set(self.marks)), []
        for name, mark, drawn in zip(
            self.names, self.marks, tree_lines(self.tree, room), strict=True
        ):
            label = fitted(shown(name), max(names, 1))
            label = f"{fitted(shown(mark), marks)} {label}" if marks else label
            spans = [Span(0, len(label.rstrip()), Category(kinds.index(mark)))] if mark else []
            # A rule leads the eye from a short name to its branch.
            start = f"{label.rstrip()} ".ljust(len(label) + 1, "─")
            lines.append(Marked(start + drawn, spans))
        return lines

    def as_text(self, width: int | None) -> str:
        return "\n".join([shown(self.caption), "", *self.lines((width or _USUAL_WIDTH + 1) - 1)])

    def as_markdown(self) -> str:
        return "\n".join(f"    {line}".rstrip() for line in self.as_text(None).split("\n"))


def by_frequent_words(texts: StyledTexts) -> Result:
    options = texts.options
    if options.against and not options.near:
        raise WorkbenchError("--against needs a text to set it against.", "Add --near TEXT.")
    if options.near and options.against:
        result = _differences(texts, texts.named(options.near), texts.named(options.against))
    elif options.near:
        result = _nearest(texts, texts.named(options.near))
    else:
        views = {"tree": _tree, "map": _map, "distances": _distances, "words": _words}
        result = views[options.show](texts)
    settings = {"by": texts.groups.field, "texts": len(texts), "mfw": len(texts.table.words)}
    return replace(
        result,
        summary=settings | {"distance": options.distance} | result.summary,
        definition=f"{result.definition} {_Z_SCORES}",
        notices=texts.notices,
        headline=result.headline or texts.method,
        actions=[*result.actions, *_ways_on(texts)],
    )


def _ways_on(texts: StyledTexts) -> list[Action]:
    here, options = texts.study.current, texts.options
    more, fewer = min(2 * options.mfw, MOST_WORDS), max(options.mfw // 2, 1)
    other = here.cycled("distance")
    changes = [
        Action(Key.MORE, "more words", here.changed(mfw=more), "replace"),
        Action(Key.LESS, "less", here.changed(mfw=fewer), "replace"),
        Action(Key.METHOD, f"method: {NAMES[other.value('distance')]}", other, "replace"),
    ]
    if options.near:
        return changes
    following = _FOLLOWING[options.show]
    lists = {
        "distances": Action(Key.ALL, "all distances", here.changed(show="distances")),
        "words": Action(Key.FREQUENCIES, "word frequencies", here.changed(show="words")),
    }
    return [
        Action(Key.PLOT, f"plot {following}", here.changed(show=following), "replace"),
        *changes,
        *(action for view, action in lists.items() if view != options.show),
    ]


def _row(texts: StyledTexts, text: int, **values: Any) -> Row:
    """A text, which opens those that are nearest to it."""
    name, (field, marks) = texts.names[text], texts.colours
    known = {"group": name, **({"colour": marks[text]} if field else {})}
    length = {"words": int(texts.lengths[text])}
    return Row(known | length | values, opens=texts.study.current.changed(near=name))


def _columns(texts: StyledTexts, *others: str) -> list[str]:
    field, _ = texts.colours
    return [
        _TEXT,
        *([ResultColumn("colour", str, caption=field)] if field else []),
        "words",
        *others,
    ]


def _marked(texts: StyledTexts, x: Floats, y: Floats, *, named: bool) -> list[Series]:
    """A series of points for each colour."""
    marks, series = np.array(texts.colours[1], object), []
    for mark in sorted(set(marks)):
        own = np.flatnonzero(marks == mark)
        labels = [texts.names[text] for text in own] if named else []
        series.append(Series(mark, x[own].tolist(), y[own].tolist(), "marked", labels))
    return series


def _tree(texts: StyledTexts) -> Result:
    tree, linkage = Tree.of(texts.distances, texts.options.linkage), texts.options.linkage
    names, marks = ([each[t] for t in tree.leaves] for each in (texts.names, texts.colours[1]))
    method = f"{texts.method}, {linkage} linkage"
    caption = f"{method}. The earlier two lines meet, the more alike the texts."
    others = texts.distances + np.diag(np.full(len(texts), np.inf))

    def row(text: int, drawn: str) -> Row:
        nearest = int(others[text].argmin())
        delta = float(others[text, nearest])
        return _row(texts, text, nearest=texts.names[nearest], delta=delta, tree=drawn)

    places = len(texts) - 1.0 - np.argsort(tree.leaves)
    labels = [
        name if name.startswith(m) else f"{name} ({m})"
        for name, m in zip(names, marks, strict=True)
    ]
    series = [tree_series(tree), *_marked(texts, np.zeros(len(texts)), places, named=False)]
    return Result(
        {"linkage": linkage, "height": tree.heights[-1]},
        _columns(texts, "nearest", _DELTA, "tree"),
        Rows.of(map(row, tree.leaves, tree_lines(tree, _WIDEST_TREE // 2))),
        f"Hierarchical clustering by {caption}",
        headline=method,
        plot=Plot(method, "", series, y_names=labels[::-1]),
        view=Dendrogram(tree, names, marks, caption),
    )


def _map(texts: StyledTexts) -> Result:
    flat, shares, loadings = texts.table.plane()
    # Rounded, so that two texts' line does not show as 100.00000000%.
    (x, y), kept, shares = flat.coordinates.T, round(float(shares.sum()), 9), shares.round(9)

    def end(axis: int, sign: int) -> list[str]:
        pulls = sign * loadings[:, axis]
        strongest = np.argsort(-pulls.round(9), kind="stable")[:_WORDS_AT_AN_END]
        return [texts.table.words[word] for word in strongest if pulls[word] > 0]

    ends = {"left": end(0, -1), "right": end(0, 1), "down": end(1, -1), "up": end(1, 1)}
    left, right, down, up = map(", ".join, ends.values())
    axes = [f"PC{number} {percent(share, 0)}" for number, share in enumerate(shares.tolist(), 1)]
    places = (ResultColumn(name, float, ".2f") for name in "xy")
    is_on_screen = texts.study.interactive
    return Result(
        {"variance_shown": kept, **ends},
        _columns(texts, *places),
        Rows.of(_row(texts, t, x=float(x[t]), y=float(y[t])) for t in range(len(texts))),
        "The axes are the first two principal components of the z-scores. The words at each end "
        "are those whose rates follow that axis most closely.",
        headline=f"{len(texts.table.words):,} words; {percent(kept, 0)} of the variance",
        formats={"variance_shown": ".0%"},
        lead=[f"← {left}   → {right}\n↓ {down}   ↑ {up}"] if is_on_screen else [],
        plot=Plot(
            axes[0],
            axes[1],
            _marked(texts, x, y, named=True),
            x_ends=(left, right),
            y_ends=(down, up),
        ),
        view=flat,
    )


def _distances(texts: StyledTexts) -> Result:
    # A text's name heads its column, and must not be taken for that of the names.
    names = [f"text {name}" if name == _TEXT else name for name in texts.names]
    columns = [ResultColumn(name, float, ".3f", caption=name) for name in names]

    def row(text: int) -> Row:
        name, values = texts.names[text], zip(names, texts.distances[text].tolist(), strict=True)
        return Row({"group": name, **dict(values)}, opens=texts.study.current.changed(near=name))

    result = Result({}, [_TEXT, *columns], Rows.each(len(texts), row), "Each two texts' Delta.")
    result.bar = None
    return result


def _words(texts: StyledTexts) -> Result:
    table, loadings = texts.table, texts.table.plane().loadings

    def row(at: int) -> Row:
        word, top = table.words[at], int(table.rates[:, at].argmax())
        values = {
            "word": word,
            "mean_rate": float(table.rates[:, at].mean()),
            **dict(zip("xy", loadings[at].tolist(), strict=True)),
            "most_in": texts.names[top],
            "count": int(table.counts[top, at]),
        }
        return Row(values, opens=texts.lines(word, top), word=word)

    pulls = (ResultColumn(n, float, "+.2f", caption=c) for n, c in (("x", "→"), ("y", "↑")))
    return Result(
        {},
        ["word", ResultColumn("mean_rate", float, ".3%"), *pulls, "most_in", "count"],
        Rows.each(len(table.words), row),
        "x and y are the correlations of a word's rate with the map's axes. The count is that in "
        "the text where its rate is highest.",
        bar="mean_rate",
    )


def _nearest(texts: StyledTexts, own: int) -> Result:
    distances, name = texts.distances[own], texts.names[own]

    def row(text: int) -> Row:
        made = _row(texts, text, delta=float(distances[text]))
        made.opens = texts.study.current.changed(against=texts.names[text])
        return made

    order = np.argsort(distances, kind="stable").tolist()
    return Result(
        {"near": name},
        _columns(texts, _DELTA),
        Rows.of(row(text) for text in order if text != own),
        "The other texts, the nearest first.",
        headline=f"nearest to {name}",
        bar="delta",
    )


def _differences(texts: StyledTexts, first: int, second: int) -> Result:
    table, pair = texts.table, (first, second)
    parts = terms(table.z[first], table.z[second], texts.options.distance)
    order, names = np.argsort(-parts, kind="stable"), [texts.names[text] for text in pair]

    def row(rank: int) -> Row:
        at = order[rank]
        word, is_first = table.words[at], table.rates[first, at] >= table.rates[second, at]
        values: dict[str, Any] = {"word": word}
        for measure, each in (("count", table.counts), ("rate", table.rates), ("z", table.z)):
            values |= {
                f"{measure}_a": each[first, at].item(),
                f"{measure}_b": each[second, at].item(),
            }
        values |= {"contribution": float(parts[at]), "more_in": names[not is_first]}
        return Row(values, opens=texts.lines(word, pair[not is_first]), word=word)

    def sides(measure: str, form: str) -> list[ResultColumn]:
        return [ResultColumn(f"{measure}_{side}", float, form) for side in "ab"]

    delta = float(texts.distances[first, second])
    return Result(
        {"a": names[0], "b": names[1], "delta": delta},
        [
            "word",
            *(ResultColumn(f"count_{side}", int, is_for_export=True) for side in "ab"),
            *sides("rate", ".3%"),
            *sides("z", "+z.2f"),
            ResultColumn("contribution", float, ".4f", caption="adds"),
            "more_in",
        ],
        Rows.each(len(order), row),
        "What each word adds to the Delta of the two texts.",
        headline=f"Delta {delta:.3f}",
        lead=[f"a is {names[0]}, and b is {names[1]}"] if texts.study.interactive else [],
        bar="contribution",
        actions=[
            Action(Key.PREVIOUS, "previous text's lines", lambda r: texts.lines(r["word"], first)),
            Action(Key.NEXT, "next text's lines", lambda r: texts.lines(r["word"], second)),
        ],
    )
