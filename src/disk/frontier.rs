//! A frontier in files, with delayed duplicate detection after Korf and Schultze, "Large-scale
//! parallel breadth-first search" (2005). A layer's successors are sorted in runs, and one merge
//! drops all that are known.

use std::ops::Range;

use super::codes::CodeReader;
use super::directory::{Directory, Name, layers_within};
use super::expand::Expander;
use super::plan::Plan;
use super::sort::{Runs, Sorter};
use super::spot_check::{Sample, SpotChecked};
use crate::bfs::engine::{Answer, Keep};
use crate::bfs::search::{End, Frontier, Layers, Status, search};
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::job::{Job, SavedProgress};
use crate::search::monitor::Monitor;
use crate::search::rules::Rules;
use crate::search::threads::Workers;
use crate::space::{Code, Packed};
use crate::stats::Stats;

/// Fewer states than this are not worth a thread.
const SHORTEST_CHUNK: usize = 16;

/// One thread's chunk of the buffered states, and what it led to.
struct DiskWorker<C> {
    sorter: Sorter<C>,
    todo: Range<usize>,
    pushed: usize,
    /// A goal or an error, whichever came first.
    outcome: Result<Option<C>, Error>,
}

struct DiskFrontier<'a, S: Packed, X, G> {
    expander: Expander<'a, S>,
    threads: &'a X,
    goal: &'a G,
    starts: &'a [S::State],
    keep: Keep,
    directory: &'a Directory,
    /// The finished layers, none of which holds a goal. A last one of 0 ends the space.
    sizes: Vec<u64>,
    found: u64,
    status: Status,
    goal_code: Option<S::Code>,
    /// The last finished layer, and the part of it that is in memory.
    layer: Option<CodeReader<S::Code>>,
    buffered: Vec<S::Code>,
    workers: Vec<DiskWorker<S::Code>>,
    runs: Runs<'a>,
    fan_in: usize,
}

/// Searches on from the checkpoint in `directory`, whose layers have these `sizes`.
pub fn resume<S: Packed, X: Workers<S, G>, G: Goal<S>, P: FnMut(&Stats)>(
    directory: &Directory,
    sizes: Vec<u64>,
    rules: &Rules<S>,
    threads: &X,
    keep: Keep,
    job: &mut Job<'_, '_, S, G, P>,
) -> Result<Answer<S::State>, Error> {
    let memory = job.monitor.memory;
    let plan = Plan::new::<S>(threads.count(), memory)?;
    let mut buffered = Vec::new();
    memory.renew(&mut buffered, plan.buffered_codes)?;
    let new_worker = |_| DiskWorker {
        sorter: Sorter::new(plan.bytes_per_sorter),
        todo: 0..0,
        pushed: 0,
        outcome: Ok(None),
    };
    let mut layers = Layers::new(false);
    for &size in layers_within(&sizes, job.within) {
        layers.push(size);
    }
    let mut frontier = DiskFrontier {
        expander: Expander::new(rules, job),
        threads,
        goal: job.goal,
        starts: job.starts,
        keep,
        directory,
        found: sizes[..layers.count()].iter().sum(),
        status: if sizes.last() == Some(&0) {
            Status::Complete
        } else {
            Status::Growing
        },
        sizes,
        goal_code: None,
        layer: None,
        buffered,
        workers: (0..plan.sorters).map(new_worker).collect(),
        runs: Runs::new(directory, memory),
        fan_in: plan.fan_in,
    };
    frontier.verify_checkpoint(job.monitor, job.saved)?;
    job.monitor.stats.found = frontier.found;
    if layers.count() > 0 && job.monitor.stats.depth != Some(layers.count() - 1) {
        job.monitor.finish_layer(layers.count() - 1);
    }

    let end = search(&mut frontier, &mut layers, job.within, job.monitor);
    // States are counted a layer at a time, so there may be more than the limit.
    job.monitor.stats.found = frontier.found + u64::from(frontier.goal_code.is_some());
    match (end?, frontier.goal_code) {
        (End::Goal, Some(goal)) => Ok(Answer::goal(
            layers.count(),
            frontier.path_states(goal, job.monitor)?,
        )),
        _ => Ok(Answer::no_goal(frontier.sizes[..layers.count()].to_vec())),
    }
}

