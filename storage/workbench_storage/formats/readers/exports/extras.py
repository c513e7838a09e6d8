"""Of the files that a service exports together, those that hold the user's texts."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from workbench_storage.formats.files import File
from workbench_storage.formats.readers.exports import (
    discord,
    mail,
    messenger,
    slack,
    telegram,
    twitter_archive,
    whatsapp,
)


@dataclass(frozen=True)
class _Export:
    root_shown_by: Callable[[File], str | None]
    """The export's folder, if this file gives it away. It is asked of every file, by name first."""
    holds_texts: Callable[[File], bool]
    keeps_folders: bool = False
    """Whether each chat or class has a folder, whose name is then the label."""


def _assistant_root(file: File) -> str | None:
    """ChatGPT and its like put the account's details beside the conversations."""
    is_export = _holds_conversations(file) and any(map(file.sibling, ("user.json", "users.json")))
    return file.folder if is_export else None


def _holds_conversations(file: File) -> bool:
    return file.name.startswith("conversations") and file.suffix == ".json"


def _imdb_root(file: File) -> str | None:
    """Stanford's reviews come with their vocabulary, their addresses and bags of words."""
    return file.folder if file.name == "imdb.vocab" else None


_EXPORTS = (
    _Export(twitter_archive.root_shown_by, twitter_archive.holds_tweets),
    _Export(_assistant_root, _holds_conversations),
    _Export(telegram.root_shown_by, telegram.holds_messages),
    _Export(whatsapp.root_shown_by, whatsapp.holds_messages),
    _Export(slack.root_shown_by, slack.holds_messages, keeps_folders=True),
    _Export(discord.root_shown_by, discord.holds_messages, keeps_folders=True),
    _Export(messenger.root_shown_by, messenger.holds_messages, keeps_folders=True),
    _Export(
        _imdb_root, lambda file: file.folder_name in ("pos", "neg", "unsup"), keeps_folders=True
    ),
    _Export(mail.root_shown_by, mail.holds_messages),
)


def without_extras(files: list[File]) -> list[File]:
    """Leave out an export's account details and attachments. Its folders are no classes."""
    gathered = [file for file in files if file.in_collection]
    roots = {root: each for each in _EXPORTS for root in map(each.root_shown_by, gathered) if root}
    if not roots:
        return files
    kept = []
    for file in files:
        root, depth = file.folder, 0
        while root and root not in roots:
            root, depth = root.rpartition("/")[0], depth + 1
        if not root:
            kept.append(file)
        elif roots[root].holds_texts(file):
            inner = 0 if roots[root].keeps_folders else depth
            kept.append(replace(file, folders=file.folders[: max(len(file.folders) - inner, 0)]))
    return kept
