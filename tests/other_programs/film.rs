//! `ffmpeg` encodes a flight, and decodes it again.

use crate::{overhang, run};

const FLIGHT: &str = r#"{"version": 2, "ease": true, "keys": [
{"time_s": 0, "at": [10, 20], "altitude_m": 9000000, "heading_deg": 0, "pitch_deg": -90},
{"time_s": 0.25, "at": [10, 60], "altitude_m": 6000000, "heading_deg": 0, "pitch_deg": -90}]}"#;

#[test]
fn a_film_has_the_frames_of_its_flight_in_their_colours_whatever_it_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("flight.json"), FLIGHT).unwrap();
    let flight = "render mars --path flight.json --fps 12 --size 128x72";
    overhang(folder, &format!("{flight} --output=-pipe:%d.mp4"));
    overhang(folder, &format!("{flight} -o own.png"));
    assert_eq!(folder.read_dir().unwrap().count(), 6);

    let film = "file:-pipe:%d.mp4";
    let asked =
        "-v error -show_entries stream=codec_name,pix_fmt,r_frame_rate,nb_frames -of csv=p=0";
    assert_eq!(
        run(folder, "ffprobe", asked.split(' ').chain([film])).trim(),
        "h264,yuv420p,12/1,4"
    );
    run(
        folder,
        "ffmpeg",
        ["-i", film, "-sws_flags", "accurate_rnd+full_chroma_int", "back_%04d.png"],
    );
    let open = |name: &str, frame: u32| {
        image::open(folder.join(format!("{name}_{frame:04}.png"))).unwrap().into_rgb8()
    };
    let apart = |a: u32, b: u32| {
        let (own, back) = (open("own", a), open("back", b));
        own.iter().zip(back.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>()
            / own.len() as f64
    };
    assert!(
        (1..=4).all(|frame| apart(frame, frame) < 2.0) && apart(1, 4) > 8.0,
        "{} {}",
        apart(4, 4),
        apart(1, 4)
    );
}
