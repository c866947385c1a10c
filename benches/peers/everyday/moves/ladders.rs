//! Turn one word into another, a letter at a time. Successors are costly, since
//! they scan the dictionary. A state has 4 bytes.

use fastrand::Rng;

use crate::everyday::floor;
use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

type Word = [u8; 4];

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    // With 12 letters, a word has about as many neighbours as in English.
    let word = |_| std::array::from_fn(|_| random.u8(b'a'..=b'l'));
    let mut words: Vec<Word> = (0..3000).map(word).collect();
    words.sort_unstable();
    words.dedup();
    let mut pick = || words[random.usize(..words.len())];
    let ends: Vec<_> = (0..8).map(|_| (pick(), pick())).collect();

    enter_both!(heat, solve(&words, &ends));
    let searches = ends
        .iter()
        .map(|&(from, to)| (from, move |word: &Word| *word == to));
    floor::enter(heat, searches, |word| neighbours(&words, word));
}

// One copy of the machine code serves all contestants, since it sets the time.
#[inline(never)]
fn neighbours(words: &[Word], word: &Word) -> Vec<Word> {
    let differences = |other: &Word| word.iter().zip(other).filter(|(a, b)| a != b).count();
    words
        .iter()
        .copied()
        .filter(|other| differences(other) == 1)
        .collect()
}

fn solve<L: Library>(words: &[Word], ends: &[(Word, Word)]) -> Found {
    let mut total = 0;
    for &(from, to) in ends {
        let successors = |word: &Word| neighbours(words, word);
        total += L::shortest(from, successors, |&word| word == to).unwrap_or(0);
    }
    Found::Total(total as u64)
}
