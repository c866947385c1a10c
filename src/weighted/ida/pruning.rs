//! Which moves IDA* leaves out.

use crate::search::engine::OnePerClass;
use crate::space::{Pruned, SearchSpace, Symmetric};

/// The search tries every move. This is the default.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EveryMove;

/// The search tries only the moves that may follow the last, after
/// [`pruned`](crate::IdaStar::pruned).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PrunedMoves;

/// A rule for the moves that [`IdaStar`](crate::IdaStar) tries, which the space `S` can serve.
pub trait MoveRule<S: SearchSpace>: Copy + Send + Sync {
    /// The state that stands for a class, if the search keeps one of each.
    #[doc(hidden)]
    #[expect(clippy::type_complexity)]
    const CANONICAL: Option<fn(&S, &S::State) -> S::State> = None;

    /// The number to remember `action` by, unless it may not follow the move `last`.
    #[doc(hidden)]
    #[inline]
    fn admit(self, _space: &S, _last: Option<u32>, _action: &S::Action) -> Option<u32> {
        Some(0)
    }
}

impl<S: SearchSpace> MoveRule<S> for EveryMove {}

impl<S: Pruned> MoveRule<S> for PrunedMoves {
    #[inline(always)]
    fn admit(self, space: &S, last: Option<u32>, action: &S::Action) -> Option<u32> {
        let next = space.move_number(action);
        let may_follow = last.is_none_or(|last| space.may_follow(last, next));
        may_follow.then_some(next)
    }
}

// A canonical form renames the moves, so no rule about their order can hold along with it.
impl<S: Symmetric> MoveRule<S> for OnePerClass {
    const CANONICAL: Option<fn(&S, &S::State) -> S::State> = Some(S::canonical);
}
