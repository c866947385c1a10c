//! `Dfs`, against plain recursions.

use std::cell::Cell;
use std::cmp::Reverse;
use std::hash::RandomState;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use statesearch::{Cancel, Dfs, Error, ErrorKind, Limits, Path, Query, from_fn};

use crate::graph::{Call, Graph, Heap, Move, Space, State, UNRANKED, ids};
use crate::models::{any_tangle, chain, cycle, diamonds, endless_tree, rng};
use crate::reference::{depths, replay};

type Engine = Dfs<Space<Heap>>;

fn hashed(graph: &'static Graph) -> Engine {
    Dfs::new(graph.heap())
}

fn hashed_and_dense(graph: &'static Graph) -> [Engine; 2] {
    [hashed(graph), hashed(graph).dense()]
}

fn query(engine: &mut Engine) -> Query<'_, Engine> {
    let graph = engine.space().0;
    engine.starts(graph.states(&graph.starts))
}

/// The states of a path, which must be real.
fn checked(graph: &Graph, path: &Path<Heap, Move>) -> Vec<u64> {
    let states = ids(path.states());
    replay(graph, &states, path.actions());
    states
}

/// The path to each state, in the order in which a recursion comes to them.
fn preorder(graph: &Graph) -> Vec<Vec<u64>> {
    fn visit(graph: &Graph, path: Vec<u64>, paths: &mut Vec<Vec<u64>>) {
        if paths.iter().all(|known| known.last() != path.last()) {
            paths.push(path.clone());
            for Move { to, .. } in (graph.moves)(end(&path)) {
                visit(graph, [&path[..], &[to]].concat(), paths);
            }
        }
    }
    let mut paths = Vec::new();
    for &start in &graph.starts {
        visit(graph, vec![start], &mut paths);
    }
    paths
}

fn end(path: &[u64]) -> u64 {
    path[path.len() - 1]
}

/// Goes along every path. `None` if one meets itself.
fn every_path(graph: &Graph) -> Option<u128> {
    fn count(graph: &Graph, path: &[u64], at: u64) -> Option<u128> {
        if graph.goals.contains(&at) {
            return Some(1);
        }
        if path.contains(&at) {
            return None;
        }
        let path = [path, &[at]].concat();
        (graph.moves)(at)
            .iter()
            .map(|m| count(graph, &path, m.to))
            .sum()
    }
    let mut starts = graph.starts.clone();
    starts.sort();
    starts.dedup();
    starts.iter().map(|&start| count(graph, &[], start)).sum()
}

/// A tangle without the moves that could close a cycle.
fn any_acyclic(rng: &mut Rng, most_states: u64) -> Graph {
    let tangle = any_tangle(rng, most_states);
    let rising = |from| {
        let moves = (tangle.moves)(from).into_iter();
        moves.map(move |m| (from.min(m.to), from.max(m.to)))
    };
    let edges = (0..tangle.size)
        .flat_map(rising)
        .filter(|(from, to)| from != to);
    Graph::new(tangle.size, edges)
        .starts(tangle.starts.clone())
        .goals(tangle.goals.clone())
}

