//! Successors on their way into a store. Handling a few hundred at once lets their cache misses
//! overlap, and keeps unpredictable branches out of the loops.

use std::mem::needs_drop;
use std::ops::Range;

use super::budget::{MemoryBudget, bytes};
use super::hashing::check_rank;
use crate::bits::{bitmask, ones, retain};
use crate::error::{Error, ErrorKind, Postponed, Source};
use crate::space::{Ranked, Successors};

/// No more states than this are expanded between two looks at the limits.
pub const MOST_EXPANDED: usize = 128;
/// Nor is another one once they have this many successors to store.
pub const ENOUGH_CANDIDATES: usize = 512;
/// Nor once their successors own this much heap.
const ENOUGH_HEAP: u64 = 64 << 10;
/// Heap is paid for in steps of this size, so that a usual batch never touches the memory budget.
const HEAP_STEP: u64 = 2 * ENOUGH_HEAP;
/// As many cache misses as the widest cores can have under way.
pub const LOOKAHEAD: usize = 128;

#[derive(Debug)]
pub struct Candidate<T> {
    pub state: T,
    /// Which of the expanded states it came from.
    pub parent: u32,
}

#[derive(Debug)]
pub struct Batch<T> {
    /// Only the first `len` count. The rest wait to be overwritten, which reuses their heap.
    pool: Vec<Candidate<T>>,
    len: usize,
    /// Candidates for which the pool had no slot, until the batch is full.
    extra: Vec<Candidate<T>>,
    /// The hash or rank of each candidate, once they are set.
    keys: Vec<u64>,
    /// The candidates that may be new, in order.
    kept: Vec<u32>,
    /// Why the state after those of this batch could not be expanded.
    failure: Postponed,
    /// Whether the pool's states own too much heap to wait there for reuse.
    is_heavy: bool,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self {
            pool: Vec::new(),
            len: 0,
            extra: Vec::new(),
            keys: Vec::new(),
            kept: Vec::new(),
            failure: Postponed::default(),
            is_heavy: false,
        }
    }
}

