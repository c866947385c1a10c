//! Spaces from closures: what the closure may do, and the facts that it can state.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use statesearch::{
    AStar, Beam, BeamOutcome, Bfs, Checker, Cluster, Dfs, Dijkstra, ErrorKind, IdaStar, Limits,
    Packed, Ranked, SearchSpace, UnitCost, Weighted, from_fn, from_sync_fn, from_weighted_fn,
    from_weighted_sync_fn,
};

/// A closure of one type for many tests, so that each engine is compiled once.
type Boxed<'a> = Box<dyn FnMut(&u32) -> Vec<u32> + 'a>;

/// `n` leads to `n + 1` and `2n` below `end`, less those that it has listed before.
fn pruning(end: u32) -> impl FnMut(&u32) -> Vec<u32> + Clone {
    let mut listed = HashSet::from([1]);
    move |&n| {
        let is_new = |next: &u32| *next < end && listed.insert(*next);
        [n + 1, 2 * n].into_iter().filter(is_new).collect()
    }
}

/// `n` leads to `n + 1` at the cost `price(n)`, but only for the first `calls` calls.
fn rationed(
    mut calls: u32,
    price: fn(u32) -> f64,
) -> impl Weighted<State = u32, Action = f64, Cost = f64> + Clone {
    from_weighted_fn(move |&n: &u32| {
        calls = calls.checked_sub(1)?;
        Some((n + 1, price(n)))
    })
}

fn boxed<'a>(
    successors: impl FnMut(&u32) -> Vec<u32> + 'a,
) -> statesearch::FnSpace<u32, Boxed<'a>> {
    from_fn(Box::new(successors))
}

#[test]
fn closure_that_prunes_keeps_its_path() {
    let mut bfs = Bfs::new(boxed(pruning(100)));
    let path = bfs.start(1).target(10).shortest_path().unwrap().unwrap();
    assert_eq!(path.states(), [1, 2, 4, 5, 10]);

    let mut dijkstra = Dijkstra::new(UnitCost(boxed(pruning(100))));
    let found = dijkstra.start(1).target(10).cheapest_path().unwrap();
    assert_eq!(found, Some((path.clone(), 4)));

    let mut bfs = Bfs::new(boxed(pruning(11)));
    let nearest = bfs.start(1).target(10).path_to_nearest(|_| 0).unwrap();
    assert_eq!(nearest, Some(path));

    let mut dfs = Dfs::new(boxed(pruning(100)));
    let path = dfs.start(1).target(10).some_path().unwrap().unwrap();
    // 4 was listed from 2, so 3 leads only to 6. From there, 10 is four steps on.
    assert_eq!(path.states(), [1, 2, 3, 6, 7, 8, 9, 10]);
}

#[test]
fn closure_that_prunes_keeps_the_paths_of_a_large_table() {
    const END: u32 = 400_000;
    let table = Bfs::new(from_fn(pruning(END))).start(1).explore().unwrap();
    assert_eq!(table.states().len() as u32, END - 1);
    for n in [10, 4095, END - 1] {
        // One doubling for each digit after the first, and one more move for each that is 1.
        let moves = n.ilog2() + n.count_ones() - 1;
        assert_eq!(table.path_to(&n).unwrap().unwrap().moves() as u32, moves);
    }
}

#[test]
fn closure_that_prunes_loses_no_state_of_a_long_list() {
    // Enough states tie for their moves to be listed ahead.
    const END: u32 = 400_000;
    let mut dijkstra = Dijkstra::new(UnitCost(boxed(pruning(END))));
    let states = dijkstra.start(1).into_states().map(Result::unwrap);
    assert_eq!(states.count() as u32, END - 1);
}

