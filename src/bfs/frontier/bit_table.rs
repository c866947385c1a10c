//! A frontier with no queue, after Korf, "Minimizing disk I/O in two-bit breadth-first search"
//! (2008). Three bitsets take the place of his two-bit cells, so that successors touch only one bit
//! a rank at random.

use std::sync::atomic::AtomicU64;

use super::depths::Depths;
use super::planes::{BLOCK_RANKS, Planes, ranks_in};
use super::sweep::{Portion, Round};
use crate::bfs::engine::{Answer, Engine, Keep};
use crate::bfs::search::{End, Frontier, Layers, Status, search};
use crate::error::Error;
use crate::limits::Deadline;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::monitor::Monitor;
use crate::search::rules::{Rules, spot_check};
use crate::search::threads::Workers;
use crate::space::Ranked;
use crate::stats::Stats;
use crate::store::batch::ENOUGH_CANDIDATES;
use crate::store::bitset::Bitset;
use crate::store::hashing::{checked_rank, scatter};
use crate::store::{Batch, MemoryBudget};

/// Progress is reported after this many blocks for each thread.
const ROUND_BLOCKS: usize = 256;
/// Each thread gets several portions, since some are done sooner than others.
const PORTIONS_A_THREAD: usize = 8;

/// States are held as three bits a rank, after [`bit_table`](crate::Bfs::bit_table).
#[derive(Debug, Default)]
pub struct BitTable {
    scan: Option<BitScan>,
    layers: Layers,
}

/// A search on a bit table, from one call of its question to the next.
#[derive(Debug)]
struct BitScan {
    planes: Planes,
    depths: Option<Depths>,
    /// The blocks that have work in this layer, and how many of them are done.
    blocks: Vec<u64>,
    done: usize,
    /// While a complete layer is being closed, its size so far.
    closed: Option<u64>,
    /// Looking backwards, how many blocks have had their unseen states put in `todo`.
    reversed: usize,
    /// How many of the starts have been entered, and whether that is all of them.
    seeded: usize,
    is_seeded: bool,
    is_backwards: bool,
    is_narrow: bool,
    found: u64,
    /// The states of the round that has found a goal. They count against no limit.
    found_with_goal: Option<u64>,
}

impl<S: Ranked, X: Workers<S, G>, G: Goal<S>, P: FnMut(&Stats)> Engine<S, X, G, P> for BitTable {
    fn search(
        &mut self,
        rules: &Rules<S>,
        threads: &X,
        keep: Keep,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error> {
        let scan = match self.scan.take().filter(|_| !job.fresh) {
            Some(paused) => paused,
            None => {
                self.layers = Layers::new(keep.sizes);
                BitScan::new(job.space.rank_count(), keep, job.monitor.memory)?
            }
        };
        let scan = self.scan.insert(scan);
        rules.check_repeat(job.space, job.starts, job.monitor)?;
        let mut frontier = BitFrontier {
            scan,
            rules,
            threads,
            space: job.space,
            goal: job.goal,
            starts: job.starts,
        };
        let end = search(&mut frontier, &mut self.layers, job.within, job.monitor);
        // States are counted in bulk, so there may be more than the limit.
        job.monitor.stats.found = scan.found + scan.found_with_goal.unwrap_or(0);
        let answer = match end? {
            End::Goal => Answer::goal(self.layers.count(), Vec::new()),
            _ if keep.table => return Ok(Answer::no_goal(Vec::new())),
            _ => Answer::no_goal(self.layers.take_sizes()),
        };
        self.scan = None;
        Ok(answer)
    }
}

impl BitTable {
    /// Each rank's depth modulo 3 and the number of layers, after a search that kept a table.
    pub(crate) fn take_residues(&mut self) -> (Bitset, usize) {
        let residues = self.scan.take().map(|scan| scan.planes.into_residues());
        (residues.unwrap_or_default(), self.layers.count())
    }

    pub(crate) fn layer_count(&self) -> usize {
        self.layers.count()
    }

    /// For each rank `shrink(depth)`, or the largest byte, after a search that kept whole depths.
    pub(crate) fn take_depths(&mut self, shrink: impl Fn(usize) -> u8) -> Vec<u8> {
        let bytes = self.scan.take().and_then(|BitScan { planes, depths, .. }| {
            let words = 0..planes.closed.word_count();
            let ranks = words.flat_map(|at| ranks_in(at, planes.closed.word(at)));
            Some(depths?.into_bytes(ranks, shrink))
        });
        bytes.unwrap_or_default()
    }
}

impl BitScan {
    fn new(rank_count: u64, keep: Keep, memory: &MemoryBudget) -> Result<Self, Error> {
        memory.release_all();
        let planes = Planes::new(rank_count, keep.table && !keep.whole_depths, memory)?;
        let depths = keep.whole_depths.then(|| Depths::new(rank_count, memory));
        let mut blocks = Vec::new();
        memory.renew(&mut blocks, planes.block_count())?;
        Ok(Self {
            planes,
            depths: depths.transpose()?,
            blocks,
            done: 0,
            closed: None,
            reversed: 0,
            seeded: 0,
            is_seeded: false,
            is_backwards: false,
            is_narrow: true,
            found: 0,
            found_with_goal: None,
        })
    }

