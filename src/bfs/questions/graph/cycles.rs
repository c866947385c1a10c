//! Which states lie on a cycle, by Kosaraju's two walks. The stacks are on the heap.

use super::links::Links;
use crate::error::Error;
use crate::store::MemoryBudget;
use crate::store::bitset::Bitset;

/// The states on a cycle that can be reached from the first `start_count` states. Neither the
/// cycle nor the way to it passes a state in `avoided`.
pub fn on_cycles(
    successors: &Links,
    predecessors: &Links,
    start_count: usize,
    avoided: &Bitset,
    memory: &MemoryBudget,
) -> Result<Bitset, Error> {
    let unclaimed = Bitset::for_states(successors.state_count(), memory)?;
    let mut finished = finishing_order(successors, start_count, avoided, &unclaimed, memory)?;

    // Of the states that are left, those that lead to the last to finish are its component.
    let on_cycle = Bitset::for_states(successors.state_count(), memory)?;
    let mut stack = Vec::new();
    for &root in finished.iter().rev() {
        if !unclaimed.contains(root.into()) {
            continue;
        }
        unclaimed.remove(root.into());
        memory.push(&mut stack, root)?;
        while let Some(state) = stack.pop() {
            for &earlier in predecessors.of(state as usize) {
                let joins = unclaimed.contains(earlier.into());
                if joins {
                    unclaimed.remove(earlier.into());
                    memory.push(&mut stack, earlier)?;
                }
                // A move within a component lies on a cycle, and some such move leaves its root.
                if joins || earlier == root {
                    on_cycle.insert(earlier.into());
                }
            }
        }
    }
    memory.free(&mut stack);
    memory.free(&mut finished);
    memory.release(unclaimed.bytes());
    Ok(on_cycle)
}

/// The states in the order in which a depth-first walk is done with them. It marks them in `seen`.
fn finishing_order(
    successors: &Links,
    start_count: usize,
    avoided: &Bitset,
    seen: &Bitset,
    memory: &MemoryBudget,
) -> Result<Vec<u32>, Error> {
    let enters = |state: u32| !avoided.contains(state.into()) && seen.insert(state.into());
    let mut finished = Vec::new();
    memory.reserve_exact(&mut finished, successors.state_count())?;
    // Each state of the walk's path, and how many of its moves have been tried.
    let mut stack: Vec<(u32, u32)> = Vec::new();
    for start in (0..start_count as u32).filter(|&start| enters(start)) {
        memory.push(&mut stack, (start, 0))?;
        while let Some((state, tried)) = stack.last_mut() {
            let untried = &successors.of(*state as usize)[*tried as usize..];
            if let Some(at) = untried.iter().position(|&next| enters(next)) {
                *tried += at as u32 + 1;
                memory.push(&mut stack, (untried[at], 0))?;
            } else {
                finished.push(*state);
                stack.pop();
            }
        }
    }
    memory.free(&mut stack);
    Ok(finished)
}
