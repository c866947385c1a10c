//! Where a best-first search stands, apart from its nodes and its queue.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::best_first::{Pace, Team};
use super::reach::Reach;
use crate::error::Error;
use crate::space::{Cost, Weighted, add_estimate};
use crate::store::MemoryBudget;
use crate::store::nodes::{NO_PARENT, Node};
use crate::store::queue::{Entry, Queue};

/// What one move and its estimate can be off by, as floats.
pub const ROUNDINGS_A_MOVE: u16 = 8;
const MOST_UNQUEUED: usize = 16;

#[derive(Debug)]
pub struct Course<C> {
    /// The node whose turn it is.
    pub source: Source<C>,
    /// That node, if its moves are yet to be listed.
    pub unlisted: Option<u32>,
    pub unqueued: Unqueued,
    /// The highest priority that has had its turn.
    pub lower_bound: C,
    /// The least estimate so far, and whose it is.
    pub most_promising: Option<(C, u32)>,
    /// Whether a priority has fallen along a move, by more than rounding explains.
    pub is_inconsistent: bool,
    /// It belongs to the query, and so outlasts a search.
    pub reach: Reach<C>,
    counts: Counts,
}

#[derive(Clone, Copy, Debug)]
pub struct Source<C> {
    pub node: u32,
    pub cost: C,
    priority: C,
}

/// What a search has done, as far as that decides its rounds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    /// The nodes that have had their turn: in all, since the priority last rose, and not as the
    /// next step of a dive.
    pub turns: u64,
    pub ties: u64,
    pub dead_ends: u64,
    /// How often the priority has risen.
    pub rises: u64,
    pub queued: usize,
}

/// Nodes that a sprint has stored, and that wait for their estimates. The heuristic is not called
/// while a space lists its moves, since the two may share a lock or a `RefCell`.
#[derive(Debug, Default)]
pub struct Unqueued {
    nodes: [u32; MOST_UNQUEUED],
    waiting: Range<usize>,
}

impl Unqueued {
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.waiting.end < MOST_UNQUEUED
    }

    #[inline(always)]
    pub fn push(&mut self, node: u32) {
        self.nodes[self.waiting.end % MOST_UNQUEUED] = node;
        self.waiting.end += 1;
    }
}

impl<C: Cost> Default for Course<C> {
    #[inline]
    fn default() -> Self {
        Self {
            // What the starts come from.
            source: Source {
                node: NO_PARENT,
                cost: C::no_cost(),
                priority: C::no_cost(),
            },
            unlisted: None,
            unqueued: Unqueued::default(),
            lower_bound: C::no_cost(),
            most_promising: None,
            is_inconsistent: false,
            reach: Reach::default(),
            counts: Counts::default(),
        }
    }
}

impl<C: Cost> Course<C> {
    #[inline]
    pub fn restart(&mut self) {
        *self = Self {
            reach: self.reach,
            ..Self::default()
        };
    }

    #[inline(always)]
    pub fn plan<S: Weighted, H, D>(&mut self, team: &impl Team<S, H, D>, queued: usize) -> Pace {
        self.counts.queued = queued;
        team.plan(&self.counts)
    }

    /// The moves from now on are those of `node`, which `entry` stands for.
    #[inline(always)]
    pub fn begin_turn<T>(&mut self, entry: Entry<C>, node: &Node<T, C>, is_counted: bool) {
        let has_risen = entry.priority > self.lower_bound;
        if is_counted {
            let is_dive = entry.priority <= self.source.priority && node.parent == self.source.node;
            let counts = &mut self.counts;
            counts.turns += 1;
            counts.dead_ends += u64::from(!is_dive);
            // A branch on this would often be mispredicted.
            counts.ties = select_unpredictable(has_risen, 0, counts.ties + 1);
            counts.rises += u64::from(has_risen);
        }
        self.lower_bound = select_unpredictable(has_risen, entry.priority, self.lower_bound);
        self.source = Source {
            node: entry.node,
            cost: node.cost,
            priority: entry.priority,
        };
    }

    /// The priority of a successor of the source.
    #[inline(always)]
    pub fn priority(&mut self, cost: C, estimate: C) -> Result<C, Error> {
        let priority = add_estimate(cost, estimate)?;
        if C::IS_ROUNDED {
            // Roundings add up along a path, so it is each move that is tested, and not the gain.
            self.is_inconsistent |= self.source.priority.exceeds(priority, ROUNDINGS_A_MOVE);
        }
        Ok(priority)
    }

    /// Queues a node of this `cost`, unless the bound rules it out. There must be room.
    #[inline(always)]
    pub fn enqueue(&mut self, entry: Entry<C>, cost: C, estimate: C, queue: &mut Queue<C>) {
        if !self.reach.rules_out(entry.priority, estimate) {
            queue.push(entry, cost);
        }
        self.note_estimate(estimate, entry.node);
    }

    #[inline(always)]
    fn note_estimate(&mut self, estimate: C, node: u32) {
        let (least, holder) = self.most_promising.unwrap_or((estimate, node));
        let best = select_unpredictable(estimate <= least, (estimate, node), (least, holder));
        self.most_promising = Some(best);
    }

    /// There must be room in `queue`. After an error the rest still wait.
    #[inline(always)]
    pub fn queue_unqueued<'a, T: 'a>(
        &mut self,
        get: impl Fn(u32) -> &'a Node<T, C>,
        mut heuristic: impl FnMut(&T) -> C,
        queue: &mut Queue<C>,
        memory: &MemoryBudget,
    ) -> Result<(), Error>
    where
        C: 'a,
    {
        for at in self.unqueued.waiting.clone() {
            self.unqueued.waiting.start = at;
            let node = self.unqueued.nodes[at % MOST_UNQUEUED];
            let Node { state, cost, .. } = get(node);
            let estimate = heuristic(state);
            let priority = self.priority(*cost, estimate)?;
            if priority.is_hopeless_cost() {
                queue.reserve_hopeless(memory)?;
            }
            self.enqueue(Entry { priority, node }, *cost, estimate, queue);
        }
        self.unqueued.waiting = 0..0;
        Ok(())
    }
}
