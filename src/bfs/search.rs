//! The breadth-first loop. Depth, limits, goal and exhaustion are decided here, for states in
//! memory, in a bit table and on disk.
//!
//! The loop holds no state of its own, so after a limit it is simply entered again.

use crate::error::Error;
use crate::search::monitor::Monitor;

/// The states that a search has found, and the means to find more.
pub trait Frontier {
    /// How many states have been found, up to the first goal.
    fn found(&self) -> u64;

    fn status(&self) -> Status;

    /// Does a short stretch of work on the next layer, which at first is that of the starts. After
    /// a limit it can be called again, and nothing is lost.
    ///
    /// It may also finish up to `extra_layers` layers that have no goal, and counts them down.
    fn advance(&mut self, extra_layers: &mut usize, monitor: &mut Monitor<'_>)
    -> Result<(), Error>;

    /// Makes the layer at `depth`, which is complete, the one to expand, and returns its size. This
    /// too can be called again after a limit.
    fn close_layer(&mut self, depth: usize, monitor: &mut Monitor<'_>) -> Result<u64, Error>;
}

/// How the layer that is being found stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Growing,
    Complete,
    HasGoal,
    /// Whoever entered the loop has something to do first.
    Paused,
}

/// Why the loop has ended, if not for an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The layer after the finished ones has a goal.
    Goal,
    /// No state is left within the depth.
    Exhausted,
    Paused,
}

/// Finds layer after layer, up to the depth `within`.
pub fn search(
    frontier: &mut impl Frontier,
    layers: &mut Layers,
    within: usize,
    monitor: &mut Monitor<'_>,
) -> Result<End, Error> {
    let shows_each_layer = layers.sizes.is_some() || monitor.reports_progress();
    let max_depth = if shows_each_layer { 0 } else { within };
    while layers.count() <= within {
        if let Some(end) = find_layer(frontier, layers, max_depth, monitor)? {
            return Ok(end);
        }
        monitor.finish_layer(layers.count() - 1);
    }
    // A frontier on disk learns how many states a layer has only when it closes it.
    monitor.count(frontier.found())?;
    Ok(End::Exhausted)
}

/// Finishes one more layer, unless the search ends first. The frontier may finish others on the way,
/// at depths less than `max_depth`. Their sizes are not noted, not even in `last_size`.
#[inline(always)]
pub fn find_layer(
    frontier: &mut impl Frontier,
    layers: &mut Layers,
    max_depth: usize,
    monitor: &mut Monitor<'_>,
) -> Result<Option<End>, Error> {
    loop {
        monitor.count(frontier.found())?;
        match frontier.status() {
            Status::Growing => {
                monitor.check()?;
                let allowed = max_depth.saturating_sub(layers.count);
                let mut extra_layers = allowed;
                let outcome = frontier.advance(&mut extra_layers, monitor);
                if extra_layers < allowed {
                    layers.count += allowed - extra_layers;
                    monitor.finish_layer(layers.count - 1);
                    monitor.stats.found = frontier.found().min(monitor.most_states);
                }
                outcome?;
            }
            Status::Complete => break,
            Status::HasGoal => return Ok(Some(End::Goal)),
            Status::Paused => return Ok(Some(End::Paused)),
        }
    }
    if let Some(sizes) = &mut layers.sizes {
        monitor.memory.reserve(sizes, 1)?;
    }
    let size = frontier.close_layer(layers.count(), monitor)?;
    if size == 0 {
        return Ok(Some(End::Exhausted));
    }
    layers.push(size);
    monitor.stats.found = frontier.found();
    Ok(None)
}

/// The finished layers, none of which has a goal.
#[derive(Debug, Default)]
pub struct Layers {
    count: usize,
    last_size: u64,
    sizes: Option<Vec<u64>>,
}

impl Layers {
    /// A deep search that needs no sizes is spared their memory.
    #[inline]
    pub fn new(keeps_sizes: bool) -> Self {
        Self {
            sizes: keeps_sizes.then(Vec::new),
            ..Self::default()
        }
    }

    #[inline]
    pub fn push(&mut self, size: u64) {
        self.count += 1;
        self.last_size = size;
        if let Some(sizes) = &mut self.sizes {
            sizes.push(size);
        }
    }

    /// This is also the depth of the layer that is being found.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn last_size(&self) -> u64 {
        self.last_size
    }

    pub fn sizes(&self) -> &[u64] {
        self.sizes.as_deref().unwrap_or_default()
    }

    #[inline]
    pub fn take_sizes(&mut self) -> Vec<u64> {
        self.sizes.take().unwrap_or_default()
    }
}
