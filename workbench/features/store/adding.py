"""The work of `add`, kept apart so that listing the commands does not import every reader."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from workbench.corpus.editions import is_outdated
from workbench.corpus.loading import load_bundled, open_corpus
from workbench.corpus.study import Study
from workbench.features.contents import numbered_name
from workbench.features.store.load_summary import load_result
from workbench.garbage import collecting_seldom
from workbench.ingest.erasing import erase_deleted_text, models_notice
from workbench.ingest.filters import RowFilter
from workbench.ingest.inputs import list_files, place_of
from workbench.ingest.joining.folder_sheets import join_sheet
from workbench.ingest.loader import Loader
from workbench.ingest.python_documents import as_file
from workbench.ingest.request import Request, Tally
from workbench.ingest.watch import files_of, watch
from workbench.results.result import Result
from workbench_analysis.text.language import ENGLISH
from workbench_data.corpora import BUNDLED
from workbench_data.errors import WorkbenchError
from workbench_storage import corpora
from workbench_storage.corpora import Corpus
from workbench_storage.formats.files import STDIN, File
from workbench_storage.formats.options import ReadOptions
from workbench_storage.layers import read_makers


def add_bundled(study: Study, name: str, tokenizer: str | None, request: Request) -> Result:
    plain = Request(ReadOptions(), RowFilter(), {}, request.mode, yes=request.yes)
    if request not in (plain, replace(plain, language=ENGLISH)):
        raise WorkbenchError(
            "A bundled corpus is loaded whole, and only its tokenizer can be chosen.",
            "To work on part of it, give --where to the command that analyses it.",
        )
    tally = Tally()
    loaded = corpora.find_corpus(study.store, name)
    if loaded and request.mode == "replace" and is_outdated(study.store, loaded):
        tally.notices[_move_aside(study, loaded, yes=request.yes)] = None
        tokenizer = tokenizer or loaded.tokenizer
    tally.counts["added"] = load_bundled(study.store, BUNDLED[name], study.progress, tokenizer)
    return load_result(study.store, study.corpus(name), tally)


def _move_aside(study: Study, earlier: Corpus, *, yes: bool) -> str:
    """Free a bundled corpus's name, and say so. Work on the earlier text would not fit the new."""
    name, taken = f"{earlier.name}-old", study.names("corpus")
    name = numbered_name(name, taken) if name in taken else name
    stays = f"The earlier text stays as {name!r}, with its notes, labels and models."
    study.confirm(f"{stays} Load the new text as {earlier.name!r}?", yes=yes)
    with study.store.sole_writer(study.progress):
        corpora.rename_corpus(study.store, earlier.id, name)
    return f"{stays} `remove {name}` frees its room."


def add_files(
    study: Study, name: str, tokenizer: str | None, paths: Sequence[Path], request: Request
) -> Result:
    tally, own = Tally(), files_of(study.store.path)

    def load(present: Sequence[Path]) -> int:
        with collecting_seldom(), ExitStack() as stack:
            listing = list_files(study, name, present, request.options, stack)
            tally.passed_over |= dict.fromkeys(listing.passed_over)
            files = [file for file in listing.files if file.path not in own]
            _load(study, name, tokenizer, files, present, request, tally)
            for sheet, column in listing.sheets:
                tally.notices |= dict.fromkeys(join_sheet(study, name, sheet, column, request))
        return tally.counts["added"]

    if not request.watch:
        load(paths)
    elif not all(path.is_file() or path.is_dir() for path in paths):
        raise WorkbenchError("--watch follows files and folders that exist.", "Check the path.")
    else:
        with suppress(KeyboardInterrupt):
            watch(paths, load, study.progress, store=study.store.path)
    return load_result(study.store, study.corpus(name), tally)


def add_documents(
    study: Study, name: str, tokenizer: str | None, documents: object, request: Request
) -> Result:
    tally = Tally()
    options = replace(request.options, input_format="jsonl", encoding="utf-8")
    _load(
        study, name, tokenizer, [as_file(documents)], [], replace(request, options=options), tally
    )
    return load_result(study.store, study.corpus(name), tally)


def _load(
    study: Study,
    name: str,
    tokenizer: str | None,
    files: Sequence[File],
    paths: Sequence[Path],
    request: Request,
    tally: Tally,
) -> None:
    store = study.store
    with store.sole_writer(study.progress):
        is_new = corpora.find_corpus(store, name) is None
        corpus = open_corpus(store, name, tokenizer, request.language)
        try:
            places = [place_of(path) for path in paths if str(path) != STDIN]
            Loader(study, name, request, tally).load(files, places)
            tally.notices |= dict.fromkeys(erase_deleted_text(store, study.progress))
            if tally.counts["deleted"]:
                tally.notices |= dict.fromkeys(models_notice(store, name, is_whole=False))
            if read_makers(store, corpus.id):
                from workbench.features.tagging.growing import annotate_new_text

                _, notices = annotate_new_text(study, name, may_ask=not request.watch)
                tally.notices |= dict.fromkeys(notices)
            if not request.watch:
                _check_something_was_found(paths, tally, is_new=is_new)
        except WorkbenchError as error:
            stored = study.corpus(name).documents - corpus.documents
            if is_new and not stored:
                corpora.remove_corpus(store, corpus.id)
            if stored <= 0:
                raise
            kept = f"The {stored:,} documents that this load stored stay, and will not be doubled."
            raise WorkbenchError(error.message, f"{error.hint} {kept}") from error


def _check_something_was_found(paths: Sequence[Path], tally: Tally, *, is_new: bool) -> None:
    counts = tally.counts
    if counts["added"] or not is_new:
        return
    if counts["filtered_out"]:
        raise WorkbenchError(
            f"None of the {counts['filtered_out']:,} rows passes the filter.",
            "`preview` shows the rows and their fields.",
        )
    if not paths:
        raise WorkbenchError(
            "There is no text in the documents.",
            "If they are not empty, name its column with --text.",
        )
    named = "standard input" if str(paths[0]) == STDIN else str(paths[0])
    if len(paths) > 1:
        named += " or the other paths"
    raise WorkbenchError(
        f"There is no text in {named}.",
        "If it is not empty, name the column with --text, or the format with --input-format.",
    )
