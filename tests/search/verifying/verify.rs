//! Properties in one pass: every verdict and trace against the reference, on every setup.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fastrand::Rng;
use statesearch::Verdict::{self, Fails, Holds, Undecided};
use statesearch::{
    Bfs, Cancel, ErrorKind, Limits, Properties, Report, SearchSpace, Successors, from_fn,
    from_sync_fn,
};

use crate::graph::{Graph, Heap, Move, Small, State, ids};
use crate::models::{chain, doubled, endless_tree, rng, switches, tangle};
use crate::reference::{depths, replay};

/// A property, by the states that decide it.
#[derive(Clone, Debug)]
enum Claim {
    Never(HashSet<u64>),
    Sometimes(HashSet<u64>),
    StopsOnlyAt(HashSet<u64>),
}

impl Claim {
    fn is_decided_by(&self, graph: &Graph, id: u64) -> bool {
        match self {
            Self::Never(ids) | Self::Sometimes(ids) => ids.contains(&id),
            Self::StopsOnlyAt(ends) => (graph.moves)(id).is_empty() && !ends.contains(&id),
        }
    }

    /// The right verdict, and the length of the trace.
    fn truth(&self, graph: &Graph, within: usize) -> (Verdict, Option<usize>) {
        let depths = depths(graph, &graph.starts);
        let deciding = depths
            .iter()
            .filter(|(id, _)| self.is_decided_by(graph, **id));
        let nearest = deciding.map(|(_, &depth)| depth as usize).min();
        let nearest = nearest.filter(|&depth| depth <= within);
        let is_cut = depths.values().any(|&depth| depth as usize >= within);
        let is_wanted = matches!(self, Self::Sometimes(_));
        match nearest {
            None if is_cut => (Undecided, None),
            _ if nearest.is_some() == is_wanted => (Holds, nearest),
            _ => (Fails, nearest),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Setup {
    Hashed,
    Dense,
    Classes,
    Pool,
    DensePool,
    HeapPool,
}

const SETUPS: [Setup; 6] = {
    use Setup::*;
    [Hashed, Dense, Classes, Pool, DensePool, HeapPool]
};

/// Each property's verdict, and the states of its trace.
type Findings = Vec<(Verdict, Option<Vec<u64>>)>;

/// One query, asked again under the next limits for as long as a limit stops it.
struct Case<'a> {
    graph: &'static Graph,
    claims: &'a [Claim],
    within: usize,
    limits: &'a dyn Fn(u64) -> Limits,
}

#[derive(Debug)]
struct Outcome {
    /// Those of each call.
    findings: Vec<Findings>,
    path_to_failure: Option<Vec<u64>>,
    expanded: u64,
}

impl<'a> Case<'a> {
    fn new(graph: &'static Graph, claims: &'a [Claim]) -> Self {
        Self {
            graph,
            claims,
            within: usize::MAX,
            limits: &|_| Limits::new(),
        }
    }

    /// Under symmetry it runs on the doubled graph, and gives the ids of the original.
    fn run(&self, setup: Setup) -> Outcome {
        println!("{setup:?}");
        let (graph, copies) = match setup {
            Setup::Classes => (doubled(self.graph).leak(), 2),
            _ => (self.graph, 1),
        };
        let is_pool = matches!(setup, Setup::Pool | Setup::DensePool | Setup::HeapPool);
        graph.drowsy.store(is_pool && graph.size > 100, Relaxed);
        macro_rules! ask {
            ($state:ty, $bfs:expr) => {{
                let properties = self.properties::<$state>(copies);
                let mut query = $bfs.into_query(graph.states(&graph.starts));
                query = query.within(self.within);
                let mut findings = Vec::new();
                for call in 0.. {
                    query.set_limits((self.limits)(call));
                    let Ok(report) = query.verify(&properties) else {
                        break;
                    };
                    findings.push(findings_of(graph, &report, copies));
                    if report.stopped_by().is_none() {
                        break;
                    }
                }
                let path_to_failure = query.path_to_failure().unwrap();
                Outcome {
                    findings,
                    path_to_failure: path_to_failure.map(|path| ids(path.states())),
                    expanded: query.stats().expanded,
                }
            }};
        }
        let small = Bfs::new(graph.small());
        match setup {
            Setup::Hashed => ask!(Small, small),
            Setup::Dense => ask!(Small, small.dense()),
            Setup::Classes => ask!(Small, small.symmetric()),
            Setup::Pool => ask!(Small, small.threads(3)),
            Setup::DensePool => ask!(Small, small.dense().threads(2)),
            Setup::HeapPool => ask!(Heap, Bfs::new(graph.heap()).threads(2)),
        }
    }

    fn properties<T: State>(&self, copies: u64) -> Properties<'a, T> {
        let mut properties = Properties::new();
        for (at, claim) in self.claims.iter().enumerate() {
            let name = at.to_string();
            let (Claim::Never(ids) | Claim::Sometimes(ids) | Claim::StopsOnlyAt(ids)) = claim;
            let is_listed = move |state: &T| ids.contains(&(state.id() / copies));
            properties = match claim {
                Claim::Never(_) => properties.always(name, move |state| !is_listed(state)),
                Claim::Sometimes(_) => properties.sometimes(name, is_listed),
                Claim::StopsOnlyAt(_) => properties.no_deadlock(name, is_listed),
            };
        }
        properties
    }

    /// Every setup ends with the right findings, and a stopped call has only right ones.
    fn is_right(&self) {
        let truth = |claim: &Claim| claim.truth(self.graph, self.within);
        let truths: Vec<_> = self.claims.iter().map(truth).collect();
        let mut first = None;
        for setup in SETUPS {
            let mut calls = self.run(setup).findings;
            let last = calls.pop().unwrap();
            for (at, (verdict, trace)) in last.iter().enumerate() {
                let moves = trace.as_ref().map(|trace| trace.len() - 1);
                assert_eq!((*verdict, moves), truths[at], "property {at}");
                if let Some(&end) = trace.as_ref().and_then(|trace| trace.last()) {
                    assert!(self.claims[at].is_decided_by(self.graph, end));
                }
                for stopped in &calls {
                    assert!(stopped[at] == (Undecided, None) || stopped[at] == last[at]);
                }
            }
            assert_eq!(first.get_or_insert_with(|| last.clone()), &last);
        }
    }
}

/// Requires each trace to be real.
fn findings_of<T: State>(graph: &Graph, report: &Report<T, Move>, copies: u64) -> Findings {
    let findings = report.findings().iter().map(|finding| {
        let trace = finding.trace().map(|trace| {
            let states = ids(trace.states());
            replay(graph, &states, trace.actions());
            assert!(graph.starts.contains(&states[0]));
            states.iter().map(|id| id / copies).collect()
        });
        (finding.verdict(), trace)
    });
    findings.collect()
}

fn any_claims(rng: &mut Rng, graph: &Graph) -> Vec<Claim> {
    let claim = |_| {
        let few: HashSet<_> = (0..rng.u8(..3)).map(|_| rng.u64(..graph.size)).collect();
        let odds = graph.size / 16 + 2;
        match rng.u8(..4) {
            0 => Claim::Never(few),
            1 => Claim::Sometimes(few),
            2 => Claim::StopsOnlyAt(few),
            _ => Claim::StopsOnlyAt((0..graph.size).filter(|_| rng.u64(..odds) > 0).collect()),
        }
    };
    (0..1 + graph.size % 6).map(claim).collect()
}

fn directed_tangle(rng: &mut Rng, sizes: std::ops::Range<u64>) -> &'static Graph {
    let size = rng.u64(sizes);
    let degree = rng.u64(1..4) + u64::from(size > 100);
    tangle(rng, size, degree, false, |_| 1).leak()
}

