//! One bit a rank.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::batch::{Batch, LOOKAHEAD};
use super::budget::{MemoryBudget, bytes};
use super::raw::prefetch;
use crate::error::Error;

/// Smaller sets stay in the cache without help.
const CACHED_WORDS: usize = 1 << 19;

/// The words are atomic so that threads can share the set. Plain loads and stores cost nothing extra.
#[derive(Debug, Default)]
pub struct Bitset {
    words: Vec<AtomicU64>,
}

#[inline]
fn place(rank: u64) -> (usize, u64) {
    ((rank / 64) as usize, 1 << (rank % 64))
}

/// Whether `bit` was clear.
#[inline]
fn set_bit(word: &AtomicU64, bit: u64) -> bool {
    let before = word.load(Relaxed);
    word.store(before | bit, Relaxed);
    before & bit == 0
}

impl Bitset {
    pub fn new(rank_count: u64, memory: &MemoryBudget) -> Result<Self, Error> {
        Ok(Self {
            words: memory.for_ranks(rank_count.div_ceil(64), rank_count)?,
        })
    }

    /// A set of the positions in a list of `count` states.
    pub fn for_states(count: usize, memory: &MemoryBudget) -> Result<Self, Error> {
        let words = memory.zeroed(count.div_ceil(64) as u64)?;
        Ok(Self { words })
    }

    /// For a set that will be touched all over.
    pub fn prefer_huge_pages(&self, memory: &MemoryBudget) {
        memory.prefer_huge_pages(&self.words);
    }

    pub fn bytes(&self) -> u64 {
        bytes(&self.words)
    }

    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub fn word(&self, at: usize) -> u64 {
        self.words[at].load(Relaxed)
    }

    #[inline]
    pub fn set_word(&self, at: usize, word: u64) {
        self.words[at].store(word, Relaxed);
    }

    pub fn clear(&self, words: Range<usize>) {
        for word in &self.words[words] {
            word.store(0, Relaxed);
        }
    }

    #[inline]
    pub fn writer(&mut self) -> BitWriter<'_> {
        BitWriter(&mut self.words)
    }

    /// Keeps the candidates whose rank is not in the set.
    #[inline]
    pub fn filter<T: Clone>(&self, batch: &mut Batch<T>) {
        let words = &self.words[..];
        let is_absent = |rank, _: &T| {
            let (at, bit) = place(rank);
            words[at].load(Relaxed) & bit == 0
        };
        if words.len() > CACHED_WORDS {
            batch.select_ahead(
                LOOKAHEAD,
                |rank| prefetch(words.as_ptr(), place(rank).0),
                is_absent,
            );
        } else {
            batch.select(is_absent);
        }
    }

    /// Inserts the kept candidates, and keeps only the new ones.
    pub fn claim<T: Clone>(&mut self, batch: &mut Batch<T>) {
        let words = &self.words[..];
        batch.narrow(|rank, _| set_bit(&words[place(rank).0], place(rank).1));
    }

    #[inline]
    pub fn contains(&self, rank: u64) -> bool {
        let (at, bit) = place(rank);
        self.word(at) & bit != 0
    }

    /// Whether `rank` is new. No other thread may write its word meanwhile.
    #[inline]
    pub fn insert(&self, rank: u64) -> bool {
        set_bit(&self.words[place(rank).0], place(rank).1)
    }

    /// No other thread may write its word meanwhile.
    pub fn remove(&self, rank: u64) {
        let (at, bit) = place(rank);
        self.set_word(at, self.word(at) & !bit);
    }

    /// The set read as a list of two-bit numbers.
    #[inline]
    pub fn pair(&self, index: u64) -> u64 {
        self.word((index / 32) as usize) >> (index % 32 * 2) & 3
    }

    /// Writes a pair that is still 0. No other thread may write its word meanwhile.
    pub fn set_pair(&self, index: u64, value: u64) {
        let at = (index / 32) as usize;
        self.set_word(at, self.word(at) | value << (index % 32 * 2));
    }

    /// Whether `rank` is new, whatever other threads write.
    #[inline]
    pub fn insert_shared(&self, rank: u64) -> bool {
        let (at, bit) = place(rank);
        self.words[at].fetch_or(bit, Relaxed) & bit == 0
    }
}

/// A set while a fused loop fills it.
#[derive(Debug)]
pub struct BitWriter<'a>(&'a mut [AtomicU64]);

impl BitWriter<'_> {
    /// A rank past the end is not in the set.
    #[inline]
    pub fn contains(&mut self, rank: u64) -> bool {
        let at = usize::try_from(rank / 64).unwrap_or(usize::MAX);
        let word = self.0.get_mut(at);
        word.is_some_and(|word| *word.get_mut() >> (rank % 64) & 1 != 0)
    }

    #[inline]
    pub fn insert(&mut self, rank: u64) {
        let (at, bit) = place(rank);
        *self.0[at].get_mut() |= bit;
    }
}
