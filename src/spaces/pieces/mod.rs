//! Pieces on a 5×5 board that must become connected.

mod text;

use super::direction::Direction;
use super::packed::packed_by_rank;
use crate::rank::Subsets;
use crate::space::{Ranked, SearchSpace, Successors, Symmetric, Undirected};

const SIDE: usize = 5;
const ALL_CELLS: u32 = (1 << 25) - 1;
const FIRST_COLUMN: u32 = 0b00001_00001_00001_00001_00001;
const LAST_COLUMN: u32 = FIRST_COLUMN << 4;

/// Slide pieces, one step into an empty cell at a time, until they form one group joined by sides.
///
/// It parses from and prints as its starting [`Board`].
///
/// ```
/// use statesearch::Bfs;
/// use statesearch::spaces::Pieces;
///
/// let pieces: Pieces = "*...*\n.....\n.....\n.....\n*...*".parse()?;
/// assert_eq!(Bfs::new(&pieces).dense().start(pieces.start()).distance()?, Some(12));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Pieces {
    start: Board,
    placings: Subsets,
}

/// Which of 5×5 cells hold a piece. As text it is five rows of five cells, `*` a piece and `.` empty.
/// White space is ignored, and so is a title with neither of those characters.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board(u32);

/// A move of [`Pieces`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Slide {
    /// The row and column that the piece leaves, counted from 0.
    pub from: (usize, usize),
    /// Where it goes.
    pub direction: Direction,
}

impl Board {
    /// The board with pieces at these rows and columns. `None` if one is not from 0 to 4.
    pub fn from_cells(cells: impl IntoIterator<Item = (usize, usize)>) -> Option<Self> {
        cells.into_iter().try_fold(Self(0), |board, (row, column)| {
            Some(Self(board.0 | Self::bit(row, column)?))
        })
    }

    fn bit(row: usize, column: usize) -> Option<u32> {
        (row < SIDE && column < SIDE).then(|| 1 << (row * SIDE + column))
    }

    /// Whether a piece is at this row and column, counted from 0.
    pub fn has(&self, row: usize, column: usize) -> bool {
        Self::bit(row, column).is_some_and(|bit| self.0 & bit != 0)
    }

    /// Whether a flood from one piece, through its neighbours, covers them all.
    #[inline]
    fn is_connected(self) -> bool {
        // A number and its negation share only their lowest one.
        let mut group = self.0 & self.0.wrapping_neg();
        loop {
            let vertical = group >> SIDE | group << SIDE;
            let horizontal = (group & !FIRST_COLUMN) >> 1 | (group & !LAST_COLUMN) << 1;
            let grown = (group | vertical | horizontal) & self.0;
            if grown == group {
                return group == self.0;
            }
            group = grown;
        }
    }
}

impl Pieces {
    /// The puzzle that starts from `start`. Its ranks cover the boards with as many pieces.
    pub fn new(start: Board) -> Self {
        let placings = Subsets::new(SIDE * SIDE, start.0.count_ones() as usize);
        Self {
            start,
            placings: placings.expect("a board has no more pieces than cells"),
        }
    }

    /// The starting board.
    pub fn start(&self) -> Board {
        self.start
    }
}

/// The two cells of each pair in `successors`.
static BOTH_CELLS: [u32; 64] = {
    let mut both = [0; 64];
    let mut cell = 0;
    while cell < SIDE * SIDE {
        both[cell] = 0b11 << cell;
        both[32 + cell] = (1 | 1 << SIDE) << cell;
        cell += 1;
    }
    both
};

impl SearchSpace for Pieces {
    type State = Board;
    type Action = Slide;

    #[inline(always)]
    fn successors(&self, &Board(board): &Board, out: &mut impl Successors<Slide, Board>) {
        // A move swaps two neighbours of which one is a piece. Each pair is a bit at its first cell: those
        // side by side in the low half of a word and the others in the high half, so one loop does all.
        let beside = (board ^ board >> 1) & !LAST_COLUMN;
        let above = (board ^ board >> SIDE) & ALL_CELLS >> SIDE;
        let mut pairs = u64::from(beside) | u64::from(above) << 32;
        while pairs != 0 {
            let at = pairs.trailing_zeros() as usize;
            let (first, stride) = if at < 32 { (at, 1) } else { (at - 32, SIDE) };
            let (from, direction) = match (board >> first & 1 == 1, stride) {
                (true, 1) => (first, Direction::Right),
                (true, _) => (first, Direction::Down),
                (false, 1) => (first + 1, Direction::Left),
                (false, _) => (first + SIDE, Direction::Up),
            };
            let from = (from / SIDE, from % SIDE);
            out.push(Slide { from, direction }, Board(board ^ BOTH_CELLS[at]));
            // This clears the lowest one, which is the pair just done.
            pairs &= pairs - 1;
        }
    }

    #[inline]
    fn is_goal(&self, board: &Board) -> bool {
        board.is_connected()
    }
}

impl Undirected for Pieces {}

impl Ranked for Pieces {
    fn rank_count(&self) -> u64 {
        self.placings.count()
    }

    #[inline]
    fn rank(&self, board: &Board) -> u64 {
        self.placings.rank(board.0.into())
    }

    fn unrank(&self, rank: u64) -> Board {
        Board(self.placings.unrank(rank) as u32)
    }

    fn every_rank_is_a_state(&self) -> bool {
        true
    }
}

packed_by_rank!(Pieces, u32, |pieces| format!(
    "{} pieces on 5x5",
    pieces.start.0.count_ones()
));

/// For each row and its pieces, where they land under each of the square's 8 symmetries.
static IMAGES: [[[u32; 8]; 32]; SIDE] = {
    let mut images = [[[0; 8]; 32]; SIDE];
    // One counter runs through all four indices, since a constant cannot use `for`.
    let mut at = 0;
    while at < SIDE * 32 * 8 * SIDE {
        let row = at / (32 * 8 * SIDE);
        let pieces = at / (8 * SIDE) % 32;
        let symmetry = at / SIDE % 8;
        let column = at % SIDE;
        // A symmetry's three bits mirror the rows, mirror the columns, and swap the two.
        let down = if symmetry & 1 == 0 { row } else { 4 - row };
        let across = if symmetry & 2 == 0 {
            column
        } else {
            4 - column
        };
        let cell = if symmetry & 4 == 0 {
            down * SIDE + across
        } else {
            across * SIDE + down
        };
        images[row][pieces][symmetry] |= (pieces as u32 >> column & 1) << cell;
        at += 1;
    }
    images
};

impl Symmetric for Pieces {
    #[inline]
    fn canonical(&self, board: &Board) -> Board {
        // The 8 images are built side by side, a row at a time, and the least stands for them all.
        let rows = (0..SIDE).map(|row| &IMAGES[row][(board.0 >> (row * SIDE) & 31) as usize]);
        let images = rows.fold([0; 8], |images, row| {
            std::array::from_fn(|at| images[at] | row[at])
        });
        Board(images.into_iter().fold(u32::MAX, u32::min))
    }
}
