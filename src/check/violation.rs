//! What a checker reports.

use std::fmt;

/// A promise that a space or a heuristic makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Contract {
    /// `successors` does not fail, and generates the same states on every call.
    Successors,
    /// Equal states hash alike.
    Hash,
    /// Every rank is below `rank_count`.
    RankRange,
    /// No two states share a rank.
    RankCollision,
    /// `unrank` undoes `rank`, for every rank if the space says that all are states.
    Unrank,
    /// Every move can be undone.
    Undirected,
    /// The predecessors are exactly the reversed moves.
    Predecessors,
    /// A state's canonical form is its own canonical form, and has the same goal and moves.
    Canonical,
    /// `unpack` undoes `pack`.
    Code,
    /// Costs are finite and not negative.
    Cost,
    /// The heuristic is admissible: never above the true cost to a goal.
    Admissible,
    /// The rule of which move may follow which loses no cheapest path.
    Pruning,
    /// A state that dominates another can match each of its paths to a goal.
    Dominance,
}

/// A state at which a contract is broken.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation<T> {
    /// The promise.
    pub contract: Contract,
    /// Where it is broken.
    pub state: T,
    /// How, in words.
    pub detail: String,
}

/// The first violation of each broken contract.
#[derive(Clone, PartialEq, Eq)]
pub struct Violations<T>(pub(super) Vec<Violation<T>>);

impl<T> Violations<T> {
    /// The violations. There is at least one.
    pub fn as_slice(&self) -> &[Violation<T>] {
        &self.0
    }
}

impl<T: fmt::Debug> fmt::Display for Violations<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line =
            |v: &Violation<T>| format!("{:?} is broken at {:?}: {}", v.contract, v.state, v.detail);
        f.write_str(&self.0.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

// `unwrap` prints this form.
impl<T: fmt::Debug> fmt::Debug for Violations<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<T: fmt::Debug> std::error::Error for Violations<T> {}

/// What a [`Checker`](crate::Checker) covered without finding a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// How many states it checked.
    pub states: usize,
    /// Whether those are all that can be reached.
    pub complete: bool,
}
