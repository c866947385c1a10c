//! What a search has done.

use std::fmt;
use std::time::Duration;

/// What the latest query has done, whether it finished or not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Distinct states found. IDA\* remembers none, so it counts every successor that it examines.
    pub found: u64,
    /// States whose successors were generated.
    pub expanded: u64,
    /// The deepest finished layer: every state this few moves from a start has been found. `None`
    /// before the starts are stored, and for every engine but `Bfs`.
    pub depth: Option<usize>,
    /// The most bytes held at once, as [`Limits::memory`](crate::Limits::memory) counts them.
    pub peak_bytes: u64,
    /// Time spent searching, over all calls that resumed the query. It stays zero on
    /// `wasm32-unknown-unknown`, which has no clock.
    pub elapsed: Duration,
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} states found, {} expanded, ",
            self.found, self.expanded
        )?;
        if let Some(depth) = self.depth {
            write!(f, "depth {depth} finished, ")?;
        }
        write!(f, "peak {} bytes, {:.1?}", self.peak_bytes, self.elapsed)
    }
}
