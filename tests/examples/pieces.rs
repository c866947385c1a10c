use crate::harness::{Scratch, feed, forgiven_forms, passes_shared_cases, picture, spaced};

const CORNERS: &str = "*...*\n.....\n.....\n.....\n*...*\n";
const GAP: &str = "*.*..\n.....\n.....\n.....\n.....\n";

#[test]
fn public_cases_get_their_answers() {
    passes_shared_cases("pieces", "pieces");
}

#[test]
fn boards_that_are_empty_single_or_full_take_no_move() {
    for board in [
        ".....\n".repeat(5),
        GAP.replacen('*', ".", 1),
        "*****\n".repeat(5),
    ] {
        assert_eq!(feed("pieces", board).answer(), "0");
    }
}

#[test]
fn untidy_boards_get_the_clean_answer() {
    let mut forms = forgiven_forms(CORNERS);
    forms.push(("spaces between cells", spaced(CORNERS).into()));
    forms.push(("title", format!("Board 7: four corners\n{CORNERS}").into()));
    for (name, board) in forms {
        assert_eq!(feed("pieces", board).answer(), "12", "{name}");
    }
}

#[test]
fn faulty_boards_are_refused_with_their_place() {
    feed("pieces", "*...*\n....\n.....\n.....\n*...*").is_refused_at(2, 5, "4 cells");
    feed("pieces", "*...*\n......\n.....\n.....\n*...*").is_refused_at(2, 6, "6 cells");
    feed("pieces", "*...*\n.....\n.....\n*...*").is_refused_at(5, 1, "ends after 4 rows");
    feed("pieces", format!("{CORNERS}.....")).is_refused_at(6, 1, "more after");
    feed("pieces", "*...*\n\n  ..o..\n.....\n.....\n*...*").is_refused_at(3, 5, "unexpected 'o'");
}

#[test]
fn path_shows_each_move_and_its_board() {
    let outcome = feed("pieces --path", GAP);
    let blocks: Vec<_> = outcome.answer().split("\n\n").collect();
    assert_eq!(blocks[..2], ["1", &format!("start\n{}", GAP.trim_end())]);
    assert_eq!(
        blocks[2..],
        ["move 1: row 1, column 1 goes right\n.**..\n.....\n.....\n.....\n....."]
    );
}

#[test]
fn the_picture_has_a_frame_for_each_state() {
    let scratch = Scratch::new();
    let svg = picture("pieces", &[&scratch.file("board", CORNERS)]);
    assert_eq!(
        (svg.matches("<text").count(), svg.matches("<circle").count()),
        (13, 13 * 4)
    );
}

#[test]
fn limits_stop_the_search() {
    feed("pieces --memory 1K", CORNERS).fails(3, "memory limit");
    feed("pieces --time 0s", CORNERS).fails(3, "time limit");
}

#[test]
fn a_list_of_strings_or_a_table_is_read() {
    let list = r#"{"*...*", ".....", ".....", ".....", "*...."}"#;
    assert_eq!(feed("pieces", list).answer(), "6");
    let table = "*;.;.;.;*\n.;.;.;.;.\n.;.;.;.;.\n.;.;.;.;.\n*;.;.;.;.\n;;;;";
    assert_eq!(feed("pieces", table).answer(), "6");
}