fn only(id: u64) -> HashSet<u64> {
    HashSet::from([id])
}

#[test]
fn verdicts_and_traces_agree_with_the_reference() {
    let mut rng = rng();
    for (rounds, sizes) in [(300, 1..12), (100, 12..100), (8, 2000..6000)] {
        for _ in 0..rounds {
            let graph = directed_tangle(&mut rng, sizes.clone());
            let claims = any_claims(&mut rng, graph);
            let within = if rng.bool() {
                usize::MAX
            } else {
                rng.usize(..8)
            };
            let case = Case::new(graph, &claims);
            Case { within, ..case }.is_right();
        }
    }
}

#[test]
fn verdicts_agree_in_a_search_that_outgrows_the_cache() {
    let mut rng = rng();
    let graph = tangle(&mut rng, 120_000, 3, false, |_| 1)
        .starts(0..8)
        .leak();
    let depths = depths(graph, &graph.starts);
    let deepest = depths.values().max().unwrap();
    let near = depths.iter().filter(|(_, depth)| **depth < deepest - 3);
    let near: HashSet<_> = near.map(|(&id, _)| id).collect();
    let far = depths.keys().filter(|id| !near.contains(id));
    let claims = [
        Claim::Never(far.copied().collect()),
        Claim::StopsOnlyAt(near),
    ];
    Case::new(graph, &claims).is_right();
}

