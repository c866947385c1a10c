//! Oversees one call of a question: its limits, its statistics and its reports of progress.

use std::time::Duration;

use crate::clock::Instant;
use crate::error::{Error, ErrorKind};
use crate::limits::Deadline;
use crate::stats::Stats;
use crate::store::{Budget, MemoryBudget};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

#[cold]
pub fn state_limit(most: u64) -> Error {
    let message = format!("stopped at the limit of {most} states");
    Error::new(ErrorKind::StateLimit, message)
}

#[derive(Debug)]
pub struct Monitor<'a, P> {
    pub stats: &'a mut Stats,
    pub memory: &'a MemoryBudget,
    pub deadline: &'a Deadline<'a>,
    pub most_states: u64,
    progress: Option<&'a mut P>,
    /// When `stats.elapsed` was last brought up to date.
    updated: Instant,
    /// Whether there is anything for `check` to do.
    is_attentive: bool,
    has_checked: bool,
}

impl<'a, P> Monitor<'a, P> {
    #[inline]
    pub fn budget(&self) -> Budget<'a> {
        Budget {
            memory: self.memory,
            deadline: self.deadline,
        }
    }

    /// How many more states may be found.
    #[inline]
    pub fn states_left(&self) -> u64 {
        self.most_states.saturating_sub(self.stats.found)
    }

    /// Notes that the search has `found` so many states in all, as far as the limit allows.
    #[inline]
    pub fn count(&mut self, found: u64) -> Result<(), Error> {
        if found > self.most_states {
            self.stats.found = self.stats.found.max(self.most_states);
            return Err(state_limit(self.most_states));
        }
        self.stats.found = found;
        Ok(())
    }

    /// Counts one more state, which owns `heap` bytes, if the limits allow it.
    #[inline]
    pub fn admit(&mut self, heap: usize) -> Result<(), Error> {
        if self.stats.found >= self.most_states {
            return Err(state_limit(self.most_states));
        }
        if heap > 0 {
            self.memory.charge(heap as u64)?;
        }
        self.stats.found += 1;
        Ok(())
    }

    /// For a stretch that did no work, so that the call still gets one that does.
    #[cfg(feature = "rayon")]
    pub fn excuse_next_check(&mut self) {
        self.has_checked = false;
    }

    /// The time that the query has taken so far.
    #[cfg(feature = "rayon")]
    pub fn elapsed(&self) -> Duration {
        self.stats.elapsed + self.updated.elapsed()
    }

    #[inline]
    pub fn update(&mut self) {
        let now = Instant::now();
        self.stats.elapsed += now - self.updated;
        self.updated = now;
        self.stats.peak_bytes = self.memory.peak();
    }
}

impl<'a, P: FnMut(&Stats)> Monitor<'a, P> {
    #[inline]
    pub fn new(
        budget: Budget<'a>,
        most_states: Option<u64>,
        began: Instant,
        stats: &'a mut Stats,
        progress: Option<&'a mut P>,
    ) -> Self {
        Self {
            stats,
            memory: budget.memory,
            deadline: budget.deadline,
            most_states: most_states.unwrap_or(u64::MAX),
            is_attentive: progress.is_some() || budget.deadline.is_set(),
            progress,
            updated: began,
            has_checked: false,
        }
    }

    /// Call before each short stretch of work.
    #[inline]
    pub fn check(&mut self) -> Result<(), Error> {
        if self.is_attentive {
            self.attend()
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn attend(&mut self) -> Result<(), Error> {
        // However short the time, each call gets one stretch of work, so that asking again helps.
        if !std::mem::replace(&mut self.has_checked, true) {
            return self.deadline.check_at_start();
        }
        if self.progress.is_some() && self.updated.elapsed() >= REPORT_INTERVAL {
            self.report();
        }
        self.deadline.check()
    }

    #[inline]
    pub fn finish_layer(&mut self, depth: usize) {
        self.stats.depth = Some(depth);
        self.report();
    }

    #[inline]
    pub fn report(&mut self) {
        if let Some(progress) = self.progress.take() {
            self.update();
            progress(self.stats);
            self.progress = Some(progress);
        }
    }
}
