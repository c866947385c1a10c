//! Words as small sets.

/// The positions of the ones in `word`, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl ExactSizeIterator<Item = u32> {
    (0..word.count_ones()).map(move |_| {
        let lowest = word.trailing_zeros();
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// One bit for each of up to 64 items that passes `test`. The tests can overlap in the processor, since
/// neither a branch nor the address of a store waits for a verdict.
#[inline(always)]
pub fn verdicts<I>(items: impl Iterator<Item = I>, mut test: impl FnMut(I) -> bool) -> u64 {
    let (mut verdicts, mut count) = (0u64, 0);
    for item in items {
        (verdicts, count) = (verdicts.wrapping_mul(2) + u64::from(test(item)), count + 1);
    }
    verdicts.reverse_bits().wrapping_shr(64 - count)
}

/// [`Vec::retain`], by way of [`verdicts`].
#[inline(always)]
pub fn retain(items: &mut Vec<u32>, mut keep: impl FnMut(u32) -> bool) {
    let (all, mut count) = (&mut items[..], 0);
    for first in (0..all.len()).step_by(64) {
        for bit in ones(verdicts(all[first..].iter().take(64), |&item| keep(item))) {
            all[count] = all[first + bit as usize];
            count += 1;
        }
    }
    items.truncate(count);
}
