//! What can be reached: a path to a goal, or all states one at a time.

use std::hash::BuildHasher;
use std::iter::FusedIterator;

use super::engine::Dfs;
use super::walk::{Visit, WalkEnd};
use crate::error::Error;
use crate::path::{Path, room_for_path};
use crate::search::goal::{Goal, SpaceGoal};
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::search::replay::with_actions;
use crate::space::SearchSpace;
use crate::stats::Stats;

/// An iterator finds no more states than this at once.
const LONGEST_BATCH: u64 = 128;

/// Some path, depth first.
impl<S: SearchSpace, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)> Query<'_, Dfs<S, H>, G, P> {
    /// The path to the first goal that the search comes to. It repeats no state, but may be far from
    /// the shortest. `Ok(None)` proves that there is none. See [`Dfs`] for an example.
    #[expect(clippy::type_complexity)]
    pub fn some_path(&mut self) -> Result<Option<Path<S::State, S::Action>>, Error> {
        self.ask(Question::Path, |core, job| {
            core.ready(job)?;
            let Job { space, goal, .. } = *job;
            let end = core.walk(job, core.is_forgetful, move |state, visited, monitor| {
                if !visited.admit(state, monitor)? {
                    Ok(Visit::Skip)
                } else if goal.is_reached(space, state) {
                    Ok(Visit::Stop)
                } else {
                    Ok(Visit::Enter)
                }
            })?;
            let mut path = None;
            if end == WalkEnd::Stopped {
                let stack = &core.work.walk.stack;
                let mut states = room_for_path(stack.depth() + 1)?;
                states.extend(stack.path_from(0).cloned());
                path = Some(with_actions(job.space, states)?);
            }
            core.release(job);
            Ok(path)
        })
    }
}

/// Lazy iteration, depth first.
impl<S: SearchSpace, H: BuildHasher, P: FnMut(&Stats)> Query<'_, Dfs<S, H>, SpaceGoal, P> {
    /// Each reachable state once, in preorder. It searches at most one batch ahead of the caller, so
    /// the space may be infinite. It ignores goals, and ends after an error. The time limit covers all
    /// of its searching together.
    ///
    /// ```
    /// use statesearch::{Dfs, from_fn};
    ///
    /// let mut dfs = Dfs::new(from_fn(|&n: &u32| [2 * n, 2 * n + 1].into_iter().filter(|&n| n < 8)));
    /// let states: Vec<_> = dfs.start(1).into_states().collect::<Result<_, _>>()?;
    /// assert_eq!(states, [1, 2, 4, 5, 3, 6, 7]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[doc(alias("dfs_reach", "preorder"))]
    pub fn into_states(self) -> impl FusedIterator<Item = Result<S::State, Error>> {
        self.into_found(Self::find_more, |query, nth| {
            query.engine().core.work.seen.items()[nth as usize].clone()
        })
    }

    /// Finds a batch of states beyond the `given` ones, and says whether there may be more.
    #[inline(never)]
    fn find_more(&mut self, given: u64) -> Result<bool, Error> {
        let wanted = (given + given.clamp(1, LONGEST_BATCH)) as usize;
        self.ask(Question::Iterate, |core, job| {
            core.ready(job)?;
            // The list of seen states is the answer, so this walk is never forgetful.
            let end = core.walk(job, false, move |state, visited, monitor| {
                if visited.seen.len() == wanted {
                    Ok(Visit::Stop)
                } else if visited.admit(state, monitor)? {
                    Ok(Visit::Enter)
                } else {
                    Ok(Visit::Skip)
                }
            })?;
            Ok(end == WalkEnd::Stopped)
        })
    }
}
