"""From what a user types to a query, and back. The simple syntax is here, and CQL is in `cql`."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace

from workbench_analysis.counts.ngrams import SENTENCE_START, SentenceMark
from workbench_analysis.query.cql import DEEPEST, MOST_PARTS, arrow, parse_cql
from workbench_analysis.query.dialects import is_cql
from workbench_analysis.query.literals import escaped
from workbench_analysis.query.steps import (
    ANY,
    WORD,
    AnyOf,
    Edge,
    Either,
    Joined,
    Query,
    Repeat,
    Steps,
    Word,
    either,
)
from workbench_analysis.stream import TAG
from workbench_analysis.text.clitics import SPLIT_WORDS
from workbench_analysis.text.forms import is_punctuation, without_accents
from workbench_analysis.text.language import ENGLISH, Language
from workbench_analysis.text.patterns import UserPattern
from workbench_data.errors import WorkbenchError

SYNTAX = """\
A simple query is made of these parts:

very good      a phrase, within one sentence
happ*  wom?n   * is any characters, and ? between letters is one; * alone is any token
why?           after a word ? is a question mark; /cat./ has one more letter
good|bad       either; (very good|bad) for longer alternatives
not {0,3} bad  a gap of 0 to 3 tokens
/^un.*ly$/     a regular expression that a whole token matches
<NN*> run<VB>  any token with a tag, or a word with it
"*"            exactly this token
<s>  </s>      the start and end of a sentence
ete %d         at the end of a query, %d ignores accents

Typed words go through the corpus's tokenizer. Each position gives at most one hit, the shortest.

Or write CQL, where values are regular expressions:

[lemma="go" & pos="VERB"]   also word, tag, dep and ent; != | ! and brackets
"marr.*" []{0,3} "her"      a word; any token; repeats ? * + {n} {n,m}
("very"|"so")? [pos="ADJ"]  groups and alternatives
<s> "oh"   <quote> []       the start of a sentence or region
"a" []* "b" within s        or within <speech speaker="Hamlet"/>
[lemma="see"] -object-> []  a relation of a sketch

