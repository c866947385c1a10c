use crate::harness::{Outcome, Scratch, feed, forgiven_forms, run, shared_text, spaced};

/// B has 5 stops and A has 5, and they overlap in 4 of the 25 pairs.
const BOARD: &str = "oooooo\nooBooo\nAABooo\noooooo\noooooo\noooooo";

fn solve(board: &str) -> Outcome {
    run("rush_hour", &[board])
}

#[test]
fn public_puzzles_get_their_moves_and_positions() {
    for line in shared_text("rushhour.txt").unwrap_or_default().lines() {
        let fields: Vec<_> = line.split(' ').collect();
        assert_eq!(
            solve(fields[1]).answer(),
            format!("{}\n{}", fields[0], fields[2]),
            "{line}"
        );
    }
}

#[test]
fn untidy_boards_get_the_clean_answer() {
    let untidy = [
        BOARD.replace('\n', ""),
        BOARD.replace('\n', "\r\n\r\n  "),
        BOARD.replace('o', "."),
        spaced(BOARD),
    ];
    for board in untidy {
        assert_eq!(solve(&board).answer(), "2\n21", "{board}");
    }
}

#[test]
fn x_is_red_unless_a_lies_along_the_third_row() {
    let moves = |board| solve(board).answer().lines().next().unwrap().to_owned();
    assert_eq!(moves("AA.... ..B... XXB... ...... ...... ......"), "2");
    assert_eq!(moves("...... ..A... XXA... ...... ...... ......"), "2");
    assert_eq!(moves("...... ...... XX..AA ...... ...... ......"), "0");
    assert_eq!(solve(&BOARD.replace('A', "X")).answer(), "2\n21");
}

#[test]
fn red_names_the_red_car_outright() {
    let with_red = |red, board: &str| run("rush_hour --red", &[red, board]);
    for red in ["A", "R", "X", "r", "x"] {
        assert_eq!(with_red(red, &BOARD.replace('A', red)).answer(), "2\n21");
    }
    let lower_case = "...... ..o... xxo... ...... ...... ......";
    assert_eq!(with_red("x", lower_case).answer(), "2\n21");
    let two_in_the_row = "...... ...... XX..AA ...... ...... ......";
    assert_eq!(with_red("X", two_in_the_row).answer(), "-1\n6");
    with_red("B", BOARD).is_refused_at(2, 3, "B must lie along the third row");
    with_red("Z", BOARD).is_refused_at(3, 1, "no red car");
    with_red("AA", BOARD).fails(2, "one letter");
    solve(&BOARD.replace('A', "R")).is_refused_at(3, 1, "--red");
}

#[test]
fn a_walled_exit_is_minus_one() {
    assert_eq!(solve(&BOARD.replace('B', "x")).answer(), "-1\n1");
}

#[test]
fn a_board_with_no_empty_cell_has_one_position() {
    assert_eq!(
        solve("BBCCDD EEFFGG HHIIAA JJKKLL MMNNOO PPQQRR").answer(),
        "0\n1"
    );
}

#[test]
fn faulty_boards_are_refused_with_their_place() {
    solve("").is_refused_at(1, 1, "0 cells");
    solve(&BOARD[1..]).is_refused_at(6, 7, "35 cells");
    solve(&format!("{BOARD}o")).is_refused_at(6, 7, "37 cells");
    solve(&BOARD.replace('B', "?")).is_refused_at(2, 3, "unexpected '?'");
    solve(&BOARD.replace('A', "o")).is_refused_at(3, 1, "no red car");
    solve(&BOARD.replace('A', "o").replace('B', "A")).is_refused_at(2, 3, "along the third row");
    for (misshapen, column) in [("Cooooo", 1), ("CoCooo", 1), ("oCCCCo", 2)] {
        solve(&BOARD.replacen("oooooo", misshapen, 1)).is_refused_at(
            1,
            column,
            "C is not 2 or 3 cells in a line",
        );
    }
    solve("oooooCCoooooAAoooooooooooooooooooooo").is_refused_at(1, 6, "C is not");
}

#[test]
fn limits_stop_the_search() {
    run("rush_hour --memory 10", &[BOARD]).fails(3, "memory limit");
    run("rush_hour --time 0s", &[BOARD]).fails(3, "time limit");
}

const LINE: &str = "02 ooooooooBoooAABooooooooooooooooooooo 21";

#[test]
fn a_file_or_standard_input_has_a_board_on_each_line() {
    let boards = format!("# Two boards\n{LINE}\n{}\n", LINE.replace('B', "x"));
    let answers = "2\n21\n-1\n1";
    let scratch = Scratch::new();
    assert_eq!(solve(&scratch.file("boards", &boards)).answer(), answers);
    assert_eq!(feed("rush_hour -", &boards).answer(), answers);
    for (name, boards) in forgiven_forms(&boards) {
        assert_eq!(feed("rush_hour", boards).answer(), answers, "{name}");
    }
}

#[test]
fn tables_grids_and_lists_of_strings_are_read() {
    let list = format!("{:?}", BOARD.lines().collect::<Vec<_>>());
    assert_eq!(solve(&list).answer(), "2\n21");
    let table = format!("moves;board;positions\n{}", LINE.replace(' ', ";"));
    for form in [table, list, BOARD.into(), spaced(BOARD)] {
        let outcome = feed("rush_hour", format!("{form}\n{form}"));
        assert_eq!(outcome.answer(), "2\n21\n2\n21", "{form}");
    }
}

#[test]
fn a_faulty_line_is_refused_and_a_skipped_one_gets_a_note() {
    let with = |line: &str| feed("rush_hour", format!("{LINE}\n{line}"));
    with(&LINE.replacen('o', "", 1)).is_refused_at(2, 42, "35 cells");
    with(&LINE.replacen('o', "0", 1)).is_refused_at(2, 4, "unexpected '0'");
    assert!(with("03 oooBB 7").stderr.contains("line 2 is skipped"));
    assert!(
        with(&format!("#N/A {LINE}"))
            .stderr
            .contains("line 2 is skipped")
    );
    feed("rush_hour", "").is_refused_at(1, 1, "no board");
    solve("absent/boards.txt").fails(2, "neither a file nor a board");
}
