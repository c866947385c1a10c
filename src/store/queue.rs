//! The open list of a best-first search.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::meter::{Meter, bytes};
use crate::{Cost, Error};

/// Integer priorities less than this far above the least get a bucket. The rest go in the heap.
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
/// newest: both dive towards the goal, rather than spread out.
#[derive(Debug)]
pub struct Queue<C: Cost> {
    heap: BinaryHeap<Entry<C>>,
    /// Each bucket is a stack, linked through one arena: `(cost, node, next)`.
    links: Vec<(C, u32, u32)>,
    free: u32,
    tops: Vec<u32>,
    occupied: [u64; RING / 64],
    in_ring: usize,
    /// No bucket holds a lower priority.
    floor: u64,
}

impl<C: Cost> Default for Queue<C> {
    fn default() -> Self {
        let (heap, links, tops, occupied) = Default::default();
        Self { heap, links, free: NO_LINK, tops, occupied, in_ring: 0, floor: 0 }
    }
}

impl<C: Cost> Queue<C> {
    pub fn bytes(&self) -> u64 {
        (self.heap.capacity() * size_of::<Entry<C>>()) as u64 + bytes(&self.links) + bytes(&self.tops)
    }

    pub fn clear(&mut self) {
        self.heap.clear();
        self.links.clear();
        (self.free, self.occupied, self.in_ring, self.floor) = (NO_LINK, Default::default(), 0, 0);
    }

    #[inline]
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<(), Error> {
        if self.heap.capacity() - self.heap.len() < more {
            let mut entries = std::mem::take(&mut self.heap).into_vec();
            let grown = meter.reserve(&mut entries, more);
            self.heap = entries.into();
            grown?;
        }
        if C::NOTHING.bucket().is_some() {
            if self.tops.is_empty() {
                meter.renew(&mut self.tops, RING)?;
                self.tops.resize(RING, NO_LINK);
            }
            meter.reserve(&mut self.links, more)?;
        }
        Ok(())
    }

    /// There must be room.
    #[inline]
    pub fn push(&mut self, entry: Entry<C>) {
        let near = |&bucket: &u64| bucket.wrapping_sub(self.floor) < RING as u64;
        let Some(bucket) = entry.priority.bucket().filter(near).filter(|_| self.in_ring < NO_LINK as usize) else {
            return self.heap.push(entry);
        };
        let at = bucket as usize % RING;
        let (word, bit) = (&mut self.occupied[at / 64], 1 << (at % 64));
        let link = (entry.cost, entry.node, if *word & bit == 0 { NO_LINK } else { self.tops[at] });
        *word |= bit;
        self.in_ring += 1;
        match self.links.get_mut(self.free as usize) {
            Some(slot) => (self.tops[at], self.free) = (self.free, std::mem::replace(slot, link).2),
            None => {
                self.tops[at] = self.links.len() as u32;
                self.links.push(link);
            }
        }
    }

    #[inline]
    fn lowest_bucket(&self) -> Option<u64> {
        if C::NOTHING.bucket().is_none() || self.in_ring == 0 {
            return None;
        }
        let mut bucket = self.floor;
        loop {
            let at = bucket as usize % RING;
            match self.occupied[at / 64] >> (at % 64) {
                0 => bucket += 64 - at as u64 % 64,
                word => return Some(bucket + u64::from(word.trailing_zeros())),
            }
        }
    }

    /// The first entry, unless its priority is above `most`.
    #[inline]
    pub fn pop(&mut self, most: C) -> Option<Entry<C>> {
        let top = self.heap.peek().map(|entry| entry.priority);
        if let Some(bucket) = self.lowest_bucket()
            && let priority = C::from_stored(bucket.into())
            && top.is_none_or(|top| priority <= top)
        {
            if priority > most {
                return None;
            }
            let at = bucket as usize % RING;
            let link = &mut self.links[self.tops[at] as usize];
            let (cost, node, next) = *link;
            link.2 = std::mem::replace(&mut self.free, std::mem::replace(&mut self.tops[at], next));
            self.occupied[at / 64] &= !(u64::from(next == NO_LINK) << (at % 64));
            (self.floor, self.in_ring) = (bucket, self.in_ring - 1);
            return Some(Entry { priority, cost, node });
        }
        if let Some(bucket) = top.filter(|&top| top <= most)?.bucket()
            && (self.in_ring == 0 || bucket > self.floor)
        {
            self.floor = bucket;
        }
        self.heap.pop()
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
        (mine > theirs) | ((mine == theirs) & (self.cost.sort_key() <= other.cost.sort_key()))
    }
}

impl<C: Cost> Ord for Entry<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.priority.sort_key(), self.cost.sort_key()).cmp(&(self.priority.sort_key(), other.cost.sort_key()))
    }
}

impl<C: Cost> Eq for Entry<C> {}

impl<C: Cost> PartialEq for Entry<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}
