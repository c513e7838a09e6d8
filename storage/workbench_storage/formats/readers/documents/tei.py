"""TEI, and XML of other vocabularies that holds running text, such as DocBook or JATS."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from xml.etree.ElementTree import Element

from workbench_data.documents import Document
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.markup import names
from workbench_storage.formats.readers.documents.prose import prose_layout, texts_layout
from workbench_storage.formats.readers.documents.structure import LINE, PARAGRAPH, TextBuilder
from workbench_storage.formats.readers.documents.tei_header import (
    details_of,
    labels_of,
    speaker_names,
)
from workbench_storage.formats.readers.documents.tei_tokens import join_broken_words, space_tokens
from workbench_storage.formats.readers.documents.xml_trees import (
    XmlFile,
    has_own_text,
    root_name,
    text_in,
)
from workbench_storage.formats.records import Layout

ROOTS = names("TEI TEI.2 teiCorpus teiCorpus.2 bncDoc")

_UNSEEN = names(
    "teiheader standoff facsimile fw figdesc index interp interpgrp spangrp linkgrp fs timeline "
    "rdg rdggrp witdetail certainty info bookinfo articleinfo indexterm journal-meta article-meta "
    "binary fm meta metadata header toc script style rt surplus"
)
_ASIDES = {
    **dict.fromkeys(("stage", "stagedir", "set", "camera", "view"), "stage"),
    **dict.fromkeys(("note", "footnote", "fn", "ref-list"), "note"),
    **dict.fromkeys(("vocal", "kinesic", "incident", "event", "sound"), "sound"),
    **dict.fromkeys(("castlist", "personae"), "cast"),
    **dict.fromkeys(("formula", "math", "tex-math"), "formula"),
    **{"speaker": "speaker", "del": "deletion", "gap": "gap"},
}
_GAPS = {
    **dict.fromkeys(names("l line v item listitem row cell entry td th addrline"), LINE),
    **dict.fromkeys(
        names(
            "p para simpara ab lg stanza list table opener closer byline dateline salute signed "
            "trailer epigraph argument titlepart docauthor docimprint figure front body back"
        ),
        PARAGRAPH,
    ),
}
_INLINE = names(
    "hi emph w c pc mw m seg name persname placename orgname rs date num q said quote foreign ref "
    "add subst unclear supplied damage corr sic orig reg abbr expan ex am lem g term title phr cl "
    "forename surname pb cb milestone anchor emphasis strong italic bold sub sup link xref i b em a"
)
_HOLD_WORDS = names("p l s u ab head para")
_DIVISIONS = names(
    "div div0 div1 div2 div3 div4 div5 act scene prologue epilogue chapter part section sec sect1 "
    "sect2 sect3 preface appendix poem"
)
_DRAMATIC = names("act scene prologue epilogue induction")
_UNTYPED = "section"
_SPEECHES = names("sp u speech")
_EDITED = ("corr", "reg", "expan", "lem")
"""Of several readings, the edited one is the text."""
_KIND = re.compile(r"[a-z]+")


def looks_like(given: Input) -> bool:
    return root_name(given.text.head) in ROOTS


def read(given: Input) -> Layout:
    notices: list[str] = []
    xml = XmlFile(given.text, notices)
    if not (root_name(given.text.head) or "").startswith("teiCorpus"):
        root = xml.tree()
        return prose_layout(given, _document(root, {}, details_of(root)), notices)

    def texts() -> Iterator[Document]:
        speakers: dict[str, str] = {}
        for _, element in xml.stream(lambda path: path[-1].startswith("teiCorpus")):
            if element.tag == "teiHeader":
                speakers |= speaker_names(element)
            elif element.tag in ROOTS:
                yield _document(element, speakers, details_of(element))
            elif element.tag == "include" and not notices:
                name = given.file.relative
                notices.append(f"{name} includes other files, which are read only if added.")

    layout = texts_layout(given, texts, "text")
    layout.notices = notices
    return layout


def running_text(element: Element) -> str:
    """The text of a marked-up passage, such as one in a record."""
    return _document(element, {}, {}).text


def _document(root: Element, speakers: dict[str, str], details: dict[str, str | None]) -> Document:
    if root.tag == "FictionBook":
        root[:] = root.findall("body")
    space_tokens(root)
    join_broken_words(root)
    walk = _Walk(root, speaker_names(root, speakers))
    walk.add_content(root)
    return walk.builder.document(**details)


class _Walk:
    def __init__(self, root: Element, speakers: dict[str, str]) -> None:
        self.builder = TextBuilder()
        self._speakers, self._is_tei = speakers, root.tag in ROOTS
        self._has_phrases = self._is_tei or root.find(".//w") is not None
        """Whether the names in _INLINE are sure to mean what they do in TEI."""
        self._is_play = any(root.find(f".//{tag}") is not None for tag in ("sp", "SPEECH"))
        self._counts: list[Counter[str]] = [Counter()]
        """For each open division, how many of each kind it has held."""

    def add_content(self, parent: Element, division: str = "") -> None:
        """`division` is the parent's kind, if it is one."""
        add = self.builder.add
        add(parent.text or "")
        # An unknown element among words is a phrase, and else it is a block.
        is_mixed = parent.tag in _HOLD_WORDS or has_own_text(parent)
        for element in parent:
            tag = element.tag.lower()
            is_heading = tag == "head" or (tag == "title" and not (is_mixed or self._is_tei))
            if is_heading or (tag in ("label", "trailer") and division in _DRAMATIC):
                self._add_heading(element, division)
            elif element.get("ref-type") == "fn" or (tag == "a" and element.get("type") == "note"):
                pass  # a note's number
            elif tag in _INLINE and not len(element) and (is_mixed or self._has_phrases):
                add(element.text or "")
            elif tag not in _UNSEEN:
                is_phrase = is_mixed or (tag in _INLINE and (self._has_phrases or len(parent) == 1))
                self._add(element, tag, is_phrase=is_phrase)
            add(element.tail or "")

    def _add(self, element: Element, tag: str, *, is_phrase: bool) -> None:
        builder = self.builder
        if tag == "body" and element.get("name") == "notes":  # FictionBook
            tag = "note"
        if tag in _ASIDES:
            described = element.get("desc") or ""
            builder.aside(_ASIDES[tag], "".join(element.itertext()).strip() or described)
            if tag not in ("del", "gap", "note", "footnote", "fn"):
                builder.add(" ")
        elif tag in ("lb", "br", "pause", "space"):
            builder.add("" if element.get("break") == "no" else " ")
        elif tag in ("choice", "app"):
            self._add_reading(element)
        elif tag in _DIVISIONS:
            self._add_division(element, tag)
        elif tag in _SPEECHES:
            builder.part(PARAGRAPH)
            with builder.region("speech", **self._speaker(element)):
                self.add_content(element)
            builder.part(PARAGRAPH)
        elif tag == "s":
            self.add_content(element)
            builder.add(" ")
        elif is_phrase and tag not in _GAPS:
            self.add_content(element)
        else:
            gap = _GAPS.get(tag, PARAGRAPH)
            builder.part(gap)
            self.add_content(element)
            builder.part(gap)

    def _add_heading(self, heading: Element, division: str) -> None:
        builder = self.builder
        # Where divisions do not say what they are, their depth is all there is to go by.
        level = {"level": len(self._counts) - 1} if division == _UNTYPED else {}
        is_dramatic = division in _DRAMATIC and self._is_play
        builder.part(PARAGRAPH)
        with (
            builder.setting_aside("heading") if is_dramatic else builder.region("heading", **level)
        ):
            self.add_content(heading)
        builder.part(PARAGRAPH)

    def _add_reading(self, choice: Element) -> None:
        readings = [each for each in choice.iter() if each.tag in ("lem", "rdg")]
        readings = readings if choice.tag == "app" else list(choice)
        chosen = [each for each in readings if each.tag in _EDITED] or readings
        for reading in chosen[:1]:
            self.add_content(reading)
            for other in choice:
                if reading not in other.iter():
                    self.builder.aside("variant", text_in(other))

    def _add_division(self, division: Element, tag: str) -> None:
        named = _KIND.match(division.get("type", "").lower())
        kind = named[0] if named else tag
        kind = _UNTYPED if kind.startswith(("div", "sec", "level")) else kind
        if kind in ("contents", "toc"):
            return
        # Scenes are counted within their act, but chapters through the whole book.
        counts = self._counts[-1 if kind == "scene" else 0]
        counts[kind] += 1
        given = division.get("n", "")
        number = int(given) if given.isdecimal() and len(given) < 9 else counts[kind]
        fields: dict[str, int | str] = {"number": number}
        heads = (each for each in division if each.tag.lower() in ("head", "title"))
        title = text_in(next(heads, None))
        if title:
            fields["title"] = title
        self.builder.part(PARAGRAPH)
        self._counts.append(Counter())
        with nullcontext() if kind == _UNTYPED and title else self.builder.region(kind, **fields):
            self.add_content(division, kind)
        self._counts.pop()
        self.builder.part(PARAGRAPH)

    def _speaker(self, speech: Element) -> dict[str, str]:
        who = [each.lstrip("#") for each in speech.get("who", "").split()]
        speakers = [self._speakers.get(each, each) for each in who] or labels_of(speech)
        return {"speaker": ", ".join(speakers)} if speakers else {}
