//! Where a weighted search runs. This is the last code that knows the types of the user's closures: it
//! puts them behind a [`Context`].

use std::hash::BuildHasher;

use super::best_first::{Context, Edges, Problem};
use super::direction::{Classing, Direction, Forwards};
use super::setup::Setup;
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::threads::OneThread;
#[cfg(feature = "rayon")]
use crate::search::threads::Threads;
use crate::space::{SearchSpace, Weighted};
use crate::stats::Stats;
use crate::store::MemoryBudget;
use crate::store::heap::heap_of;

pub type ContextOf<'a, 'm, S> = Context<'a, 'm, <S as SearchSpace>::State, <S as Weighted>::Cost>;

/// Stands for the heuristic in the bounds of a search that has none.
#[derive(Debug)]
#[non_exhaustive]
pub struct Blind;

/// The user's heuristic.
#[derive(Debug)]
pub struct Informed<F>(pub F);

/// A heuristic, or none.
pub trait Heuristic<T, C> {
    /// Whether `get` gives one. As a constant, it lets a search compile only the loop that it needs.
    const IS_GIVEN: bool = true;

    fn get(&mut self) -> Option<&mut dyn FnMut(&T) -> C>;
}

impl<T, C> Heuristic<T, C> for Blind {
    const IS_GIVEN: bool = false;

    fn get(&mut self) -> Option<&mut dyn FnMut(&T) -> C> {
        None
    }
}

impl<T, C, F: FnMut(&T) -> C> Heuristic<T, C> for Informed<F> {
    fn get(&mut self) -> Option<&mut dyn FnMut(&T) -> C> {
        Some(&mut self.0)
    }
}

/// A heuristic that threads can share, or none.
#[cfg(feature = "rayon")]
pub trait SharedHeuristic<T, C> {
    fn share(&self) -> Option<&(dyn Fn(&T) -> C + Sync)>;
}

#[cfg(feature = "rayon")]
impl<T, C> SharedHeuristic<T, C> for Blind {
    fn share(&self) -> Option<&(dyn Fn(&T) -> C + Sync)> {
        None
    }
}

#[cfg(feature = "rayon")]
impl<T, C, F: Fn(&T) -> C + Sync> SharedHeuristic<T, C> for Informed<F> {
    fn share(&self) -> Option<&(dyn Fn(&T) -> C + Sync)> {
        Some(&self.0)
    }
}

/// Threads that can run a best-first search with the hasher `H`, the goal `G`, the progress callback
/// `P`, the heuristic `E` and the direction `D`. What they need of those stands as bounds on their
/// impl.
#[diagnostic::on_unimplemented(
    message = "threads cannot share all that this search uses",
    note = "the space, its states, the hasher and the goal must be `Sync`, and the progress callback `Send`"
)]
pub trait Host<S: Weighted, H, G, P, E, D = Forwards> {
    /// Lends `search` a context for the job.
    #[doc(hidden)]
    fn with_context<R>(
        &self,
        setup: &Setup<S, H>,
        direction: &D,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
        search: impl FnOnce(&mut ContextOf<'_, '_, S>) -> R,
    ) -> R;
}

impl<S, H, G, P, E, D> Host<S, H, G, P, E, D> for OneThread
where
    S: Weighted,
    H: BuildHasher,
    G: Goal<S>,
    P: FnMut(&Stats),
    E: Heuristic<S::State, S::Cost>,
    D: Direction<S>,
{
    #[inline]
    fn with_context<R>(
        &self,
        setup: &Setup<S, H>,
        direction: &D,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
        search: impl FnOnce(&mut ContextOf<'_, '_, S>) -> R,
    ) -> R {
        let Job { space, goal, .. } = *job;
        search(&mut Context {
            problem: &UserProblem {
                space,
                goal,
                setup,
                direction,
                memory: job.monitor.memory,
            },
            heuristic: heuristic.get().map(|heuristic| heuristic as _),
            workers: None,
            monitor: job.monitor,
        })
    }
}

#[cfg(feature = "rayon")]
impl<S, H, G, P, E, D> Host<S, H, G, P, E, D> for Threads
where
    S: Weighted<State: Send + Sync> + Sync,
    H: BuildHasher + Send + Sync,
    G: Goal<S> + Sync,
    P: FnMut(&Stats) + Send,
    E: SharedHeuristic<S::State, S::Cost>,
    D: Direction<S> + Sync,
{
    fn with_context<R>(
        &self,
        setup: &Setup<S, H>,
        direction: &D,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
        search: impl FnOnce(&mut ContextOf<'_, '_, S>) -> R,
    ) -> R {
        let Job { space, goal, .. } = *job;
        let problem = &UserProblem {
            space,
            goal,
            setup,
            direction,
            memory: job.monitor.memory,
        };
        let mut heuristic = heuristic.share();
        let pool = super::best_first::Pool {
            threads: self,
            problem,
            heuristic,
        };
        search(&mut Context {
            problem,
            heuristic: heuristic.as_mut().map(|heuristic| heuristic as _),
            workers: (self.size() > 1).then_some(&pool),
            monitor: job.monitor,
        })
    }
}

pub(super) struct UserProblem<'a, S: Weighted, H, G, D> {
    pub space: &'a S,
    pub goal: &'a G,
    pub setup: &'a Setup<S, H>,
    pub direction: &'a D,
    pub memory: &'a MemoryBudget,
}

impl<S, H, G, D> Problem<S::State, S::Cost> for UserProblem<'_, S, H, G, D>
where
    S: Weighted,
    H: BuildHasher,
    G: Goal<S>,
    D: Direction<S>,
{
    fn expand(
        &self,
        state: &S::State,
        edges: &mut Edges<S::State, S::Cost>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let mut writer = edges.writer(memory);
        let generated = self.direction.each_edge(
            self.space,
            state,
            #[inline(always)]
            |cost, next| {
                let heap = heap_of(self.space, &next, memory);
                writer.push(next, cost, heap);
            },
        );
        let outcome = writer.finish(generated);
        outcome.inspect_err(|error| memory.note_lost_successors(error))
    }

    fn is_goal(&self, state: &S::State) -> bool {
        self.goal.is_reached(self.space, state)
    }

    fn key(&self, state: &S::State) -> u64 {
        self.setup.key(self.space, state)
    }

    fn heap_bytes(&self, state: &S::State) -> u64 {
        heap_of(self.space, state, self.memory)
    }

    fn dominance_hash(&self, state: &S::State) -> u64 {
        D::Classing::dominance_hash(self.space, state, self.setup.hashing())
    }

    fn have_same_key(&self, a: &S::State, b: &S::State) -> bool {
        D::Classing::have_same_key(self.space, a, b)
    }

    fn dominates(&self, a: &S::State, b: &S::State) -> bool {
        D::Classing::dominates(self.space, a, b)
    }
}
