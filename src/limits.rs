//! What a search may spend.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::clock::{self, Instant};
use crate::error::{Error, ErrorKind};

/// What a search may spend. At a limit it stops with an [`Error`](crate::Error) that names the limit.
///
/// Time and cancellation are checked between short steps, such as up to 128 expansions or one step of a
/// table's growth. Under a time limit, slower expansions make for fewer in a step. A call to
/// `successors` is never interrupted.
///
/// ```
/// use statesearch::{Bfs, ErrorKind, Limits, from_fn};
///
/// let endless = from_fn(|&n: &u64| [n + 1]);
/// let mut bfs = Bfs::new(endless).limits(Limits::new().states(1000));
/// assert_eq!(bfs.start(0).layers().unwrap_err().kind(), ErrorKind::StateLimit);
/// assert_eq!(bfs.stats().found, 1000);
/// ```
#[doc(alias("budget", "timeout"))]
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    pub(crate) states: Option<u64>,
    pub(crate) memory: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) expansions: Option<u64>,
    pub(crate) cancel: Option<Cancel>,
}

impl Limits {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most states that a query may find, as [`Stats::found`](crate::Stats::found) counts them.
    /// A search on disk learns how many states a layer has only at its end, and stops there.
    pub fn states(mut self, states: u64) -> Self {
        self.states = Some(states);
        self
    }

    /// The most bytes that the engine may hold at once. While a buffer moves to a larger one, both
    /// count. The answer that a question returns does not count, unless it is a table.
    ///
    /// Heap that a state owns, such as a `String`'s text, counts in every engine, also on a
    /// depth-first stack and in a beam. It is estimated unless the space reports it in
    /// [`heap_bytes`](crate::SearchSpace::heap_bytes). Only a small batch of successors for each thread
    /// goes uncounted while it is looked up; a large one must fit the limit.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// How long each call of a question may take. Asking again resumes with as much time again, which
    /// spreads a search over frames.
    ///
    /// In memory, each call with any time at all makes progress, and overruns by one short step: tables
    /// grow in steps, and states are dropped in steps. These are not interrupted:
    ///
    /// - building a path or a pattern database from the finished search;
    /// - setting up the byte for each rank that a bit table needs for a pattern database;
    /// - copying the starts of a depth-first search, or storing the successors of one state;
    /// - wiping a sparsely filled dense table;
    /// - dropping what an earlier query has left, in IDA\*, in an unfinished beam, or to make room
    ///   under a memory limit;
    /// - indexing the path of IDA\* anew, each time it becomes four times as deep;
    /// - the allocator's moving of a list, which on Linux copies little.
    ///
    /// A search on disk or on a cluster resumes from its last checkpoint, so it needs time for a whole
    /// layer.
    ///
    /// `wasm32-unknown-unknown`, unlike WASI, has no clock, so there this limit gives
    /// [`ErrorKind::InvalidInput`]. Use [`expansions`](Limits::expansions).
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// How many states each call of a question may expand, on all threads together. Asking again
    /// resumes with as many again, which spreads a search over frames with no clock. The answer is that
    /// of a search with no limit. An iterator gets this many for all of its searching.
    ///
    /// Each call to `successors` or `predecessors` counts, except along the path that has been found.
    /// Its states are expanded again to name their actions, or in a bidirectional search to see that
    /// none fails.
    ///
    /// A search on disk or on a cluster gives [`ErrorKind::InvalidInput`], since it resumes only from a
    /// whole layer.
    ///
    /// ```
    /// use statesearch::{Bfs, ErrorKind, Limits, from_fn};
    ///
    /// let mut bfs = Bfs::new(from_fn(|&n: &u32| [n + 1])).limits(Limits::new().expansions(200));
    /// let mut query = bfs.start(0).target(300);
    /// assert_eq!(query.distance().unwrap_err().kind(), ErrorKind::ExpansionLimit);
    /// assert_eq!(query.stats().expanded, 200);
    /// assert_eq!(query.distance()?, Some(300));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn expansions(mut self, expansions: u64) -> Self {
        self.expansions = Some(expansions);
        self
    }

    /// Lets `handle` and its clones stop the search.
    pub fn cancel(mut self, handle: Cancel) -> Self {
        self.cancel = Some(handle);
        self
    }

    /// Refuses a limit that this target could not keep.
    #[inline]
    pub(crate) fn check_target(&self) -> Result<(), Error> {
        if self.time.is_some() && !clock::RUNS {
            let message = "this target has no clock for a time limit: use `Limits::expansions` or `Limits::states` instead";
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        Ok(())
    }
}

/// Stops a search from another thread. Clones are the same handle.
///
/// ```
/// use statesearch::{Bfs, Cancel, ErrorKind, Limits, from_fn};
///
/// let handle = Cancel::new();
/// let limits = Limits::new().cancel(handle.clone());
/// std::thread::spawn(move || handle.cancel());
///
/// let mut bfs = Bfs::new(from_fn(|&n: &u64| [n + 1])).limits(limits);
/// assert_eq!(bfs.start(0).layers().unwrap_err().kind(), ErrorKind::Cancelled);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that has this handle, now or later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Cancel::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The limits that any thread can check, during one call of a question.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deadline<'a> {
    cancel: Option<&'a Cancel>,
    /// When the time is up, and the limit that says so.
    due: Option<(Instant, Duration)>,
    has_no_time: bool,
}

impl<'a> Deadline<'a> {
    /// `spent` is the part of the time limit that was gone before `now`.
    #[inline]
    pub fn new(limits: &'a Limits, now: Instant, spent: Duration) -> Self {
        let due = |time: Duration| Some((now.checked_add(time.saturating_sub(spent))?, time));
        Self {
            cancel: limits.cancel.as_ref(),
            due: limits.time.and_then(due),
            has_no_time: limits.time.is_some_and(|time| time <= spent),
        }
    }

    #[inline]
    pub fn is_set(&self) -> bool {
        self.cancel.is_some() || self.due.is_some()
    }

    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        self.stop_if(self.has_passed())
    }

    /// The time limit, if there is one.
    #[inline]
    pub fn time(&self) -> Option<Duration> {
        self.due.map(|(_, time)| time)
    }

    /// Like `check`, for a caller that has just read the clock.
    pub fn check_at(&self, now: Instant) -> Result<(), Error> {
        self.stop_if(self.is_cancelled() || self.due.is_some_and(|(due, _)| now >= due))
    }

    /// Like `check`, without a look at the clock.
    pub fn check_at_start(&self) -> Result<(), Error> {
        self.stop_if(self.has_no_time || self.is_cancelled())
    }

    #[inline]
    fn stop_if(&self, must_stop: bool) -> Result<(), Error> {
        if must_stop { Err(self.cause()) } else { Ok(()) }
    }

    #[inline]
    pub fn has_passed(&self) -> bool {
        let is_late = |(due, _)| Instant::now() >= due;
        self.is_cancelled() || self.due.is_some_and(is_late)
    }

    #[inline]
    fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(Cancel::is_cancelled)
    }

    #[cold]
    fn cause(&self) -> Error {
        match self.due {
            Some((_, time)) if !self.is_cancelled() => {
                let message = format!("stopped at the time limit of {time:?}");
                Error::new(ErrorKind::TimeLimit, message)
            }
            _ => Error::new(ErrorKind::Cancelled, "the search was cancelled"),
        }
    }
}
