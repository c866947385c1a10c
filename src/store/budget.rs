//! Counts the memory of a search against its limit, and turns a refused allocation into an error.

use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::raw::{self, Zeroable};
use crate::error::{Error, ErrorKind, Size};
use crate::limits::Deadline;

/// Under a longer time limit than this, speed matters more than a stall of some milliseconds.
const SHORT_TIME: Duration = Duration::from_millis(500);

/// The limits that a store minds while it grows. Threads can share them.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    pub memory: &'a MemoryBudget,
    pub deadline: &'a Deadline<'a>,
}

/// Counts the bytes that an engine holds. Threads share it, and touch it only when a buffer grows.
#[derive(Debug, Default)]
pub struct MemoryBudget {
    limit: Option<u64>,
    is_hurried: bool,
    used: AtomicU64,
    peak: AtomicU64,
    has_lost_successors: AtomicBool,
}

/// The bytes that `buffer` holds.
pub fn bytes<T>(buffer: &Vec<T>) -> u64 {
    (buffer.capacity() * size_of::<T>()) as u64
}

impl MemoryBudget {
    #[inline]
    pub fn restart(&mut self) {
        *self.used.get_mut() = 0;
        *self.peak.get_mut() = 0;
        *self.has_lost_successors.get_mut() = false;
    }

    /// For an `error` that has made a search drop successors. After a limit they are generated again.
    #[cold]
    pub fn note_lost_successors(&self, error: &Error) {
        self.has_lost_successors.fetch_or(error.is_limit(), Relaxed);
    }

    #[inline]
    pub fn has_lost_successors(&self) -> bool {
        self.has_lost_successors.load(Relaxed)
    }

    #[inline]
    pub fn limit(&self) -> Option<u64> {
        self.limit
    }

    #[inline]
    pub fn set_limit(&mut self, limit: Option<u64>) {
        self.limit = limit;
    }

    /// Under a short time limit, no buffer may take long to grow.
    #[inline]
    pub fn set_time_limit(&mut self, time: Option<Duration>) {
        self.is_hurried = time.is_some_and(|time| time < SHORT_TIME);
    }

    /// For a buffer that will be touched all over. The first touch of one huge page can take 50 ms,
    /// so a search in a hurry does without them.
    pub fn prefer_huge_pages<T>(&self, buffer: &Vec<T>) {
        if !self.is_hurried {
            raw::prefer_huge_pages(buffer);
        }
    }

    /// Counts buffers left by an earlier query, or drops them if they might crowd this one out.
    pub fn inherit<B: Default>(&self, buffers: &mut B, held: u64) {
        if !self.admits_leftovers(held) {
            *buffers = B::default();
        }
    }

    /// Like `inherit`, for a caller that drops the buffers itself.
    #[inline]
    pub fn admits_leftovers(&self, held: u64) -> bool {
        let would_crowd = self.limit.is_some_and(|limit| held > limit / 8);
        held == 0 || !would_crowd && self.charge(held).is_ok()
    }

