//! Breadth-first search with no queue, after Korf, "Minimizing disk I/O in two-bit breadth-first
//! search" (2008). Three bitsets take the place of his two-bit cells, so that successors touch only
//! one bit a rank at random.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxBuildHasher;

use super::engine::{Answer, Engine};
use super::rules::Rules;
use super::threads::Workers;
use crate::bits::ones;
use crate::goal::Goal;
use crate::query::{Job, Question};
use crate::store::batch::checked_rank;
use crate::store::bitset::Bitset;
use crate::store::meter::bytes;
use crate::store::{Batch, Meter, hash_key, scale};
use crate::watch::Alarm;
use crate::{Error, Ranked, Stats};

/// A layer visits only the blocks in which it has states.
const BLOCK_WORDS: usize = 64;
const BLOCK_RANKS: u64 = 64 * BLOCK_WORDS as u64;
/// Progress is reported and states are counted after this many blocks for each thread.
const ROUND_BLOCKS: usize = 256;

/// States are held as three bits a rank, after [`bit_table`](crate::Bfs::bit_table).
#[derive(Debug, Default)]
pub struct BitTable {
    pub(super) scan: Option<Scan>,
}

#[derive(Debug)]
pub(super) struct Scan {
    pub planes: Planes,
    pub sizes: Vec<u64>,
    /// The blocks that have work in this layer, and how many of them are done.
    blocks: Vec<u64>,
    done: usize,
}

/// What threads share.
#[derive(Debug)]
pub(super) struct Planes {
    rank_count: u64,
    reached: Bitset,
    /// The states of the finished layers.
    settled: Bitset,
    /// The deepest finished layer or, when looking backwards, the states not yet reached.
    todo: Bitset,
    backwards: bool,
    /// The blocks with newly reached states, as a set and as a list.
    touched: Bitset,
    touched_list: Vec<AtomicU64>,
    touched_count: AtomicUsize,
    /// For a distance table, two bits a rank: 0 if unreached, and else 1 + depth mod 3.
    pub residues: Bitset,
}

/// One thread's stretch of blocks, and what it found there.
#[derive(Default)]
struct Share<'b> {
    blocks: &'b [u64],
    found: u64,
    expanded: u64,
    goal: bool,
}

fn shares(blocks: &[u64], count: usize) -> Vec<Share<'_>> {
    let chunks = blocks.chunks(blocks.len().div_ceil(count).max(1));
    chunks
        .map(|blocks| Share {
            blocks,
            ..Share::default()
        })
        .collect()
}

impl<S: Ranked, X: Workers<S, G>, G: Goal<S>, P: FnMut(&Stats)> Engine<S, X, G, P> for BitTable {
    fn search(
        &mut self,
        rules: &Rules<S>,
        threads: &X,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error> {
        let (shared @ (space, _), meter, alarm) =
            ((job.space, job.goal), job.watch.meter, job.watch.alarm);
        let paused = self.scan.take().filter(|_| !job.fresh);
        let mut reached_goal = false;
        let scan = self.scan.insert(match paused {
            Some(scan) => scan,
            None => Scan::seeded(rules, job, &mut reached_goal)?,
        });
        let reversed = rules
            .reversed()
            .filter(|_| space.every_rank_is_a_state() && rules.canonical.is_none());
        let answer = loop {
            if reached_goal {
                break Answer::goal(scan.sizes.len(), Vec::new());
            }
            job.watch.check_states()?;
            if scan.sizes.len() > job.within {
                break Answer::no_goal(std::mem::take(&mut scan.sizes));
            }
            job.watch.check()?;
            let narrow = scan.sizes.last().is_none_or(|&width| width < BLOCK_RANKS);
            let share_count = if narrow { 1 } else { threads.count() * 8 };
            if scan.done == scan.blocks.len() {
                if !scan.settle(rules, threads, job, reversed.is_some())? {
                    break Answer::no_goal(std::mem::take(&mut scan.sizes));
                }
                continue;
            }

            let round = if job.watch.most_states == u64::MAX {
                ROUND_BLOCKS
            } else {
                1
            };
            let end = scan.blocks.len().min(scan.done + round * threads.count());
            let mut shares = shares(&scan.blocks[scan.done..end], share_count);
            let rules = reversed.filter(|_| scan.planes.backwards).unwrap_or(*rules);
            let (planes, alone) = (&scan.planes, shares.len() == 1 || threads.count() == 1);
            let outcome = threads.run(shared, &mut shares, |space, goal, share| {
                let mut sweep = Sweep {
                    planes,
                    rules,
                    space,
                    goal,
                    alone,
                    meter,
                    batch: Batch::default(),
                };
                let mut states = Vec::new();
                let outcome = sweep.run(share, &mut states, alarm);
                meter.give_back(sweep.batch.bytes() + bytes(&states));
                outcome
            });
            for share in shares {
                job.watch.stats.found += share.found;
                job.watch.stats.expanded += share.expanded;
                reached_goal |= share.goal;
            }
            if !reached_goal {
                outcome?;
            }
            scan.done = end;
        };
        if job.question != Question::Table {
            self.scan = None;
        }
        Ok(answer)
    }
}

impl Scan {
    fn seeded<S: Ranked, G: Goal<S>, P: FnMut(&Stats)>(
        rules: &Rules<S>,
        job: &mut Job<'_, '_, S, G, P>,
        reached_goal: &mut bool,
    ) -> Result<Self, Error> {
        let (space, meter, rank_count) = (job.space, job.watch.meter, job.space.rank_count());
        meter.give_back_all();
        let plane = || Bitset::new(rank_count, meter).inspect(Bitset::prefer_huge_pages);
        let block_count = rank_count.div_ceil(BLOCK_RANKS);
        let planes = Planes {
            rank_count,
            reached: plane()?,
            settled: plane()?,
            todo: plane()?,
            backwards: false,
            touched: Bitset::new(block_count, meter)?,
            touched_list: meter.zeroed(block_count)?,
            touched_count: AtomicUsize::new(0),
            residues: Bitset::new(
                if job.question == Question::Table {
                    2 * rank_count
                } else {
                    0
                },
                meter,
            )?,
        };
        let (mut blocks, mut batch) = (Vec::new(), Batch::default());
        meter.renew(&mut blocks, block_count as usize)?;
        batch.load(
            job.starts
                .iter()
                .map(|start| rules.kept_for(space, start).into_owned()),
            meter,
        )?;
        batch.rank_keys(space, rank_count)?;
        job.watch.stats.found = batch
            .keys
            .iter()
            .filter(|&&rank| planes.reach(rank, true))
            .count() as u64;
        *reached_goal = batch
            .states()
            .any(|start| job.goal.is_reached(space, start));
        meter.give_back(batch.bytes());
        Ok(Self {
            planes,
            sizes: Vec::new(),
            blocks,
            done: 0,
        })
    }

