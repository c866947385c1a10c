//! The eight corners of Rubik's cube, turned by table.
//!
//! A corner's place has a bit for each axis. A turn is numbered `3 * face + quarters - 1`, and a
//! face `2 * axis + side`.

use statesearch::rank::{MixedRadix, Permutations};
use statesearch::{Pruned, Ranked, SearchSpace, Successors, Undirected};

const TURNS: usize = 18;
const TWISTS: u64 = 2187;

/// Half of a position as a number, and what each turn makes of it. 0 is solved.
pub struct Part(Vec<[u16; TURNS]>);

pub struct Corners {
    /// Which corner is in each place.
    pub orders: Part,
    /// How the corner in each place is twisted. The first seven decide the last.
    pub twists: Part,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub order: u16,
    pub twist: u16,
}

/// Where a quarter turn of `face` takes the corner in `place`, and how that is twisted afterwards.
fn quarter_turn(face: usize, place: usize, twist: u64) -> (usize, u64) {
    let axis = face / 2;
    let bit = |axis: usize| place >> axis & 1;
    if bit(axis) != face % 2 {
        return (place, twist);
    }
    let second = (axis + 1) % 3;
    let third = (axis + 2) % 3;
    let to = bit(axis) << axis | bit(third) << second | (1 - bit(second)) << third;
    // A twist names the axis along which a chosen sticker faces. Neighbouring places are mirror
    // images, and count the axes in opposite directions, so that twists always add up to 0.
    let mirrored = |place: usize, count: u64| match place.count_ones() % 2 {
        0 => count,
        _ => (3 - count) % 3,
    };
    // The turn keeps its own axis, and swaps the other two.
    let facing = (2 * axis as u64 + 3 - mirrored(place, twist)) % 3;
    (to, mirrored(to, facing))
}

impl Part {
    fn new(count: u64, quarter_turn: impl Fn(usize, u64) -> u64) -> Self {
        let row = |number| {
            let mut row = [0; TURNS];
            for (face, turns) in row.chunks_mut(3).enumerate() {
                let mut turned = number;
                for turn in turns {
                    turned = quarter_turn(face, turned);
                    *turn = turned as u16;
                }
            }
            row
        };
        Self((0..count).map(row).collect())
    }
}

impl Corners {
    pub fn new() -> Self {
        let orders = Permutations::new(8).unwrap();
        let turn_order = |face, order| {
            let mut turned = [0; 8];
            for (place, corner) in orders.unrank(order).enumerate() {
                turned[quarter_turn(face, place, 0).0] = corner;
            }
            orders.rank(turned)
        };
        let twists = MixedRadix::new([3; 7]).unwrap();
        let turn_twist = |face, twist| {
            let seven = twists.unrank(twist);
            let last = 2 * seven.iter().sum::<u64>() % 3;
            let mut turned = [0; 8];
            for (place, twist) in seven.into_iter().chain([last]).enumerate() {
                let (to, twist) = quarter_turn(face, place, twist);
                turned[to] = twist;
            }
            twists.rank(*turned.first_chunk().unwrap())
        };
        Self {
            orders: Part::new(orders.count(), turn_order),
            twists: Part::new(TWISTS, turn_twist),
        }
    }
}

impl SearchSpace for Corners {
    type State = Position;
    type Action = u32;

    #[inline(always)]
    fn successors(&self, position: &Position, out: &mut impl Successors<u32, Position>) {
        let orders = &self.orders.0[usize::from(position.order)];
        let twists = &self.twists.0[usize::from(position.twist)];
        for turn in 0..TURNS {
            let next = Position {
                order: orders[turn],
                twist: twists[turn],
            };
            out.push(turn as u32, next);
        }
    }

    fn is_goal(&self, position: &Position) -> bool {
        *position == Position::default()
    }
}

impl Undirected for Corners {}

impl Ranked for Corners {
    fn rank_count(&self) -> u64 {
        self.orders.rank_count() * TWISTS
    }

    #[inline(always)]
    fn rank(&self, position: &Position) -> u64 {
        u64::from(position.order) * TWISTS + u64::from(position.twist)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Position {
        Position {
            order: (rank / TWISTS) as u16,
            twist: (rank % TWISTS) as u16,
        }
    }

    fn every_rank_is_a_state(&self) -> bool {
        true
    }
}

// Two turns of one face are a single turn, and opposite faces can go in either order.
impl Pruned for Corners {
    fn move_number(&self, turn: &u32) -> u32 {
        turn / 3
    }

    fn may_follow(&self, last_face: u32, face: u32) -> bool {
        face / 2 != last_face / 2 || face > last_face
    }
}

impl SearchSpace for Part {
    type State = u16;
    type Action = ();

    fn successors(&self, &number: &u16, out: &mut impl Successors<(), u16>) {
        for next in self.0[usize::from(number)] {
            out.push((), next);
        }
    }

    fn is_goal(&self, &number: &u16) -> bool {
        number == 0
    }
}

impl Undirected for Part {}

impl Ranked for Part {
    fn rank_count(&self) -> u64 {
        self.0.len() as u64
    }

    fn rank(&self, &number: &u16) -> u64 {
        number.into()
    }

    fn unrank(&self, rank: u64) -> u16 {
        rank as u16
    }
}
