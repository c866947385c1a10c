//! Tells whether a state is on a depth-first path, in constant time at any depth.
//!
//! Shallow states have a table of their own. With the chained table alone, IDA* on small states takes
//! 14 to 27% more instructions.

use std::hash::Hash;

use super::budget::{MemoryBudget, bytes};
use super::hashing::scatter;
use crate::error::Error;

const SLOTS: usize = 512;
/// The states down to this depth seldom share one of the slots.
const SHALLOW: usize = 128;
const NONE: usize = usize::MAX;

#[derive(Debug)]
pub struct OnPath {
    /// For each slot that a hash picks, the depth of the first shallow state in it. Entries are
    /// checked when read, so backtracking need not undo them.
    firsts: [u8; SLOTS],
    /// The slot of each shallow state.
    slots: [u16; SHALLOW],
    /// The deeper states, in a chained table: each slot's latest, and for each state its slot and
    /// the one before it there.
    latest: Vec<usize>,
    links: Vec<(usize, usize)>,
}

impl Default for OnPath {
    fn default() -> Self {
        Self {
            firsts: [0; SLOTS],
            slots: [0; SHALLOW],
            latest: Vec::new(),
            links: Vec::new(),
        }
    }
}

impl OnPath {
    pub fn bytes(&self) -> u64 {
        bytes(&self.latest) + bytes(&self.links)
    }

    /// Whether `state` is absent from `path`, whose states have all been admitted in order.
    #[inline]
    pub fn admits<T: Eq + Hash>(
        &mut self,
        path: &[T],
        state: &T,
        memory: &MemoryBudget,
    ) -> Result<bool, Error> {
        let shallow = &path[..path.len().min(SHALLOW)];
        let slot = scatter(state, SLOTS);
        // An old entry may lie past the end. A branch on that would be mispredicted.
        let first = usize::from(self.firsts[slot]).min(shallow.len().saturating_sub(1));
        if shallow.is_empty() || usize::from(self.slots[first]) != slot {
            self.firsts[slot] = shallow.len() as u8;
        } else if shallow[first..].contains(state) {
            return Ok(false);
        }
        if let Some(deep) = path.get(SHALLOW..) {
            return self.admits_deep(deep, state, memory);
        }
        self.slots[path.len()] = slot as u16;
        Ok(true)
    }

    #[inline(never)]
    fn admits_deep<T: Eq + Hash>(
        &mut self,
        deep: &[T],
        state: &T,
        memory: &MemoryBudget,
    ) -> Result<bool, Error> {
        for (slot, before) in self.links.drain(deep.len()..).rev() {
            self.latest[slot] = before;
        }
        memory.reserve(&mut self.links, 1)?;
        if self.latest.len() <= deep.len() {
            let slots = 4 * deep.len().max(SHALLOW);
            let missing = slots - self.latest.len();
            memory.reserve_exact(&mut self.latest, missing)?;
            self.latest.clear();
            self.latest.resize(slots, NONE);
            self.links.clear();
            for earlier in deep {
                self.link(scatter(earlier, slots));
            }
        }
        let slot = scatter(state, self.latest.len());
        let mut at = self.latest[slot];
        while at != NONE {
            if deep[at] == *state {
                return Ok(false);
            }
            at = self.links[at].1;
        }
        self.link(slot);
        Ok(true)
    }

    fn link(&mut self, slot: usize) {
        let before = std::mem::replace(&mut self.latest[slot], self.links.len());
        self.links.push((slot, before));
    }
}

#[test]
fn it_agrees_with_going_through_the_path() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut on_path = OnPath::default();
    let mut path = Vec::new();
    for _ in 0..50_000 {
        if random.u16(..400) == 0 {
            path.truncate(random.usize(..=path.len()));
        }
        let state = random.u32(..1500);
        let is_new = !path.contains(&state);
        let is_admitted = on_path.admits(&path, &state, &MemoryBudget::default());
        assert_eq!(is_admitted.unwrap(), is_new);
        path.extend(is_new.then_some(state));
    }
}