#[test]
fn closure_with_a_budget_keeps_its_path() {
    let space = || rationed(15, |_| 1.0);
    let to_go = |&n: &u32| f64::from(10u32.saturating_sub(n));
    let dijkstra = Dijkstra::new(space()).start(0).target(10).cheapest_path();
    let (path, cost) = dijkstra.unwrap().unwrap();
    assert_eq!((path.states(), cost), (&Vec::from_iter(0..=10)[..], 10.0));
    assert_eq!(path.actions(), [1.0; 10]);

    let expected = Some((path.clone(), cost));
    let a_star = AStar::new(space()).start(0).target(10).cheapest_path(to_go);
    assert_eq!(a_star.unwrap(), expected);
    let ida_star = IdaStar::new(space())
        .start(0)
        .target(10)
        .cheapest_path(to_go);
    assert_eq!(ida_star.unwrap(), expected);
    let table = Dijkstra::new(space()).start(0).explore().unwrap();
    assert_eq!(table.path_to(&10).unwrap().as_ref(), Some(&path));
    let table = Dijkstra::new(space()).start(0).explore_until(|&n| n == 10);
    assert_eq!(table.unwrap().path_to(&10).unwrap().as_ref(), Some(&path));
    let mut dijkstra = Dijkstra::new(space());
    let nearest = dijkstra.start(0).path_to_nearest(|n| n.abs_diff(10));
    assert_eq!(nearest.unwrap(), expected);
    let beam = Beam::new(space(), 2).start(0).target(10).some_path(to_go);
    assert_eq!(beam.unwrap(), BeamOutcome::MaybeNotCheapest(path, cost));
}

#[test]
fn steps_keep_costs_that_their_totals_have_rounded_away() {
    let space = || rationed(100, |n| if n == 0 { 1e20 } else { f64::from(n) });
    let steps = [1e20, 1.0, 2.0, 3.0];
    let table = Dijkstra::new(space()).start(0).explore().unwrap();
    assert_eq!(table.path_to(&4).unwrap().unwrap().actions(), steps);
    let found = IdaStar::new(space())
        .start(0)
        .target(4)
        .cheapest_path(|_| 0.0);
    assert_eq!(found.unwrap().unwrap().0.actions(), steps);
}

#[test]
fn lead_of_a_stopped_search_calls_no_closure() {
    let limits = || Limits::new().states(6);
    let to_go = |&n: &u32| f64::from(10u32.saturating_sub(n));
    let mut a_star = AStar::new(rationed(7, |_| 1.0)).limits(limits());
    let mut query = a_star.start(0).target(10);
    assert!(query.cheapest_path(to_go).unwrap_err().is_limit());
    assert_eq!(query.lead().unwrap().unwrap().path.actions(), [1.0; 5]);

    let mut ida_star = IdaStar::new(rationed(7, |_| 1.0)).limits(limits());
    let mut query = ida_star.start(0).target(10);
    assert!(query.cheapest_path(to_go).unwrap_err().is_limit());
    let path = query.lead().unwrap().unwrap().path;
    assert_eq!(path.actions(), vec![1.0; *path.end() as usize]);
    assert!(path.moves() >= 4);
}

#[test]
fn ida_star_keeps_the_steps_of_its_own_path_on_any_number_of_threads() {
    let price = |n: u32| 1 + n.wrapping_mul(2_654_435_761) % 3;
    let tree = from_weighted_sync_fn(|&n: &u32| [2 * n, 2 * n + 1].map(|to| (to, price(to))));
    let goal = 0b1_0110_1001_1101;
    let ancestors = (0..12).rev().map(|up| goal >> up);
    let steps: Vec<u32> = ancestors.map(price).collect();
    for threads in [1, 2] {
        let mut engine = IdaStar::new(&tree).threads(threads);
        let found = engine.start(1).target(goal).cheapest_path(|_| 0).unwrap();
        assert_eq!(found.unwrap().0.actions(), steps);
        assert!(engine.stats().expanded > 8192, "it must reach the pool");
    }
}

