//! GDAL writes each file and says where its pixels lie.

use crate::run;
use overhang::glam::DVec3;
use overhang::{Gpu, Place, Planet, Scene};
use std::path::Path;
use std::sync::LazyLock;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());

/// No multiple of a block's side, so that the last blocks are partial.
const SIZE: [u32; 2] = [75, 53];
const PIXELS: [[u32; 2]; 5] = [[0, 0], [74, 0], [0, 52], [74, 52], [33, 17]];
const UTM: &str = "-a_srs EPSG:32718 -a_ullr 630000 4850000 632250 4848410";

/// Whole numbers, rising 10 or more in each pixel, so that a wrong place gives a wrong height.
fn formula(x: u32, y: u32) -> f64 {
    f64::from(100 + 20 * x + 13 * y + (x * x + 3 * y * y) % 3)
}

/// A folder with `source.img`, which has these bands and a header that GDAL reads.
fn source(bands: u32, value: impl Fn(u32, u32, u32) -> f64) -> tempfile::TempDir {
    let (folder, [width, height]) = (tempfile::tempdir().unwrap(), SIZE);
    let values = (0..bands * width * height)
        .map(|n| value(n % width, n / width % height, n / width / height));
    let bytes: Vec<u8> = values.flat_map(|value| (value as f32).to_le_bytes()).collect();
    std::fs::write(folder.path().join("source.img"), bytes).unwrap();
    let header = format!(
        "ENVI\nsamples = {width}\nlines = {height}\nbands = {bands}\ndata type = 4\ninterleave = bsq\nbyte order = 0\n"
    );
    std::fs::write(folder.path().join("source.hdr"), header).unwrap();
    folder
}

/// In `options`, a comma between two PROJ parameters stands for a space.
fn translate(folder: &Path, options: &str, name: &str) {
    let words: Vec<_> = options.split_whitespace().map(|word| word.replace(",+", " +")).collect();
    run(folder, "gdal_translate", words.iter().map(String::as_str).chain(["source.img", name]));
}

fn planet(folder: &Path, toml: &str) -> Planet {
    std::fs::write(folder.join("scene.toml"), format!("terrain.detail = 0\n{toml}")).unwrap();
    Planet::new(&GPU, &Scene::open(folder.join("scene.toml")).unwrap()).unwrap()
}

fn point(planet: &mut Planet, place: Place) -> DVec3 {
    planet.patch(place, 0.02, 0.01).unwrap().positions()[4]
}

/// The greatest error at the centres of `PIXELS`, which GDAL places in the `geographic` system.
fn error_m(folder: &Path, name: &str, geographic: &str, metres: impl Fn(f64) -> f64) -> f64 {
    error_beside_m(folder, [name; 2], geographic, metres)
}

/// The same for the first file, at the places that GDAL gives the second's pixels.
fn error_beside_m(
    folder: &Path,
    [name, twin]: [&str; 2],
    geographic: &str,
    metres: impl Fn(f64) -> f64,
) -> f64 {
    let centres: String = PIXELS.iter().map(|[x, y]| format!("{x}.5 {y}.5\\n")).collect();
    let script =
        format!("printf '{centres}' | gdaltransform -output_xy -t_srs '{geographic}' {twin}");
    let places = run(folder, "sh", ["-c", &script]);
    assert_eq!(places.lines().count(), PIXELS.len());
    let mut planet =
        planet(folder, &format!("displacement.strength = 0\n[[elevation]]\nfile = '{name}'"));
    let error_m = |([x, y], line): ([u32; 2], &str)| {
        let (lon, lat) = line.split_once(' ').unwrap();
        let place = Place::new(lat.parse().unwrap(), lon.parse().unwrap()).unwrap();
        (point(&mut planet, place).length() - 6_371_000.0 - metres(formula(x, y))).abs()
    };
    PIXELS.into_iter().zip(places.lines()).map(error_m).fold(0.0, f64::max)
}

