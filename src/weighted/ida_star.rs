//! Iterative-deepening A*.

use std::borrow::Cow;
use std::hash::Hash;

use super::graph::{Forwards, Heading};
use super::lead::{Lead, cheapest_through, lead};
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::Base;
use crate::search::engine::TakesAnyGoal;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::search::watch::state_limit;
use crate::search::words::engine_words;
use crate::space::Weighted;
use crate::space::{Cost, add_cost, add_estimate};
use crate::stats::Stats;
use crate::store::Meter;
use crate::store::meter::bytes;
use crate::store::on_path::OnPath;

/// IDA\*: the cheapest path, in memory linear in its length.
///
/// It searches depth first under a rising bound, and remembers only the current path. That suits
/// puzzles with a good heuristic, few distinct costs and few ways to each state. On grids use
/// [`AStar`](crate::AStar). The answer is exact if the heuristic never overestimates.
///
/// ```
/// use statesearch::spaces::Tiles;
/// use statesearch::{IdaStar, UnitCost};
///
/// let tiles = Tiles::new(3, 3)?;
/// let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3])?.unwrap();
/// assert_eq!(IdaStar::new(UnitCost(&tiles)).start(board).cost(|b| tiles.manhattan(b))?, Some(31));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct IdaStar<S: Weighted> {
    base: Base<S>,
    core: Dive<S::State, S::Cost>,
}

engine_words!(IdaStar<S: Weighted>, Dive<S::State, S::Cost>);

impl<S: Weighted> TakesAnyGoal for IdaStar<S> {}

impl<S: Weighted> IdaStar<S> {
    /// An engine for `space`, which may be a reference.
    pub fn new(space: S) -> Self {
        Self {
            base: Base::new(space),
            core: Dive::default(),
        }
    }
}

/// Questions for [`IdaStar`].
#[expect(clippy::type_complexity)]
impl<S: Weighted, G: Goal<S>, P: FnMut(&Stats)> Query<'_, IdaStar<S>, G, P> {
    /// The cheapest path from a start to a goal, and its cost.
    pub fn cheapest_path(
        &mut self,
        heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
        self.ask(Question::Path, |core, job| {
            let found = core.search(job, heuristic)?;
            found
                .map(|(depth, cost)| {
                    Ok((
                        cheapest_through(job.space, core.path[..=depth].to_vec())?,
                        cost,
                    ))
                })
                .transpose()
        })
    }

    /// The least cost from a start to a goal.
    pub fn cost(
        &mut self,
        heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<Option<S::Cost>, Error> {
        self.ask(Question::Distance, |core, job| {
            Ok(core.search(job, heuristic)?.map(|(_, cost)| cost))
        })
    }

    /// What the search had learnt when a limit stopped it. `None` if it is not stopped, or has
    /// expanded no state yet.
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        let IdaStar { base, core } = self.engine();
        self.paused().map_or(Ok(None), |_| {
            lead(&base.space, core.bound, core.promising_path.clone())
        })
    }
}

/// A state that is within the bound and waits its turn.
#[derive(Debug)]
struct Waiting<T, C> {
    state: T,
    cost: C,
    estimate: C,
    depth: usize,
}

/// Neither stack ever shrinks: old entries are overwritten, which reuses the heap that they own.
#[derive(Debug)]
pub struct Dive<T, C> {
    path: Vec<T>,
    on_path: OnPath,
    stack: Vec<Waiting<T, C>>,
    height: usize,
    bound: C,
    /// The least cost plus estimate that went over the bound.
    next_bound: Option<C>,
    least_estimate: Option<C>,
    promising_path: Vec<T>,
    /// How many states at the front of `path` are still those of `promising_path`.
    in_common: usize,
}

impl<T, C: Cost> Default for Dive<T, C> {
    fn default() -> Self {
        let (path, stack, promising_path) = Default::default();
        let (bound, next_bound) = (C::NOTHING, Some(C::NOTHING));
        let on_path = OnPath::new();
        Self {
            path,
            on_path,
            stack,
            height: 0,
            bound,
            next_bound,
            least_estimate: None,
            promising_path,
            in_common: 0,
        }
    }
}