impl<T: Clone> Batch<T> {
    pub fn candidates(&self) -> &[Candidate<T>] {
        &self.pool[..self.len]
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = &T> {
        self.candidates().iter().map(|candidate| &candidate.state)
    }

    pub fn keys(&self) -> &[u64] {
        &self.keys[..self.len]
    }

    pub fn kept_count(&self) -> usize {
        self.kept.len()
    }

    pub fn kept_states(&self) -> impl Iterator<Item = &T> {
        self.kept.iter().map(|&at| &self.pool[at as usize].state)
    }

    #[cfg(feature = "rayon")]
    pub fn kept_keys(&self) -> impl Iterator<Item = u64> {
        self.kept.iter().map(|&at| self.keys[at as usize])
    }

    pub fn kept_parents(&self) -> impl Iterator<Item = usize> {
        let candidates = self.candidates();
        let kept = self.kept.iter();
        kept.map(|&at| candidates[at as usize].parent as usize)
    }

    /// Adds to `stuck` the positions of those `expanded` states that gave no candidate.
    pub fn note_stuck(&self, expanded: Range<usize>, stuck: &mut Vec<usize>) {
        let mut has_move = [false; MOST_EXPANDED];
        for candidate in self.candidates() {
            has_move[candidate.parent as usize % MOST_EXPANDED] = true;
        }
        let first = expanded.start;
        stuck.extend(expanded.filter(|position| !has_move[position - first]));
    }

    pub fn bytes(&self) -> u64 {
        bytes(&self.pool) + bytes(&self.extra) + bytes(&self.keys) + bytes(&self.kept)
    }

    /// Drops the states, and keeps the buffers.
    pub fn clear(&mut self) {
        self.len = 0;
        self.keys.clear();
        self.kept.clear();
        self.failure = Postponed::default();
        if needs_drop::<T>() {
            self.pool.clear();
        }
    }

    /// Returns the error of the state after those of this batch, if it failed.
    pub fn check_next(&mut self) -> Result<(), Error> {
        self.failure.raise()
    }

    /// Like `fill_weighing`, for states whose heap does not count.
    #[inline]
    pub fn fill<U>(
        &mut self,
        sources: &[U],
        memory: &MemoryBudget,
        list: impl FnMut(&U, &mut Collector<'_, '_, T, fn(&T) -> u64>),
    ) -> Result<usize, Error> {
        self.fill_weighing(sources, memory, (|_| 0) as fn(&T) -> u64, list)
    }

    /// Fills the batch from the first few of `sources`, and returns how many those were. The heap
    /// of the candidates must fit the memory limit; whoever stores them pays for it from then on.
    ///
    /// A source that fails ends the batch before it, and its error waits for the next call. So
    /// whether a goal is found first does not depend on where batches end.
    #[inline(always)]
    pub fn fill_weighing<U, W: Fn(&T) -> u64>(
        &mut self,
        sources: &[U],
        memory: &MemoryBudget,
        heap_of: W,
        mut list: impl FnMut(&U, &mut Collector<'_, '_, T, W>),
    ) -> Result<usize, Error> {
        self.drop_heavy_states();
        self.extra.clear();
        self.kept.clear();
        self.len = 0;
        self.check_next()?;
        let mut spill = Spill {
            extra: &mut self.extra,
            memory,
            paid_heap: 0,
            unpaid_heap: 0,
            error: None,
        };
        let mut out = Collector {
            slots: &mut self.pool,
            len: 0,
            parent: 0,
            heap_of,
            spill: &mut spill,
        };
        let mut len = 0;
        for source in sources.iter().take(MOST_EXPANDED) {
            list(source, &mut out);
            if out.spill.error.is_some() {
                break;
            }
            len = out.len;
            out.parent += 1;
            if len >= ENOUGH_CANDIDATES || out.spill.has_enough_heap() {
                break;
            }
        }
        let expanded = out.parent as usize;
        let Spill {
            paid_heap, error, ..
        } = spill;
        self.is_heavy = paid_heap > 0;
        let outcome = match error {
            Some(error) if expanded == 0 || error.is_limit() => Err(error),
            failure => self.finish_filling(len, failure, memory),
        };
        memory.release(paid_heap);
        if let Err(error) = &outcome {
            memory.note_lost_successors(error);
            self.drop_heavy_states();
        }
        outcome.map(|()| expanded)
    }

    fn finish_filling(
        &mut self,
        len: usize,
        failure: Option<Error>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        if !self.extra.is_empty() {
            memory.reserve(&mut self.pool, self.extra.len())?;
            self.pool.append(&mut self.extra);
        }
        let missing = len.saturating_sub(self.keys.len());
        memory.reserve(&mut self.keys, missing)?;
        memory.reserve(&mut self.kept, len)?;
        self.len = len;
        self.failure = Postponed::from(failure);
        Ok(())
    }

    /// Empties a batch whose heap would otherwise linger, unseen by the memory budget.
    pub fn drop_heavy_states(&mut self) {
        if needs_drop::<T>() && self.is_heavy {
            self.len = 0;
            self.pool.clear();
            self.extra.clear();
            self.is_heavy = false;
        }
    }

    /// Fills the batch with `states` themselves.
    pub fn load(
        &mut self,
        mut states: impl Iterator<Item = T>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        self.fill(&[()], memory, |(), out| {
            for state in states.by_ref() {
                out.push((), state);
            }
        })?;
        Ok(())
    }

    #[inline]
    pub fn set_keys(&mut self, mut key_of: impl FnMut(&T) -> u64) {
        // As arguments the slices are known not to overlap what `key_of` reads, which is then read once.
        #[inline]
        fn fill<T>(keys: &mut [u64], pool: &[Candidate<T>], key_of: &mut impl FnMut(&T) -> u64) {
            for (key, candidate) in keys.iter_mut().zip(pool) {
                *key = key_of(&candidate.state);
            }
        }
        self.keys.resize(self.len, 0);
        fill(&mut self.keys, &self.pool, &mut key_of);
    }

    pub fn rank_keys<S: Ranked<State = T>>(&mut self, space: &S, count: u64) -> Result<(), Error> {
        let mut highest = 0;
        self.set_keys(|state| {
            let rank = space.rank(state);
            highest = highest.max(rank);
            rank
        });
        if self.len > 0 {
            check_rank(highest, count)?;
        }
        Ok(())
    }

    /// Keeps the candidates for which `keep(key, state)` holds.
    #[inline]
    pub fn select(&mut self, keep: impl FnMut(u64, &T) -> bool) {
        select_into(&mut self.kept, &self.pool, &self.keys, keep);
    }

    /// Like `select`, and shows `prefetch` each key `lookahead` candidates before its own.
    #[inline]
    pub fn select_ahead(
        &mut self,
        lookahead: usize,
        prefetch: impl Fn(u64),
        mut keep: impl FnMut(u64, &T) -> bool,
    ) {
        let mut ahead = self.keys.iter().copied();
        for key in ahead.by_ref().take(lookahead) {
            prefetch(key);
        }
        select_into(&mut self.kept, &self.pool, &self.keys, |key, state| {
            if let Some(key) = ahead.next() {
                prefetch(key);
            }
            keep(key, state)
        });
    }

    /// Narrows the kept candidates to those for which `keep(key, state)` holds.
    #[inline]
    pub fn narrow(&mut self, mut keep: impl FnMut(u64, &T) -> bool) {
        let pool = &self.pool[..self.len];
        let keys = &self.keys[..self.len];
        retain(&mut self.kept, |at| {
            keep(keys[at as usize], &pool[at as usize].state)
        });
    }

    /// Like `narrow`, but `keep` also sees the candidates that it has kept so far.
    #[inline]
    pub fn narrow_in_order(&mut self, mut keep: impl FnMut(u64, &T, Earlier<'_, T>) -> bool) {
        let pool = &self.pool[..];
        let mut count = 0;
        for nth in 0..self.kept.len() {
            let at = self.kept[nth] as usize;
            let kept = &self.kept[..count];
            if keep(self.keys[at], &pool[at].state, Earlier { pool, kept }) {
                self.kept[count] = at as u32;
                count += 1;
            }
        }
        self.kept.truncate(count);
    }

    /// Moves the kept candidates to the end of `out`, which has room.
    pub fn take_kept<U>(&mut self, out: &mut Vec<U>, convert: impl Fn(T, u32) -> U) {
        if needs_drop::<T>() {
            // From the back, so that what fills each gap is no kept candidate.
            let first = out.len();
            for &at in self.kept.iter().rev() {
                let Candidate { state, parent } = self.pool.swap_remove(at as usize);
                out.push(convert(state, parent));
            }
            out[first..].reverse();
            self.drop_heavy_states();
        } else {
            let kept = self.kept.iter().map(|&at| &self.pool[at as usize]);
            out.extend(kept.map(|kept| convert(kept.state.clone(), kept.parent)));
        }
        self.len = 0;
        self.kept.clear();
    }
}

/// Gathering the kept candidates of several batches in one.
#[cfg(feature = "rayon")]
impl<T: Clone> Batch<T> {
    /// Makes room to `absorb` this many.
    pub fn reserve(&mut self, more: usize, memory: &MemoryBudget) -> Result<(), Error> {
        self.pool.truncate(self.len);
        self.keys.truncate(self.len);
        memory.reserve(&mut self.pool, more)?;
        memory.reserve(&mut self.keys, more)?;
        memory.reserve(&mut self.kept, more)
    }

    /// Moves the kept candidates of `other` here, with `shift` added to their parents.
    pub fn absorb(&mut self, other: &mut Self, shift: u32) {
        let more = other.kept.len();
        self.keys.extend(other.kept_keys());
        self.kept.extend(self.len as u32..(self.len + more) as u32);
        other.take_kept(&mut self.pool, |state, parent| Candidate {
            state,
            parent: parent + shift,
        });
        self.len += more;
    }

    /// The places of the kept candidates, which must stay in order.
    pub(super) fn kept_mut(&mut self) -> &mut Vec<u32> {
        &mut self.kept
    }

    pub(super) fn kept_state(&self, nth: usize) -> Option<&T> {
        let at = *self.kept.get(nth)?;
        Some(&self.pool[at as usize].state)
    }
}

#[inline(always)]
fn select_into<T>(
    kept: &mut Vec<u32>,
    pool: &[Candidate<T>],
    keys: &[u64],
    mut keep: impl FnMut(u64, &T) -> bool,
) {
    kept.clear();
    let chunks = pool.chunks(64).zip(keys.chunks(64));
    for (first, (candidates, keys)) in (0..).step_by(64).zip(chunks) {
        let pairs = candidates.iter().zip(keys);
        let mask = bitmask(pairs, |(candidate, &key)| keep(key, &candidate.state));
        kept.extend(ones(mask).map(|bit| first + bit));
    }
}

/// The candidates that [`Batch::narrow_in_order`] has kept so far.
#[derive(Debug)]
pub struct Earlier<'a, T> {
    pool: &'a [Candidate<T>],
    kept: &'a [u32],
}

impl<T> Earlier<'_, T> {
    pub fn count(&self) -> usize {
        self.kept.len()
    }

