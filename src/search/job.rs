//! One call of a question, as an engine sees it, and what that call can leave behind.

use std::any::Any;
use std::panic::AssertUnwindSafe;

use super::goal::NoGoal;
use super::monitor::MonitorWith;
use crate::error::Error;
use crate::space::{SearchSpace, count_successors};
use crate::stats::Stats;

#[expect(missing_debug_implementations)]
pub struct Job<'j, 'w, S: SearchSpace, G, P> {
    pub space: &'j S,
    pub starts: &'j [S::State],
    pub goal: &'j G,
    pub within: usize,
    /// Whether to start over, rather than resume.
    pub fresh: bool,
    pub monitor: &'j mut MonitorWith<'w, P>,
    pub saved: &'j mut SavedProgress,
}

impl<'j, 'w, S: SearchSpace, G, P> Job<'j, 'w, S, G, P> {
    /// The same job, for a question that ignores goals.
    pub fn without_goal(&mut self) -> Job<'_, 'w, S, NoGoal, P> {
        self.with_goal(&NoGoal)
    }

    /// The same job, for a question that brings its own goal.
    pub fn with_goal<'g, K>(&'g mut self, goal: &'g K) -> Job<'g, 'w, S, K, P> {
        Job {
            space: self.space,
            starts: self.starts,
            goal,
            within: self.within,
            fresh: self.fresh,
            monitor: self.monitor,
            saved: self.saved,
        }
    }

    /// The same job, from other starts.
    pub fn with_starts<'s>(&'s mut self, starts: &'s [S::State]) -> Job<'s, 'w, S, G, P> {
        Job {
            starts,
            ..self.with_goal(self.goal)
        }
    }

    /// Runs `work` on the progress that the last call saved, or else on a new `N`. If `work` does not
    /// finish, that progress is saved again.
    pub fn resume<N: Any + Default + Send + Sync, R>(
        &mut self,
        work: impl FnOnce(&mut N, &mut Self) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let mut progress = self.saved.take();
        work(&mut progress, self).inspect_err(|_| self.saved.keep(progress))
    }

    /// Turns a job that resumes into a fresh one. `has_edges` says whether the search had generated
    /// any successor, which it will now do again.
    #[cold]
    pub fn start_over(&mut self, has_edges: bool) {
        self.fresh = true;
        *self.saved = SavedProgress::default();
        *self.monitor.stats = Stats::default();
        self.monitor.memory.release_all();
        if has_edges {
            self.monitor.repeat.request();
        }
    }

    /// Runs the check for a closure that remembers, if it is due.
    #[inline]
    pub fn check_repeat(&mut self) -> Result<(), Error> {
        let space = self.space;
        self.monitor
            .check_repeat(self.starts, |start| count_successors(space, start))
    }

    pub(crate) fn origin(&self, unit: &'static str) -> Origin<S::State> {
        Origin {
            starts: self.starts.to_vec(),
            within: (self.within != usize::MAX).then(|| self.within.to_string()),
            unit,
        }
    }
}

/// The query that built a table. A saved table is loaded only by the same query.
#[derive(Debug)]
#[cfg_attr(not(feature = "disk"), expect(dead_code))]
pub(crate) struct Origin<T> {
    pub starts: Vec<T>,
    /// The most moves or the highest cost.
    pub within: Option<String>,
    /// [`MOVES`], or the type of the costs.
    pub unit: &'static str,
}

pub(crate) const MOVES: &str = "moves";

/// Where a question keeps its own progress while a limit holds it up. No search resumes after a
/// panic, so a query stays unwind safe.
#[derive(Debug, Default)]
pub struct SavedProgress(Option<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>);

impl SavedProgress {
    /// What the last call kept, or else a new `N`.
    pub fn take<N: Any + Default>(&mut self) -> N {
        self.take_or(N::default)
    }

    pub fn take_or<N: Any>(&mut self, new: impl FnOnce() -> N) -> N {
        let kept = self.0.take().map(|kept| kept.0 as Box<dyn Any>);
        let kept = kept.and_then(|kept| kept.downcast().ok());
        kept.map_or_else(new, |kept| *kept)
    }

    pub fn keep(&mut self, progress: impl Any + Send + Sync) {
        self.0 = Some(AssertUnwindSafe(Box::new(progress)));
    }
}
