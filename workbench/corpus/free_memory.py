"""How much more memory this process may take: the machine's, a container's or `ulimit`'s."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SURELY_FREE = 20_000_000
"""So few bytes are taken without asking."""


class _GroupFiles(NamedTuple):
    """Where one version of Linux's control groups keeps its figures."""

    membership: str
    """Finds the process's group in /proc/self/cgroup."""
    mount: str
    """Finds the end of its line in /proc/self/mountinfo."""
    limits: tuple[str, ...]
    usage: str
    reclaimable: tuple[str, ...]
    """The lines of memory.stat for cached files, which count as used but give way on demand."""


_CGROUP_VERSIONS = (
    _GroupFiles(
        r"^\d+:(?:\w+,)*memory(?:,\w+)*:(/.*)",
        r"cgroup \S+ \S*\bmemory\b",
        ("memory.limit_in_bytes",),
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
    _GroupFiles(
        r"^0::(/.*)",
        r"cgroup2 ",
        ("memory.max", "memory.high"),
        "memory.current",
        ("active_file", "inactive_file", "slab_reclaimable"),
    ),
)
_KILOBYTES_USED_OF_LIMIT = {"Max address space": "VmSize:", "Max data size": "VmData:"}


def free_bytes(root: Path = Path("/")) -> int:
    import psutil

    rooms = [psutil.virtual_memory().available, *_room_under_ulimits(root)]
    for files in _CGROUP_VERSIONS:
        for group in _groups(root, files):
            rooms += _room_in_group(group, files)
    return max(min(rooms), 0)


def shortage(needed: float) -> str | None:
    """The end of a refusal, if so many bytes would not fit."""
    if needed <= SURELY_FREE or needed <= (free := free_bytes()):
        return None
    return f"needs about {amount(needed)} of memory; {amount(free)} is free"


def amount(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _room_under_ulimits(root: Path) -> Iterator[int]:
    for name, used in _KILOBYTES_USED_OF_LIMIT.items():
        if (limit := _figure(root / "proc/self/limits", name)) is not None:
            yield limit - 1024 * (_figure(root / "proc/self/status", used) or 0)


def _groups(root: Path, files: _GroupFiles) -> Iterator[Path]:
    """The folders of the process's group and of those around it, whose limits bind it too."""
    mounts = _text(root / "proc/self/mountinfo")
    for own in map(Path, re.findall(files.membership, _text(root / "proc/self/cgroup"), re.M)):
        # A container is often shown only its own part of the tree, from `top` down.
        for top, folder in re.findall(
            rf"^\d+ \d+ \S+ (\S+) /(\S+) .* - {files.mount}", mounts, re.M
        ):
            # A backslash in a name, which systemd's groups often have, is written in octal.
            top = re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), top)
            visible = (group for group in (own, *own.parents) if group.is_relative_to(top))
            yield from (root / folder / group.relative_to(top) for group in visible)


def _room_in_group(group: Path, files: _GroupFiles) -> list[int]:
    statistics = group / "memory.stat"
    limits = [_figure(group / name) for name in files.limits]
    limits.append(_figure(statistics, "hierarchical_memory_limit"))
    cached = sum(_figure(statistics, name) or 0 for name in files.reclaimable)
    used = max((_figure(group / files.usage) or 0) - cached, 0)
    return [limit - used for limit in limits if limit is not None]


def _figure(file: Path, name: str = "") -> int | None:
    """The number after a name that begins a line. A word such as "max" is no number."""
    found = re.search(rf"^{name}[ \t]*(\d+)", _text(file), re.MULTILINE)
    return int(found[1]) if found else None


def _text(file: Path) -> str:
    """Empty where there is no such file: on other systems, and for a group without limits."""
    try:
        return file.read_text(encoding="utf-8", errors="surrogateescape")
    except OSError:
        return ""
