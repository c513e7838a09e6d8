import os
import signal
import subprocess
import sys

import pytest

from workbench import WorkbenchError
from workbench.files.writing import new_file

either_draft = pytest.mark.parametrize("named", [False, True])

HALF_WRITTEN = """
import sys, pathlib
from workbench.files.writing import new_file
with new_file(pathlib.Path(sys.argv[1]), overwrite=True, named=sys.argv[2] == "True") as draft:
    draft.write_text("half")
    print(flush=True)
    sys.stdin.read()
"""


def write(path, text="new", **options):
    with new_file(path, **{"overwrite": True, **options}) as draft:
        draft.write_text(text)


def half_written(path, named):
    command = [sys.executable, "-c", HALF_WRITTEN, path, str(named)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


@either_draft
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o755, 0o400])
def test_overwriting_keeps_the_mode_and_no_draft_is_open_to_others(tmp_path, named, mode):
    path = tmp_path / "out.csv"
    path.write_text("old")
    path.chmod(mode)
    os.utime(path, (0, 0))
    with new_file(path, overwrite=True, named=named) as draft:
        draft.write_text("new")
        assert not any(each.stat().st_mode & 0o077 for each in tmp_path.iterdir() if each != path)
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", mode)
    assert path.stat().st_mtime > 0 and list(tmp_path.iterdir()) == [path]


@either_draft
def test_a_new_file_has_the_usual_mode_and_may_have_the_longest_name(tmp_path, named):
    (tmp_path / "usual").touch()
    write(path := tmp_path / ("n" * 255), named=named)
    assert path.stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_link_stays_and_its_target_is_overwritten(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    link.symlink_to(target)
    with pytest.raises(WorkbenchError, match="exists already"):
        write(link, overwrite=False)
    target.touch(0o600)
    write(link)
    assert link.is_symlink() and target.read_text() == "new"
    assert target.stat().st_mode & 0o777 == 0o600


@either_draft
def test_a_file_that_appears_meanwhile_is_kept(tmp_path, named):
    path = tmp_path / "out.csv"
    with (
        pytest.raises(WorkbenchError, match="exists already"),
        new_file(path, overwrite=False, named=named) as draft,
    ):
        draft.write_text("mine")
        path.write_text("theirs")
    assert path.read_text() == "theirs" and list(tmp_path.iterdir()) == [path]


@either_draft
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_killed_work_leaves_no_draft(tmp_path, named, ending):
    write(path := tmp_path / "out.csv", "old")
    with half_written(path, named) as process:
        process.send_signal(ending)
        process.communicate()  # A signal that comes just before a read is handled only after it.
        assert process.returncode == -ending
    if ending == signal.SIGKILL and (named or sys.platform != "linux"):
        write(path, "old")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_the_draft_of_a_living_process_is_left_alone(tmp_path):
    with half_written(tmp_path / "slow.csv", named=True):
        write(tmp_path / "quick.csv")
    assert (tmp_path / "slow.csv").read_text() == "half"
