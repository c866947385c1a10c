//! The one test that stored data still fits the space, whose goal or rules may have been edited
//! under the same identity. The first few thousand states are searched again, and compared with
//! the checkpoint or the table.
//!
//! The sample is small and bounded, so no limit counts it: a search that fitted its limits before
//! must still be able to resume. A failed expansion says nothing about the stored data, and only
//! ends the sample.

use std::fmt::Display;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::directory::{Directory, Name};
use super::expand::Expander;
use crate::bfs::DistanceTable;
use crate::error::{Error, ErrorKind};
use crate::search::goal::Goal;
use crate::space::{Cost, Packed, Ranked, visit};
use crate::store::hashing::checked_rank;
use crate::weighted::PatternDatabase;

const MOST_STATES: usize = 4096;
/// Wide codes make the sample smaller, so that it fits the least budget on disk.
const MOST_BYTES: usize = 256 << 10;

/// A query's saved progress: whether its checkpoint has passed, so that asking again need not
/// repeat the test.
#[derive(Default)]
pub struct SpotChecked(pub bool);

fn stale(path: &Path, difference: impl Display) -> Error {
    let message = format!(
        "{} was made with another goal or other rules: {difference}; remove it or use another path, \
         and change the space's `identity` whenever they change",
        path.display()
    );
    Error::new(ErrorKind::Mismatch, message)
}

/// The first layers of a breadth-first search, as the space gives them now.
pub struct Sample<'a, S: Packed> {
    space: &'a S,
    /// An empty last layer ends the space.
    layers: Vec<Vec<S::Code>>,
    /// Whether the last layer may lack some of its states.
    is_cut_short: bool,
}

impl<'a, S: Packed> Sample<'a, S> {
    /// Searches from `starts` as far as the depth `within`.
    /// A cancellation or a time limit of zero stops it.
    pub fn new(
        expander: &Expander<'a, S>,
        starts: &[S::State],
        within: usize,
    ) -> Result<Self, Error> {
        Self::expanding_only(|_| true, expander, starts, within)
    }

    fn expanding_only(
        may_expand: impl Fn(&S::State) -> bool,
        expander: &Expander<'a, S>,
        starts: &[S::State],
        within: usize,
    ) -> Result<Self, Error> {
        let space = expander.space;
        let most = MOST_STATES.min(MOST_BYTES / size_of::<S::Code>().max(1));
        let mut seen = FxHashSet::default();
        // Returns whether there was room for the state.
        let mut add = |state: &S::State, layer: &mut Vec<S::Code>| {
            let code = expander.code_for(state);
            if seen.len() < most && seen.insert(code) {
                layer.push(code);
            }
            seen.contains(&code)
        };
        let mut layers = Vec::new();
        let mut layer = Vec::new();
        let mut is_whole = starts.iter().all(|start| add(start, &mut layer));
        while is_whole && !layer.is_empty() && layers.len() < within {
            let mut next = Vec::new();
            let states = layer.iter().map(|&code| space.unpack(code));
            for state in states.filter(&may_expand) {
                expander.deadline.check_at_start()?;
                let before = next.len();
                let expansion = visit(space, &state, |_, successor| {
                    is_whole = is_whole && add(&successor, &mut next);
                });
                if expansion.is_err() {
                    next.truncate(before);
                    is_whole = false;
                }
                if !is_whole {
                    break;
                }
            }
            layers.push(std::mem::replace(&mut layer, next));
        }
        layers.push(layer);
        Ok(Self {
            space,
            layers,
            is_cut_short: !is_whole,
        })
    }

    /// Each state, with its depth.
    fn states(&self) -> impl Iterator<Item = (usize, S::State)> {
        let layers = self.layers.iter().enumerate();
        layers.flat_map(move |(depth, codes)| {
            codes
                .iter()
                .map(move |&code| (depth, self.space.unpack(code)))
        })
    }

    /// The finished layers in `directory` must have these `sizes` still, and hold no goal.
    pub fn check_layers(
        &self,
        directory: &Directory,
        sizes: &[u64],
        goal: &impl Goal<S>,
    ) -> Result<(), Error> {
        for (depth, (layer, &stored)) in self.layers.iter().zip(sizes).enumerate() {
            let size = layer.len() as u64;
            let is_whole = !self.is_cut_short || depth + 1 < self.layers.len();
            if size > stored || (is_whole && size < stored) {
                let at_least = if is_whole { "" } else { "at least " };
                let difference = format!(
                    "its layer {depth} has the size {stored}, which is now {at_least}{size}"
                );
                return Err(stale(directory.path(), difference));
            }
        }
        let mut states = self.states();
        if let Some((depth, _)) = states.find(|(_, state)| goal.is_reached(self.space, state)) {
            let difference = format!("it found no goal at depth {depth}, and now there is one");
            return Err(stale(directory.path(), difference));
        }
        Ok(())
    }

