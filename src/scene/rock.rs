//! The settings of the five kinds of rock.

use super::declare::{Visitor, Walk, settings};
use crate::names::choice;

choice! {
    /// What the walls are made of. After `auto`, the order is the shaders'.
    pub enum RockType: "rock type" {
        /// By region, to suit the landforms.
        #[default]
        Auto = "auto",
        Sandstone = "sandstone",
        Limestone = "limestone",
        Basalt = "basalt",
        Granite = "granite",
        Breccia = "breccia",
    }
}

pub const ROCK_TYPES: usize = 5;

settings! {
    #[derive(Copy)]
    struct Rocks {
        /// What the walls are made of; `auto` lays all but breccia out by region, to suit the landforms.
        r#type: RockType;
        sandstone: BeddedRock;
        limestone: BeddedRock;
        basalt: BeddedRock;
        granite: MassiveRock;
        breccia: MassiveRock;
    }

    #[derive(Copy)]
    struct BeddedRock {
        /// Multiplies the thickness of its beds or flows.
        bed_thickness: f64 = 1.0, in 0.25..=4.0;
        /// The usual tilt of those, which are folded over about two kilometres.
        dip_deg: f64 = 0.0, in 0.0..=30.0;
        /// Multiplies the width of its blocks, pillars or columns.
        block_size: f64 = 1.0, in 0.25..=4.0;
        /// Chips, pockets, lichen and the notch at a waterline; 0 is fresh rock.
        weathering: f64 = 1.0, in 0.0..=2.0;
        /// Multiplies how far its ledges jut.
        undercut: f64 = 1.0, in 0.0..=2.0;
    }

    #[derive(Copy)]
    struct MassiveRock {
        /// Multiplies the size of its sheets or blocks.
        block_size: f64 = 1.0, in 0.25..=4.0;
        /// Chips, pockets, lichen and the notch at a waterline; 0 is fresh rock.
        weathering: f64 = 1.0, in 0.0..=2.0;
        /// Multiplies how far its roofs or blocks jut.
        undercut: f64 = 1.0, in 0.0..=2.0;
    }
}

impl Rocks {
    /// In the shaders' order.
    pub fn all(&self) -> [BeddedRock; ROCK_TYPES] {
        let [granite, breccia] =
            [self.granite, self.breccia].map(|MassiveRock { block_size, weathering, undercut }| {
                BeddedRock { block_size, weathering, undercut, ..BeddedRock::default() }
            });
        [self.sandstone, self.limestone, self.basalt, granite, breccia]
    }

    /// A bit for each that the planet may have.
    pub fn present(&self) -> u32 {
        match self.r#type {
            RockType::Auto => (1 << RockType::Granite as u32) - 1,
            one => 1 << (one as u32 - 1),
        }
    }
}