impl<T: Clone + Eq + Hash, C: Cost> Dive<T, C> {
    /// The depth of the goal, to which `path` leads, and its cost.
    fn search<S: Weighted<State = T, Cost = C>, G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        mut heuristic: impl FnMut(&T) -> C,
    ) -> Result<Option<(usize, C)>, Error> {
        let (space, meter) = (job.space, job.watch.meter);
        if job.fresh {
            (self.height, self.bound) = (0, C::NOTHING);
            (self.next_bound, self.least_estimate) = (Some(C::NOTHING), None);
            self.promising_path.clear();
            meter.inherit(
                self,
                bytes(&self.path) + bytes(&self.stack) + bytes(&self.promising_path),
            );
        }
        for step in 0u64.. {
            if step % 64 == 0 {
                job.watch.check()?;
            }
            if job.watch.stats.found > job.watch.most_states {
                return Err(state_limit(job.watch.most_states));
            }
            let Some(top) = self.height.checked_sub(1) else {
                let Some(bound) = self.next_bound else { break };
                meter.reserve(&mut self.stack, job.starts.len())?;
                let mut offers = Offers {
                    stack: &mut self.stack,
                    height: 0,
                    bound,
                    next_bound: None,
                    meter,
                };
                for start in job.starts.iter().rev() {
                    offers.offer(Cow::Borrowed(start), C::NOTHING, heuristic(start), 0)?;
                }
                (self.height, self.bound, self.next_bound) =
                    (offers.height, bound, offers.next_bound);
                job.watch.stats.found += job.starts.len() as u64;
                continue;
            };

            let Waiting {
                ref mut state,
                cost,
                estimate,
                depth,
            } = self.stack[top];
            if !self.on_path.admits(&self.path[..depth], state) {
                self.height = top;
                continue;
            }
            match self.path.get_mut(depth) {
                Some(slot) => slot.clone_from(state),
                None => meter.push(&mut self.path, state.clone())?,
            }
            self.in_common = self.in_common.min(depth);
            let (state, earlier) = (&self.path[depth], &self.path[..depth]);
            if job.goal.is_reached(space, state) {
                return Ok(Some((depth, cost)));
            }
            if self.least_estimate.is_none_or(|least| estimate < least) {
                let missing = (depth + 1).saturating_sub(self.promising_path.len());
                meter.reserve(&mut self.promising_path, missing)?;
                self.promising_path.truncate(self.in_common);
                self.promising_path
                    .extend_from_slice(&self.path[self.in_common..=depth]);
                (self.least_estimate, self.in_common) = (Some(estimate), depth + 1);
            }

            let Self {
                bound, next_bound, ..
            } = *self;
            let mut offers = Offers {
                stack: &mut self.stack,
                height: top,
                bound,
                next_bound,
                meter,
            };
            let (mut examined, mut refusal) = (0, None);
            Forwards::each_move(
                space,
                state,
                #[inline(always)]
                |step, next| {
                    // The way straight back is by far the commonest repeat, and needs no estimate.
                    if earlier.last() != Some(&next) {
                        examined += 1;
                        let estimate = heuristic(&next);
                        if let Err(error) = add_cost(cost, step)
                            .and_then(|total| offers.offer(next, total, estimate, depth + 1))
                        {
                            refusal.get_or_insert(error);
                        }
                    }
                },
            )?;
            if let Some(error) = refusal {
                self.stack[top] = Waiting {
                    state: state.clone(),
                    cost,
                    estimate,
                    depth,
                };
                return Err(error);
            }
            (self.height, self.next_bound) = (offers.height, offers.next_bound);
            job.watch.stats.found += examined;
            job.watch.stats.expanded += 1;
        }
        Ok(None)
    }
}

/// The stack while one state's successors go on it.
struct Offers<'a, T, C> {
    stack: &'a mut Vec<Waiting<T, C>>,
    height: usize,
    bound: C,
    next_bound: Option<C>,
    meter: &'a Meter,
}

impl<T: Clone, C: Cost> Offers<'_, T, C> {
    #[inline(always)]
    fn offer(
        &mut self,
        state: Cow<'_, T>,
        cost: C,
        estimate: C,
        depth: usize,
    ) -> Result<(), Error> {
        let priority = add_estimate(cost, estimate)?;
        if priority > self.bound {
            self.next_bound = Some(
                self.next_bound
                    .filter(|&next| next < priority)
                    .unwrap_or(priority),
            );
            return Ok(());
        }
        match (self.stack.get_mut(self.height), state) {
            (Some(slot), Cow::Owned(state)) => {
                *slot = Waiting {
                    state,
                    cost,
                    estimate,
                    depth,
                }
            }
            (Some(slot), Cow::Borrowed(state)) => {
                slot.state.clone_from(state);
                (slot.cost, slot.estimate, slot.depth) = (cost, estimate, depth);
            }
            (None, state) => self.meter.push(
                self.stack,
                Waiting {
                    state: state.into_owned(),
                    cost,
                    estimate,
                    depth,
                },
            )?,
        }
        self.height += 1;
        Ok(())
    }
}
