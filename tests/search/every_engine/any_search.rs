//! Spaces and limits that trip up searches of any kind.

use std::error::Error as _;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use statesearch::{Cancel, ErrorKind, Limits};

use crate::engines::{Answer, ENGINES, Question, Solver, Tag::*, engines, engines_for, runs};
use crate::graph::{Call, Graph, UNRANKED};
use crate::models::{chain, counted, endless_tree, grid, switches};
use crate::reference::Truth;

#[test]
fn long_chain_needs_no_deep_stack() {
    // IDA* compares each state with its whole path, and the engines on codes pay much for each layer.
    let (quick, dives, codes) = ((200_000, 1 << 20), (10_000, 1 << 17), (100, 1 << 20));
    for engine in ENGINES {
        let (length, stack) = if engine.is(Dives) {
            dives
        } else if engine.is(Codes) {
            codes
        } else {
            quick
        };
        let graph = chain(length).estimate(move |n| length - 1 - n).leak();
        let search = move || {
            let answer = engine
                .on(graph)
                .ask(engine.questions().last().unwrap())
                .result
                .unwrap();
            Truth::new([], Some(length - 1)).judge(graph, engine, &answer);
        };
        std::thread::Builder::new()
            .stack_size(stack)
            .spawn(search)
            .unwrap()
            .join()
            .unwrap();
    }
}

#[test]
fn work_on_a_chain_is_linear() {
    let (graph, calls) = counted(chain(100_000));
    for engine in engines(graph, &[Dives, Codes]) {
        assert_eq!(
            engine.on(graph).ask(Question::Length).result.unwrap(),
            Answer::Length(Some(99_999))
        );
        let each = calls.swap(0, Relaxed) / 100_000;
        assert!(each < 100, "{each} calls a state");
    }
}

#[test]
fn states_with_one_hash_are_kept_apart() {
    let graph = Graph {
        hash: |_| 7,
        ..grid(10)
    }
    .estimate(|n| 18 - n / 10 - n % 10);
    Truth::new((1..=10).chain((1..10).rev()), Some(18)).holds(graph.leak(), &[]);
    let wide = Graph {
        hash: |_| 7,
        ..switches(8)
    };
    Truth::new([1, 8, 28, 56, 70, 56, 28, 8, 1], Some(8)).holds(wide.leak(), &[Dives]);
}

#[test]
fn states_that_differ_only_in_high_bits_are_kept_apart_at_the_usual_speed() {
    let shifted = |shift: u32| {
        let flips = move |n| (shift..shift + 12).map(|at| n ^ 1 << at).collect();
        counted(Graph::by_neighbours(UNRANKED, flips).goals([0xfff << shift]))
    };
    let ((low, usual), truth) = (shifted(0), Truth::of(&switches(12)));
    for engine in engines(low, &[Dives]) {
        truth.holds_on(low, engine);
        let usual = usual.swap(0, Relaxed);
        for (high, calls) in [shifted(33), shifted(52)] {
            truth.holds_on(high, engine);
            assert!(
                calls.load(Relaxed) < 2 * usual,
                "{calls:?} calls in place of {usual}"
            );
        }
    }
    let pair = Graph::by_neighbours(UNRANKED, |n| vec![n ^ 1 << 63]).goals([1 << 63]);
    Truth::new([1, 1], Some(1)).holds(pair.leak(), &[]);
}

#[test]
fn state_may_have_no_size() {
    for engine in engines_for::<[u64; 0]>() {
        Truth::new([1], Some(0)).holds_on(Graph::new(1, [(0, 0)]).goals([0]).leak(), &engine);
        Truth::new([1], None).holds_on(Graph::new(1, [(0, 0)]).leak(), &engine);
    }
}

#[test]
fn state_may_take_a_kilobyte() {
    let graph = grid(20).estimate(|n| 38 - n / 20 - n % 20).leak();
    for engine in engines_for::<[u64; 128]>() {
        Truth::new((1..=20).chain((1..20).rev()), Some(38)).holds_on(graph, &engine);
    }
}

