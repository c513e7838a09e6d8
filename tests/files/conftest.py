import pytest

import workbench


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file in the test's folder, and give its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def fresh(tmp_path):
    """A workbench on an empty store."""
    with workbench.open(tmp_path / "store.sqlite") as opened:
        yield opened
