//! What a weighted search asks of the user's space and goal.

use std::mem::needs_drop;

use crate::error::Error;
use crate::store::MemoryBudget;
use crate::store::buffer::SuccessorBuffer;

/// Successors, each labelled with the cost of the edge to it.
pub type Edges<T, C> = SuccessorBuffer<T, C>;

/// A space and a goal. One dynamic call for each expansion costs next to nothing.
pub trait Problem<T, C> {
    /// Adds the edges from `state`. After an error it has added none.
    fn expand(
        &self,
        state: &T,
        edges: &mut Edges<T, C>,
        memory: &MemoryBudget,
    ) -> Result<(), Error>;

    fn is_goal(&self, state: &T) -> bool;

    /// The rank of `state` in a dense search, or else its hash by the user's hasher.
    fn key(&self, state: &T) -> u64;

    /// Use `heap_of`, which spares most states the call.
    fn heap_bytes(&self, state: &T) -> u64;

    /// The hash of the dominance key of `state`. Only a search with dominance calls these three.
    fn dominance_hash(&self, _state: &T) -> u64 {
        0
    }

    fn have_same_key(&self, _a: &T, _b: &T) -> bool {
        false
    }

    fn dominates(&self, _a: &T, _b: &T) -> bool {
        false
    }
}

impl<T, C> dyn Problem<T, C> + '_ {
    /// The heap that `state` owns.
    #[inline]
    pub fn heap_of(&self, state: &T) -> u64 {
        if needs_drop::<T>() {
            self.heap_bytes(state)
        } else {
            0
        }
    }

    /// How many edges lead from `state`.
    pub fn count_edges(&self, state: &T, memory: &MemoryBudget) -> Result<usize, Error> {
        let mut edges = Edges::default();
        let outcome = self.expand(state, &mut edges, memory);
        memory.release(edges.bytes());
        outcome.map(|()| edges.len())
    }
}