#[test]
fn million_successors_are_counted_and_limits_still_hold() {
    const MANY: u64 = 1_000_000;
    let successors = |n| {
        if n == 0 {
            (1..=MANY).collect()
        } else {
            Vec::new()
        }
    };
    let graph = Graph::by_rule(MANY + 1, successors, |n| vec![0; usize::from(n > 0)])
        .goals([MANY])
        .leak();
    for engine in engines(graph, &[Classes]) {
        let (mut solver, question) = (engine.on(graph), engine.questions().next().unwrap());
        Truth::new([1, MANY], Some(1)).judge(graph, engine, &solver.ask(question).result.unwrap());

        let cramped = solver.ask_under(question, Limits::new().memory(1 << 20));
        assert_eq!(cramped.result.unwrap_err().kind(), ErrorKind::MemoryLimit);
        assert!(cramped.stats.peak_bytes <= 1 << 20);
        // From both ends, the goal is recognised before its layer is stored.
        if !engine.is(BothEnds) {
            let few = solver.ask_under(question, Limits::new().states(1000));
            assert_eq!(few.result.unwrap_err().kind(), ErrorKind::StateLimit);
            assert!(
                few.stats.found == 1000
                    || [Bits, Dives, Codes].into_iter().any(|tag| engine.is(tag))
            );
        }
    }
}

#[test]
fn path_is_valid_though_moves_come_in_any_order() {
    let (orderly, calls) = (switches(7), AtomicU64::new(0));
    let shuffled = move |from| {
        let mut moves = (orderly.moves)(from);
        fastrand::Rng::with_seed(calls.fetch_add(1, Relaxed)).shuffle(&mut moves);
        moves
    };
    let graph = Graph {
        moves: Box::new(shuffled),
        ..switches(7)
    }
    .estimate(|n| 7 - u64::from(n.count_ones()));
    Truth::new([1, 7, 21, 35, 35, 21, 7, 1], Some(7)).holds(graph.leak(), &[]);
}

#[test]
fn limit_near_what_is_needed_stops_by_name_or_gives_the_answer() {
    let graph = grid(4).leak();
    let truth = Truth::new([1, 2, 3, 4, 3, 2, 1], Some(6));
    for (engine, question) in runs(graph, &[]) {
        let needed = engine.on(graph).ask(question).stats;
        let is_answered = |limits, kind, name: &str| {
            let outcome = engine.on(graph).ask_under(question, limits);
            match &outcome.result {
                Ok(answer) => truth.judge(graph, engine, answer),
                Err(error) => assert!(
                    error.kind() == kind && error.to_string().contains(name),
                    "{error:?}"
                ),
            }
            (outcome.result.is_ok(), outcome.stats)
        };
        for states in [0, needed.found - 1, needed.found, needed.found + 1] {
            let (ok, _) = is_answered(
                Limits::new().states(states),
                ErrorKind::StateLimit,
                &format!("{states} states"),
            );
            // An engine that counts in bulk may come upon the goal before it counts.
            let is_lucky = ok && states > 0 && (engine.is(Bits) || engine.is(Codes));
            assert!(
                ok == (states >= needed.found) || is_lucky,
                "{states} of {needed}"
            );
        }
        for bytes in [
            0,
            needed.peak_bytes - 1,
            needed.peak_bytes,
            needed.peak_bytes + 1,
            4 * needed.peak_bytes,
        ] {
            let (ok, stats) = is_answered(
                Limits::new().memory(bytes),
                ErrorKind::MemoryLimit,
                &format!("{bytes} bytes"),
            );
            // The peak of workers side by side varies from run to run.
            let is_enough = bytes >= needed.peak_bytes * if engine.is(Codes) { 4 } else { 1 };
            assert!(
                stats.peak_bytes <= bytes && (ok || !is_enough),
                "{bytes} of {needed}"
            );
        }
        assert!(
            !is_answered(
                Limits::new().time(Duration::ZERO),
                ErrorKind::TimeLimit,
                "time limit"
            )
            .0
        );
        is_answered(
            Limits::new().time(needed.elapsed),
            ErrorKind::TimeLimit,
            "time limit",
        );
        assert!(is_answered(Limits::new().time(Duration::MAX), ErrorKind::TimeLimit, "").0);

        let handle = Cancel::new();
        assert!(
            is_answered(
                Limits::new().cancel(handle.clone()),
                ErrorKind::Cancelled,
                ""
            )
            .0
        );
        handle.cancel();
        assert!(
            !is_answered(
                Limits::new().cancel(handle),
                ErrorKind::Cancelled,
                "cancelled"
            )
            .0
        );
    }
}

