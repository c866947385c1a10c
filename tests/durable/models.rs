//! Spaces, and answers from another library.

use std::fmt::Debug;
use std::marker::PhantomData;

use statesearch::{
    Code, Error, ErrorKind, Packed, Ranked, Reversible, SearchSpace, Successors, Weighted,
    list_moves,
};

/// A directed space: from `n` to `n + 1` and `3n`, modulo `size`. The goal is `size - 1`.
#[derive(Clone, Copy)]
pub struct Wheel<C = u32> {
    pub size: u32,
    /// Called with each state that is expanded.
    pub hook: fn(u32) -> Result<(), &'static str>,
    code: PhantomData<C>,
}

pub fn wheel(size: u32) -> Wheel {
    coded_wheel(size)
}

pub fn coded_wheel<C>(size: u32) -> Wheel<C> {
    Wheel {
        size,
        hook: |_| Ok(()),
        code: PhantomData,
    }
}

pub fn hooked_wheel(size: u32, hook: fn(u32) -> Result<(), &'static str>) -> Wheel {
    Wheel {
        hook,
        ..wheel(size)
    }
}

impl<C> SearchSpace for Wheel<C> {
    type State = u32;
    type Action = f64;

    fn successors(&self, &n: &u32, out: &mut impl Successors<f64, u32>) {
        out.ok((self.hook)(n));
        out.push(0.5, (n + 1) % self.size);
        out.push(1.25, n * 3 % self.size);
    }

    fn is_goal(&self, &n: &u32) -> bool {
        n == self.size - 1
    }
}

impl Weighted for Wheel {
    type Cost = f64;

    fn cost(&self, _: &u32, &cost: &f64, _: &u32) -> f64 {
        cost
    }
}

impl Reversible for Wheel {
    fn predecessors(&self, &n: &u32, out: &mut impl Successors<(), u32>) {
        (0..self.size)
            .filter(|m| (m + 1) % self.size == n || m * 3 % self.size == n)
            .for_each(|m| out.push((), m));
    }
}

impl Ranked for Wheel {
    fn rank_count(&self) -> u64 {
        self.size.into()
    }

    fn rank(&self, &n: &u32) -> u64 {
        n.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

/// A code that holds a `u32`, spread over its width.
pub trait Spread: Code {
    fn spread(n: u32) -> Self;
    fn narrow(self) -> u32;
}

impl Spread for u32 {
    fn spread(n: u32) -> u32 {
        n
    }

    fn narrow(self) -> u32 {
        self
    }
}

impl Spread for u64 {
    fn spread(n: u32) -> u64 {
        u64::from(!n).reverse_bits() | 0xFFFF_FFFF
    }

    fn narrow(self) -> u32 {
        !(self.reverse_bits() as u32)
    }
}

impl Spread for u128 {
    fn spread(n: u32) -> u128 {
        u128::from(n).reverse_bits() | u128::from(n)
    }

    fn narrow(self) -> u32 {
        self as u32
    }
}

impl<const N: usize> Spread for [u8; N] {
    fn spread(n: u32) -> Self {
        std::array::from_fn(|at| {
            (at + 4)
                .checked_sub(N)
                .map_or(7, |byte| n.to_be_bytes()[byte])
        })
    }

    fn narrow(self) -> u32 {
        u32::from_be_bytes(*self.last_chunk().unwrap())
    }
}

impl<C: Spread> Packed for Wheel<C> {
    type Code = C;

    fn identity(&self) -> String {
        format!("wheel of {}", self.size)
    }

    fn pack(&self, &n: &u32) -> C {
        C::spread(n)
    }

    fn unpack(&self, code: C) -> u32 {
        code.narrow()
    }
}

/// The sizes of the layers and the depth of the nearest goal, according to `pathfinding`.
pub fn reference<S: SearchSpace>(space: &S, start: S::State) -> (Vec<u64>, Option<usize>) {
    let next = |state: &S::State| {
        list_moves(space, state)
            .unwrap()
            .into_iter()
            .map(|(_, next)| (next, 1usize))
    };
    let (mut sizes, mut goal) = (Vec::new(), None);
    for item in pathfinding::prelude::dijkstra_reach(&start, next) {
        sizes.resize(item.total_cost + 1, 0);
        sizes[item.total_cost] += 1;
        goal = goal.or(space.is_goal(&item.node).then_some(item.total_cost));
    }
    (sizes, goal)
}

#[track_caller]
pub fn assert_error<T: Debug>(outcome: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = outcome.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "expected {kind:?} with {words:?}: {error:?}"
    );
}
