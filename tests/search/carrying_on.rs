//! A search that a limit stops, wherever it can, carries on to the same answer with no work repeated.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use statesearch::{Cancel, Limits};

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
            // How far threads run past a goal depends on when they began to share.
            if !engine.is(Threads) || question == Question::Layers {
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
    let mut query = statesearch::Bfs::new(graph.small()).into_query(graph.states(&[0]));
    let stop = |query: &mut statesearch::Query<'_, statesearch::Bfs<_>>| {
        query.set_limits(Limits::new().states(7));
        assert!(query.distance().unwrap_err().is_limit());
        query.set_limits(Limits::new());
    };
    stop(&mut query);
    assert_eq!(query.shortest_path().unwrap().unwrap().moves(), 4);
    stop(&mut query);
    assert_eq!(query.within(1).distance().unwrap(), None);
}
