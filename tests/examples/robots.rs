//! `maze --all-keys` where it searches from key to key: with several robots, or many keys.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;

use crate::harness::{Scratch, feed, forgiven_forms, picture, spaced};

const TWO_ROBOTS: &str = "a.@#@A.b";

/// A walled grid with these symbols, and some walls, on random cells.
fn random_maze(rng: &mut Rng, side: usize, symbols: &str) -> String {
    let mut cells: Vec<_> = symbols.chars().collect();
    cells.resize(cells.len() + side * side / 4, '#');
    cells.resize(side * side, '.');
    rng.shuffle(&mut cells);
    let wall = "#".repeat(side + 2);
    let rows = cells.chunks(side).map(String::from_iter);
    let rows: String = rows.map(|row| format!("#{row}#\n")).collect();
    format!("{wall}\n{rows}{wall}\n")
}

/// The places of the robots in the text of a walled maze, and the keys that they hold.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Walk {
    robots: Vec<usize>,
    keys: u32,
}

impl Walk {
    fn start(maze: &str) -> Self {
        Self {
            robots: maze.match_indices('@').map(|(at, _)| at).collect(),
            keys: 0,
        }
    }

    fn step(&self, maze: &str, robot: usize, direction: &str) -> Option<Self> {
        let row = maze.find('\n').unwrap() + 1;
        let mut next = self.clone();
        let at = &mut next.robots[robot];
        match direction {
            "up" => *at -= row,
            "down" => *at += row,
            "left" => *at -= 1,
            _ => *at += 1,
        }
        match maze.as_bytes()[*at] {
            b'#' => return None,
            door @ b'A'..=b'Z' if self.keys >> (door - b'A') & 1 == 0 => return None,
            key @ b'a'..=b'z' => next.keys |= 1 << (key - b'a'),
            _ => {}
        }
        Some(next)
    }

    fn has_all_keys(&self, maze: &str) -> bool {
        let mut keys = maze.bytes().filter(u8::is_ascii_lowercase);
        keys.all(|key| self.keys >> (key - b'a') & 1 == 1)
    }
}

/// The plain search, in which a move is one step of one robot.
fn fewest_moves(maze: &str) -> i64 {
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(Walk::start(maze), 0)]);
    while let Some((walk, moves)) = queue.pop_front() {
        for robot in 0..walk.robots.len() {
            for direction in ["up", "down", "left", "right"] {
                let Some(next) = walk.step(maze, robot, direction) else {
                    continue;
                };
                if next.keys != walk.keys && next.has_all_keys(maze) {
                    return moves + 1;
                }
                if seen.insert(next.clone()) {
                    queue.push_back((next, moves + 1));
                }
            }
        }
    }
    -1
}

/// Follows the directions that `--path` has printed to the last key, and counts the steps.
fn follow(maze: &str, output: &str) -> i64 {
    let mut walk = Walk::start(maze);
    let mut steps = 0;
    for (leg, runs) in output.lines().filter_map(|line| line.split_once(": ")) {
        let robot = leg.split(' ').find_map(|word| word.parse().ok());
        for (direction, count) in runs.split(", ").filter_map(|run| run.split_once(' ')) {
            for _ in 0..count.parse().unwrap() {
                walk = walk.step(maze, robot.unwrap_or(1) - 1, direction).unwrap();
                steps += 1;
            }
        }
    }
    if walk.has_all_keys(maze) { steps } else { -1 }
}

#[test]
fn robots_share_their_keys() {
    let mut forms = forgiven_forms("a.@#\n####\n@A.b\n");
    forms.push(("one row", TWO_ROBOTS.into()));
    forms.push(("spaces between cells", spaced(TWO_ROBOTS).into()));
    for (name, maze) in forms {
        assert_eq!(feed("maze --all-keys", maze).answer(), "5", "{name}");
    }
    assert_eq!(feed("maze --all-keys", "aB@#@Ab").answer(), "-1");
    assert_eq!(feed("maze --all-keys --path", "@.@").answer(), "0");
}

#[test]
fn random_mazes_take_the_moves_of_a_plain_search_and_their_directions_work() {
    let mut rng = Rng::with_seed(1);
    let mut solved = 0;
    // Keys and doors may come twice, and a door may have no key.
    let kinds = [
        (6, "@@abcdaABCDDZ"),
        (4, "@@@abcAB"),
        (15, "@abcdefghABCDE"),
    ];
    for (side, symbols) in kinds {
        for engine in ["dense", "hashed"].repeat(8) {
            let maze = random_maze(&mut rng, side, symbols);
            let moves = fewest_moves(&maze);
            let outcome = feed(&format!("maze --all-keys --path --engine {engine}"), &maze);
            let answer = outcome.answer().lines().next().unwrap();
            assert_eq!(answer, moves.to_string(), "{maze}");
            assert_eq!(follow(&maze, outcome.answer()), moves, "{maze}");
            solved += u32::from(moves > 0);
        }
    }
    assert!((20..48).contains(&solved), "{solved}");
}

#[test]
fn long_corridors_add_no_states() {
    let corridor = ".".repeat(100);
    let rooms = ('a'..='z').map(|key| format!("{corridor}{key}{}", key.to_ascii_uppercase()));
    let row = format!("@{}", String::from_iter(rooms));
    let maze = format!("{row}\n{}", "#".repeat(row.len()));
    let outcome = feed("maze --all-keys --stats", maze);
    assert_eq!(outcome.answer(), (26 * 102 - 1).to_string());
    assert!(outcome.stderr.contains("27 states found"), "{outcome:?}");
}

#[test]
fn the_path_and_the_picture_show_every_robot() {
    assert_eq!(
        feed("maze --all-keys --path", TWO_ROBOTS).answer(),
        "5\n\na*@#@A*b\n\nrobot 1 to key a: left 2\nrobot 2 to key b: right 3"
    );
    let scratch = Scratch::new();
    let svg = picture("maze --all-keys", &[&scratch.file("maze", TWO_ROBOTS)]);
    assert_eq!(svg.matches('●').count(), 2);
    assert!(svg.contains(">with a<"));
}

#[test]
fn limits_stop_the_robots() {
    feed("maze --all-keys --memory 10", TWO_ROBOTS).fails(3, "memory limit");
    feed("maze --all-keys --time 0s", TWO_ROBOTS).fails(3, "time limit");
}

#[test]
fn the_ways_between_many_doors_count_as_memory() {
    // Each of the 400 doors has a way to every other, which takes over 2 MB.
    let hall = format!("{}\n{}\n", "A.".repeat(20), ".".repeat(40)).repeat(20);
    let maze = format!("{hall}@@a{}", ".".repeat(37));
    feed("maze --all-keys --memory 1M", &maze).fails(3, "memory limit");
    assert_eq!(feed("maze --all-keys --memory 8M", &maze).answer(), "1");
}
