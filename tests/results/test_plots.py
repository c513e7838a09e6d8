from workbench.results.plot import Plot, Series
from workbench.tui.widgets.plots import draw

SHARES = Plot(
    "said",
    "right",
    [
        Series("ideal", (0, 1), (0, 1), "guide"),
        Series("run", (0.5,), (0.5,), "points", intervals=[(0.25, 0.75)]),
        Series("here", (1,), (0,), "chosen"),
    ],
    x_range=(0, 1),
    y_range=(0, 1),
    x_is_share=True,
    y_is_share=True,
)


def test_shares_are_drawn_in_per_cent_with_their_intervals():
    _, *rows, _, foot = draw(SHARES, 60, 12).plain.split("\n")
    assert (rows[0].split("┤")[0].strip(), foot.split()[-1]) == ("100%", "100%")
    column = rows[4].index("o")
    assert [row[column] != " " for row in rows] == [False] * 2 + [True] * 5 + [False] * 2
    assert rows[-1].endswith("●")


def test_a_file_has_the_same_plot(tmp_path):
    SHARES.save(tmp_path / "plot.svg")
    drawing = (tmp_path / "plot.svg").read_text()
    assert all(part in drawing for part in ("100%", "stroke-dasharray", "LineCollection"))
