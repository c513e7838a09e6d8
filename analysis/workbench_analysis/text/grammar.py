"""What the default tokenizer takes for a token. No token holds whitespace."""

from functools import cache

import regex

from workbench_analysis.text.forms import INVISIBLE
from workbench_analysis.text.language import Language
from workbench_data import lexicons

# English abbreviations that lead on to a name or number, so that their stop never ends a sentence.
TITLES = (
    "Adm|Capt|Cmdr|Col|Cpl|Dr|Drs|Fr|Ft|Gen|Gov|Hon|Lt|Maj|Messrs|Mlle|Mme|Mr|Mrs|Ms|Mt|Pres|Prof|"
    "Pvt|Rep|Rev|Sen|Sgt|St|Supt|MR|MRS|DR|mr|mrs|dr|approx|cf|viz|vs|pp|Fig|Vol|vol|e\\.g|i\\.e"
)
_ABBREVIATIONS = (
    "Jan|Feb|Apr|Aug|Sep|Sept|Oct|Nov|Dec|Tues|Thurs|Assn|Ave|Blvd|Bros|Co|Corp|Dept|Esq|Inc|Jr|Ltd|"
    "Rd|Sr|Univ|Ph\\.D|Ariz|Calif|Colo|Conn|Fla|Mich|Minn|Tenn|etc|ext|ft|inc|jr|lb|lbs|oz|st"
)
_DOMAINS = (
    "com|org|net|edu|gov|mil|info|biz|io|co|uk|ca|au|de|fr|eu|tv|ly|html?|pdf|docx?|xlsx?|txt"
)

EMOTICON = r"""
    (?: >?[:;=]['-]?(?:\)+|\(+|[\]\[|\\*]|/(?!/)|[DPpO](?!\w)) | [:;]-[Ddo](?!\w)
      | </?3+(?!\d) | \^_*\^ | -_+- | >_+< | (?:[oO]_[oO]|T_T)(?!\w) )
"""
EMOJI = r"(?: (?=[\p{Extended_Pictographic}\p{Regional_Indicator}] | [0-9#*]\uFE0F?\u20E3) \X )"

