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

/// Which of a line's values are the latitude and the longitude, once a heading has said so.
#[derive(Default)]
struct Columns(Option<[usize; 2]>);

impl Columns {
    /// `None` for a heading, a comment or an empty line.
    fn read(&mut self, line: &str) -> Result<Option<Place>, String> {
        let line = line.trim().to_lowercase();
        let values: Vec<_> = match [';', '\t', ','].into_iter().find(|&mark| line.contains(mark)) {
            Some(mark) => line.split(mark).map(|value| value.trim().trim_matches('"')).collect(),
            None => line.split_whitespace().collect(),
        };
        if line.starts_with('#') || values.iter().all(|value| value.is_empty()) {
            return Ok(None);
        }
        let find = |names: &[&str]| {
            values
                .iter()
                .position(|value| names.contains(&value.split([' ', '_']).next().unwrap_or(value)))
        };
        if let (Some(lat), Some(lon)) =
            (find(&["lat", "latitude", "y"]), find(&["lon", "long", "lng", "longitude", "x"]))
        {
            self.0 = Some([lat, lon]);
            return Ok(None);
        }
        let columns = self.0.or((values.len() == 2).then_some([0, 1])).ok_or(
            "a line is LAT,LON; with more columns, a heading must name `lat` and `lon`, and with \
             decimal commas, semicolons must part them",
        )?;
        let [lat, lon] = columns.map(|column| {
            let value = values.get(column).copied().unwrap_or_default();
            value
                .replace(',', ".")
                .parse()
                .map_err(|_| format!("`{value}` is not a number of degrees"))
        });
        Place::new(lat?, lon?).map(Some).map_err(|cause| cause.to_string())
    }
}
