import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of real files that cannot be shipped: `test-data/` and `open-data/`."""
    folder = Path(os.environ.get("WORKBENCH_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        pytest.skip("the folder of real test files is absent; set WORKBENCH_SHARED to it")
    return folder
