//! The files that shape and colour a scene's surface. Each is read again only when what it depends on changes.

use super::overlays::{Elevation, Maps};
use super::surface::Files;
use super::user_shader::UserShader;
use crate::formats::rsi::Source;
use crate::gpu::Gpu;
use crate::materials::OwnMaps;
use crate::scene::{SpriteMap, state_name};
use crate::{Error, Result, Scene};
use image::RgbaImage;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct SceneFiles {
    pub elevation: Arc<Elevation>,
    pub maps: Arc<Maps>,
    pub shader: Arc<UserShader>,
    pub sprite_map: Arc<Option<RgbaImage>>,
    pub materials: Arc<Option<OwnMaps>>,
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
        let shader = keep(same_shader.map(|old| &old.0.shader), || UserShader::read(file))?;

        let map = &settings.displacement.sprite_map;
        let same_map = old.filter(|old| {
            let other = &old.1.settings.displacement.sprite_map;
            (&other.file, &other.state) == (&map.file, &map.state) && is_fresh(&map.file)
        });
        let sprite_map = keep(same_map.map(|old| &old.0.sprite_map), || read_sprite_map(map))?;

        let images = OwnMaps::files(&settings.materials);
        let same_materials = old.filter(|old| {
            OwnMaps::files(&old.1.settings.materials) == images
                && images.into_iter().flatten().all(is_fresh)
        });
        let materials = keep(same_materials.map(|old| &old.0.materials), || {
            OwnMaps::load(gpu, &settings.materials)
        })?;

        let same_globe = old.filter(|old| {
            old.1.elevation == scene.elevation
                && old.1.radius_m() == scene.radius_m()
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
        Ok(Self { elevation, maps, shader, sprite_map, materials })
    }

    pub fn are_those_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.elevation, &other.elevation)
            && Arc::ptr_eq(&self.maps, &other.maps)
            && Arc::ptr_eq(&self.shader, &other.shader)
            && Arc::ptr_eq(&self.sprite_map, &other.sprite_map)
            && Arc::ptr_eq(&self.materials, &other.materials)
    }

    pub fn summary(&self) -> Files<'_> {
        Files {
            elevation: &self.elevation.overlays,
            is_alien: self.elevation.is_alien,
            maps: self.maps.layers,
            protection: self.maps.protection.as_ref().map(|(overlay, _)| *overlay),
            sprite_map_steps: Option::as_ref(&self.sprite_map).map(greatest_step),
            user_hooks: self.shader.hooks(),
        }
    }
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
