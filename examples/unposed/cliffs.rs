//! The `cliff` view over the `ground` view, for one seed after another.

use crate::places::Result;
use crate::sheet::Sheet;
use overhang::image::RgbaImage;
use overhang::{Layer, NamedView};

/// `numbers` are the count of seeds, and a picture's width.
pub fn sheet(scene: &str, first_seed: u32, numbers: &[f64]) -> Result<RgbaImage> {
    let [count, width] =
        [(0, 4.0), (1, 480.0)].map(|(n, usual)| *numbers.get(n).unwrap_or(&usual) as u32);
    let (mut sheet, mut planet) =
        Sheet::new((scene, first_seed), [width, width * 9 / 16], [count as usize, 2])?;
    let mut scene = planet.scene().clone();
    for column in 0..count {
        scene.set("planet.seed", first_seed.wrapping_add(column))?;
        planet.set_scene(&scene)?;
        for (row, name) in [NamedView::Cliff, NamedView::Ground].into_iter().enumerate() {
            sheet.draw([column as usize, row], &planet, &planet.view(name)?, Layer::Color)?;
        }
    }
    Ok(sheet.pictures)
}
