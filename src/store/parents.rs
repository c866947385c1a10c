//! Every state's parent, in two bits a state.

use super::meter::{Meter, bytes};
use crate::Error;
use crate::bits::ones;

/// In breadth-first order a later state never has an earlier parent, so `child + parent` rises with
/// each child. One bit is set at each such sum: the `n`th one, less `n`, is the parent of state `n`.
/// A start's parent is 0.
#[derive(Debug, Default)]
pub struct Parents {
    words: Vec<u64>,
    children: usize,
}

impl Parents {
    pub fn bytes(&self) -> u64 {
        bytes(&self.words)
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.children = 0;
    }

    #[inline]
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<(), Error> {
        let missing = ((self.children + more) / 32 + 1).saturating_sub(self.words.len());
        meter.reserve(&mut self.words, missing)?;
        self.words.extend(std::iter::repeat_n(0, missing));
        Ok(())
    }

    #[inline]
    pub fn extend(&mut self, parents: impl Iterator<Item = usize>) {
        let (words, mut child, mut last) = (&mut self.words[..], self.children, (usize::MAX, 0));
        for parent in parents {
            // The word is kept at hand, since reading back what was just stored is slow.
            let (at, bit) = ((child + parent) / 64, 1 << ((child + parent) % 64));
            last = (at, if last.0 == at { last.1 } else { words[at] } | bit);
            words[at] = last.1;
            child += 1;
        }
        self.children = child;
    }

    /// Adds the children of `more`, whose parents count from `first_parent`. There must be room.
    #[cfg(feature = "rayon")]
    pub fn append(&mut self, more: &Self, first_parent: usize) {
        let (offset, mut carry) = (self.children + first_parent, 0);
        for (word, &added) in self
            .words
            .iter_mut()
            .skip(offset / 64)
            .zip(more.words.iter().chain([&0]))
        {
            carry = carry >> 64 | u128::from(added) << (offset % 64);
            *word |= carry as u64;
        }
        self.children += more.children;
    }

    /// The parent of each state, in order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        let sums = words.flat_map(|(at, &word)| ones(word).map(move |bit| at * 64 + bit as usize));
        sums.enumerate().map(|(child, sum)| sum - child)
    }

    /// `child`, its parent, and so on for ever, in one sweep from the back.
    pub fn ancestors(&self, child: usize) -> impl Iterator<Item = usize> {
        let (mut at, mut ones_before, mut next) = (self.words.len(), self.children, child);
        std::iter::repeat_with(move || {
            let child = next;
            while ones_before > child {
                at -= 1;
                ones_before -= self.words[at].count_ones() as usize;
            }
            let word = (ones_before..child).fold(self.words[at], |word, _| word & (word - 1));
            next = at * 64 + word.trailing_zeros() as usize - child;
            child
        })
    }
}
