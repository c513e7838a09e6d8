"""How each language uses apostrophes, hyphens, stops and letters, where that matters to a word."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Conventions:
    """The defaults suit any language. Lists are of words parted by spaces."""

    elided: str = ""
    """Words that end in an apostrophe and lean on the next, as in l'eau. They are stop words."""
    proclitic: str = ""
    """An expression for any other word that is cut off the front of the next, or kept whole."""
    enclitic: str = ""
    """An expression for a word that is cut off the end of another, with its mark."""
    ending: str = ""
    """An expression for what stays in a word's token, and need not be typed to find the word."""
    joiner: str = ""
    """An expression for a mark inside a word, besides hyphens and apostrophes."""
    abbreviations: str = ""
    """Without their last stop. These add to the packed list, which is spaCy's."""
    has_dotted_ordinals: bool = False
    """Whether "19." is "19th"."""
    marks_stand_alone: bool = False
    """Whether every stop and hyphen is a token, as in this language's own corpora."""
    has_dotless_i: bool = False
    same_letters: Mapping[str, str] = field(default_factory=dict)
    """Letters that are only another way to type others."""

    @cached_property
    def letter_table(self) -> dict[int, str]:
        letters = {"œ": "oe", "Œ": "Oe", **self.same_letters}
        return {ord(letter): same for letter, same in letters.items()}


_AE = {"æ": "ae", "Æ": "Ae"}
_CASE_ENDING = r":(?=\p{Ll}{1,4}\b)(?<=[\p{Lu}\d]:|\b\p{L}{1,2}:)"  # EU:n, 1:a
_ORDINALS = Conventions(has_dotted_ordinals=True)
_DOTLESS = Conventions(has_dotless_i=True)
_SERBO_CROATIAN = Conventions(
    abbreviations="br dr god gđa itd mr npr prof sl str sv tj tzv ul", has_dotted_ordinals=True
)
_PERSIAN_LETTERS = Conventions(same_letters={"ي": "ی", "ك": "ک"})

