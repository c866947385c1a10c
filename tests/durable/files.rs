//! Stored files: those of every format version stay readable, and no damage goes unnoticed.

use std::fs;
use std::path::{Path, PathBuf};

use statesearch::spaces::{Hanoi, Maze, Pancakes, Pieces, Tiles};
use statesearch::{Bfs, Cluster, Dijkstra, Error, ErrorKind, Limits, Packed};
use tempfile::{TempDir, tempdir};

use crate::disk::file_names;
use crate::models::{assert_error, coded_wheel, reference, wheel};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fixtures/v1")
        .join(name)
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        file_names(from)
            .iter()
            .for_each(|name| copy(&from.join(name), &to.join(name)));
    } else {
        fs::copy(from, to).unwrap();
    }
}

fn copy_of(name: &str) -> TempDir {
    let directory = tempdir().unwrap();
    copy(&fixture(name), directory.path());
    directory
}

fn hanoi() -> Hanoi {
    Hanoi::new(3).unwrap()
}

/// The searches in the fixtures all stopped at this depth.
const DEPTH: usize = 3;

#[test]
fn version_1_searches_carry_on() {
    let (sizes, _) = reference(&hanoi(), hanoi().all_on(0));
    let (layers, cluster, path) = (copy_of("layers"), copy_of("cluster"), copy_of("path"));
    let mut bfs = Bfs::new(hanoi()).undirected().on_disk(layers.path());
    assert_eq!(bfs.start(hanoi().all_on(0)).layers().unwrap(), sizes);
    assert_eq!(bfs.stats().expanded, sizes[DEPTH..].iter().sum());

    let mut bfs = Bfs::new(hanoi())
        .undirected()
        .on_cluster(Cluster::local().workers(2).checkpoints(cluster.path()));
    assert_eq!(bfs.start(hanoi().all_on(0)).layers().unwrap(), sizes);
    assert_eq!(bfs.stats().expanded, sizes[DEPTH..].iter().sum());

    let mut wheel = coded_wheel::<[u8; 9]>(101);
    wheel.hook = |n| {
        if n == 1 {
            Err("the start is expanded again")
        } else {
            Ok(())
        }
    };
    let mut bfs = Bfs::new(wheel).on_disk(path.path());
    assert_eq!(
        bfs.start(1)
            .target(100)
            .within(DEPTH + 1)
            .shortest_path()
            .unwrap(),
        None
    );
    bfs.space_mut().hook = |_| Ok(());
    assert_eq!(
        bfs.start(1)
            .target(100)
            .shortest_path()
            .unwrap()
            .map(|p| p.moves()),
        reference(bfs.space(), 1).1
    );
}

#[test]
fn version_1_tables_load() {
    let (mut bfs, goal) = (Bfs::new(hanoi()), hanoi().all_on(3));
    let database = bfs
        .start(goal)
        .load_pattern_database(fixture("moves.patterns"))
        .unwrap();
    let mut bit_table = Bfs::new(hanoi()).bit_table();
    let mut query = bit_table.start(goal);
    let table = query
        .load_distance_table(fixture("distances.table"))
        .unwrap();
    let same = query
        .load_pattern_database(fixture("moves.patterns"))
        .unwrap();
    for towers in bfs.start(goal).explore().unwrap().states() {
        assert_eq!(same.estimate(towers), database.estimate(towers));
        let moves = reference(&hanoi(), *towers).1;
        assert_eq!(
            (
                Some(database.estimate(towers) as usize),
                table.distance(towers).unwrap()
            ),
            (moves, moves)
        );
    }
    let costs = Dijkstra::new(wheel(11))
        .start(10)
        .load_pattern_database(fixture("costs.patterns"))
        .unwrap();
    assert_eq!(
        [10, 9, 3, 2].map(|n| costs.estimate(&n)),
        [0.0, 0.5, 1.75, 2.25]
    );
}

#[test]
fn a_bit_table_saves_the_version_1_database() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("moves.patterns");
    let mut bfs = Bfs::new(hanoi()).bit_table();
    let database = bfs.start(hanoi().all_on(3)).pattern_database().unwrap();
    database.save(&file).unwrap();
    assert!(fs::read(file).unwrap() == fs::read(fixture("moves.patterns")).unwrap());
}

