//! What surrounds a question: goals, iteration, progress, and engines that are used again.

use std::cell::Cell;
use std::hash::RandomState;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use statesearch::engines::SpaceGoal;
use statesearch::generic::{CountsLayers, Searcher};
use statesearch::{
    AStar, Bfs, Buffers, CostBuffers, Dijkstra, ErrorKind, Limits, Query, Stats, from_fn,
    from_weighted_fn,
};

use crate::graph::{Call, Graph, Small, State};
use crate::models::{any_tangle, chain, endless_tree, grid, rng};
use crate::reference::{Truth, depths};

#[test]
fn goal_of_the_query_replaces_that_of_the_space() {
    let graph = chain(50).goals([1]).leak();
    let (mut bfs, start) = (Bfs::new(graph.small()), || Small::new(0, graph));
    assert_eq!(
        bfs.start(start())
            .goal(|state| state.id() > 6)
            .distance()
            .unwrap(),
        Some(7)
    );
    assert_eq!(
        bfs.start(start())
            .target(Small::new(9, graph))
            .distance()
            .unwrap(),
        Some(9)
    );
    for count in 0..20 {
        let targets = (30..30 + count).rev().map(|id| Small::new(id, graph));
        assert_eq!(
            bfs.start(start()).targets(targets).distance().unwrap(),
            (count > 0).then_some(30)
        );
    }
}

#[test]
fn iterator_gives_each_state_once_nearest_first() {
    let mut rng = rng();
    let graphs = (0..40)
        .map(|_| any_tangle(&mut rng, 300))
        .chain([grid(150), grid(150)]);
    for (round, graph) in graphs.map(Graph::leak).enumerate() {
        let bfs = Bfs::new(graph.small());
        let bfs = if graph.undirected {
            bfs.undirected()
        } else {
            bfs
        };
        let query =
            if round % 2 == 0 { bfs.dense() } else { bfs }.into_query(graph.states(&graph.starts));
        let listed: Vec<_> = query
            .into_states()
            .map(Result::unwrap)
            .map(|(state, depth)| (state.id(), depth as u64))
            .collect();
        let expected = depths(graph, &graph.starts);
        assert!(listed.is_sorted_by_key(|&(_, depth)| depth) && listed.len() == expected.len());
        assert_eq!(expected, listed.into_iter().collect());
    }
}

#[test]
fn iterator_is_lazy_and_ends_at_its_depth_or_after_an_error() {
    let graph = endless_tree().leak();
    let (mut bfs, root) = (Bfs::new(graph.small()), || Small::new(0, graph));
    assert_eq!(
        bfs.start(root()).into_states().nth(2000).unwrap().unwrap(),
        (Small::new(2000, graph), 10)
    );
    assert!(graph.expansions.load(Relaxed) <= 1000 + 64);
    assert_eq!(
        bfs.start(root())
            .within(3)
            .into_states()
            .map(Result::unwrap)
            .count(),
        15
    );

    bfs.set_limits(Limits::new().states(5));
    let items: Vec<_> = bfs
        .start(root())
        .into_states()
        .map(|item| item.map(|(s, _)| s.id()).map_err(|e| e.kind()))
        .collect();
    assert_eq!(
        items,
        [
            Ok(0),
            Ok(1),
            Ok(2),
            Ok(3),
            Ok(4),
            Err(ErrorKind::StateLimit)
        ]
    );
    bfs.set_limits(Limits::new().time(Duration::from_millis(5)));
    assert_eq!(
        bfs.start(root())
            .into_states()
            .last()
            .unwrap()
            .unwrap_err()
            .kind(),
        ErrorKind::TimeLimit
    );
}

#[test]
fn progress_reports_each_layer() {
    type Report = Box<dyn FnMut(&Stats) + Send>;

    fn check<'e, E: Searcher>(query: Query<'e, E>)
    where
        Query<'e, E, SpaceGoal, Report>: CountsLayers,
    {
        let (sender, receiver) = std::sync::mpsc::channel();
        let report: Report = Box::new(move |stats| sender.send(*stats).unwrap());
        query.on_progress(report).layers().unwrap();
        let in_layer = |stats: Stats| Some((stats.depth?, stats.found));
        let mut reports: Vec<_> = receiver.try_iter().filter_map(in_layer).collect();
        // A slow machine may add reports from inside a layer.
        reports.dedup_by_key(|&mut (depth, _)| depth);
        let totals = [1, 3, 6, 10, 13, 15, 16];
        assert_eq!(reports, Vec::from_iter(totals.into_iter().enumerate()));
    }

    let graph = grid(4).leak();
    let bfs = || Bfs::new(graph.small());
    check(bfs().starts(graph.states(&[0])));
    check(bfs().threads(2).starts(graph.states(&[0])));
    check(bfs().bit_table().starts(graph.states(&[0])));
}

#[test]
fn progress_reports_inside_a_long_layer_and_where_there_are_none() {
    let star = Graph::new(300, (1..300).map(|n| (0, n)));
    let graph = star.spy(|call, id| {
        _ = (call == Call::Expand && id == 1)
            .then(|| std::thread::sleep(Duration::from_millis(110)))
    });
    let (graph, expanded) = (graph.leak(), Cell::new(0));
    let note = |stats: &Stats| expanded.set(expanded.get().max(stats.expanded));
    Bfs::new(graph.small())
        .starts(graph.states(&[0]))
        .on_progress(note)
        .layers()
        .unwrap();
    assert!((2..300).contains(&expanded.take()));
    Dijkstra::new(graph.small())
        .starts(graph.states(&[0, 1]))
        .on_progress(note)
        .cost()
        .unwrap();
    assert!(expanded.take() >= 2);
}

