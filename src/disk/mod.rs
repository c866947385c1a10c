//! Breadth-first search on disk, and tables that can be saved.

pub(crate) mod codes;
mod compression;
pub(crate) mod directory;
mod engine;
pub(crate) mod expand;
#[cfg(test)]
mod faults;
mod file;
mod frontier;
pub(crate) mod identity;
mod plan;
mod sort;
pub(crate) mod spot_check;
mod tables;

pub use engine::OnDisk;
