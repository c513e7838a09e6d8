"""A tagger as the store holds it."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from workbench.commands.call import Call
from workbench.commands.signature import About
from workbench.corpus.stored_model import Model
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.models.held_out import HeldOut, no_held_out
from workbench_analysis.arrays import Ints
from workbench_analysis.sequence.tagger import Tagger

KIND = "tagger"
BUILT_IN = {"brown-hmm": "hmm", "brown-features": "features"}
"""Taggers that are trained on Brown when first named, as bundled corpora are loaded."""
TaggerName = Annotated[str, About(f"A tagger: yours, {' or '.join(BUILT_IN)}.", names=KIND)]


@dataclass(frozen=True)
class Test:
    """Held-out sentences with the right tag and the tagger's for each token."""

    held: HeldOut
    tag_names: list[str]
    true: Ints
    predicted: Ints

    def pack(self) -> dict[str, Any]:
        own = {"test_tag_names": self.tag_names, "true": self.true, "predicted": self.predicted}
        return self.held.pack() | own


@dataclass(frozen=True)
class StoredTagger:
    stored: Model

    @property
    def name(self) -> str:
        return self.stored.record.name

    @property
    def tagger(self) -> Tagger:
        return self.stored.cached("tagger", lambda: Tagger.unpack(self.stored.details, self.stored))

    @property
    def tokenisation(self) -> Tokenisation:
        return Tokenisation.of_model(self.stored)

    @property
    def test(self) -> Test:
        stored = self.stored
        if stored.record.summary["accuracy"] is None:
            raise no_held_out(KIND, self.name)
        held = HeldOut.unpack(stored)
        return Test(held, stored["test_tag_names"], stored["true"], stored["predicted"])


def open_tagger(study: Study, name: str) -> StoredTagger:
    if name in BUILT_IN and name not in study.names(KIND):
        from workbench.features.tagging.training import tagger

        first_use = replace(study, store=study.store.unsealed())
        first_use.run(Call(tagger, corpus="brown", name=name, model=BUILT_IN[name], replace=True))
    return StoredTagger(study.model(KIND, name))
