"""The compile cache, as fresh processes see it."""

import os
import subprocess
import sys

import pytest

CALLEE = """
from bayesgap._compiled import compiled

@compiled
def inner(x):
    return x + {}
"""
CALLER = """
from bayesgap._compiled import compiled
from toy.callee import inner

@compiled
def outer(x):
    return 2 * inner(x)
"""


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/__init__.py").touch()
    (tmp_path / "toy/callee.py").write_text(CALLEE.format(1))
    (tmp_path / "toy/caller.py").write_text(CALLER)
    return tmp_path


def start(folder):
    script = "from toy.caller import outer; print(outer(1), len(outer.stats.cache_misses))"
    env = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    env |= {"XDG_CACHE_HOME": str(folder / "user"), "HOME": str(folder / "user")}
    command = [sys.executable, "-B", "-c", script]
    return subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True)


def result(process):
    """The value, and how many signatures had to be compiled."""
    return tuple(map(int, process.communicate(timeout=300)[0].split()))


def test_of_jobs_that_start_together_one_compiles_and_an_edited_callee_is_then_seen(toy):
    jobs = [start(toy) for _ in range(3)]
    assert sorted(map(result, jobs)) == [(4, 0), (4, 0), (4, 1)]
    (toy / "toy/callee.py").write_text(CALLEE.format(2))
    assert result(start(toy)) == (6, 1)
    assert len(list(toy.rglob("*.nbc"))) == 2  # the stale files are gone


def test_an_unwritable_install_caches_for_the_user_and_a_damaged_file_is_rebuilt(toy):
    (toy / "toy/__pycache__").touch()  # unlike permissions, this stops root too
    assert result(start(toy)) == (4, 1)
    (kept,) = (toy / "user").rglob("*outer*.nbc")
    kept.write_bytes(kept.read_bytes()[:-10])
    assert result(start(toy)) == (4, 1)


def test_with_nowhere_to_write_the_code_still_runs(toy):
    (toy / "toy/__pycache__").touch()
    (toy / "user").touch()
    assert result(start(toy)) == (4, 1)
