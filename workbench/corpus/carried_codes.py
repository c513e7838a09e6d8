"""Codes on their way into a copy. They travel as regions, which are cut and moved with the text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from workbench.corpus.coding import schemes_of
from workbench.corpus.selection import Selection
from workbench_data.documents import CARRIED, Document, Region
from workbench_storage.codes import Line, read_codes, set_codes


def codes_as_regions(selection: Selection) -> dict[int, list[Region]]:
    """By document."""
    regions = defaultdict(list)
    for scheme, classes in schemes_of(selection).items():
        for (document, start, end), code in read_codes(
            selection.store, selection.corpus.id, scheme
        ):
            fields = {
                "scheme": scheme,
                "code": code,
                "key": classes.index(code),
                "size": end - start,
            }
            regions[document].append(Region(CARRIED, start, end, fields))
    return dict(regions)


class CarriedCodes:
    def __init__(self) -> None:
        self._found: list[tuple[int, Region]] = []
        """Each after the position of its document in the copy."""
        self.has_cut_any = False
        """Whether the copy has parted the words of any coded line, which it then lacks."""

    def taken_from(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            if carried := [region for region in document.regions if region.kind == CARRIED]:
                document.regions = [region for region in document.regions if region.kind != CARRIED]
                whole = [r for r in carried if r.stop - r.start == r.fields["size"]]
                self._found += [(document.position, region) for region in whole]
                self.has_cut_any |= len(whole) < len(carried)
            yield document

    def store(self, copy: Selection) -> None:
        wanted: defaultdict[str, dict[Line, str]] = defaultdict(dict)
        ids = copy.document_ids.tolist()
        for position, region in sorted(self._found, key=lambda pair: pair[1].fields["key"]):
            line = ids[position], region.start, region.stop
            wanted[region.fields["scheme"]][line] = region.fields["code"]
        if wanted:
            set_codes(copy.store, copy.corpus, wanted, None, "keep")
