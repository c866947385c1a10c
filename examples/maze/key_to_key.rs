//! Collects every key by a search within a search. A move of the large one takes a robot all the
//! way to a new key, and a small one finds those moves.
//!
//! Doors never close again, so a robot loses nothing by standing still until it goes for a key.

use statesearch::spaces::{Cell, Maze};
use statesearch::{Dijkstra, Error, Path, SearchSpace, Successors, Weighted};

use crate::common::{Failure, Options, Store};
use crate::floor::{Floor, Place, places};
use crate::keys::Keys;
use crate::landmarks::{self, Landmark, is_key_or_door};
use crate::legs::{Leg, Route};

struct Collecting<'l> {
    landmarks: &'l [Landmark],
    all_keys: Keys,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Team {
    /// The landmark at which each robot stands.
    robots: Vec<usize>,
    keys: Keys,
}

struct Trip {
    robot: usize,
    steps: u32,
}

impl SearchSpace for Collecting<'_> {
    type State = Team;
    type Action = Trip;

    fn successors(&self, team: &Team, out: &mut impl Successors<Trip, Team>) {
        let mut next = team.clone();
        for (robot, &from) in team.robots.iter().enumerate() {
            let Some(trips) = out.ok(landmarks::next_keys(self.landmarks, from, team.keys)) else {
                return;
            };
            for (to, steps) in trips {
                next.robots[robot] = to;
                next.keys = team.keys.after(self.landmarks[to].cell);
                out.push_ref(Trip { robot, steps }, &next);
            }
            next.robots[robot] = from;
        }
    }

    fn is_goal(&self, team: &Team) -> bool {
        team.keys == self.all_keys
    }

    fn heap_bytes(&self, team: &Team) -> usize {
        size_of_val(&team.robots[..])
    }
}

impl Weighted for Collecting<'_> {
    type Cost = u32;

    fn cost(&self, _: &Team, trip: &Trip, _: &Team) -> u32 {
        trip.steps
    }
}

/// Whether this beats a search cell by cell. That takes many keys, and few landmarks for the area.
pub fn pays(maze: &Maze) -> bool {
    let (rows, columns) = maze.size();
    let keys = Keys::all_in(maze).names().count();
    let landmarks = places(maze).filter(|&at| is_key_or_door(maze, at)).count();
    keys >= 8 && landmarks <= 64 && landmarks * landmarks <= rows * columns
}

pub fn solve(
    maze: &Maze,
    robots: &[Place],
    wants_legs: bool,
    store: Store,
    options: &Options,
) -> Result<Option<Route>, Failure> {
    let landmarks = landmarks::survey(maze, robots, store, options)?;
    let space = Collecting {
        landmarks: &landmarks,
        all_keys: Keys::all_in(maze),
    };
    let start = Team {
        robots: (0..robots.len()).collect(),
        keys: Keys::default(),
    };
    let mut dijkstra = Dijkstra::new(space).limits(options.limits());
    let query = dijkstra.start(start);
    #[cfg(feature = "progress")]
    let query = query.on_progress(statesearch::progress_display());
    let found = { query }.cheapest_path();
    options.report(dijkstra.stats());
    let Some((path, steps)) = found? else {
        return Ok(None);
    };
    let mut route = Route {
        moves: steps as usize,
        legs: Vec::new(),
    };
    if wants_legs {
        route.legs = legs(maze, &landmarks, &path, store, options)?;
    }
    Ok(Some(route))
}

/// Walks each trip again, cell by cell.
fn legs(
    maze: &Maze,
    landmarks: &[Landmark],
    path: &Path<Team, Trip>,
    store: Store,
    options: &Options,
) -> Result<Vec<Leg>, Error> {
    let mut legs = Vec::new();
    for (teams, &Trip { robot, .. }) in path.states().windows(2).zip(path.actions()) {
        let keys = teams[0].keys;
        let from = &landmarks[teams[0].robots[robot]];
        let to = &landmarks[teams[1].robots[robot]];
        let passes = |(row, column)| keys.pass(maze.cell(row, column));
        let mut bfs = Floor { maze, passes }.engine(store, options.limits());
        let walk = bfs.start(from.place).target(to.place).shortest_path()?;
        let walk = walk.expect("the corridors lead there");
        legs.push(Leg {
            robot: (teams[0].robots.len() > 1).then_some(robot + 1),
            keys_held: keys.names().collect(),
            key_taken: match to.cell {
                Cell::Key(name) => Some(name),
                _ => None,
            },
            places: walk.states().to_vec(),
            moves: walk.actions().to_vec(),
        });
    }
    Ok(legs)
}