#[test]
fn endless_space_stops_at_each_limit_and_reports_a_true_depth() {
    // From both ends, the far side must be endless too: the target's ancestors have no first one.
    const FAR: u64 = 1 << 62;
    let tree = || {
        let Graph { predecessors, .. } = endless_tree();
        let predecessors = Box::new(move |n| {
            if n >= FAR {
                vec![n + 1]
            } else {
                predecessors(n)
            }
        });
        Graph {
            predecessors,
            ..endless_tree()
        }
        .goals([FAR])
    };
    for (engine, question) in runs(&tree(), &[]) {
        let (handle, deepest) = (Cancel::new(), Arc::new(AtomicU64::new(0)));
        let (canceller, seen) = (handle.clone(), deepest.clone());
        let graph = tree().spy(move |call, id| {
            if call == Call::Expand && seen.fetch_max(id, Relaxed) > 500 {
                canceller.cancel();
            }
        });
        let graph = graph.leak();
        let mut stops = vec![
            (Limits::new().cancel(handle), ErrorKind::Cancelled),
            (Limits::new().states(1000), ErrorKind::StateLimit),
            (
                Limits::new().time(Duration::from_millis(8)),
                ErrorKind::TimeLimit,
            ),
        ];
        // IDA* would take an age to fill any memory.
        stops.extend(
            (!engine.is(Dives)).then(|| (Limits::new().memory(200_000), ErrorKind::MemoryLimit)),
        );
        for (limits, kind) in stops {
            let outcome = engine.on(graph).ask_under(question, limits);
            assert_eq!(outcome.result.unwrap_err().kind(), kind);
            let (stats, deepest) = (outcome.stats, deepest.swap(0, Relaxed));
            let may_not_begin =
                kind == ErrorKind::TimeLimit || kind == ErrorKind::MemoryLimit && engine.is(Files);
            assert!(stats.depth.is_some() != engine.is(Costs) || may_not_begin);
            if let Some(depth @ 1..) = stats.depth {
                assert!(
                    stats.found >= (2 << depth) - 1 && deepest >= (1 << depth) - 2,
                    "{stats}"
                );
            }
        }
    }
}

#[test]
fn panic_in_user_code_reaches_the_caller_and_spares_the_next_query() {
    let truth = Truth::new([1, 8, 28, 56, 70, 56, 28, 8, 1], Some(8));
    for fault in [Call::Expand, Call::Hash, Call::Clone, Call::Rank] {
        let armed = Arc::new(AtomicBool::new(false));
        let fuse = armed.clone();
        let graph = switches(8)
            .estimate(|n| 8 - u64::from(n.count_ones()))
            .spy(move |call, id| {
                if call == fault && id.count_ones() == 3 && fuse.swap(false, Relaxed) {
                    std::panic::resume_unwind(Box::new(fault));
                }
            });
        let (graph, mut panics) = (graph.leak(), 0);
        for engine in engines(graph, &[]) {
            let (mut solver, question) = (engine.on(graph), engine.questions().last().unwrap());
            armed.store(true, Relaxed);
            let payload = catch_unwind(AssertUnwindSafe(|| solver.ask(question))).err();
            // Not every engine makes every kind of call.
            let expected = (!armed.swap(false, Relaxed)).then_some(fault);
            assert_eq!(
                payload.map(|payload| *payload.downcast::<Call>().unwrap()),
                expected
            );
            panics += usize::from(expected.is_some());
            truth.judge(graph, engine, &solver.ask(question).result.unwrap());
        }
        assert!(panics >= 10, "{fault:?} panicked in {panics} engines");
    }
}

