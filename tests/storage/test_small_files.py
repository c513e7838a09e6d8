"""A folder's small files, which are read once."""

import gzip
from contextlib import ExitStack
from pathlib import PurePosixPath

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


@pytest.mark.parametrize("name", ["a", "a.TXT", "a.b.c", ".a", ".a.b", "a..b"])
def test_names_are_parted_as_pathlib_parts_them(name):
    path = PurePosixPath("/texts", name)
    for ending in ("", ".GZ"):
        file = File(f"{path}{ending}", 0, open, 0)
        assert (file.stem, file.suffix) == (path.stem, path.suffix.lower())
