//! Unwrapping a sheet into one picture.
//!
//! The crates of xatlas either need libclang to build or hold a version of 2019. Neither can start from the base,
//! which is a layout with no overlap, however far the rock overhangs.

use super::charts::patches;
use super::flatten::flatten;
use super::packing::{Chart, pack};
use super::sheet::{Sheet, Triangle};
use crate::{Error, Result};
use glam::{UVec2, Vec2};
use rayon::prelude::*;
use std::ops::Range;

/// Charts of about this many triangles still lie flat, and there are at least so many of them, so that they pack well.
const CHART_TRIANGLES: usize = 500;
const LEAST_CHARTS: usize = 14;
/// But they are no smaller than this many texels on average, or than so many triangles.
const CHART_TEXELS: u32 = 48 * 48;
const LEAST_CHART_TRIANGLES: usize = 24;
/// Texels around each chart, so twice as many between two. That keeps them apart in the first three mip levels.
const MARGIN_TEXELS: f32 = 2.5;

/// The sheet's triangles, chart by chart, with a vertex on a seam once for each side.
pub struct Atlas {
    pub size: UVec2,
    pub texels_per_m: f32,
    /// For each vertex: the sheet's, and its place in texels from the bottom left.
    pub sources: Vec<u32>,
    pub texels: Vec<Vec2>,
    pub triangles: Vec<Triangle>,
    pub charts: Vec<Range<usize>>,
}

impl Atlas {
    pub fn new(sheet: &Sheet, size: UVec2) -> Result<Self> {
        let triangles = sheet.triangles.len();
        let count = (triangles / CHART_TRIANGLES)
            .max(LEAST_CHARTS.min(triangles / LEAST_CHART_TRIANGLES))
            .min((size.element_product() / CHART_TEXELS) as usize);
        let (mut charts, sources): (Vec<_>, Vec<_>) =
            cut_and_flatten(sheet, count).into_iter().unzip();
        let texels_per_m = pack(&mut charts, size, MARGIN_TEXELS).ok_or_else(|| {
            Error::Invalid(format!(
                "{triangles} triangles do not fit a texture of {} x {}; raise --textures, or lower --triangles",
                size.x, size.y
            ))
        })?;
        let mut atlas = Self {
            size,
            texels_per_m,
            sources: sources.concat(),
            texels: Vec::new(),
            triangles: Vec::new(),
            charts: Vec::new(),
        };
        for chart in charts {
            let (first, before) = (atlas.texels.len() as u32, atlas.triangles.len());
            atlas.texels.extend(chart.layout);
            atlas.triangles.extend(chart.triangles.iter().map(|t| t.map(|index| first + index)));
            atlas.charts.push(before..atlas.triangles.len());
        }
        Ok(atlas)
    }

    /// As glTF has them: from the top left, up to 1.
    pub fn uvs(&self) -> Vec<Vec2> {
        let size = self.size.as_vec2();
        self.texels.iter().map(|at| Vec2::new(at.x, size.y - at.y) / size).collect()
    }
}

/// Each chart with the sheet's numbers for its vertices. A patch that will not lie flat is cut again.
fn cut_and_flatten(sheet: &Sheet, count: usize) -> Vec<(Chart, Vec<u32>)> {
    let lay_out = |triangles: Vec<usize>| {
        let (patch, sources) = sheet.part(triangles);
        match flatten(&patch) {
            Some(layout) => vec![(Chart { layout, triangles: patch.triangles }, sources)],
            None => {
                let renumbered =
                    |inner: Vec<u32>| inner.iter().map(|&n| sources[n as usize]).collect();
                let halves = cut_and_flatten(&patch, 2).into_iter();
                halves.map(|(chart, inner)| (chart, renumbered(inner))).collect()
            }
        }
    };
    let mut all = patches(sheet, count);
    if let ([whole], 2..) = (&mut all[..], count) {
        let half = whole.split_off(whole.len() / 2);
        all.push(half);
    }
    all.into_par_iter().filter(|patch| !patch.is_empty()).flat_map_iter(lay_out).collect()
}
