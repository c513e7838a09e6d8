"""CQL, the query language of the Corpus Workbench and Sketch Engine."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import cast, get_args

from workbench_analysis.query.literals import escaped, literals_of
from workbench_analysis.query.steps import (
    ANY,
    WORD,
    AllOf,
    AnyOf,
    Condition,
    Edge,
    Inside,
    Not,
    Query,
    Region,
    Repeat,
    Steps,
    Strategy,
    Value,
    Word,
    either,
    lengths,
)
from workbench_analysis.stream import LEMMA
from workbench_analysis.text.patterns import UserPattern
from workbench_data.errors import WorkbenchError

MOST_PARTS = 2_000
DEEPEST = 20
MOST_REPEATS = 1_000
_MOST_CLAUSES = 20

STRING = r"""(?: "(?:[^"\\]|\\.|"")*+" | '(?:[^'\\]|\\.|'')*+'
    | [“”„](?:[^“”"\\]|\\.)*+[“”"] | [‘’‚](?:[^‘’'\\]|\\.|[’'](?=\w))*+[‘’'] )"""
"""In straight quotes, or in those that a word processor makes of them."""
NAME = r"[^\W\d][\w-]*"
STRATEGY = rf"\(\?({'|'.join(get_args(Strategy))})\)"
_END_OF_STEPS = r"$|[|);&]|::|-[\w:]*->|(?:!\s*|not\s+)?(?:within|containing)\b"
_IN_LOWER_CASE = {"lc": WORD, "lemma_lc": LEMMA}
_EXAMPLE = 'A token looks like [lemma="go" & pos="VERB"], "home" or [].'

_CANNOT_RUN = {
    r"::|&": (
        "a global constraint",
        'Put each condition in its token\'s brackets, or write within <speech speaker="X"/>.',
    ),
    r"(?:MU\s*)?\(?\s*(?:meet|union)\b": (
        "meet or union",
        'Write "a" []{0,3} "b" | "b" []{0,3} "a", or give `kwic` the option --near.',
    ),
    r"ws\s*\(": ("ws()", 'Write [lemma="marry"] -object-> [lemma="man"], as `sketch` does.'),
    r"(?:sort|count|group|cut|expand|show|set|cat)\b": (
        "a command of CQP",
        "Give only the query. `kwic` has --sort, --sample and --context, and `spread` counts.",
    ),
    r"(?:not\s+)?(?:contains|matches)\b": ("a test on a set", 'Write = with .*, as in ".*Plur.*".'),
    r"~|\w+\(|/\w+\[": ("a function, macro or thesaurus", 'List the words, as in "big|large".'),
}


def arrow(query: str, place: int) -> str:
    return f"at the arrow: {query[:place][-30:]}-->{query[place:][:30]}"


def unquoted(string: str) -> str:
    """The expression between a string's quotes."""
    quote = string[0]
    return re.sub(rf"(\\.)|{quote}({quote})", r"\1\2", string[1:-1], flags=re.DOTALL)


def parse_cql(query: str, form: Callable[[str], str], *, any_accents: bool = False) -> Query:
    """`form` gives a token as the corpus counts it."""
    return _Parser(query, form, any_accents).query()


def _held_inside(elements: list[Steps]) -> Steps:
    """As in CWB, what follows a start tag stays in that region, up to its end tag if any."""
    for place in reversed(range(len(elements))):
        match elements[place]:
            case (Edge(True, region),):
                closing = (Edge(False, Region(region.kind)),)
                is_closed = closing in elements[place:]
                end = elements.index(closing, place) if is_closed else len(elements)
                inner = sum(elements[place + 1 : end], ())
                least, most = lengths(inner)
                inside: Steps = (Inside(region, inner),)
                if most:
                    held = inside if least or is_closed else (Repeat(inside, 0, 1),)
                    elements[place + 1 : end] = [held]
    return sum(elements, ())


class _Parser:
    def __init__(self, query: str, form: Callable[[str], str], any_accents: bool) -> None:
        self._text, self._form, self._any_accents = query, form, any_accents
        self._place = len(query) - len(query.lstrip())
        self._parts = self._tags = 0

    def query(self) -> Query:
        strategy = cast(Strategy, named[1] if (named := self._take(STRATEGY)) else "standard")
        query = Query(self._some_tokens(), (), strategy, is_cql=True)
        if self._sees(r"-[\w:]+->"):
            query = self._related(query)
        clauses = 0
        while clause := self._take(r"(!\s*|not\s+)?(within|containing)\b"):
            if (clauses := clauses + 1) > _MOST_CLAUSES:
                raise self._fault(
                    f"has more than {_MOST_CLAUSES} of within and containing", "Use fewer."
                )
            if clause[2] == "containing" and clause[1]:
                query = replace(query, lacking=(*query.lacking, self._some_tokens()))
            elif clause[2] == "containing":
                query = replace(query, containing=(*query.containing, self._some_tokens()))
            elif clause[1]:
                query = replace(query, outside=(*query.outside, self._scope()))
            else:
                query = replace(query, within=(*query.within, self._scope()))
        self._take(";")
        self._need("$", "has something out of place")
        return query

    def _related(self, query: Query) -> Query:
        relation = self._need(r"-([\w:]+)->", "needs a relation")[1].lower()
        steps = (*query.steps, *self._some_tokens())
        if len(steps) != 2 or not all(isinstance(step, Condition) for step in steps):
            raise WorkbenchError(
                "A relation joins one token to one other.",
                'Write [lemma="marry"] -object-> [pos="NOUN"].',
            )
        return replace(query, steps=steps, relation=relation)

    def _scope(self) -> Region:
        if self._take("<"):
            region = self._region(0)
            self._need(r"/?\s*>", "needs />")
            return region
        hint = 'Write within s, or within <speech speaker="X"/>. For a distance, write []{0,5}.'
        return Region(self._need(NAME, "needs the name of a region", hint)[0])

    def _some_tokens(self) -> Steps:
        """An edge alone stands for the token beside it."""
        steps = self._alternatives(0)
        if all(isinstance(step, Edge) for step in steps):
            is_start = isinstance(steps[-1], Edge) and steps[-1].is_start
            return (*steps, ANY) if is_start else (ANY, *steps)
        if not lengths(steps)[1]:
            raise self._fault("takes no token")
        return steps

    def _alternatives(self, depth: int) -> Steps:
        options = [self._sequence(depth)]
        while self._take(r"\|"):
            options.append(self._sequence(depth))
        return either(options)

    def _sequence(self, depth: int) -> Steps:
        elements: list[Steps] = []
        while not elements or not self._sees(_END_OF_STEPS):
            elements.append(self._repeated(self._element(depth)))
        return _held_inside(elements)

    def _element(self, depth: int) -> Steps:
        self._count(depth)
        self._take(r"@\d?")  # A target or label means nothing without what would refer to it.
        self._take(r"\w+\s*:(?!:)")
        if self._sees(STRING):
            return (self._comparison(WORD, is_literal=False, is_token=True),)
        if self._take(r"\["):
            condition = ANY if self._sees(r"\]") else self._any_of(depth, is_token=True)
            self._need(r"\]", "needs & or |, or a closing ]")
            return (condition,)
        if self._take(r"\("):
            steps = self._alternatives(depth + 1)
            self._need(r"\)", "needs a closing bracket")
            return steps
        if opening := self._take(r"<\s*(/?)"):
            return self._tag(depth, is_end=bool(opening[1]))
        if word := self._sees(r"[\w*]+"):
            hint = f'In CQL a word stands in quotes, as in "{word[0].replace("*", ".*")}".'
            raise self._fault("needs a token", hint)
        raise self._fault("needs a token")

    def _tag(self, depth: int, *, is_end: bool) -> Steps:
        self._tags += 1  # Each may hold all that follows it, as a bracket does.
        if self._tags > DEEPEST:
            raise self._fault(f"has more than {DEEPEST} tags of regions", "Use fewer.")
        region = self._region(depth)
        if self._need(r"(/?)\s*>", "needs a closing >", "A tag looks like <s> or </quote>.")[1]:
            whole = Inside(region, (Repeat((ANY,), 1, math.inf),))
            return Edge(True, region), whole, Edge(False, region)
        return (Edge(not is_end, region),)

    def _region(self, depth: int) -> Region:
        if joined := self._take(rf"([^\W\d_]+)_(?={NAME}\s*!?=)"):  # CWB's <speech_speaker="X">
            return Region(joined[1], self._any_of(depth, is_token=False))
        kind, conditions = self._need(NAME, "needs the name of a region", "Such as s.")[0], []
        if self._sees("!?="):
            hint = (
                f'A region comes before its field, as in <speech {kind}="X"/> or <doc {kind}="X"/>.'
            )
            raise self._fault("needs the name of a region", hint)
        while not self._sees("[/>]|$"):
            conditions.append(self._any_of(depth, is_token=False))
        return Region(kind, AllOf(tuple(conditions)) if conditions else None)

    def _repeated(self, steps: Steps) -> Steps:
        if sign := self._take("[?*+]"):
            return (Repeat(steps, int(sign[0] == "+"), 1 if sign[0] == "?" else math.inf),)
        if not self._sees(r"\{"):
            return steps
        if counts := self._sees(r"\{\s*(?=,?\s*\d)(\d{0,9})\s*(?:(,)\s*(\d{0,9})\s*)?\}"):
            least = int(counts[1] or 0)
            most = int(counts[3]) if counts[3] else math.inf if counts[2] else least
            if least <= most and max(least, int(counts[3] or 0)) <= MOST_REPEATS:
                self._take(r"[^}]*\}")
                return (Repeat(steps, least, most),)
        raise self._fault(
            "needs a count like {2}, {0,3} or {2,}",
            f"The smaller number is first, and neither is over {MOST_REPEATS:,}.",
        )

    def _any_of(self, depth: int, *, is_token: bool) -> Condition:
        options: list[Condition] = []
        while not options or self._take(r"\|\|?"):
            parts = [self._condition(depth, is_token=is_token)]
            while self._take("&&?"):
                parts.append(self._condition(depth, is_token=is_token))
            options.append(parts[0] if len(parts) == 1 else AllOf(tuple(parts)))
        return options[0] if len(options) == 1 else AnyOf(tuple(options))

    def _condition(self, depth: int, *, is_token: bool) -> Condition:
        self._count(depth)
        if self._take("!"):
            return Not(self._condition(depth + 1, is_token=is_token))
        if self._take(r"\("):
            condition = self._any_of(depth + 1, is_token=is_token)
            self._need(r"\)", "needs a closing bracket")
            return condition
        if is_token and self._sees(STRING):
            return self._comparison(WORD, is_literal=False, is_token=True)
        attribute = self._need(rf"(?>{NAME})(?!\()", "needs an attribute, such as lemma,")[0]
        sign = self._need(r"(!?)=(=?)", "needs = or !=")
        condition = self._comparison(attribute, is_literal=bool(sign[2]), is_token=is_token)
        return Not(condition) if sign[1] else condition

    def _comparison(self, attribute: str, *, is_literal: bool, is_token: bool) -> Condition:
        if self._sees(r"\w+\.\w"):
            raise self._refusal(*_CANNOT_RUN["::|&"])
        if self._sees(r"(?:word|lemma)\s*[\])&|]") and attribute in (WORD, LEMMA):
            hint = 'Give each its value, as in [lemma="go" & word!="go"].'
            raise self._refusal("a comparison of two attributes", hint)
        lack = (
            "a closing quote for what opens" if self._sees("[\"'“”„‘’‚]") else "a value in quotes"
        )
        pattern = unquoted(self._need(STRING, f"needs {lack}")[0])
        flags = ""
        while self._sees("%"):
            hint = "%c ignores case, %d ignores accents, and %l takes the value literally."
            flags += self._need(r"%([cdl]+)\b", "has an unknown flag", hint)[1]
        if is_literal or "l" in flags:
            pattern = escaped(re.sub(r"""\\(["'\\])""", r"\1", pattern))
        any_case = "c" in flags or pattern.startswith("(?i)")
        pattern = pattern.removeprefix("(?i)")
        if (literals := literals_of(pattern)) is None:
            if pattern.startswith("*"):
                hint = f'For any beginning, write ".{pattern}". A star itself is "\\*".'
                raise WorkbenchError(f"In CQL, {pattern!r} has nothing for its * to repeat.", hint)
            UserPattern(pattern)
        if is_token:
            any_case |= attribute in _IN_LOWER_CASE
            attribute = _IN_LOWER_CASE.get(attribute, attribute)
        any_accents = "d" in flags or self._any_accents
        is_plain = is_token and attribute == WORD and not any_case and not any_accents
        if is_plain and literals and len(literals) == 1:
            return Word(self._form(literals[0]))
        return Value(attribute, pattern, any_case, any_accents)

    def _count(self, depth: int) -> None:
        self._parts += 1
        if self._parts > MOST_PARTS:
            raise self._fault(f"has more than {MOST_PARTS:,} parts", 'List words as "a|b|c".')
        if depth > DEEPEST:
            raise self._fault(f"has more than {DEEPEST} levels of brackets", "Use fewer.")

    def _sees(self, expression: str) -> re.Match[str] | None:
        return re.compile(expression, re.VERBOSE | re.DOTALL).match(self._text, self._place)

    def _take(self, expression: str) -> re.Match[str] | None:
        if found := self._sees(expression):
            self._place = found.end()
            while self._text[self._place : self._place + 1].isspace():
                self._place += 1
        return found

    def _need(self, expression: str, what: str, hint: str = _EXAMPLE) -> re.Match[str]:
        if found := self._take(expression):
            return found
        raise self._fault(what, hint)

    def _fault(self, what: str, hint: str = _EXAMPLE) -> WorkbenchError:
        for expression, refusal in _CANNOT_RUN.items():
            if self._sees(expression) and (expression != "::|&" or "out of place" in what):
                return self._refusal(*refusal)
        return WorkbenchError(f"The query {what} {arrow(self._text, self._place)}", hint)

    def _refusal(self, what: str, hint: str) -> WorkbenchError:
        where = arrow(self._text, self._place)
        return WorkbenchError(f"The query has {what}, which cannot be run here, {where}", hint)
