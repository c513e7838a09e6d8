"""Writes `first_release/untidy.sqlite.xz`, from files that are read otherwise by now.

It is run as `make_store.py` is.
"""

import lzma
import shutil
from pathlib import Path

import workbench

KEPT = Path(__file__).parent / "first_release"

if __name__ == "__main__":
    shutil.copytree(KEPT / "untidy", ".", dirs_exist_ok=True)
    with workbench.open("store.sqlite") as bench:
        bench.add("several", "several.txt")
        bench.relabel(3, "b")
        bench.add("cells", "cells.csv")
    (KEPT / "untidy.sqlite.xz").write_bytes(lzma.compress(Path("store.sqlite").read_bytes()))
