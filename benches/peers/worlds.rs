//! The spaces of the benchmarks, each with its start.

use std::f64::consts::SQRT_2;

use statesearch::spaces::{
    Board, Cell, Hanoi, Maze, MazeGoal, Pancakes, Pieces, Stack, TileBoard, Tiles, Towers, Walker,
};
use statesearch::{Ranked, SearchSpace, Successors, Weighted};

pub fn pieces(count: usize) -> (Pieces, Board) {
    let board = Board::from_cells((0..count).map(|cell| (cell / 5, cell % 5))).unwrap();
    (Pieces::new(board), board)
}

/// A seventh of the cells are walls. Six keys and their doors lie near the start, on open floor, so
/// that every set of keys can be held.
pub fn maze(side: usize) -> (Maze, Walker) {
    let mut random = fastrand::Rng::with_seed(1);
    let cell = |row: usize, column: usize| match (row, column) {
        (0, 0) => Cell::Start,
        (2, 1..=11) if column % 2 == 1 => Cell::Key(char::from(b'a' + column as u8 / 2)),
        (5, 1..=11) if column % 2 == 1 => Cell::Door(char::from(b'a' + column as u8 / 2)),
        (7.., _) | (_, 13..) if random.u8(..7) == 0 => Cell::Wall,
        _ => Cell::Floor,
    };
    let maze = Maze::new(side, side, MazeGoal::Exit, cell).unwrap();
    let start = maze.start();
    (maze, start)
}

pub fn tiles(rows: usize, columns: usize) -> (Tiles, TileBoard) {
    let tiles = Tiles::new(rows, columns).unwrap();
    let start = tiles.solved();
    (tiles, start)
}

/// The first five of a series of random boards on which A* stores 1 to 10 million states.
pub const FIFTEEN_PUZZLES: [[u8; 16]; 5] = [
    [0, 1, 3, 13, 6, 14, 9, 4, 11, 2, 5, 15, 10, 8, 12, 7],
    [12, 14, 7, 4, 9, 6, 3, 0, 13, 10, 15, 8, 1, 5, 2, 11],
    [1, 15, 8, 4, 10, 9, 0, 5, 7, 12, 6, 11, 2, 14, 3, 13],
    [8, 1, 13, 6, 12, 15, 3, 9, 2, 10, 0, 14, 7, 11, 4, 5],
    [3, 10, 0, 9, 12, 4, 6, 2, 11, 5, 15, 13, 1, 8, 14, 7],
];

pub fn pancakes(count: usize) -> (Pancakes, Stack) {
    let pancakes = Pancakes::new(count).unwrap();
    (pancakes, pancakes.sorted())
}

pub fn hanoi(discs: usize) -> (Hanoi, Towers) {
    let hanoi = Hanoi::new(discs).unwrap();
    (hanoi, hanoi.all_on(0))
}

/// Pancakes whose stacks live on the heap.
pub struct HeapPancakes;

impl SearchSpace for HeapPancakes {
    type State = Vec<u8>;
    type Action = ();

    fn successors(&self, stack: &Vec<u8>, out: &mut impl Successors<(), Vec<u8>>) {
        let mut scratch = stack.clone();
        for count in 2..=stack.len() {
            scratch[..count]
                .iter_mut()
                .zip(stack[..count].iter().rev())
                .for_each(|(slot, &size)| *slot = size);
            out.push_ref((), &scratch);
        }
    }

    fn is_goal(&self, _: &Vec<u8>) -> bool {
        false
    }
}

/// One state after the other, up to a last.
pub struct Chain(pub u32);

impl SearchSpace for Chain {
    type State = u32;
    type Action = ();

    fn successors(&self, &n: &u32, out: &mut impl Successors<(), u32>) {
        if n + 1 < self.0 {
            out.push((), n + 1);
        }
    }

    fn is_goal(&self, _: &u32) -> bool {
        false
    }
}

/// Cells that cost 1 to 9 to enter, or 0 for a wall, inside a border of walls. A state is a cell's
/// index. With `DIAGONAL`, steps cost their length, and may not cut corners.
pub struct Grid<const DIAGONAL: bool> {
    pub stride: u32,
    pub cells: Vec<u8>,
}