    /// Makes the newly reached states the next layer, unless there are none.
    fn settle<S: Ranked, X: Workers<S, G>, G, P: FnMut(&Stats)>(
        &mut self,
        rules: &Rules<S>,
        threads: &X,
        job: &mut Job<'_, '_, S, G, P>,
        may_turn: bool,
    ) -> Result<bool, Error> {
        let (space, meter, depth) = (job.space, job.watch.meter, self.sizes.len());
        meter.reserve(&mut self.sizes, 1)?;
        let touched = std::mem::take(self.planes.touched_count.get_mut());
        self.blocks.clear();
        self.blocks.extend(
            self.planes.touched_list[..touched]
                .iter()
                .map(|block| block.load(Relaxed)),
        );
        self.blocks.sort_unstable();
        self.done = 0;
        if touched == 0 {
            return Ok(false);
        }
        let planes = &self.planes;
        let mut shares = shares(
            &self.blocks,
            if touched < ROUND_BLOCKS {
                1
            } else {
                threads.count()
            },
        );
        threads.run((space, job.goal), &mut shares, |_, _, share| {
            share.found = share
                .blocks
                .iter()
                .map(|&block| planes.settle(block, depth))
                .sum();
            Ok(())
        })?;
        let width = shares.iter().map(|share| share.found).sum();
        self.sizes.push(width);
        job.watch.finish_layer(depth);

        if rules.undirected {
            let block = self.blocks[depth % touched];
            let ranks = || {
                planes
                    .words(block)
                    .flat_map(|at| ranks_in(at, planes.todo.word(at)))
            };
            let sample = ranks().nth(scale(hash_key(&FxBuildHasher, &depth), ranks().count()));
            let mut batch = Batch::default();
            rules.spot_check(
                space,
                depth,
                sample.as_slice(),
                |&rank| space.unrank(rank),
                &mut batch,
                meter,
            )?;
            meter.give_back(batch.bytes());
        }

        // Looking backwards scans the whole table, which only a wide layer pays for.
        let (unseen, words) = (
            planes.rank_count - job.watch.stats.found,
            planes.todo.word_count(),
        );
        self.planes.backwards = may_turn && unseen < width && width >= words as u64;
        if self.planes.backwards {
            let Planes {
                todo,
                reached,
                rank_count,
                ..
            } = &self.planes;
            (0..words).for_each(|at| todo.set_word(at, !reached.word(at)));
            todo.set_word(
                words - 1,
                todo.word(words - 1) & u64::MAX >> (rank_count.wrapping_neg() % 64),
            );
            self.blocks.clear();
            self.blocks.extend(0..rank_count.div_ceil(BLOCK_RANKS));
        }
        Ok(true)
    }
}

fn ranks_in(at: usize, word: u64) -> impl Iterator<Item = u64> {
    ones(word).map(move |bit| at as u64 * 64 + u64::from(bit))
}

impl Planes {
    fn words(&self, block: u64) -> Range<usize> {
        let first = block as usize * BLOCK_WORDS;
        first..self.todo.word_count().min(first + BLOCK_WORDS)
    }

