//! The bitsets of a bit table, which its threads share.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::bits::ones;
use crate::error::Error;
use crate::store::MemoryBudget;
use crate::store::bitset::Bitset;

/// A layer visits only the blocks in which it has states.
const BLOCK_WORDS: usize = 64;
pub const BLOCK_RANKS: u64 = 64 * BLOCK_WORDS as u64;

#[derive(Debug)]
pub struct Planes {
    pub rank_count: u64,
    pub reached: Bitset,
    /// The states of the finished layers.
    pub closed: Bitset,
    /// The states to expand: the deepest finished layer or, looking backwards, those not reached.
    pub todo: Bitset,
    /// The blocks with newly reached states, as a set and as a list.
    touched: Bitset,
    touched_list: Vec<AtomicU64>,
    touched_count: AtomicUsize,
    /// For a distance table, two bits a rank: 0 if unreached, and else 1 + depth mod 3.
    residues: Bitset,
}

/// The ranks whose bits are set in `word`, the one at `at`.
#[inline]
pub fn ranks_in(at: usize, word: u64) -> impl Iterator<Item = u64> {
    ones(word).map(move |bit| at as u64 * 64 + u64::from(bit))
}

impl Planes {
    pub fn new(
        rank_count: u64,
        keeps_residues: bool,
        memory: &MemoryBudget,
    ) -> Result<Self, Error> {
        let plane = || Bitset::new(rank_count, memory).inspect(|set| set.prefer_huge_pages(memory));
        let block_count = rank_count.div_ceil(BLOCK_RANKS);
        Ok(Self {
            rank_count,
            reached: plane()?,
            closed: plane()?,
            todo: plane()?,
            touched: Bitset::new(block_count, memory)?,
            touched_list: memory.zeroed(block_count)?,
            touched_count: AtomicUsize::new(0),
            residues: Bitset::new(if keeps_residues { 2 * rank_count } else { 0 }, memory)?,
        })
    }

    pub fn block_count(&self) -> usize {
        self.touched_list.len()
    }

    pub fn into_residues(self) -> Bitset {
        self.residues
    }

    #[inline]
    pub fn words(&self, block: u64) -> Range<usize> {
        let first = block as usize * BLOCK_WORDS;
        first..self.todo.word_count().min(first + BLOCK_WORDS)
    }

    /// Whether `rank` is new. `is_alone` says that no other thread writes its word.
    #[inline]
    pub fn reach(&self, rank: u64, is_alone: bool) -> bool {
        let is_new = if is_alone {
            self.reached.insert(rank)
        } else {
            self.reached.insert_shared(rank)
        };
        let block = rank / BLOCK_RANKS;
        if !self.touched.contains(block) && self.touched.insert_shared(block) {
            let place = self.touched_count.fetch_add(1, Relaxed);
            self.touched_list[place].store(block, Relaxed);
        }
        is_new
    }

    /// Makes `blocks` those with newly reached states, in order.
    pub fn list_touched(&self, blocks: &mut Vec<u64>) {
        let touched = &self.touched_list[..self.touched_count.swap(0, Relaxed)];
        blocks.clear();
        blocks.extend(touched.iter().map(|block| block.load(Relaxed)));
        blocks.sort_unstable();
    }

    /// Moves a block's newly reached states to `todo`, and counts them.
    pub fn close(&self, block: u64, depth: usize) -> u64 {
        // Every touched block is being closed, so its neighbours' bits can go too.
        self.touched.set_word(block as usize / 64, 0);
        let mut count = 0;
        for at in self.words(block) {
            let new = self.reached.word(at) & !self.closed.word(at);
            self.closed.set_word(at, self.reached.word(at));
            self.todo.set_word(at, new);
            count += u64::from(new.count_ones());
            if self.residues.word_count() > 0 {
                for rank in ranks_in(at, new) {
                    self.residues.set_pair(rank, 1 + depth as u64 % 3);
                }
            }
        }
        count
    }

    /// The ranks in `todo` that lie in `blocks`.
    pub fn to_expand(&self, blocks: &[u64]) -> impl Iterator<Item = u64> {
        let words = blocks.iter().flat_map(|&block| self.words(block));
        words.flat_map(|at| ranks_in(at, self.todo.word(at)))
    }

    /// Makes the states of a block that are not reached yet those to expand.
    pub fn reverse_direction(&self, block: u64) {
        let words = self.words(block);
        for at in words.clone() {
            self.todo.set_word(at, !self.reached.word(at));
        }
        if words.end == self.todo.word_count() {
            let last = words.end - 1;
            let in_range = u64::MAX >> (self.rank_count.wrapping_neg() % 64);
            self.todo.set_word(last, self.todo.word(last) & in_range);
        }
    }
}
