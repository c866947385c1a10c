//! Successors on their way into a store. Handling a few hundred at once lets their cache misses
//! overlap, and keeps unpredictable branches out of the loops.

use std::hash::{BuildHasher, Hash};
use std::mem::needs_drop;

use super::meter::{Meter, bytes};
use crate::bits::{ones, retain, verdicts};
use crate::error::Source;
use crate::{Error, ErrorKind, Ranked, Successors};

const MOST_EXPANDED: usize = 128;
const ENOUGH_CANDIDATES: usize = 512;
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
    pub keys: Vec<u64>,
    /// The candidates that may be new, in order.
    pub kept: Vec<u32>,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self {
            pool: Vec::new(),
            len: 0,
            extra: Vec::new(),
            keys: Vec::new(),
            kept: Vec::new(),
        }
    }
}

/// Mixes a hash once more, since tables use its high bits and Fx hashes of bit masks cluster there.
#[inline]
pub fn hash_key<T: Hash>(hasher: &impl BuildHasher, state: &T) -> u64 {
    super::mix(hasher.hash_one(state))
}

#[inline]
pub fn checked_rank<S: Ranked>(space: &S, state: &S::State, count: u64) -> Result<u64, Error> {
    let rank = space.rank(state);
    if rank < count {
        Ok(rank)
    } else {
        Err(rank_out_of_range(rank, count))
    }
}

#[cold]
fn rank_out_of_range(rank: u64, count: u64) -> Error {
    Error::contract(format!(
        "the rank {rank} is not below the `rank_count` of {count}"
    ))
}

