//! The rows that check a whole space.

mod two_phase;

use stateright::{Checker, Model, Property};
use statesearch::spaces::Maze;
use statesearch::{Bfs, Properties, SearchSpace, from_fn};

use crate::harness::Found::States;
use crate::harness::{Heat, Row};
use crate::peers::AsModel;
use crate::worlds::maze;
use two_phase::{InWord, OnHeap, Phase, TwoPhase, Variables, all_are, is_consistent};

pub const ROWS: &[Row] = &[
    Row::long("verify: two-phase commit on the heap", two_phase::<OnHeap>).on_request(),
    Row::long("verify: two-phase commit in a u64", two_phase::<InWord>).on_request(),
    Row::long("verify: three cheap properties", cheap_properties).on_request(),
    Row::long("verify: dead ends of a maze", dead_ends).on_request(),
    Row::long("verify: dead ends of a tangle", scattered_dead_ends).on_request(),
];

fn two_phase<V: Variables>(heat: &mut Heat) {
    let space = TwoPhase(V::start());
    let stateright = |threads| {
        let model = AsModel::new(space.clone(), V::start(), || {
            vec![
                Property::always("consistent", |_, state| is_consistent(state)),
                Property::sometimes("commits", |_, state| all_are(state, Phase::Committed)),
                Property::sometimes("aborts", |_, state| all_are(state, Phase::Aborted)),
            ]
        });
        let checker = model.checker().threads(threads).spawn_bfs().join();
        checker.assert_properties();
        States(checker.unique_state_count() as u64)
    };
    let properties = Properties::<V>::new()
        .always("consistent", is_consistent)
        .sometimes("commits", |state| all_are(state, Phase::Committed))
        .sometimes("aborts", |state| all_are(state, Phase::Aborted));
    let ours = |threads| {
        let mut bfs = Bfs::new(&space).threads(threads);
        let report = bfs.start(V::start()).verify(&properties).unwrap();
        assert!(report.all_hold());
        States(bfs.stats().found)
    };
    heat.enter("stateright", || stateright(1));
    heat.enter("hashed", || ours(1));
    heat.enter("stateright, 2 threads", || stateright(2));
    heat.enter("hashed, 2 threads", || ours(2));
}

/// No state decides any of the properties, so each is tested to the end.
fn cheap_properties(heat: &mut Heat) {
    let (maze, start) = maze(300);
    let properties = Properties::new()
        .always("in the maze", |state| maze.position(state).0 < 300)
        .sometimes("at an exit", |state| maze.is_goal(state))
        .no_deadlock("can move", |_| false);
    let plain = |mut bfs: Bfs<&Maze>| {
        let path = bfs.start(start).goal(|_| false).shortest_path();
        assert!(path.unwrap().is_none());
        States(bfs.stats().found)
    };
    let verify = |mut bfs: Bfs<&Maze>| {
        let report = bfs.start(start).verify(&properties).unwrap();
        assert!(report.findings().iter().all(|each| each.trace().is_none()));
        States(bfs.stats().found)
    };
    heat.enter("shortest_path", || plain(Bfs::new(&maze)));
    heat.enter("verify", || verify(Bfs::new(&maze)));
    heat.enter("shortest_path, dense", || plain(Bfs::new(&maze).dense()));
    heat.enter("verify, dense", || verify(Bfs::new(&maze).dense()));
}

fn dead_ends(heat: &mut Heat) {
    // Six keys make 64 floors, and no move leads back to a floor with fewer keys. The goal is to
    // be at the start without the whole set, so the last floor is all dead ends.
    let (maze, start) = maze(330);
    let is_goal = |state: &_| maze.position(state) == (0, 0) && maze.keys(state).count() < 6;
    against_explore(heat, &maze, start, is_goal);
}

/// Most numbers lead to three others that look random, so that no order of the states keeps a
/// move's ends together. Nearly all lead back to 0.
fn scattered_dead_ends(heat: &mut Heat) {
    const SIZE: u64 = 5_300_000;
    let space = from_fn(|&n: &u64| {
        let next =
            move |salt: u64| (((n ^ salt).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) * SIZE) >> 32;
        let count = if n % 32 == 31 { 0 } else { 3 };
        [1 << 40, 1 << 41, 1 << 42]
            .map(next)
            .into_iter()
            .take(count)
    });
    against_explore(heat, &space, 0, |&n| n == 0);
}

fn against_explore<S: SearchSpace>(
    heat: &mut Heat,
    space: &S,
    start: S::State,
    is_goal: impl Fn(&S::State) -> bool,
) {
    heat.enter("explore", || {
        let table = Bfs::new(space).start(start.clone()).explore().unwrap();
        States(table.states().len() as u64)
    });
    heat.enter("dead ends", || {
        let graph = Bfs::new(space)
            .start(start.clone())
            .explore_graph()
            .unwrap();
        assert!(!graph.dead_ends(&is_goal).unwrap().is_empty());
        States(graph.states().len() as u64)
    });
}
