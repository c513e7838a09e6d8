"""Slips of the editions that would misplace words, as patterns with their replacements.

They supply a missing label or bracket, and mend what scanning made of a letter. No wording changes.
"""

Correction = tuple[str, str]


def _spoken_by(speaker: str, opening: str) -> Correction:
    return rf"^(?= *{opening})", f"\n{speaker}.\n"


def _direction(words: str) -> Correction:
    return rf"(?s)^{words}", r"[\g<0>]"


_PLACE_BELOW_HEADING = r"(SCENE [IV\d]+\.?)\n\n?(?!\[Enter)\[?([^\]\n]+(?:\n.+)?)", r"\1 \2"
_SUPPLIED_WORD = r"\[(not|but|never)\]", r"\1"

CORRECTIONS: dict[str, list[Correction]] = {
    "alls-well-that-ends-well": [(r"^ {30,}PAROLLES\.$", "Parolles.")],
    "antony-and-cleopatra": [_spoken_by("VOICES", r"\[Within\.\] A way there")],
    "as-you-like-it": [
        _spoken_by("ALL", "Who doth ambition shun"),
        _spoken_by("AMIENS", "Blow, blow, thou winter wind"),
        (r"^ +([12])\. ", r"\n\1 LORD.\n"),
        (r"^All\. +(?=The horn)", "\nALL.\n"),
        _spoken_by("FIRST PAGE and SECOND PAGE", "It was a lover and his lass"),
    ],
    "cymbeline": [
        _PLACE_BELOW_HEADING,
        _SUPPLIED_WORD,
        _spoken_by("MUSICIAN", "Hark, hark! the lark"),
    ],
    "henry-iv-part-1": [_spoken_by("PRINCE", "What, is't a time to jest")],
    "henry-iv-part-2": [
        _direction(r"Warkworth\. Before the castle\.$"),
        (r"^Spoken by a Dancer\.\n", "[Spoken by a Dancer.]\n\nDANCER."),
    ],
    "henry-v": [_SUPPLIED_WORD],
    "henry-vi-part-1": [
        _PLACE_BELOW_HEADING,
        (r"Bishop of\n\nWinchester, Heralds", "Bishop of\nWinchester, Heralds"),
        _direction(r"Dead March\. Enter the funeral.*?Heralds, &c\."),
        _direction(r"Here sound an English march.*?his forces\."),
        _direction(r"Here alarum; they are beaten.*?Reignier\."),
        (r"(\[Exit Sergeant\.|tawny-coats!')$", r"\1]"),
    ],
    "henry-vi-part-2": [(r"^M\. JOURDAIN", "JOURDAIN")],
    "henry-vi-part-3": [(r"^Gloster\.$", "GLOSTER."), ("threatEning", "threatening")],
    "henry-viii": [
        _spoken_by("PROLOGUE SPEAKER", "I COME no more"),
        _spoken_by("EPILOGUE SPEAKER", "'Tis ten to one this play"),
        (r"(?s)^(THE ORDER OF THE CORONATION\.)\n(.*?without flowers\.)", r"[\1\2]"),
        _spoken_by("GENTLEWOMAN", "Orpheus with his lute"),
    ],
    "john": [
        ("FalcoNBRIDGE", "FALCONBRIDGE"),
        ("LouIS", "LOUIS"),
        (r"^PEMBROKE\. and", "PEMBROKE and"),
    ],
    "loves-labours-lost": [
        (r"^@+$", ""),
        (r"(ACT II\.\s+SCENE I)I", r"\1"),
        _direction(r"Enter HOLOFERNES, SIR NATHANIEL, and DULL\.$"),
    ],
    "macbeth": [("passag tTill", "passage\nTill")],
    "measure-for-measure": [_spoken_by("BOY", "Take, O, take those lips")],
    "merchant-of-venice": [("PRINCE OF Morocco", "PRINCE OF MOROCCO")],
    "merry-wives-of-windsor": [_spoken_by("FAIRIES", "Fie on sinful fantasy")],
    "midsummer-nights-dream": [("&egrave;", "è")],
    "much-ado-about-nothing": [
        (r"^A LORD\.", "LORD."),
        _spoken_by("BALTHAZAR", "Sigh no more, ladies"),
    ],
    "othello": [_spoken_by("VOICES", r"\[Within\.\] A sail")],
    "pericles": [
        _spoken_by("GOWER", "To sing a song that old"),
        _direction(r"DUMB SHOW\.$"),
        (r"^FIRST KNIGHT\.\]", "FIRST KNIGHT."),
        _direction(r"Enter, from thence, Lysimachus.*?sailors\."),
        (r"(?<=SCENE II\. )(Enter Gower), (before.*)", r"\n\n[\1, \2]"),
        ("'11", "'ll"),
        ("sumMers", "summers"),
        ("1abour", "labour"),
        ("you1", "you,"),
        ("0 lady", "O lady"),
    ],
    "richard-iii": [
        (
            r"(?i)(\[The Ghosts? of (?:the two young )?([A-Z ]+?)(?:,[^\]]*| rises?\.)\]"
            r"\s+GHOSTS?)\.",
            r"\1 OF \2.",
        )
    ],
    "sonnets": [(r"(?s)^(CXXVII\n.*?^)CXXXIII$", r"\1CXXVIII")],
    "taming-of-the-shrew": [_spoken_by("BIONDELLO", "Master, master! News!")],
    "tempest": [
        _PLACE_BELOW_HEADING,
        (r"they join\]", "they join"),
        _spoken_by("ARIEL", "(Come unto these yellow|Full fathom five)"),
        _spoken_by("PROSPERO", "Now my charms are all"),
    ],
    "timon-of-athens": [(r"etc\.\]\.\]", "etc.]")],
    "tragedy-of-titus-andronicus": [("tTo Mercury", "to Mercury")],
    "troilus-and-cressida": [
        (r"^TROILUS AND CRESSIDA\n\n(?=In Troy)", "PROLOGUE SPEAKER.\n"),
        (r"(?<=[.!]) ?(Exit Boy|Exit|Exeunt)$", r" [\1]"),
    ],
    "two-gentlemen-of-verona": [
        (r"^\[SPEED\] ", "SPEED.\n"),
        _spoken_by("MUSICIANS", "Who is Silvia"),
    ],
    "winters-tale": [("_tremor cordis_", "tremor cordis")],
}