#[test]
fn closure_on_threads_is_not_called_again_for_a_path() {
    const END: u32 = 1 << 17;
    let is_expanded: Vec<_> = (0..END).map(|_| AtomicBool::new(false)).collect();
    let tree_that_answers_once = from_sync_fn(|&n: &u32| {
        let is_first = n < END && !is_expanded[n as usize].swap(true, Relaxed);
        [2 * n, 2 * n + 1].into_iter().filter(move |_| is_first)
    });
    let mut bfs = Bfs::new(tree_that_answers_once).threads(2);
    let path = bfs.start(1).target(2 * END - 1).shortest_path().unwrap();
    let all_ones = Vec::from_iter((1..=18).map(|bits| (1 << bits) - 1));
    assert_eq!(path.unwrap().states(), all_ones);
}

#[test]
fn nested_searches_call_each_closure_once() {
    fn search(levels: u32, calls: &Cell<u32>) {
        let mut bfs = Bfs::new(boxed(|&n| {
            calls.set(calls.get() + 1);
            if levels > 0 {
                search(levels - 1, calls);
            }
            vec![n + 1]
        }));
        let path = bfs.start(0).target(1).shortest_path().unwrap().unwrap();
        assert_eq!(path.states(), [0, 1]);
    }
    let calls = Cell::new(0);
    search(20, &calls);
    assert_eq!(calls.get(), 21);
}

#[test]
fn small_search_expands_nothing_after_the_goal_is_listed() {
    let mut expanded = Vec::new();
    let space = boxed(|&n| {
        expanded.push(n);
        match n {
            0 => (1..=100).collect(),
            _ => vec![1000 + n],
        }
    });
    let path = Bfs::new(space).start(0).target(1001).shortest_path();
    assert_eq!(path.unwrap().unwrap().states(), [0, 1, 1001]);
    assert_eq!(expanded, [0, 1]);
}

#[test]
fn closure_is_never_asked_for_the_moves_of_a_goal() {
    // So many leaves tie that their moves are listed before their turns, on one thread too.
    const LEAVES: u32 = 40_000;
    let is_goal = |&n: &u32| n % 1000 == 7 && n < LEAVES / 4 * 3;
    let star = from_weighted_sync_fn(|n: &u32| {
        assert!(!is_goal(n));
        (1..=if *n == 0 { LEAVES } else { 0 }).map(|leaf| (leaf, 1u32))
    });
    for threads in [1, 2] {
        let mut dijkstra = Dijkstra::new(&star).threads(threads);
        let mut query = dijkstra.start(0).goal(is_goal);
        assert_eq!(query.cost().unwrap(), Some(1));
        assert_eq!(query.count_cheapest_paths().unwrap(), 30);
    }
    let cost = AStar::new(&star).start(0).goal(is_goal).cost(|_| 0);
    assert_eq!(cost.unwrap(), Some(1));
}

#[test]
fn heap_that_a_closure_reports_stops_at_the_memory_limit() {
    const LIMIT: u64 = 100_000_000;
    let child = |state: &Vec<u64>, digit| {
        let mut child = state.clone();
        child[0] = 2 * child[0] + digit;
        child
    };
    let tree = from_fn(|state: &Vec<u64>| [child(state, 0), child(state, 1)]);
    let space = tree.with_heap_bytes(|state| size_of_val(&state[..]));
    let mut bfs = Bfs::new(space).limits(Limits::new().memory(LIMIT));
    let error = bfs.start(vec![1; 125]).layers().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MemoryLimit);
    let heap = bfs.stats().found * 1000;
    assert!((LIMIT / 10 * 9..=LIMIT).contains(&heap), "{heap} bytes");
}

/// A move flips one of eight switches.
fn flips(&on: &u8) -> [u8; 8] {
    std::array::from_fn(|switch| on ^ 1 << switch)
}

fn lowest_first(on: &u8) -> u8 {
    ((1u32 << on.count_ones()) - 1) as u8
}

const BINOMIALS: [u64; 9] = [1, 8, 28, 56, 70, 56, 28, 8, 1];

