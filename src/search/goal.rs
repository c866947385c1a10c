//! The kinds of goal. Each is a type, so that an engine that cannot honour one does not compile.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::error::Error;
use crate::space::SearchSpace;

/// Up to this many targets are compared one by one.
const FEW_TARGETS: usize = 8;

/// The goal of a query in the space `S`: the space's own, a closure, or targets.
pub trait Goal<S: SearchSpace> {
    /// Whether no state can be a goal, so that none need be tested.
    #[doc(hidden)]
    const NEVER: bool = false;

    /// Whether a search under symmetry must call `check_class` on each successor.
    #[doc(hidden)]
    const CHECKS_CLASSES: bool = false;

    /// Refuses a goal that would be missed because the search keeps `canonical` in place of `state`.
    #[doc(hidden)]
    fn check_class(&self, _state: &S::State, _canonical: &S::State) -> Result<(), Error> {
        Ok(())
    }

    #[doc(hidden)]
    fn is_reached(&self, space: &S, state: &S::State) -> bool;

    /// The goal states, if the query lists them.
    #[doc(hidden)]
    fn listed(&self) -> Option<&[S::State]> {
        None
    }

    #[doc(hidden)]
    #[inline]
    fn first_among(&self, space: &S, states: &[S::State]) -> Option<usize> {
        states
            .iter()
            .position(|state| self.is_reached(space, state))
    }
}

/// A goal that files and peers can identify.
#[cfg(feature = "disk")]
#[diagnostic::on_unimplemented(
    message = "a goal closure cannot go to disk or to a cluster",
    note = "use the space's own goal, `target` or `targets`: a closure has no identity to check on resume"
)]
pub trait Identifiable {}
#[cfg(feature = "disk")]
const _: () = {
    impl Identifiable for SpaceGoal {}
    impl Identifiable for NoGoal {}
    impl<T> Identifiable for Targets<T> {}
};

/// A query's goal is the space's own [`is_goal`](SearchSpace::is_goal).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SpaceGoal;

/// A query's goal is the closure given to [`goal`](crate::Query::goal).
#[derive(Clone, Copy, Debug)]
pub struct GoalFn<F>(pub(crate) F);

/// A query's goal is the states given to [`target`](crate::Query::target) or
/// [`targets`](crate::Query::targets).
#[derive(Clone, Debug)]
pub struct Targets<T> {
    list: SmallVec<[T; 1]>,
    many: Option<Box<TargetSet<T>>>,
}

/// The set has a keyed hash, so chosen targets cannot slow a search whatever the engine's hasher.
/// That hash is slow, so a one-bit Bloom filter on a fast one first turns most other states away.
#[derive(Clone, Debug)]
struct TargetSet<T> {
    filter: Vec<u64>,
    set: HashSet<T>,
}

impl<T: Clone + Eq + Hash> TargetSet<T> {
    fn new(targets: &[T]) -> Self {
        let mut filter = vec![0; targets.len().next_power_of_two()];
        for target in targets {
            let (word, bit) = Self::place(target, filter.len());
            filter[word] |= bit;
        }
        let set = targets.iter().cloned().collect();
        Self { filter, set }
    }

    fn place(state: &T, words: usize) -> (usize, u64) {
        let hash = FxBuildHasher.hash_one(state) as usize;
        ((hash / 64) & (words - 1), 1 << (hash % 64))
    }

    fn contains(&self, state: &T) -> bool {
        let (word, bit) = Self::place(state, self.filter.len());
        self.filter[word] & bit != 0 && self.set.contains(state)
    }
}

/// Stands for the goal in the bounds of a question that ignores goals.
#[derive(Debug)]
#[non_exhaustive]
pub struct NoGoal;

impl<T: Clone + Eq + Hash> Targets<T> {
    #[inline]
    pub(crate) fn one(target: T) -> Self {
        Self {
            list: SmallVec::from_buf([target]),
            many: None,
        }
    }

    #[inline(never)]
    fn is_among_several(&self, state: &T) -> bool {
        match &self.many {
            Some(many) => many.contains(state),
            None => self.list.contains(state),
        }
    }

    pub(crate) fn new(targets: impl IntoIterator<Item = T>) -> Self {
        let list: SmallVec<_> = targets.into_iter().collect();
        let many = (list.len() > FEW_TARGETS).then(|| Box::new(TargetSet::new(&list)));
        Self { list, many }
    }
}

impl<S: SearchSpace> Goal<S> for SpaceGoal {
    #[inline]
    fn is_reached(&self, space: &S, state: &S::State) -> bool {
        space.is_goal(state)
    }
}

impl<S: SearchSpace, F: Fn(&S::State) -> bool> Goal<S> for GoalFn<F> {
    #[inline]
    fn is_reached(&self, _: &S, state: &S::State) -> bool {
        (self.0)(state)
    }
}

impl<S: SearchSpace> Goal<S> for Targets<S::State> {
    #[inline]
    fn is_reached(&self, _: &S, state: &S::State) -> bool {
        match &self.list[..] {
            [only] => only == state,
            _ => self.is_among_several(state),
        }
    }

    fn listed(&self) -> Option<&[S::State]> {
        Some(&self.list)
    }
}

impl<S: SearchSpace> Goal<S> for NoGoal {
    const NEVER: bool = true;

    #[inline]
    fn is_reached(&self, _: &S, _: &S::State) -> bool {
        false
    }
}
