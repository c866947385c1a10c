//! The states from which no goal can be reached.

use std::fmt::{self, Debug, Display, Formatter};
use std::hash::BuildHasher;

use super::StateGraph;
use crate::bfs::questions::trace::{counted, write_trace};
use crate::error::Error;
use crate::path::Path;
use crate::space::SearchSpace;

/// What [`StateGraph::dead_ends`] found, with states `T` and actions `A`. It prints their count and
/// the trace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct DeadEnds<T, A> {
    numbers: Vec<usize>,
    trace: Option<Path<T, A>>,
}

impl<S: SearchSpace, H: BuildHasher> StateGraph<S, H> {
    /// The states from which no state that `is_goal` accepts can be reached any more. That takes
    /// linear time, inside the memory limit under which the graph was built.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// // Pay exactly 7 with coins of 2 and 5.
    /// let owed = from_fn(|&n: &u8| [2, 5].into_iter().filter_map(move |coin| n.checked_sub(coin)));
    /// let graph = Bfs::new(&owed).start(7).explore_graph()?;
    ///
    /// let dead_ends = graph.dead_ends(|&n| n == 0)?;
    /// assert_eq!(dead_ends.numbers().len(), 2);
    /// assert_eq!(dead_ends.trace().unwrap().states(), [7, 5, 3]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// States beyond a goal count too, so give a goal no moves if the game ends there. Under
    /// symmetry `is_goal` must give one answer for all states of a class. Each state is
    /// expanded again to test that.
    ///
    /// # Errors
    /// If the graph has no start, if `is_goal` tells the states of a class apart, if memory runs out,
    /// or if the space no longer generates a move of the trace.
    pub fn dead_ends(
        &self,
        is_goal: impl FnMut(&S::State) -> bool,
    ) -> Result<DeadEnds<S::State, S::Action>, Error> {
        let memory = self.memory()?;
        let alive = self.mark(is_goal, &memory)?;
        self.predecessors.spread(&alive, &memory)?;

        let dead = (0..self.states().len()).filter(|&number| !alive.contains(number as u64));
        let mut numbers = Vec::new();
        memory.reserve_exact(&mut numbers, dead.clone().count())?;
        numbers.extend(dead);
        let trace = match numbers.first() {
            Some(&nearest) => self.table.path_to(&self.states()[nearest])?,
            None => None,
        };
        Ok(DeadEnds { numbers, trace })
    }
}

impl<T, A> DeadEnds<T, A> {
    /// Whether a goal can be reached from every state.
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    /// Their numbers in the graph, nearest to a start first.
    pub fn numbers(&self) -> &[usize] {
        &self.numbers
    }

    /// A shortest path from a start into a dead end, if there is one.
    pub fn trace(&self) -> Option<&Path<T, A>> {
        self.trace.as_ref()
    }
}

impl<T: Debug, A: Debug> Display for DeadEnds<T, A> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(trace) = &self.trace else {
            return write!(f, "no dead ends");
        };
        let count = counted(self.numbers.len(), "dead end");
        let moves = counted(trace.moves(), "move");
        write!(f, "{count}, the nearest after {moves}")?;
        write_trace(f, trace)
    }
}
