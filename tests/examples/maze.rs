use crate::harness::{Scratch, feed, forgiven_forms, passes_shared_cases, picture, run, spaced};

/// The key is behind the start, and the exit behind the door.
const GRID: &str = "a.0#1\n##.A.\n";
const ALL_KEYS: &str = "a.@#b\n##.A.\n";

#[test]
fn public_cases_get_their_answers() {
    passes_shared_cases("maze", "maze");
}

#[test]
fn public_cases_with_all_keys_get_their_answers() {
    passes_shared_cases("maze --all-keys", "allkeys");
}

#[test]
fn the_shipped_castle_is_solved() {
    assert!(
        run("maze examples/castle.txt --path", &[])
            .answer()
            .starts_with("137\n")
    );
}

#[test]
fn no_way_out_is_minus_one() {
    for maze in ["1 2\n0.", "1 3\n0A1", "1 3\n0#1"] {
        assert_eq!(feed("maze --path", maze).answer(), "-1");
    }
    assert_eq!(feed("maze --all-keys", "@Aa").answer(), "-1");
}

#[test]
fn untidy_mazes_get_the_clean_answer() {
    let mut forms = forgiven_forms(&format!("2 5\n{GRID}"));
    forms.push((
        "spaces between cells",
        format!("2 5\n{}", spaced(GRID)).into(),
    ));
    for size in ["2,5", "2, 5", "2\t5", "Level 3: the cellar, 2 by 5.\n2 5"] {
        forms.push((size, format!("{size}\n{GRID}").into()));
    }
    for (name, maze) in forms {
        assert_eq!(feed("maze", maze).answer(), "8", "{name}");
    }
}

#[test]
fn untidy_mazes_with_all_keys_get_the_clean_answer() {
    let mut forms = forgiven_forms(ALL_KEYS);
    forms.push(("spaces between cells", spaced(ALL_KEYS).into()));
    for (name, maze) in forms {
        assert_eq!(feed("maze --all-keys", maze).answer(), "8", "{name}");
    }
}

#[test]
fn faulty_mazes_are_refused_with_their_place() {
    feed("maze", "2 3\n0.1\n..").is_refused_at(3, 3, "2 cells, but the size line says 3");
    feed("maze", "2 2\n0.1\n...").is_refused_at(2, 3, "3 cells, but the size line says 2");
    feed("maze", "3 3\n0.1\n...").is_refused_at(4, 1, "ends after 2 rows");
    feed("maze", "1 3\n0.1\n...").is_refused_at(3, 1, "more after");
    feed("maze", "1 3\r\n\r\n 0 ? 1").is_refused_at(3, 4, "unexpected '?'");
    feed("maze", "1 3\n..1").is_refused_at(1, 1, "no start");
    feed("maze", "2 3\n0.1\n.0.").is_refused_at(3, 2, "second start");
    feed("maze", "0.1").is_refused_at(1, 1, "no line gives the size");
}

#[test]
fn faulty_mazes_with_all_keys_are_refused_with_their_place() {
    feed("maze --all-keys", "@.a\n..").is_refused_at(2, 3, "2 cells, but the first row has 3");
    feed("maze --all-keys", "@?a").is_refused_at(1, 2, "unexpected '?'");
    feed("maze --all-keys", "1 3\n@.a").is_refused_at(1, 1, "no size line");
    feed("maze --all-keys", "..a").is_refused_at(1, 1, "no start");
    feed("maze --all-keys", "@a@\n@?.").is_refused_at(2, 2, "unexpected '?'");
}

#[test]
fn the_largest_maze_is_solved() {
    let (dots, floor) = (
        ".".repeat(4095),
        format!("{}\n", ".".repeat(4096)).repeat(4094),
    );
    assert_eq!(
        feed("maze", format!("4096 4096\n0{dots}\n{floor}{dots}1")).answer(),
        "8190"
    );
}

#[test]
fn a_larger_maze_is_refused() {
    for size in ["4097 1", "1 4097", "0 5", "99999999999999999999999 1"] {
        feed("maze", format!("{size}\n01")).is_refused_at(1, 1, "1 to 4096");
    }
    feed("maze --all-keys", format!("@{}", ".".repeat(4096))).is_refused_at(1, 1, "1 to 4096");
    feed("maze --all-keys", format!("@{}", "\n.".repeat(4096))).is_refused_at(4097, 1, "1 to 4096");
}

#[test]
fn the_default_engine_is_hashed_where_a_bitset_would_not_fit() {
    let keys_and_doors: String = ('a'..='z')
        .flat_map(|key| [key, key.to_ascii_uppercase()])
        .collect();
    let maze = format!("1 54\n0{keys_and_doors}1");
    assert_eq!(feed("maze --memory 16M", &maze).answer(), "53");
    feed("maze --memory 16M --engine dense", &maze).fails(3, "memory limit");
}

#[test]
fn path_marks_the_grid_and_gives_directions_from_key_to_key() {
    let directions = "to key a: left 2\nto the exit: right 2, down 1, right 2, up 1";
    assert_eq!(
        feed("maze --path", format!("2 5\n{GRID}")).answer(),
        format!("8\n\na*0#1\n##*A*\n\n{directions}")
    );
    assert_eq!(
        feed("maze --path --all-keys", "@.a").answer(),
        "2\n\n@*a\n\nto key a: right 2"
    );
    assert_eq!(feed("maze --path --all-keys", "@..").answer(), "0");
}

#[test]
fn the_picture_names_the_keys_held_on_each_leg() {
    let svg = picture("maze examples/castle.txt", &[]);
    assert!(
        [">no keys<", ">with a<", ">with ab<", ">with abc<"]
            .iter()
            .all(|label| svg.contains(label))
    );
}

#[test]
fn a_maze_with_no_way_out_is_drawn_without_a_route() {
    let scratch = Scratch::new();
    assert!(!picture("maze", &[&scratch.file("maze", "1 3\n0#1")]).contains("<polyline"));
}

#[test]
fn limits_stop_the_search() {
    run("maze examples/castle.txt --memory 100", &[]).fails(3, "memory limit");
    run("maze examples/castle.txt --time 0s", &[]).fails(3, "time limit");
}

#[test]
fn lists_of_strings_and_tables_are_read() {
    for grid in [
        r##"["@.a","#.A","b.."]"##,
        "grid = [\n  '@.a',\n  '#.A',\n  'b..',\n]",
        r##"[["@", ".", "a"], ["#", ".", "A"], ["b", ".", "."]]"##,
        "@,.,a\n#,.,A\nb,.,.",
        "@.a;;\n#.A;;\nb..;;",
    ] {
        assert_eq!(feed("maze --all-keys", grid).answer(), "6", "{grid}");
    }
    assert_eq!(feed("maze --all-keys", r#"["a.@#@A.b"]"#).answer(), "5");
    assert_eq!(feed("maze", "\"1\";\"3\"\n\"0.1\";").answer(), "2");
}

#[test]
fn a_fault_in_a_list_or_a_table_has_its_place_in_the_input() {
    let solve = |grid| feed("maze --all-keys", grid);
    solve("\n[\"@.a\", \"#?A\"]").is_refused_at(2, 11, "unexpected '?'");
    solve("@,,a").is_refused_at(1, 2, "unexpected ','");
    solve("@.,a").is_refused_at(1, 3, "unexpected ','");
}
