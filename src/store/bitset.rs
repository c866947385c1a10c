//! One bit a rank.

use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Batch;
use super::meter::{Meter, bytes};
use super::raw::{prefer_huge_pages, prefetch};
use crate::Error;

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
#[inline(always)]
fn set_bit(word: &AtomicU64, bit: u64) -> bool {
    let before = word.load(Relaxed);
    word.store(before | bit, Relaxed);
    before & bit == 0
}

impl Bitset {
    pub fn new(rank_count: u64, meter: &Meter) -> Result<Self, Error> {
        Ok(Self {
            words: meter.for_ranks(rank_count.div_ceil(64), rank_count)?,
        })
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

    #[inline(always)]
    fn select_by<T: Clone + Eq + Hash>(
        &self,
        batch: &mut Batch<T>,
        keep: impl Fn(&AtomicU64, u64) -> bool,
    ) {
        let words = &self.words[..];
        let keep = |rank, _: &T| keep(&words[place(rank).0], place(rank).1);
        match words.len() > CACHED_WORDS {
            true => batch.select_ahead(|rank| prefetch(words.as_ptr(), place(rank).0), keep),
            false => batch.select(keep),
        }
    }

    /// Keeps exactly the candidates whose rank is `known`, or exactly those whose rank is not.
    #[inline(always)]
    pub fn select<T: Clone + Eq + Hash>(&self, batch: &mut Batch<T>, known: bool) {
        self.select_by(batch, |word, bit| (word.load(Relaxed) & bit != 0) == known);
    }

    /// Inserts the kept candidates, and keeps only the new ones.
    pub fn claim<T: Clone + Eq + Hash>(&mut self, batch: &mut Batch<T>) {
        let words = &self.words[..];
        batch.narrow(|rank, _| set_bit(&words[place(rank).0], place(rank).1));
    }

    /// Like `claim`, for all candidates.
    pub fn claim_all<T: Clone + Eq + Hash>(&mut self, batch: &mut Batch<T>) {
        self.select_by(batch, set_bit);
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
