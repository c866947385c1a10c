//! A table with the moves between its states, and the questions that need those.

mod build;
mod cycles;
mod dead_ends;
mod eventually;
mod links;
#[cfg(feature = "petgraph")]
mod visitors;

pub use dead_ends::DeadEnds;
pub use eventually::Eventually;

use std::fmt;
use std::hash::BuildHasher;

use links::Links;
use rustc_hash::FxBuildHasher;

use super::table::Table;
use super::verify::require_start;
use crate::error::Error;
use crate::path::room_for_path;
use crate::search::replay::PathOf;
use crate::space::{SearchSpace, visit};
use crate::store::MemoryBudget;
use crate::store::bitset::Bitset;

/// Every state that can be reached, and every move between them.
/// [`explore_graph`](crate::Query::explore_graph) builds one.
///
/// A state's *number* is its index in [`states`](StateGraph::states): the starts come first, and a
/// higher number is never nearer to them.
///
/// ```
/// use statesearch::{Bfs, from_fn};
///
/// let graph = Bfs::new(from_fn(|&n: &u8| [n / 2, n / 3])).start(6).explore_graph()?;
/// assert_eq!(graph.states(), [6, 3, 2, 1, 0]);
///
/// let two = graph.number(&2).unwrap();
/// assert!(graph.successors(two).eq([3, 4]));
/// assert!(graph.predecessors(two).eq([0]));
/// # Ok::<(), statesearch::Error>(())
/// ```
///
/// With the feature `petgraph`, `&StateGraph` implements the visitor traits of that crate's version
/// 0.8. Its nodes are the numbers, and its edges have no weight.
pub struct StateGraph<S: SearchSpace, H = FxBuildHasher> {
    table: Table<S, H>,
    successors: Links,
    predecessors: Links,
    /// The memory limit of the query that built this, and how much of that was left.
    memory_limit: Option<u64>,
    room: u64,
}

impl<S: SearchSpace, H: BuildHasher> StateGraph<S, H> {
    /// All states, by number.
    pub fn states(&self) -> &[S::State] {
        self.table.states()
    }

    /// The number of `state`, if it can be reached. Under symmetry it is that of its class.
    pub fn number(&self, state: &S::State) -> Option<usize> {
        self.table.position(state)
    }

    /// The distance and a shortest path to each state.
    pub fn table(&self) -> &Table<S, H> {
        &self.table
    }

    /// How many moves there are in all.
    pub fn move_count(&self) -> usize {
        self.successors.link_count()
    }

    /// Where each move from the state with this number leads, in the order that the space generated
    /// them. A number that no state has gives none.
    pub fn successors(&self, number: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.successors.of(number).iter().map(|&to| to as usize)
    }

    /// Where each move into the state with this number comes from, lowest first. A state with two
    /// such moves is given twice.
    pub fn predecessors(&self, number: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        let sources = self.predecessors.of(number).iter();
        sources.map(|&from| from as usize)
    }

    /// Counts the working memory of one question, on top of the graph's.
    fn memory(&self) -> Result<MemoryBudget, Error> {
        let mut memory = MemoryBudget::default();
        memory.set_limit(self.memory_limit);
        memory.charge(memory.room() - self.room)?;
        Ok(memory)
    }

    /// The numbers of the states that `test` accepts.
    fn mark(
        &self,
        mut test: impl FnMut(&S::State) -> bool,
        memory: &MemoryBudget,
    ) -> Result<Bitset, Error> {
        require_start(&self.table.starts)?;
        self.check_symmetry(&mut test)?;
        let marks = Bitset::for_states(self.states().len(), memory)?;
        for (number, state) in (0..).zip(self.states()) {
            if test(state) {
                marks.insert(number);
            }
        }
        Ok(marks)
    }

    /// Under symmetry, tests each start and each successor beside its canonical form.
    fn check_symmetry(&self, test: &mut dyn FnMut(&S::State) -> bool) -> Result<(), Error> {
        let Some(canonical) = self.table.rules.canonical else {
            return Ok(());
        };
        let Table { space, starts, .. } = &self.table;
        let mut differs = |state: &S::State| test(state) != test(&canonical(space, state));
        let mut is_symmetric = !starts.iter().any(&mut differs);
        for state in self.states() {
            visit(space, state, |_, next| is_symmetric &= !differs(&next))?;
        }
        if !is_symmetric {
            return Err(Error::contract(
                "`is_goal` tells the states of a class apart, so it needs a graph without symmetry",
            ));
        }
        Ok(())
    }

    /// The real path through these numbers, from whichever of `starts` the first stands for.
    fn path(&self, starts: &[S::State], numbers: &[u32]) -> Result<PathOf<S>, Error> {
        let mut path_states = room_for_path(numbers.len())?;
        path_states.extend(numbers.iter().map(|&at| self.states()[at as usize].clone()));
        self.table
            .rules
            .path(&self.table.space, starts, path_states)
    }
}

impl<S: SearchSpace, H> fmt::Debug for StateGraph<S, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StateGraph")
            .field("states", &self.successors.state_count())
            .field("moves", &self.successors.link_count())
            .finish_non_exhaustive()
    }
}
