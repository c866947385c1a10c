//! All shortest paths: how many there are, each of them, and the states on them.

use std::hash::{BuildHasher, Hash};
use std::iter::FusedIterator;

use super::InMemoryCore;
use super::layered::Layered;
use crate::bfs::engine::{Engine, Keep};
use crate::bfs::frontier::InMemory;
use crate::bfs::options::Bfs;
use crate::error::{Error, ErrorKind};
use crate::path::{Path, push_on_path, room_for_path};
use crate::search::engine::EveryState;
use crate::search::goal::{Goal, NoGoal};
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::search::replay::{PathOf, vanished};
use crate::space::{SearchSpace, visit};
use crate::stats::Stats;

/// A number of paths. `None` is too many.
type PathCount = Option<u128>;

fn add(a: PathCount, b: PathCount) -> PathCount {
    a?.checked_add(b?)
}

/// How far a count has come.
#[derive(Default)]
struct Counting {
    /// The depth of the nearest goals, once one is found.
    depth: Option<usize>,
    /// The shortest paths to a goal from each state, last state first.
    counts: Vec<PathCount>,
    /// How many layers, from the last, are counted in full, and how many states those have.
    layers_done: usize,
    states_done: usize,
}

/// The states up to the nearest goals, each with its count.
struct ShortestPathDag<T, H> {
    layered: Layered<T, H>,
    depth: usize,
    counts: Vec<PathCount>,
}

impl<T: Clone + Eq + Hash, H: BuildHasher> ShortestPathDag<T, H> {
    fn count_from(&self, position: usize) -> PathCount {
        self.counts[self.counts.len() - 1 - position]
    }

    /// Calls `each` with the moves from `position` that stay on a shortest path to a goal.
    fn onward<S: SearchSpace<State = T>>(
        &self,
        space: &S,
        position: usize,
        mut each: impl FnMut(S::Action, usize),
    ) -> Result<(), Error> {
        let layered = &self.layered;
        let next_layer = layered.layer(layered.depth_at(position) + 1);
        visit(space, &layered.states()[position], |action, next| {
            if let Some(next) = layered.position(&next)
                && next_layer.contains(&next)
                && self.count_from(next) != Some(0)
            {
                each(action, next);
            }
        })
    }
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
    /// How many shortest paths lead from the starts to the nearest goals; 0 if there is none. Parallel
    /// edges make different paths.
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
        let Some(dag) = self.dag()? else {
            return Ok(0);
        };
        let counts = dag.layered.layer(0).map(|start| dag.count_from(start));
        let total = counts.fold(Some(0), add);
        let message = "the count of shortest paths overflows u128";
        total.ok_or_else(|| Error::new(ErrorKind::Overflow, message))
    }

    /// Each path that [`count_shortest_paths`](Query::count_shortest_paths) counts, however many there
    /// are. The search runs at once, and the paths are built lazily.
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
    #[doc(alias = "all shortest paths")]
    #[expect(clippy::type_complexity)]
    pub fn shortest_paths(
        &mut self,
    ) -> Result<impl FusedIterator<Item = Result<Path<S::State, S::Action>, Error>>, Error>
    where
        S::Action: Clone,
    {
        // In a box, the table does not keep the iterator from being `Unpin`.
        let dag = self.dag()?.map(Box::new);
        let space = self.engine().space();
        let mut choices = Vec::new();
        if let Some(dag) = &dag {
            let starts = dag.layered.layer(0).rev();
            let useful = starts.filter(|&start| dag.count_from(start) != Some(0));
            choices.push(useful.map(|start| (None, start)).collect());
        }
        let next = move || {
            let path = next_path(space, dag.as_ref()?, &mut choices);
            path.inspect_err(|_| choices.clear()).transpose()
        };
        Ok(std::iter::from_fn(next).fuse())
    }

    /// Each state on any path that [`count_shortest_paths`](Query::count_shortest_paths) counts, once,
    /// nearest first. No path is listed, so they may be too many to count.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let mut bfs = Bfs::new(from_fn(|&n: &u8| [n + 1, n + 3]));
    /// assert_eq!(bfs.start(0).target(4).states_on_shortest_paths()?, [0, 1, 3, 4]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn states_on_shortest_paths(&mut self) -> Result<Vec<S::State>, Error> {
        let mut on_paths = Vec::new();
        let Some(dag) = self.dag()? else {
            return Ok(on_paths);
        };
        for (position, state) in dag.layered.states().iter().enumerate() {
            if dag.count_from(position) != Some(0) {
                push_on_path(&mut on_paths, state.clone())?;
            }
        }
        Ok(on_paths)
    }

    fn dag(&mut self) -> Result<Option<ShortestPathDag<S::State, H>>, Error> {
        self.ask(Question::AllPaths, |core, job| {
            job.resume(|counting, job| Self::complete_dag(counting, core, job))
        })
    }

    /// Finds a goal, then the rest of its layer, and then counts backwards from there.
    fn complete_dag(
        counting: &mut Counting,
        core: &mut InMemoryCore<S, H, X>,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<ShortestPathDag<S::State, H>>, Error> {
        if counting.depth.is_none() {
            counting.depth = core.search(Keep::TABLE, job)?.distance;
            core.engine.pass_goal(job.starts.len(), &|_| None);
        }
        let Some(depth) = counting.depth else {
            return Ok(None);
        };
        let mut rest = job.without_goal();
        rest.fresh = false;
        rest.within = depth;
        core.search(Keep::TABLE, &mut rest)?;

        if depth > 0 {
            job.monitor.repeat.request();
        }
        core.rules
            .check_repeat(job.space, job.starts, job.monitor)?;

        let engine = &mut core.engine;
        Layered::prepare(engine, job.monitor.budget())?;
        let memory = job.monitor.memory;
        let missing = engine.reached.store().len() - counting.counts.len();
        memory.reserve_exact(&mut counting.counts, missing)?;
        while counting.layers_done < engine.layers.count() {
            counting.count_layer(engine, job)?;
        }
        Ok(Some(ShortestPathDag {
            layered: Layered::take(engine),
            depth,
            counts: std::mem::take(&mut counting.counts),
        }))
    }
}

