"""What differs on Windows, tried on any system."""

import ntpath
import os
import shlex
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from workbench.commands import parser
from workbench.features import completion
from workbench_storage.addresses import address_of


@pytest.mark.parametrize(
    ("file", "address"),
    [
        (PurePosixPath("/a b/50%?#é.sqlite"), "file:///a%20b/50%25%3F%23%C3%A9.sqlite"),
        (PureWindowsPath(r"C:\data\s.sqlite"), "file:///C:/data/s.sqlite"),
        (PureWindowsPath(r"\\server\share\s.sqlite"), "file:////server/share/s.sqlite"),
    ],
)
def test_a_stores_address_names_no_host(file, address):
    assert address_of(file, "ro") == f"{address}?mode=ro"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"add c C:\new\a.csv ..\b" + "\\", ["add", "c", r"C:\new\a.csv", "..\\b\\"]),
        (r'"\\server\Jo’s files\a" \\server\b', [r"\\server\Jo’s files\a", r"\\server\b"]),
        (
            r'''"Jo's\a" '/\w+/' data\my\ file "a\"b"''',
            [r"Jo's\a", r"/\w+/", r"data\my file", 'a"b'],
        ),
    ],
)
def test_a_backslash_in_a_typed_path_is_kept(monkeypatch, line, words):
    monkeypatch.setattr(parser, "_PATHS_HAVE_BACKSLASHES", True)
    assert parser.shell_words(line) == words
    assert parser.shell_words(shlex.join(words)) == words


def test_a_path_is_completed_after_a_backslash(wb, tmp_path, monkeypatch):
    (tmp_path / "reviews.csv").touch()
    monkeypatch.setattr(completion, "basename", ntpath.basename)
    monkeypatch.setattr(completion, "expanded_path", lambda typed: typed.replace("\\", os.sep))
    assert completion.completions(wb.study, f"add c {tmp_path}\\rev") == [
        f"{tmp_path}\\reviews.csv"
    ]
