//! All shortest paths: how many there are, and each in turn.

use std::hash::BuildHasher;
use std::iter::FusedIterator;

use super::engine::{Engine, EveryState};
use super::table::Layered;
use super::{Bfs, InMemory};
use crate::goal::{Goal, NoGoal};
use crate::path::{PathOf, vanished};
use crate::query::Question;
use crate::space::visit;
use crate::{Error, ErrorKind, Path, Query, SearchSpace, Stats};

/// How far a count has come. It stays in the engine while a limit holds it up.
#[derive(Debug)]
pub(super) enum Counting<T, H> {
    Seeking,
    /// The nearest goals are at this depth, and the rest of their layer is still to be found.
    Finishing(usize),
    Summing(Box<Ways<T, H>>),
}

#[derive(Debug)]
pub(super) struct Ways<T, H> {
    layered: Layered<T, H>,
    depth: usize,
    /// The shortest paths to a goal from each state, last state first. `None` is too many.
    counts: Vec<Option<u128>>,
}

impl<T: Clone + Eq + std::hash::Hash, H: BuildHasher> Ways<T, H> {
    fn count_from(&self, position: usize) -> Option<u128> {
        self.counts[self.layered.numbered.states.len() - 1 - position]
    }

    /// Calls `each` with the moves from `position` that stay on a shortest path to a goal.
    fn onward<S: SearchSpace<State = T>>(
        &self,
        space: &S,
        position: usize,
        mut each: impl FnMut(S::Action, usize),
    ) -> Result<(), Error> {
        let numbered = &self.layered.numbered;
        let next_layer = self.layered.layer(self.layered.depth_at(position) + 1);
        visit(space, &numbered.states[position], |action, next| {
            if let Some(next) = numbered.position(&next)
                && next_layer.contains(&next)
                && self.count_from(next) != Some(0)
            {
                each(action, next);
            }
        })
    }
}

fn add(a: Option<u128>, b: Option<u128>) -> Option<u128> {
    a?.checked_add(b?)
}

