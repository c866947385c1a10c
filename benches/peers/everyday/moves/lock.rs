//! Turn the four wheels of a lock to its code, avoiding the codes that jam it.
//! A state is a `String`.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

struct Lock {
    code: String,
    jams: Vec<String>,
}

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let mut code = || format!("{:04}", random.u32(1..10_000));
    let lock = |_| Lock {
        code: code(),
        jams: (0..5).map(|_| code()).collect(),
    };
    let locks: Vec<_> = (0..6).map(lock).collect();
    enter_both!(heat, solve(&locks));
}

fn turned(code: &str, wheel: usize, notches: u8) -> String {
    let mut digits = code.as_bytes().to_vec();
    digits[wheel] = b'0' + (digits[wheel] - b'0' + notches) % 10;
    String::from_utf8(digits).unwrap()
}

fn solve<L: Library>(locks: &[Lock]) -> Found {
    let mut total = 0;
    for lock in locks {
        let turns = |code: &String| {
            let mut turns = Vec::with_capacity(8);
            if !lock.jams.contains(code) {
                for wheel in 0..4 {
                    turns.push(turned(code, wheel, 1));
                    turns.push(turned(code, wheel, 9));
                }
            }
            turns
        };
        total += L::shortest("0000".to_string(), turns, |code| *code == lock.code).unwrap();
    }
    Found::Total(total as u64)
}
