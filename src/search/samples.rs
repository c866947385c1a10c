//! Tells whether a stopped search has been given another heuristic, score or measure.
//!
//! Two closures cannot be compared, and one closure can read a variable that has changed. So a
//! search keeps the closure's values on a few states when it stops, and compares them when it resumes.

/// How many positions `spread` gives at most.
const SAMPLES: usize = 16;

/// A closure's values on some states. With none, no change is seen.
#[derive(Debug)]
pub struct Samples<V>(Vec<V>);

impl<V> Default for Samples<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V: PartialEq> Samples<V> {
    #[cold]
    pub fn of<'s, T: 's>(
        states: impl Iterator<Item = &'s T> + Clone,
        value: &mut dyn FnMut(&T) -> V,
    ) -> Self {
        let samples = Self(states.clone().map(&mut *value).collect());
        // A closure with noise would have the search start over in every call, and never end.
        if samples.differ(states, value) {
            return Self::default();
        }
        samples
    }

    /// `states` must be those that were sampled.
    pub fn differ<'s, T: 's>(
        &self,
        states: impl Iterator<Item = &'s T>,
        value: &mut dyn FnMut(&T) -> V,
    ) -> bool {
        let mut pairs = self.0.iter().zip(states);
        pairs.any(|(kept, state)| *kept != value(state))
    }
}

/// A few of `items` at even distances, with the first and the last.
pub fn spread<I>(items: &[I]) -> impl Iterator<Item = &I> + Clone {
    let count = items.len().min(SAMPLES);
    let gaps = count.saturating_sub(1).max(1) as u64;
    let position = move |nth: usize| nth as u64 * (items.len() as u64 - 1) / gaps;
    (0..count).map(move |nth| &items[position(nth) as usize])
}

/// The same test for a scan that has found `best` among the `scanned`. It needs no kept values: the
/// closure has changed if a sample or a neighbour of the best now `beats` it.
pub fn is_beaten<I>(scanned: &[I], best: usize, beats: impl FnMut(&I) -> bool) -> bool {
    let neighbours = scanned.iter().skip(best.saturating_sub(SAMPLES));
    let neighbours = neighbours.take(2 * SAMPLES);
    spread(scanned).chain(neighbours).any(beats)
}
