//! `on_cluster`, and the engine that it gives.

use std::sync::atomic::AtomicBool;

use super::mesh::Mesh;
use super::process::run;
use super::search::WorkerJob;
use super::settings::Cluster;
use crate::bfs::engine::{Answer, Engine, Keep, KeepsPaths};
use crate::bfs::{Bfs, InMemory};
use crate::disk::expand::Expander;
use crate::disk::identity::Identity;
use crate::disk::spot_check::SpotChecked;
use crate::error::Error;
use crate::search::goal::{Goal, Identifiable};
use crate::search::job::Job;
use crate::search::monitor::Monitor;
use crate::search::rules::Rules;
use crate::search::threads::OneThread;
use crate::space::Packed;
use crate::stats::Stats;

/// Changes whenever peers of different releases could misunderstand each other.
const PROTOCOL: u32 = 2;

/// States are spread over a cluster, after [`on_cluster`](Bfs::on_cluster).
#[derive(Debug)]
pub struct OnCluster {
    cluster: Cluster,
    /// Whether the user has chosen a hasher, which may be there for protection.
    is_keyed: bool,
}

impl KeepsPaths for OnCluster {}
crate::bfs::refuse_explore!(OnCluster);

impl<S: Packed, H, Y> Bfs<S, InMemory<S::State, H>, OneThread, Y> {
    /// Spreads the states over the memory of all of `cluster`'s workers. It answers `layers`,
    /// `distance` and `shortest_path`, for the space's own goal or for targets. Every process must ask
    /// the same, and gets the whole answer or an error. Needs the feature `cluster`.
    ///
    /// After [`hasher`](Bfs::hasher), each worker's table is keyed at random. Which worker owns a state
    /// is still fixed by its code.
    ///
    /// A limit, a cancellation or a failure in one process stops them all, and asking again starts from
    /// the last checkpoint. The memory limit and `peak_bytes` are this process's, and leave out the
    /// data in flight: a few megabytes for each worker and peer, and more past 64 workers a process.
    /// All other limits and statistics are the whole search's, and count states a layer at a time. A
    /// worker stops inside a layer if its own part of it is past the limit on states.
    ///
    /// ```
    /// use statesearch::spaces::Pancakes;
    /// use statesearch::{Bfs, Cluster};
    ///
    /// let pancakes = Pancakes::new(4)?;
    /// let mut bfs = Bfs::new(&pancakes).undirected().on_cluster(Cluster::local().workers(3));
    /// assert_eq!(bfs.start(pancakes.sorted()).layers()?, [1, 3, 6, 11, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "distributed")]
    pub fn on_cluster(self, cluster: Cluster) -> Bfs<S, OnCluster, OneThread, Y> {
        self.with_engine(|engine| OnCluster {
            cluster,
            is_keyed: !engine.hashing.is_default(),
        })
    }
}

impl<S, G, P> Engine<S, OneThread, G, P> for OnCluster
where
    S: Packed<State: Sync> + Sync,
    G: Goal<S> + Identifiable + Sync,
    P: FnMut(&Stats),
{
    fn search(
        &mut self,
        rules: &Rules<S>,
        _: &OneThread,
        keep: Keep,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error> {
        job.monitor.refuse_expansion_limit()?;
        let cluster = &self.cluster;
        job.monitor.memory.release_all();
        let identity = Identity::of_search(rules, keep, job)
            .and("processes", cluster.process_count())
            .and("workers", cluster.workers);
        // Peers of 32 and of 64 bits must write "no bound" alike.
        let within = if job.within == usize::MAX {
            u64::MAX
        } else {
            job.within as u64
        };
        let terms = identity
            .and("within", within)
            .and("checkpoints", cluster.checkpoints.is_some())
            .and("protocol", PROTOCOL);
        let worker_job = WorkerJob {
            expander: Expander::new(rules, job),
            starts: job.starts,
            goal: job.goal,
            within: job.within,
            wants_path: keep.parents,
            is_keyed: self.is_keyed,
            most_states: job.monitor.most_states,
            checkpoints: cluster.checkpoints.as_deref().map(|path| (path, identity)),
            is_spot_checked: AtomicBool::new(job.saved.take::<SpotChecked>().0),
        };
        let expander = &worker_job.expander;
        let lead = |mesh: &mut Mesh<'_>| worker_job.search(mesh, job.monitor);
        let follow = |mesh: &mut Mesh<'_>| {
            Monitor::unlimited(expander.memory, |monitor| worker_job.search(mesh, monitor))
                .map(drop)
        };
        let answer = run(cluster, &terms, expander.deadline, lead, follow);
        let is_spot_checked = worker_job.is_spot_checked.into_inner();
        job.saved.keep(SpotChecked(is_spot_checked));
        answer
    }
}

#[cfg(test)]
mod tests {
    use std::hash::RandomState;

    use crate::spaces::Pancakes;
    use crate::{Bfs, Cluster};

    #[test]
    fn only_a_chosen_hasher_has_the_workers_keyed() {
        let bfs = || Bfs::new(Pancakes::new(3).unwrap());
        let plain = bfs().on_cluster(Cluster::local());
        let chosen = bfs().hasher(RandomState::new());
        let chosen = chosen.on_cluster(Cluster::local());
        assert!(!plain.core.engine.is_keyed);
        assert!(chosen.core.engine.is_keyed);
    }
}
