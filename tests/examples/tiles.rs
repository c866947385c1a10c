use std::fs;

use crate::harness::{Scratch, feed, forgiven_forms, run, shared_text};

/// The hardest kind of board, the goal, and one with two tiles swapped.
const PUZZLES: &str = "8 7 6 0 4 1 2 5 3\n0 1 2 3 4 5 6 7 8\n0 2 1 3 4 5 6 7 8\n";
const ANSWERS: &str = "31\n0\n-1";
const FIFTEEN: &str = "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15";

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
    let commented = PUZZLES.replace('\n', "\n# found on day 2\n");
    forms.push(("comments", commented.into()));
    for (name, puzzles) in forms {
        assert_eq!(feed("tiles", puzzles).answer(), ANSWERS, "{name}");
    }
}

#[test]
fn the_goal_may_have_the_blank_last() {
    // The third is one of the two hardest boards, and the last has two tiles swapped.
    let puzzles = "1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 7 8 0\n8 6 7 2 5 4 3 0 1\n2 1 3 4 5 6 7 8 0";
    let outcome = feed("tiles --goal blank-last", puzzles);
    assert_eq!(outcome.answer(), "1\n0\n31\n-1");
    assert_eq!(outcome.stderr, "");
    assert_eq!(feed("tiles", "1 2 3 4 5 6 7 0 8").answer(), "21");
}

#[test]
fn a_puzzle_for_the_other_goal_gets_a_note() {
    let textbook = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15";
    let outcome = feed("tiles", textbook);
    assert_eq!(outcome.answer(), "-1");
    assert!(outcome.stderr.contains("--goal blank-last can solve it"));

    let outcome = feed("tiles --goal blank-last", FIFTEEN);
    assert_eq!(outcome.answer(), "-1");
    assert!(outcome.stderr.contains("--goal blank-first can solve it"));
}

#[test]
fn grids_indices_lengths_and_quotes_are_read() {
    for form in [
        "1 0 2\n3 4 5\n6 7 8",
        "3\n1 0 2\n3 4 5\n6 7 8",
        "3 3\n1,0,2\n3,4,5\n6,7,8",
        "3x3\n1 0 2 3 4 5 6 7 8",
        "[[1, 0, 2],\n [3, 4, 5],\n [6, 7, 8]]",
        "7 1 0 2 3 4 5 6 7 8",
        "7: (1 0 2 3 4 5 6 7 8)",
        "1 0 2 3 4 5 6 7 8 31",
        "70 1 0 2 3 4 5 6 7 8 1",
        "102345678",
        "7,102345678,1",
        "\"102345678\"",
        r#""1","0","2","3","4","5","6","7","8""#,
        r#"7,"1 0 2 3 4 5 6 7 8",1"#,
        "7\n1 0 2 3 4 5 6 7 8 9\n12,205,623\n183,918\n67",
    ] {
        assert_eq!(feed("tiles", form).answer(), "1", "{form}");
        let twice = format!("Two puzzles\n{form}\n{form}");
        assert_eq!(feed("tiles", twice).answer(), "1\n1", "{form}");
    }
}

#[test]
fn the_forms_of_a_fifteen_puzzle_are_read() {
    // It cannot reach this goal, so no database is built.
    let grid = "4\n1 0 2 3\n4 5 6 7\n8 9 10 11\n12 13 14 15";
    let forms = format!("{grid}\n16 {FIFTEEN}\n{FIFTEEN} 45\n7 {FIFTEEN} 41 57 276361933");
    let outcome = feed("tiles --goal blank-last", forms);
    assert_eq!(outcome.answer(), "-1\n-1\n-1\n-1");
}

#[test]
fn a_line_with_two_readings_is_read_like_the_others() {
    let either = "1 1 0 2 3 4 5 6 7 8\n8 1 0 2 3 4 5 6 7 8";
    assert_eq!(feed("tiles", either).answer(), "1\n1");
    let either = "1 0 2 3 4 5 6 7 8 1\n0 1 2 3 4 5 6 7 8 40";
    assert_eq!(feed("tiles", either).answer(), "1\n0");
    feed("tiles", "1 0 2 3 4 5 6 7 8 1").is_refused_at(1, 20, "in two ways");
}

#[test]
fn numbered_columns_are_no_puzzle() {
    for header in [",0,1,2,3,4,5,6,7,8\n5,", "id,0,1,2,3,4,5,6,7,8\n5,"] {
        let table = format!("{header}1,0,2,3,4,5,6,7,8");
        assert_eq!(feed("tiles", table).answer(), "1");
    }
    let quoted = r#""0","1","2","3","4","5","6","7","8""#;
    let table = format!("{quoted}\n1,0,2,3,4,5,6,7,8");
    assert_eq!(feed("tiles", table).answer(), "1");
}

