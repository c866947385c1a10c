//! Searches by cost under symmetry.

use fastrand::Rng;
use statesearch::{AStar, Dijkstra, IdaStar};

use crate::graph::{Graph, Small, State, ids};
use crate::models::{chain, rng, switches};
use crate::reference::{at_goal, bellman_ford, replay};

/// States 2n and 2n + 1 are mirror images, and so are their moves.
fn mirrored(rng: &mut Rng) -> Graph {
    let size = 2 * rng.u64(1..7);
    let mut edges = Vec::new();
    for _ in 0..size {
        let (from, to, cost) = (rng.u64(..size), rng.u64(..size), rng.u64(..5));
        edges.extend([(from, to, cost), (from ^ 1, to ^ 1, cost)]);
    }
    let goal = rng.u64(..size);
    let mut graph = Graph::weighted(size, edges).goals([goal, goal ^ 1]);
    graph.canonical = |n| n & !1;
    graph.starts([rng.u64(..size), rng.u64(..size)])
}

#[test]
fn paths_under_symmetry_are_real_and_cheapest() {
    let mut rng = rng();
    for _ in 0..400 {
        let graph = mirrored(&mut rng).leak();
        let best = at_goal(graph, &bellman_ford(graph, &graph.starts));
        let starts = || graph.states::<Small>(&graph.starts);
        let half_way =
            |at: &Small| at_goal(graph, &bellman_ford(graph, &[at.id()])).unwrap_or(9) / 2;
        let mut dijkstra = Dijkstra::new(graph.small()).symmetric();
        let mut a_star = AStar::new(graph.small()).dense().symmetric();
        let mut ida_star = IdaStar::new(graph.small()).symmetric();
        for found in [
            dijkstra.starts(starts()).cheapest_path(),
            a_star.starts(starts()).cheapest_path(half_way),
            ida_star.starts(starts()).cheapest_path(half_way),
        ] {
            let found = found.unwrap();
            assert_eq!(found.as_ref().map(|(_, cost)| *cost), best);
            if let Some((path, cost)) = found {
                let states = ids(path.states());
                assert_eq!(replay(graph, &states, path.actions()), cost);
                assert!(graph.starts.contains(&states[0]));
                assert!(graph.goals.contains(&path.end().id()));
            }
        }
    }
}

#[test]
fn a_table_under_symmetry_gives_each_state_the_cost_of_its_class() {
    let mut graph = chain(5);
    graph.canonical = |n| n.min(4 - n);
    let graph = graph.leak();
    let mut dijkstra = Dijkstra::new(graph.small()).symmetric();
    let table = dijkstra.starts(graph.states(&[4])).explore().unwrap();
    assert_eq!(table.costs().len(), 3);
    assert_eq!(table.cost(&Small::new(0, graph)), Some(0));
    let path = table.path_to(&Small::new(1, graph)).unwrap().unwrap();
    assert_eq!(ids(path.states()), [4, 3]);
}

#[test]
fn ida_star_tries_one_move_for_each_class() {
    let mut graph = switches(12);
    graph.canonical = |n| (1 << n.count_ones()) - 1;
    let graph = graph.leak();
    let mut ida_star = IdaStar::new(graph.small()).symmetric();
    let cost = ida_star.starts(graph.states(&[0])).cost(|_| 0);
    assert_eq!(cost.unwrap(), Some(12));
    assert!(ida_star.stats().expanded <= (1..=13).sum());
}
