use super::*;
use crate::formats::raster::US_FOOT_M;

const ESRI_UTM: &str = r#"PROJCS["WGS_1984_UTM_Zone_31N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",3.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]"#;
/// With its first pixel's centre at the zone's origin: on the equator, 3 degrees east.
const AT_ORIGIN: &str = "xllcenter 500000\nyllcenter -450\ncellsize 30";

fn plain_hill(x: usize, y: usize) -> String {
    hill(x, y).to_string()
}

#[test]
fn a_header_beside_a_binary_grid_gives_its_shape_type_and_place() {
    let folder = Folder::new();
    let padded = |x: usize, y| if x < 24 { hill(x, y) as i16 - 100 } else { 0 }.to_be_bytes();
    folder.write("A.DEM", [&[9; 6][..], &bytes([26, 16], padded)].concat());
    folder.write("A.HDR", "BYTEORDER M\r\nNROWS 16\r\nNCOLS 24\r\nNBITS 16\r\nSKIPBYTES 6\r\nTOTALROWBYTES 52\r\nULXMAP 3\r\nULYMAP 0\r\nXDIM 0.008\r\nYDIM 0.008");
    folder.write("b.flt", bytes(SIZE, |x, y| (hill(x, y) - 100.0).to_le_bytes()));
    folder.write("b.hdr", format!("ncols 24\nnrows 16\n{AT_ORIGIN}\nbyteorder LSBFIRST"));
    folder.write(
        "b.prj",
        "Projection UTM\nZone 31\nDatum WGS84\nUnits METERS\nZunits NO\nParameters",
    );
    folder.write("c.img", bytes(SIZE, |x, y| f64::from(hill(x, y) / 2.0).to_be_bytes()));
    folder.write("c.img.hdr", "ENVI\nsamples = 24\nlines = 16\ndata type = 5\nbyte order = 1\ndata gain values = {2}\ndata offset values = {-100}\nmap info = {UTM, 2.5, 1.5,\n500030, 0, 30, 30, 31, North, WGS-84}");
    for name in ["A.DEM", "b.flt", "c.img"] {
        assert_heights(&folder.read(name, ""), SIZE, 1e-5, |x, y| hill(x, y) - 100.0);
        assert_starts_at(&folder.read(name, ""), [0.0, 3.0]);
    }
    folder.write("b.r16", [1; 800]);
    assert_eq!(folder.read("b.r16", TILE).metres.size, [20, 20], "the header is the .flt's");
    folder.write("b.flt", [0; 800]);
    folder.assert_refused("b.flt", "", "truncated");
    std::fs::remove_file(folder.path("b.hdr")).unwrap();
    folder.assert_refused("b.flt", "", "needs the .hdr");
}

#[test]
fn a_world_file_or_an_aux_xml_places_a_picture() {
    let folder = Folder::new();
    for name in ["a.png", "b.png"] {
        picture(SIZE, |x, y| image::Luma([hill(x, y) as u16 * 10]))
            .save(folder.path(name))
            .unwrap();
    }
    folder.write("a.PGW", "30,0\n0\n0\n-30,0\n500000\n0\n");
    folder.assert_refused("a.png", "", "set `crs`");
    folder.write("a.prj", ESRI_UTM);
    assert_heights(&folder.read("a.png", ""), SIZE, 0.0, |x, y| 10.0 * hill(x, y));
    let band = "<PAMRasterBand band='1'><Scale>10</Scale><Offset>500</Offset><UnitType>cm</UnitType></PAMRasterBand>";
    folder.write("b.png.aux.xml", format!("<PAMDataset><SRS>{ESRI_UTM}</SRS><GeoTransform>499985, 30, 0, 15, 0, -30</GeoTransform>{band}</PAMDataset>"));
    assert_heights(&folder.read("b.png", ""), SIZE, 1e-4, |x, y| hill(x, y) + 5.0);
    ["a.png", "b.png"].iter().for_each(|name| assert_starts_at(&folder.read(name, ""), [0.0, 3.0]));
    // A scene that gave degrees before the .prj was read still means them.
    assert_starts_at(&folder.read("a.png", "bounds = [0, 0, 24, 16]"), [15.5, 0.5]);
}

#[test]
fn a_pds_label_gives_heights_over_the_radius_and_a_place_in_degrees() {
    let folder = Folder::new();
    let label = |pointer: &str| {
        format!(
            "PDS_VERSION_ID = PDS3\nRECORD_BYTES = 48\n^IMAGE = {pointer}\nDESCRIPTION = \"Not\n LINES = 9\n at all\"\n\
             OBJECT = IMAGE\n LINES = 16 /* rows */\n LINE_SAMPLES = 24\n SAMPLE_TYPE = PC_REAL\n SAMPLE_BITS = 32\n \
             UNIT = KILOMETER\n OFFSET = 1737.4\nEND_OBJECT\nOBJECT = IMAGE_MAP_PROJECTION\n \
             MAP_PROJECTION_TYPE = EQUIRECTANGULAR\n A_AXIS_RADIUS = 1737.4 <KM>\n CENTER_LATITUDE = 60.0\n \
             CENTER_LONGITUDE = 180\n MAP_SCALE = {} <METERS/PIXEL>\n LINE_PROJECTION_OFFSET = 6100 <PIXEL>\n \
             SAMPLE_PROJECTION_OFFSET = -500\nEND_OBJECT\nEND\n",
            1_737_400_f64.to_radians() / 100.0
        )
    };
    let image = bytes(SIZE, |x, y| (hill(x, y) / 1000.0).to_le_bytes());
    folder.write("moon.img", &image);
    folder.write("moon.lbl", label("\"MOON.IMG\""));
    folder.write("whole.img", [format!("{:960}", label("21")).into_bytes(), image].concat());
    for name in ["moon.img", "moon.lbl", "whole.img"] {
        let file = folder.read(name, "");
        assert_heights(&file, SIZE, 1e-3, hill);
        // At 60 degrees a hundredth of a degree along the parallel is two of longitude.
        assert_starts_at(&file, [61.0, 190.0]);
        assert_eq!(alien_radius_m(&folder.path(name)), Some(1_737_400.0));
    }
}

