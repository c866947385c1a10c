//! What a search in memory leaves for a question that needs every state.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use crate::bfs::frontier::InMemory;
use crate::error::Error;
use crate::store::{Budget, Demand, Hashing, VisitedSet};

/// States that can be looked up, and the layers that they fall into.
#[derive(Debug)]
pub struct Layered<T, H> {
    store: VisitedSet<T>,
    hashing: Hashing<H>,
    /// Where each layer ends.
    ends: Vec<u64>,
}

impl<T: Clone + Eq + Hash, H: BuildHasher + Clone> Layered<T, H> {
    /// Has an ended search tell where its states are. After a limit this can be called again.
    pub fn prepare(engine: &mut InMemory<T, H>, budget: Budget<'_>) -> Result<(), Error> {
        let (store, _) = engine.reached.table_mut();
        store.keep_positions(budget.memory);
        let width = usize::MAX;
        store.make_room(Demand { more: 0, width }, &engine.hashing, budget)?;
        Ok(())
    }

    /// Takes the states out of a prepared search.
    pub fn take(engine: &mut InMemory<T, H>) -> Self {
        let mut ends = engine.layers.take_sizes();
        for depth in 1..ends.len() {
            ends[depth] += ends[depth - 1];
        }
        Self {
            store: std::mem::take(engine.reached.table_mut().0),
            hashing: engine.hashing.clone(),
            ends,
        }
    }
}

impl<T: Clone + Eq + Hash, H: BuildHasher> Layered<T, H> {
    pub fn position(&self, state: &T) -> Option<usize> {
        self.store
            .position(self.store.key(state, &self.hashing), state)
    }
}

impl<T, H> Layered<T, H> {
    pub fn states(&self) -> &[T] {
        self.store.items()
    }

    pub fn layer_count(&self) -> usize {
        self.ends.len()
    }

    pub fn depth_at(&self, position: usize) -> usize {
        self.ends.partition_point(|&end| end <= position as u64)
    }

    /// The positions at this depth. There are none past the last layer.
    pub fn layer(&self, depth: usize) -> Range<usize> {
        let end = |depth: usize| {
            let end = self.ends.get(depth);
            end.map_or(self.store.len(), |&end| end as usize)
        };
        depth.checked_sub(1).map_or(0, end)..end(depth)
    }
}
