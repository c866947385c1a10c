//! Wrapping one space in another.

use std::error::Error;
use std::num::ParseIntError;

use statesearch::{Bfs, ErrorKind, SearchSpace, Successors, list_moves};

/// Each state is a list of numbers, which are its moves. `push_ref` and `push` take turns.
struct Listed;

impl SearchSpace for Listed {
    type State = String;
    type Action = u8;

    fn successors(&self, list: &String, out: &mut impl Successors<u8, String>) {
        for (at, word) in list.split_whitespace().enumerate() {
            let Some(number) = out.ok(word.parse()) else {
                continue;
            };
            if at % 2 == 0 {
                out.push_ref(number, &word.into())
            } else {
                out.push(number, word.into())
            }
        }
    }

    fn is_goal(&self, _: &String) -> bool {
        false
    }
}

/// Takes only the odd moves of [`Listed`], and counts its steps.
struct Odd;

impl SearchSpace for Odd {
    type State = (String, u8);
    type Action = u32;

    fn successors(
        &self,
        (list, steps): &(String, u8),
        out: &mut impl Successors<u32, (String, u8)>,
    ) {
        let mut renamed = out.map(|number: u8, next| (u32::from(number) * 10, (next, steps + 1)));
        Listed.successors(list, &mut renamed.filter(|number, _| number % 2 == 1));
    }

    fn is_goal(&self, _: &(String, u8)) -> bool {
        false
    }
}

#[test]
fn map_and_filter_pass_on_both_kinds_of_push() {
    let found = list_moves(&Odd, &("1 3 4 6 7".into(), 4)).unwrap();
    assert_eq!(
        found,
        [
            (10, ("1".into(), 5)),
            (30, ("3".into(), 5)),
            (70, ("7".into(), 5))
        ]
    );
}

#[test]
fn first_failure_comes_through_ok_map_and_filter() {
    let state = ("1 300 x".to_string(), 0);
    for error in [
        list_moves(&Odd, &state).unwrap_err(),
        Bfs::new(Odd).start(state).within(1).layers().unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::Failed);
        assert_eq!(
            error.source().unwrap().downcast_ref::<ParseIntError>(),
            "300".parse::<u8>().err().as_ref()
        );
    }
}
