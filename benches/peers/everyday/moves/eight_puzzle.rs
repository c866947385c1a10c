//! The 8-puzzle from one of its two hardest boards, which takes 31 moves. A
//! state is an array of 9 bytes.

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

type Board = [u8; 9];

const HARDEST: Board = [8, 6, 7, 2, 5, 4, 3, 0, 1];
const SOLVED: Board = [1, 2, 3, 4, 5, 6, 7, 8, 0];
const NEIGHBOURS: [&[usize]; 9] = [
    &[1, 3],
    &[0, 2, 4],
    &[1, 5],
    &[0, 4, 6],
    &[1, 3, 5, 7],
    &[2, 4, 8],
    &[3, 7],
    &[4, 6, 8],
    &[5, 7],
];

pub fn enter(heat: &mut Heat) {
    enter_both!(heat, solve(HARDEST));
}

fn solve<L: Library>(start: Board) -> Found {
    let slides = |&board: &Board| {
        let gap = board.iter().position(|&tile| tile == 0).unwrap();
        NEIGHBOURS[gap].iter().map(move |&cell| {
            let mut next = board;
            next.swap(gap, cell);
            next
        })
    };
    let moves = L::shortest(start, slides, |&board| board == SOLVED);
    Found::Total(moves.unwrap() as u64)
}
