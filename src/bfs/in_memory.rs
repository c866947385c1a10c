//! The default engine: one walk, in memory.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::all_paths::Counting;
use super::engine::{Answer, Engine, KeepsPaths};
use super::rules::Rules;
use super::threads::OneThread;
use super::walk::{Step, Walk};
use crate::goal::Goal;
use crate::query::{Job, Question};
use crate::{Error, SearchSpace, Stats};

/// States of type `T` are held in memory, dense or hashed by `H`. This is the default.
pub struct InMemory<T, H = FxBuildHasher> {
    pub(super) walk: Walk<T>,
    pub(super) hasher: H,
    pub(super) counting: Counting<T, H>,
}

/// The allocations of a [`Bfs`](crate::Bfs), on their way to the next: see
/// [`Bfs::buffers`](crate::Bfs::buffers).
pub struct Buffers<T>(pub(super) Walk<T>);

impl<T, H> KeepsPaths for InMemory<T, H> {}

impl<S, H, G, P> Engine<S, OneThread, G, P> for InMemory<S::State, H>
where
    S: SearchSpace,
    H: BuildHasher,
    G: Goal<S>,
    P: FnMut(&Stats),
{
    fn search(
        &mut self,
        rules: &Rules<S>,
        _: &OneThread,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error> {
        self.begin(job);
        let (space, goal) = (job.space, job.goal);
        loop {
            match self.review(rules, job, |states| goal.first_among(space, states))? {
                Step::Expand => self.expand(rules, job)?,
                end => return Ok(self.answer(end, rules, job)),
            }
        }
    }
}

impl<T: Clone + Eq + Hash, H: BuildHasher> InMemory<T, H> {
    pub(super) fn begin<S: SearchSpace, G, P>(&mut self, job: &Job<'_, '_, S, G, P>) {
        if job.fresh {
            self.counting = Counting::Seeking;
            self.walk.restart(job.watch.meter);
        }
    }

    /// Like [`Walk::review`], but it deals with finished layers itself.
    #[inline]
    pub(super) fn review<S: SearchSpace<State = T>, G, P: FnMut(&Stats)>(
        &mut self,
        rules: &Rules<S>,
        job: &mut Job<'_, '_, S, G, P>,
        mut find_goal: impl FnMut(&[T]) -> Option<usize>,
    ) -> Result<Step, Error> {
        loop {
            let step = self.walk.review(job.within, job.watch, &mut find_goal)?;
            let Step::Layer(depth) = step else {
                return Ok(step);
            };
            job.watch.finish_layer(depth);
            self.walk.open_layer(rules, job.space, job.watch.meter)?;
        }
    }

    #[inline]
    pub(super) fn expand<S: SearchSpace<State = T>, G, P>(
        &mut self,
        rules: &Rules<S>,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        self.walk.gather(
            rules,
            job.space,
            (job.starts, job.question),
            &self.hasher,
            job.watch,
        )?;
        self.walk.store(job.space, &self.hasher, job.watch.meter)
    }

    /// Questions that build a table find the walk untouched afterwards.
    pub(super) fn answer<S: SearchSpace<State = T>, G, P>(
        &mut self,
        end: Step,
        rules: &Rules<S>,
        job: &Job<'_, '_, S, G, P>,
    ) -> Answer<T> {
        let depth = self.walk.sizes.len();
        let answer = match (end, job.question) {
            (Step::Goal(position), Question::Path) => {
                let mut path = Vec::with_capacity(depth + 1);
                path.extend(self.walk.trail_back(position, depth));
                path.reverse();
                Answer::goal(depth, path)
            }
            (Step::Goal(_), _) => Answer::goal(depth, Vec::new()),
            (_, Question::Layers) => Answer::no_goal(self.walk.sizes.clone()),
            _ => Answer::no_goal(Vec::new()),
        };
        if matches!(
            job.question,
            Question::Layers | Question::Distance | Question::Path
        ) {
            self.walk.release(rules, job.space);
        }
        answer
    }
}

impl<T> Default for InMemory<T> {
    fn default() -> Self {
        Self {
            walk: Walk::default(),
            hasher: FxBuildHasher,
            counting: Counting::Seeking,
        }
    }
}

impl<T> Default for Buffers<T> {
    fn default() -> Self {
        Self(Walk::default())
    }
}

impl<T, H> fmt::Debug for InMemory<T, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InMemory").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Buffers<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffers").finish_non_exhaustive()
    }
}

impl<T, H> InMemory<T, H> {
    /// The states that an ended walk still holds, and the sizes of their layers.
    pub(crate) fn found(&self) -> (&[T], &[u64]) {
        (&self.walk.visited.states, &self.walk.sizes)
    }
}
