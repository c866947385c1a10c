//! What can be reached: a path to a goal, or all states one at a time.

use std::hash::BuildHasher;
use std::iter::FusedIterator;

use super::engine::{Dfs, Parts};
use super::visited::VisitedStates;
use super::walk::{DfsVisitor, Visit, WalkEnd};
use crate::error::{Error, Postponed};
use crate::path::{Path, room_for_path};
use crate::search::goal::{Goal, SpaceGoal};
use crate::search::monitor::Monitor;
use crate::search::query::{Query, Question};
use crate::search::replay::with_actions;
use crate::space::SearchSpace;
use crate::stats::Stats;

/// An iterator finds no more states than this at once.
const LONGEST_BATCH: usize = 128;

/// Some path, depth first.
impl<S: SearchSpace, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)> Query<'_, Dfs<S, H>, G, P> {
    /// The path to the first goal that the search comes to. It repeats no state, but may be far from
    /// the shortest. `Ok(None)` proves that there is none. See [`Dfs`] for an example.
    #[expect(clippy::type_complexity)]
    pub fn some_path(&mut self) -> Result<Option<Path<S::State, S::Action>>, Error> {
        self.ask(Question::Path, |core, job| {
            core.ready(job)?;
            let Parts { walk, visited, .. } = core.parts(job.space);
            let goal = job.goal;
            let mut visitor = ToGoal { visited, goal };
            let mut path = None;
            if walk.run(job.space, job.starts, &mut visitor, job.monitor)? == WalkEnd::Stopped {
                let mut states = room_for_path(walk.stack.depth() + 1)?;
                states.extend(walk.stack.path_from(0).cloned());
                path = Some(with_actions(job.space, states)?);
            }
            core.release(job);
            Ok(path)
        })
    }
}

struct ToGoal<'a, S: SearchSpace, H, G> {
    visited: VisitedStates<'a, S, H>,
    goal: &'a G,
}

impl<S: SearchSpace, H: BuildHasher, G: Goal<S>> DfsVisitor<S::State> for ToGoal<'_, S, H, G> {
    fn is_forgetful(&self) -> bool {
        self.visited.is_forgetful
    }

    #[inline(always)]
    fn arrive(&mut self, state: &S::State, monitor: &mut Monitor<'_>) -> Result<Visit, Error> {
        if !self.visited.admit(state, monitor)? {
            Ok(Visit::Skip)
        } else if self.goal.is_reached(self.visited.space, state) {
            Ok(Visit::Stop)
        } else {
            Ok(Visit::Enter)
        }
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
        let mut query = self;
        let mut given = 0;
        let mut found = 0;
        let mut has_ended = false;
        // An error waits until the states before it have been given.
        let mut failure = Postponed::default();
        let next = move || {
            if given == found && !has_ended {
                let end = query.find_up_to(given + given.clamp(1, LONGEST_BATCH));
                has_ended = !matches!(end, Ok(WalkEnd::Stopped));
                failure = Postponed::from(end.err());
                found = query.engine().core.work.seen.len();
            }
            let Some(state) = query.engine().core.work.seen.items().get(given) else {
                return failure.raise().err().map(Err);
            };
            given += 1;
            Some(Ok(state.clone()))
        };
        std::iter::from_fn(next).fuse()
    }

    #[inline(never)]
    fn find_up_to(&mut self, wanted: usize) -> Result<WalkEnd, Error> {
        self.ask(Question::Iterate, |core, job| {
            core.ready(job)?;
            let Parts { walk, visited, .. } = core.parts(job.space);
            // The list of seen states is the answer.
            let visited = VisitedStates {
                is_forgetful: false,
                ..visited
            };
            let mut visitor = UpTo { visited, wanted };
            walk.run(job.space, job.starts, &mut visitor, job.monitor)
        })
    }
}

struct UpTo<'a, S: SearchSpace, H> {
    visited: VisitedStates<'a, S, H>,
    wanted: usize,
}

impl<S: SearchSpace, H: BuildHasher> DfsVisitor<S::State> for UpTo<'_, S, H> {
    #[inline(always)]
    fn arrive(&mut self, state: &S::State, monitor: &mut Monitor<'_>) -> Result<Visit, Error> {
        if self.visited.seen.len() == self.wanted {
            Ok(Visit::Stop)
        } else if self.visited.admit(state, monitor)? {
            Ok(Visit::Enter)
        } else {
            Ok(Visit::Skip)
        }
    }
}
