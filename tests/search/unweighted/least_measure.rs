//! The nearest state by the user's measure, breadth first.

use std::time::Duration;

use statesearch::{Bfs, ErrorKind, Limits};

use crate::graph::{Graph, Small, State, ids};
use crate::models::{any_tangle, grid, rng};
use crate::reference::{depths, replay};

/// The end of the path, and its moves.
fn nearest(graph: &'static Graph, within: u64, measure: &dyn Fn(u64) -> f64) -> (u64, u64) {
    let mut bfs = Bfs::new(graph.small());
    let query = bfs.starts(graph.states(&graph.starts));
    let mut query = query.within(within as usize);
    let path = query.path_to_nearest(|state| measure(state.id()));
    let path = path.unwrap().unwrap();
    assert!(graph.starts.contains(&path.states()[0].id()));
    let moves = replay(graph, &ids(path.states()), path.actions());
    (path.end().id(), moves)
}

#[test]
fn nearest_is_a_goal_or_has_the_least_measure_and_then_the_fewest_moves() {
    let mut rng = rng();
    let mut goals_reached = 0;
    for _ in 0..300 {
        let graph = any_tangle(&mut rng, 400).leak();
        let measures: Vec<_> = (0..graph.size).map(|_| rng.u8(..40)).collect();
        let measure = |id: u64| measures[id as usize];
        let within = rng.u64(..20);
        let is_goal = |id| graph.goals.contains(&id);
        // Any goal comes before the least measure.
        let rank = |id| (!is_goal(id)).then(|| measure(id));
        let reached = depths(graph, &graph.starts).into_iter();
        let near = reached.filter(|&(_, depth)| depth <= within);
        let best = near.map(|(id, depth)| (rank(id), depth)).min();

        let (end, moves) = nearest(graph, within, &|id| measure(id).into());
        assert_eq!(Some((rank(end), moves)), best);
        goals_reached += u32::from(is_goal(end));
    }
    assert!((10..290).contains(&goals_reached), "{goals_reached}");
}

#[test]
fn walker_stays_if_no_cell_is_nearer_to_a_walled_in_centre() {
    let walls = [7, 11, 13, 17];
    let open = grid(5).moves;
    let steps = (0..25).flat_map(|from| open(from).into_iter().map(move |step| (from, step.to)));
    let steps = steps.filter(|(_, to)| !walls.contains(to));
    let graph = Graph::new(25, steps).starts([10]).leak();
    let to_centre = |cell: u64| ((cell / 5).abs_diff(2) + (cell % 5).abs_diff(2)) as f64;
    assert_eq!(nearest(graph, 99, &to_centre), (10, 0));
}

#[test]
fn no_start_has_no_nearest_and_nan_is_an_error() {
    let graph = grid(1).goals([]).leak();
    let mut bfs = Bfs::new(graph.small());
    let nan = |_: &Small| f64::NAN;
    assert_eq!(bfs.starts([]).path_to_nearest(nan).unwrap(), None);
    let error = bfs.starts(graph.states(&[0])).path_to_nearest(nan);
    assert_eq!(error.unwrap_err().kind(), ErrorKind::BrokenContract);
}

#[test]
fn nearest_carries_on_after_limits_on_any_threads() {
    let graph = grid(40).goals([]).leak();
    let limits: [fn(u64) -> Limits; 3] = [
        |stops| Limits::new().states(7 * stops),
        |stops| Limits::new().memory(512 * stops),
        |_| Limits::new().time(Duration::from_nanos(1)),
    ];
    for (threads, limits) in [1, 3].into_iter().flat_map(|n| limits.map(|l| (n, l))) {
        let mut bfs = Bfs::new(graph.small()).threads(threads);
        let mut query = bfs.starts(graph.states(&[0]));
        let path = (0..100_000).find_map(|stops| {
            query.set_limits(limits(stops));
            let path = query.path_to_nearest(|cell| cell.id().abs_diff(30 * 40 + 17));
            path.inspect_err(|error| assert!(error.is_limit())).ok()
        });
        let path = path.unwrap().unwrap();
        assert_eq!((path.end().id(), path.moves()), (30 * 40 + 17, 30 + 17));
    }
}
