//! One bit a rank.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::meter::{Meter, bytes};
use super::raw::{prefer_huge_pages, prefetch};
use crate::Error;

/// Smaller sets stay in the cache without help.
const CACHED_WORDS: usize = 1 << 17;

/// The words are atomic so that threads can share the set. Plain loads and stores cost nothing extra.
#[derive(Debug, Default)]
pub struct Bitset {
    words: Vec<AtomicU64>,
}

#[inline]
fn place(rank: u64) -> (usize, u64) {
    ((rank / 64) as usize, 1 << (rank % 64))
}

impl Bitset {
    pub fn new(rank_count: u64, meter: &Meter) -> Result<Self, Error> {
        Ok(Self { words: meter.for_ranks(rank_count.div_ceil(64), rank_count)? })
    }

    /// For a set that will be touched all over.
    pub fn prefer_huge_pages(&self) {
        prefer_huge_pages(&self.words);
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

    pub fn prefetch(&self, ranks: &[u64]) {
        if self.words.len() > CACHED_WORDS {
            ranks.iter().for_each(|&rank| prefetch(&self.words, place(rank).0));
        }
    }

    #[inline]
    pub fn contains(&self, rank: u64) -> bool {
        let (at, bit) = place(rank);
        self.word(at) & bit != 0
    }

    /// Whether `rank` is new. No other thread may write its word meanwhile.
    #[inline]
    pub fn insert(&self, rank: u64) -> bool {
        let (at, bit) = place(rank);
        let word = self.word(at);
        self.set_word(at, word | bit);
        word & bit == 0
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

/// The positions of the ones in `word`, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        lowest
    })
}
