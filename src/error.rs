//! Why a search did not finish.

use std::fmt;
use std::panic::AssertUnwindSafe;

pub(crate) type Source = Box<dyn std::error::Error + Send + Sync>;

/// A search did not finish. It proves nothing about whether an answer exists.
///
/// The message names the cause; [`kind`](Error::kind) is for code. An error of the space or of the
/// system is the [`source`](std::error::Error::source), and `{}` leaves it out, so that a report of
/// the whole chain has it once. `{:#}` and `{:?}` print the sources too.
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    message: String,
    source: Option<Source>,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The search needs more states than [`Limits::states`](crate::Limits::states) allows.
    StateLimit,
    /// The search needs more memory than [`Limits::memory`](crate::Limits::memory) allows.
    MemoryLimit,
    /// The search needs more time than [`Limits::time`](crate::Limits::time) allows.
    TimeLimit,
    /// A [`Cancel`](crate::Cancel) handle stopped the search.
    Cancelled,
    /// The system refused memory or a thread, or a table cannot number any more states.
    Exhausted,
    /// The space called [`fail`](crate::Successors::fail). Its error is the source.
    Failed,
    /// The space broke a promise of one of its traits. A [`Checker`](crate::Checker) finds where.
    BrokenContract,
    /// A sum of costs or a count of paths does not fit its type.
    Overflow,
    /// The query or a setting makes no sense: there is no goal, say, or no such process.
    InvalidInput,
    /// Reading or writing a file failed. The I/O error is the source.
    Io,
    /// A stored file is missing, truncated or altered.
    Damaged,
    /// A stored file comes from a newer release.
    NewerFormat,
    /// A directory, a file or a peer belongs to another search.
    Mismatch,
    /// Another search is using the directory.
    InUse,
    /// The cluster could not be set up, or a peer was lost.
    Network,
    /// The question has an answer only in an acyclic space, and the search met a cycle.
    Cycle,
    /// The search needs more expansions than [`Limits::expansions`](crate::Limits::expansions) allows
    /// one call.
    ExpansionLimit,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            message,
            source: None,
        }))
    }

    pub(crate) fn with_source(mut self, source: impl Into<Source>) -> Self {
        self.0.source = Some(source.into());
        self
    }

    #[cold]
    pub(crate) fn failed(source: Source) -> Self {
        Self::new(ErrorKind::Failed, "the space failed").with_source(source)
    }

    /// Puts the source's words in the message too.
    #[cfg(feature = "cluster")]
    pub(crate) fn quoting_source(mut self) -> Self {
        self.0.message = format!("{self:#}");
        self
    }

    #[cold]
    pub(crate) fn contract(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BrokenContract, message)
    }

    /// For a table whose size a space's `rank_count` decides.
    pub(crate) fn for_ranks(self, rank_count: u64) -> Self {
        Self::new(
            self.kind(),
            format!("{self}, for a `rank_count` of {rank_count}"),
        )
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether one of the [`Limits`](crate::Limits) stopped the search, so that the same
    /// [`Query`](crate::Query) can resume. After a limit on time or expansions, just ask again; after
    /// any other, first give it new limits.
    pub fn is_limit(&self) -> bool {
        use ErrorKind::{Cancelled, ExpansionLimit, MemoryLimit, StateLimit, TimeLimit};
        matches!(
            self.kind(),
            StateLimit | MemoryLimit | TimeLimit | ExpansionLimit | Cancelled
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            return f.write_str(&self.0.message);
        }
        let mut text = self.0.message.clone();
        let first = std::error::Error::source(self);
        for source in std::iter::successors(first, |source| source.source()) {
            // Many errors quote their own source.
            let quote = format!(": {source}");
            if !text.contains(&quote) {
                text.push_str(&quote);
            }
        }
        f.write_str(&text)
    }
}

// `main` and `unwrap` print this form, so it leads with the message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:#} ({:?})", self.kind())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}

/// A size in bytes as people read it, such as `1.5 MiB`. `{:#}` adds the exact number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size(pub u64);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        let Self(bytes) = *self;
        if bytes < 1024 {
            return write!(f, "{bytes} bytes");
        }
        let power = bytes.ilog(1024);
        let amount = bytes as f64 / 1024_u64.pow(power) as f64;
        let rounded = (amount * 10.0).round() / 10.0;
        write!(f, "{rounded} {}", UNITS[power as usize - 1])?;
        if f.alternate() {
            write!(f, " ({bytes} bytes)")?;
        }
        Ok(())
    }
}

/// An error that is raised later. It is only ever moved, so an engine that holds one stays
/// unwind safe.
#[derive(Debug, Default)]
pub(crate) struct Postponed(Option<AssertUnwindSafe<Error>>);

impl Postponed {
    #[inline]
    pub fn is_held(&self) -> bool {
        self.0.is_some()
    }

    /// Returns a limit at once, since the work that met it will be tried again.
    #[inline]
    pub fn hold_unless_limit(&mut self, outcome: Result<(), Error>) -> Result<(), Error> {
        match outcome {
            Err(error) if !error.is_limit() => {
                self.0 = Some(AssertUnwindSafe(error));
                Ok(())
            }
            outcome => outcome,
        }
    }

    #[inline]
    pub fn raise(&mut self) -> Result<(), Error> {
        self.0.take().map_or(Ok(()), |error| Err(error.0))
    }
}

impl From<Option<Error>> for Postponed {
    #[inline]
    fn from(error: Option<Error>) -> Self {
        Self(error.map(AssertUnwindSafe))
    }
}
