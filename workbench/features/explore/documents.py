"""What a store holds: corpora, their fields, and the documents themselves."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, ReadsAll, effects
from workbench.commands.options import CorpusName, Where
from workbench.commands.parser import call_named
from workbench.corpus.groups import group_documents
from workbench.corpus.origins import count_givers
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import later_rules_notices
from workbench.features.explore.reading import facts_of, read
from workbench.results.columns import DOCUMENT, ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result, Row, Rows
from workbench.results.tables import quantity, shown
from workbench_analysis.arrays import Ints
from workbench_data.origins import is_origin_field, origin_field, value_field
from workbench_data.progress import Progress
from workbench_storage.corpora import all_corpora
from workbench_storage.documents import StoredDocument, read_documents
from workbench_storage.revisions import FIELDS

_PREVIEW_CHARACTERS = 2_000


@effects(ReadsAll([CORPUS]))
def corpora(study: Study) -> Result:
    """List the corpora that are loaded.

    Example:
        workbench corpora
    """
    loaded = all_corpora(study.store)
    rows = [
        Row(
            {
                "name": c.name,
                "documents": c.documents,
                "tokens": c.tokens,
                "tokenizer": c.tokenizer,
                "language": c.language,
            },
            opens=Call(documents, corpus=c.name),
        )
        for c in loaded
    ]
    return Result(
        {},
        ("name", "documents", "tokens", "tokenizer", "language"),
        Rows.of(rows),
        notices=[notice for corpus in loaded for notice in later_rules_notices(corpus)],
        empty="No corpus is loaded yet. Try `add austen`, or `add NAME FILE` for your own.",
    )


def documents(study: Study, corpus: CorpusName, *, where: Where = None) -> Result:
    """List a corpus's documents, with the opening of each.

    Example:
        workbench documents tweets --where 'rating<-3'
    """
    selection = study.select(corpus, where)
    ids = selection.document_ids
    first = read_documents(study.store, ids[:100]).values()
    names = list(dict.fromkeys(name for document in first for name in facts_of(document)))
    names = [name for name in names if not is_origin_field(name)]
    asked = [name for name in names if name in selection.reads.fields]
    # A screen has the others beside the text.
    names = list(dict.fromkeys([*asked, *names] if study.interactive else [*names[:4], *asked]))
    names = names[:2] if study.interactive else names

    def cells(_: int, facts: Mapping[str, Any]) -> dict[str, Any]:
        return {name: facts.get(name) for name in names}

    return Result(
        {},
        (DOCUMENT, *names, "text"),
        document_rows(study, corpus, ids, cells),
        f"Each text is cut at {_PREVIEW_CHARACTERS:,} characters; `export` gives it whole.",
        headline=quantity(len(ids), "document"),
        empty="No document meets the condition. Press W to change it."
        if where and study.interactive
        else "",
        formats=dict.fromkeys(names, ".15g"),
        actions=[labelling_all(corpus, where=where)],
    )


def document_rows(
    study: Study,
    corpus: str,
    ids: Ints,
    cells: Callable[[int, Mapping[str, Any]], Mapping[str, Any]],
) -> Rows:
    """Each has its number, the `cells` made from its place and its facts, and its opening."""

    def row(place: int, document: StoredDocument | None) -> Row:
        if document is None:
            return Row({"document": int(ids[place]), **cells(place, {}), "text": None})
        facts, opening = facts_of(document), document.text[:_PREVIEW_CHARACTERS].strip()
        return Row(
            {"document": document.id, **cells(place, facts), "text": " ".join(opening.split())},
            opens=Call(read, corpus=corpus, document=document.id),
            detail=lambda: [shown(facts, "", {"": ".15g"}), opening],
        )

    def fetch(places: Sequence[int]) -> list[Row]:
        wanted = ids[list(places)].tolist()
        return list(map(row, places, map(read_documents(study.store, wanted).get, wanted)))

    return Rows(len(ids), fetch, {"document": lambda: ids})


def labelling_all(corpus: str, **picking: Any) -> Action:
    """The way to give one label to all the documents that these options of `set-field` pick."""
    call = call_named("set-field", corpus=corpus, field="label", **picking)
    return Action(Key.LABEL_ALL, "label all", call, "form")


def fields(
    study: Study,
    corpus: CorpusName,
    field: Annotated[str | None, About(takes="field", unset="all fields")] = None,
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
    if field:
        groups = group_documents(selection, field)
        sizes = np.bincount(groups.of_document)
        values = Rows.each(
            len(sizes),
            lambda i: Row(
                {"value": groups.values[i], "documents": int(sizes[i])},
                opens=Call(documents, corpus=corpus, where=groups.condition(i)),
            ),
            documents=sizes,
        )
        return Result(
            {},
            (ResultColumn("value", caption=field), "documents"),
            values,
            formats={"value": ".15g"},
        )
    rows = [
        Row(row, opens=Call(fields, corpus=corpus, field=row["field"], where=where))
        for row in selection.cached(
            "fields", lambda: _field_rows(selection, study.progress), FIELDS
        )
    ]
    repeated = (at for at, row in enumerate(rows) if 1 < row["values"] <= row["documents"] / 2)
    columns = ["field", "documents", "values", "commonest"]
    if any("given_by" in row for row in rows):
        columns.insert(-1, "given_by")
        for row in rows:
            row.setdefault("given_by", {})
    actions = [
        Action(None, "who gave this field's values", _origins_of(study.current)),
        Action(Key.COMPARE, "compare two", _on_field("agreement", "first", study.current), "form"),
        Action(Key.TREND, "trend of its values", _on_field("trends", "field", study.current)),
        Action(None, "the changes made to fields", call_named("changes", corpus=corpus)),
    ]
    return Result({}, columns, Rows.of(rows), start=next(repeated, 0), actions=actions)


def _origins_of(call: Call) -> Callable[[Row], Call]:
    return lambda row: call.changed(field=origin_field(row["field"]))


def _on_field(command: str, option: str, call: Call) -> Callable[[Row], Call]:
    same = {name: call.value(name) for name in ("corpus", "where")}
    return lambda row: call_named(command, **same, **{option: row["field"]})


def _field_rows(selection: Selection, progress: Progress) -> list[dict[str, Any]]:
    names = dict.fromkeys(selection.field_names)
    counts: defaultdict[str, Counter[Any]] = defaultdict(Counter)
    for _, name, value in selection.field_values(slice(None), progress):
        seen = counts[name]
        seen[value] = seen.get(value, 0) + 1
    return [
        {
            "field": name,
            "documents": seen.total(),
            "values": len(seen),
            "commonest": ", ".join(str(value)[:40] for value, _ in seen.most_common(5)),
        }
        | ({"given_by": count_givers(selection, name)} if origin_field(name) in names else {})
        for name in names
        if (seen := counts[name]) and not (is_origin_field(name) and value_field(name) in names)
    ]
