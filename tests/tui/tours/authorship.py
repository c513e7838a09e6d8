"""Burrows's Delta, and the tree and the map of `style`."""

from tests.tui.tours import Stop

_RECENT = "--where 'date>=1981 and date<2009'"

SETUP = [
    "train speeches --label president --model delta --name who --where 'date>=1981 and date<2006'"
]
STOPS = [
    Stop("delta-run", "scores who", shows="+more"),
    Stop("delta-habits", "weights who", shows="uses less"),
    Stop("delta-errors", "errors who --show all", shows="here"),
    Stop("delta-disputed", "predict who --unseen --where 'date>=2006'", shows="Delta"),
    Stop("delta-words", "predict who --unseen --where 'date>=2006'", "enter", shows="pull"),
    Stop("delta-what-if", "predict who --unseen --where 'date>=2006'", "enter i", shows="here"),
    Stop("style-tree", f"style speeches --show tree --colour president {_RECENT}", shows="┬"),
    Stop("style-map", f"style speeches --show map --colour president {_RECENT}", shows="PC1"),
    Stop("style-pair", f"style speeches --show tree {_RECENT}", "enter enter", shows="adds"),
]
