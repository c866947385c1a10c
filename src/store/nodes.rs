//! The states that a search by cost has found, each with the cheapest way to it so far.

use std::hash::{BuildHasher, Hash};

use super::hash_key;
use super::indexed::{Index, check_positions};
use super::meter::{Meter, bytes};
use crate::{Cost, Error};

/// The parent of a start.
pub const NO_PARENT: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Node<T, C> {
    pub state: T,
    pub cost: C,
    pub parent: u32,
}

#[derive(Debug)]
pub struct Nodes<T, C> {
    pub list: Vec<Node<T, C>>,
    index: Index,
    /// In place of the index if the search is dense: each rank's position plus one, or 0.
    by_rank: Option<Vec<u32>>,
}

impl<T, C> Default for Nodes<T, C> {
    fn default() -> Self {
        Self {
            list: Vec::new(),
            index: Index::default(),
            by_rank: None,
        }
    }
}

impl<T: Clone + Eq + Hash, C: Cost> Nodes<T, C> {
    pub fn bytes(&self) -> u64 {
        bytes(&self.list) + self.index.bytes() + self.by_rank.as_ref().map_or(0, bytes)
    }

    /// Forgets every state, and keeps the buffers. A dense table is kept only with `rank` to wipe it.
    pub fn clear(&mut self, rank: Option<impl Fn(&T) -> u64>) {
        match (&mut self.by_rank, rank) {
            (Some(table), Some(_)) if table.len() / 16 < self.list.len() => table.fill(0),
            (Some(table), Some(rank)) => self
                .list
                .iter()
                .for_each(|node| table[rank(&node.state) as usize] = 0),
            _ if !self.list.is_empty() => self.by_rank = None,
            _ => {}
        }
        self.list.clear();
        self.index.clear();
    }

    /// Readies a cleared store: dense if there is a `rank_count`, and hashed otherwise.
    pub fn begin(&mut self, rank_count: Option<u64>, meter: &Meter) -> Result<(), Error> {
        if self.by_rank.as_ref().map(|table| table.len() as u64) != rank_count {
            meter.free(&mut self.by_rank.take().unwrap_or_default());
            self.by_rank = rank_count
                .map(|count| meter.for_ranks(count, count))
                .transpose()?;
        }
        Ok(())
    }

    #[inline]
    pub fn reserve(
        &mut self,
        more: usize,
        hasher: &impl BuildHasher,
        meter: &Meter,
    ) -> Result<(), Error> {
        match self.by_rank {
            Some(_) => check_positions(self.list.len() + more)?,
            None => self.index.reserve(
                (&self.list, 0),
                more,
                |node| hash_key(hasher, &node.state),
                meter,
            )?,
        }
        meter.reserve(&mut self.list, more)
    }

    /// For a dense store, a quick test that a rank is known at this cost or less.
    #[inline(always)]
    pub fn beats(&self) -> impl Fn(u64, C) -> bool {
        let (table, list) = (self.by_rank.as_deref().unwrap_or_default(), &self.list[..]);
        move |rank, cost| {
            let position = table
                .get(rank as usize)
                .map_or(0, |&number| number as usize)
                .wrapping_sub(1);
            list.get(position).is_some_and(|known| known.cost <= cost)
        }
    }

    #[inline]
    pub fn prefetch(&self, keys: &[u64]) {
        if self.by_rank.is_none() {
            self.index.prefetch_all(keys, &self.list, 0);
        }
    }

    /// The position of `state`, or else the slot for [`push`](Nodes::push).
    #[inline(always)]
    pub fn find(&self, key: u64, state: &T) -> Result<usize, usize> {
        match &self.by_rank {
            Some(table) => table
                .get(key as usize)
                .and_then(|&number| (number as usize).checked_sub(1))
                .ok_or(key as usize),
            None => self.index.probe(key, |at| self.list[at].state == *state),
        }
    }

    /// Adds a state for which `find` has just given `slot`. There must be room.
    #[inline(always)]
    pub fn push(&mut self, slot: usize, key: u64, node: Node<T, C>) -> usize {
        let position = self.list.len();
        self.list.push(node);
        match &mut self.by_rank {
            Some(table) => table[slot] = position as u32 + 1,
            None => self.index.fill(slot, key, position),
        }
        position
    }

    /// The states from a start to `position`.
    pub fn trail(&self, position: usize) -> Vec<T> {
        let nodes = std::iter::successors(self.list.get(position), |node| {
            self.list.get(node.parent as usize)
        });
        let mut trail: Vec<_> = nodes.map(|node| node.state.clone()).collect();
        trail.reverse();
        trail
    }
}
