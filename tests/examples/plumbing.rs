//! What all examples do alike.

use std::io::Write;

use crate::harness::{Outcome, Scratch, feed, run, spawn};

#[test]
fn help_explains_each_format() {
    let phrases = [
        ("pieces", "five rows"),
        ("maze", "rows columns"),
        ("layers", "depth count"),
        ("rush_hour", "36 cells"),
        ("tiles", "9 or 16 numbers"),
        ("route", "type octile"),
        ("two_phase", "resource managers"),
    ];
    for (example, phrase) in phrases {
        assert!(
            run(example, &["--help"]).answer().contains(phrase),
            "{example}"
        );
    }
}

#[test]
fn a_dash_is_standard_input() {
    assert_eq!(feed("maze -", "1 2\n01").answer(), "1");
}

#[test]
fn statistics_go_to_standard_error_and_only_on_request() {
    assert_eq!(feed("maze", "1 2\n01").stderr, "");
    let outcome = feed("maze --stats", "1 2\n01");
    assert_eq!(outcome.answer(), "1");
    assert!(outcome.stderr.contains("2 states found"), "{outcome:?}");
}

#[test]
fn a_stopped_search_still_gives_its_statistics() {
    run(
        "layers pancake 9 --engine hashed --memory 100K --stats",
        &[],
    )
    .fails(3, "states found");
}

#[test]
fn sizes_are_binary() {
    run("layers pancake 10 --engine hashed --memory 1M", &[]).fails(3, "1048576 bytes");
}

#[test]
fn a_malformed_limit_is_refused() {
    run("layers pancake 4 --memory lots", &[]).fails(2, "--memory");
    run("layers pancake 4 --time 10", &[]).fails(2, "--time");
}

#[test]
fn the_longest_time_limit_does_not_overflow() {
    assert_eq!(
        run("layers pancake 1 --time 18446744073709551615s", &[]).answer(),
        "0 1"
    );
}

#[test]
fn a_file_that_is_missing_or_faulty_is_named() {
    let scratch = Scratch::new();
    run("maze", &[&scratch.path("absent.txt")]).fails(2, "absent.txt: ");
    run("maze", &[&scratch.file("faulty.txt", "1 2\n0?")]).fails(2, "faulty.txt: line 2, column 2");
}

#[test]
fn a_picture_that_cannot_be_written_is_a_failure() {
    run(
        "layers pancake 4 --svg",
        &[&Scratch::new().path("absent/layers.svg")],
    )
    .fails(1, "cannot write");
}

#[test]
fn bytes_that_are_not_text_are_refused() {
    let noise: Vec<u8> = (0..=255).cycle().step_by(7).take(5000).collect();
    for example in ["pieces", "maze", "maze --all-keys", "tiles", "route - -"] {
        feed(example, &noise).fails(2, "column");
        feed(example, "").fails(2, "line 1, column 1");
    }
}

#[test]
fn endless_input_is_refused() {
    let mut child = spawn("maze", &[]);
    let (mut stdin, rows) = (child.stdin.take().unwrap(), ".......\n".repeat(1 << 13));
    while stdin.write_all(rows.as_bytes()).is_ok() {}
    Outcome::of(child).is_refused_at((1 << 24) + 1, 1, "past the limit of 128 MiB");
}

#[test]
fn closed_pipes_are_no_failure() {
    let mut child = spawn("maze --stats", &[]);
    (child.stdout, child.stderr) = (None, None);
    child.stdin.take().unwrap().write_all(b"1 2\n01").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}