/// All shortest paths.
impl<S, H, X, G, P> Query<'_, Bfs<S, InMemory<S::State, H>, X, EveryState>, G, P>
where
    S: SearchSpace,
    H: BuildHasher + Clone,
    G: Goal<S>,
    P: FnMut(&Stats),
    InMemory<S::State, H>: Engine<S, X, G, P> + Engine<S, X, NoGoal, P>,
{
    /// How many shortest paths lead from the starts to the nearest goals; 0 if there is none. Two
    /// moves between the same states make two paths.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let mut bfs = Bfs::new(from_fn(|&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)]));
    /// assert_eq!(bfs.start((0, 0)).target((5, 5)).count_shortest_paths()?, 252);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::Overflow`] if the count does not fit, or if the search does not finish.
    pub fn count_shortest_paths(&mut self) -> Result<u128, Error> {
        let Some(ways) = self.ways()? else {
            return Ok(0);
        };
        let total = ways
            .layered
            .layer(0)
            .map(|start| ways.count_from(start))
            .fold(Some(0), add);
        total.ok_or_else(|| {
            Error::new(
                ErrorKind::Overflow,
                "the count of shortest paths overflows u128",
            )
        })
    }

    /// Each path that [`count_shortest_paths`](Query::count_shortest_paths) counts, however many
    /// there are. The search runs at once, and the paths are built as they are taken.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let mut bfs = Bfs::new(from_fn(|&n: &u8| [n + 1, n + 2]));
    /// let mut query = bfs.start(0).target(3);
    /// let paths: Vec<_> = query.shortest_paths()?.collect::<Result<_, _>>()?;
    /// assert_eq!([paths[0].states(), paths[1].states()], [[0, 1, 3], [0, 2, 3]]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[expect(clippy::type_complexity)]
    pub fn shortest_paths(
        &mut self,
    ) -> Result<impl FusedIterator<Item = Result<Path<S::State, S::Action>, Error>>, Error>
    where
        S::Action: Clone,
    {
        let (ways, space) = (self.ways()?, self.engine().space());
        let starts = |ways: &Ways<_, _>| {
            let useful = ways
                .layered
                .layer(0)
                .rev()
                .filter(|&start| ways.count_from(start) != Some(0));
            useful.map(|start| (None, start)).collect()
        };
        let mut choices: Vec<_> = ways.as_deref().map(starts).into_iter().collect();
        let next = move || {
            let path = next_path(space, ways.as_ref()?, &mut choices);
            path.inspect_err(|_| choices.clear()).transpose()
        };
        Ok(std::iter::from_fn(next).fuse())
    }

    #[expect(clippy::type_complexity)]
    fn ways(&mut self) -> Result<Option<Box<Ways<S::State, H>>>, Error> {
        self.ask(Question::AllPaths, |core, mut job| {
            let (space, goal, meter) = (job.space, job.goal, job.watch.meter);
            if job.fresh || matches!(core.engine.counting, Counting::Seeking) {
                let Some(depth) = core.search(&mut job)?.distance else {
                    return Ok(None);
                };
                core.engine.counting = Counting::Finishing(depth);
            }
            let mut job = job.without_goal();
            if let Counting::Finishing(depth) = core.engine.counting {
                (job.fresh, job.within) = (false, depth);
                core.search(&mut job)?;
                let mut counts = Vec::new();
                meter.renew(&mut counts, core.engine.walk.visited.states.len())?;
                let layered = Layered::take(&mut core.engine, meter)
                    .inspect_err(|_| meter.free(&mut counts))?;
                core.engine.counting = Counting::Summing(Box::new(Ways {
                    layered,
                    depth,
                    counts,
                }));
            }
            if let Counting::Summing(ways) = &mut core.engine.counting {
                let goals_from = ways.layered.layer(ways.depth).start;
                for position in (0..ways.layered.numbered.states.len() - ways.counts.len()).rev() {
                    if position % 64 == 0 {
                        job.watch.check()?;
                    }
                    let mut count = Some(0);
                    if position >= goals_from {
                        count = Some(
                            goal.is_reached(space, &ways.layered.numbered.states[position])
                                .into(),
                        );
                    } else {
                        ways.onward(space, position, |_, next| {
                            count = add(count, ways.count_from(next))
                        })?;
                    }
                    ways.counts.push(count);
                }
            }
            match std::mem::replace(&mut core.engine.counting, Counting::Seeking) {
                Counting::Summing(ways) => Ok(Some(ways)),
                _ => Ok(None),
            }
        })
    }
}

/// For each depth, the moves not yet used up. The last of each is on the current path.
type Choices<A> = Vec<Vec<(Option<A>, usize)>>;

fn next_path<S: SearchSpace<Action: Clone>, H: BuildHasher>(
    space: &S,
    ways: &Ways<S::State, H>,
    choices: &mut Choices<S::Action>,
) -> Result<Option<PathOf<S>>, Error> {
    while choices.len() <= ways.depth {
        let Some(&(_, position)) = choices.last().and_then(|moves| moves.last()) else {
            return Ok(None);
        };
        let mut moves = Vec::new();
        ways.onward(space, position, |action, next| {
            moves.push((Some(action), next))
        })?;
        if moves.is_empty() {
            return Err(vanished(choices.len() - 1));
        }
        moves.reverse();
        choices.push(moves);
    }
    let current = || choices.iter().filter_map(|moves| moves.last());
    let states = current()
        .map(|&(_, at)| ways.layered.numbered.states[at].clone())
        .collect();
    let actions = current().filter_map(|(action, _)| action.clone()).collect();
    while choices
        .last_mut()
        .is_some_and(|moves| moves.pop().is_some() && moves.is_empty())
    {
        choices.pop();
    }
    Ok(Some(Path { states, actions }))
}
