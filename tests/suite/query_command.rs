//! `overhang query`, with its places from a file or a pipe.

use crate::program::*;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[test]
fn places_from_a_file_in_any_spelling_give_what_they_give_as_options() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file) = (folder.path(), folder.path().join("a.csv"));
    let clean = succeed(folder, "query --json --at 46.2,-122.25 --at -13.5,7").stdout;
    assert_eq!(serde_json::from_str::<Vec<serde_json::Value>>(&clean).unwrap().len(), 2);
    for text in [
        "name,x,y,lat,lon\n\"Ape, Cave\",1,2,46.2,-122.25\nb,3,4,-13.5,7",
        "# mine\n46.2 -122.25\n\n-13.5, 7",
        "\u{feff}name;Longitude;Latitude\r\na, b;-122,25;46,2\r\n\"c\";7;\"-13,5\"\r\n;;\r\n",
    ] {
        std::fs::write(&file, text).unwrap();
        assert_eq!(succeed(folder, "query --json --points a.csv").stdout, clean);
    }
    std::fs::write(&file, "\n46,2,-122,25").unwrap();
    refuse(folder, "query --points a.csv", 1, "a.csv:2: it has 4 values, not 2");
    refuse(folder, "query", 2, "give places with --at");
}

#[test]
fn each_place_on_standard_input_is_answered_before_the_next_is_given() {
    let mut query = command(&std::env::temp_dir(), "query --set terrain.relief=0");
    let mut query = query.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(query.stdout.take().unwrap()).lines();
    for place in ["1, 2", "-80, 170"] {
        writeln!(query.stdin.as_ref().unwrap(), "{place}").unwrap();
        assert_eq!(
            answers.next().unwrap().unwrap().replace("-0.000", "0.000"),
            format!("{place}: 0.000 m")
        );
    }
    assert!(query.wait().unwrap().success());
}
