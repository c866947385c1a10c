//! The CPU time to compile a user's crate in release, without its dependencies.
//!
//! To add another checkout of the library as a contestant, set
//! `STATESEARCH_BASELINE` to its path, absolute or from this checkout's root.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use crate::harness::{Found, Heat, Row};

pub const ROWS: &[Row] = &[
    Row::long("compile: A*, 1 call site", |heat| enter(heat, &A_STAR, 1)).on_request(),
    Row::long("compile: A*, 5 call sites", |heat| enter(heat, &A_STAR, 5)).on_request(),
    Row::long("compile: BFS, 1 call site", |heat| enter(heat, &BFS, 1)).on_request(),
    Row::long("compile: BFS, 5 call sites", |heat| enter(heat, &BFS, 5)).on_request(),
];

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The source of one call site. `SITE` is the number of the site, which makes
/// the closures differ so that the compiler cannot merge them.
struct Search {
    /// The closures that it needs besides `successors` and `goal`.
    closures: &'static str,
    pathfinding: &'static str,
    statesearch: &'static str,
}

const A_STAR: Search = Search {
    closures: "let edges = |state: &(i32, i32)| successors(state).map(|next| (next, SITE as u32));
        let heuristic = |&(x, y): &(i32, i32)| x.abs_diff(end) + y.abs_diff(end);",
    pathfinding: "pathfinding::prelude::astar(&(0, 0), edges, heuristic, goal)",
    statesearch: "statesearch::AStar::new(statesearch::from_weighted_fn(edges))
        .start((0, 0)).goal(goal).cheapest_path(heuristic).unwrap()",
};

const BFS: Search = Search {
    closures: "",
    pathfinding: "pathfinding::prelude::bfs(&(0, 0), successors, goal)",
    statesearch: "statesearch::Bfs::new(statesearch::from_fn(successors))
        .start((0, 0)).goal(goal).shortest_path().unwrap()",
};

fn enter(heat: &mut Heat, search: &Search, sites: u64) {
    let mut contestant = |name, dependency: &str, call| {
        heat.enter_self_timed(name, || {
            let source = program(search.closures, call, sites);
            (Found::Total(sites), compile(name, dependency, &source))
        });
    };
    let checkout = |path: &Path| format!("statesearch.path = {path:?}");
    let root = Path::new(ROOT);

    contestant("pathfinding", "pathfinding = '4.17'", search.pathfinding);
    contestant("statesearch", &checkout(root), search.statesearch);
    if let Some(path) = env::var_os("STATESEARCH_BASELINE") {
        contestant("baseline", &checkout(&root.join(path)), search.statesearch);
    }
}

fn program(closures: &str, call: &str, sites: u64) -> String {
    let mut body = String::new();
    for site in 1..=sites {
        body += &format!(
            "{{
                const SITE: i32 = {site};
                let end = std::hint::black_box(10 + SITE);
                let successors = |&(x, y): &(i32, i32)| [(x + SITE, y), (x - 1, y), (x, y + 1), (x, y - 1)];
                let goal = |&state: &(i32, i32)| state == (end, end);
                {closures}
                std::hint::black_box({call});
            }}\n"
        );
    }
    format!("fn main() {{\n{body}}}\n")
}

/// Each contestant keeps a folder, so that its dependencies are built only once.
fn compile(contestant: &str, dependency: &str, source: &str) -> Duration {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("compile-{contestant}"));
    fs::create_dir_all(folder.join("src")).unwrap();
    let manifest = format!(
        "package = {{ name = 'user', edition = '2024' }}
        dependencies.{dependency}
        workspace = {{}}"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    // The lock file selects the same versions as in the other rows.
    fs::copy(
        Path::new(ROOT).join("Cargo.lock"),
        folder.join("Cargo.lock"),
    )
    .unwrap();

    // An empty program builds the dependencies.
    build(&folder, "fn main() {}");
    let before = cpu_time_of_children();
    build(&folder, source);
    cpu_time_of_children() - before
}

fn build(folder: &Path, source: &str) {
    fs::write(folder.join("src/main.rs"), source).unwrap();
    let status = Command::new(env!("CARGO"))
        .args(["build", "--release", "--quiet", "--target-dir=target"])
        // A cache would hide the work.
        .env("CARGO_INCREMENTAL", "0")
        .env("RUSTC_WRAPPER", "")
        .current_dir(folder)
        .status()
        .unwrap();
    assert!(status.success(), "cannot build {}", folder.display());
}

/// The user and system time of all descendants that have exited.
fn cpu_time_of_children() -> Duration {
    const TICK: Duration = Duration::from_millis(10);
    let stat = fs::read_to_string("/proc/self/stat").expect("compile times need Linux");
    // The program's name is in brackets, and may hold spaces.
    let (_, after_name) = stat.rsplit_once(')').unwrap();
    // These fields are `cutime` and `cstime` in proc(5).
    let ticks = after_name.split_whitespace().skip(13).take(2);
    ticks.map(|count| TICK * count.parse().unwrap()).sum()
}
