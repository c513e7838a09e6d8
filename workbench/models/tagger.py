"""A tagger as the store holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal, Self

from workbench.commands.parser import call_named
from workbench.commands.signature import About
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.models.held_out import HeldOut, no_held_out
from workbench.models.kinds import TAGGER
from workbench.models.opened import OpenedModel
from workbench.models.saving import Claim
from workbench_analysis.arrays import Ints
from workbench_analysis.sequence.tagger import Kind, Tagger
from workbench_data.errors import WorkbenchError, unknown

BUILT_IN = {"brown-hmm": "hmm", "brown-features": "features"}
"""Taggers that are trained on Brown when first named, as bundled corpora are loaded."""
SHIPPED = "built-in"
"""The name by which `tag` takes the tagger of English corpora, which is no stored model."""
TaggerName = Annotated[
    str, About(f"A tagger: yours, {' or '.join(BUILT_IN)}.", names=TAGGER.family)
]
TagSet = Literal["universal", "full"]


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

    @classmethod
    def unpack(cls, arrays: Mapping[str, Any]) -> Self:
        names = arrays["test_tag_names"]
        return cls(HeldOut.unpack(arrays), names, arrays["true"], arrays["predicted"])


@dataclass(frozen=True)
class TaggerSettings:
    tags: TagSet | None = None


@dataclass(frozen=True)
class TaggerDetails:
    kind: Kind
    tag_names: Sequence[str]
    tokenisation: Tokenisation
    settings: TaggerSettings = TaggerSettings()
    notices: Sequence[str] = ()


class StoredTagger(OpenedModel[TaggerDetails]):
    kind = TAGGER
    details_type = TaggerDetails

    @classmethod
    def open(cls, study: Study, name: str) -> Self:
        if name in BUILT_IN and name not in study.names(TAGGER.family):
            options = {"corpus": "brown", "name": name, "model": BUILT_IN[name], "replace": True}
            first_use = replace(study, store=study.store.unsealed())
            first_use.run(call_named(TAGGER.trainer, **options))
        elif name not in (names := study.names(TAGGER.family)):
            if name == SHIPPED:
                raise WorkbenchError(
                    "The built-in tagger is not a stored model.",
                    "`tag` gives it a sentence, and `annotate` a corpus.",
                )
            raise unknown(TAGGER.family, name, dict.fromkeys([*names, *BUILT_IN]))
        return super().open(study, name)

    @classmethod
    def save(
        cls,
        claim: Claim,
        source: Selection,
        tagger: Tagger,
        test: Test | None,
        *,
        tags: TagSet,
        summary: Mapping[str, Any],
        notices: Sequence[str],
    ) -> Self:
        tokenisation = Tokenisation.of_corpus(source, case=True)
        details = TaggerDetails(
            tagger.kind, tagger.tag_names, tokenisation, TaggerSettings(tags), notices
        )
        arrays = tagger.pack() | (test.pack() if test else {})
        return cls(claim.study, claim.save(source, summary, details, arrays))

    @property
    def tagger(self) -> Tagger:
        kind, names = self.details.kind, self.details.tag_names
        return self.model.cached("tagger", lambda: Tagger.unpack(kind, names, self.model.arrays))

    @property
    def tokenisation(self) -> Tokenisation:
        return self.details.tokenisation

    @property
    def is_tested(self) -> bool:
        return HeldOut.is_among(self.model.arrays)

    @property
    def test(self) -> Test:
        if not self.is_tested:
            raise no_held_out(TAGGER.name, self.name)
        return Test.unpack(self.model.arrays)

    @property
    def settled_options(self) -> Mapping[str, Any]:
        return asdict(self.details.settings)
