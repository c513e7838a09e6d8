"""The query language: from what a user types to a sequence of steps."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from workbench_analysis.counts.ngrams import SENTENCE_START, SentenceMark
from workbench_analysis.stream import TAG
from workbench_analysis.text.clitics import SPLIT_WORDS
from workbench_analysis.text.forms import is_punctuation, without_accents
from workbench_analysis.text.language import ENGLISH, Language
from workbench_analysis.text.patterns import UserPattern
from workbench_data.errors import WorkbenchError

SYNTAX = """\
very good      a phrase, within one sentence
happ*  wom?n   * is any characters, and ? between letters is one; * alone is any token
why?           after a word ? is a question mark; /cat./ has one more letter
good|bad       either; (very good|bad) for longer alternatives
not {0,3} bad  a gap of 0 to 3 tokens
/^un.*ly$/     a regular expression that a whole token matches
<NN*> run<VB>  any token with a tag, or a word with it
"*"            exactly this token
<s>  </s>      the start and end of a sentence
ete %d         at the end of a query, %d ignores accents"""

_ANY_ACCENTS = re.compile(r"(?<=\S)\s*%d\s*$")

_LONGEST_GAP = 30
_MOST_PIECES = 2_000
_DEEPEST = 20

_TAG = r"<(?!/?s>)[^\s<>]+>"
_PIECE = re.compile(
    rf"""(?P<space>\s+) | (?P<mark></?s>) | (?P<tag>{_TAG}) | (?P<gap>\{{[\d, ]*\}}?(?<!\{{))
    | (?P<quoted>"(?:[^"]|"")+") | (?P<regex>/(?:[^/\\\s]|\\.)+/(?=$|[\s|)<]))
    | (?P<face>(?<!\S)[:;=]['-]?[()|]+(?!\S)) | (?P<sign>[()|])
    | (?P<word>(?:(?!{_TAG})[^\s()|])+)""",
    re.VERBOSE,
)
_WILDCARD = re.compile(r"(\*+|(?<=\w)\?+(?=\w))")


@dataclass(frozen=True)
class Word:
    """One token. It is any token if neither its text nor a pattern is given."""

    text: str | None = None
    pattern: str | None = None
    tag: str | None = None
    any_accents: bool = False
    crosses: bool = False
    """Whether it may be the first of another sentence."""
    part: Literal["start", "end"] | None = None
    """Where in the token its text stands, if that need not be the whole."""
    ending: str = ""
    """An expression for what may follow its text in the token, as 'da does in İstanbul'da."""


@dataclass(frozen=True)
class Joined:
    """Text typed without a space, whose parts may be tokens alone or run together in any way.

    A tokenizer goes by context, which a query lacks: "19." is one token or two.
    """

    parts: tuple[str, ...]
    tag: str | None = None
    """Of its last token."""
    any_accents: bool = False
    crosses: bool = False


@dataclass(frozen=True)
class Gap:
    least: int
    most: int


@dataclass(frozen=True)
class Edge:
    is_start: bool


@dataclass(frozen=True)
class Either:
    options: tuple["Steps", ...]


Steps = tuple[Word | Joined | Gap | Edge | Either, ...]
Spell = Callable[[str], list[str]]
"""A typed word in the corpus's form, cut wherever a token may end."""


def parse_query(query: str, spell: Spell, form: Callable[[str], str], ending: str = "") -> Steps:
    """`form` gives a single token as the corpus counts it, such as in lower case.

    `ending` is an expression for what may follow a typed word within its token.
    """
    if query.strip() in ("(", ")", "|"):
        return (Word(query.strip()),)
    parser = _Parser(query, spell, form, ending)
    steps = parser.phrase(0)
    if parser.kind:
        raise parser.fault("has a bracket or bar out of place")
    if all(isinstance(step, Edge) for step in steps):
        return (*steps, Word()) if steps[0] == Edge(is_start=True) else (Word(), *steps)
    return steps


def layers_needed(steps: Steps) -> frozenset[str]:
    """The layers that a stream must have for these steps to be matched in it."""
    needed: set[str] = set()
    for step in steps:
        if isinstance(step, Either):
            needed.update(*map(layers_needed, step.options))
        elif isinstance(step, Word | Joined) and step.tag is not None:
            needed.add(TAG)
    return frozenset(needed)


def exact_query(tokens: Sequence[str], language: Language = ENGLISH) -> str:
    """The query for exactly these tokens, whatever they hold."""

    def written(token: str) -> str:
        is_plain = token.isascii() and token.isalpha() and token.lower() not in SPLIT_WORDS
        if (
            (is_plain and not language.conventions.ending)
            or token in (",", ".")
            or isinstance(token, SentenceMark)
        ):
            return token
        return '"{}"'.format(token.replace('"', '""'))

    return " ".join(map(written, tokens))


def ignoring_accents(query: str) -> str:
    return _ANY_ACCENTS.sub("", query) + " %d"


def wildcard_pattern(text: str) -> str:
    parts = _WILDCARD.split(text)
    return "".join(
        (".*" if "*" in part else "." * len(part)) if index % 2 else re.escape(part)
        for index, part in enumerate(parts)
    )


def _crossing(steps: Steps) -> Steps:
    """The same steps, but free to begin in another sentence."""
    first, *rest = steps
    if isinstance(first, Either):
        first = Either(tuple(map(_crossing, first.options)))
    elif isinstance(first, Word | Joined):
        first = replace(first, crosses=True)
    return (first, *rest)


class _Parser:
    def __init__(self, query: str, spell: Spell, form: Callable[[str], str], ending: str) -> None:
        query, flags = _ANY_ACCENTS.subn("", query)
        self._any_accents, self._ending = bool(flags), ending
        self._query, self._spell, self._form = query, spell, form
        self._is_after_mark = False
        self._pieces = [piece for piece in _PIECE.finditer(query) if piece.lastgroup != "space"]
        self._pieces.reverse()
        if len(self._pieces) > _MOST_PIECES:
            raise self.fault(f"has more than {_MOST_PIECES:,} parts")

    @property
    def kind(self) -> str:
        """What comes next: a sign itself, or the name of any other piece; empty at the end."""
        if not self._pieces:
            return ""
        piece = self._pieces[-1]
        return piece[0] if piece.lastgroup == "sign" else piece.lastgroup or ""

    def phrase(self, depth: int) -> Steps:
        """Outside brackets a bar joins single words; inside, it parts whole phrases."""
        steps: Steps = ()
        while not steps or self.kind not in ("", ")", "|"):
            if self.kind == "gap":
                steps += (self._gap(is_first=not steps),)
                continue
            crosses, options = bool(steps) and self._is_after_mark, [self._term(depth)]
            while depth == 0 and self.kind == "|":
                self._pieces.pop()
                options.append(self._term(depth))
            term = options[0] if len(options) == 1 else (Either(tuple(options)),)
            steps += _crossing(term) if crosses else term
        if isinstance(steps[-1], Gap):
            raise self.fault("needs a word after its gap")
        return steps

    def _term(self, depth: int) -> Steps:
        kind, self._is_after_mark = self.kind, False
        if kind in ("", ")", "|", "gap"):
            raise self.fault("needs a word")
        if kind == "(":
            return self._brackets(depth + 1)
        if kind == "mark":
            return (Edge(is_start=self._pieces.pop()[0] == SENTENCE_START),)
        if kind == "tag":
            return (Word(tag=self._tag()),)
        piece = self._pieces.pop()
        text, word = piece[0], self._word(kind, piece[0])
        # A sentence may have been wrongly ended after "Chr." So that a count of "chr . geboren"
        # opens only its own lines, a mark that is typed apart still ends the match.
        is_attached = kind == "word" and len(text) > 1 and text[-1] != "*"
        self._is_after_mark = is_attached and is_punctuation(text[-1])
        if self.kind == "tag" and self._pieces[-1].start() == piece.end():
            word = replace(word, tag=self._tag())
        return (replace(word, any_accents=self._any_accents),)

    def _word(self, kind: str, text: str) -> Word | Joined:
        bare: Callable[[str], str] = without_accents if self._any_accents else str
        if kind == "quoted":
            return Word(bare(self._form(text[1:-1].replace('""', '"'))))
        if kind == "regex":
            return Word(pattern=UserPattern(bare(text[1:-1])).expression)
        if _WILDCARD.search(text):
            pattern = wildcard_pattern(bare(self._form(text)))
            return Word(pattern=pattern if text.strip("*") else None)
        parts = tuple(map(bare, self._spell(text)))
        return Word(parts[0], ending=self._ending) if len(parts) == 1 else Joined(parts)

    def _tag(self) -> str:
        return "|".join(map(wildcard_pattern, self._pieces.pop()[0][1:-1].split("|")))

    def _brackets(self, depth: int) -> Steps:
        if depth > _DEEPEST:
            raise self.fault(f"has more than {_DEEPEST} levels of brackets")
        options: list[Steps] = []
        while not options or self.kind == "|":
            self._pieces.pop()
            options.append(self.phrase(depth))
        if self.kind != ")":
            raise self.fault("needs a closing bracket")
        self._pieces.pop()
        return (Either(tuple(options)),)

    def _gap(self, *, is_first: bool) -> Gap:
        sizes = re.fullmatch(r"\{(?:(\d{1,3}),)?(\d{1,3})\}", self._pieces[-1][0].replace(" ", ""))
        if is_first:
            raise self.fault("needs a word before its gap")
        if not sizes or not int(sizes[1] or 0) <= int(sizes[2]) <= _LONGEST_GAP:
            raise self.fault(f"needs a gap like {{2}} or {{0,3}}, of at most {_LONGEST_GAP}")
        self._pieces.pop()
        return Gap(int(sizes[1] or sizes[2]), int(sizes[2]))

    def fault(self, what: str) -> WorkbenchError:
        place = self._pieces[-1].start() if self._pieces else len(self._query)
        before, after = self._query[:place][-30:], self._query[place:][:30]
        return WorkbenchError(
            f"The query {what} at the arrow: {before}-->{after}",
            'Put double quotes around a sign that is part of the text, as in "(".',
        )
