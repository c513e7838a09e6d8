"""Options that many features share, each explained once."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from workbench.commands.about import MORE, About, Choice
from workbench.commands.python_forms import PythonForm, words

WORDS_PREFIX = "words:"
"""Before the words of a stop list that is given in place."""


def _in_place(stop_words: Iterable[Any]) -> str:
    return WORDS_PREFIX + " ".join(words(stop_words))


WORDS = "Words"
"""The fold for what counts as a word."""
TOKENIZERS = (
    Choice("default", "standard", "words, numbers and punctuation, by the language's rules"),
    Choice("nltk", "NLTK", "as word_tokenize cuts: do n't"),
    Choice("tweet", "tweets", "keeps @handles, #hashtags and :-) whole"),
    Choice("basic", "basic", "runs of letters or digits, and marks"),
    Choice("whitespace", "at spaces", "punctuation stays on its word"),
)

CorpusName = Annotated[str, About("The name of a corpus.", names="corpus")]
Where = Annotated[
    str | None,
    About(
        "Only text that meets a condition, such as 'label=pos and date<2014' or speaker=Hamlet.",
        label="Only where",
        words="filter subcorpus",
        takes="condition",
        unset="all documents",
    ),
]
_QUERIES = """\
Type words, or CQL:

very good        "very" "good"                a phrase
happ*            "happ.*"                     any ending
good|bad         "good|bad"                   either word
not {0,3} bad    "not" []{0,3} "bad"          a gap
run<VB*>         [lemma="run" & pos="VERB"]   by tag or lemma
                 [pos="ADJ"]+ "man" within s  a repeat, in one sentence"""
Query = Annotated[
    str,
    About(
        'Words, as in very|so {0,2} happ*, or CQL, as in [lemma="go"] [pos="ADV"]',
        live=True,
        primer=_QUERIES,
        label="Find",
    ),
]
Case = Annotated[
    bool,
    About(
        "Tell capitals from small letters.",
        label="Keep capitals apart",
        words="uppercase case-sensitive",
        fold=WORDS,
    ),
]
Punctuation = Annotated[
    bool,
    About(
        "Count punctuation.", starts_off=True, label="Hide punctuation", inverted=True, fold=WORDS
    ),
]
StopWords = Annotated[
    bool,
    About(
        "Count stop words, such as 'the' and 'of'.",
        label="Hide stop words",
        inverted=True,
        fold=WORDS,
    ),
]
StopList = Annotated[
    str | None,
    About(
        "Hide these stop words, and not the language's: a file, or 'words:a an the'.",
        python=PythonForm("PathLike[str] | Iterable[str]", "a list of single words", _in_place),
        label="Own stop list",
        unset="none",
        fold=WORDS,
    ),
]
IgnoreAccents = Annotated[
    bool, About("Take words that differ only in their accents for one.", fold=WORDS)
]
LanguageCode = Annotated[
    str | None,
    About(
        "The language, such as fr, de or zh. Default: recognised from the text.", takes="language"
    ),
]
Seed = Annotated[
    int,
    About(
        "The seed for whatever is random.", least=0, most=2**32 - 1, label="Random seed", fold=MORE
    ),
]
Replace = Annotated[
    bool,
    About(
        "Replace what is stored under this name.", consent="replacing", label="Replace that name"
    ),
]
Overwrite = Annotated[bool, About("Overwrite the file if it exists.", consent="overwriting")]
Yes = Annotated[bool, About("Go ahead without asking.", consent="losses")]
YesToAll = Annotated[bool, About("Go ahead without asking.", consent="anything")]
Positive = Annotated[int, About(least=1, most=10**9)]
TypedText = Annotated[str, About("The text.", live=True)]
TextFile = Annotated[
    Path | None, About("Take the text from this file.", replaces_typing=True, label="Or a file")
]

DEFAULT_SEED = 0