#[test]
fn states_whose_hashes_clash_are_all_checked() {
    let graph = Graph {
        hash: |id| id % 64,
        ..switches(11)
    };
    let claims = [Claim::Never(only(2047)), Claim::StopsOnlyAt(HashSet::new())];
    Case::new(graph.leak(), &claims).is_right();
}

#[test]
fn a_stopped_check_keeps_its_verdicts_and_carries_on() {
    let mut rng = rng();
    let stages: [fn(u64) -> Limits; 3] = [
        |call| Limits::new().states(call * call * call),
        |call| Limits::new().memory(call * call * call * 200),
        |_| Limits::new().time(Duration::from_nanos(1)),
    ];
    for (rounds, sizes) in [(30, 1..60), (3, 3000..6000)] {
        for round in 0..rounds {
            let graph = directed_tangle(&mut rng, sizes.clone());
            let claims = any_claims(&mut rng, graph);
            let case = Case {
                within: if rng.bool() { usize::MAX } else { 6 },
                limits: &stages[round % 3],
                ..Case::new(graph, &claims)
            };
            case.is_right();
        }
    }
}

#[test]
fn a_limit_leaves_undecided_only_what_was_not_shown() {
    let properties = Properties::new()
        .always("below five", |&n| n < 5)
        .always("below a million", |&n| n < 1_000_000)
        .sometimes("a million", |&n| n == 1_000_000)
        .no_deadlock("endless", |_| false);
    let mut bfs = Bfs::new(from_fn(|&n: &u32| [n + 1])).limits(Limits::new().states(10));
    let report = bfs.start(0).verify(&properties).unwrap();
    let verdicts: Vec<_> = report
        .findings()
        .iter()
        .map(|each| each.verdict())
        .collect();
    assert_eq!(verdicts, [Fails, Undecided, Undecided, Undecided]);
    assert_eq!(report.stopped_by().unwrap().kind(), ErrorKind::StateLimit);
    let last_line = "endless: undecided (stopped at the limit of 10 states)";
    assert_eq!(report.to_string().lines().last(), Some(last_line));

    let handle = Cancel::new();
    handle.cancel();
    bfs.set_limits(Limits::new().cancel(handle));
    let report = bfs.start(0).verify(&properties).unwrap();
    assert_eq!(report.stopped_by().unwrap().kind(), ErrorKind::Cancelled);
    assert!(!report.all_hold());
}

