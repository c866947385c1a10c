//! The open list: a bucket queue, and a binary heap for the entries that the buckets do not take.

use std::collections::BinaryHeap;
use std::ops::Range;

pub use super::buckets::Entry;
use super::buckets::{BUCKETS, Buckets};
use crate::error::Error;
use crate::space::Cost;
use crate::store::MemoryBudget;

/// The width of the buckets is first fitted once this many entries have gone to the heap.
const FIRST_REFIT: u64 = 256;
/// A shorter heap is quick enough, and a longer list would take too long to sort.
const REFITTED_LENGTHS: Range<usize> = 24..1 << 15;

/// Gives the least priority first. Ties are usually broken last in, first out, so that A* heads
/// towards the goal and does not spread out.
///
/// A node whose g falls is pushed again, and the search skips its stale entry.
pub struct OpenList<C: Cost> {
    buckets: Buckets<C>,
    heap: BinaryHeap<C::QueueWord>,
    /// The entries whose priority is infinite. That says nothing about the goal, so they are ordered
    /// by g, or their nodes would be reopened over and over.
    infinite: BinaryHeap<C::QueueWord>,
    infinity: C,
    /// The room that the last `reserve` has made.
    promised: usize,
    /// A refit changes the order of ties. So pushes decide when it is due, and never the room, which
    /// depends on limits and on earlier searches.
    heap_pushes: u64,
    next_refit: u64,
}

impl<C: Cost> Default for OpenList<C> {
    fn default() -> Self {
        Self {
            buckets: Buckets::default(),
            heap: BinaryHeap::new(),
            infinite: BinaryHeap::new(),
            infinity: C::no_cost(),
            promised: 0,
            heap_pushes: 0,
            next_refit: FIRST_REFIT,
        }
    }
}

impl<C: Cost> OpenList<C> {
    pub fn bytes(&self) -> u64 {
        let words = self.heap.capacity() + self.infinite.capacity();
        (words * size_of::<C::QueueWord>()) as u64 + self.buckets.bytes()
    }

    pub fn clear(&mut self) {
        self.buckets.clear();
        self.heap.clear();
        self.infinite.clear();
        self.heap_pushes = 0;
        self.next_refit = FIRST_REFIT;
    }

    /// How many entries have a finite priority.
    pub fn len(&self) -> usize {
        self.buckets.len() + self.heap.len()
    }

    /// Gives each integer a bucket of its own, as suits most searches, until a refit knows better.
    pub fn begin(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        let zero = C::no_cost();
        if let Some(width) = zero.bucket_width(zero, BUCKETS) {
            self.buckets.reserve(0, memory)?;
            self.buckets.start(width, zero);
        }
        Ok(())
    }

    /// Makes room to push `more` entries of finite priority.
    pub fn reserve(&mut self, more: usize, memory: &MemoryBudget) -> Result<(), Error> {
        if self.buckets.are_in_use() {
            self.buckets.reserve(more, memory)?;
        }
        self.promised = more;
        memory.reserve_heap(&mut self.heap, more)
    }

    /// Few searches have infinite priorities, so room for those is made one at a time.
    #[inline]
    pub fn reserve_if_infinite(&mut self, priority: C, memory: &MemoryBudget) -> Result<(), Error> {
        if priority.is_infinite_cost() {
            memory.reserve_heap(&mut self.infinite, 1)?;
        }
        Ok(())
    }

