"""`fields`: what is known of a corpus's documents and regions, and each field's values."""

import shlex
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.options import CorpusName, Where
from workbench.commands.parser import call_named
from workbench.corpus.census import take_census
from workbench.corpus.groups import group_documents
from workbench.corpus.origins import count_givers
from workbench.corpus.region_values import RegionValues
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.explore.documents import documents
from workbench.features.portrait.parts import sampled_fields
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_data.origins import is_origin_field, origin_field, value_field
from workbench_storage.revisions import FIELDS

_COMMONEST, _LONGEST_VALUE = 5, 40


def fields(
    study: Study,
    corpus: CorpusName,
    field: Annotated[str | None, About(takes="grouping", unset="all fields")] = None,
    *,
    where: Where = None,
) -> Result:
    """Show the fields that --where can use, or the values of one.

    Args:
        field: List this field's values.

    Example:
        workbench fields speeches president
    """
    selection = study.select(corpus, where)
    if field in selection.region_fields:
        return _values_of_regions(selection, field)
    if field:
        return _values(selection, field)
    if study.interactive and selection.corpus.is_slow_to_read:
        return _from_a_sample(study, selection)
    return _listing(study, selection)


def _from_a_sample(study: Study, selection: Selection) -> Result:
    """Their names and some values, until all the documents have been read."""
    sampled = {
        name: seen.most_common(_COMMONEST) for name, seen in sampled_fields(selection).items()
    }
    rows = (
        Row(
            {
                "field": name,
                "for_example": _examples([value for value, _ in sampled.get(name, ())]),
            },
            opens=study.current.changed(field=name),
        )
        for name in dict.fromkeys(["label", "date", *sampled])
    )
    return Result(
        {}, ("field", "for_example"), Rows.of(rows), fuller=partial(_listing, study, selection)
    )


def _values(selection: Selection, field: str) -> Result:
    groups = group_documents(selection, field)
    sizes = np.bincount(groups.of_document)

    def row(group: int) -> Row:
        return Row(
            {"value": groups.values[group], "documents": int(sizes[group])},
            opens=Call(documents, corpus=selection.corpus.name, where=groups.condition(group)),
        )

    columns = ResultColumn("value", caption=field), "documents"
    values = Rows.each(len(sizes), row, documents=sizes)
    return Result({}, columns, values, formats={"value": ".15g"})


def _values_of_regions(selection: Selection, field: str) -> Result:
    values = RegionValues.of(selection, field)
    sizes = {"documents": values.documents, "passages": values.passages, "tokens": values.tokens}
    listing = Call(documents, corpus=selection.corpus.name, each=field)

    def row(group: int) -> Row:
        numbers = {name: int(each[group]) for name, each in sizes.items()}
        opens = listing.changed(where=values.groups.condition(group))
        return Row({"value": values.groups.values[group], **numbers}, opens=opens)

    return Result(
        {},
        (ResultColumn("value", caption=field), *sizes),
        Rows.each(len(values.groups.values), row, **sizes),
        "A passage is one region, or the text between two.",
        formats={"value": ".15g"},
        bar="tokens",
    )


def _listing(study: Study, selection: Selection) -> Result:
    call = study.current

    def described() -> list[dict[str, Any]]:
        return [*_of_documents(selection), *_of_regions(selection)]

    found = selection.cached("fields", described, FIELDS)
    rows = [Row(row, opens=call.changed(field=row["field"])) for row in found]
    repeated = (at for at, row in enumerate(rows) if 1 < row["values"] <= row["documents"] / 2)
    columns = ["field", "documents", "values", "commonest"]
    for column, unset in (("region", None), ("given_by", dict[str, int]())):
        if any(column in row for row in rows):
            columns.insert(-1, column)
            for row in rows:
                row.setdefault(column, unset)
    actions = [
        Action(None, "who gave this field's values", _origins_of(call)),
        Action(Key.COMPARE, "compare two", _on_field("agreement", "first", call), "form"),
        Action(Key.TREND, "trend of its values", _on_field("trends", "field", call)),
        Action(
            None, "the changes made to fields", call_named("changes", corpus=call.value("corpus"))
        ),
    ]
    notices = _aside_notices(selection)
    return Result({}, columns, Rows.of(rows), "", notices, start=next(repeated, 0), actions=actions)


def _aside_notices(selection: Selection) -> list[str]:
    if not (asides := selection.structure.asides):
        return []
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in asides.items())
    copy = f"`copy {shlex.quote(selection.corpus.name)} NAME --asides`"
    return [f"The corpus has asides, which are not counted: {kinds}. {copy} counts them."]


def _origins_of(call: Call) -> Callable[[Row], Call | None]:
    return lambda row: None if row.get("region") else call.changed(field=origin_field(row["field"]))


def _on_field(command: str, option: str, call: Call) -> Callable[[Row], Call]:
    same = {name: call.value(name) for name in ("corpus", "where")}
    return lambda row: call_named(command, **same, **{option: row["field"]})


def _of_documents(selection: Selection) -> list[dict[str, Any]]:
    known = selection.field_names
    names = [name for name in known if not (is_origin_field(name) and value_field(name) in known)]
    return [
        _described(name, *census)
        | ({"given_by": count_givers(selection, name)} if origin_field(name) in known else {})
        for name, census in take_census(selection, names, _COMMONEST).items()
        if census.holders
    ]


def _of_regions(selection: Selection) -> Iterator[dict[str, Any]]:
    for name, parts in selection.region_fields.items():
        values = RegionValues.of(selection, name)
        if present := values.present:
            has_value = np.isin(values.groups.of_document, present)
            holders = len(np.unique(values.selection.document_ids[has_value]))
            commonest = [values.groups.values[at] for at in present[:_COMMONEST]]
            described = _described(name, holders, len(present), commonest)
            yield described | {"region": ", ".join(part.kind for part in parts)}


def _described(field: str, holders: int, values: int, commonest: list[Any]) -> dict[str, Any]:
    examples = _examples(commonest)
    return {"field": field, "documents": holders, "values": values, "commonest": examples}


def _examples(values: list[Any]) -> str:
    return ", ".join(str(value)[:_LONGEST_VALUE] for value in values)