/// Stored files hold these codes and identities, so no release may change them.
#[test]
fn shipped_spaces_keep_their_codes() {
    fn stored<S: Packed>(space: &S, state: S::State) -> String {
        format!("{}: {:?}", space.identity(), space.pack(&state))
    }
    let (tiles, pancakes) = (Tiles::new(2, 3).unwrap(), Pancakes::new(4).unwrap());
    let maze: Maze = "1 4\na0A1".parse().unwrap();
    let pieces: Pieces = "*....\n..*..\n.....\n.....\n.....".parse().unwrap();
    let now = [
        stored(&tiles, tiles.board(&[3, 1, 2, 4, 0, 5]).unwrap().unwrap()),
        stored(&pancakes, pancakes.stack(&[1, 3, 0, 2]).unwrap()),
        stored(&hanoi(), hanoi().all_on(2)),
        stored(&maze, maze.start()),
        stored(&pieces, pieces.start()),
    ];
    assert_eq!(
        now.join("\n"),
        fs::read_to_string(fixture("codes.txt"))
            .unwrap()
            .trim()
            .replace('\r', "")
    );
}

/// Each way to cut `file` short, lengthen it, or change one of its bytes.
fn every_damage_is_refused(file: &Path, open: impl Fn() -> Result<(), Error>) {
    let whole = fs::read(file).unwrap();
    for at in (0..whole.len()).filter(|at| *at < 400 || at % 97 == 0 || at + 40 > whole.len()) {
        fs::write(file, &whole[..at]).unwrap();
        assert_error(open(), ErrorKind::Damaged, "truncated");
        let mut altered = whole.clone();
        altered[at] ^= 1 << (at % 8);
        fs::write(file, altered).unwrap();
        let kind = if (12..16).contains(&at) {
            ErrorKind::NewerFormat
        } else {
            ErrorKind::Damaged
        };
        assert_error(open(), kind, file.file_name().unwrap().to_str().unwrap());
    }
    fs::write(file, [&whole[..], &[0]].concat()).unwrap();
    assert_error(open(), ErrorKind::Damaged, "altered");
    fs::write(file, whole).unwrap();
    open().unwrap();
}

#[test]
fn damage_to_any_file_of_a_search_is_an_error() {
    let directory = copy_of("path");
    let bfs = || {
        Bfs::new(coded_wheel::<[u8; 9]>(101))
            .on_disk(directory.path())
            .limits(Limits::new().memory(1 << 20))
    };
    let open = || {
        bfs()
            .start(1)
            .target(100)
            .within(DEPTH)
            .shortest_path()
            .map(drop)
    };
    for name in file_names(directory.path())
        .iter()
        .filter(|name| !name.starts_with("lock"))
    {
        let (file, aside) = (directory.path().join(name), directory.path().join("aside"));
        every_damage_is_refused(&file, open);
        fs::rename(&file, &aside).unwrap();
        assert_error(open(), ErrorKind::Damaged, "missing");
        fs::rename(&aside, &file).unwrap();
    }
    fs::copy(
        directory.path().join("layer-1.statesearch"),
        directory.path().join("layer-2.statesearch"),
    )
    .unwrap();
    assert_error(open(), ErrorKind::Mismatch, "file: layer-1");
}

#[test]
fn damage_to_a_saved_table_is_an_error() {
    let (directory, goal) = (copy_of(""), hanoi().all_on(3));
    let [table, patterns] =
        ["distances.table", "moves.patterns"].map(|name| directory.path().join(name));
    every_damage_is_refused(&table, || {
        Bfs::new(hanoi())
            .bit_table()
            .start(goal)
            .load_distance_table(&table)
            .map(drop)
    });
    every_damage_is_refused(&patterns, || {
        Bfs::new(hanoi())
            .start(goal)
            .load_pattern_database(&patterns)
            .map(drop)
    });
}

/// Changes the frames of the body, and makes the checksums agree.
fn forge(file: &Path, change: impl FnOnce(&mut [Vec<u8>])) {
    let whole = fs::read(file).unwrap();
    let (mut forged, mut rest, mut frames) = (whole[..16].to_vec(), &whole[16..], Vec::new());
    while let Some(header) = rest.split_off(..8) {
        frames.push(
            rest.split_off(..u32::from_le_bytes(*header.first_chunk().unwrap()) as usize)
                .unwrap()
                .to_vec(),
        );
    }
    change(&mut frames[1..]);
    let mut checksum = crc32fast::Hasher::new();
    for payload in frames {
        let len = (payload.len() as u32).to_le_bytes();
        checksum.update(&[&len[..], &payload].concat());
        forged.extend(
            [
                &len[..],
                &checksum.clone().finalize().to_le_bytes(),
                &payload,
            ]
            .concat(),
        );
    }
    fs::write(file, forged).unwrap();
}

