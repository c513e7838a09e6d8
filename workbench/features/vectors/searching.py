"""Finding the documents that are like a document, or like some typed text."""

from typing import Annotated

from workbench.commands.about import About
from workbench.commands.options import CorpusName, TypedText, Where
from workbench.corpus.study import Study
from workbench.features.encoder_option import EncoderName
from workbench.features.vectors.by_meaning import ByMeaning
from workbench.features.vectors.by_words import ByWords
from workbench.models.kinds import DOCUMENT_SPACE
from workbench.results.result import Result
from workbench_data.errors import WorkbenchError

OptionalSpace = Annotated[
    str | None,
    About(
        "Use a space from `embed-documents`, not the default TF-IDF.",
        names=DOCUMENT_SPACE.family,
        label="Vectors",
        unset="TF-IDF of the corpus",
        applies=lambda call: not call.value("encoder"),
    ),
]


def similar_documents(
    study: Study,
    corpus: CorpusName,
    document: int,
    *,
    encoder: EncoderName = None,
    space: OptionalSpace = None,
    where: Where = None,
) -> Result:
    """List the documents most like one document, with the terms that they share.

    Args:
        document: Its id, as lists of documents and concordances give it.

    Example:
        workbench similar-documents austen 1
    """
    method = _method(study, corpus, encoder, space, where)
    return method.like_document(document).result(study, {"document": document})


def search(
    study: Study,
    corpus: CorpusName,
    text: TypedText = "",
    *,
    encoder: Annotated[EncoderName, About(prepares=True)] = None,
    space: OptionalSpace = None,
    where: Where = None,
) -> Result:
    """Rank a corpus's documents by their likeness to some text, in words or in meaning.

    Args:
        text: Words, a sentence or a whole passage.

    Example:
        workbench search movie-sentences 'a slow and boring plot'
    """
    method = _method(study, corpus, encoder, space, where)
    return method.like_text(text).result(study, {"ignored": method.ignored(text)})


def _method(
    study: Study, corpus: str, encoder: str | None, space: str | None, where: str | None
) -> ByWords | ByMeaning:
    if encoder and space:
        raise WorkbenchError("--encoder and --space exclude each other.", "Give one.")
    selection = study.select_documents(corpus, where)
    if encoder:
        return ByMeaning.open(study, selection, encoder)
    return ByWords.open(study, selection, space)
