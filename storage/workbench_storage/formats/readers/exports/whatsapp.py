"""A chat as WhatsApp exports it from Android or iOS, in the phone's own locale."""

import re
from collections.abc import Iterator

from workbench_storage.formats import limits
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.exports.chat_logs import message_layout
from workbench_storage.formats.records import Layout, Malformed, Offset, Record, Row

_LEFT_TO_RIGHT = "\u200e"
"""iOS puts it before every word that it wrote itself."""
_MARKS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_UNMARKED = dict.fromkeys(map(ord, _MARKS))
_PART = rf"[{_MARKS}]*[-/.] ?"
_WORDS = r"[^\d\]\n:-]{0,16}?"
_STAMP = re.compile(
    rf"(?P<mark>[{_MARKS}]*+)(?P<bracket>\[)?[{_MARKS}]*"
    rf"(?P<a>\d{{1,4}}){_PART}(?P<b>\d\d?){_PART}(?P<c>\d{{1,4}})(?!\d)"
    rf"(?P<before>{_WORDS})(?P<hour>\d\d?)(?:[:.]| h )(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"(?P<after>{_WORDS})(?(bracket)\]\s|(?:\s[-–]\s|: ))"
)
_SENDER = re.compile(r"((?:[^:\"“„«]|[\"“„«][^:\"“”»]{0,30}[\"“”»]){1,60}?)\s?:(?:\s|$)")
"""A colon inside quotation marks is in a group's new name, of which the line only tells."""
_AM = re.compile(r"\b(?:am|vorm|morgens|öö|fm|pg|sa)\b|πμ|ص|上午|早上|清晨|凌晨|午前|오전")
_PM = re.compile(r"\b(?:pm|nachm|abends|ös|em|ptg|ch|tarde)\b|μμ|م|下午|晚上|傍晚|午後|오후")
_BETWEEN = re.compile(r"[\W_]*(?:à|às|klo|kl|um|om|alle|at|г|р|a las?|uur|uhr|h|ч|น)?[\W_]*")

_PLACEHOLDER = re.compile(
    r"<(?![a-z])[^<>\d]{4,50}>|<[^<>:]{3,20}: [^<>]+\.\w{2,5}>|null|[^:]{3,20}: https://maps\.google\.\S+"
    r"|(?:[A-Z]{3}-\d{8}-WA\d+\.\w+|\u200e.+\.\w{2,5}) \([^()]+\)|.+\.\w{2,5} \(file attached\)"
    r"|(?:This message was deleted|You deleted this message|Missed (?:voice|video) call"
    r"|Waiting for this message|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Se eliminó este mensaje"
    r"|Eliminaste este mensaje|Mensagem apagada|Esta mensagem foi apagada"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio"
    r"|Dit bericht is verwijderd|Данное сообщение удалено|Bu mesaj silindi)\.?"
)
_EDITED = re.compile(r" \u200e?<[^<>\d ]+(?: [^<>\d ]+){1,5}>$")
_POLL = re.compile(r"^\u200e?(?:POLL:$|OPTION: )| \(\u200e?\d+ votes?\)$", re.MULTILINE)
_FILE_NAME = re.compile(r"_chat\.txt|.*WhatsApp.*\.txt")


def looks_like(given: Input) -> bool:
    if not _STAMP.match(given.text.head[:200].lstrip()):
        return False
    stamps = list(filter(None, map(_STAMP.match, given.text.first_lines)))
    signed = sum(bool(_SENDER.match(stamp.string, stamp.end())) for stamp in stamps)
    # A diary or a log has such times too, but no one signs its lines.
    return 2 * signed >= len(stamps) > 0 or holds_messages(given.file)


def root_shown_by(file: File) -> str | None:
    """A chat comes in a zip or folder of its own, with its attachments."""
    if not holds_messages(file):
        return None
    is_own = file.name == "_chat.txt" or file.folder_name.removesuffix(".zip") == file.stem
    pictures = (path for path in file.siblings or () if path.startswith(f"{file.folder}/IMG-"))
    return file.folder if is_own or any("-WA" in path for path in pictures) else None


def holds_messages(file: File) -> bool:
    return bool(_FILE_NAME.fullmatch(file.name))


def read(given: Input) -> Layout:
    notices: list[str] = []

    def row(stamp: re.Match[str], lines: list[str]) -> Record:
        time = _time(stamp)
        if time is None and not notices:
            written = stamp[0].translate(_UNMARKED).strip(" -[]")
            notices.append(f"The hour of {written!r} is unclear, so such messages have only a day.")
        return _message(stamp, lines) | {"date": f"{_day(stamp)} {time or ''}".strip()}

    def rows(offset: Offset) -> Iterator[Row]:
        stamp, start, size = None, 0, 0
        lines: list[str] = []
        for number, line in enumerate(given.text.lines(), 1):
            found = _STAMP.match(line)
            # Messages that were pasted into one have the brackets of iOS, even on Android.
            if found and (stamp is None or found["bracket"] == stamp["bracket"]):
                if stamp:
                    yield start, row(stamp, lines)
                stamp, lines, start, size = found, [line[found.end() :]], number, 0
            elif stamp:
                lines.append(line)
                if (size := size + len(line) + 1) > limits.DOCUMENT_CHARACTERS:
                    raise limits.too_long(given.file.relative, "a message", "Add it as text.")
            elif line.strip():
                yield number, Malformed("a WhatsApp message begins with its date and time")
        if stamp:
            yield start, row(stamp, lines)

    return message_layout(rows, notices)


def _message(stamp: re.Match[str], lines: list[str]) -> Record:
    if not (signed := _SENDER.match(lines[0])):
        return {"text": "", "sender": None}
    first = lines[0][signed.end() :]
    text = "\n".join([first, *lines[1:]]).rstrip()
    if first.lstrip(_LEFT_TO_RIGHT) == "POLL:" or text.startswith("\nPOLL:"):
        text = _POLL.sub("", text)
    elif _PLACEHOLDER.fullmatch(first.rstrip()):
        text = "\n".join(lines[1:])  # a caption
    elif stamp["bracket"] and first.startswith(_LEFT_TO_RIGHT):
        text = ""
    elif stamp["bracket"] and stamp["mark"] == _LEFT_TO_RIGHT and _LEFT_TO_RIGHT in text:
        caption = text.partition(_LEFT_TO_RIGHT)[0].rstrip()
        text = (
            "" if re.search(r"\.\w{2,5}(?: •)?$", caption[-10:]) and "/" not in caption else caption
        )
    if text.endswith(">"):
        text = _EDITED.sub("", text)
    sender = signed[1].translate(_UNMARKED).removeprefix("~")
    return {"text": text.translate(_UNMARKED).strip(), "sender": " ".join(sender.split())}


def _day(stamp: re.Match[str]) -> str:
    """With its numbers in their order, which the other messages may show."""
    first, second, third = (int(stamp[part]) for part in "abc")
    if len(stamp["a"]) == 4:
        return f"{first}-{second:02}-{third:02}"
    return f"{first:02}/{second:02}/{third:02}"


def _time(stamp: re.Match[str]) -> str | None:
    """None if it has a word for the time of day that we do not know."""
    hour = int(stamp["hour"])
    words = re.sub(r"\.\s?", "", f"{stamp['before']} {stamp['after']}".translate(_UNMARKED).lower())
    if _PM.search(words):
        hour = hour % 12 + 12
    elif _AM.search(words):
        hour %= 12
    elif hour <= 12 and not _BETWEEN.fullmatch(words):
        return None
    return f"{hour:02}:{int(stamp['minute']):02}:{int(stamp['second'] or 0):02}"
