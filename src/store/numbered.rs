//! A list of states that can be looked up, as finished tables need.

use std::hash::{BuildHasher, Hash};

use super::indexed::Index;
use super::{Meter, hash_key};
use crate::Error;

#[derive(Debug)]
pub struct Numbered<T, H> {
    pub states: Vec<T>,
    index: Index,
    hasher: H,
}

impl<T: Eq + Hash, H: BuildHasher> Numbered<T, H> {
    /// Takes `states`, which are distinct, unless it fails.
    pub fn new(states: &mut Vec<T>, hasher: H, meter: &Meter) -> Result<Self, Error> {
        let mut index = Index::default();
        index.reserve((states, 0), 0, |state| hash_key(&hasher, state), meter)?;
        Ok(Self {
            states: std::mem::take(states),
            index,
            hasher,
        })
    }

    #[inline]
    pub fn position(&self, state: &T) -> Option<usize> {
        self.index
            .probe(hash_key(&self.hasher, state), |at| {
                self.states[at] == *state
            })
            .ok()
    }
}
