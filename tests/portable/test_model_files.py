"""What a model file holds, and what becomes of one that is not as it was written."""

import io
import json
import random
import zipfile

import numpy as np
import pytest

import workbench
from tests.reviews import review_documents
from workbench import WorkbenchError
from workbench.portable import model_file
from workbench_data.documents import Document


@pytest.fixture
def path(reviews, tmp_path):
    reviews.train("reviews", name="general", dev=0.5)
    reviews.export_model("general", tmp_path / "general.model")
    return tmp_path / "general.model"


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_members(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def as_npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def test_the_file_holds_the_features_and_nothing_else(wb, load, write, tmp_path):
    once = [Document("A warm film by Zebedee", "pos"), Document("Dull, says Quillon", "neg")]
    held_out = Document("A dull film by Xanthippe", "neg", fields={"held": 1})
    load("private-corpus", [*review_documents(), *once, held_out])
    stop_list = write("private-folder/stops.txt", "and\n")
    options = {"test_where": "held=1", "dev": 0, "stop_words": stop_list}

    def exported(**more):
        wb.train("private-corpus", name="private-run", replace=True, **options, **more)
        result = wb.export_model("private-run", tmp_path / "m", overwrite=True)
        return result, b"".join(members_of(tmp_path / "m").values()).lower()

    result, content = exported()
    assert b"zebedee" in content and "single documents" in result.notices[0]
    assert not any(word in content for word in (b"xanthippe", b"private", b"held", b"warm film"))
    features = wb.weights("private-run", label="pos", top=10**6).rows
    words = [row["feature"] for row in features if row["kind"] == "words"]
    assert [result.summary[kind] for kind in ("words", "phrases", "character_ngrams")] == [
        sum(" " not in word for word in words),
        sum(" " in word for word in words),
        len(features) - len(words),
    ]
    holders = [wb.usage("private-run", word).rows for word in words if " " not in word]
    single = sum(len({row["document"] for row in rows}) == 1 for rows in holders)
    assert result.rows[0]["from_one_document"] == single > 0

    result, content = exported(min_documents=2)
    assert b"zebedee" not in content and "at least 2" in result.notices[0]


def test_exporting_again_gives_the_same_bytes_even_from_another_store(reviews, path, tmp_path):
    with workbench.open(tmp_path / "other.sqlite") as other:
        other.import_model(path, name="brought")
        other.export_model("brought", tmp_path / "again.model")
        assert other.weights("brought").rows == reviews.weights("general").rows
        with pytest.raises(WorkbenchError, match="already a run"):
            other.import_model(path, name="brought")
        with pytest.raises(WorkbenchError, match="not trained on a corpus"):
            other.refresh("brought")
    assert (tmp_path / "again.model").read_bytes() == path.read_bytes()
    with pytest.raises(WorkbenchError, match="exists already"):
        reviews.export_model("general", path)


def test_a_run_that_is_its_documents_is_not_exported(reviews, tmp_path):
    reviews.train("reviews", name="knn", model="knn")
    with pytest.raises(WorkbenchError, match="training documents themselves"):
        reviews.export_model("knn", tmp_path / "knn.model")
    assert not (tmp_path / "knn.model").exists()


def test_other_files_are_told_from_a_model(reviews, path, write, tmp_path):
    foreign = {"model.json": b'{"format": "another"}'}
    for other in (
        *(write("empty", b""), write("pickle", b"\x80\x04K\x01."), reviews.study.store.path),
        *(write_members(tmp_path / "a", {"a.txt": b""}), write_members(tmp_path / "b", foreign)),
    ):
        with pytest.raises(WorkbenchError, match="not a model file"):
            workbench.load_model(other)
    for unreadable in (tmp_path, tmp_path / "absent"):
        with pytest.raises(WorkbenchError, match="Cannot read"):
            reviews.import_model(unreadable, name="brought")


def test_a_newer_or_oversized_file_is_refused(path, tmp_path, monkeypatch):
    members = members_of(path)
    description = json.loads(members["model.json"])
    for change in (
        {"version": model_file.VERSION + 1},
        {"cutting": description["cutting"] | {"version": 99}},
    ):
        newer = members | {"model.json": json.dumps(description | change)}
        with pytest.raises(WorkbenchError, match="newer release"):
            workbench.load_model(write_members(tmp_path / "newer", newer))
    monkeypatch.setattr(model_file, "MOST_BYTES", 1000)
    with pytest.raises(WorkbenchError, match="the limit is"):
        workbench.load_model(path)


def test_a_damaged_file_is_refused_unless_it_reads_the_same(path, write):
    data, chance, texts = path.read_bytes(), random.Random(0), ["a warm and dull film"]
    right, refused = workbench.load_model(path).predict_proba(texts), 0
    for _ in range(200):
        at = chance.randrange(len(data))
        changed = data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]
        try:
            model = workbench.load_model(write("damaged", chance.choice([changed, data[:at]])))
            assert np.array_equal(model.predict_proba(texts), right)
        except WorkbenchError:
            refused += 1
    assert refused > 150


def test_parts_that_do_not_fit_together_are_refused(path, tmp_path):
    members = members_of(path)
    description = json.loads(members["model.json"])
    changes = [{"model.json": json.dumps(description | {name: [7]})} for name in description]
    for part in ("recipe", "cutting", "sizes"):
        for name in (*description[part], "strange"):
            changed = description | {part: description[part] | {name: [[]]}}
            changes.append({"model.json": json.dumps(changed)})
    for name in members.keys() - {"model.json"}:
        array = np.load(io.BytesIO(members[name]))
        wrong = np.append(array, array.dtype.type(1)), array.astype(object), array.astype(str)
        changes += [{name: as_npy(each)} for each in wrong]
    changes.append({"bias.npy": as_npy(np.array([np.nan]))})
    changes.append({"bias.npy": members["bias.npy"].replace(b"(1,), }     ", b"(999999,), }")})
    for change in changes:
        with pytest.raises(WorkbenchError, match=r"damaged|not a model file"):
            workbench.load_model(write_members(tmp_path / "changed", members | change))
