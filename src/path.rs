//! States joined by moves.

use crate::error::{Error, ErrorKind};

/// States joined by moves. There is always at least one state.
///
/// ```
/// use statesearch::{Bfs, from_fn};
///
/// let space = from_fn(|&n: &u32| [n + 1, n * 3]);
/// let path = Bfs::new(space).start(1).target(10).shortest_path()?.unwrap();
/// assert_eq!(path.states(), [1, 3, 9, 10]);
/// assert_eq!(path.moves(), 3);
/// # Ok::<(), statesearch::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path<S, A> {
    pub(crate) states: Vec<S>,
    pub(crate) actions: Vec<A>,
}

impl<S, A> Path<S, A> {
    /// The states, from first to last.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// The actions: `actions()[i]` leads from `states()[i]` to `states()[i + 1]`.
    pub fn actions(&self) -> &[A] {
        &self.actions
    }

    /// The number of moves.
    pub fn moves(&self) -> usize {
        self.actions.len()
    }

    /// The state in which the path ends.
    pub fn end(&self) -> &S {
        &self.states[self.moves()]
    }

    /// The states and the actions.
    pub fn into_parts(self) -> (Vec<S>, Vec<A>) {
        (self.states, self.actions)
    }

    /// The last action, and the state to which it leads.
    pub(crate) fn into_last_move(mut self) -> Option<(A, S)> {
        self.actions.pop().zip(self.states.pop())
    }
}

/// An empty list with room for `len` parts of an answer. No limit counts it, but the system may
/// refuse it.
#[inline]
pub(crate) fn room_for_path<T>(len: usize) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    list.try_reserve_exact(len).map_err(|_| refusal(len))?;
    Ok(list)
}

/// Collects the parts of an answer, with `room_for_path`.
pub(crate) fn collect_path<T>(parts: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut list = room_for_path(parts.len())?;
    list.extend(parts);
    Ok(list)
}

/// Adds a part to an answer whose length is not known beforehand.
#[inline]
pub(crate) fn push_on_path<T>(list: &mut Vec<T>, part: T) -> Result<(), Error> {
    list.try_reserve(1).map_err(|_| refusal(list.len() + 1))?;
    list.push(part);
    Ok(())
}

#[cold]
fn refusal(len: usize) -> Error {
    let message = format!("the system refused the memory for a path of {len} steps");
    Error::new(ErrorKind::Exhausted, message)
}
