from workbench_storage.formats.inputs import Format
from workbench_storage.formats.readers import (
    conll,
    conllu,
    discord,
    fasttext,
    json_files,
    label_studio,
    labelled,
    mail,
    messenger,
    slack,
    tagged,
    telegram,
    twitter_archive,
    vertical,
    whatsapp,
)

_JSON = ".json .jsonl .ndjson"

FORMATS: tuple[Format, ...] = (
    Format(
        "mail",
        mail.read,
        ".eml .emlx .mbox .mbx .msf .pst .ost .olm",
        has_signature=mail.has_signature,
    ),
    Format("twitter", twitter_archive.read, has_signature=twitter_archive.has_signature),
    Format("label-studio", label_studio.read, f"{_JSON} .csv .tsv", label_studio.looks_like),
    Format("telegram", telegram.read, ".json", telegram.looks_like, telegram.has_signature),
    Format("slack", slack.read, ".json", slack.looks_like),
    Format("discord", discord.read, ".json", discord.looks_like),
    Format("messenger", messenger.read, ".json", messenger.looks_like),
    Format("jsonl", json_files.read_lines, _JSON, json_files.looks_like_lines),
    Format("json", json_files.read, _JSON, json_files.looks_like),
    Format("whatsapp", whatsapp.read, "", whatsapp.looks_like),
    Format("fasttext", fasttext.read, "", fasttext.looks_like),
    Format("vertical", vertical.read, ".vrt .vert .xml", vertical.looks_like),
    Format("conllu", conllu.read, ".conllu .conll .conllx", conllu.looks_like),
    Format("columns", conll.read, ".conll .conllup .iob .iob2 .tsv", conll.looks_like),
    Format("tagged", tagged.read, "", tagged.looks_like),
    Format("labelled", labelled.read, "", labelled.looks_like),
)
