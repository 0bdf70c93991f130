//! The places that `query` is asked about, read while it works.

use crate::formats::text;
use crate::{Error, Place, Result};
use std::io::{IsTerminal, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};

/// Those that are `given`, and then the file's. An error is the last thing sent.
pub fn read_points(
    given: &[Place],
    file: Option<&Path>,
    buffered: usize,
) -> Result<Receiver<Result<Place>>> {
    let is_implied = file.is_none() && given.is_empty();
    let no_places = || {
        Error::Invalid(
            "give places with --at LAT,LON, with --points FILE, or on standard input".to_owned(),
        )
    };
    let (name, input): (_, Box<dyn Read + Send>) = match file {
        None if !is_implied => ("".into(), Box::new(std::io::empty())),
        None if std::io::stdin().is_terminal() => return Err(no_places()),
        Some(file) if file != Path::new("-") => {
            let opened = std::fs::File::open(file)
                .map_err(|cause| Error::file(file, format!("cannot read it: {cause}")))?;
            (file.to_owned(), Box::new(opened))
        }
        _ => ("stdin".into(), Box::new(std::io::stdin())),
    };
    let (sender, receiver) = sync_channel(buffered.max(given.len()));
    given.iter().for_each(|&place| _ = sender.send(Ok(place)));
    std::thread::spawn(move || {
        let (mut columns, mut count) = (Columns::default(), 0);
        for (line, text) in (1..).zip(text::lines(input)) {
            let place =
                text.map_err(|cause| cause.to_string()).and_then(|text| columns.read(&text));
            let Some(place) =
                place.map_err(|cause| Error::Scene { path: name.clone(), line, cause }).transpose()
            else {
                continue;
            };
            let is_last = place.is_err();
            count += 1;
            if sender.send(place).is_err() || is_last {
                return;
            }
        }
        if is_implied && count == 0 {
            _ = sender.send(Err(no_places()));
        }
    });
    Ok(receiver)
}

/// What a heading has said of the lines under it.
#[derive(Default)]
struct Columns {
    /// Which values are the latitude and the longitude, and how many values there are.
    named: Option<([usize; 2], usize)>,
}

impl Columns {
    /// `None` for a heading, a comment or an empty line.
    fn read(&mut self, line: &str) -> Result<Option<Place>, String> {
        let line = line.trim().to_lowercase();
        let values = values(&line);
        if line.starts_with('#') || values.iter().all(String::is_empty) {
            return Ok(None);
        }
        let find = |names: &[&str]| {
            values
                .iter()
                .position(|value| names.contains(&value.split([' ', '_']).next().unwrap_or(value)))
        };
        let heading = find(&["lat", "latitude"]).zip(find(&["lon", "long", "lng", "longitude"]));
        if let Some(columns) = heading.or(find(&["y"]).zip(find(&["x"]))) {
            self.named = Some((columns.into(), values.len()));
            return Ok(None);
        }
        let (columns, count) = self.named.unwrap_or(([0, 1], 2));
        if values.len() != count {
            return Err(format!(
                "it has {} values, not {count}. A line is LAT,LON, unless a heading names `lat` and \
                 `lon` among more; with decimal commas, semicolons must part them",
                values.len()
            ));
        }
        let [lat, lon] = columns.map(|column| {
            let value = &values[column];
            value
                .replace(',', ".")
                .parse()
                .map_err(|_| format!("`{value}` is not a number of degrees"))
        });
        Place::new(lat?, lon?).map(Some).map_err(|cause| cause.to_string())
    }
}

/// Parted by the first of these marks that parts them at all.
fn values(line: &str) -> Vec<String> {
    let parted = |mark: u8| {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(mark)
            .has_headers(false)
            .from_reader(line.as_bytes());
        let record = reader.records().next()?.ok().filter(|record| record.len() > 1)?;
        Some(record.iter().map(|value| value.trim().to_owned()).collect())
    };
    b";\t,"
        .iter()
        .copied()
        .find_map(parted)
        .unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect())
}
