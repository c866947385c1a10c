//! The rows that add up costs in spaces that implement the library's traits.
//! The peer gets the same successors and the same heuristic.

use fastrand::Rng;
use pathfinding::prelude::{astar, dijkstra, idastar};
use statesearch::spaces::{TileBoard, Tiles};
use statesearch::{AStar, Dijkstra, IdaStar, UnitCost};

use crate::everyday::Ordered;
use crate::harness::Found::Total;
use crate::harness::Heat;
use crate::peers::Buffer;
use crate::worlds::{FIFTEEN_PUZZLES, Grid, corridors};

/// From corner to corner. A small grid comes as a series of different ones,
/// which the branch predictor cannot learn by heart.
pub fn dijkstra_grid(heat: &mut Heat, side: u32) {
    let mut random = Rng::with_seed(1);
    let count = 200_000u32.div_ceil(side * side);
    let grid = |_| Grid::<false>::new(side, |_, _| random.u8(1..=9));
    let grids: Vec<_> = (0..count).map(grid).collect();
    let from = grids[0].at(0, 0);
    let to = grids[0].at(side - 1, side - 1);
    let total =
        |cost: &dyn Fn(&Grid<false>) -> u32| Total(grids.iter().map(cost).map(u64::from).sum());

    heat.enter("pathfinding", || {
        let buffer = Buffer::new((0, 0u32));
        total(&|grid| {
            let found = dijkstra(&from, |at| buffer.priced(grid, at), |&at| at == to);
            found.unwrap().1
        })
    });
    let cost = |mut engine: Dijkstra<&Grid<false>>| {
        let found = engine.start(from).target(to).cheapest_path();
        found.unwrap().unwrap().1
    };
    heat.enter("hashed", || total(&|grid| cost(Dijkstra::new(grid))));
    heat.enter("dense", || total(&|grid| cost(Dijkstra::new(grid).dense())));
    heat.enter("hashed, 2 threads", || {
        total(&|grid| {
            let mut engine = Dijkstra::new(grid).threads(2);
            let found = engine.start(from).target(to).cheapest_path();
            found.unwrap().unwrap().1
        })
    });
}

pub fn a_star_maze(heat: &mut Heat) {
    let maze = corridors();
    let mut random = Rng::with_seed(1);
    let cells = std::iter::repeat_with(|| random.u32(..maze.cells.len() as u32));
    let open_cells = cells.filter(|&at| maze.cells[at as usize] != 0);
    let ends: Vec<u32> = open_cells.take(200).collect();
    let total = |cost: &mut dyn FnMut(u32, u32) -> f64| {
        let sum: f64 = ends.chunks(2).map(|pair| cost(pair[0], pair[1])).sum();
        Total((sum * 1e3) as u64)
    };

    heat.enter("pathfinding", || {
        let buffer = Buffer::new((0, Ordered::from(0.0)));
        total(&mut |from, to| {
            let successors = |at: &u32| buffer.priced(&maze, at);
            let estimate = |&at: &u32| Ordered::from(maze.octile(at, to));
            let found = astar(&from, successors, estimate, |&at| at == to);
            found.unwrap().1.get()
        })
    });
    for (name, mut engine) in [
        ("hashed, one engine", AStar::new(&maze)),
        ("dense, one engine", AStar::new(&maze).dense()),
    ] {
        heat.enter(name, || {
            total(&mut |from, to| {
                let mut query = engine.start(from).target(to);
                let found = query.cheapest_path(|&at| maze.octile(at, to));
                found.unwrap().unwrap().1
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
    let boards = FIFTEEN_PUZZLES.map(|puzzle| tiles.board(&puzzle).unwrap().unwrap());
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
        let buffer = Buffer::new((board, 0u32));
        let solved = space.0.solved();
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
    solve_puzzles(heat, "hashed, 2 threads", |space, board| {
        let mut engine = AStar::new(space).threads(2);
        let found = engine
            .start(board)
            .cheapest_path(|board| space.0.manhattan(board));
        found.unwrap().unwrap().1
    });
}

pub fn ida_star_tiles(heat: &mut Heat) {
    solve_puzzles(heat, "pathfinding", |space, board| {
        let buffer = Buffer::new((board, 0u32));
        let solved = space.0.solved();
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
    solve_puzzles(heat, "IdaStar, 2 threads", |space, board| {
        let mut engine = IdaStar::new(space).threads(2);
        let found = engine
            .start(board)
            .cheapest_path(|board| space.0.manhattan(board));
        found.unwrap().unwrap().1
    });
}
