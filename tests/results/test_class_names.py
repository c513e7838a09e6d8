import pytest
from rich.cells import cell_len

from tests.tui.tours.runs import DESKS
from workbench.results.class_names import short_names

GROUPS = ["comp.sys.ibm.pc.hardware", "comp.sys.mac.hardware", "comp.graphics", "sci.med"]
UNBROKEN = [
    "客户服务投诉类别账单问题",
    "客户服务投诉类别物流问题",
    "x" * 30 + "a" + "y" * 30,
    "x" * 61,
]


@pytest.mark.parametrize("classes", [DESKS, GROUPS, UNBROKEN, ["a", "a ", "a b", ""]])
@pytest.mark.parametrize("cells", [6, 12, 24])
def test_short_names_fit_and_differ(classes, cells):
    names = short_names(classes, cells)
    assert len(set(names)) == len(classes)
    assert max(map(cell_len, names)) <= cells


def test_what_names_share_gives_way_first():
    assert short_names(GROUPS, 30) == tuple(GROUPS)
    assert short_names(DESKS[:2], 9) == ("…opening", "…closing")
    assert short_names(DESKS[:2], 20) == ("Credit card…opening", "Credit card…closing")
    assert short_names(DESKS, 12)[2::10] == ("Cre…fees", "Mor…fees", "Che…fees")
