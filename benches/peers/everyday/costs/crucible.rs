//! Dijkstra for a cart that must turn after three steps straight on, across a
//! 141×141 map. A state is a struct of 20 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::everyday::map::{Place, Terrain};
use crate::harness::{Found, Heat};

const LONGEST_RUN: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cart {
    place: Place,
    heading: (i32, i32),
    run: u8,
}

pub fn enter(heat: &mut Heat) {
    let city = Terrain::random(141, &mut Rng::with_seed(1));
    enter_both!(heat, solve(&city));
}

fn solve<L: Library>(city: &Terrain) -> Found {
    let moves = |cart: &Cart| {
        let (x, y) = cart.place;
        let (dx, dy) = cart.heading;
        [((dx, dy), cart.run + 1), ((dy, -dx), 1), ((-dy, dx), 1)]
            .into_iter()
            .filter(|&(_, run)| run <= LONGEST_RUN)
            .filter_map(move |(heading, run)| {
                let place = (x + heading.0, y + heading.1);
                Some((
                    Cart {
                        place,
                        heading,
                        run,
                    },
                    city.cost(place)?,
                ))
            })
    };
    let start = Cart {
        place: (0, 0),
        heading: (1, 0),
        run: 0,
    };
    let loss = L::dijkstra(start, moves, |cart| cart.place == city.far_corner());
    Found::Total(loss.unwrap().into())
}
