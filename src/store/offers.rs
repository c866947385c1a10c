//! Priced successors on their way into a store.

use std::borrow::Cow;
use std::mem::needs_drop;
use std::ops::Range;

use super::budget::{MemoryBudget, bytes};
use super::raw::Appender;
use crate::error::Error;

const FIRST_BYTES: usize = 1024;
/// There is always room for this many before a state's moves are listed.
const SPARE: usize = 8;
const MOST_SPARES: usize = 64;

/// A move to `state`.
#[derive(Clone, Debug)]
pub struct Offer<T, C> {
    pub state: T,
    pub step: C,
}

/// A queue that is emptied before it is filled again.
///
/// Offers that own nothing are copied out from the front. The others are moved out from the back,
/// for which the list is first turned round.
#[derive(Debug)]
pub struct Offers<T, C> {
    list: Vec<Offer<T, C>>,
    copied: usize,
    is_turned: bool,
    /// The heuristic's for the last few offers, last first, if another thread has worked them out.
    estimates: Vec<C>,
    /// Refused states, whose heap `push_ref` can use again.
    spares: Vec<T>,
}

impl<T, C> Default for Offers<T, C> {
    #[inline]
    fn default() -> Self {
        Self {
            list: Vec::new(),
            copied: 0,
            is_turned: false,
            estimates: Vec::new(),
            spares: Vec::new(),
        }
    }
}

/// Taking offers out.
impl<T: Clone, C: Copy> Offers<T, C> {
    /// How many wait.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.list.len() - self.copied
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.list.len() == self.copied
    }

    /// The first offer, which must be there, and its estimate if that is known.
    #[inline(always)]
    pub fn first(&mut self) -> (&Offer<T, C>, Option<C>) {
        let at = if needs_drop::<T>() {
            self.turn();
            self.list.len() - 1
        } else {
            self.copied
        };
        (&self.list[at], self.estimates.last().copied())
    }

    #[inline(always)]
    pub fn take_first(&mut self) -> Offer<T, C> {
        self.estimates.pop();
        if needs_drop::<T>() {
            self.turn();
            return self.list.pop().expect("an offer waits");
        }
        self.copied += 1;
        self.list[self.copied - 1].clone()
    }

    /// Drops the first `count`, which own nothing.
    #[inline(always)]
    pub fn skip(&mut self, count: usize) {
        debug_assert!(!needs_drop::<T>() && count <= self.len());
        self.copied += count;
        let left = self.estimates.len().saturating_sub(count);
        self.estimates.truncate(left);
    }

    /// Those of all that wait, last first, or else none.
    #[inline(always)]
    pub fn estimates(&self) -> &[C] {
        &self.estimates
    }

    #[inline]
    fn turn(&mut self) {
        if !std::mem::replace(&mut self.is_turned, true) {
            self.list.reverse();
        }
    }

    /// Moves the first `count` to `other`, which is empty.
    #[inline]
    pub fn pass_on(
        &mut self,
        count: usize,
        other: &mut Self,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        other.reserve(count, memory)?;
        if let Some(first) = self.estimates.len().checked_sub(count) {
            memory.reserve(&mut other.estimates, count)?;
            other.estimates.extend_from_slice(&self.estimates[first..]);
        }
        for _ in 0..count {
            other.list.push(self.take_first());
        }
        Ok(())
    }

    #[inline]
    pub fn bytes(&self) -> u64 {
        bytes(&self.list) + bytes(&self.estimates) + bytes(&self.spares)
    }

    #[inline]
    pub fn clear(&mut self) {
        self.list.clear();
        self.copied = 0;
        self.estimates.clear();
        self.spares.clear();
    }

    /// All that wait, in any order.
    pub fn waiting(&self) -> &[Offer<T, C>] {
        &self.list[self.copied..]
    }
}

/// Putting offers in. None may have been taken since the queue was last empty.
impl<T: Clone, C: Copy> Offers<T, C> {
    pub fn truncate(&mut self, len: usize) {
        self.list.truncate(self.copied + len);
    }

    /// Gives every offer its estimate, if there is the memory.
    #[cfg(feature = "rayon")]
    pub fn estimate(&mut self, heuristic: impl Fn(&T) -> C, memory: &MemoryBudget) {
        if memory.reserve(&mut self.estimates, self.list.len()).is_ok() {
            let offers = self.list[self.copied..].iter().rev();
            self.estimates
                .extend(offers.map(|offer| heuristic(&offer.state)));
        }
    }

    #[inline(always)]
    pub fn reserve(&mut self, more: usize, memory: &MemoryBudget) -> Result<(), Error> {
        debug_assert!(self.is_empty() || self.copied == 0 && !self.is_turned);
        if self.is_empty() {
            self.list.clear();
            self.copied = 0;
            self.is_turned = false;
        }
        if self.list.capacity() - self.list.len() >= more {
            return Ok(());
        }
        memory.reserve(
            &mut self.list,
            more.max(FIRST_BYTES / size_of::<Offer<T, C>>()),
        )
    }

