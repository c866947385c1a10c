//! Searches by cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use statesearch::generic::AnyQuery;
use statesearch::{
    AStar, Beam, BeamOutcome, Cost, Dijkstra, Error, ErrorKind, IdaStar, Lead, Limits,
    from_weighted_fn,
};

use crate::engines::{Answer, Engine, Question, Tag::*, engines, heuristic};
use crate::graph::{Call, Graph, Move, Small, State, ids};
use crate::models::{chain, cycle, diamonds, grid, rng, tangle};
use crate::reference::{Truth, at_goal, bellman_ford, replay};

fn by_cost(graph: &Graph) -> impl Iterator<Item = &'static Engine> {
    engines(graph, &[]).filter(|engine| engine.is(Costs))
}

/// Each row is a test: moves from state 0, a heuristic, and the cheapest path with its moves' costs.
macro_rules! cases {
    ($($name:ident: $edges:expr, $estimates:expr => $path:expr;)*) => {$(
        #[test]
        fn $name() {
            check(&$edges, &$estimates, &$path);
        }
    )*};
}

fn check(edges: &[(u64, u64, u64)], estimates: &'static [u64], steps: &[(u64, u64)]) {
    let graph = Graph::weighted(4, edges.iter().copied()).estimate(|n| estimates[n as usize]);
    let graph = graph.goals(steps.last().map(|step| step.0)).leak();
    let actions: Vec<_> = steps.iter().map(|&(to, cost)| Move { to, cost }).collect();
    let states = [0]
        .into_iter()
        .chain(steps.iter().map(|step| step.0))
        .collect();
    let truth = Truth::new([], Some(steps.iter().map(|step| step.1).sum()));
    let path = Some(Answer::Path(Some((states, actions))));
    by_cost(graph).for_each(|engine| assert_eq!(truth.holds_on(graph, engine), path));
}

cases! {
    cheap_detour_beats_the_direct_move: [(0, 1, 2), (1, 2, 2), (0, 2, 5)], [0; 3] => [(1, 2), (2, 2)];
    cheaper_of_two_parallel_moves_is_the_action: [(0, 1, 7), (0, 1, 3)], [0; 2] => [(1, 3)];
    free_loop_ends: [(0, 1, 1), (1, 1, 0), (1, 2, 1)], [0; 3] => [(1, 1), (2, 1)];
    direct_move_beats_a_detour_that_starts_cheaper: [(0, 1, 6), (1, 2, 6), (0, 2, 10)], [0; 3] => [(2, 10)];
    inconsistent_heuristic_reopens_a_state:
        [(0, 1, 3), (1, 2, 3), (2, 3, 3), (0, 2, 8), (0, 3, 10)], [9, 6, 0, 0] => [(1, 3), (2, 3), (3, 3)];
}

#[test]
fn table_lists_an_improved_state_once() {
    let graph = Graph::weighted(3, [(0, 1, 2), (1, 2, 2), (0, 2, 5)]).leak();
    let table = Dijkstra::new(graph.small())
        .starts(graph.states(&[0]))
        .explore()
        .unwrap();
    assert_eq!(
        table
            .costs()
            .map(|(state, cost)| (state.id(), cost))
            .collect::<Vec<_>>(),
        [(0, 0), (1, 2), (2, 4)]
    );
}

#[test]
fn diamonds_expand_no_state_twice() {
    let graph = diamonds(40).leak();
    for engine in engines(graph, &[Dives]) {
        assert_eq!(
            engine.on(graph).ask(Question::Length).result.unwrap(),
            Answer::Length(Some(80))
        );
        assert!(graph.expansions.swap(0, Relaxed) <= 120);
    }
}

#[test]
fn ties_on_an_open_grid_go_towards_the_goal() {
    let graph = grid(120).estimate(|n| 238 - n / 120 - n % 120).leak();
    for engine in by_cost(graph).filter(|engine| engine.is(Guided)) {
        let outcome = engine.on(graph).ask(Question::Length);
        assert_eq!(
            (outcome.result.unwrap(), outcome.stats.expanded),
            (Answer::Length(Some(238)), 238)
        );
    }
}

#[test]
fn ida_star_proves_that_cycles_hold_no_goal() {
    let complete = Graph::new(8, (0..64).map(|n| (n / 8, n % 8)));
    for graph in [cycle(8).leak(), complete.leak()] {
        by_cost(graph).for_each(|engine| _ = Truth::new([], None).holds_on(graph, engine));
    }
}

#[test]
fn ida_star_copies_few_states_on_its_way_down() {
    let clones = Arc::new(AtomicU64::new(0));
    let count = clones.clone();
    let graph = chain(1000).estimate(|n| 999 - n);
    let graph = graph
        .spy(move |call, _| _ = count.fetch_add((call == Call::Clone).into(), Relaxed))
        .leak();
    for engine in by_cost(graph).filter(|engine| engine.is(Dives)) {
        assert_eq!(
            engine.on(graph).ask(Question::Length).result.unwrap(),
            Answer::Length(Some(999))
        );
        assert!(clones.swap(0, Relaxed) < 10 * 1000);
    }
}

