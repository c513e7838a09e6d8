from workbench_storage.formats.inputs import Format
from workbench_storage.formats.readers import (
    epub,
    markdown,
    opendocument,
    pdf,
    rtf,
    subtitles,
    tei,
    unread,
    web_pages,
    word,
    xml_files,
)

FORMATS: tuple[Format, ...] = (
    # It only refuses files, so the name that it shares with plain text is never reported.
    Format("text", unread.refuse, has_signature=unread.has_signature),
    Format("rtf", rtf.read, has_signature=rtf.has_signature),
    Format("pdf", pdf.read, ".pdf", has_signature=pdf.has_signature),
    Format("docx", word.read, ".docx .docm .dotx", has_signature=word.has_signature),
    Format("epub", epub.read, ".epub", has_signature=epub.has_signature),
    Format(
        "odt",
        opendocument.read,
        ".odt .ott .fodt .xml",
        opendocument.looks_like,
        opendocument.has_signature,
    ),
    Format(
        "html",
        web_pages.read,
        ".html .htm .xhtml .xml",
        web_pages.looks_like,
        web_pages.has_signature,
    ),
    Format(
        "subtitles",
        subtitles.read,
        ".srt .vtt .ass .ssa .sbv .ttml .dfxp .xml",
        subtitles.looks_like,
    ),
    Format("tei", tei.read, ".tei .xml", tei.looks_like),
    Format("xml", xml_files.read, ".xml .rss .atom .fb2 .nxml", xml_files.looks_like),
    Format("markdown", markdown.read, ".md .markdown .mdown .rmd .qmd"),
)
