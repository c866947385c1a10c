//! The loop of IDA*: one dive after another, each under the least bound that gets further.

use std::hash::Hash;

use super::dive::{Dive, Findings, Terrain, lower_to};
use super::pruning::MoveRule;
use super::trail::Trail;
use crate::error::{Error, Postponed};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::monitor::{MonitorWith, state_limit};
use crate::search::samples::Samples;
use crate::space::{Cost, Sum, Weighted, by_cost, overflow};
use crate::stats::Stats;
use crate::store::MemoryBudget;
use crate::weighted::bound::Bound;

pub type Solution<'a, T, C> = Option<(Trail<'a, T, C>, C)>;

#[derive(Debug)]
pub struct Deepening<T, C: Cost> {
    /// One thread needs only the first. Threads split the work under a bound among many.
    pub(super) dives: Vec<Dive<T, C>>,
    /// The dives that have work, the one whose turn is next at the end.
    pub(super) unfinished: Vec<usize>,
    pub(super) bound: Sum<C>,
    /// It belongs to the query, and so outlasts a search.
    pub(super) within: Bound<C>,
    pub(super) findings: Findings<C>,
    /// How the search ends, unless an unfinished dive ends it sooner.
    pub(super) ending: Option<Ending<C>>,
    /// How many of the found states are starts, which each iteration counts again.
    starts_found: u64,
    /// The heuristic's values when the search last stopped.
    samples: Samples<C>,
}

#[derive(Debug)]
pub(super) enum Ending<C> {
    Goal {
        dive: usize,
        depth: usize,
        cost: C,
    },
    #[cfg_attr(not(feature = "rayon"), expect(dead_code))]
    Failed(Postponed),
}

impl<T, C: Cost> Default for Deepening<T, C> {
    fn default() -> Self {
        Self {
            dives: Vec::new(),
            unfinished: Vec::new(),
            bound: Sum::zero(),
            within: Bound::default(),
            findings: Findings::default(),
            ending: None,
            starts_found: 0,
            samples: Samples::default(),
        }
    }
}

impl<T: Clone + Eq + Hash, C: Cost> Deepening<T, C> {
    /// Starts the search over, unless the job resumes it with the same heuristic.
    pub fn begin<S: Weighted<State = T>, G, P>(
        &mut self,
        heuristic: &mut dyn FnMut(&T) -> C,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        if !job.fresh && self.samples.differ(self.sampled(), heuristic) {
            job.start_over(self.has_edges());
        }
        if job.fresh {
            self.restart(job.monitor.memory)?;
        }
        Ok(())
    }

    /// Samples the heuristic for the next `begin`, if `error` lets the search resume.
    pub fn note_stop(&mut self, error: &Error, heuristic: &mut dyn FnMut(&T) -> C) {
        if error.is_limit() {
            self.samples = Samples::of(self.sampled(), heuristic);
        }
    }

    fn sampled(&self) -> impl Iterator<Item = &T> + Clone {
        self.dives[0].sampled()
    }

    fn has_edges(&self) -> bool {
        self.findings.found > self.starts_found
    }

    fn restart(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        self.dives.resize_with(1, Dive::default);
        self.dives[0].restart(memory);
        self.unfinished.clear();
        self.bound = Sum::zero();
        self.findings = Findings::default();
        self.findings.next_bound = Some(Sum::zero());
        self.ending = None;
        self.starts_found = 0;
        self.within.check()
    }

