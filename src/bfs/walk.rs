//! The breadth-first loop, as a cursor that can stop after any batch and carry on.

use std::hash::{BuildHasher, Hash};

use super::rules::Rules;
use crate::query::Question;
use crate::store::meter::bytes;
use crate::store::{Batch, Meter, Visited};
use crate::watch::Watch;
use crate::{Error, SearchSpace, Stats};

/// Fewer states than this are not worth forgetting.
const FEW_STATES: usize = 4096;

/// `visited.states` is the queue. Those before `head` are expanded, those up to `layer_end` are the
/// rest of the deepest finished layer, and those after it are the layer being found.
#[derive(Debug)]
pub struct Walk<T> {
    pub visited: Visited<T>,
    pub batch: Batch<T>,
    /// The sizes of the finished layers.
    pub sizes: Vec<u64>,
    pub head: usize,
    pub layer_end: usize,
    /// States before this have been counted and tested for the goal.
    pub reviewed: usize,
    /// Successors wait to be stored; their parents count from here.
    pub gathered: Option<usize>,
    pub rank_count: u64,
    seeded: bool,
    forgets: bool,
    #[cfg(feature = "rayon")]
    pub lanes: Vec<crate::store::shared::Lane<T>>,
    /// Whether the gathered successors are in the lanes, not the batch.
    pub lanes_in_use: bool,
}

impl<T> Default for Walk<T> {
    fn default() -> Self {
        Self {
            visited: Visited::default(),
            batch: Batch::default(),
            sizes: Vec::new(),
            head: 0,
            layer_end: 0,
            reviewed: 0,
            gathered: None,
            rank_count: 0,
            seeded: false,
            forgets: false,
            #[cfg(feature = "rayon")]
            lanes: Vec::new(),
            lanes_in_use: false,
        }
    }
}

/// What a walk needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Expand,
    /// Nothing yet: it has just finished the layer at this depth.
    Layer(usize),
    /// Nothing more: the state at this position is a goal.
    Goal(usize),
    /// Nothing more: no state is left within the depth.
    Exhausted,
}

impl<T: Clone + Eq + Hash> Walk<T> {
    /// Forgets the last search, whatever state it was left in. `rank` must be that search's.
    pub fn clear(&mut self, rank: Option<&dyn Fn(&T) -> u64>) {
        self.visited.clear(rank);
        self.batch.clear();
        self.sizes.clear();
        #[cfg(feature = "rayon")]
        self.lanes.clear();
        (self.head, self.layer_end, self.reviewed) = (0, 0, 0);
        (self.gathered, self.seeded, self.lanes_in_use) = (None, false, false);
    }

    /// Forgets a search that has been answered, while its space is still the same.
    pub fn release<S: SearchSpace<State = T>>(&mut self, rules: &Rules<S>, space: &S) {
        match rules.ranks {
            Some(ranks) => self.clear(Some(&|state| (ranks.of_state)(space, state))),
            None => self.clear(None),
        }
    }

    /// Readies the walk for a new search.
    pub fn restart(&mut self, meter: &Meter) {
        if self.seeded {
            self.clear(None);
        }
        meter.inherit(
            self,
            self.visited.bytes() + self.batch.bytes() + bytes(&self.sizes),
        );
    }

    /// Counts the states found since the last call, shows them to `find_goal`, and says what is next.
    #[inline]
    pub fn review<P: FnMut(&Stats)>(
        &mut self,
        within: usize,
        watch: &mut Watch<'_, P>,
        find_goal: impl FnOnce(&[T]) -> Option<usize>,
    ) -> Result<Step, Error> {
        let unreviewed = &self.visited.states[self.reviewed..];
        let allowed = (unreviewed.len() as u64).min(watch.states_left()) as usize;
        if let Some(at) = find_goal(&unreviewed[..allowed]) {
            watch.stats.found += at as u64 + 1;
            self.reviewed += at + 1;
            return Ok(Step::Goal(self.reviewed - 1));
        }
        watch.stats.found += allowed as u64;
        self.reviewed += allowed;
        if allowed < unreviewed.len() {
            return Err(watch.state_limit());
        }
        if self.seeded && self.head == self.layer_end && self.gathered.is_none() {
            if self.reviewed == self.layer_end {
                return Ok(Step::Exhausted);
            }
            watch
                .meter
                .push(&mut self.sizes, (self.reviewed - self.layer_end) as u64)?;
            self.layer_end = self.reviewed;
            return Ok(Step::Layer(self.sizes.len() - 1));
        }
        if self.sizes.len() > within {
            return Ok(Step::Exhausted);
        }
        watch.check()?;
        Ok(Step::Expand)
    }

