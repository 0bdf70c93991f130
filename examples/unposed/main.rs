//! Sheets and figures of places that nobody chose, for judging the land.
//!
//!     cargo run --release --example unposed -- views|evenings sheet.png SCENE SEED [PLACES [WIDTH [HEIGHTS_M...]]]
//!     cargo run --release --example unposed -- hillshades sheet.png SEED SURVEY SCENE [SURVEY SCENE...]
//!     cargo run --release --example unposed -- rocks sheet.png SCENE SEED [WIDTH [TYPES...]]
//!     cargo run --release --example unposed -- cliffs sheet.png SCENE SEED [COUNT [WIDTH]]
//!     cargo run --release --example unposed -- walls SCENE FIRST_SEED LAST_SEED [KEY=VALUE...]

mod cliffs;
mod folds;
mod hillshades;
mod places;
mod rocks;
mod sheet;
mod views;
mod walls;

const USAGE: &str =
    "usage: unposed views|evenings SHEET.png SCENE SEED [PLACES [WIDTH [HEIGHTS_M...]]]
       unposed hillshades SHEET.png SEED SURVEY SCENE [SURVEY SCENE...]
       unposed rocks SHEET.png SCENE SEED [WIDTH [TYPES...]]
       unposed cliffs SHEET.png SCENE SEED [COUNT [WIDTH]]
       unposed walls SCENE FIRST_SEED LAST_SEED [KEY=VALUE...]";

fn main() -> places::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        [kind @ ("views" | "evenings" | "cliffs"), output, scene, seed, ref numbers @ ..] => {
            let numbers = numbers.iter().map(|text| text.parse()).collect::<Result<Vec<_>, _>>()?;
            let sheet = match kind {
                "views" => views::sheet,
                "evenings" => views::evening_sheet,
                _ => cliffs::sheet,
            };
            sheet(scene, seed.parse()?, &numbers)?.save(output)?;
        }
        ["hillshades", output, seed, ref pairs @ ..] if pairs.len() >= 2 => {
            hillshades::sheet(pairs.as_chunks().0, seed.parse()?)?.save(output)?;
        }
        ["rocks", output, scene, seed, ref options @ ..] => {
            rocks::sheet(scene, seed.parse()?, options)?.save(output)?
        }
        ["walls", scene, first, last, ref settings @ ..] => {
            walls::print(scene, first.parse()?..=last.parse()?, settings)?
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}
