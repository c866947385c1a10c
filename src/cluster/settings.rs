//! Which processes make up a cluster.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fmt};

use crate::error::{Error, ErrorKind};
use crate::search::threads::or_every_core;

const MOST_WORKERS: usize = 1024;
const SECRET_VARIABLE: &str = "STATESEARCH_CLUSTER_SECRET";

/// The processes of a search, for [`on_cluster`](crate::Bfs::on_cluster). Each runs the same program with the
/// same hosts and its own index.
///
/// Peers prove a shared [`secret`](Cluster::secret) to each other, which is required unless all hosts
/// are loopback. **Traffic is not encrypted:** whoever is on the path between two peers can read or
/// alter it.
///
/// ```no_run
/// use statesearch::spaces::Pancakes;
/// use statesearch::{Bfs, Cluster};
///
/// // Both machines have the same STATESEARCH_CLUSTER_SECRET in their environment.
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
    secret: Secret,
}

/// Keeps its bytes out of `Debug` output. An empty one is none.
#[derive(Clone, Default)]
struct Secret(Vec<u8>);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secret").finish_non_exhaustive()
    }
}

pub(super) fn is_loopback(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}

/// Whether `host` may be another machine. No name is looked up, since that could open a socket.
fn may_be_remote(host: &str) -> bool {
    // With no port it is no address at all, which listening or dialling will report.
    let Some((name, _port)) = host.rsplit_once(':') else {
        return false;
    };
    match name.trim_matches(['[', ']']).parse() {
        Ok(address) => !is_loopback(address),
        Err(_) => !name.eq_ignore_ascii_case("localhost"),
    }
}

impl Cluster {
    /// Process number `process`, counted from 0, of those at `hosts`. Each host is a `host:port`. This
    /// process listens on its own alone, and only until its peers have connected.
    pub fn new(hosts: impl IntoIterator<Item = impl Into<String>>, process: usize) -> Self {
        Self {
            hosts: hosts.into_iter().map(Into::into).collect(),
            process,
            workers: or_every_core(0),
            timeout: Duration::from_secs(30),
            checkpoints: None,
            secret: Secret::default(),
        }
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

    /// The secret that all processes share. They prove it to each other on every socket, by challenge
    /// and response, and never send or store it. Choose a long random one, since a recorded handshake
    /// lets guesses be tested.
    ///
    /// The default is the environment variable `STATESEARCH_CLUSTER_SECRET`. An empty secret counts as
    /// not given. With neither, a search is refused with [`ErrorKind::InvalidInput`] unless each host
    /// is a loopback address or `localhost`.
    pub fn secret(mut self, secret: impl AsRef<[u8]>) -> Self {
        self.secret = Secret(secret.as_ref().into());
        self
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let (process, last, workers) = (self.process, self.process_count() - 1, self.workers);
        let message = if process > last {
            format!("there is no process {process}: this cluster's go from 0 to {last}")
        } else if workers > MOST_WORKERS {
            format!("a process has at most {MOST_WORKERS} workers, not {workers}")
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::InvalidInput, message))
    }

    /// The secret, which is empty only if all hosts are loopback.
    pub(super) fn required_secret(&self) -> Result<Vec<u8>, Error> {
        let mut secret = self.secret.0.clone();
        if secret.is_empty() {
            let variable = env::var_os(SECRET_VARIABLE).unwrap_or_default();
            secret = variable.into_encoded_bytes();
        }
        if secret.is_empty()
            && let Some(remote) = self.hosts.iter().position(|host| may_be_remote(host))
        {
            let message = format!(
                "{} is not a loopback address or `localhost`, so the cluster needs a secret: give \
                 every process the same one, in the variable {SECRET_VARIABLE} or by `Cluster::secret`",
                self.name(remote)
            );
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        Ok(secret)
    }

    pub(super) fn process_count(&self) -> usize {
        self.hosts.len().max(1)
    }

    pub(super) fn name(&self, process: usize) -> String {
        format!("process {process} ({})", self.hosts[process])
    }
}
