//! Words as small sets.

/// The positions of the ones in `word`, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl ExactSizeIterator<Item = u32> {
    (0..word.count_ones()).map(move |_| {
        let lowest = word.trailing_zeros();
        // Subtracting one changes only the lowest one and the zeros below it.
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// One bit for each of up to 64 items that passes `test`. The tests can overlap in the processor, since
/// neither a branch nor the address of a store waits for a result.
#[inline(always)]
pub fn bitmask<I>(items: impl Iterator<Item = I>, mut test: impl FnMut(I) -> bool) -> u64 {
    let mut mask = 0u64;
    let mut count = 0;
    for item in items {
        mask = mask.wrapping_mul(2) + u64::from(test(item));
        count += 1;
    }
    // Doubling is cheaper than a shift by the count, but leaves the first result highest.
    mask.reverse_bits().wrapping_shr(64 - count)
}

/// [`Vec::retain`], by way of [`bitmask`].
#[inline(always)]
pub fn retain(items: &mut Vec<u32>, mut keep: impl FnMut(u32) -> bool) {
    let all = &mut items[..];
    let mut count = 0;
    for first in (0..all.len()).step_by(64) {
        let kept = bitmask(all[first..].iter().take(64), |&item| keep(item));
        for bit in ones(kept) {
            all[count] = all[first + bit as usize];
            count += 1;
        }
    }
    items.truncate(count);
}
