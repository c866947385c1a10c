//! Expands a batch of open nodes before they are closed: on one thread so that cache misses overlap,
//! and on a pool in parallel.
//!
//! The nodes are still closed, and their edges relaxed, one at a time in the order of priority. So the
//! lookahead changes no cost.

use std::hash::Hash;

use super::chunk::{BatchNode, Chunk};
use super::context::{Context, SharedBatch};
use super::nodes::Nodes;
use super::open_list::{Entry, OpenList};
use super::problem::Edges;
use super::schedule::{BatchPlan, BatchThresholds, History};
use crate::error::{Error, ErrorKind};
use crate::search::monitor::Monitor;
use crate::space::Cost;
use crate::store::MemoryBudget;

const LARGEST_CHUNK: usize = 64;
const CHUNKS_A_WORKER: usize = 8;

#[derive(Debug)]
pub struct Lookahead<T, C> {
    thresholds: BatchThresholds,
    history: History<C>,
    /// With fewer open nodes than this, it is idle. It is 0 while a batch is left, and at the start.
    least_open: usize,
    /// The batch in the order of priority, and the first of its nodes that is left.
    batch: Vec<BatchNode<C>>,
    next: usize,
    chunks: Vec<Chunk<T, C>>,
    /// A power of two, which spares each node a division.
    chunk_size: usize,
    /// The h of each edge that the last `pop` has given, last first, if workers have computed them.
    estimates: Vec<C>,
    has_given_edges: bool,
}

impl<T, C> Default for Lookahead<T, C> {
    fn default() -> Self {
        Self {
            thresholds: BatchThresholds::DEFAULT,
            history: History::default(),
            least_open: 0,
            batch: Vec::new(),
            next: 0,
            chunks: Vec::new(),
            chunk_size: 1,
            estimates: Vec::new(),
            has_given_edges: false,
        }
    }
}

impl<T, C: Cost> Lookahead<T, C> {
    pub fn use_lowest_thresholds(&mut self) {
        self.thresholds = BatchThresholds::LOWEST;
    }

    pub fn clear(&mut self) {
        let thresholds = self.thresholds;
        *self = Self {
            thresholds,
            ..Self::default()
        };
    }

    /// Like `clear`, in the midst of a search.
    pub fn free(&mut self, memory: &MemoryBudget) {
        for chunk in &mut self.chunks {
            chunk.free(memory);
        }
        memory.free(&mut self.chunks);
        memory.free(&mut self.batch);
        memory.free(&mut self.estimates);
        self.clear();
    }

    /// Whether a search with so many `open` nodes can pop its open list directly.
    #[inline]
    pub fn is_idle(&self, open: usize) -> bool {
        open < self.least_open
    }

    /// Whether the last `pop` has given its node's edges too.
    #[inline]
    pub fn has_given_edges(&self) -> bool {
        self.has_given_edges
    }

    /// The h of the first of the `edges_left`, if a worker has computed it.
    #[inline]
    pub fn h(&self, edges_left: usize) -> Option<C> {
        self.estimates.get(edges_left - 1).copied()
    }

    /// Returns `error`, unless it is the memory limit and freeing the edges of the batch makes room:
    /// those must not crowd out the search itself. Their nodes are expanded again when they are closed.
    #[cold]
    pub fn free_at_memory_limit(
        &mut self,
        error: Error,
        monitor: &mut Monitor<'_>,
    ) -> Result<(), Error> {
        if error.kind() != ErrorKind::MemoryLimit {
            return Err(error);
        }
        for node in &mut self.batch {
            if node.edge_count.take().is_some_and(|count| count > 0) {
                monitor.repeat.request();
            }
        }
        let memory = monitor.memory;
        if memory.has_lost_successors() {
            monitor.repeat.request();
        }
        let freed: u64 = self.chunks.iter_mut().map(|chunk| chunk.free(memory)).sum();
        if freed > 0 { Ok(()) } else { Err(error) }
    }
}

