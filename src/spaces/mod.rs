//! Ready-made spaces. They use the public API alone, so they also serve as models.

mod direction;
mod hanoi;
mod input;
mod maze;
mod nibbles;
mod packed;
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
