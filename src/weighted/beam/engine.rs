//! `Beam`, its options and its questions.

use std::hash::BuildHasher;
use std::iter::FusedIterator;
use std::marker::PhantomData;

use rustc_hash::FxBuildHasher;

use super::anytime::AnytimeBeam;
use super::search::{BeamSearch, Pass};
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::{Base, EveryState, TakesAnyGoal, Undominated};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::methods::engine_methods;
use crate::search::query::{Query, Question};
use crate::search::samples::Samples;
use crate::search::threads::OneThread;
use crate::space::{Dominance, Weighted};
use crate::stats::Stats;
use crate::weighted::best_first::CostBuffers;
use crate::weighted::bound::Bound;
use crate::weighted::direction::{Classing, Forwards};
use crate::weighted::host::{ContextOf, Host, Informed};
use crate::weighted::options::{bound_methods, store_methods};
use crate::weighted::paths::Lead;
use crate::weighted::setup::Setup;
use crate::weighted::solution::{Solution, solutions};

/// [Beam search](https://en.wikipedia.org/wiki/Beam_search) (Lowerre, 1976): a quick path that may not
/// be the cheapest. It goes layer by layer, and keeps the `width` new states of each with the least f =
/// g + h.
///
/// A path of d moves takes at most `width` × d expansions, and as many stored states. `some_path` may
/// miss every path; `anytime_paths` widens the beam until it has proven the cheapest.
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
#[doc(alias = "beam search")]
#[must_use]
pub struct Beam<S: Weighted, H = FxBuildHasher, Y = EveryState> {
    base: Base<S>,
    core: BeamCore<S, H, Y>,
}

/// The result of [`Beam`]'s `some_path`. Neither case proves anything.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum BeamOutcome<S, A, C> {
    /// A path to a goal, and its cost. A cheaper one may exist.
    MaybeNotCheapest(Path<S, A>, C),
    /// A layer was empty. A path may exist all the same.
    Inconclusive,
}

engine_methods!(Beam<S: Weighted, H, Y>, BeamCore<S, H, Y>, bound);
store_methods!(Beam<S, H, Y>);
bound_methods! {
    /// The h of `some_path` need not be admissible, so there only an h of infinity or `MAX` prunes a
    /// state.
    Beam<S, H, Y>, bound
}

impl<S: Weighted, H> TakesAnyGoal for Beam<S, H> {}

impl<S: Weighted> Beam<S> {
    /// An engine that keeps `width` states of each layer, and hashes them.
    pub fn new(space: S, width: usize) -> Self {
        Self {
            base: Base::new(space),
            core: BeamCore::new(CostBuffers::default(), Setup::default(), width),
        }
    }
}

impl<S: Weighted, H> Beam<S, H> {
    /// Dominance pruning, as on [`AStar`](crate::AStar::dominance): dominated states take no places in
    /// the beam. [`Dominance`] has an example.
    pub fn dominance(mut self) -> Beam<S, H, Undominated>
    where
        S: Dominance,
    {
        self.core.setup.prunes_dominated = true;
        Beam {
            base: self.base,
            core: self.core.with_marker(),
        }
    }
}

impl<S: Weighted, H> TakesAnyGoal for Beam<S, H, Undominated> {}

/// Questions for [`Beam`].
#[expect(clippy::type_complexity)]
impl<S: Weighted, H: BuildHasher, Y: Classing<S>, G: Goal<S>, P: FnMut(&Stats)>
    Query<'_, Beam<S, H, Y>, G, P>
{
    /// A path to the cheapest goal of the first layer that has one. The heuristic need not be
    /// admissible.
    pub fn some_path(
        &mut self,
        mut heuristic: impl FnMut(&S::State) -> S::Cost, // `UnitCost` counts in u32: add `as u32`.
    ) -> Result<BeamOutcome<S::State, S::Action, S::Cost>, Error> {
        self.ask(Question::Path, |core, job| {
            let starts = job.starts;
            let goal = core.run(&mut heuristic, job, |search, _, pass, context| {
                search.seed(starts, pass, context)?;
                search.find_goal(None, context)
            })?;
            let BeamCore { search, setup, .. } = core;
            let outcome = if let Some(goal) = goal {
                let path = setup.path(job.space, starts, search.nodes(), goal)?;
                BeamOutcome::MaybeNotCheapest(path, search.nodes().g(goal))
            } else {
                search.check_overflow()?;
                BeamOutcome::Inconclusive
            };
            search.finish(&|state| setup.rank(job.space, state), job.monitor.deadline);
            Ok(outcome)
        })
    }

    /// Complete anytime beam search, or CABS (Zhang, 1998): a good path soon, then cheaper ones, each
    /// with a proven lower bound, until the cheapest. The heuristic must be admissible.
    ///
    /// Each pass doubles the width, from the engine's own, and prunes every state whose f cannot beat
    /// the best path so far. Memory is that of the latest pass. It suits schedules and tours, whose
    /// paths all have about as many moves. Each pass must end, so give an infinite space a
    /// `within_cost`.
    ///
    /// The items, the limits and resuming are as for `anytime_paths` on [`AStar`](crate::AStar).
    ///
    /// ```
    /// use statesearch::{Beam, from_weighted_fn};
    ///
    /// let roads = from_weighted_fn(|&town: &char| match town {
    ///     'S' => vec![('M', 5), ('A', 1)],
    ///     'A' => vec![('M', 1)],
    ///     'M' => vec![('T', 1)],
    ///     _ => vec![],
    /// });
    /// let mut beam = Beam::new(roads, 2);
    /// let best = beam.start('S').target('T').anytime_paths(|_| 0).last().unwrap()?;
    /// assert_eq!((best.cost, best.lower_bound), (3, 3));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[doc(alias = "CABS", alias = "anytime beam search")]
    pub fn anytime_paths(
        &mut self,
        mut heuristic: impl FnMut(&S::State) -> S::Cost, // `UnitCost` counts in u32: add `as u32`.
    ) -> impl FusedIterator<Item = Result<Solution<S::State, S::Action, S::Cost>, Error>> {
        solutions(self, move |core, job| {
            let starts = job.starts;
            core.run(&mut heuristic, job, |search, anytime, pass, context| {
                anytime.advance(starts, pass, search, context)
            })?;
            core.note_stop(&mut heuristic, starts);
            core.anytime.incumbent.take_solution(&core.setup, job)
        })
    }

    /// The most promising path when a limit stopped the search. Only `anytime_paths` proves a bound above zero.
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        let Beam { base, core } = self.engine();
        let Some(node) = self.paused().and(core.search.most_promising()) else {
            return Ok(None);
        };
        let nodes = core.search.nodes();
        let path = core
            .setup
            .path(&base.space, self.real_starts(), nodes, node)?;
        let lower_bound = core.anytime.incumbent.lower_bound();
        Ok(Some(Lead { lower_bound, path }))
    }
}