impl<S: Packed, X: Workers<S, G>, G: Goal<S>> Frontier for DiskFrontier<'_, S, X, G> {
    fn found(&self) -> u64 {
        self.found
    }

    fn status(&self) -> Status {
        if self.goal_code.is_some() {
            Status::HasGoal
        } else {
            self.status
        }
    }

    /// Puts the starts, or the successors of some more of the last layer, in runs.
    fn advance(&mut self, _: &mut usize, monitor: &mut Monitor<'_>) -> Result<(), Error> {
        let Some(depth) = self.sizes.len().checked_sub(1) else {
            return self.seed();
        };
        let layer = match &mut self.layer {
            Some(layer) => layer,
            None => self.layer.insert(self.directory.read(Name::Layer(depth))?),
        };
        if layer.read(self.buffered.capacity(), &mut self.buffered)? {
            self.expander.spot_check(depth, &self.buffered)?;
            return self.expand_buffered(monitor);
        }
        self.layer = None;
        self.status = Status::Complete;
        Ok(())
    }

    fn close_layer(&mut self, depth: usize, monitor: &mut Monitor<'_>) -> Result<u64, Error> {
        if self.is_exhausted() {
            return Ok(0);
        }
        self.spill()?;
        let known = self.known();
        let sorter = &mut self.workers[0].sorter;
        let runs = self.runs.reduce(self.fan_in, sorter, monitor)?;
        let size = sorter.merge(self.directory, &runs, &known, Name::Layer(depth), monitor)?;
        if !self.expander.rules.undirected && size > 0 {
            let so_far = [&known[..], &[Name::Layer(depth)]].concat();
            sorter.merge(self.directory, &so_far, &[], Name::Seen(depth), monitor)?;
        }
        self.sizes.push(size);
        self.directory.publish(&self.sizes)?;
        if size == 0 {
            self.directory.retain(|_| false)?;
            return Ok(0);
        }
        // Naming the few files that are now obsolete spares a listing of all the layers of a deep search.
        let last_layer = depth.checked_sub(1).map(Name::Layer);
        let last_layer = last_layer.filter(|name| !known.contains(name));
        for name in known.into_iter().chain(last_layer) {
            if !self.is_needed(name) {
                self.directory.remove(name)?;
            }
        }
        self.found += size;
        self.status = Status::Growing;
        Ok(size)
    }
}

