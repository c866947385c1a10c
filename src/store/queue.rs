//! The open list of a best-first search: a ring of buckets, and a heap for what does not fit
//! the ring.

use std::collections::BinaryHeap;

use super::budget::MemoryBudget;
pub use super::ring::Entry;
use super::ring::{BUCKETS, Ring};
use crate::error::Error;
use crate::space::Cost;

/// The width of the buckets is first chosen once this many entries have gone to the heap.
const FIRST_REVIEW: u64 = 256;
/// A shorter heap is quick enough, and a longer queue would take too long to sort.
const REVIEWED_LENGTHS: std::ops::Range<usize> = 24..1 << 15;

/// One call moves no more than this many entries from a bucket to the heap.
const MOST_MOVED: usize = 4096;

/// Gives the least priority first, and among equals the latest, so that A* dives towards the goal
/// rather than spreading out.
///
/// A bucket that holds different priorities passes through the heap when its turn comes, so the
/// order is exact and the heap stays small.
#[expect(missing_debug_implementations)]
pub struct Queue<C: Cost> {
    heap: BinaryHeap<C::QueueWord>,
    ring: Ring<C>,
    /// The entries whose priority is the largest there is. That says nothing about the goal, so
    /// they go by their cost, or states would be reopened over and over.
    last_resort: BinaryHeap<C::QueueWord>,
    hopeless: C,
    len: usize,
    /// The room that the last `reserve` has made.
    promised: usize,
    /// A review changes the order of ties. So pushes decide when it is due, and never the room,
    /// which depends on limits and on earlier searches.
    heap_pushes: u64,
    next_review: u64,
}

/// The first entry, and where it is.
#[derive(Clone, Copy, Debug)]
pub struct Front<C> {
    pub entry: Entry<C>,
    shelf: Shelf,
}

#[derive(Clone, Copy, Debug)]
enum Shelf {
    Heap,
    Bucket(u64),
    LastResort,
}

/// What is at the front of a queue.
#[derive(Debug)]
pub enum Peeked<C> {
    Entry(Front<C>),
    Nothing,
    /// A huge bucket is being sorted. Ask again.
    NotYet,
}

impl<C: Cost> Default for Queue<C> {
    #[inline]
    fn default() -> Self {
        Self {
            heap: BinaryHeap::new(),
            ring: Ring::default(),
            last_resort: BinaryHeap::new(),
            hopeless: C::no_cost(),
            len: 0,
            promised: 0,
            heap_pushes: 0,
            next_review: FIRST_REVIEW,
        }
    }
}

impl<C: Cost> Queue<C> {
    #[inline]
    pub fn bytes(&self) -> u64 {
        let words = self.heap.capacity() + self.last_resort.capacity();
        (words * size_of::<C::QueueWord>()) as u64 + self.ring.bytes()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.heap.clear();
        self.ring.clear();
        self.last_resort.clear();
        self.len = 0;
        self.heap_pushes = 0;
        self.next_review = FIRST_REVIEW;
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Gives each integer a bucket of its own, as suits most searches, until a review knows better.
    #[inline]
    pub fn begin(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        let zero = C::no_cost();
        if let Some(width) = zero.bucket_width(zero, BUCKETS) {
            self.ring.reserve_all(0, memory)?;
            self.ring.open(width, zero);
        }
        Ok(())
    }

    /// Makes room to push `more` entries that are not hopeless.
    pub fn reserve(&mut self, more: usize, memory: &MemoryBudget) -> Result<(), Error> {
        if self.ring.is_open() {
            self.ring.reserve(more, memory)?;
        }
        self.promised = more;
        memory.reserve_heap(&mut self.heap, more)
    }

    /// Makes room to push one that is.
    #[cold]
    pub fn reserve_hopeless(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        memory.reserve_heap(&mut self.last_resort, 1)
    }

    /// `cost` is that of the path to the node. There must be room.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<C>, cost: C) {
        if entry.priority.is_hopeless_cost() {
            self.len += 1;
            self.hopeless = entry.priority;
            self.last_resort.push(cost.to_queue_word(entry.node));
        } else {
            self.push_hopeful(entry);
        }
    }

    /// There must be room.
    #[inline(always)]
    pub fn push_hopeful(&mut self, entry: Entry<C>) {
        self.len += 1;
        if !(C::HAS_BUCKETS && self.ring.push(entry)) {
            debug_assert!(self.heap.len() < self.heap.capacity());
            self.heap_pushes += 1;
            self.heap.push(entry.priority.to_queue_word(entry.node));
        }
    }

    /// The first entry, if that is at hand. If not, `peek` tells why.
    #[inline(always)]
    pub fn pop(&mut self, memory: &MemoryBudget) -> Option<Entry<C>> {
        if self.heap.is_empty() && self.ring.len() > 0 && self.ring.is_exact() {
            self.len -= 1;
            return Some(self.ring.pop(self.ring.lowest_bucket()));
        }
        let Ok(Peeked::Entry(front)) = self.peek(memory) else {
            return None;
        };
        self.remove(front);
        Some(front.entry)
    }

