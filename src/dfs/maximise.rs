//! The best score that can be reached: branch and bound.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use super::engine::{Dfs, DfsCore};
use super::walk::{Visit, WalkEnd};
use super::workspace::Workspace;
use crate::error::Error;
use crate::path::{Path, collect_path};
use crate::search::goal::SpaceGoal;
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::search::replay::{PathOf, with_actions};
use crate::search::samples::Samples;
use crate::space::SearchSpace;
use crate::stats::Stats;

/// The best score.
#[expect(clippy::type_complexity)]
impl<S: SearchSpace, H: BuildHasher, P: FnMut(&Stats)> Query<'_, Dfs<S, H>, SpaceGoal, P> {
    /// Branch and bound ([Land and Doig, 1960](https://doi.org/10.2307/1910129)): the highest `score`
    /// of any reachable state, and a path to the first state that has it. `None` only if there is no
    /// start. It ignores goals.
    ///
    /// No descendant of a state may score more than that state's `upper_bound`. A state is expanded,
    /// and counted as found, only if its bound is above the best score so far. So a tight bound makes
    /// the search faster, as does generating the most promising move first. In a tree, use
    /// [`forgetful`](Dfs::forgetful).
    ///
    /// A score is any ordered value. To count only some states, give the others `None`. To minimise,
    /// use [`Reverse`](std::cmp::Reverse).
    ///
    /// ```
    /// use statesearch::{Dfs, from_fn};
    ///
    /// // A knapsack. A state is the next item, the room left and the value so far.
    /// let items = [(5, 10), (4, 40), (6, 30), (3, 50)];
    /// let choices = from_fn(|&(next, room, value): &(usize, u32, u32)| {
    ///     let Some(&(weight, worth)) = items.get(next) else { return vec![] };
    ///     let taken = room.checked_sub(weight).map(|room| (next + 1, room, value + worth));
    ///     taken.into_iter().chain([(next + 1, room, value)]).collect()
    /// });
    /// let (path, value) = Dfs::new(choices).start((0, 10, 0)).maximise(
    ///     |&(_, _, value)| value,
    ///     |&(next, _, value)| value + items[next..].iter().map(|item| item.1).sum::<u32>(),
    /// )?.unwrap();
    /// assert_eq!((value, path.end()), (90, &(4, 3, 90)));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::BrokenContract`](crate::ErrorKind::BrokenContract) if a score or a bound is NaN.
    /// After a limit, [`best_so_far`](Query::best_so_far) has a path, and the same call resumes.
    #[doc(alias("maximize", "branch and bound"))]
    pub fn maximise<V: PartialOrd>(
        &mut self,
        mut score: impl FnMut(&S::State) -> V,
        mut upper_bound: impl FnMut(&S::State) -> V,
    ) -> Result<Option<(Path<S::State, S::Action>, V)>, Error> {
        self.ask(Question::Maximum, |core, job| {
            let samples: Samples<Standing> = job.saved.take();
            let work = &core.work;
            if !job.fresh
                && let Some(best) = work.best_so_far().last()
                && samples.differ(
                    work.sampled(),
                    &mut standing(best, &mut score, &mut upper_bound),
                )
            {
                let on_stack = work.walk.stack.states().len() as u64;
                let found = job.monitor.stats.found.max(on_stack);
                job.start_over(found > job.starts.len() as u64);
            }
            let outcome = core.maximise(&mut score, &mut upper_bound, job);
            let work = &core.work;
            if outcome.as_ref().is_err_and(Error::is_limit)
                && let Some(best) = work.best_so_far().last()
            {
                let standing = &mut standing(best, &mut score, &mut upper_bound);
                job.saved.keep(Samples::of(work.sampled(), standing));
            }
            outcome
        })
    }

    /// The path to the best score that `maximise` had found when a limit stopped it. `None` if it is not
    /// stopped, or has seen no state yet.
    ///
    /// ```
    /// use statesearch::{Dfs, Limits, from_fn};
    ///
    /// let mut dfs = Dfs::new(from_fn(|&n: &u32| [n + 1])).limits(Limits::new().states(100));
    /// let mut query = dfs.start(0);
    /// assert!(query.maximise(|n| n % 30, |_| 30).unwrap_err().is_limit());
    /// assert_eq!(query.best_so_far()?.unwrap().end(), &29);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn best_so_far(&self) -> Result<Option<Path<S::State, S::Action>>, Error> {
        if self.paused() != Some(Question::Maximum) {
            return Ok(None);
        }
        let engine = self.engine();
        engine.core.best_path(engine.space())
    }
}

/// How a state's score and upper bound compare with the best score. Only that steers the search, and
/// unlike the scores themselves it can be kept from one call to the next.
type Standing = [Option<Ordering>; 2];

fn standing<T, V: PartialOrd>(
    best: &T,
    score: &mut dyn FnMut(&T) -> V,
    upper_bound: &mut dyn FnMut(&T) -> V,
) -> impl FnMut(&T) -> Standing {
    let record = score(best);
    move |state| [score(state), upper_bound(state)].map(|value| value.partial_cmp(&record))
}

impl<S: SearchSpace, H: BuildHasher> DfsCore<S, H> {
    fn maximise<V: PartialOrd, P: FnMut(&Stats)>(
        &mut self,
        mut score: impl FnMut(&S::State) -> V,
        mut upper_bound: impl FnMut(&S::State) -> V,
        job: &mut Job<'_, '_, S, SpaceGoal, P>,
    ) -> Result<Option<(PathOf<S>, V)>, Error> {
        let memory = job.monitor.memory;
        self.ready(job)?;
        let Workspace { walk, best, .. } = &mut self.work;
        let Some(first) = job.starts.first() else {
            return Ok(None);
        };
        if best.is_empty() {
            walk.catch_up(job.space, job.starts, job.monitor)?;
            walk.stack.copy_path(best, job.space, memory)?;
        }
        // An engine that held the score would need its type, so each call works it out again.
        let mut record = score(best.last().unwrap_or(first));
        loop {
            // The walk stops at each new record, so that its path can be copied.
            let end = self.walk(job, self.is_forgetful, |state, visited, monitor| {
                let score = score(state);
                if beats(&score, &record, "score")? {
                    record = score;
                    return Ok(Visit::Stop);
                }
                // The bound comes first, since what it rules out need not be stored.
                let bound = upper_bound(state);
                if beats(&bound, &record, "upper bound")? && visited.admit(state, monitor)? {
                    Ok(Visit::Enter)
                } else {
                    Ok(Visit::Skip)
                }
            })?;
            if end == WalkEnd::Exhausted {
                break;
            }
            let Workspace { walk, best, .. } = &mut self.work;
            walk.stack.copy_path(best, job.space, memory)?;
        }
        let path = self.best_path(job.space)?;
        self.release(job);
        Ok(path.map(|path| (path, record)))
    }

    fn best_path(&self, space: &S) -> Result<Option<PathOf<S>>, Error> {
        let best = self.work.best_so_far();
        if best.is_empty() {
            return Ok(None);
        }
        let states = collect_path(best.iter().cloned())?;
        with_actions(space, states).map(Some)
    }
}

#[inline]
fn beats<V: PartialOrd>(value: &V, record: &V, name: &str) -> Result<bool, Error> {
    #[cold]
    fn refusal(name: &str) -> Error {
        Error::contract(format!(
            "a state's {name} cannot be compared with the best score so far; none may be NaN"
        ))
    }
    let order = value.partial_cmp(record);
    order.map(Ordering::is_gt).ok_or_else(|| refusal(name))
}
