import lzma
import shutil
from pathlib import Path

import pytest

FIRST_RELEASE = Path(__file__).parent / "first_release"


@pytest.fixture
def released_store(tmp_path):
    """The path of a store as the first release left it. `make_store.py` says what is in it."""
    path = tmp_path / "released" / "store.sqlite"
    path.parent.mkdir()
    path.write_bytes(lzma.decompress((FIRST_RELEASE / "store.sqlite.xz").read_bytes()))
    return path


@pytest.fixture
def released_files(tmp_path):
    """The folder of the files that it was loaded from, which has moved since."""
    return shutil.copytree(FIRST_RELEASE / "files", tmp_path / "files")
