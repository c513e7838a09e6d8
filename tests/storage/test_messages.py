"""Chats and mail: the words that people wrote, with who wrote them and when."""

import json
import mailbox
from email.message import EmailMessage

import pytest

from tests.storage.reading import read, spans, texts
from workbench_data.errors import AmbiguityError


def said(path, **options):
    return [(d.fields.get("sender"), d.date, d.text) for d in read(path, **options)[0]]


PARTS = [{"type": "text", "text": "Is it open?"}, {"type": "image_url", "image_url": {"url": "x"}}]
OPENAI = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": PARTS},
    {"role": "assistant", "content": None, "tool_calls": [{"function": {"name": "hours"}}]},
    {"role": "tool", "content": '{"opens": 9}'},
    {"role": "assistant", "content": "At nine."},
]
SHAREGPT = [{"from": "human", "value": "Is it open?"}, {"from": "gpt", "value": "At nine."}]


def node(parent, role, text):
    message = {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}}
    return {"parent": parent, "children": [], "message": message}


CHATGPT = {
    "title": "Hours",
    "create_time": 1710842400.5,
    "current_node": "b",
    "mapping": {
        "root": {"parent": None, "children": [], "message": None},
        "q": node("root", "user", "Is it open?"),
        "b": node("q", "assistant", "At nine. \ue200cite\ue202turn0search1\ue201"),
        "a": node("q", "assistant", "A first try."),
    },
}


@pytest.mark.parametrize("row", [{"messages": OPENAI}, {"conversations": SHAREGPT}, CHATGPT])
def test_a_conversation_is_a_document_of_turns(write, row):
    path = write("a.json", json.dumps([row]))
    (document,), _ = read(path)
    assert document.text == "Is it open?\n\nAt nine."
    assert {("turn", "Is it open?"), ("turn", "At nine.")} <= set(spans(document))
    turns, _ = read(path, unit="line", label="role")
    assert [turn.text for turn in turns] == ["Is it open?", "At nine."]
    assert turns[0].label in ("user", "human")


def test_chatgpts_export_is_read_once(write, tmp_path):
    write("a/conversations.json", json.dumps([CHATGPT]))
    write("a/chat.html", "<html>Is it open?</html>")
    write("a/user.json", '{"email": "a@example.org"}')
    assert said(tmp_path / "a") == [(None, "2024-03-19T10:00:00", "Is it open?\n\nAt nine.")]


WHEN = "2024-03-19T10:00:00"
TELEGRAM = {
    "name": "Walks",
    "type": "private_group",
    "id": 1,
    "messages": [
        {"id": 1, "type": "service", "date": WHEN, "actor": "Ann", "text": "pinned"},
        {"type": "message", "date": WHEN, "from": "Ann", "text": ["Ca", {"text": "fé"}, " at 9"]},
        {"id": 3, "type": "message", "date": WHEN, "from": "Ann", "photo": "a.jpg", "text": ""},
    ],
}
ACCOUNT = {
    "about": "Here is the data you requested.",
    "contacts": {"about": "Yours.", "list": [{"first_name": "Secret"}]},
    "profile_pictures": [{"photo": "a.jpg"}],
    "chats": {"about": "All of them.", "list": [TELEGRAM]},
}
PAGE = """<!DOCTYPE html>
<html><head><title>Exported Data</title></head><body><div class="history">
<div class="message service"><div class="body details">19 March 2024</div></div>
<div class="message default clearfix"><div class="body"><div class="from_name">Ann</div></div></div>
<div class="message default clearfix joined" id="message2"><div class="body">
<div class="pull_right date details" title="19.03.2024 10:00:00 UTC+01:00">10:00</div>
<div class="text">Ca<b>fé</b> at 9</div></div></div></div></body></html>"""
SLACK = [
    {"type": "message", "subtype": "channel_join", "text": "joined", "ts": "1710842399.000100"},
    {
        "type": "message",
        "user": "U1",
        "text": "<http://a.example|Café> at 9",
        "ts": "1710842400.000100",
    },
]
DISCORD = {
    "guild": {"id": "1", "name": "Walkers"},
    "channel": {"name": "walks"},
    "messages": [
        {"type": "GuildMemberJoin", "timestamp": WHEN, "content": "Joined the server."},
        {"type": "Default", "timestamp": WHEN, "content": "Café at 9", "author": {"name": "Ann"}},
    ],
}
MESSENGER = {
    "participants": [{"name": "Ann"}],
    "messages": [
        {"sender_name": "Ann", "timestamp_ms": 1710842400000, "content": text}
        for text in ("CafÃ© at 9", "Ann sent an attachment.")
    ],
}
EXPORTS = {
    "telegram": {"result.json": TELEGRAM, "files/notes.txt": "Secret"},
    "telegram account": {"result.json": ACCOUNT},
    "telegram page": {"messages.html": PAGE, "css/style.css": "a {}"},
    "slack": {
        "channels.json": [{"name": "walks"}],
        "users.json": [{"id": "U1", "real_name": "Ann"}],
        "walks/2024-03-19.json": SLACK,
    },
    "discord": {"walks.json": DISCORD},
    "messenger": {
        "messages/inbox/ann_1/message_1.json": MESSENGER,
        "messages/autofill.json": ["x"],
    },
    "whatsapp": {"_chat.txt": "[19/03/2024, 10:00:00] Ann: Café at 9\r\n", "1-a.vcf": "Secret"},
}


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_gives_its_messages_alone(write, tmp_path, export):
    for name, content in EXPORTS[export].items():
        write(f"a/{name}", content if isinstance(content, str) else json.dumps(content, indent=1))
    assert said(tmp_path / "a") == [("Ann", WHEN, "Café at 9")]


