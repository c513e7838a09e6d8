"""`retokenize`: cutting a stored corpus into tokens again, in place."""

import shlex

from workbench.commands.about import described
from workbench.commands.effects import CORPUS, Destroys, effects
from workbench.commands.options import CorpusName, Yes
from workbench.corpus.selection import Selection, language_of
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import chosen_tokenizer, rules_notices
from workbench.features.store.forms import TOKENS_FORM
from workbench.results.result import Result
from workbench_analysis.text.language import language_named
from workbench_analysis.text.tokenizers import TokenizerName, get_tokenizer, tokenizer_for
from workbench_data.errors import WorkbenchError
from workbench_storage import corpora, models
from workbench_storage.corpora import Corpus


@effects(Destroys(CORPUS, "corpus", loss="replaces the tokens and tags of a corpus"))
@described(TOKENS_FORM)
def retokenize(
    study: Study,
    corpus: CorpusName,
    *,
    tokenizer: TokenizerName | None = None,
    token_pattern: str | None = None,
    language: str | None = None,
    yes: Yes = False,
) -> Result:
    """Cut a corpus into tokens again, by today's rules, or by another tokenizer or language.

    Its documents keep their numbers, notes, corrections and parts in splits, and those that came
    with tokens of their own keep them. Tags from `tag-corpus` or spaCy go, and its models become
    stale. If it is interrupted, the corpus has all its old tokens or all its new ones.

    Args:
        tokenizer: How to cut it. Default: the tokenizer that it has.
        token_pattern: A regular expression whose matches are the tokens.
        language: Its language, such as fr, de or zh. Default: the one that it has.
        yes: Drop its tags without asking.

    Example:
        workbench copy tweets some-tweets --sample 500
        workbench retokenize some-tweets --tokenizer tweet
    """
    from workbench.corpus.languages import todays_language
    from workbench.corpus.loading import cut_again
    from workbench.corpus.stored_counts import bring_counts_up_to_date
    from workbench.ingest.erasing import erase_deleted_text
    from workbench_storage.retokenising import would_lose_layers

    store, chosen = study.store, chosen_tokenizer(tokenizer, token_pattern)
    with store.sole_writer(study.progress):
        # A half-loaded bundled corpus cannot be finished until it has been cut again.
        before = corpora.find_corpus(store, corpus) or study.corpus(corpus)
        whole = Selection(store, study.cache, before)
        rules = language_named(language) if language else todays_language(whole)
        name = get_tokenizer(tokenizer_for(chosen or before.tokenizer, rules), rules).name
        if chosen or rules == language_of(before):
            _check_has_text_to_cut(before)
        is_due = name != before.tokenizer or rules != language_of(before)
        if is_due:
            if would_lose_layers(store, before.id):
                study.confirm(
                    f"Cut {corpus!r} again, and drop the tags that it was given?", yes=yes
                )
            # Deleted words must leave the models while the vocabulary still says which they are.
            notices = erase_deleted_text(store, study.progress)
            cut_again(store, before, name, rules, study.progress)
            notices += _stale_notice(study, corpus) + rules_notices(name, rules)
        else:
            notices = [f"{corpus!r} is cut this way already."]
        bring_counts_up_to_date(store, corpus, study.progress)
    after = study.corpus(corpus)
    summary = {
        "corpus": corpus,
        "tokenizer": after.tokenizer,
        "language": after.language,
        "documents": after.documents,
        "changed": before.documents - before.given_documents if is_due else 0,
        "tokens": after.tokens,
        "tokens_before": before.tokens,
    }
    return Result(summary, notices=notices)


def _check_has_text_to_cut(corpus: Corpus) -> None:
    if 0 < corpus.documents == corpus.given_documents:
        raise WorkbenchError(
            f"Every document of {corpus.name!r} came with tokens of its own, and keeps them.",
            f"`copy {shlex.quote(corpus.name)} NAME` makes a corpus that a tokenizer cuts.",
        )


def _stale_notice(study: Study, corpus: str) -> list[str]:
    names = ", ".join(each.name for each in models.all_models(study.store) if each.corpus == corpus)
    if not names:
        return []
    return [f"These models still cut text as before: {names}. `refresh` remakes them."]
