//! The files that shape and colour a scene's surface. Each is read again only when what it depends on changes.

use super::masks::Masks;
use super::overlays::{Elevation, Maps};
use super::user_shader::UserShader;
use crate::formats::rsi::Source;
use crate::gpu::{Binding, Gpu, Kernel, Shader, Texture};
use crate::inference::Inferred;
use crate::models::Models;
use crate::scene::{SpriteMap, state_name};
use crate::textures::OwnMaps;
use crate::{Error, Result, Scene};
use image::RgbaImage;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Clone)]
pub struct SceneFiles {
    /// Differs between any two sets of files, but for one that has taken all of another's over
    /// with no word of a change on disk.
    pub revision: u64,
    /// How often the protecting mask has changed on disk. It is also read whenever another map is.
    pub protection_changes: u32,
    pub elevation: Arc<Elevation>,
    pub maps: Arc<Maps>,
    pub masks: Arc<Masks>,
    pub shader: Arc<SurfaceShader>,
    pub sprite_map: Arc<SpriteMapTexture>,
    pub materials: Arc<Option<OwnMaps>>,
    pub models: Arc<Models>,
    /// What a trained model has made of the ground. `Terrain` fills it in, since that takes a surface.
    pub inferred: Option<Arc<Inferred>>,
}

/// The passes that make a surface, with the user's functions in them.
pub struct SurfaceShader {
    /// Whether the user's file has `height`, and whether it has `displacement`.
    pub user_hooks: [bool; 2],
    pub fill_lattice: Kernel,
    pub generate: Kernel,
    pub edit_bases: Kernel,
    pub generate_edited: Kernel,
    pub finish_rock: Kernel,
}

pub struct SpriteMapTexture {
    texture: Texture,
    /// The most steps from 128, if the scene has a map.
    pub greatest_step: Option<u8>,
}

impl SceneFiles {
    /// Shares with `old` whatever its scene has in common with this one, unless it is `changed`.
    pub fn load(
        gpu: &Gpu,
        scene: &Scene,
        old: Option<(&Self, &Scene)>,
        changed: &[PathBuf],
    ) -> Result<Self> {
        fn keep<T>(old: Option<&Arc<T>>, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
            old.map_or_else(|| load().map(Arc::new), |kept| Ok(Arc::clone(kept)))
        }
        let settings = &scene.settings;
        let is_fresh = |file: &Path| !changed.iter().any(|one| one == file);
        let file = &settings.shader.file;
        let same_shader = old.filter(|old| old.1.settings.shader.file == *file && is_fresh(file));
        let shader = keep(same_shader.map(|old| &old.0.shader), || load_shader(gpu, file))?;

        let map = &settings.displacement.sprite_map;
        let same_map = old.filter(|old| {
            let other = &old.1.settings.displacement.sprite_map;
            (&other.file, &other.state) == (&map.file, &map.state) && is_fresh(&map.file)
        });
        let sprite_map = keep(same_map.map(|old| &old.0.sprite_map), || load_sprite_map(gpu, map))?;

        let images = OwnMaps::files(&settings.materials);
        let same_materials = old.filter(|old| {
            OwnMaps::files(&old.1.settings.materials) == images
                && images.into_iter().flatten().all(is_fresh)
        });
        let materials = keep(same_materials.map(|old| &old.0.materials), || {
            OwnMaps::load(gpu, &settings.materials)
        })?;

        let same_models = old.filter(|old| {
            old.1.species == scene.species && scene.species.iter().all(|one| is_fresh(&one.file))
        });
        let models = keep(same_models.map(|old| &old.0.models), || Models::load(&scene.species))?;

        let same_globe = old.filter(|old| {
            old.1.elevation == scene.elevation
                && old.1.radius_m() == scene.radius_m()
                && (scene.elevation.is_empty()
                    || old.1.settings.terrain.drainage.enabled == settings.terrain.drainage.enabled)
                && scene.elevation.iter().all(|entry| is_fresh(&entry.file))
        });
        let elevation =
            keep(same_globe.map(|old| &old.0.elevation), || Elevation::load(gpu, scene))?;
        let same_maps = same_globe.filter(|old| {
            Maps::sources(&old.1.settings) == Maps::sources(settings)
                && settings.displacement.layers().iter().all(|layer| is_fresh(&layer.map.file))
                && is_fresh(&settings.protect.file)
        });
        let maps = keep(same_maps.map(|old| &old.0.maps), || {
            Maps::load(gpu, settings, elevation.places.last())
        })?;
        let sources = Masks::sources(scene);
        let same_masks = same_globe.filter(|old| {
            Masks::sources(old.1) == sources && sources.iter().all(|mask| is_fresh(&mask.0.file))
        });
        let masks = keep(same_masks.map(|old| &old.0.masks), || {
            Masks::load(gpu, scene, elevation.places.last())
        })?;
        static NEXT_REVISION: AtomicU64 = AtomicU64::new(0);
        let protection_changes = old.map_or(0, |old| old.0.protection_changes)
            + u32::from(!is_fresh(&settings.protect.file));
        let files = Self {
            revision: 0,
            protection_changes,
            elevation,
            maps,
            masks,
            shader,
            sprite_map,
            materials,
            models,
            inferred: None,
        };
        let same = old.filter(|old| changed.is_empty() && files.are_those_of(old.0));
        Ok(Self {
            revision: same
                .map_or_else(|| NEXT_REVISION.fetch_add(1, Relaxed), |old| old.0.revision),
            ..files
        })
    }

