//! The graph of a space, its dead ends and its cycles, against plain references.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use fastrand::Rng;
use petgraph::algo::{
    connected_components, dijkstra, dominators, kosaraju_scc, tarjan_scc, toposort,
};
use petgraph::visit::{EdgeRef, IntoEdgeReferences, Reversed};
use statesearch::{Bfs, ErrorKind, Eventually, Limits, Path, StateGraph, from_fn};

use crate::graph::{Graph, Move, Small, Space, State, ids};
use crate::models::{chain, cycle, diamonds, doubled, rng, switches, tangle};
use crate::reference::{bfs, depths, replay};

type Explored = StateGraph<Space<Small>>;

fn explore(graph: &'static Graph) -> Explored {
    let mut bfs = Bfs::new(graph.small());
    bfs.starts(graph.states(&graph.starts))
        .explore_graph()
        .unwrap()
}

fn next_ids(graph: &Graph, from: u64) -> Vec<u64> {
    (graph.moves)(from).iter().map(|m| m.to).collect()
}

fn any_graph(rng: &mut Rng, most_states: u64) -> &'static Graph {
    let size = rng.u64(1..=most_states);
    let degree = rng.u64(1..4);
    if rng.bool() {
        return tangle(rng, size, degree, false, |_| 1).leak();
    }
    // Nearly all moves lead on, so that cycles are few and far, and many runs reach the goal.
    let mut edges = Vec::new();
    for from in 0..size - 1 {
        edges.extend((0..degree).map(|_| (from, rng.u64(from + 1..size.min(from + 4)))));
    }
    edges.extend((0..rng.u8(..3)).map(|_| (rng.u64(..size), rng.u64(..size))));
    let goals = [size - 1, rng.u64(..size)];
    Graph::new(size, edges).goals(goals).leak()
}

/// Requires a real path from a start, and gives its ids.
fn real(graph: &Graph, path: &Path<Small, Move>) -> Vec<u64> {
    let states = ids(path.states());
    replay(graph, &states, path.actions());
    assert!(graph.starts.contains(&states[0]));
    states
}

fn has_the_moves_of(graph: &'static Graph, explored: &Explored) {
    let all = ids(explored.states());
    assert_eq!(all.len(), depths(graph, &graph.starts).len());
    let mut into = vec![Vec::new(); all.len()];
    for (number, state) in explored.states().iter().enumerate() {
        assert_eq!(explored.number(state), Some(number));
        let next: Vec<_> = explored.successors(number).map(|to| all[to]).collect();
        assert_eq!(next, next_ids(graph, state.id()));
        explored
            .successors(number)
            .for_each(|to| into[to].push(number));
    }
    for (number, sources) in into.iter().enumerate() {
        assert_eq!(Vec::from_iter(explored.predecessors(number)), *sources);
    }
    assert_eq!(
        explored.move_count(),
        into.iter().map(Vec::len).sum::<usize>()
    );
}

#[test]
fn moves_by_number_are_those_of_the_space() {
    let mut rng = rng();
    let large = tangle(&mut rng, 50_000, 3, false, |_| 1)
        .starts(0..9)
        .leak();
    for graph in (0..100).map(|_| any_graph(&mut rng, 200)).chain([large]) {
        has_the_moves_of(graph, &explore(graph));
        let mut bfs = Bfs::new(graph.small()).dense().threads(2);
        let explored = bfs.starts(graph.states(&graph.starts)).explore_graph();
        has_the_moves_of(graph, &explored.unwrap());
    }
}

#[test]
fn states_whose_hashes_clash_keep_their_own_numbers() {
    let graph = Graph {
        hash: |_| 0,
        ..switches(7)
    };
    let graph = graph.leak();
    has_the_moves_of(graph, &explore(graph));
}

#[test]
fn a_stopped_graph_carries_on() {
    let graph = tangle(&mut rng(), 40_000, 3, false, |_| 1)
        .starts(0..9)
        .leak();
    let stages: [fn(u64) -> Limits; 2] = [
        |call| Limits::new().memory(call * 50_000),
        |_| Limits::new().time(Duration::from_nanos(1)),
    ];
    for limits in stages {
        let mut query = Bfs::new(graph.small()).into_query(graph.states(&graph.starts));
        let attempts = (0..).map(|call| {
            query.set_limits(limits(call));
            query.explore_graph()
        });
        let mut ends = attempts.skip_while(|end| end.as_ref().is_err_and(|error| error.is_limit()));
        has_the_moves_of(graph, &ends.next().unwrap().unwrap());
    }
}