    /// There must be room.
    #[inline(always)]
    pub fn push(&mut self, offer: Offer<T, C>) {
        debug_assert!(self.list.len() < self.list.capacity());
        self.list.push(offer);
    }

    /// Adds the offers that `list` gives its writer. After an error it has added none.
    #[inline(always)]
    pub fn fill(
        &mut self,
        memory: &MemoryBudget,
        list: impl FnOnce(&mut OfferWriter<'_, '_, T, C>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.reserve(SPARE, memory)?;
        let len = self.len();
        let mut extra = Extra {
            offers: Vec::new(),
            spares: &mut self.spares,
            heap: 0,
            memory,
            error: None,
        };
        let mut writer = OfferWriter {
            list: Appender::split(&mut self.list, usize::MAX).1,
            extra: &mut extra,
        };
        let outcome = list(&mut writer);
        drop(writer);
        if outcome.is_ok() && extra.error.is_none() && extra.offers.capacity() == 0 {
            return Ok(());
        }
        let outcome = outcome.and(extra.error.map_or(Ok(()), Err));
        let extra = extra.offers;
        self.take_extra(outcome, extra, memory)
            .inspect_err(|_| self.truncate(len))
    }

    #[cold]
    fn take_extra(
        &mut self,
        outcome: Result<(), Error>,
        mut extra: Vec<Offer<T, C>>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let outcome = outcome.and_then(|()| memory.reserve(&mut self.list, extra.len()));
        if outcome.is_ok() {
            self.list.append(&mut extra);
        }
        memory.free(&mut extra);
        outcome
    }

    /// Moves those of the offers in `range` that `keep` accepts down to `to`, and returns how many
    /// they are. The others are left behind them, to be truncated.
    #[inline(always)]
    pub fn sift(
        &mut self,
        range: Range<usize>,
        to: usize,
        keep: impl Fn(usize, &Offer<T, C>) -> bool,
    ) -> usize {
        let waiting = &mut self.list[self.copied..];
        let mut end = to;
        for at in range {
            let is_kept = keep(at, &waiting[at]);
            // A branch on the verdict would often be mispredicted.
            waiting.swap(end, at);
            end += usize::from(is_kept);
        }
        end - to
    }

    /// Like `truncate`, and keeps the heap of what it drops.
    pub fn refuse_after(&mut self, len: usize) {
        while needs_drop::<T>() && self.len() > len {
            if let Some(offer) = self.list.pop() {
                self.recycle(offer.state);
            }
        }
        self.truncate(len);
    }

    #[inline(always)]
    pub fn recycle(&mut self, state: T) {
        if needs_drop::<T>() && self.spares.len() < self.spares.capacity() {
            self.spares.push(state);
        }
    }
}

/// Offers while a space lists them. Nothing rare touches its own fields, so they can stay in registers.
#[derive(Debug)]
pub struct OfferWriter<'a, 'e, T, C> {
    list: Appender<'a, Offer<T, C>>,
    extra: &'a mut Extra<'e, T, C>,
}

#[derive(Debug)]
struct Extra<'e, T, C> {
    /// Those for which the list had no room.
    offers: Vec<Offer<T, C>>,
    spares: &'e mut Vec<T>,
    /// What the new offers own. It counts only once they are stored, but must fit the limit.
    heap: u64,
    memory: &'e MemoryBudget,
    error: Option<Error>,
}

impl<T: Clone, C> OfferWriter<'_, '_, T, C> {
    /// Adds a move if it `is_useful`. For a state that is cheap to copy, that takes no branch.
    #[inline(always)]
    pub fn push(
        &mut self,
        state: Cow<'_, T>,
        step: C,
        is_useful: bool,
        heap_of: impl Fn(&T) -> u64,
    ) {
        let is_cheap = !needs_drop::<T>() && size_of::<T>() <= 32;
        if !is_cheap && !is_useful {
            return;
        }
        let state = match state {
            Cow::Borrowed(state) if needs_drop::<T>() => self.extra.copy(state),
            state => state.into_owned(),
        };
        let heap = heap_of(&state);
        if heap > 0 && !self.extra.affords(heap) {
            return;
        }

        let offer = Offer { state, step };
        if self.list.has_room() {
            self.list.push_if(offer, is_useful);
        } else if is_useful {
            self.extra.push(offer);
        }
    }
}

impl<T: Clone, C> Extra<'_, T, C> {
    #[cold]
    #[inline(never)]
    fn push(&mut self, offer: Offer<T, C>) {
        if self.error.is_none() {
            self.error = self.memory.push(&mut self.offers, offer).err();
        }
    }

    fn affords(&mut self, heap: u64) -> bool {
        self.heap += heap;
        if self.error.is_none() {
            self.error = self.memory.afford(self.heap).err();
        }
        self.error.is_none()
    }

    fn copy(&mut self, state: &T) -> T {
        if let Some(mut spare) = self.spares.pop() {
            spare.clone_from(state);
            return spare;
        }
        // Only a space that lends its states has any use for spares, and it can do without them.
        _ = self.memory.reserve_exact(self.spares, MOST_SPARES);
        state.clone()
    }
}
