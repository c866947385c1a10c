//! A ring of buckets, for the priorities just above the least.

use super::budget::{MemoryBudget, bytes};
use super::index::check_positions;
use crate::error::Error;
use crate::space::{Cost, FAR_BUCKET, Width};

pub const BUCKETS: usize = 2048;
/// The far bucket mixes priorities, so it must stay out of reach.
const HIGHEST_FLOOR: u64 = FAR_BUCKET - BUCKETS as u64;
const NO_LINK: u32 = u32::MAX;

/// A node that waits to be expanded.
#[derive(Clone, Copy, Debug)]
pub struct Entry<C> {
    pub priority: C,
    pub node: u32,
}

/// Each bucket is a stack, linked through one arena. The ring takes nothing until it has a width.
#[derive(Debug)]
pub struct Ring<C> {
    links: Vec<Stacked<C>>,
    /// The first of the links that are not in use, which are linked too.
    free: u32,
    len: usize,
    /// One, once the ring is open. Its arrays spare the checks of bounds that lists would need.
    heads: Vec<Heads>,
    width: Width,
    /// The ring takes the `reach` buckets from `floor` on.
    floor: u64,
    reach: u64,
}

#[derive(Clone, Copy, Debug)]
struct Stacked<C> {
    entry: Entry<C>,
    next: u32,
}

#[derive(Clone, Copy, Debug)]
struct Heads {
    /// Each bucket's newest link, and a bit for each bucket that has one.
    tops: [u32; BUCKETS],
    occupied: [u64; BUCKETS / 64],
}

/// Copied from here, so that it is not first built on the stack.
const NO_HEADS: &[Heads] = &[Heads {
    tops: [NO_LINK; BUCKETS],
    occupied: [0; BUCKETS / 64],
}];

impl<C> Default for Ring<C> {
    #[inline]
    fn default() -> Self {
        Self {
            links: Vec::new(),
            free: NO_LINK,
            len: 0,
            heads: Vec::new(),
            width: Width::default(),
            floor: 0,
            reach: 0,
        }
    }
}

impl<C: Cost> Ring<C> {
    #[inline]
    pub fn bytes(&self) -> u64 {
        bytes(&self.links) + bytes(&self.heads)
    }

    #[inline]
    pub fn clear(&mut self) {
        self.links.clear();
        self.free = NO_LINK;
        self.len = 0;
        self.heads.clear();
        self.reach = 0;
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.reach > 0
    }

    /// Whether a bucket holds just one priority.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.width.is_exact
    }

    #[inline(always)]
    pub fn bucket_of(&self, priority: C) -> u64 {
        priority.bucket(self.width)
    }

    /// Makes room to `open` the ring, and to hold `len` entries.
    pub fn reserve_all(&mut self, len: usize, memory: &MemoryBudget) -> Result<(), Error> {
        let missing = 1 - self.heads.len();
        memory.reserve_exact(&mut self.heads, missing)?;
        self.reserve(len, memory)
    }

    /// Empties the ring, and lets it take the buckets of this width from that of `least` on.
    pub fn open(&mut self, width: Width, least: C) {
        self.clear();
        self.heads.extend_from_slice(NO_HEADS);
        self.width = width;
        self.reach = BUCKETS as u64;
        self.move_to(self.bucket_of(least));
    }

    /// Lets an empty ring take the buckets from `floor` on.
    #[inline]
    pub fn move_to(&mut self, floor: u64) {
        debug_assert_eq!(self.len, 0);
        self.floor = floor.min(HIGHEST_FLOOR);
    }

    #[inline]
    pub fn reserve(&mut self, more: usize, memory: &MemoryBudget) -> Result<(), Error> {
        check_positions(self.len + more)?;
        memory.reserve(&mut self.links, more)
    }

    /// Takes `entry` if it is within reach, and says whether it was. There must be room.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<C>) -> bool {
        let bucket = self.bucket_of(entry.priority);
        if bucket.wrapping_sub(self.floor) >= self.reach {
            return false;
        }
        let at = bucket as usize % BUCKETS;
        let heads = &mut self.heads[0];
        let link = Stacked {
            entry,
            next: heads.tops[at],
        };
        heads.occupied[at / 64] |= 1 << (at % 64);
        self.len += 1;
        if let Some(unused) = self.links.get_mut(self.free as usize) {
            heads.tops[at] = self.free;
            self.free = std::mem::replace(unused, link).next;
        } else {
            debug_assert!(self.links.len() < self.links.capacity());
            heads.tops[at] = self.links.len() as u32;
            self.links.push(link);
        }
        true
    }

    /// The ring must not be empty.
    #[inline(always)]
    pub fn lowest_bucket(&self) -> u64 {
        debug_assert!(self.len > 0);
        let heads = &self.heads[0];
        let mut bucket = self.floor;
        loop {
            let at = bucket as usize % BUCKETS;
            match heads.occupied[at / 64] >> (at % 64) {
                0 => bucket += 64 - at as u64 % 64,
                word => return bucket + u64::from(word.trailing_zeros()),
            }
        }
    }

    /// The newest entry of an occupied bucket, and whether it is the only one.
    #[inline(always)]
    pub fn top(&self, bucket: u64) -> (Entry<C>, bool) {
        let heads = &self.heads[0];
        let link = &self.links[heads.tops[bucket as usize % BUCKETS] as usize];
        (link.entry, link.next == NO_LINK)
    }

    /// Removes the `top` of the lowest bucket.
    #[inline(always)]
    pub fn pop(&mut self, bucket: u64) -> Entry<C> {
        let at = bucket as usize % BUCKETS;
        let heads = &mut self.heads[0];
        let top = heads.tops[at];
        let link = &mut self.links[top as usize];
        let next = std::mem::replace(&mut link.next, self.free);
        self.free = top;
        heads.tops[at] = next;
        heads.occupied[at / 64] &= !(u64::from(next == NO_LINK) << (at % 64));
        self.floor = bucket.min(HIGHEST_FLOOR);
        self.len -= 1;
        link.entry
    }

    /// Takes nothing more for the lowest bucket, which has just been emptied.
    #[inline(always)]
    pub fn pass_lowest(&mut self) {
        self.floor = (self.floor + 1).min(HIGHEST_FLOOR);
    }
}
