//! `on_disk`, and the engine that it gives.

use std::path::PathBuf;

use super::directory::Directory;
use super::frontier::resume;
use super::identity::Identity;
use crate::bfs::engine::{Answer, Engine, Keep, KeepsPaths};
use crate::bfs::{Bfs, InMemory};
use crate::error::Error;
use crate::search::goal::{Goal, Identifiable};
use crate::search::job::Job;
use crate::search::rules::Rules;
use crate::search::threads::Workers;
use crate::space::Packed;
use crate::stats::Stats;

/// States are held in files, after [`on_disk`](Bfs::on_disk).
#[derive(Debug)]
pub struct OnDisk {
    directory: PathBuf,
}

impl KeepsPaths for OnDisk {}
crate::bfs::refuse_explore!(OnDisk);

impl<S: Packed, H, X, Y> Bfs<S, InMemory<S::State, H>, X, Y> {
    /// External-memory search: holds the states in files in `directory`, which is created if need be.
    /// It answers `layers`, `distance` and `shortest_path`, for the space's own goal or for targets.
    /// Needs the feature `disk`.
    ///
    /// [`Limits::memory`](crate::Limits::memory) is its budget: 256 MiB if there is no limit, and at
    /// least 1 MiB, or more for states of hundreds of bytes. The state limit is checked after each
    /// layer.
    ///
    /// Each finished layer is a checkpoint. After a crash, an error or a limit, the same question on
    /// the same directory resumes from the last one; only `within` may differ. A directory serves one
    /// search, and stays until you remove it. Every layer costs a few syncs, and a pass over all
    /// earlier states unless the search is [`undirected`](Bfs::undirected), so this engine suits spaces
    /// that are wide and not millions of moves deep.
    ///
    /// A query that finds a checkpoint searches its first few thousand states again, and fails with
    /// [`Mismatch`](crate::ErrorKind::Mismatch) if the goal or the rules have changed there. Only
    /// [`Packed::identity`] can tell of a change further on.
    ///
    /// ```
    /// use statesearch::spaces::Pancakes;
    /// use statesearch::{Bfs, Limits};
    ///
    /// let (pancakes, directory) = (Pancakes::new(4)?, tempfile::tempdir()?);
    /// let budget = Limits::new().memory(64 << 20);
    /// let mut bfs = Bfs::new(&pancakes).undirected().on_disk(directory.path()).limits(budget);
    /// assert_eq!(bfs.start(pancakes.sorted()).within(2).layers()?, [1, 3, 6]);
    /// assert_eq!(bfs.start(pancakes.sorted()).layers()?, [1, 3, 6, 11, 3]); // resumes
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// A goal closure has no identity that a resumed search could check:
    ///
    /// ```compile_fail,E0277
    /// # use statesearch::{Bfs, spaces::Pancakes};
    /// # let pancakes = Pancakes::new(4).unwrap();
    /// Bfs::new(&pancakes).on_disk("layers").start(pancakes.sorted()).goal(|_| true).distance();
    /// ```
    #[doc(alias = "external memory")]
    pub fn on_disk(self, directory: impl Into<PathBuf>) -> Bfs<S, OnDisk, X, Y> {
        self.with_engine(|_| OnDisk {
            directory: directory.into(),
        })
    }
}

impl<S, X, G, P> Engine<S, X, G, P> for OnDisk
where
    S: Packed,
    X: Workers<S, G>,
    G: Goal<S> + Identifiable,
    P: FnMut(&Stats),
{
    fn search(
        &mut self,
        rules: &Rules<S>,
        threads: &X,
        keep: Keep,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error> {
        job.monitor.refuse_expansion_limit()?;
        let identity = Identity::of_search(rules, keep, job);
        let (directory, sizes) = Directory::open(&self.directory, identity)?;
        let answer = resume(&directory, sizes, rules, threads, keep, job);
        // Runs are no part of a checkpoint, and may be what has filled the disk.
        _ = directory.retain(|name| !name.is_run());
        answer
    }
}
