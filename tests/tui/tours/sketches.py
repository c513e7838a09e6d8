"""Word sketches, and CQL in the search box."""

from tests.tui.tours import Stop

SETUP = ["add austen"]
STOPS = [
    Stop("verb", "sketch austen marry", shows="its objects"),
    Stop("noun", "sketch austen heart", shows="whose it is"),
    Stop("zoomed", "sketch austen heart", "z", "logDice"),
    Stop("two-words", "sketch austen handsome pretty", shows="= shared"),
    Stop("two-parts", "sketch austen feel --where title=Emma --against title=Persuasion"),
    Stop("lines", "sketch austen marry", "tab enter", "-object->"),
    Stop("form", "sketch austen marry", "o", "Beside the word"),
    Stop("compare", "sketch austen marry", "c", "Compare with"),
    Stop("half-typed", """kwic austen '[lemma="marry"] [pos="ADV"]'""", "i backspace", "closing ]"),
    Stop("blank", "kwic austen a", "i backspace", "Type words, or CQL"),
    Stop("syntax", "kwic austen marry", "? pagedown", "CQL"),
]
