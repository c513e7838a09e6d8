"""`run`: a script of the user's."""

from pathlib import Path

from workbench.commands.effects import RunsScript, effects
from workbench.commands.options import YesToAll
from workbench.corpus.study import Study
from workbench.files.reading import read_text
from workbench.results.result import Result
from workbench.scripts.parser import parse_script
from workbench.scripts.runner import WRITES_REPORT, Playback, play
from workbench_data.errors import WorkbenchError

_MOST_BYTES = 2_000_000


@effects(RunsScript(at_once=("step", "report")), WRITES_REPORT)
def run(study: Study, script: Path, *, how: Playback, yes: YesToAll = False) -> Result:
    """Run a script of commands and notes, or step through it in the TUI.

    Lines that begin with # are notes, and with ## headings. It stops at the first step that
    fails. Running it again remakes its own models, and asks before it removes or overwrites
    anything else, or writes outside the current folder.

    Args:
        script: A file with one command on each line, such as `history --save` writes.
        yes: Let it do all of these without asking.

    Example:
        printf '# The commonest pairs.\\nfreq tweets --n 2\\n' > pairs.sh
        workbench run pairs.sh --report pairs.md --overwrite
    """
    if script.is_dir() or (script.is_file() and script.stat().st_size > _MOST_BYTES):
        raise WorkbenchError(
            f"{script} is no script: that is one file, of at most {_MOST_BYTES:,} bytes.",
            "To load text, use `add NAME PATH`.",
        )
    if how.report and how.report.resolve() == script.resolve():
        raise WorkbenchError("The report would overwrite the script.", "Give it another name.")
    return play(study, parse_script(read_text(script), script.name), how, yes=yes)
