//! Cross a valley between blizzards that move each minute and wrap around. A
//! state is a struct of place and time, of 12 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

const WIDTH: i32 = 120;
const HEIGHT: i32 = 25;
/// After this many minutes, all blizzards are back where they began.
const PERIOD: i32 = 600;
const ENTRANCE: (i32, i32) = (0, -1);
const EXIT: (i32, i32) = (WIDTH - 1, HEIGHT);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Expedition {
    x: i32,
    y: i32,
    minute: i32,
}

/// Where the blizzards begin, each as the arrow of its heading.
struct Valley(Vec<u8>);

impl Valley {
    fn at(&self, x: i32, y: i32) -> u8 {
        self.0[(y.rem_euclid(HEIGHT) * WIDTH + x.rem_euclid(WIDTH)) as usize]
    }

    fn is_clear(&self, &Expedition { x, y, minute }: &Expedition) -> bool {
        if !(0..WIDTH).contains(&x) || !(0..HEIGHT).contains(&y) {
            return (x, y) == ENTRANCE || (x, y) == EXIT;
        }
        self.at(x - minute, y) != b'>'
            && self.at(x + minute, y) != b'<'
            && self.at(x, y - minute) != b'v'
            && self.at(x, y + minute) != b'^'
    }
}

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let cells = (0..WIDTH * HEIGHT).map(|_| b"<<>>^^vv."[random.usize(..9)]);
    let valley = Valley(cells.collect());
    enter_both!(heat, solve(&valley));
}

fn solve<L: Library>(valley: &Valley) -> Found {
    let steps = |&from: &Expedition| {
        [(1, 0), (0, 1), (0, 0), (-1, 0), (0, -1)]
            .into_iter()
            .map(move |(dx, dy)| Expedition {
                x: from.x + dx,
                y: from.y + dy,
                minute: (from.minute + 1) % PERIOD,
            })
            .filter(|next| valley.is_clear(next))
    };
    let (x, y) = ENTRANCE;
    let start = Expedition { x, y, minute: 0 };
    let minutes = L::shortest(start, steps, |at| (at.x, at.y) == EXIT);
    Found::Total(minutes.unwrap() as u64)
}
