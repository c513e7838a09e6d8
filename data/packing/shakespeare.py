"""Shakespeare's works, each with its title and genre."""

import re
from collections.abc import Iterator
from pathlib import Path

from packing.characters import names_in
from packing.corrections import CORRECTIONS
from packing.editions import Record, corrected, record
from packing.plays import play
from packing.poems import poems

# Where a file's name does not spell the title by which the work is known.
TITLES = {
    "alls-well-that-ends-well": "All's Well That Ends Well",
    "as-you-like-it": "As You Like It",
    "john": "King John",
    "lear": "King Lear",
    "lovers-complaint": "A Lover's Complaint",
    "loves-labours-lost": "Love's Labour's Lost",
    "midsummer-nights-dream": "A Midsummer Night's Dream",
    "tragedy-of-titus-andronicus": "Titus Andronicus",
    "winters-tale": "The Winter's Tale",
}
SMALL_WORDS = {"and", "for", "of", "the"}
# As in the First Folio, but that Cymbeline and Pericles go with the other late romances.
GENRES = {
    "history": "henry|richard|john",
    "tragedy": "antony|coriolanus|hamlet|julius|lear|macbeth|othello|romeo|timon|tragedy|troilus",
    "poem": "lovers|passionate|phoenix|rape|sonnets",
    "comedy": "",
}


def shakespeare(folder: Path) -> Iterator[Record]:
    for path in sorted((folder / "shakespeare").glob("*.txt")):
        work = path.stem
        title = TITLES.get(work) or " ".join(map(_capitalised, work.split("-")))
        genre = next(genre for genre, works in GENRES.items() if re.match(works, work))
        edition = path.read_text("utf-8").replace("{", "[").replace("}", "]")
        edition = corrected(re.sub(r"(?m)[^\S\n]+$", "", edition), CORRECTIONS.get(work, ()))
        if genre == "poem":
            document = poems(edition, "sonnet" if work == "sonnets" else "poem")
        else:
            document = play(edition, names_in(work))
        yield record(document, fields={"title": title, "genre": genre})


def _capitalised(word: str) -> str:
    if re.fullmatch("[iv]+", word):
        return word.upper()
    return word if word in SMALL_WORDS else word.capitalize()