#[test]
fn failure_two_layers_before_the_goal_is_the_error() {
    // All paths lead through the failing state, so that the search from both ends cannot miss it.
    let narrow = Graph {
        failing: Some(2),
        ..chain(5)
    }
    .leak();
    let wide = Graph {
        failing: Some(0b1110_0000),
        ..switches(8)
    }
    .goals([0b1_1111])
    .leak();
    for (graph, except) in [(narrow, &[][..]), (wide, &[BothEnds])] {
        for (engine, question) in runs(graph, except) {
            let error = engine.on(graph).ask(question).result.unwrap_err();
            assert_eq!((error.kind(), error.is_limit()), (ErrorKind::Failed, false));
            assert_eq!(error.source().unwrap().to_string(), "the oracle is away");
            assert!(error.source().unwrap().is::<std::io::Error>());
        }
    }
}

#[test]
fn failure_beyond_the_goal_goes_unnoticed() {
    let graph = Graph {
        failing: Some(3),
        ..chain(5)
    }
    .goals([2])
    .leak();
    for (engine, question) in
        runs(graph, &[BothEnds]).filter(|&(_, question)| question != Question::Layers)
    {
        Truth::new([], Some(2)).judge(
            graph,
            engine,
            &engine.on(graph).ask(question).result.unwrap(),
        );
    }
}

#[test]
fn unused_rank_never_becomes_a_state() {
    let ring = [0, 1, 2, 5, 8, 7, 6, 3, 0];
    let walled = Graph::new(
        9,
        ring.windows(2)
            .flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]),
    );
    let graph = Graph {
        every_rank_is_a_state: false,
        ..walled
    }
    .goals([8])
    .spy(|_, id| assert_ne!(id, 4));
    Truth::new([1, 2, 2, 2, 1], Some(4)).holds(graph.leak(), &[]);
}

#[test]
fn rank_out_of_range_is_an_error_that_names_it() {
    for start in [0, 77] {
        let graph = Graph::by_neighbours(10, |n| vec![77 - n])
            .starts([start])
            .goals([5])
            .leak();
        // From both ends the goal's side would run out first, or stray too.
        for (engine, question) in runs(graph, &[BothEnds]).filter(|(engine, _)| engine.is(Ranks)) {
            let error = engine.on(graph).ask(question).result.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::BrokenContract);
            assert!(
                error
                    .to_string()
                    .contains("rank 77 is not below the `rank_count` of 10"),
                "{error}"
            );
        }
    }
}

#[test]
fn huge_rank_count_is_an_error_that_names_it() {
    for size in [1 << 60, u64::MAX - 1] {
        let graph = Graph { size, ..chain(3) }.leak();
        for (engine, question) in runs(graph, &[]).filter(|(engine, _)| engine.is(Ranks)) {
            let outcome = engine.on(graph).ask(question);
            let error = outcome.result.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Exhausted);
            assert!(
                error
                    .to_string()
                    .contains(&format!("`rank_count` of {size}")),
                "{error}"
            );
            assert!(
                outcome.stats.peak_bytes < 1 << 20,
                "refused memory was never held: {}",
                outcome.stats
            );
        }
    }
}

#[test]
fn small_query_after_a_huge_one_is_right_and_no_more_work() {
    // A large grid with no goal, and a chain of three beside it.
    const FIRST: u64 = 200 * 200;
    let (large, small) = (grid(200), chain(3));
    let neighbours = Arc::new(move |n: u64| match n.checked_sub(FIRST) {
        Some(n) => (small.predecessors)(n).iter().map(|m| m + FIRST).collect(),
        None => (large.predecessors)(n),
    });
    let graph = Graph::by_neighbours(FIRST + 3, move |n| neighbours(n))
        .starts([FIRST])
        .goals([FIRST + 2]);
    let ((graph, calls), truth) = (counted(graph), Truth::new([1, 1, 1], Some(2)));
    for engine in engines(graph, &[Codes]) {
        let question = engine.questions().last().unwrap();
        let work = |solver: &mut Solver<'_>| {
            solver.starts = vec![FIRST];
            calls.store(0, Relaxed);
            truth.judge(graph, engine, &solver.ask(question).result.unwrap());
            calls.load(Relaxed)
        };
        let mut solver = engine.on(graph);
        let when_new = work(&mut solver);
        for states in [FIRST, FIRST / 2] {
            solver.starts = vec![0];
            solver.ask_under(question, Limits::new().states(states));
            assert!(work(&mut solver) <= when_new);
        }
    }
}
