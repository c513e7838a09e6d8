"""Brown's sentences, cut as our tokenizer cuts and tagged as the Penn Treebank and UD would.

Most of Brown's tags stand for one pair of Penn and UD tags. Where the others draw a line that Brown
does not, as between an auxiliary and a main verb, a rule looks at the tags around the word.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workbench_analysis.sequence.tagsets import bare_brown_tag
from workbench_analysis.text.clitics import CLITIC
from workbench_data.corpora import BUNDLED
from workbench_data.documents import TaggedSentence

LABELS = {
    brown: label
    for label, tags in {
        "`` PUNCT": "``",
        "'' PUNCT": "'' '",
        "-LRB- PUNCT": "(",
        "-RRB- PUNCT": ")",
        ", PUNCT": ",",
        ": PUNCT": ": --",
        ". PUNCT": ".",
        "$ SYM": "$",
        "NN SYM": "%",
        "CC CCONJ": "CC",
        "CD NUM": "CD",
        "DT DET": "AT DT DTI DTS DTX ABX ABN",
        "PDT DET": "ABL",
        "EX PRON": "EX",
        "FW X": "FW",
        "IN ADP": "IN",
        "IN SCONJ": "CS",
        "JJ ADJ": "JJ JJS OD AP",
        "JJR ADJ": "JJR",
        "JJS ADJ": "JJT",
        "MD AUX": "MD",
        "NN NOUN": "NN NR",
        "NN PRON": "PN",
        "NNS NOUN": "NNS",
        "NNP PROPN": "NP",
        "NNPS PROPN": "NPS NRS",
        "POS PART": "POS",
        "PRP PRON": "PPS PPSS PPO PPL PPLS PP$$",
        "PRP$ PRON": "PP$",
        "RB ADV": "RB QL QLP RN",
        "RB PART": "*",
        "RBR ADV": "RBR",
        "RBS ADV": "RBT",
        "RP ADP": "RP",
        "TO PART": "TO",
        "UH INTJ": "UH",
        "VB VERB": "VB HV DO",
        "VBD VERB": "VBD HVD DOD",
        "VBG VERB": "VBG HVG",
        "VBN VERB": "VBN HVN",
        "VBZ VERB": "VBZ HVZ DOZ",
        "VB AUX": "BE",
        "VBD AUX": "BED BEDZ",
        "VBG AUX": "BEG",
        "VBN AUX": "BEN",
        "VBP AUX": "BEM BER",
        "VBZ AUX": "BEZ",
        "WDT DET": "WDT",
        "WP PRON": "WPS WPO",
        "WP$ PRON": "WP$",
        "WRB ADV": "WRB WQL",
    }.items()
    for brown in tags.split()
}
IN_NAMES = {"NN": "NNP PROPN", "NR": "NNP PROPN", "NNS": "NNPS PROPN", "FW": "NNP PROPN"}
IN_NAMES |= {"JJ": "NNP ADJ", "OD": "NNP ADJ", "VBN": "NNP ADJ"}
BY_WORD = {
    (word, brown): label
    for words, tags, label in (
        ("more less fewer", "AP", "JJR ADJ"),
        ("most least", "AP", "JJS ADJ"),
        ("more less", "QL", "RBR ADV"),
        ("most least", "QL", "RBS ADV"),
        ("quite rather", "ABL", "RB ADV"),
        ("than like", "CS", "IN ADP"),
        ("none", "PN", "NN NOUN"),
        (";", ".", ": PUNCT"),
        ("please", "VB", "UH INTJ"),
        ("no yes", "RB", "UH INTJ"),
        ("monday tuesday wednesday thursday friday saturday sunday", "NR", "NNP PROPN"),
    )
    for word in words.split()
    for brown in tags.split()
}

ADVERBS = {"RB", "RBR", "QL", "QLP", "*", "ABN", "ABX", "PPL", "PPLS"}
SUBJECTS = {"PPS", "PPSS"}
NOUNS = {"NN", "NNS", "NP", "NPS", "NR", "PN"}
MODIFIERS = {"JJ", "JJR", "JJS", "JJT", "AP", "OD", "CD", "$"}
DETERMINERS = {"AT", "DT", "DTI", "DTS", "PP$", "POS"}
IN_NOUN_PHRASES = NOUNS | MODIFIERS | DETERMINERS | SUBJECTS | {"EX"}
BARE_VERBS = {"VB", "HV", "DO"}
DO, HAVE = {"DO", "DOD", "DOZ"}, {"HV", "HVD", "HVZ", "HVG"}
BE = {"BE", "BED", "BEDZ", "BEG", "BEM", "BEN", "BER", "BEZ"}
FINITE = {"VB", "VBD", "VBZ", "MD", "HV", "HVD", "HVZ"} | DO | BE - {"BE", "BEG", "BEN"}
ONLY_BEFORE_ADJECTIVES = {"very", "so", "too", "quite", "rather", "pretty", "extremely", "most"}
TAKES_BARE_VERB = re.compile(r"let\w*|ma[dk]\w+|help\w*|see\w*|saw|hear\w*|watch\w*|felt|better")
JOINED = re.compile(rf"(.+?)({CLITIC}|'|(?<=can)not|(?<=gon|wan)na|(?<=got)ta)", re.IGNORECASE)


class Word(NamedTuple):
    text: str
    tag: str
    is_in_title: bool = False


EDGE = Word("", "")


def texts() -> Iterator[list[list[Word]]]:
    """The sentences of each text, but for the few that Brown left partly untagged."""
    for document in BUNDLED["brown"].documents():
        sentences = (_cut(sentence) for sentence in document.tagged or ())
        yield [words for words in sentences if all(w.tag in LABELS for w in words)]


def _cut(sentence: TaggedSentence) -> list[Word]:
    words: list[Word] = []
    for text, tag in sentence:
        if words and text in ";?!" and text == words[-1].text:  # NLTK's Brown has these twice.
            continue
        words += _parts(text, bare_brown_tag(tag), "-TL" in tag and text[0].isupper())
        if len(words) > 1 and words[-2].tag == "''" and tag in ".,":
            words[-2:] = words[-1], words[-2]
    return words


def _parts(text: str, tag: str, is_in_title: bool) -> list[Word]:
    if re.fullmatch(r"\$[\d.,]+", text):
        return [Word("$", "$"), Word(text[1:], "CD")]
    if re.fullmatch(r"[\d.,]+%", text):
        return [Word(text[:-1], "CD"), Word("%", "%")]
    if tag in LABELS:
        return [Word(text, tag, is_in_title)]
    first, second, *_ = *re.sub(r"\$$", "+POS", re.sub(r"\*$", "+*", tag)).split("+"), ""
    if second and (joined := JOINED.fullmatch(text)):
        return [Word(joined[1], first, is_in_title), Word(joined[2], second)]
    return [Word(text, first, is_in_title)]


def labelled(words: list[Word]) -> TaggedSentence:
    """A label is a Penn tag and a UD tag, with a space between."""
    labels: list[str] = []
    for at, word in enumerate(words):
        before, after = words[:at][::-1], words[at + 1 :]
        if word.tag in BARE_VERBS | DO | HAVE | BE and (word.text.lower(), word.tag) not in BY_WORD:
            labels.append(_verb_label(word, before, after, labels))
        else:
            labels.append(_label(word, before, after))
    return [(word.text, label) for word, label in zip(words, labels, strict=True)]


def _first(words: list[Word], passing: set[str] | None = None) -> Word:
    return next((word for word in words if word.tag not in (passing or ())), EDGE)


def _label(word: Word, before: list[Word], after: list[Word]) -> str:
    """`before` runs backwards from the word."""
    text, tag, last, coming = word.text.lower(), word.tag, _first(before), _first(after)
    if text in ("inc.", "ltd."):
        return "NNP PROPN"
    if word.is_in_title and tag in IN_NAMES:
        return IN_NAMES[tag]
    is_clause_next = _first(after, IN_NOUN_PHRASES | ADVERBS).tag in FINITE | {"VBN", "CS"}
    has_noun = _first(after, {"QL", "RB", "VBN", "VBG", "``"}).tag in NOUNS | MODIFIERS
    match tag:
        case "CS" if text in ("as", "like", "than") and coming.tag in SUBJECTS:
            return "IN SCONJ"
        case "CS" if text == "as" and not is_clause_next:
            return "IN ADP"
        case "IN" if coming.tag in ("VBG", "BEG", "HVG") and last.tag != "IN":
            return "IN SCONJ"
        case "IN" if text.endswith("ing") and text != "during":
            return "VBG VERB"
        case "ABN" | "ABX" if coming.tag in DETERMINERS:
            return "PDT DET"
        case "DT" | "DTS" if text in ("this", "that", "these", "those") and not has_noun:
            return "DT PRON"
        case "WDT" if text == "what" and not has_noun:
            return "WP PRON"
        case "WDT" if not has_noun or last.tag in NOUNS | {","}:
            return "WDT PRON"
        case "WPS" | "WPO" if text == "that":
            return "WDT PRON"
        case "VBN" | "VBG" if last.tag == "QL" and last.text.lower() in ONLY_BEFORE_ADJECTIVES:
            return "JJ ADJ"
        case "RP" if not _first(before, {"PPO"}).tag.startswith("VB"):
            return "RB ADV"
        case "NR" if text == "home" and last.tag not in DETERMINERS | MODIFIERS | {"IN"}:
            return "RB ADV"
        case "'" if not before or last.tag in (",", ":"):
            return "`` PUNCT"
    return BY_WORD.get((text, tag)) or LABELS[tag]


def _verb_label(word: Word, before: list[Word], after: list[Word], labels: list[str]) -> str:
    penn, pos = LABELS[word.tag].split()
    if word.tag in BARE_VERBS and _is_present(before, after, labels, word):
        penn = "VBP"
    is_inverted = _first(before, ADVERBS).tag not in NOUNS | SUBJECTS | {"TO", "MD", "WPS"}
    verb = _first(after, ADVERBS | IN_NOUN_PHRASES if is_inverted else ADVERBS).tag
    if word.tag in HAVE and verb in ("VBN", "BEN", "HVN"):
        pos = "AUX"
    if word.tag in DO and (verb in BARE_VERBS or _first(after).tag in SUBJECTS | {"*"}):
        pos = "AUX"
    is_after_there = _first(before, ADVERBS | HAVE | {"MD"}).tag == "EX"
    if word.tag in BE and (is_after_there or _first(after).tag == "EX"):
        pos = "VERB"
    return f"{penn} {pos}"


def _is_present(before: list[Word], after: list[Word], labels: list[str], word: Word) -> bool:
    """Whether a verb in its bare form has a subject, and so is no infinitive or imperative."""
    if word.tag != "VB" and _first(after, {"*"}).tag == "PPSS":
        return True
    last = _first(before, ADVERBS | {"``"})
    if last.tag in ("CC", ","):
        verbs = (label for label in reversed(labels) if label[:3] in ("VB ", "VBP"))
        return next(verbs, "").startswith("VBP")
    if last.tag in ("WPS", "WDT"):
        return True
    if last.tag not in IN_NOUN_PHRASES | {")"}:
        return False
    governor = _first(before, ADVERBS | (SUBJECTS if last.tag in SUBJECTS else IN_NOUN_PHRASES))
    if last.tag == "PPSS":
        return governor.tag not in DO | {"MD"}
    return governor.tag not in DO | {"MD"} and not TAKES_BARE_VERB.fullmatch(governor.text.lower())
