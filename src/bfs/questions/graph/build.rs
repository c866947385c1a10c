//! Building a graph: find every state, record the edges by number, and reverse them.

use std::hash::BuildHasher;
use std::mem::take;

use super::StateGraph;
use super::links::{Links, Reversal, moves_changed};
use crate::bfs::engine::Engine;
use crate::bfs::frontier::InMemory;
use crate::bfs::options::Bfs;
use crate::bfs::questions::InMemoryCore;
use crate::bfs::questions::table::{find_all, take_table};
use crate::error::{Error, ErrorKind};
use crate::search::goal::NoGoal;
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::space::SearchSpace;
use crate::stats::Stats;
use crate::store::Batch;

/// Graphs.
impl<S, H, X, Y, G, P> Query<'_, Bfs<S, InMemory<S::State, H>, X, Y>, G, P>
where
    S: SearchSpace,
    H: BuildHasher + Clone,
    P: FnMut(&Stats),
{
    /// Like [`explore`](Query::explore), and keeps the moves too, up to 2^32 - 1 of them. Each way
    /// they take about 4 bytes a move and 4 a state, inside the memory limit.
    ///
    /// Once all states are found, each is expanded a second time, on the calling thread.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Pancakes;
    ///
    /// let pancakes = Pancakes::new(4)?;
    /// let graph = Bfs::new(&pancakes).start(pancakes.sorted()).explore_graph()?;
    /// assert_eq!((graph.states().len(), graph.move_count()), (24, 72));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the search does not finish. If the query has a `within`, since the states at that depth
    /// would pass for dead ends.
    pub fn explore_graph(&mut self) -> Result<StateGraph<S, H>, Error>
    where
        S: Clone,
        InMemory<S::State, H>: Engine<S, X, NoGoal, P>,
    {
        self.ask(Question::Graph, |core, job| {
            if job.within != usize::MAX {
                let message = "a graph needs the whole space: bound it with `Limits`, not `within`";
                return Err(Error::new(ErrorKind::InvalidInput, message));
            }
            job.resume(|draft: &mut Draft, job| draft.complete(core, &mut job.without_goal()))
        })
        .and_then(with_every_state_reached)
    }
}

/// How far a graph has come.
#[derive(Default)]
struct Draft {
    has_states: bool,
    successors: Links,
    reversal: Reversal,
    parents: Vec<u32>,
}

impl Draft {
    fn complete<S: SearchSpace + Clone, H: BuildHasher + Clone, X, P: FnMut(&Stats)>(
        &mut self,
        core: &mut InMemoryCore<S, H, X>,
        job: &mut Job<'_, '_, S, NoGoal, P>,
    ) -> Result<StateGraph<S, H>, Error>
    where
        InMemory<S::State, H>: Engine<S, X, NoGoal, P>,
    {
        if !self.has_states {
            find_all(core, core.rules, job)?;
            self.has_states = true;
        }
        let mut batch = Batch::default();
        let outcome = self.generate_edges(core, job, &mut batch);
        job.monitor.memory.release(batch.bytes());
        drop(batch);
        outcome?;

        let budget = job.monitor.budget();
        self.reversal.complete(&self.successors, budget)?;
        Ok(StateGraph {
            table: take_table(&mut core.engine, core.rules, &mut self.parents, job)?,
            successors: take(&mut self.successors),
            predecessors: take(&mut self.reversal).into_links(),
            memory_limit: budget.memory.limit(),
            room: budget.memory.room(),
        })
    }

    fn generate_edges<S: SearchSpace, H: BuildHasher, X, P: FnMut(&Stats)>(
        &mut self,
        core: &InMemoryCore<S, H, X>,
        job: &mut Job<'_, '_, S, NoGoal, P>,
        batch: &mut Batch<S::State>,
    ) -> Result<(), Error> {
        let store = core.engine.reached.store();
        let hashing = &core.engine.hashing;
        let memory = job.monitor.memory;
        let links = &mut self.successors;
        while links.state_count() < store.len() {
            job.monitor.check()?;
            let states = &store.items()[links.state_count()..];
            let states = &states[..states.len().min(job.monitor.allowance()?)];
            let expanded = (core.rules.expand)(job.space, states, batch, memory)?;
            links.extend(batch, expanded, store, hashing, memory)?;
            job.monitor.count_expanded(expanded as u64);
        }
        Ok(())
    }
}

/// Catches a closure that generates a state only once, whose graph would be all dead ends.
fn with_every_state_reached<S: SearchSpace, H: BuildHasher>(
    graph: StateGraph<S, H>,
) -> Result<StateGraph<S, H>, Error> {
    let mut past_starts = graph.table.layer(0).len()..graph.states().len();
    if past_starts.any(|number| graph.predecessors.of(number).is_empty()) {
        return Err(moves_changed());
    }
    Ok(graph)
}
