"""Procedural planets whose cliffs really overhang, as NumPy arrays."""

import os
import sys

from ._native import Planet, __version__, adapter, displace_sprite, displace_sprite_file
from .errors import Error, FileError, GpuError, InvalidError
from .training import TrainingPatch, TrainingPatches

__all__ = [
    "Error",
    "FileError",
    "GpuError",
    "InvalidError",
    "Planet",
    "TrainingPatch",
    "TrainingPatches",
    "__version__",
    "adapter",
    "displace_sprite",
    "displace_sprite_file",
]

# Mesa's device-select layer prints a false "error:" where it finds no Wayland session. Overhang picks its adapter itself.
if sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ:
    os.environ.setdefault("NODEVICE_SELECT", "1")