SPACELESS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""The scripts that put no space between words, as the inside of a character class."""

ORDINAL = r"\d{1,3} | [IVX]{1,5}"
"""What a stop makes an ordinal, in the languages that write them so."""

HOSTS_OF_WOULD = (
    "i|you|he|she|it|we|they|thou|ye|that|this|there|here|who|what|where|when|why|how|"
    "(?:some|any|every|no)(?:one|body|thing)"
)
"""After any other word 'd is mostly the verb's own ending, as in lov'd and OK'd."""

_VOWELS = "aeiouyàèéåøöаеияηή"
_SPLIT_WORD = r"(?i: can(?=not\b) | gon(?=na\b) | wan(?=na\b) | got(?=ta\b) )"
_INITIALS = r"(?:\p{L}\.){2,} (?:\p{Lu}\b)? | \p{Lu}(?:\.\p{Lu})+\b"
_PLAIN_WORD = r"""[A-Za-z]++ (?=[ ,!?")]) | [ ,"]"""
ADDRESS = rf"""
    (?i: (?:https?|ftp)://|www\.|mailto: ) [^ <>"]* [\w/=\#]
  | [A-Za-z0-9][\w.+-]{{0,63}}+ @ [\w-]+ (?:\.[\w-]+)*
  | (?:[A-Za-z0-9][A-Za-z0-9_-]{{0,62}}+\.){{1,5}} (?:{_DOMAINS}) \b (?:/(?:[^ <>"]*[\w/])?)?
"""
_SIGN = rf"""
    {EMOJI}
  | (?: (?<!\w)@ | \# ) \d*[\p{{L}}_] \w*
  | (?!(?<=\d)[:;]\S) {EMOTICON}
  | &(?:amp|lt|gt|quot|nbsp|\#\d+);
"""
_NUMBER = r"(?<![\w.])\.\d+ | \d+ (?:[.,:/]\d+)+ (?:-\p{L}+)*"
_MARKS = r"\.{2,} | [?!]+ | [？！]+ | …+ | -+ | —+ | \*+ | =+ | _+ | ~+ | `` | ''"
# It is bounded because the dictionaries that cut it into words take only so much at once.
_SPACELESS_RUN = rf"[{SPACELESS}] [{SPACELESS}\p{{M}}ーｰﾞﾟ]{{0,2000}}"


@cache
def token_pattern(language: Language) -> regex.Pattern[str]:
    """Matches each token of space-separated chunks, and each separating space.

    The first rule that fits wins. An invisible character is part of the word that it follows, and
    elsewhere is passed over.
    """
    is_first = language.version == 1
    unseen, skipped = (r"\u00AD\u200C", "") if is_first else (INVISIBLE, f"(?![{INVISIBLE}])")
    letter = rf"[[\p{{L}}\p{{N}}\p{{M}}{unseen}]--[{SPACELESS}\uFE0F\u20E3]]"
    rules = [
        *(_english_rules(letter, is_first) if language.is_english else _rules(language, letter)),
        r"\p{Katakana} [\p{Katakana}ー]*" if is_first else _SPACELESS_RUN,
        _MARKS,
        r"[^\s\p{M}] \p{M}* | \p{M}+",
    ]
    # Most words are plain, and this spares them the other rules.
    quick = [_SPLIT_WORD, _PLAIN_WORD] if language.is_english else [_PLAIN_WORD]
    expression = f"{'|'.join(quick)} | {skipped} (?: {'|'.join(rules)} )"
    return regex.compile(expression, regex.VERBOSE | regex.VERSION1)


def _english_rules(letter: str, is_first: bool) -> list[str]:
    would = "d" if is_first else rf"(?<=(?<!{letter})(?:{HOSTS_OF_WOULD}|)['’])d"
    clitic = rf"(?i: n['’]t | ['’](?:s|m|{would}|ll|re|ve) ) (?!{letter})"
    letters = rf"{letter}++ (?!(?<=[nN])['’][tT](?!{letter})) | {letter}+? (?={clitic})"
    return [
        ADDRESS,
        rf"(?: {TITLES} | {_ABBREVIATIONS} | [A-HJ-Z] ) \. (?!\.|\p{{L}}\.)",
        rf"{_INITIALS} | [ap]\.m\b",
        _SIGN,
        _NUMBER,
        clitic,
        r"(?<!\w) ['’] (?: \d\ds? | (?i:em|til|cause) ) \b",
        *([] if is_first else [r"(?<!\w) ['’] (?i: t(?=(?:is|was|were|will|would)\b) )"]),
        rf"(?:{letters}) (?: (?: [-‐&] | _++ | (?!{clitic})['’] ) (?:{letters}) )*",
    ]


def _rules(language: Language, letter: str) -> list[str]:
    own = language.conventions
    elided = own.elided and f"(?:{'|'.join(own.elided.split())})['’](?!['’])"
    clitics = "|".join(filter(None, (own.proclitic, elided, own.enclitic)))
    hyphen = "" if own.marks_stand_alone else "[-‐‑]"
    joiners = "|".join(filter(None, (hyphen, "[&'’]", "_++", own.joiner)))
    if own.enclitic:
        joiners = f"(?!(?i:{own.enclitic}))(?:{joiners})"
    rules = [
        ADDRESS,
        clitics and f"(?i:{clitics})",
        "" if own.marks_stand_alone else _shortened_words(language),
        _SIGN,
        _NUMBER,
        r"\d+ \.? [ºª]",
        rf"(?:{ORDINAL}) \. (?![.\d])" if attaches_ordinals(language) else "",
        rf"{letter}++ (?: (?:{joiners}) {letter}++ )*",
    ]
    return list(filter(None, rules))


def _shortened_words(language: Language) -> str:
    """Abbreviations and initials, with their stops."""
    dotted = sorted((word for word in abbreviations(language) if "." in word), key=_longest_first)
    plain = sorted(word for word in abbreviations(language) if "." not in word)
    # Looking ahead for a stop spares most words the lists.
    return rf"""(?=[\p{{L}}\p{{M}}-]{{1,30}}+\.) (?:
        (?:{_either(dotted)}) \. (?!\.|\p{{L}}\.) | {_INITIALS}
        | (?:{_either(plain)}) \. (?!\.)
        | (?!(?:{_either(_letter_words(language))})\.) [\p{{Lu}}\p{{Ll}}] \. (?!\.) )"""


def attaches_ordinals(language: Language) -> bool:
    own = language.conventions
    return own.has_dotted_ordinals and not own.marks_stand_alone


@cache
def abbreviations(language: Language) -> frozenset[str]:
    """Those of a language other than English, without their last stop."""
    own = language.conventions.abbreviations.split()
    capitalised = (word.capitalize() for word in own if word.capitalize() != word.upper())
    return frozenset([*lexicons.abbreviations(language.code), *own, *capitalised])


def _letter_words(language: Language) -> list[str]:
    """Small letters that are words, and so may end a sentence. Consonants are prepositions."""
    return sorted(language.stop_words & set(_VOWELS))


def _longest_first(word: str) -> tuple[int, str]:
    return -len(word), word


def _either(words: list[str]) -> str:
    return "|".join(map(regex.escape, words)) or "(?!)"
