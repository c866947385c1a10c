//! Fails each file operation of a small search, one at a time, as a full or broken disk would.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::spaces::Hanoi;
use crate::{Bfs, Error, ErrorKind};

thread_local! {
    /// How many more operations succeed. All later ones fail.
    static LEFT: Cell<Option<usize>> = const { Cell::new(None) };
    /// What the file system says to a lock, or to the sync of a directory, if it refuses them.
    static REFUSAL: Cell<Option<fn() -> io::Error>> = const { Cell::new(None) };
    static FAILED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    static SYNCED: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
}

pub fn inject(verb: &str, path: &Path) -> io::Result<()> {
    if verb == "sync" {
        SYNCED.with_borrow_mut(|paths| paths.push(path.into()));
    }
    if let Some(refusal) = REFUSAL.get()
        && (verb == "lock" || (verb == "sync" && path.is_dir()))
    {
        return Err(refusal());
    }
    if LEFT.get() == Some(0) {
        FAILED.with_borrow_mut(|verbs| verbs.push(verb.into()));
        return Err(io::ErrorKind::StorageFull.into());
    }
    LEFT.set(LEFT.get().map(|left| left - 1));
    Ok(())
}

/// Returns the kinds of operation that were failed.
fn fail_each_operation(
    search: impl Fn(&Path) -> Result<usize, Error>,
    right: usize,
) -> BTreeSet<String> {
    let mut verbs = BTreeSet::new();
    for allowed in 0.. {
        let directory = tempfile::tempdir().unwrap();
        LEFT.set(Some(allowed));
        let broken = search(directory.path());
        LEFT.set(None);
        assert_eq!(
            search(directory.path()).unwrap(),
            right,
            "resumed after {allowed} operations"
        );
        match broken {
            Ok(answer) => {
                assert_eq!(answer, right);
                break;
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::Io, "{error}"),
        }
        verbs.extend(FAILED.take().into_iter().next());
    }
    FAILED.take();
    verbs
}

#[test]
fn a_fault_at_any_operation_is_an_error_and_then_a_right_resume() {
    let hanoi = Hanoi::new(2).unwrap();
    let (bfs, start) = (|| Bfs::new(hanoi), hanoi.all_on(0));
    let layers = |dir: &Path| {
        Ok(bfs()
            .undirected()
            .on_disk(dir)
            .start(start)
            .layers()?
            .iter()
            .sum::<u64>() as usize)
    };
    let path = |dir: &Path| {
        Ok(bfs()
            .on_disk(dir)
            .start(start)
            .shortest_path()?
            .unwrap()
            .moves())
    };
    for verbs in [
        fail_each_operation(layers, 4 * 4),
        fail_each_operation(path, 3),
    ] {
        for verb in [
            "create",
            "write",
            "sync",
            "rename a draft to",
            "remove",
            "read",
        ] {
            assert!(verbs.contains(verb), "no {verb} among {verbs:?}");
        }
    }
}

#[test]
fn a_fault_while_saving_leaves_the_old_table() {
    let (hanoi, directory) = (Hanoi::new(3).unwrap(), tempfile::tempdir().unwrap());
    let (mut bfs, file) = (Bfs::new(hanoi).bit_table(), directory.path().join("table"));
    let table = bfs.start(hanoi.all_on(3)).distance_table().unwrap();
    table.save(&file).unwrap();
    let failures = (0..).take_while(|&allowed| {
        LEFT.set(Some(allowed));
        let saved = table.save(&file);
        LEFT.set(None);
        let loaded = bfs
            .start(hanoi.all_on(3))
            .load_distance_table(&file)
            .unwrap();
        assert_eq!(loaded.distance(&hanoi.all_on(0)).unwrap(), Some(5));
        assert_eq!(directory.path().read_dir().unwrap().count(), 1);
        saved.is_err()
    });
    assert!(failures.count() > 5);
}

#[test]
fn a_search_runs_without_locks_or_syncs_of_directories() {
    let hanoi = Hanoi::new(1).unwrap();
    let layers = |refusal: fn() -> io::Error| {
        let directory = tempfile::tempdir().unwrap();
        let mut bfs = Bfs::new(hanoi).on_disk(directory.path().join("new"));
        REFUSAL.set(Some(refusal));
        let layers = bfs.start(hanoi.all_on(0)).layers();
        REFUSAL.set(None);
        layers.map_err(|error| error.kind())
    };
    assert_eq!(layers(|| io::ErrorKind::Unsupported.into()), Ok(vec![1, 3]));
    assert_eq!(
        layers(|| io::ErrorKind::InvalidInput.into()),
        Ok(vec![1, 3])
    );
    if cfg!(target_os = "linux") {
        const ENOLCK: i32 = 37;
        assert_eq!(
            layers(|| io::Error::from_raw_os_error(ENOLCK)),
            Ok(vec![1, 3])
        );
    }
    assert_eq!(
        layers(|| io::ErrorKind::StorageFull.into()),
        Err(ErrorKind::Io)
    );
}

#[test]
fn every_new_directory_is_made_durable_and_no_older_one() {
    let hanoi = Hanoi::new(1).unwrap();
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("x/a/b");
    let mut bfs = Bfs::new(hanoi).on_disk(&path);
    SYNCED.take();
    bfs.start(hanoi.all_on(0)).layers().unwrap();

    // A name is durable once the directory that holds it is synced.
    let synced = SYNCED.take();
    let was_synced = |parent: &&Path| synced.iter().any(|path| path == parent);
    let parents: Vec<&Path> = path.ancestors().filter(was_synced).collect();
    let inside_root = ["x/a/b", "x/a", "x", ""].map(|name| root.path().join(name));
    assert_eq!(parents, inside_root);
}