    /// Whether `rank` is new. `alone` says that no other thread is at work.
    #[inline]
    fn reach(&self, rank: u64, alone: bool) -> bool {
        let is_new = if alone {
            self.reached.insert(rank)
        } else {
            self.reached.insert_shared(rank)
        };
        let block = rank / BLOCK_RANKS;
        if !self.touched.contains(block) && self.touched.insert_shared(block) {
            self.touched_list[self.touched_count.fetch_add(1, Relaxed)].store(block, Relaxed);
        }
        is_new
    }

    /// Moves a block's newly reached states to `todo`, and counts them.
    fn settle(&self, block: u64, depth: usize) -> u64 {
        self.touched.set_word(block as usize / 64, 0);
        let mut count = 0;
        for at in self.words(block) {
            let new = self.reached.word(at) & !self.settled.word(at);
            self.settled.set_word(at, self.reached.word(at));
            self.todo.set_word(at, new);
            count += u64::from(new.count_ones());
            if self.residues.word_count() > 0 {
                ranks_in(at, new)
                    .for_each(|rank| self.residues.set_pair(rank, 1 + depth as u64 % 3));
            }
        }
        count
    }
}

/// One thread at work on a share.
struct Sweep<'a, S: Ranked, G> {
    planes: &'a Planes,
    rules: Rules<S>,
    space: &'a S,
    goal: &'a G,
    alone: bool,
    meter: &'a Meter,
    batch: Batch<S::State>,
}

impl<S: Ranked, G: Goal<S>> Sweep<'_, S, G> {
    /// Clears `todo` as it goes, so that a stopped share can simply be run again.
    fn run(
        &mut self,
        share: &mut Share<'_>,
        states: &mut Vec<S::State>,
        alarm: Alarm<'_>,
    ) -> Result<(), Error> {
        let planes = self.planes;
        let words = share.blocks.iter().flat_map(|&block| planes.words(block));
        let mut words = words.filter(|&at| planes.todo.word(at) != 0).peekable();
        let mut taken = Vec::new();
        while words.peek().is_some() && !share.goal {
            alarm.check()?;
            while let Some(at) = words.next_if(|_| states.len() < 32) {
                let word = planes.todo.word(at);
                self.meter.reserve(states, word.count_ones() as usize)?;
                states.extend(ranks_in(at, word).map(|rank| self.space.unrank(rank)));
                taken.push(at);
            }
            let mut queue = &states[..];
            while !queue.is_empty() {
                let expanded = (self.rules.expand)(self.space, queue, &mut self.batch, self.meter)?;
                if planes.backwards {
                    self.look_back(queue, share)?
                } else {
                    self.look_ahead(share)?
                }
                queue = &queue[expanded..];
            }
            share.expanded += states.len() as u64;
            states.clear();
            taken.drain(..).for_each(|at| planes.todo.set_word(at, 0));
        }
        Ok(())
    }

    fn look_ahead(&mut self, share: &mut Share<'_>) -> Result<(), Error> {
        let Self {
            planes,
            batch,
            alone,
            ..
        } = self;
        batch.rank_keys(self.space, planes.rank_count)?;
        planes.reached.select(batch, false);
        batch.narrow(|rank, _| planes.reach(rank, *alone));
        share.found += batch.kept.len() as u64;
        share.goal |= !G::NEVER
            && batch
                .kept_states()
                .any(|state| self.goal.is_reached(self.space, state));
        Ok(())
    }

    /// The batch holds the predecessors of `unseen`. One that is settled is enough.
    fn look_back(&mut self, unseen: &[S::State], share: &mut Share<'_>) -> Result<(), Error> {
        let (planes, space) = (self.planes, self.space);
        for predecessors in self
            .batch
            .candidates()
            .chunk_by(|a, b| a.parent == b.parent)
        {
            for predecessor in predecessors {
                if planes.settled.contains(checked_rank(
                    space,
                    &predecessor.state,
                    planes.rank_count,
                )?) {
                    let state = &unseen[predecessor.parent as usize];
                    share.found += u64::from(
                        planes.reach(checked_rank(space, state, planes.rank_count)?, true),
                    );
                    share.goal |= self.goal.is_reached(space, state);
                    break;
                }
            }
        }
        Ok(())
    }
}
