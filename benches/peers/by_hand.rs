//! The search that an expert writes for a space whose states can be numbered.

use std::hint::black_box;

use statesearch::Ranked;

use crate::peers::Each;

/// A byte for each rank is faster than a bit, as long as it fits the cache.
const MOST_BYTES: usize = 1 << 20;

/// Visits every state, and returns how many there are. It has no limits and no
/// statistics, and takes all of its memory at the start.
pub fn array_bfs<S: Ranked<State: Copy>>(space: &S, start: S::State) -> u64 {
    let ranks = space.rank_count() as usize;
    if ranks <= MOST_BYTES {
        let mut seen = vec![false; ranks];
        search(space, start, |rank| {
            if seen[rank] {
                return false;
            }
            seen[rank] = true;
            true
        })
    } else {
        let mut seen = vec![0u64; ranks.div_ceil(64)];
        search(space, start, |rank| {
            let bit = 1 << (rank % 64);
            if seen[rank / 64] & bit != 0 {
                return false;
            }
            seen[rank / 64] |= bit;
            true
        })
    }
}

/// `mark` notes a rank as seen, and says whether it is new.
///
/// For paths it keeps the queue, and where each state's children end in it. A
/// state's parent is then the first whose children end beyond it.
fn search<S: Ranked<State: Copy>>(
    space: &S,
    start: S::State,
    mut mark: impl FnMut(usize) -> bool,
) -> u64 {
    let ranks = space.rank_count() as usize;
    // Filling the arrays first is faster than pushing to them.
    let mut queue = vec![start; ranks];
    let mut children_end = vec![0; ranks];
    mark(space.rank(&start) as usize);
    let mut head = 0;
    let mut tail = 1;
    while head < tail {
        let state = queue[head];
        let visit = |_, next| {
            if mark(space.rank(&next) as usize) {
                queue[tail] = next;
                tail += 1;
            }
        };
        space.successors(&state, &mut Each(visit));
        children_end[head] = tail as u32;
        head += 1;
    }
    black_box((&queue, &children_end));
    tail as u64
}
