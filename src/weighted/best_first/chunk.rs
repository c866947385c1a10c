//! A few nodes of a batch, which one thread expands before they are closed.

use std::hash::Hash;
use std::mem::{needs_drop, take};
use std::ops::Range;

use super::nodes::Nodes;
use super::open_list::Entry;
use super::problem::{Edges, Problem};
use crate::error::Error;
use crate::space::Cost;
use crate::store::budget::bytes;
use crate::store::buffer::Successor;
use crate::store::{Budget, MemoryBudget};

/// A chunk stops once its edges take this much. Its other nodes are expanded when they are closed.
const MOST_BYTES: u64 = 256 << 10;

/// After a filter that has kept most edges, a chunk does without one for this many batches.
#[cfg(feature = "rayon")]
const SKIPPED_FILTERS: u8 = 15;

/// A node that has left the open list, and is not closed yet.
#[derive(Clone, Copy, Debug)]
pub struct BatchNode<C> {
    pub entry: Entry<C>,
    /// How many of its chunk's edges are its own, if it has been expanded.
    pub edge_count: Option<usize>,
    /// The g for which its edges were filtered, if they were.
    pub filtered_at: Option<C>,
}

/// The edges of some consecutive nodes of a batch. It is aligned so that chunks share no cache line.
#[derive(Debug)]
#[repr(align(128))]
pub struct Chunk<T, C> {
    edges: Edges<T, C>,
    /// The h of each edge's state, last first, if a worker has computed them.
    estimates: Vec<C>,
    keys: Vec<u64>,
    /// What the edges' states own, and has been charged.
    heap: u64,
    /// For how many more batches it does without `filter`.
    #[cfg(feature = "rayon")]
    batches_to_skip: u8,
}

impl<T, C> Default for Chunk<T, C> {
    fn default() -> Self {
        Self {
            edges: Edges::default(),
            estimates: Vec::new(),
            keys: Vec::new(),
            heap: 0,
            #[cfg(feature = "rayon")]
            batches_to_skip: 0,
        }
    }
}

impl<T, C> Chunk<T, C> {
    pub fn bytes(&self) -> u64 {
        self.heap + self.edges.bytes() + bytes(&self.estimates) + bytes(&self.keys)
    }

    /// Frees the edges, and returns their bytes.
    pub fn free(&mut self, memory: &MemoryBudget) -> u64 {
        let freed = take(self).bytes();
        memory.release(freed);
        freed
    }

    /// For a chunk whose nodes have all been taken. It keeps buffers of the usual size.
    pub fn finish(&mut self, memory: &MemoryBudget) {
        self.edges.clear();
        memory.release(take(&mut self.heap));
        if self.bytes() > MOST_BYTES / 4 {
            self.free(memory);
        }
    }
}

impl<T: Clone + Eq + Hash, C: Cost> Chunk<T, C> {
    /// Expands the nodes of `batch` up to the first goal, error or limit. A node that is left out
    /// meets its error when it is closed, so a failure counts only if the search gets that far.
    pub fn expand(
        &mut self,
        batch: &mut [BatchNode<C>],
        nodes: &Nodes<T, C>,
        filters: bool,
        problem: &dyn Problem<T, C>,
        budget: Budget<'_>,
    ) {
        // The edge back to the parent is a third of all in many puzzles. Dropping it here spares a
        // cache miss, unless the parent's heap would be another.
        let drops_way_back = filters && !needs_drop::<T>();
        for node in batch.iter().filter(|_| drops_way_back) {
            nodes
                .registry()
                .prefetch_record(nodes.parent(node.entry.node).unwrap_or(0));
        }
        for node in batch {
            let state = nodes.state(node.entry.node);
            let held = self.heap + size_of_val(self.edges.waiting()) as u64;
            // A space may not expect to be asked for the successors of a goal.
            if held >= MOST_BYTES || budget.deadline.has_passed() || problem.is_goal(state) {
                return;
            }
            let first = self.edges.len();
            if problem
                .expand(state, &mut self.edges, budget.memory)
                .is_err()
            {
                return;
            }
            if drops_way_back && let Some(parent) = nodes.parent(node.entry.node) {
                let parent = nodes.state(parent);
                let is_kept =
                    |edge: &Successor<T, C>| (edge.state != *parent) | !edge.label.is_valid_cost();
                let end = self.edges.len();
                let kept = compact(self.edges.waiting_mut(), first..end, first, is_kept);
                self.edges.truncate(first + kept);
                node.filtered_at = Some(nodes.g(node.entry.node));
            }
            let new = &self.edges.waiting()[first..];
            let heap = new.iter().map(|edge| problem.heap_of(&edge.state)).sum();
            if let Err(error) = budget.memory.charge(heap) {
                budget.memory.note_lost_successors(&error);
                return self.edges.truncate(first);
            }
            self.heap += heap;
            node.edge_count = Some(self.edges.len() - first);
        }
    }

