//! Limits hold for states on the heap and for slow successors.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use statesearch::ErrorKind::{Cycle, MemoryLimit, TimeLimit};
use statesearch::{Beam, Bfs, Dfs, Dijkstra, IdaStar, Limits, from_weighted_fn};

use crate::helpers::{Heuristic, kind, resumed, space};

/// Runs `$check!(engine, question)` for each engine on `$space`.
macro_rules! on_each_engine {
    ($check:ident, $space:expr, $h:expr) => {
        $check!(Bfs::new($space), distance());
        $check!(Dfs::new($space), some_path());
        $check!(Dfs::new($space), count_paths());
        $check!(Dijkstra::new($space), cost());
        $check!(IdaStar::new($space), cost($h));
        $check!(Beam::new($space, 8), some_path($h));
    };
}

#[test]
fn heap_that_is_not_reported_counts_against_the_memory_limit() {
    const LIMIT: usize = 1 << 20;
    // Each state holds a clone of `alive`, whose count is then the number of states.
    let alive = Rc::new(());
    let most_alive = Cell::new(0);
    let state = |n: u64| (n, "x".repeat(1000), alive.clone());
    let chain = from_weighted_fn(|from: &(u64, String, Rc<()>)| {
        most_alive.set(most_alive.get().max(Rc::strong_count(&alive)));
        [(state(from.0 + 1), 0u32)]
    });
    macro_rules! check {
        ($engine:expr, $($question:tt)+) => {{
            let limits = Limits::new().memory(LIMIT as u64).states(100_000);
            let mut query = $engine.limits(limits).into_query([state(0)]).goal(|_| false);
            assert_eq!(kind(query.$($question)+), MemoryLimit);
            assert!((LIMIT / 2..LIMIT * 2).contains(&(most_alive.take() * 1000)));
        }};
    }
    on_each_engine!(check, &chain, |_| 0);
}

#[test]
fn slow_successors_end_a_call_soon_after_its_time_is_up() {
    let calls = Cell::new(0);
    // Each call takes at least its 100 µs, so a slow machine only lowers the counts.
    let tree = space(|&n| {
        calls.set(calls.get() + 1);
        std::thread::sleep(Duration::from_micros(100));
        (1..=if n < 100 { 4 } else { 0 })
            .map(|nth| (4 * n + nth, 0u32))
            .collect()
    });
    let blind: Heuristic<u32> = &|_| 0;
    macro_rules! check {
        ($engine:expr, $($question:tt)+) => {
            for micros in [1000, 10] {
                let limits = Limits::new().time(Duration::from_micros(micros));
                let mut query = $engine.limits(limits).into_query([0]).target(9999);
                let outcome = resumed(TimeLimit, || {
                    let outcome = query.$($question)+;
                    assert!(calls.take() <= 20, stringify!($engine));
                    outcome
                });
                assert!(outcome.is_ok());
            }
        };
    }
    on_each_engine!(check, &tree, blind);
    let ranked = space(|n| {
        statesearch::list_moves(&tree, n)
            .unwrap()
            .iter()
            .map(|&(cost, to)| (to, cost))
            .collect()
    });
    let ranked = ranked.ranked(512, |&n| n.into(), |rank| rank as u32);
    check!(Bfs::new(&ranked).bit_table(), distance());
}

#[test]
fn forgetful_search_reports_a_cycle() {
    // Each state of the cycle has a dead end too, which is searched first.
    let ring = space(|&n| {
        if n < 3 {
            vec![(n + 3, 1u32), ((n + 1) % 3, 1)]
        } else {
            vec![]
        }
    });
    let mut engine = Dfs::new(ring)
        .forgetful()
        .limits(Limits::new().states(10_000));
    let error = engine.start(0).target(9).some_path().unwrap_err();
    assert_eq!(error.kind(), Cycle);
    assert!(error.to_string().contains("length 3"), "{error}");
    assert_eq!(kind(engine.start(0).maximise(|_| 0, |_| 1)), Cycle);
}
