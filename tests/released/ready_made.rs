//! The modules `rank` and `spaces`.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Range;
use std::str::FromStr;

use statesearch::rank::*;
use statesearch::spaces::*;
use statesearch::{Packed, Ranked, SearchSpace, Symmetric, Undirected};

fn mixed_radix<const N: usize>() {
    let _: fn([u64; N]) -> Option<MixedRadix<N>> = MixedRadix::new;
    let _: fn(&MixedRadix<N>) -> u64 = MixedRadix::count;
    let _: fn(&MixedRadix<N>, [u64; N]) -> u64 = MixedRadix::rank;
    let _: fn(&MixedRadix<N>, u64) -> [u64; N] = MixedRadix::unrank;
}

fn permutations(
    orders: &Permutations,
    sequence: impl IntoIterator<Item = u8>,
) -> Box<dyn ExactSizeIterator<Item = u8>> {
    let _: fn(usize) -> Option<Permutations> = Permutations::new;
    let _: fn(usize, usize) -> Option<Permutations> = Permutations::partial;
    let _: fn(&Permutations) -> u64 = Permutations::count;
    let rank: u64 = orders.rank(sequence);
    Box::new(orders.unrank(rank))
}

fn subsets() {
    let _: fn(usize, usize) -> Option<Subsets> = Subsets::new;
    let _: fn(&Subsets) -> u64 = Subsets::count;
    let _: fn(&Subsets, u64) -> u64 = Subsets::rank;
    let _: fn(&Subsets, u64) -> u64 = Subsets::unrank;
}

implements!([const N: usize] MixedRadix<N>: Copy + Debug + Eq);
implements!([] Permutations: Copy + Debug + Eq);
implements!([] Subsets: Clone + Debug + Eq);

fn direction_has_four_variants(direction: Direction) {
    match direction {
        Direction::Up | Direction::Down | Direction::Left | Direction::Right => {}
    }
}

// Users index their own arrays by a cast.
const _: () = {
    assert!(Direction::Up as u8 == 0);
    assert!(Direction::Down as u8 == 1);
    assert!(Direction::Left as u8 == 2);
    assert!(Direction::Right as u8 == 3);
};

fn input_error(error: &InputError) -> Option<(usize, usize)> {
    error.place()
}

implements!([] Direction: Copy + Debug + Display + Eq + Hash);
implements!([] InputError: Clone + Eq + std::error::Error);

fn hanoi() {
    let _: fn(usize) -> Result<Hanoi, InputError> = Hanoi::new;
    let _: fn(&Hanoi, u8) -> Towers = Hanoi::all_on;
    let _: fn(&Towers, u32) -> u8 = Towers::peg_of;
    let _: fn(&Towers, Range<u32>) -> Towers = Towers::only;
}

implements!([] Hanoi: SearchSpace<State = Towers, Action = (u8, u8)>);
implements!([] Hanoi: Ranked + Undirected + Packed<Code = u32> + Copy + Debug + Eq);
implements!([] Towers: Copy + Debug + Eq + Hash);

fn maze(cell_at: impl FnMut(usize, usize) -> Cell) {
    let _: Result<Maze, InputError> = Maze::new(1_usize, 1_usize, MazeGoal::Exit, cell_at);
    let _: fn(&str) -> Result<Maze, InputError> = Maze::parse_all_keys;
    let _: fn(&Maze) -> Walker = Maze::start;
    let _: fn(&Maze) -> (usize, usize) = Maze::size;
    let _: fn(&Maze, usize, usize) -> Cell = Maze::cell;
    let _: fn(&Maze, &Walker) -> (usize, usize) = Maze::position;
    let _ = [MazeGoal::Exit, MazeGoal::AllKeys];
    let _ = [Cell::Floor, Cell::Wall, Cell::Start, Cell::Exit];
    let _ = [Cell::Key('a'), Cell::Door('a')];
}

fn keys_borrow_only_the_maze<'m>(
    maze: &'m Maze,
    walker: &Walker,
) -> Box<dyn Iterator<Item = char> + 'm> {
    Box::new(maze.keys(walker))
}

implements!([] Maze: SearchSpace<State = Walker, Action = Direction> + Ranked + Packed<Code = u64>);
implements!([] Maze: Clone + Debug + Display + Eq + FromStr<Err = InputError>);
implements!([] Cell: Copy + Debug + Eq + Hash);
implements!([] MazeGoal: Copy + Debug + Eq + Hash);
implements!([] Walker: Copy + Debug + Eq + Hash);

fn pancakes(pancakes: &Pancakes, stack: &Stack) -> Box<dyn Iterator<Item = u8>> {
    let _: fn(usize) -> Result<Pancakes, InputError> = Pancakes::new;
    let _: fn(&Pancakes) -> Stack = Pancakes::sorted;
    let _: fn(&Pancakes, &[u8]) -> Result<Stack, InputError> = Pancakes::stack;
    Box::new(pancakes.sizes(stack))
}

implements!([] Pancakes: SearchSpace<State = Stack, Action = usize>);
implements!([] Pancakes: Ranked + Undirected + Packed<Code = u64> + Copy + Debug + Eq);
implements!([] Stack: Copy + Debug + Eq + Hash);

fn pieces(cells: impl IntoIterator<Item = (usize, usize)>, slide: Slide) {
    let _: fn(Board) -> Pieces = Pieces::new;
    let _: fn(&Pieces) -> Board = Pieces::start;
    let _: Option<Board> = Board::from_cells(cells);
    let _: fn(&Board, usize, usize) -> bool = Board::has;
    let _: (usize, usize) = slide.from;
    let _: Direction = slide.direction;
}

implements!([] Pieces: SearchSpace<State = Board, Action = Slide>);
implements!([] Pieces: Ranked + Undirected + Symmetric + Packed<Code = u32>);
implements!([] Pieces: Clone + Debug + Display + Eq + FromStr<Err = InputError>);
implements!([] Board: Copy + Debug + Default + Display + Hash + Ord + FromStr<Err = InputError>);
implements!([] Slide: Copy + Debug + Display + Eq + Hash);

fn tiles(tiles: &Tiles, board: &TileBoard) -> Box<dyn Iterator<Item = u8>> {
    let _: fn(usize, usize) -> Result<Tiles, InputError> = Tiles::new;
    let _: fn(&Tiles) -> TileBoard = Tiles::solved;
    let _: fn(&Tiles, &[u8]) -> Result<Option<TileBoard>, InputError> = Tiles::board;
    let _: fn(&Tiles, &TileBoard) -> u32 = Tiles::manhattan;
    Box::new(tiles.tiles(board))
}

implements!([] Tiles: SearchSpace<State = TileBoard, Action = Direction>);
implements!([] Tiles: Ranked + Undirected + Packed<Code = u64> + Clone + Debug + Eq);
implements!([] TileBoard: Copy + Debug + Eq + Hash);

/// A space that became `Reversible` as well would make the way back ambiguous.
fn way_back_is_inferred() {
    fn infer<S: statesearch::engines::Predecessors<Via>, Via>() {}
    infer::<Hanoi, _>();
    infer::<Pancakes, _>();
    infer::<Pieces, _>();
    infer::<Tiles, _>();
}
