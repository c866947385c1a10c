//! The peers, each in its best form, on the very successor code that the engines get.

use std::cell::Cell;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::error::Error;

use rustc_hash::FxHashMap;
use stateright::{Checker, Model, Property};
use statesearch::{SearchSpace, Successors, Weighted};

/// Hands each move to a closure.
pub struct Each<F>(pub F);

impl<A, T: Clone, F: FnMut(A, T)> Successors<A, T> for Each<F> {
    #[inline(always)]
    fn push(&mut self, action: A, next: T) {
        (self.0)(action, next);
    }

    #[inline(always)]
    fn push_ref(&mut self, action: A, next: &T) {
        (self.0)(action, next.clone());
    }

    fn fail(&mut self, error: impl Into<Box<dyn Error + Send + Sync>>) {
        panic!("{}", error.into());
    }
}

/// Gives `pathfinding` an iterator of successors that neither allocates nor moves a buffer about.
pub struct Buffer<T>([Cell<T>; 64]);

impl<T: Copy> Buffer<T> {
    pub fn new(filler: T) -> Self {
        Self(std::array::from_fn(|_| Cell::new(filler)))
    }

    #[inline(always)]
    fn first(&self, count: usize) -> impl Iterator<Item = T> + use<'_, T> {
        self.0[..count].iter().map(Cell::get)
    }

    #[inline(always)]
    pub fn successors<'b, S: SearchSpace<State = T>>(
        &'b self,
        space: &S,
        state: &T,
    ) -> impl Iterator<Item = T> + use<'b, S, T> {
        let mut count = 0;
        space.successors(
            state,
            &mut Each(|_, next| {
                self.0[count].set(next);
                count += 1;
            }),
        );
        self.first(count)
    }
}

impl<T: Copy, C: Copy> Buffer<(T, C)> {
    #[inline(always)]
    pub fn priced<'b, S: Weighted<State = T, Cost: Into<C>>>(
        &'b self,
        space: &S,
        state: &T,
    ) -> impl Iterator<Item = (T, C)> + use<'b, S, T, C> {
        let mut count = 0;
        space.successors(
            state,
            &mut Each(|action, next| {
                self.0[count].set((next, space.cost(state, &action, &next).into()));
                count += 1;
            }),
        );
        self.first(count)
    }
}

/// The search that people write by hand. It keeps each state's parent, and returns how many it found.
pub fn plain_bfs<S: SearchSpace>(space: &S, start: S::State) -> u64 {
    let mut parents = FxHashMap::from_iter([(start.clone(), start.clone())]);
    let mut queue = VecDeque::from([start]);
    while let Some(state) = queue.pop_front() {
        space.successors(
            &state,
            &mut Each(|_, next: S::State| {
                if let Entry::Vacant(entry) = parents.entry(next) {
                    queue.push_back(entry.key().clone());
                    entry.insert(state.clone());
                }
            }),
        );
    }
    std::hint::black_box(&parents).len() as u64
}

/// A space as a model whose actions are the next states, so that moves are generated only once.
pub struct AsModel<S: SearchSpace> {
    space: S,
    start: S::State,
    properties: fn() -> Vec<Property<Self>>,
}

impl<S: SearchSpace> AsModel<S> {
    pub fn new(space: S, start: S::State, properties: fn() -> Vec<Property<Self>>) -> Self {
        Self {
            space,
            start,
            properties,
        }
    }
}

impl<S: SearchSpace> Model for AsModel<S> {
    type State = S::State;
    type Action = S::State;

    fn init_states(&self) -> Vec<S::State> {
        vec![self.start.clone()]
    }

    fn actions(&self, state: &S::State, actions: &mut Vec<S::State>) {
        self.space
            .successors(state, &mut Each(|_, next| actions.push(next)));
    }

    fn next_state(&self, _: &S::State, next: S::State) -> Option<S::State> {
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        (self.properties)()
    }
}

pub fn stateright_bfs<S: SearchSpace<State: Send + Sync> + Send + Sync + 'static>(
    space: S,
    start: S::State,
    threads: usize,
) -> u64 {
    // Its search ends once every property is decided.
    AsModel::new(space, start, || vec![Property::always("true", |_, _| true)])
        .checker()
        .threads(threads)
        .spawn_bfs()
        .join()
        .unique_state_count() as u64
}
