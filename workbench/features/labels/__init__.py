"""Marks, notes and corrected labels."""

from workbench.commands.signature import FeatureFunction
from workbench.features.labels.notes import mark, note, notes, relabel

FEATURES: tuple[FeatureFunction, ...] = (
    mark,
    note,
    relabel,
    notes,
)
