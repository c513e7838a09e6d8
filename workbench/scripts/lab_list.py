"""The labs that come with the workbench. The home page lists them, so this imports nothing."""

from typing import NamedTuple


class Lab(NamedTuple):
    title: str
    word: str
    """What the names of its models are made from."""
    covers: str
    stand_in: str
    takes: str
    files: dict[str, str]
    """What each of its options for the user's own files takes, the main one first."""


LABS = {
    "tweet-geolocation": Lab(
        "Where was this tweet written?",
        "geo",
        "Hashtag splitting; tuning Naive Bayes and logistic regression",
        "tweets",
        "tweets labelled by country",
        {"file": "tweets labelled by country"},
    ),
    "movie-sentiment": Lab(
        "Films, plays and ice cream",
        "film",
        "Bernoulli Naive Bayes, tagging, trends, n-grams and HMMs",
        "movie-sentences, shakespeare, brown, speeches and austen",
        "reviews, plays, word counts and Google Books Ngram export",
        {
            "file": "labelled sentences",
            "ngrams": "a Google Books Ngram export",
            "plays": "Shakespeare's works",
            "counts": "a list of words and their counts",
            "books": "another author's text",
        },
    ),
    "yelp-vectors": Lab(
        "Words and reviews as vectors",
        "yelp",
        "PPMI and TF-IDF vectors, SVD, k-means, analogies and kNN",
        "movie-reviews",
        "reviews with stars and dates",
        {"file": "reviews with stars and dates"},
    ),
    "austen-collocations": Lab(
        "Tokens and collocations",
        "austen",
        "Tokenizers, PMI, chi-square and an author's vocabulary",
        "austen",
        "novels, and books to compare",
        {"file": "novels", "books": "books whose vocabulary to compare"},
    ),
    "tweet-sentiment": Lab(
        "A tweet in three numbers",
        "mood",
        "Class frequencies as features for logistic regression",
        "tweets",
        "positive and negative tweets",
        {"file": "positive and negative tweets"},
    ),
}
