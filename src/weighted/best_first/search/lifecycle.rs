//! How a search begins and ends, and what it shows of itself.

use std::borrow::Cow;
use std::mem::take;

use super::BestFirst;
use crate::error::Error;
use crate::limits::Deadline;
use crate::space::{Cost, Sum};
use crate::store::{Budget, MemoryBudget};
use crate::weighted::best_first::buffers::CostBuffers;
use crate::weighted::best_first::lookahead::Lookahead;
use crate::weighted::best_first::nodes::{Layout, NO_NODE, Nodes};
use crate::weighted::best_first::open_list::Entry;
use crate::weighted::bound::{Bound, check_start_costs};

impl<T: Clone, C: Cost> BestFirst<T, C> {
    #[inline(never)]
    pub fn new() -> Self {
        let CostBuffers { nodes, open, edges } = CostBuffers::default();
        Self {
            nodes,
            open,
            lookahead: Lookahead::default(),
            bound: Bound::default(),
            dominance: None,
            is_seeded: false,
            current: NO_NODE,
            current_g: Sum::zero(),
            is_expanded: true,
            edges,
            room: 0,
            overflowed: Vec::new(),
            highest_priority: C::no_cost(),
            least_h: None,
        }
    }

    /// Exchanges its buffers for others. The search must be restarted next.
    pub fn swap_buffers(&mut self, buffers: &mut CostBuffers<T, C>) {
        std::mem::swap(&mut self.nodes, &mut buffers.nodes);
        std::mem::swap(&mut self.open, &mut buffers.open);
        std::mem::swap(&mut self.edges, &mut buffers.edges);
    }

    pub fn use_lowest_thresholds(&mut self) {
        self.lookahead.use_lowest_thresholds();
    }

    /// Forgets the last search, however it ended, and has `memory` count the buffers that it left.
    #[inline(never)]
    pub fn restart(&mut self, memory: &MemoryBudget) {
        self.clear(None);
        if !memory.admits_leftovers(self.nodes.bytes() + self.open.bytes() + self.edges.bytes()) {
            self.swap_buffers(&mut CostBuffers::default());
        }
    }

    /// Forgets a search that is over. What finds no time before `deadline` is left to the next one.
    /// `rank_of` gives the ranks of a dense search.
    #[inline(never)]
    pub fn finish(&mut self, rank_of: &dyn Fn(&T) -> u64, deadline: &Deadline<'_>) {
        self.clear(Some(rank_of));
        _ = self.nodes.finish_clearing(deadline);
    }

    fn clear(&mut self, rank_of: Option<&dyn Fn(&T) -> u64>) {
        self.is_seeded = false;
        self.nodes.clear(rank_of);
        self.open.clear();
        self.lookahead.clear();
        self.edges.clear();
        self.dominance = None;
        self.current = NO_NODE;
        self.current_g = Sum::zero();
        self.is_expanded = true;
        self.room = 0;
        self.overflowed = Vec::new();
        self.highest_priority = C::no_cost();
        self.least_h = None;
    }

    pub fn is_seeded(&self) -> bool {
        self.is_seeded
    }

    /// Gives a restarted search its starts, each with its cost on top of `g`. After a limit this can
    /// be called again.
    #[inline(never)]
    pub fn seed(
        &mut self,
        g: Sum<C>,
        starts: &mut dyn Iterator<Item = (T, C)>,
        layout: Layout,
        bound: Bound<C>,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        bound.check()?;
        self.bound = bound;
        self.dominance = layout.prunes_dominated.then(Box::default);
        self.current_g = g;
        self.nodes.begin(layout, budget)?;
        self.open.begin(budget.memory)?;
        let mut edges = self.edges.writer(budget.memory);
        for (start, cost) in starts {
            edges.push(Cow::Owned(start), cost, 0);
        }
        edges.finish(Ok(()))?;
        self.is_seeded = true;
        Ok(())
    }

    /// Like `seed`, unless that has been done. Starts past the end of `costs` cost nothing.
    #[inline(never)]
    pub fn seed_once(
        &mut self,
        starts: &[T],
        costs: &[C],
        layout: Layout,
        bound: Bound<C>,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        if self.is_seeded {
            return Ok(());
        }
        check_start_costs(costs)?;
        let costs = costs.iter().copied().chain(std::iter::repeat(C::no_cost()));
        let mut starts = starts.iter().cloned().zip(costs);
        self.seed(Sum::zero(), &mut starts, layout, bound, budget)
    }

    /// Empties the open list, for `requeue` to fill it in another order. No edge may be left.
    pub fn clear_open_list(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        self.lookahead.free(memory);
        self.open.clear();
        self.room = 0;
        self.open.begin(memory)
    }

    /// Opens `node` and queues it, unless the bound rules its f and h out.
    pub fn requeue(
        &mut self,
        node: u32,
        priority: C,
        f: C,
        h: C,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        self.open.reserve(1, memory)?;
        self.open.reserve_if_infinite(priority, memory)?;
        self.nodes.reopen(node);
        if !self.bound.excludes_f(f, h) {
            self.open.push(Entry { priority, node }, self.nodes.g(node));
        }
        Ok(())
    }

    pub fn open_len(&self) -> usize {
        self.open.len()
    }

    pub fn nodes(&self) -> &Nodes<T, C> {
        &self.nodes
    }

    /// The search must be restarted next.
    pub fn take_nodes(&mut self) -> Nodes<T, C> {
        take(&mut self.nodes)
    }

    /// Under A*'s priorities and an admissible heuristic, no goal costs less than this.
    pub fn highest_priority(&self) -> C {
        self.highest_priority
    }

    /// The node with the least h, or with no heuristic the newest.
    pub fn most_promising(&self) -> Option<u32> {
        let newest = self.nodes.len().checked_sub(1);
        self.least_h.map(|(_, node)| node).or(newest)
    }
}
