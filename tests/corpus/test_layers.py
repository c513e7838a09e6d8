"""Named layers stay beside their tokens through appends, deletions and edits."""

import numpy as np
import pytest

from workbench_analysis.query.parser import parse_query
from workbench_analysis.query.steps import layers_needed
from workbench_storage.blocks import write_layer


def annotate(wb, layer, value):
    selection = wb.study.select("c")
    stream = selection.stream()
    names, ids = np.unique([value(w) for w in stream.tokens(0, len(stream))], return_inverse=True)
    write_layer(wb.study.store, selection.corpus, layer, ids, names.tolist())


def annotated(wb, where=None):
    stream = wb.study.select("c", where).stream(layers=["initial", "upper", "absent"])
    columns = [[layer.names[i] for i in layer.ids] for layer in stream.layers.values()]
    return ["/".join(token) for token in zip(stream.tokens(0, len(stream)), *columns, strict=True)]


def test_layers_follow_their_tokens(wb, tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("review_id,text,label\nr1,an ox,a\nr2,big cat,b\nr3,dog,a\n")
    wb.add("c", path)
    annotate(wb, "initial", lambda word: word[0])
    annotate(wb, "upper", str.upper)
    assert annotated(wb, "label=b") == ["big/b/BIG", "cat/c/CAT"]

    path.write_text("review_id,text,label\nr2,big red cat,b\nr3,dog,a\nr4,eel,b\n")
    wb.add("c", path, replace=True)
    assert annotated(wb) == ["big//", "red//", "cat//", "dog/d/DOG", "eel//"]

    annotate(wb, "upper", str.upper)
    assert annotated(wb, "label=b") == ["big//BIG", "red//RED", "cat//CAT", "eel//EEL"]


@pytest.mark.parametrize(
    ("query", "layers"),
    [("<s> a", set()), ('"<ADJ>"', set()), ("a <3", set()), ("a (b|c run<V*>)", {"tag"})],
)
def test_a_query_names_the_layers_that_it_needs(query, layers):
    assert layers_needed(parse_query(query, str.split, str)) == layers