    pub fn are_those_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.elevation, &other.elevation)
            && Arc::ptr_eq(&self.maps, &other.maps)
            && Arc::ptr_eq(&self.shader, &other.shader)
            && Arc::ptr_eq(&self.sprite_map, &other.sprite_map)
            && Arc::ptr_eq(&self.materials, &other.materials)
    }

    pub fn bindings(&self) -> [Binding<'_>; 4] {
        [
            ("elevation_pool", self.elevation.pool.binding()),
            ("map_pool", self.maps.pool.binding()),
            ("mask_pool", self.masks.pool.binding()),
            ("sprite_map", self.sprite_map.texture.binding()),
        ]
    }
}

fn load_shader(gpu: &Gpu, file: &Path) -> Result<SurfaceShader> {
    let user = UserShader::read(file)?;
    let lattice = user.shader(gpu, "terrain/fill_lattice.wgsl")?;
    let vertices = user.shader(gpu, "terrain/generate.wgsl")?;
    let edits = Shader::new(gpu, &super::shared::declarations(), "terrain/apply_edits.wgsl")?;
    Ok(SurfaceShader {
        user_hooks: user.hooks(),
        fill_lattice: lattice.kernel("fill_lattice"),
        generate: vertices.kernel("generate"),
        edit_bases: edits.kernel("edit_bases"),
        finish_rock: edits.kernel("finish_rock"),
        generate_edited: vertices.kernel("generate_edited"),
    })
}

fn load_sprite_map(gpu: &Gpu, map: &SpriteMap) -> Result<SpriteMapTexture> {
    let frame = read_sprite_map(map)?;
    let greatest_step = frame.as_ref().map(greatest_step);
    let frame = frame.unwrap_or_else(|| RgbaImage::new(1, 1));
    let (size, texels) = ([frame.width(), frame.height(), 1], frame.as_chunks::<4>().0);
    let texture = gpu.upload("sprite map", size, wgpu::TextureFormat::Rgba8Uint, &[texels]);
    Ok(SpriteMapTexture { texture, greatest_step })
}

/// The first frame, facing south, if the scene names a map.
fn read_sprite_map(map: &SpriteMap) -> Result<Option<RgbaImage>> {
    if map.file.as_os_str().is_empty() {
        return Ok(None);
    }
    let Source { sheet, file, .. } = Source::open_map(&map.file, state_name(&map.state))?;
    if sheet.frame_size().iter().any(|&side| side > 8192) {
        return Err(Error::file(&file, "a map for terrain has at most 8,192 pixels a side"));
    }
    Ok(Some(sheet.frame(sheet.cell_at(0, 0.0))))
}

fn greatest_step(map: &RgbaImage) -> u8 {
    let uncut = map.pixels().filter(|texel| texel[3] > 0);
    uncut.map(|texel| texel[0].abs_diff(128).max(texel[1].abs_diff(128))).max().unwrap_or(0)
}
