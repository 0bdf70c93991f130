"""Pairs of heights and displacement to train a model on."""

import operator
from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _forked
from ._native import Planet, is_forked

# An iterator makes about so many samples at a time, since a GPU is quicker over several patches.
_SAMPLES_AT_ONCE = 1 << 20


class TrainingPatch(TypedDict):
    """One square of terrain, as a model is given it and must answer: float32, with north at the top."""

    height: NDArray[np.float32]
    """[1, size, size]: the undisplaced ground, in metres above its own mean."""
    mask: NDArray[np.float32]
    """[1, size, size]: the slope mask, from 0 to 1."""
    displacement: NDArray[np.float32]
    """[3, size, size]: metres east, north and up."""


class TrainingPatches:
    """Patches around a planet's walls. Iterate over it, index it, or give it to a PyTorch `DataLoader`.

    Each is made when it is asked for, and is the same for a planet, a count and a seed. Several share each
    wall and overlap, so judge a model on another planet.
    """

    def __init__(self, planet: Planet, count: int, size: int = 128, spacing_m: float = 1.0, seed: int = 0) -> None:
        if not isinstance(planet, Planet):
            raise TypeError(f"`planet` must be an overhang.Planet, not {planet!r}")
        self.planet = planet
        self.size = size
        self.spacing_m = spacing_m
        self.places: NDArray[np.float64] = planet._training_places(count, size, spacing_m, seed)
        """[count, 2]: the latitude and longitude of each one's middle."""

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, index: int) -> TrainingPatch:
        return self.__getitems__([operator.index(index)])[0]

    def __getitems__(self, indices: Sequence[int]) -> list[TrainingPatch]:
        """A whole batch, which is how a `DataLoader` asks."""
        places = self.places[list(indices)]
        if is_forked():
            return _forked.patches(self.planet, places, self.size, self.spacing_m)
        return self.planet._training_patches(places, self.size, self.spacing_m)

    def __iter__(self) -> Iterator[TrainingPatch]:
        step = max(_SAMPLES_AT_ONCE // self.size**2, 1)
        for first in range(0, len(self), step):
            yield from self.__getitems__(range(first, min(first + step, len(self))))
