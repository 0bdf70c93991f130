//! Puts a scene's elevation files, maps and mask on the GPU.

use super::pool::Pool;
use super::scale::ground_cell_log2;
use super::shared::Overlay;
use super::surveys::survey;
use crate::drainage::Surveys;
use crate::elevation::{self, Chart, DisplacementMap, Georeference, Heights, Protection, Rim};
use crate::gpu::{Gpu, Texture};
use crate::scene::{Map, Protect, Settings, Technique, Toggle};
use crate::{Result, Scene};
use glam::{DVec2, Vec2};

/// The lattice's spline errs by millimetres on pixels that are this many of its cells wide.
const COARSE_CELLS: f64 = 64.0;
/// Ground under this height could dip below sea level once it has its detail.
const LOW_GROUND_M: f64 = 20.0;
/// Stands for an edge or a pole's row where there is none.
const NOWHERE_PX: f64 = 1e8;

pub struct Elevation {
    pub pool: Texture,
    /// The files' overlays, from the bottom up.
    pub overlays: Vec<Overlay>,
    pub places: Vec<Georeference>,
    /// Whether a file covers the planet, and that is not of Earth's size.
    pub is_alien: bool,
    /// None unless the land drains.
    pub surveys: Surveys,
}

impl Elevation {
    pub fn load(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let (mut pool, mut overlays, mut places) = (Pool::default(), Vec::new(), Vec::new());
        let files = elevation::read_elevation(&scene.elevation, scene.radius_m())?;
        let dry: Vec<_> =
            files.iter().map(|(file, rim)| keeps_sea_out(file, rim, &files)).collect();
        let surveys = files.iter().zip(&dry).enumerate().map(|(index, ((file, rim), &is_dry))| {
            let centre = file.georeference.centre;
            let is_over_files = files[..index]
                .iter()
                .any(|(under, _)| under.georeference.holds(centre, DVec2::ZERO));
            survey(file, rim, is_dry, is_over_files)
        });
        let count = if scene.settings.terrain.drainage.enabled { files.len() } else { 0 };
        let surveys = Surveys(surveys.take(count).collect());
        for ((heights, rim), is_dry) in files.into_iter().zip(dry) {
            crate::formats::raster::announce(&heights.file, &heights.guesses);
            places.push(heights.georeference.clone());
            overlays.push(Overlay {
                is_dry: is_dry.into(),
                ..elevation_overlay(&mut pool, heights, rim)
            });
        }
        let is_alien = places.iter().any(Georeference::covers_planet)
            && !elevation::is_earths(scene.radius_m());
        if is_alien && scene.settings.sea.enabled == Toggle::Auto {
            log::warn!(
                "a mapped planet of this size is taken to have no sea; `sea.enabled` sets that"
            );
        }
        Ok(Self { pool: pool.upload(gpu)?, overlays, places, is_alien, surveys })
    }
}

/// Whether a file has low ground that is dry, with no other file's sea near it.
fn keeps_sea_out(file: &Heights, rim: &Rim, all: &[(Heights, Rim)]) -> bool {
    let (at, reach_m) = (&file.georeference, |at: &Georeference| at.extent_m().length() / 2.0);
    let has_sea_near = |other: &Heights| match other.georeference.covers_planet() {
        true => Heights::topmost_m(&[other], at.centre).is_some_and(|m| m <= 0.0),
        false => {
            let apart_m = other.georeference.centre.up().distance(at.centre.up()) * at.radius_m;
            !other.is_dry && apart_m < reach_m(at) + rim.skirt_m + reach_m(&other.georeference)
        }
    };
    file.is_dry
        && file.range_m[0] < LOW_GROUND_M
        && !all.iter().any(|(other, _)| has_sea_near(other))
}

fn elevation_overlay(pool: &mut Pool, heights: Heights, rim: Rim) -> Overlay {
    let Heights { mut metres, georeference: at, .. } = heights;
    let wraps = at.columns_around().is_some();
    let [width, height] = metres.size;
    let poles_m = [0, height - 1].map(|row| {
        let values = metres.values[row * width..][..width].iter().copied();
        (values.map(f64::from).sum::<f64>() / width as f64) as f32
    });
    if !wraps {
        metres.extend_edges();
    }
    let mut overlay = charted(pool, &at, rim.skirt_m, if wraps { 0.0 } else { 2.0 });
    let pole_rows = at.pole_rows();
    let open = [wraps, pole_rows[0].is_some(), wraps, pole_rows[1].is_some()];
    for side in (0..4).filter(|&side| open[side]) {
        overlay.edges[side] = if side < 2 { -NOWHERE_PX } else { NOWHERE_PX } as f32;
    }
    let pixel_m = at.pixel_m.max_element();
    let fine = pixel_m < COARSE_CELLS * 2_f64.powi(ground_cell_log2(at.radius_m));
    Overlay {
        image: pool.add(vec![metres], true, [wraps, false]),
        pole_rows: pole_rows.map(|row| row.unwrap_or(NOWHERE_PX) as f32).into(),
        poles_m: poles_m.into(),
        seam_m: rim.seam_m as f32,
        level_m: rim.level_m as f32,
        relief_m: rim.relief_m as f32,
        detail_m: pixel_m.log2().round().exp2() as f32,
        is_fine: u32::from(fine && overlay.by_longitude == 0),
        ..overlay
    }
}

