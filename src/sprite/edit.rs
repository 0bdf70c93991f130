//! Edits of a map, on a selection.

use super::NEUTRAL;
use crate::formats::sheet::{Cell, FACINGS, Sheet};
use crate::{Error, Result};

const EAST: usize = 2;
const WEST: usize = 3;

/// The same rectangle in each frame of one direction, or of all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Selection {
    pub facing: Option<usize>,
    /// X, Y, width and height; `None` is the whole frame.
    pub rect: Option<[u32; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    /// Moves the displaced picture right and down: each pixel shows what the one behind it showed.
    Nudge([i32; 2]),
    /// Mirrors the selection along an axis (0 is x), and turns its offsets round with it.
    Flip {
        axis: usize,
    },
    /// Only turns the offsets round, for pixels that another program has mirrored.
    Negate {
        axis: usize,
    },
    /// Makes the west frames the mirror image of the east ones.
    WestFromEast,
    Cut,
    Restore,
}

/// The edited map, and how many pixels changed. `mark` makes those blue, which the game ignores.
pub fn edit(map: &Sheet, selection: Selection, edit: Edit, mark: bool) -> Result<(Sheet, usize)> {
    let [left, top, width, height] = checked_rect(map, selection)?;
    let facing = if edit == Edit::WestFromEast { Some(WEST) } else { selection.facing };
    if let Some(facing) = facing.filter(|&facing| facing >= map.direction_count()) {
        let has = FACINGS[..map.direction_count()].join(", ");
        return Err(Error::Invalid(format!(
            "the map has no {} frame, only {has}",
            FACINGS[facing]
        )));
    }

    let (mut result, mut changed) = (map.clone(), 0);
    for cell in map.cells().filter(|cell| facing.is_none_or(|facing| cell.direction == facing)) {
        for [x, y] in (top..top + height).flat_map(|y| (left..left + width).map(move |x| [x, y])) {
            let old = map.get(cell, [x, y]);
            let mirrored = [[2 * left + width - 1 - x, y], [x, 2 * top + height - 1 - y]];
            let new = match edit {
                Edit::Nudge(by) => with_offsets(behind(map, cell, [x, y], by), |axis, offset| {
                    offset.saturating_sub(by[axis])
                }),
                Edit::Flip { axis } => negated(map.get(cell, mirrored[axis]), axis),
                Edit::Negate { axis } => negated(old, axis),
                Edit::WestFromEast => negated(
                    map.get(map.cell_at(EAST, cell.start_s), [map.frame_size()[0] - 1 - x, y]),
                    0,
                ),
                Edit::Cut => Some([old[0], old[1], old[2], 0]),
                // Most tools store a cut pixel as zeros, which would read from 128 pixels away.
                Edit::Restore if old[3] == 0 && old[..2] == [0, 0] => Some(NEUTRAL),
                Edit::Restore => Some([old[0], old[1], old[2], 255]),
            };
            // Blue belongs to the artist, and stays where it is.
            let [red, green, _, alpha] = new.ok_or_else(|| out_of_range(cell, [x, y]))?;
            if [red, green, old[2], alpha] != old {
                result.set(cell, [x, y], [red, green, if mark { 255 } else { old[2] }, alpha]);
                changed += 1;
            }
        }
    }
    Ok((result, changed))
}

/// The pixel whose picture a nudge brings here. Outside the frame there is nothing to bring, and a
/// neutral one then reads outside it too.
fn behind(map: &Sheet, cell: Cell, at: [u32; 2], by: [i32; 2]) -> [u8; 4] {
    let from = |axis: usize| {
        at[axis].checked_sub_signed(by[axis]).filter(|&from| from < map.frame_size()[axis])
    };
    from(0).zip(from(1)).map_or(NEUTRAL, |from| map.get(cell, from.into()))
}

fn checked_rect(map: &Sheet, selection: Selection) -> Result<[u32; 4]> {
    let [across, down] = map.frame_size();
    let rect @ [x, y, width, height] = selection.rect.unwrap_or([0, 0, across, down]);
    if width == 0
        || height == 0
        || x.saturating_add(width) > across
        || y.saturating_add(height) > down
    {
        return Err(Error::Invalid(format!(
            "the rectangle {x},{y},{width},{height} is empty or leaves the {across}x{down} frame"
        )));
    }
    Ok(rect)
}

/// `None` if an offset no longer fits in a byte. A pixel that was cut to zeros has no offsets.
fn with_offsets(pixel: [u8; 4], change: impl Fn(usize, i32) -> i32) -> Option<[u8; 4]> {
    let channel = |axis: usize| {
        u8::try_from(change(axis, i32::from(pixel[axis]) - 128).saturating_add(128)).ok()
    };
    let changed = channel(0).zip(channel(1)).map(|(red, green)| [red, green, pixel[2], pixel[3]]);
    match pixel {
        [0, 0, _, 0] => Some(pixel),
        [.., 0] => changed.or(Some(pixel)),
        _ => changed,
    }
}

fn negated(pixel: [u8; 4], along: usize) -> Option<[u8; 4]> {
    with_offsets(pixel, |axis, offset| if axis == along { -offset } else { offset })
}

fn out_of_range(cell: Cell, [x, y]: [u32; 2]) -> Error {
    let facing = FACINGS[cell.direction];
    Error::Invalid(format!(
        "{facing} pixel {x},{y} would leave the range 0 to 255; nothing was changed"
    ))
}
