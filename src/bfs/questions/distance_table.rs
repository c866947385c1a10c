//! Exact distances in two bits a state.

use std::fmt;

use crate::bfs::engine::{Engine, Keep};
use crate::bfs::frontier::BitTable;
use crate::bfs::options::Bfs;
use crate::error::Error;
use crate::path::{Path, push_on_path};
use crate::search::engine::EveryState;
use crate::search::goal::NoGoal;
use crate::search::job::{MOVES, Origin};
use crate::search::query::{Query, Question};
use crate::space::{Ranked, SearchSpace, Undirected, ViaUndirected, visit};
use crate::stats::Stats;
use crate::store::bitset::Bitset;
use crate::store::hashing::checked_rank;

/// The distance between the starts and every state of an [`Undirected`] space, in two bits a rank.
/// [`Query::distance_table`] builds one.
///
/// It stores each depth modulo 3. Neighbours differ in depth by at most one, so that tells which of
/// them is nearer, and a lookup walks down to a start.
pub struct DistanceTable<S: SearchSpace> {
    pub(crate) space: S,
    /// Its starts are in the order of their ranks.
    pub(crate) origin: Origin<S::State>,
    pub(crate) residues: Bitset,
    pub(crate) layer_count: usize,
}

/// Distance tables.
impl<S: Ranked, X, G, P: FnMut(&Stats)> Query<'_, Bfs<S, BitTable, X, EveryState>, G, P> {
    /// Finds the distance of every reachable state. It ignores goals, and needs five bits a rank
    /// while it runs.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Tiles;
    ///
    /// let tiles = Tiles::new(3, 3)?;
    /// let table = Bfs::new(&tiles).bit_table().start(tiles.solved()).distance_table()?;
    ///
    /// let scrambled = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3])?.unwrap();
    /// assert_eq!(table.distance(&scrambled)?, Some(31));
    /// assert_eq!(table.path_from(&scrambled)?.unwrap().end(), &tiles.solved());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn distance_table(&mut self) -> Result<DistanceTable<S>, Error>
    where
        S: Undirected + Clone,
        BitTable: Engine<S, X, NoGoal, P>,
    {
        self.ask(Question::Table, |core, job| {
            let rules = core.rules.backwards::<ViaUndirected>();
            let job = &mut job.without_goal();
            core.engine
                .search(&rules, &core.threads, Keep::TABLE, job)?;
            let (residues, layer_count) = core.engine.take_residues();
            let origin = job.origin(MOVES);
            let space = job.space.clone();
            Ok(DistanceTable::new(space, origin, residues, layer_count))
        })
    }
}

impl<S: Ranked> DistanceTable<S> {
    pub(crate) fn new(
        space: S,
        mut origin: Origin<S::State>,
        residues: Bitset,
        layer_count: usize,
    ) -> Self {
        origin
            .starts
            .sort_unstable_by_key(|start| space.rank(start));
        Self {
            space,
            origin,
            residues,
            layer_count,
        }
    }

    fn is_start(&self, state: &S::State) -> bool {
        let rank = |state: &S::State| self.space.rank(state);
        self.origin
            .starts
            .binary_search_by_key(&rank(state), rank)
            .is_ok()
    }
}

impl<S: Ranked + Undirected> DistanceTable<S> {
    /// The fewest moves between `state` and a start, if it is in the table.
    ///
    /// # Errors
    /// If the space fails or breaks a contract on the way down.
    pub fn distance(&self, state: &S::State) -> Result<Option<usize>, Error> {
        let mut moves = 0;
        let start = self.descend(state, |_, _| {
            moves += 1;
            Ok(())
        })?;
        Ok(start.map(|_| moves))
    }

    /// A shortest path from `state` to a start, if it is in the table. The starts usually stand for
    /// the solved positions.
    #[expect(clippy::type_complexity)]
    pub fn path_from(&self, state: &S::State) -> Result<Option<Path<S::State, S::Action>>, Error> {
        let mut states = Vec::new();
        let mut actions = Vec::new();
        let start = self.descend(state, |from, action| {
            push_on_path(&mut states, from)?;
            push_on_path(&mut actions, action)
        })?;
        let Some(start) = start else {
            return Ok(None);
        };
        push_on_path(&mut states, start)?;
        Ok(Some(Path { states, actions }))
    }

    /// Walks from `state` to a start, which it returns, and passes each state that it leaves to
    /// `leave`, with the move.
    fn descend(
        &self,
        state: &S::State,
        mut leave: impl FnMut(S::State, S::Action) -> Result<(), Error>,
    ) -> Result<Option<S::State>, Error> {
        let count = self.space.rank_count();
        let residue_of = |state: &S::State| {
            Ok::<_, Error>(self.residues.pair(checked_rank(&self.space, state, count)?))
        };
        let mut residue = residue_of(state)?;
        if residue == 0 {
            return Ok(None);
        }
        let mut here = state.clone();
        for _ in 0..self.layer_count {
            // Residues count from 1, so this is one less, modulo 3.
            let nearer = (residue + 1) % 3 + 1;
            let mut step = Ok(None);
            visit(&self.space, &here, |action, next| {
                if let Ok(None) = step {
                    step = residue_of(&next)
                        .map(|r| (r == nearer).then(|| (action, next.into_owned())));
                }
            })?;
            match step? {
                Some((action, next)) => {
                    leave(std::mem::replace(&mut here, next), action)?;
                    residue = nearer;
                }
                None if self.is_start(&here) => return Ok(Some(here)),
                None => break,
            }
        }
        Err(Error::contract(
            "no moves lead back to a start: the space is not `Undirected` as it claims, or its moves \
             have changed since the table was built",
        ))
    }
}

impl<S: SearchSpace> fmt::Debug for DistanceTable<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DistanceTable")
            .field("layers", &self.layer_count)
            .finish_non_exhaustive()
    }
}