/// All but the image itself, which has `border_px` added all round.
pub(super) fn charted(pool: &mut Pool, at: &Georeference, skirt_m: f64, border_px: f64) -> Overlay {
    let chart = Chart::fit(at, skirt_m);
    if chart.error_px > 0.25 {
        log::warn!(
            "a file's projection is followed only to {:.1} pixels; `gdalwarp -t_srs EPSG:4326` avoids that",
            chart.error_px
        );
    }
    let (pixels, low, high) = (chart.pixel_from_cell, DVec2::splat(border_px), at.size + border_px);
    let beside = at.place(at.size / 2.0 + DVec2::X * 0.5).unwrap_or(at.centre);
    Overlay {
        origin: chart.origin.into(),
        to_column: chart.axes[0].into(),
        to_row: chart.axes[1].into(),
        middle: (pixels.translation + border_px).extend(0.0).into(),
        per_column: pixels.x_axis.extend(0.0).into(),
        per_row: pixels.y_axis.extend(0.0).into(),
        centre: (at.centre.up() * at.radius_m).into(),
        half_cells: chart.half_cells as f32,
        warp: chart.warp.map(|warp| pool.add(warp.into(), false, [false; 2])).unwrap_or_default(),
        edges: glam::DVec4::new(low.x, low.y, high.x, high.y).as_vec4(),
        right: (beside.up() - at.centre.up()).normalize_or_zero().as_vec3(),
        by_longitude: chart.by_longitude.into(),
        pixel_m: at.pixel_m.as_vec2(),
        pole_rows: Vec2::splat(NOWHERE_PX as f32),
        reach_m: (at.extent_m().length() / 2.0) as f32,
        skirt_m: skirt_m as f32,
        ..Overlay::default()
    }
}

/// A layer's map, before the layer's settings are applied to it.
#[derive(Clone, Copy, Debug)]
pub struct LoadedMap {
    pub overlay: Overlay,
    /// Whether its values are metres as they stand.
    pub is_metric: bool,
    /// The length of its longest value.
    pub greatest: f64,
}

/// The maps of the technique in use, and the protecting mask.
pub struct Maps {
    pub pool: Texture,
    pub layers: [Option<LoadedMap>; 3],
    pub protection: Option<(Overlay, Protection)>,
}

impl Maps {
    /// What they are loaded from, and whether as vectors. If that stays the same, so do they.
    pub fn sources(settings: &Settings) -> (Vec<Option<(&Map, bool)>>, &Protect) {
        let vector = settings.displacement.technique == Technique::Vector;
        let layers = settings.displacement.layers().into_iter();
        let mut maps: Vec<_> =
            layers.map(|one| one.map.is_named().then_some((&one.map, vector))).collect();
        maps.resize(3, None);
        (maps, &settings.protect)
    }

    pub fn load(gpu: &Gpu, settings: &Settings, last: Option<&Georeference>) -> Result<Self> {
        let (radius_m, mut pool) = (settings.planet.radius_m, Pool::default());
        let ((sources, protect), mut layers) = (Self::sources(settings), [None; 3]);
        for (source, loaded) in sources.into_iter().zip(&mut layers) {
            let Some((map, vector)) = source else { continue };
            let DisplacementMap { channels, is_metric, greatest, georeference } =
                DisplacementMap::read(map, vector, radius_m)?;
            let image = pool.add(channels, true, [georeference.is_none(); 2]);
            let placed =
                |at: Georeference| charted(&mut pool, &at, 0.12 * at.extent_m().min_element(), 0.0);
            let overlay = Overlay { image, ..georeference.map(placed).unwrap_or_default() };
            *loaded = Some(LoadedMap { overlay, is_metric, greatest });
        }

        let mut protection = None;
        if !protect.file.as_os_str().is_empty() {
            let lattice_m = 3.0 * 2_f64.powi(ground_cell_log2(radius_m));
            let mask = Protection::read("protect", protect, last, radius_m)?;
            let (channels, at) = (mask.channels(protect.feather_m, lattice_m), &mask.georeference);
            let image = pool.add(channels, false, [at.columns_around().is_some(), false]);
            protection =
                Some((Overlay { image, ..charted(&mut pool, at, protect.feather_m, 0.0) }, mask));
        }
        Ok(Self { pool: pool.upload(gpu)?, layers, protection })
    }
}
