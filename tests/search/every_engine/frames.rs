//! A search that is spread over calls with next to no time. None pays for the whole of anything.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use statesearch::{Beam, BeamOutcome, Bfs, Dfs, Dijkstra, Error, ErrorKind, Limits, UnitCost};
use statesearch::{Ranked, SearchSpace, Successors, Undirected, from_fn};

use crate::engines::{Answer, Question, Tag::*, engines};
use crate::graph::{Call, Graph};
use crate::models::tree;

fn next_to_no_time() -> Limits {
    Limits::new().time(Duration::from_nanos(1))
}

thread_local! {
    static DROPS: Cell<u32> = const { Cell::new(0) };
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Mortal(u32);

impl Drop for Mortal {
    fn drop(&mut self) {
        DROPS.set(DROPS.get() + 1);
    }
}

const DEPTH: u32 = 17;
const LAST: u32 = (2 << DEPTH) - 1;

/// A binary tree from 1 to `LAST`, which is the goal. Its ranks lie `spacing` apart.
#[derive(Clone, Copy)]
struct Mortals {
    spacing: u64,
}

impl SearchSpace for Mortals {
    type State = Mortal;
    type Action = ();

    fn successors(&self, &Mortal(n): &Mortal, out: &mut impl Successors<(), Mortal>) {
        for next in [n / 2, 2 * n, 2 * n + 1] {
            if (1..=LAST).contains(&next) {
                out.push((), Mortal(next));
            }
        }
    }

    fn is_goal(&self, state: &Mortal) -> bool {
        state.0 == LAST
    }
}

impl Undirected for Mortals {}

impl Ranked for Mortals {
    fn rank_count(&self) -> u64 {
        self.rank(&Mortal(LAST)) + 1
    }

    fn rank(&self, state: &Mortal) -> u64 {
        u64::from(state.0) * self.spacing
    }

    fn unrank(&self, rank: u64) -> Mortal {
        Mortal((rank / self.spacing) as u32)
    }
}

/// Asks until there is an answer. No call may drop more than a small share of the states.
fn carry_on<R>(mut ask: impl FnMut() -> Result<R, Error>) -> R {
    for _ in 0..LAST {
        DROPS.set(0);
        let outcome = ask();
        assert!(DROPS.get() < LAST / 16, "{} drops", DROPS.get());
        match outcome {
            Ok(answer) => return answer,
            Err(error) => assert_eq!(error.kind(), ErrorKind::TimeLimit),
        }
    }
    panic!("the calls make no progress");
}

#[test]
fn breadth_first_search_drops_and_wipes_its_states_in_steps() {
    let bfs = || Bfs::new(Mortals { spacing: 32 }).limits(next_to_no_time());
    for mut bfs in [bfs(), bfs().undirected(), bfs().dense()] {
        // Each query finds what the last one has left.
        for _ in 0..2 {
            let mut query = bfs.start(Mortal(1));
            assert_eq!(carry_on(|| query.distance()), Some(DEPTH as usize));
            let layers = carry_on(|| query.layers());
            assert_eq!(layers, Vec::from_iter((0..=DEPTH).map(|depth| 1 << depth)));

            let mut abandoned = bfs.start(Mortal(1));
            abandoned.set_limits(Limits::new().states(u64::from(LAST) / 2));
            assert!(abandoned.shortest_path().is_err());
        }
    }
}

#[test]
fn search_by_cost_drops_and_wipes_its_states_in_steps() {
    let dijkstra = || Dijkstra::new(UnitCost(Mortals { spacing: 1 })).limits(next_to_no_time());
    for mut dijkstra in [dijkstra(), dijkstra().dense()] {
        for _ in 0..2 {
            let mut query = dijkstra.start(Mortal(1));
            assert_eq!(carry_on(|| query.cost()), Some(DEPTH));
        }
    }
}

#[test]
fn beam_drops_its_states_in_steps() {
    let beam = Beam::new(UnitCost(Mortals { spacing: 1 }), 1 << DEPTH);
    let mut beam = beam.limits(next_to_no_time());
    for _ in 0..2 {
        let mut query = beam.start(Mortal(1));
        let outcome = carry_on(|| query.some_path(|_| 0));
        assert!(matches!(outcome, BeamOutcome::MaybeNotCheapest(_, DEPTH)));
    }
}

#[test]
fn depth_first_search_drops_its_states_in_steps() {
    let links = from_fn(|&Mortal(n): &Mortal| (n < LAST).then(|| Mortal(n + 1)));
    let mut dfs = Dfs::new(links).limits(next_to_no_time());
    // A stack, a table and a best path, all long, are left to the next query.
    let mut abandoned = dfs.start(Mortal(1));
    abandoned.set_limits(Limits::new().states(u64::from(LAST) / 2));
    assert!(abandoned.maximise(|link| link.0, |_| LAST).is_err());
    drop(abandoned);

    let mut query = dfs.start(Mortal(LAST));
    let best = carry_on(|| {
        let so_far = query.best_so_far()?;
        assert!(so_far.is_none_or(|path| path.moves() == 0));
        query.maximise(|link| link.0, |_| LAST)
    });
    assert_eq!(best.unwrap().1, LAST);
    drop(query);

    for _ in 0..2 {
        let mut query = dfs.start(Mortal(1)).target(Mortal(0));
        assert_eq!(carry_on(|| query.count_paths()), 0);
        assert!(carry_on(|| query.some_path()).is_none());
    }
}

#[test]
fn table_that_is_built_in_steps_has_every_parent() {
    let mut bfs = Bfs::new(Mortals { spacing: 1 }).limits(next_to_no_time());
    let mut query = bfs.start(Mortal(1));
    let table = carry_on(|| query.explore());
    for n in (2..=LAST).step_by(61) {
        let path = table.path_to(&Mortal(n)).unwrap().unwrap();
        let halves = (0..=n.ilog2()).rev().map(|times| n >> times);
        assert!(path.states().iter().map(|state| state.0).eq(halves));
    }
}

#[test]
fn bit_table_closes_a_wide_layer_in_steps() {
    const WIDTH: u64 = 1500;
    // The last layer is small, so an engine that can finds it backwards.
    let layers = vec![1, WIDTH, WIDTH * WIDTH, 5000];
    let graph = tree(WIDTH, layers.iter().sum()).leak();
    for engine in engines(graph, &[Classes]).filter(|engine| engine.is(Bits)) {
        let mut allowance = |_| Some(next_to_no_time());
        let outcome = engine
            .on(graph)
            .ask_in_stages(Question::Layers, &mut allowance);
        assert_eq!(outcome.result.unwrap(), Answer::Layers(layers.clone()));
    }
}

#[test]
fn call_with_next_to_no_time_makes_progress_and_pays_for_no_whole_table() {
    const SIZE: u64 = 300_000;
    // Scattered keys, which no strides fit.
    let scattered = Graph {
        hash: |n| n.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29),
        ..tree(2, SIZE)
    };
    static HASHES: AtomicU64 = AtomicU64::new(0);
    let count = |call, _| _ = HASHES.fetch_add(u64::from(call == Call::Hash), Relaxed);
    let graph = scattered.spy(count).leak();
    for engine in engines(graph, &[Codes, Dives, Classes, Ranks, Undoes, BothEnds]) {
        let mut most_hashes = 0;
        let mut allowance = |stops| {
            most_hashes = most_hashes.max(HASHES.swap(0, Relaxed));
            (stops < SIZE).then(next_to_no_time)
        };
        let outcome = engine
            .on(graph)
            .ask_in_stages(Question::Length, &mut allowance);
        assert_eq!(outcome.result.unwrap(), Answer::Length(Some(18)));
        most_hashes = most_hashes.max(HASHES.swap(0, Relaxed));
        // One step on many threads is as long as this whole table.
        assert!(
            most_hashes < SIZE / 8 || engine.is(Threads),
            "{most_hashes} hashes in one call"
        );
    }
}
