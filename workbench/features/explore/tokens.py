"""Seeing how a text is cut into tokens and sentences."""

from collections import Counter
from typing import Annotated

from workbench.commands.call import Call
from workbench.commands.options import LanguageCode, TextFile, TypedText
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import rules_notices, tokenizer_of_typed
from workbench.files.reading import typed_or_read
from workbench.results.columns import UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.marks import Marked
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_analysis.text.tokenizers import (
    PATTERN_PREFIX,
    TOKENIZERS,
    Token,
    TokenizerName,
)


def tokenize(
    study: Study,
    text: TypedText = "",
    *,
    file: TextFile = None,
    tokenizer: Annotated[TokenizerName, About("The tokenizer.")] = "default",
    token_pattern: str | None = None,
    language: LanguageCode = None,
) -> Result:
    """Show the tokens of a text, with their sentences and offsets.

    Args:
        token_pattern: A regular expression that each token matches, in place of a tokenizer.

    Example:
        workbench tokenize "Mr. Darcy didn't dance :( #awkward"
    """
    text = typed_or_read(text, file)
    name = PATTERN_PREFIX + token_pattern if token_pattern else tokenizer
    cutter = tokenizer_of_typed(name, text, language)
    tokens = cutter.tokenize(text)

    def row(index: int) -> Row:
        token = tokens[index]
        return Row(
            {
                "sentence": token.sentence,
                "token": token.text,
                "start": token.start,
                "end": token.end,
            }
        )

    return Result(
        {"sentences": tokens[-1].sentence + 1 if tokens else 0, "language": cutter.language.code},
        (_place("sentence"), "token", _place("start"), _place("end")),
        Rows.each(len(tokens), row),
        "`start` and `end` are half-open offsets in code points.",
        rules_notices(cutter.name, cutter.language),
        empty="Give some text, or --file.",
        actions=[
            Action(Key.COMPARE, "compare", Call(tokenizers, text=text[:5_000], language=language))
        ],
    )


def tokenizers(study: Study, text: TypedText, *, language: LanguageCode = None) -> Result:
    """Put the tokenizers side by side on a text, and mark where they disagree.

    Example:
        workbench tokenizers "I can't pay $3.50, @bob :-)"
    """
    results = {name: tokenizer_of_typed(name, text, language).tokenize(text) for name in TOKENIZERS}
    votes = Counter(token[:3] for tokens in results.values() for token in tokens)

    def row(name: str, tokens: list[Token]) -> Row:
        line = Marked.joined(
            (token.text, "hit" if votes[token[:3]] <= len(results) / 2 else None)
            for token in tokens
        )
        own = " ".join(line[span.start : span.end] for span in line.spans)
        return Row(
            {"tokenizer": name, "count": len(tokens), "tokens": line, "differs": own},
            opens=Call(tokenize, text=text, tokenizer=name, language=language),
            detail=lambda: [line],
        )

    return Result(
        {},
        ("tokenizer", "count", "tokens", "differs"),
        Rows.of(row(name, tokens) for name, tokens in results.items()),
        "A token is marked, and listed under `differs`, if most of the tokenizers do not give it.",
    )


def _place(name: str) -> ResultColumn:
    return ResultColumn(name, int, UNGROUPED)
