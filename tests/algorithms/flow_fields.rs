//! Dijkstra's algorithm against the direction of the moves.

use statesearch::{Dijkstra, ErrorKind, from_weighted_fn};

use crate::graph::{Graph, Pair, Units, line_that_remembers, resumed, rng};

fn field_is_exact<C: Units>() {
    let mut rng = rng();
    for round in 0..300 {
        let graph = Graph::<C>::random(&mut rng);
        let goal = graph.any_state(&mut rng);
        let mut engine = Dijkstra::new(&graph)
            .with_lowest_thresholds()
            .threads(1 + round % 2);
        let mut query = engine.start(goal);
        let field = resumed(round, |limits| {
            query.set_limits(limits);
            query.explore_backwards()
        });
        let expected = graph.reversed().least_costs(&[(goal, 0)]);
        assert_eq!(field.costs().len(), expected.iter().flatten().count());
        for (state, least) in expected.into_iter().enumerate() {
            assert_eq!(field.cost(&state).map(C::units), least);
            let path = field.path_from(&state).unwrap();
            assert_eq!(
                path.as_ref().map(|path| graph.walk(path, state, goal)),
                least
            );
            let first = path.and_then(|path| Some((*path.actions().first()?, path.states()[1])));
            assert_eq!(field.best_move(&state).unwrap(), first);
        }
    }
}

#[test]
fn flow_field_agrees_with_bellman_ford_on_the_reversed_moves() {
    field_is_exact::<u32>();
    field_is_exact::<f32>();
    field_is_exact::<Pair>();
}

#[test]
fn moves_cost_what_they_do_in_their_own_direction() {
    // Uphill costs 5 and downhill 1, and a slide leads from the top to the bottom only.
    let edges = [
        (0, 1, 5),
        (1, 0, 1),
        (1, 2, 5),
        (2, 1, 1),
        (2, 3, 5),
        (3, 2, 1),
        (3, 0, 2),
    ];
    let from = |&at: &i32| {
        edges
            .into_iter()
            .filter(move |edge| edge.0 == at)
            .map(|(_, to, cost)| (to, cost))
    };
    let into = |&at: &i32| {
        edges
            .into_iter()
            .filter(move |edge| edge.1 == at)
            .map(|(from, _, cost)| (from, cost))
    };
    let mut engine = Dijkstra::new(from_weighted_fn(from).reversible_weighted(into));
    let bottom = engine.start(0).explore_backwards().unwrap();
    assert_eq!(
        [0, 1, 2, 3].map(|at| bottom.cost(&at).unwrap()),
        [0, 1, 2, 2]
    );
    let top = engine.start(3).explore_backwards().unwrap();
    assert_eq!(
        [0, 1, 2, 3].map(|at| top.cost(&at).unwrap()),
        [15, 10, 5, 0]
    );
    assert_eq!(bottom.best_move(&3).unwrap(), Some((2, 0)));
    assert_eq!(top.path_from(&1).unwrap().unwrap().actions(), [5, 5]);
}

#[test]
fn closure_that_remembers_is_right_or_refused() {
    let space = from_weighted_fn(line_that_remembers()).reversible(|&n| [n - 1, n + 1]);
    let field = Dijkstra::new(&space)
        .start(0)
        .within_cost(5)
        .explore_backwards();
    let states = field
        .map(|field| field.costs().len())
        .map_err(|error| error.kind());
    assert!(
        matches!(states, Ok(11) | Err(ErrorKind::BrokenContract)),
        "{states:?}"
    );
}
