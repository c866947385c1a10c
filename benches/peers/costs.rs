//! The rows that add up costs. The peer gets the same successors and the same heuristic.

use pathfinding::prelude::{astar, dijkstra, idastar};
use statesearch::spaces::{TileBoard, Tiles};
use statesearch::{AStar, Dijkstra, IdaStar, UnitCost};

use crate::harness::Found::Total;
use crate::harness::Heat;
use crate::peers::{Buffer, Ordered};
use crate::worlds::{Grid, corridors};

/// The first five of a series of random boards on which A* stores 1 to 10 million states.
const PUZZLES: [[u8; 16]; 5] = [
    [0, 1, 3, 13, 6, 14, 9, 4, 11, 2, 5, 15, 10, 8, 12, 7],
    [12, 14, 7, 4, 9, 6, 3, 0, 13, 10, 15, 8, 1, 5, 2, 11],
    [1, 15, 8, 4, 10, 9, 0, 5, 7, 12, 6, 11, 2, 14, 3, 13],
    [8, 1, 13, 6, 12, 15, 3, 9, 2, 10, 0, 14, 7, 11, 4, 5],
    [3, 10, 0, 9, 12, 4, 6, 2, 11, 5, 15, 13, 1, 8, 14, 7],
];

pub fn dijkstra_grid(heat: &mut Heat) {
    let mut random = fastrand::Rng::with_seed(1);
    let grid = Grid::<false>::new(1000, |_, _| random.u8(1..=9));
    let (from, to) = (grid.at(0, 0), grid.at(999, 999));
    heat.enter("pathfinding", || {
        let buffer = Buffer::new((0, 0u32));
        Total(
            dijkstra(&from, |at| buffer.priced(&grid, at), |&at| at == to)
                .unwrap()
                .1
                .into(),
        )
    });
    let cost = |mut engine: Dijkstra<&Grid<false>>| {
        Total(
            engine
                .start(from)
                .target(to)
                .cheapest_path()
                .unwrap()
                .unwrap()
                .1
                .into(),
        )
    };
    heat.enter("hashed", || cost(Dijkstra::new(&grid)));
    heat.enter("dense", || cost(Dijkstra::new(&grid).dense()));
}

pub fn a_star_maze(heat: &mut Heat) {
    let (maze, mut random) = (corridors(), fastrand::Rng::with_seed(1));
    let cells = std::iter::repeat_with(|| random.u32(..maze.cells.len() as u32));
    let ends: Vec<u32> = cells
        .filter(|&at| maze.cells[at as usize] != 0)
        .take(200)
        .collect();
    let octile = |from: u32, to: u32| {
        let (down, across) = (
            (from / maze.stride).abs_diff(to / maze.stride),
            (from % maze.stride).abs_diff(to % maze.stride),
        );
        f64::from(down.max(across)) + (std::f64::consts::SQRT_2 - 1.0) * f64::from(down.min(across))
    };
    let total = |cost: &mut dyn FnMut(u32, u32) -> f64| {
        Total((ends.chunks(2).map(|q| cost(q[0], q[1])).sum::<f64>() * 1e3) as u64)
    };
    heat.enter("pathfinding", || {
        let buffer = Buffer::new((0, Ordered::from(0.0)));
        total(&mut |from, to| {
            astar(
                &from,
                |at| buffer.priced(&maze, at),
                |&at| octile(at, to).into(),
                |&at| at == to,
            )
            .unwrap()
            .1
            .get()
        })
    });
    for (name, mut engine) in [
        ("hashed, one engine", AStar::new(&maze)),
        ("dense, one engine", AStar::new(&maze).dense()),
    ] {
        heat.enter(name, || {
            total(&mut |from, to| {
                engine
                    .start(from)
                    .target(to)
                    .cheapest_path(|&at| octile(at, to))
                    .unwrap()
                    .unwrap()
                    .1
            })
        });
    }
}

fn solve_puzzles(
    heat: &mut Heat,
    name: &'static str,
    moves: impl Fn(UnitCost<&Tiles>, TileBoard) -> u32,
) {
    let tiles = Tiles::new(4, 4).unwrap();
    let boards = PUZZLES.map(|puzzle| tiles.board(&puzzle).unwrap().unwrap());
    heat.enter(name, || {
        Total(
            boards
                .iter()
                .map(|&board| u64::from(moves(UnitCost(&tiles), board)))
                .sum(),
        )
    });
}

pub fn a_star_tiles(heat: &mut Heat) {
    solve_puzzles(heat, "pathfinding", |space, board| {
        let (buffer, solved) = (Buffer::new((board, 0u32)), space.0.solved());
        astar(
            &board,
            |board| buffer.priced(&space, board),
            |board| space.0.manhattan(board),
            |&board| board == solved,
        )
        .unwrap()
        .1
    });
    solve_puzzles(heat, "hashed", |space, board| {
        AStar::new(space)
            .start(board)
            .cheapest_path(|board| space.0.manhattan(board))
            .unwrap()
            .unwrap()
            .1
    });
}

pub fn ida_star_tiles(heat: &mut Heat) {
    solve_puzzles(heat, "pathfinding", |space, board| {
        let (buffer, solved) = (Buffer::new((board, 0u32)), space.0.solved());
        idastar(
            &board,
            |board| buffer.priced(&space, board),
            |board| space.0.manhattan(board),
            |&board| board == solved,
        )
        .unwrap()
        .1
    });
    solve_puzzles(heat, "IdaStar", |space, board| {
        IdaStar::new(space)
            .start(board)
            .cheapest_path(|board| space.0.manhattan(board))
            .unwrap()
            .unwrap()
            .1
    });
}
