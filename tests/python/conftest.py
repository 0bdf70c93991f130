"""The tests of the installed module. scripts/check-python runs them, with the program on the path."""

import subprocess
from pathlib import Path

import pytest

import overhang

WALL = Path(__file__).parents[1] / "wall" / "scene.toml"
# The middle of its south side.
TARGET = (19.9975, 30.0)


@pytest.fixture(scope="session")
def wall():
    return overhang.Planet(WALL)


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Runs the command line in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(arguments, fails=False):
        words = [str(WALL) if word == "WALL" else word for word in arguments.split()]
        done = subprocess.run(["overhang", *words], capture_output=True, text=True, check=False)
        assert (done.returncode != 0) == fails, done.stderr
        return done.stderr.splitlines()[-1].removeprefix("error: ") if fails else done.stdout

    return run