    pub fn get(&self, nth: usize) -> Option<&T> {
        let at = *self.kept.get(nth)?;
        Some(&self.pool[at as usize].state)
    }
}

/// The `out` that a space sees. Nothing rare touches its own fields, so they can stay in registers.
#[derive(Debug)]
pub struct Collector<'a, 'r, T, W> {
    slots: &'a mut [Candidate<T>],
    len: usize,
    parent: u32,
    heap_of: W,
    spill: &'a mut Spill<'r, T>,
}

#[derive(Debug)]
struct Spill<'r, T> {
    extra: &'r mut Vec<Candidate<T>>,
    memory: &'r MemoryBudget,
    /// The heap that the candidates own.
    paid_heap: u64,
    unpaid_heap: u64,
    error: Option<Error>,
}

impl<T> Spill<'_, T> {
    #[inline]
    fn has_enough_heap(&self) -> bool {
        needs_drop::<T>() && self.paid_heap + self.unpaid_heap >= ENOUGH_HEAP
    }

    /// Whether the batch may hold a state that owns `heap` bytes.
    #[inline]
    fn admits(&mut self, heap: u64) -> bool {
        if heap == 0 {
            return true;
        }
        self.unpaid_heap = self.unpaid_heap.saturating_add(heap);
        self.unpaid_heap < HEAP_STEP || self.pay()
    }

    #[cold]
    #[inline(never)]
    fn pay(&mut self) -> bool {
        if self.error.is_none() {
            self.error = self.memory.charge(self.unpaid_heap).err();
        }
        if self.error.is_some() {
            return false;
        }
        self.paid_heap += std::mem::take(&mut self.unpaid_heap);
        true
    }

    #[cold]
    #[inline(never)]
    fn push(&mut self, state: T, parent: u32) {
        if self.error.is_some() {
            return;
        }
        self.error = if self.extra.len() < 1 << 30 {
            let candidate = Candidate { state, parent };
            self.memory.push(self.extra, candidate).err()
        } else {
            let message = "a state has over 2^30 moves";
            Some(Error::new(ErrorKind::Exhausted, message))
        };
    }
}

impl<T, W> Collector<'_, '_, T, W> {
    /// Ends the batch, if `outcome` is an error.
    pub fn require(&mut self, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.spill.error.get_or_insert(error);
        }
    }
}

impl<A, T: Clone, W: Fn(&T) -> u64> Successors<A, T> for Collector<'_, '_, T, W> {
    #[inline(always)]
    fn push(&mut self, _: A, state: T) {
        if !self.spill.admits((self.heap_of)(&state)) {
            return;
        }
        let Self { len, parent, .. } = *self;
        match self.slots.get_mut(len) {
            Some(slot) => *slot = Candidate { state, parent },
            None => self.spill.push(state, parent),
        }
        self.len = len + 1;
    }

    #[inline(always)]
    fn push_ref(&mut self, _: A, state: &T) {
        if !self.spill.admits((self.heap_of)(state)) {
            return;
        }
        let Self { len, parent, .. } = *self;
        match self.slots.get_mut(len) {
            Some(slot) => {
                slot.state.clone_from(state);
                slot.parent = parent;
            }
            None => self.spill.push(state.clone(), parent),
        }
        self.len = len + 1;
    }

    fn fail(&mut self, error: impl Into<Source>) {
        self.require(Err(Error::failed(error.into())));
    }
}