#[test]
fn heights_are_in_the_vertical_unit_or_else_in_a_grids_feet() {
    let folder = Folder::new();
    folder.write("a.asc", ascii_grid(AT_ORIGIN, plain_hill));
    let vertical = |direction, unit| {
        format!(r#",VERTCS["v",VDATUM["d"],PARAMETER["Direction",{direction}],UNIT[{unit}]]"#)
    };
    let in_feet = ESRI_UTM.replace(r#""Meter",1.0"#, r#""Foot_US",0.3048006096012192"#);
    for (prj, unit_m) in [
        (ESRI_UTM.to_owned() + &vertical("1.0", r#""Foot",0.3048"#), 0.3048),
        (ESRI_UTM.to_owned() + &vertical("-1.0", r#""Meter",1.0"#), -1.0),
        (in_feet.clone() + &vertical("1.0", r#""Meter",1.0"#), 1.0),
        (in_feet, US_FOOT_M),
        ("Projection UTM\nZone 31\nUnits METERS\nZunits FEET".to_owned(), US_FOOT_M),
    ] {
        folder.write("a.prj", prj);
        assert_heights(&folder.read("a.asc", ""), SIZE, 1e-4, |x, y| hill(x, y) * unit_m as f32);
    }
    folder.write(
        "a.asc.aux.xml",
        "<PAMDataset><PAMRasterBand><UnitType>cubits</UnitType></PAMRasterBand></PAMDataset>",
    );
    folder.assert_refused("a.asc", "", "`cubits`, which is no known unit; set `scale_m`");
    assert_heights(&folder.read("a.asc", "scale_m = 0.5"), SIZE, 0.0, |x, y| hill(x, y) / 2.0);
}

#[test]
fn a_scene_takes_real_wkt_on_any_number_of_lines() {
    let folder = Folder::new();
    folder.write("a.asc", ascii_grid(AT_ORIGIN, plain_hill));
    let toml = format!(
        "[[elevation]]\nfile = 'a.asc'\ncrs = '''\n{}'''",
        ESRI_UTM.replace("],", "],\n\t")
    );
    assert_starts_at(&folder.read_scene(&folder.scene(&toml).to_toml()).unwrap(), [0.0, 3.0]);
}

#[test]
fn coordinates_with_no_system_are_degrees_only_if_they_cannot_be_metres() {
    let folder = Folder::new();
    let gentle = |x, y| (hill(x, y) / 20.0).to_string();
    for header in
        ["xllcorner 0\nyllcorner 0\ncellsize 1", "xllcorner 20\nyllcorner 10\ncellsize 0.5"]
    {
        folder.write("a.asc", ascii_grid(header, gentle));
        folder.assert_refused(
            "a.asc",
            "",
            "could be in degrees or be a local grid in metres; set `crs",
        );
    }
    assert!(
        folder
            .read("a.asc", "at = [40, -100]")
            .georeference
            .pixel_m
            .abs_diff_eq(DVec2::splat(0.5), 1e-6)
    );

    folder.write("a.asc", ascii_grid("xllcorner 20\nyllcorner 10\ncellsize 0.25", plain_hill));
    assert_starts_at(&folder.read("a.asc", ""), [13.875, 20.125]);
    let moved_m = folder.read("a.asc", "at = [40, -100]").georeference.pixel_m.y;
    assert!((moved_m - RADIUS_M.to_radians() / 4.0).abs() < 1.0, "{moved_m}");
}

#[test]
fn a_south_up_file_is_not_mirrored_wherever_it_is_put() {
    let folder = Folder::new();
    picture(SIZE, |x, y| image::Luma([hill(x, y) as u16])).save(folder.path("a.png")).unwrap();
    folder.write("a.pgw", "0.001 0 0 0.001 10 46");
    for keys in ["", TILE, "bounds = [0, 0, 2, 1]"] {
        let at = folder.read("a.png", keys).georeference;
        let [first, east, last] =
            [(0.5, 0.5), (9.0, 0.5), (0.5, 15.5)].map(|pixel| at.place(pixel.into()).unwrap());
        assert!(first.lat_deg() < last.lat_deg() && first.lon_deg() < east.lon_deg(), "{keys}");
    }
}