/// The graph as it is, and doubled under symmetry, each with the number of copies of a state.
fn both_ways(graph: &'static Graph) -> [(&'static Graph, Explored, u64); 2] {
    let twice = doubled(graph).leak();
    let mut bfs = Bfs::new(twice.small()).symmetric();
    let classes = bfs.starts(twice.states(&twice.starts)).explore_graph();
    [(graph, explore(graph), 1), (twice, classes.unwrap(), 2)]
}

#[test]
fn dead_ends_agree_with_a_search_from_each_state() {
    let mut rng = rng();
    for round in 0..400 {
        let graph = any_graph(&mut rng, if round % 8 == 0 { 200 } else { 20 });
        let is_dead = |from| {
            !depths(graph, &[from])
                .keys()
                .any(|id| graph.goals.contains(id))
        };
        let mut dead = depths(graph, &graph.starts);
        dead.retain(|&id, _| is_dead(id));

        for (searched, explored, copies) in both_ways(graph) {
            let id = |state: &Small| state.id() / copies;
            let found = explored
                .dead_ends(|state| graph.goals.contains(&id(state)))
                .unwrap();
            let found_ids = found.numbers().iter().map(|&at| id(&explored.states()[at]));
            let found_depths: Vec<_> = found_ids.map(|id| dead[&id]).collect();
            assert!(found_depths.is_sorted() && found_depths.len() == dead.len());
            assert_eq!(found.is_empty(), dead.is_empty());
            assert_eq!(
                found.trace().map(|trace| trace.moves() as u64),
                dead.values().copied().min()
            );
            if let Some(trace) = found.trace() {
                real(searched, trace);
                assert!(dead.contains_key(&id(trace.end())));
            }
        }
    }
}

/// The fewest moves to each state, with no goal on the way.
fn avoiding_goals(graph: &Graph, starts: &[u64]) -> HashMap<u64, u64> {
    let no_goals = |mut ids: Vec<u64>| {
        ids.retain(|id| !graph.goals.contains(id));
        ids
    };
    bfs(&no_goals(starts.to_vec()), |&from| {
        no_goals(next_ids(graph, from))
    })
}

fn shortest_cycle(graph: &Graph, through: u64) -> Option<u64> {
    let way_back = avoiding_goals(graph, &next_ids(graph, through));
    way_back.get(&through).map(|moves| moves + 1)
}

#[test]
fn lassos_agree_with_a_search_from_each_state() {
    let mut rng = rng();
    let mut kinds_seen = BTreeSet::new();
    for round in 0..600 {
        let graph = any_graph(&mut rng, if round % 8 == 0 { 200 } else { 20 });
        let mut wrong = avoiding_goals(graph, &graph.starts);
        wrong
            .retain(|&id, _| next_ids(graph, id).is_empty() || shortest_cycle(graph, id).is_some());

        for (searched, explored, copies) in both_ways(graph) {
            let id = |state: &Small| state.id() / copies;
            let is_goal = |state: &Small| graph.goals.contains(&id(state));
            let answer = explored.eventually(is_goal).unwrap();
            let (kind, run) = match &answer {
                Eventually::Holds => ("holds", None),
                Eventually::Stops(run) => {
                    assert!(next_ids(graph, id(run.end())).is_empty());
                    ("stops", Some(run))
                }
                Eventually::Lasso { stem, cycle } => {
                    let knot = id(stem.end());
                    assert_eq!((&cycle.states()[0], id(cycle.end())), (stem.end(), knot));
                    assert!(!cycle.states().iter().any(is_goal));
                    let moves = replay(searched, &ids(cycle.states()), cycle.actions());
                    assert_eq!(Some(moves), shortest_cycle(graph, knot));
                    ("lasso", Some(stem))
                }
                _ => unreachable!(),
            };
            kinds_seen.insert(kind);
            assert_eq!(
                run.map(|run| run.moves() as u64),
                wrong.values().copied().min()
            );
            if let Some(run) = run {
                real(searched, run);
                assert!(!run.states().iter().any(is_goal));
            }
        }
    }
    assert_eq!(kinds_seen.len(), 3);
}

