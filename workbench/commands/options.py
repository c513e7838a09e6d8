"""Options that many features share, each explained once."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from workbench.commands.python_forms import PythonForm, words
from workbench.commands.signature import About

WORDS_PREFIX = "words:"
"""Before the words of a stop list that is given in place."""


def _in_place(stop_words: Iterable[Any]) -> str:
    return WORDS_PREFIX + " ".join(words(stop_words))


CorpusName = Annotated[str, About("The name of a corpus.", names="corpus")]
Where = Annotated[
    str | None, About("Only documents that meet a condition, such as 'label=pos and date<2014'.")
]
Query = Annotated[str, About("Words to find, such as: very|so {0,2} happ*", live=True)]
Case = Annotated[bool, About("Tell capitals from small letters.")]
Punctuation = Annotated[bool, About("Count punctuation.", starts_off=True)]
StopWords = Annotated[bool, About("Count stop words, such as 'the' and 'of'.")]
StopList = Annotated[
    str | None,
    About(
        "Hide these stop words, and not the language's: a file, or 'words:a an the'.",
        python=PythonForm("PathLike[str] | Iterable[str]", "a list of single words", _in_place),
    ),
]
IgnoreAccents = Annotated[bool, About("Take words that differ only in their accents for one.")]
LanguageCode = Annotated[
    str | None, About("The language, such as fr, de or zh. Default: recognised from the text.")
]
Seed = Annotated[int, About("The seed for whatever is random.", least=0, most=2**32 - 1)]
Replace = Annotated[bool, About("Replace what is stored under this name.", consent="replacing")]
Overwrite = Annotated[bool, About("Overwrite the file if it exists.", consent="overwriting")]
Yes = Annotated[bool, About("Go ahead without asking.", consent="losses")]
YesToAll = Annotated[bool, About("Go ahead without asking.", consent="anything")]
Positive = Annotated[int, About(least=1, most=10**9)]
TypedText = Annotated[str, About("The text.", live=True)]
TextFile = Annotated[Path | None, About("Take the text from this file.", replaces_typing=True)]

DEFAULT_SEED = 0
