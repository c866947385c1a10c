use crate::harness::{Outcome, Scratch, forgiven_forms, run, shared_text, spaced};

const HEADER: &str = "type octile\nheight 3\nwidth 5\nmap\n";
const ROWS: &str = "...@.\n.T.@.\nG.S@.\n";
/// Round the tree, whose corners may not be cut; nowhere; and across the wall.
const SCENARIOS: &str = "version 1\n0\tyard.map\t5\t3\t0\t0\t2\t2\t4\n0\tyard.map\t5\t3\t1\t0\t1\t0\t0\n0\tyard.map\t5\t3\t0\t0\t4\t0\t0\n";
const ANSWERS: &str = "4.00000000\n0.00000000\n-1";

fn route(words: &str, map: impl AsRef<[u8]>, scenarios: impl AsRef<[u8]>) -> Outcome {
    let scratch = Scratch::new();
    run(
        words,
        &[&scratch.file("map", map), &scratch.file("scen", scenarios)],
    )
}

fn yard() -> String {
    format!("{HEADER}{ROWS}")
}

fn matches_published_lengths(name: &str, stride: usize) {
    let Some(map) = shared_text(&format!("movingai/{name}")) else {
        return;
    };
    let all = shared_text(&format!("movingai/{name}.scen")).unwrap();
    let scenarios: Vec<_> = all.lines().skip(1).step_by(stride).collect();
    let outcome = route("route", map, format!("version 1\n{}", scenarios.join("\n")));
    assert_eq!(outcome.answer().lines().count(), scenarios.len());
    for (scenario, length) in scenarios.iter().zip(outcome.answer().lines()) {
        let published: f64 = scenario.rsplit('\t').next().unwrap().parse().unwrap();
        assert!(
            (length.parse::<f64>().unwrap() - published).abs() < 0.001,
            "{length} for {scenario}"
        );
    }
}

#[test]
fn every_route_in_the_arena_has_its_published_length() {
    matches_published_lengths("arena.map", 1);
}

#[test]
fn a_sample_of_routes_in_the_large_maze_have_their_published_lengths() {
    matches_published_lengths("maze512-32-9.map", 80);
}

#[test]
#[ignore = "takes minutes"]
fn every_route_in_the_large_maze_has_its_published_length() {
    matches_published_lengths("maze512-32-9.map", 1);
}

#[test]
fn many_scenarios_go_by_landmarks_if_they_fit_and_have_the_same_lengths() {
    // A wall with a gap in its last column, so that the way from (x, 0) to (x, 2) is known.
    let width = 300;
    let open = ".".repeat(width);
    let rows = format!("{open}\n{}.\n", "@".repeat(width - 1)) + &format!("{open}\n").repeat(98);
    let map = format!("type octile\nheight 100\nwidth {width}\nmap\n{rows}");
    let columns = (0..width).cycle().take(3000);
    let scenario = |x| format!("0\twall.map\t{width}\t100\t{x}\t2\t{x}\t0\t0\n");
    let scenarios = format!(
        "version 1\n{}",
        String::from_iter(columns.clone().map(scenario))
    );
    let length = |x| format!("{}.00000000", 2 * (width - 1 - x) + 2);
    let lengths = Vec::from_iter(columns.map(length)).join("\n");

    let outcome = route("route --stats", &map, &scenarios);
    assert!(outcome.stderr.contains("scenario 3000: by landmarks"));
    assert_eq!(outcome.answer(), lengths);

    let few: Vec<_> = scenarios.lines().take(301).collect();
    let outcome = route("route --stats --memory 6M", &map, few.join("\n"));
    assert!(outcome.stderr.contains("landmarks: "), "{outcome:?}");
    assert!(!outcome.stderr.contains("by landmarks"));
    assert!(outcome.answer().lines().eq(lengths.lines().take(300)));
}

#[test]
fn a_diagonal_costs_the_root_of_two() {
    assert_eq!(
        route("route", yard().replace('T', "."), SCENARIOS)
            .answer()
            .lines()
            .next(),
        Some("2.82842712")
    );
}

