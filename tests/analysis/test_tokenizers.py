import random
import re
from collections import Counter

import pytest
from nltk.tokenize import NLTKWordTokenizer, TweetTokenizer

from workbench import WorkbenchError
from workbench_analysis.text import encoder, nltk_rules
from workbench_analysis.text.forms import is_punctuation
from workbench_analysis.text.language import ENGLISH
from workbench_analysis.text.tokenizers import TOKENIZERS, get_tokenizer

default = get_tokenizer("default")

PIECES = re.findall(
    r"\S+",
    """the The a I cannot gonna 'tis don't don’t it's James' Mr. U.S. etc. café 我们 Oh
    . , ! ? ... . . : ; " " '' ' ' ` ( ) [ ] -- — “ ” ’ * _ $ % & -
    3.5 1,000 555 123 4567 :) :-( <3 @bob #tag http://a.com/b &amp; &lt; 👍🏽 🏽 \u200d""",
)


def random_texts(seed, count=300):
    chance = random.Random(seed)
    gaps = [" "] * 8 + [""] * 3 + ["\n", "  ", "\t", " \n"]
    return [
        "".join(chance.choice(PIECES) + chance.choice(gaps) for _ in range(chance.randrange(25)))
        for _ in range(count)
    ]


def sentences(text):
    stream = default.encode([text])
    return [" ".join(stream.sentence(index)) for index in range(stream.sentence_count)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I can't, won’t; DON'T shouldn't've", "I ca n't , wo n’t ; DO N'T should n't 've"),
        ("“Darcy's o'clock”—cannot--no", "“ Darcy 's o'clock ” — can not -- no"),
        ("_very_ well-known snake_case", "_ very _ well-known snake_case"),
        ("Mr. J. Smith, U.S. e.g. etc. end.Next", "Mr. J. Smith , U.S. e.g. etc. end . Next"),
        ("$1,000.50 3.5% 10:30 1990s AT&T", "$ 1,000.50 3.5 % 10:30 1990s AT&T"),
        (
            "(http://a.b/c?d=1). me@x.org amazon.com.",
            "( http://a.b/c?d=1 ) . me@x.org amazon.com .",
        ),
        ("@bob #one#two #1 good:) :-D <3", "@bob #one #two # 1 good :) :-D <3"),
        ("👨‍👩‍👧🇬🇧👍🏽1️⃣ok❤️", "👨‍👩‍👧 🇬🇧 👍🏽 1️⃣ ok ❤️"),
        (
            "cafe\u0301 नमस्ते 我喜欢iPhone カタカナです",
            "cafe\u0301 नमस्ते 我 喜欢 iPhone カタカナ です",
        ),
    ],
)
def test_default_tokens(text, tokens):
    assert default.words(text) == tokens.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Darcy came. He sat.", ["Mr. Darcy came .", "He sat ."]),
        ('"Go!" she said. "Oh! no." Then', ['" Go ! " she said .', '" Oh ! no . "', "Then"]),
        ("In the U.S. Army, etc. The end", ["In the U.S. Army , etc.", "The end"]),
        ("great! :) thanks... see you", ["great ! :)", "thanks ... see you"]),
        ("CHAPTER 1\n\nIt was\nlate", ["CHAPTER 1", "It was late"]),
        ("好。不好！", ["好 。", "不好 ！"]),
    ],
)
def test_default_sentences(text, expected):
    assert sentences(text) == expected


def test_basic_whitespace_and_own_pattern():
    assert get_tokenizer("basic").words("Siri, it's a.b!") == [
        "Siri",
        ",",
        "it's",
        "a",
        ".",
        "b",
        "!",
    ]
    lines = get_tokenizer("whitespace").encode(["a. B c\nd"])
    assert [lines.sentence(0), lines.sentence(1)] == [["a.", "B", "c"], ["d"]]
    assert get_tokenizer("pattern:[a-z]+('[a-z]+)*").words("it's 5 o'clock") == ["it's", "o'clock"]
    with pytest.raises(WorkbenchError, match="not valid"):
        get_tokenizer("pattern:(")


@pytest.mark.parametrize("name", ["default", "basic", "whitespace"])
def test_offsets_cover_every_character_once(name):
    for text in random_texts(1):
        tokens = get_tokenizer(name).tokenize(text)
        assert all(text[token.start : token.end] == token.text for token in tokens)
        inked = "".join(token.text for token in tokens).replace("\u200d", "")
        assert inked == "".join(text.split()).replace("\u200d", "")


