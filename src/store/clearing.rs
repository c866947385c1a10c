//! How a store gets rid of states: of all when a search is over, or of the oldest during one.
//!
//! Both take time in step with the search, so both can go in short steps with a look at the clock
//! after each. If a limit stops that, the next call resumes.

use std::hash::Hash;
use std::mem::needs_drop;

use super::visited::{Purpose, Shift, TableKind, VisitedSet};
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

impl<T: Clone + Eq + Hash> VisitedSet<T> {
    /// Forgets every state, and keeps the buffers. Long work is left to `finish_clearing`. A
    /// sparsely filled bitset is kept only with `rank` to wipe it.
    pub fn clear(&mut self, rank: Option<&dyn Fn(&T) -> u64>) {
        if self.is_dense() {
            self.wipe_dense(rank);
        }
        self.index.clear();
        self.inline.clear();
        self.kind = TableKind::Index;
        self.purpose = Purpose::Any;
        self.ceiling = 0;
        self.forgotten = 0;
        self.shift = None;
        if needs_drop::<T>() && self.list.len() > STEP_STATES {
            self.stale_states = std::mem::take(&mut self.list);
        }
        self.list.clear();
    }

    /// Wipes state by state where that is cheaper than wiping all.
    fn wipe_dense(&mut self, rank: Option<&dyn Fn(&T) -> u64>) {
        let found = self.forgotten + self.list.len() as u64;
        if self.bits.bytes() / 64 <= found {
            self.stale_words = self.bits.word_count();
            return;
        }
        // The bitset is taken out first, so that a panic in `rank` leaves none half wiped.
        let bits = std::mem::take(&mut self.bits);
        let Some(rank) = rank.filter(|_| self.forgotten == 0) else {
            return;
        };
        for state in &self.list {
            bits.set_word((rank(state) / 64) as usize, 0);
        }
        self.bits = bits;
    }

    /// Does what `clear` has deferred, until `deadline` passes.
    pub fn finish_clearing(&mut self, deadline: &Deadline<'_>) -> Result<(), Error> {
        if !self.stale_states.is_empty() {
            drop_in_steps(&mut self.stale_states, deadline)?;
            self.list = std::mem::take(&mut self.stale_states);
        }
        while self.stale_words > 0 {
            let first = self.stale_words.saturating_sub(STEP_WORDS);
            self.bits.clear(first..self.stale_words);
            self.stale_words = first;
            if first > 0 {
                deadline.check()?;
            }
        }
        Ok(())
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
        mut dropping: impl FnMut(&[T]),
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
        if self.kind == TableKind::Index {
            self.index.forget(count);
        }
        self.ceiling = self.ceiling.saturating_sub(count);
        Ok(())
    }

    /// Swaps the states that stay to the front, and then drops the others from the back. Says
    /// whether that is over.
    fn forget_step(&mut self, count: usize, dropping: &mut impl FnMut(&[T])) -> bool {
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