#[test]
fn nonsense_under_right_checksums_is_an_error_and_no_endless_loop() {
    let (directory, goal) = (copy_of(""), hanoi().all_on(3));
    let table = directory.path().join("distances.table");
    let load = || {
        Bfs::new(hanoi())
            .bit_table()
            .start(goal)
            .load_distance_table(&table)
    };
    forge(&table, |_| {});
    load().unwrap();
    forge(&table, |body| body[0].fill(0x7F));
    assert_error(load(), ErrorKind::Damaged, "altered");

    forge(&directory.path().join("path/seen-3.statesearch"), |body| {
        *body[0].last_mut().unwrap() = 0
    });
    let mut bfs = Bfs::new(coded_wheel::<[u8; 9]>(101)).on_disk(directory.path().join("path"));
    assert_error(
        bfs.start(1).target(100).shortest_path(),
        ErrorKind::Damaged,
        "altered",
    );
}

#[test]
fn a_table_loads_only_for_the_query_that_built_it() {
    let (mut bfs, goal, file) = (
        Bfs::new(hanoi()),
        hanoi().all_on(3),
        fixture("moves.patterns"),
    );
    let mismatch = ErrorKind::Mismatch;
    assert_error(
        bfs.start(hanoi().all_on(2)).load_pattern_database(&file),
        mismatch,
        "starts",
    );
    assert_error(
        bfs.start(goal).within(2).load_pattern_database(&file),
        mismatch,
        "within",
    );
    assert_error(
        bfs.start(goal)
            .load_pattern_database(fixture("distances.table")),
        mismatch,
        "question",
    );
    assert_error(
        Bfs::new(Hanoi::new(4).unwrap())
            .start(goal)
            .load_pattern_database(&file),
        mismatch,
        "3 discs",
    );
    assert_error(
        Dijkstra::new(statesearch::UnitCost(hanoi()))
            .start(goal)
            .load_pattern_database(&file),
        mismatch,
        "at unit cost",
    );
    assert_error(
        bfs.start(goal).load_pattern_database(fixture("absent")),
        ErrorKind::Io,
        "absent",
    );
    bfs.set_limits(Limits::new().memory(10));
    assert_error(
        bfs.start(goal).load_pattern_database(&file),
        ErrorKind::MemoryLimit,
        "10 bytes",
    );
}

#[test]
fn two_saves_to_one_path_leave_one_whole_table() {
    let (directory, hanoi) = (tempdir().unwrap(), Hanoi::new(9).unwrap());
    let (file, query) = (directory.path().join("table"), |peg| {
        Bfs::new(hanoi).dense().into_query([hanoi.all_on(peg)])
    });
    let databases = [0, 1].map(|peg| query(peg).pattern_database().unwrap());
    for _ in 0..20 {
        std::thread::scope(|scope| {
            databases
                .iter()
                .for_each(|database| _ = scope.spawn(|| database.save(&file).unwrap()))
        });
        assert!((0..2).any(|peg| query(peg).load_pattern_database(&file).is_ok()));
    }
}

#[cfg(unix)]
#[test]
fn saving_over_a_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let directory = tempdir().unwrap();
    let file = directory.path().join("table");
    let mut bfs = Bfs::new(hanoi()).bit_table();
    let table = bfs.start(hanoi().all_on(3)).distance_table().unwrap();
    let database = bfs.start(hanoi().all_on(3)).pattern_database().unwrap();
    let mode_now = || file.metadata().unwrap().permissions().mode() & 0o777;
    table.save(&file).unwrap();
    for mode in [0o600, 0o666, 0o400] {
        fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
        table.save(&file).unwrap();
        assert_eq!(mode_now(), mode);
        database.save(&file).unwrap();
        assert_eq!(mode_now(), mode);
    }
}

#[test]
fn tables_of_many_frames_survive_saving() {
    let (directory, hanoi) = (tempdir().unwrap(), Hanoi::new(10).unwrap());
    let (file, goal) = (directory.path().join("table"), hanoi.all_on(3));
    Bfs::new(hanoi)
        .dense()
        .start(goal)
        .pattern_database()
        .unwrap()
        .save(&file)
        .unwrap();
    // The Frame–Stewart number for 10 discs.
    assert_eq!(
        Bfs::new(hanoi)
            .start(goal)
            .load_pattern_database(&file)
            .unwrap()
            .estimate(&hanoi.all_on(2)),
        49
    );
    let mut bits = Bfs::new(hanoi).bit_table();
    bits.start(goal)
        .distance_table()
        .unwrap()
        .save(&file)
        .unwrap();
    assert_eq!(
        bits.start(goal)
            .load_distance_table(&file)
            .unwrap()
            .distance(&hanoi.all_on(2))
            .unwrap(),
        Some(49)
    );
}
