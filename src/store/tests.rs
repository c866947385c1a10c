//! What no search shows from outside, or only by rare chance.

use std::collections::HashSet;
use std::time::Duration;

use super::index::check_positions;
use super::visited::TableKind;
use super::{Batch, Budget, Demand, Hashing, MemoryBudget, Parents, VisitedSet};
use crate::clock::Instant;
use crate::limits::{Cancel, Deadline, Limits};
use crate::space::Successors;

#[test]
fn positions_past_32_bits_are_refused_and_never_wrap() {
    assert!(
        check_positions(u32::MAX as usize - 1).is_ok()
            && check_positions(u32::MAX as usize).is_err()
    );
}

#[test]
fn a_buffer_that_the_limit_keeps_from_being_renewed_is_left_whole() {
    let (mut memory, mut buffer) = (MemoryBudget::default(), Vec::new());
    memory.set_limit(Some(100));
    memory.push(&mut buffer, 7u8).unwrap();
    assert!(memory.renew(&mut buffer, 101).is_err());
    assert_eq!(buffer, [7]);
    memory.renew(&mut buffer, 100).unwrap();
    assert_eq!((buffer.len(), memory.peak()), (0, 100));
}

#[test]
fn a_batch_ends_at_a_failure_or_once_it_is_full() {
    let (mut batch, memory) = (Batch::default(), MemoryBudget::default());
    let many = batch.fill(&[(); 100], &memory, |(), out| {
        (0..300).for_each(|next| out.push((), next))
    });
    assert_eq!((many.unwrap(), batch.states().len()), (2, 600));
    let mut calls = 0;
    let failed = batch.fill(&[(); 100], &memory, |(), out| {
        calls += 1;
        Successors::<(), i32>::fail(out, "no");
    });
    assert_eq!((failed.is_err(), calls, batch.states().len()), (true, 1, 0));
}

#[test]
fn a_failure_waits_until_the_states_before_it_are_dealt_with() {
    let mut batch = Batch::default();
    let memory = MemoryBudget::default();
    let expanded = batch.fill(&[1, 2, 3, 4], &memory, |&state, out| {
        out.push((), state);
        if state == 3 {
            Successors::<(), i32>::fail(out, "no");
        }
    });
    assert_eq!(expanded.unwrap(), 2);
    assert!(batch.states().eq(&[1, 2]));
    assert!(batch.fill(&[3, 4], &memory, |_, _| unreachable!()).is_err());
}

#[test]
fn parents_come_back_as_they_were_recorded() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut parents = Parents::default();
    let mut plain = vec![0];
    parents.reserve(30_000, &MemoryBudget::default()).unwrap();
    parents.writer().record(0, 0..1);
    for parent in 0..2000 {
        let most = if parent % 50 == 0 { 200 } else { 3 };
        let count = random.usize(usize::from(parent + 1 == plain.len())..most);
        if random.bool() {
            parents
                .writer()
                .record(parent, plain.len()..plain.len() + count);
        } else {
            parents.extend(plain.len(), std::iter::repeat_n(parent, count));
        }
        plain.resize(plain.len() + count, parent);
    }
    let mut unpacked = Vec::new();
    for _ in plain.chunks(7) {
        parents.unpack(&mut unpacked, 7);
    }
    assert!(unpacked.iter().map(|&at| at as usize).eq(plain.clone()));
    for child in 0..plain.len() {
        let expected = std::iter::successors(Some(child), |&at| Some(plain[at]));
        assert!(
            parents
                .ancestors(child, plain.len())
                .take(4)
                .eq(expected.take(4))
        );
    }
}

/// Inserts `states` against a plain set, under a deadline that stops every rebuild after each step.
/// Returns the store, and how often it was stopped.
fn filled(
    states: impl Iterator<Item = (u32, u32)>,
    width: usize,
) -> (VisitedSet<(u32, u32)>, usize) {
    let cancel = Cancel::new();
    cancel.cancel();
    let limits = Limits::new().cancel(cancel);
    let budget = Budget {
        memory: &MemoryBudget::default(),
        deadline: &Deadline::new(&limits, Instant::now(), Duration::ZERO),
    };
    let hashing = Hashing::default();
    let mut store = VisitedSet::default();
    let mut plain = HashSet::new();
    let mut stops = 0;
    for state in states {
        while store
            .make_room(Demand { more: 1, width }, &hashing, budget)
            .is_err()
        {
            stops += 1;
        }
        let is_new = store.insert(store.key(&state, &hashing), &state, |_| 0, budget.memory);
        assert_eq!(is_new.unwrap(), plain.insert(state));
    }
    assert!(
        plain
            .iter()
            .all(|state| store.contains(store.key(state, &hashing), state))
    );
    assert_eq!(store.bytes(), u64::MAX - budget.memory.room());
    (store, stops)
}

/// The cells of a square, from a corner outwards.
fn square(side: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..side).flat_map(|far| (0..=far).flat_map(move |near| [(far, near), (near, far)]))
}

#[test]
fn a_grid_gets_strides_and_grows_in_steps() {
    let (store, stops) = filled(square(700), 1000);
    assert!(
        store.index.strides().is_some() && stops > 50,
        "{stops} stops"
    );
}

#[test]
fn scattered_states_move_inline_and_grow_in_steps() {
    let mut random = fastrand::Rng::with_seed(1);
    let states = (0..600_000).map(|_| (random.u32(..1000) << 20, random.u32(..1000) << 9));
    let (store, stops) = filled(states, 1000);
    assert!(
        store.kind == TableKind::Inline && stops > 20,
        "{stops} stops"
    );
}

#[test]
fn strides_give_way_to_a_hash_when_the_pattern_changes() {
    // Under any strides that fit the square, these all have the same slot.
    let multiples = (1..1500).map(|n| (n << 20, 0));
    let (store, _) = filled(square(100).chain(multiples), 1000);
    assert!(store.index.strides().is_none());
}
