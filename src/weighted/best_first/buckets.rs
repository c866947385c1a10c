//! A circular bucket queue (Dial, 1969), for the priorities just above the least.

use crate::error::Error;
use crate::space::{Cost, FAR_BUCKET, Width};
use crate::store::budget::{MemoryBudget, bytes};
use crate::store::check_positions;

pub const BUCKETS: usize = 2048;
const NO_LINK: u32 = u32::MAX;

/// A node in the open list.
#[derive(Clone, Copy, Debug)]
pub struct Entry<C> {
    pub priority: C,
    pub node: u32,
}

/// Each bucket is a stack, linked through one arena, with its least priority on top. An entry that
/// would break that order is refused, and so is one out of range.
#[derive(Debug)]
pub struct Buckets<C> {
    links: Vec<BucketLink<C>>,
    /// The first of the links that are not in use, which are linked too.
    free: u32,
    len: usize,
    /// One, while the buckets are in use. Its arrays spare the checks of bounds that lists would need.
    heads: Vec<Heads>,
    width: Width,
    /// The range is the `BUCKETS` buckets from this one on.
    floor: u64,
}

#[derive(Clone, Copy, Debug)]
struct BucketLink<C> {
    entry: Entry<C>,
    next: u32,
}

#[derive(Clone, Copy, Debug)]
struct Heads {
    /// Each bucket's top link, and a bit for each bucket that has one.
    tops: [u32; BUCKETS],
    occupied: [u64; BUCKETS / 64],
}

/// Copied from here, so that it is not first built on the stack.
const NO_HEADS: &[Heads] = &[Heads {
    tops: [NO_LINK; BUCKETS],
    occupied: [0; BUCKETS / 64],
}];

impl<C> Default for Buckets<C> {
    fn default() -> Self {
        Self {
            links: Vec::new(),
            free: NO_LINK,
            len: 0,
            heads: Vec::new(),
            width: Width::default(),
            floor: 0,
        }
    }
}

impl<C: Cost> Buckets<C> {
    pub fn bytes(&self) -> u64 {
        bytes(&self.links) + bytes(&self.heads)
    }

    pub fn clear(&mut self) {
        self.links.clear();
        self.free = NO_LINK;
        self.len = 0;
        self.heads.clear();
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn are_in_use(&self) -> bool {
        !self.heads.is_empty()
    }

    /// Makes room to `start`, and to push `more` entries.
    pub fn reserve(&mut self, more: usize, memory: &MemoryBudget) -> Result<(), Error> {
        let missing = 1 - self.heads.len();
        memory.reserve_exact(&mut self.heads, missing)?;
        check_positions(self.len + more)?;
        memory.reserve(&mut self.links, more)
    }

    /// Empties the buckets, and gives them this width and a range that begins at `least`.
    pub fn start(&mut self, width: Width, least: C) {
        self.clear();
        self.heads.extend_from_slice(NO_HEADS);
        self.width = width;
        self.move_to(least);
    }

    /// Has the range of empty buckets begin at `least`.
    pub fn move_to(&mut self, least: C) {
        debug_assert_eq!(self.len, 0);
        self.floor = least.bucket(self.width);
    }

    /// Says whether it has taken `entry`. There must be room.
    #[inline(always)]
    pub fn try_push(&mut self, entry: Entry<C>) -> bool {
        let bucket = entry.priority.bucket(self.width);
        let [heads] = &mut self.heads[..] else {
            return false;
        };
        // The far bucket mixes priorities, so it is never in range.
        if bucket.wrapping_sub(self.floor) >= BUCKETS as u64 || bucket == FAR_BUCKET {
            return false;
        }
        let at = bucket as usize % BUCKETS;
        let next = heads.tops[at];
        if !self.width.is_exact
            && let Some(top) = self.links.get(next as usize)
            && top.entry.priority < entry.priority
        {
            return false;
        }
        let link = BucketLink { entry, next };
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

    /// The lowest bucket that has an entry. There must be one.
    #[inline]
    pub fn lowest(&self) -> u64 {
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

    /// The best entry of a bucket that has one.
    #[inline]
    pub fn top(&self, bucket: u64) -> Entry<C> {
        let top = self.heads[0].tops[bucket as usize % BUCKETS];
        self.links[top as usize].entry
    }

    /// Removes the `top` of the lowest bucket.
    #[inline]
    pub fn pop(&mut self, bucket: u64) -> Entry<C> {
        let at = bucket as usize % BUCKETS;
        let heads = &mut self.heads[0];
        let top = heads.tops[at];
        let link = &mut self.links[top as usize];
        let next = std::mem::replace(&mut link.next, self.free);
        self.free = top;
        heads.tops[at] = next;
        // Whether the bucket is empty now is hard to predict, so this takes no branch.
        heads.occupied[at / 64] &= !(u64::from(next == NO_LINK) << (at % 64));
        self.floor = bucket;
        self.len -= 1;
        link.entry
    }
}