#[test]
fn a_first_puzzle_is_not_taken_for_a_title() {
    for puzzles in [
        "\"102345678\"\n1\n\"120345678\"\n2",
        "\"102345678\"\n120345678",
        "[1,0,2]\n[3,4,5]\n[6,7,8]\n1\n[1,2,0]\n[3,4,5]\n[6,7,8]\n2",
    ] {
        assert_eq!(feed("tiles", puzzles).answer(), "1\n2", "{puzzles}");
    }
    let goal_with_no_length = "1,0,1,2,3,4,5,6,7,8,\n2,1,0,2,3,4,5,6,7,8,1";
    assert_eq!(feed("tiles", goal_with_no_length).answer(), "0\n1");
}

#[test]
fn faulty_grids_and_other_sizes_are_refused_with_their_place() {
    feed("tiles", "1 0 2\n3 4 5").is_refused_at(3, 1, "after 2 of the 3 rows");
    feed("tiles", "1 0 2\n3 4\n6 7 8").is_refused_at(2, 4, "must have 3 numbers");
    feed("tiles", "1 0 2\n3 4 5\n6 7 7").is_refused_at(3, 5, "a second 7");
    feed("tiles", "102345677").is_refused_at(1, 9, "a second 7");
    feed("tiles", format!("{PUZZLES}12345678")).is_refused_at(4, 1, "dropped its first 0");
    feed("tiles", "7 1 0 2 3 4 5 6 7 7").is_refused_at(1, 20, "no board is left");
    feed("tiles", "1 0 2 3 4 5 6 7 8 9 10 11").is_refused_at(1, 26, "has 12");
    feed("tiles", format!("{FIFTEEN} 16 17 18 19")).is_refused_at(1, 39, "has 20");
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

#[test]
fn a_line_that_might_be_a_puzzle_is_never_dropped() {
    feed("tiles", "1x2345678\n312645x78\n142375608").is_refused_at(1, 2, "not \"x\"");
    feed("tiles", "102345678\n3126450\n142375608").is_refused_at(2, 8, "start it with #");
    feed("tiles", "1.02E+08\n312645078").fails(2, "line 1");
    feed("tiles", "102345678,012345678").fails(2, "line 1");
    let thousands = "312645078\n102,345,678\n142375608";
    assert_eq!(feed("tiles", thousands).answer(), "2\n1\n3");
    let labelled = "Puzzle A: 102345678\n312645078";
    assert_eq!(feed("tiles", labelled).answer(), "1\n2");
}

#[test]
fn a_skipped_line_gets_a_note_if_it_holds_a_digit() {
    let outcome = feed("tiles", "Puzzles\nDay 2\n102345678\n# day 3\n# 312645078");
    assert_eq!(outcome.answer(), "1");
    let notes = [
        "note: line 2 is skipped as no puzzle: \"Day 2\"",
        "note: line 5 is skipped as a comment: \"# 312645078\"",
    ];
    assert_eq!(outcome.stderr.lines().collect::<Vec<_>>(), notes);
}

#[test]
fn a_header_says_which_column_holds_which_cell() {
    let backwards = "t8,t7,t6,t5,t4,t3,t2,t1,t0\n8,7,6,5,4,3,2,0,1";
    assert_eq!(feed("tiles", backwards).answer(), "1");
    let labelled = "id;name;c1;c2;c3;c4;c5;c6;c7;c8;c9;moves\n1;;1;0;2;3;4;5;6;7;8;1";
    assert_eq!(feed("tiles", labelled).answer(), "1");
}

#[test]
fn an_index_never_stands_in_for_a_missing_tile() {
    let header = "id,t0,t1,t2,t3,t4,t5,t6,t7,t8,moves";
    let rows = "1,,0,2,3,4,5,6,7,8,1\n2,3,1,2,6,4,5,0,7,8,2";
    feed("tiles", format!("{header}\n{rows}")).is_refused_at(2, 3, "this cell is empty");
    feed("tiles", rows).is_refused_at(1, 3, "this cell is empty");
    let short = format!("{header}\n1,0,2,3,4,5,6,7,8,1");
    feed("tiles", short).is_refused_at(2, 20, "the header has 11");
    let last_is_missing = "2,3,1,2,6,4,5,0,7,8\n1,0,2,3,4,5,6,7,8,";
    feed("tiles", last_is_missing).is_refused_at(2, 1, "in cell 2 on line 1");
}

#[test]
fn a_board_may_stand_apart_from_labels() {
    for form in [
        r#"plain,True,1,2,"1,0,2,3,4,5,6,7,8""#,
        "plain;True;1;2;1,0,2,3,4,5,6,7,8",
        "plain,,1,2,1 0 2 3 4 5 6 7 8",
        "Puzzle 7: 1 0 2 3 4 5 6 7 8 (1 move)",
        r#"["102", "345", "678"]"#,
        "102\n345\n678",
        "1.0,0.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0",
    ] {
        assert_eq!(feed("tiles", form).answer(), "1", "{form}");
    }
}

#[test]
fn a_line_of_slashes_may_separate_grids() {
    let outcome = feed("tiles", "1 0 2\n3 4 5\n6 7 8\n/////\n3 1 2\n6 4 5\n0 7 8");
    assert_eq!((outcome.answer(), &*outcome.stderr), ("1\n2", ""));
}
