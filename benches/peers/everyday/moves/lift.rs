//! Take four generators and their chips to the top floor, one or two at a time.
//! A chip may share a floor with other generators only if its own is there. A
//! state is a struct of 36 bytes.

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

const PAIRS: usize = 4;
const TOP: i32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Building {
    lift: i32,
    /// The floor of each generator, and then of each chip.
    items: [i32; 2 * PAIRS],
}

impl Building {
    fn is_safe(&self) -> bool {
        let (generators, chips) = self.items.split_at(PAIRS);
        let mut pairs = chips.iter().zip(generators);
        pairs.all(|(chip, own)| chip == own || !generators.contains(chip))
    }

    fn rides(&self) -> Vec<Self> {
        let mut rides = Vec::new();
        let is_here = |&item: &usize| self.items[item] == self.lift;
        for floor in [self.lift + 1, self.lift - 1] {
            if !(0..=TOP).contains(&floor) {
                continue;
            }
            for first in (0..2 * PAIRS).filter(is_here) {
                // To take an item twice is to take it alone.
                for second in (first..2 * PAIRS).filter(is_here) {
                    let mut next = *self;
                    next.lift = floor;
                    next.items[first] = floor;
                    next.items[second] = floor;
                    if next.is_safe() {
                        rides.push(next);
                    }
                }
            }
        }
        rides
    }
}

pub fn enter(heat: &mut Heat) {
    let start = Building {
        lift: 0,
        items: [0, 0, 1, 2, 0, 0, 1, 2],
    };
    enter_both!(heat, solve(start));
}

fn solve<L: Library>(start: Building) -> Found {
    let is_done = |building: &Building| building.items == [TOP; 2 * PAIRS];
    let rides = L::shortest(start, Building::rides, is_done);
    Found::Total(rides.unwrap() as u64)
}
