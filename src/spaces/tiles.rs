//! The sliding-tile puzzle.

use std::fmt;

use super::direction::Direction;
use super::input::InputError;
use super::nibbles;
use super::packed::packed_by_rank;
use crate::rank::Permutations;
use crate::space::{Ranked, SearchSpace, Successors, Undirected};

/// The low bit of each nibble.
const EACH_CELL: u64 = 0x1111_1111_1111_1111;

/// Slide tiles into the blank until they read 0 1 2 …, where 0 is the blank. The action is the
/// direction in which the blank moves. Only the solvable half of the boards belongs to the space.
#[derive(Clone, PartialEq, Eq)]
pub struct Tiles {
    rows: usize,
    columns: usize,
    /// The order of the tiles but for the last two, which parity decides.
    orders: Permutations,
    /// For each cell, its neighbours, each with the bit at which its nibble starts.
    neighbours: Vec<Vec<(Direction, u32)>>,
    /// For each pair of cells, and each pair of tiles on them, their distance from their goal cells.
    distances: Box<[[u8; 256]; 8]>,
}

/// A solvable board of [`Tiles`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileBoard(u64);

impl TileBoard {
    /// Where the blank's nibble starts.
    #[inline]
    fn blank_shift(self) -> u32 {
        // Only a nibble of 0 borrows into its own top bit.
        (self.0.wrapping_sub(EACH_CELL) & !self.0 & EACH_CELL << 3).trailing_zeros() & 60
    }
}

impl Tiles {
    /// The puzzle of this size.
    ///
    /// # Errors
    /// Unless each side is at least 2, and there are at most 16 cells.
    pub fn new(rows: usize, columns: usize) -> Result<Self, InputError> {
        let cells = rows.saturating_mul(columns);
        let orders = (rows.min(columns) >= 2 && cells <= 16)
            .then(|| Permutations::partial(cells - 1, cells - 3));
        let orders = orders.flatten().ok_or_else(|| {
            InputError::new(format!(
                "a {rows}x{columns} board will not do: it needs sides of 2 or more, and at most 16 cells"
            ))
        })?;
        let neighbours = |cell: usize| {
            let row = cell / columns;
            let column = cell % columns;
            let steps = [
                (Direction::Up, row > 0, cell.wrapping_sub(columns)),
                (Direction::Down, row + 1 < rows, cell + columns),
                (Direction::Left, column > 0, cell.wrapping_sub(1)),
                (Direction::Right, column + 1 < columns, cell + 1),
            ];
            steps
                .into_iter()
                .filter(|&(_, is_inside, _)| is_inside)
                .map(|(direction, _, to)| (direction, 4 * to as u32))
                .collect()
        };
        let distance = |cell: usize, tile: usize| match tile {
            0 => 0,
            _ => {
                ((cell / columns).abs_diff(tile / columns)
                    + (cell % columns).abs_diff(tile % columns)) as u8
            }
        };
        let pair = |pair| {
            std::array::from_fn(|tiles| {
                distance(2 * pair, tiles % 16) + distance(2 * pair + 1, tiles / 16)
            })
        };
        let distances = Box::new(std::array::from_fn(pair));
        Ok(Self {
            rows,
            columns,
            orders,
            neighbours: (0..cells).map(neighbours).collect(),
            distances,
        })
    }

    fn cells(&self) -> usize {
        self.neighbours.len()
    }

    /// The goal.
    pub fn solved(&self) -> TileBoard {
        TileBoard(0xFEDC_BA98_7654_3210 & nibbles::first(self.cells()))
    }

    /// The board with these tiles, row by row, or `None` if its parity makes it unsolvable.
    ///
    /// # Errors
    /// Unless each tile from 0 up occurs once.
    pub fn board(&self, tiles: &[u8]) -> Result<Option<TileBoard>, InputError> {
        let board = TileBoard(nibbles::permutation(tiles, self.cells())?);
        let order = tiles.iter().filter_map(|tile| tile.checked_sub(1));
        Ok(self
            .is_solvable(order, board.blank_shift() as usize / 4)
            .then_some(board))
    }

