//! What the compiler says about wrong programs.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Each is the body of a function, and what its error must say.
const WRONG_PROGRAMS: &[(&str, &[&str])] = &[
    (
        "Bfs::new(hanoi).bit_table().start(hanoi.all_on(0)).explore()",
        &[
            "keeps no table of states",
            "use `dense()` in place of `bit_table()`",
        ],
    ),
    (
        "Bfs::new(hanoi).bit_table().start(hanoi.all_on(0)).shortest_path()",
        &["a bit table keeps no paths", "build a `distance_table`"],
    ),
    (
        "from_weighted_fn(|&n: &u32| [(n + 1, std::time::Duration::ZERO)])",
        &["`Duration` is not a cost", "wrap it: `Custom::new(cost)`"],
    ),
    (
        "AStar::new(UnitCost(line)).start(0).target(9).cost(|n| n.abs_diff(9))",
        &[
            "expected `u32`, found `usize`",
            "you can convert a `usize` to a `u32`",
        ],
    ),
    (
        "AStar::new(UnitCost(line)).start(0).target(9).cost(to_nine)",
        &["`UnitCost` counts in u32: add `as u32`"],
    ),
    (
        "IdaStar::new(UnitCost(line)).start(0).target(9).cost(to_nine)",
        &["`UnitCost` counts in u32: add `as u32`"],
    ),
    (
        "Beam::new(UnitCost(line), 1).start(0).target(9).some_path(to_nine)",
        &["`UnitCost` counts in u32: add `as u32`"],
    ),
    (
        "Dijkstra::new(line)",
        &["have no costs", "wrap the space in `UnitCost`"],
    ),
    (
        "Bfs::new(line).dense()",
        &[
            "does not number its states",
            "call `ranked` on a closure space",
        ],
    ),
    (
        "Dijkstra::new(UnitCost(line.symmetric(|&n| n))).symmetric().start(0).target(9)",
        &["under symmetry takes only the space's own goal"],
    ),
    (
        "AStar::new(from_weighted_fn(|&n: &u32| [(n + 1, Custom::by_field((1, 1)))])).start(0).target(9).suboptimal_path(2.0, |_| Custom::by_field((0, 0)))",
        &["scales or subtracts costs", "`greedy_path`"],
    ),
    (
        "Dijkstra::new(UnitCost(line)).dominance()",
        &["does not say which states dominate", "call `dominance`"],
    ),
    (
        "Dijkstra::new(UnitCost(line.dominance(|&n| n, |_, _| true))).dominance().start(0).target(9).count_cheapest_paths()",
        &["no method named `count_cheapest_paths`"],
    ),
    (
        "Dijkstra::new(UnitCost(line.undirected().symmetric(|&n| n))).symmetric().both_ends()",
        &["no method named `both_ends`"],
    ),
    ("Bfs::new(line).threads(2)", &["use `from_sync_fn`"]),
    (
        "AStar::new(UnitCost(&line)).threads(2)",
        &["use `from_sync_fn`"],
    ),
];

/// The errors of a crate that holds `body`.
fn errors_of(body: &str, folder: &Path) -> String {
    let source = format!(
        "use statesearch::*;
        pub fn wrong(hanoi: spaces::Hanoi) {{
            let line = from_fn(|&n: &usize| [n + 1]);
            let to_nine = |n: &usize| n.abs_diff(9);
            let _ = {body};
        }}"
    );
    fs::write(folder.join("src/lib.rs"), source).unwrap();
    let output = Command::new(env!("CARGO"))
        .args(["check", "--offline", "--color=never", "--target-dir=target"])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(!output.status.success(), "`{body}` compiles");
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn wrong_programs_are_told_what_to_do() {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("diagnostics");
    fs::create_dir_all(folder.join("src")).unwrap();
    let manifest = format!(
        "package = {{ name = 'wrong', edition = '2024' }}
        dependencies.statesearch = {{ path = {library:?}, features = ['rayon'] }}
        workspace = {{}}"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    // It names the versions that have been downloaded.
    fs::copy(library.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();

    for (body, phrases) in WRONG_PROGRAMS {
        let errors = errors_of(body, &folder);
        for phrase in *phrases {
            assert!(
                errors.contains(phrase),
                "`{body}` lacks \"{phrase}\":\n{errors}"
            );
        }
    }
}
