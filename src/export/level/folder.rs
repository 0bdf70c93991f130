//! The names of a level's files, and writing all of them or none.

use super::ground_maps::MATERIAL_NAMES;
use super::options::LevelOptions;
use crate::Result;
use crate::formats::mesh::Glb;
use crate::formats::{FileSet, Guard, OutputFile, folder_of, tile_of};
use glam::Vec3;
use serde_json::json;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = "level.json";

/// The files of a tile but for its meshes, from the level's folder.
pub struct TileNames {
    pub heightmap: String,
    pub splats: [String; MATERIAL_NAMES.len()],
    pub colour: String,
    pub normal: String,
    pub instances: String,
    pub manifest: String,
    pub cliffs: String,
}

impl TileNames {
    pub fn new(options: &LevelOptions, tile: usize) -> Self {
        let at = tile_of(tile, options.tiles());
        let folder =
            if options.tiles() == 1 { String::new() } else { format!("tile_x{}_y{}/", at.x, at.y) };
        let within = |name: &str| format!("{folder}{name}");
        Self {
            heightmap: within(options.engine.heightmap_name()),
            splats: MATERIAL_NAMES.map(|material| within(&format!("splat_{material}.png"))),
            colour: within("colour.jpg"),
            normal: within("normal.jpg"),
            instances: within("instances.json"),
            manifest: within(MANIFEST),
            cliffs: within("cliffs"),
        }
    }
}

/// The pictures of the materials' weights that go with a mesh.
pub fn weight_names(mesh: &str) -> [String; 2] {
    [0, 1].map(|half| format!("{}_weights{half}.png", mesh.trim_end_matches(".glb")))
}

/// A material's detail and its normal map.
pub fn tiling_names(material: usize) -> [String; 2] {
    ["detail", "normal"].map(|kind| format!("tiling/{}_{kind}.jpg", MATERIAL_NAMES[material]))
}

pub struct Folder {
    path: PathBuf,
    guard: Guard,
    /// The files that have no stamp of their own, and the PNGs that vouch for them.
    vouched: Vec<(String, OutputFile, Vec<u8>)>,
    staged: FileSet,
    pub bytes: u64,
}

impl Folder {
    /// Fails if any but the meshes could not be written.
    pub fn new(path: &Path, guard: Guard, options: &LevelOptions) -> Result<Self> {
        let mut names = vec![options.engine.script().0.to_owned(), MANIFEST.to_owned()];
        names.extend((0..MATERIAL_NAMES.len()).flat_map(tiling_names));
        for tile in (0..options.tiles().pow(2) as usize).map(|tile| TileNames::new(options, tile)) {
            names.extend(
                [tile.heightmap, tile.colour, tile.normal, tile.instances]
                    .into_iter()
                    .chain(tile.splats),
            );
            names.extend((tile.manifest != MANIFEST).then_some(tile.manifest));
        }
        let outputs = guard.unnamed(&Vec::from_iter(names.iter().map(|name| path.join(name))))?;
        // The folder goes again as this is dropped.
        let mut trial = FileSet::default();
        trial.make_folder(path)?;
        outputs[0].probe_folder()?;
        let vouched = names
            .into_iter()
            .zip(outputs)
            .map(|(name, output)| (name, output, Vec::new()))
            .collect();
        Ok(Self { path: path.to_owned(), guard, vouched, staged: FileSet::default(), bytes: 0 })
    }

    /// Fails if a file that has a stamp of its own could not be replaced.
    pub fn check(&self, name: &str) -> Result<OutputFile> {
        Ok(self.guard.unnamed(&[self.path.join(name)])?.remove(0))
    }

    /// One of those that `new` has checked.
    pub fn set(&mut self, name: &str, bytes: Vec<u8>) {
        self.bytes += bytes.len() as u64;
        self.vouched
            .iter_mut()
            .filter(|file| file.0 == name)
            .for_each(|file| file.2 = bytes.clone());
    }

    pub fn add_png(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.bytes += bytes.len() as u64;
        let output = self.check(name)?;
        self.staged.add_all(&[(&output, bytes)])
    }

    /// Its node has the file's name.
    pub fn add_mesh(&mut self, name: &str, glb: &Glb, translation: Vec3) -> Result<()> {
        let output = self.check(name)?;
        let title = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let node = json!({"name": title, "extras": {"stamp": output.blank_stamp()}, "translation": translation.to_array()});
        let mut bytes = Vec::new();
        glb.write(&mut bytes, node).map_err(|cause| crate::Error::file(output.path(), cause))?;
        self.bytes += bytes.len() as u64;
        self.staged.make_folder(folder_of(output.path()))?;
        self.staged.add_all(&[(&output, &bytes)])
    }

    pub fn commit(mut self) -> Result<()> {
        for (_, output, _) in &self.vouched {
            self.staged.make_folder(folder_of(output.path()))?;
        }
        self.staged.add_all(&Vec::from_iter(
            self.vouched.iter().map(|(_, output, bytes)| (output, &bytes[..])),
        ))?;
        self.staged.commit()
    }
}
