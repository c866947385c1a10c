//! Which processes make up a cluster.

use std::path::PathBuf;
use std::time::Duration;

use crate::search::threads::or_every_core;

/// The processes of a search, for [`on_cluster`](crate::Bfs::on_cluster). Each runs the same program with the
/// same hosts and its own index.
///
/// **Use it on trusted networks only.** Nothing is encrypted or authenticated, and whoever can reach
/// a port before the search begins can pose as a peer.
///
/// ```no_run
/// use statesearch::spaces::Pancakes;
/// use statesearch::{Bfs, Cluster};
///
/// let process = std::env::args().nth(1).unwrap().parse()?; // 0 on one machine, 1 on the other
/// let cluster = Cluster::new(["192.0.2.1:7000", "192.0.2.2:7000"], process).workers(8).checkpoints("pancakes");
///
/// let pancakes = Pancakes::new(13)?;
/// println!("{:?}", Bfs::new(&pancakes).undirected().on_cluster(cluster).start(pancakes.sorted()).layers()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Cluster {
    pub(super) hosts: Vec<String>,
    pub(super) process: usize,
    pub(super) workers: usize,
    pub(super) timeout: Duration,
    pub(super) checkpoints: Option<PathBuf>,
}

impl Cluster {
    /// Process number `process`, counted from 0, of those at `hosts`. Each host is a `host:port`. This
    /// process listens on its own alone, and only until its peers have connected.
    pub fn new(hosts: impl IntoIterator<Item = impl Into<String>>, process: usize) -> Self {
        let hosts = hosts.into_iter().map(Into::into).collect();
        Self {
            hosts,
            process,
            workers: 0,
            timeout: Duration::from_secs(30),
            checkpoints: None,
        }
        .workers(0)
    }

    /// This process alone, with no sockets.
    pub fn local() -> Self {
        Self::new([""; 0], 0)
    }

    /// How many threads search in this process, up to 1024. All processes must have as many. The
    /// default, 0, means one for each core.
    pub fn workers(mut self, count: usize) -> Self {
        self.workers = or_every_core(count);
        self
    }

    /// How long a peer may take to start, or stay silent, before the search ends with an error. The
    /// default is 30 seconds. A peer that is merely busy is not silent.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Saves each finished layer under `directory`, so that starting all processes again resumes
    /// from the last layer that all had finished. Processes may share the directory or have their
    /// own. The number of hosts and of workers must stay the same.
    pub fn checkpoints(mut self, directory: impl Into<PathBuf>) -> Self {
        self.checkpoints = Some(directory.into());
        self
    }

    pub(super) fn process_count(&self) -> usize {
        self.hosts.len().max(1)
    }

    pub(super) fn name(&self, process: usize) -> String {
        self.hosts
            .get(process)
            .map_or(format!("process {process}"), |host| {
                format!("process {process} ({host})")
            })
    }
}
