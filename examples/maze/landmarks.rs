//! A maze boiled down to its starts, keys and doors, and the corridors between them.

use std::collections::HashMap;

use statesearch::spaces::{Cell, Maze};
use statesearch::{Dijkstra, Error, from_weighted_fn};

use crate::common::{Failure, Options, Store};
use crate::floor::{Floor, Place, places};
use crate::keys::Keys;

pub struct Landmark {
    pub place: Place,
    pub cell: Cell,
    /// The landmarks that can be reached without crossing a key or a door, and the steps to each.
    corridors: Vec<(usize, u32)>,
}

pub fn is_key_or_door(maze: &Maze, (row, column): Place) -> bool {
    matches!(maze.cell(row, column), Cell::Key(_) | Cell::Door(_))
}

/// The landmarks, which begin with the robots' starts.
pub fn survey(
    maze: &Maze,
    robots: &[Place],
    store: Store,
    options: &Options,
) -> Result<Vec<Landmark>, Failure> {
    let keys_and_doors = || places(maze).filter(|&place| is_key_or_door(maze, place));
    let numbers: HashMap<_, _> = keys_and_doors().zip(robots.len()..).collect();

    let mut landmarks = Vec::new();
    let mut bytes = 0;
    for place in robots.iter().copied().chain(keys_and_doors()) {
        let passes = |at| at == place || !is_key_or_door(maze, at);
        let mut bfs = Floor { maze, passes }.engine(store, options.limits());
        let mut corridors = Vec::new();
        for found in bfs.start(place).into_states() {
            let (end, steps) = found?;
            if is_key_or_door(maze, end) {
                corridors.push((numbers[&end], steps as u32));
            }
            if corridors.len() == numbers.len() {
                break;
            }
        }
        // Every pair of landmarks may have a corridor, and no engine counts these.
        bytes += size_of::<Landmark>() + corridors.capacity() * size_of::<(usize, u32)>();
        if bytes as u64 > options.memory() {
            let cause = "the ways between keys and doors reached the memory limit; raise --memory";
            return Err(Failure::Limit(cause.into()));
        }
        landmarks.push(Landmark {
            place,
            cell: maze.cell(place.0, place.1),
            corridors,
        });
    }
    Ok(landmarks)
}

/// The small search: the new keys that a robot at `from` can take next, and the steps to each.
pub fn next_keys(
    landmarks: &[Landmark],
    from: usize,
    keys: Keys,
) -> Result<Vec<(usize, u32)>, Error> {
    let is_new_key = |at: usize| keys.after(landmarks[at].cell) != keys;
    let corridors = from_weighted_fn(|&at: &usize| {
        let Landmark {
            cell, corridors, ..
        } = &landmarks[at];
        let open = if keys.pass(*cell) {
            &corridors[..]
        } else {
            &[]
        };
        open.iter().copied()
    });
    let table = Dijkstra::new(corridors).start(from).explore()?;
    let reached = table.costs().map(|(&at, steps)| (at, steps));
    Ok(reached.filter(|&(at, _)| is_new_key(at)).collect())
}
