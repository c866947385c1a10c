//! Delayed duplicate detection, after Korf and Schultze, "Large-scale parallel breadth-first search"
//! (2005). A layer's successors are sorted in runs, and one merge drops all that are known.

use super::OnDisk;
use super::codes::{block_len, open_file_bytes};
use super::directory::{Directory, Name, layers_within};
use super::expand::Expander;
use super::identity::Identity;
use super::sort::{Runs, Sorter};
use crate::bfs::engine::{Answer, Engine};
use crate::bfs::rules::Rules;
use crate::bfs::threads::Workers;
use crate::goal::{Goal, Identifiable};
use crate::query::{Job, Question};
use crate::store::batch::Candidate;
use crate::{Error, ErrorKind, Packed, Stats};

const DEFAULT_BUDGET: u64 = 256 << 20;
/// A merge reads at most this many runs, and at most this many threads write one each.
const MOST_FILES: u64 = 128;

/// One thread's stretch of the frontier, and what it led to.
struct Lane<C> {
    sorter: Sorter<C>,
    todo: std::ops::Range<usize>,
    pushed: usize,
    goal: Option<C>,
}

struct Search<'a, 'j, 'w, S: Packed, X, G, P> {
    rules: &'a Rules<S>,
    threads: &'a X,
    job: &'a mut Job<'j, 'w, S, G, P>,
    directory: &'a Directory,
    /// The finished layers, none of which holds a goal. A last one of 0 ends the space.
    sizes: Vec<u64>,
    lanes: Vec<Lane<S::Code>>,
    fan_in: usize,
    /// The stretch of a layer that is in memory.
    frontier: Vec<S::Code>,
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
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error> {
        let (directory, sizes) =
            &mut Directory::open(&self.directory, Identity::of_search(rules, job))?;
        let (sizes, lanes, frontier) = (std::mem::take(sizes), Vec::new(), Vec::new());
        let answer = Search {
            rules,
            threads,
            job,
            directory,
            sizes,
            lanes,
            fan_in: 0,
            frontier,
        }
        .run();
        // Runs are no part of a checkpoint, and may be what has filled the disk.
        _ = directory.retain(|name| !matches!(name, Name::Run(_)));
        answer
    }
}

