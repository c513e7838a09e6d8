"""`copy`: a corpus's text as a new corpus, perhaps in other documents or other tokens."""

from itertools import islice
from typing import Annotated

from workbench.commands.about import About, described
from workbench.commands.effects import CORPUS, Loads, effects
from workbench.commands.options import DEFAULT_SEED, CorpusName, Positive, Seed, Where
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import chosen_tokenizer, rules_notices
from workbench.features.store.add import check_name
from workbench.features.store.forms import ALL_ASIDES, COPY_FORM
from workbench.results.result import Result
from workbench_analysis.text.language import Language, language_named
from workbench_analysis.text.tokenizers import TokenizerName
from workbench_storage import corpora
from workbench_storage.encodings import copy_encoded
from workbench_storage.label_counts import label_counts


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
    each: str | None = None,
    words: Positive | None = None,
    asides: Annotated[str | None, About(alone=ALL_ASIDES)] = None,
    sample: Positive | None = None,
    seed: Seed = DEFAULT_SEED,
) -> Result:
    """Copy a corpus or part of one, perhaps in pieces or in other tokens.

    Texts, labels, fields, their origins, regions, codes and vectors are copied; tags, marks and
    notes are not. Pieces get the fields piece_of and piece. The same command again finishes an
    interrupted copy.

    Args:
        name: What to call the copy.
        tokenizer: How to cut it into tokens. Default: as the original is.
        token_pattern: A regular expression whose matches are the tokens.
        language: The copy's language, such as fr, de or zh. Default: the original's.
        each: Make a document of each region of this kind, such as chapter or scene; or, given
            speaker, of all that each one says in a document.
        words: Make a document of every so many words. The last of a document or region is shorter.
        asides: Count asides as text: all, or those of some kinds, such as stage,speaker.
        sample: Only this many documents or pieces, drawn at random.

    Example:
        workbench copy tweets happy-tweets --where label=pos --tokenizer tweet
        workbench copy austen chapters --each chapter --where title=Persuasion
    """
    from workbench.corpus.carried_codes import CarriedCodes
    from workbench.corpus.loading import load_documents, open_corpus
    from workbench.features.store.originals import Wanted, find_originals
    from workbench_storage.sources import sole_source

    check_name(name)
    store = study.store
    cutter = chosen_tokenizer(tokenizer, token_pattern)
    rules = language_named(language) if language else None
    with store.sole_writer(study.progress):
        originals = find_originals(study, corpus, Wanted(where, each, words, asides, sample, seed))
        is_done = originals.is_copied_as(store, name)
        made = open_corpus(store, name, cutter or originals.tokenizer, rules or originals.language)
        source_id, loaded = sole_source(store, made.id, originals.origin, originals.state)
        codes, original = CarriedCodes(), corpora.find_corpus(store, corpus)
        # The codes are stored last, so an interrupted copy may have every document and lack them.
        is_done &= bool(made.revisions.codes or not (original and original.revisions.codes))
        missing = () if is_done else islice(codes.taken_from(originals.numbered()), loaded, None)
        added = load_documents(store, made, ((source_id, each) for each in missing), study.progress)
        made = study.corpus(name)
        if added or not made.revisions.codes:  # Or codes that were taken off would come back.
            codes.store(Selection(store, study.cache, made))
    if original:
        copy_encoded(store, original.id, made.id)
    summary = {"corpus": name, "added": added, "documents": made.documents, "tokens": made.tokens}
    summary |= {"labels": label_counts(store, made.id), "tokenizer": made.tokenizer}
    summary |= {"language": made.language}
    notices = [*originals.notices, *rules_notices(made.tokenizer, Language(made.language))]
    if codes.has_cut_any:
        notices.append("Lines whose words the copy has parted are without their codes there.")
    return Result(summary, notices=notices)
