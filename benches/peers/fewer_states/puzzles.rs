//! The relatives of A* on 15-puzzles, with the Manhattan distance. Each checks its own answers.

use statesearch::spaces::{TileBoard, Tiles};
use statesearch::{AStar, IdaStar, UnitCost};

use super::public;
use crate::harness::Found::Expansions;
use crate::harness::Heat;
use crate::worlds::FIFTEEN_PUZZLES;

/// A board, and its least number of moves.
type Puzzle = (TileBoard, u32);

fn korf() -> Option<(Tiles, Vec<Puzzle>)> {
    let tiles = Tiles::new(4, 4).unwrap();
    let puzzle = |line: &str| {
        let numbers: Vec<u8> = public::numbers(line);
        let board = tiles.board(&numbers[..16]).unwrap().unwrap();
        (board, numbers[16].into())
    };
    let puzzles = public::read("korf100.txt")?.lines().map(puzzle).collect();
    Some((tiles, puzzles))
}

fn a_star(tiles: &Tiles, &(board, least): &Puzzle) -> u64 {
    let mut engine = AStar::new(UnitCost(tiles));
    let mut query = engine.start(board);
    let found = query.cheapest_path(|board| tiles.manhattan(board));
    assert_eq!(found.unwrap().unwrap().1, least);
    query.stats().expanded
}

pub fn anytime(heat: &mut Heat) {
    let tiles = Tiles::new(4, 4).unwrap();
    let solve = |puzzle: [u8; 16]| {
        let board = tiles.board(&puzzle).unwrap().unwrap();
        let mut engine = IdaStar::new(UnitCost(&tiles));
        let least = engine.start(board).cost(|board| tiles.manhattan(board));
        (board, least.unwrap().unwrap())
    };
    let puzzles = || FIFTEEN_PUZZLES.map(solve);
    heat.enter_after("A*", puzzles, |puzzles| {
        Expansions(puzzles.iter().map(|puzzle| a_star(&tiles, puzzle)).sum())
    });
    let expansions = |&(board, least): &Puzzle| {
        let mut engine = AStar::new(UnitCost(&tiles));
        let mut query = engine.start(board);
        let last = query.anytime_paths(|board| tiles.manhattan(board)).last();
        let last = last.unwrap().unwrap();
        assert_eq!((last.cost, last.lower_bound), (least, least));
        query.stats().expanded
    };
    heat.enter_after("anytime", puzzles, |puzzles| {
        Expansions(puzzles.iter().map(expansions).sum())
    });
}

pub fn weighted(heat: &mut Heat) {
    let Some((tiles, puzzles)) = korf() else {
        return;
    };
    let expansions = |&(board, least): &Puzzle| {
        let mut engine = AStar::new(UnitCost(&tiles));
        let mut query = engine.start(board);
        let found = query.suboptimal_path(2.0, |board| tiles.manhattan(board));
        assert!(found.unwrap().unwrap().1 <= 2 * least);
        query.stats().expanded
    };
    heat.enter("factor 2", || {
        Expansions(puzzles.iter().map(expansions).sum())
    });
}

pub fn bidirectional(heat: &mut Heat) {
    let Some((tiles, puzzles)) = korf() else {
        return;
    };
    let puzzles = [6, 9, 12, 13, 19].map(|number| puzzles[number - 1]);
    heat.enter("A*", || {
        Expansions(puzzles.iter().map(|puzzle| a_star(&tiles, puzzle)).sum())
    });
    let expansions = |&(board, least): &Puzzle| {
        let mut engine = AStar::new(UnitCost(&tiles)).both_ends();
        let mut query = engine.start(board).target(tiles.solved());
        let from_start = distances_from(&tiles, &board);
        // One end of each pair is the start or the target.
        let found = query.cheapest_path(|from, to| {
            if *to == tiles.solved() {
                return tiles.manhattan(from);
            }
            assert_eq!(*from, board);
            let cells = tiles.tiles(to).zip(&from_start);
            cells
                .map(|(tile, distances)| u32::from(distances[usize::from(tile)]))
                .sum()
        });
        assert_eq!(found.unwrap().unwrap().1, least);
        query.stats().expanded
    };
    heat.enter("bidirectional", || {
        Expansions(puzzles.iter().map(expansions).sum())
    });
}

/// For each cell and tile, how far the cell is from the tile's place on `board`.
fn distances_from(tiles: &Tiles, board: &TileBoard) -> [[u8; 16]; 16] {
    let mut table = [[0; 16]; 16];
    for (home, tile) in tiles
        .tiles(board)
        .enumerate()
        .filter(|&(_, tile)| tile != 0)
    {
        for (cell, distances) in table.iter_mut().enumerate() {
            let distance = (cell / 4).abs_diff(home / 4) + (cell % 4).abs_diff(home % 4);
            distances[usize::from(tile)] = distance as u8;
        }
    }
    table
}