impl Counting {
    /// Finishes the deepest layer that is not counted in full.
    fn count_layer<S: SearchSpace, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        engine: &InMemory<S::State, H>,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        let store = engine.reached.store();
        let sizes = engine.layers.sizes();
        let size = sizes[sizes.len() - 1 - self.layers_done] as usize;
        let end = store.len() - self.states_done;
        for position in (end - size..store.len() - self.counts.len()).rev() {
            job.monitor.poll()?;
            let state = &store.items()[position];
            let mut count = Some(0);
            if self.layers_done == 0 {
                count = Some(job.goal.is_reached(job.space, state).into());
            } else {
                job.monitor.spend_expansion()?;
                // A move leads at most one layer on, so any state past this layer is in the next.
                visit(job.space, state, |_, next| {
                    let next = store.position(store.key(&next, &engine.hashing), &next);
                    if let Some(next) = next.filter(|&next| next >= end) {
                        count = add(count, self.counts[store.len() - 1 - next]);
                    }
                })?;
            }
            self.counts.push(count);
        }
        self.layers_done += 1;
        self.states_done += size;
        Ok(())
    }
}

/// For each depth, the moves not yet used up. The last of each is on the current path.
type Choices<A> = Vec<Vec<(Option<A>, usize)>>;

fn next_path<S: SearchSpace<Action: Clone>, H: BuildHasher>(
    space: &S,
    dag: &ShortestPathDag<S::State, H>,
    choices: &mut Choices<S::Action>,
) -> Result<Option<PathOf<S>>, Error> {
    while choices.len() <= dag.depth {
        let Some(&(_, position)) = choices.last().and_then(|moves| moves.last()) else {
            return Ok(None);
        };
        let mut moves = Vec::new();
        let mut room = Ok(());
        dag.onward(space, position, |action, next| {
            if room.is_ok() {
                room = push_on_path(&mut moves, (Some(action), next));
            }
        })?;
        room?;
        if moves.is_empty() {
            return Err(vanished(choices.len() - 1));
        }
        moves.reverse();
        push_on_path(choices, moves)?;
    }
    let current = || choices.iter().filter_map(|moves| moves.last());
    let mut states = room_for_path(choices.len())?;
    states.extend(current().map(|&(_, at)| dag.layered.states()[at].clone()));
    let mut actions = room_for_path(dag.depth)?;
    actions.extend(current().filter_map(|(action, _)| action.clone()));
    // The next path branches off at the deepest state that has another move left.
    while let Some(moves) = choices.last_mut() {
        moves.pop();
        if !moves.is_empty() {
            break;
        }
        choices.pop();
    }
    Ok(Some(Path { states, actions }))
}
