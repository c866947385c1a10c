//! Every state's parent, in two bits a state.

use std::ops::Range;

use super::budget::{MemoryBudget, bytes};
use crate::bits::ones;
use crate::error::Error;

/// In breadth-first order a later state never has an earlier parent, so `child + parent` rises with
/// each child. One bit is set at each such sum: the `n`th one, less `n`, is the parent of state `n`.
/// A start's parent is 0.
#[derive(Debug, Default)]
pub struct Parents {
    words: Vec<u64>,
}

impl Parents {
    #[inline]
    pub fn bytes(&self) -> u64 {
        bytes(&self.words)
    }

    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// Makes room for a list of `len` states.
    #[inline]
    pub fn reserve(&mut self, len: usize, memory: &MemoryBudget) -> Result<(), Error> {
        // A sum is below `2 * len`, and a word has 64 bits.
        let needed = len / 32 + 1;
        if needed > self.words.len() {
            let missing = needed - self.words.len();
            memory.reserve(&mut self.words, missing)?;
            self.words.resize(needed, 0);
        }
        Ok(())
    }

    #[inline]
    pub fn writer(&mut self) -> ParentWriter<'_> {
        ParentWriter(&mut self.words)
    }

    /// Records the parents of the states from `first_child` on.
    #[inline]
    pub fn extend(&mut self, first_child: usize, parents: impl Iterator<Item = usize>) {
        let words = &mut self.words[..];
        // The word is kept in a register, since reading back what was just stored is slow.
        let mut word = 0;
        let mut word_at = usize::MAX;
        for (child, parent) in (first_child..).zip(parents) {
            let sum = child + parent;
            if word_at != sum / 64 {
                word_at = sum / 64;
                word = words[word_at];
            }
            word |= 1 << (sum % 64);
            words[word_at] = word;
        }
    }

    /// Adds the parents of up to `count` more states to `unpacked`, which has those of the first.
    pub fn unpack(&self, unpacked: &mut Vec<u32>, count: usize) {
        let first_child = unpacked.len();
        let least_sum = first_child + unpacked.last().map_or(0, |&parent| parent as usize);
        let words = self.words.iter().enumerate().skip(least_sum / 64);
        let sums = words.flat_map(|(at, &word)| ones(word).map(move |bit| at * 64 + bit as usize));
        let sums = sums.skip_while(|&sum| sum < least_sum);
        let children = first_child..first_child + count;
        unpacked.extend(children.zip(sums).map(|(child, sum)| (sum - child) as u32));
    }

    /// `child`, its parent, and so on for ever, in one sweep from the back of a list of `len`.
    #[inline]
    pub fn ancestors(&self, child: usize, len: usize) -> impl Iterator<Item = usize> {
        // `ones_before` counts the ones below the word `at`, and there is one for each state.
        let mut at = self.words.len().min(len / 32 + 1);
        let mut ones_before = len;
        let mut next = child;
        std::iter::repeat_with(move || {
            let child = next;
            while ones_before > child {
                at -= 1;
                ones_before -= self.words[at].count_ones() as usize;
            }
            let sum = at * 64 + nth_one(self.words[at], (child - ones_before) as u32);
            next = sum - child;
            child
        })
    }
}

/// The place of the one in `word` that has `n` others below it.
#[inline]
fn nth_one(mut word: u64, n: u32) -> usize {
    for _ in 0..n {
        // This clears the lowest one.
        word &= word - 1;
    }
    word.trailing_zeros() as usize
}

/// Parents while a fused loop records them.
#[derive(Debug)]
pub struct ParentWriter<'a>(&'a mut [u64]);

impl ParentWriter<'_> {
    /// The bits of one parent's children lie side by side, and nearly always in one word.
    #[inline]
    pub fn record(&mut self, parent: usize, children: Range<usize>) {
        let first = children.start + parent;
        let count = children.end - children.start;
        if first % 64 + count < 64 {
            self.0[first / 64] |= ((1 << count) - 1) << (first % 64);
        } else {
            for sum in first..first + count {
                self.0[sum / 64] |= 1 << (sum % 64);
            }
        }
    }
}
