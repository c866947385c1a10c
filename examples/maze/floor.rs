//! The cells of a maze as a space, with no keys in the state.

use statesearch::spaces::{Cell, Direction, Maze};
use statesearch::{Bfs, Limits, Ranked, SearchSpace, Successors};

use crate::common::Store;

/// A row and a column.
pub type Place = (usize, usize);

/// A walk may step onto any cell but a wall. It goes on only from those that `passes` accepts.
pub struct Floor<'m, F> {
    pub maze: &'m Maze,
    pub passes: F,
}

impl<F: Fn(Place) -> bool> Floor<'_, F> {
    pub fn engine(self, store: Store, limits: Limits) -> Bfs<Self> {
        let bfs = Bfs::new(self).limits(limits);
        match store {
            Store::Hashed => bfs,
            Store::Dense => bfs.dense(),
        }
    }
}

impl<F: Fn(Place) -> bool> SearchSpace for Floor<'_, F> {
    type State = Place;
    type Action = Direction;

    fn successors(&self, &(row, column): &Place, out: &mut impl Successors<Direction, Place>) {
        if !(self.passes)((row, column)) {
            return;
        }
        // A step off the top or the left wraps round, and all outside the maze is wall.
        for (direction, next) in [
            (Direction::Up, (row.wrapping_sub(1), column)),
            (Direction::Down, (row + 1, column)),
            (Direction::Left, (row, column.wrapping_sub(1))),
            (Direction::Right, (row, column + 1)),
        ] {
            if self.maze.cell(next.0, next.1) != Cell::Wall {
                out.push(direction, next);
            }
        }
    }

    /// Each query brings its own target.
    fn is_goal(&self, _: &Place) -> bool {
        false
    }
}

impl<F: Fn(Place) -> bool> Ranked for Floor<'_, F> {
    fn rank_count(&self) -> u64 {
        let (rows, columns) = self.maze.size();
        (rows * columns) as u64
    }

    fn rank(&self, &(row, column): &Place) -> u64 {
        let (_, columns) = self.maze.size();
        (row * columns + column) as u64
    }

    fn unrank(&self, rank: u64) -> Place {
        let (_, columns) = self.maze.size();
        (rank as usize / columns, rank as usize % columns)
    }
}

/// Every place, row by row.
pub fn places(maze: &Maze) -> impl Iterator<Item = Place> + use<> {
    let (rows, columns) = maze.size();
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}
