//! Climb a height map, at most one level up with each step. A state has 16
//! bytes, and successors come in a `Vec`.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

const ROWS: usize = 41;
const COLUMNS: usize = 160;

type Heights = Vec<Vec<u8>>;

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let hills: Vec<_> = (0..30).map(|_| hill(&mut random)).collect();
    enter_both!(heat, solve(&hills));
}

/// A slope that rises to the right, with crags on a fifth of it.
fn hill(random: &mut Rng) -> Heights {
    let mut height = |column: usize| {
        let crag = if random.u8(..5) == 0 {
            random.u8(1..5)
        } else {
            0
        };
        (column * 26 / COLUMNS) as u8 + crag
    };
    (0..ROWS)
        .map(|_| (0..COLUMNS).map(&mut height).collect())
        .collect()
}

fn solve<L: Library>(hills: &[Heights]) -> Found {
    let mut total = 0;
    for heights in hills {
        let steps = |&(row, column): &(usize, usize)| {
            let mut steps = Vec::with_capacity(4);
            for (down, right) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
                let to = (
                    row.wrapping_add_signed(down),
                    column.wrapping_add_signed(right),
                );
                let height = heights.get(to.0).and_then(|line| line.get(to.1));
                if height.is_some_and(|&height| height <= heights[row][column] + 1) {
                    steps.push(to);
                }
            }
            steps
        };
        let is_top = |&(_, column): &(usize, usize)| column == COLUMNS - 1;
        total += L::shortest((ROWS / 2, 0), steps, is_top).unwrap_or(0);
    }
    Found::Total(total as u64)
}