#[test]
fn threads_find_the_way_round_a_long_wall() {
    // The wall has one gap, in the last column. The search floods the half above it, whose rim is
    // long enough to be shared out.
    let open = format!("{}\n", ".".repeat(1500)).repeat(600);
    let wall = "@".repeat(1499);
    let map = format!("type octile\nheight 1201\nwidth 1500\nmap\n{open}{wall}.\n{open}");
    let scenario = "0 wall.map 1500 1201 700 300 700 900 0";
    // Each way takes 299 diagonal steps and 500 straight ones, and the gap takes two.
    let length = 2.0 * (299.0 * std::f64::consts::SQRT_2 + 500.0) + 2.0;
    for threads in [0, 1, 3] {
        let outcome = route(&format!("route --threads {threads}"), &map, scenario);
        let found: f64 = outcome.answer().parse().unwrap();
        assert!((found - length).abs() < 1e-6, "{found} for {length}");
    }
    route("route --threads 1025", yard(), SCENARIOS).fails(2, "--threads");
}

#[test]
fn untidy_maps_get_the_clean_answers() {
    let mut forms = forgiven_forms(&yard());
    forms.push((
        "spaces between cells",
        format!("{HEADER}{}", spaced(ROWS)).into(),
    ));
    forms.push(("title", format!("map of the yard\n{}", yard()).into()));
    forms.push((
        "width first",
        format!("Width\t5\nHeight,3\nMap\n{ROWS}").into(),
    ));
    for (name, map) in forms {
        assert_eq!(route("route", map, SCENARIOS).answer(), ANSWERS, "{name}");
    }
}

#[test]
fn untidy_scenarios_get_the_clean_answers() {
    let mut forms = forgiven_forms(SCENARIOS);
    forms
        .extend([" ", ","].map(|separator| (separator, SCENARIOS.replace('\t', separator).into())));
    forms.push(("title", format!("Walks in the yard\n{SCENARIOS}").into()));
    forms.push(("no version", SCENARIOS.replace("version 1\n", "").into()));
    forms.push((
        "spaces in the name",
        SCENARIOS
            .replace("yard", "maps of mine/the yard at the back of the house")
            .into(),
    ));
    for (name, scenarios) in forms {
        assert_eq!(
            route("route", yard(), scenarios).answer(),
            ANSWERS,
            "{name}"
        );
    }
}

#[test]
fn a_route_stays_on_land_or_stays_on_water() {
    let length = |rows: &str, ends: &str| {
        let map = format!("type octile\nheight 2\nwidth 3\nmap\n{rows}");
        let outcome = route("route", map, format!("0 m.map 3 2 {ends} 0"));
        outcome.answer().to_owned()
    };
    assert_eq!(length("...\nWWW", "0 1 2 1"), "2.00000000");
    assert_eq!(length("WW.\nWWW", "0 0 1 1"), "1.41421356");
    // Neither kind of route cuts a corner of the other kind.
    assert_eq!(length("W..\nWWW", "0 0 1 1"), "2.00000000");
    assert_eq!(length(".WW\n...", "0 0 1 1"), "2.00000000");
    assert_eq!(length("...\nW.W", "0 1 2 1"), "-1");
    assert_eq!(length("...\nWWW", "0 0 0 1"), "-1");
}

#[test]
fn a_blocked_end_is_minus_one_for_that_line_with_a_note() {
    let ends = ["1 1 2 2", "0 0 2 2", "0 0 3 0", "1 1 1 1"];
    let scenarios = ends.map(|ends| format!("0 m 5 3 {ends} 0\n")).concat();
    let outcome = route("route", yard(), scenarios);
    assert_eq!(outcome.answer(), "-1\n4.00000000\n-1\n-1");
    let notes: Vec<_> = outcome.stderr.lines().collect();
    assert_eq!(notes.len(), 3);
    assert!(notes[1].starts_with("note: line 3, column 13: x 3, y 0 is blocked"));
}

