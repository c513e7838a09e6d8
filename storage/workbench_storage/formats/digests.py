"""Digests of a file's bytes, which spare the reading of what has not changed."""

import hashlib
from collections.abc import Iterable

from workbench_data.progress import Progress
from workbench_storage.formats.files import File
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.readers.text.parallel import find_companions
from workbench_storage.formats.streams import CHUNK

_DIGITS = 32


def file_digests(
    file: File, options: ReadOptions, sizes: Iterable[int], progress: Progress
) -> dict[int, str]:
    """The digest of the whole file, and of its first `size` bytes for each size, in one pass.

    The files that label its lines are part of it, and then only the whole has a digest.
    """
    if companions := find_companions(file, options).values():
        each = (_digests(part, [], progress)[part.size] for part in (file, *companions))
        return {file.size: hashlib.sha256("".join(each).encode()).hexdigest()[:_DIGITS]}
    return _digests(file, sizes, progress)


def _digests(file: File, sizes: Iterable[int], progress: Progress) -> dict[int, str]:
    ends = [size for size in sizes if 0 < size < file.size]
    ends = [*sorted(set(ends)), file.size] if ends else [file.size]
    if file.content is not None:
        return {end: hashlib.sha256(file.content[:end]).hexdigest()[:_DIGITS] for end in ends}
    digest = hashlib.sha256()
    found = {}
    with file.stored() as stream:
        for size in ends:
            while data := stream.read(min(CHUNK, size - stream.tell())):
                digest.update(data)
                progress(f"Looking at {file.name}", file.done, file.size)
            found[size] = digest.hexdigest()[:_DIGITS]
    return found
