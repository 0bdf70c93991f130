//! A tile's props, as the shaders take them.

use super::planting::Planted;
use super::shared::PropInstance;
use crate::gpu::{Buffer, Gpu};
use crate::models::Models;
use crate::scatter::Stratum;
use glam::{DVec3, UVec2};
use half::f16;

pub const PAGE_PROPS: usize = 256;
/// Gusts cross the country in waves this long.
const GUST_M: f64 = 23.0;

pub struct Tile {
    pub centre: DVec3,
    /// Holds all of its props, and the size of the largest.
    pub radius_m: f32,
    pub largest_m: f32,
    /// By their bulk, greatest first.
    pub instances: Vec<PropInstance>,
    /// Each one's size, or twice that if its impostor may be half a tree's.
    pub bulks_m: Vec<f32>,
    pub pages: Vec<u32>,
    /// A bit for each model that it has.
    pub models: u64,
    /// Whether it is in the shadow maps. One that is only ready for the camera to turn is not.
    pub is_shown: bool,
    pub is_outdated: bool,
}

impl Tile {
    pub fn of(models: &Models, stratum: Stratum, mut props: Vec<Planted>) -> Self {
        let centre =
            props.iter().map(|one| one.prop.position).sum::<DVec3>() / props.len().max(1) as f64;
        let size_m = |one: &Planted| one.prop.scale * models.get(one.prop.model).size_m();
        let bulk_m = |one: &Planted| {
            size_m(one) * f32::from(1 + u8::from(models.get(one.prop.model).kind.is_low()))
        };
        props.sort_by_cached_key(|one| !bulk_m(one).to_bits());
        let reach_m = |one: &Planted| one.prop.position.distance(centre) as f32 + size_m(one);
        Self {
            centre,
            radius_m: props.iter().map(reach_m).fold(0.0, f32::max),
            largest_m: props.iter().map(size_m).fold(0.0, f32::max),
            instances: props
                .iter()
                .map(|one| {
                    instance(one, models.get(one.prop.model).kind.is_rock(), stratum, centre)
                })
                .collect(),
            bulks_m: props.iter().map(bulk_m).collect(),
            pages: Vec::new(),
            models: props.iter().fold(0, |bits, one| bits | 1 << one.prop.model),
            is_shown: false,
            is_outdated: false,
        }
    }

    pub fn upload(&self, gpu: &Gpu, to: &Buffer) {
        for (&page, instances) in self.pages.iter().zip(self.instances.chunks(PAGE_PROPS)) {
            let offset = u64::from(page) * size_of::<[PropInstance; PAGE_PROPS]>() as u64;
            gpu.queue.write_buffer(&to.raw, offset, bytemuck::cast_slice(instances));
        }
    }
}

fn instance(planted: &Planted, is_rock: bool, stratum: Stratum, centre: DVec3) -> PropInstance {
    let Planted { prop, look, water_depth_m } = *planted;
    let shares = prop.rotation.to_array().map(|part| (part * 32767.0).round() as i16);
    let random = u32::from((shares[0] ^ shares[1] ^ shares[2]) as u8);
    let last = if is_rock {
        water_depth_m.unwrap_or(-50.0)
    } else {
        (prop.position.element_sum() / GUST_M).rem_euclid(4.0) as f32
    };
    PropInstance {
        position_m: (prop.position - centre).as_vec3(),
        scale: prop.scale,
        rotation: UVec2::from(bytemuck::cast::<_, [u32; 2]>(shares)),
        look,
        facts: prop.model as u32
            | (stratum as u32) << 6
            | random << 8
            | u32::from(f16::from_f32(last).to_bits()) << 16,
    }
}