    /// `g` is that of the entry's node. There must be room.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<C>, g: C) {
        if entry.priority.is_infinite_cost() {
            self.push_infinite(entry, g);
        } else if !(C::HAS_BUCKETS && self.buckets.try_push(entry)) {
            debug_assert!(self.heap.len() < self.heap.capacity());
            self.heap_pushes += 1;
            self.heap.push(entry.priority.to_queue_word(entry.node));
        }
    }

    #[cold]
    fn push_infinite(&mut self, entry: Entry<C>, g: C) {
        self.infinity = entry.priority;
        self.infinite.push(g.to_queue_word(entry.node));
    }

    /// The least finite priority.
    pub fn least(&self) -> Option<C> {
        match self.bucket_of_best() {
            Some(bucket) => Some(self.buckets.top(bucket).priority),
            None => self.heap.peek().map(|&word| entry_of::<C>(word).priority),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry<C>> {
        if let Some(bucket) = self.bucket_of_best() {
            return Some(self.buckets.pop(bucket));
        }
        if let Some(word) = self.heap.pop() {
            let entry = entry_of(word);
            if C::HAS_BUCKETS && self.buckets.len() == 0 {
                self.buckets.move_to(entry.priority);
            }
            return Some(entry);
        }
        let node = entry_of::<C>(self.infinite.pop()?).node;
        let priority = self.infinity;
        Some(Entry { priority, node })
    }

    /// The lowest bucket, unless the heap has a better entry.
    #[inline(always)]
    fn bucket_of_best(&self) -> Option<u64> {
        if !C::HAS_BUCKETS || self.buckets.len() == 0 {
            return None;
        }
        let bucket = self.buckets.lowest();
        let is_beaten = |&word| entry_of::<C>(word).priority < self.buckets.top(bucket).priority;
        (!self.heap.peek().is_some_and(is_beaten)).then_some(bucket)
    }

    /// Fits the buckets to the present priorities, if many entries have gone to the heap.
    #[inline]
    pub fn refit_if_due(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        if C::HAS_BUCKETS && self.heap_pushes >= self.next_refit {
            self.refit(memory)?;
        }
        Ok(())
    }

    #[cold]
    fn refit(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        let len = self.len();
        if REFITTED_LENGTHS.contains(&len) && self.heap.len() > len / 4 {
            self.redistribute(memory)?;
        }
        let factor = if self.buckets.are_in_use() { 4 } else { 2 };
        self.next_refit = self.heap_pushes * factor;
        Ok(())
    }

    fn redistribute(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        let len = self.len();
        memory.reserve_heap(&mut self.heap, self.buckets.len() + self.promised)?;
        self.buckets.reserve(len + self.promised, memory)?;
        let mut words = std::mem::take(&mut self.heap).into_vec();
        while self.buckets.len() > 0 {
            let entry = self.buckets.pop(self.buckets.lowest());
            words.push(entry.priority.to_queue_word(entry.node));
        }
        // The best entry comes last, and so ends on top of its bucket.
        words.sort_unstable();
        let least = entry_of::<C>(words[len - 1]).priority;
        // Half of the buckets reach up to here. A few far priorities must not widen all buckets.
        let high = entry_of::<C>(words[len / 16]).priority;
        match least.bucket_width(high, BUCKETS / 2) {
            Some(width) => self.buckets.start(width, least),
            None => self.buckets.clear(),
        }
        words.retain(|&word| !self.buckets.try_push(entry_of(word)));
        self.heap = words.into();
        Ok(())
    }
}

fn entry_of<C: Cost>(word: C::QueueWord) -> Entry<C> {
    let (priority, node) = C::from_queue_word(word);
    Entry { priority, node }
}

#[test]
fn least_priority_comes_first_for_every_kind_of_cost() {
    /// Pushes and pops around a rising priority, against a plain set. Some pushes fall below the last pop.
    fn check<C: Cost>(priority: impl Fn(u64) -> C) {
        let mut random = fastrand::Rng::with_seed(1);
        let memory = MemoryBudget::default();
        let mut open = OpenList::default();
        for spread in [2, 30, 3000, 100_000, 30] {
            let mut expected = std::collections::BTreeSet::new();
            let mut level = 100_000;
            open.clear();
            for node in 0..30_000 {
                // The list grows at first, and then runs empty.
                let pushes_in_nine = if node < 15_000 { 6 } else { 2 };
                if random.u8(..9) < pushes_in_nine {
                    let number = level + random.u64(..spread) - spread / 8;
                    let priority = priority(number);
                    open.reserve(1, &memory).unwrap();
                    open.push(Entry { priority, node }, C::no_cost());
                    expected.insert((number, node));
                    continue;
                }
                let least = expected.first().map(|&(number, _)| number);
                open.refit_if_due(&memory).unwrap();
                assert_eq!(open.least(), least.map(&priority));
                if let Some((entry, least)) = open.pop().zip(least) {
                    assert!(
                        entry.priority == priority(least) && expected.remove(&(least, entry.node))
                    );
                    level = least.clamp(20_000, 10_000_000);
                }
                assert_eq!(open.len(), expected.len());
            }
            let charged = u64::MAX - memory.room();
            assert_eq!(open.bytes(), charged, "a buffer grew outside the budget");
        }
    }
    check(|number| number);
    check(|number| u128::from(number) + u128::from(u64::MAX - 120_000));
    check(|number| number as f64 / 7.0);
    check(|number| number as f32);
}

#[test]
fn infinite_priorities_come_last_and_go_by_g() {
    let memory = MemoryBudget::default();
    let mut open = OpenList::default();
    for (node, (priority, g)) in (0..).zip([(u8::MAX, 3), (u8::MAX, 1), (254, 9), (u8::MAX, 2)]) {
        open.reserve(1, &memory).unwrap();
        open.reserve_if_infinite(priority, &memory).unwrap();
        open.push(Entry { priority, node }, g);
    }
    let popped = std::iter::from_fn(|| open.pop());
    assert!(popped.map(|entry| entry.node).eq([2, 1, 3, 0]));
}
