//! The rows that count moves.

use std::hint::black_box;
use std::process::{Command, Stdio};

use pathfinding::directed::bfs::{bfs, bfs_bidirectional, bfs_reach};
use statesearch::{Bfs, Cluster, Error, Limits, Packed, Ranked, SearchSpace, Undirected};

use crate::harness::Found::{self, Classes, States, Total};
use crate::harness::Heat;
use crate::peers::{Buffer, Each, plain_bfs, stateright_bfs};
use crate::worlds::{Chain, Grid, HeapPancakes, pancakes, pieces};

/// A search for a goal that is not there, which visits every state and keeps its parent.
macro_rules! exhaust {
    ($engine:expr, $start:expr) => {{
        let mut engine = $engine;
        assert!(
            engine
                .start($start)
                .goal(|_| false)
                .shortest_path()
                .unwrap()
                .is_none()
        );
        States(engine.stats().found)
    }};
}

fn total(layers: Result<Vec<u64>, Error>) -> Found {
    States(layers.unwrap().iter().sum())
}

fn pathfinding_bfs<S: SearchSpace<State: Copy>>(space: &S, start: S::State) -> Found {
    let (buffer, mut count) = (Buffer::new(start), 0);
    let successors = |state: &S::State| {
        count += 1;
        buffer.successors(space, state)
    };
    assert!(bfs(&start, successors, |_| false).is_none());
    States(count)
}

fn pathfinding_reach<S: SearchSpace<State: Copy>>(space: &S, start: S::State) -> Found {
    let buffer = Buffer::new(start);
    States(bfs_reach(start, |state| buffer.successors(space, state)).count() as u64)
}

pub fn scale<S: Ranked<State: Copy>>(heat: &mut Heat, (space, start): (S, S::State)) {
    heat.enter("hashed", || exhaust!(Bfs::new(&space), start));
    heat.enter("dense", || exhaust!(Bfs::new(&space).dense(), start));
}

pub fn paths<S: Ranked<State: Copy + Send + Sync> + Sync>(
    heat: &mut Heat,
    (space, start): (S, S::State),
) {
    heat.enter("pathfinding", || pathfinding_bfs(&space, start));
    heat.enter("plain", || States(plain_bfs(&space, start)));
    scale(heat, (&space, start));
    heat.enter("hashed, 2 threads", || {
        exhaust!(Bfs::new(&space).threads(2), start)
    });
    heat.enter("dense, 2 threads", || {
        exhaust!(Bfs::new(&space).dense().threads(2), start)
    });
    let all_states = || {
        Bfs::new(&space)
            .dense()
            .start(start)
            .into_states()
            .map(|found| found.unwrap().0)
            .collect()
    };
    heat.enter_after("successors alone", all_states, |states: &Vec<S::State>| {
        states
            .iter()
            .for_each(|state| space.successors(state, &mut Each(|_, next| _ = black_box(next))));
        States(states.len() as u64)
    });
}

pub fn heap_states(heat: &mut Heat) {
    let start: Vec<u8> = (0..9).collect();
    heat.enter("pathfinding", || {
        let mut count = 0;
        let successors = |stack: &Vec<u8>| {
            let mut list = smallvec::SmallVec::<[_; 8]>::new();
            HeapPancakes.successors(stack, &mut Each(|(), next| list.push(next)));
            count += 1;
            list
        };
        assert!(bfs(&start, successors, |_| false).is_none());
        States(count)
    });
    heat.enter("plain", || States(plain_bfs(&HeapPancakes, start.clone())));
    heat.enter("hashed", || exhaust!(Bfs::new(HeapPancakes), start.clone()));
}

/// Paths of up to 6 steps on an open grid, each of which finds fewer than 100 states.
pub fn small_queries(heat: &mut Heat) {
    let (grid, mut random) = (
        Grid::<false>::new(256, |_, _| 1),
        fastrand::Rng::with_seed(1),
    );
    let mut query = |_| {
        let (row, column) = (random.u32(3..250), random.u32(3..250));
        (
            grid.at(row, column),
            grid.at(row + random.u32(..7) - 3, column + random.u32(..7) - 3),
        )
    };
    let queries: Vec<(u32, u32)> = (0..100_000).map(&mut query).collect();
    let total = |length: &mut dyn FnMut(u32, u32) -> usize| {
        Total(queries.iter().map(|q| length(q.0, q.1) as u64).sum())
    };
    heat.enter("pathfinding", || {
        let buffer = Buffer::new(0);
        total(&mut |from, to| {
            bfs(&from, |at| buffer.successors(&grid, at), |&at| at == to)
                .unwrap()
                .len()
        })
    });
    for (name, mut bfs) in [
        ("hashed", Bfs::new(&grid)),
        ("dense", Bfs::new(&grid).dense()),
    ] {
        heat.enter(name, || {
            total(&mut |from, to| {
                bfs.start(from)
                    .target(to)
                    .shortest_path()
                    .unwrap()
                    .unwrap()
                    .states()
                    .len()
            })
        });
    }
}