#[test]
fn buffers_pass_between_engines_of_any_kind_in_any_state() {
    let mut rng = rng();
    let (mut buffers, mut cost_buffers) = (Buffers::default(), CostBuffers::default());
    for _ in 0..200 {
        // Most have as many ranks as the last, so that a dense set is reused.
        let size = *rng.choice(&[2000, 2000, 2000, 30]).unwrap();
        let degree = rng.u64(1..3);
        let graph = crate::models::tangle(&mut rng, size, degree, false, |rng| rng.u64(..5)).leak();
        let (truth, starts) = (Truth::of(graph), || graph.states::<Small>(&graph.starts));
        let (mut bfs, mut dijkstra) = (
            Bfs::new(graph.small()).buffers(buffers),
            Dijkstra::new(graph.small()).buffers(cost_buffers),
        );
        if rng.u8(..3) > 0 {
            (bfs, dijkstra) = (bfs.dense(), dijkstra.dense());
        }
        assert_eq!(
            bfs.starts(starts())
                .distance()
                .unwrap()
                .map(|moves| moves as u64),
            truth.distance
        );
        assert_eq!(bfs.starts(starts()).layers().unwrap(), truth.layers);
        assert_eq!(dijkstra.starts(starts()).cost().unwrap(), truth.cost);
        if rng.bool() {
            (bfs, dijkstra) = (
                bfs.limits(Limits::new().states(9)),
                dijkstra.limits(Limits::new().states(9)),
            );
            drop((
                bfs.starts(starts()).explore(),
                dijkstra.starts(starts()).cost(),
            ));
        }
        (buffers, cost_buffers) = (bfs.into_buffers(), dijkstra.into_buffers());
    }
}

#[test]
fn space_may_change_between_queries() {
    let first = grid(2).leak();
    let (mut bfs, mut a_star) = (
        Bfs::new(first.small()).dense(),
        AStar::new(first.small()).dense(),
    );
    for side in [2, 9, 9, 3, 40, 2] {
        let graph = grid(side).leak();
        (*bfs.space_mut(), *a_star.space_mut()) = (graph.small(), graph.small());
        assert_eq!(
            bfs.starts(graph.states(&[0])).distance().unwrap(),
            Some(2 * side as usize - 2)
        );
        assert_eq!(
            a_star.starts(graph.states(&[0])).cost(|_| 0).unwrap(),
            Some(2 * side - 2)
        );
    }
}

#[test]
fn closures_may_keep_state_and_take_another_hasher() {
    let mut calls = 0;
    let words = from_fn(|word: &String| {
        calls += 1;
        ["a", "b"].map(|letter| word.clone() + letter)
    });
    let layers = Bfs::new(words)
        .hasher(RandomState::new())
        .start(String::new())
        .within(9)
        .layers()
        .unwrap();
    assert_eq!(
        (layers, calls),
        ((0..10).map(|depth| 1 << depth).collect(), 511)
    );

    let line = from_weighted_fn(|&n: &u8| [(n + 1, 2u8), (n + 2, 5)]);
    let (path, cost) = Dijkstra::new(line)
        .hasher(RandomState::new())
        .start(0)
        .target(2)
        .cheapest_path()
        .unwrap()
        .unwrap();
    assert_eq!((path.into_parts(), cost), ((vec![0, 1, 2], vec![2, 2]), 4));
}

#[test]
fn move_that_vanishes_from_the_path_is_an_error() {
    let once = AtomicBool::new(true);
    let successors = move |_| Vec::from_iter(once.swap(false, Relaxed).then_some(1));
    let graph = Graph::by_rule(2, successors, |_| Vec::new())
        .goals([1])
        .leak();
    let mut bfs = Bfs::new(graph.small());
    let error = bfs.starts(graph.states(&[0])).shortest_path().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrokenContract);
    assert!(error.to_string().contains("move 1"), "{error}");
}

#[test]
fn a_forgotten_goal_is_an_error_and_no_proof() {
    let mut bfs = Bfs::new(statesearch::from_fn(|&n: &u8| [n / 2]));
    assert_eq!(
        bfs.start(9).distance().unwrap_err().kind(),
        statesearch::ErrorKind::InvalidInput
    );
    assert!(bfs.start(9).shortest_path().is_err() && bfs.start(9).count_shortest_paths().is_err());
    assert!(
        statesearch::Dijkstra::new(statesearch::UnitCost(bfs.space()))
            .start(9)
            .cost()
            .is_err()
    );
    assert_eq!(bfs.start(9).layers().unwrap(), [1; 5]);
    assert_eq!(bfs.start(9).explore().unwrap().layers(), [1; 5]);
}

#[test]
fn limits_of_a_query_end_with_it() {
    let mut query = Bfs::new(statesearch::from_fn(|&n: &u8| [n / 2]))
        .into_query([9])
        .limits(Limits::new().states(2));
    assert!(query.layers().unwrap_err().is_limit());
    assert_eq!(
        query.into_engine().unwrap().start(9).layers().unwrap(),
        [1; 5]
    );
}