/// Asks again and again, under limits that `limits` makes from a rising number.
fn in_stages<R>(
    query: &mut Query<'_, Engine>,
    limits: fn(u64) -> Limits,
    mut ask: impl FnMut(&mut Query<'_, Engine>) -> Result<R, Error>,
) -> Result<R, Error> {
    for stage in 0.. {
        query.set_limits(limits(stage));
        match ask(query) {
            Err(error) if error.is_limit() => {}
            outcome => return outcome,
        }
    }
    unreachable!()
}

const STAGES: [fn(u64) -> Limits; 4] = [
    |_| Limits::new(),
    |stage| Limits::new().states(stage),
    |stage| Limits::new().memory(stage * 8),
    |_| Limits::new().time(Duration::from_nanos(1)),
];

#[test]
fn paths_and_states_are_those_of_a_recursion() {
    let mut rng = rng();
    for round in 0..200 {
        let graph = any_tangle(&mut rng, [8, 300][round % 2]).leak();
        let paths = preorder(graph);
        let to_goal = paths
            .iter()
            .position(|path| graph.goals.contains(&end(path)));
        for mut engine in hashed_and_dense(graph) {
            let limits = STAGES[round / 2 % 4];
            let path = in_stages(&mut query(&mut engine), limits, |query| query.some_path());
            let path = path.unwrap().map(|path| checked(graph, &path));
            assert_eq!(path.as_ref(), to_goal.map(|at| &paths[at]));
            let expanded = to_goal.unwrap_or(paths.len());
            assert_eq!(engine.stats().expanded, expanded as u64);

            let states = query(&mut engine).into_states();
            let states = states.map(|state| state.unwrap().id());
            assert!(states.eq(paths.iter().map(|path| end(path))));
        }
    }
}

#[test]
fn count_is_that_of_going_along_every_path() {
    let mut rng = rng();
    let (mut cycles, mut most) = (0, 0);
    for round in 0..600 {
        let graph = match round % 3 {
            0 => any_tangle(&mut rng, 8).leak(),
            _ => any_acyclic(&mut rng, 14).leak(),
        };
        let expected = every_path(graph);
        for mut engine in hashed_and_dense(graph) {
            let count = in_stages(&mut query(&mut engine), STAGES[round % 4], |query| {
                query.count_paths()
            });
            assert_eq!(
                count.map_err(|error| error.kind()),
                expected.ok_or(ErrorKind::Cycle)
            );
        }
        cycles += u32::from(expected.is_none());
        most = most.max(expected.unwrap_or(0));
    }
    assert!(cycles > 20 && most > 20, "the graphs are too plain");
}

#[test]
fn maximum_is_the_first_best_state_under_any_true_bound() {
    let mut rng = rng();
    for round in 0..300 {
        let is_acyclic = round % 3 == 0;
        let graph = match is_acyclic {
            true => any_acyclic(&mut rng, 14).leak(),
            false => any_tangle(&mut rng, 40).leak(),
        };
        let scores: Vec<_> = (0..graph.size).map(|_| rng.i32(-20..20)).collect();
        let best_from = |starts: &[u64]| {
            let reached = depths(graph, starts).into_keys();
            reached.map(|n| scores[n as usize]).max().unwrap()
        };
        let bounds: Vec<_> = (0..graph.size)
            .map(|n| best_from(&[n]) + rng.i32(0..3))
            .collect();
        let best = best_from(&graph.starts);
        let mut paths = preorder(graph).into_iter();
        let first = paths
            .find(|path| scores[end(path) as usize] == best)
            .unwrap();

        let forgetful = is_acyclic.then(|| hashed(graph).forgetful());
        for mut engine in hashed_and_dense(graph).into_iter().chain(forgetful) {
            let mut so_far = i32::MIN;
            let found = in_stages(&mut query(&mut engine), STAGES[round % 4], |query| {
                if let Some(path) = query.best_so_far()? {
                    let score = scores[end(&checked(graph, &path)) as usize];
                    assert!(score >= so_far);
                    so_far = score;
                }
                query.maximise(|n| scores[n.id() as usize], |n| bounds[n.id() as usize])
            });
            let (path, score) = found.unwrap().unwrap();
            assert_eq!((checked(graph, &path), score), (first.clone(), best));
        }
    }
}

#[test]
fn forgetful_search_finds_the_same_path_in_memory_linear_in_its_depth() {
    let below = |n: u64| {
        [2 * n + 1, 2 * n + 2]
            .into_iter()
            .filter(|&m| m < 65_535)
            .collect()
    };
    let graph = Graph::by_rule(UNRANKED, below, |_| Vec::new())
        .goals([65_534])
        .leak();
    let mut engine = hashed(graph).forgetful();
    let path = query(&mut engine).some_path().unwrap().unwrap();
    assert_eq!(
        checked(graph, &path),
        Vec::from_iter((1..=16).map(|bits| (1 << bits) - 2))
    );
    assert_eq!(engine.stats().found, 65_535);
    assert!(engine.stats().peak_bytes < 4096, "{}", engine.stats());
    assert_eq!(query(&mut engine).into_states().count(), 65_535);
}

#[test]
fn bound_ends_the_search_of_an_infinite_space() {
    let mut engine = hashed(endless_tree().leak());
    let miss = |n: &Heap| Reverse(n.id().abs_diff(100));
    let least_miss = |n: &Heap| Reverse(n.id().saturating_sub(100));
    let mut query = query(&mut engine).limits(Limits::new().states(10_000));
    let (path, Reverse(miss)) = query.maximise(miss, least_miss).unwrap().unwrap();
    assert_eq!(
        (ids(path.states()), miss),
        (vec![0, 2, 5, 11, 24, 49, 100], 0)
    );
    assert_eq!(query.best_so_far().unwrap(), None);
}

#[test]
fn score_or_bound_that_is_not_a_number_is_an_error() {
    let mut engine = hashed(chain(5).leak());
    for (bad_score, bad_bound, name) in [(0, 9, "score"), (3, 9, "score"), (9, 3, "upper bound")] {
        let nan_at = |bad, value| move |n: &Heap| if n.id() == bad { f64::NAN } else { value };
        let found = query(&mut engine).maximise(nan_at(bad_score, 0.0), nan_at(bad_bound, 1.0));
        let error = found.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BrokenContract);
        assert!(
            error.to_string().contains(&format!("state's {name}")),
            "{error}"
        );
    }
}

