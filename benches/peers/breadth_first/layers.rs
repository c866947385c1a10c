//! The rows that count the states at each depth, and keep no paths.

use pathfinding::prelude::bfs_reach;
use statesearch::{Bfs, Error, Ranked, SearchSpace, Undirected};

use crate::harness::Found::{self, Classes, States};
use crate::harness::Heat;
use crate::peers::Buffer;
use crate::worlds::pieces;

pub fn total(layers: Result<Vec<u64>, Error>) -> Found {
    States(layers.unwrap().iter().sum())
}

fn pathfinding_reach<S: SearchSpace<State: Copy>>(space: &S, start: S::State) -> Found {
    let buffer = Buffer::new(start);
    States(bfs_reach(start, |state| buffer.successors(space, state)).count() as u64)
}

pub fn layers<S: Ranked<State: Copy + Send + Sync> + Undirected + Sync>(
    heat: &mut Heat,
    (space, start): (S, S::State),
) {
    let bfs = || Bfs::new(&space).undirected();
    heat.enter("pathfinding", || pathfinding_reach(&space, start));
    heat.enter("hashed", || total(bfs().start(start).layers()));
    heat.enter("hashed, 2 threads", || {
        total(bfs().threads(2).start(start).layers())
    });
    heat.enter("dense", || total(bfs().dense().start(start).layers()));
    heat.enter("dense, 2 threads", || {
        total(bfs().dense().threads(2).start(start).layers())
    });
    heat.enter("bit table", || {
        total(bfs().bit_table().start(start).layers())
    });
    heat.enter("bit table, 2 threads", || {
        total(bfs().bit_table().threads(2).start(start).layers())
    });
}

pub fn symmetry(heat: &mut Heat) {
    let (pieces, start) = pieces(8);
    heat.enter("pathfinding", || pathfinding_reach(&pieces, start));
    heat.enter("hashed", || total(Bfs::new(&pieces).start(start).layers()));
    heat.enter("hashed, symmetric", || {
        let mut engine = Bfs::new(&pieces).symmetric();
        let layers = engine.start(start).layers().unwrap();
        Classes(layers.iter().sum())
    });
}