    #[inline]
    pub fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }

    /// The bytes that may still be taken.
    #[inline]
    pub fn room(&self) -> u64 {
        self.limit
            .unwrap_or(u64::MAX)
            .saturating_sub(self.used.load(Relaxed))
    }

    /// Taking nothing always succeeds, even under a limit that has been lowered past what is held.
    #[inline]
    pub fn charge(&self, bytes: u64) -> Result<(), Error> {
        if bytes == 0 {
            return Ok(());
        }
        self.charge_for(bytes, || Some(()))
    }

    /// Checks that `bytes` could be taken, for states that are only passing through.
    #[inline]
    pub fn afford(&self, bytes: u64) -> Result<(), Error> {
        if bytes > 0 && bytes > self.room() {
            self.charge(bytes)?;
            self.release(bytes);
        }
        Ok(())
    }

    /// Takes `bytes` for `allocate`. What the system refuses is given back, and is no part of the peak.
    fn charge_for<R>(&self, bytes: u64, allocate: impl FnOnce() -> Option<R>) -> Result<R, Error> {
        let limit = self.limit.unwrap_or(u64::MAX);
        let add = |used: u64| {
            used.checked_add(bytes)
                .filter(|&total| total <= limit || bytes == 0)
        };
        match self.used.fetch_update(Relaxed, Relaxed, add) {
            Ok(before) => {
                let allocated = allocate()
                    .ok_or_else(|| refused(bytes))
                    .inspect_err(|_| self.release(bytes))?;
                if before + bytes > self.peak() {
                    self.peak.fetch_max(before + bytes, Relaxed);
                }
                Ok(allocated)
            }
            Err(_) if self.limit.is_none() => Err(refused(bytes)),
            Err(used) => Err(Error::new(
                ErrorKind::MemoryLimit,
                format!(
                    "stopped at the memory limit of {:#}: {} in use, and {} more needed",
                    Size(limit),
                    Size(used),
                    Size(bytes)
                ),
            )),
        }
    }

    /// For an engine that starts a call with nothing, having dropped all that the last one took.
    pub fn release_all(&self) {
        self.used.store(0, Relaxed);
    }

    #[inline]
    pub fn release(&self, bytes: u64) {
        if bytes > 0 {
            let less = |used: u64| Some(used.saturating_sub(bytes));
            _ = self.used.fetch_update(Relaxed, Relaxed, less);
        }
    }

    /// Makes room for `more` items at the end of `buffer`.
    #[inline]
    pub fn reserve<T>(&self, buffer: &mut Vec<T>, more: usize) -> Result<(), Error> {
        if buffer.capacity() - buffer.len() >= more {
            Ok(())
        } else {
            self.grow(buffer, more)
        }
    }

    /// Like `reserve`, for a heap.
    #[inline]
    pub fn reserve_heap<T: Ord>(&self, heap: &mut BinaryHeap<T>, more: usize) -> Result<(), Error> {
        if heap.capacity() - heap.len() >= more {
            return Ok(());
        }
        let capacity = self.grown_capacity::<T>(heap.len(), heap.capacity(), more);
        let old = (heap.capacity() * size_of::<T>()) as u64;
        self.replace::<T>(old, capacity, || {
            heap.try_reserve_exact(capacity - heap.len()).ok()
        })
    }

    /// Like `reserve`, with nothing to spare.
    pub fn reserve_exact<T>(&self, buffer: &mut Vec<T>, more: usize) -> Result<(), Error> {
        let needed = buffer.len().saturating_add(more);
        if needed <= buffer.capacity() {
            Ok(())
        } else {
            self.set_capacity(buffer, needed)
        }
    }

    #[cold]
    fn grow<T>(&self, buffer: &mut Vec<T>, more: usize) -> Result<(), Error> {
        let capacity = self.grown_capacity::<T>(buffer.len(), buffer.capacity(), more);
        self.set_capacity(buffer, capacity)
    }

    /// Near the limit, a buffer takes what still fits in place of doubling.
    fn grown_capacity<T>(&self, len: usize, capacity: usize, more: usize) -> usize {
        let fits =
            usize::try_from(self.room() / size_of::<T>().max(1) as u64).unwrap_or(usize::MAX);
        let doubled = capacity.saturating_mul(2).max(8);
        doubled.min(fits).max(len.saturating_add(more))
    }

    fn set_capacity<T>(&self, buffer: &mut Vec<T>, capacity: usize) -> Result<(), Error> {
        let more = capacity - buffer.len();
        self.replace::<T>(bytes(buffer), capacity, || {
            buffer.try_reserve_exact(more).ok()
        })?;
        self.prefer_huge_pages(buffer);
        Ok(())
    }

    /// Has `reallocate` move a buffer of `old` bytes to one of `capacity` items. Both count meanwhile.
    #[cold]
    fn replace<T>(
        &self,
        old: u64,
        capacity: usize,
        reallocate: impl FnOnce() -> Option<()>,
    ) -> Result<(), Error> {
        let new = (capacity as u64).saturating_mul(size_of::<T>() as u64);
        self.charge_for(new, reallocate)?;
        self.release(old);
        Ok(())
    }

    #[inline]
    pub fn push<T>(&self, buffer: &mut Vec<T>, item: T) -> Result<(), Error> {
        self.reserve(buffer, 1)?;
        buffer.push(item);
        Ok(())
    }

    /// Empties `buffer` and makes room for `len` items. The old and the new need not fit at once.
    /// If the limit forbids even the new, `buffer` is left as it was.
    pub fn renew<T>(&self, buffer: &mut Vec<T>, len: usize) -> Result<(), Error> {
        if buffer.capacity() < len {
            let needed = (len as u64).saturating_mul(size_of::<T>() as u64);
            let growth = needed - bytes(buffer);
            if growth > self.room() {
                self.charge(growth)?;
            }
            // Freeing 64 MiB of small pages takes 8 ms, and glibc keeps them when a buffer grows.
            let is_glibc = cfg!(all(target_os = "linux", target_env = "gnu"));
            if is_glibc && self.is_hurried && needed <= self.room() {
                buffer.clear();
            } else {
                self.free(buffer);
            }
            self.set_capacity(buffer, len)?;
        }
        buffer.clear();
        Ok(())
    }

    pub fn free<T>(&self, buffer: &mut Vec<T>) {
        self.release(bytes(&std::mem::take(buffer)));
    }

    pub fn zeroed<T: Zeroable>(&self, len: u64) -> Result<Vec<T>, Error> {
        let bytes = len.saturating_mul(size_of::<T>() as u64);
        self.charge_for(bytes, || usize::try_from(len).ok().and_then(raw::zeroed))
    }

    /// Like `zeroed`, for a table whose size a space's `rank_count` decides.
    pub fn for_ranks<T: Zeroable>(&self, len: u64, rank_count: u64) -> Result<Vec<T>, Error> {
        self.zeroed(len)
            .map_err(|error| error.for_ranks(rank_count))
    }
}

fn refused(bytes: u64) -> Error {
    let message = format!("the system refused {:#} of memory", Size(bytes));
    Error::new(ErrorKind::Exhausted, message)
}
