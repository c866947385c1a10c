//! Batches and threads, which the lowest thresholds bring to small graphs.

use statesearch::{AStar, Dijkstra, Limits};

use crate::graph::{Case, Pair, Units, resumed, rng};

fn batches_change_no_cost<C: Units>() {
    let mut rng = rng();
    let mut rounds_ahead = 0;
    for round in 0..1500 {
        let Case {
            graph, from, to, h, ..
        } = Case::<C>::random(&mut rng);
        let least = graph.least_costs(&[(from, 0)]);
        let threads = 1 + round % 3;

        let mut engine = AStar::new(&graph).with_lowest_thresholds().threads(threads);
        let mut query = engine.start(from).target(to);
        let staged = resumed(round, |limits| {
            query.set_limits(limits);
            query.cheapest_path(|&state| h[state])
        });
        query.set_limits(Limits::new());
        assert_eq!(
            query.cheapest_path(|&state| h[state]).unwrap(),
            staged,
            "a limit has changed the path"
        );
        assert_eq!(graph.cost_of(staged, from, to), least[to]);
        let mut plain = AStar::new(&graph);
        plain
            .start(from)
            .target(to)
            .cost(|&state| h[state])
            .unwrap();
        rounds_ahead += usize::from(query.stats().expanded != plain.stats().expanded);

        let count = |result: Result<u128, statesearch::Error>| result.map_err(|error| error.kind());
        let expected = count(
            plain
                .start(from)
                .target(to)
                .count_cheapest_paths(|&state| h[state]),
        );
        assert_eq!(
            count(query.count_cheapest_paths(|&state| h[state])),
            expected
        );

        let mut engine = Dijkstra::new(&graph)
            .dense()
            .with_lowest_thresholds()
            .threads(threads);
        let table = engine.start(from).explore().unwrap();
        assert!(
            (0..graph.size)
                .map(|state| table.cost(&state).map(C::units))
                .eq(least)
        );
    }
    assert!(
        rounds_ahead > 50,
        "only {rounds_ahead} searches took a batch"
    );
}

#[test]
fn batches_on_any_number_of_threads_agree_with_bellman_ford() {
    batches_change_no_cost::<u32>();
    batches_change_no_cost::<f32>();
    batches_change_no_cost::<Pair>();
}
