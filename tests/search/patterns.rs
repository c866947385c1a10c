//! Pattern databases.

use statesearch::spaces::{Hanoi, Towers};
use statesearch::{AStar, Bfs, Checker, Dijkstra, Limits, UnitCost};

use crate::graph::{Graph, Small, State};
use crate::models::{rng, tangle};
use crate::reference::{Truth, bellman_ford, bfs};

#[test]
fn database_of_moves_is_exact() {
    let mut rng = rng();
    for _ in 0..50 {
        let graph = tangle(&mut rng, 60, 2, false, |_| 1).goals([0, 1]).leak();
        let database = Bfs::new(graph.one_way())
            .starts(graph.states(&graph.goals))
            .pattern_database()
            .unwrap();
        let depths = bfs(&graph.goals, |&to| (graph.predecessors)(to));
        for id in 0..graph.size {
            let expected = depths.get(&id).or(depths.values().max()).unwrap();
            assert_eq!(
                u64::from(database.estimate(&Small::new(id, graph))),
                *expected
            );
        }
    }
}

#[test]
fn database_of_costs_is_exact_up_to_256_of_them_and_admissible_beyond() {
    let mut rng = rng();
    for size in [[40; 30].as_slice(), &[256, 2000]].concat() {
        let graph = tangle(&mut rng, size, 4, true, |rng| {
            rng.u64(..3) * rng.u64(..1000)
        })
        .leak();
        let turned = (0..size).flat_map(|from| {
            (graph.moves)(from)
                .into_iter()
                .map(move |m| (m.to, from, m.cost))
        });
        let database = Dijkstra::new(graph.small())
            .dense()
            .starts(graph.states(&[0, 1, 2]))
            .pattern_database()
            .unwrap();
        let (mut estimated, mut real) = (0, 0);
        for (id, cost) in bellman_ford(&Graph::weighted(size, turned), &[0, 1, 2]) {
            let estimate = database.estimate(&Small::new(id, graph));
            assert!(estimate == cost || size > 256 && estimate < cost);
            (estimated, real) = (estimated + estimate, real + cost);
        }
        assert!(estimated * 10 >= real * 9);
    }
}

#[test]
fn maximum_and_sum_are_admissible_and_the_sum_saves_more() {
    let (all, half) = (Hanoi::new(6).unwrap(), Hanoi::new(3).unwrap());
    let database = Bfs::new(half)
        .start(half.all_on(3))
        .pattern_database()
        .unwrap();
    let parts = |towers: &Towers| [0..3, 3..6].map(|discs| database.estimate(&towers.only(discs)));
    let combinations: [fn([u32; 2]) -> u32; 3] = [|_| 0, |[a, b]| a.max(b), |[a, b]| a + b];
    let expanded = combinations.map(|combine| {
        let heuristic = |towers: &Towers| combine(parts(towers));
        assert!(
            Checker::new(UnitCost(all), [all.all_on(0)])
                .admissible(heuristic)
                .run()
                .unwrap()
                .complete
        );
        let mut a_star = AStar::new(UnitCost(all));
        // The Frame-Stewart number for six discs.
        assert_eq!(
            a_star.start(all.all_on(0)).cost(heuristic).unwrap(),
            Some(17)
        );
        a_star.stats().expanded
    });
    assert!(
        expanded[0] > expanded[1] && expanded[1] > expanded[2],
        "{expanded:?}"
    );
}

#[test]
fn stopped_database_has_no_lead_and_carries_on() {
    let graph = Graph::weighted(4, [(3, 2, 1), (2, 1, 2), (1, 0, 4)])
        .starts([3])
        .goals([0])
        .leak();
    let mut query = Dijkstra::new(graph.one_way())
        .limits(Limits::new().states(3))
        .into_query(graph.states(&[0]));
    assert!(query.pattern_database().unwrap_err().is_limit());
    assert_eq!(query.lead().unwrap(), None);
    query.set_limits(Limits::new());
    let estimate = query
        .pattern_database()
        .unwrap()
        .estimate(&Small::new(3, graph));
    assert_eq!(
        Some(crate::graph::Price::units(estimate)),
        Truth::of(graph).cost
    );
}
