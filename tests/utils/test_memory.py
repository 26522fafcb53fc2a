import subprocess
import sys

import pytest

from dsmtools._utils import checks


@pytest.mark.parametrize(
    ("membership", "file"),
    [
        ("0::/", "memory.max"),
        ("0::/pod/box", "pod/memory.max"),
        ("5:cpu:/x\n4:memory:/not/mounted", "memory/memory.limit_in_bytes"),
    ],
)
def test_the_guard_sees_a_containers_limit(tmp_path, monkeypatch, membership, file):
    for name, text in {"own": membership, "pod/box/memory.max": "max", file: "200000000"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(checks, "_GROUPS", tmp_path)
    monkeypatch.setattr(checks, "_MEMBERSHIP", tmp_path / "own")
    monkeypatch.setattr(checks, "_group_limits", checks._group_limits.__wrapped__)
    checks.fits_in_memory("this", 1e7, "")
    with pytest.raises(ValueError, match=r"needs about 0\.8 GB, over the limit of 0\.1 GB"):
        checks.fits_in_memory("this", 1e8, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit")
def test_the_guard_sees_ulimit():
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (10**9, -1))\n"
        "from dsmtools._utils import checks; print(checks.memory_limit())"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code])) == 10**9
