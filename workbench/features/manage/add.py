"""`add`: load files, folders or a bundled corpus."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from workbench.features.manage.businesses import BusinessJoin
from workbench.features.manage.filters import RowFilter
from workbench.features.manage.inputs import list_files, usual_paths
from workbench.features.manage.intake import Intake, Request, Tally
from workbench.features.manage.summary import load_result
from workbench.features.manage.watching import watch as follow
from workbench.features.options import CorpusName
from workbench.loading import load_bundled, open_corpus
from workbench.results import Result
from workbench.study import Study
from workbench_analysis.text.tokenizers import PATTERN_PREFIX, TokenizerName
from workbench_data.corpora import BUNDLED
from workbench_data.errors import WorkbenchError
from workbench_storage import corpora
from workbench_storage.reading import ReadOptions
from workbench_storage.reading.files import STDIN


def add(
    study: Study,
    corpus: CorpusName,
    path: Sequence[Path] = (),
    *,
    options: ReadOptions,
    tokenizer: TokenizerName | None = None,
    token_pattern: str | None = None,
    rows: RowFilter,
    join: BusinessJoin,
    replace: bool = False,
    watch: bool = False,
    yes: bool = False,
) -> Result:
    """Load files, folders or a bundled corpus.

    Reads plain text, CSV, TSV, JSON, JSON Lines, xlsx, Parquet, CoNLL-U, word/TAG, fastText and
    Twitter's JSON, also inside gz, bz2, xz, zip and tar. Only rows that the corpus lacks are
    added, so the same command picks up a grown file or an interrupted load.

    Args:
        corpus: The corpus to add to. It is made if it is new.
        path: Files, folders or archives; - is standard input. A bundled corpus needs none.
        tokenizer: How a new corpus is cut into tokens. A corpus keeps its first tokenizer.
        token_pattern: A regular expression whose matches are the tokens.
        replace: Put an edited file, or one read another way, in place of what it brought before.
        watch: Go on adding as the files grow, until ctrl+c.
        yes: Let NLTK download twitter-samples without asking.

    Example:
        workbench add austen
    """
    if tokenizer and token_pattern is not None:
        raise WorkbenchError("--tokenizer and --token-pattern exclude each other.", "Give one.")
    cutter = tokenizer if token_pattern is None else PATTERN_PREFIX + token_pattern
    request = Request(options, rows, join.as_json(), replace, whole_lines=watch)
    tally = Tally()
    if corpus in BUNDLED:
        _check_bundled(corpus, path, request)
        tally.counts["added"] = load_bundled(study.store, BUNDLED[corpus], study.progress, cutter)
        return load_result(study.store, study.corpus(corpus), tally)

    check_name(corpus)
    paths = path or usual_paths(study, corpus, yes=yes)

    def load() -> int:
        _load(study, corpus, cutter, paths, request, tally)
        return tally.counts["added"]

    if not watch:
        load()
    elif any(str(path) == STDIN or not (path.is_file() or path.is_dir()) for path in paths):
        raise WorkbenchError("--watch follows files and folders that exist.", "Check the path.")
    else:
        with suppress(KeyboardInterrupt):
            follow(paths, load, study.progress)
    return load_result(study.store, study.corpus(corpus), tally)


def check_name(name: str) -> None:
    """Refuse a name for a user's corpus that would mislead."""
    if name in BUNDLED:
        raise WorkbenchError(
            f"{name!r} is a bundled corpus, and your text would be mixed up with it.",
            f"Choose another name, such as my-{name}.",
        )
    if not name.strip() or not name.isprintable() or "/" in name:
        raise WorkbenchError(
            f"{name!r} cannot name a corpus.", "Give the name before any path: `add NAME PATH`."
        )


def _check_bundled(name: str, paths: Sequence[Path], request: Request) -> None:
    if paths:
        check_name(name)
    if request != Request(ReadOptions(), RowFilter(), {}, request.replace):
        raise WorkbenchError(
            "A bundled corpus is loaded whole, and only its tokenizer can be chosen.",
            "To work on part of it, give --where to the command that analyses it.",
        )


def _load(
    study: Study,
    name: str,
    tokenizer: str | None,
    paths: Sequence[Path],
    request: Request,
    tally: Tally,
) -> None:
    store = study.store
    with ExitStack() as stack:
        listing = list_files(name, paths, request.options, stack)
        tally.passed_over |= dict.fromkeys(listing.passed_over)
        # A store may lie in the folder being added, with its journal and lock beside it.
        files = [file for file in listing.files if not file.path.startswith(str(store.path))]
        stack.enter_context(store.sole_writer(study.progress))
        is_new = corpora.find_corpus(store, name) is None
        corpus = open_corpus(store, name, tokenizer)
        try:
            Intake(store, corpus, request, tally, study.progress).load(files)
            if not request.whole_lines:
                _check_something_was_found(paths, tally, is_new=is_new)
        except WorkbenchError:
            if is_new and not study.corpus(name).documents:
                corpora.remove_corpus(store, corpus.id)
            raise


def _check_something_was_found(paths: Sequence[Path], tally: Tally, *, is_new: bool) -> None:
    counts = tally.counts
    if counts["added"] or not is_new:
        return
    if counts["filtered_out"]:
        raise WorkbenchError(
            f"None of the {counts['filtered_out']:,} rows passes the filter.",
            "`preview` shows the rows and their fields.",
        )
    named = "standard input" if str(paths[0]) == STDIN else str(paths[0])
    raise WorkbenchError(
        f"There is no text in {named}{' or the other paths' * (len(paths) > 1)}.",
        "If it is not empty, name the column with --text, or the format with --input-format.",
    )