    fn is_swept(&self) -> bool {
        self.is_seeded && self.done == self.blocks.len()
    }

    fn count(&mut self, found: u64, has_goal: bool) {
        if has_goal {
            self.found_with_goal = Some(found);
        } else {
            self.found += found;
        }
    }
}

struct BitFrontier<'a, S: Ranked, X, G> {
    scan: &'a mut BitScan,
    rules: &'a Rules<S>,
    threads: &'a X,
    space: &'a S,
    goal: &'a G,
    starts: &'a [S::State],
}

impl<S: Ranked, X: Workers<S, G>, G: Goal<S>> Frontier for BitFrontier<'_, S, X, G> {
    fn found(&self) -> u64 {
        self.scan.found
    }

    fn status(&self) -> Status {
        if self.scan.found_with_goal.is_some() {
            Status::HasGoal
        } else if self.scan.closed.is_some() || self.scan.is_swept() {
            Status::Complete
        } else {
            Status::Growing
        }
    }

    fn advance(&mut self, _: &mut usize, monitor: &mut Monitor<'_>) -> Result<(), Error> {
        if self.scan.is_seeded {
            self.sweep_round(monitor)
        } else {
            self.seed()
        }
    }

    fn close_layer(&mut self, depth: usize, monitor: &mut Monitor<'_>) -> Result<u64, Error> {
        // This comes first, since it may meet the memory limit, and be tried again.
        if let Some(depths) = &mut self.scan.depths {
            depths.make_room_for(depth, monitor.memory)?;
        }
        let size = self.close(depth, monitor.deadline)?;
        if size > 0 {
            self.spot_check(depth, monitor)?;
            self.choose_direction(size);
        }
        Ok(size)
    }
}