impl<S: Packed, X: Workers<S, G>, G: Goal<S>> DiskFrontier<'_, S, X, G> {
    fn is_exhausted(&self) -> bool {
        self.sizes.last() == Some(&0)
    }

    /// The files that hold every old state to which a move from the last layer may lead.
    fn known(&self) -> Vec<Name> {
        let count = self.sizes.len();
        if self.expander.rules.undirected {
            (count.saturating_sub(2)..count).map(Name::Layer).collect()
        } else {
            count.checked_sub(1).map(Name::Seen).into_iter().collect()
        }
    }

    /// Whether a file is part of the checkpoint.
    fn is_needed(&self, name: Name) -> bool {
        let count = self.sizes.len();
        let is_kept_layer = |depth| depth < count && (self.keep.parents || depth + 1 == count);
        let is_kept = matches!(name, Name::Layer(depth) if is_kept_layer(depth));
        !self.is_exhausted() && (is_kept || self.known().contains(&name))
    }

    /// Tests the checkpoint against the space and its checksums, and only then removes all other files.
    fn verify_checkpoint(
        &self,
        monitor: &mut Monitor<'_>,
        saved: &mut SavedProgress,
    ) -> Result<(), Error> {
        let SpotChecked(has_passed) = saved.take();
        if !has_passed && !self.sizes.is_empty() {
            let sample = Sample::new(&self.expander, self.starts, self.sizes.len() - 1)?;
            sample.check_layers(self.directory, &self.sizes, self.goal)?;
            sample.check_files(self.directory, |name| self.is_needed(name), |_| true)?;
        }
        saved.keep(SpotChecked(true));
        let layers = (0..self.sizes.len()).rev().map(Name::Layer);
        let seen = self.sizes.len().checked_sub(1).map(Name::Seen);
        for name in layers.chain(seen).filter(|&name| self.is_needed(name)) {
            self.directory.verify(name, monitor)?;
        }
        self.directory.retain(|name| self.is_needed(name))
    }

    fn seed(&mut self) -> Result<(), Error> {
        let code_for = |start| self.expander.code_for(start);
        match self.goal.first_among(self.expander.space, self.starts) {
            Some(at) => self.goal_code = Some(code_for(&self.starts[at])),
            None => {
                let codes = self.starts.iter().map(code_for);
                self.workers[0].sorter.extend(codes, &self.runs)?;
            }
        }
        self.status = Status::Complete;
        Ok(())
    }

    fn expand_buffered(&mut self, monitor: &mut Monitor<'_>) -> Result<(), Error> {
        let codes = &self.buffered[..];
        let chunk_len = codes.len().div_ceil(self.workers.len()).max(SHORTEST_CHUNK);
        let workers = &mut self.workers[..codes.len().div_ceil(chunk_len)];
        for (first, worker) in (0..).step_by(chunk_len).zip(&mut *workers) {
            worker.todo = first..codes.len().min(first + chunk_len);
            worker.pushed = 0;
        }
        // The space comes through `run`, since only real threads need it to be `Sync`.
        let Expander {
            rules,
            memory,
            deadline,
            ..
        } = self.expander;
        let runs = &self.runs;
        let shared = (self.expander.space, self.goal);
        self.threads.run(shared, workers, |space, goal, worker| {
            let expander = Expander {
                rules,
                space,
                memory,
                deadline,
            };
            worker.outcome = worker.expand(&expander, goal, codes, runs);
            Ok(())
        })?;

        let left: usize = workers.iter().map(|worker| worker.todo.len()).sum();
        monitor.stats.expanded += (codes.len() - left) as u64;
        for worker in &mut *workers {
            self.goal_code = std::mem::replace(&mut worker.outcome, Ok(None))?;
            if self.goal_code.is_some() {
                return Ok(());
            }
        }
        // Workers that sort at the same time do not wait for each other.
        let is_nearly_full = |worker: &DiskWorker<_>| worker.sorter.room() < worker.pushed;
        if workers.len() > 1 && workers.iter().any(is_nearly_full) {
            self.spill()?;
        }
        Ok(())
    }

    /// Writes what the sorters hold to runs.
    fn spill(&mut self) -> Result<(), Error> {
        let last_used = self
            .workers
            .iter()
            .rposition(|worker| !worker.sorter.is_empty());
        let workers = &mut self.workers[..last_used.map_or(0, |last| last + 1)];
        let runs = &self.runs;
        let shared = (self.expander.space, self.goal);
        self.threads
            .run(shared, workers, |_, _, worker| worker.sorter.spill(runs))
    }

    /// Walks back from `goal` through the layers, if a path is wanted.
    fn path_states(
        &mut self,
        goal: S::Code,
        monitor: &mut Monitor<'_>,
    ) -> Result<Vec<S::State>, Error> {
        if !self.keep.parents {
            return Ok(Vec::new());
        }
        let expander = &self.expander;
        expander.path_states(goal, self.sizes.len(), |depth, parent_among| {
            let mut layer = self.directory.read(Name::Layer(depth))?;
            while layer.read(self.buffered.capacity(), &mut self.buffered)? {
                monitor.check()?;
                if let Some(parent) = parent_among(&self.buffered)? {
                    return Ok(Some(parent));
                }
            }
            Ok(None)
        })
    }
}

impl<C: Code> DiskWorker<C> {
    /// Sorts the successors of its chunk of `codes`, up to the first that is a goal.
    fn expand<S: Packed<Code = C>>(
        &mut self,
        expander: &Expander<'_, S>,
        goal: &impl Goal<S>,
        codes: &[C],
        runs: &Runs<'_>,
    ) -> Result<Option<C>, Error> {
        let space = expander.space;
        let mut found = None;
        expander.expand(&codes[self.todo.clone()], |sources, batch| {
            self.todo.start += sources.len();
            self.pushed += batch.states().len();
            let reached = batch.states().find(|state| goal.is_reached(space, state));
            found = reached.map(|state| space.pack(state));
            self.sorter
                .extend(batch.states().map(|state| space.pack(state)), runs)?;
            Ok(found.is_none())
        })?;
        Ok(found)
    }
}
