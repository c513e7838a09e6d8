"""Lists, and what every page has."""

from tests.tui.tours import Stop

PLAY = """<TEI><teiHeader><title>The Lamp</title></teiHeader><text><div type="act" n="1">
<stage>Enter the keeper.</stage><sp><speaker>KEEPER</speaker><l>The lamp is lit.</l></sp>
</div></text></TEI>"""
SETUP = ["add tweets", "add play play.xml"]


def prepare(bench, folder):
    (folder / "play.xml").write_text(PLAY)


STOPS = [
    Stop("words", "freq tweets --no-stop-words --no-punctuation", "j", "█"),
    Stop("lines", "kwic tweets love", shows="love"),
    Stop("reader", "kwic play lamp", "enter", "Enter the keeper."),
    Stop("menu", "freq tweets", "m", "What can be done here"),
    Stop("help", "freq tweets", "?", "Count words"),
    Stop("where", "freq tweets", "W", "Only documents where"),
]
