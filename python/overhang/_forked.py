"""Makes patches for a forked process, in a fresh one.

A `DataLoader` forks its workers on Linux, and a GPU does not survive that.
"""

import os
import pickle
import signal
import subprocess
import sys
from functools import cache
from typing import IO, TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ._native import Planet
from .errors import Error, GpuError

if TYPE_CHECKING:
    from .training import TrainingPatch


def patches(planet: Planet, places: NDArray[np.float64], size: int, spacing_m: float) -> "list[TrainingPatch]":
    server = _server(os.getpid(), planet)
    assert server.stdin and server.stdout
    try:
        _send((places, size, spacing_m), server.stdin)
        answer: list[TrainingPatch] | Error = pickle.load(server.stdout)
    except (EOFError, BrokenPipeError):
        raise GpuError(f"the process that makes patches ended with status {server.wait()}") from None
    if isinstance(answer, Error):
        raise answer
    return answer


@cache
def _server(process: int, planet: Planet) -> "subprocess.Popen[bytes]":
    """One for each process and planet. It ends when its input does."""
    server = subprocess.Popen(
        [sys.executable, "-c", "from overhang._forked import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    assert server.stdin
    _send(pickle.dumps(planet), server.stdin)
    return server


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    # Ctrl-C is for its parent, and a driver may print.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        recipe, planet = pickle.load(sys.stdin.buffer), None
        while True:
            request = pickle.load(sys.stdin.buffer)
            try:
                planet = planet or pickle.loads(recipe)
                _send(planet._training_patches(*request), answers)
            except Error as error:
                _send(error, answers)
    except (EOFError, BrokenPipeError):
        pass
