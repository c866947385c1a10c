//! What a search borrows from its caller: the problem, the heuristic, the threads and the monitor.

use super::chunk::{BatchNode, Chunk};
use super::nodes::{NO_NODE, Nodes};
use super::problem::Problem;
use crate::error::Error;
use crate::search::monitor::Monitor;
use crate::space::Cost;
use crate::store::Budget;

/// What a search borrows for one call of its question.
#[expect(missing_debug_implementations)]
pub struct Context<'a, 'm, T, C> {
    pub problem: &'a dyn Problem<T, C>,
    /// With none, h is zero.
    pub heuristic: Option<&'a mut dyn FnMut(&T) -> C>,
    pub workers: Option<&'a dyn BatchWorkers<T, C>>,
    pub monitor: &'a mut Monitor<'m>,
}

impl<'a, 'm, T, C: Cost> Context<'a, 'm, T, C> {
    /// With no heuristic, on one thread.
    pub fn new(problem: &'a dyn Problem<T, C>, monitor: &'a mut Monitor<'m>) -> Self {
        Self {
            problem,
            heuristic: None,
            workers: None,
            monitor,
        }
    }

    /// Runs the check for a closure that remembers, if it is due. The starts must be in `nodes`.
    #[cold]
    pub fn check_repeat(&mut self, nodes: &Nodes<T, C>) -> Result<(), Error> {
        let (problem, memory) = (self.problem, self.monitor.memory);
        let starts = nodes.all().iter().filter(|node| node.parent == NO_NODE);
        let starts = starts.map(|node| &node.state);
        self.monitor
            .check_repeat(starts, |start| problem.count_edges(start, memory))
    }
}

/// A batch, cut into chunks for the workers.
#[derive(Debug)]
pub struct SharedBatch<'a, T, C: Cost> {
    pub batch: &'a mut [BatchNode<C>],
    pub chunks: &'a mut [Chunk<T, C>],
    pub chunk_size: usize,
    pub nodes: &'a Nodes<T, C>,
    /// Whether edges that improve no node may be dropped.
    pub filters: bool,
    pub budget: Budget<'a>,
}

/// Two or more threads.
pub trait BatchWorkers<T, C> {
    fn count(&self) -> usize;

    fn expand(&self, batch: SharedBatch<'_, T, C>) -> Result<(), Error>
    where
        C: Cost;
}
