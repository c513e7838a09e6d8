"""Subtitles of each kind."""

import pytest

from tests.storage.marked_up import asides, one, read, spans

SAVED_AS = {
    "a.srt": "1\r\n00:00:01,000 --> 00:00:02,500\r\n{\\an8}<i>He wrote</i>\r\nin\r\n\r\n"
    "2\r\n00:00:03,000 --> 00:00:04,000\r\n1901\r\n\r\n",
    "saved-as.txt": "1\n0:00:01.0 --> 0:00:02.5\nHe wrote in\n2\n0:00:03.0 --> 0:00:04.0\n1901",
    "a.vtt": "WEBVTT\nKind: captions\n\nSTYLE\n::cue {}\n\nfirst\n00:01.000 --> 00:02.500 line:0\n"
    "<c.red>He</c> wrote&#32;in\n\nNOTE check\n\nsecond\n00:03.000 --> 00:04.000\n1901\n",
    "a.sbv": "0:00:01.000,0:00:02.500\nHe wrote in\n\n0:00:03.000,0:00:04.000\n1901\n",
    "a.ass": "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
    "Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,1901\n"
    "Comment: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,check\n"
    "Dialogue: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,{\\i1}He wrote\\Nin\n",
    "a.sub": "{24}{60}{y:i}He wrote|in\n{72}{96}1901\n",
    "a.xml": '<tt><body><div><p begin="1s" end="00:00:02.500">He <span>wrote</span><br/>in</p>'
    '<p begin="3s" end="4s">1901</p></div></body></tt>',
}


def subrip(*texts):
    cues = (f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n" for n, text in enumerate(texts))
    return "".join(cues)


@pytest.mark.parametrize("name", SAVED_AS)
def test_only_what_is_said_is_text(write, name):
    path = write(name, SAVED_AS[name])
    assert spans(one(path), "cue") == [
        ("He wrote in", {"start": 1, "end": 2.5}),
        ("1901", {"start": 3, "end": 4}),
    ]
    assert [line.text for line in read(path, unit="line")[0]] == ["He wrote in", "1901"]


def test_speakers_and_sounds_are_set_aside(write):
    cues = subrip("[wind]", "ANN: No.", "No.", "- (sighs) Listen: go.\n- BO: I (we) will. ♪")
    film = one(write("a.srt", cues))
    assert film.text == "No.\nNo.\n\nListen: go.\n\nI (we) will."
    assert spans(film, "speech") == [
        ("No.\nNo.", {"speaker": "Ann"}),
        ("I (we) will.", {"speaker": "Bo"}),
    ]
    assert [text for _, text in asides(film)] == ["[wind]", "ANN", "(sighs)", "BO", "♪"]


def test_rolling_captions_give_each_line_once(write):
    shown = [" \nthe<00:00:00.500><c> tide</c>", "the tide\n ", "the tide\nrose", "rose\n "]
    shown += ["rose\nand fell"]
    cues = (f"00:0{n}.000 --> 00:0{n + 1}.000\n{text}\n\n" for n, text in enumerate(shown))
    assert one(write("a.vtt", "WEBVTT\n\n" + "".join(cues))).text == "the tide\nrose\nand fell"
