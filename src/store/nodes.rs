//! The states that a search by cost has found, each with the cheapest way to it so far.

use std::hash::{BuildHasher, Hash};

use super::budget::{Budget, MemoryBudget, bytes};
use super::hashing::Hashing;
use super::index::Vacancy;
pub use super::node::Node;
use super::relaxing::NodeWriter;
use super::sizing::Demand;
use super::states::Store;
use crate::error::Error;
use crate::limits::Deadline;
use crate::path::room_for_path;

/// Room is made for up to this many at once.
const AMPLE_ROOM: usize = 128;
/// The parent of a start.
pub const NO_PARENT: u32 = u32::MAX;

#[derive(Debug)]
pub struct Nodes<T, C> {
    store: Store<T, Node<T, C>>,
    /// A bit for each node that has had its turn at its present cost.
    closed: Vec<u64>,
    /// The cost of each node's last move, if the search keeps those.
    steps: Vec<C>,
    keeps_steps: bool,
}

impl<T, C> Default for Nodes<T, C> {
    #[inline]
    fn default() -> Self {
        Self {
            store: Store::default(),
            closed: Vec::new(),
            steps: Vec::new(),
            keeps_steps: false,
        }
    }
}

impl<T, C> Nodes<T, C> {
    #[inline(always)]
    pub fn store(&self) -> &Store<T, Node<T, C>> {
        &self.store
    }

    #[inline(always)]
    pub fn list(&self) -> &[Node<T, C>] {
        self.store.items()
    }

    #[inline(always)]
    pub fn get(&self, node: u32) -> &Node<T, C> {
        &self.list()[node as usize]
    }

    #[inline(always)]
    pub fn is_closed(&self, node: u32) -> bool {
        self.closed[node as usize / 64] >> (node % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn close(&mut self, node: u32) {
        self.closed[node as usize / 64] |= 1 << (node % 64);
    }

    #[inline(always)]
    pub fn reopen(&mut self, node: u32) {
        self.closed[node as usize / 64] &= !(1 << (node % 64));
    }

    pub fn closed_count(&self) -> usize {
        let words = self.closed.iter();
        words.map(|word| word.count_ones() as usize).sum()
    }

    /// `node`, its parent, and so on to a start.
    pub fn ancestors(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        let parent =
            |&node: &u32| Some(self.get(node).parent).filter(|&parent| parent != NO_PARENT);
        std::iter::successors(Some(node).filter(|&node| node != NO_PARENT), parent)
    }
}

impl<T: Clone + Eq + Hash, C: Copy> Nodes<T, C> {
    #[inline]
    pub fn bytes(&self) -> u64 {
        self.store.bytes() + bytes(&self.closed) + bytes(&self.steps)
    }

    /// See [`Store::clear`].
    #[inline]
    pub fn clear(&mut self, rank: Option<&dyn Fn(&T) -> u64>) {
        self.store.clear(rank);
        self.closed.clear();
        self.steps.clear();
    }

    /// See [`Store::finish_clearing`].
    #[inline]
    pub fn finish_clearing(&mut self, deadline: &Deadline<'_>) -> Result<(), Error> {
        self.store.finish_clearing(deadline)
    }

    /// See [`Store::begin`].
    #[inline]
    pub fn begin(
        &mut self,
        rank_count: Option<u64>,
        keeps_steps: bool,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        self.keeps_steps = keeps_steps;
        self.store.begin(rank_count, memory)
    }

    /// Returns for how many there is room, which is at least what was demanded.
    pub fn make_room(
        &mut self,
        demand: Demand,
        hashing: &Hashing<impl BuildHasher>,
        budget: Budget<'_>,
    ) -> Result<usize, Error> {
        self.store.make_room(demand, hashing, budget)?;
        let room = self.store.room().min(AMPLE_ROOM).max(demand.more);
        let missing = (self.store.len() + room)
            .div_ceil(64)
            .saturating_sub(self.closed.len());
        budget.memory.reserve(&mut self.closed, missing)?;
        self.closed.resize(self.closed.len() + missing, 0);
        if self.keeps_steps {
            budget.memory.reserve(&mut self.steps, room)?;
        }
        Ok(room)
    }

    /// There must be room for all that it is given. `keys` must be those of the store.
    #[inline(always)]
    pub fn writer<K>(&mut self, keys: K) -> NodeWriter<'_, T, C, K> {
        NodeWriter {
            keys,
            list: &mut self.store.list,
            index: self.store.index.writer(),
            by_rank: &mut self.store.by_rank,
            closed: &mut self.closed,
            steps: &mut self.steps,
        }
    }

    /// The node of `state`, or else the place for [`push`](Nodes::push).
    #[inline(always)]
    pub fn probe(&mut self, key: u64, state: &T) -> Result<u32, Vacancy> {
        self.store.probe(key, state).map(|node| node as u32)
    }

    /// Adds an open node. There must be room.
    #[inline(always)]
    pub fn push(&mut self, vacancy: Vacancy, node: Node<T, C>, step: C) -> u32 {
        if self.keeps_steps {
            self.steps.push(step);
        }
        self.store.push(vacancy, node) as u32
    }

    /// Gives a node a cheaper way, and opens it. Returns its old state, which is equal to the new.
    #[inline(always)]
    pub fn improve(&mut self, at: u32, node: Node<T, C>, step: C) -> T {
        if self.keeps_steps {
            self.steps[at as usize] = step;
        }
        self.reopen(at);
        std::mem::replace(&mut self.store.items_mut()[at as usize], node).state
    }

    /// The states from a start to `node`.
    #[inline]
    pub fn trail(&self, node: u32) -> Result<Vec<T>, Error> {
        let mut trail = room_for_path(self.ancestors(node).count())?;
        trail.extend(self.ancestors(node).map(|at| self.get(at).state.clone()));
        trail.reverse();
        Ok(trail)
    }

    /// The costs of the moves from a start to `node`, last first, if the search has kept those.
    #[inline]
    pub fn steps_back(&self, node: u32) -> Option<impl Iterator<Item = C>> {
        let moved = self
            .ancestors(node)
            .filter(|&at| self.get(at).parent != NO_PARENT);
        self.keeps_steps
            .then(|| moved.map(|at| self.steps[at as usize]))
    }
}
