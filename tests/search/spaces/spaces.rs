//! The shipped spaces against closed formulas and published tables.

use std::path::Path;

use statesearch::spaces::{Board, Hanoi, Pancakes, Pieces, Tiles};
use statesearch::{AStar, Bfs, IdaStar, Ranked, Undirected, UnitCost};

use crate::models::rng;
use crate::rank::{choose, falling};

/// The layers, on which a hashed search, a dense one and a bit table agree.
fn layers<S: Ranked + Undirected>(space: &S, start: S::State) -> Vec<u64> {
    let layers = Bfs::new(space)
        .undirected()
        .start(start.clone())
        .layers()
        .unwrap();
    assert_eq!(
        Bfs::new(space)
            .dense()
            .start(start.clone())
            .layers()
            .unwrap(),
        layers
    );
    assert_eq!(
        Bfs::new(space)
            .undirected()
            .bit_table()
            .start(start)
            .layers()
            .unwrap(),
        layers
    );
    layers
}

fn compare_with_published(name: &str, layers: &[u64]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/cases/layers");
    if !folder.is_dir() {
        return eprintln!(
            "skipped the published table {name}: {} is absent",
            folder.display()
        );
    }
    let table = std::fs::read_to_string(folder.join(format!("{name}.txt"))).unwrap();
    assert_eq!(
        layers,
        table
            .lines()
            .map(|line| line.parse().unwrap())
            .collect::<Vec<u64>>(),
        "{name}"
    );
}

#[test]
fn tiles_reach_half_of_all_boards() {
    for (rows, columns, diameter) in [
        (2, 2, 6),
        (2, 3, 21),
        (3, 2, 21),
        (2, 4, 36),
        (4, 2, 36),
        (3, 3, 31),
    ] {
        let (tiles, cells) = (Tiles::new(rows, columns).unwrap(), (rows * columns) as u64);
        let layers = layers(&tiles, tiles.solved());
        assert_eq!(
            (layers.iter().sum::<u64>(), layers.len() - 1),
            (falling(cells, cells) / 2, diameter)
        );
        if cells > 4 {
            compare_with_published(
                &format!("tiles-{}x{}", rows.min(columns), rows.max(columns)),
                &layers,
            );
        }
    }
}

#[test]
fn pancakes_reach_every_order() {
    for (count, diameter) in (1..).zip([0, 1, 3, 4, 5, 7, 8, 9, 10]) {
        let pancakes = Pancakes::new(count as usize).unwrap();
        let layers = layers(&pancakes, pancakes.sorted());
        assert_eq!(
            (layers.iter().sum::<u64>(), layers.len() - 1),
            (falling(count, count), diameter)
        );
        if count >= 4 {
            compare_with_published(&format!("pancake-{count}"), &layers);
        }
    }
}

#[test]
fn hanoi_reaches_every_placing_and_takes_frame_stewart_moves() {
    let mut fewest = vec![0];
    for discs in 1..=8 {
        fewest.extend(
            (0..discs)
                .map(|parked| 2 * fewest[parked] + (1 << (discs - parked)) - 1)
                .min(),
        );
        let hanoi = Hanoi::new(discs).unwrap();
        assert_eq!(
            layers(&hanoi, hanoi.all_on(0)).iter().sum::<u64>(),
            4u64.pow(discs as u32)
        );
        assert_eq!(
            Bfs::new(&hanoi).start(hanoi.all_on(0)).distance().unwrap(),
            Some(fewest[discs])
        );
    }
    let hanoi = Hanoi::new(10).unwrap();
    compare_with_published(
        "hanoi4-10",
        &Bfs::new(&hanoi)
            .dense()
            .start(hanoi.all_on(0))
            .layers()
            .unwrap(),
    );
}

#[test]
fn pieces_reach_every_placing() {
    for count in [0, 1, 2, 5, 22, 25] {
        let start = Board::from_cells((0..count).map(|n| (n / 5, n % 5))).unwrap();
        assert_eq!(
            layers(&Pieces::new(start), start).iter().sum::<u64>(),
            choose(25, count as u64)
        );
    }
}

#[test]
fn tiles_are_solvable_just_if_a_search_reaches_them_and_guided_searches_agree() {
    let mut rng = rng();
    for (rows, columns) in [(2, 3), (3, 2), (2, 4), (4, 2)] {
        let tiles = Tiles::new(rows, columns).unwrap();
        let table = Bfs::new(&tiles).start(tiles.solved()).explore().unwrap();
        let mut numbers = Vec::from_iter(0..(rows * columns) as u8);
        for _ in 0..20 {
            rng.shuffle(&mut numbers);
            let reached = table
                .states()
                .iter()
                .find(|board| tiles.tiles(board).eq(numbers.iter().copied()));
            assert_eq!(tiles.board(&numbers).unwrap().as_ref(), reached);
            let Some(&board) = reached else { continue };
            let moves = table.distance(&board).map(|moves| moves as u32);
            assert_eq!(
                AStar::new(UnitCost(&tiles))
                    .start(board)
                    .cost(|b| tiles.manhattan(b))
                    .unwrap(),
                moves
            );
            assert_eq!(
                IdaStar::new(UnitCost(&tiles))
                    .start(board)
                    .cost(|b| tiles.manhattan(b))
                    .unwrap(),
                moves
            );
        }
    }
}
