//! Threads, files and peers, none of which may depend on the width of `usize`.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use statesearch::spaces::{Hanoi, Pancakes, Tiles};
use statesearch::{Bfs, Cluster};
use tempfile::tempdir;

/// A file or a directory that a 64-bit machine wrote, for Hanoi with three discs.
fn fixture(name: &str) -> PathBuf {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    here.join("../fixtures/v1").join(name)
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap() {
        let name = entry.unwrap().file_name();
        copy(&from.join(&name), &to.join(&name));
    }
}

#[test]
fn threads_find_the_layers_that_one_finds() {
    let pancakes = Pancakes::new(9).unwrap();
    let start = pancakes.sorted();
    let bfs = || Bfs::new(&pancakes);
    let right = bfs().start(start).layers().unwrap();
    assert_eq!(bfs().threads(2).start(start).layers().unwrap(), right);
    let mut bits = bfs().bit_table().threads(2);
    assert_eq!(bits.start(start).layers().unwrap(), right);
}

#[test]
fn codes_keep_their_high_bits_on_disk_and_on_a_cluster() {
    let tiles = Tiles::new(3, 5).unwrap();
    let directory = tempdir().unwrap();
    let mut disk = Bfs::new(&tiles).on_disk(directory.path());
    let mut cluster = Bfs::new(&tiles).on_cluster(Cluster::local().workers(2));
    for layers in [
        disk.start(tiles.solved()).within(4).layers(),
        cluster.start(tiles.solved()).within(4).layers(),
    ] {
        assert_eq!(layers.unwrap(), [1, 2, 4, 9, 21]);
    }
}

#[test]
fn version_1_searches_carry_on() {
    const FINISHED_DEPTH: usize = 3;
    let hanoi = Hanoi::new(3).unwrap();
    let start = hanoi.all_on(0);
    let bfs = || Bfs::new(hanoi).undirected();
    let right = bfs().start(start).layers().unwrap();
    let left: u64 = right[FINISHED_DEPTH..].iter().sum();

    let directory = tempdir().unwrap();
    copy(&fixture("layers"), directory.path());
    let mut disk = bfs().on_disk(directory.path());
    assert_eq!(disk.start(start).layers().unwrap(), right);
    assert_eq!(disk.stats().expanded, left);

    let directory = tempdir().unwrap();
    copy(&fixture("cluster"), directory.path());
    let workers = Cluster::local().workers(2);
    let mut cluster = bfs().on_cluster(workers.checkpoints(directory.path()));
    assert_eq!(cluster.start(start).layers().unwrap(), right);
    assert_eq!(cluster.stats().expanded, left);
}

#[test]
fn version_1_tables_load() {
    let hanoi = Hanoi::new(3).unwrap();
    let start = hanoi.all_on(0);
    let goal = hanoi.all_on(3);

    let file = fixture("moves.patterns");
    let database = Bfs::new(hanoi).start(goal).load_pattern_database(file);
    assert_eq!(database.unwrap().estimate(&start), 5);

    let file = fixture("distances.table");
    let mut bfs = Bfs::new(hanoi).bit_table();
    let table = bfs.start(goal).load_distance_table(file);
    assert_eq!(table.unwrap().distance(&start).unwrap(), Some(5));
}

#[test]
#[ignore = "needs STATESEARCH_PEER, the `layers` example built for another target"]
fn peers_of_different_widths_share_a_search() {
    const SECRET: &str = "known to both peers";
    let free_ports = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let hosts = free_ports.map(|port| port.local_addr().unwrap().to_string());
    let directory = tempdir().unwrap();
    let host_file = directory.path().join("hosts");
    fs::write(&host_file, hosts.join("\n")).unwrap();
    let peer = Command::new(env::var_os("STATESEARCH_PEER").unwrap())
        .args("pancake 7 --engine cluster --process 1 --hosts".split(' '))
        .arg(host_file)
        .env("STATESEARCH_CLUSTER_SECRET", SECRET)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();

    let pancakes = Pancakes::new(7).unwrap();
    let cluster = Cluster::new(&hosts, 0).workers(1).secret(SECRET);
    let mut bfs = Bfs::new(&pancakes).undirected().on_cluster(cluster);
    let layers = bfs.start(pancakes.sorted()).layers();
    let output = peer.wait_with_output().unwrap();
    assert_eq!(layers.unwrap(), [1, 6, 30, 149, 543, 1357, 1903, 1016, 35]);
    assert!(output.stdout.ends_with(b"7 1016\n8 35\n"), "{output:?}");
}
