//! The rows that ask for many paths, each to its own target.

use fastrand::Rng;
use pathfinding::prelude::{bfs, bfs_bidirectional};
use statesearch::Bfs;

use crate::harness::{Found, Heat};
use crate::peers::Buffer;
use crate::worlds::{Grid, pancakes};

fn total<Q: Copy>(queries: &[Q], moves: impl FnMut(Q) -> usize) -> Found {
    let sum: usize = queries.iter().copied().map(moves).sum();
    Found::Total(sum as u64)
}

/// Paths of up to 6 steps on an open grid. Each finds under 100 states.
pub fn small_queries(heat: &mut Heat) {
    let grid = Grid::<false>::new(256, |_, _| 1);
    let mut random = Rng::with_seed(1);
    let query = |_| {
        let row = random.u32(3..250);
        let column = random.u32(3..250);
        let to_row = row + random.u32(..7) - 3;
        let to_column = column + random.u32(..7) - 3;
        (grid.at(row, column), grid.at(to_row, to_column))
    };
    let queries: Vec<(u32, u32)> = (0..100_000).map(query).collect();

    heat.enter("pathfinding", || {
        let buffer = Buffer::new(0);
        total(&queries, |(from, to)| {
            let path = bfs(&from, |at| buffer.successors(&grid, at), |&at| at == to);
            path.unwrap().len() - 1
        })
    });
    let moves = |engine: &mut Bfs<&Grid<false>>, (from, to)| {
        let path = engine.start(from).target(to).shortest_path();
        path.unwrap().unwrap().moves()
    };
    heat.enter("hashed, new engine each", || {
        total(&queries, |query| moves(&mut Bfs::new(&grid), query))
    });
    heat.enter("hashed, one engine", || {
        let mut engine = Bfs::new(&grid);
        total(&queries, |query| moves(&mut engine, query))
    });
    heat.enter("dense, one engine", || {
        let mut engine = Bfs::new(&grid).dense();
        total(&queries, |query| moves(&mut engine, query))
    });
}

pub fn both_ends(heat: &mut Heat) {
    let (pancakes, sorted) = pancakes(12);
    let mut random = Rng::with_seed(1);
    let shuffled = |_| {
        let mut sizes: Vec<u8> = (0..12).collect();
        random.shuffle(&mut sizes);
        pancakes.stack(&sizes).unwrap()
    };
    let stacks: Vec<_> = (0..50).map(shuffled).collect();

    heat.enter("pathfinding", || {
        let buffer = Buffer::new(sorted);
        let next = |stack: &_| buffer.successors(&pancakes, stack);
        total(&stacks, |stack| {
            let path = bfs_bidirectional(&stack, &sorted, next, next);
            path.unwrap().len() - 1
        })
    });
    heat.enter("hashed, one engine", || {
        let mut engine = Bfs::new(&pancakes).both_ends();
        total(&stacks, |stack| {
            let path = engine.start(stack).target(sorted).shortest_path();
            path.unwrap().unwrap().moves()
        })
    });
}
