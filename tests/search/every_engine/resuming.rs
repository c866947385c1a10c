//! A search that a limit stops, wherever it can, resumes to the same answer with no work repeated.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use statesearch::{Bfs, Cancel, ErrorKind, Limits, Ranked, SearchSpace, Successors};

use crate::engines::{Answer, Question, Tag::*, runs};
use crate::graph::{Call, Graph};
use crate::models::{grid, rng, switches, tangle};

/// `limits(stops)` gives each try's limits. A batch that finds no memory for its successors has to list
/// them again, so `may_relist` compares only the engine's own count.
fn carries_on(prepare: impl Fn(Graph) -> Graph, limits: impl Fn(u64) -> Limits, may_relist: bool) {
    let mut rng = rng();
    let small = grid(3);
    let wide = tangle(&mut rng, 400, 4, true, |rng| rng.u64(..4))
        .starts([0, 1])
        .goals([398, 399]);
    for (graph, except) in [
        (small, &[Codes][..]),
        (switches(8), &[Codes, Dives]),
        (wide, &[Codes, Dives]),
    ] {
        let (graph, mut stops) = (prepare(graph).leak(), 0);
        for (engine, question) in runs(graph, except) {
            let at_once = engine.on(graph).ask(question);
            let calls = graph.expansions.swap(0, Relaxed);
            let staged = engine
                .on(graph)
                .ask_in_stages(question, &mut |stops| Some(limits(stops)));
            let staged_calls = graph.expansions.swap(0, Relaxed);
            assert_eq!(staged.result.unwrap(), at_once.result.unwrap());
            assert_eq!(
                (staged.stats.found, staged.stats.depth),
                (at_once.stats.found, at_once.stats.depth)
            );
            // How far threads run past a goal depends on when they began to share, and how far a
            // batch does on the clock.
            if !(engine.is(Threads) || engine.is(Batches)) || question == Question::Layers {
                assert_eq!(staged.stats.expanded, at_once.stats.expanded);
                assert!(
                    may_relist || staged_calls == calls,
                    "{staged_calls} calls in place of {calls}"
                );
            }
            assert!(staged.stops > 0);
            stops += staged.stops;
        }
        assert!(stops > 100);
    }
}

#[test]
fn after_each_state() {
    carries_on(|graph| graph, |stops| Limits::new().states(stops), false);
}

#[test]
fn after_each_allocation() {
    carries_on(
        |graph| graph,
        |stops| Limits::new().memory(stops * 24),
        true,
    );
}

#[test]
fn after_each_slice_of_time() {
    carries_on(
        |graph| graph,
        |stops| Limits::new().time(Duration::from_nanos(stops * 500)),
        false,
    );
}

#[test]
fn after_each_cancellation() {
    let latest = Arc::new(Mutex::new(Cancel::new()));
    let prepare = |graph: Graph| {
        let latest = latest.clone();
        graph
            .spy(move |call, _| _ = (call == Call::Expand).then(|| latest.lock().unwrap().cancel()))
    };
    let renew = |stops| {
        let handle = Cancel::new();
        *latest.lock().unwrap() = handle.clone();
        if stops == 0 {
            handle.cancel();
        }
        Limits::new().cancel(handle)
    };
    carries_on(prepare, renew, false);
}

#[test]
fn after_each_layer_on_disk_or_on_a_cluster() {
    let graph = switches(6).leak();
    for (engine, question) in runs(graph, &[]).filter(|(engine, _)| engine.is(Codes)) {
        let at_once = engine.on(graph).ask(question);
        let calls = graph.expansions.swap(0, Relaxed);
        let staged = engine
            .on(graph)
            .ask_in_stages(question, &mut |stops| Some(Limits::new().states(stops * 6)));
        assert!(staged.stops >= 10 && staged.result.unwrap() == at_once.result.unwrap());
        // With no files there is no checkpoint, and a cluster starts over.
        assert_eq!(graph.expansions.swap(0, Relaxed) == calls, engine.is(Files));
    }
}

#[test]
fn after_memory_is_cut_below_what_is_held() {
    let graph = switches(11).leak();
    let layers = || Answer::Layers(vec![1, 11, 55, 165, 330, 462, 462, 330, 165, 55, 11, 1]);
    for (engine, question) in runs(graph, &[]).filter(|&(_, question)| question == Question::Layers)
    {
        let limits = |stops: u64| {
            if stops % 2 == 1 {
                Limits::new().memory(0)
            } else {
                Limits::new().states(stops * 50)
            }
        };
        let outcome = engine
            .on(graph)
            .ask_in_stages(question, &mut |stops| Some(limits(stops)));
        assert_eq!(outcome.result.unwrap(), layers());
    }
}