impl<const DIAGONAL: bool> Grid<DIAGONAL> {
    pub fn new(side: u32, mut cell: impl FnMut(u32, u32) -> u8) -> Self {
        let (stride, inside) = (side + 2, 1..=side);
        let places = (0..stride * stride).map(|at| (at / stride, at % stride));
        let cells = places.map(|(row, column)| {
            if inside.contains(&row) && inside.contains(&column) {
                cell(row - 1, column - 1)
            } else {
                0
            }
        });
        Self {
            stride,
            cells: cells.collect(),
        }
    }

    /// Pushes the step if the cell is open, and says whether it is.
    #[inline(always)]
    fn step(&self, to: u32, is_diagonal: bool, out: &mut impl Successors<bool, u32>) -> bool {
        let is_open = self.cells[to as usize] != 0;
        if is_open {
            out.push(is_diagonal, to);
        }
        is_open
    }

    pub fn at(&self, row: u32, column: u32) -> u32 {
        (row + 1) * self.stride + column + 1
    }
}

impl<const DIAGONAL: bool> SearchSpace for Grid<DIAGONAL> {
    type State = u32;
    /// Whether the step is diagonal.
    type Action = bool;

    #[inline(always)]
    fn successors(&self, &at: &u32, out: &mut impl Successors<bool, u32>) {
        let (up, down, left, right) = (at - self.stride, at + self.stride, at - 1, at + 1);
        let open = [
            self.step(up, false, out),
            self.step(down, false, out),
            self.step(left, false, out),
            self.step(right, false, out),
        ];
        if DIAGONAL {
            _ = open[0] && open[2] && self.step(up - 1, true, out);
            _ = open[0] && open[3] && self.step(up + 1, true, out);
            _ = open[1] && open[2] && self.step(down - 1, true, out);
            _ = open[1] && open[3] && self.step(down + 1, true, out);
        }
    }

    fn is_goal(&self, _: &u32) -> bool {
        false
    }
}

impl<const DIAGONAL: bool> Ranked for Grid<DIAGONAL> {
    fn rank_count(&self) -> u64 {
        self.cells.len() as u64
    }

    fn rank(&self, &at: &u32) -> u64 {
        at.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl Weighted for Grid<false> {
    type Cost = u32;

    #[inline]
    fn cost(&self, _: &u32, _: &bool, &to: &u32) -> u32 {
        self.cells[to as usize].into()
    }
}

impl Grid<true> {
    /// The cost of the way between two cells if there were no walls.
    #[inline]
    pub fn octile(&self, from: u32, to: u32) -> f64 {
        let down = (from / self.stride).abs_diff(to / self.stride);
        let across = (from % self.stride).abs_diff(to % self.stride);
        f64::from(down.max(across)) + (SQRT_2 - 1.0) * f64::from(down.min(across))
    }
}

impl Weighted for Grid<true> {
    type Cost = f64;

    #[inline]
    fn cost(&self, _: &u32, &is_diagonal: &bool, _: &u32) -> f64 {
        if is_diagonal { SQRT_2 } else { 1.0 }
    }
}

/// A 512×512 maze of rooms 32 cells across, joined as a random tree.
pub fn corridors() -> Grid<true> {
    let (mut random, mut doors) = (fastrand::Rng::with_seed(1), Vec::new());
    let (mut trail, mut seen) = (vec![(0u32, 0u32)], vec![(0, 0)]);
    while let Some(&room @ (row, column)) = trail.last() {
        let around = [
            (row + 1, column),
            (row, column + 1),
            (row.wrapping_sub(1), column),
            (row, column.wrapping_sub(1)),
        ];
        let unseen: Vec<_> = around
            .into_iter()
            .filter(|next| next.0.max(next.1) < 16 && !seen.contains(next))
            .collect();
        match random.choice(unseen) {
            Some(next) => {
                doors.push((room.min(next), room.max(next)));
                seen.push(next);
                trail.push(next);
            }
            None => _ = trail.pop(),
        }
    }
    Grid::new(512, |row, column| {
        let room = (row / 32, column / 32);
        u8::from(match (row % 32, column % 32) {
            (31, 31) => false,
            (31, _) => doors.contains(&(room, (room.0 + 1, room.1))),
            (_, 31) => doors.contains(&(room, (room.0, room.1 + 1))),
            _ => true,
        })
    })
}
