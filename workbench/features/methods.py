"""The key that switches a view between words and meaning."""

from workbench.corpus.study import Study
from workbench.pretrained.identity import DEFAULT, OFFERED, Pretrained
from workbench.pretrained.loading import is_here
from workbench.results.keys import Key
from workbench.results.result import Action
from workbench_storage.encodings import Encoding, all_encodings


def other_method(study: Study, corpus_id: int) -> Action:
    """For a running call that has the option `encoder`."""
    call = study.current
    if call.value("encoder"):
        return Action(Key.METHOD, "method: words", call.changed(encoder=None), "replace")
    no_space = {"space": None} if call.value("space") else {}
    by_meaning = call.changed(encoder=usual_encoder(study, corpus_id), **no_space)
    return Action(Key.METHOD, "method: meaning", by_meaning, "replace")


def usual_encoder(study: Study, corpus_id: int) -> str:
    """The one that has read most of the corpus, so that nothing is encoded a second time."""
    counts = {
        each.model: count
        for each, count in all_encodings(study.store).items()
        if each.corpus_id == corpus_id and not each.classifies and _is_at_hand(each)
    }
    return max(counts, key=counts.__getitem__, default=DEFAULT)


def _is_at_hand(encoding: Encoding) -> bool:
    """A store may be anyone's, so one key leads to no other model than we offer or the user has."""
    is_offered = any(encoding.model == each.name for each in OFFERED.values())
    return is_offered or is_here(Pretrained(encoding.model, encoding.revision))