impl<S: Ranked, X: Workers<S, G>, G: Goal<S>> BitFrontier<'_, S, X, G> {
    fn seed(&mut self) -> Result<(), Error> {
        let planes = &self.scan.planes;
        let mut found = 0;
        let mut has_goal = false;
        let end = self.starts.len().min(self.scan.seeded + ENOUGH_CANDIDATES);
        for start in &self.starts[self.scan.seeded..end] {
            let start = self.rules.kept_for(self.space, start);
            let rank = checked_rank(self.space, &start, planes.rank_count)?;
            found += u64::from(planes.reach(rank, true));
            has_goal |= self.goal.is_reached(self.space, &start);
        }
        self.scan.count(found, has_goal);
        self.scan.seeded = end;
        self.scan.is_seeded = end == self.starts.len();
        Ok(())
    }

    fn sweep_round(&mut self, monitor: &mut Monitor<'_>) -> Result<(), Error> {
        let scan = &mut *self.scan;
        // Threads cannot share the last expansions that a limit allows, so those go to one.
        let blocks = (scan.blocks.len() - scan.done).min(ROUND_BLOCKS * self.threads.count());
        let may_run_out = monitor.expansions_left < blocks as u64 * BLOCK_RANKS;
        let threads = if scan.is_narrow || may_run_out {
            1
        } else {
            self.threads.count()
        };
        let end = scan.blocks.len().min(scan.done + ROUND_BLOCKS * threads);
        while scan.is_backwards && scan.reversed < end {
            scan.planes.reverse_direction(scan.blocks[scan.reversed]);
            scan.reversed += 1;
        }
        let count = if threads == 1 {
            1
        } else {
            threads * PORTIONS_A_THREAD
        };
        let mut portions = Portion::split(&scan.blocks[scan.done..end], count);
        let reversed = self.rules.reversed().filter(|_| scan.is_backwards);
        let round = Round {
            planes: &scan.planes,
            rules: reversed.unwrap_or(*self.rules),
            is_backwards: scan.is_backwards,
            is_alone: portions.len() == 1,
            budget: monitor.budget(),
            allowance: (monitor.most_states < u64::MAX).then(|| monitor.states_left()),
            found: AtomicU64::new(0),
            check_interval: monitor.check_interval().into(),
            expansions_left: monitor.expansions_left,
            most_expansions: monitor.most_expansions,
        };
        let shared = (self.space, self.goal);
        self.threads
            .run(shared, &mut portions, |space, goal, portion| {
                round.sweep(space, goal, portion);
                Ok(())
            })?;

        monitor.count_expanded(portions.iter().map(|portion| portion.expanded).sum());
        let found: u64 = portions.iter().map(|portion| portion.found).sum();
        let finished = portions.iter().take_while(|portion| portion.is_finished);
        let done: usize = finished.map(|portion| portion.blocks.len()).sum();
        let outcome = first_outcome(portions);
        let has_goal = matches!(outcome, Ok(true));
        // Threads that look ahead leave their goal unclaimed, so they have not counted it.
        let is_uncounted = has_goal && !round.is_alone && !round.is_backwards;
        self.scan.done += done;
        self.scan.count(found + u64::from(is_uncounted), has_goal);
        outcome.map(drop)
    }

    /// Makes the newly reached states those to expand, and counts them.
    fn close(&mut self, depth: usize, deadline: &Deadline<'_>) -> Result<u64, Error> {
        let scan = &mut *self.scan;
        let planes = &scan.planes;
        if scan.closed.is_none() {
            planes.list_touched(&mut scan.blocks);
            scan.done = 0;
        }
        let size = scan.closed.get_or_insert(0);
        let is_few = scan.blocks.len() < ROUND_BLOCKS;
        let count = if is_few { 1 } else { self.threads.count() };
        // A round costs a transfer to the threads, so with no clock to look at there is just one.
        let round_length = if deadline.is_set() {
            ROUND_BLOCKS * count
        } else {
            scan.blocks.len().max(1)
        };
        for blocks in scan.blocks[scan.done..].chunks(round_length) {
            let mut portions = Portion::split(blocks, count);
            let shared = (self.space, self.goal);
            self.threads.run(shared, &mut portions, |_, _, portion| {
                let blocks = portion.blocks.iter();
                portion.found = blocks.map(|&block| planes.close(block, depth)).sum();
                Ok(())
            })?;
            *size += portions.iter().map(|portion| portion.found).sum::<u64>();
            if let Some(depths) = &mut scan.depths {
                planes
                    .to_expand(blocks)
                    .for_each(|rank| depths.set(rank, depth));
            }
            scan.done += blocks.len();
            if scan.done < scan.blocks.len() {
                deadline.check()?;
            }
        }
        scan.done = 0;
        Ok(scan.closed.take().unwrap_or(0))
    }

    fn spot_check(&self, depth: usize, monitor: &mut Monitor<'_>) -> Result<(), Error> {
        if !self.rules.undirected {
            return Ok(());
        }
        let BitScan { planes, blocks, .. } = &*self.scan;
        let words = planes.words(blocks[depth % blocks.len()]);
        let ranks = || {
            words
                .clone()
                .flat_map(|at| ranks_in(at, planes.todo.word(at)))
        };
        let sample = ranks().nth(scatter(&depth, ranks().count()));
        let unrank = |&rank: &u64| self.space.unrank(rank);
        let memory = monitor.memory;
        let mut batch = Batch::default();
        spot_check(
            depth,
            sample.as_slice(),
            unrank,
            &mut batch,
            &mut monitor.expansions_left,
            |states, batch| (self.rules.expand)(self.space, states, batch, memory),
        )?;
        memory.release(batch.bytes());
        Ok(())
    }

    /// Looks backwards from the unseen states once they are fewer than the layer's. That scans the
    /// whole table, which only a wide layer pays for.
    fn choose_direction(&mut self, size: u64) {
        let scan = &mut *self.scan;
        let may_reverse = self.rules.reversed().is_some()
            && self.rules.canonical.is_none()
            && self.space.every_rank_is_a_state();
        let unseen = scan.planes.rank_count - scan.found;
        let is_wide = size >= scan.planes.todo.word_count() as u64;
        scan.is_narrow = size < BLOCK_RANKS;
        scan.is_backwards = may_reverse && unseen < size && is_wide;
        if scan.is_backwards {
            scan.reversed = 0;
            scan.blocks.clear();
            scan.blocks.extend(0..scan.planes.block_count() as u64);
        }
    }
}

/// Whether there is a goal. The first portion that has not finished decides, as on one thread. What
/// the later ones have met, they will meet again if the search gets that far.
fn first_outcome(portions: Vec<Portion<'_>>) -> Result<bool, Error> {
    match portions.into_iter().find(|portion| !portion.is_finished) {
        Some(portion) if portion.has_goal => Ok(true),
        Some(portion) => portion.error.map_or(Ok(false), Err),
        None => Ok(false),
    }
}
