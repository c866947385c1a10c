//! Paths, and how their actions are recovered.

use crate::space::visit;
use crate::{Error, SearchSpace};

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

pub(crate) type PathOf<S> = Path<<S as SearchSpace>::State, <S as SearchSpace>::Action>;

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
}

/// Plays `moves` moves from `start`. Engines store no actions, so this lists each state's moves
/// again. `score(step, from, action, to)` is `None` for a move that does not fit; the lowest wins.
pub(crate) fn replay<S: SearchSpace, C: PartialOrd>(
    space: &S,
    start: S::State,
    moves: usize,
    score: impl Fn(usize, &S::State, &S::Action, &S::State) -> Option<C>,
) -> Result<PathOf<S>, Error> {
    let (mut states, mut actions) = (Vec::with_capacity(moves + 1), Vec::with_capacity(moves));
    states.push(start);
    for step in 0..moves {
        let from = &states[step];
        let mut best: Option<(C, S::Action, S::State)> = None;
        visit(space, from, |action, to| {
            if let Some(score) = score(step, from, &action, &to)
                && best.as_ref().is_none_or(|(least, ..)| score < *least)
            {
                best = Some((score, action, to.into_owned()));
            }
        })?;
        let (_, action, next) = best.ok_or_else(|| vanished(step))?;
        actions.push(action);
        states.push(next);
    }
    Ok(Path { states, actions })
}

pub(crate) fn vanished(step: usize) -> Error {
    Error::contract(format!(
        "move {} of the path has vanished: `successors` must list the same moves on every call, \
         and agree with the space's other traits",
        step + 1
    ))
}
