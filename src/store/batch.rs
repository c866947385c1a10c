//! Successors on their way into a store. Handling a few hundred at once lets their cache misses
//! overlap, and keeps unpredictable branches out of the loops.

use std::hash::{BuildHasher, Hash};
use std::mem::needs_drop;

use super::meter::{Meter, bytes};
use crate::error::Source;
use crate::{Error, ErrorKind, Ranked, Successors};

const MOST_EXPANDED: usize = 64;
const ENOUGH_CANDIDATES: usize = 512;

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
    /// The hash or rank of each candidate.
    pub keys: Vec<u64>,
    /// The candidates that may be new, in order.
    pub kept: Vec<u32>,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { pool: Vec::new(), len: 0, keys: Vec::new(), kept: Vec::new() }
    }
}

/// Mixes a hash once more, since tables use its high bits and Fx hashes of bit masks cluster there.
#[inline]
pub fn hash_key<T: Hash>(hasher: &impl BuildHasher, state: &T) -> u64 {
    hasher.hash_one(state).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline]
pub fn checked_rank<S: Ranked>(space: &S, state: &S::State, count: u64) -> Result<u64, Error> {
    let rank = space.rank(state);
    if rank < count { Ok(rank) } else { Err(rank_out_of_range(rank, count)) }
}

#[cold]
fn rank_out_of_range(rank: u64, count: u64) -> Error {
    Error::contract(format!("the rank {rank} is not below the `rank_count` of {count}"))
}

