//! Dijkstra sorts four kinds of amphipod into their rooms off a hallway. Their
//! steps cost 1, 10, 100 and 1,000. A state is a struct of 20 bytes.

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

const EMPTY: u8 = u8::MAX;
const STEP_COSTS: [u32; 4] = [1, 10, 100, 1000];
const HALL: usize = 12;
/// Nobody stops in front of a room.
const STOPS: [usize; 8] = [0, 1, 3, 5, 7, 9, 10, 11];
const SORTED: [[u8; 2]; 4] = [[0, 0], [1, 1], [2, 2], [3, 3]];

/// Each cell holds a kind, which is also the number of its room, or `EMPTY`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Burrow {
    hall: [u8; HALL],
    /// The cell next to the hall comes first.
    rooms: [[u8; 2]; 4],
}

fn door(room: usize) -> usize {
    2 + 2 * room
}

impl Burrow {
    fn has_no_strangers(&self, room: usize) -> bool {
        self.rooms[room]
            .iter()
            .all(|&kind| kind == EMPTY || usize::from(kind) == room)
    }

    fn is_clear(&self, from: usize, to: usize) -> bool {
        (from.min(to)..=from.max(to)).all(|at| at == from || self.hall[at] == EMPTY)
    }

    fn go_home(&self, stop: usize) -> Option<(Self, u32)> {
        let kind = self.hall[stop];
        let room = usize::from(kind);
        if kind == EMPTY || !self.has_no_strangers(room) || !self.is_clear(stop, door(room)) {
            return None;
        }
        let depth = self.rooms[room].iter().rposition(|&cell| cell == EMPTY)?;
        let mut next = *self;
        next.hall[stop] = EMPTY;
        next.rooms[room][depth] = kind;
        let steps = stop.abs_diff(door(room)) + depth + 1;
        Some((next, steps as u32 * STEP_COSTS[room]))
    }

    fn leave(&self, room: usize, stop: usize) -> Option<(Self, u32)> {
        if !self.is_clear(door(room), stop) {
            return None;
        }
        let depth = self.rooms[room].iter().position(|&cell| cell != EMPTY)?;
        let kind = self.rooms[room][depth];
        let mut next = *self;
        next.rooms[room][depth] = EMPTY;
        next.hall[stop] = kind;
        let steps = stop.abs_diff(door(room)) + depth + 1;
        Some((next, steps as u32 * STEP_COSTS[usize::from(kind)]))
    }

    fn moves(&self) -> Vec<(Self, u32)> {
        let mut moves = Vec::new();
        moves.extend(STOPS.iter().filter_map(|&stop| self.go_home(stop)));
        for room in (0..4).filter(|&room| !self.has_no_strangers(room)) {
            moves.extend(STOPS.iter().filter_map(|&stop| self.leave(room, stop)));
        }
        moves
    }
}

pub fn enter(heat: &mut Heat) {
    let start = Burrow {
        hall: [EMPTY; HALL],
        rooms: [[1, 0], [2, 3], [1, 2], [3, 0]],
    };
    enter_both!(heat, solve(start));
}

fn solve<L: Library>(start: Burrow) -> Found {
    let energy = L::dijkstra(start, Burrow::moves, |burrow| burrow.rooms == SORTED);
    Found::Total(energy.unwrap().into())
}
