from workbench_storage.formats.inputs import Format
from workbench_storage.formats.readers import annotated, json_files

FORMATS: tuple[Format, ...] = (
    Format("jsonl", json_files.read_lines, ".json .jsonl .ndjson", json_files.looks_like_lines),
    Format("json", json_files.read, ".json .jsonl .ndjson", json_files.looks_like),
    Format("fasttext", annotated.read_fasttext, "", annotated.looks_like_fasttext),
    Format("conllu", annotated.read_conllu, ".conllu", annotated.looks_like_conllu),
    Format("tagged", annotated.read_tagged, "", annotated.looks_like_tagged),
)
