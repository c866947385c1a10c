//! Oversees one call of a question: its limits, its statistics and its reports of progress.

use std::time::Duration;

use crate::clock::Instant;
use crate::error::{Error, ErrorKind};
use crate::limits::Deadline;
use crate::stats::Stats;
use crate::store::{Budget, MemoryBudget};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// `poll` checks the limits once in this many calls.
const POLLS_A_CHECK: u32 = 64;

#[cold]
pub fn state_limit(most: u64) -> Error {
    let message = format!("stopped at the limit of {most} states");
    Error::new(ErrorKind::StateLimit, message)
}

/// A query's progress callback, if it has one.
pub trait Progress {
    fn is_wanted(&self) -> bool;
    fn report(&mut self, stats: &Stats);
}

impl<P: FnMut(&Stats)> Progress for Option<&mut P> {
    fn is_wanted(&self) -> bool {
        self.is_some()
    }

    fn report(&mut self, stats: &Stats) {
        if let Some(callback) = self {
            callback(stats);
        }
    }
}

/// A monitor that knows its callback's type, and so can be sent to a pool if that can. A reference
/// to it coerces to a plain `Monitor`, for code that is to be compiled once.
pub type MonitorWith<'a, P> = Monitor<'a, Option<&'a mut P>>;

#[expect(missing_debug_implementations)]
pub struct Monitor<'a, R: ?Sized = dyn Progress + 'a> {
    pub stats: &'a mut Stats,
    pub memory: &'a MemoryBudget,
    pub deadline: &'a Deadline<'a>,
    pub most_states: u64,
    /// When `stats.elapsed` was last brought up to date.
    updated: Instant,
    /// Whether there is anything for `check` to do.
    has_checks: bool,
    has_checked: bool,
    polls_until_check: u32,
    progress: R,
}

impl<'a, R: ?Sized> Monitor<'a, R> {
    pub fn budget(&self) -> Budget<'a> {
        Budget {
            memory: self.memory,
            deadline: self.deadline,
        }
    }

    /// How many more states may be found.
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
    pub fn admit(&mut self, heap: u64) -> Result<(), Error> {
        if self.stats.found >= self.most_states {
            return Err(state_limit(self.most_states));
        }
        self.memory.charge(heap)?;
        self.stats.found += 1;
        Ok(())
    }

    /// For a step that did no work, so that the call still gets one that does.
    #[cfg(feature = "rayon")]
    pub fn excuse_next_check(&mut self) {
        self.has_checked = false;
    }

    /// The time that the query has taken so far.
    #[cfg(feature = "rayon")]
    pub fn elapsed(&self) -> Duration {
        self.stats.elapsed + self.updated.elapsed()
    }

    pub fn update(&mut self) {
        let now = Instant::now();
        self.stats.elapsed += now - self.updated;
        self.updated = now;
        self.stats.peak_bytes = self.memory.peak();
    }
}

impl<'a, R: Progress> Monitor<'a, R> {
    pub fn new(
        budget: Budget<'a>,
        most_states: Option<u64>,
        began: Instant,
        stats: &'a mut Stats,
        progress: R,
    ) -> Self {
        Self {
            stats,
            memory: budget.memory,
            deadline: budget.deadline,
            most_states: most_states.unwrap_or(u64::MAX),
            updated: began,
            has_checks: progress.is_wanted() || budget.deadline.is_set(),
            has_checked: false,
            polls_until_check: 0,
            progress,
        }
    }
}

impl<R: Progress + ?Sized> Monitor<'_, R> {
    /// Checks the deadline, and reports progress when that is due. Call it before each short step.
    #[inline]
    pub fn check(&mut self) -> Result<(), Error> {
        if self.has_checks {
            self.check_now()
        } else {
            Ok(())
        }
    }

    /// Like `check`, before a step that is too short to pay for a look at the clock.
    #[inline]
    pub fn poll(&mut self) -> Result<(), Error> {
        if !self.has_checks {
            return Ok(());
        }
        if self.polls_until_check == 0 {
            self.check_now()?;
            self.polls_until_check = POLLS_A_CHECK;
        }
        self.polls_until_check -= 1;
        Ok(())
    }

    #[inline(never)]
    fn check_now(&mut self) -> Result<(), Error> {
        // However short the time, each call gets one step, so that asking again helps.
        if !std::mem::replace(&mut self.has_checked, true) {
            return self.deadline.check_at_start();
        }
        if self.progress.is_wanted() && self.updated.elapsed() >= REPORT_INTERVAL {
            self.report();
        }
        self.deadline.check()
    }

    #[inline]
    pub fn finish_layer(&mut self, depth: usize) {
        self.stats.depth = Some(depth);
        if self.has_checks {
            self.report();
        }
    }

    pub fn report(&mut self) {
        if self.progress.is_wanted() {
            self.update();
            self.progress.report(self.stats);
        }
    }
}
