"""RUN:LABEL, the name for one label of a run that gives several."""

from collections.abc import Collection

_BEFORE_LABEL = ":"


def name_for_label(run: str, label: str) -> str:
    return f"{run}{_BEFORE_LABEL}{label}"


def run_and_label(name: str, stored: Collection[str]) -> tuple[str, str | None]:
    """Either may hold a colon itself, so the longest stored name that fits is the run."""
    fitting = [run for run in stored if name.startswith(run + _BEFORE_LABEL)]
    if name in stored or not fitting:
        return name, None
    run = max(fitting, key=len)
    return run, name.removeprefix(run + _BEFORE_LABEL)
