from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Literal, TypeAlias, TypedDict, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self, Unpack

from .training import TrainingPatch

__all__ = ["Planet", "__version__", "adapter", "displace_sprite", "displace_sprite_file", "is_forked"]
__version__: str

_Path: TypeAlias = str | PathLike[str]
_Numbers: TypeAlias = Sequence[float] | NDArray[np.float64]

class _SceneOptions(TypedDict, total=False):
    seed: int | None
    settings: Mapping[str, object] | None
    elevation: _Path | Sequence[_Path] | None
    edits: str | None

class _PlanetOptions(_SceneOptions, total=False):
    heights: ArrayLike | None

class _CameraOptions(TypedDict, total=False):
    camera: _Numbers | None
    fov_deg: float | None
    time_s: float

class _PictureOptions(_CameraOptions, total=False):
    samples: int | None
    layer: str | None
    quality: Literal["low", "medium", "high"]
    raster: Literal["auto", "compute", "hardware"]

class _AreaOptions(TypedDict, total=False):
    at: _Numbers | None
    view: str | None
    footprint: bool
    from_sea_level: bool
    extent_m: float | None
    spacing_m: float | None
    size: int | None

class _ExportOptions(_AreaOptions, total=False):
    engine: Literal["unity", "unreal", "godot", "blender"] | None
    triangles: int | None
    textures: int | None
    weights: bool
    tiles: int | None
    force: bool
    simplify_m: float | None
    cliffs_only: bool
    planet: bool
    instances: _Path | None

class _EffectOptions(TypedDict, total=False):
    map_state: str | None
    size: int
    noise_px: float

class _SpriteOptions(_EffectOptions, total=False):
    state: str | None

class _SpriteFileOptions(_EffectOptions, total=False):
    map: _Path | None
    states: Sequence[str]
    body: Sequence[_Path]
    body_state: str | None
    zoom: int
    force: bool

class _Hits(TypedDict):
    distance: NDArray[np.float64]
    position: NDArray[np.float64]
    normal: NDArray[np.float64]

class _Patch(TypedDict):
    position: NDArray[np.float64]
    mask: NDArray[np.float32]
    water: NDArray[np.float32]

class _Figures(TypedDict):
    rms_displacement_m: float
    steep_area_m2: float
    overhang_share: float
    folded_triangles: int
    triangle_stretch: float | None
    texture_stretch_uv: float | None
    texture_stretch_triplanar: float | None

class _Maps(TypedDict):
    height: NDArray[np.float32]
    displacement: NDArray[np.float32]
    normal: NDArray[np.float32]
    mask: NDArray[np.float32]
    water: NDArray[np.float32]
    flow: NDArray[np.float32]

class _Mesh(TypedDict):
    position: NDArray[np.float32]
    normal: NDArray[np.float32]
    colour: NDArray[np.uint16]
    triangles: NDArray[np.uint32]

@final
class Planet:
    def __new__(cls, scene: _Path | None = None, **options: Unpack[_PlanetOptions]) -> Self: ...
    @classmethod
    def from_heights(
        cls,
        heights: ArrayLike,
        *,
        width_m: float,
        at: _Numbers | None = None,
        scene: _Path | None = None,
        **options: Unpack[_SceneOptions],
    ) -> Self: ...
    def with_settings(self, settings: Mapping[str, object]) -> Planet: ...
    def __getnewargs_ex__(self) -> tuple[tuple[_Path | None], _PlanetOptions]: ...
    def __getstate__(self) -> int: ...
    def __setstate__(self, state: int) -> None: ...
    @property
    def radius_m(self) -> float: ...
    def render(
        self, view: str | None = None, size: Sequence[int] | None = None, **options: Unpack[_PictureOptions]
    ) -> NDArray[np.uint8]: ...
    def depth(
        self, view: str | None = None, size: Sequence[int] | None = None, **options: Unpack[_PictureOptions]
    ) -> NDArray[np.float32]: ...
    def camera_rays(
        self, view: str | None = None, size: Sequence[int] | None = None, **options: Unpack[_CameraOptions]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
    def target(self, view: str | None = None) -> tuple[float, float]: ...
    def query(self, places: ArrayLike) -> list[list[float]]: ...
    def water_levels(self, places: ArrayLike) -> list[float | None]: ...
    def position(self, at: _Numbers, altitude_m: float = 0.0) -> NDArray[np.float64]: ...
    def cast_rays(self, origins: ArrayLike, directions: ArrayLike) -> _Hits: ...
    def patch(self, at: _Numbers, extent_m: float = 400.0, spacing_m: float = 1.0) -> _Patch: ...
    def measure(self, at: _Numbers, extent_m: float = 400.0, spacing_m: float = 1.0) -> _Figures: ...
    def bake(self, **area: Unpack[_AreaOptions]) -> _Maps: ...
    def mesh(self, **area: Unpack[_AreaOptions]) -> _Mesh: ...
    def export(self, path: _Path, **options: Unpack[_ExportOptions]) -> None: ...
    def _training_places(self, count: int, size: int, spacing_m: float, seed: int) -> NDArray[np.float64]: ...
    def _training_patches(self, places: ArrayLike, size: int, spacing_m: float) -> list[TrainingPatch]: ...

def adapter() -> str: ...
def is_forked() -> bool: ...
def displace_sprite(
    sprite: _Path | ArrayLike, map: _Path | ArrayLike | None = None, **options: Unpack[_SpriteOptions]
) -> NDArray[np.uint8]: ...
def displace_sprite_file(sprite: _Path, output: _Path, **options: Unpack[_SpriteFileOptions]) -> None: ...
