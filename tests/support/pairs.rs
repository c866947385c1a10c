//! Costs of two fields, as a graph's prices.

use statesearch::{ByField, Custom};

use crate::graph::Price;

/// No sum of minor parts comes to this, so pairs add up and compare as their units do.
pub const MAJOR: u64 = 1 << 32;

pub type Pair = Custom<(u32, u32), ByField>;

impl Price for Pair {
    fn of(units: u64) -> Self {
        Custom::by_field(((units / MAJOR) as u32, units as u32))
    }

    fn units(self) -> u64 {
        let (major, minor) = self.get();
        u64::from(major) * MAJOR + u64::from(minor)
    }
}
