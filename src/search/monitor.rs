//! Oversees one call of a question: its limits, its statistics and its reports of progress.

use std::time::Duration;

use super::repeat::RepeatCheck;
use crate::clock::Instant;
use crate::error::{Error, ErrorKind};
use crate::limits::{Deadline, Limits};
use crate::stats::Stats;
use crate::store::batch::MOST_EXPANDED;
use crate::store::{Budget, MemoryBudget};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// The most steps between two checks of the deadline.
const LONGEST_CHECK_INTERVAL: u32 = MOST_EXPANDED as u32;
/// Under a time limit, the clock is to be read about this often in that time.
const CHECKS_A_LIMIT: u32 = 16;
/// But no more often than this, or a call with next to no time would do next to nothing.
const SHORTEST_CHECK_TIME: Duration = Duration::from_micros(100);

#[cold]
pub fn state_limit(most: u64) -> Error {
    let message = format!("stopped at the limit of {most} states");
    Error::new(ErrorKind::StateLimit, message)
}

#[cold]
pub fn expansion_limit(most: u64) -> Error {
    let message = format!("stopped at the limit of {most} expansions");
    Error::new(ErrorKind::ExpansionLimit, message)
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
    pub most_expansions: u64,
    /// How many more calls to `successors` the limit allows.
    pub expansions_left: u64,
    /// It outlasts the call.
    pub repeat: RepeatCheck,
    /// When `stats.elapsed` was last brought up to date.
    updated: Instant,
    /// Whether there is anything for `check` to do.
    has_checks: bool,
    has_checked: bool,
    /// How many steps are taken between two checks, and when the clock was last read for one.
    check_interval: u32,
    checked: Instant,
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

    /// Counts a call to `successors` that is about to be made, if the limit allows it.
    #[inline]
    pub fn spend_expansion(&mut self) -> Result<(), Error> {
        if self.expansions_left == 0 {
            return Err(expansion_limit(self.most_expansions));
        }
        self.expansions_left -= 1;
        Ok(())
    }

    /// How many states may be expanded before the next `check`, which is at least one.
    #[inline]
    pub fn allowance(&self) -> Result<usize, Error> {
        if self.expansions_left == 0 {
            return Err(expansion_limit(self.most_expansions));
        }
        Ok(self.expansions_left.min(self.check_interval.into()) as usize)
    }

    /// Counts states that have been expanded within the limit.
    #[inline]
    pub fn count_expanded(&mut self, count: u64) {
        self.stats.expanded += count;
        self.expansions_left -= count;
    }

    /// How many short steps may be taken before the next `check`.
    #[inline]
    pub fn check_interval(&self) -> u32 {
        self.check_interval
    }

    /// Takes over the check interval of the last call, which knew how long a step takes.
    #[inline]
    pub fn resume_check_interval(&mut self, check_interval: u32) {
        self.check_interval = self.check_interval.max(check_interval);
    }

    /// For an engine that resumes only from a whole layer.
    #[cfg(feature = "disk")]
    pub fn refuse_expansion_limit(&self) -> Result<(), Error> {
        if self.most_expansions == u64::MAX {
            return Ok(());
        }
        let message = "`Limits::expansions` is for searches in memory: on disk or on a cluster, \
                       use `Limits::time` or `Limits::states`";
        Err(Error::new(ErrorKind::InvalidInput, message))
    }

    /// Runs the [`RepeatCheck`] if it is due. `count` gives the number of a state's successors.
    #[inline]
    pub fn check_repeat<'s, T: 's>(
        &mut self,
        starts: impl IntoIterator<Item = &'s T>,
        mut count: impl FnMut(&T) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        if !self.repeat.is_due() {
            return Ok(());
        }
        let mut repeat = self.repeat;
        let outcome = repeat.run(&mut starts.into_iter(), &mut |start| {
            self.spend_expansion()?;
            count(start)
        });
        self.repeat = repeat;
        outcome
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
        limits: &Limits,
        began: Instant,
        stats: &'a mut Stats,
        progress: R,
    ) -> Self {
        let most_expansions = limits.expansions.unwrap_or(u64::MAX);
        // Nothing is known yet of how long a step takes.
        let check_interval = limits.time.map_or(LONGEST_CHECK_INTERVAL, |_| 1);
        Self {
            stats,
            memory: budget.memory,
            deadline: budget.deadline,
            most_states: limits.states.unwrap_or(u64::MAX),
            most_expansions,
            expansions_left: most_expansions,
            repeat: RepeatCheck::default(),
            updated: began,
            has_checks: progress.is_wanted() || budget.deadline.is_set(),
            has_checked: false,
            check_interval,
            checked: began,
            polls_until_check: 0,
            progress,
        }
    }
}

impl Monitor<'_> {
    /// Lends `work` a monitor with no limit but that of `memory`, whose counts go nowhere.
    pub fn unlimited<R>(memory: &MemoryBudget, work: impl FnOnce(&mut Monitor<'_>) -> R) -> R {
        let (deadline, stats) = (&Deadline::default(), &mut Stats::default());
        let budget = Budget { memory, deadline };
        let progress = None::<&mut fn(&Stats)>;
        let mut monitor = Monitor::new(budget, &Limits::new(), Instant::now(), stats, progress);
        work(&mut monitor)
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
            self.polls_until_check = self.check_interval;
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
        let Some(time) = self.deadline.time() else {
            return self.deadline.check();
        };
        let now = Instant::now();
        self.fit_check_interval(SHORTEST_CHECK_TIME.max(time / CHECKS_A_LIMIT), now);
        self.deadline.check_at(now)
    }

    /// Has a check interval take about `wanted`. It shrinks at once, but only doubles, as the last
    /// steps may have been unusually quick.
    fn fit_check_interval(&mut self, wanted: Duration, now: Instant) {
        let taken = now - std::mem::replace(&mut self.checked, now);
        let factor = wanted.div_duration_f32(taken).min(2.0);
        self.check_interval =
            ((self.check_interval as f32 * factor) as u32).clamp(1, LONGEST_CHECK_INTERVAL);
    }

    #[inline]
    pub fn finish_layer(&mut self, depth: usize) {
        self.stats.depth = Some(depth);
        if self.has_checks {
            self.report();
        }
    }

    pub fn reports_progress(&self) -> bool {
        self.progress.is_wanted()
    }

    pub fn report(&mut self) {
        if self.progress.is_wanted() {
            self.update();
            self.progress.report(self.stats);
        }
    }
}
