//! How a store gets rid of states: of all when a search is over, or of the oldest during one.
//!
//! Both take time in step with the search, so both can go in short steps with a look at the clock
//! after each. If a limit stops that, the next call resumes.

use std::borrow::Borrow;
use std::hash::Hash;
use std::mem::needs_drop;

use super::budget::bytes;
use super::states::{Purpose, Store, Way};
use super::unfinished::{DeferredDrop, Shift};
use crate::error::Error;
use crate::limits::Deadline;

/// One step drops or moves this many states, or wipes this many words of a dense table.
pub(super) const STEP_STATES: usize = 1 << 12;
pub(super) const STEP_WORDS: usize = 1 << 16;

/// Empties `list`, unless `deadline` passes first.
pub fn drop_in_steps<T>(list: &mut Vec<T>, deadline: &Deadline<'_>) -> Result<(), Error> {
    while needs_drop::<T>() && list.len() > STEP_STATES {
        list.truncate(list.len() - STEP_STATES);
        deadline.check()?;
    }
    list.clear();
    Ok(())
}

impl<T: Clone + Eq + Hash, N: Borrow<T>> Store<T, N> {
    /// Forgets every state, and keeps the buffers. Long work is left for [`finish_clearing`](Store::finish_clearing). A
    /// sparsely filled dense table is kept only with `rank` to wipe it.
    pub fn clear(&mut self, rank: Option<&dyn Fn(&T) -> u64>) {
        if self.is_dense() {
            self.wipe_dense(rank);
        }
        self.index.clear();
        self.inline.clear();
        self.way = Way::Index;
        self.purpose = Purpose::Any;
        self.ceiling = 0;
        self.forgotten = 0;
        self.shift = None;
        if needs_drop::<N>() && self.list.len() > STEP_STATES {
            self.deferred.items = std::mem::take(&mut self.list);
        }
        self.list.clear();
    }

    /// Wipes state by state where that is cheaper than wiping all.
    fn wipe_dense(&mut self, rank: Option<&dyn Fn(&T) -> u64>) {
        let found = self.forgotten + self.list.len() as u64;
        if (self.bits.bytes() + bytes(&self.by_rank)) / 64 <= found {
            self.deferred.words = self.bits.word_count().max(self.by_rank.len());
            return;
        }
        // The tables are taken out first, so that a panic in `rank` leaves none half wiped.
        let bits = std::mem::take(&mut self.bits);
        let mut by_rank = std::mem::take(&mut self.by_rank);
        let Some(rank) = rank.filter(|_| self.forgotten == 0) else {
            return;
        };
        for item in &self.list {
            let rank = rank(item.borrow());
            if Self::IS_LABELLED {
                by_rank[rank as usize] = 0;
            } else {
                bits.set_word((rank / 64) as usize, 0);
            }
        }
        self.bits = bits;
        self.by_rank = by_rank;
    }

    /// Does what `clear` has left, until `deadline` passes. [`begin`](Store::begin) would do it in one go.
    pub fn finish_clearing(&mut self, deadline: &Deadline<'_>) -> Result<(), Error> {
        while !self.clear_step() {
            deadline.check()?;
        }
        Ok(())
    }

    /// Says whether nothing deferred is left.
    pub(super) fn clear_step(&mut self) -> bool {
        if !self.deferred.is_empty() {
            self.drop_some();
        }
        self.deferred.is_empty()
    }

    #[inline(never)]
    fn drop_some(&mut self) {
        let DeferredDrop { items, words } = &mut self.deferred;
        let wiped = words.saturating_sub(STEP_WORDS)..*words;
        *words = wiped.start;
        if Self::IS_LABELLED {
            self.by_rank[wiped].fill(0);
        } else {
            self.bits.clear(wiped);
        }
        if needs_drop::<N>() && !items.is_empty() {
            items.truncate(items.len().saturating_sub(STEP_STATES));
            if items.is_empty() {
                self.list = std::mem::take(items);
            }
        }
    }

    /// Whether a limit has stopped `forget`.
    pub fn is_forgetting(&self) -> bool {
        self.shift.is_some()
    }

    /// Drops the oldest `count` states, and shows them to `dropping` first. A hashed table may or
    /// may not go on recognising them. After a limit the list is out of order, until this is called
    /// again with the same `count`.
    pub fn forget(
        &mut self,
        count: usize,
        mut dropping: impl FnMut(&[N]),
        deadline: &Deadline<'_>,
    ) -> Result<(), Error> {
        let is_long = count > 0 && self.list.len() > 4 * STEP_STATES;
        if self.is_forgetting() || is_long && deadline.is_set() {
            while !self.forget_step(count, &mut dropping) {
                deadline.check()?;
            }
        } else {
            dropping(&self.list[..count]);
            self.list.drain(..count);
        }
        self.forgotten += count as u64;
        if self.way == Way::Index {
            self.index.forget(count);
        }
        self.ceiling = self.ceiling.saturating_sub(count);
        Ok(())
    }

    /// Swaps the states that stay to the front, and then drops the others from the back. Says
    /// whether that is over.
    fn forget_step(&mut self, count: usize, dropping: &mut impl FnMut(&[N])) -> bool {
        let Shift { staying, moved } = self.shift.unwrap_or_else(|| Shift {
            staying: self.list.len() - count,
            moved: 0,
        });
        let end = staying.min(moved + STEP_STATES);
        for at in moved..end {
            self.list.swap(at, at + count);
        }
        if end == staying {
            let len = staying.max(self.list.len().saturating_sub(STEP_STATES));
            dropping(&self.list[len..]);
            self.list.truncate(len);
        }
        self.shift = (self.list.len() > staying).then_some(Shift {
            staying,
            moved: end,
        });
        self.shift.is_none()
    }
}
