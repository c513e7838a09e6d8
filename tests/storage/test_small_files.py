"""A folder's small files, which are read once."""

import gzip
import random
import zipfile
from contextlib import ExitStack
from pathlib import PurePosixPath

import chardet
import pytest

from workbench_storage.formats.digests import file_digests
from workbench_storage.formats.files import File, find_files
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.reader import FileReader

PROSE = "Le café était déjà fermé, et nous sommes rentrés à pied.\r\nQuel été !\n"
CONTENTS = {
    "ascii.txt": b"A fine film.<br />2 + 2 stars\n",
    "empty.txt": b"",
    "declared.txt": b"# coding: latin-1\nplain words\n",
    "rows.jsonl": b'{"text": "one"}\n{"text": "two"}\n',
    "hz.txt": "我们今天去北京看朋友。".encode("hz"),
    "jis.txt": "これは日本語の文章です。".encode("iso2022_jp"),
    **{f"{e}.txt": PROSE.encode(e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-7", "cp1252")},
}


def read_folder(folder, room):
    def read(file):
        reading = FileReader(file, ReadOptions())
        digests = file_digests(file, ReadOptions(), [5], lambda *_: None)
        return file.path, digests, reading.report, list(reading.documents()), reading.end

    with ExitStack() as stack:
        files = find_files(folder, stack, room=room).files
        return sum(file.content is not None for file in files), list(map(read, files))


def test_kept_files_read_as_those_that_are_opened_each_time(tmp_path):
    for name, content in (CONTENTS | {"packed.txt.gz": gzip.compress(PROSE.encode())}).items():
        (tmp_path / name).write_bytes(content)
    kept, readings = read_folder(tmp_path, room=10_000)
    assert kept == len(CONTENTS)
    assert read_folder(tmp_path, room=0) == (0, readings)


def test_the_members_of_an_archive_are_kept_and_read_alike(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (CONTENTS | {"long.txt": b"word " * 20_000}).items():
            archive.writestr(name, content)
    kept, readings = read_folder(path, room=10_000)
    assert kept == len(CONTENTS)
    assert read_folder(path, room=0) == (0, readings)


@pytest.mark.parametrize("seed", range(8))
def test_a_file_among_others_has_the_encoding_that_it_has_alone(tmp_path, seed):
    odd = [content for name, content in CONTENTS.items() if name != "declared.txt"]
    odd += [b"Cut short at caf\xc3", b"\xa9 2024, and so on", "Plain words.".encode("utf-16-le")]
    draw = random.Random(seed)
    contents = [b"A fine film.", PROSE.encode(), "Déjà vu.".encode()] * 2 + draw.sample(odd, 5)
    draw.shuffle(contents)
    for number, content in enumerate(contents):
        (tmp_path / f"{number}.txt").write_bytes(content)
    assert read_folder(tmp_path, room=10_000)[1] == read_folder(tmp_path, room=0)[1]


def test_chardet_is_asked_about_many_files_at_once(tmp_path, monkeypatch):
    for number in range(40):
        (tmp_path / f"{number}.txt").write_bytes(f"{PROSE * (number % 2)}{number}.".encode())
    asked, detect = [], chardet.detect
    monkeypatch.setattr(chardet, "detect", lambda d, **given: asked.append(d) or detect(d, **given))
    _, readings = read_folder(tmp_path, room=10_000)
    assert {report["encoding"] for _, _, report, _, _ in readings} == {"utf-8"}
    assert len(asked) == 2


@pytest.mark.parametrize("name", ["a", "a.TXT", "a.b.c", ".a", ".a.b", "a..b"])
def test_names_are_parted_as_pathlib_parts_them(name):
    path = PurePosixPath("/texts", name)
    for ending in ("", ".GZ"):
        file = File(f"{path}{ending}", 0, open, 0)
        assert (file.stem, file.suffix) == (path.stem, path.suffix.lower())
