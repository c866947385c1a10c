//! Linked lists of node numbers, found by a hash. Dominance keeps the Pareto front of each key in one.

use std::borrow::Borrow;

use super::budget::Budget;
use super::index::Vacancy;
use super::registry::{Keys, Registry, Slot};
use super::sizing::Demand;
use crate::error::Error;

/// Ends a list.
const END: u32 = u32::MAX;

#[derive(Debug)]
struct Front {
    hash: u64,
    first: u32,
}

impl Borrow<u64> for Front {
    fn borrow(&self) -> &u64 {
        &self.hash
    }
}

/// Where the front of a key is, or would go.
#[derive(Clone, Copy, Debug)]
pub enum FrontSlot {
    Occupied(u32),
    Vacant(Vacancy, u64),
}

#[derive(Debug, Default)]
pub struct Fronts {
    registry: Registry<Front>,
    /// For each node, the next one of its front.
    next: Vec<u32>,
}

impl Fronts {
    /// Makes room for `more` nodes, each of which may have a new key.
    pub fn make_room(&mut self, more: usize, budget: Budget<'_>) -> Result<(), Error> {
        if self.next.is_empty() {
            self.registry.begin(Keys::Hashes, budget)?;
        }
        let demand = Demand { more, width: more };
        self.registry
            .make_room(demand, &|&hash: &u64| hash, budget)?;
        budget.memory.reserve(&mut self.next, more)
    }

    /// `has_key` says whether a node has the key of this `hash`. There must be room.
    #[inline]
    pub fn lookup(
        &mut self,
        mut hash: u64,
        has_key: impl Fn(u32) -> bool,
    ) -> Result<FrontSlot, Error> {
        loop {
            match self.registry.lookup(hash, &hash)? {
                (Slot::Vacant(vacancy), _) => return Ok(FrontSlot::Vacant(vacancy, hash)),
                (Slot::Occupied(front), Some(&Front { first, .. })) if has_key(first) => {
                    return Ok(FrontSlot::Occupied(front));
                }
                // Another key has the same hash, so this one goes by the next.
                (Slot::Occupied(_), _) => hash = hash.wrapping_add(1),
            }
        }
    }

    /// The nodes of a front, newest first.
    #[inline]
    pub fn nodes(&self, slot: FrontSlot) -> impl Iterator<Item = u32> {
        let first = match slot {
            FrontSlot::Occupied(front) => Some(self.registry.records()[front as usize].first),
            FrontSlot::Vacant(..) => None,
        };
        std::iter::successors(first, |&node| {
            Some(self.next[node as usize]).filter(|&next| next != END)
        })
    }

    /// Puts `node` on the front that `lookup` has just given, and takes those off that it `replaces`.
    #[inline]
    pub fn insert(&mut self, slot: FrontSlot, node: u32, mut replaces: impl FnMut(u32) -> bool) {
        if node as usize >= self.next.len() {
            self.next.resize(node as usize + 1, END);
        }
        let mut old = match slot {
            FrontSlot::Occupied(front) => {
                std::mem::replace(&mut self.registry.records_mut()[front as usize].first, node)
            }
            FrontSlot::Vacant(vacancy, hash) => {
                self.registry.insert(vacancy, Front { hash, first: node });
                END
            }
        };
        // The node may be in the list already, so its own link is written last.
        let (mut second, mut last) = (END, END);
        while old != END {
            let next = self.next[old as usize];
            if old != node && !replaces(old) {
                *self.next.get_mut(last as usize).unwrap_or(&mut second) = old;
                last = old;
            }
            old = next;
        }
        *self.next.get_mut(last as usize).unwrap_or(&mut second) = END;
        self.next[node as usize] = second;
    }
}
