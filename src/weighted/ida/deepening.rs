//! The loop of IDA*: each iteration raises the threshold to the least f that exceeded the last.

use std::borrow::Cow;

use super::pruning::MoveRule;
use super::task::{DfsTask, Findings, Iteration};
use crate::error::{Error, Postponed};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::monitor::{MonitorWith, state_limit};
use crate::search::samples::Samples;
use crate::space::{Sum, Weighted, by_cost, overflow};
use crate::stats::Stats;
use crate::weighted::best_first::RouteOf;
use crate::weighted::bound::Bound;

/// The cheapest route and its cost, if there is one.
pub type CheapestRoute<'a, S> = Option<(&'a RouteOf<S>, <S as Weighted>::Cost)>;

pub struct Deepening<S: Weighted> {
    /// One thread needs only the first. Threads split the work under a threshold among many.
    pub tasks: Vec<DfsTask<S>>,
    /// The tasks that have work, the next one last.
    pub unfinished: Vec<usize>,
    /// It belongs to the query, and so outlasts a search.
    pub within: Bound<S::Cost>,
    /// How the search ends, unless an unfinished task ends it sooner.
    pub ending: Option<Ending<S::Cost>>,
    threshold: Sum<S::Cost>,
    /// Those of all tasks, apart from the counts, which go to the monitor.
    findings: Findings<S::Cost>,
    /// How many of the found states are starts, which each iteration counts again.
    starts_found: u64,
    /// The heuristic's values when the search last stopped.
    samples: Samples<S::Cost>,
}

pub enum Ending<C> {
    Goal {
        task: usize,
        depth: usize,
        cost: C,
    },
    #[cfg_attr(not(feature = "rayon"), expect(dead_code))]
    Failed(Postponed),
}

impl<S: Weighted> Deepening<S> {
    pub fn new() -> Self {
        Self {
            tasks: Vec::new(),
            unfinished: Vec::new(),
            within: Bound::default(),
            ending: None,
            threshold: Sum::zero(),
            findings: Findings::NONE,
            starts_found: 0,
            samples: Samples::default(),
        }
    }

    /// Has `run` take the search to its end. It starts over, unless the job resumes it with the same
    /// heuristic.
    pub fn search<R: MoveRule<S>, G, P, F: FnMut(&S::State) -> S::Cost>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        mut heuristic: F,
        run: impl FnOnce(&mut Self, &mut Job<'_, '_, S, G, P>, &mut F) -> Result<(), Error>,
    ) -> Result<CheapestRoute<'_, S>, Error> {
        if !job.fresh && self.samples.differ(self.tasks[0].sampled(), &mut heuristic) {
            job.start_over(self.has_edges(job.monitor.stats));
        }
        if job.fresh {
            self.tasks.resize_with(1, DfsTask::default);
            self.tasks[0].restart(job.monitor.memory);
            self.unfinished.clear();
            self.ending = None;
            self.threshold = Sum::zero();
            self.findings = Findings::NONE;
            self.findings.next_threshold = Some(Sum::zero());
            self.starts_found = 0;
            self.within.check()?;
        }
        let starts = match R::CANONICAL {
            Some(canonical) => job
                .starts
                .iter()
                .map(|start| canonical(job.space, start))
                .collect(),
            None => Cow::Borrowed(job.starts),
        };
        let outcome = run(self, &mut job.with_starts(&starts), &mut heuristic);
        if outcome.as_ref().is_err_and(Error::is_limit) {
            self.samples = Samples::of(self.tasks[0].sampled(), &mut heuristic);
        }
        outcome?;
        match (self.ending.take(), self.findings.overflow) {
            (Some(Ending::Goal { task, depth, cost }), _) => {
                let path = &mut self.tasks[task].path;
                path.truncate(depth + 1);
                Ok(Some((path, cost)))
            }
            (Some(Ending::Failed(mut failure)), _) => failure.raise().map(|()| None),
            (None, Some((total, step))) if self.within.is_none() => Err(overflow(total, step)),
            (None, _) => Ok(None),
        }
    }

    fn has_edges(&self, stats: &Stats) -> bool {
        stats.found > self.starts_found
    }

    /// Checks the limits before a stretch of work, and gives the iteration of the unfinished tasks. If
    /// there are none, it begins the next. `None` once the search has ended.
    #[inline]
    pub fn prepare_step<'j, G, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'j, '_, S, G, P>,
        mut heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<Option<Iteration<'j, S, G>>, Error> {
        while self.ending.is_none() || !self.unfinished.is_empty() {
            job.monitor.check()?;
            if job.monitor.stats.found > job.monitor.most_states {
                return Err(state_limit(job.monitor.most_states));
            }
            // An iteration has found no goal, which proves something only if its moves were all there.
            if self.unfinished.is_empty() && self.has_edges(job.monitor.stats) {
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
            if !self.unfinished.is_empty() {
                return Ok(Some(iteration));
            }
            let Some(threshold) = self.findings.next_threshold else {
                break;
            };
            iteration.threshold = threshold;
            self.tasks[0].push_starts(job.starts, &iteration, &mut heuristic)?;
            self.threshold = threshold;
            self.findings.next_threshold = None;
            self.starts_found += job.starts.len() as u64;
            self.collect(0, job.monitor);
            self.unfinished.push(0);
        }
        Ok(None)
    }

    /// Runs the next task for one short step.
    #[inline]
    pub fn run_next_task<G: Goal<S>, P>(
        &mut self,
        iteration: &Iteration<'_, S, G>,
        rule: impl MoveRule<S>,
        heuristic: impl FnMut(&S::State) -> S::Cost,
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<(), Error> {
        let task = self.unfinished[self.unfinished.len() - 1];
        let most_found = monitor.states_left();
        // With no expansion left, one step may still come to the goal.
        let steps = monitor
            .expansions_left
            .clamp(1, monitor.check_interval().into());
        let goal = self.tasks[task].run(steps, most_found, iteration, rule, heuristic);
        self.collect(task, monitor);
        if let Some((depth, cost)) = goal? {
            self.ending = Some(Ending::Goal { task, depth, cost });
            self.unfinished.clear();
        } else if self.tasks[task].is_finished() {
            self.unfinished.pop();
        }
        Ok(())
    }

    /// Moves what a task has learnt to the whole search.
    pub fn collect<P>(&mut self, task: usize, monitor: &mut MonitorWith<'_, P>) {
        let findings = std::mem::replace(&mut self.tasks[task].findings, Findings::NONE);
        monitor.stats.found += findings.found;
        monitor.count_expanded(findings.expanded);
        self.findings.overflow = self.findings.overflow.or(findings.overflow);
        if let Some(f) = findings.next_threshold {
            self.findings.note_cutoff(f);
        }
    }

    /// The threshold, and the path to the least h so far.
    pub fn lead(&self) -> Option<(S::Cost, &RouteOf<S>)> {
        let leads = self.tasks.iter().filter_map(DfsTask::lead);
        let (_, path) = leads.min_by(|a, b| by_cost(&a.0, &b.0))?;
        Some((self.threshold.value, path))
    }
}