#[test]
fn counts_reach_past_64_bits_and_overflow_is_an_error() {
    let mut engine = hashed(diamonds(127).leak());
    assert_eq!(query(&mut engine).count_paths().unwrap(), 1 << 127);
    assert_eq!(engine.stats().expanded, 3 * 127);
    let error = query(&mut hashed(diamonds(128).leak()))
        .count_paths()
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Overflow);
}

#[test]
fn cycle_is_an_error_that_gives_its_length_and_depth() {
    let lasso = Graph::new(6, [(0, 1), (1, 2), (2, 3), (3, 4), (4, 2)]).goals([5]);
    let error = query(&mut hashed(lasso.leak())).count_paths().unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("length 3, through a state at depth 2"),
        "{error}"
    );
    // No path goes on from a goal.
    let ring = cycle(5).goals([3]).leak();
    assert_eq!(query(&mut hashed(ring)).count_paths().unwrap(), 1);
}

#[test]
fn no_start_has_no_answer_and_a_start_may_be_the_goal() {
    let mut engine = hashed(chain(1).leak());
    assert_eq!(query(&mut engine).some_path().unwrap().unwrap().moves(), 0);
    assert_eq!(query(&mut engine).count_paths().unwrap(), 1);
    assert_eq!(engine.starts([]).some_path().unwrap(), None);
    assert_eq!(engine.starts([]).count_paths().unwrap(), 0);
    assert_eq!(engine.starts([]).into_states().count(), 0);
    assert_eq!(
        engine.starts([]).maximise(Heap::id, Heap::id).unwrap(),
        None
    );
}

