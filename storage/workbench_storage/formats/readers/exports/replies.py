"""Telling what the writer of a mail wrote from what the mail repeats or always says."""

import re
from collections.abc import Iterator
from itertools import groupby

from workbench_data.documents import Document, Region

_QUOTED = re.compile(r" {0,3}(?:\|?>(?![.:_]?<)|[A-Z]{2,3}>(?: |$))")
_ATTRIBUTION = re.compile(r".*(?:\d|@|\b(?:wrote|writes|said|says)\b).*(?::|：|wrote\.*)\s*")
_ATTRIBUTION_START = re.compile(r"(?:On|Am|Le|El|Il|Op|Em|Den|In article|In <).*[\d<].*[^.?!]\s*")
_HEADER = re.compile(r"\s*\*?[^\W\d][\w -]{0,20}\s?[:：]\*?\s+\S")
_FROM = re.compile(r"\s*\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人)\s?[:：]")
_OF_MAIL = re.compile(
    r"@|^\W*(?:Sent|Subject|Gesendet|Betreff|Envoyé|Objet|Enviado|Asunto|Inviato)\b"
)
_BANNER = re.compile(
    r"\s*-{2,}\s*(?:Original Message|Forwarded (?:message|by )|Ursprüngliche Nachricht"
    r"|Weitergeleitete Nachricht|Message (?:d'origine|transféré)|Mensaje (?:original|reenviado)"
    r"|Messaggio (?:originale|inoltrato)|Mensagem (?:original|encaminhada))"
    r"|Begin forwarded message:",
    re.IGNORECASE,
)
_RULE = re.compile(r"\s*(?:--|[-_]{20,})\s*")
_DEVICE = re.compile(
    r"(?:Sent from my [\w ]{1,30}|Get Outlook for \w+.{0,40}"
    r"|Von meinem \w+ gesendet|Envoyé de mon \w+|Enviado desde mi \w+)\.?\s*"
)
_ENCODED = re.compile(
    r"^(?:begin [0-7]{3} \S.*\n(?:[!-`][ -`]*\n)+(?: ?\n)?(?:end$)?"
    r"|-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash: .*\n)?"
    r"|-----BEGIN PGP [A-Z ]+-----\n(?:(?!-----).*\n)*+-----END PGP [A-Z ]+-----)",
    re.MULTILINE,
)
_LONGEST_FOOTER = 6
"""Lines, after a rule that is not the standard's two hyphens and a space."""

_OWN, _QUOTE, _SIGNATURE = "", "quote", "signature"


def own_words(body: str) -> Document:
    """A body's text, with its quotations and signature set aside."""
    lines = (_ENCODED.sub("", body) if "begin " in body or "BEGIN " in body else body).split("\n")
    written: list[str] = []
    regions, size = [], 0
    for kind, run in groupby(zip(_kinds(lines), lines, strict=True), key=lambda pair: pair[0]):
        passage = "\n".join(line for _, line in run).strip("\n").rstrip()
        if passage and kind:
            regions.append(Region(kind, size, size, aside=passage))
        elif passage:
            size += len(passage) + 2 * bool(written)
            written.append(passage)
    return Document("\n\n".join(written), regions=regions)


def _kinds(lines: list[str]) -> list[str]:
    end = next((at for at in range(len(lines)) if _opens_earlier_mail(lines, at)), len(lines))
    while 0 < end < len(lines) and (_RULE.fullmatch(lines[end - 1]) or not lines[end - 1].strip()):
        end -= 1
    kinds = [_QUOTE if _QUOTED.match(line) else _OWN for line in lines[:end]]
    for at in list(_attributions(lines, kinds)):
        kinds[at] = _QUOTE
    filled = [at for at in range(end) if not kinds[at] and lines[at].strip()]
    for left, at in zip(range(len(filled) - 1, -1, -1), filled, strict=True):
        line, is_footer = lines[at], left <= _LONGEST_FOOTER and at != filled[0]
        if line == "-- " or (is_footer and (_is_footer_rule(line) or _DEVICE.fullmatch(line))):
            kinds[at:] = [kind or _SIGNATURE for kind in kinds[at:]]
            break
    return kinds + [_QUOTE] * (len(lines) - end)


def _is_footer_rule(line: str) -> bool:
    """A row of hyphens may underline a heading, but mailing lists use underscores."""
    return bool(_RULE.fullmatch(line)) and "---" not in line


def _opens_earlier_mail(lines: list[str], at: int) -> bool:
    """Outlook and others put the mail that is answered below, with no mark on its lines."""
    if _BANNER.match(lines[at]):
        # An answer may follow a passage whose lines are marked after all.
        return not any(map(_QUOTED.match, lines[at + 1 : at + 3]))
    if not _FROM.match(lines[at]):
        return False
    # A journey has From, To and Date too, but no address and no subject.
    headers = list(filter(_HEADER.match, lines[at + 1 : at + 5]))
    return len(headers) >= 3 or (
        len(headers) == 2 and any(map(_OF_MAIL.search, [lines[at], *headers]))
    )


def _attributions(lines: list[str], kinds: list[str]) -> Iterator[int]:
    """The lines such as "On Monday, Ann wrote:", which may be wrapped, before a quotation."""
    last = None
    for at, kind in enumerate(kinds):
        if kind and last is not None:
            line, before = lines[last][:300], lines[last - 1][:300] if last else ""
            is_wrapped = _ATTRIBUTION_START.fullmatch(before) and not _ATTRIBUTION_START.match(line)
            if is_wrapped and line.rstrip().endswith(":"):
                yield from (last - 1, last)
            elif _ATTRIBUTION.fullmatch(line) or _BANNER.match(line):
                yield last
        last = None if kind else at if lines[at].strip() else last