#[test]
fn another_question_or_depth_starts_afresh() {
    let graph = grid(3).leak();
    let mut query = Bfs::new(graph.small()).into_query(graph.states(&[0]));
    let stop = |query: &mut statesearch::Query<'_, Bfs<_>>| {
        query.set_limits(Limits::new().states(7));
        assert!(query.distance().unwrap_err().is_limit());
        query.set_limits(Limits::new());
    };
    stop(&mut query);
    assert_eq!(query.shortest_path().unwrap().unwrap().moves(), 4);
    stop(&mut query);
    assert_eq!(query.within(1).distance().unwrap(), None);
}

/// State 0 leads to a layer that is wide enough for a bit table to share out. Of that layer, those
/// in `near_goal` lead to the goal, and one fails.
struct Fan<F> {
    near_goal: &'static [u32],
    failing: u32,
    spy: F,
}

const FAN_WIDTH: u32 = 1 << 16;

impl<F: Fn(u32)> SearchSpace for Fan<F> {
    type State = u32;
    type Action = ();

    fn successors(&self, &state: &u32, out: &mut impl Successors<(), u32>) {
        (self.spy)(state);
        if state == 0 {
            (1..=FAN_WIDTH).for_each(|next| out.push((), next));
        } else if state == self.failing {
            out.fail("the oracle is away");
        } else if self.near_goal.contains(&state) {
            out.push((), FAN_WIDTH + 1);
        }
    }

    fn is_goal(&self, &state: &u32) -> bool {
        state > FAN_WIDTH
    }
}

impl<F: Fn(u32)> Ranked for Fan<F> {
    fn rank_count(&self) -> u64 {
        u64::from(FAN_WIDTH) + 2
    }

    fn rank(&self, &state: &u32) -> u64 {
        state.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

#[test]
fn stop_on_a_shared_bit_table_lets_no_later_goal_or_failure_overtake() {
    // The later state is the first of another thread's stretch, which no stop can hold back.
    const LATER: u32 = FAN_WIDTH / 2;
    for (near_goal, failing, expected) in [
        (&[1000], LATER, Ok(Some(2))),
        (&[LATER], 1000, Err(ErrorKind::Failed)),
    ] {
        let handle = Cancel::new();
        let spy = |state| _ = (state == 1).then(|| handle.cancel());
        let fan = Fan {
            near_goal,
            failing,
            spy,
        };
        let mut bfs = Bfs::new(fan).threads(2).bit_table();
        let mut query = bfs.start(0).limits(Limits::new().cancel(handle.clone()));
        assert_eq!(query.distance().unwrap_err().kind(), ErrorKind::Cancelled);
        query.set_limits(Limits::new());
        assert_eq!(query.distance().map_err(|error| error.kind()), expected);
    }
}

#[test]
fn goal_before_a_failure_stands_though_another_thread_finds_it_first() {
    const LATER: u32 = FAN_WIDTH / 2;
    // The first state waits until the other thread is well past its own way to the goal.
    let is_past = AtomicBool::new(false);
    let spy = |state| {
        is_past.fetch_or(state == FAN_WIDTH, Relaxed);
        for _ in (0..1000).take_while(|_| state == 1 && !is_past.load(Relaxed)) {
            std::thread::sleep(Duration::from_millis(1));
        }
    };
    let fan = Fan {
        near_goal: &[1, LATER],
        failing: 2,
        spy,
    };
    let mut bfs = Bfs::new(fan).threads(2).bit_table();
    assert_eq!(bfs.start(0).distance().unwrap(), Some(2));
}

#[test]
fn bit_table_stops_amid_many_starts() {
    let fan = Fan {
        near_goal: &[],
        failing: 0,
        spy: |_| {},
    };
    let mut bfs = Bfs::new(fan).bit_table();
    let mut query = bfs.starts(1..=FAN_WIDTH).limits(Limits::new().states(10));
    assert_eq!(query.layers().unwrap_err().kind(), ErrorKind::StateLimit);
    assert!(query.stats().found < 1000, "{}", query.stats());
    query.set_limits(Limits::new());
    assert_eq!(query.layers().unwrap(), [u64::from(FAN_WIDTH)]);
}