fn assert_all_within(limit_m: f64, errors_m: impl IntoIterator<Item = (String, f64)>) {
    let wrong: Vec<_> = errors_m.into_iter().filter(|(_, m)| m.is_nan() || *m > limit_m).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_type_layout_and_compression_is_read() {
    let folder = source(1, |x, y, _| formula(x, y));
    let tiled = "-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=16";
    let mut cases = vec![
        "-of COG -co BLOCKSIZE=128 -co OVERVIEW_COUNT=2 -co PREDICTOR=YES".to_owned(),
        "-co COMPRESS=PACKBITS -ot Int16 -mo AREA_OR_POINT=Point".to_owned(),
        "-co COMPRESS=LZW -co PREDICTOR=2".to_owned(),
        "-b 1 -b 1 -ot UInt16".to_owned(),
        "-b 1 -b 1 -b 1 -co INTERLEAVE=BAND".to_owned(),
    ];
    let mut codecs = ["LZW", "DEFLATE", "ZSTD"].into_iter().cycle();
    for (kind, predictor) in
        [("Int16", 2), ("UInt16", 2), ("Int32", 2), ("UInt32", 2), ("Float32", 3), ("Float64", 3)]
    {
        cases.push(format!("-ot {kind} -co ENDIANNESS=BIG"));
        for layout in
            ["-co BLOCKYSIZE=7", tiled, "-co BIGTIFF=YES", &format!("{tiled} -co ENDIANNESS=BIG")]
        {
            // GDAL 3.6 cannot read back its own big-endian files with the float predictor.
            let predictor = if layout.contains("=BIG") { 2 } else { predictor };
            let codec = codecs.next().unwrap();
            cases.push(format!(
                "-ot {kind} {layout} -co COMPRESS={codec} -co PREDICTOR={predictor}"
            ));
        }
    }
    assert_all_within(
        0.02,
        cases.into_iter().enumerate().map(|(number, options)| {
            let name = format!("{number}.tif");
            translate(folder.path(), &format!("{UTM} {options}"), &name);
            (options, error_m(folder.path(), &name, "EPSG:4326", |value| value))
        }),
    );
}

#[test]
fn scale_offset_and_feet_are_applied() {
    let folder = source(1, |x, y, _| formula(x, y));
    translate(
        folder.path(),
        &format!("{UTM} -ot UInt16 -a_scale 0.25 -a_offset -300.5"),
        "scaled.tif",
    );
    assert!(error_m(folder.path(), "scaled.tif", "EPSG:4326", |value| value * 0.25 - 300.5) < 0.02);
    translate(folder.path(), &format!("{UTM} -co NBITS=16 -scale 0 3200 0 100"), "half.tif");
    assert!(error_m(folder.path(), "half.tif", "EPSG:4326", |value| value / 32.0) < 0.04);
    translate(folder.path(), &UTM.replace("32718", "32718+6360"), "feet.tif");
    assert!(
        error_m(folder.path(), "feet.tif", "EPSG:4326", |value| value * 1200.0 / 3937.0) < 0.02
    );
}

#[test]
fn blocks_that_a_sparse_file_leaves_out_are_voids() {
    let folder =
        source(
            1,
            |x, y, _| {
                if (16..32).contains(&x) && (16..32).contains(&y) { 7.0 } else { formula(x, y) }
            },
        );
    let options = "-a_nodata 7 -co SPARSE_OK=YES -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16";
    translate(
        folder.path(),
        &format!("-a_srs EPSG:4326 -a_ullr 0 0.053 0.075 0 {options}"),
        "a.tif",
    );
    let mut planet =
        planet(folder.path(), "displacement.strength = 0\n[[elevation]]\nfile = 'a.tif'");
    let filled_m = point(&mut planet, Place::new(0.0285, 0.0245).unwrap()).length() - 6_371_000.0;
    assert!((filled_m - formula(24, 24)).abs() < 5.0, "{filled_m}");
}

#[test]
fn every_projection_lies_where_gdal_puts_it() {
    let folder = source(1, |x, y, _| formula(x, y));
    let by_code = [
        ("4326", -70.2, -33.1, 0.0003),
        ("4269", -111.0, 36.0, 0.0003),
        ("3857", -12_490_000.0, 4_320_000.0, 38.0),
        ("26912", 400_000.0, 4_000_000.0, 30.0),
        ("5070", -1_400_000.0, 1_600_000.0, 30.0),
        ("3035", 4_300_000.0, 2_600_000.0, 25.0),
        ("2154", 990_000.0, 6_530_000.0, 25.0),
        ("2056", 2_600_000.0, 1_100_000.0, 25.0),
        ("2193", 1_370_000.0, 5_170_000.0, 25.0),
        ("27700", 216_000.0, 771_000.0, 50.0),
        ("28992", 155_000.0, 400_000.0, 25.0),
        ("2227", 6_000_000.0, 2_100_000.0, 100.0),
        ("3413", -200_000.0, -2_000_000.0, 32.0),
        // Over the South Pole, across the date line, and a continent.
        ("3031", -1200.0, 800.0, 32.0),
        ("32660", 833_000.0, 100_000.0, 30.0),
        ("3035", 2_500_000.0, 5_400_000.0, 60_000.0),
    ];
    let by_parameters = [
        "tmerc +lat_0=20 +lon_0=33.3 +k=0.9991 +x_0=1000 +y_0=-700",
        "tmerc +lat_0=20 +lon_0=33.3 +x_0=30480 +units=ft",
        "lcc +lat_1=33 +lat_2=45 +lat_0=38.5 +lon_0=-97 +x_0=5000 +y_0=9000",
        "lcc +lat_1=41 +lat_0=41 +lon_0=12 +k_0=0.9995",
        "aea +lat_1=-18 +lat_2=-36 +lat_0=-5 +lon_0=131",
        "laea +lat_0=45 +lon_0=-101",
        "aeqd +lat_0=-20 +lon_0=57",
        "merc +lat_ts=30 +lon_0=100",
        "merc +k=0.99 +lon_0=100",
        "stere +lat_0=-90 +lat_ts=-65 +lon_0=25",
        "stere +lat_0=90 +k=0.994 +lon_0=-33",
        "sterea +lat_0=46 +lon_0=25 +k=0.99975",
        "eqc +lat_ts=15 +lon_0=180",
        "sinu +lon_0=10",
    ];
    let by_code = by_code.map(|(code, x, y, step)| (format!("EPSG:{code}"), x, y, step));
    let by_parameters =
        by_parameters.map(|text| (format!("+proj={text} +datum=WGS84"), 70_000.0, 90_000.0, 30.0));
    let mars = ("+proj=eqc +lat_ts=18 +lon_0=77 +R=3396190".to_owned(), 9000.0, 1_090_000.0, 20.0);
    let cases = by_code.into_iter().chain(by_parameters).chain([mars]).enumerate();
    // About a hundredth of a pixel.
    assert_all_within(
        0.25,
        cases.map(|(number, (crs, x, y, step))| {
            let (name, east, south) = (format!("{number}.tif"), x + 75.0 * step, y - 53.0 * step);
            translate(
                folder.path(),
                &format!("-a_srs {} -a_ullr {x} {y} {east} {south}", crs.replace(' ', ",")),
                &name,
            );
            let geographic =
                if crs.contains("+R=") { "+proj=longlat +R=3396190" } else { "EPSG:4326" };
            // A grid in feet has its heights in feet.
            let unit_m = match crs.as_str() {
                "EPSG:2227" => 1200.0 / 3937.0,
                _ if crs.contains("+units=ft") => 0.3048,
                _ => 1.0,
            };
            (crs, error_m(folder.path(), &name, geographic, |value| value * unit_m))
        }),
    );
}

#[test]
fn turned_and_flipped_grids_and_ascii_grids_lie_where_gdal_puts_them() {
    let folder = source(1, |x, y, _| formula(x, y));
    translate(folder.path(), &format!("{UTM} -of AAIGrid"), "grid.asc");
    translate(
        folder.path(),
        "-a_srs EPSG:32718 -a_ullr 630000 4848410 632250 4850000",
        "flipped.tif",
    );
    translate(folder.path(), &format!("{UTM} -of VRT"), "turned.vrt");
    let text = std::fs::read_to_string(folder.path().join("turned.vrt")).unwrap();
    let (before, rest) = text.split_once("<GeoTransform>").unwrap();
    let turned = format!(
        "{before}<GeoTransform>630000, 24, 18, 4850000, 18, -24{}",
        &rest[rest.find('<').unwrap()..]
    );
    std::fs::write(folder.path().join("turned.vrt"), turned).unwrap();
    run(folder.path(), "gdal_translate", ["turned.vrt", "turned.tif"]);
    assert_all_within(
        0.02,
        ["grid.asc", "flipped.tif", "turned.tif"].map(|name| {
            (name.to_owned(), error_m(folder.path(), name, "EPSG:4326", |value| value))
        }),
    );
}

#[test]
fn a_float_tiff_is_a_vector_map_however_its_bands_are_laid_out() {
    let offset_m = DVec3::new(3.0, -5.0, 7.5);
    let folder = source(3, |_, _, band| offset_m[band as usize]);
    let place = Place::new(10.0, 20.0).unwrap();
    for (number, options) in
        ["", "-co INTERLEAVE=BAND", "-co PHOTOMETRIC=RGB -co COMPRESS=ZSTD -co PREDICTOR=3"]
            .into_iter()
            .enumerate()
    {
        translate(folder.path(), options, &format!("{number}.tif"));
        let map = format!("file = '{number}.tif'\nat = [10, 20]\nwidth_m = 100\nspace = 'object'");
        let toml = format!(
            "terrain.relief = 0\ndisplacement.technique = 'vector'\n[displacement.vector.map]\n{map}"
        );
        let moved_m = point(&mut planet(folder.path(), &toml), place) - place.up() * 6_371_000.0;
        assert!(moved_m.distance(place.axes() * offset_m) < 0.002, "{options}: {moved_m}");
    }
}

#[test]
fn every_format_with_files_beside_it_lies_where_gdal_puts_it() {
    let folder = source(1, |x, y, _| formula(x, y));
    let cases = [
        ("a.bil", "-of EHdr -ot Int16"),
        ("b.flt", "-of EHdr"),
        ("c.img", "-of ENVI -ot Float64"),
        ("d.dat", "-of ENVI -ot UInt16 -b 1 -b 1 -b 1 -co INTERLEAVE=BIP"),
        ("e.png", "-of PNG -ot UInt16 -co WORLDFILE=YES"),
        ("f.tif", "-co PROFILE=BASELINE"),
        ("h.png", "-of PNG -ot UInt16 -a_srs EPSG:3857"),
        ("i.tif", "-a_srs EPSG:3857 -co GEOTIFF_KEYS_FLAVOR=ESRI_PE"),
    ];
    assert_all_within(
        0.02,
        cases.map(|(name, options)| {
            translate(folder.path(), &format!("{UTM} {options}"), name);
            (name.to_owned(), error_m(folder.path(), name, "EPSG:4326", |value| value))
        }),
    );
}

#[test]
fn old_datums_and_grads_lie_where_proj_puts_them_by_code_and_by_esris_names() {
    let folder = source(1, |x, y, _| formula(x, y));
    // With a pixel of about 100 m. PROJ picks among a datum's shifts by region, and they differ by metres.
    let systems = [
        (27700, 216_000.0, 771_000.0, 100.0),
        (29903, 200_000.0, 250_000.0, 100.0),
        (28992, 155_000.0, 400_000.0, 100.0),
        (21781, 600_000.0, 150_000.0, 100.0),
        (31467, 3_500_000.0, 5_400_000.0, 100.0),
        (3398, 4_600_000.0, 5_650_000.0, 100.0),
        (31370, 150_000.0, 150_000.0, 100.0),
        (23030, 440_000.0, 4_470_000.0, 100.0),
        (27572, 640_000.0, 2_050_000.0, 100.0),
        (26712, 400_000.0, 4_000_000.0, 100.0),
        (3405, 600_000.0, 2_300_000.0, 100.0),
        (4277, -3.0, 54.0, 0.001),
        (4301, 138.0, 36.0, 0.001),
        (4807, 0.5, 50.0, 0.001),
    ];
    let cases = systems
        .into_iter()
        .flat_map(|system| [("tif", "GTiff"), ("asc", "AAIGrid")].map(|format| (system, format)));
    // An eighth of a pixel, where the smallest of these shifts is over half of one.
    assert_all_within(
        3.0,
        cases.map(|((code, x, y, step), (extension, format))| {
            let (name, east, south) =
                (format!("{code}.{extension}"), x + 75.0 * step, y - 53.0 * step);
            translate(
                folder.path(),
                &format!("-of {format} -a_srs EPSG:{code} -a_ullr {x} {y} {east} {south}"),
                &name,
            );
            let error_m = error_beside_m(
                folder.path(),
                [&name, &format!("{code}.tif")],
                "EPSG:4326",
                |value| value,
            );
            (name, error_m)
        }),
    );
}

#[test]
fn voids_under_a_gdal_mask_or_alpha_band_are_filled() {
    let is_void = |x, y| (20..40).contains(&x) && (14..20).contains(&y);
    let folder = source(
        2,
        |x, y, band| if is_void(x, y) { 0.0 } else { [formula(x, y), 255.0][band as usize] },
    );
    let internal = "-b 1 -mask 2 --config GDAL_TIFF_INTERNAL_MASK";
    let cases = [
        format!("{internal} YES"),
        format!("{internal} YES -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=16"),
        format!("{internal} NO"),
        "-ot UInt16 -colorinterp gray,alpha".to_owned(),
        "-colorinterp gray,alpha -co INTERLEAVE=BAND".to_owned(),
    ];
    assert_all_within(
        2.0,
        cases.into_iter().enumerate().map(|(number, options)| {
            let name = format!("{number}.tif");
            translate(folder.path(), &format!("{UTM} {options}"), &name);
            (options, error_m(folder.path(), &name, "EPSG:4326", |value| value))
        }),
    );
}
