import json
import re

import pytest

from workbench_analysis.sequence.hmm_tables import PRESETS
from workbench_data.errors import WorkbenchError

COINS = """
start = { fair = 1 }
transitions.fair = { fair = 0.5, bent = 0.5 }
transitions.bent = { bent = 1 }
emissions.fair = { H = 0.5, T = 0.5 }
emissions.bent = { H = 1 }
"""


@pytest.mark.parametrize(
    ("preset", "probability", "best"),
    [
        ("ice-cream", 0.0036973312, 0.00064512),
        ("ice-cream-end", 0.00025048488, 0.00004608),
        ("ice-cream-3e", 0.0039834376, 0.000768),
    ],
)
def test_the_ice_cream_presets(wb, preset, probability, best):
    summary = wb.hmm(preset, 3, 2, 1, 1, 3).summary
    assert summary["path"] == ["hot", "hot", "cold", "cold", "hot"]
    assert [summary["probability"], summary["path_probability"]] == pytest.approx(
        [probability, best]
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_every_worked_step_comes_to_its_value(wb, preset):
    algorithms = ["forward", "viterbi", "backward", "posterior"]
    rows = wb.hmm_steps(preset, "3,2,1,1,3", algorithm=algorithms).rows
    sums = [row for row in rows if re.match(r"\d|max", row["working"])]
    assert len(sums) == 41
    for row in sums:
        value = float(row["value"].split(",")[0])
        assert eval(row["working"].replace("×", "*")) == pytest.approx(value)


def test_a_users_model_in_toml_or_json(wb, tmp_path):
    (tmp_path / "coins.toml").write_text(COINS)
    result = wb.hmm(str(tmp_path / "coins.toml"), "T H")
    assert result.summary["probability"] == pytest.approx(0.5 * (0.25 + 0.5))
    assert result.summary["path"] == ["fair", "bent"]
    json.dumps(list(result.rows), allow_nan=False)
    (tmp_path / "ice.json").write_text(json.dumps(PRESETS["ice-cream"]))
    assert wb.hmm(str(tmp_path / "ice.json"), 3, 1).rows == wb.hmm("ice-cream", 3, 1).rows


def test_a_probability_too_small_for_a_float_is_not_called_zero(wb, tmp_path):
    (tmp_path / "days.txt").write_text("3 2 1\n" * 400)
    result = wb.hmm("ice-cream", file=tmp_path / "days.txt")
    assert result.summary["probability"] is None
    assert result.summary["log_probability"] < -1000
    assert "log_forward" in result.columns
    assert re.search(r"probability \d\.\d+e-5\d\d", result.notices[0])


@pytest.mark.parametrize("name", ["broken.toml", "missing.json", "ice-crem"])
def test_a_model_that_cannot_be_read_is_refused(wb, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.toml").write_text("start = {")
    with pytest.raises(WorkbenchError, match=name):
        wb.hmm(name, 1)
