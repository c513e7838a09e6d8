"""What a store holds: corpora, and their documents."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, ReadsAll, effects
from workbench.commands.options import CorpusName, Where
from workbench.commands.parser import call_named
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import later_rules_notices
from workbench.features.explore.reading import facts_of, read
from workbench.features.explore.regions import PREVIEW_CHARACTERS, listed_passages
from workbench.results.columns import DOCUMENT
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity, shown
from workbench_analysis.arrays import Ints
from workbench_data.origins import is_origin_field
from workbench_storage.corpora import all_corpora
from workbench_storage.documents import StoredDocument, read_documents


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


def documents(
    study: Study,
    corpus: CorpusName,
    *,
    where: Where = None,
    each: Annotated[
        str | None, About(label="A row for each", takes="region", unset="document")
    ] = None,
) -> Result:
    """List a corpus's documents, with the opening of each.

    Args:
        each: List each region of this kind instead, such as chapter or speech.

    Example:
        workbench documents tweets --where 'rating<-3'
    """
    selection = study.select(corpus, where)
    if each and each not in selection.region_fields:
        raise selection.structure.unknown("region", each, list(selection.region_fields))
    if each or selection.cuts_documents:
        return listed_passages(selection, each)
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
        f"Each text is cut at {PREVIEW_CHARACTERS:,} characters; `export` gives it whole.",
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
        facts, opening = facts_of(document), document.text[:PREVIEW_CHARACTERS].strip()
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
