"""Annotating the text that a corpus has gained as the rest of it was."""

from workbench.corpus.makers import annotating_command, spacy_maker, tagger_maker
from workbench.corpus.pipelines import read_with, unread_tokens
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study, refuse
from workbench.features.tagging.corpus_tags import tag_untagged, untagged_tokens
from workbench.models.kinds import TAGGER
from workbench.models.tagger import StoredTagger
from workbench.pretrained.pipelines import Pipeline, recorded_pipeline
from workbench_analysis.stream import DEP, TAG
from workbench_data.errors import WorkbenchError
from workbench_storage.models import all_models


def annotate_new_text(study: Study, corpus: str, *, may_ask: bool = True) -> tuple[int, list[str]]:
    """How many tokens that was, and notices of any that could not be. The caller is sole writer."""
    tagged, notices = _by_tagger(study, _whole(study, corpus))
    read, further = _by_pipeline(study, _whole(study, corpus), may_ask)
    return max(tagged, read), notices + further


def version_notices(whole: Selection, pipeline: Pipeline) -> list[str]:
    maker = spacy_maker(whole)
    if not maker or maker.version == pipeline.version:
        return []
    return [
        f"Earlier text was annotated by version {maker.version!r} of {pipeline.name!r}, and this "
        f"is {pipeline.version!r}. `annotate` with --spacy and --replace does all of it afresh."
    ]


def _whole(study: Study, corpus: str) -> Selection:
    return Selection(study.store, study.cache, study.corpus(corpus))


def _by_tagger(study: Study, whole: Selection) -> tuple[int, list[str]]:
    maker = tagger_maker(whole)
    if not (maker and untagged_tokens(whole)):
        return 0, []
    for record in all_models(study.store, TAGGER.family):
        if record.id == maker.model_id:
            opened = StoredTagger.open(study, record.name)
            return tag_untagged(study, whole, opened, is_asked_for=False), []
    return 0, [
        f"The new text has no tags, since the tagger {maker.tagger!r} that gave the others has "
        f"been removed or made again. {annotating_command(whole, TAG)} tags it."
    ]


def _by_pipeline(study: Study, whole: Selection, may_ask: bool) -> tuple[int, list[str]]:
    maker = spacy_maker(whole)
    if not (maker and unread_tokens(whole)):
        return 0, []
    try:
        pipeline = recorded_pipeline(maker.spacy, study.ask if may_ask else refuse, study.progress)
    except WorkbenchError as fault:
        return 0, [
            f"Some text is not annotated. {fault.message} Whatever needs the pipeline's tags "
            f"leaves that text out until {annotating_command(whole, DEP)} has run."
        ]
    return read_with(whole, pipeline, study.progress), version_notices(whole, pipeline)
