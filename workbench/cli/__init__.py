"""The command line."""

import errno
import io
import os
import sys
from contextlib import nullcontext

from workbench import garbage
from workbench_data.controls import visible
from workbench_data.errors import WorkbenchError

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(arguments: list[str] | None = None) -> int:
    garbage.tune_for_a_program()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A login over SSH may come with no locale.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments is None:
        sys.excepthook = _print_traceback
    try:
        with garbage.importing() if arguments is None else nullcontext():
            from workbench.cli.running import run

        status = run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except WorkbenchError as fault:
        print(visible(f"workbench: {fault.message}\n{fault.hint}".rstrip()), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("workbench: interrupted.", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        _abandon_output()
        return _PIPE_CLOSED
    except OSError as fault:
        if fault.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        _abandon_output()
        remedy = "Free some space and run the command again."
        print(f"workbench: The output is incomplete: the disk is full.\n{remedy}", file=sys.stderr)
        return 1
    finally:
        if arguments is None:
            garbage.keep_all()  # A last collection would be wasted.
    return status


def _print_traceback(_: object, fault: BaseException, __: object) -> None:
    """A library's message may quote a user's text."""
    from traceback import format_exception

    print(visible("".join(format_exception(fault))), end="", file=sys.stderr)


def _abandon_output() -> None:
    """Python flushes stdout again as it exits, and would complain a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
