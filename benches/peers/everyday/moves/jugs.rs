//! Measure an amount of water with two jugs. A state has 4 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

struct Riddle {
    sizes: (u16, u16),
    wanted: u16,
}

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let riddle = |_| {
        let sizes = (random.u16(5..20), random.u16(20..40));
        let wanted = random.u16(1..sizes.1);
        Riddle { sizes, wanted }
    };
    let riddles: Vec<_> = (0..5000).map(riddle).collect();
    enter_both!(heat, solve(&riddles));
}

fn solve<L: Library>(riddles: &[Riddle]) -> Found {
    let mut total = 0;
    for &Riddle { sizes, wanted } in riddles {
        let pourings = |&(left, right): &(u16, u16)| {
            let to_right = left.min(sizes.1 - right);
            let to_left = right.min(sizes.0 - left);
            [
                (sizes.0, right),
                (left, sizes.1),
                (0, right),
                (left, 0),
                (left - to_right, right + to_right),
                (left + to_left, right - to_left),
            ]
        };
        let is_goal = |&(left, right): &(u16, u16)| left == wanted || right == wanted;
        // Some amounts cannot be measured.
        total += L::shortest((0, 0), pourings, is_goal).unwrap_or(0);
    }
    Found::Total(total as u64)
}