    /// The files that `is_kept` accepts must hold each state of their layers that `is_owned` accepts.
    pub fn check_files(
        &self,
        directory: &Directory,
        is_kept: impl Fn(Name) -> bool,
        is_owned: impl Fn(S::Code) -> bool,
    ) -> Result<(), Error> {
        for depth in 0..self.layers.len() {
            let files = [(Name::Layer(depth), depth), (Name::Seen(depth), 0)];
            for (name, first) in files.into_iter().filter(|&(name, _)| is_kept(name)) {
                let mut codes = self.layers[first..=depth].concat();
                codes.retain(|&code| is_owned(code));
                codes.sort_unstable();
                directory.read(name)?.subtract_from(&mut codes)?;
                if !codes.is_empty() {
                    let difference = format!("other states now lie within depth {depth}");
                    return Err(stale(directory.path(), difference));
                }
            }
        }
        Ok(())
    }
}

impl<S: Ranked + Packed> Sample<'_, S> {
    /// `table` must have each state at its depth. If the sample is the whole search, it must have no more.
    pub fn check_distances(&self, table: &DistanceTable<S>, path: &Path) -> Result<(), Error> {
        let rank_count = self.space.rank_count();
        let mut found = 0;
        let mut layer_count = 0;
        for (depth, state) in self.states() {
            let residue = table
                .residues
                .pair(checked_rank(self.space, &state, rank_count)?);
            if depth >= table.layer_count || residue != 1 + depth as u64 % 3 {
                let difference = format!("a state that is now at depth {depth} was not there");
                return Err(stale(path, difference));
            }
            found += 1;
            layer_count = depth + 1;
        }
        if self.is_cut_short {
            return Ok(());
        }
        // Each pair of bits that is not zero is one state.
        let states_in = |word: u64| ((word | word >> 1) & 0x5555_5555_5555_5555).count_ones();
        let words = (0..table.residues.word_count()).map(|at| table.residues.word(at));
        let stored: u64 = words.map(|word| u64::from(states_in(word))).sum();
        if (stored, table.layer_count) != (found, layer_count) {
            let difference = format!(
                "it has {stored} states in {} layers, and now there are {found} in {layer_count}",
                table.layer_count
            );
            return Err(stale(path, difference));
        }
        Ok(())
    }
}

impl<S: Ranked + Packed, C: Cost> PatternDatabase<S, C> {
    /// Each sampled state's cost must be the least, over its edges, of the edge's cost plus the
    /// successor's (the Bellman equation). Loading knows no predecessors, so it cannot compare depths.
    pub(super) fn spot_check(
        &self,
        expander: &Expander<'_, S>,
        cost_of: impl Fn(&S::State, &S::Action, &S::State) -> C,
        path: &Path,
    ) -> Result<(), Error> {
        let space = &self.space;
        // Past the states that the database has reached, the space may go on without end.
        let was_reached = |state: &S::State| self.entry(state) != u8::MAX;
        let sample =
            Sample::expanding_only(was_reached, expander, &self.origin.starts, usize::MAX)?;
        // A level is repeated only if every cost has a level of its own.
        let is_exact = self.levels.windows(2).any(|pair| pair[0] == pair[1]);
        // The least and the most that a state's cost can be. The last level has no upper bound.
        let bounds = |state: &S::State| {
            let entry = usize::from(self.entry(state));
            let least = self.levels[entry];
            let next_level = self.levels.get(entry + 1);
            let most = next_level.map(|&next| if is_exact { least } else { next });
            (least, most)
        };
        let near_starts = sample.states().map(|(_, state)| state);
        for state in near_starts.chain(self.scattered_states()) {
            expander.deadline.check_at_start()?;
            let (least, most) = bounds(&state);
            let mut is_too_high = false;
            let mut is_too_low = most.is_some() && least != C::no_cost();
            let expansion = visit(space, &state, |action, next| {
                let cost = cost_of(&state, &action, &next);
                let (next_least, next_most) = bounds(&next);
                if let Some(next_most) = next_most {
                    is_too_high |= least.far_exceeds(next_most.plus_at_most(cost));
                }
                if let Some(most) = most {
                    is_too_low &= next_least.plus_at_most(cost).far_exceeds(most);
                }
            });
            if expansion.is_ok() && (is_too_high || is_too_low) {
                let rank = space.rank(&state);
                let difference = format!("the state of rank {rank} no longer has the cost {least}");
                return Err(stale(path, difference));
            }
        }
        Ok(())
    }

    /// The last entry stands both for the highest cost and for a state that was not reached.
    fn entry(&self, state: &S::State) -> u8 {
        let rank = usize::try_from(self.space.rank(state)).unwrap_or(usize::MAX);
        self.entries.get(rank).copied().unwrap_or(u8::MAX)
    }

    /// States from all over the database. It is built backwards, so moves from its starts may reach
    /// little of it. Only a rank that was reached is known to be a state.
    fn scattered_states(&self) -> impl Iterator<Item = S::State> {
        let stride = self.entries.len().div_ceil(MOST_STATES).max(1);
        let parts = self.entries.chunks(stride).enumerate();
        parts.filter_map(move |(at, part)| {
            let offset = part.iter().position(|&entry| entry != u8::MAX)?;
            Some(self.space.unrank((at * stride + offset) as u64))
        })
    }
}
