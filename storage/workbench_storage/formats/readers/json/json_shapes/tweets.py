"""Tweets, alone or in the pages of Twitter's API, in both its versions."""

import re

from workbench_storage.formats.readers.json.json_shapes import Notify, object_at, objects_at
from workbench_storage.formats.records import Record

_OWN_KEYS = ("id_str", "edit_history_tweet_ids")
_LIKELY_KEYS = ("conversation_id", "public_metrics", "retweet_count", "referenced_tweets")
KEYS = frozenset((*_OWN_KEYS, *_LIKELY_KEYS, "data", "statuses", "tweet", "meta"))

_AUTHOR = ("screen_name", "username", "name", "location", "followers_count", "verified")
_PLACE = ("full_name", "country_code")
_RETWEET = re.compile(r"RT @\w+: ")
_CUT_SHORT = "Some retweets end in …, since the tweets that they repeat were not read with them."


def rows(value: Record, notify: Notify, *, as_posted: bool = False) -> list[Record] | None:
    """`as_posted` leaves a retweet as short as Twitter cut it."""

    def tweet(row: Record, originals: dict[str, Record]) -> Record:
        return _tweet(row, {} if as_posted else _retweeted(row, originals), notify)

    if is_tweet(value):
        return [tweet(value, {})]
    if "text" in value:
        return None
    page = value.get("data") or value.get("statuses") or value.get("tweet")
    page = [page] if isinstance(page, dict) and is_tweet(page) else page
    if not (isinstance(page, list) and all(isinstance(row, dict) for row in page)):
        return [] if "result_count" in object_at(value, "meta") else None
    authors, originals = (_by_id(object_at(value, "includes"), key) for key in ("users", "tweets"))
    originals |= {str(row.get("id")): row for row in page}
    page = [
        row | {"author": author} if (author := authors.get(str(row.get("author_id")))) else row
        for row in page
    ]
    return [tweet(row, originals) if is_tweet(row) else row for row in page]


def is_tweet(record: Record) -> bool:
    if "text" not in record and "full_text" not in record:
        return False
    keys = record.keys()
    return not keys.isdisjoint(_OWN_KEYS) or ("id" in keys and not keys.isdisjoint(_LIKELY_KEYS))


def unescaped(text: str) -> str:
    """Twitter escapes exactly these three."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _tweet(tweet: Record, original: Record, notify: Notify) -> Record:
    """A tweet's whole text and own fields, without the hundreds that describe its page."""
    text, whole = _whole_text(tweet), tweet
    if opening := _RETWEET.match(text):
        if repeated := _whole_text(original):
            text, whole = opening[0] + repeated, original
        elif text.endswith("…"):
            notify(_CUT_SHORT)
    author = object_at(tweet, "user") or object_at(tweet, "author")
    long = object_at(whole, "extended_tweet") or object_at(whole, "note_tweet")
    tags = objects_at(object_at(long, "entities") or object_at(whole, "entities"), "hashtags")
    return {
        "tweet_id": tweet.get("id_str") or tweet.get("id"),
        "text": unescaped(text),
        **{
            key: value
            for key, value in tweet.items()
            if not isinstance(value, dict | list)
            and key not in ("id", "id_str", "text", "full_text")
        },
        **object_at(tweet, "public_metrics"),
        "user": {key: author[key] for key in _AUTHOR if key in author},
        "place": {key: value for key, value in object_at(tweet, "place").items() if key in _PLACE},
        "hashtags": [tag.get("text") or tag.get("tag") for tag in tags],
        "is_retweet": text.startswith("RT @"),
    }


def _whole_text(tweet: Record) -> str:
    return str(
        object_at(tweet, "extended_tweet").get("full_text")
        or object_at(tweet, "note_tweet").get("text")
        or tweet.get("full_text")
        or tweet.get("text")
        or ""
    )


def _retweeted(tweet: Record, originals: dict[str, Record]) -> Record:
    for reference in objects_at(tweet, "referenced_tweets"):
        if reference.get("type") == "retweeted":
            # twarc's flattened lines have the tweet itself in place of the reference.
            return originals.get(str(reference.get("id")), reference)
    return object_at(tweet, "retweeted_status")


def _by_id(includes: Record, key: str) -> dict[str, Record]:
    return {str(each["id"]): each for each in objects_at(includes, key) if "id" in each}
