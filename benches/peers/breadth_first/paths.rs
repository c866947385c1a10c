//! The rows that visit every state, and keep what a path to each needs.

use std::hint::black_box;

use pathfinding::prelude::bfs;
use statesearch::{Bfs, Ranked, SearchSpace, from_fn};

use crate::by_hand::array_bfs;
use crate::harness::Found::{self, States};
use crate::harness::Heat;
use crate::peers::{Buffer, Each, plain_bfs, stateright_bfs};
use crate::worlds::{Chain, HeapPancakes};

/// Searches for a goal that is not there.
macro_rules! exhaust {
    ($engine:expr, $start:expr) => {{
        let mut engine = $engine;
        let path = engine.start($start).goal(|_| false).shortest_path();
        assert!(path.unwrap().is_none());
        States(engine.stats().found)
    }};
}

fn pathfinding_bfs<S: SearchSpace<State: Copy>>(space: &S, start: S::State) -> Found {
    let buffer = Buffer::new(start);
    let mut count = 0;
    let successors = |state: &S::State| {
        count += 1;
        buffer.successors(space, state)
    };
    assert!(bfs(&start, successors, |_| false).is_none());
    States(count)
}

pub fn scale<S: Ranked<State: Copy>>(heat: &mut Heat, (space, start): (S, S::State)) {
    heat.enter("hashed", || exhaust!(Bfs::new(&space), start));
    heat.enter("dense", || exhaust!(Bfs::new(&space).dense(), start));
}

pub fn paths<S: Ranked<State: Copy + Send + Sync> + Sync>(
    heat: &mut Heat,
    (space, start): (S, S::State),
) {
    heat.enter("pathfinding", || pathfinding_bfs(&space, start));
    heat.enter("plain", || States(plain_bfs(&space, start)));
    scale(heat, (&space, start));
    heat.enter("hashed, 2 threads", || {
        exhaust!(Bfs::new(&space).threads(2), start)
    });
    heat.enter("dense, 2 threads", || {
        exhaust!(Bfs::new(&space).dense().threads(2), start)
    });
    let all_states = || {
        let mut engine = Bfs::new(&space).dense();
        let found = engine.start(start).into_states();
        found.map(|found| found.unwrap().0).collect()
    };
    heat.enter_after("successors alone", all_states, |states: &Vec<S::State>| {
        for state in states {
            space.successors(state, &mut Each(|_, next| _ = black_box(next)));
        }
        States(states.len() as u64)
    });
}

/// The contestants of [`paths`], and a search written by hand.
pub fn reference<S: Ranked<State: Copy + Send + Sync> + Sync>(
    heat: &mut Heat,
    (space, start): (S, S::State),
) {
    paths(heat, (&space, start));
    heat.enter("by hand", || States(array_bfs(&space, start)));
}

/// An open grid of 2000×2000 cells from a closure, searched from a corner.
pub fn tuple_grid(heat: &mut Heat) {
    let side = black_box(2000);
    let is_inside = move |&(x, y): &(i32, i32)| (0..side).contains(&x) && (0..side).contains(&y);
    let steps = |&(x, y): &(i32, i32)| {
        let around = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
        around.into_iter().filter(is_inside)
    };
    heat.enter("pathfinding", || {
        let mut count = 0;
        let counted_steps = |place: &(i32, i32)| {
            count += 1;
            steps(place)
        };
        assert!(bfs(&(0, 0), counted_steps, |_| false).is_none());
        States(count)
    });
    heat.enter("hashed", || exhaust!(Bfs::new(from_fn(steps)), (0, 0)));
}

pub fn heap_states(heat: &mut Heat) {
    let start: Vec<u8> = (0..9).collect();
    heat.enter("pathfinding", || {
        let mut count = 0;
        let successors = |stack: &Vec<u8>| {
            let mut list = smallvec::SmallVec::<[_; 8]>::new();
            HeapPancakes.successors(stack, &mut Each(|(), next| list.push(next)));
            count += 1;
            list
        };
        assert!(bfs(&start, successors, |_| false).is_none());
        States(count)
    });
    heat.enter("plain", || States(plain_bfs(&HeapPancakes, start.clone())));
    heat.enter("hashed", || exhaust!(Bfs::new(HeapPancakes), start.clone()));
}

pub fn chain(heat: &mut Heat) {
    let chain = Chain(1_000_000);
    heat.enter("pathfinding", || pathfinding_bfs(&chain, 0));
    heat.enter("hashed", || exhaust!(Bfs::new(&chain), 0));
    heat.enter("hashed, 2 threads", || {
        exhaust!(Bfs::new(&chain).threads(2), 0)
    });
}

pub fn stateright<S>(heat: &mut Heat, (space, start): (S, S::State))
where
    S: SearchSpace<State: Copy + Send + Sync> + Clone + Send + Sync + 'static,
{
    heat.enter("stateright, 2 threads", || {
        States(stateright_bfs(space.clone(), start, 2))
    });
    heat.enter("hashed, 2 threads", || {
        exhaust!(Bfs::new(&space).threads(2), start)
    });
}
