//! Every engine in memory, and numbers that do not fit in 32 bits.

use std::cell::Cell;

use statesearch::spaces::{Hanoi, Pancakes, Tiles};
use statesearch::{
    AStar, Beam, BeamOutcome, Bfs, Checker, Dfs, Dijkstra, IdaStar, Properties, Ranked,
    SearchSpace, Successors, UnitCost, from_fn, from_weighted_fn,
};

#[test]
fn breadth_first_engines_count_the_stacks_of_four_pancakes() {
    let pancakes = Pancakes::new(4).unwrap();
    let start = pancakes.sorted();
    let bfs = || Bfs::new(&pancakes);
    for layers in [
        bfs().start(start).layers(),
        bfs().dense().start(start).layers(),
        bfs().undirected().start(start).layers(),
        bfs().bit_table().start(start).layers(),
    ] {
        assert_eq!(layers.unwrap(), [1, 3, 6, 11, 3]);
    }
}

#[test]
fn paths_and_tables_move_two_discs_in_three_moves() {
    let hanoi = Hanoi::new(2).unwrap();
    let start = hanoi.all_on(0);
    let goal = hanoi.all_on(3);
    let bfs = || Bfs::new(hanoi);

    let path = bfs().start(start).shortest_path();
    assert_eq!(path.unwrap().unwrap().moves(), 3);
    let path = bfs().both_ends().start(start).target(goal).shortest_path();
    assert_eq!(path.unwrap().unwrap().moves(), 3);
    assert_eq!(bfs().start(start).count_shortest_paths().unwrap(), 2);

    let table = bfs().start(goal).explore().unwrap();
    assert_eq!(table.distance(&start), Some(3));
    let table = bfs().bit_table().start(goal).distance_table().unwrap();
    assert_eq!(table.distance(&start).unwrap(), Some(3));
    let database = bfs().dense().start(goal).pattern_database().unwrap();
    assert_eq!(database.estimate(&start), 3);
}

#[test]
fn engines_by_cost_move_two_discs_at_a_cost_of_three() {
    let hanoi = Hanoi::new(2).unwrap();
    let start = hanoi.all_on(0);
    let space = || UnitCost(hanoi);
    for cost in [
        Dijkstra::new(space()).start(start).cost(),
        Dijkstra::new(space()).dense().start(start).cost(),
        AStar::new(space()).start(start).cost(|_| 0),
        IdaStar::new(space()).start(start).cost(|_| 0),
    ] {
        assert_eq!(cost.unwrap(), Some(3));
    }
    let outcome = Beam::new(space(), 16).start(start).some_path(|_| 0);
    assert!(matches!(outcome, Ok(BeamOutcome::MaybeNotCheapest(_, 3))));
}

#[test]
fn depth_first_search_counts_more_paths_than_fit_in_32_bits() {
    let streets = from_fn(|&(x, y): &(u8, u8)| {
        let corners = [(x + 1, y), (x, y + 1)].into_iter();
        corners.filter(|&(x, y)| x <= 20 && y <= 20)
    });
    let mut dfs = Dfs::new(streets);
    let mut query = dfs.start((0, 0)).target((20, 20));
    let forty_choose_twenty = 137_846_528_820;
    assert_eq!(query.count_paths().unwrap(), forty_choose_twenty);
    assert_eq!(query.some_path().unwrap().unwrap().moves(), 40);
}

#[test]
fn checks_of_a_whole_space_find_that_two_discs_never_get_stuck() {
    let hanoi = Hanoi::new(2).unwrap();
    let start = hanoi.all_on(0);
    let goal = hanoi.all_on(3);
    let mut bfs = Bfs::new(hanoi);

    let properties = Properties::new().no_deadlock("never stuck", |_| false);
    assert!(bfs.start(start).verify(&properties).unwrap().all_hold());

    let graph = bfs.start(start).explore_graph().unwrap();
    assert_eq!(graph.states().len(), 16);
    let dead_ends = graph.dead_ends(|&state| state == goal).unwrap();
    assert_eq!(dead_ends.numbers().len(), 0);
}

#[test]
fn states_and_costs_keep_their_high_bits() {
    const STEP: u64 = 1 << 32;
    let moves = |&n: &u64| [(n + STEP, STEP + 1), (n + 2 * STEP, 3 * STEP)];
    let mut dijkstra = Dijkstra::new(from_weighted_fn(moves));
    let cost = dijkstra.start(0).target(10 * STEP).cost();
    assert_eq!(cost.unwrap(), Some(10 * STEP + 10));
}

#[test]
fn ranks_keep_their_high_bits() {
    fn keeps_ranks(space: impl Ranked) {
        let last = space.rank_count() - 1;
        for rank in [1 << 32, last / 3, last] {
            assert_eq!(space.rank(&space.unrank(rank)), rank);
        }
    }
    keeps_ranks(Tiles::new(3, 5).unwrap());
    keeps_ranks(Pancakes::new(15).unwrap());
}

/// Its ranks are its states, and it counts the calls of `unrank`.
struct Numbers(Cell<u64>);

impl SearchSpace for Numbers {
    type State = u64;
    type Action = ();

    fn successors(&self, _: &u64, _: &mut impl Successors<(), u64>) {}

    fn is_goal(&self, _: &u64) -> bool {
        false
    }
}

impl Ranked for Numbers {
    fn rank_count(&self) -> u64 {
        1 << 60
    }

    fn rank(&self, &number: &u64) -> u64 {
        number
    }

    fn unrank(&self, rank: u64) -> u64 {
        self.0.set(self.0.get() + 1);
        assert!(self.0.get() < 200_000, "the checker takes too many samples");
        // The top quarter of the ranks is wrong.
        rank.min(3 << 58)
    }

    fn every_rank_is_a_state(&self) -> bool {
        true
    }
}

#[test]
fn the_checker_samples_ranks_from_their_whole_range() {
    let space = Numbers(Cell::new(0));
    let violations = Checker::new(&space, [0]).ranked().run().unwrap_err();
    assert!(violations.to_string().contains("unranks to it"));
}

#[test]
#[cfg(target_pointer_width = "32")]
fn a_table_larger_than_the_address_space_is_an_error() {
    let tiles = Tiles::new(3, 5).unwrap();
    let start = tiles.solved();
    let mut dijkstra = Dijkstra::new(UnitCost(&tiles)).dense();
    for error in [
        Bfs::new(&tiles).dense().start(start).layers().err(),
        Bfs::new(&tiles).bit_table().start(start).layers().err(),
        dijkstra.start(start).cost().err(),
    ] {
        assert_eq!(error.unwrap().kind(), statesearch::ErrorKind::Exhausted);
    }
}

#[test]
fn a_large_grid_has_its_diagonals_as_layers() {
    let side: u32 = 600;
    let last = side - 1;
    let moves = |&(x, y): &(u32, u32)| [(last.min(x + 1), y), (x, last.min(y + 1))];
    let layers = Bfs::new(from_fn(moves)).start((0, 0)).layers().unwrap();
    let side = u64::from(side);
    let diagonals: Vec<_> = (1..side).chain((1..=side).rev()).collect();
    assert_eq!(layers, diagonals);
}

#[test]
fn tables_past_the_cache_count_the_stacks_of_nine_pancakes() {
    let pancakes = Pancakes::new(9).unwrap();
    let start = pancakes.sorted();
    let right = [
        1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804,
    ];
    let mut bfs = Bfs::new(&pancakes);
    assert_eq!(bfs.start(start).layers().unwrap(), right);
    assert_eq!(bfs.start(start).explore().unwrap().layers(), right);
}
