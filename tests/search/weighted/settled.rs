//! States in the order of their cost, and tables of the cheapest of them.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use statesearch::{CostTable, Dijkstra, ErrorKind, Limits, from_weighted_fn};

use crate::graph::{Graph, Small, Space, State};
use crate::models::{endless_tree, grid, rng, switches, tangle};
use crate::reference::bellman_ford;

/// Asserts that the table holds the cheapest states and no other, and gives their number.
fn check_table(graph: &'static Graph, table: &CostTable<Space<Small>>) -> usize {
    let highest = table.costs().map(|(_, cost)| cost).max();
    let costs = bellman_ford(graph, &graph.starts);
    let mut held = 0;
    for (&id, &cost) in &costs {
        let state = Small::new(id, graph);
        let Some(found) = table.cost(&state) else {
            assert!(Some(cost) >= highest);
            assert!(table.parent(&state).is_none() && table.path_to(&state).unwrap().is_none());
            continue;
        };
        held += 1;
        assert_eq!(found, cost);
        let Some(parent) = table.parent(&state) else {
            assert!(graph.starts.contains(&id));
            continue;
        };
        let mut moves = (graph.moves)(parent.id()).into_iter();
        assert!(moves.any(|m| m.to == id && costs[&parent.id()] + m.cost == cost));
    }
    assert_eq!((table.costs().len(), table.costs().count()), (held, held));
    held
}

#[test]
fn settled_states_agree_with_bellman_ford() {
    let mut rng = rng();
    for round in 0..150 {
        let size = rng.u64(1..400);
        let graph = tangle(&mut rng, size, 3, round % 2 == 0, |rng| rng.u64(..20)).leak();
        let costs = bellman_ford(graph, &graph.starts);
        let starts = || graph.states::<Small>(&graph.starts);
        let mut dijkstra = Dijkstra::new(graph.small());

        let states = dijkstra.starts(starts()).into_states().map(Result::unwrap);
        let states: Vec<_> = states.map(|(state, cost)| (state.id(), cost)).collect();
        assert!(states.is_sorted_by_key(|&(_, cost)| cost));
        assert_eq!(states.len(), costs.len());
        assert_eq!(HashMap::from_iter(states), costs);

        let wanted = rng.usize(1..=costs.len());
        let mut shown = 0;
        let table = dijkstra.starts(starts()).explore_until(|_| {
            shown += 1;
            shown == wanted
        });
        assert_eq!(check_table(graph, &table.unwrap()), wanted);

        let limits = Limits::new().states(wanted as u64 - 1);
        let mut query = dijkstra.starts(starts()).limits(limits);
        assert!(query.explore().unwrap_err().is_limit());
        assert!(check_table(graph, &query.into_settled().unwrap().unwrap()) < wanted);
        assert!(dijkstra.starts(starts()).into_settled().unwrap().is_none());
    }
}

#[test]
fn what_is_settled_is_right_wherever_a_limit_strikes() {
    let graph = grid(70).leak();
    let mut dijkstra = Dijkstra::new(graph.small());
    for stop in 0..40 {
        let (limits, calls) = match stop % 2 {
            0 => (Limits::new().memory(stop * 4000), 1),
            _ => (Limits::new().time(Duration::from_nanos(1)), stop),
        };
        let mut query = dijkstra.starts(graph.states(&[0])).limits(limits);
        if (0..calls).all(|_| query.explore().is_err()) {
            check_table(graph, &query.into_settled().unwrap().unwrap());
        }
    }
}

#[test]
fn states_that_threads_hold_are_not_settled() {
    let graph = switches(15).leak();
    let limits = Limits::new().states(20_000);
    let mut dijkstra = Dijkstra::new(graph.small()).threads(2).limits(limits);
    let mut query = dijkstra.starts(graph.states(&[0]));
    assert!(query.explore().is_err());
    assert!(check_table(graph, &query.into_settled().unwrap().unwrap()) > 5000);
}

#[test]
fn states_come_lazily_from_an_endless_space() {
    let graph = endless_tree().leak();
    let mut dijkstra = Dijkstra::new(graph.small());
    let mut states = dijkstra.starts(graph.states(&[0])).into_states();
    for given in 1..3000_u64 {
        assert_eq!(states.next().unwrap().unwrap().1, u64::from(given.ilog2()));
        assert!(graph.expansions.load(Relaxed) <= given + given / 4);
    }
}

#[test]
fn a_failure_comes_after_the_states_before_it() {
    let mut graph = crate::models::chain(100);
    graph.failing = Some(50);
    let graph = graph.leak();
    let mut dijkstra = Dijkstra::new(graph.small());
    let mut states: Vec<_> = dijkstra.starts(graph.states(&[0])).into_states().collect();
    assert_eq!(states.pop().unwrap().unwrap_err().kind(), ErrorKind::Failed);
    assert!(states.into_iter().map(|found| found.unwrap().1).eq(0..=50));
}

#[test]
fn stopped_load_shows_nothing_of_an_earlier_search() {
    let ring = from_weighted_fn(|&n: &u64| [((n + 1) % 5000, 1u32), ((n + 4999) % 5000, 1)])
        .undirected()
        .ranked(5000, |&n| n, |rank| rank)
        .packed("ring", |&n| n, |code| code);
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("ring");
    let mut dijkstra = Dijkstra::new(&ring);
    let database = dijkstra.start(0).pattern_database().unwrap();
    database.save(&file).unwrap();

    let mut earlier = dijkstra.start(99).limits(Limits::new().states(10));
    assert!(earlier.explore().unwrap_err().is_limit());
    drop(earlier);
    let mut query = dijkstra.start(0).limits(Limits::new().memory(1));
    assert!(query.load_pattern_database(&file).unwrap_err().is_limit());
    assert_eq!(query.lead().unwrap(), None);
    assert!(query.into_settled().unwrap().is_none());
}

#[test]
fn with_no_heuristic_every_question_leads_to_the_newest_state() {
    let space = from_weighted_fn(|&at: &u8| match at {
        0 => vec![(1, 1), (2, 5), (3, 9)],
        1 => vec![(2, 1)],
        _ => vec![],
    });
    let mut dijkstra = Dijkstra::new(space);
    let mut query = dijkstra.start(0).target(3);
    query.set_limits(Limits::new().expansions(2));
    assert_eq!(query.cost().unwrap_err().kind(), ErrorKind::ExpansionLimit);
    assert_eq!(query.lead().unwrap().unwrap().path.states(), [0, 3]);
    let error = query.count_cheapest_paths().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ExpansionLimit);
    assert_eq!(query.lead().unwrap().unwrap().path.states(), [0, 3]);
}
