"""`set-field`: one value for all the documents of a subcorpus, a search or a cluster."""

import shlex

import numpy as np

from workbench.commands.about import FRONT, About, described, given
from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, NOTES, Changes, Destroys, effects
from workbench.commands.options import Case, CorpusName
from workbench.corpus.fields import label_text
from workbench.corpus.origins import given_by, origins_of
from workbench.corpus.search import search
from workbench.corpus.selection import Selection
from workbench.corpus.settable import as_value, check_settable
from workbench.corpus.study import Study
from workbench.features.labels.filling import Overrule, fill
from workbench.features.vectors.clusters import KMeans
from workbench.features.vectors.membership import documents_in_cluster, kmeans_form
from workbench.results.result import Result
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools, Ints
from workbench_data.errors import WorkbenchError
from workbench_data.labels import each_label, joined_labels
from workbench_data.origins import Giver, Origin, is_origin_field
from workbench_storage.assigning import Offers

_LONGEST_RULE = 200
"""Every document holds the rule's words, and a condition may list thousands of ids."""
_PICKING = ("where", "query", "case", "cluster", "space", "k")


def _has_cluster(call: Call) -> bool:
    return call.value("cluster") is not None


def _reach(study: Study, call: Call) -> str:
    if _has_cluster(call):
        return ""
    selection = study.select_documents(call.value("corpus"), call.value("where"))
    picked = _searched(study, selection, call.value("query"), case=call.value("case"))
    return f"This reaches {picked.sum():,} of {quantity(len(selection.whole), 'document')}."


@effects(
    Destroys(CORPUS, "corpus", loss="sets the field {field!r} of the corpus {corpus!r}"),
    Changes(NOTES),
)
@described(
    {
        "field": About(takes="field", label="Field"),
        "value": About(takes="label", label="Value"),
        "query": About(label="Only with the words", unset="any", fold=FRONT, preview=_reach),
        "case": About(applies=given("query")),
        "add": About(label="Add to their labels", fold=FRONT),
        "cluster": About(least=0, label="Only cluster", unset="all", fold="Cluster"),
        "space": About(
            label="Of the vectors", unset="the corpus's own", fold="Cluster", applies=_has_cluster
        ),
    }
    | kmeans_form(_has_cluster)
)
def set_field(
    study: Study,
    corpus: CorpusName,
    field: str,
    value: str,
    *,
    query: str | None = None,
    case: Case = False,
    add: bool = False,
    cluster: int | None = None,
    space: str | None = None,
    options: KMeans,
    replace: Overrule = False,
) -> Result:
    """Label a whole subcorpus, search or cluster at once.

    The values are recorded as a rule's. They replace those of files, rules and models, but not
    those that a person gave one by one. Where the condition reads a classifier's guess, the value
    counts as that model's, and replaces only other guesses. `undo` takes it all back.

    Args:
        field: `label`, or any other field. A new one is made.
        value: One label, or several as in '["food", "service"]'. An empty one clears the field.
        query: Only documents with a hit of this query.
        add: Add it to the labels that each document has in that field.
        cluster: Only this cluster, as `cluster` numbers it with the same options.
        space: With --cluster, the stored document vectors that were clustered.
        replace: Replace what people gave too.

    Example:
        workbench copy tweets sorted-tweets --sample 500
        workbench set-field sorted-tweets topic music --query 'song*|album*|concert*'
    """
    label = as_value(field, value.strip()) if value.strip() else None
    if add and (label is None or field in ("date", "split")):
        raise WorkbenchError("--add takes a label for a field of labels.", "Leave it out.")
    if cluster is None and (space or options != KMeans(where=options.where)):
        raise WorkbenchError("Options for clustering need a cluster.", "Name one with --cluster.")
    selection = study.select_documents(corpus, options.where)
    check_settable(selection.corpus, field)
    if label is None:
        selection.field(field)  # There is nothing to clear in a field that is misspelt.
    picked = _searched(study, selection, query, case=case)
    if cluster is not None:
        members = documents_in_cluster(study, selection, space, cluster, options)
        picked &= np.isin(selection.document_ids, members)
    if not len(rows := np.flatnonzero(picked)):
        raise WorkbenchError(
            "No document has all that was asked for, so nothing was set.",
            f"Try the query with `kwic {shlex.quote(corpus)}` first." if query else "",
        )
    labels = _added(selection, field, rows, label) if add else [label] * len(rows)
    rule = Origin(Giver.RULE, _rule(study.current))
    origins = _origins(selection, rows, rule) if label else [rule] * len(rows)
    offers, guessed = (
        Offers(selection.document_ids[rows], labels, origins),
        len(rows) - origins.count(rule),
    )
    notice = (
        f"The condition reads a model's guess for {quantity(guessed, 'document')}, so this "
        f"{field} counts as a guess too, and will not be trained or tested on."
    )
    notices = [notice] if guessed else []
    return fill(study, selection, field, offers, replace=replace, notices=notices)


def _searched(study: Study, selection: Selection, query: str | None, *, case: bool) -> Bools:
    if query is None:
        return np.ones(len(selection), bool)
    hits = search(selection, query, case=case, progress=study.progress)
    return hits.counts_within(selection.document_bounds) > 0


def _added(selection: Selection, field: str, rows: Ints, label: str | None) -> list[str | None]:
    """Guesses are not added to, which would pass them off as the rule's."""
    if field not in selection.field_names:
        return [label] * len(rows)
    had = selection.field(field).take(rows)
    joined = had.map(lambda own: joined_labels(each_label(label_text(own)) + each_label(label)))
    is_guess = given_by(selection, field, Giver.MODEL)[rows].tolist()
    return [label if guessed else both for both, guessed in zip(joined, is_guess, strict=True)]


def _origins(selection: Selection, rows: Ints, rule: Origin) -> list[Origin]:
    """For each document the rule or, if it was picked by a classifier's guess, that classifier.

    A cluster guesses no label: it is the user who reads it and says what it is.
    """
    found = [rule] * len(rows)
    for name in selection.reads.fields:
        if not (is_origin_field(name) or name in selection.region_fields):
            origins = origins_of(selection, name).take(rows)
            guessers = origins.map(lambda own: own if own and own.guesses_labels else None)
            if guessers.present:
                found = [own or other for own, other in zip(guessers, found, strict=True)]
    return found


def _rule(call: Call) -> str:
    """The options that picked the documents."""
    picking = {name: call.value(name) for name in _PICKING}
    words = shlex.join(Call(call.function, **picking).words()[1:]) or "all documents"
    return words if len(words) <= _LONGEST_RULE else f"{words[:_LONGEST_RULE]}…"