impl<T: Clone + Eq + Hash> Batch<T> {
    #[inline]
    pub fn candidates(&self) -> &[Candidate<T>] {
        &self.pool[..self.len]
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = &T> {
        self.candidates().iter().map(|candidate| &candidate.state)
    }

    /// Whether the expanded states have more than `count` moves each, on average.
    #[inline]
    pub fn has_more_moves_than(&self, count: usize) -> bool {
        self.candidates()
            .last()
            .is_some_and(|last| self.len > count * (last.parent as usize + 1))
    }

    pub fn kept_states(&self) -> impl Iterator<Item = &T> {
        self.kept.iter().map(|&at| &self.pool[at as usize].state)
    }

    #[inline]
    pub fn kept_parents(&self) -> impl Iterator<Item = usize> {
        let candidates = self.candidates();
        self.kept
            .iter()
            .map(|&at| candidates[at as usize].parent as usize)
    }

    pub fn bytes(&self) -> u64 {
        bytes(&self.pool) + bytes(&self.extra) + bytes(&self.keys) + bytes(&self.kept)
    }

    /// Drops the states, and keeps the buffers.
    pub fn clear(&mut self) {
        self.len = 0;
        self.keys.clear();
        self.kept.clear();
        if needs_drop::<T>() {
            self.pool.clear();
        }
    }

    /// Fills the batch from the first few of `sources`, and returns how many those were.
    #[inline(always)]
    pub fn fill<U>(
        &mut self,
        sources: &[U],
        meter: &Meter,
        mut list: impl FnMut(&U, &mut Sink<'_, '_, T>),
    ) -> Result<usize, Error> {
        self.extra.clear();
        self.kept.clear();
        self.len = 0;
        let mut rare = Rare {
            extra: &mut self.extra,
            meter,
            error: None,
        };
        let mut sink = Sink {
            slots: &mut self.pool,
            len: 0,
            parent: 0,
            rare: &mut rare,
        };
        for source in sources.iter().take(MOST_EXPANDED) {
            list(source, &mut sink);
            sink.parent += 1;
            if sink.len >= ENOUGH_CANDIDATES || sink.rare.error.is_some() {
                break;
            }
        }
        let Sink { len, parent, .. } = sink;
        rare.error.map_or(Ok(()), Err)?;
        if !self.extra.is_empty() {
            meter.reserve(&mut self.pool, self.extra.len())?;
            self.pool.append(&mut self.extra);
        }
        let missing = len.saturating_sub(self.keys.len());
        meter.reserve(&mut self.keys, missing)?;
        meter.reserve(&mut self.kept, len)?;
        self.len = len;
        Ok(parent as usize)
    }

    /// Fills the batch with `states` themselves.
    pub fn load(&mut self, states: impl Iterator<Item = T>, meter: &Meter) -> Result<(), Error> {
        let mut states = states;
        self.fill(&[()], meter, |(), sink| {
            states.by_ref().for_each(|state| sink.push((), state))
        })?;
        Ok(())
    }

    #[inline(always)]
    fn set_keys(&mut self, mut key_of: impl FnMut(&T) -> u64) {
        // As arguments the slices are known not to overlap what `key_of` reads, which is then read once.
        #[inline]
        fn fill<T>(
            keys: &mut [u64],
            candidates: &[Candidate<T>],
            key_of: &mut impl FnMut(&T) -> u64,
        ) {
            for (key, candidate) in keys.iter_mut().zip(candidates) {
                *key = key_of(&candidate.state);
            }
        }
        self.keys.resize(self.len, 0);
        fill(&mut self.keys, &self.pool, &mut key_of);
    }

    #[inline]
    pub fn hash_keys(&mut self, hasher: &impl BuildHasher) {
        self.set_keys(|state| hash_key(hasher, state));
    }

    pub fn rank_keys<S: Ranked<State = T>>(&mut self, space: &S, count: u64) -> Result<(), Error> {
        let mut highest = 0;
        self.set_keys(|state| {
            let rank = space.rank(state);
            highest = highest.max(rank);
            rank
        });
        if highest < count || self.len == 0 {
            Ok(())
        } else {
            Err(rank_out_of_range(highest, count))
        }
    }

    /// Keeps the candidates for which `keep(key, state)` holds.
    #[inline(always)]
    pub fn select(&mut self, keep: impl FnMut(u64, &T) -> bool) {
        Self::select_into(&mut self.kept, &self.pool, &self.keys, keep);
    }

    /// Like `select`, and shows `prefetch` each key a little before its turn.
    #[inline(always)]
    pub fn select_ahead(&mut self, prefetch: impl Fn(u64), mut keep: impl FnMut(u64, &T) -> bool) {
        let mut ahead = self.keys.iter().copied();
        ahead.by_ref().take(LOOKAHEAD).for_each(&prefetch);
        Self::select_into(&mut self.kept, &self.pool, &self.keys, |key, state| {
            ahead.next().map(&prefetch);
            keep(key, state)
        });
    }

    #[inline(always)]
    fn select_into(
        kept: &mut Vec<u32>,
        pool: &[Candidate<T>],
        keys: &[u64],
        mut keep: impl FnMut(u64, &T) -> bool,
    ) {
        kept.clear();
        for (first, (candidates, keys)) in
            (0..).step_by(64).zip(pool.chunks(64).zip(keys.chunks(64)))
        {
            let verdicts = verdicts(candidates.iter().zip(keys), |(candidate, &key)| {
                keep(key, &candidate.state)
            });
            kept.extend(ones(verdicts).map(|bit| first + bit));
        }
    }

    pub fn select_all(&mut self) {
        self.kept.clear();
        self.kept.extend(0..self.len as u32);
    }

    /// Narrows the kept candidates to those for which `keep(key, state)` holds.
    #[inline]
    pub fn narrow(&mut self, mut keep: impl FnMut(u64, &T) -> bool) {
        let (pool, keys) = (&self.pool[..self.len], &self.keys[..self.len]);
        retain(&mut self.kept, |at| {
            keep(keys[at as usize], &pool[at as usize].state)
        });
    }

    /// Like `narrow`, but `keep` also sees the candidates that it has kept so far.
    #[inline]
    pub fn narrow_in_turn(&mut self, mut keep: impl FnMut(u64, &T, Earlier<'_, T>) -> bool) {
        let (pool, keys, kept, mut count) = (&self.pool[..], &self.keys[..], &mut self.kept[..], 0);
        for position in 0..kept.len() {
            let at = kept[position] as usize;
            if keep(keys[at], &pool[at].state, Earlier(pool, &kept[..count])) {
                kept[count] = at as u32;
                count += 1;
            }
        }
        self.kept.truncate(count);
    }

    /// Moves the kept candidates to the end of `out`, which has room.
    #[inline]
    pub fn take_kept<U>(&mut self, out: &mut Vec<U>, convert: impl Fn(T, u32) -> U) {
        if needs_drop::<T>() {
            for (front, &at) in self.kept.iter().enumerate() {
                self.pool.swap(front, at as usize);
            }
            out.extend(
                self.pool
                    .drain(..self.kept.len())
                    .map(|c| convert(c.state, c.parent)),
            );
        } else {
            let kept = self.kept.iter().map(|&at| &self.pool[at as usize]);
            out.extend(kept.map(|c| convert(c.state.clone(), c.parent)));
        }
        self.len = 0;
        self.kept.clear();
    }

    /// Makes room to `absorb` this many.
    #[cfg(feature = "rayon")]
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<(), Error> {
        self.pool.truncate(self.len);
        self.keys.truncate(self.len);
        meter.reserve(&mut self.pool, more)?;
        meter.reserve(&mut self.keys, more)?;
        meter.reserve(&mut self.kept, more)
    }

    /// Moves the kept candidates of `other` here, with `shift` added to their parents.
    #[cfg(feature = "rayon")]
    pub fn absorb(&mut self, other: &mut Self, shift: u32, meter: &Meter) -> Result<(), Error> {
        let more = other.kept.len();
        self.reserve(more, meter)?;
        self.keys
            .extend(other.kept.iter().map(|&at| other.keys[at as usize]));
        self.kept.extend(self.len as u32..(self.len + more) as u32);
        other.take_kept(&mut self.pool, |state, parent| Candidate {
            state,
            parent: parent + shift,
        });
        self.len += more;
        Ok(())
    }
}

/// The candidates that [`Batch::narrow_in_turn`] has kept so far.
#[derive(Debug)]
pub struct Earlier<'a, T>(&'a [Candidate<T>], &'a [u32]);

impl<T> Earlier<'_, T> {
    pub fn count(&self) -> usize {
        self.1.len()
    }

    pub fn get(&self, position: usize) -> &T {
        &self.0[self.1[position] as usize].state
    }
}

/// The `out` that a space sees. Nothing rare touches its own fields, so they can stay in registers.
#[derive(Debug)]
pub struct Sink<'a, 'r, T> {
    slots: &'a mut [Candidate<T>],
    len: usize,
    parent: u32,
    rare: &'a mut Rare<'r, T>,
}

#[derive(Debug)]
struct Rare<'r, T> {
    extra: &'r mut Vec<Candidate<T>>,
    meter: &'r Meter,
    error: Option<Error>,
}

