"""What an XML text says about itself: its title, author and date, and who speaks in it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from workbench_storage.formats.readers.documents.prose import written_date
from workbench_storage.formats.readers.documents.xml_trees import attribute, text_in

_HEADERS = (
    *("teiHeader", "info", "bookinfo", "articleinfo", "front/article-meta", "description"),
    *("header", "meta", "metadata"),
)
_TITLES = (".//titleStmt/title[@type='main']", ".//title", ".//article-title", ".//book-title")
_AUTHORS = ("fileDesc/titleStmt/author", "title-info/author", ".//contrib/*", ".//author")
# When the work was written or first printed counts for more than when it was encoded.
_DATES = (
    "teiHeader//creation//date",
    "teiHeader//creation",
    "standOff//event[@type='written']",
    "teiHeader//bibl[@type='firstEdition']//date",
    "standOff//event[@type='print']",
    "standOff//event[@type='premiere']",
    "teiHeader//setting//date",
    "teiHeader//sourceDesc//date",
    "text/front//docDate",
    "teiHeader//publicationStmt/date",
    "front//pub-date/year",
)
_GIVEN_NAMES = ("forename", "firstname", "given-names", "first-name")


def details_of(root: Element) -> dict[str, str | None]:
    header = next((each for path in _HEADERS for each in root.iterfind(path)), None)
    if header is None:
        header = Element("")
        header.extend(e for e in root if e.tag.lower() in ("title", "author", "date"))
    titles = [*(header.find(path) for path in _TITLES), root.find("title"), root.find("TITLE")]
    authors = next(filter(None, map(header.findall, _AUTHORS)), [])
    authors = [each for each in authors if each.tag == "author" or each.tag.endswith("name")]
    dated = [each for path in _DATES for each in root.iterfind(path)]
    if header.tag != "teiHeader":  # Its other dates are those of revisions.
        dated += (each for each in header.iter() if each.tag in ("date", "pubdate"))
    dates = (
        written_date(e.get("when") or e.get("notBefore") or e.get("date") or text_in(e))
        for e in dated
    )
    return {
        "title": next(filter(None, map(text_in, titles)), root.get("title")),
        "author": ", ".join(dict.fromkeys(map(_name, authors))) or root.get("author"),
        "date": next(filter(None, dates), written_date(root.get("date"))),
    }


def speaker_names(root: Element, known: Mapping[str, str] = {}) -> dict[str, str]:
    """One name for each id: from the cast, the list of persons, or else its commonest label."""
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for speech in root.iter("sp"):
        if len(who := speech.get("who", "").split()) == 1:
            labels[who[0].lstrip("#")].update(labels_of(speech))
    found = {who: seen.most_common(1)[0][0] for who, seen in labels.items() if seen} | dict(known)
    for person in (*root.iter("person"), *root.iter("personGrp")):
        identity = attribute(person, "id")
        name = next((_name(each) for each in person if each.tag in ("persName", "name")), "")
        if identity and name not in ("", identity):
            found[identity] = name
    for item in root.iter("castItem"):
        if (role := item.find("role")) is not None and (name := text_in(role)):
            identity = item.get("sameAs") or attribute(role, "id") or attribute(item, "id") or ""
            found[identity.lstrip("#")] = _as_name(name)
    return found


def labels_of(speech: Element) -> list[str]:
    """The names that stand before a speech, spelled alike however they were printed."""
    labels = (text_in(each) for each in speech if each.tag.lower() == "speaker")
    return list(filter(None, map(_as_name, labels)))


def _as_name(label: str) -> str:
    name = label.strip(" .,:;[]")
    return name.title() if name.isupper() else name


def _name(person: Element) -> str:
    named = next((each for each in person if each.tag in ("persName", "personname")), person)
    parts = [each for each in named if each.tag not in ("idno", "id", "email", "affiliation")]
    if not parts or (named.text or "").strip():
        return " ".join(
            "".join([named.text or "", *(text_in(p) + (p.tail or "") for p in parts)]).split()
        )
    return " ".join(map(text_in, sorted(parts, key=lambda part: part.tag not in _GIVEN_NAMES)))
