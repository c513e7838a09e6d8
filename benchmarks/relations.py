"""How well tag patterns find a sketch's relations: `python -m benchmarks.relations TREEBANK`.

The treebank is English CoNLL-U. The right relations are those of its dependencies. The patterns
are tried on its own tags, and on those that the shipped tagger gives to its tokens.
"""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import workbench
from workbench_analysis.sequence.english import tag_english
from workbench_analysis.sequence.tagsets import ud_tag
from workbench_analysis.stream import DEP, HEAD, POS, Layer, TokenStream
from workbench_analysis.syntax.relations import Link
from workbench_analysis.syntax.triples import links
from workbench_data.progress import silent

Triple = tuple[Link, int, int]


def found_in(stream: TokenStream) -> set[Triple]:
    found = links(stream, np.arange(stream.sentence_count), by_patterns=True)
    return {(link, *pair) for link, arcs in found for pair in zip(*arcs, strict=True)}


def scores(found: set[Triple], right: set[Triple], link: Link | None) -> Iterator[str]:
    """Precision and recall, for one link or for all."""
    for total in (found, right):
        own = {triple for triple in total if link in (None, triple[0])}
        yield f"{len(own & found & right) / max(len(own), 1):.0%}"


def main(treebank: str) -> None:
    with tempfile.TemporaryDirectory() as folder, workbench.open(Path(folder, "s.sqlite")) as wb:
        wb.add("gold", treebank)
        selection = wb.study.select("gold")
        gold = selection.stream(case=True, layers=(POS, DEP, HEAD))
        labels = tag_english(selection.written(), silent)
    tagged = Layer(labels.ids, [ud_tag(label) for label in labels.names])
    right = found_in(gold)
    tried = [found_in(replace(gold, layers={POS: tags})) for tags in (tagged, gold.layers[POS])]
    print("| relation | pairs | precision | recall | precision, gold tags | recall, gold tags |")
    print("| --- | --- | --- | --- | --- | --- |")
    for link in (*Link, None):
        pairs = sum(link in (None, triple[0]) for triple in right)
        cells = [cell for found in tried for cell in scores(found, right, link)]
        print(f"| {link.forward if link else 'all'} | {pairs:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(sys.argv[1])
