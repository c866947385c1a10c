//! `Beam`, its options and its questions.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::search::BeamSearch;
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::{Base, TakesAnyGoal};
use crate::search::goal::Goal;
use crate::search::methods::engine_methods;
use crate::search::query::{Query, Question};
use crate::search::samples::Samples;
use crate::search::threads::OneThread;
use crate::space::{Arithmetic, Weighted};
use crate::stats::Stats;
use crate::weighted::best_first::CostBuffers;
use crate::weighted::bound::Bound;
use crate::weighted::direction::FORWARDS;
use crate::weighted::host::{Host, Informed};
use crate::weighted::options::{bound_methods, store_methods};
use crate::weighted::paths::Lead;
use crate::weighted::setup::Setup;

/// Beam search: a quick path that may not be the best. It goes layer by layer, and keeps of each only
/// the `width` new states whose cost plus estimate is least.
///
/// ```
/// use statesearch::spaces::Tiles;
/// use statesearch::{Beam, BeamOutcome, UnitCost};
///
/// let tiles = Tiles::new(4, 4)?;
/// let board = tiles.board(&[14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3])?.unwrap();
///
/// match Beam::new(UnitCost(&tiles), 100).start(board).some_path(|b| tiles.manhattan(b))? {
///     BeamOutcome::MaybeNotCheapest(path, _) => assert!(path.moves() >= 57),
///     BeamOutcome::Inconclusive => println!("try a wider beam"),
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Beam<S: Weighted, H = FxBuildHasher> {
    base: Base<S>,
    core: BeamCore<S, H>,
}

/// What a [`Beam`] came to. Neither case proves anything.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum BeamOutcome<S, A, C> {
    /// A path to a goal, and its cost. A cheaper one may exist.
    MaybeNotCheapest(Path<S, A>, C),
    /// The beam died out. A path may exist all the same.
    Inconclusive,
}

engine_methods!(Beam<S: Weighted, H>, BeamCore<S, H>, bound);
store_methods!(Beam<S, H>);
bound_methods! {
    /// A beam's heuristic may overestimate, so it rules a state out only with infinity or `MAX`.
    Beam<S, H>, bound
}

impl<S: Weighted, H> TakesAnyGoal for Beam<S, H> {}

impl<S: Weighted> Beam<S> {
    /// An engine that keeps `width` states of each layer, and hashes them.
    pub fn new(space: S, width: usize) -> Self {
        Self {
            base: Base::new(space),
            core: BeamCore {
                search: BeamSearch::new(width, CostBuffers::default()),
                setup: Setup::default(),
                bound: Bound::default(),
                samples: Samples::default(),
            },
        }
    }
}

/// Questions for [`Beam`].
#[expect(clippy::type_complexity)]
impl<S: Weighted, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)> Query<'_, Beam<S, H>, G, P> {
    /// A path to the cheapest goal of the first layer that has one. The heuristic may overestimate.
    pub fn some_path(
        &mut self,
        mut heuristic: impl FnMut(&S::State) -> S::Cost, // `UnitCost` counts in u32: add `as u32`.
    ) -> Result<BeamOutcome<S::State, S::Action, S::Cost>, Error> {
        self.ask(Question::Path, |core, job| {
            let BeamCore {
                search,
                setup,
                bound,
                samples,
            } = core;
            let (space, starts) = (job.space, job.starts);
            if !job.fresh && samples.differ(search.sampled(), &mut heuristic) {
                job.start_over(search.nodes().has_edges());
            }
            if job.fresh {
                search.restart(job.monitor.memory);
            }
            let goal = OneThread.with_context(
                setup,
                &FORWARDS,
                &mut Informed(&mut heuristic),
                job,
                |context| {
                    search.seed(starts, setup.layout(space), *bound, context)?;
                    search.find_goal(context)
                },
            );
            if goal.as_ref().is_err_and(Error::is_limit) {
                *samples = Samples::of(search.sampled(), &mut heuristic);
            }
            let mut outcome = BeamOutcome::Inconclusive;
            if let Some(goal) = goal? {
                let path = setup.path(space, starts, search.nodes(), goal)?;
                outcome = BeamOutcome::MaybeNotCheapest(path, search.nodes().g(goal));
            }
            search.finish(&|state| setup.rank(space, state), job.monitor.deadline);
            Ok(outcome)
        })
    }

    /// The most promising path when a limit stopped the search. A beam proves no bound above zero.
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        let Beam { base, core } = self.engine();
        let Some(node) = self.paused().and(core.search.most_promising()) else {
            return Ok(None);
        };
        let path = core
            .setup
            .path(&base.space, self.real_starts(), core.search.nodes(), node)?;
        Ok(Some(Lead {
            lower_bound: S::Cost::no_cost(),
            path,
        }))
    }
}

#[expect(missing_debug_implementations)]
pub struct BeamCore<S: Weighted, H> {
    search: BeamSearch<S::State, S::Cost>,
    setup: Setup<S, H>,
    /// It belongs to the query.
    bound: Bound<S::Cost>,
    /// The heuristic's values when the search last stopped.
    samples: Samples<S::Cost>,
}

impl<S: Weighted, H> BeamCore<S, H> {
    fn with_hasher<K>(self, hasher: K) -> BeamCore<S, K> {
        BeamCore {
            search: self.search,
            setup: self.setup.with_hasher(hasher),
            bound: self.bound,
            samples: self.samples,
        }
    }

    fn swap_buffers(&mut self, buffers: &mut CostBuffers<S::State, S::Cost>) {
        std::mem::swap(&mut self.search.buffers, buffers);
    }
}
