"""Reading files as `add` does, without a store."""

from contextlib import ExitStack

from workbench_storage.formats.files import find_files
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.reader import FileReader
from workbench_storage.formats.readers.exports.extras import without_extras


def read(path, **options):
    """The documents behind a path, and the last file's reading."""
    documents = []
    with ExitStack() as stack:
        for file in without_extras(find_files(path, stack).files):
            reading = FileReader(file, ReadOptions(**options))
            documents += reading.documents()
    return documents, reading


def texts(path, **options):
    return [document.text for document in read(path, **options)[0]]


def spans(document):
    return [(r.kind, r.aside or document.text[r.start : r.stop]) for r in document.regions]
