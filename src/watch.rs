//! The one place where limits are checked and progress is reported.

use std::time::{Duration, Instant};

use crate::store::Meter;
use crate::{Cancel, Error, ErrorKind, Limits, Stats};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// The limits that any thread can check.
#[derive(Clone, Copy, Debug)]
pub struct Alarm<'a> {
    cancel: Option<&'a Cancel>,
    deadline: Option<(Instant, Duration)>,
}

impl Alarm<'_> {
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        if self.cancel.is_some_and(Cancel::is_cancelled) {
            return Err(Error::new(ErrorKind::Cancelled, "the search was cancelled"));
        }
        match self.deadline {
            Some((deadline, time)) if Instant::now() >= deadline => Err(Error::new(
                ErrorKind::TimeLimit,
                format!("stopped at the time limit of {time:?}"),
            )),
            _ => Ok(()),
        }
    }
}

#[cold]
pub fn state_limit(most: u64) -> Error {
    Error::new(
        ErrorKind::StateLimit,
        format!("stopped at the limit of {most} states"),
    )
}

/// Oversees one call of a question.
#[derive(Debug)]
pub struct Watch<'a, P> {
    pub stats: &'a mut Stats,
    pub meter: &'a Meter,
    pub alarm: Alarm<'a>,
    pub most_states: u64,
    progress: Option<&'a mut P>,
    /// When `stats.elapsed` was last brought up to date.
    updated: Instant,
}

impl<'a, P: FnMut(&Stats)> Watch<'a, P> {
    /// `spent` is the part of the time limit that is gone already.
    pub fn new(
        limits: &'a Limits,
        spent: Duration,
        stats: &'a mut Stats,
        meter: &'a Meter,
        progress: Option<&'a mut P>,
    ) -> Self {
        let updated = Instant::now();
        let deadline =
            |time: Duration| Some((updated.checked_add(time.saturating_sub(spent))?, time));
        let alarm = Alarm {
            cancel: limits.cancel.as_ref(),
            deadline: limits.time.and_then(deadline),
        };
        Self {
            stats,
            meter,
            alarm,
            most_states: limits.states.unwrap_or(u64::MAX),
            progress,
            updated,
        }
    }

    /// Call once a batch.
    #[inline]
    pub fn check(&mut self) -> Result<(), Error> {
        if self.progress.is_some() && self.updated.elapsed() >= REPORT_INTERVAL {
            self.report();
        }
        self.alarm.check()
    }

    /// How many more states may be found.
    #[inline]
    pub fn states_left(&self) -> u64 {
        self.most_states.saturating_sub(self.stats.found)
    }

    #[cold]
    pub fn state_limit(&self) -> Error {
        state_limit(self.most_states)
    }

    /// Counts one more state, which owns `heap` bytes, if the limits allow it.
    #[inline]
    pub fn admit(&mut self, heap: usize) -> Result<(), Error> {
        if self.stats.found >= self.most_states {
            return Err(self.state_limit());
        }
        if heap > 0 {
            self.meter.take(heap as u64)?;
        }
        self.stats.found += 1;
        Ok(())
    }

    /// For engines that count states in bulk, after the fact.
    pub fn check_states(&self) -> Result<(), Error> {
        if self.stats.found > self.most_states {
            Err(self.state_limit())
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn finish_layer(&mut self, depth: usize) {
        self.stats.depth = Some(depth);
        self.report();
    }

    /// For engines that count a layer at a time: these are the sizes of the finished ones.
    #[cfg(feature = "disk")]
    pub fn catch_up(&mut self, sizes: &[u64]) {
        self.stats.found = sizes.iter().sum();
        if let Some(depth) = sizes
            .len()
            .checked_sub(1)
            .filter(|&depth| Some(depth) != self.stats.depth)
        {
            self.finish_layer(depth);
        }
    }

    #[inline]
    pub fn report(&mut self) {
        if let Some(progress) = self.progress.take() {
            self.update();
            progress(self.stats);
            self.progress = Some(progress);
        }
    }

    /// The time that the query has taken so far.
    #[cfg(feature = "rayon")]
    pub fn elapsed(&self) -> Duration {
        self.stats.elapsed + self.updated.elapsed()
    }

    pub fn update(&mut self) {
        let now = Instant::now();
        self.stats.elapsed += now - std::mem::replace(&mut self.updated, now);
        self.stats.peak_bytes = self.meter.peak();
    }
}
