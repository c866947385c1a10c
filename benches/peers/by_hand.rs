//! The search that an expert writes for a space whose states can be numbered.

use std::hint::black_box;

use statesearch::Ranked;

use crate::peers::Each;

/// Visits every state, and returns how many there are. It has no limits and no
/// statistics, and takes all of its memory at the start.
///
/// It keeps the queue, and where each state's children end in it. A state's
/// parent is then the first whose children end beyond it.
pub fn array_bfs<S: Ranked<State: Copy>>(space: &S, start: S::State) -> u64 {
    let ranks = space.rank_count() as usize;
    let mut seen = vec![0u64; ranks.div_ceil(64)];
    let mut is_new = |state: &S::State| {
        let rank = space.rank(state) as usize;
        let word = &mut seen[rank / 64];
        let bit = 1 << (rank % 64);
        let was_clear = *word & bit == 0;
        *word |= bit;
        was_clear
    };
    let mut queue = Vec::with_capacity(ranks);
    let mut children_end = Vec::with_capacity(ranks);
    is_new(&start);
    queue.push(start);
    while let Some(&state) = queue.get(children_end.len()) {
        let visit = |_, next| {
            if is_new(&next) {
                queue.push(next);
            }
        };
        space.successors(&state, &mut Each(visit));
        children_end.push(queue.len() as u32);
    }
    black_box(&children_end);
    black_box(&queue).len() as u64
}
