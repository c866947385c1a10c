//! Knapsacks whose items are worth about their weight, which makes them hard.
//! The bound is the usual one: fill greedily, and cut the last item to fit.

use fastrand::Rng;

use super::Problem;
use crate::harness::Heat;

const ITEMS: usize = 40;

#[derive(Clone, Copy)]
struct Item {
    weight: u32,
    value: u32,
}

/// The most valuable for their weight come first.
struct Knapsack(Vec<Item>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Packing {
    next: u32,
    room: u32,
    value: u32,
}

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let knapsacks: Vec<_> = (0..20).map(|_| Knapsack::random(&mut random)).collect();
    super::enter(heat, &knapsacks);
}

impl Knapsack {
    fn random(random: &mut Rng) -> Self {
        let weights = (0..ITEMS).map(|_| random.u32(1..=10_000));
        let item = |weight| Item {
            weight,
            value: weight + 1000,
        };
        let mut items: Vec<_> = weights.map(item).collect();
        items.sort_by(|a, b| (b.value * a.weight).cmp(&(a.value * b.weight)));
        Self(items)
    }
}

impl Problem for Knapsack {
    type State = Packing;

    fn start(&self) -> Packing {
        Packing {
            next: 0,
            room: self.0.iter().map(|item| item.weight).sum::<u32>() / 2,
            value: 0,
        }
    }

    #[inline]
    fn successors(&self, packing: Packing) -> impl Iterator<Item = Packing> {
        let item = self.0.get(packing.next as usize);
        let next = packing.next + 1;
        let taken = item
            .filter(|item| item.weight <= packing.room)
            .map(|item| Packing {
                next,
                room: packing.room - item.weight,
                value: packing.value + item.value,
            });
        let left = item.map(|_| Packing { next, ..packing });
        taken.into_iter().chain(left)
    }

    #[inline]
    fn score(&self, packing: &Packing) -> u32 {
        packing.value
    }

    #[inline]
    fn upper_bound(&self, packing: &Packing) -> u32 {
        let mut room = packing.room;
        let mut value = packing.value;
        for item in &self.0[packing.next as usize..] {
            if item.weight > room {
                return value + item.value * room / item.weight;
            }
            room -= item.weight;
            value += item.value;
        }
        value
    }
}
