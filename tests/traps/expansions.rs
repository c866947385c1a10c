//! `Limits::expansions` is exact in each call, and changes no answer.

use std::fmt::Debug;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use statesearch::ErrorKind::{ExpansionLimit, InvalidInput};
use statesearch::{
    AStar, Beam, Bfs, Cluster, Dfs, Dijkstra, Error, IdaStar, Limits, Properties, Ranked,
    Undirected, from_sync_fn, from_weighted_sync_fn,
};

use crate::helpers::{expansions, kind, manhattan, neighbours, resumed, terrain};

const SIDE: u32 = 20;
const CORNER: u32 = SIDE * SIDE - 1;

/// Each stopped call of `ask` must make exactly `budget` calls, and the last no more.
#[track_caller]
fn in_frames<T: Debug>(
    calls: &AtomicU64,
    budget: u64,
    mut ask: impl FnMut() -> Result<T, Error>,
) -> T {
    calls.store(0, Relaxed);
    let answer = resumed(ExpansionLimit, || {
        let outcome = ask();
        let made = calls.swap(0, Relaxed);
        assert!(
            made == budget || made < budget && outcome.is_ok(),
            "{made} of {budget}: {outcome:?}"
        );
        outcome
    });
    answer.unwrap()
}

/// Asks `$question` of `$query` with no limit, and then under several budgets.
macro_rules! assert_exact {
    ($calls:ident, $query:expr, $($question:tt)+) => {
        let expected = $query.$($question)+.unwrap();
        for budget in [1, 7, 300] {
            let mut query = $query.limits(expansions(budget));
            assert_eq!(in_frames(&$calls, budget, || query.$($question)+), expected);
        }
    };
}

fn grid(calls: &AtomicU64) -> impl Ranked<State = u32, Action = ()> + Undirected + Sync {
    let moves = from_sync_fn(|&cell: &u32| {
        calls.fetch_add(1, Relaxed);
        neighbours(SIDE, cell)
    });
    let ranked = moves.ranked((SIDE * SIDE).into(), |&n| n.into(), |rank| rank as u32);
    ranked.undirected()
}

#[test]
fn breadth_first_search_keeps_to_its_budget() {
    let calls = AtomicU64::new(0);
    let grid = grid(&calls);
    let bfs = || Bfs::new(&grid);
    let query = || bfs().into_query([0]).target(CORNER);
    assert_exact!(calls, query(), shortest_path());
    assert_exact!(calls, query(), count_shortest_paths());
    assert_exact!(calls, bfs().undirected().into_query([0]), layers());
    assert_exact!(calls, bfs().dense().into_query([0]), layers());
    assert_exact!(
        calls,
        bfs().into_query([0]),
        explore_graph().map(|graph| graph.move_count())
    );
    let bit_table = || bfs().undirected().bit_table().threads(2);
    assert_exact!(calls, bit_table().into_query([0]), layers());
    for threads in [1, 3] {
        let batched = || bfs().with_lowest_thresholds().threads(threads);
        assert_exact!(
            calls,
            batched().into_query([0]).target(CORNER),
            shortest_path()
        );
    }
}

#[test]
fn both_ends_and_verify_resume_after_their_budget() {
    let calls = AtomicU64::new(0);
    let grid = grid(&calls);
    let mut engine = Bfs::new(&grid).both_ends();
    let expected = engine.start(0).target(CORNER).shortest_path().unwrap();
    let mut query = engine.start(0).target(CORNER).limits(expansions(1));
    assert_eq!(
        resumed(ExpansionLimit, || query.shortest_path()).unwrap(),
        expected
    );

    let properties = Properties::new().no_deadlock("moves on", |_| false);
    let mut query = Bfs::new(&grid)
        .into_query([0])
        .within(3)
        .limits(expansions(1));
    let mut is_stopped = || query.verify(&properties).unwrap().stopped_by().is_some();
    assert_eq!((1..100).find(|_| !is_stopped()), Some(10));
}

#[test]
fn depth_first_search_keeps_to_its_budget() {
    let calls = AtomicU64::new(0);
    let grid = grid(&calls);
    assert_exact!(
        calls,
        Dfs::new(&grid).into_query([0]).target(200),
        some_path()
    );
    assert_exact!(
        calls,
        Dfs::new(&grid).into_query([0]),
        maximise(|n| n % 97, |_| 100)
    );
}

#[test]
fn searches_by_cost_keep_to_their_budget() {
    let calls = AtomicU64::new(0);
    let map = from_weighted_sync_fn(|&cell: &u32| {
        calls.fetch_add(1, Relaxed);
        terrain(SIDE, cell)
    });
    let h = |&cell: &u32| manhattan(SIDE, cell, CORNER);
    assert_exact!(
        calls,
        Dijkstra::new(&map).into_query([0]).target(CORNER),
        count_cheapest_paths()
    );
    assert_exact!(
        calls,
        Beam::new(&map, 9).into_query([0]).target(CORNER),
        some_path(h)
    );
    assert_exact!(
        calls,
        AStar::new(&map).into_query([0]).target(CORNER),
        suboptimal_path(1.5, h)
    );
    for threads in [1, 3] {
        let batched = || AStar::new(&map).with_lowest_thresholds().threads(threads);
        assert_exact!(
            calls,
            batched().into_query([0]).target(CORNER),
            cheapest_path(h)
        );
    }
}

#[test]
fn ida_star_keeps_to_its_budget_on_threads_too() {
    let calls = AtomicU64::new(0);
    let tree = from_weighted_sync_fn(|&n: &u32| {
        calls.fetch_add(1, Relaxed);
        [(2 * n, 1u32), (2 * n + 1, 1)]
    });
    for threads in [1, 3] {
        let engine = || IdaStar::new(&tree).threads(threads);
        assert_exact!(
            calls,
            engine().into_query([1]).target(5000),
            cheapest_path(|_| 0)
        );
    }
}

#[test]
fn iterator_has_one_budget_for_all_its_items() {
    let calls = AtomicU64::new(0);
    let mut engine = Bfs::new(grid(&calls)).limits(expansions(50));
    let last = engine.start(0).into_states().last().unwrap();
    assert_eq!((kind(last), calls.load(Relaxed)), (ExpansionLimit, 50));
}

#[test]
fn disk_and_cluster_refuse_the_limit() {
    let pancakes = statesearch::spaces::Pancakes::new(4).unwrap();
    let bfs = || Bfs::new(&pancakes).limits(Limits::new().expansions(5));
    let directory = tempfile::tempdir().unwrap();
    let on_disk = bfs()
        .on_disk(directory.path())
        .start(pancakes.sorted())
        .layers();
    assert_eq!(kind(on_disk), InvalidInput);
    let on_cluster = bfs()
        .on_cluster(Cluster::local())
        .start(pancakes.sorted())
        .layers();
    assert_eq!(kind(on_cluster), InvalidInput);
}
