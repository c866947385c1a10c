//! Dijkstra through a maze where a step costs 1 and a turn 1,000. A state is a
//! place and a heading, of 16 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::everyday::map::{Map, Place};
use crate::harness::{Found, Heat};

pub type Pose = (Place, (i32, i32));

pub const EAST: (i32, i32) = (1, 0);

pub fn enter(heat: &mut Heat) {
    let (maze, trips) = maze_and_trips();
    enter_both!(heat, solve(&maze, &trips));
}

pub fn maze_and_trips() -> (Map, Vec<(Place, Place)>) {
    let mut random = Rng::with_seed(1);
    let maze = Map::random(141, 30, &mut random);
    let trips = maze.trips(6, 141, &mut random);
    (maze, trips)
}

#[inline]
pub fn moves(maze: &Map, ((x, y), (dx, dy)): Pose) -> impl Iterator<Item = (Pose, u32)> {
    let ahead = (x + dx, y + dy);
    let step = maze.is_open(ahead).then_some(((ahead, (dx, dy)), 1));
    let left = (((x, y), (dy, -dx)), 1000);
    let right = (((x, y), (-dy, dx)), 1000);
    step.into_iter().chain([left, right])
}

fn solve<L: Library>(maze: &Map, trips: &[(Place, Place)]) -> Found {
    let moves = |&pose: &Pose| moves(maze, pose);
    let mut total = 0;
    for &(from, to) in trips {
        total += L::dijkstra((from, EAST), moves, |&(at, _)| at == to).unwrap();
    }
    Found::Total(total.into())
}
