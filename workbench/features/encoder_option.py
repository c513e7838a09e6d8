"""The option by which a feature works on meaning, in place of words."""

from collections.abc import Iterator
from typing import Annotated

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.pretrained.identity import DEFAULT, OFFERED, has_extra
from workbench_storage.encodings import all_encodings

NEEDS = "" if has_extra() else "; needs the extra [neural]"
"""For the end of a choice's meaning."""


def _encoders(study: Study, call: Call) -> Iterator[Choice]:
    yield Choice(DEFAULT, "for this language", f"a pretrained model reads for meaning{NEEDS}")
    yield from (Choice(alias, meaning=each.description) for alias, each in OFFERED.items())
    used = {each.model for each in all_encodings(study.store) if not each.classifies}
    for name in sorted(used - {each.name for each in OFFERED.values()}):
        yield Choice(name, meaning="used in this store")


EncoderName = Annotated[
    str | None,
    About(
        "Go by meaning, with a pretrained encoder: default, english, multilingual, a name on the "
        "Hugging Face hub, or a folder. Alone, it is the default for the corpus's language.",
        alone=DEFAULT,
        label="Encoder",
        words="semantic meaning neural transformer bert sentence-transformers pretrained",
        unset="none: by words",
        offers=_encoders,
    ),
]