impl<'a, 'j: 'a, 'w, S: Packed, X: Workers<S, G>, G: Goal<S>, P: FnMut(&Stats)>
    Search<'a, 'j, 'w, S, X, G, P>
{
    fn run(mut self) -> Result<Answer<S::State>, Error> {
        self.divide_budget()?;
        for name in self.checkpoint() {
            self.directory.verify(name, || self.job.watch.check())?;
        }
        loop {
            let checkpoint = self.checkpoint();
            self.directory.retain(|name| checkpoint.contains(&name))?;
            let sizes = layers_within(&self.sizes, self.job.within);
            self.job.watch.catch_up(sizes);
            self.job.watch.check_states()?;
            if self.sizes.len() > self.job.within || self.sizes.last() == Some(&0) {
                return Ok(Answer::no_goal(sizes.to_vec()));
            }
            let runs = Runs::new(self.directory, self.job.watch.meter);
            match self.generate(&runs)? {
                Some(goal) => return self.answer(goal),
                None => self.finish_layer(runs)?,
            }
        }
    }

    /// A quarter at most for open files, an eighth or more for the frontier and batches, and the rest to sort.
    fn divide_budget(&mut self) -> Result<(), Error> {
        let (meter, per_file) = (self.job.watch.meter, open_file_bytes::<S::Code>());
        let per_batch = 2048 * size_of::<Candidate<S::State>>() as u64;
        let budget = meter.limit.unwrap_or(DEFAULT_BUDGET);
        let per_lane = (2 * per_batch + 4 * per_file).next_multiple_of(1 << 20);
        if budget < per_lane {
            let needed = per_lane >> 20;
            let message = format!(
                "the memory limit of {budget} bytes is below the {needed} MiB that this search needs on disk"
            );
            return Err(Error::new(ErrorKind::MemoryLimit, message));
        }
        meter.give_back_all();
        let lanes = (self.threads.count() as u64)
            .min(budget / per_lane)
            .min(MOST_FILES);
        let fan_in = (budget / 4 / per_file).clamp(2, MOST_FILES);
        meter.take((fan_in.max(lanes) + 2) * per_file)?;
        let blocks_a_lane = (budget / lanes / per_lane).min(8);
        meter.renew(
            &mut self.frontier,
            (lanes * blocks_a_lane) as usize * block_len::<S::Code>(),
        )?;
        let share = (budget - (fan_in.max(lanes) + 2) * per_file)
            .saturating_sub(budget / 8 + lanes * per_batch)
            / lanes;
        for _ in 0..lanes {
            self.lanes.push(Lane {
                sorter: Sorter::new(share),
                todo: 0..0,
                pushed: 0,
                goal: None,
            });
        }
        self.fan_in = fan_in as usize;
        Ok(())
    }

    fn expander(&self) -> Expander<'a, S> {
        Expander {
            rules: self.rules,
            space: self.job.space,
            meter: self.job.watch.meter,
            alarm: self.job.watch.alarm,
        }
    }

    /// The files that hold every old state to which a move from the last layer may lead.
    fn known(&self) -> Vec<Name> {
        match self.sizes.len() {
            0 => Vec::new(),
            count if self.rules.undirected => {
                (count.saturating_sub(2)..count).map(Name::Layer).collect()
            }
            count => vec![Name::Seen(count - 1)],
        }
    }

    /// The files that the search still needs.
    fn checkpoint(&self) -> Vec<Name> {
        if self.sizes.last() == Some(&0) {
            return Vec::new();
        }
        let kept = if self.job.question == Question::Path {
            usize::MAX
        } else {
            1
        };
        let layers = (0..self.sizes.len()).rev().take(kept).map(Name::Layer);
        let known = self.known();
        layers
            .filter(|name| !known.contains(name))
            .chain(known.iter().copied())
            .collect()
    }

    /// Puts the starts, or the last layer's successors, in runs. It stops at the first that is a goal.
    fn generate(&mut self, runs: &Runs<'_>) -> Result<Option<S::Code>, Error> {
        let expander @ Expander {
            rules,
            space,
            meter,
            alarm,
        } = self.expander();
        let (shared, starts) = ((space, self.job.goal), self.job.starts);
        let spill = |lanes: &mut [Lane<_>]| {
            self.threads
                .run(shared, lanes, |_, _, lane| lane.sorter.spill(runs))
        };
        let Some(depth) = self.sizes.len().checked_sub(1) else {
            if let Some(at) = self.job.goal.first_among(space, starts) {
                return Ok(Some(expander.code_for(&starts[at])));
            }
            self.lanes[0]
                .sorter
                .extend(starts.iter().map(|start| expander.code_for(start)), runs)?;
            return spill(&mut self.lanes[..1]).map(|()| None);
        };

        let mut layer = self.directory.read(Name::Layer(depth))?;
        let mut lanes_used = 0;
        while layer.read(self.frontier.capacity(), &mut self.frontier)? {
            self.job.watch.check()?;
            let frontier = &self.frontier[..];
            expander.spot_check(depth, frontier)?;
            let share = frontier.len().div_ceil(self.lanes.len()).max(16);
            let lanes = &mut self.lanes[..frontier.len().div_ceil(share)];
            lanes_used = lanes_used.max(lanes.len());
            for (first, lane) in (0..).step_by(share).zip(&mut *lanes) {
                (lane.todo, lane.pushed) = (first..frontier.len().min(first + share), 0);
            }
            let outcome = self.threads.run(shared, lanes, |space, goal, lane| {
                Expander {
                    rules,
                    space,
                    meter,
                    alarm,
                }
                .expand(&frontier[lane.todo.clone()], |sources, batch| {
                    lane.todo.start += sources.len();
                    lane.pushed += batch.states().len();
                    lane.goal = batch
                        .states()
                        .find(|state| goal.is_reached(space, state))
                        .map(|s| space.pack(s));
                    lane.sorter
                        .extend(batch.states().map(|state| space.pack(state)), runs)?;
                    Ok(lane.goal.is_none())
                })
            });
            self.job.watch.stats.expanded +=
                (frontier.len() - lanes.iter().map(|l| l.todo.len()).sum::<usize>()) as u64;
            outcome?;
            if let Some(goal) = lanes.iter().find_map(|lane| lane.goal) {
                return Ok(Some(goal));
            }
            // Lanes that sort at the same time do not wait for each other.
            if lanes.len() > 1 && lanes.iter().any(|lane| lane.sorter.room() < lane.pushed) {
                spill(lanes)?;
            }
        }
        spill(&mut self.lanes[..lanes_used]).map(|()| None)
    }

    fn finish_layer(&mut self, runs: Runs<'_>) -> Result<(), Error> {
        let (depth, known, directory) = (self.sizes.len(), self.known(), self.directory);
        let (sorter, mut check) = (&mut self.lanes[0].sorter, || self.job.watch.check());
        let runs = runs.reduce(self.fan_in, sorter, &mut check)?;
        let mut merge = |names: (&[Name], &[Name]), into| {
            let mut out = directory.create(into)?;
            sorter.merge(directory, names, &mut out, &mut check)?;
            out.finish(true)
        };
        let size = merge((&runs, &known), Name::Layer(depth))?;
        runs.into_iter().try_for_each(|run| directory.remove(run))?;
        if !self.rules.undirected && size > 0 {
            merge(
                (&[known, vec![Name::Layer(depth)]].concat(), &[]),
                Name::Seen(depth),
            )?;
        }
        self.sizes.push(size);
        directory.publish(&self.sizes)
    }

    fn answer(mut self, goal: S::Code) -> Result<Answer<S::State>, Error> {
        let (expander, depth) = (self.expander(), self.sizes.len());
        self.job.watch.stats.found += 1;
        if self.job.question != Question::Path {
            return Ok(Answer::goal(depth, Vec::new()));
        }
        let trail = expander.trail((goal, depth), |depth, child| {
            let (mut layer, mut parent) = (self.directory.read(Name::Layer(depth))?, None);
            while parent.is_none() && layer.read(self.frontier.capacity(), &mut self.frontier)? {
                self.job.watch.check()?;
                parent = expander.parent_among(&self.frontier, child)?;
            }
            Ok(parent)
        })?;
        Ok(Answer::goal(
            depth,
            trail
                .into_iter()
                .map(|code| expander.space.unpack(code))
                .collect(),
        ))
    }
}
