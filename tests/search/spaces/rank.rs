//! The helpers that number permutations, subsets and tuples.

use statesearch::rank::{MixedRadix, Permutations, Subsets};

use crate::models::rng;

/// n! / (n - k)!
pub fn falling(n: u64, k: u64) -> u64 {
    (n - k + 1..=n).product()
}

pub fn choose(n: u64, k: u64) -> u64 {
    (0..k.min(n + 1)).fold(1, |ways, at| ways * u128::from(n - at) / u128::from(at + 1)) as u64
}

#[test]
fn permutations_are_numbered_in_dictionary_order() {
    for (n, longest) in (0..=7).map(|n| (n, n)).chain([(16, 3), (17, 3), (64, 2)]) {
        let mut sequences = vec![Vec::new()];
        for k in 0..=longest {
            let orders = Permutations::partial(n.into(), k.into()).unwrap();
            assert_eq!(orders.count(), sequences.len() as u64);
            for (rank, sequence) in (0..).zip(&sequences) {
                assert_eq!(
                    (
                        orders.rank(sequence.clone()),
                        &orders.unrank(rank).collect()
                    ),
                    (rank, sequence)
                );
            }
            let longer = |start: &Vec<u8>| {
                Vec::from_iter(
                    (0..n)
                        .filter(|item| !start.contains(item))
                        .map(|item| [&start[..], &[item]].concat()),
                )
            };
            sequences = sequences.iter().flat_map(longer).collect();
        }
    }
}

#[test]
fn long_permutations_rank_by_their_lehmer_code() {
    let mut rng = rng();
    for (n, k) in (8..=20)
        .map(|n| (n, n))
        .chain([(21, 15), (25, 13), (40, 11), (64, 10)])
    {
        let orders = Permutations::partial(n as usize, k as usize).unwrap();
        assert_eq!(orders.count(), falling(n, k));
        for rank in [0, 1, orders.count() - 1]
            .into_iter()
            .chain((0..500).map(|_| rng.u64(..orders.count())))
        {
            let (mut unused, mut rest) = (Vec::from_iter(0..n as u8), rank);
            let sequence = Vec::from_iter((1..=k).map(|taken| {
                let block = falling(n - taken, k - taken);
                let digit = rest / block;
                rest %= block;
                unused.remove(digit as usize)
            }));
            assert_eq!(
                (orders.rank(sequence.clone()), orders.unrank(rank).collect()),
                (rank, sequence)
            );
        }
    }
}

#[test]
fn subsets_are_numbered_in_the_order_of_their_masks() {
    for (n, k) in (0..=11).flat_map(|n| (0..=n).map(move |k| (n, k))) {
        let (subsets, mut rank) = (Subsets::new(n, k).unwrap(), 0);
        for mask in 0..1u64 << n {
            if mask.count_ones() as usize == k {
                assert_eq!((subsets.rank(mask), subsets.unrank(rank)), (rank, mask));
                rank += 1;
            } else {
                assert!(subsets.rank(mask) >= subsets.count());
            }
        }
        assert_eq!(subsets.count(), rank);
    }
}

#[test]
fn large_subsets_rank_by_the_combinatorial_number_system() {
    let mut rng = rng();
    for (n, k) in [25, 26, 27, 64]
        .into_iter()
        .flat_map(|n| [0, 1, n / 2, n - 1, n].map(|k| (n, k)))
    {
        let subsets = Subsets::new(n as usize, k as usize).unwrap();
        assert_eq!(subsets.count(), choose(n, k));
        for _ in 0..200 {
            let mut items = rng.choose_multiple(0..n, k as usize);
            items.sort_unstable();
            let mask: u64 = items.iter().map(|item| 1 << item).sum();
            let rank = (1..).zip(items).map(|(nth, item)| choose(item, nth)).sum();
            assert_eq!((subsets.rank(mask), subsets.unrank(rank)), (rank, mask));
            assert!(subsets.rank(mask ^ 1 << rng.u64(..n)) >= subsets.count());
        }
    }
}

#[test]
fn tuples_are_numbered_in_dictionary_order() {
    let radix = MixedRadix::new([3, 1, 4]).unwrap();
    assert_eq!(radix.count(), 12);
    for (rank, tuple) in (0..).zip((0..3).flat_map(|a| (0..4).map(move |b| [a, 0, b]))) {
        assert_eq!((radix.rank(tuple), radix.unrank(rank)), (rank, tuple));
    }
}

#[test]
fn families_that_cannot_be_numbered_are_refused() {
    assert_eq!(
        [
            Permutations::new(21),
            Permutations::partial(3, 4),
            Permutations::partial(65, 1)
        ],
        [None; 3]
    );
    assert_eq!([Subsets::new(3, 4), Subsets::new(65, 1)], [None, None]);
    assert_eq!(MixedRadix::new([1 << 32, 1 << 32]), None);
}
