"""The figures that the manual quotes for bundled corpora are those that the commands give."""

from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    """With its lines joined, since a phrase may be broken across two."""
    return " ".join((DOCS / name).read_text("utf-8").split())


@pytest.mark.parametrize("order", [2, 3, 5])
def test_perplexities(bundled, order):
    found = bundled.lm("brown", name="quoted", order=order, test_every=10, replace=True).summary
    text = page("language-models.md")
    assert f"holds out {found['tokens']:,} tokens, {found['unknown']:,} of them unknown" in text
    assert f"| {order} | {found['perplexity']:.2f} | {found['perplexity_known']:.2f} |" in text


def test_tagging_accuracies(bundled):
    universal = bundled.tagger_summary("brown-hmm").summary
    full = bundled.tagger("brown", name="quoted", tags="full", replace=True).summary
    text = page("hmms.md")
    assert f"smoothing | {universal['accuracy']:.2%} | {full['accuracy']:.2%} |" in text
    assert f"commonest tag | {universal['baseline']:.2%} | {full['baseline']:.2%} |" in text
    assert f"on {universal['tested']:,} held-out tokens" in text


def test_the_size_of_the_hashtag_model(bundled):
    words = bundled.freq("brown").summary
    sizes = f"N = {words['occurrences']:,} tokens and V = {words['distinct']:,} types"
    assert sizes in page("hashtags.md")
