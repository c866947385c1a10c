//! A store of nodes while a fused loop works on it.

use std::hash::{BuildHasher, Hash};

use super::hashing::Hashing;
use super::index::is_at;
use super::index::{IndexWriter, Vacancy};
use super::node::Node;
use super::strides::Strides;

/// How a state's key is made.
pub trait Keys<T> {
    const ARE_RANKS: bool = false;

    fn key_of(&self, state: &T) -> u64;
}

impl<T: Hash> Keys<T> for Strides {
    #[inline(always)]
    fn key_of(&self, state: &T) -> u64 {
        self.key(state)
    }
}

impl<T: Hash, H: BuildHasher> Keys<T> for &Hashing<H> {
    #[inline(always)]
    fn key_of(&self, state: &T) -> u64 {
        self.key(state)
    }
}

#[derive(Debug)]
pub struct ByRank<F>(pub F);

impl<T, F: Fn(&T) -> u64> Keys<T> for ByRank<F> {
    const ARE_RANKS: bool = true;

    #[inline(always)]
    fn key_of(&self, state: &T) -> u64 {
        (self.0)(state)
    }
}

/// Where a store has a state.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Known(u32),
    Vacant(Vacancy),
    /// Its rank is out of range.
    Nowhere,
}

/// Its tables are slices, so that the loop need not look where they are after each write.
#[derive(Debug)]
pub struct NodeWriter<'a, T, C, K> {
    pub(super) keys: K,
    pub(super) list: &'a mut Vec<Node<T, C>>,
    pub(super) index: IndexWriter<'a>,
    pub(super) by_rank: &'a mut [u32],
    pub(super) closed: &'a mut [u64],
    pub(super) steps: &'a mut Vec<C>,
}

impl<T: Eq, C, K: Keys<T>> NodeWriter<'_, T, C, K> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    #[inline(always)]
    pub fn get(&self, node: u32) -> &Node<T, C> {
        &self.list[node as usize]
    }

    #[inline(always)]
    pub fn is_closed(&self, node: u32) -> bool {
        self.closed[node as usize / 64] >> (node % 64) & 1 != 0
    }

    /// Says whether the node was open.
    #[inline(always)]
    pub fn close(&mut self, node: u32) -> bool {
        let word = &mut self.closed[node as usize / 64];
        let bit = 1 << (node % 64);
        let was_open = *word & bit == 0;
        *word |= bit;
        was_open
    }

    #[inline(always)]
    pub fn find(&mut self, state: &T) -> Place {
        let key = self.keys.key_of(state);
        if K::ARE_RANKS {
            let slot = usize::try_from(key).unwrap_or(usize::MAX);
            return match self.by_rank.get(slot) {
                Some(&number @ 1..) => Place::Known(number - 1),
                Some(0) => Place::Vacant(Vacancy { slot, tag: 0 }),
                None => Place::Nowhere,
            };
        }
        let list = &self.list[..];
        match self.index.probe(key, |at| is_at(list, at, state)) {
            Ok(node) => Place::Known(node as u32),
            Err(vacancy) => Place::Vacant(vacancy),
        }
    }

    /// Adds an open node. There must be room. `step` is given if the search keeps those.
    #[inline(always)]
    pub fn push(&mut self, vacancy: Vacancy, node: Node<T, C>, step: Option<C>) -> u32 {
        let position = self.list.len();
        self.list.push(node);
        if let Some(step) = step {
            self.steps.push(step);
        }
        if K::ARE_RANKS {
            self.by_rank[vacancy.slot] = position as u32 + 1;
        } else {
            self.index.fill(vacancy, position);
        }
        position as u32
    }

    /// Gives an open node a cheaper way.
    #[inline(always)]
    pub fn improve(&mut self, at: u32, node: Node<T, C>, step: Option<C>) {
        self.list[at as usize] = node;
        if let Some(step) = step {
            self.steps[at as usize] = step;
        }
    }
}