impl<T: Clone + Eq + Hash> Batch<T> {
    #[inline]
    pub fn candidates(&self) -> &[Candidate<T>] {
        &self.pool[..self.len]
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = &T> {
        self.candidates().iter().map(|candidate| &candidate.state)
    }

    pub fn kept_states(&self) -> impl Iterator<Item = &T> {
        self.kept.iter().map(|&at| &self.pool[at as usize].state)
    }

    pub fn bytes(&self) -> u64 {
        bytes(&self.pool) + bytes(&self.keys) + bytes(&self.kept)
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
    #[inline]
    pub fn fill<U>(
        &mut self,
        sources: &[U],
        meter: &Meter,
        mut list: impl FnMut(&U, &mut Sink<'_, T>),
    ) -> Result<usize, Error> {
        let mut sink = Sink { pool: &mut self.pool, len: 0, parent: 0, meter, error: None };
        for source in sources.iter().take(MOST_EXPANDED) {
            list(source, &mut sink);
            sink.parent += 1;
            if sink.len >= ENOUGH_CANDIDATES || sink.error.is_some() {
                break;
            }
        }
        let Sink { len, parent, error, .. } = sink;
        self.len = len;
        self.keys.clear();
        self.kept.clear();
        error.map_or(Ok(()), Err)?;
        meter.reserve(&mut self.keys, len)?;
        meter.reserve(&mut self.kept, len)?;
        Ok(parent as usize)
    }

    /// Fills the batch with `states` themselves.
    pub fn load(&mut self, states: impl Iterator<Item = T>, meter: &Meter) -> Result<(), Error> {
        let mut states = states;
        self.fill(&[()], meter, |(), sink| states.by_ref().for_each(|state| sink.push((), state)))?;
        Ok(())
    }

    pub fn hash_keys(&mut self, hasher: &impl BuildHasher) {
        self.keys.clear();
        self.keys.extend(self.pool[..self.len].iter().map(|c| hash_key(hasher, &c.state)));
    }

    pub fn rank_keys<S: Ranked<State = T>>(&mut self, space: &S, count: u64) -> Result<(), Error> {
        let mut highest = 0;
        self.keys.clear();
        self.keys.extend(self.pool[..self.len].iter().map(|candidate| {
            let rank = space.rank(&candidate.state);
            highest = highest.max(rank);
            rank
        }));
        if highest < count || self.len == 0 { Ok(()) } else { Err(rank_out_of_range(highest, count)) }
    }

    /// Keeps the candidates for which `keep(key, state)` holds, without a branch on the verdict.
    #[inline]
    pub fn select(&mut self, mut keep: impl FnMut(u64, &T) -> bool) {
        self.kept.resize(self.len, 0);
        let (kept, mut count) = (&mut self.kept[..], 0);
        for (at, (candidate, &key)) in self.pool.iter().zip(&self.keys).enumerate() {
            kept[count] = at as u32;
            count += usize::from(keep(key, &candidate.state));
        }
        self.kept.truncate(count);
    }

    /// Narrows the kept candidates. `keep` also sees those that it has kept so far.
    #[inline]
    pub fn narrow(&mut self, mut keep: impl FnMut(u64, &T, Earlier<'_, T>) -> bool) {
        let (pool, keys, kept, mut count) = (&self.pool[..], &self.keys[..], &mut self.kept[..], 0);
        for position in 0..kept.len() {
            let at = kept[position] as usize;
            kept[count] = at as u32;
            count += usize::from(keep(keys[at], &pool[at].state, Earlier(pool, &kept[..count])));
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
            out.extend(self.pool.drain(..self.kept.len()).map(|c| convert(c.state, c.parent)));
        } else {
            let kept = self.kept.iter().map(|&at| &self.pool[at as usize]);
            out.extend(kept.map(|c| convert(c.state.clone(), c.parent)));
        }
        self.len = 0;
        self.keys.clear();
        self.kept.clear();
    }

    /// Moves the kept candidates of `other` here, with `shift` added to their parents.
    #[cfg(feature = "rayon")]
    pub fn absorb(&mut self, other: &mut Self, shift: u32, meter: &Meter) -> Result<(), Error> {
        let more = other.kept.len();
        self.pool.truncate(self.len);
        meter.reserve(&mut self.pool, more)?;
        meter.reserve(&mut self.keys, more)?;
        meter.reserve(&mut self.kept, more)?;
        self.keys.extend(other.kept.iter().map(|&at| other.keys[at as usize]));
        self.kept.extend(self.len as u32..(self.len + more) as u32);
        other.take_kept(&mut self.pool, |state, parent| Candidate { state, parent: parent + shift });
        self.len += more;
        Ok(())
    }
}

/// The candidates that [`Batch::narrow`] has kept so far.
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

/// The `out` that a space sees.
#[derive(Debug)]
pub struct Sink<'a, T> {
    pool: &'a mut Vec<Candidate<T>>,
    len: usize,
    parent: u32,
    meter: &'a Meter,
    error: Option<Error>,
}

impl<T> Sink<'_, T> {
    /// Ends the batch, if `outcome` is an error.
    #[inline]
    pub fn require(&mut self, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.error.get_or_insert(error);
        }
    }

    #[inline(never)]
    fn extend_pool(&mut self, state: T) {
        if self.error.is_none() {
            let candidate = Candidate { state, parent: self.parent };
            self.error = match self.len < i32::MAX as usize {
                true => self.meter.push(self.pool, candidate).err(),
                false => Some(Error::new(ErrorKind::Exhausted, "a state has over 2^31 moves")),
            };
            self.len = self.pool.len();
        }
    }
}

impl<A, T: Clone> Successors<A, T> for Sink<'_, T> {
    #[inline(always)]
    fn push(&mut self, _: A, state: T) {
        let len = self.len;
        let Some(slot) = self.pool.get_mut(len) else { return self.extend_pool(state) };
        *slot = Candidate { state, parent: self.parent };
        self.len = len + 1;
    }

    #[inline(always)]
    fn push_ref(&mut self, _: A, state: &T) {
        let Some(slot) = self.pool.get_mut(self.len) else { return self.extend_pool(state.clone()) };
        slot.state.clone_from(state);
        slot.parent = self.parent;
        self.len += 1;
    }

    fn fail(&mut self, error: impl Into<Source>) {
        self.error.get_or_insert_with(|| Error::failed(error.into()));
    }
}