/// What the engines make of two moves that cost `step` each. The first has no use for `estimate`.
fn two_moves<C: Cost>(step: C, estimate: C) -> [Result<(), Error>; 4] {
    let (space, guess) = (from_weighted_fn(|&n: &u8| [(n + 1, step)]), |_: &u8| {
        estimate
    });
    [
        Dijkstra::new(&space).start(0).target(2).cost().map(drop),
        AStar::new(&space).start(0).target(2).cost(guess).map(drop),
        IdaStar::new(&space)
            .start(0)
            .target(2)
            .cost(guess)
            .map(drop),
        Beam::new(&space, 1)
            .start(0)
            .target(2)
            .some_path(guess)
            .map(drop),
    ]
}

#[test]
fn bad_cost_or_estimate_is_an_error_that_names_it() {
    use ErrorKind::{BrokenContract, Overflow};
    let faults = [
        (two_moves(-1i8, 0), 0, BrokenContract, "costs -1"),
        (two_moves(-0.5, 0.0), 0, BrokenContract, "costs -0.5"),
        (two_moves(f64::NAN, 0.0), 0, BrokenContract, "costs NaN"),
        (
            two_moves(f64::INFINITY, 0.0),
            0,
            BrokenContract,
            "costs inf",
        ),
        (two_moves(64i8, 0), 0, Overflow, "64 + 64 overflows i8"),
        (two_moves(f64::MAX, 0.0), 0, Overflow, "overflows f64"),
        (two_moves(1i8, -3), 1, BrokenContract, "heuristic gave -3"),
        (
            two_moves(1.0, f64::NAN),
            1,
            BrokenContract,
            "heuristic gave NaN",
        ),
    ];
    for (results, unaffected, kind, name) in faults {
        for error in results.into_iter().skip(unaffected).map(Result::unwrap_err) {
            assert!(
                error.kind() == kind && error.to_string().contains(name),
                "{error:?} for {name}"
            );
        }
    }
    let harmless = [
        two_moves(63i8, i8::MAX),
        two_moves(-0.0, -0.0),
        two_moves(1.0, f64::INFINITY),
    ];
    harmless.into_iter().flatten().for_each(Result::unwrap);
}

#[test]
fn path_costs_what_is_reported_though_the_heuristic_overestimates() {
    let mut rng = rng();
    for _ in 0..300 {
        let estimates: Vec<_> = (0..30).map(|_| rng.u64(..60)).collect();
        let graph = tangle(&mut rng, 30, 3, false, |rng| rng.u64(..20))
            .estimate(move |n| estimates[n as usize])
            .leak();
        let mut a_star = AStar::new(graph.small());
        if let Some((path, cost)) = a_star
            .starts(graph.states(&graph.starts))
            .cheapest_path(heuristic(graph))
            .unwrap()
        {
            assert_eq!(replay(graph, &ids(path.states()), path.actions()), cost);
        }
    }
}

fn beam(graph: &'static Graph, width: usize, dense: bool) -> Option<(Vec<u64>, u64)> {
    let beam = Beam::new(graph.small(), width);
    let mut query = if dense { beam.dense() } else { beam }.into_query(graph.states(&graph.starts));
    // One more state at each try, so that it stops wherever it can.
    let outcome = (0..).find_map(|states| {
        query.set_limits(Limits::new().states(states));
        query
            .some_path(heuristic(graph))
            .inspect_err(|error| assert_eq!(error.kind(), ErrorKind::StateLimit))
            .ok()
    });
    let BeamOutcome::MaybeNotCheapest(path, cost) = outcome.unwrap() else {
        return None;
    };
    assert_eq!(replay(graph, &ids(path.states()), path.actions()), cost);
    Some((ids(path.states()), cost))
}

#[test]
fn narrow_beam_follows_the_heuristic_into_a_dead_end() {
    let graph = Graph::new(4, [(0, 1), (0, 2), (2, 3)])
        .goals([3])
        .estimate(|n| u64::from(n == 2))
        .leak();
    assert_eq!(
        [0, 1, 2].map(|width| beam(graph, width, false)),
        [None, None, Some((vec![0, 2, 3], 2))]
    );
}

#[test]
fn beam_prices_its_path_though_every_estimate_is_endless() {
    let graph = Graph::weighted(3, [(0, 1, 7), (0, 1, 3), (1, 2, 1)])
        .goals([2])
        .estimate(|_| u64::MAX)
        .leak();
    assert_eq!(beam(graph, 1, false), Some((vec![0, 1, 2], 4)));
}

#[test]
fn beam_as_wide_as_the_space_takes_the_fewest_moves() {
    let mut rng = rng();
    for round in 0..100 {
        let graph = tangle(&mut rng, 60, 2, false, |rng| rng.u64(..9)).leak();
        let (truth, found) = (Truth::of(graph), beam(graph, 60, round % 2 == 0));
        assert_eq!(
            found.as_ref().map(|(states, _)| states.len() as u64 - 1),
            truth.distance
        );
        for (states, cost) in found.into_iter().chain(beam(graph, 3, round % 2 == 0)) {
            assert!(
                graph.starts.contains(&states[0]) && graph.goals.contains(states.last().unwrap())
            );
            assert!(cost >= truth.cost.unwrap());
        }
    }
}