#[expect(missing_debug_implementations)]
pub struct BeamCore<S: Weighted, H, Y> {
    search: BeamSearch<S::State, S::Cost>,
    anytime: AnytimeBeam<S::State, S::Cost>,
    setup: Setup<S, H>,
    width: usize,
    /// It belongs to the query.
    bound: Bound<S::Cost>,
    /// The heuristic's values when the search last stopped.
    samples: Samples<S::Cost>,
    marker: PhantomData<Y>,
}

impl<S: Weighted, H, Y> BeamCore<S, H, Y> {
    fn new(buffers: CostBuffers<S::State, S::Cost>, setup: Setup<S, H>, width: usize) -> Self {
        Self {
            search: BeamSearch::new(buffers),
            anytime: AnytimeBeam::new(),
            setup,
            width,
            bound: Bound::default(),
            samples: Samples::default(),
            marker: PhantomData,
        }
    }

    fn with_hasher<K>(self, hasher: K) -> BeamCore<S, K, Y> {
        let setup = self.setup.with_hasher(hasher);
        BeamCore::new(self.search.buffers, setup, self.width)
    }

    fn with_marker<V>(self) -> BeamCore<S, H, V> {
        BeamCore::new(self.search.buffers, self.setup, self.width)
    }

    fn swap_buffers(&mut self, buffers: &mut CostBuffers<S::State, S::Cost>) {
        std::mem::swap(&mut self.search.buffers, buffers);
    }

    /// Between two passes only a start is at hand.
    fn sampled<'s>(&'s self, starts: &'s [S::State]) -> impl Iterator<Item = &'s S::State> + Clone {
        starts.iter().take(1).chain(self.search.sampled())
    }

    /// Samples the heuristic for the next `run`.
    fn note_stop(&mut self, heuristic: &mut dyn FnMut(&S::State) -> S::Cost, starts: &[S::State]) {
        self.samples = Samples::of(self.sampled(starts), heuristic);
    }
}

impl<S: Weighted, H: BuildHasher, Y: Classing<S>> BeamCore<S, H, Y> {
    /// Has `steps` work on the search, given its first pass. The search starts over, unless the job
    /// resumes it with the same heuristic.
    fn run<G: Goal<S>, P: FnMut(&Stats), R>(
        &mut self,
        heuristic: &mut impl FnMut(&S::State) -> S::Cost,
        job: &mut Job<'_, '_, S, G, P>,
        steps: impl FnOnce(
            &mut BeamSearch<S::State, S::Cost>,
            &mut AnytimeBeam<S::State, S::Cost>,
            Pass<S::Cost>,
            &mut ContextOf<'_, '_, S>,
        ) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let samples = std::mem::take(&mut self.samples);
        if !job.fresh && samples.differ(self.sampled(job.starts), heuristic) {
            job.start_over(self.search.nodes().has_edges());
        }
        if job.fresh {
            self.search.restart(job.monitor.memory);
            self.anytime = AnytimeBeam::new();
        }
        let pass = Pass {
            width: self.width,
            layout: self.setup.layout(job.space),
            bound: self.bound,
            is_exhaustive: false,
        };
        let informed = &mut Informed(&mut *heuristic);
        let forwards = Forwards::<Y>::new();
        let outcome = OneThread.with_context(&self.setup, &forwards, informed, job, |context| {
            steps(&mut self.search, &mut self.anytime, pass, context)
        });
        if outcome.as_ref().is_err_and(Error::is_limit) {
            self.note_stop(heuristic, job.starts);
        }
        outcome
    }
}
