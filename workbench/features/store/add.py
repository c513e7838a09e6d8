"""`add`: load files, folders or a bundled corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from workbench.commands.about import described
from workbench.commands.effects import CORPUS, Destroys, Loads, NeverEnds, effects
from workbench.commands.options import CorpusName, LanguageCode, Replace, YesToAll
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import chosen_tokenizer
from workbench.features.store.forms import ADD_FORM
from workbench.ingest.filters import RowFilter
from workbench.ingest.joining.businesses import BusinessJoin
from workbench.results.result import Result
from workbench_analysis.text.language import language_named
from workbench_analysis.text.tokenizers import TokenizerName
from workbench_data.corpora import BUNDLED
from workbench_data.errors import WorkbenchError
from workbench_storage.formats.options import ReadOptions

Documents = Annotated[
    object, About(python_only="Iterable[str | Mapping[str, Any] | tuple[Any, ...]] | DataFrame")
]


@effects(
    Loads(CORPUS, "corpus"),
    Destroys(CORPUS, "corpus", when="replace", loss="replaces part of the corpus {corpus!r}"),
    NeverEnds(when="watch"),
)
@described(ADD_FORM)
def add(
    study: Study,
    corpus: CorpusName,
    path: Sequence[Path] = (),
    *,
    documents: Documents = None,
    options: ReadOptions,
    tokenizer: TokenizerName | None = None,
    token_pattern: str | None = None,
    language: LanguageCode = None,
    rows: RowFilter,
    join: BusinessJoin,
    replace: Replace = False,
    merge: bool = False,
    as_new: bool = False,
    label_case: bool = False,
    watch: bool = False,
    yes: YesToAll = False,
) -> Result:
    """Load files, folders or a bundled corpus.

    Reads text, tables, JSON, Word, PDF, HTML, EPUB, XML, subtitles, chats, mail and annotated
    text, also inside archives. Only rows that the corpus lacks are added, so files may overlap,
    and the same command picks up a grown file or an interrupted load.

    Args:
        corpus: The corpus to add to. It is made if it is new.
        path: Files, folders or archives; - is standard input. A bundled corpus needs none.
        documents: In place of a path: strings, dicts or a DataFrame, read as a table's rows are.
        tokenizer: How a new corpus is cut into tokens. `retokenize` changes it later.
        token_pattern: A regular expression whose matches are the tokens.
        replace: Make the corpus follow edited files and folders: update and delete as they have.
            For a bundled corpus, take its new text, and keep the earlier one as NAME-old.
        merge: Add what is new in edited files, and keep all that the corpus has.
        as_new: Take files as other files altogether. Only its id then makes a row a known one.
        label_case: Keep apart labels that differ only in letter case or spacing.
        watch: Go on adding as the files grow, until ctrl+c.
        yes: Replace, or let NLTK download twitter-samples, without asking.

    Example:
        workbench add austen
    """
    from workbench.features.store.adding import add_bundled, add_documents, add_files
    from workbench.ingest.inputs import usual_paths
    from workbench.ingest.request import Mode, Request

    switches: dict[Mode, bool] = {"replace": replace, "merge": merge, "as-new": as_new}
    mode, *others = [name for name, is_on in switches.items() if is_on] or ["stop"]
    if others:
        raise WorkbenchError(f"--{mode} and --{others[0]} exclude each other.", "Give one.")
    cutter = chosen_tokenizer(tokenizer, token_pattern)
    rules = language_named(language) if language else None
    request = Request(options, rows, join.as_json(), mode, watch, label_case, yes, rules)
    if documents is not None:
        if path or watch:
            raise WorkbenchError(
                "There are both documents and files to add.", "Leave out PATH and --watch."
            )
        check_name(corpus)
        return add_documents(study, corpus, cutter, documents, request)
    if corpus in BUNDLED and not path:
        return add_bundled(study, corpus, cutter, request)
    check_name(corpus)
    paths = path or usual_paths(study, corpus, yes=yes)
    return add_files(study, corpus, cutter, paths, request)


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
