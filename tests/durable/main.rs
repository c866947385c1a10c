//! What is particular to the disk and cluster engines: files, processes, and what goes wrong with them.
//! Their answers on ordinary cases are tested in `tests/search`.

mod child;
mod cluster;
mod disk;
mod files;
mod models;
#[cfg(target_os = "linux")]
mod permissions;
mod secret;
mod stale;
