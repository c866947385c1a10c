//! The limits of control groups, read from a mock of Linux's files.

#[path = "../../examples/common/control_group.rs"]
mod control_group;

use std::fs;

fn memory_left(files: &[(&str, &str)]) -> Option<u64> {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    control_group::memory_left(root.path())
}

#[test]
fn the_tightest_group_around_a_service_counts_without_its_cached_files() {
    let files = [
        ("proc/self/cgroup", "0::/a/b/c\n"),
        ("sys/fs/cgroup/a/memory.max", "900\n"),
        ("sys/fs/cgroup/a/memory.stat", "anon 600\nfile 300\n"),
        ("sys/fs/cgroup/a/b/memory.max", "500\n"),
        ("sys/fs/cgroup/a/b/memory.stat", "anon 100\nfile 300\n"),
        ("sys/fs/cgroup/a/b/c/memory.max", "max\n"),
    ];
    assert_eq!(memory_left(&files), Some(900 - 600));
}

#[test]
fn a_container_finds_its_group_at_the_top() {
    let second_version = [
        ("proc/self/cgroup", "0::/\n"),
        ("sys/fs/cgroup/memory.max", "500\n"),
    ];
    assert_eq!(memory_left(&second_version), Some(500));

    let first_version = [
        ("proc/self/cgroup", "4:memory:/docker/1\n1:cpu:/\n0::/\n"),
        ("sys/fs/cgroup/memory/memory.limit_in_bytes", "500\n"),
        ("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 9\n"),
    ];
    assert_eq!(memory_left(&first_version), Some(500 - 9));
}

#[test]
fn without_a_limit_or_without_groups_there_is_no_figure() {
    let unlimited = [
        ("proc/self/cgroup", "0::/a\n"),
        ("sys/fs/cgroup/a/memory.max", "max\n"),
    ];
    assert_eq!(memory_left(&unlimited), None);
    assert_eq!(memory_left(&[]), None);
}
