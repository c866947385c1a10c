//! Ready-made spaces. They use the public API alone, so they also serve as models.

/// Makes a `Ranked` space `Packed`, with the rank as the code.
macro_rules! packed_by_rank {
    ($space:ty, $code:ty, |$this:ident| $identity:expr) => {
        impl $crate::Packed for $space {
            type Code = $code;

            fn identity(&self) -> String {
                let $this = self;
                $identity
            }

            #[inline(always)]
            fn pack(&self, state: &Self::State) -> $code {
                self.rank(state) as $code
            }

            #[inline]
            fn unpack(&self, code: $code) -> Self::State {
                self.unrank(code.into())
            }
        }
    };
}

mod direction;
mod hanoi;
mod input;
mod maze;
mod nibbles;
mod pancakes;
mod pieces;
mod tiles;

pub use direction::Direction;
pub use hanoi::{Hanoi, Towers};
pub use input::InputError;
pub use maze::{Cell, Maze, MazeGoal, Walker};
pub use pancakes::{Pancakes, Stack};
pub use pieces::{Board, Pieces, Slide};
pub use tiles::{TileBoard, Tiles};