#[test]
fn every_fact_of_a_closure_reaches_its_engine() {
    let space = from_sync_fn(flips)
        .undirected()
        .ranked(256, |&on| on.into(), |rank| rank as u8)
        .symmetric(lowest_first)
        .packed("8 switches", |&on| on, |code| code)
        .with_goal(|&on| on == u8::MAX);
    let checker = Checker::new(&space, [0]).undirected().ranked();
    assert!(checker.symmetric().packed().run().unwrap().complete);

    let bfs = || Bfs::new(&space);
    assert_eq!(bfs().threads(2).start(0).layers().unwrap(), BINOMIALS);
    assert_eq!(bfs().bit_table().start(0).layers().unwrap(), BINOMIALS);
    assert_eq!(bfs().symmetric().start(0).layers().unwrap(), [1; 9]);
    assert_eq!(bfs().symmetric().start(1).distance().unwrap(), Some(7));
    let mut cluster = bfs().on_cluster(Cluster::local());
    assert_eq!(cluster.start(1).distance().unwrap(), Some(7));
}

#[test]
fn facts_of_a_weighted_closure_come_in_any_order() {
    // A switch can only be turned on, and costs its number.
    let turn_on = |&on: &u8| {
        let off = (0..8u32).filter(move |switch| on >> switch & 1 == 0);
        off.map(move |switch| (on | 1 << switch, switch))
    };
    let space = from_weighted_fn(turn_on)
        .with_heap_bytes(|_| 3)
        .with_goal(|&on| on == u8::MAX)
        .packed("8 switches", |&on| u16::from(on), |code| code as u8)
        .symmetric(lowest_first)
        .ranked(256, |&on| on.into(), |rank| rank as u8)
        .reversible(|&on| flips(&on).into_iter().filter(move |&less| less < on));
    assert!(space.has_goal() && !space.every_rank_is_a_state());
    assert_eq!(space.heap_bytes(&0), 3);
    assert_eq!(space.identity(), "8 switches");
    let space = space.using_every_rank();
    assert!(space.every_rank_is_a_state());
    let checker = Checker::new(&space, [0]).reversible().ranked();
    assert!(checker.weighted().packed().run().unwrap().complete);

    let mut dijkstra = Dijkstra::new(&space).dense();
    assert_eq!(dijkstra.start(0).cost().unwrap(), Some(28));
    let to_go = dijkstra.start(u8::MAX).pattern_database().unwrap();
    assert_eq!(to_go.estimate(&0b0111_1011), 7 + 2);
}

#[test]
fn weighted_closure_is_undirected_and_symmetric_on_threads() {
    let space = from_weighted_sync_fn(|on: &u8| flips(on).map(|next| (next, 3)))
        .undirected()
        .symmetric(lowest_first)
        .with_goal(|&on| on == u8::MAX);
    let checker = Checker::new(&space, [0]).undirected().symmetric();
    assert!(checker.weighted().run().unwrap().complete);

    let mut dijkstra = Dijkstra::new(&space).symmetric().threads(2);
    let (path, cost) = dijkstra.start(0b1010).cheapest_path().unwrap().unwrap();
    assert_eq!((path.states()[0], cost), (0b1010, 6 * 3));
    let is_move = |pair: &[u8]| flips(&pair[0]).contains(&pair[1]);
    assert!(path.states().windows(2).all(is_move));
    assert!(dijkstra.stats().found <= 9, "it keeps only classes");
}

#[test]
fn facts_leave_a_closure_its_path_and_no_goal() {
    let space = from_fn(pruning(100)).ranked(100, |&n| n.into(), |rank| rank as u32);
    let mut bfs = Bfs::new(space).dense();
    let error = bfs.start(1).distance().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    let path = bfs.start(1).target(10).shortest_path().unwrap().unwrap();
    assert_eq!(path.states(), [1, 2, 4, 5, 10]);
}
