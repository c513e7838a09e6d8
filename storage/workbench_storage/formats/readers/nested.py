"""JSON values as flat records, with Twitter's layouts known by sight."""

from typing import Any

import orjson

from workbench_storage.formats import limits
from workbench_storage.formats.records import Malformed, Record
from workbench_storage.formats.values import Listed

TOO_DEEP = Malformed(f"values are nested more than {limits.JSON_DEPTH} deep, which is the limit")

_AUTHOR = ("screen_name", "username", "name", "location", "followers_count", "verified")
_PLACE = ("full_name", "country_code")


def records_in(value: Any) -> list[Record | Malformed]:
    """The rows that one JSON value stands for: several, if it is a page of tweets."""
    if isinstance(value, list):
        value = {f"column_{number}": cell for number, cell in enumerate(value, 1)}
    elif not isinstance(value, dict):
        return [{"text": value}]
    try:
        return [flatten(_tweet(row) if _is_tweet(row) else row) for row in _page(value)]
    except RecursionError:
        return [TOO_DEEP]


def flatten(record: Record, prefix: str = "", depth: int = 1) -> Record:
    """{"votes": {"cool": 1}} becomes {"votes_cool": 1}, and a list becomes one string."""
    if depth > limits.JSON_DEPTH:
        raise RecursionError
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{key}_", depth + 1)
        elif isinstance(value, list):
            written = ", ".join(_as_text(item, depth + 1) for item in value)
            flat[prefix + key] = Listed(written, value)
        else:
            flat[prefix + key] = value
    return flat


def _as_text(item: Any, depth: int) -> str:
    if isinstance(item, dict | list):
        return orjson.dumps(flatten({"": item}, depth=depth), default=str).decode()
    return str(item)


def _page(value: Record) -> list[Record]:
    """The tweets in a response of Twitter's API or in a user's archive; else the value itself."""
    if "text" in value:
        return [value]
    rows = value.get("data") or value.get("statuses") or value.get("tweet")
    rows = [rows] if isinstance(rows, dict) and _is_tweet(rows) else rows
    if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
        return [] if "result_count" in _object(value, "meta") else [value]
    users = _object(value, "includes").get("users") or []
    authors = {user.get("id"): user for user in users if isinstance(user, dict)}
    return [
        row | {"author": authors[row["author_id"]]} if row.get("author_id") in authors else row
        for row in rows
    ]


def _is_tweet(record: Record) -> bool:
    if "text" not in record and "full_text" not in record:
        return False
    if next(iter(record)) == "document":  # It is one no longer, but an export of one.
        return False
    if "id_str" in record or "edit_history_tweet_ids" in record:
        return True
    return "id" in record and any(
        key in record for key in ("conversation_id", "public_metrics", "retweet_count")
    )


def _tweet(tweet: Record) -> Record:
    """A tweet's whole text and own fields, without the hundreds that describe its page."""
    text = (
        _object(tweet, "extended_tweet").get("full_text")
        or _object(tweet, "note_tweet").get("text")
        or tweet.get("full_text")
        or tweet.get("text")
    )
    author = _object(tweet, "user") or _object(tweet, "author")
    tags = _object(tweet, "entities").get("hashtags") or []
    return {
        "tweet_id": tweet.get("id_str") or tweet.get("id"),
        # The API escapes exactly these three.
        "text": str(text or "").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"),
        **{
            key: value
            for key, value in tweet.items()
            if not isinstance(value, dict | list)
            and key not in ("id", "id_str", "text", "full_text")
        },
        **_object(tweet, "public_metrics"),
        "user": {key: author[key] for key in _AUTHOR if key in author},
        "place": {key: value for key, value in _object(tweet, "place").items() if key in _PLACE},
        "hashtags": [tag.get("text") or tag.get("tag") for tag in tags if isinstance(tag, dict)],
        "is_retweet": str(text).startswith("RT @"),
    }


def _object(record: Record, key: str) -> Record:
    value = record.get(key)
    return value if isinstance(value, dict) else {}