#[test]
fn other_properties_start_a_stopped_check_over() {
    let graph = chain(20).leak();
    let never = |id| Properties::new().always("same name", move |state: &Small| state.id() != id);
    let mut query = Bfs::new(graph.small()).into_query(graph.states(&[0]));
    query.set_limits(Limits::new().states(10));
    assert!(query.verify(&never(15)).unwrap().stopped_by().is_some());
    query.set_limits(Limits::new());
    let report = query.verify(&never(3)).unwrap();
    assert_eq!(report.findings()[0].trace().unwrap().moves(), 3);
}

#[test]
fn the_search_ends_once_all_are_decided() {
    let tree = endless_tree();
    let branches = tree.moves;
    let moves = Box::new(move |id| if id == 4 { Vec::new() } else { branches(id) });
    let graph = Graph { moves, ..tree }.leak();
    let claims = [
        Claim::Never(only(6)),
        Claim::Sometimes(only(2)),
        Claim::StopsOnlyAt(HashSet::new()),
    ];
    for setup in [Setup::Hashed, Setup::Pool] {
        let outcome = Case::new(graph, &claims).run(setup);
        let expected = [
            (Fails, Some(vec![0, 2, 6])),
            (Holds, Some(vec![0, 2])),
            (Fails, Some(vec![0, 1, 4])),
        ];
        assert_eq!(outcome.findings, [expected]);
        assert_eq!(outcome.expanded, 5);
    }
}

#[test]
fn looking_for_deadlocks_expands_each_state_once() {
    let edges = (1..10_000).map(|child| ((child - 1) / 2, child));
    let graph = Graph::new(10_000, edges).leak();
    let claims = [Claim::StopsOnlyAt((5000..10_000).collect())];
    for setup in SETUPS.into_iter().filter(|&setup| setup != Setup::Classes) {
        let outcome = Case::new(graph, &claims).run(setup);
        assert_eq!(outcome.findings, [[(Holds, None)]]);
        assert_eq!(graph.expansions.swap(0, Relaxed), 10_000);
    }
}

#[test]
fn a_failure_has_a_shortest_path_and_is_no_deadlock() {
    let claims = [Claim::StopsOnlyAt(HashSet::new())];
    for failing in [0, 0b101, 0b1101_0110_1001] {
        let graph = Graph {
            failing: Some(failing),
            ..switches(13)
        };
        let graph = graph.leak();
        let depth = failing.count_ones() as usize;
        for setup in SETUPS.into_iter().filter(|&setup| setup != Setup::Classes) {
            for within in [usize::MAX, depth] {
                let case = Case::new(graph, &claims);
                let outcome = Case { within, ..case }.run(setup);
                let path = outcome.path_to_failure.unwrap();
                assert!(outcome.findings.is_empty());
                assert_eq!((path.len() - 1, path[0], path[depth]), (depth, 0, failing));
            }
        }
    }
}

#[test]
fn verdicts_that_come_before_a_failure_stand() {
    let graph = Graph {
        failing: Some(2),
        ..Graph::new(5, [(0, 1), (0, 2), (0, 3), (3, 4)])
    };
    let graph = graph.leak();
    let claims = [Claim::Never(only(3)), Claim::StopsOnlyAt(HashSet::new())];
    let outcome = Case::new(graph, &claims).run(Setup::Hashed);
    let expected = [(Fails, Some(vec![0, 3])), (Fails, Some(vec![0, 1]))];
    assert_eq!(outcome.findings, [expected]);
    assert_eq!(outcome.path_to_failure, None);
}

#[test]
fn only_the_latest_question_that_keeps_paths_has_a_path_to_its_failure() {
    let graph = Graph {
        failing: Some(2),
        ..chain(5)
    };
    let graph = graph.leak();
    let mut bfs = Bfs::new(graph.small());
    let mut query = bfs.starts(graph.states(&[0]));
    let path = |path: Option<statesearch::Path<Small, Move>>| path.map(|path| ids(path.states()));
    query.distance().unwrap_err();
    assert_eq!(path(query.path_to_failure().unwrap()), None);
    query.shortest_path().unwrap_err();
    assert_eq!(path(query.path_to_failure().unwrap()), Some(vec![0, 1, 2]));
    query.explore().unwrap_err();
    assert_eq!(path(query.path_to_failure().unwrap()), Some(vec![0, 1, 2]));
    let query = bfs.starts(graph.states(&[0]));
    assert_eq!(path(query.path_to_failure().unwrap()), None);
}

