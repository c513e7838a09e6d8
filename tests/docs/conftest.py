import re
import shlex
import subprocess
import sys

import pytest

from workbench.cli import main

PYTHON = shlex.quote(sys.executable)
PROGRAM = f'python() {{ command {PYTHON} "$@"; }}\nworkbench() {{ python -m workbench "$@"; }}\n'


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys, copied_corpora):
    """Runs a command in an empty folder: in this process, unless it needs a real shell."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORKBENCH_STORE", str(tmp_path / "store.sqlite"))

    def run(command):
        unquoted = re.sub(r"""'[^']*'|"[^"]*"| #.*""", "", command)
        if not command.startswith("workbench") or re.search("[|<>$;&]", unquoted):
            done = subprocess.run(["sh", "-ec", PROGRAM + command], capture_output=True, text=True)
            assert done.returncode == 0, f"{command}\n{done.stderr}"
            return
        words = shlex.split(command.replace("\\\n", ""), comments=True)[1:]
        if all(word.startswith("-") for word in words):  # the TUI, or the overview
            words = ["--help", *words]
        try:
            status = main(words)
        except SystemExit as leaving:  # a command's --help
            status = leaving.code
        printed = capsys.readouterr()
        assert status == 0, f"{command}\n{printed.err}"
        assert printed.out or printed.err, f"{command} said nothing"

    return run
