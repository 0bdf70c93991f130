//! The sheets and labels of a set of billboards, packed into one run of texels.

use crate::formats::font::label;
use crate::formats::rsi::Source;
use crate::formats::sheet::{MAX_PIXELS, Sheet};
use crate::scene::{Billboard, SpriteLayer, state_name};
use crate::sprite::Effect;
use crate::sprite::shared::SheetFrame;
use crate::{Error, Result};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

const LABEL_PX: f32 = 16.0;

/// An index into `Art`'s sheets.
#[derive(Clone, Copy)]
pub struct SheetId(usize);

pub struct LayerArt {
    pub sprite: SheetId,
    pub map: Option<SheetId>,
    pub effect: Effect,
}

pub struct BillboardArt {
    pub layers: Vec<LayerArt>,
    pub label: Option<SheetId>,
    pub directional: bool,
    pub animated: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Name {
    File(PathBuf, String),
    Label(String),
}

#[derive(Default)]
pub struct Art {
    pub billboards: Vec<BillboardArt>,
    /// RGBA8.
    pub bytes: Vec<u8>,
    /// Each with its first texel.
    sheets: Vec<(Sheet, u32)>,
    known: FxHashMap<Name, SheetId>,
}

impl Art {
    pub fn load(billboards: &[Billboard]) -> Result<Self> {
        let mut art = Self::default();
        for Billboard { stand, layers } in billboards {
            let layers = layers.iter().map(|layer| art.layer(layer)).collect::<Result<Vec<_>>>()?;
            let text = Some(&stand.label).filter(|text| !text.is_empty());
            let label = text
                .map(|text| {
                    art.add(Name::Label(text.clone()), || Ok(Sheet::single(label(text, LABEL_PX))))
                })
                .transpose()?;
            let sheets = || {
                layers
                    .iter()
                    .flat_map(|layer| layer.map.into_iter().chain([layer.sprite]))
                    .map(|id| art.sheet(id))
            };
            let directional = sheets().any(|sheet| sheet.direction_count() > 1);
            let animated = sheets().any(Sheet::is_animated)
                || layers.iter().any(|layer| layer.effect.noise.amplitude_px > 0.0);
            art.billboards.push(BillboardArt { layers, label, directional, animated });
        }
        Ok(art)
    }

    pub fn sheet(&self, SheetId(index): SheetId) -> &Sheet {
        &self.sheets[index].0
    }

    pub fn frame(&self, SheetId(index): SheetId, facing: usize, time_s: f64) -> SheetFrame {
        let (sheet, first) = &self.sheets[index];
        SheetFrame::new(sheet, *first, sheet.cell_at(facing, time_s))
    }

    fn layer(&mut self, layer: &SpriteLayer) -> Result<LayerArt> {
        let mut file =
            |path: &PathBuf, state: &String, open: fn(&Path, Option<&str>) -> Result<Source>| {
                self.add(Name::File(path.clone(), state.clone()), || {
                    Ok(open(path, state_name(state))?.sheet)
                })
            };
        let has_map = !layer.map.as_os_str().is_empty();
        Ok(LayerArt {
            sprite: file(&layer.sprite, &layer.state, Source::open)?,
            map: has_map
                .then(|| file(&layer.map, &layer.map_state, Source::open_map))
                .transpose()?,
            effect: Effect { map_size: layer.map_size, tint: layer.tint.0, noise: layer.noise },
        })
    }

    fn add(&mut self, name: Name, load: impl FnOnce() -> Result<Sheet>) -> Result<SheetId> {
        if let Some(&id) = self.known.get(&name) {
            return Ok(id);
        }
        let (sheet, first, id) = (load()?, self.bytes.len() / 4, SheetId(self.sheets.len()));
        if (first + sheet.image.len() / 4) as u64 > 2 * MAX_PIXELS {
            return Err(Error::Invalid(format!(
                "the billboards' sheets hold more than {} pixels in all",
                2 * MAX_PIXELS
            )));
        }
        self.bytes.extend(sheet.image.as_raw());
        self.sheets.push((sheet, first as u32));
        self.known.insert(name, id);
        Ok(id)
    }
}