A hit in CQL may cross sentences. It takes what is optional at its start, but not at its end."""

_ANY_ACCENTS = re.compile(r"(?<=\S)\s*%d\s*$")

_LONGEST_GAP = 30
_MOST_CHARACTERS = 200_000

_TAG = r"<(?!/?s>)[^\s<>]+>"
_PIECE = re.compile(
    rf"""(?P<space>\s+) | (?P<mark></?s>) | (?P<tag>{_TAG}) | (?P<gap>\{{[\d, ]*\}}?(?<!\{{))
    | (?P<quoted>"(?:[^"]|"")+") | (?P<regex>/(?:[^/\\\s]|\\.)+/(?=$|[\s|)<]))
    | (?P<face>(?<!\S)[:;=]['-]?[()|]+(?!\S)) | (?P<sign>[()|])
    | (?P<word>(?:(?!{_TAG})[^\s()|])+)""",
    re.VERBOSE,
)
_WILDCARD = re.compile(r"(\*+|(?<=\w)\?+(?=\w))")


Spell = Callable[[str], list[str]]
"""A typed word in the corpus's form, cut wherever a token may end."""


def parse_query(
    query: str,
    spell: Spell,
    form: Callable[[str], str],
    ending: str = "",
    *,
    vocabulary: Container[str] = (),
    kinds: Container[str] = (),
    tag_layer: Callable[[str], str] = lambda _: TAG,
) -> Query:
    """`form` gives a single token as the corpus counts it, such as in lower case.

    `ending` is an expression for what may follow a typed word within its token. The corpus's
    `vocabulary` and `kinds` of region decide for a query that could be in either syntax.
    `tag_layer` gives the layer that is meant by the expression for a tag in angle brackets.
    """
    if len(query) > _MOST_CHARACTERS:
        raise WorkbenchError(f"A query has at most {_MOST_CHARACTERS:,} characters.", "Use fewer.")
    if query.strip() in ("(", ")", "|"):
        return Query((Word(query.strip()),))
    query, flags = _ANY_ACCENTS.subn("", query)
    if is_cql(query, lambda text: form(text) in vocabulary, kinds):
        return parse_cql(query, form, any_accents=bool(flags))
    parser = _Parser(query, spell, form, ending, bool(flags), tag_layer)
    steps = parser.phrase(0)
    if parser.kind:
        raise parser.fault("has a bracket or bar out of place")
    if all(isinstance(step, Edge) for step in steps):
        steps = (*steps, ANY) if steps[0] == Edge(is_start=True) else (ANY, *steps)
    return Query(steps)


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

    query = " ".join(map(written, tokens))
    if '"' in query and is_cql(query, lambda _: False, ()):
        return attribute_query([t if isinstance(t, SentenceMark) else {WORD: t} for t in tokens])
    return query


def attribute_query(tokens: Sequence[Mapping[str, str] | SentenceMark]) -> str:
    """The query for a run of tokens in one sentence, each with exactly these values.

    [{"lemma": "marry", "pos": "VERB"}] gives [lemma="marry" & pos="VERB"].
    """

    def written(token: Mapping[str, str] | SentenceMark) -> str:
        if isinstance(token, SentenceMark):
            return token
        conditions = (f'{name}="{escaped(value)}"' for name, value in token.items())
        return f"[{' & '.join(conditions)}]"

    return " ".join(map(written, tokens)) + (" within s" if len(tokens) > 1 else "")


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
    elif isinstance(first, AnyOf):
        first = Either(tuple(_crossing((each,)) for each in first.conditions))
    elif isinstance(first, Word | Joined):
        first = replace(first, crosses=True)
    return (first, *rest)


class _Parser:
    def __init__(
        self,
        query: str,
        spell: Spell,
        form: Callable[[str], str],
        ending: str,
        any_accents: bool,
        tag_layer: Callable[[str], str],
    ) -> None:
        self._tag_layer = tag_layer
        self._any_accents, self._ending = any_accents, ending
        self._query, self._spell, self._form = query, spell, form
        self._is_after_mark = False
        self._pieces = [piece for piece in _PIECE.finditer(query) if piece.lastgroup != "space"]
        self._pieces.reverse()
        if len(self._pieces) > MOST_PARTS:
            raise self.fault(f"has more than {MOST_PARTS:,} parts")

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
            term = either(options)
            steps += _crossing(term) if crosses else term
        if isinstance(steps[-1], Repeat):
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
            return (self._with_tag(ANY),)
        piece = self._pieces.pop()
        text, word = piece[0], self._word(kind, piece[0])
        # A sentence may have been wrongly ended after "Chr." So that a count of "chr . geboren"
        # opens only its own lines, a mark that is typed apart still ends the match.
        is_attached = kind == "word" and len(text) > 1 and text[-1] != "*"
        self._is_after_mark = is_attached and is_punctuation(text[-1])
        if self.kind == "tag" and self._pieces[-1].start() == piece.end():
            word = self._with_tag(word)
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

    def _with_tag(self, word: Word | Joined) -> Word | Joined:
        tag = "|".join(map(wildcard_pattern, self._pieces.pop()[0][1:-1].split("|")))
        return replace(word, tag=tag, tag_layer=self._tag_layer(tag))

    def _brackets(self, depth: int) -> Steps:
        if depth > DEEPEST:
            raise self.fault(f"has more than {DEEPEST} levels of brackets")
        options: list[Steps] = []
        while not options or self.kind == "|":
            self._pieces.pop()
            options.append(self.phrase(depth))
        if self.kind != ")":
            raise self.fault("needs a closing bracket")
        self._pieces.pop()
        return either(options)

    def _gap(self, *, is_first: bool) -> Repeat:
        sizes = re.fullmatch(r"\{(?:(\d{1,3}),)?(\d{1,3})\}", self._pieces[-1][0].replace(" ", ""))
        if is_first:
            raise self.fault("needs a word before its gap")
        if not sizes or not int(sizes[1] or 0) <= int(sizes[2]) <= _LONGEST_GAP:
            raise self.fault(f"needs a gap like {{2}} or {{0,3}}, of at most {_LONGEST_GAP}")
        self._pieces.pop()
        return Repeat((ANY,), int(sizes[1] or sizes[2]), int(sizes[2]))

    def fault(self, what: str) -> WorkbenchError:
        place = self._pieces[-1].start() if self._pieces else len(self._query)
        return WorkbenchError(
            f"The query {what} {arrow(self._query, place)}",
            'Put double quotes around a sign that is part of the text, as in "(".',
        )
