"""Telling a file that was edited from one that has only moved on."""

from workbench.ingest.matching import Match
from workbench.results.tables import quantity


def describe_changes(match: Match, *, is_watched: bool) -> str:
    """How known rows have changed, or "" if rows have only come, or gone at the file's ends."""
    survey, vanished = match.survey, match.vanished()
    # With its old bytes it has not been edited, even if a newer release reads them better.
    if not (vanished or match.changed) or survey.is_trusted:
        return ""
    if survey.is_one_text:
        return "its text has changed" if vanished else "its label has changed"
    if is_watched and len(match.changed) == len(match.found):
        return ""  # A log that was rotated may begin its ids again.
    edited = len(match.edits())
    parts = []
    if changed := edited + len(match.changed):
        parts.append(f"{quantity(changed, 'known row')} changed")
    if len(vanished) > edited and (changed or _left_a_hole(match)):
        parts.append(f"{quantity(len(vanished) - edited, 'known row')} vanished or changed")
    return " and ".join(parts)


def is_completion(match: Match) -> bool:
    """Whether the file has only grown, so that its old last row may have been half written."""
    return match.survey.is_trusted and match.vanished().keys() <= {match.own.length - 1}


def _left_a_hole(match: Match) -> bool:
    """Whether rows went from between others, or from an end at which new ones stand instead."""
    if match.survey.incoming.has_its_old_bytes:
        return True  # It is being read in another way.
    place_of = {held.document_id: place for place, held in match.own.rows.items()}
    kept = {i: place_of[h.document_id] for i, h in match.found.items() if h.document_id in place_of}
    # A few rows in common are no sign that this is the file that was here before.
    fewer = min(match.own.length, len(match.survey))
    if len(kept) < (1 if fewer < 4 else max(2, fewer / 20)):
        return False
    first, last = min(kept.values()), max(kept.values())
    new = [index for index in match.unmatched() if match.survey.wanted[index]]
    is_new_before, is_new_after = (
        (new[0] < min(kept), new[-1] > max(kept)) if new else (False, False)
    )
    if kept[min(kept)] > kept[max(kept)]:  # The order was turned round.
        is_new_before, is_new_after = is_new_after, is_new_before
    return any(
        first < place < last or (is_new_before if place < first else is_new_after)
        for place in match.vanished()
    )