impl<T: Clone + Eq + Hash, C: Cost> Lookahead<T, C> {
    /// The best entry of the open list and the batch together. If its node has been expanded, its
    /// edges go to the empty buffer `edges`. With `filters`, those may lack some that improve nothing.
    #[inline(never)]
    pub fn pop(
        &mut self,
        open: &mut OpenList<C>,
        nodes: &Nodes<T, C>,
        edges: &mut Edges<T, C>,
        filters: bool,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<Option<Entry<C>>, Error> {
        self.has_given_edges = false;
        self.estimates.clear();
        let has_workers = context.workers.is_some();
        if self.next == self.batch.len() {
            let Some(plan) = self.history.plan(&self.thresholds, open.len(), has_workers) else {
                self.least_open = self.thresholds.least_open(has_workers);
                return Ok(open.pop().inspect(|&entry| self.record(entry, nodes)));
            };
            self.take_batch(plan, open, nodes, context)?;
            self.expand_batch(plan, nodes, filters, context)?;
        }
        let entry = match self.batch.get(self.next) {
            Some(first)
                if open
                    .least()
                    .is_none_or(|least| first.entry.priority <= least) =>
            {
                Some(self.take_first(nodes, edges, context)?)
            }
            _ => open.pop(),
        };
        Ok(entry.inspect(|&entry| self.record(entry, nodes)))
    }

    fn record(&mut self, Entry { priority, node }: Entry<C>, nodes: &Nodes<T, C>) {
        if !nodes.is_closed(node) {
            self.history.record(node, nodes.parent(node), priority);
        }
    }

    fn take_batch(
        &mut self,
        plan: BatchPlan,
        open: &mut OpenList<C>,
        nodes: &Nodes<T, C>,
        context: &Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        let memory = context.monitor.memory;
        self.least_open = 0;
        self.batch.clear();
        self.next = 0;
        let chunk_size = match context.workers.filter(|_| plan.is_shared) {
            Some(workers) => {
                (plan.size / (workers.count() * CHUNKS_A_WORKER)).clamp(1, LARGEST_CHUNK)
            }
            None => plan.size,
        };
        self.chunk_size = chunk_size.next_power_of_two();
        // All room is made first, since a batch that a limit cut short would change the order of ties.
        memory.reserve(&mut self.batch, plan.size)?;
        while self.chunks.len() * self.chunk_size < plan.size {
            memory.push(&mut self.chunks, Chunk::default())?;
        }

        let first = open.least();
        for _ in 0..plan.size {
            let least = open.least();
            if least.is_none() || plan.only_ties && least != first {
                break;
            }
            if let Some(entry) = open.pop().filter(|entry| !nodes.is_closed(entry.node)) {
                self.batch.push(BatchNode {
                    entry,
                    edge_count: None,
                    filtered_at: None,
                });
            }
        }
        Ok(())
    }

    fn expand_batch(
        &mut self,
        plan: BatchPlan,
        nodes: &Nodes<T, C>,
        filters: bool,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        let budget = context.monitor.budget();
        // The nodes past the limit stay in the batch, and are expanded when they are closed.
        let allowed = context.monitor.expansions_left.min(self.batch.len() as u64);
        let batch = &mut self.batch[..allowed as usize];
        // Rounding can give one node two entries among A*'s ties, and it would be expanded twice.
        let ties_are_distinct = !C::IS_ROUNDED || context.heuristic.is_none();
        if let Some(workers) = context.workers.filter(|_| plan.is_shared) {
            workers.expand(SharedBatch {
                batch,
                chunks: &mut self.chunks,
                chunk_size: self.chunk_size,
                nodes,
                filters,
                budget,
            })?;
        } else if ties_are_distinct {
            self.chunks[0].expand(batch, nodes, filters, context.problem, budget);
        }
        let expanded = self.batch.iter().filter(|node| node.edge_count.is_some());
        context.monitor.count_expanded(expanded.count() as u64);
        // Workers expand nodes whose g may yet fall, and those are expanded again.
        if budget.memory.has_lost_successors() || plan.is_shared && nodes.has_edges() {
            context.monitor.repeat.request();
        }
        Ok(())
    }

    /// Takes the first node of the batch that is left.
    fn take_first(
        &mut self,
        nodes: &Nodes<T, C>,
        edges: &mut Edges<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<Entry<C>, Error> {
        let memory = context.monitor.memory;
        let BatchNode {
            entry,
            edge_count,
            filtered_at,
        } = self.batch[self.next];
        let chunk = &mut self.chunks[self.next >> self.chunk_size.ilog2()];
        let place = self.next & (self.chunk_size - 1);
        if place == 0 {
            chunk.prefetch(nodes, context.problem, memory);
        }
        if let Some(count) = edge_count {
            chunk.give(count, edges, &mut self.estimates, memory)?;
            // If g has fallen since, the filter may have dropped an edge that is useful now.
            let is_complete = filtered_at.is_none_or(|g| g == nodes.g(entry.node));
            self.has_given_edges = is_complete && !nodes.is_closed(entry.node);
            if !self.has_given_edges {
                edges.clear();
                self.estimates.clear();
                if nodes.parent(entry.node).is_some() {
                    context.monitor.repeat.request();
                }
            }
        }
        self.next += 1;
        if place + 1 == self.chunk_size || self.next == self.batch.len() {
            chunk.finish(memory);
        }
        Ok(entry)
    }
}
