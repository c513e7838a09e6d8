"""Users' files as documents.

`files.find_files` opens up folders and archives; `reader.Reading` recognises one file's format
and columns, and streams its documents.
"""