#[test]
fn long_chain_takes_linear_work_and_a_small_stack() {
    const LENGTH: u32 = 200_000;
    thread_local!(static CLONES: Cell<u32> = const { Cell::new(0) });
    #[derive(PartialEq, Eq, Hash)]
    struct Link(u32);
    impl Clone for Link {
        fn clone(&self) -> Self {
            CLONES.set(CLONES.get() + 1);
            Self(self.0)
        }
    }
    let search = || {
        let links = from_fn(|link: &Link| (link.0 < LENGTH).then_some(Link(link.0 + 1)));
        let mut dfs = Dfs::new(links).hasher(RandomState::new());
        let mut query = dfs.start(Link(0)).target(Link(LENGTH));
        assert_eq!(query.some_path().unwrap().unwrap().moves() as u32, LENGTH);
        assert_eq!(query.count_paths().unwrap(), 1);
        drop(query);
        // Every state is a new record.
        let best = dfs.start(Link(0)).maximise(|link| link.0, |_| u32::MAX);
        assert_eq!(best.unwrap().unwrap().0.moves() as u32, LENGTH);
        assert!(CLONES.get() < 10 * LENGTH, "{} clones", CLONES.get());
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(search).unwrap().join().unwrap();
}

#[test]
fn state_with_many_moves_keeps_their_order_under_any_limit() {
    let star = Graph::new(3000, (1..3000).flat_map(|to| [(0, to), (0, to)]));
    let mut engine = hashed(star.goals([7, 2999]).leak());
    let states = query(&mut engine).into_states();
    assert!(states.map(|state| state.unwrap().id()).eq(0..3000));
    let limits = |stage| Limits::new().memory(stage * 3000);
    let count = in_stages(&mut query(&mut engine), limits, |query| query.count_paths());
    assert_eq!(count.unwrap(), 4);
}

#[test]
fn each_limit_stops_an_endless_search() {
    let endless = Graph::by_rule(UNRANKED, |n| vec![n + 1], |_| Vec::new()).leak();
    let cancel = Cancel::new();
    cancel.cancel();
    for (limits, kind) in [
        (Limits::new().states(1000), ErrorKind::StateLimit),
        (Limits::new().memory(1 << 16), ErrorKind::MemoryLimit),
        (
            Limits::new().time(Duration::from_millis(1)),
            ErrorKind::TimeLimit,
        ),
        (Limits::new().cancel(cancel), ErrorKind::Cancelled),
    ] {
        for engine in [hashed(endless), hashed(endless).forgetful()] {
            let engine = &mut engine.limits(limits.clone());
            let errors = [
                query(engine).some_path().err(),
                query(engine).count_paths().err(),
                query(engine).maximise(Heap::id, |_| u64::MAX).err(),
                query(engine).into_states().find_map(Result::err),
            ];
            assert_eq!(errors.map(|error| error.unwrap().kind()), [kind; 4]);
        }
    }
}

#[test]
fn state_limit_is_exact() {
    let mut engine = hashed(chain(10).goals([]).leak());
    let mut under = |states| {
        query(&mut engine)
            .limits(Limits::new().states(states))
            .some_path()
    };
    assert_eq!(under(9).unwrap_err().kind(), ErrorKind::StateLimit);
    assert_eq!(under(10).unwrap(), None);
}

#[test]
fn states_come_lazily_and_a_failure_comes_after_them() {
    let mut graph = Graph::by_rule(UNRANKED, |n| vec![n + 1], |_| Vec::new());
    graph.failing = Some(500);
    let graph = graph.leak();
    let mut engine = hashed(graph);
    assert_eq!(query(&mut engine).into_states().take(3).count(), 3);
    assert!(graph.expansions.load(Relaxed) <= 4);

    let mut states: Vec<_> = query(&mut engine).into_states().collect();
    assert_eq!(states.pop().unwrap().unwrap_err().kind(), ErrorKind::Failed);
    assert!(
        states
            .into_iter()
            .map(|state| state.unwrap().id())
            .eq(0..=500)
    );
    let error = query(&mut engine).some_path().unwrap_err();
    assert!(
        format!("{error:#}").contains("the oracle is away"),
        "{error}"
    );
}

#[test]
fn rank_out_of_range_is_an_error() {
    let graph = Graph::by_rule(4, |n| vec![n + 1], |_| Vec::new()).leak();
    let mut engine = hashed(graph).dense();
    let errors = [
        query(&mut engine).some_path().err(),
        query(&mut engine).count_paths().err(),
    ];
    for error in errors.map(Option::unwrap) {
        assert!(error.to_string().contains("the rank 4"), "{error}");
    }
}

#[test]
fn engine_is_right_after_a_panic() {
    static IS_ARMED: AtomicBool = AtomicBool::new(false);
    for call in [Call::Expand, Call::Clone] {
        let spy = move |seen, state| assert!(seen != call || state != 9 || !IS_ARMED.load(Relaxed));
        for mut engine in hashed_and_dense(diamonds(5).spy(spy).leak()) {
            let mut query = query(&mut engine);
            IS_ARMED.store(true, Relaxed);
            assert!(catch_unwind(AssertUnwindSafe(|| query.count_paths())).is_err());
            IS_ARMED.store(false, Relaxed);
            assert_eq!(query.count_paths().unwrap(), 32);
            assert_eq!(query.some_path().unwrap().unwrap().moves(), 10);
        }
    }
}
