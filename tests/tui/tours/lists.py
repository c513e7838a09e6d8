"""Lists, and what every page has."""

from tests.tui.tours import Stop

PLAY = """<TEI><teiHeader><title>The Lamp</title></teiHeader><text><div type="act" n="1">
<stage>Enter the keeper.</stage><sp><speaker>KEEPER</speaker><l>The lamp is lit.</l></sp>
</div></text></TEI>"""
SETUP = ["add speeches", "add play play.xml"]


def prepare(bench, folder):
    (folder / "play.xml").write_text(PLAY)


STOPS = [
    Stop("words", "freq speeches --no-stop-words --no-punctuation", "j", "█"),
    Stop("lemmas", "freq speeches --where date>2000 --no-punctuation", "; ^ j", "NOUN lemmas"),
    Stop("words-options", "freq speeches", "o", "Part of speech"),
    Stop("parts", "freq speeches --where date>2000", "D", "by document"),
    Stop("tag-trends", "trends speeches --attribute pos --step 10", shows="NOUN"),
    Stop("lines", "kwic speeches love", shows="love"),
    Stop("phrases", "collocations speeches --no-punctuation", shows="PMI"),
    Stop("collocates", "collocates speeches freedom", shows="logDice"),
    Stop(
        "pairs",
        "pairs 'the cat saw the dog and the dog saw a bird in the old oak tree today'",
        shows="PMI",
    ),
    Stop("matrix-zoomed", "pairs 'the cat saw the dog'", "shift+tab z", shows="first word"),
    Stop("profile", "profile speeches freedom", shows="words after it"),
    Stop("spread", "spread speeches freedom", shows="per million"),
    Stop("dispersion", "dispersion speeches freedom --where date>1990"),
    Stop("trends", "trends speeches war peace", shows="smoothing 3"),
    Stop("keywords", "keywords speeches --where date>1990", shows="/ bunching"),
    Stop("style", "style speeches --where date>1990"),
    Stop("measures", "measures speeches --where date>2004"),
    Stop("documents", "documents speeches"),
    Stop("fields", "fields speeches"),
    Stop("zipf", "zipf speeches", shows="rank"),
    Stop("tokens", "tokenizers 'Mr. Ode paid $3.50 :)'"),
    Stop("reader", "kwic play lamp", "enter", "Enter the keeper."),
    Stop("menu", "freq speeches", "m", "What can be done here"),
    Stop("help", "freq speeches", "?", "Count words"),
    Stop("where", "freq speeches", "W", "Only documents where"),
]
