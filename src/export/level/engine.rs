//! What each engine expects of a level. In all of them, +X is east.
//!
//! | | North | Up | Its glTF importer | Its heightmap's first row |
//! |---|---|---|---|---|
//! | Unity | +Z | +Y | negates X (UnityGLTF's `CoordinateSpaceConversionScale`; glTFast does the same) | is at the least Z (`ImportRawHeightmap.ReadRaw`, in `TerrainWizards.cs`) |
//! | Unreal | -Y | +Z | swaps Y and Z (`GLTF::ConvertVec3`, in `ConversionUtilities.h`), and turns metres to centimetres | is at the least Y (Landscape Technical Guide) |
//! | Godot | -Z | +Y | changes nothing | is at the least Z (`HeightMapShape3D.map_data`) |
//! | Blender | +Y | +Z | takes (x, y, z) to (x, -z, y) | is the picture's top |

use crate::formats::mesh::y_up;
use crate::names::choice;
use glam::{DVec2, Vec3};
use serde_json::{Value, json};

choice! {
    /// A program that a level is laid out for.
    pub enum Engine: "engine" {
        /// Unity 2022 or later, with glTFast or UnityGLTF.
        #[default]
        Unity = "unity",
        /// Unreal Engine 5.
        Unreal = "unreal",
        /// Godot 4.
        Godot = "godot",
        /// Blender 3.4 or later.
        Blender = "blender",
    }
}

/// Unreal stores a height as 32,768 and 128 for each unit of the landscape's Z scale (`LandscapeDataAccess.h`).
const UNREAL_MIDDLE: f64 = 32768.0;
const UNREAL_LEVELS_PER_UNIT: f64 = 128.0;
const TOP_LEVEL: f64 = u16::MAX as f64;

/// Where a tile's heightmap lies, with x east and y north.
pub struct Footprint {
    pub south_west_m: DVec2,
    pub extent_m: DVec2,
    pub size: u32,
    pub range_m: [f64; 2],
}

impl Engine {
    /// Nodes along a heightmap's side: `TerrainData.heightmapResolution`'s, and those that the Landscape Technical
    /// Guide recommends. Godot and Blender take any, and get Unity's.
    pub(super) fn sizes(self) -> &'static [u32] {
        match self {
            Self::Unreal => &[127, 253, 505, 1009, 2017, 4033, 8129],
            _ => &[33, 65, 129, 257, 513, 1025, 2049, 4097],
        }
    }

    /// From east, north and up to the axes of its glTF files. Unity's are turned half round, which its mirror makes good.
    pub(super) fn gltf_axes(self) -> fn(Vec3) -> Vec3 {
        match self {
            Self::Unity => |vector| Vec3::new(0.0 - vector.x, vector.z, vector.y),
            _ => y_up,
        }
    }

    pub(super) fn has_south_first(self) -> bool {
        self == Self::Unity
    }

    /// Godot cuts a PNG to 8 bits, and Unity's Import Raw lists only `.raw`.
    pub(super) fn heightmap_name(self) -> &'static str {
        match self {
            Self::Unity => "heightmap.raw",
            Self::Godot => "heightmap.r16",
            Self::Unreal | Self::Blender => "heightmap.png",
        }
    }

    /// Unity groups `_LOD0`, `_LOD1` and so on, and Unreal's static meshes start with `SM_`.
    pub(super) fn piece_name(self, [x, y]: [u32; 2]) -> String {
        match self {
            Self::Unity | Self::Blender => format!("Cliff_x{x}_y{y}"),
            Self::Unreal => format!("SM_Cliff_x{x}_y{y}"),
            Self::Godot => format!("cliff_x{x}_y{y}"),
        }
    }

    pub(super) fn lod_name(self, piece: &str, lod: usize) -> String {
        format!("{piece}_{}{lod}", if self == Self::Godot { "lod" } else { "LOD" })
    }

    /// Godot makes a static body of a node that ends in `-colonly` ("Node type customization using name suffixes").
    /// Unreal's `UCX_` is for convex hulls, which would fill every overhang, so its script sets this as the complex collision.
    pub(super) fn collision_name(self, piece: &str) -> String {
        match self {
            Self::Godot => format!("{piece}-colonly"),
            Self::Unity => format!("{piece}_Collider"),
            Self::Unreal | Self::Blender => format!("{piece}_Collision"),
        }
    }

    pub(super) fn script(self) -> (&'static str, &'static str) {
        match self {
            Self::Unity => {
                ("OverhangLevel.cs", include_str!("../../../assets/import/OverhangLevel.cs"))
            }
            Self::Unreal => {
                ("import_unreal.py", include_str!("../../../assets/import/import_unreal.py"))
            }
            Self::Godot => {
                ("import_godot.gd", include_str!("../../../assets/import/import_godot.gd"))
            }
            Self::Blender => {
                ("import_blender.py", include_str!("../../../assets/import/import_blender.py"))
            }
        }
    }

    /// The numbers to type in, in its own axes and units.
    pub(super) fn settings(self, tile: &Footprint) -> Value {
        let Footprint { south_west_m: corner, extent_m, size, range_m: [low_m, high_m] } = *tile;
        let (cell_m, span_m, middle) =
            (extent_m / f64::from(size - 1), high_m - low_m, corner + extent_m / 2.0);
        let step_m = span_m / TOP_LEVEL;
        match self {
            Self::Unity => {
                json!({"position": [corner.x, low_m, corner.y], "size": [extent_m.x, span_m, extent_m.y]})
            }
            Self::Unreal => json!({
                "location": ([corner.x, -(corner.y + extent_m.y), low_m + UNREAL_MIDDLE * step_m].map(|m| 100.0 * m)),
                "scale": ([cell_m.x, cell_m.y, UNREAL_LEVELS_PER_UNIT * step_m].map(|m| 100.0 * m)),
            }),
            Self::Godot => {
                json!({"position": [middle.x, low_m, 0.0 - middle.y], "size": [extent_m.x, span_m, extent_m.y]})
            }
            Self::Blender => {
                json!({"location": [middle.x, middle.y, low_m], "size": [extent_m.x, extent_m.y, span_m]})
            }
        }
    }
}
