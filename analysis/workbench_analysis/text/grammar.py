"""What the default tokenizer takes for a token. No token holds whitespace."""

from functools import cache

import regex

# Abbreviations that lead on to a name or number, so that their stop never ends a sentence.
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

_SPACELESS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\u00AD\u200C]--[{_SPACELESS}\uFE0F\u20E3]]"
_CLITIC = rf"(?i: n['’]t | ['’](?:s|m|d|ll|re|ve) ) (?!{_LETTER})"
_LETTERS = rf"{_LETTER}++ (?!(?<=[nN])['’][tT](?!{_LETTER})) | {_LETTER}+? (?={_CLITIC})"

_TOKEN = rf"""
    (?i: can(?=not\b) | gon(?=na\b) | wan(?=na\b) | got(?=ta\b) )
  | [A-Za-z]++ (?=[ ,!?")])                       # most words: spares them the rules below
  | [ ,"]
  | (?i: (?:https?|ftp)://|www\.|mailto: ) [^ <>"]* [\w/=\#]
  | [A-Za-z0-9][\w.+-]{{0,63}}+ @ [\w-]+ (?:\.[\w-]+)*
  | (?:[A-Za-z0-9][A-Za-z0-9_-]{{0,62}}+\.){{1,5}} (?:{_DOMAINS}) \b (?:/(?:[^ <>"]*[\w/])?)?
  | (?: {TITLES} | {_ABBREVIATIONS} | [A-HJ-Z] ) \. (?!\.|\p{{L}}\.)
  | (?:\p{{L}}\.){{2,}} (?:\p{{Lu}}\b)? | \p{{Lu}}(?:\.\p{{Lu}})+\b | [ap]\.m\b
  | {EMOJI}
  | (?: (?<!\w)@ | \# ) \d*[\p{{L}}_] \w*
  | (?!(?<=\d)[:;]\S) {EMOTICON}
  | &(?:amp|lt|gt|quot|nbsp|\#\d+);
  | (?<![\w.])\.\d+ | \d+ (?:[.,:/]\d+)+ (?:-\p{{L}}+)*
  | {_CLITIC}
  | (?<!\w) ['’] (?: \d\ds? | (?i:em|til|cause) ) \b
  | (?:{_LETTERS}) (?: (?: [-‐&] | _++ | (?!{_CLITIC})['’] ) (?:{_LETTERS}) )*
  | \p{{Katakana}} [\p{{Katakana}}ー]*
  | \.{{2,}} | [?!]+ | [？！]+ | …+ | -+ | —+ | \*+ | =+ | _+ | ~+ | `` | ''
  | [^\s\p{{M}}] \p{{M}}* | \p{{M}}+
"""


@cache
def token_pattern() -> regex.Pattern[str]:
    """Matches each token of space-separated chunks, and each separating space."""
    return regex.compile(_TOKEN, regex.VERBOSE | regex.VERSION1)
