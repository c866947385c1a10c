//! When a best-first search expands several nodes at once, and how many.
//!
//! A batch changes the order of ties. So only counts decide, and never a limit, the clock, the kind of
//! registry or the number of threads above one.

use crate::space::Cost;

/// One thread takes up to this many tied nodes, so that their cache misses overlap.
const LARGEST_BATCH: u64 = 64;
/// Enough for 64 cores.
const LARGEST_SHARED_BATCH: u64 = 8192;
/// With fewer ties than this on average, a shared batch takes higher priorities too.
const FEW_TIES: u64 = 64;

/// They are data, so that tests can reach the batches on small graphs.
#[derive(Clone, Copy, Debug)]
pub struct BatchThresholds {
    /// With fewer open nodes, a search fits the cache or has too few ties to gain from a batch.
    open: usize,
    /// A heuristic guides best one node at a time, so a batch gets one node for each so many ties.
    ties_a_node: u64,
    /// With fewer open nodes, a search stays on one thread.
    open_to_share: usize,
    /// A batch is wasted if the goal is near. So threads get one node for each so many backtracks,
    /// of which a search that heads straight for its goal has none.
    backtracks_a_node: u64,
    smallest_shared_batch: u64,
}

impl BatchThresholds {
    pub const DEFAULT: Self = Self {
        open: 1 << 14,
        ties_a_node: 1024,
        open_to_share: 2048,
        backtracks_a_node: 16,
        smallest_shared_batch: 32,
    };

    pub const LOWEST: Self = Self {
        open: 2,
        ties_a_node: 1,
        open_to_share: 2,
        backtracks_a_node: 1,
        smallest_shared_batch: 1,
    };

    /// With fewer open nodes than this, nothing is counted or planned.
    pub fn least_open(&self, has_workers: bool) -> usize {
        if has_workers {
            self.open_to_share
        } else {
            self.open
        }
    }
}

/// The next batch.
#[derive(Clone, Copy, Debug)]
pub struct BatchPlan {
    pub size: usize,
    /// Whether it takes only nodes of the least priority.
    pub only_ties: bool,
    pub is_shared: bool,
}

/// What a large search has closed.
#[derive(Clone, Copy, Debug)]
pub struct History<C> {
    closed: u64,
    /// The nodes that had a higher priority than the node before, or were not its children.
    backtracks: u64,
    /// How often the priority has risen, and how many nodes have been closed since it last did.
    rises: u64,
    ties: u64,
    /// The last node, and its priority.
    last: Option<(u32, C)>,
}

impl<C> Default for History<C> {
    fn default() -> Self {
        Self {
            closed: 0,
            backtracks: 0,
            rises: 0,
            ties: 0,
            last: None,
        }
    }
}

impl<C: Cost> History<C> {
    #[inline]
    pub fn record(&mut self, node: u32, parent: Option<u32>, priority: C) {
        let (last, last_priority) = self.last.unwrap_or((node, priority));
        let has_risen = priority > last_priority;
        self.closed += 1;
        self.backtracks += u64::from(has_risen | (parent != Some(last)));
        self.rises += u64::from(has_risen);
        self.ties = std::hint::select_unpredictable(has_risen, 0, self.ties + 1);
        self.last = Some((node, priority));
    }

    /// The batch for a search with so many `open` nodes, if it is to have one.
    #[inline]
    pub fn plan(
        &self,
        thresholds: &BatchThresholds,
        open: usize,
        has_workers: bool,
    ) -> Option<BatchPlan> {
        if has_workers
            && open >= thresholds.open_to_share
            && self.backtracks >= thresholds.smallest_shared_batch * thresholds.backtracks_a_node
        {
            let size = (self.backtracks / thresholds.backtracks_a_node).min(LARGEST_SHARED_BATCH);
            // Past the ties, the farther ahead a node is, the likelier its g falls before it is closed.
            let only_ties = self.closed >= FEW_TIES * self.rises;
            let most = if only_ties { open } else { open.div_ceil(16) };
            let size = most.min(size as usize);
            return Some(BatchPlan {
                size,
                only_ties,
                is_shared: true,
            });
        }
        (open >= thresholds.open && self.ties >= thresholds.ties_a_node).then(|| BatchPlan {
            size: (1 + self.ties / thresholds.ties_a_node).min(LARGEST_BATCH) as usize,
            only_ties: true,
            is_shared: false,
        })
    }
}
