//! Tells whether a state is on a depth-first path. A path of tens of states is seldom gone through.

use std::hash::Hash;

use super::hashing::scatter;

const SLOTS: usize = 512;

/// For each slot that a hash picks, the depth of the path's first state in it. Entries are checked
/// when read, so backtracking need not undo them.
#[derive(Debug)]
pub struct OnPath([usize; SLOTS]);

impl OnPath {
    pub fn new() -> Self {
        Self([0; SLOTS])
    }

    /// Whether `state` is absent from `path`, whose states have all been admitted in their turn.
    #[inline(always)]
    pub fn admits<T: Eq + Hash>(&mut self, path: &[T], state: &T) -> bool {
        let slot_of = |state: &T| scatter(state, SLOTS);
        let slot = slot_of(state);
        // An old entry may lie past the end. A branch on that would be mispredicted.
        let first = self.0[slot].min(path.len().saturating_sub(1));
        if path
            .get(first)
            .is_some_and(|earlier| slot_of(earlier) == slot)
        {
            return !path[first..].contains(state);
        }
        self.0[slot] = path.len();
        true
    }
}

#[test]
fn it_agrees_with_going_through_the_path() {
    let (mut random, mut on_path, mut path) =
        (fastrand::Rng::with_seed(1), OnPath::new(), Vec::new());
    for _ in 0..50_000 {
        if random.u8(..200) == 0 {
            path.truncate(random.usize(..=path.len()));
        }
        let state = random.u32(..1500);
        let is_new = !path.contains(&state);
        assert_eq!(on_path.admits(&path, &state), is_new);
        path.extend(is_new.then_some(state));
    }
}
