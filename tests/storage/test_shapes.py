"""The notice for plain text that has a structure we do not know."""

import pytest

from tests.storage.marked_up import read


def notices(write, lines):
    content = "".join(lines.replace("#", str(number)) + "\n" for number in range(1, 9))
    return read(write("a.txt", content))[1].layout.notices


@pytest.mark.parametrize(
    ("lines", "seen"),
    [
        ("2021-03-0# 10:00:0# INFO the lamp was lit", "a date or a time"),
        ("[10:0#] <ann> is the lamp lit", "a date or a time"),
        ("Mar  # 10:00:01 tower lampd: lit", "a date or a time"),
        ("0:0#\nand then the lamp was lit", "a date or a time"),
        ("Ann Ames  0:0#\nAnd then the lamp was lit.", "a date or a time"),
        ("<s> the lamp was lit </s>", "a tag"),
        ("lamp#=lit at nine", "key=value"),
        ("- name: lamp\n  state: lit at #", "YAML"),
        ("review/score: #\nreview/text: The lamp was lit", "YAML"),
        ("\\section{Lamp}\nIt was lit.", "LaTeX"),
        ("the lamp ||| la lampe", "columns"),
        ("lamp#     lit at nine     by Ann", "columns"),
        ("(3 (2 The) (# lamp))", "bracketed trees"),
    ],
)
def test_the_notice_says_what_was_seen(write, lines, seen):
    (notice,) = notices(write, lines)
    assert seen in notice and "a.txt" in notice


@pytest.mark.parametrize(
    "lines",
    [
        "ANN: Is the lamp lit?\nKeeper: Since 10:30 (or so).",
        "  Ham.  Who is there?  Speak.   [Exit.]",
        "\tThe lamp is lit, the tide is high,       #0\n\tAnd no one comes\nto say\ngoodbye",
        "1:1# And the lamp was lit; and it was the #th hour.",
        "#. Light the lamp (see page 1#)",
    ],
)
def test_plays_verse_and_lists_are_not_taken_for_data(write, lines):
    is_transcript = lines.startswith("ANN: ")
    assert ["transcript" in notice for notice in notices(write, lines)] == (
        [True] if is_transcript else []
    )
