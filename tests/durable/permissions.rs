//! Directories that the user may enter but not list.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::thread;

use statesearch::Bfs;
use statesearch::spaces::Hanoi;
use tempfile::tempdir;

const NOBODY: u32 = 65534;

/// Root may read every directory, so it has an ordinary user run the present test.
fn rerun_as_nobody() {
    let test = thread::current();
    // This path reaches the program even inside a home that is closed to others.
    let output = Command::new("/proc/self/exe")
        .args(["--exact", test.name().unwrap()])
        .env_remove("TMPDIR")
        .uid(NOBODY)
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{output:?}");
}

#[test]
fn a_search_runs_under_a_parent_that_cannot_be_listed() {
    let parent = tempdir().unwrap();
    let is_root = parent.path().metadata().unwrap().uid() == 0;
    if is_root {
        return rerun_as_nobody();
    }
    let set_mode = |mode| fs::set_permissions(&parent, Permissions::from_mode(mode)).unwrap();
    let hanoi = Hanoi::new(1).unwrap();
    fs::create_dir(parent.path().join("old")).unwrap();

    // To its owner, mode 0100 is what 0711 is to others.
    for (mode, name) in [(0o100, "old"), (0o300, "new/nested")] {
        set_mode(mode);
        assert!(fs::read_dir(&parent).is_err());
        let mut bfs = Bfs::new(hanoi).on_disk(parent.path().join(name));
        let layers = bfs.start(hanoi.all_on(0)).layers();
        set_mode(0o700);
        assert_eq!(layers.unwrap(), [1, 3]);
    }
}
