"""`copy`: the same documents as a new corpus, which may be cut into tokens another way."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from workbench.commands.about import described
from workbench.commands.effects import CORPUS, Loads, effects
from workbench.commands.options import DEFAULT_SEED, CorpusName, Positive, Seed, Where
from workbench.corpus.editions import is_outdated
from workbench.corpus.schemes import labelled_fields, stored_scheme
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import chosen_tokenizer, rules_notices
from workbench.features.store.add import check_name
from workbench.features.store.forms import COPY_FORM
from workbench.results.result import Result
from workbench_analysis.arrays import Ints
from workbench_analysis.text.language import Language, language_named
from workbench_analysis.text.tokenizers import TokenizerName
from workbench_data.corpora import BUNDLED
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_data.origins import is_origin_field
from workbench_storage import corpora, documents
from workbench_storage.encodings import copy_encoded
from workbench_storage.regions import read_regions
from workbench_storage.revisions import EVERYTHING
from workbench_storage.store import Store

_AT_A_TIME = 500


@effects(Loads(CORPUS, "name"))
@described(COPY_FORM)
def copy(
    study: Study,
    corpus: CorpusName,
    name: str,
    *,
    tokenizer: TokenizerName | None = None,
    token_pattern: str | None = None,
    language: str | None = None,
    where: Where = None,
    sample: Positive | None = None,
    seed: Seed = DEFAULT_SEED,
) -> Result:
    """Copy a corpus, or part of one, perhaps with another tokenizer or language.

    Texts, labels, fields, their origins, regions and vectors are copied; tags, marks and notes are
    not. The same command again finishes an interrupted copy.

    Args:
        name: What to call the copy.
        tokenizer: How to cut it into tokens. Default: as the original is.
        token_pattern: A regular expression whose matches are the tokens.
        language: The copy's language, such as fr, de or zh. Default: the original's.
        sample: Only this many documents, drawn at random.

    Example:
        workbench copy tweets happy-tweets --where label=pos --tokenizer tweet
    """
    from workbench.corpus.languages import todays_language
    from workbench.corpus.loading import load_documents, open_corpus
    from workbench_storage.sources import SourceState, read_sources, sole_source

    check_name(name)
    store = study.store
    cutter = chosen_tokenizer(tokenizer, token_pattern)
    label_fields: list[str] = []
    notices: list[str] = []
    rules = language_named(language) if language else None
    with store.sole_writer(study.progress):
        if not (where or sample) and _is_as_shipped(store, corpus):
            origin, total = f"copy:{corpus}", BUNDLED[corpus].size
            originals = _untagged(BUNDLED[corpus].documents())
        else:
            selection = study.select(corpus, where)
            revision = selection.corpus.revisions.last_change(EVERYTHING)
            origin = f"copy:{corpus}@{revision} {where or ''}".rstrip()
            ids = selection.document_ids
            if sample and sample < len(ids):
                ids = np.sort(np.random.default_rng(seed).choice(ids, sample, replace=False))
                origin += f" sample {sample}, seed {seed}"
            total, originals = len(ids), _stored(store, ids)
            cutter = cutter or selection.corpus.tokenizer
            rules = rules or todays_language(selection)
            notices = _lost_draws(selection)
            files = read_sources(store, selection.corpus.id)
            label_fields = sorted({name for file in files for name in file.state.label_fields})
        taken = corpora.find_corpus(store, name)
        if taken and [source.path for source in read_sources(store, taken.id)] != [origin]:
            raise WorkbenchError(
                f"There is already a corpus named {name!r}, and it is not a copy of this as it is.",
                "Choose another name, or `remove` that corpus.",
            )
        made = open_corpus(store, name, cutter, rules)
        source_id, loaded = sole_source(
            store, made.id, origin, SourceState(label_fields=label_fields)
        )

        def missing() -> Iterator[tuple[int, Document]]:
            for done, document in enumerate(islice(originals, loaded, None), loaded):
                study.progress(f"Copying {corpus}", done, total)
                yield source_id, document

        added = load_documents(store, made, missing() if loaded < total else (), study.progress)
    made = study.corpus(name)
    if original := corpora.find_corpus(store, corpus):
        copy_encoded(store, original.id, made.id)
    summary = {"corpus": name, "added": added, "documents": made.documents, "tokens": made.tokens}
    summary |= {"labels": documents.label_counts(store, made.id), "tokenizer": made.tokenizer}
    summary |= {"language": made.language}
    notices += rules_notices(made.tokenizer, Language(made.language))
    return Result(summary, notices=notices)


def _lost_draws(selection: Selection) -> list[str]:
    return [
        f"The copy does not know which labels of {field!r} were drawn at random. The others are "
        "the hardest, so a test there understates a model."
        for field in labelled_fields(selection)
        if stored_scheme(selection, field).seed is not None
    ]


def _is_as_shipped(store: Store, name: str) -> bool:
    """Whether it is a bundled corpus with no value changed, which need not even be loaded."""
    if name not in BUNDLED or (loaded := corpora.find_corpus(store, name)) is None:
        return name in BUNDLED
    return not (
        is_outdated(store, loaded)
        or loaded.revisions.fields
        or any(map(is_origin_field, loaded.fields))
    )


def _untagged(shipped: Iterator[Document]) -> Iterator[Document]:
    for document in shipped:
        document.tagged = None
        yield document


def _stored(store: Store, ids: Ints) -> Iterator[Document]:
    for start in range(0, len(ids), _AT_A_TIME):
        batch = ids[start : start + _AT_A_TIME]
        found = documents.read_documents(store, batch)
        marked = read_regions(store, batch.tolist())
        for position, each in enumerate(map(found.__getitem__, batch.tolist()), start):
            known = each.label, each.date, each.split, each.key, each.fields
            yield Document(each.text, *known, position=position, regions=marked.get(each.id, ()))