@pytest.mark.parametrize(
    "stamp",
    [
        "19/03/2024, 15:05 - ",
        "3/19/24, 3:05\u202fPM - ",
        "19/3/24, 3:05\u00a0p.\u00a0m. - ",
        "19.03.24, 3:05 nachm. - ",
        "19/03/2024 à 15:05 - ",
        "19-03-2024 15:05 - ",
        "2024/3/19 下午3:05 - ",
        "2024. 3. 19. 오후 3:05 - ",
        "\u200f١٩\u200f/٣\u200f/٢٠٢٤، ٣:٠٥ م - ",
        "[19.03.24, 15:05:00] ",
        "[3/19/24, 3:05:00\u202fPM] ",
        "[19.3.2024 klo 15.05.00] ",
        "[2024-03-19, 3:05:00 p.m.] ",
        "19/03/2024 15:05:00: ",
    ],
)
def test_whatsapp_in_its_locales(write, stamp):
    chat = write("a.txt", f"{stamp}Ann: Meet at 9:\nby the bridge\n{stamp}Bo: Yes\n")
    when = "2024-03-19T15:05:00"
    assert said(chat) == [("Ann", when, "Meet at 9:\nby the bridge"), ("Bo", when, "Yes")]


ANDROID = """Messages and calls are end-to-end encrypted.
Ann changed the subject to "Walks: 2024"
Ann: <Medien ausgeschlossen>
Ann: IMG-20240319-WA0001.jpg (arquivo anexado)\rThe bridge
Ann: This message was deleted
Bo "B" Lee: I <3 it <This message was edited>"""
IOS = """Walks: \u200eMessages and calls are end-to-end encrypted.
*Ann: \u200eimage omitted
*Ann: The bridge \u200e<attached: 00000012-PHOTO-2024-03-19.jpg>
*Ann: map.pdf • \u200e3 pages \u200edocument omitted
Ann: \u200eDiese Nachricht wurde gelöscht.
~\u202fBo "B" Lee: I <3 it \u200e<This message was edited>"""


@pytest.mark.parametrize(
    ("stamp", "chat"), [("19/03/2024, 12:00 am - ", ANDROID), ("[19/03/2024, 00:00:00] ", IOS)]
)
def test_what_whatsapp_wrote_itself_is_left_out(write, stamp, chat):
    lines = (f"\u200e{stamp}{x[1:]}" if x[0] == "*" else stamp + x for x in chat.split("\n"))
    assert said(write("a.txt", "\n".join(lines))) == [
        ("Ann", "2024-03-19", "The bridge"),
        ('Bo "B" Lee', "2024-03-19", "I <3 it"),
    ]


