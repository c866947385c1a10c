//! A route as people tell it: from key to key.

use statesearch::Path;
use statesearch::spaces::{Cell, Direction, Maze, Walker};

/// A stretch over which the keys held stay the same.
pub struct Leg<'p> {
    pub keys_held: String,
    /// The key that is taken at its end, unless it ends at an exit.
    pub key_taken: Option<char>,
    /// From first to last, so one more than the moves.
    pub walkers: &'p [Walker],
    moves: &'p [Direction],
}

pub fn split<'p>(maze: &Maze, path: &'p Path<Walker, Direction>) -> Vec<Leg<'p>> {
    let (walkers, mut first) = (path.states(), 0);
    let stretches = walkers[..path.moves()].chunk_by(|a, b| maze.keys(a).eq(maze.keys(b)));
    let legs = stretches.map(|stretch| {
        let (from, to) = (first, first + stretch.len());
        first = to;
        let keys_held: String = maze.keys(&walkers[from]).collect();
        let key_taken = maze
            .keys(&walkers[to])
            .find(|&key| !keys_held.contains(key));
        Leg {
            keys_held,
            key_taken,
            walkers: &walkers[from..=to],
            moves: &path.actions()[from..to],
        }
    });
    legs.collect()
}

impl Leg<'_> {
    /// Such as `to key a: right 3, down 2`.
    pub fn directions(&self) -> String {
        let end = self
            .key_taken
            .map_or("the exit".into(), |key| format!("key {key}"));
        let runs: Vec<_> = self
            .moves
            .chunk_by(|a, b| a == b)
            .map(|run| format!("{} {}", run[0], run.len()))
            .collect();
        format!("to {end}: {}", runs.join(", "))
    }
}

/// The grid, with `*` on the floor that the route crosses.
pub fn on_grid(maze: &Maze, legs: &[Leg<'_>]) -> String {
    let text = maze.to_string();
    // From the end, to leave out the size line if there is one.
    let mut rows: Vec<Vec<u8>> = text
        .lines()
        .rev()
        .take(maze.size().0)
        .map(Vec::from)
        .collect();
    rows.reverse();
    for (row, column) in legs
        .iter()
        .flat_map(|leg| leg.walkers)
        .map(|walker| maze.position(walker))
    {
        if maze.cell(row, column) == Cell::Floor {
            rows[row][column] = b'*';
        }
    }
    String::from_utf8_lossy(&rows.join(&b'\n')).into()
}
