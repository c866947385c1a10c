//! Breadth-first search across processes and machines.

mod connect;
mod engine;
mod halt;
mod handshake;
mod link;
mod mesh;
mod owned;
mod process;
mod search;
mod settings;

pub use engine::OnCluster;
pub use settings::Cluster;
