"""Read-only SQL over the store."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from workbench.commands.about import described
from workbench.commands.call import Call
from workbench.commands.effects import EVERYTHING, ReadsAll, effects
from workbench.corpus.selection import language_of
from workbench.corpus.study import Study
from workbench.features.explore.concordance import kwic
from workbench.features.store.forms import SQL_FORM
from workbench.results.cells import rows_of_cells
from workbench.results.columns import UNGROUPED
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.query.parser import exact_query
from workbench_analysis.text.language import ENGLISH
from workbench_storage import console
from workbench_storage.corpora import all_corpora

_LONG_CELL = 40
_DETAIL_CHARACTERS = 2_000

_DEFINITION = f"""\
One SQLite statement that reads. The views unigrams, bigrams and trigrams show counts as words; \
a row with `corpus` and `ngram` opens its concordance. Blobs are shown in hexadecimal.

An answer may have {console.MOST_ROWS:,} rows, {console.MOST_COLUMNS} columns and \
{console.MOST_BYTES // 10**6} MB."""


@effects(ReadsAll(EVERYTHING))
@described(SQL_FORM)
def sql(study: Study, query: str = "") -> Result:
    """Run a read-only SQL query on the store, or list its tables.

    Args:
        query: One SELECT statement. Without one, the tables and views are listed.

    Example:
        workbench sql 'SELECT label, count(*) AS documents FROM documents GROUP BY label'
    """
    actions = [Action(Key.TYPE, "type a query", study.current, "form")]
    if not query.strip():
        names = ("name", "kind", "columns")
        tables = [
            Row(
                zip(names, table, strict=True),
                opens=Call(sql, query=console.glimpse_query(table[0])),
                detail=partial(_long_cells, names, table),
            )
            for table in console.list_tables(study.store, study.progress)
        ]
        return Result({}, names, Rows.of(tables), _DEFINITION, actions=actions)

    answer = console.run_query(study.store, query, study.progress)
    columns = _distinct(answer.columns)
    languages = {corpus.name: language_of(corpus) for corpus in all_corpora(study.store)}

    def cell(place: int, index: int) -> Any:
        value = answer.rows[index][place]
        return value.hex() if isinstance(value, bytes) else value

    def row(_: int, values: dict[str, Any]) -> Row:
        made = Row(values, detail=partial(_long_cells, columns, list(values.values())))
        if isinstance(made.get("corpus"), str) and isinstance(made.get("ngram"), str):
            made.word = made["ngram"]
            words = exact_query(made["ngram"].split(), languages.get(made["corpus"], ENGLISH))
            made.opens = Call(kwic, corpus=made["corpus"], query=words)
        return made

    cells = {name: partial(cell, place) for place, name in enumerate(columns)}
    return Result(
        {},
        columns,
        rows_of_cells(len(answer.rows), cells, row),
        _DEFINITION,
        formats=dict.fromkeys(columns, UNGROUPED),
        actions=actions,
    )


def _distinct(names: Sequence[str]) -> list[str]:
    """A join may give two columns one name, and a row needs a key for each."""
    distinct: list[str] = []
    for name in names:
        key, number = name, 1
        while key in distinct:
            number += 1
            key = f"{name}_{number}"
        distinct.append(key)
    return distinct


def _long_cells(names: Sequence[str], values: Sequence[Any]) -> list[Block]:
    return [
        f"{name}: {value[:_DETAIL_CHARACTERS]}"
        for name, value in zip(names, values, strict=True)
        if isinstance(value, str) and len(value) > _LONG_CELL
    ]
