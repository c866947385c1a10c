//! Which moves IDA* tries after which.

use crate::space::{Pruned, SearchSpace};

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
    /// The number to remember `action` by, unless it may not follow the move `last`.
    #[doc(hidden)]
    fn admit(self, space: &S, last: Option<u32>, action: &S::Action) -> Option<u32>;
}

impl<S: SearchSpace> MoveRule<S> for EveryMove {
    #[inline(always)]
    fn admit(self, _: &S, _: Option<u32>, _: &S::Action) -> Option<u32> {
        Some(0)
    }
}

impl<S: Pruned> MoveRule<S> for PrunedMoves {
    #[inline(always)]
    fn admit(self, space: &S, last: Option<u32>, action: &S::Action) -> Option<u32> {
        let next = space.move_number(action);
        let may_follow = last.is_none_or(|last| space.may_follow(last, next));
        may_follow.then_some(next)
    }
}