/// An endless binary tree, whose state 1 can be read only once.
#[derive(Default)]
struct ReadOnce(Cell<bool>);

impl SearchSpace for ReadOnce {
    type State = u64;
    type Action = u64;

    fn successors(&self, &n: &u64, out: &mut impl Successors<u64, u64>) {
        if n == 1 && self.0.replace(true) {
            return out.fail("it is gone");
        }
        out.push(1, 2 * n + 1);
        out.push(2, 2 * n + 2);
    }

    fn is_goal(&self, _: &u64) -> bool {
        false
    }
}

#[test]
fn a_failure_in_the_making_of_a_trace_blames_no_other_state() {
    let avoids_three = || Properties::new().always("not three", |&n| n != 3);
    let never_decided = avoids_three().always("anything", |_| true);
    for properties in [avoids_three(), never_decided] {
        for most_states in 5..40 {
            let limits = Limits::new().states(most_states);
            let mut bfs = Bfs::new(ReadOnce::default()).limits(limits);
            let mut query = bfs.start(0);
            let error = query.verify(&properties).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Failed);
            assert_eq!(query.path_to_failure().unwrap(), None);
            assert_eq!(bfs.start(2).target(6).distance().unwrap(), Some(1));
        }
    }
}

#[test]
fn closures_are_checked_dense_under_symmetry_and_on_threads() {
    // Sixteen switches, each of which can only be turned on.
    let turn_on = |&on: &u16| {
        (0..16)
            .map(move |at| on | 1 << at)
            .filter(move |&next| next != on)
    };
    let lowest_first = |on: &u16| ((1_u32 << on.count_ones()) - 1) as u16;
    let space = from_sync_fn(turn_on)
        .ranked(1 << 16, |&on| on.into(), |rank| rank as u16)
        .symmetric(lowest_first);
    let properties = Properties::<u16>::new()
        .always("at most nine", |on| on.count_ones() <= 9)
        .no_deadlock("endless", |_| false);
    let bfs = || Bfs::new(&space);
    for report in [
        bfs().threads(2).start(0).verify(&properties),
        bfs().dense().start(0).verify(&properties),
        bfs().symmetric().start(0).verify(&properties),
    ] {
        let report = report.unwrap();
        for (finding, moves) in report.findings().iter().zip([10, 16]) {
            assert_eq!(finding.verdict(), Fails);
            assert_eq!(finding.trace().unwrap().moves(), moves);
        }
    }
}

#[test]
fn no_property_and_a_repeated_name_are_refused() {
    let graph = chain(3).leak();
    let mut query = Bfs::new(graph.small()).into_query(graph.states(&[0]));
    let twice = Properties::new()
        .always("safe", |_| true)
        .sometimes("safe", |_| true);
    for (properties, cause) in [(Properties::new(), "no property"), (twice, "\"safe\"")] {
        let error = query.verify(&properties).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_trace_that_shows_a_property_to_be_asymmetric_is_an_error() {
    // The real path is 0, 3, 5, and the search has kept 4 for the last.
    let graph = doubled(&Graph::new(3, [(0, 1), (1, 2)])).starts([0]).leak();
    let properties = Properties::new().always("lopsided", |state: &Small| state.id() != 4);
    let mut bfs = Bfs::new(graph.small()).symmetric();
    let error = bfs
        .starts(graph.states(&[0]))
        .verify(&properties)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrokenContract);
    assert!(error.to_string().contains("\"lopsided\""), "{error}");
}
