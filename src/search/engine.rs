//! The fields that every engine has, and the types that say how it treats symmetry.

use crate::limits::Limits;
use crate::stats::Stats;
use crate::store::MemoryBudget;

/// The fields that every engine has.
#[derive(Debug)]
pub struct Base<S> {
    pub space: S,
    pub limits: Limits,
    pub stats: Stats,
    pub memory: MemoryBudget,
}

impl<S> Base<S> {
    #[inline]
    pub fn new(space: S) -> Self {
        Self {
            space,
            limits: Limits::new(),
            stats: Stats::default(),
            memory: MemoryBudget::default(),
        }
    }
}

/// An engine whose queries take a `goal`, a `target` or `targets`. One under symmetry does not.
#[diagnostic::on_unimplemented(
    message = "a search under symmetry takes only the space's own goal",
    note = "it visits one state of each class, and would miss a goal that tells them apart"
)]
pub trait TakesAnyGoal {}

/// The search tells all states apart. This is the default.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EveryState;

/// The search keeps one state of each class, after [`symmetric`](crate::Bfs::symmetric).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OnePerClass;

/// The search drops dominated states, after [`dominance`](crate::AStar::dominance).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Undominated;
