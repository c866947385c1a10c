//! What no search shows from outside, or only by rare chance.

use super::indexed::{Index, check_positions};
use super::meter::Meter;
use super::queue::{Entry, Queue};
use super::{Batch, mix};
use crate::{Cost, ErrorKind, Successors};

/// Pushes and pops around a rising priority, against a plain list. Every third entry is stale.
fn queue_gives_the_least_first<C: Cost>(priority: impl Fn(u64) -> C) {
    let (mut random, meter, mut queue) = (
        fastrand::Rng::with_seed(1),
        Meter::default(),
        Queue::default(),
    );
    for spread in [2, 30, 3000, 100_000, 30] {
        let (mut waiting, mut level) = (Vec::<(u64, u32)>::new(), 100_000);
        queue.clear();
        for node in 0..4000 {
            if random.u8(..9) < 5 {
                let number = level + random.u64(..spread) - spread / 8;
                queue.reserve(1, &meter).unwrap();
                queue.push(Entry {
                    priority: priority(number),
                    cost: C::NOTHING,
                    node,
                });
                waiting.extend((node % 3 != 0).then_some((number, node)));
                continue;
            }
            let most = if random.bool() { level } else { 1 << 40 };
            let least = waiting
                .iter()
                .map(|&(number, _)| number)
                .min()
                .filter(|&least| least <= most);
            let popped = queue.pop(priority(most), |entry| entry.node % 3 != 0);
            assert_eq!(popped.map(|entry| entry.priority), least.map(&priority));
            if let Some((entry, least)) = popped.zip(least) {
                waiting.swap_remove(
                    waiting
                        .iter()
                        .position(|&item| item == (least, entry.node))
                        .unwrap(),
                );
                level = least.max(20_000);
            }
        }
        assert_eq!(
            queue.bytes(),
            u64::MAX - meter.room(),
            "a buffer grew behind the meter's back"
        );
    }
}

#[test]
fn queue_gives_the_least_first_for_every_kind_of_cost() {
    queue_gives_the_least_first(|number| number);
    queue_gives_the_least_first(|number| u128::from(number) + u128::from(u64::MAX - 120_000));
    queue_gives_the_least_first(|number| number as f64 / 7.0);
    queue_gives_the_least_first(|number| number as f32);
}

#[test]
fn a_cleared_queue_reuses_its_links() {
    let (meter, mut queue) = (Meter::default(), Queue::default());
    let held = [(); 9].map(|()| {
        queue.clear();
        queue.reserve(100, &meter).unwrap();
        (0..100).for_each(|node| {
            queue.push(Entry {
                priority: 1,
                cost: 0,
                node,
            })
        });
        queue.bytes()
    });
    assert_eq!(held[0], held[8]);
}

#[test]
fn positions_past_32_bits_are_refused_and_never_wrap() {
    assert!(
        check_positions(u32::MAX as usize - 1).is_ok()
            && check_positions(u32::MAX as usize).is_err()
    );
    let mut meter = Meter::default();
    meter.limit = Some(1 << 20);
    let refusal = Index::default().reserve((&[0], 0), u32::MAX as usize, |&key| mix(key), &meter);
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Exhausted);
}

#[test]
fn a_buffer_that_the_limit_keeps_from_being_renewed_is_left_whole() {
    let (mut meter, mut buffer) = (Meter::default(), Vec::new());
    meter.limit = Some(100);
    meter.push(&mut buffer, 7u8).unwrap();
    assert!(meter.renew(&mut buffer, 101).is_err());
    assert_eq!(buffer, [7]);
    meter.renew(&mut buffer, 100).unwrap();
    assert_eq!((buffer.len(), meter.peak()), (0, 100));
}

#[test]
fn a_batch_ends_at_a_failure_or_once_it_is_full() {
    let (mut batch, meter) = (Batch::default(), Meter::default());
    let many = batch.fill(&[(); 100], &meter, |(), out| {
        (0..300).for_each(|next| out.push((), next))
    });
    assert_eq!((many.unwrap(), batch.states().len()), (2, 600));
    let mut calls = 0;
    let failed = batch.fill(&[(); 100], &meter, |(), out| {
        calls += 1;
        Successors::<(), i32>::fail(out, "no");
    });
    assert_eq!((failed.is_err(), calls, batch.states().len()), (true, 1, 0));
}

#[test]
fn an_index_finds_every_position_up_to_its_capacity() {
    let (keys, meter) = ((0..700).map(mix).collect::<Vec<_>>(), Meter::default());
    for first_room in 1..100 {
        let mut index = Index::default();
        index
            .reserve((&keys[..0], 0), first_room, |&key| key, &meter)
            .unwrap();
        for (position, &key) in keys.iter().enumerate() {
            index
                .reserve((&keys[..position], 0), 1, |&key| key, &meter)
                .unwrap();
            index.fill(
                index.probe(key, |at| at == position).unwrap_err(),
                key,
                position,
            );
            assert_eq!(index.probe(key, |at| at == position), Ok(position));
        }
    }
}