    /// Searches until it has ended, which it says, or until `wants_pause`. `work` does a stretch of
    /// the unfinished dives.
    #[inline]
    pub(super) fn search<
        S: Weighted<State = T, Cost = C>,
        G: Goal<S>,
        P: FnMut(&Stats),
        F: FnMut(&T) -> C,
    >(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        heuristic: &mut F,
        mut work: impl FnMut(
            &mut Self,
            &Terrain<'_, S, G>,
            &mut F,
            &MonitorWith<'_, P>,
        ) -> Result<(), Error>,
        wants_pause: impl Fn(&Stats) -> bool,
    ) -> Result<bool, Error> {
        while !wants_pause(job.monitor.stats) {
            job.monitor.check()?;
            if job.monitor.stats.found > job.monitor.most_states {
                return Err(state_limit(job.monitor.most_states));
            }
            // An iteration has found no goal, which proves something only if its moves were all there.
            if self.unfinished.is_empty() && self.has_edges() {
                job.monitor.repeat.request();
            }
            job.check_repeat()?;
            let is_spent = job.monitor.expansions_left == 0;
            let mut terrain = Terrain {
                space: job.space,
                goal: job.goal,
                bound: self.bound,
                within: self.within,
                memory: job.monitor.memory,
                spent_limit: is_spent.then_some(job.monitor.most_expansions),
            };
            let outcome = if !self.unfinished.is_empty() {
                work(self, &terrain, heuristic, job.monitor)
            } else if let (None, Some(bound)) = (&self.ending, self.findings.next_bound) {
                terrain.bound = bound;
                self.deepen(job.starts, &terrain, &mut *heuristic)
            } else {
                return Ok(true);
            };
            job.monitor.stats.found = self.findings.found;
            job.monitor
                .count_expanded(self.findings.expanded - job.monitor.stats.expanded);
            outcome?;
            if self.ending.is_some() && self.unfinished.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn deepen<S: Weighted<State = T, Cost = C>, G>(
        &mut self,
        starts: &[T],
        terrain: &Terrain<'_, S, G>,
        heuristic: impl FnMut(&T) -> C,
    ) -> Result<(), Error> {
        self.dives[0].offer_starts(starts, terrain, heuristic)?;
        self.bound = terrain.bound;
        self.findings.next_bound = None;
        self.starts_found += starts.len() as u64;
        self.collect(0);
        self.unfinished.push(0);
        Ok(())
    }

    /// Takes the dive whose turn it is a little further.
    #[inline]
    pub(super) fn dive_alone<S: Weighted<State = T, Cost = C>, G: Goal<S>, P>(
        &mut self,
        terrain: &Terrain<'_, S, G>,
        rule: impl MoveRule<S>,
        heuristic: impl FnMut(&T) -> C,
        monitor: &MonitorWith<'_, P>,
    ) -> Result<(), Error> {
        let dive = self.unfinished[self.unfinished.len() - 1];
        let most_found = monitor.states_left();
        // With no expansion left, one step may still come to the goal.
        let steps = monitor.expansions_left.clamp(1, monitor.stride().into());
        let goal = self.dives[dive].run(steps, most_found, terrain, rule, heuristic);
        self.collect(dive);
        if let Some((depth, cost)) = goal? {
            self.ending = Some(Ending::Goal { dive, depth, cost });
            self.unfinished.clear();
        } else if self.dives[dive].is_finished() {
            self.unfinished.pop();
        }
        Ok(())
    }

    /// Moves what a dive has learnt to the whole search.
    pub(super) fn collect(&mut self, dive: usize) {
        let findings = std::mem::take(&mut self.dives[dive].findings);
        self.findings.found += findings.found;
        self.findings.expanded += findings.expanded;
        self.findings.overflow = self.findings.overflow.or(findings.overflow);
        if let Some(priority) = findings.next_bound {
            lower_to(&mut self.findings.next_bound, priority);
        }
    }

    /// The cheapest path and its cost, once the search has ended.
    pub fn answer(&mut self) -> Result<Solution<'_, T, C>, Error> {
        match (self.ending.take(), self.findings.overflow) {
            (Some(Ending::Goal { dive, depth, cost }), _) => {
                Ok(Some((self.dives[dive].trail(depth), cost)))
            }
            (Some(Ending::Failed(mut failure)), _) => failure.raise().map(|()| None),
            (None, Some((total, step))) if self.within.most().is_none() => {
                Err(overflow(total, step))
            }
            (None, _) => Ok(None),
        }
    }

    /// The bound, and the path to the least estimate so far.
    pub fn lead(&self) -> Option<(C, Trail<'_, T, C>)> {
        let leads = self.dives.iter().filter_map(Dive::lead);
        let (_, path) = leads.min_by(|a, b| by_cost(&a.0, &b.0))?;
        Some((self.bound.value, path))
    }
}
