//! Flood a network of 300,000 people, who have four friends on average. A state
//! is an index of 4 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

const PEOPLE: u32 = 300_000;

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let mut friends = vec![Vec::new(); PEOPLE as usize];
    for person in 0..PEOPLE {
        for _ in 0..2 {
            let friend = random.u32(..PEOPLE);
            friends[person as usize].push(friend);
            friends[friend as usize].push(person);
        }
    }
    enter_both!(heat, solve(&friends));
}

fn solve<L: Library>(friends: &[Vec<u32>]) -> Found {
    let friends_of = |&person: &u32| friends[person as usize].iter().copied();
    let mut count = 0;
    L::flood(0, friends_of, |_| count += 1);
    Found::States(count)
}
