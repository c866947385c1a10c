//! The open list of a best-first search.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::meter::{Meter, bytes};
use crate::error::Error;
use crate::space::Cost;

/// Priorities less than this many buckets above the least get a bucket. The rest go in the heap.
const RING: usize = 1024;
const NO_LINK: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Entry<C> {
    pub priority: C,
    /// The node's cost when it was queued. If that has since fallen, the entry is stale.
    pub cost: C,
    pub node: u32,
}

/// Gives the least priority first. Among equals, the heap gives the costliest and a bucket the
/// newest: both dive towards the goal, rather than spread out. The largest priority says nothing about
/// the goal, so there the cheapest comes first, and states are not reopened over and over.
///
/// A bucket holds one integer priority, or a narrow range of floats. Floats pass through the heap when
/// their bucket's turn comes, so the heap stays small.
#[derive(Debug)]
pub struct Queue<C: Cost> {
    heap: BinaryHeap<Entry<C>>,
    /// Each bucket is a stack, linked through one arena.
    links: Vec<Stacked<C>>,
    free: u32,
    tops: Vec<u32>,
    occupied: [u64; RING / 64],
    in_ring: usize,
    /// No bucket in use is lower.
    floor: u64,
}

#[derive(Clone, Copy, Debug)]
struct Stacked<C: Cost> {
    detail: C::Detail,
    cost: C,
    node: u32,
    next: u32,
}

impl<C: Cost> Default for Queue<C> {
    fn default() -> Self {
        let (heap, links, tops, occupied) = Default::default();
        Self {
            heap,
            links,
            free: NO_LINK,
            tops,
            occupied,
            in_ring: 0,
            floor: 0,
        }
    }
}

impl<C: Cost> Queue<C> {
    /// Whether a bucket holds different priorities.
    const COARSE: bool = size_of::<C::Detail>() > 0;

    pub fn bytes(&self) -> u64 {
        (self.heap.capacity() * size_of::<Entry<C>>()) as u64
            + bytes(&self.links)
            + bytes(&self.tops)
    }

    pub fn clear(&mut self) {
        self.heap.clear();
        self.links.clear();
        (self.free, self.occupied, self.in_ring, self.floor) = (NO_LINK, Default::default(), 0, 0);
    }

    #[inline]
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<(), Error> {
        let for_heap = more + if Self::COARSE { self.in_ring } else { 0 };
        if self.heap.capacity() - self.heap.len() < for_heap || self.tops.is_empty() {
            let missing = RING - self.tops.len();
            meter.reserve_exact(&mut self.tops, missing)?;
            self.tops.resize(RING, NO_LINK);
            let mut entries = std::mem::take(&mut self.heap).into_vec();
            let grown = meter.reserve(&mut entries, for_heap);
            self.heap = entries.into();
            grown?;
        }
        meter.reserve(&mut self.links, more)
    }

    /// There must be room.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<C>) {
        let (bucket, detail) = entry.priority.bucket();
        let above = bucket.wrapping_sub(self.floor);
        if !(u64::from(Self::COARSE)..RING as u64).contains(&above)
            || self.in_ring >= NO_LINK as usize
        {
            return self.heap.push(entry);
        }
        let at = bucket as usize % RING;
        let (word, bit) = (&mut self.occupied[at / 64], 1 << (at % 64));
        let link = Stacked {
            detail,
            cost: entry.cost,
            node: entry.node,
            next: if *word & bit == 0 {
                NO_LINK
            } else {
                self.tops[at]
            },
        };
        *word |= bit;
        self.in_ring += 1;
        match self.links.get_mut(self.free as usize) {
            Some(slot) => {
                (self.tops[at], self.free) = (self.free, std::mem::replace(slot, link).next)
            }
            None => {
                self.tops[at] = self.links.len() as u32;
                self.links.push(link);
            }
        }
    }

    /// The ring must not be empty.
    #[inline(always)]
    fn lowest_bucket(&self) -> u64 {
        let mut bucket = self.floor;
        loop {
            let at = bucket as usize % RING;
            match self.occupied[at / 64] >> (at % 64) {
                0 => bucket += 64 - at as u64 % 64,
                word => return bucket + u64::from(word.trailing_zeros()),
            }
        }
    }

    /// The newest entry of the lowest bucket, and whether that was its last.
    #[inline(always)]
    fn take(&mut self, bucket: u64) -> (Entry<C>, bool) {
        let at = bucket as usize % RING;
        let link = &mut self.links[self.tops[at] as usize];
        let Stacked {
            detail,
            cost,
            node,
            next,
        } = *link;
        link.next = std::mem::replace(&mut self.free, std::mem::replace(&mut self.tops[at], next));
        self.occupied[at / 64] &= !(u64::from(next == NO_LINK) << (at % 64));
        (self.floor, self.in_ring) = (bucket, self.in_ring - 1);
        (
            Entry {
                priority: C::in_bucket(bucket, detail),
                cost,
                node,
            },
            next == NO_LINK,
        )
    }

    /// The first entry, unless its priority is above `most`. Entries that are not `current` are dropped.
    #[inline(always)]
    pub fn pop(&mut self, most: C, current: impl Fn(&Entry<C>) -> bool) -> Option<Entry<C>> {
        loop {
            let top = self
                .heap
                .peek()
                .map_or(u64::MAX, |entry| entry.priority.bucket().0);
            if self.in_ring > 0
                && top >= self.floor + u64::from(Self::COARSE)
                && let bucket = self.lowest_bucket()
                && bucket <= top
            {
                if bucket > most.bucket().0 {
                    return None;
                }
                loop {
                    let (entry, is_last) = self.take(bucket);
                    match current(&entry) {
                        true if Self::COARSE => self.heap.push(entry),
                        true => return Some(entry),
                        false => {}
                    }
                    if is_last {
                        break;
                    }
                }
                continue;
            } else if top < u64::MAX / 2
                && (self.in_ring == 0 || top > self.floor)
                && top <= most.bucket().0
            {
                self.floor = top;
            }
            self.heap.peek().filter(|entry| entry.priority <= most)?;
            if let Some(entry) = self.heap.pop().filter(&current) {
                return Some(entry);
            }
        }
    }
}

// `BinaryHeap` gives the greatest first, and compares with `<=`, which is written without branches.
impl<C: Cost> PartialOrd for Entry<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline]
    fn le(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.priority.sort_key(), other.priority.sort_key());
        let is_cheaper = self.cost.sort_key() <= other.cost.sort_key();
        (mine > theirs) | ((mine == theirs) & (is_cheaper != (self.priority == C::LARGEST)))
    }
}

impl<C: Cost> Ord for Entry<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_cost = self.cost.sort_key().cmp(&other.cost.sort_key());
        let by_cost = if self.priority == C::LARGEST {
            by_cost.reverse()
        } else {
            by_cost
        };
        other
            .priority
            .sort_key()
            .cmp(&self.priority.sort_key())
            .then(by_cost)
    }
}

impl<C: Cost> Eq for Entry<C> {}

impl<C: Cost> PartialEq for Entry<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}