impl<T> Rare<'_, T> {
    #[cold]
    #[inline(never)]
    fn push(&mut self, state: T, parent: u32) {
        if self.error.is_none() {
            self.error = match self.extra.len() < 1 << 30 {
                true => self
                    .meter
                    .push(self.extra, Candidate { state, parent })
                    .err(),
                false => Some(Error::new(
                    ErrorKind::Exhausted,
                    "a state has over 2^30 moves",
                )),
            };
        }
    }
}

impl<T> Sink<'_, '_, T> {
    /// Ends the batch, if `outcome` is an error.
    #[inline]
    pub fn require(&mut self, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.rare.error.get_or_insert(error);
        }
    }
}

impl<A, T: Clone> Successors<A, T> for Sink<'_, '_, T> {
    #[inline(always)]
    fn push(&mut self, _: A, state: T) {
        let Self { len, parent, .. } = *self;
        match self.slots.get_mut(len) {
            Some(slot) => *slot = Candidate { state, parent },
            None => self.rare.push(state, parent),
        }
        self.len = len + 1;
    }

    #[inline(always)]
    fn push_ref(&mut self, _: A, state: &T) {
        let Self { len, parent, .. } = *self;
        match self.slots.get_mut(len) {
            Some(slot) => {
                slot.state.clone_from(state);
                slot.parent = parent;
            }
            None => self.rare.push(state.clone(), parent),
        }
        self.len = len + 1;
    }

    fn fail(&mut self, error: impl Into<Source>) {
        self.rare
            .error
            .get_or_insert_with(|| Error::failed(error.into()));
    }
}