    /// Starts loading what the lookups of the edges will read, so that their cache misses overlap.
    pub fn prefetch(
        &mut self,
        nodes: &Nodes<T, C>,
        problem: &dyn Problem<T, C>,
        memory: &MemoryBudget,
    ) {
        let registry = nodes.registry();
        if registry.is_past_cache() && memory.renew(&mut self.keys, self.edges.len()).is_ok() {
            let key_of =
                |edge: &Successor<T, C>| registry.key(&edge.state, |state| problem.key(state));
            self.keys.extend(self.edges.waiting().iter().map(key_of));
            for keys in self.keys.chunks(256) {
                registry.prefetch(keys);
            }
        }
    }

    /// Moves the next `count` edges to `edges`, and their estimates to `estimates`.
    #[inline]
    pub fn give(
        &mut self,
        count: usize,
        edges: &mut Edges<T, C>,
        estimates: &mut Vec<C>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let first = self.estimates.len().saturating_sub(count);
        memory.reserve(estimates, self.estimates.len() - first)?;
        self.edges.move_to(edges, count, memory)?;
        estimates.extend(self.estimates.drain(first..));
        Ok(())
    }
}

/// What only workers do, since on one thread the relaxation does it as fast.
#[cfg(feature = "rayon")]
impl<T: Clone + Eq + Hash, C: Cost> Chunk<T, C> {
    /// Drops most of the edges that cannot improve a node, which spares their h and their lookup.
    /// It does nothing for some batches after it has kept most.
    pub fn filter(
        &mut self,
        batch: &mut [BatchNode<C>],
        nodes: &Nodes<T, C>,
        problem: &dyn Problem<T, C>,
        memory: &MemoryBudget,
    ) {
        if self.batches_to_skip > 0 {
            self.batches_to_skip -= 1;
            return;
        }
        self.prefetch(nodes, problem, memory);
        let registry = nodes.registry();
        let edges = self.edges.waiting_mut();
        let mut next = 0;
        let mut kept = 0;
        for node in batch {
            let Some(count) = node.edge_count else { break };
            let g = nodes.g(node.entry.node);
            let is_kept = |edge: &Successor<T, C>| {
                let known = registry.guess(registry.key(&edge.state, |state| problem.key(state)));
                // A bad cost stays, to become an error. `||` would be a branch that cannot be predicted.
                let may_improve =
                    (g.plus_at_most(edge.label) < known.g) | !edge.label.is_valid_cost();
                may_improve | (known.state != edge.state)
            };
            let own = compact(edges, next..next + count, kept, is_kept);
            next += count;
            kept += own;
            node.edge_count = Some(own);
            node.filtered_at = Some(g);
        }
        self.edges.truncate(kept);
        // An edge that is kept is looked up twice, on two cores, so a filter that keeps most is a loss.
        if kept * 4 > next * 3 {
            self.batches_to_skip = SKIPPED_FILTERS;
        }
    }

    /// Computes h for every edge, if there is the memory.
    pub fn estimate(&mut self, heuristic: &dyn Fn(&T) -> C, memory: &MemoryBudget) {
        if memory
            .reserve(&mut self.estimates, self.edges.len())
            .is_ok()
        {
            let edges = self.edges.waiting().iter().rev();
            self.estimates
                .extend(edges.map(|edge| heuristic(&edge.state)));
        }
    }
}

/// Moves those of the items in `range` that `is_kept` accepts down to `to`, in order and without a
/// branch on its answer. Returns how many they are.
fn compact<I>(
    items: &mut [I],
    range: Range<usize>,
    to: usize,
    is_kept: impl Fn(&I) -> bool,
) -> usize {
    let mut end = to;
    for at in range {
        let is_kept = is_kept(&items[at]);
        items.swap(end, at);
        end += usize::from(is_kept);
    }
    end - to
}
