//! Recovers the actions of a path, which engines do not store.

use crate::error::Error;
use crate::path::{Path, room_for_path};
use crate::space::{SearchSpace, visit};

pub type PathOf<S> = Path<<S as SearchSpace>::State, <S as SearchSpace>::Action>;

/// The path through `states`, each of which is a successor of the one before.
pub fn with_actions<S: SearchSpace>(space: &S, states: Vec<S::State>) -> Result<PathOf<S>, Error> {
    // As a constant, the test keeps `replay` from being compiled for a space that has no use for it.
    if const { S::ACTION_OF_EVERY_MOVE.is_none() } {
        return replay(space, states, |_, _, to, wanted| {
            (to == wanted).then_some(())
        });
    }
    along(states, S::ACTION_OF_EVERY_MOVE.expect("tested above"))
}

/// The path along `states`, whose first state is a real start. Each later one gives way to the real
/// successor that stands for it. `score(from, action, to, wanted)` is `None` for a move that does
/// not lead there; of the others, the lowest wins.
pub fn replay<S: SearchSpace, C: PartialOrd>(
    space: &S,
    mut states: Vec<S::State>,
    score: impl Fn(&S::State, &S::Action, &S::State, &S::State) -> Option<C>,
) -> Result<PathOf<S>, Error> {
    let moves = states.len() - 1;
    let mut actions = room_for_path(moves)?;
    for step in 0..moves {
        let from = &states[step];
        let wanted = &states[step + 1];
        let mut best: Option<(C, S::Action, S::State)> = None;
        visit(space, from, |action, to| {
            if let Some(score) = score(from, &action, &to, wanted)
                && best.as_ref().is_none_or(|(least, ..)| score < *least)
            {
                best = Some((score, action, to.into_owned()));
            }
        })?;
        let (_, action, next) = best.ok_or_else(|| vanished(step))?;
        actions.push(action);
        states[step + 1] = next;
    }
    Ok(Path { states, actions })
}

/// The path along `states`, for a space whose moves all have the same `action`.
pub fn along<T, A>(states: Vec<T>, action: fn() -> A) -> Result<Path<T, A>, Error> {
    let mut actions = room_for_path(states.len() - 1)?;
    actions.resize_with(states.len() - 1, action);
    Ok(Path { states, actions })
}

#[cold]
pub fn vanished(step: usize) -> Error {
    Error::contract(format!(
        "move {} of the path has vanished: `successors` must list the same moves on every call, \
         and agree with the space's other traits",
        step + 1
    ))
}
