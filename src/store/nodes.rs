//! The states that a search by cost has found, each with the cheapest way to it so far.

use std::hash::Hash;

use super::Batch;
use super::indexed::{Index, check_positions};
use super::meter::{Meter, bytes};
use super::raw::prefetch;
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
        Self { list: Vec::new(), index: Index::default(), by_rank: None }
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
            (Some(table), Some(rank)) => self.list.iter().for_each(|node| table[rank(&node.state) as usize] = 0),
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
            self.by_rank = rank_count.map(|count| meter.for_ranks(count, count)).transpose()?;
        }
        Ok(())
    }

    #[inline]
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<(), Error> {
        let len = self.list.len() as u64;
        match self.by_rank {
            Some(_) => check_positions(len + more as u64)?,
            None => self.index.reserve(0..len, more, meter)?,
        }
        meter.reserve(&mut self.list, more)
    }

    /// Keeps the candidates that may be new, or cheaper than before at `costs`.
    #[inline]
    pub fn screen(&self, batch: &mut Batch<T>, costs: &[C]) {
        match &self.by_rank {
            Some(table) if !self.list.is_empty() => {
                let mut costs = costs.iter();
                batch.select(|rank, _| {
                    let number = table[rank as usize] as usize;
                    let known = self.list[number.saturating_sub(1)].cost;
                    (number == 0) | costs.next().is_some_and(|&cost| cost < known)
                });
            }
            _ => {
                batch.select(|key, _| {
                    self.index.prefetch(key);
                    true
                });
                if batch.keys.len() > 32 {
                    let likely = batch.keys.iter().filter_map(|&key| self.index.find(key, |_| true));
                    likely.for_each(|position| prefetch(self.list.as_ptr(), position));
                }
            }
        }
    }

    #[inline]
    pub fn position(&self, key: u64, state: &T) -> Option<usize> {
        match &self.by_rank {
            Some(table) => (*table.get(key as usize)? as usize).checked_sub(1),
            None => self.index.find(key, |at| self.list[at].state == *state),
        }
    }

    /// Adds a state that is not there yet. There must be room.
    #[inline]
    pub fn push(&mut self, key: u64, node: Node<T, C>) -> usize {
        let position = self.list.len();
        self.list.push(node);
        match &mut self.by_rank {
            Some(table) => table[key as usize] = position as u32 + 1,
            None => _ = self.index.find_or_add(key, position, |_| false),
        }
        position
    }

    /// The states from a start to `position`.
    pub fn trail(&self, position: usize) -> Vec<T> {
        let nodes = std::iter::successors(self.list.get(position), |node| self.list.get(node.parent as usize));
        let mut trail: Vec<_> = nodes.map(|node| node.state.clone()).collect();
        trail.reverse();
        trail
    }
}
