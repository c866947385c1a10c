//! Klotski, which takes 116 single steps. Successors are costly, since they
//! test every block against the others and sort them. A state has 40 bytes.

use crate::everyday::floor;
use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Block {
    width: i8,
    height: i8,
    x: i8,
    y: i8,
}

/// The blocks are sorted, so that those of one shape are not told apart.
type Board = [Block; 10];

impl Block {
    fn new((width, height): (i8, i8), x: i8, y: i8) -> Self {
        Self {
            width,
            height,
            x,
            y,
        }
    }

    fn is_on_board(&self) -> bool {
        self.x >= 0 && self.y >= 0 && self.x + self.width <= 4 && self.y + self.height <= 5
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.x < other.x + other.width
            && other.x < self.x + self.width
            && self.y < other.y + other.height
            && other.y < self.y + self.height
    }
}

const SMALL: (i8, i8) = (1, 1);
const TALL: (i8, i8) = (1, 2);
const WIDE: (i8, i8) = (2, 1);
const LARGE: (i8, i8) = (2, 2);

pub fn enter(heat: &mut Heat) {
    let mut start = [
        Block::new(TALL, 0, 0),
        Block::new(LARGE, 1, 0),
        Block::new(TALL, 3, 0),
        Block::new(TALL, 0, 2),
        Block::new(WIDE, 1, 2),
        Block::new(TALL, 3, 2),
        Block::new(SMALL, 1, 3),
        Block::new(SMALL, 2, 3),
        Block::new(SMALL, 0, 4),
        Block::new(SMALL, 3, 4),
    ];
    start.sort_unstable();
    enter_both!(heat, solve(start));
    floor::enter(heat, [(start, is_solved)], slides);
}

/// The large block sorts last.
fn is_solved(board: &Board) -> bool {
    board[9] == Block::new(LARGE, 1, 3)
}

// One copy of the machine code serves all contestants, since it sets the time.
#[inline(never)]
fn slides(board: &Board) -> Vec<Board> {
    let mut slides = Vec::new();
    for (at, block) in board.iter().enumerate() {
        for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            let mut moved = *block;
            moved.x += dx;
            moved.y += dy;
            let mut others = board.iter().filter(|&other| other != block);
            if moved.is_on_board() && !others.any(|other| moved.overlaps(other)) {
                let mut next = *board;
                next[at] = moved;
                next.sort_unstable();
                slides.push(next);
            }
        }
    }
    slides
}

fn solve<L: Library>(start: Board) -> Found {
    Found::Total(L::shortest(start, slides, is_solved).unwrap() as u64)
}
