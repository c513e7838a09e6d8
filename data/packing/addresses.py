"""Presidents' addresses, without what transcribers, editors and web pages added to them."""

import re

from packing.editions import Record, record, set_apart
from workbench_data.documents import Document
from workbench_storage.formats.readers.documents.structure import LINE, PARAGRAPH, TextBuilder

# For each surname that two presidents share: the first, the second, and when the second began.
NAMESAKES = {
    "Adams": ("John Adams", "John Quincy Adams", 1825),
    "Harrison": ("William Henry Harrison", "Benjamin Harrison", 1889),
    "Johnson": ("Andrew Johnson", "Lyndon B. Johnson", 1963),
    "Roosevelt": ("Theodore Roosevelt", "Franklin D. Roosevelt", 1933),
    "Bush": ("George H. W. Bush", "George W. Bush", 2001),
}
_FILE_NAMES = {"GWBush": "Bush", "VanBuren": "Van Buren"}
_REPAIRS = [
    (r"(?s)WEB RESOURCES >>.*", ""),
    (r"(?m)^\?\?$|^1 See 1969 volume.*|\(Pg\. \d+\) ?", ""),
    (r"(?m)^(?:President George W\.|Laura) Bush .*?White House photo by Eric Draper", ""),
    (r"\\(\d/\d)\\", r" \1"),
    (r"``|''", '"'),
    (r"(?<=funded\. )Applause", "(Applause"),
    (r"sett\]e", "settle"),
    (r"(?<=1947 SUMMARY OF THE BUDGET) ", r"\n"),
    (r"(\[At this point the following paragraph.*)\n(.*)\]", r"\1]\n\2"),
    (r"(?<=1835\.)\*", ""),
    # Letters that an editor supplied are part of their word, and numbers of their list.
    (r"\[(un|\$)\]|\[(\d\.)\]", r"\1\2"),
    (r"\[(in some|or a war of escalation[^\]]*|I assure you[^\]]*|In any event[^\]]*)\]", r"\1"),
]
_DATE = r"(?:January|February|March|April|May|September|November) \d+, \d{4}"
_HEADING = re.compile(
    rf"(?:.*\. +)?(?:Dated )?{_DATE}|State of the Union Message to the Congress:"
    r"|[^a-z]*[A-Z]{3}[^a-z]*|[IVX]+\.|(?:[A-Z][a-z]+(?: (?:and|of|the))* ?){1,4}"
)
_CLOSING_NOTE = re.compile(r"(?ms)^(?:NOTE|Note): The .*|^RICHARD NIXON$.*")
_INTRODUCTION = re.compile(r"(?ms)^Speaker Foley\. .*?(?=^The President\. )")
_ASIDE = re.compile(
    r"(?P<sound>(?i:[(\[](?:applause|laughter|moment of silen)[^)\]]*[)\]]))"
    r"|(?P<speaker>^THE PRESIDENT:|^The President\.(?= Mr))"
    r"|(?P<note>\[[^\]]*\]|\(White House correction[^)]*\))"
)


def address(edition: str, surname: str, year: str, kind: str) -> Record:
    president = _FILE_NAMES.get(surname, surname)
    if president in NAMESAKES:
        first, second, since = NAMESAKES[president]
        president = second if int(year) >= since else first
    fields = {"title": f"{president} {year}", "president": president, "kind": kind}
    return record(_spoken(edition), date=year, fields=fields)


def _spoken(edition: str) -> Document:
    for pattern, replacement in _REPAIRS:
        edition = re.sub(pattern, replacement, edition)
    edition = _INTRODUCTION.sub(lambda found: f"[{' '.join(found[0].split())}]\n", edition)
    closing = _CLOSING_NOTE.search(edition)
    builder = TextBuilder()
    for line in edition[: closing.start() if closing else None].split("\n"):
        if _HEADING.fullmatch(line := line.strip()):
            set_apart(builder, "heading", line)
        elif line:
            _add_line(builder, line)
    if closing:
        set_apart(builder, "note", closing[0])
    return builder.document()


def _add_line(builder: TextBuilder, line: str) -> None:
    done = 0
    for aside in _ASIDE.finditer(line):
        builder.add(line[done : aside.start()].rstrip())
        builder.aside(aside.lastgroup or "", aside[0])
        done = aside.end()
    builder.add(line[done:])
    # A sentence may run on through the lines of a list or a poem.
    builder.part(PARAGRAPH if re.search(r"""[.?!:]["'”’)\]]*$""", line) else LINE)
