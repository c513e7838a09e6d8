"""Noticing plain text that has a structure of its own, which would be counted as words."""

import re

from workbench_storage.formats.decoding import Text

_LINES = 60
_FEWEST_LINES = 3
_GLANCE = 1_500
_PROBED = 11
_MOST_NAMED = 20
_SIGNS = b"=\t|<\\{[:@%(0123456789"
_TIME = r"\d\d?:\d\d"
_DAY = r"\d{4}[-/]\d\d[-/]\d\d|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?\b"

# What was seen, the share of lines that must show it, and how such a line starts.
_SHAPES = [
    (
        "hold a date or a time",
        0.3,
        rf"[\[(<]?(?:{_DAY}|{_TIME}(?::\d\d|[\]).]|$| ?[AaPp][Mm]\b)|[A-Z][a-z]{{2}} +\d+ {_TIME})"
        rf"|(?=[^:]*+:\d).{{1,40}}?(?:[\[( :]{_TIME}:\d\d|[\[(]{_TIME}[\])]|  {_TIME}$)",
    ),
    ("start with a tag", 0.3, r"</?[A-Za-z][\w:.-]*(?: [^<>]*)?/?>"),
    ("are key=value pairs", 0.5, r"[\w.-]+ ?= ?\S"),
    ("are keys with values, as in YAML", 0.6, r"(?:- )?[a-z_][\w/.-]*:(?: |$)"),
    ("start with a command, as in LaTeX", 0.2, r"\\[a-zA-Z]+"),
    ("start with a command, as in troff", 0.3, r"\.[A-Za-z]{2}\b"),
    ("hold JSON syntax", 0.5, r"""[\[{]*["'][\w .-]+["'] ?:|[\]}],?$"""),
    ("start with a code, as in a bibliography", 0.6, r"[A-Z][A-Z\d]{1,3} *- |%[A-Z0] |\*[A-Z]{3}:"),
    ("hold wiki markup", 0.2, r"[^\[{]*+(?:\[\[[^\[\]]+\]\]|\{\{\w)"),
    ("have columns", 0.8, r"[^\t]++\t+\S|[^|]*+\|[^|]*+\||[^+]*+\+\+\+\$|[^:]*+::\S.*::"),
    ("have columns", 0.8, r"(?=.*   ).{1,40}?(?<![.?!:;,])  +\S.{0,40}?(?<![.?!:;,])   +\S"),
    ("have columns", 0.8, r'"[^"]*" (?:"[^"]*"|NA|[\d.]+)(?: |$)'),
    ("are bracketed trees", 0.6, r"\( ?\(?[A-Z\d][A-Z$-]* \(?\S.*[()]"),
    ("end in a number of their own", 0.9, r"(?=.*+(?<=\d)).*\S(?:[@;|,]| {2,})-?\d[\d.]*$"),
]
_LABEL = re.compile(r"^(?P<speaker>[A-Z][\w. ]{0,24}): ")
_ANY_SHAPE = "|".join(start for _, _, start in _SHAPES)
_MARKUP = {
    ".rst": "reStructuredText",
    ".adoc": "AsciiDoc",
    ".org": "Org",
    ".textile": "Textile",
    ".wiki": "wiki",
    ".bib": "BibTeX",
}
_RECORDS = {".arff": "Weka", ".ris": "a reference manager", ".nbib": "PubMed"}
_REMEDY = "If it should not be, save the file as a table, or name its --input-format."


def notice_of_structure(text: Text) -> str | None:
    file = text.file
    # Among many files, one notice stands for all that are alike.
    is_one_of_many = len(file.siblings or ()) > _MOST_NAMED
    name = f"At least one file ({file.suffix or 'no suffix'})" if is_one_of_many else file.relative
    if file.suffix in _MARKUP:
        return (
            f"{name} was read as plain text, so its {_MARKUP[file.suffix]} markup is counted as "
            "words. pandoc can convert it to Markdown, which is read without its markup."
        )
    if file.suffix in _RECORDS:
        return (
            f"{name} holds records from {_RECORDS[file.suffix]}, but was read as plain text, so "
            "their codes are counted as words. Export them as CSV."
        )
    if len(text.first_lines) < _FEWEST_LINES or not _may_have_structure(text.head[:_GLANCE]):
        return None
    lines = [line[:200].strip() for line in text.first_lines[:_LINES]]
    if _is_transcript(lines):
        return (
            f"{name} looks like a transcript, whose speakers' labels are counted as words. Add it "
            f"with --region '{_LABEL.pattern}' to make them speakers, and --aside for any notes."
        )
    probed = lines[:: len(lines) // _PROBED + 1]
    if sum(map(bool, map(re.compile(_ANY_SHAPE).match, probed))) < 2:
        return None
    for seen, share, start in _SHAPES:
        fitting = list(filter(re.compile(start).match, lines))
        if len(fitting) >= max(share * len(lines), _FEWEST_LINES):
            example = "" if is_one_of_many else f", such as {fitting[0][:60]!r}"
            return (
                f"{name} was read as plain text, but {'most' if share >= 0.5 else 'many'} of its "
                f"first lines {seen}{example}. All of that is counted as words. {_REMEDY}"
            )
    return None


def _is_transcript(lines: list[str]) -> bool:
    """Whether many lines begin with one of a few names, which take turns."""
    labels = [found["speaker"] for found in map(_LABEL.match, lines) if found]
    return len(labels) >= max(len(lines) / 3, 4) and 2 <= len(set(labels)) <= len(labels) / 2


def _may_have_structure(opening: str) -> bool:
    """A glance that lets most prose through in microseconds."""
    data = opening.encode(errors="replace")
    lines = data.count(b"\n")
    signs = len(data) - len(data.translate(None, _SIGNS)) + data.count(b"\n.") + data.count(b"   ")
    return lines >= _FEWEST_LINES - 1 and signs >= max(_FEWEST_LINES, lines // 4)