    #[inline(always)]
    pub fn peek(&mut self, memory: &MemoryBudget) -> Result<Peeked<C>, Error> {
        let found = |entry, shelf| Ok(Peeked::Entry(Front { entry, shelf }));
        if C::HAS_BUCKETS && self.heap_pushes >= self.next_review {
            self.review(memory)?;
        }
        if C::HAS_BUCKETS && self.ring.len() > 0 {
            let bucket = self.ring.lowest_bucket();
            let heaps_bucket = match self.heap.peek() {
                Some(&word) => self.ring.bucket_of(entry_of::<C>(word).priority),
                None => u64::MAX,
            };
            if bucket <= heaps_bucket {
                let (entry, is_alone) = self.ring.top(bucket);
                if self.ring.is_exact() || is_alone && bucket < heaps_bucket {
                    return found(entry, Shelf::Bucket(bucket));
                }
                if !self.move_to_heap(bucket, memory)? {
                    return Ok(Peeked::NotYet);
                }
            }
        }
        if let Some(&word) = self.heap.peek() {
            return found(entry_of(word), Shelf::Heap);
        }
        match self.last_resort.peek() {
            Some(&word) => {
                let priority = self.hopeless;
                let node = entry_of::<C>(word).node;
                found(Entry { priority, node }, Shelf::LastResort)
            }
            None => Ok(Peeked::Nothing),
        }
    }

    /// Removes the entry that `peek` has just given.
    #[inline(always)]
    pub fn remove(&mut self, front: Front<C>) {
        self.len -= 1;
        match front.shelf {
            Shelf::Bucket(bucket) => _ = self.ring.pop(bucket),
            Shelf::LastResort => _ = self.last_resort.pop(),
            Shelf::Heap => {
                self.heap.pop();
                if self.ring.is_open() && self.ring.len() == 0 {
                    self.ring.move_to(self.ring.bucket_of(front.entry.priority));
                }
            }
        }
    }

    /// Says whether the whole bucket has been moved.
    #[inline]
    fn move_to_heap(&mut self, bucket: u64, memory: &MemoryBudget) -> Result<bool, Error> {
        for _ in 0..MOST_MOVED {
            memory.reserve_heap(&mut self.heap, self.promised + 1)?;
            let (entry, is_last) = self.ring.top(bucket);
            self.ring.pop(bucket);
            self.heap.push(entry.priority.to_queue_word(entry.node));
            if is_last {
                self.ring.pass_lowest();
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Fits the buckets to the priorities that wait now, if many of them are in the heap.
    #[cold]
    fn review(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        let len = self.heap.len() + self.ring.len();
        if REVIEWED_LENGTHS.contains(&len) && self.heap.len() > len / 4 {
            self.spread(len, memory)?;
        } else if len >= REVIEWED_LENGTHS.end && !self.ring.is_open() {
            self.open_for_later_entries(memory)?;
        }
        self.next_review = self.heap_pushes * if self.ring.is_open() { 4 } else { 2 };
        Ok(())
    }

    /// For a heap that one turn has made too long to sort. Its last word serves as a high one.
    fn open_for_later_entries(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        self.ring.reserve_all(self.promised, memory)?;
        let words = self.heap.as_slice();
        let least = entry_of::<C>(words[0]).priority;
        let high = entry_of::<C>(words[words.len() - 1]).priority;
        if let Some(width) = least.bucket_width(high, BUCKETS / 2) {
            self.ring.open(width, least);
        }
        Ok(())
    }

    fn spread(&mut self, len: usize, memory: &MemoryBudget) -> Result<(), Error> {
        memory.reserve_heap(&mut self.heap, self.ring.len() + self.promised)?;
        self.ring.reserve_all(len + self.promised, memory)?;
        let mut words = std::mem::take(&mut self.heap).into_vec();
        while self.ring.len() > 0 {
            let entry = self.ring.pop(self.ring.lowest_bucket());
            words.push(entry.priority.to_queue_word(entry.node));
        }
        // The first entry comes last, and so ends on top of its bucket.
        words.sort_unstable();
        let least = entry_of::<C>(words[len - 1]).priority;
        // A few far priorities must not widen the buckets of all the others.
        let high = entry_of::<C>(words[len / 16]).priority;
        match least.bucket_width(high, BUCKETS / 2) {
            Some(width) => self.ring.open(width, least),
            None => self.ring.clear(),
        }
        words.retain(|&word| !self.ring.push(entry_of(word)));
        self.heap = words.into();
        Ok(())
    }
}

#[inline(always)]
fn entry_of<C: Cost>(word: C::QueueWord) -> Entry<C> {
    let (priority, node) = C::from_queue_word(word);
    Entry { priority, node }
}
