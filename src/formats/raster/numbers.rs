//! Numbers in text files, where a comma can be a decimal mark, part thousands, or part values.

use super::Outcome;

/// No summit is over this many thousand feet, so a greater number before a comma is no thousands.
const MOST_THOUSANDS: u32 = 30;

/// Reads a comma as a decimal mark, and keeps track of whether the file bears that out.
#[derive(Default)]
pub struct Numbers {
    has_decimal_commas: bool,
    /// The first that could be read either way, and its line.
    doubtful: Option<(usize, String)>,
}

impl Numbers {
    pub fn height(&mut self, line: usize, word: &str) -> Outcome<f64> {
        self.parse(line, word, MOST_THOUSANDS)
    }

    pub fn coordinate(&mut self, line: usize, word: &str) -> Outcome<f64> {
        self.parse(line, word, 999)
    }

    fn parse(&mut self, line: usize, word: &str, most_thousands: u32) -> Outcome<f64> {
        let shown = || word.chars().take(20).collect::<String>();
        let Some((whole, rest)) = word.split_once(',') else {
            return word.parse().map_err(|_| format!("line {line}: `{}` is not a number", shown()));
        };
        let number = format!("{whole}.{rest}").parse().ok().filter(|_| !rest.is_empty());
        let thousands = whole.trim_start_matches('-').parse::<u32>();
        if rest.len() == 3 && thousands.is_ok_and(|count| (1..=most_thousands).contains(&count)) {
            self.doubtful.get_or_insert_with(|| (line, shown()));
        } else {
            self.has_decimal_commas = true;
        }
        number.ok_or_else(|| {
            format!(
                "line {line}: `{}` has commas between values or thousands; part the values with \
                 spaces, and leave thousands unmarked",
                shown()
            )
        })
    }

    /// Fails if nothing in the file told what its commas mean.
    pub fn finish(self) -> Outcome<()> {
        match self.doubtful.filter(|_| !self.has_decimal_commas) {
            Some((line, word)) => Err(format!(
                "line {line}: the comma in `{word}` could mark decimals or thousands; write {} or {}",
                word.replace(',', "."),
                word.replace(',', "")
            )),
            None => Ok(()),
        }
    }
}
