//! The files beside an image that place it and say what its values mean: a world file, a `.prj`,
//! and GDAL's `.aux.xml` and `.msk`. As in GDAL, the `.aux.xml` overrides the image's own header,
//! and the others only fill gaps in it.

use super::source::Source;
#[cfg(feature = "export")]
use super::source::in_any_case;
use super::units::unit_m;
use super::{FileGeoreference, Outcome, RasterFile, tiff};
use glam::{DAffine2, DVec2};
use std::path::{Path, PathBuf};

/// All that are there, headers and labels too.
#[cfg(feature = "export")]
pub fn sidecars_of(image: &Path) -> Vec<PathBuf> {
    let replaced = ["prj", "hdr", "lbl"].map(|extension| image.with_extension(extension));
    let added = ["aux.xml", "msk", "hdr"].map(|extension| image.with_added_extension(extension));
    let all = replaced.into_iter().chain(added).chain(world_files(image));
    all.filter_map(|path| in_any_case(&path)).collect()
}

/// The names of an image's world file: for a `.tif`, `.tfw`, `.tifw` and `.wld`.
fn world_files(image: &Path) -> [PathBuf; 3] {
    let own = image.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let short: String = own.chars().take(1).chain(own.chars().last()).collect();
    [short + "w", own + "w", "wld".to_owned()].map(|extension| image.with_extension(extension))
}

pub fn apply(source: &Source, raster: &mut RasterFile) -> Outcome<()> {
    let path = &source.path;
    if raster.georeference.is_none()
        && let Some(text) = world_files(path).iter().find_map(|name| source.neighbour_text(name))
    {
        raster.georeference =
            Some(FileGeoreference { crs_from_pixel: read_world_file(&text)?, crs: None });
    }
    if let Some(text) = source.neighbour_text(&path.with_added_extension("aux.xml"))
        && !text.trim().is_empty()
    {
        read_aux_xml(&text, raster).map_err(|cause| format!("its .aux.xml {cause}"))?;
    }
    if let Some(own) = &mut raster.georeference {
        if !matches!(own.crs, Some(Ok(_))) && own.crs_from_pixel != DAffine2::IDENTITY {
            let prj = source.neighbour_text(&path.with_extension("prj"));
            own.crs = prj.filter(|text| !text.trim().is_empty()).map(Ok).or(own.crs.take());
        }
        // A GIS keeps heights as they are, unless all that it has is 8 bits.
        if raster.stored.span() != 255.0 {
            raster.scale_and_offset.get_or_insert([1.0, 0.0]);
        }
    }
    if source.with_values
        && let Some(mut file) = source.neighbour(&path.with_added_extension("msk"))
    {
        let mask = tiff::read(&mut file).map_err(|cause| format!("its .msk is {cause}"))?;
        if mask.size != raster.size {
            return Err("its .msk is of another size".to_owned());
        }
        raster.alpha =
            mask.planes[0].iter().map(|&valid| if valid > 0.0 { 255 } else { 0 }).collect();
    }
    Ok(())
}

/// Six lines: the steps of a column and of a row, and the centre of the first pixel.
fn read_world_file(text: &str) -> Outcome<DAffine2> {
    let numbers = text.split_whitespace().map_while(|word| word.replace(',', ".").parse().ok());
    let numbers: Vec<f64> = numbers.collect();
    let six = numbers.first_chunk().ok_or("its world file does not hold six numbers")?;
    Ok(DAffine2::from_cols_array(six) * DAffine2::from_translation(DVec2::splat(-0.5)))
}

fn read_aux_xml(text: &str, raster: &mut RasterFile) -> Outcome<()> {
    let document =
        roxmltree::Document::parse(text).map_err(|cause| format!("is damaged: {cause}"))?;
    let find = |name: &str| {
        let all = document.descendants().filter(|node| node.has_tag_name(name));
        let is_of_first_band = |node: &roxmltree::Node| {
            node.parent().and_then(|parent| parent.attribute("band")).is_none_or(|band| band == "1")
        };
        all.filter(is_of_first_band)
            .find_map(|node| node.text().map(str::trim).filter(|text| !text.is_empty()))
    };
    if let Some(text) = find("GeoTransform") {
        let numbers: Vec<f64> =
            text.split(',').map_while(|word| word.trim().parse().ok()).collect();
        let [x, a, b, y, c, d] = numbers[..] else {
            return Err("does not hold six numbers in its GeoTransform".to_owned());
        };
        let crs = raster.georeference.take().and_then(|own| own.crs);
        raster.georeference = Some(FileGeoreference {
            crs_from_pixel: DAffine2::from_cols_array(&[a, c, b, d, x, y]),
            crs,
        });
    }
    if let Some((own, wkt)) = raster.georeference.as_mut().zip(find("SRS").or(find("WKT"))) {
        own.crs = Some(Ok(wkt.to_owned()));
    }
    let [nodata, scale, offset] =
        ["NoDataValue", "Scale", "Offset"].map(|name| find(name)?.parse::<f64>().ok());
    raster.nodata = nodata.or(raster.nodata);
    if scale.or(offset).is_some() {
        raster.scale_and_offset = Some([scale.unwrap_or(1.0), offset.unwrap_or(0.0)]);
    }
    raster.unit_m = find("UnitType").and_then(unit_m).or(raster.unit_m.take());
    Ok(())
}
