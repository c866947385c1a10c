//! The table of cases that every engine answers.

use crate::engines::{Tag, engines};
use crate::graph::Graph;
use crate::models::{chain, cycle, diamonds, grid, switches};
use crate::reference::Truth;

/// Each row is a test: a graph, its layers, and the distance to its goal.
macro_rules! cases {
    ($($name:ident: $graph:expr => $layers:expr, $distance:expr;)*) => {$(
        #[test]
        fn $name() {
            check($graph.leak(), Truth::new($layers, $distance));
        }
    )*};
}

fn check(graph: &'static Graph, truth: Truth) {
    assert_eq!(Truth::of(graph), truth, "the reference search is wrong");
    truth.holds(graph, &[]);
    for within in 0..=truth.layers.len() {
        let near = truth.distance.filter(|&distance| distance <= within as u64);
        let part = Truth::new(truth.layers.iter().copied().take(within + 1), near);
        for engine in engines(graph, &[Tag::Costs]) {
            let mut solver = engine.on(graph);
            solver.within = within;
            engine.questions().for_each(|question| {
                part.judge(graph, engine, &solver.ask(question).result.unwrap())
            });
        }
    }
}

cases! {
    start_that_is_a_goal_takes_no_move: chain(3).goals([0]) => [1, 1, 1], Some(0);
    later_start_that_is_a_goal_takes_no_move: chain(3).starts([0, 2]) => [2, 1], Some(0);
    no_start_finds_nothing: chain(3).starts([]) => [], None;
    same_start_twice_counts_once: chain(3).starts([0, 0]) => [1, 1, 1], Some(2);
    nearest_start_wins: chain(7).starts([0, 4]) => [2, 3, 2], Some(2);
    nearer_of_two_goals_wins: chain(6).starts([3]).goals([0, 5]) => [1, 2, 2, 1], Some(2);
    state_without_moves_is_alone: Graph::new(2, []).goals([1]) => [1], None;
    no_goal_is_proved: chain(3).goals([]) => [1, 1, 1], None;
    moves_are_not_taken_backwards: Graph::new(3, [(0, 1), (2, 1)]).goals([2]) => [1, 1], None;
    loops_add_nothing: Graph::new(2, [(0, 0), (0, 1), (1, 1), (1, 0)]).goals([1]) => [1, 1], Some(1);
    same_successor_200_times_counts_once: Graph::new(2, [(0, 1), (1, 0)].repeat(200)).goals([1]) => [1, 1], Some(1);
    shortcut_listed_last_is_taken: Graph::new(4, [(0, 1), (1, 2), (2, 3), (0, 3)]).goals([3]) => [1, 2, 1], Some(1);
    directed_cycle_has_a_layer_a_state: cycle(5).goals([4]) => [1, 1, 1, 1, 1], Some(4);
    diamonds_join_again: diamonds(2) => [1, 2, 1, 2, 1], Some(4);
    grid_has_its_diagonals_as_layers: grid(3) => [1, 2, 3, 2, 1], Some(4);
    switches_have_binomial_layers: switches(5) => [1, 5, 10, 10, 5, 1], Some(5);
}