/// Checks the lead under each limit on states in turn, and counts how often its bound rose.
fn stop_everywhere<Q: AnyQuery>(
    graph: &Graph,
    mut query: Q,
    finishes: impl Fn(&mut Q) -> bool,
    lead: impl Fn(&Q) -> Result<Option<Lead<Small, Move, u64>>, Error>,
) -> usize {
    let best = at_goal(graph, &bellman_ford(graph, &graph.starts)).unwrap_or(u64::MAX);
    let mut proved = 0;
    let mut raised = 0;
    assert_eq!(lead(&query).unwrap(), None);
    for states in 0.. {
        query.set_limits(Limits::new().states(states));
        if finishes(&mut query) {
            break;
        }
        let Some(lead) = lead(&query).unwrap() else {
            continue;
        };
        assert!((proved..=best).contains(&lead.lower_bound));
        assert!(graph.starts.contains(&lead.path.states()[0].id()));
        replay(graph, &ids(lead.path.states()), lead.path.actions());
        raised += usize::from(lead.lower_bound > proved);
        proved = lead.lower_bound;
    }
    assert_eq!(lead(&query).unwrap(), None);
    raised
}

#[test]
fn lead_is_a_true_bound_and_a_real_path_at_every_stop() {
    let mut rng = rng();
    let mut raised = 0;
    for _ in 0..100 {
        let graph = crate::random::with_rough_heuristic(
            tangle(&mut rng, 12, 2, false, |rng| rng.u64(..9)),
            &mut rng,
        );
        let starts = || graph.states(&graph.starts);
        raised += stop_everywhere(
            graph,
            Dijkstra::new(graph.small()).starts(starts()),
            |query| query.cost().is_ok(),
            |query| query.lead(),
        );
        raised += stop_everywhere(
            graph,
            AStar::new(graph.small()).starts(starts()),
            |query| query.cost(heuristic(graph)).is_ok(),
            |query| query.lead(),
        );
        raised += stop_everywhere(
            graph,
            IdaStar::new(graph.small()).starts(starts()),
            |query| query.cost(heuristic(graph)).is_ok(),
            |query| query.lead(),
        );
        raised += stop_everywhere(
            graph,
            Beam::new(graph.small(), 2).starts(starts()),
            |query| query.some_path(heuristic(graph)).is_ok(),
            |query| query.lead(),
        );
    }
    assert!(raised > 100);
}

#[test]
fn lead_of_ida_star_ends_at_the_least_estimate_so_far() {
    // The branch through 2 is tried first, and then left for the one through 1, which gets nearer.
    let edges = [(0, 1), (0, 2), (2, 3), (1, 4), (4, 5), (5, 6), (6, 7)];
    let graph = Graph::new(8, edges)
        .goals([7])
        .estimate(|n| [5, 4, 4, 3, 3, 2, 1, 0][n as usize])
        .leak();
    let mut query = IdaStar::new(graph.small()).into_query(graph.states(&[0]));
    let mut leads = Vec::new();
    for states in 0..9 {
        query.set_limits(Limits::new().states(states));
        query.cost(heuristic(graph)).unwrap_err();
        leads.extend(
            query
                .lead()
                .unwrap()
                .map(|lead| (lead.lower_bound, ids(lead.path.states()))),
        );
    }
    leads.dedup();
    let paths: [&[u64]; 5] = [&[0], &[0, 2], &[0, 2, 3], &[0, 1, 4, 5], &[0, 1, 4, 5, 6]];
    assert_eq!(leads, paths.map(|path| (5, path.to_vec())));
}

#[test]
fn hopeless_estimates_do_not_reopen_states_over_and_over() {
    fn expansions<C: statesearch::Cost + From<u8>>(hopeless: C) -> u64 {
        let steps = |&(x, y): &(u8, u8)| {
            let around = [
                (x + 1, y),
                (x, y + 1),
                (x.wrapping_sub(1), y),
                (x, y.wrapping_sub(1)),
            ];
            around
                .into_iter()
                .filter(|&(x, y)| x.max(y) < 40)
                .map(|(x, y)| ((x, y), C::from(1 + (x ^ y) % 5)))
        };
        let mut a_star = statesearch::AStar::new(statesearch::from_weighted_fn(steps));
        assert!(
            a_star
                .start((0, 0))
                .target((99, 99))
                .cost(|_| hopeless)
                .unwrap()
                .is_none()
        );
        a_star.stats().expanded
    }
    assert!(
        [
            expansions(f64::INFINITY),
            expansions(u64::MAX),
            expansions(u16::MAX)
        ]
        .iter()
        .all(|&count| count < 2 * 40 * 40)
    );
}
