//! Choosing what stands at each site. Plants go by the same shader code as the ground's materials and the far canopy.

use super::shared::{self, GROUP_THREADS, PlantSite, Sprout};
use crate::drainage::fade;
use crate::gpu::{Gpu, Kernel, Readback, Variant};
use crate::render::material_textures::MaterialTextures;
use crate::render::shared::Frame;
use crate::scatter::{Prop, PropSite, Stratum, TileId, boulder_at, sites_of};
use crate::scene::Kind;
use crate::terrain::{Surface, Terrain};
use crate::{Place, Result, View};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use wgpu::BufferUsages;

/// The materials' patterns are measured from the corner of a square of this many tiles, so that they
/// round alike whichever tiles are planted together.
const DISTRICT_TILES: i32 = 16;

/// The `look` that leaves a model its own colours: the root of `LEAF_MEAN` in `props/instance.wgsl`.
const UNTINTED: u32 = 0x99_9999;
const SAPLING_SIZES: [f32; 2] = [0.25, 0.45];
const SHELTER_BITS: u32 = 0xff << 24;

/// A prop, and what the shaders colour it by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planted {
    pub prop: Prop,
    /// As `PropInstance` has it.
    pub look: u32,
    /// Of inland water over a boulder's origin.
    pub water_depth_m: Option<f32>,
}

/// A site that waits for the shader's word on it.
struct Sown {
    site: PropSite,
    /// The shader's random number.
    key: u32,
    /// They take the place of a plant, unless snow buries them.
    pebbles: Option<Planted>,
}

impl Sown {
    fn grown(&self, surface: &Surface, sprout: Sprout) -> Option<Planted> {
        if self.pebbles.is_some() {
            return self.pebbles.filter(|_| sprout.size >= 0.0);
        }
        let kind = Kind::ALL.get(sprout.kind as usize).copied().unwrap_or_default();
        let (boulders, chance) =
            (surface.scene.settings.boulders, f64::from(self.key % 1000) / 1e3);
        let is_wanted = !kind.is_rock() || boulders.enabled && chance < boulders.density;
        (sprout.size > 0.0 && is_wanted).then(|| {
            // A sapling has not yet shed its lower boughs.
            let shelter = (sprout.colour >> 24) as f32 / 255.0 * fade(SAPLING_SIZES, sprout.size);
            let prop = Prop::at(surface, &self.site, kind, [sprout.size, shelter], &mut {
                self.site.random
            });
            let look = if kind.is_rock() { self.site.attributes } else { sprout.colour };
            Planted { prop, look, water_depth_m: None }
        })
    }
}

pub struct Planter {
    kernel: Kernel,
    materials: Arc<MaterialTextures>,
}

impl Planter {
    pub fn new(gpu: &Gpu, materials: Arc<MaterialTextures>) -> Result<Self> {
        Ok(Self { kernel: shared::shader(gpu, "props/plant.wgsl")?.kernel("plant"), materials })
    }

    pub fn variant(&self, surface: &Surface) -> Variant {
        self.kernel.variant(&MaterialTextures::overrides(surface, 1))
    }

    /// The plants and boulders of each tile. Blocks.
    pub fn plant(&self, terrain: &Terrain, tiles: &[TileId]) -> Result<Vec<Vec<Planted>>> {
        let surface = &*terrain.surface;
        let sort = |(&tile, sites): (&TileId, Vec<PropSite>)| sorted(surface, tile, sites);
        let (mut all, sown): (Vec<_>, Vec<_>) =
            tiles.par_iter().zip(sites_of(terrain, tiles)?).map(sort).unzip();
        let mut districts = FxHashMap::<_, Vec<_>>::default();
        for (index, tile) in tiles.iter().enumerate().filter(|&(index, _)| !sown[index].is_empty())
        {
            districts.entry(tile.district(DISTRICT_TILES)).or_default().push(index);
        }
        let sow = |(&corner, members): (&TileId, &Vec<usize>)| {
            self.sow(
                surface,
                corner,
                &Vec::from_iter(members.iter().map(|&index| &sown[index][..])),
            )
        };
        let pending = districts.iter().map(sow).collect::<Result<Vec<_>>>()?;
        let mut sprouts = vec![Vec::new(); tiles.len()];
        for (pending, members) in pending.into_iter().zip(districts.values()) {
            let mut arrived = pending.wait(&surface.gpu)?.into_iter();
            for &index in members {
                sprouts[index].extend(arrived.by_ref().take(sown[index].len()));
            }
        }
        all.par_iter_mut().zip(sown).zip(sprouts).for_each(|((props, sown), sprouts)| {
            props.extend(
                sown.iter().zip(sprouts).filter_map(|(one, sprout)| one.grown(surface, sprout)),
            );
        });
        for planted in all.iter_mut().flatten() {
            let model = surface.files.models.get(planted.prop.model);
            if model.has_own_colours {
                planted.look =
                    UNTINTED | if model.kind.is_rock() { 0 } else { planted.look & SHELTER_BITS };
            }
        }
        Ok(all)
    }