    /// Call after `Step::Layer`. Drops the states that no move can lead back to.
    #[inline]
    pub fn open_layer<S: SearchSpace<State = T>>(
        &mut self,
        rules: &Rules<S>,
        space: &S,
        meter: &Meter,
    ) -> Result<(), Error> {
        let needed_from = match (rules.ranks, rules.undirected, &self.sizes[..]) {
            (Some(_), ..) => self.head,
            (None, true, &[.., previous, _]) => self.head - previous as usize,
            _ => 0,
        };
        if self.forgets && needed_from >= FEW_STATES.max(self.reviewed / 8) {
            if std::mem::needs_drop::<T>() {
                let dropped = &self.visited.states[..needed_from];
                meter.give_back(
                    dropped
                        .iter()
                        .map(|state| space.heap_bytes(state) as u64)
                        .sum(),
                );
            }
            self.visited.forget(needed_from);
            self.head -= needed_from;
            self.layer_end -= needed_from;
            self.reviewed -= needed_from;
        }
        let (depth, layer) = (self.sizes.len() - 1, &self.visited.states[self.head..]);
        rules.spot_check(space, depth, layer, T::clone, &mut self.batch, meter)
    }

    /// Fills the batch: with the starts at first, and then with the next few states' successors.
    #[inline]
    pub fn gather<S: SearchSpace<State = T>, P>(
        &mut self,
        rules: &Rules<S>,
        space: &S,
        (starts, question): (&[T], Question),
        hasher: &impl BuildHasher,
        watch: &mut Watch<'_, P>,
    ) -> Result<(), Error> {
        if self.gathered.is_some() {
            return Ok(());
        }
        let mut expanded = 0;
        if self.seeded {
            let queue = &self.visited.states[self.head..self.layer_end];
            expanded = (rules.expand)(space, queue, &mut self.batch, watch.meter)?;
        } else {
            use Question::{Distance, GoalTable, Iterate, Layers, Path, Table};
            let rank_count = rules.ranks.map(|ranks| (ranks.count)(space));
            self.visited.begin(
                rank_count,
                matches!(question, Path | Table | GoalTable),
                watch.meter,
            )?;
            self.forgets = matches!(question, Layers | Distance | Iterate);
            self.rank_count = rank_count.unwrap_or(0);
            let starts = starts
                .iter()
                .map(|start| rules.kept_for(space, start).into_owned());
            self.batch.load(starts, watch.meter)?;
            self.seeded = true;
        }
        rules.set_keys(space, &mut self.batch, self.rank_count, hasher)?;
        self.gathered = Some(self.head);
        self.head += expanded;
        watch.stats.expanded += expanded as u64;
        Ok(())
    }

    /// Stores the batch's new states.
    #[inline]
    pub fn store<S: SearchSpace<State = T>>(
        &mut self,
        space: &S,
        hasher: &impl BuildHasher,
        meter: &Meter,
    ) -> Result<(), Error> {
        if let Some(first_parent) = self.gathered {
            self.visited.add(
                &mut self.batch,
                first_parent,
                hasher,
                |s| space.heap_bytes(s),
                meter,
            )?;
            self.gathered = None;
        }
        Ok(())
    }

    /// The state at `position`, whose depth is `depth`, and its ancestors back to a start.
    pub fn trail_back(&self, position: usize, depth: usize) -> impl Iterator<Item = T> {
        let ancestors = self.visited.parents.ancestors(position).take(depth + 1);
        ancestors.map(|at| self.visited.states[at].clone())
    }
}