CONVENTIONS = {
    "az": _DOTLESS,
    "bs": _SERBO_CROATIAN,
    "ca": Conventions(
        elided="d l m n s t",
        enclitic=r"(?<=\p{L})(?:-(?:[lmst]['’](?=h?[io]\b)|(?:h[io]|l[aio]|l[eo]s|[mnst]e|[nv]os|us)\b)"
        r"|(?<=[aeiou])['’](?:[mst]|[ln]s?)\b)",
        joiner=r"(?<=[lL])[·•](?=[lL])",
        abbreviations="art av dr dra etc núm sr sra tel",
    ),
    "crh": _DOTLESS,
    "cs": Conventions(
        abbreviations="aj apod atd Bc cca č doc Dr hod Ing JUDr kap Mgr mil mj mld MUDr např odst "
        "PhDr popř prof př resp RNDr Sb stol str sv tel tis tj tzn tzv ul",
        has_dotted_ordinals=True,
        marks_stand_alone=True,
    ),
    "da": _ORDINALS,
    "de": Conventions(
        abbreviations="Abs Anm Aufl Bd bspw ca Chr Dr etc evtl geb Hrsg inkl Kap Mio Mrd Nr Prof "
        "sog St Str Tel usw vgl",
        has_dotted_ordinals=True,
    ),
    "el": Conventions(elided="απ γι θ κατ μ μετ ν παρ σ τ υπ αφ εφ καθ"),
    "en": Conventions(same_letters=_AE),
    "es": Conventions(abbreviations="art cap Dña Dr Dra EE etc pp Sr Sra Sres Srta Sta Sto tel UU"),
    "et": _ORDINALS,
    "eu": _ORDINALS,
    "fa": _PERSIAN_LETTERS,
    "fi": Conventions(
        joiner=_CASE_ENDING,
        ending=r":\p{L}+",
        abbreviations="eaa eKr esim jaa jKr mm ns",
        has_dotted_ordinals=True,
    ),
    "fo": _ORDINALS,
    "fr": Conventions(
        elided="c ç d j l m n s t qu jusqu lorsqu puisqu quoiqu",
        proclitic=r"c['’]est-à-dire\b",
        enclitic=r"(?<!rendez|chez)-(?:t-)?"
        r"(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|leur|les?|la|en|y)"
        r"(?=(?:-(?:moi|toi|lui|leur|nous|vous|en|y))?(?![-\w]))",
        abbreviations="apr av bd cf chap Dr éd env etc ex J.-C Mgr MM pp Pr St Ste tél",
        same_letters=_AE,
    ),
    "ga": Conventions(elided="b d m"),
    "gag": _DOTLESS,
    "he": Conventions(joiner=r"""(?<=\p{Hebrew})["״׳](?=\p{Hebrew}{1,2}\b)"""),
    "hi": Conventions(abbreviations="ई ई.पू डॉ पं प्रो रु"),
    "hr": _SERBO_CROATIAN,
    "hu": Conventions(enclitic=r"(?<=\p{L})-e\b", has_dotted_ordinals=True),
    "is": _ORDINALS,
    "it": Conventions(
        elided="agl all anch c ch coll com cos d dagl dall degl dell dov gl l m n negl nell quand "
        "quell quest s senz sugl sull t tutt un v",
        proclitic=r"\p{L}{2,}['’](?=[aeiouhàèéìòù\d])|po['’]",
        abbreviations="Avv dott Dott dott.ssa ecc Ing On pag prof Prof sig Sig sigg",
    ),
    "la": Conventions(same_letters=_AE),
    "lb": Conventions(elided="d", has_dotted_ordinals=True),
    "lv": _ORDINALS,
    "mt": Conventions(elided="b f m t x"),
    "nb": _ORDINALS,
    "nl": Conventions(
        proclitic=r"(?<!\w)['’][kmnrst]\b(?!-)",
        abbreviations="bijv blz ca dhr dr drs enz mevr prof",
    ),
    "nn": _ORDINALS,
    "oc": Conventions(elided="d l m n s t qu"),
    "pl": Conventions(
        abbreviations="al art dr gen godz in inż itd itp ks mgr np nr ok pl płk prof pt str św "
        "tel tj tys tzn tzw ul wg ww zob",
        has_dotted_ordinals=True,
        marks_stand_alone=True,
    ),
    "pt": Conventions(
        elided="d",
        ending=r"(?:-(?:[mts]e|lhes?|vos|(?:lh|[lmnt])?[oa]s?))+",
        abbreviations="a.C d.C Dr Dra etc Exmo Ltda Prof Profa séc Sr Sra Srta",
    ),
    "ro": Conventions(
        proclitic=r"(?:[cilmnsv]|le|mi|ne|te|[țţșş]i|(?:în|din|prin)tr)-(?=\p{L}{1,3}\b)",
        enclitic=r"-(?:[il]|le|mi|ne|se|te|[țţșş]i)(?![-\w])",
        same_letters={"ş": "ș", "ţ": "ț", "Ş": "Ș", "Ţ": "Ț"},
    ),
    "ru": Conventions(abbreviations="в вв г гг др коп напр пр проф руб с св см стр тыс ул"),
    "sk": Conventions(
        abbreviations="atď Bc č doc Dr hod Ing JUDr Mgr mil MUDr napr prof resp stor str sv tzv ul",
        has_dotted_ordinals=True,
        marks_stand_alone=True,
    ),
    "sl": _ORDINALS,
    "sr": _SERBO_CROATIAN,
    "sv": Conventions(joiner=_CASE_ENDING, ending=r":\p{L}+", abbreviations="e.Kr f.Kr"),
    "tr": Conventions(
        ending=r"'\p{L}+",
        abbreviations="Doç Dr Prof vb vs yy",
        has_dotted_ordinals=True,
        has_dotless_i=True,
    ),
    "uk": Conventions(abbreviations="грн див ім рр ст тис"),
    # For text in several languages, or in none that is known: the commonest elisions.
    "und": Conventions(proclitic=r"(?:[dl]|qu)['’](?=[aeiouhàâéèêîô])"),
    "ur": _PERSIAN_LETTERS,
}
