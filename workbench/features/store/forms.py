"""How the forms of the commands that load and manage corpora name and group their options."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice

from workbench.commands.about import FRONT, MORE, About, Choice, described, folded, given
from workbench.commands.call import Call
from workbench.commands.effects import CORPUS
from workbench.commands.options import TOKENIZERS
from workbench.corpus.study import Study
from workbench.features.store.preview import FileColumns, column_choices, preview
from workbench.results.tables import quantity
from workbench_storage.formats.options import ReadOptions
from workbench_storage.models import all_models
from workbench_storage.sources import read_sources

ALL_ASIDES = "all"

_RECOGNISED = "recognised"
_FORMATS = (
    Choice("text", "plain text", ".txt"),
    Choice("csv", "CSV"),
    Choice("tsv", "TSV"),
    Choice("xlsx", "Excel", "a spreadsheet"),
    Choice("docx", "Word"),
    Choice("pdf", "PDF"),
    Choice("html", "HTML", "web pages"),
    Choice("epub", "EPUB", "e-books"),
    Choice("mail", meaning="email, as mbox or .eml"),
    Choice("conllu", "CoNLL-U", "a treebank"),
    Choice("subtitles", meaning="SRT or VTT"),
)


def _file_columns(study: Study, call: Call) -> dict[str, str]:
    """Those of the files given so far, with their first values. Standard input is left unread."""
    paths = call.value("path")
    if paths and all(path.is_file() for path in paths):
        known = ("input_format", "encoding", "delimiter", "header", "sheet")
        options = ReadOptions(**{name: call.value(name) for name in known})
        if isinstance(view := preview(study, paths[:1], options=options).view, FileColumns):
            return view.examples
    return {}


def _column(role: str, label: str) -> About:
    def offers(study: Study, call: Call) -> Iterator[Choice]:
        for name, meaning in column_choices(role, _file_columns(study, call)).items():
            yield Choice(name, meaning=meaning)

    return About(label=label, unset=_RECOGNISED, offers=offers)


def _sheet_columns(_: Study, call: Call) -> Iterator[Choice]:
    from workbench_storage.formats.files import find_files
    from workbench_storage.formats.sheets import Sheet

    if (file := call.value("file")) and file.is_file():
        known = ("encoding", "delimiter", "header", "sheet")
        options = ReadOptions(**{name: call.value(name) for name in known})
        with ExitStack() as stack:
            for found in islice(find_files(file, stack).files, 1):
                yield from map(Choice, Sheet(found, options).sample.names)


def _sources_of(option: str) -> Callable[[Study, Call], Iterator[Choice]]:
    def offers(study: Study, call: Call) -> Iterator[Choice]:
        for source in read_sources(study.store, study.corpus(call.value(option)).id):
            yield Choice(source.path)

    return offers


def _asides(study: Study, call: Call) -> Iterator[Choice]:
    if counts := study.select(call.value("corpus")).structure.asides:
        yield Choice(ALL_ASIDES)
        yield from (Choice(kind, meaning=quantity(n, "aside")) for kind, n in counts.items())


def _kinds_named(study: Study, call: Call) -> list[Choice]:
    models = (model for model in all_models(study.store) if model.name == call.value("name"))
    return [Choice(CORPUS), *(Choice(model.kind) for model in models)]


def _recognised(label: str = "", *offers: Choice) -> About:
    return About(label=label, unset=_RECOGNISED, offers=offers)


_TABLE = {
    "encoding": _recognised("", *map(Choice, ("utf-8", "cp1252", "latin-1", "utf-16"))),
    "delimiter": _recognised("Between columns", *map(Choice, (",", ";", "tab", "|"))),
    "header": _recognised("First row is names"),
    "sheet": _recognised(),
    "date_order": _recognised(
        "", Choice("dmy", "day first", "31/12/2024"), Choice("mdy", "month first", "12/31/2024")
    ),
}
TOKENS_FORM = {
    "tokenizer": About(offers=TOKENIZERS, applies=lambda call: not call.value("token_pattern")),
    "token_pattern": About(label="Or a token pattern", unset="none"),
    "language": About(takes="language"),
}
_READING_FORM = {
    **folded(
        FRONT,
        text=_column("text", "Text column"),
        label=_column("label", "Label from"),
        date=_column("date", "Date column"),
        unit=_recognised("A document is a"),
    ),
    **folded(
        "Labels",
        label_as=About(label="One label for all", unset="none"),
        label_separator=_recognised("Between labels"),
        class_names=_recognised(),
        labels_file=About(label="File of labels", unset="none"),
        split=_column("split", "Split column"),
        splits_file=About(label="File of splits", unset="none"),
    ),
    **folded(
        "Regions",
        region=About(label="Regions begin at", unset="headings, or as the file was read before"),
        aside=About(label="Set aside", unset="as the file marks it, or was read before"),
    ),
    **folded(
        "Reading",
        input_format=_recognised("Format", *_FORMATS),
        **_TABLE,
        id=_column("id", "Id column"),
        header_rows=_recognised("Rows of names"),
        quote=_recognised("Quotation mark"),
        quotes=_recognised("Cells are quoted"),
        keep_markup=About(label="Keep HTML tags", unset="as the corpus does"),
        verbatim=About(label="Cells as they are", unset="as the file was read before, or no"),
        skip_malformed=About(label="Skip broken rows"),
    ),
}
# The storage package knows nothing of forms.
described(_READING_FORM)(ReadOptions)

ADD_FORM = {
    "corpus": About(label="Into the corpus"),
    "path": About(label="Files or folders", unset="none, for a bundled corpus"),
    "label_case": About(label="Keep Pos and pos apart", fold="Labels"),
    **folded(
        "Tokens",
        **TOKENS_FORM
        | {"tokenizer": About(unset="the corpus's, or standard").over(TOKENS_FORM["tokenizer"])},
    ),
    **folded(
        "Some rows",
        where=About(label="Only where", unset="all rows"),
        min_per=About(label="Least for a value", unset="no limit"),
        max_per=About(label="Most for a value", unset="no limit"),
        sample=About(label="Random sample", unset="all rows"),
        seed=About(applies=given("sample")),
    ),
    **folded(
        "Changed files",
        replace=About(label="Follow their edits"),
        merge=About(label="Add only what is new"),
        as_new=About(label="Take as other files"),
        watch=About(label="Keep watching them"),
    ),
    **folded(
        MORE,
        business=About(label="File of businesses", unset="none"),
        business_field=About(label="Its fields", unset="nearly all", applies=given("business")),
    ),
}
JOIN_FORM = {
    "file": About(label="Spreadsheet"),
    **folded(
        FRONT,
        on=About(label="Match by", offers=_sheet_columns),
        column=About(label="Columns to join", unset="all", offers=_sheet_columns),
        label=About(label="Label from", unset=_RECOGNISED, offers=_sheet_columns),
        prefix=About(label="Before field names", unset="nothing"),
    ),
    **folded(
        "Reading",
        date=About(label="Date from", unset=_RECOGNISED, offers=_sheet_columns),
        label_separator=_recognised("Between labels"),
        **_TABLE,
    ),
    "replace": About(label="Replace their values"),
}
COPY_FORM = {
    "name": About(label="Name of the copy"),
    **folded("Tokens", **TOKENS_FORM),
    "each": About(label="A document of each", unset="document", takes="region"),
    "words": About(label="Words in a document", unset="all"),
    "asides": About(label="Count asides", unset="no", offers=_asides),
    "sample": About(label="Random sample", unset="all documents"),
    "seed": About(fold=FRONT, applies=given("sample")),
}
EXPORT_FORM = {
    "path": About(label="To the file", unset="none: only show them"),
    "raw": About(label="Leave formulas as is"),
    "overwrite": About(applies=given("path")),
}
REMOVE_FORM = {
    "source": About(label="Only the file", unset="the whole corpus", offers=_sources_of("corpus"))
}
RENAME_FORM = {
    "name": About(label="Rename"),
    "new_name": About(label="To"),
    "source": About(label="Only its file", unset="no", offers=_sources_of("name")),
    "kind": About(label="Which is a", unset="whatever has the name", offers=_kinds_named),
}
BACKUP_FORM = {"path": About(label="To the file")}
CHECK_FORM = {"corpus": About(unset="every corpus")}
SQL_FORM = {"query": About(label="SELECT statement", unset="none: list the tables")}
