//! A closure that leaves out what it has listed before.

use std::collections::HashSet;
use std::sync::Mutex;

use statesearch::ErrorKind::{BrokenContract, ExpansionLimit, MemoryLimit};
use statesearch::{AStar, Beam, Bfs, Dfs, Dijkstra, IdaStar, Limits, from_weighted_sync_fn};

use crate::helpers::{Graph, Heuristic, edges_from, expansions, kind, neighbours, resumed, space};

const BLIND: Heuristic<u32> = &|_| 0;

fn pruning(moves: fn(u32) -> Vec<u32>) -> Graph<'static, u32> {
    let mut listed = HashSet::from([0]);
    space(move |&state| {
        let new = moves(state).into_iter().filter(|&next| listed.insert(next));
        new.map(|next| (next, 1)).collect()
    })
}

fn grid() -> Graph<'static, u32> {
    pruning(|cell| neighbours(3, cell))
}

#[test]
fn questions_that_list_moves_twice_refuse_it() {
    let count = Bfs::new(grid()).start(0).target(8).count_shortest_paths();
    assert_eq!(kind(count), BrokenContract);

    let cost = IdaStar::new(grid()).start(0).target(8).cost(BLIND);
    assert_eq!(kind(cost), BrokenContract);

    let paths = Dijkstra::new(grid())
        .into_query([0])
        .target(8)
        .paths_by_cost();
    assert_eq!(kind(paths.collect::<Result<Vec<_>, _>>()), BrokenContract);

    let space = grid();
    let table = Bfs::new(&space).start(0).explore().unwrap();
    assert_eq!(kind(table.to_dot(None, |_| "", |_| "")), BrokenContract);

    let space = grid();
    assert_eq!(
        kind(Bfs::new(&space).start(0).explore_graph()),
        BrokenContract
    );
}

#[test]
fn it_serves_a_search_that_resumes_and_expands_each_state_once() {
    let mut query = Bfs::new(grid())
        .limits(expansions(1))
        .into_query([0])
        .target(8);
    assert_eq!(
        resumed(ExpansionLimit, || query.distance()).unwrap(),
        Some(4)
    );

    let mut query = AStar::new(grid())
        .limits(expansions(1))
        .into_query([0])
        .target(8);
    assert_eq!(
        resumed(ExpansionLimit, || query.cost(BLIND)).unwrap(),
        Some(4)
    );
}

#[test]
fn a_star_refuses_it_before_it_reopens_a_state() {
    let edges = [(0, 1, 3), (0, 2, 1), (2, 1, 1), (1, 3, 5)];
    let mut expanded = HashSet::new();
    let once = space(|&state| match expanded.insert(state) {
        true => edges_from(&edges, state),
        false => Vec::new(),
    });
    let h: Heuristic<u32> = &|&state| if state == 2 { 6 } else { 0 };
    assert_eq!(
        kind(AStar::new(once).start(0).target(3).cost(h)),
        BrokenContract
    );
}

#[test]
fn a_star_refuses_it_when_it_starts_over() {
    let mut query = AStar::new(grid())
        .limits(expansions(3))
        .into_query([0])
        .target(8);
    assert_eq!(kind(query.cost(BLIND)), ExpansionLimit);
    let other: Heuristic<u32> = &|&cell| u32::from(cell != 8);
    assert_eq!(kind(query.cost(other)), BrokenContract);
}

#[test]
fn threads_that_expand_ahead_refuse_it() {
    let expanded = Mutex::new(HashSet::new());
    let once = from_weighted_sync_fn(|&cell: &u32| {
        let is_first = expanded.lock().unwrap().insert(cell);
        crate::helpers::terrain(20, cell)
            .into_iter()
            .filter(move |_| is_first)
    });
    let mut engine = Dijkstra::new(once).threads(2).with_lowest_thresholds();
    assert_eq!(kind(engine.start(0).target(399).cost()), BrokenContract);
}

#[test]
fn resuming_refuses_it_once_the_memory_limit_has_dropped_successors() {
    const LEAVES: u32 = 100_000;
    macro_rules! assert_refused {
        ($engine:expr, $question:ident($($h:expr)?)) => {
            let limits = Limits::new().memory(64 << 10);
            let mut query = $engine.limits(limits).into_query([0]).target(LEAVES);
            assert_eq!(kind(query.$question($($h)?)), MemoryLimit);
            query.set_limits(Limits::new());
            assert_eq!(kind(query.$question($($h)?)), BrokenContract);
        };
    }
    let star = || pruning(|state| (1..=if state == 0 { LEAVES } else { 0 }).collect());
    let ranked = || star().ranked(1 << 17, |&n| n.into(), |rank| rank as u32);
    assert_refused!(Bfs::new(star()), distance());
    assert_refused!(Bfs::new(ranked()).bit_table(), distance());
    assert_refused!(Dfs::new(star()), some_path());
    assert_refused!(Dijkstra::new(star()), cost());
    assert_refused!(IdaStar::new(star()), cost(&(|&n: &u32| u32::from(n == 0))));
    assert_refused!(Beam::new(star(), 5), some_path(BLIND));
}