    /// Starts on the sites of the district that has this first tile.
    fn sow(&self, surface: &Surface, tile: TileId, sown: &[&[Sown]]) -> Result<Readback<Sprout>> {
        let gpu = &surface.gpu;
        let corner = Place::under(tile.up(surface));
        let view = View::new(corner, surface.radius_m, 0.0, 0.0);
        let describe = |Sown { site, key, .. }: &Sown| PlantSite {
            from_eye_m: (site.position - view.eye).as_vec3(),
            altitude_m: (site.position.length() - surface.radius_m) as f32,
            normal: site.normal.as_vec3(),
            mask: site.mask,
            attributes: site.attributes,
            water_depth_m: site.water_depth_m,
            facts: tile.stratum as u32 | u32::from(site.is_inland) << 2,
            key: *key,
            markings: site.markings,
            padding: [0; 3],
        };
        let sites: Vec<_> =
            sown.par_iter().flat_map_iter(|tile| tile.iter().map(describe)).collect();
        let frame = gpu.buffer::<Frame>("frame", 1, BufferUsages::UNIFORM);
        let described = gpu.buffer::<PlantSite>("sites", sites.len(), BufferUsages::STORAGE);
        let sprouts = gpu.buffer::<Sprout>("sprouts", sites.len(), BufferUsages::STORAGE);
        gpu.write(&frame, &[Frame::new(surface, &view, [1024; 2])]);
        gpu.write(&described, &sites);
        let own = [
            ("frame", frame.binding()),
            ("sites", described.binding()),
            ("sprouts", sprouts.binding()),
        ];
        let (overrides, textures) =
            (MaterialTextures::overrides(surface, 1), self.materials.bindings(surface)?);
        let mut encoder = gpu.encoder();
        let workgroups = [(sites.len() as u32).div_ceil(GROUP_THREADS), 1, 1];
        let mut pass = encoder.begin_compute_pass(&Default::default());
        self.kernel.dispatch(&mut pass, &overrides, &[&own, &textures], workgroups)?;
        drop(pass);
        let readback = Readback::of(gpu, &mut encoder, &sprouts, sites.len());
        gpu.submit(encoder).map(|()| readback)
    }
}

/// A tile's boulders, and its sites that may have something else.
fn sorted(surface: &Surface, tile: TileId, sites: Vec<PropSite>) -> (Vec<Planted>, Vec<Sown>) {
    let (mut boulders, mut sown) = (Vec::new(), Vec::with_capacity(sites.len()));
    for mut site in sites {
        let (look, water_depth_m) = (site.attributes, site.is_inland.then_some(site.water_depth_m));
        let stone = boulder_at(surface, tile.stratum, &mut site);
        let stone = stone.map(|prop| Planted { prop, look, water_depth_m });
        if stone.is_some() && tile.stratum != Stratum::Herbs {
            boulders.extend(stone);
        } else if stone.is_some() || has_plants(surface, tile.stratum) {
            sown.push(Sown { key: site.random.signed().to_bits(), site, pebbles: stone });
        }
    }
    (boulders, sown)
}

pub fn has_plants(surface: &Surface, stratum: Stratum) -> bool {
    let plants = surface.scene.settings.plants;
    plants.enabled && (stratum != Stratum::Herbs || plants.ground_cover)
}
