//! IDA* on a pool. Workers take the open states in the order of one thread, and each searches its
//! subtree for a while. The first goal or failure in that order wins, so the path is that of one
//! thread. What is left of each task goes back in its place for the next round.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::deepening::{Deepening, Ending};
use super::pruning::MoveRule;
use super::task::{DfsTask, GoalAt, Iteration};
use crate::error::Error;
use crate::limits::Deadline;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::monitor::MonitorWith;
use crate::search::threads::Threads;
use crate::space::Weighted;
use crate::stats::Stats;

/// A search stays on one thread until it has expanded this many states.
const SMALL_SEARCH: u64 = 4096;
/// A round ends once a thread has found this many states, or a small share of all so far. Work on
/// later states is wasted if the goal turns up among earlier ones.
const LONGEST_ROUND: u64 = 1 << 14;
const ROUNDS_SO_FAR: u64 = 32;

impl<S: Weighted<State: Send + Sync> + Sync> Deepening<S> {
    pub fn run_on<G: Goal<S> + Sync, P: FnMut(&Stats) + Send>(
        &mut self,
        threads: &Threads,
        job: &mut Job<'_, '_, S, G, P>,
        rule: impl MoveRule<S>,
        heuristic: &(impl Fn(&S::State) -> S::Cost + Sync),
    ) -> Result<(), Error> {
        while job.monitor.stats.expanded < SMALL_SEARCH || threads.size() <= 1 {
            let Some(iteration) = self.prepare_step(job, heuristic)? else {
                return Ok(());
            };
            self.run_next_task(&iteration, rule, heuristic, job.monitor)?;
        }
        threads.install(|| {
            while let Some(iteration) = self.prepare_step(job, heuristic)? {
                self.round(&iteration, rule, heuristic, job.monitor)?;
            }
            Ok(())
        })
    }

    fn round<G: Goal<S> + Sync, P>(
        &mut self,
        iteration: &Iteration<'_, S, G>,
        rule: impl MoveRule<S>,
        heuristic: &(impl Fn(&S::State) -> S::Cost + Sync),
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<(), Error> {
        let next = self.unfinished.last().map(|&task| &self.tasks[task]);
        let count = rayon::current_num_threads();
        let most_expanded = monitor.expansions_left / count as u64;
        if most_expanded == 0 || !next.is_some_and(DfsTask::can_share) {
            return self.run_next_task(iteration, rule, heuristic, monitor);
        }
        let mut workers = self.idle_workers(count, iteration)?;
        let length = (monitor.stats.found / ROUNDS_SO_FAR).min(LONGEST_ROUND);
        let round = SharedRound {
            queue: Mutex::new(WorkQueue {
                tasks: &mut self.tasks,
                unfinished: &mut self.unfinished,
                next_sequence_number: 0,
            }),
            most_found: length.min(monitor.states_left() / workers.len() as u64),
            most_expanded,
            check_interval: monitor.check_interval().into(),
            is_over: AtomicBool::new(false),
            deadline: monitor.deadline,
        };
        let side_by_side = workers.par_iter_mut().with_max_len(1);
        side_by_side.for_each(|worker| {
            worker.outcome = worker.run_tasks(&round, iteration, rule, heuristic);
            // A thread that has stopped would be idle until the next round, so that starts soon.
            round.is_over.store(true, Relaxed);
        });
        self.merge(workers, monitor)
    }

    /// Takes `count` tasks that have no work out of the list, adding some if need be.
    fn idle_workers<G>(
        &mut self,
        count: usize,
        iteration: &Iteration<'_, S, G>,
    ) -> Result<Vec<Worker<S>>, Error> {
        let holds_goal = |at| matches!(self.ending, Some(Ending::Goal { task, .. }) if task == at);
        let is_idle = |&at: &usize| self.tasks[at].is_finished() && !holds_goal(at);
        let mut idle: Vec<usize> = (0..self.tasks.len()).filter(is_idle).collect();
        idle.retain(|at| !self.unfinished.contains(at));
        while idle.len() < count {
            iteration
                .memory
                .charge(size_of::<DfsTask<S>>() as u64 * 2)?;
            idle.push(self.tasks.len());
            self.tasks.push(DfsTask::default());
        }
        let worker = |&place: &usize| Worker {
            task: std::mem::take(&mut self.tasks[place]),
            place,
            sequence_number: 0,
            outcome: Ok(None),
        };
        Ok(idle[..count].iter().map(worker).collect())
    }

    /// Puts the workers' tasks back, in the order of their states.
    fn merge<P>(
        &mut self,
        mut workers: Vec<Worker<S>>,
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<(), Error> {
        workers.sort_by_key(|worker| std::cmp::Reverse(worker.sequence_number));
        let mut limit = Ok(());
        for worker in workers {
            let task = worker.place;
            self.tasks[task] = worker.task;
            self.collect(task, monitor);
            let ending = match worker.outcome {
                Ok(goal) => goal.map(|(depth, cost)| Ending::Goal { task, depth, cost }),
                Err(error) if !error.is_limit() => Some(Ending::Failed(Some(error).into())),
                Err(error) => {
                    limit = Err(error);
                    None
                }
            };
            if !self.tasks[task].is_finished() {
                self.unfinished.push(task);
            }
            if ending.is_some() {
                // All work that is listed so far comes after this ending.
                for later in self.unfinished.drain(..) {
                    self.tasks[later].give_up();
                }
                self.ending = ending;
            }
        }
        limit
    }
}

/// What the threads of a round share.
struct SharedRound<'a, S: Weighted> {
    queue: Mutex<WorkQueue<'a, S>>,
    most_found: u64,
    /// Each thread's share of the expansions that are left, and its steps between two looks at the clock.
    most_expanded: u64,
    check_interval: u64,
    is_over: AtomicBool,
    deadline: &'a Deadline<'a>,
}

/// Hands out the open states, and numbers them.
struct WorkQueue<'a, S: Weighted> {
    tasks: &'a mut [DfsTask<S>],
    unfinished: &'a mut Vec<usize>,
    next_sequence_number: usize,
}

