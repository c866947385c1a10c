//! Whether one state is next to another, without expanding a state of high degree for each neighbour.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// A state's neighbours are remembered if they are more than this.
const FEW_NEIGHBOURS: usize = 32;
/// Past this many remembered states all are forgotten, since every state may have a high degree.
const MOST_REMEMBERED: usize = 1 << 20;

/// The successors or the predecessors of states.
pub struct Neighbours<T> {
    by_state: FxHashMap<T, FxHashSet<T>>,
    remembered: usize,
}

impl<T: Clone + Eq + Hash> Neighbours<T> {
    pub fn new() -> Self {
        Self {
            by_state: FxHashMap::default(),
            remembered: 0,
        }
    }

    /// Whether `wanted` is among the neighbours of `state`, which `list` gives.
    pub fn includes(
        &mut self,
        state: &T,
        wanted: &T,
        list: impl FnOnce() -> Result<Vec<T>, String>,
    ) -> Result<bool, String> {
        // Only a hit is trusted: a broken `Hash` can hide a state in a set.
        let known = self.by_state.get(state);
        if known.is_some_and(|known| known.contains(wanted)) {
            return Ok(true);
        }
        let neighbours = list()?;
        let is_included = neighbours.contains(wanted);
        if known.is_none() && neighbours.len() > FEW_NEIGHBOURS {
            self.remember(state, neighbours);
        }
        Ok(is_included)
    }

    fn remember(&mut self, state: &T, neighbours: Vec<T>) {
        if self.remembered > MOST_REMEMBERED {
            self.by_state.clear();
            self.remembered = 0;
        }
        self.remembered += neighbours.len();
        self.by_state
            .insert(state.clone(), FxHashSet::from_iter(neighbours));
    }
}