    /// The tiles of `board`, row by row.
    #[inline]
    pub fn tiles(&self, board: &TileBoard) -> impl Iterator<Item = u8> + use<> {
        nibbles::unpack(board.0, self.cells())
    }

    /// The Manhattan distance, an admissible heuristic: the sum of the tiles' distances from their goal
    /// cells.
    #[inline]
    pub fn manhattan(&self, board: &TileBoard) -> u32 {
        let pairs = board.0.to_le_bytes().into_iter().zip(self.distances.iter());
        pairs
            .map(|(tiles, distances)| u32::from(distances[usize::from(tiles)]))
            .sum()
    }

    /// A move up or down carries a tile past `columns - 1` others, and a move sideways past none.
    #[inline]
    fn is_solvable(&self, order: impl Iterator<Item = u8>, blank: usize) -> bool {
        let mut seen = 0u32;
        // Each earlier, greater tile flips one bit, so the ones have the inversions' parity.
        let mut passed = 0;
        for tile in order {
            passed ^= seen >> tile;
            seen |= 1 << tile;
        }
        (passed.count_ones() as usize + blank / self.columns * (self.columns - 1)).is_multiple_of(2)
    }
}

impl SearchSpace for Tiles {
    type State = TileBoard;
    type Action = Direction;

    #[inline(always)]
    fn successors(&self, &board: &TileBoard, out: &mut impl Successors<Direction, TileBoard>) {
        let blank = board.blank_shift();
        for &(direction, cell) in &self.neighbours[blank as usize / 4] {
            let tile = board.0 >> cell & 15;
            // The blank is 0, so one XOR lifts the tile and another puts it down.
            out.push(direction, TileBoard(board.0 ^ tile << cell ^ tile << blank));
        }
    }

    #[inline]
    fn is_goal(&self, board: &TileBoard) -> bool {
        *board == self.solved()
    }
}

impl Undirected for Tiles {}

// The blank is the low digit, so that a move sideways leads to the next rank.
impl Ranked for Tiles {
    fn rank_count(&self) -> u64 {
        self.orders.count() * self.cells() as u64
    }

    #[inline(always)]
    fn rank(&self, &board: &TileBoard) -> u64 {
        let blank = board.blank_shift();
        let before = (1 << blank) - 1;
        // The tiles after the blank move down over it, and all are renumbered from 0.
        let order = (board.0 & before | board.0 >> 4 & !before).wrapping_sub(EACH_CELL);
        self.orders.rank(nibbles::unpack(order, 16)) * self.cells() as u64 + u64::from(blank / 4)
    }

    #[inline]
    fn unrank(&self, rank: u64) -> TileBoard {
        let cells = self.cells();
        let mut unused = (1u32 << (cells - 1)) - 1;
        let order = rank / cells as u64;
        let blank = (rank % cells as u64) as usize;
        let mut most = 0;
        for (at, tile) in self.orders.unrank(order).enumerate() {
            unused ^= 1 << tile;
            most |= u64::from(tile) << (4 * at);
        }
        // Two tiles are left, and only one of their two orders can be solved.
        let ending = |a: u32, b: u32| most | u64::from(a | b << 4) << (4 * (cells - 3));
        let low = unused.trailing_zeros();
        let high = unused.ilog2();
        let is_ascending = self.is_solvable(nibbles::unpack(ending(low, high), cells - 1), blank);
        let order = if is_ascending {
            ending(low, high)
        } else {
            ending(high, low)
        };
        // The tiles are renumbered from 1, and those after the blank move up to make room for it.
        let order = order + (EACH_CELL & nibbles::first(cells - 1));
        let before = (1 << (4 * blank)) - 1;
        TileBoard(order & before | (order & !before) << 4)
    }

    fn every_rank_is_a_state(&self) -> bool {
        true
    }
}

packed_by_rank!(Tiles, u64, |tiles| format!(
    "tiles {}x{}",
    tiles.rows, tiles.columns
));

impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tiles({}x{})", self.rows, self.columns)
    }
}

impl fmt::Debug for TileBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TileBoard({:?})", nibbles::list(self.0))
    }
}