#[test]
fn a_long_cycle_needs_no_deep_stack() {
    let work = || {
        let explored = explore(cycle(200_000).leak());
        assert!(
            explored
                .dead_ends(|state| state.id() == 0)
                .unwrap()
                .is_empty()
        );
        let Eventually::Lasso { stem, cycle } = explored.eventually(|_| false).unwrap() else {
            panic!("there is a cycle");
        };
        assert_eq!((stem.moves(), cycle.moves()), (0, 200_000));
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(work);
    thread.unwrap().join().unwrap();
}

#[test]
fn a_move_takes_about_four_bytes_each_way() {
    let graph = switches(14).leak();
    let mut query = Bfs::new(graph.small()).into_query(graph.states(&[0]));
    query.explore().unwrap();
    let table = query.stats().peak_bytes;
    let moves = 14 << 14;
    query.set_limits(Limits::new().memory(table + 10 * moves));
    assert_eq!(query.explore_graph().unwrap().move_count() as u64, moves);
    query.set_limits(Limits::new().memory(8 * moves));
    assert_eq!(
        query.explore_graph().unwrap_err().kind(),
        ErrorKind::MemoryLimit
    );
}

#[test]
fn questions_about_a_graph_keep_to_its_memory_limit() {
    let graph = cycle(50_000).leak();
    let mut query = Bfs::new(graph.small()).into_query(graph.states(&[0]));
    let mut tightest = (0..).filter_map(|step| {
        query.set_limits(Limits::new().memory(step * 10_000));
        query.explore_graph().ok()
    });
    let explored = tightest.next().unwrap();
    let error = explored.eventually(|_| false).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MemoryLimit);
}

#[test]
fn an_empty_graph_and_a_number_past_the_last_have_no_moves() {
    let empty = explore(chain(3).starts([]).leak());
    assert_eq!(empty.edge_references().count(), 0);
    let explored = explore(chain(3).leak());
    for number in [3, usize::MAX] {
        assert_eq!(explored.successors(number).len(), 0);
        assert_eq!(explored.predecessors(number).len(), 0);
    }
}

#[test]
fn a_graph_cut_by_within_is_refused() {
    let graph = chain(9).leak();
    let query = Bfs::new(graph.small()).into_query(graph.states(&[0]));
    let error = query.within(4).explore_graph().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
}

#[test]
fn moves_that_change_are_an_error() {
    for later in [None, Some(9)] {
        let mut calls = 0;
        let fickle = from_fn(|&n: &u32| {
            calls += 1;
            if calls <= 3 {
                (n < 2).then_some(n + 1)
            } else {
                later
            }
        });
        let error = Bfs::new(&fickle).start(0).explore_graph().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BrokenContract);
    }
}

#[test]
fn answers_print_their_traces() {
    let space = from_fn(|&n: &u32| (n != 0).then_some(n * 2 % 12));
    let mut bfs = Bfs::new(&space);
    let graph = bfs.start(2).explore_graph().unwrap();
    assert_eq!(
        graph.eventually(|_| false).unwrap().to_string(),
        "a run enters a cycle with no goal after 1 move\n    0. 2\n    1. 4\n\
         and then repeats 2 moves for ever\n    2. 8\n    3. 4"
    );
    assert_eq!(
        graph.dead_ends(|&n| n == 2).unwrap().to_string(),
        "2 dead ends, the nearest after 1 move\n    0. 2\n    1. 4"
    );
    let graph = bfs.start(6).explore_graph().unwrap();
    assert_eq!(
        graph.eventually(|_| false).unwrap().to_string(),
        "a run stops short of a goal after 1 move\n    0. 6\n    1. 0"
    );
}

#[test]
fn petgraph_finds_the_components() {
    let mut rng = rng();
    for _ in 0..50 {
        let graph = any_graph(&mut rng, 30);
        let explored = explore(graph);
        let all = ids(explored.states());
        let leads = |from: usize, to: usize| depths(graph, &[all[from]]).contains_key(&all[to]);
        let component = |of| {
            (0..all.len())
                .filter(|&at| leads(of, at) && leads(at, of))
                .collect()
        };
        let expected: BTreeSet<BTreeSet<_>> = (0..all.len()).map(component).collect();
        for components in [kosaraju_scc(&explored), tarjan_scc(&explored)] {
            let found = components.into_iter().map(BTreeSet::from_iter);
            assert_eq!(BTreeSet::from_iter(found), expected);
        }
        let edges = explored.edge_references().map(|edge| edge.id());
        let moves =
            (0..all.len()).flat_map(|from| explored.successors(from).map(move |to| (from, to)));
        assert!(edges.eq(moves));
    }
}

#[test]
fn petgraph_sorts_diamonds_and_finds_their_dominators() {
    let explored = explore(diamonds(3).leak());
    // Here a state's number is its id.
    assert_eq!(ids(explored.states()), Vec::from_iter(0..10));
    let order = toposort(&explored, None).unwrap();
    let place = |number| order.iter().position(|&at| at == number).unwrap();
    assert!(
        explored
            .edge_references()
            .all(|edge| place(edge.source()) < place(edge.target()))
    );
    assert!(toposort(&explore(cycle(3).leak()), None).is_err());

    let dominators = dominators::simple_fast(&explored, 0);
    assert!(dominators.dominators(9).unwrap().eq([9, 6, 3, 0]));
    assert_eq!(connected_components(&explored), 1);
    assert_eq!(dijkstra(Reversed(&explored), 9, None, |_| 1)[&0], 6);
}
