//! The loop of IDA*: each iteration raises the threshold to the least f that exceeded the last.

use std::hash::Hash;

use super::path_view::PathView;
use super::pruning::MoveRule;
use super::task::{DfsTask, Findings, Iteration, lower_to};
use crate::error::{Error, Postponed};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::monitor::{MonitorWith, state_limit};
use crate::search::samples::Samples;
use crate::space::{Cost, Sum, Weighted, by_cost, overflow};
use crate::stats::Stats;
use crate::store::MemoryBudget;
use crate::weighted::bound::Bound;

pub type Solution<'a, T, C> = Option<(PathView<'a, T, C>, C)>;

#[derive(Debug)]
pub struct Deepening<T, C: Cost> {
    /// One thread needs only the first. Threads split the work under a threshold among many.
    pub(super) tasks: Vec<DfsTask<T, C>>,
    /// The tasks that have work, the next one last.
    pub(super) unfinished: Vec<usize>,
    pub(super) threshold: Sum<C>,
    /// It belongs to the query, and so outlasts a search.
    pub(super) within: Bound<C>,
    pub(super) findings: Findings<C>,
    /// How the search ends, unless an unfinished task ends it sooner.
    pub(super) ending: Option<Ending<C>>,
    /// How many of the found states are starts, which each iteration counts again.
    starts_found: u64,
    /// The heuristic's values when the search last stopped.
    samples: Samples<C>,
}

#[derive(Debug)]
pub(super) enum Ending<C> {
    Goal {
        task: usize,
        depth: usize,
        cost: C,
    },
    #[cfg_attr(not(feature = "rayon"), expect(dead_code))]
    Failed(Postponed),
}

impl<T, C: Cost> Default for Deepening<T, C> {
    fn default() -> Self {
        Self {
            tasks: Vec::new(),
            unfinished: Vec::new(),
            threshold: Sum::zero(),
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
        self.tasks[0].sampled()
    }

    fn has_edges(&self) -> bool {
        self.findings.found > self.starts_found
    }

    fn restart(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        self.tasks.resize_with(1, DfsTask::default);
        self.tasks[0].restart(memory);
        self.unfinished.clear();
        self.threshold = Sum::zero();
        self.findings = Findings::default();
        self.findings.next_threshold = Some(Sum::zero());
        self.ending = None;
        self.starts_found = 0;
        self.within.check()
    }

    /// Searches until it has ended, which it says, or until `wants_pause`. `work` does a stretch of
    /// the unfinished tasks.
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
            &Iteration<'_, S, G>,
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
            let mut iteration = Iteration {
                space: job.space,
                goal: job.goal,
                threshold: self.threshold,
                within: self.within,
                memory: job.monitor.memory,
                spent_limit: is_spent.then_some(job.monitor.most_expansions),
            };
            let outcome = if !self.unfinished.is_empty() {
                work(self, &iteration, heuristic, job.monitor)
            } else if let (None, Some(threshold)) = (&self.ending, self.findings.next_threshold) {
                iteration.threshold = threshold;
                self.deepen(job.starts, &iteration, &mut *heuristic)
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
        iteration: &Iteration<'_, S, G>,
        heuristic: impl FnMut(&T) -> C,
    ) -> Result<(), Error> {
        self.tasks[0].push_starts(starts, iteration, heuristic)?;
        self.threshold = iteration.threshold;
        self.findings.next_threshold = None;
        self.starts_found += starts.len() as u64;
        self.collect(0);
        self.unfinished.push(0);
        Ok(())
    }

    /// Runs the next task for one short step.
    #[inline]
    pub(super) fn run_next_task<S: Weighted<State = T, Cost = C>, G: Goal<S>, P>(
        &mut self,
        iteration: &Iteration<'_, S, G>,
        rule: impl MoveRule<S>,
        heuristic: impl FnMut(&T) -> C,
        monitor: &MonitorWith<'_, P>,
    ) -> Result<(), Error> {
        let task = self.unfinished[self.unfinished.len() - 1];
        let most_found = monitor.states_left();
        // With no expansion left, one step may still come to the goal.
        let steps = monitor
            .expansions_left
            .clamp(1, monitor.check_interval().into());
        let goal = self.tasks[task].run(steps, most_found, iteration, rule, heuristic);
        self.collect(task);
        if let Some((depth, cost)) = goal? {
            self.ending = Some(Ending::Goal { task, depth, cost });
            self.unfinished.clear();
        } else if self.tasks[task].is_finished() {
            self.unfinished.pop();
        }
        Ok(())
    }

    /// Moves what a task has learnt to the whole search.
    pub(super) fn collect(&mut self, task: usize) {
        let findings = std::mem::take(&mut self.tasks[task].findings);
        self.findings.found += findings.found;
        self.findings.expanded += findings.expanded;
        self.findings.overflow = self.findings.overflow.or(findings.overflow);
        if let Some(f) = findings.next_threshold {
            lower_to(&mut self.findings.next_threshold, f);
        }
    }

    /// The cheapest path and its cost, once the search has ended.
    pub fn answer(&mut self) -> Result<Solution<'_, T, C>, Error> {
        match (self.ending.take(), self.findings.overflow) {
            (Some(Ending::Goal { task, depth, cost }), _) => {
                Ok(Some((self.tasks[task].path_view(depth), cost)))
            }
            (Some(Ending::Failed(mut failure)), _) => failure.raise().map(|()| None),
            (None, Some((total, step))) if self.within.most().is_none() => {
                Err(overflow(total, step))
            }
            (None, _) => Ok(None),
        }
    }

    /// The threshold, and the path to the least h so far.
    pub fn lead(&self) -> Option<(C, PathView<'_, T, C>)> {
        let leads = self.tasks.iter().filter_map(DfsTask::lead);
        let (_, path) = leads.min_by(|a, b| by_cost(&a.0, &b.0))?;
        Some((self.threshold.value, path))
    }
}
