//! Small spaces. Their closures are boxed, so that each engine is compiled for few types.

use std::fmt::Debug;

use statesearch::{Cost, Error, ErrorKind, Limits, WeightedFnSpace, from_weighted_fn};

pub type Graph<'a, C> = WeightedFnSpace<u32, Box<dyn FnMut(&u32) -> Vec<(u32, C)> + 'a>>;
pub type Heuristic<'a, C> = &'a dyn Fn(&u32) -> C;

pub fn space<'a, C: Cost>(moves: impl FnMut(&u32) -> Vec<(u32, C)> + 'a) -> Graph<'a, C> {
    from_weighted_fn(Box::new(moves))
}

/// The edges out of `state`, of a list of `(from, to, cost)`.
pub fn edges_from<C: Copy>(edges: &[(u32, u32, C)], state: u32) -> Vec<(u32, C)> {
    let own = edges.iter().filter(|edge| edge.0 == state);
    own.map(|&(_, to, cost)| (to, cost)).collect()
}

pub fn graph<C: Cost>(edges: &[(u32, u32, C)]) -> Graph<'_, C> {
    space(|&state| edges_from(edges, state))
}

/// The cells beside `cell` in a square grid, which are numbered row by row.
pub fn neighbours(side: u32, cell: u32) -> Vec<u32> {
    let (x, y) = (cell % side, cell / side);
    let sides = [
        (x + 1 < side).then(|| cell + 1),
        (y + 1 < side).then(|| cell + side),
        (x > 0).then(|| cell - 1),
        (y > 0).then(|| cell - side),
    ];
    sides.into_iter().flatten().collect()
}

/// The same, each with a cost from 1 to 5 for entering it.
pub fn terrain(side: u32, cell: u32) -> Vec<(u32, u32)> {
    let cost = |to: u32| 1 + (to.wrapping_mul(2_654_435_761) >> 16) % 5;
    let cells = neighbours(side, cell).into_iter();
    cells.map(|to| (to, cost(to))).collect()
}

pub fn manhattan(side: u32, a: u32, b: u32) -> u32 {
    (a % side).abs_diff(b % side) + (a / side).abs_diff(b / side)
}

#[track_caller]
pub fn kind<T: Debug>(outcome: Result<T, Error>) -> ErrorKind {
    outcome.unwrap_err().kind()
}

pub fn expansions(count: u64) -> Limits {
    Limits::new().expansions(count)
}

/// Asks again for as long as the limit `kind` stops the question.
#[track_caller]
pub fn resumed<T>(kind: ErrorKind, mut ask: impl FnMut() -> Result<T, Error>) -> Result<T, Error> {
    for _ in 0..1_000_000 {
        match ask() {
            Err(error) if error.kind() == kind => {}
            outcome => return outcome,
        }
    }
    panic!("the search makes no progress");
}
