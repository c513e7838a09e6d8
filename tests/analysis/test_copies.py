from workbench_analysis.classify.copies import fingerprints, first_copies
from workbench_analysis.text.language import ENGLISH
from workbench_analysis.text.tokenizers import get_tokenizer


def test_a_retweet_or_another_link_is_still_a_copy():
    texts = [
        "So good",
        "so good!",
        "RT @a: So good https://t.co/1",
        "good so",
        ":)",
        ":(",
        ":)",
        "",
    ]
    stream = get_tokenizer("default").encode(texts).map_words(ENGLISH.fold)
    assert first_copies(fingerprints(stream)).tolist() == [0, 0, 0, 3, 4, 5, 4, 7]