#[test]
fn old_lines_decimal_commas_and_quotes_are_read() {
    for line in [
        "0 m.map 0 0 1 0 1.0",
        "0 m.map 0 0 1 0 1,0",
        "0 my own map 0 0 1 0 1,0",
        "0\tm.map\t5\t3\t0\t0\t1\t0\t1,0",
        "0;m.map;5;3;0;0;1;0;1,00000000",
        "0,m.map,5,3,0,0,1,0,\"1,0\"",
        "0,m.map,0,0,1,0,1",
        "0 m.map 5 3 0 0 1 0,1",
        r#""0","m.map","5","3","0","0","1","0","1.0""#,
    ] {
        let outcome = route("route", yard(), format!("version 1\n{line}\n{line}"));
        assert_eq!(outcome.answer(), "1.00000000\n1.00000000", "{line}");
    }
}

#[test]
fn faulty_maps_are_refused_with_their_place() {
    let with = |old, new| route("route", yard().replace(old, new), SCENARIOS);
    with(".T.@.", ".T.@").is_refused_at(6, 5, "4 cells, but the width is 5");
    with("width 5", "width 4").is_refused_at(5, 5, "5 cells, but the width is 4");
    with("height 3", "height 4").is_refused_at(8, 1, "ends after 3 rows");
    with("height 3", "height 2").is_refused_at(7, 1, "more after");
    with("height 3", "height 70000").is_refused_at(2, 8, "from 1 to 65535");
    with("height 3\n", "").is_refused_at(3, 1, "`height H`");
    with("map\n", "").is_refused_at(7, 1, "no line says `map`");
    with("octile", "hex").is_refused_at(1, 6, "octile");
    with("T", "?").is_refused_at(6, 2, "unexpected '?'");
}

#[test]
fn faulty_scenarios_are_refused_with_their_place() {
    let with = |line| route("route", yard(), format!("version 1\n{line}"));
    with("0,m,5,3,0,,2,2,1").is_refused_at(2, 11, "this cell is empty");
    with("0 m 6 3 0 0 2 2 4").is_refused_at(2, 5, "for a 6x3 map, but the map is 5x3");
    with("0 m 5 3 5 0 2 2 4").is_refused_at(2, 9, "x must be a whole number from 0 to 4");
    with("0 m 5 3 0 0 2 -1 4").is_refused_at(2, 15, "y must be a whole number from 0 to 2");
    with("0 m 5 3 0 0 2").is_refused_at(2, 5, "x must be a whole number from 0 to 4");
    with("0 m 0 0 2").is_refused_at(2, 10, "5 of the 9 fields");
    with("0 m 5 x 0 0 2 2 4").is_refused_at(2, 7, "the height must be");
    with("0 m 5 3 5 0 2 2 4,0").is_refused_at(2, 9, "x must be a whole number from 0 to 4");
    with("").is_refused_at(2, 1, "no scenario");
}

#[test]
fn limits_stop_the_search() {
    route("route --memory 10", yard(), SCENARIOS).fails(3, "memory limit");
    route("route --time 0s", yard(), SCENARIOS).fails(3, "time limit");
}

#[test]
fn a_scenario_needs_no_length() {
    for line in ["0 m 5 3 0 0 2 2", "0,m,5,3,0,0,2,2,", "0 m 0 0 2 2"] {
        let outcome = route("route", yard(), line);
        assert_eq!((outcome.answer(), &*outcome.stderr), ("4.00000000", ""));
    }
    let mixed = route("route", yard(), "0 m 5 3 0 0 2 2 4\n0 m 5 3 0 0 2 2");
    assert!(mixed.stderr.starts_with("note: line 2"), "{mixed:?}");
}

#[test]
fn a_map_may_have_the_type_unknown() {
    let map = yard().replace("octile", "unknown");
    assert_eq!(route("route", map, SCENARIOS).answer(), ANSWERS);
}

#[test]
fn a_map_may_be_a_table() {
    let map = format!("{HEADER}{}", spaced(ROWS).replace(' ', ";"));
    assert_eq!(route("route", map, SCENARIOS).answer(), ANSWERS);
}
