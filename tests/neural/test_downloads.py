"""Who is told of a download, and who has to agree to it."""

import shutil

import pytest

import workbench
from workbench import WorkbenchError
from workbench.pretrained import hub


@pytest.fixture
def absent(english, monkeypatch):
    """Makes the English encoder seem not to be here. What then reaches the hub is listed."""
    requests, really_cached = [], hub.cached

    def planned(name, revision):
        requests.append("asked")
        return hub.Download(name, revision, english.folder.name, {"model.safetensors": 134_000_000})

    def fetch(download, progress):
        requests.append("fetched")
        monkeypatch.setattr(hub, "cached", really_cached)
        return english.folder

    def absent():
        monkeypatch.setattr(hub, "cached", lambda *_: None)
        monkeypatch.setattr(hub, "planned", planned)
        monkeypatch.setattr(hub.Download, "fetch", fetch)
        return requests

    return absent


def test_a_command_says_what_it_downloads(wb, absent, caplog):
    requests = absent()
    wb.encoders(download="english")
    assert requests == ["asked", "fetched"]
    assert "Downloading intfloat/e5-small-v2 (134 MB, revision" in caplog.text


async def test_the_tui_asks_first(wb, terminal, absent):
    requests = absent()
    async with terminal(wb) as screen:
        await screen.command("encoders --download english")
        assert "Download intfloat/e5-small-v2 (134 MB" in screen.text
        await screen.press("n")
        assert "fetched" not in requests
        await screen.command("encoders --download english")
        await screen.press("y")
        assert "fetched" in requests


async def test_someones_store_and_model_file_download_nothing(reviews, terminal, absent, tmp_path):
    reviews.train("reviews", name="e", model="encoder", test_last=5)
    reviews.topics("reviews", name="themes", k=2, encoder="default")
    reviews.add("reviews", documents=["A new and moving film"])
    reviews.export_model("e", tmp_path / "e.model")
    requests = absent()
    async with terminal(reviews) as screen:
        await screen.command("errors e")
        assert "not on this machine" in " ".join(screen.text.split())
    with workbench.open(reviews.study.store.path) as theirs:
        theirs.import_model(tmp_path / "e.model", name="brought")
        for attempt in (
            lambda: theirs.predict("e", "a text"),
            lambda: theirs.refresh("themes"),
            lambda: workbench.load_model(tmp_path / "e.model"),
        ):
            with pytest.raises(WorkbenchError, match="not on this machine"):
                attempt()
    assert requests == []


def test_a_model_file_finds_its_folder_in_another_place(reviews, tiny, tmp_path):
    folder, file = tiny(), tmp_path / "e.model"
    reviews.train("reviews", name="e", encoder=str(folder))
    said = reviews.predict("e", "A warm film").rows[0]["confidence"]
    reviews.export_model("e", file)
    moved = shutil.move(folder, tmp_path / "moved")
    reviews.import_model(file, name="back", encoder=moved)
    assert reviews.predict("back", "A warm film").rows[0]["confidence"] == said
    with pytest.raises(WorkbenchError, match="no copy"):
        workbench.load_model(file, encoder=tiny("roberta"))


def test_a_folder_that_has_changed_is_not_taken_for_the_runs(reviews, tiny):
    folder = tiny()
    reviews.train("reviews", name="e", encoder=str(folder))
    assert reviews.predict("e", "A warm film").rows
    (folder / "config.json").write_text((folder / "config.json").read_text() + " ")
    with pytest.raises(WorkbenchError, match="has changed"):
        reviews.predict("e", "A warm film")