/// One thread's part in a round. Aligned so that workers share no cache line.
#[repr(align(128))]
struct Worker<S: Weighted> {
    task: DfsTask<S>,
    /// Where the task belongs in the search's list.
    place: usize,
    /// The position, in depth-first order, of the last state that it has taken.
    sequence_number: usize,
    outcome: Result<GoalAt<S::Cost>, Error>,
}

impl<S: Weighted> Worker<S> {
    fn run_tasks<G: Goal<S>>(
        &mut self,
        round: &SharedRound<'_, S>,
        iteration: &Iteration<'_, S, G>,
        rule: impl MoveRule<S>,
        heuristic: impl Fn(&S::State) -> S::Cost,
    ) -> Result<GoalAt<S::Cost>, Error> {
        loop {
            if self.task.is_finished() && !self.take_next(round, iteration)? {
                return Ok(None);
            }
            let steps = round
                .check_interval
                .min(round.most_expanded - self.task.findings.expanded);
            let goal = self
                .task
                .run(steps, round.most_found, iteration, rule, &heuristic)?;
            let (found, expanded) = (self.task.findings.found, self.task.findings.expanded);
            let has_had_enough = found >= round.most_found || expanded == round.most_expanded;
            if goal.is_some()
                || has_had_enough
                || round.is_over.load(Relaxed)
                || round.deadline.has_passed()
            {
                return Ok(goal);
            }
        }
    }

    /// Says whether a state was open.
    fn take_next<G>(
        &mut self,
        round: &SharedRound<'_, S>,
        iteration: &Iteration<'_, S, G>,
    ) -> Result<bool, Error> {
        let mut queue = round.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(&next) = queue.unfinished.last() else {
            return Ok(false);
        };
        let other = &mut queue.tasks[next];
        if !other.can_share() {
            return Ok(false);
        }
        self.task.take_over(other, iteration)?;
        if other.is_finished() {
            queue.unfinished.pop();
        }
        self.sequence_number = queue.next_sequence_number;
        queue.next_sequence_number += 1;
        Ok(true)
    }
}
