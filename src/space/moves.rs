//! Asking a space for the moves from one state.

use std::borrow::Cow;

use super::facts::SearchSpace;
use super::successors::Visitor;
use crate::error::Error;

/// The moves from `state`, for tests and tools.
///
/// ```
/// let space = statesearch::from_fn(|&n: &u32| [n + 1, n * 2]);
/// assert_eq!(statesearch::list_moves(&space, &5)?, [((), 6), ((), 10)]);
/// # Ok::<(), statesearch::Error>(())
/// ```
///
/// # Errors
/// If the space calls [`fail`](crate::Successors::fail).
#[expect(clippy::type_complexity)]
pub fn list_moves<S: SearchSpace>(
    space: &S,
    state: &S::State,
) -> Result<Vec<(S::Action, S::State)>, Error> {
    let mut moves = Vec::new();
    visit(space, state, |action, next| {
        moves.push((action, next.into_owned()))
    })?;
    Ok(moves)
}

#[cold]
pub(crate) fn count_successors<S: SearchSpace>(
    space: &S,
    state: &S::State,
) -> Result<usize, Error> {
    let mut count = 0;
    visit(space, state, |_, _| count += 1)?;
    Ok(count)
}

/// Calls `each` with every move from `state`.
#[inline(always)]
pub(crate) fn visit<S: SearchSpace>(
    space: &S,
    state: &S::State,
    each: impl FnMut(S::Action, Cow<'_, S::State>),
) -> Result<(), Error> {
    let mut visitor = Visitor::new(each);
    space.successors(state, &mut visitor);
    visitor.finish()
}
