//! The two goals in common use. One solver serves both.

use clap::ValueEnum;
use statesearch::spaces::{InputError, TileBoard, Tiles};

#[derive(Clone, Copy, ValueEnum)]
pub enum Goal {
    /// 0 1 2 3 and so on, as in research papers
    BlankFirst,
    /// 1 2 3 and so on, and then 0, as in textbooks
    BlankLast,
}

impl Goal {
    /// The board that is as far from `0 1 2 …` as `puzzle` is from this goal, if it can get there.
    pub fn board(self, tiles: &Tiles, puzzle: &[u8]) -> Result<Option<TileBoard>, InputError> {
        match self {
            Self::BlankFirst => tiles.board(puzzle),
            Self::BlankLast => {
                // Turning a board upside down and numbering its tiles from the other end keeps
                // all of its moves, and takes one goal to the other.
                let cells = puzzle.len() as u8;
                let turned = puzzle.iter().rev().map(|tile| (cells - tile) % cells);
                tiles.board(&turned.collect::<Vec<_>>())
            }
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::BlankFirst => Self::BlankLast,
            Self::BlankLast => Self::BlankFirst,
        }
    }

    pub fn flag(self) -> &'static str {
        match self {
            Self::BlankFirst => "--goal blank-first",
            Self::BlankLast => "--goal blank-last",
        }
    }
}
