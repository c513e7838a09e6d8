"""The catalogue of bundled corpora."""

import json
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

from workbench_data.documents import Document, Region, TaggedSentence


@dataclass(frozen=True)
class BundledCorpus:
    name: str
    size: int
    description: str
    credit: str
    noun: str
    """What each of its documents is."""
    is_labelled: bool = False
    edition: int = 1
    """It rises when the packed text changes. A store keeps the one that it loaded."""
    earlier_fault: str = ""
    """What is wrong with the editions before this one."""

    def documents(self) -> Iterator[Document]:
        packed = (files("workbench_data") / "packed" / f"{self.name}.jsonl.xz").read_bytes()
        for position, line in enumerate(lzma.decompress(packed).split(b"\n")):
            record = json.loads(line)
            if "tagged" in record:
                record["tagged"] = sentences = [_pairs(line) for line in record["tagged"]]
                record["text"] = "\n".join(" ".join(word for word, _ in s) for s in sentences)
            if "regions" in record:
                record["regions"] = list(map(Region._make, record["regions"]))
            yield Document(**record, position=position)


def _pairs(line: str) -> TaggedSentence:
    pieces = (piece.rpartition("/") for piece in line.split())
    return [(word, tag.upper()) for word, _, tag in pieces]


BUNDLED = {
    corpus.name: corpus
    for corpus in (
        BundledCorpus(
            "austen",
            6,
            "Jane Austen's six novels, with title and year, chapters and quoted speech.",
            "Project Gutenberg texts as prepared in Julia Silge's janeaustenr; public domain.",
            "novel",
            edition=2,
            earlier_fault="has no chapters, and underscores that break phrases",
        ),
        BundledCorpus(
            "shakespeare",
            42,
            "37 plays and 5 books of poems, with title and genre, acts, scenes and speakers. "
            "This edition lacks Venus and Adonis, and Acts III and IV of Cymbeline.",
            "Project Gutenberg texts as prepared in the Open Knowledge Foundation's "
            "Open Shakespeare; public domain, preparation CC BY 2.5.",
            "work",
            edition=2,
            earlier_fault="counts speakers' labels and stage directions as words",
        ),
        BundledCorpus(
            "brown",
            500,
            "American prose of 1961, labelled by genre, with part-of-speech tags.",
            "W. N. Francis and H. Kučera; may be redistributed, for non-commercial use.",
            "text",
            is_labelled=True,
        ),
        BundledCorpus(
            "movie-sentences",
            10_662,
            "Sentences from film reviews, labelled pos or neg.",
            "Bo Pang and Lillian Lee (2005); CC BY 4.0.",
            "sentence",
            is_labelled=True,
        ),
        BundledCorpus(
            "movie-reviews",
            2_000,
            "Whole film reviews, labelled pos or neg.",
            "Bo Pang and Lillian Lee (2004); CC BY 4.0.",
            "review",
            is_labelled=True,
        ),
        BundledCorpus(
            "tweets",
            4_200,
            "Tweets that people rated from -4 to 4, labelled pos or neg unless within 0.05 of 0.",
            "C. J. Hutto and Eric Gilbert, VADER (2014); MIT licence.",
            "tweet",
            is_labelled=True,
        ),
        BundledCorpus(
            "speeches",
            124,
            "US inaugural and State of the Union addresses, with date, president and kind.",
            "As collected in NLTK's data; public domain.",
            "text",
            edition=2,
            earlier_fault="counts (Applause) as a word, and merges presidents of one surname",
        ),
    )
}

YELP = "yelp"
TWITTER_SAMPLES = "twitter-samples"

# Corpora whose terms forbid shipping them, with how to get each.
BROUGHT = {
    YELP: "Reviews with stars and dates. Download them from https://www.yelp.com/dataset, "
    "then run `add yelp FILE`.",
    TWITTER_SAMPLES: "5,000 positive and 5,000 negative tweets. `add twitter-samples` takes them "
    "from your NLTK data, or offers NLTK's download.",
}
