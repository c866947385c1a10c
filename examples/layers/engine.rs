//! One question, put to the engine that the flags choose.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use statesearch::generic::CountsLayers;
use statesearch::{Bfs, Cluster, Packed, Ranked, Undirected, progress_display};

use crate::common::{self, Failure, Options, Store};
use crate::hosts;

#[derive(Args)]
pub struct Search {
    /// Stop after the layer at this depth
    #[arg(long, value_name = "DEPTH")]
    within: Option<usize>,
    /// Where states are kept [default: dense if it fits, else hashed]
    #[arg(long)]
    engine: Option<Engine>,
    /// Threads in this process; 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(..=1024))]
    threads: u16,
    /// For disk and cluster: keep finished layers here, so that the same command resumes after a stop
    #[arg(long)]
    dir: Option<PathBuf>,
    /// For cluster: one host:port a line, the same for every process. Unless all are loopback, every
    /// process needs the same secret in STATESEARCH_CLUSTER_SECRET [default: this process alone]
    #[arg(long, value_name = "FILE", requires = "process")]
    hosts: Option<PathBuf>,
    /// Which of the hosts this process is, counted from 0
    #[arg(long, value_name = "INDEX", requires = "hosts")]
    process: Option<usize>,
    /// How long to wait for a host that is absent or silent [default: 30s]
    #[arg(long, value_name = "DURATION", requires = "hosts", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Engine {
    /// A hash table of the last three layers
    Hashed,
    /// A bit for every state, and a queue
    Dense,
    /// Three bits for every state, and no queue
    Bits,
    /// Files in --dir or a temporary directory, with --memory as the budget [default: 256M]
    Disk,
    /// Shared out among processes or threads
    Cluster,
}

impl Search {
    pub fn layers<S>(&self, space: &S, start: S::State) -> Result<Vec<u64>, Failure>
    where
        S: Undirected + Ranked + Packed + Sync,
        S::State: Send + Sync,
    {
        let engine = self
            .engine
            .unwrap_or_else(|| match self.options.default_store(space) {
                Store::Hashed => Engine::Hashed,
                Store::Dense => Engine::Dense,
            });
        if self.dir.is_some() && !matches!(engine, Engine::Disk | Engine::Cluster) {
            return Err(Failure::BadInput(
                "--dir needs --engine disk or --engine cluster".into(),
            ));
        }
        if self.hosts.is_some() && engine != Engine::Cluster {
            return Err(Failure::BadInput(
                "--hosts, --process and --timeout need --engine cluster".into(),
            ));
        }

        let threads = self.threads.into();
        let bfs = Bfs::new(space).undirected().limits(self.options.limits());
        let display = progress_display();
        match engine {
            Engine::Hashed => self.ask(bfs.threads(threads).start(start).on_progress(display)),
            Engine::Dense => {
                let mut bfs = bfs.threads(threads).dense();
                self.ask(bfs.start(start).on_progress(display))
            }
            Engine::Bits => {
                let mut bfs = bfs.threads(threads).bit_table();
                self.ask(bfs.start(start).on_progress(display))
            }
            Engine::Disk => {
                // This engine fills whatever budget it has, so its own modest default stands.
                let bfs = bfs.threads(threads).limits(self.options.given_limits());
                if let Some(dir) = &self.dir {
                    return self.ask(bfs.on_disk(dir).start(start).on_progress(display));
                }
                let temporary = tempfile::tempdir().map_err(|error| {
                    let message = format!("cannot make a temporary directory: {error}; give --dir");
                    Failure::Other(message)
                })?;
                let mut bfs = bfs.on_disk(temporary.path());
                self.ask(bfs.start(start).on_progress(display))
            }
            Engine::Cluster => {
                let mut bfs = bfs.on_cluster(self.cluster()?.workers(threads));
                self.ask(bfs.start(start).on_progress(display))
            }
        }
    }

    fn ask(&self, query: impl CountsLayers) -> Result<Vec<u64>, Failure> {
        let mut query = query.within(self.within.unwrap_or(usize::MAX));
        let layers = query.layers();
        let stats = query.stats();
        // This wipes the line of progress, before the report takes its place.
        drop(query);
        self.options.report(stats);
        Ok(layers?)
    }

    fn cluster(&self) -> Result<Cluster, Failure> {
        let mut cluster = Cluster::local();
        if let (Some(file), Some(process)) = (&self.hosts, self.process) {
            let hosts = common::read(file, hosts::parse)?;
            if process >= hosts.len() {
                let last = hosts.len() - 1;
                return Err(Failure::BadInput(format!(
                    "--process must be from 0 to {last}, one for each host"
                )));
            }
            cluster = Cluster::new(hosts, process);
        }
        if let Some(timeout) = self.timeout {
            cluster = cluster.timeout(timeout);
        }
        if let Some(dir) = &self.dir {
            cluster = cluster.checkpoints(dir);
        }
        Ok(cluster)
    }
}
