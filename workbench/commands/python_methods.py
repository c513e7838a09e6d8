"""A feature as a Python method: its signature and docstring, for `help` and for the stub."""

import re
import shlex
import textwrap
from collections.abc import Iterator
from functools import cache
from inspect import Parameter, Signature
from pathlib import Path

from workbench.commands.python_wording import LIMIT, PythonWording, python_call, source_of
from workbench.commands.signature import Feature, Option

_WIDTH = 88
_PRINTF = re.compile(r"printf '(.*)' > (\S+)")


class _Code(str):
    """An annotation that a signature shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


def method_options(feature: Feature) -> list[Option]:
    options = {LIMIT.name: LIMIT} | feature.parameters
    return sorted(options.values(), key=lambda option: (not option.positional, option is LIMIT))


@cache
def method_signature(feature: Feature) -> Signature:
    """A last positional option that is several things may also be given one by one."""
    parameters = []
    for option in method_options(feature):
        kind = Parameter.POSITIONAL_OR_KEYWORD if option.positional else Parameter.KEYWORD_ONLY
        annotation = _Code(_annotation(option))
        parameters.append(
            Parameter(option.name, kind, default=option.default, annotation=annotation)
        )
        if option.positional and option.many:
            annotation = _Code(_one_value(option))
            parameters.append(Parameter("more", Parameter.VAR_POSITIONAL, annotation=annotation))
    return Signature(parameters, return_annotation=_Code("Result"))


@cache
def method_docstring(feature: Feature) -> str:
    wording = PythonWording(feature)
    paragraphs = [_filled(wording(text)) for text in feature.description.split("\n\n")]
    arguments = [
        _filled(f"{option.name}: {_help(option, wording)}", first=4, rest=8)
        for option in method_options(feature)
    ]
    examples = [f"    {line}" for line in method_examples(feature)]
    sections = ["\n".join(["Args:", *arguments]), "\n".join(["Example:", *examples])]
    return "\n\n".join([*paragraphs, *sections])


def method_examples(feature: Feature) -> Iterator[str]:
    for line in feature.examples:
        if written := _PRINTF.fullmatch(line):
            text, name = written[1].replace("\\n", "\n"), shlex.split(written[2])[0]
            yield f"Path({source_of(name)}).write_text({source_of(text)})"
        else:
            yield python_call(line) or f"# In a shell: {line}"


def _help(option: Option, wording: PythonWording) -> str:
    form = option.about.python
    if form is None:
        return wording(option.help)
    return f"{wording(option.help)} Or {form.meaning}."


def _annotation(option: Option) -> str:
    kinds = [option.about.python_only or _one_value(option)]
    if option.many:
        kinds.append(f"Iterable[{_one_value(option)}]")
    if option.about.python:
        kinds.append(option.about.python.annotation)
    if option.default is None:
        kinds.append("None")
    return " | ".join(kinds)


def _one_value(option: Option) -> str:
    if option.choices:
        return f"Literal[{', '.join(map(source_of, option.choices))}]"
    return "str | PathLike[str]" if option.type is Path else option.type.__name__


def _filled(text: str, first: int = 0, rest: int = 0) -> str:
    return textwrap.fill(
        " ".join(text.split()),
        _WIDTH,
        initial_indent=" " * first,
        subsequent_indent=" " * rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
