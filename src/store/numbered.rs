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
        index.reserve(0..0, states.len(), meter)?;
        let mut keys = [0; 64];
        for (first, chunk) in (0..).step_by(keys.len()).zip(states.chunks(keys.len())) {
            for (key, state) in keys.iter_mut().zip(chunk) {
                *key = hash_key(&hasher, state);
                index.prefetch(*key);
            }
            for (position, &key) in (first..).zip(&keys[..chunk.len()]) {
                index.find_or_add(key, position, |_| false);
            }
        }
        Ok(Self { states: std::mem::take(states), index, hasher })
    }

    #[inline]
    pub fn position(&self, state: &T) -> Option<usize> {
        self.index.find(hash_key(&self.hasher, state), |at| self.states[at] == *state)
    }
}