def test_offsets_of_respelled_tokens():
    text = 'He said "a &amp; b" twice'
    spans = {
        name: [text[token.start : token.end] for token in get_tokenizer(name).tokenize(text)]
        for name in ("nltk", "tweet")
    }
    assert spans["nltk"] == ["He", "said", '"', "a", "&", "amp", ";", "b", '"', "twice"]
    assert spans["tweet"] == ["He", "said", '"', "a", "&amp;", "b", '"', "twice"]


@pytest.mark.parametrize("name", TOKENIZERS)
def test_a_text_is_split_alike_in_any_batch(name, monkeypatch):
    monkeypatch.setattr(encoder, "_MOST_CHUNKS_REMEMBERED", 50)
    monkeypatch.setattr(encoder, "_LEAST_CHARACTERS_FOR_ARRAYS", 300)
    texts, tokenizer = random_texts(2, 120), get_tokenizer(name)

    def split(stream):
        return [stream.sentence(index) for index in range(stream.sentence_count)]

    running = tokenizer.encoder()
    batches = [s for at in range(0, 120, 30) for s in split(running.encode(texts[at : at + 30]))]
    assert batches == [s for text in texts for s in split(tokenizer.encode([text]))]


@pytest.mark.parametrize("name", ["nltk", "tweet"])
def test_nltk_tokenizers_give_nltks_tokens(name):
    punkt, treebank = nltk_rules._punkt(), NLTKWordTokenizer()

    def word_tokenize(text):
        return [token for sentence in punkt.tokenize(text) for token in treebank.tokenize(sentence)]

    peer = word_tokenize if name == "nltk" else TweetTokenizer().tokenize
    texts = random_texts(3, 3000)
    stream = get_tokenizer(name).encode(texts)
    for index, text in enumerate(texts):
        paragraphs = re.split(r"\n[^\S\n]*\n", text)
        assert stream.document(index) == [t for p in paragraphs for t in peer(p)], text


def test_a_huge_unbroken_run_is_tokenised():
    assert sum(map(len, default.words("a.b-" * 20_000 + "1" * 50_000))) == 130_000


def test_forms():
    fold, lemma, stem = ENGLISH.fold, ENGLISH.lemmatiser(), ENGLISH.stemmer()
    assert [fold("N’T"), fold("Cafe\u0301")] == ["n't", "café"]
    assert [is_punctuation(token) for token in ("...", "$", ":)", "a.", "👍")] == [1, 1, 1, 0, 0]
    assert [stem("tuning"), lemma("went"), lemma("geese"), lemma("xyzs")] == [
        "tune",
        "go",
        "goose",
        "xyzs",
    ]


def treebank_paragraphs(path):
    paragraphs = [[]]
    for line in path.read_text("utf-8").split("\n"):
        columns = line.split("\t")
        if line.startswith(("# newpar", "# newdoc")) and paragraphs[-1]:
            paragraphs.append([])
        elif line.startswith("# text = "):
            paragraphs[-1].append((line.removeprefix("# text = "), []))
        elif columns[0].isdigit():
            paragraphs[-1][-1][1].append(columns[1])
    return paragraphs


def f1_scores(tokenizer, paragraphs):
    tally = Counter()
    for paragraph in paragraphs:
        gold, start = {"tokens": set(), "sentences": set()}, 0
        for text, words in paragraph:
            gold["sentences"].add((start, start + len(text)))
            end = 0
            for word in words:
                end = text.index(word, end) + len(word)
                gold["tokens"].add((start + end - len(word), start + end))
            start += len(text) + 1
        tokens = tokenizer.tokenize(" ".join(text for text, _ in paragraph))
        firsts = {token.sentence: token.start for token in reversed(tokens)}
        lasts = {token.sentence: token.end for token in tokens}
        found = {
            "tokens": {(token.start, token.end) for token in tokens},
            "sentences": {(firsts[number], lasts[number]) for number in firsts},
        }
        for kind in gold:
            tally[kind, "both"] += len(gold[kind] & found[kind])
            tally[kind, "all"] += len(gold[kind]) + len(found[kind])
    return [200 * tally[kind, "both"] / tally[kind, "all"] for kind in ("tokens", "sentences")]


def test_default_beats_nltk_on_english_web_text(shared):
    paragraphs = treebank_paragraphs(shared / "test-data" / "gold" / "en_ewt-ud-dev.conllu")
    assert f1_scores(get_tokenizer("nltk"), paragraphs) == pytest.approx([96.41, 83.05], abs=0.01)
    tokens, sentences = f1_scores(default, paragraphs)
    assert tokens > 98 and sentences > 86
