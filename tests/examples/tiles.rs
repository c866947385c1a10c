use std::fs;

use crate::harness::{Scratch, feed, forgiven_forms, run, shared_text};

/// The hardest kind of board, the goal, and one with two tiles swapped.
const PUZZLES: &str = "8 7 6 0 4 1 2 5 3\n0 1 2 3 4 5 6 7 8\n0 2 1 3 4 5 6 7 8\n";
const ANSWERS: &str = "31\n0\n-1";

#[test]
fn korfs_hundred_are_solved_in_under_a_million_nodes_each() {
    let Some(cases) = shared_text("korf100.txt") else {
        return;
    };
    let (boards, moves): (Vec<_>, Vec<_>) = cases
        .lines()
        .map(|line| line.rsplit_once(' ').unwrap())
        .unzip();
    let outcome = feed("tiles --stats", boards.join("\n"));
    assert_eq!(outcome.answer(), moves.join("\n"));
    let mean = outcome
        .stderr
        .split_once("mean: ")
        .unwrap()
        .1
        .split(' ')
        .next()
        .unwrap();
    assert!(mean.parse::<u64>().unwrap() < 1_000_000, "{mean}");
}

#[test]
fn threads_give_the_published_answers() {
    for threads in [0, 2, 16] {
        let outcome = feed(&format!("tiles --threads {threads}"), PUZZLES);
        assert_eq!(outcome.answer(), ANSWERS);
    }
    feed("tiles --threads 1025", PUZZLES).fails(2, "--threads");

    // Only these searches are long enough to be shared out.
    let Some(cases) = shared_text("korf100.txt") else {
        return;
    };
    let cases = cases.lines().take(5);
    let (boards, moves): (Vec<_>, Vec<_>) =
        cases.map(|line| line.rsplit_once(' ').unwrap()).unzip();
    let outcome = feed("tiles --threads 3", boards.join("\n"));
    assert_eq!(outcome.answer(), moves.join("\n"));
}

#[test]
fn an_unsolvable_puzzle_needs_no_database() {
    let outcome = feed("tiles --stats", "0 2 1 3 4 5 6 7 8 9 10 11 12 13 14 15");
    assert_eq!(outcome.answer(), "-1");
    assert!(!outcome.stderr.contains("database"));
}

#[test]
fn untidy_puzzles_get_the_clean_answers() {
    let mut forms = forgiven_forms(PUZZLES);
    forms.extend(
        [",", ", ", "\t", ";"].map(|separator| (separator, PUZZLES.replace(' ', separator).into())),
    );
    forms.push(("title", format!("3 puzzles for day 2\n{PUZZLES}").into()));
    for (name, puzzles) in forms {
        assert_eq!(feed("tiles", puzzles).answer(), ANSWERS, "{name}");
    }
}

#[test]
fn faulty_puzzles_are_refused_with_their_place() {
    feed("tiles", format!("{PUZZLES}0 1 2 3 4 5 6 7")).is_refused_at(4, 16, "this line has 8");
    feed("tiles", "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0").is_refused_at(
        1,
        39,
        "has 17; remove any index or answer",
    );
    feed("tiles", "0 1 x 3 4 5 6 7 8").is_refused_at(1, 5, "not \"x\"");
    feed("tiles", "9 1 2 3 4 5 6 7 8").is_refused_at(1, 1, "from 0 to 8");
    feed("tiles", "0 1 2 3 0 5 6 7 8").is_refused_at(1, 9, "a second 0");
    feed("tiles", "Only a title").is_refused_at(2, 1, "no puzzle");
}

#[test]
fn limits_stop_the_run_and_withhold_earlier_answers() {
    let puzzles = format!("{PUZZLES}1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15");
    feed("tiles --memory 4M", &puzzles).fails(3, "memory limit");
    feed("tiles --time 0s", &puzzles).fails(3, "time limit");
}

#[test]
fn a_cache_spares_the_second_run_the_building() {
    let scratch = Scratch::new();
    let (puzzles, cache) = (scratch.file("puzzles", PUZZLES), scratch.path("new/cache"));
    for expected in ["database built", "database loaded"] {
        let outcome = run("tiles --stats --cache", &[&cache, &puzzles]);
        assert_eq!(
            (outcome.answer(), outcome.stderr.matches(expected).count()),
            (ANSWERS, 2)
        );
    }
}

#[test]
fn a_damaged_cache_is_named_and_not_used() {
    let scratch = Scratch::new();
    let solve = || {
        run(
            "tiles --cache",
            &[&scratch.path("cache"), &scratch.file("puzzles", PUZZLES)],
        )
    };
    assert_eq!(solve().answer(), ANSWERS);
    let file = scratch.path("cache/tiles-3x3-0.patterns");
    let mut bytes = fs::read(&file).unwrap();
    bytes[10_000] ^= 1;
    fs::write(&file, bytes).unwrap();
    solve().fails(1, "tiles-3x3-0.patterns");
}