def test_whatsapps_times_are_never_guessed(write):
    chat = write("a.txt", "01/02/2024, 10:00 - Ann: Tea?\n")
    with pytest.raises(AmbiguityError, match="--date-order"):
        read(chat)
    assert said(chat, date_order="mdy")[0][1] == "2024-01-02T10:00:00"
    (message,), reading = read(write("b.txt", "19/03/2024, 3:05 jioni - Ann: Tea?\n"))
    assert (message.date, len(reading.layout.notices)) == ("2024-03-19", 1)


def letter(body, number=1, **how):
    message = EmailMessage()
    message["From"], message["Subject"] = '"Lee, Zoë" <zoe@example.org>', "Café"
    message["Date"], message["Message-ID"] = "Tue, 19 Mar 2024 10:00:00 +0100", f"<{number}@a>"
    message.set_content(body, **how)
    return message


def test_a_mailbox(tmp_path):
    both = letter("Plain words.\nFrom here on.", 1)
    both.add_alternative("<p>Plain words.</p>", subtype="html")
    both.add_attachment("Attached words", filename="a.txt")
    page = '<p>Fish &amp; chips</p><div class="gmail_quote"><blockquote>Old</blockquote></div>'
    box = mailbox.mbox(tmp_path / "Inbox")
    box.add(both)
    box.add(letter("Привет", 2, charset="koi8-r", cte="base64"))
    box.add(letter("Café noir", 3, charset="latin-1", cte="8bit"))
    box.add(letter(page, 4, subtype="html"))
    box.close()
    documents, _ = read(tmp_path / "Inbox")
    assert [d.text for d in documents] == [
        "Plain words.\nFrom here on.",
        "Привет",
        "Café noir",
        "Fish & chips",
    ]
    first = documents[0]
    assert (first.date, first.key, first.fields["subject"]) == (WHEN, "<1@a>", "Café")
    assert (first.fields["sender"], first.fields["address"]) == ("Lee, Zoë", "zoe@example.org")


@pytest.mark.parametrize(
    "body",
    [
        "Yes.\n\nOn 18 March 2024, Bo <bo@example.org> wrote:\n> Tea?\n>> Or cake?",
        "On Mon, 18 Mar 2024 at 09:00, Bo Lee <\nbo@example.org> wrote:\n\n> Tea?\n\nYes.",
        "Am 18.03.24 um 09:00 schrieb Bo:\n> Tea?\nYes.\n-- \nZoë Lee\nHull",
        "Yes.\n\n-----Original Message-----\nFrom: Bo\nSent: Monday\n\nTea?",
        "Yes.\n\n________________________________\nVon: Bo\nGesendet: Montag\nAn: Zoë\n\nTea?",
        "Yes.\n\nSent from my iPhone\n\n> On 18 Mar 2024, Bo wrote:\n> Tea?",
        "In <1@a>, bo@a writes:\n|> Tea?\n\nYes.\nbegin 644 a.gif\nM1TE&\n`\nend\n--\nZ",
    ],
)
def test_a_reply_has_only_its_own_words(write, body):
    (document,), _ = read(write("a.eml", letter(body).as_bytes()))
    assert document.text == "Yes."
    assert any(kind == "quote" and "Tea?" in aside for kind, aside in spans(document))


def test_a_writers_own_lines_stay(write):
    body = "Plan\n--------------------\nBring these:\n- tea\n\nFrom: the shop, if it is open."
    assert texts(write("a.eml", letter(body).as_bytes())) == [body]


def test_a_maildirs_folders_are_labels_but_cur_and_new_are_not(write, tmp_path):
    box = mailbox.Maildir(tmp_path / "mail")
    box.add(letter("Received"))
    box.add_folder("Sent").add(letter("Sent"))
    write("mail/dovecot-uidlist", "3 V1 N2")
    documents, _ = read(tmp_path / "mail")
    assert {d.text: d.label for d in documents} == {"Received": None, "Sent": "Sent"}


def test_an_article_in_two_newsgroups_has_both_their_labels(wb, write, tmp_path):
    article = b"From: bo@a\nSubject: Tea\nMessage-ID: <1@a>\nLines: 1\n\nTea, please.\n"
    write("news/rec.food/101", article)
    write("news/sci.med/102", article)
    assert wb.add("news", tmp_path / "news").summary["labels"] == {"rec.food": 1, "sci.med": 1}
