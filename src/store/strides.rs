//! Fitted strides: the speed of an array, from `Hash` alone.
//!
//! Many states are a few small integers, such as a place and a heading. If those found so far fill
//! a box about as large as the table, the table can be laid out like an array over that box. States
//! then seldom collide, and neighbours share cache lines. States are still compared, so a bad fit
//! costs only time.

use std::hash::{Hash, Hasher};
use std::mem::needs_drop;

use super::hashing::mix;

/// A state that writes more integers than this to its hasher is not fitted.
const MOST_FIELDS: usize = 8;
/// A box may be this many times as large as the table, since states seldom fill its corners.
const LOOSEST_FIT: f64 = 4.0;

/// What a step in each field of a state adds to its key.
#[derive(Clone, Copy, Debug)]
pub struct Strides([u64; MOST_FIELDS]);

/// Whether states of this type can be a few integers at all.
pub const fn may_fit<T>() -> bool {
    size_of::<T>() <= 8 * MOST_FIELDS && !needs_drop::<T>()
}

impl Strides {
    /// For states whose box is not known yet. As fractions of 2^64 they are irrational numbers
    /// whose small multiples, and the sums of those, lie far apart: the first two come from the
    /// plastic ratio, the third from the golden, and the rest are square roots of primes. Nearby
    /// states therefore collide less than they would at random.
    pub const SCATTERED: Self = Self([
        0xC13F_A9A9_02A6_328F,
        0x91E1_0DA5_C79E_7B1D,
        0x9E37_79B9_7F4A_7C15,
        0x6A09_E667_F3BC_C909,
        0xBB67_AE85_84CA_A73B,
        0xA54F_F53A_5F1D_36F1,
        0x510E_527F_ADE6_82D1,
        0x9B05_688C_2B3E_6C1F,
    ]);

    /// The strides for a table of `slots`, a power of two, if the box around `sample` fits it.
    pub fn fit<'s, T: Hash + 's>(
        sample: impl Iterator<Item = &'s T>,
        slots: usize,
    ) -> Option<Self> {
        let extents = extents(sample)?;
        let slack = slots as f64 / extents.iter().product::<f64>();
        if slack * LOOSEST_FIT < 1.0 {
            return None;
        }

        let mut widest_first: [usize; MOST_FIELDS] = std::array::from_fn(|field| field);
        widest_first.sort_unstable_by(|&a, &b| extents[b].total_cmp(&extents[a]));
        // The wide fields are those that the search is spreading along, so they share the slack.
        let widest = extents[widest_first[0]];
        let is_wide = |extent: f64| extent > 1.0 && extent * 4.0 > widest;
        let wide_count = extents.iter().filter(|&&extent| is_wide(extent)).count();
        let stretch = slack.max(1.0).powf(1.0 / wide_count.max(1) as f64);

        let mut strides = [0; MOST_FIELDS];
        // A key's high bits are its slot, so this much leads to the next one.
        let mut stride = 1u64 << (64 - slots.ilog2());
        for field in widest_first {
            let extent = extents[field];
            if extent == 1.0 {
                // Should this field change after all, its states land somewhere else.
                strides[field] = mix(mix(field as u64 + 1).rotate_left(32)) | 1;
                continue;
            }
            strides[field] = stride;
            let length = if is_wide(extent) {
                extent * stretch
            } else {
                extent
            };
            stride = stride.wrapping_mul(staggered(length as u64));
        }
        Some(Self(strides))
    }

    #[inline(always)]
    pub fn key<T: Hash>(&self, state: &T) -> u64 {
        let add = |key: u64, field: usize, value: i64| {
            key.wrapping_add(self.0[field % MOST_FIELDS].wrapping_mul(value as u64))
        };
        fold_fields(state, 0, add)
    }
}

/// A long row takes an odd number of cache lines, or all rows would compete for the same few sets.
fn staggered(length: u64) -> u64 {
    const SLOTS_A_LINE: u64 = 16;
    if length < 8 * SLOTS_A_LINE {
        length
    } else {
        length | SLOTS_A_LINE | 1
    }
}

/// How many values each field spans, unless there are too many fields.
fn extents<'s, T: Hash + 's>(sample: impl Iterator<Item = &'s T>) -> Option<[f64; MOST_FIELDS]> {
    let mut least = [i64::MAX; MOST_FIELDS];
    let mut most = [i64::MIN; MOST_FIELDS];
    for state in sample {
        let count = fold_fields(state, 0, |_, field, value| {
            let at = field % MOST_FIELDS;
            least[at] = least[at].min(value);
            most[at] = most[at].max(value);
            field + 1
        });
        if count > MOST_FIELDS {
            return None;
        }
    }
    let extent = |field: usize| most[field].saturating_sub(least[field]).max(0) as f64 + 1.0;
    Some(std::array::from_fn(extent))
}

/// Folds `step(so_far, field, value)` over the integers that `state` writes to a hasher.
#[inline(always)]
fn fold_fields<A: Copy>(state: &impl Hash, so_far: A, step: impl FnMut(A, usize, i64) -> A) -> A {
    let mut fields = Fields {
        count: 0,
        so_far,
        step,
    };
    state.hash(&mut fields);
    fields.so_far
}

struct Fields<A, F> {
    count: usize,
    so_far: A,
    step: F,
}

impl<A: Copy, F: FnMut(A, usize, i64) -> A> Hasher for Fields<A, F> {
    #[inline]
    fn write_i64(&mut self, value: i64) {
        self.so_far = (self.step)(self.so_far, self.count, value);
        self.count += 1;
    }

    /// An array of integers arrives as bytes. A short one is taken for bytes, a longer for words.
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = if bytes.len() < MOST_FIELDS {
            (&[][..], bytes)
        } else {
            bytes.as_chunks()
        };
        for &word in words {
            self.write_u32(u32::from_ne_bytes(word));
        }
        for &byte in rest {
            self.write_u8(byte);
        }
    }

    #[inline]
    fn write_u8(&mut self, value: u8) {
        self.write_i64(value.into());
    }

    #[inline]
    fn write_i8(&mut self, value: i8) {
        self.write_i64(value.into());
    }

    /// Read as signed, here and below, so that -1 lies beside 0.
    #[inline]
    fn write_u16(&mut self, value: u16) {
        self.write_i64(value.cast_signed().into());
    }

    #[inline]
    fn write_u32(&mut self, value: u32) {
        self.write_i64(value.cast_signed().into());
    }

    #[inline]
    fn write_usize(&mut self, value: usize) {
        self.write_i64(value.cast_signed() as i64);
    }

    /// People often pack two numbers into one `u64`.
    #[inline]
    fn write_u64(&mut self, value: u64) {
        self.write_u32(value as u32);
        self.write_u32((value >> 32) as u32);
    }

    fn finish(&self) -> u64 {
        0
    }
}
