"""Tab completion in bash, zsh and fish. Each script hands the line so far back to the program."""

import shlex
from contextlib import suppress
from itertools import pairwise

from workbench.api import store_path
from workbench.corpus.study import Study
from workbench.features.completion import shell_completions
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_storage.store import Store

# The program prints one word a line, or this alone where the shell should offer file names.
_FILES = ":files"

_SCRIPTS = {
    "bash": f"""\
_workbench() {{
    local line=${{COMP_LINE:0:COMP_POINT}} word
    COMPREPLY=()
    while IFS= read -r word; do
        if [[ $word == {_FILES} ]]; then
            compopt -o default
        else
            printf -v word %q "$word"
            COMPREPLY+=("$word")
        fi
    done < <(workbench completion --line "$line" 2>/dev/null)
}}
complete -F _workbench workbench
""",
    "zsh": f"""\
#compdef workbench
_workbench() {{
    local -a found
    found=(${{(f)"$(workbench completion --line "${{words[1,CURRENT-1]}} $PREFIX" 2>/dev/null)"}})
    if [[ $found[1] == {_FILES} ]]; then _files; else compadd -a found; fi
}}
compdef _workbench workbench
""",
    "fish": f"""\
function __workbench_complete
    set -l found (workbench completion --line (commandline -cp | string collect) 2>/dev/null)
    if test "$found[1]" = {_FILES}
        __fish_complete_path (commandline -ct)
    else
        string join -- \\n $found
    end
end
complete -c workbench -f -a '(__workbench_complete)'
""",
}
HELP = """\
usage: workbench completion bash|zsh|fish

Print a script that makes Tab complete commands, options, files and stored names.

  bash, in ~/.bashrc:                     eval "$(workbench completion bash)"
  zsh, in ~/.zshrc after compinit:        eval "$(workbench completion zsh)"
  fish, in ~/.config/fish/config.fish:    workbench completion fish | source
"""


def answer(words: list[str]) -> str:
    """What `workbench completion` prints."""
    match words:
        case [shell] if shell in _SCRIPTS:
            return _SCRIPTS[shell]
        case ["-h" | "--help"]:
            return HELP
        case ["--line", line]:
            return "".join(f"{word}\n" for word in _candidates(line) if word.isprintable())
    raise WorkbenchError("completion needs a shell.", f"Choose from: {', '.join(_SCRIPTS)}.")


def _candidates(line: str) -> list[str]:
    try:
        # The mark stands for the cursor, so that a line that ends in a space has a last word.
        _, *before, typed = shlex.split(f"{line}\0")
    except ValueError:  # inside quotes, or still on the program's name
        return []
    typed = typed.removesuffix("\0")
    if before == ["completion"]:
        return [shell for shell in _SCRIPTS if shell.startswith(typed)]
    found = shell_completions(_existing_study(before), before, typed)
    return [_FILES] if found is None else found


def _existing_study(words: list[str]) -> Study | None:
    """Pressing Tab never makes a store."""
    given = [word.removeprefix("--store=") for word in words if word.startswith("--store=")]
    given += [word for flag, word in pairwise(words) if flag == "--store"]
    with suppress(WorkbenchError, OSError, RuntimeError):
        path = expanded_path(store_path(given[-1] if given else None))
        if path.stat().st_size:
            return Study(Store(path).for_reading())
    return None
