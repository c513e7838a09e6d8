from types import SimpleNamespace

import psutil
import pytest

from workbench.corpus.free_memory import free_bytes

MACHINE = 1_000_000
NO_LIMIT = 9223372036854771712
V2_MOUNT = "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"


def v1_mounts(top):
    return (
        f"37 36 0:33 {top} /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
        f"40 36 0:36 {top} /sys/fs/cgroup/memory ro master:9 - cgroup cgroup rw,memory\n"
        "46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
    )


@pytest.fixture
def free(tmp_path, monkeypatch):
    """The free memory of a machine with these files in /proc/self and /sys/fs/cgroup."""
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=MACHINE))

    def free(groups=(), **process):
        files = {f"proc/self/{name}": text for name, text in process.items()}
        files |= {f"sys/fs/cgroup/{name}": text for name, text in dict(groups).items()}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        return free_bytes(tmp_path)

    return free


def test_a_system_without_these_files_has_the_machines_memory(free):
    assert free() == MACHINE


@pytest.mark.parametrize(
    ("most", "high", "expected"),
    [
        (5000, "max", 2500),
        (5000, 4000, 1500),
        ("max", "max", MACHINE),
        (10 * MACHINE, "max", MACHINE),
        (2000, "max", 0),
    ],
)
def test_cached_files_in_a_container_are_free_but_shared_memory_is_not(free, most, high, expected):
    statistics = "anon 2000\nfile 1900\nshmem 500\ninactive_file 1000\nactive_file 400\n"
    group = {"memory.max": most, "memory.high": high, "memory.current": 4000}
    group["memory.stat"] = statistics + "slab_reclaimable 100"
    assert free(group, cgroup="0::/", mountinfo=V2_MOUNT) == expected


def test_the_fullest_of_nested_groups_decides(free):
    groups = {
        "pod/job/step/memory.max": "max",
        "pod/job/step/memory.current": 100,
        "pod/job/memory.max": 5000,
        "pod/job/memory.current": 1000,
        "pod/memory.max": 9000,
        "pod/memory.current": 8000,
        "other/memory.max": 1,
    }
    assert free(groups, cgroup="0::/pod/job/step", mountinfo=V2_MOUNT) == 1000


@pytest.mark.parametrize(
    ("top", "own", "folder"),
    [
        ("/", "/docker/abc", "memory/docker/abc"),
        ("/", "/docker/abc/inner", "memory/docker/abc"),
        ("/docker/abc", "/docker/abc", "memory"),
        ("/docker/abc", "/docker/abc/inner", "memory/inner"),
        (r"/machine\134x2da", r"/machine\x2da", "memory"),
    ],
)
def test_version_1_as_a_host_and_as_a_container_see_it(free, top, own, folder):
    group = {
        f"{folder}/memory.limit_in_bytes": 5000,
        f"{folder}/memory.usage_in_bytes": 4000,
        f"{folder}/memory.stat": "inactive_file 1\ntotal_inactive_file 700\ntotal_active_file 300",
    }
    cgroup = f"5:cpu,cpuacct:/elsewhere\n4:memory:{own}\n0::/"
    assert free(group, cgroup=cgroup, mountinfo=v1_mounts(top)) == 2000


@pytest.mark.parametrize(("above", "expected"), [(NO_LIMIT, MACHINE), (3000, 2000)])
def test_version_1_tells_of_a_limit_on_a_group_that_is_out_of_sight(free, above, expected):
    group = {
        "memory/memory.limit_in_bytes": NO_LIMIT,
        "memory/memory.usage_in_bytes": 1000,
        "memory/memory.stat": f"hierarchical_memory_limit {above}",
    }
    assert free(group, cgroup="4:memory:/pod/a", mountinfo=v1_mounts("/pod/a")) == expected


@pytest.mark.parametrize(
    ("space", "data", "expected"),
    [("unlimited", "unlimited", MACHINE), (10_240, "unlimited", 4096), (10_240, 3072, 1024)],
)
def test_ulimits_count_what_the_process_has_mapped(free, space, data, expected):
    limits = f"Max data size    {data}  unlimited  bytes\nMax address space  {space}  99999  bytes"
    assert free(limits=limits, status="VmSize:\t  6 kB\nVmData:\t  2 kB") == expected
