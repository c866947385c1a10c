/// Placeholder.
#[derive(Debug)]
pub struct OnCluster;
/// Placeholder.
#[derive(Debug)]
pub struct Cluster;
