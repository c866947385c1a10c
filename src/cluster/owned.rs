//! The codes that one worker owns, by layer.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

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
        let Self {
            store,
            batch,
            budget,
            ..
        } = self;
        for words in words.chunks(CHUNK * C::WORDS) {
            batch.load(codes_in(words), budget.memory)?;
            match &self.keyed {
                Some(keyed) => add_batch(store, batch, keyed, *budget)?,
                None => add_batch(store, batch, &Hashing::default(), *budget)?,
            }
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

    /// The positions in [`codes`](Owned::codes) of the layer at `depth`.
    pub fn range(&self, depth: usize) -> Range<usize> {
        let listed = |found: u64| (found - self.store.forgotten()) as usize;
        let start = depth.checked_sub(1).map_or(0, |before| self.ends[before]);
        listed(start)..listed(self.ends[depth])
    }

    pub fn codes(&self) -> &[C] {
        self.store.items()
    }

    pub fn layer(&self, depth: usize) -> &[C] {
        &self.codes()[self.range(depth)]
    }

    pub fn forget_before(&mut self, depth: usize) -> Result<(), Error> {
        let count = self.range(depth).start;
        self.store.forget(count, |_| {}, self.budget.deadline)
    }
}

fn add_batch<C: Code>(
    store: &mut VisitedSet<C>,
    batch: &mut Batch<C>,
    hashing: &Hashing<impl BuildHasher>,
    budget: Budget<'_>,
) -> Result<(), Error> {
    // Codes arrive from all over the layer, so the search is as wide as can be.
    store.prepare(batch, usize::MAX, hashing, budget)?;
    store.claim(batch);
    store.append(batch);
    Ok(())
}
