"""Fingerprints by which a file is known again."""

import hashlib
from collections.abc import Iterable
from itertools import accumulate, islice

from workbench_data.documents import Document
from workbench_data.progress import Progress
from workbench_storage.reading.files import File
from workbench_storage.reading.streams import CHUNK
from workbench_storage.sources import text_digest

_OPENING_DOCUMENTS = 3


def file_digests(file: File, sizes: Iterable[int], progress: Progress) -> dict[int, str]:
    """The digest of the file's first `size` bytes for each size, and of all, in one pass."""
    digest = hashlib.sha256()
    found = {}
    with file.stored() as stream:
        for size in sorted({file.size, *(size for size in sizes if size < file.size)}):
            while data := stream.read(min(CHUNK, size - stream.tell())):
                digest.update(data)
                progress(f"Looking at {file.name}", file.done, file.size)
            found[size] = digest.hexdigest()[:32]
    return found


def opening_digests(documents: Iterable[Document]) -> list[str]:
    """Digests of the first one, two and three texts: a moved file that grew still has one."""
    each = (text_digest(document.text) for document in islice(documents, _OPENING_DOCUMENTS))
    return list(accumulate(each, lambda before, digest: text_digest(before + digest)))
