"""Vectors, language models, taggers, HMMs and hashtags."""

from itertools import product

from tests.tui.tours import Stop

SUBJECTS = ("king", "queen", "man", "woman", "cook", "duck", "guard")
DEEDS = ("sees", "greets", "follows", "guards", "cooks")
SETUP = [
    "add tales tales.txt --unit line",
    "add tagged tagged.txt --unit line",
    "embed tales --name wide",
    "embed tales --name narrow --window 1",
    "lm tales --name trigrams --test-every 10",
    "lm tales --name pruned --prune 0,5,7",
    "tagger tagged --name parts --test-every 4",
]


def prepare(bench, folder):
    tales, tagged = [], []
    for n, (who, does, whom) in enumerate(product(SUBJECTS, DEEDS, SUBJECTS)):
        place = ("castle", "kitchen", "garden", "market")[(n + len(who)) % 4]
        tales.append(f"The {who} {does} the {whom} in the {place}. #{place}life #goingout")
        tag = "ADJ" if n % 9 == 0 else "NOUN"
        tagged.append(f"The/DET {who}/NOUN {does}/VERB the/DET {whom}/{tag} ./.")
    (folder / "tales.txt").write_text("\n".join(tales))
    (folder / "tagged.txt").write_text("\n".join(tagged))


STOPS = [
    Stop("new-vectors", "embed tales --name new", shows="its nearest words"),
    Stop("similar", "similar wide king", shows="PPMI king"),
    Stop("word-sum", "similar wide king - man + woman", shows="to woman"),
    Stop("two-spaces", "similar wide king --beside narrow", shows="narrow"),
    Stop("word-map", "map wide king", shows="[king]"),
    Stop("clusters", "cluster wide --k 4", shows="nearest the centre"),
    Stop("matrix", "vectors wide --stage ppmi", shows="PPMI"),
    Stop("text-search", "search tales 'the duck cooks'", shows="duck"),
    Stop("language-model", "lm-summary trigrams", shows="held-out perplexity"),
    Stop("pruned-model", "lm-summary pruned", shows="pruned at counts"),
    Stop("playground", "playground trigrams 'the king sees the garden'", shows="next:"),
    Stop("generated", "generate trigrams", "j", "made up by trigrams"),
    Stop("perplexity", "perplexity trigrams", shows="over known words"),
    Stop("tagger", "tagger-summary parts", shows="commonest confusions"),
    Stop("tags", "tag parts 'The cook guards the duck.'", shows="guards/VERB"),
    Stop("tag-mistakes", "tag-errors parts", shows="ADJ→NOUN"),
    Stop("trellis", "hmm ice-cream 3 2 1 1 3", "right", "forward(2, hot)"),
    Stop("hashtags", "hashtags tales", shows="going out"),
]
