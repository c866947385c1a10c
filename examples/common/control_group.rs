//! The memory that Linux leaves to a container or a service. `sysinfo` reads this only in versions
//! that need a newer Rust than the library does.

use std::fs;
use std::path::Path;

/// Where one version of control groups keeps its figures.
struct Version {
    mount: &'static str,
    limit_file: &'static str,
    /// The line of `memory.stat` that leaves out cached files, since they give way.
    used_line: &'static str,
}

const FIRST: Version = Version {
    mount: "sys/fs/cgroup/memory",
    limit_file: "memory.limit_in_bytes",
    used_line: "total_rss ",
};

const SECOND: Version = Version {
    mount: "sys/fs/cgroup",
    limit_file: "memory.max",
    used_line: "anon ",
};

/// The least that this process's group, or any above it, has left. `None` if none has a limit.
/// `root` is that of the file system.
pub fn memory_left(root: &Path) -> Option<u64> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let (version, group) = match memberships.split_once(":memory:/") {
        Some((_, rest)) => (FIRST, rest),
        None => (SECOND, memberships.split_once("0::/")?.1),
    };
    let mount = root.join(version.mount);
    // A container may see only its own group, as the top one. The others are then missing.
    let groups = Path::new(group.lines().next().unwrap_or("")).ancestors();
    let left = groups.filter_map(|group| left_in(&mount.join(group), &version));
    left.min()
}

fn left_in(group: &Path, version: &Version) -> Option<u64> {
    let read = |name| fs::read_to_string(group.join(name)).ok();
    let limit: u64 = read(version.limit_file)?.trim().parse().ok()?;
    let figures = read("memory.stat").unwrap_or_default();
    let mut lines = figures.lines();
    let used = lines.find_map(|line| line.strip_prefix(version.used_line)?.parse().ok());
    Some(limit.saturating_sub(used.unwrap_or(0)))
}
