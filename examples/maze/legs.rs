//! A route as people tell it: from key to key.

use statesearch::Path;
use statesearch::spaces::{Cell, Direction, Maze, Walker};

use crate::floor::Place;

pub struct Route {
    pub moves: usize,
    /// Empty unless the route is to be shown.
    pub legs: Vec<Leg>,
}

/// A stretch over which the keys held stay the same.
pub struct Leg {
    /// Who walks it, counted from 1, if there are several robots.
    pub robot: Option<usize>,
    pub keys_held: String,
    /// The key that is taken at its end, unless it ends at an exit.
    pub key_taken: Option<char>,
    /// From first to last, so one more than the moves.
    pub places: Vec<Place>,
    pub moves: Vec<Direction>,
}

pub fn split(maze: &Maze, path: &Path<Walker, Direction>) -> Vec<Leg> {
    let walkers = path.states();
    let mut legs = Vec::new();
    let mut from = 0;
    for stretch in walkers[..path.moves()].chunk_by(|a, b| maze.keys(a).eq(maze.keys(b))) {
        let to = from + stretch.len();
        let keys_held: String = maze.keys(&walkers[from]).collect();
        let key_taken = maze
            .keys(&walkers[to])
            .find(|&key| !keys_held.contains(key));
        let places = walkers[from..=to].iter().map(|at| maze.position(at));
        legs.push(Leg {
            robot: None,
            keys_held,
            key_taken,
            places: places.collect(),
            moves: path.actions()[from..to].to_vec(),
        });
        from = to;
    }
    legs
}

impl Leg {
    /// Such as `to key a: right 3, down 2`.
    pub fn directions(&self) -> String {
        let who = self
            .robot
            .map_or(String::new(), |robot| format!("robot {robot} "));
        let end = self
            .key_taken
            .map_or("the exit".into(), |key| format!("key {key}"));
        let runs: Vec<_> = self
            .moves
            .chunk_by(|a, b| a == b)
            .map(|run| format!("{} {}", run[0], run.len()))
            .collect();
        format!("{who}to {end}: {}", runs.join(", "))
    }
}

/// The grid, with `*` on the floor that the route crosses.
pub fn on_grid(maze: &Maze, robots: &[Place], legs: &[Leg]) -> String {
    let text = maze.to_string();
    // From the end, to leave out the size line if there is one.
    let mut rows: Vec<Vec<u8>> = text
        .lines()
        .rev()
        .take(maze.size().0)
        .map(Vec::from)
        .collect();
    rows.reverse();
    for &(row, column) in legs.iter().flat_map(|leg| &leg.places) {
        if maze.cell(row, column) == Cell::Floor {
            rows[row][column] = b'*';
        }
    }
    for &(row, column) in robots {
        rows[row][column] = b'@';
    }
    String::from_utf8_lossy(&rows.join(&b'\n')).into()
}
