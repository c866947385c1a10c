//! Dijkstra's tables and pattern databases, at sizes that threads share.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::Ordering::Relaxed;

use statesearch::{CostTable, Dijkstra, ErrorKind, Limits, Weighted};

use crate::graph::{Graph, Move, Small, State, ids};
use crate::models::{rng, tangle};
use crate::reference::{bellman_ford, replay};
use crate::threads::attended;
use crate::threads_by_cost::{PRICES, costs_to};

const STARTS: [u64; 3] = [0, 1, 2];

/// Checks a table against `costs`, and gives hundreds of its paths. They show how ties have gone
/// far better than one path does.
fn checked_paths<S: Weighted<State: State, Action = Move, Cost = u64>>(
    graph: &Graph,
    table: &CostTable<S, impl BuildHasher>,
    costs: &HashMap<u64, u64>,
) -> Vec<Vec<u64>> {
    let listed = table.costs().map(|(state, cost)| (state.id(), cost));
    assert!(listed.collect::<HashMap<_, _>>() == *costs);
    assert_eq!(table.costs().len(), costs.len());
    let sample = table.costs().step_by(1 + costs.len() / 200);
    let paths = sample.map(|(state, cost)| {
        let path = table.path_to(state).unwrap().unwrap();
        let states = ids(path.states());
        assert_eq!(replay(graph, &states, path.actions()), cost);
        states
    });
    paths.collect()
}

#[test]
fn table_is_exact_and_the_same_on_any_number_of_threads() {
    let mut rng = rng();
    // The first outgrows the cache, so that moves are listed first and screened later.
    for (size, price) in [300_000, 20_000, 20_000].into_iter().zip(PRICES) {
        let (graph, present) = attended(tangle(&mut rng, size, 4, false, price));
        let costs = bellman_ford(graph, &STARTS);
        let tables = [1, 2, 3, 16].map(|threads| {
            let mut engine = Dijkstra::new(graph.small()).threads(threads);
            let table = engine.starts(graph.states(&STARTS)).explore().unwrap();
            assert_eq!(present.swap(0, Relaxed).count_ones() > 1, threads > 1);
            checked_paths(graph, &table, &costs)
        });
        assert!(tables[1] == tables[2] && tables[1] == tables[3]);
    }
}

#[test]
fn table_is_the_same_on_every_run_though_the_hasher_is_random() {
    let mut rng = rng();
    for price in PRICES {
        let graph = tangle(&mut rng, 20_000, 6, false, price).leak();
        let costs = bellman_ford(graph, &STARTS);
        for threads in [1, 2] {
            let tables = [(); 3].map(|()| {
                let engine = Dijkstra::new(graph.small()).hasher(RandomState::new());
                let mut query = engine.threads(threads).into_query(graph.states(&STARTS));
                checked_paths(graph, &query.explore().unwrap(), &costs)
            });
            assert!(tables.iter().all(|table| *table == tables[0]));
        }
    }
}

#[test]
fn table_is_the_same_wherever_memory_has_run_short() {
    let mut rng = rng();
    for price in PRICES {
        let graph = tangle(&mut rng, 30_000, 6, false, price).leak();
        let costs = bellman_ford(graph, &STARTS);
        let mut engine = Dijkstra::new(graph.small()).threads(3);
        let at_once = engine.starts(graph.states(&STARTS)).explore().unwrap();

        let mut query = engine.starts(graph.states(&STARTS));
        let staged = (0..).find_map(|stops| {
            query.set_limits(Limits::new().memory(stops * 1000));
            let table = query.explore();
            let table = table.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::MemoryLimit));
            table.ok()
        });
        let paths = |table| checked_paths(graph, &table, &costs);
        assert!(paths(staged.unwrap()) == paths(at_once));
    }
}

#[test]
fn threads_finish_in_little_more_memory_than_one_thread_needs() {
    // With large states, the moves that are listed ahead could fill far more.
    let graph = tangle(&mut rng(), 8000, 60, false, PRICES[1]).leak();
    let costs = bellman_ford(graph, &STARTS);
    let space = graph.space::<[u64; 128], u64>();
    let mut limits = Limits::new();
    let tables = [1, 2, 16].map(|threads| {
        let mut engine = Dijkstra::new(&space).threads(threads);
        engine.set_limits(limits.clone());
        let table = engine.starts(graph.states(&STARTS)).explore().unwrap();
        if threads == 1 {
            limits = Limits::new().memory(engine.stats().peak_bytes * 21 / 20);
        }
        checked_paths(graph, &table, &costs)
    });
    assert!(tables[1] == tables[2]);
}

#[test]
fn pattern_database_is_exact_on_the_callers_pool() {
    let graph = tangle(&mut rng(), 20_000, 6, true, PRICES[1]).leak();
    let mut engine = Dijkstra::new(graph.small()).dense().parallel();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build();
    let build = || engine.starts(graph.states(&STARTS)).pattern_database();
    let database = pool.unwrap().install(build).unwrap();
    for (id, cost) in costs_to(graph, &STARTS) {
        assert_eq!(database.estimate(&Small::new(id, graph)), cost);
    }
}

#[test]
fn pattern_database_is_shared_out() {
    let (graph, present) = attended(tangle(&mut rng(), 20_000, 6, true, PRICES[1]));
    let costs = costs_to(graph, &STARTS);
    for threads in [2, 3, 16] {
        let mut engine = Dijkstra::new(graph.small()).threads(threads);
        let database = engine.starts(graph.states(&STARTS)).pattern_database();
        let database = database.unwrap();
        assert!(present.swap(0, Relaxed).count_ones() > 1);
        for (&id, &cost) in &costs {
            assert_eq!(database.estimate(&Small::new(id, graph)), cost);
        }
    }
}
