"""The pretrained models that are offered, and those that have read this store's documents."""

from typing import Annotated

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.effects import MODEL, Destroys, ReadsAll, effects
from workbench.commands.options import Yes
from workbench.corpus.encodings import loader_of
from workbench.corpus.study import Study
from workbench.pretrained.identity import OFFERED, Pretrained, full_name, has_extra, require_extra
from workbench.pretrained.loading import is_here
from workbench.results.columns import ResultColumn
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_data.errors import WorkbenchError, unknown
from workbench_storage.corpora import all_corpora
from workbench_storage.encodings import all_encodings, forget_encoding

_COLUMNS = (
    "model",
    "downloaded",
    "corpus",
    "encoded",
    ResultColumn("revision", str, is_for_export=True),
)


@effects(
    ReadsAll(["corpus"]),
    Destroys(MODEL, when="forget", loss="removes the vectors that {forget} made"),
)
def encoders(
    study: Study,
    *,
    download: Annotated[str | None, About(unset="nothing")] = None,
    forget: Annotated[str | None, About(label="Forget vectors of", unset="none")] = None,
    yes: Yes = False,
) -> Result:
    """List the pretrained models on offer, and the documents whose vectors are in the store.

    Args:
        download: Fetch a model now, as before going offline: english, multilingual, or a name on
            the hub, perhaps as NAME@REVISION.
        forget: Remove this model's vectors from the store. They are made again when needed.

    Example:
        workbench encoders
    """
    notices = []
    if download:
        notices.append(f"{loader_of(study).find(full_name(download))} is on this machine.")
    if forget:
        notices.append(_forgotten(study, full_name(forget), yes=yes))
    try:
        require_extra()
    except WorkbenchError as lack:
        notices.append(str(lack))
    return Result(
        {"installed": has_extra()},
        _COLUMNS,
        Rows.of(_rows(study)),
        notices=notices,
        headline="the extra [neural] is " + ("installed" if has_extra() else "not installed"),
        definition="A model reads each document once, and its vectors are kept in the store. Any "
        "other encoder on the Hugging Face hub, or in a folder, can be given to --encoder.",
        call=Call(encoders),
    )


def _rows(study: Study) -> list[Row]:
    names = {corpus.id: corpus.name for corpus in all_corpora(study.store)}
    notes = {each.name: f"--encoder {alias}: {each.description}" for alias, each in OFFERED.items()}

    def row(model: Pretrained, corpus: str | None, encoded: int | None) -> Row:
        is_downloaded = is_here(model)
        values = model.name, is_downloaded, corpus, encoded, model.revision or None
        fetching = (
            None if is_downloaded or model.is_folder else Call(encoders, download=model.address)
        )
        note = notes.get(model.name, "A classifier." if model.classifies else "An encoder.")
        return Row(
            zip(_COLUMNS, values, strict=True), opens=fetching, detail=lambda: [model.address, note]
        )

    used = [
        row(Pretrained(each.model, each.revision, each.classifies), names[each.corpus_id], count)
        for each, count in all_encodings(study.store).items()
    ]
    unused = [name for name in notes if name not in {each["model"] for each in used}]
    return [*used, *(row(Pretrained(name, ""), None, None) for name in unused)]


def _forgotten(study: Study, name: str, *, yes: bool) -> str:
    stored = all_encodings(study.store)
    if not (own := {each: count for each, count in stored.items() if each.model == name}):
        known = dict.fromkeys(each.model for each in stored)
        raise unknown("model with stored vectors", name, known, "This store has none.")
    documents = quantity(sum(own.values()), "document")
    study.confirm(f"Remove the vectors that {name!r} made of {documents}?", yes=yes)
    for encoding in own:
        forget_encoding(study.store, encoding)
    study.cache.clear()
    return f"Removed the vectors of {documents}."
