//! The codes that one worker owns, by layer.

use std::hash::RandomState;

use crate::error::Error;
use crate::space::Code;
use crate::store::{Batch, Budget, Hashing, VisitedSet};

/// Codes are expanded, stored and loaded this many at a time.
pub const CHUNK: usize = 512;

pub fn codes_in<C: Code>(words: &[u64]) -> impl Iterator<Item = C> {
    words.chunks_exact(C::WORDS).map(C::from_words)
}

pub struct Owned<'a, C> {
    store: VisitedSet<C>,
    batch: Batch<C>,
    /// In place of the default hasher.
    keyed: Option<Hashing<RandomState>>,
    /// How many codes had been found when each layer ended.
    ends: Vec<u64>,
    budget: Budget<'a>,
}

impl<'a, C: Code> Owned<'a, C> {
    pub fn new(is_keyed: bool, budget: Budget<'a>) -> Self {
        Self {
            store: VisitedSet::default(),
            batch: Batch::default(),
            keyed: is_keyed.then(|| Hashing::chosen(RandomState::new())),
            ends: Vec::new(),
            budget,
        }
    }

    /// Adds the new codes in `words` to the layer being found.
    pub fn add(&mut self, words: &[u64]) -> Result<(), Error> {
        let (store, batch) = (&mut self.store, &mut self.batch);
        for words in words.chunks(CHUNK * C::WORDS) {
            batch.load(codes_in(words), self.budget.memory)?;
            // Codes arrive from all over the layer, so the search is as wide as can be.
            match &self.keyed {
                Some(keyed) => store.prepare(batch, usize::MAX, keyed, self.budget)?,
                None => store.prepare(batch, usize::MAX, &Hashing::default(), self.budget)?,
            }
            store.claim(batch);
            store.append(batch);
        }
        Ok(())
    }

    pub fn end_layer(&mut self) {
        self.ends.push(self.found());
    }

    /// How many codes the layer being found has so far.
    pub fn new_codes(&self) -> u64 {
        self.found() - self.ends.last().unwrap_or(&0)
    }

    fn found(&self) -> u64 {
        self.store.forgotten() + self.store.len() as u64
    }

    pub fn layer_count(&self) -> usize {
        self.ends.len()
    }

    /// The position in the store at which the layer at `depth` starts.
    fn start(&self, depth: usize) -> usize {
        let found = depth.checked_sub(1).map_or(0, |before| self.ends[before]);
        (found - self.store.forgotten()) as usize
    }

    pub fn layer(&self, depth: usize) -> &[C] {
        &self.store.items()[self.start(depth)..self.start(depth + 1)]
    }

    pub fn forget_before(&mut self, depth: usize) -> Result<(), Error> {
        let count = self.start(depth);
        self.store.forget(count, |_| {}, self.budget.deadline)
    }
}
