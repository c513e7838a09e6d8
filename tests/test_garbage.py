"""The garbage collector is left as it was found."""

import gc

from workbench import garbage


def test_tunings_may_end_in_any_order():
    found = gc.get_threshold()
    first, second = garbage.importing(), garbage.collecting_seldom()
    first.__enter__()
    assert gc.get_threshold()[0] == 0
    second.__enter__()
    first.__exit__(None, None, None)
    assert gc.get_threshold()[0] > 0
    second.__exit__(None, None, None)
    assert gc.get_threshold() == found
