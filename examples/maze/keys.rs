//! Sets of keys.

use statesearch::spaces::{Cell, Maze};

use crate::floor::places;

/// A bit for each of the keys `a` to `z`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Keys(u32);

impl Keys {
    pub fn all_in(maze: &Maze) -> Self {
        let cells = places(maze).map(|(row, column)| maze.cell(row, column));
        cells.fold(Self::default(), Self::after)
    }

    /// The keys held after a step onto `cell`.
    pub fn after(self, cell: Cell) -> Self {
        match cell {
            Cell::Key(name) => Self(self.0 | bit(name)),
            _ => self,
        }
    }

    /// Whether `cell` is as good as floor. A locked door is not, and nor is a new key.
    pub fn pass(self, cell: Cell) -> bool {
        match cell {
            Cell::Key(name) | Cell::Door(name) => self.0 & bit(name) != 0,
            _ => true,
        }
    }

    pub fn names(self) -> impl Iterator<Item = char> {
        ('a'..='z').filter(move |&name| self.0 & bit(name) != 0)
    }
}

fn bit(name: char) -> u32 {
    1 << (name as u8 - b'a')
}
