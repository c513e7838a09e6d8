"""`code`: a code for one concordance line, for all those of a query, or for those of a sheet."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from workbench.commands.about import FRONT, About, Choice, described, folded, given
from workbench.commands.call import Call
from workbench.commands.effects import NOTES, Annotates, Changes, Destroys, ReadsAll, effects
from workbench.commands.options import CorpusName
from workbench.corpus.coding import DROPPED, classes_of, respelt, scheme_names, schemes_of
from workbench.corpus.passages import place_documents
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.explore.picking import Picking, pick, scheme_choices, select_for_lines
from workbench.features.labels.coded_lines import codes
from workbench.features.labels.undoing import undo
from workbench.results.columns import DOCUMENT, UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Rows
from workbench.results.tables import quantity
from workbench_data.errors import ChoiceError, WorkbenchError, unknown
from workbench_storage.codes import Line, OnClash, Outcome, clear_codes, set_codes

Offset = Annotated[int | None, About(least=0)]
_REPORT = ("line", DOCUMENT, "start", "end", "match", "scheme", "was", "code", "outcome")


@dataclass(frozen=True, kw_only=True)
class OneLine:
    """A line, by what `kwic` gives for it.

    Attributes:
        document: Code one line, which is in this document.
        start: The offset at which its match starts.
        end: The offset at which it ends.
        match: Go ahead only if these are its words.
    """

    document: int | None = None
    start: Offset = None
    end: Offset = None
    match: str | None = None


@dataclass(frozen=True, kw_only=True)
class CodedFile:
    """A spreadsheet of lines.

    Attributes:
        file: Take the codes from a concordance that was exported and filled in.
        column: Its column of codes. Default: the one with the scheme's name.
        sheet: The sheet of a workbook, by name or by number from 1.
        encoding: The encoding of the file, such as utf-8 or cp1252.
    """

    file: Path | None = None
    column: str | None = None
    sheet: str | None = None
    encoding: str | None = None


def _given(call: Call) -> str | None:
    return DROPPED if call.value("drop") else call.value("value")


def _classes(study: Study, call: Call) -> list[Choice]:
    return list(map(Choice, classes_of(study.select(call.value("corpus")), call.value("scheme"))))


@effects(
    ReadsAll([NOTES]),
    Changes(NOTES),
    Destroys(NOTES, when="replace", loss="replaces the codes of lines"),
    Destroys(NOTES, when="clear", loss="takes the codes off lines"),
    Annotates("code", _given, "code", when="document", is_of_a_line=True),
)
@described(
    {
        "scheme": About(offers=scheme_choices),
        "value": About(label="Code", offers=_classes, unset="none"),
        "query": About(label="The lines of", unset="no query", fold=FRONT),
        "drop": About(label="Drop them", fold=FRONT),
        "clear": About(label="Take their codes off", fold=FRONT),
        "lost": About(label="Only lost codes", applies=given("clear")),
        "keep": About(label="Keep other codes"),
        "replace": About(label="Replace other codes", consent="replacing"),
    }
    | folded("One line", **dict.fromkeys(("document", "start", "end", "match"), About()))
    | folded("From a file", **dict.fromkeys(("file", "column", "sheet", "encoding"), About()))
)
def code(
    study: Study,
    corpus: CorpusName,
    scheme: str,
    value: str | None = None,
    *,
    query: str | None = None,
    drop: bool = False,
    clear: bool = False,
    lost: bool = False,
    picking: Picking,
    line: OneLine,
    source: CodedFile,
    keep: bool = False,
    replace: bool = False,
) -> Result:
    """Code or drop concordance lines: all those of a query, one, or those of a spreadsheet.

    A code stays with its words, so any query with the same hit has it. `undo` takes a change back.

    Args:
        scheme: What is being coded, such as sense. A new one is made. After a comma, name further
            schemes whose dropped lines a query leaves out, or whose columns a file has.
        value: The code.
        query: Code the lines that `kwic` shows for this query and these options.
        drop: Drop the lines. They are left out wherever this scheme is named.
        clear: Take their codes off, which brings dropped lines back. Without a query or a line,
            clear the whole scheme.
        lost: With --clear, only the codes whose words have been edited away.
        keep: Pass over the lines that have another code.
        replace: Replace the codes that lines have already.

    Example:
        workbench copy tweets coded-tweets --sample 500
        workbench code coded-tweets sense verb --query like --only 'L1 in (i, you)'
    """
    selection = select_for_lines(study, corpus, picking.where)
    if not (schemes := scheme_names(selection, scheme)):
        raise WorkbenchError("The scheme needs a name.", "Give one such as sense.")
    value = DROPPED if drop and not value else value
    _check_options(study.current, picking)
    on_clash: OnClash = "replace" if replace else "keep" if keep else "stop"
    if source.file:
        return _from_file(study, selection, schemes, source, on_clash)
    scheme, known = schemes[0], schemes_of(selection)
    given_code = None if clear else respelt(value or "", [DROPPED, *known.get(scheme, ())])
    # The log outlives an edit of the text, and so must not quote it.
    command = str(study.current.changed(match=None)).removeprefix("workbench ")
    if query is None and line.document is None:
        if scheme not in known:
            raise unknown("scheme", scheme, known)
        outcome = clear_codes(study.store, selection.corpus.id, scheme, command, only_lost=lost)
        matched = len(outcome.made)
    else:
        lines = (
            [_one_line(selection, line)]
            if query is None
            else _lines_of(study, selection, query, picking, schemes)
        )
        wanted, matched = {scheme: dict.fromkeys(lines, given_code)}, len(lines)
        outcome = _stored(study, selection, wanted, command, on_clash)
    summary = {"corpus": corpus, "scheme": scheme, "code": given_code, "matched": matched}
    return _result(study, summary, outcome, on_clash)


def _check_options(call: Call, picking: Picking) -> None:
    def named(*names: str) -> list[str]:
        return [call.feature.options[name].flag for name in names if name in call.arguments]

    targets, what = named("query", "document", "file"), named("value", "drop", "clear", "file")
    if len(what) != 1 or ("value" in call.arguments and not call.value("value").strip()):
        raise WorkbenchError("code needs one of a VALUE, --drop, --clear and --file.", "Give one.")
    if len(targets) > 1 or not (targets or call.value("clear")):
        raise WorkbenchError(
            "code needs one way to name its lines.",
            "Give --query; or --document, --start and --end; or --file.",
        )
    if call.value("keep") and call.value("replace"):
        raise WorkbenchError("--keep and --replace are opposites.", "Give one of the two.")
    needs = {
        "--query": named(*vars(picking)),
        "--document": named("start", "end", "match"),
        "--file": named("column", "sheet", "encoding"),
    }
    for target, flags in needs.items():
        if flags and target not in targets:
            raise WorkbenchError(f"{flags[0]} applies only with {target}.", "Leave it out.")
    if call.value("lost") and targets:
        raise WorkbenchError("--lost applies only to clearing a whole scheme.", "Leave it out.")


def _one_line(selection: Selection, line: OneLine) -> Line:
    document, start, end = line.document or 0, line.start, line.end
    remedy = "`kwic --scheme` and exports give each line's document, start and end."
    if start is None or end is None:
        raise WorkbenchError("--document needs --start and --end.", remedy)
    if document not in selection.document_ids:
        raise WorkbenchError(f"{selection.corpus.name!r} has no document {document}.", remedy)
    placed = place_documents(selection, [document])[document]
    if start > end or not (np.any(placed.starts == start) and np.any(placed.ends == end)):
        raise WorkbenchError(f"No words of document {document} run from {start} to {end}.", remedy)
    if line.match is not None and (words := placed.text[start:end]).split() != line.match.split():
        raise WorkbenchError(
            f"Document {document} has {words[:60]!r} there, and not {line.match!r}.",
            "If its text has been edited, search again.",
        )
    return document, start, end


def _lines_of(
    study: Study, selection: Selection, query: str, picking: Picking, schemes: Sequence[str]
) -> list[Line]:
    lines = pick(study, selection, query, picking, ",".join(schemes)).lines
    if not len(lines):
        raise WorkbenchError(
            "No line has all that was asked for, so nothing was coded.",
            f"Try it with `kwic {shlex.quote(selection.corpus.name)}` first. Lines that were "
            "dropped are left out unless you add --dropped.",
        )
    starts, ends = lines.offsets
    return list(zip(lines.documents.tolist(), starts.tolist(), ends.tolist(), strict=True))


def _stored(
    study: Study,
    selection: Selection,
    wanted: Mapping[str, Mapping[Line, str | None]],
    command: str,
    on_clash: OnClash,
) -> Outcome:
    outcome = set_codes(study.store, selection.corpus, wanted, command, on_clash)
    if outcome.clashes and on_clash == "stop":
        scheme, (document, start, _), before, after = outcome.clashes[0]
        raise ChoiceError(
            f"This would change the code of {quantity(len(outcome.clashes), 'line')}, such as "
            f"the {scheme} at {start} in document {document} from {before!r} to {after!r}. "
            "Nothing was stored.",
            {"replace": "take the new codes", "keep": "code only the lines that have none"},
        )
    return outcome


def _from_file(
    study: Study, selection: Selection, schemes: list[str], source: CodedFile, on_clash: OnClash
) -> Result:
    from workbench.ingest.joining.coded_sheet import read_coded_sheet
    from workbench_storage.formats.options import ReadOptions
    from workbench_storage.formats.sheets import open_sheet

    assert source.file is not None
    options = ReadOptions(sheet=source.sheet, encoding=source.encoding, verbatim=True)
    with ExitStack() as stack:
        sheet = open_sheet(source.file, options, stack)
        found = read_coded_sheet(selection, sheet, schemes, source.column, study.progress)
    outcome = _stored(study, selection, found.wanted, study.command, on_clash)
    summary = {"corpus": selection.corpus.name, "scheme": ",".join(schemes)}
    counts = {"matched": found.matched, "unmatched": len(found.unmatched), "empty": found.empty}
    result = _result(study, summary | counts, outcome, on_clash)
    return Result(
        result.summary,
        [ResultColumn.of(name) for name in _REPORT],
        Rows.of(found.report(outcome, is_replacing=on_clash == "replace")),
        "The rows that did not match come first, and then those that differ from the store.",
        [*sheet.layout.notices, *found.notices],
        headline=f"{quantity(found.matched, 'row')} matched, {len(found.unmatched):,} unmatched; "
        f"{quantity(len(outcome.made), 'code')} changed",
        empty="The store has all these codes already.",
        formats=dict.fromkeys(("line", "start", "end", "change"), UNGROUPED),
        actions=result.actions,
    )


def _result(
    study: Study, summary: Mapping[str, object], outcome: Outcome, on_clash: OnClash
) -> Result:
    corpus, clashes = summary["corpus"], len(outcome.clashes)
    counts = {"changed": len(outcome.made), "replaced": clashes * (on_clash == "replace")}
    counts["kept"] = clashes - counts["replaced"]
    actions = [Action(None, "the corpus's codes", Call(codes, corpus=corpus))]
    if outcome.change:
        actions.append(Action(Key.UNDO, "undo", Call(undo, corpus=corpus, change=outcome.change)))
    return Result(
        {**summary, **counts, "change": outcome.change},
        headline=f"{quantity(len(outcome.made), 'line')} changed",
        formats={"change": UNGROUPED},
        actions=actions,
    )
