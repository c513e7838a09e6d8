"""Reading a file in a test of a document format."""

import io
import zipfile
from contextlib import ExitStack

from workbench_storage.formats.files import find_files
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.reader import FileReader


def read(path, **options):
    """A file's documents, and its reading."""
    with ExitStack() as stack:
        (file,) = find_files(path, stack).files
        reading = FileReader(file, ReadOptions(**options))
        return list(reading.documents()), reading


def one(path, **options):
    (document,), _ = read(path, **options)
    return document


def spans(document, kind):
    """The text and the fields of each region of a kind."""
    regions = (region for region in document.regions if region.kind == kind)
    return [(document.text[region.start : region.stop], region.fields) for region in regions]


def asides(document):
    return [(region.kind, region.aside) for region in document.regions if region.aside]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
