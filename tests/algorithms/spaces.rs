//! Start costs, closures that name their moves, and shared spaces.

use std::sync::Arc;

use statesearch::{
    AStar, Bfs, Dijkstra, ErrorKind, Shared, from_action_fn, from_weighted_action_fn,
    from_weighted_fn,
};

use crate::graph::{Graph, rng};

#[test]
fn start_costs_count_in_a_table_and_last_for_one_query() {
    let row = from_weighted_fn(|&n: &i32| {
        [(n - 1, 1), (n + 1, 1)]
            .into_iter()
            .filter(|(to, _)| (0..7).contains(to))
    });
    let mut engine = Dijkstra::new(&row);
    let table = engine.starts_at_costs([(0, 0), (6, 4)]).explore().unwrap();
    assert_eq!(
        [0, 1, 2, 3, 4, 5, 6].map(|n| table.cost(&n).unwrap()),
        [0, 1, 2, 3, 4, 5, 4]
    );
    assert_eq!(engine.starts([0, 6]).target(6).cost().unwrap(), Some(0));

    let paths = engine
        .starts_at_costs([(6, 9), (0, 0), (6, 4)])
        .target(5)
        .paths_by_cost();
    assert_eq!(
        paths.map(|path| path.unwrap().1).collect::<Vec<_>>(),
        [5, 5]
    );
    assert_eq!(
        engine
            .starts_at_costs([(0, 0), (6, 4)])
            .target(5)
            .count_cheapest_paths()
            .unwrap(),
        2
    );
}

#[test]
fn start_costs_agree_with_bellman_ford() {
    let mut rng = rng();
    for _ in 0..500 {
        let graph = Graph::<u32>::random(&mut rng);
        let starts: Vec<_> = (0..4)
            .map(|_| (graph.any_state(&mut rng), rng.u32(..20)))
            .collect();
        let to = graph.any_state(&mut rng);
        let h = graph.heuristic(to, false, &mut rng);
        let least = graph.least_costs(&starts)[to];
        let mut engine = AStar::new(&graph);
        let mut query = engine.starts_at_costs(starts.clone()).target(to);
        assert_eq!(query.cost(|&state| h[state]).unwrap(), least);
        let weighted = query.suboptimal_path(1.0, |&state| h[state]).unwrap();
        assert_eq!(weighted.map(|(_, cost)| cost), least);
    }
}

#[test]
fn bad_start_cost_is_refused_by_name() {
    let mut engine = Dijkstra::new(from_weighted_fn(|&n: &i32| [(n + 1, 1.0)]));
    for cost in [-1.0, f64::NAN, f64::INFINITY] {
        let error = engine
            .starts_at_costs([(0, 1.0), (1, cost)])
            .target(3)
            .cost()
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(&cost.to_string()));
    }
}

#[test]
fn path_under_symmetry_begins_at_the_cheaper_start_of_a_class() {
    let line = from_weighted_fn(|&n: &i32| [(n - 1, 1), (n + 1, 1)])
        .symmetric(|n| n.abs())
        .with_goal(|n| n.abs() == 5);
    let mut engine = Dijkstra::new(line).symmetric();
    let (path, cost) = engine
        .starts_at_costs([(3, 7), (-3, 1)])
        .cheapest_path()
        .unwrap()
        .unwrap();
    assert_eq!((path.states(), cost), (&[-3, -4, -5][..], 3));
}

#[test]
fn named_moves_reach_the_path_on_any_engine() {
    let plain = from_action_fn(|&n: &u32| [('+', n + 1), ('*', n * 2)]);
    let path = Bfs::new(&plain)
        .threads(2)
        .start(3)
        .target(13)
        .shortest_path();
    assert_eq!(path.unwrap().unwrap().actions(), ['*', '*', '+']);

    // Of two moves to one state, the path names the cheaper.
    let priced = from_weighted_action_fn(|&n: &u32| [("taxi", n + 1, 9), ("bus", n + 1, 2)])
        .reversible_weighted(|&n| n.checked_sub(1).map(|before| (before, 2)));
    let answer = AStar::new(&priced)
        .threads(2)
        .start(0)
        .target(2)
        .greedy_path(|_| 0);
    assert_eq!(answer.unwrap().unwrap().0.actions(), [("bus", 2); 2]);
    let field = Dijkstra::new(&priced).start(2).explore_backwards().unwrap();
    assert_eq!(field.best_move(&0).unwrap(), Some((("bus", 2), 1)));
}

#[test]
fn shared_space_keeps_its_facts_and_outlives_its_scope() {
    let graph = Arc::new(Graph::<u32>::new(&[(0, 1, 2), (1, 2, 3)]));
    let mut engine = Dijkstra::new(Shared(Arc::clone(&graph))).dense();
    drop(graph);
    let field = std::thread::spawn(move || engine.start(2).explore_backwards()).join();
    assert_eq!(field.unwrap().unwrap().cost(&0), Some(5));
}