pub fn chain(heat: &mut Heat) {
    let chain = Chain(1_000_000);
    heat.enter("pathfinding", || pathfinding_bfs(&chain, 0));
    heat.enter("hashed", || exhaust!(Bfs::new(&chain), 0));
    heat.enter("hashed, 2 threads", || {
        exhaust!(Bfs::new(&chain).threads(2), 0)
    });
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

pub fn both_ends(heat: &mut Heat) {
    let ((pancakes, sorted), mut random) = (pancakes(12), fastrand::Rng::with_seed(1));
    let shuffled = |_| {
        let mut sizes: Vec<u8> = (0..12).collect();
        random.shuffle(&mut sizes);
        pancakes.stack(&sizes).unwrap()
    };
    let stacks: Vec<_> = (0..50).map(shuffled).collect();
    heat.enter("pathfinding", || {
        let buffer = Buffer::new(sorted);
        let next = |stack: &_| buffer.successors(&pancakes, stack);
        Total(
            stacks
                .iter()
                .map(|stack| {
                    bfs_bidirectional(stack, &sorted, next, next).unwrap().len() as u64 - 1
                })
                .sum(),
        )
    });
    heat.enter("hashed", || {
        let mut bfs = Bfs::new(&pancakes).both_ends();
        Total(
            stacks
                .iter()
                .map(|&stack| {
                    bfs.start(stack)
                        .target(sorted)
                        .shortest_path()
                        .unwrap()
                        .unwrap()
                        .moves() as u64
                })
                .sum(),
        )
    });
}

pub fn symmetry(heat: &mut Heat) {
    let (pieces, start) = pieces(8);
    heat.enter("pathfinding", || pathfinding_reach(&pieces, start));
    heat.enter("hashed", || total(Bfs::new(&pieces).start(start).layers()));
    heat.enter("hashed, symmetric", || {
        Classes(
            Bfs::new(&pieces)
                .symmetric()
                .start(start)
                .layers()
                .unwrap()
                .iter()
                .sum(),
        )
    });
}

pub fn stateright<S>(heat: &mut Heat, (space, start): (S, S::State))
where
    S: SearchSpace<State: Copy + Send + Sync> + Clone + Send + Sync + 'static,
{
    heat.enter("stateright, 2 threads", || {
        States(stateright_bfs(space.clone(), start, 2))
    });
    heat.enter("hashed, 2 threads", || {
        exhaust!(Bfs::new(&space).threads(2), start)
    });
}

pub fn past_memory<S>(heat: &mut Heat, (space, start): (S, S::State))
where
    S: Ranked<State: Copy + Send + Sync> + Undirected + Packed + Sync,
{
    layers(heat, (&space, start));
    let bfs = || Bfs::new(&space).undirected();
    for (name, threads) in [("disk, 64 MB", 1), ("disk, 64 MB, 2 threads", 2)] {
        heat.enter(name, || {
            let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
            let mut bfs = bfs()
                .threads(threads)
                .on_disk(directory.path())
                .limits(Limits::new().memory(64 << 20));
            total(bfs.start(start).layers())
        });
    }
    for (name, count) in [
        ("cluster of 1", 1),
        ("cluster of 2", 2),
        ("cluster of 4", 4),
    ] {
        heat.enter(name, || {
            among_processes(count, |cluster| {
                total(bfs().on_cluster(cluster).start(start).layers())
            })
        });
    }
}

/// Runs `search` here and in copies of this process, each with one worker.
fn among_processes(count: usize, search: impl FnOnce(Cluster) -> Found) -> Found {
    const INDEX: &str = "STATESEARCH_PROCESS";
    let index = std::env::var(INDEX).map_or(0, |index| index.parse().unwrap());
    let copy = |index: usize| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(std::env::args().skip(1))
            .env(INDEX, index.to_string())
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let copies: Vec<_> = (1..count).filter(|_| index == 0).map(copy).collect();
    let found = search(
        Cluster::new(
            (0..count).map(|index| format!("127.0.0.1:{}", 7410 + index)),
            index,
        )
        .workers(1),
    );
    copies
        .into_iter()
        .for_each(|mut copy| assert!(copy.wait().unwrap().success()));
    found
}
