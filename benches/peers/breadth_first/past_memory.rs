//! The row that counts layers on disk and in a cluster.

use std::process::{Command, Stdio};

use statesearch::{Bfs, Cluster, Limits, Packed, Ranked, Undirected};

use super::layers::{layers, total};
use crate::harness::{Found, Heat};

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
    let to_start = if index == 0 { 1..count } else { 0..0 };
    let copies: Vec<_> = to_start.map(copy).collect();
    let addresses = (0..count).map(|index| format!("127.0.0.1:{}", 7410 + index));
    let found = search(Cluster::new(addresses, index).workers(1));
    for mut copy in copies {
        assert!(copy.wait().unwrap().success());
    }
    found
}
