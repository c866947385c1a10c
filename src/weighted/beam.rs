//! Beam search.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::applicants::{Applicant, Applicants};
use super::heading::FORWARDS;
use super::options::store_methods;
use super::paths::{Lead, Priced};
use super::reach::bound_methods;
use super::tree::Tree;
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::{Base, TakesAnyGoal};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::methods::engine_methods;
use crate::search::query::{Query, Question};
use crate::space::{Arithmetic, Weighted, add_cost, add_estimate, overflow};
use crate::stats::Stats;
use crate::store::Demand;
use crate::store::fused::heap_of;
use crate::store::nodes::NO_PARENT;

/// The limits are looked at after this many steps.
const STEPS_A_CHECK: u32 = 64;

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

engine_methods!(Beam<S: Weighted, H>, BeamCore<S, H>, tree.course.reach);
store_methods!(Beam<S, H>, tree);
bound_methods! {
    /// A beam's heuristic may overestimate, so it rules a state out only with infinity or `MAX`.
    Beam<S, H>, tree.course.reach
}

impl<S: Weighted, H> TakesAnyGoal for Beam<S, H> {}

impl<S: Weighted> Beam<S> {
    /// An engine that keeps `width` states of each layer, and hashes them.
    pub fn new(space: S, width: usize) -> Self {
        Self {
            base: Base::new(space),
            core: BeamCore::new(Tree::default(), width),
        }
    }
}

/// Questions for [`Beam`].
#[expect(clippy::type_complexity)]
impl<S: Weighted, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)> Query<'_, Beam<S, H>, G, P> {
    /// A path to the cheapest goal of the first layer that has one. The heuristic may overestimate.
    pub fn some_path(
        &mut self,
        heuristic: impl FnMut(&S::State) -> S::Cost, // `UnitCost` counts in u32: add `as u32`.
    ) -> Result<BeamOutcome<S::State, S::Action, S::Cost>, Error> {
        self.ask(Question::Path, |core, job| {
            let found = core.search(job, heuristic)?;
            core.clear(Some(job.space));
            // What finds no time now is left to the next query.
            _ = core.tree.graph.nodes.finish_clearing(job.monitor.deadline);
            Ok(match found {
                Some((path, cost)) => BeamOutcome::MaybeNotCheapest(path, cost),
                None => BeamOutcome::Inconclusive,
            })
        })
    }

    /// The most promising path when a limit stopped the search. A beam proves no bound above zero.
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        let Beam { base, core } = self.engine();
        let Some((_, node)) = self.paused().and(core.most_promising) else {
            return Ok(None);
        };
        let path = core.tree.graph.path_to(&base.space, node)?;
        Ok(Some(Lead {
            lower_bound: S::Cost::no_cost(),
            path,
        }))
    }
}

#[expect(missing_debug_implementations)]
pub struct BeamCore<S: Weighted, H> {
    tree: Tree<S, H>,
    width: usize,
    /// The nodes of the last layer that are still to be expanded. `None` before the starts.
    todo: Option<Range<u32>>,
    /// The node whose moves the tree's offers are.
    source: u32,
    /// The new successors of the last layer, and the cheapest of them that is a goal.
    applicants: Applicants<S::State, S::Cost>,
    goal: Option<Applicant<S::State, S::Cost>>,
    most_promising: Option<(S::Cost, u32)>,
    overflow: Option<(S::Cost, S::Cost)>,
}

impl<S: Weighted, H> BeamCore<S, H> {
    fn new(tree: Tree<S, H>, width: usize) -> Self {
        Self {
            tree,
            width,
            todo: None,
            source: NO_PARENT,
            applicants: Applicants::new(width),
            goal: None,
            most_promising: None,
            overflow: None,
        }
    }

    fn with_hasher<K>(self, hasher: K) -> BeamCore<S, K> {
        BeamCore::new(self.tree.with_hasher(hasher), self.width)
    }

    fn clear(&mut self, space: Option<&S>) {
        self.tree.clear(space);
        self.todo = None;
        self.source = NO_PARENT;
        self.applicants = Applicants::new(self.width);
        self.goal = None;
        self.most_promising = None;
        self.overflow = None;
    }
}

impl<S: Weighted, H: BuildHasher> BeamCore<S, H> {
    fn search<G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        mut heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<Option<Priced<S>>, Error> {
        let space = job.space;
        let memory = job.monitor.memory;
        if job.fresh {
            self.clear(None);
            self.tree.inherit(memory);
            self.tree.course.reach.check()?;
        }
        loop {
            job.monitor.check()?;
            for _ in 0..STEPS_A_CHECK {
                let Tree { graph, offers, .. } = &mut self.tree;
                let Some(todo) = &mut self.todo else {
                    graph.nodes.finish_clearing(job.monitor.deadline)?;
                    graph.offer_starts(space, job.starts, offers, memory)?;
                    self.todo = Some(0..0);
                    continue;
                };
                let found = graph.nodes.list().len() as u32;
                let has_applicants = self.applicants.best().is_some();
                if self.applicants.need_tending() {
                    self.applicants.tend(space, memory)?;
                } else if !offers.is_empty() {
                    self.apply(job, &mut heuristic)?;
                } else if todo.start < todo.end {
                    graph.list_screened(space, &FORWARDS, todo.start, offers, memory)?;
                    self.source = todo.start;
                    todo.start += 1;
                    job.monitor.stats.expanded += 1;
                } else if self.goal.is_some() && has_applicants {
                    self.applicants.dismiss();
                } else if self.goal.is_some() {
                    return self.path_to_goal(job).map(Some);
                } else if ((found - todo.end) as usize) < self.width && has_applicants {
                    self.admit_best(job)?;
                } else if found > todo.end {
                    *todo = todo.end..found;
                    self.applicants.dismiss();
                } else {
                    return self
                        .overflow
                        .map_or(Ok(None), |(total, step)| Err(overflow(total, step)));
                }
            }
        }
    }

    /// Makes the first offer an applicant, if its state is new.
    fn apply<G: Goal<S>, P>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        mut heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<(), Error> {
        let memory = job.monitor.memory;
        let reach = self.tree.course.reach;
        let Tree { graph, offers, .. } = &mut self.tree;
        let source = graph.nodes.list().get(self.source as usize);
        let total = source.map_or(S::Cost::no_cost(), |source| source.cost);
        let (offer, _) = offers.first();
        let cost = add_cost(total, offer.step)?;
        let is_new = graph.node_of(job.space, &offer.state).is_none();
        if is_new && cost.is_none() && reach.most().is_none() {
            self.overflow.get_or_insert((total, offer.step));
        }
        let cost = cost.filter(|&cost| is_new && !reach.excludes(cost));
        let estimated = cost.map(|cost| (cost, heuristic(&offer.state)));
        let is_hopeful = |&(cost, estimate): &_| !reach.rules_out(cost, estimate);
        let Some((cost, estimate)) = estimated.filter(is_hopeful) else {
            let offer = offers.take_first();
            offers.recycle(offer.state);
            return Ok(());
        };
        let priority = add_estimate(cost, estimate)?;
        self.applicants.reserve(memory)?;
        memory.charge(heap_of(job.space, &offer.state))?;
        let offer = offers.take_first();
        let parent = self.source;
        let applicant = Applicant {
            priority,
            estimate,
            cost,
            parent,
            offer,
        };
        if !job.goal.is_reached(job.space, &applicant.offer.state) {
            self.applicants.push(applicant);
            return Ok(());
        }
        let beaten = if self.goal.as_ref().is_none_or(|best| cost < best.cost) {
            self.goal.replace(applicant)
        } else {
            Some(applicant)
        };
        memory.release(beaten.map_or(0, |beaten| heap_of(job.space, &beaten.offer.state)));
        Ok(())
    }

    /// Lets the best applicant into the next layer, unless its state is there already.
    fn admit_best<G, P>(&mut self, job: &mut Job<'_, '_, S, G, P>) -> Result<(), Error> {
        let graph = &mut self.tree.graph;
        let demand = Demand {
            more: 1,
            width: self.width,
        };
        graph
            .nodes
            .make_room(demand, &graph.hashing, job.monitor.budget())?;
        let Some(best) = self.applicants.best() else {
            return Ok(());
        };
        let place = graph.probe(job.space, &best.offer.state)?;
        match place {
            Ok(_) => job
                .monitor
                .memory
                .release(heap_of(job.space, &best.offer.state)),
            // Its heap was counted when it applied.
            Err(_) => job.monitor.admit(0)?,
        }
        if let (Some(best), Err(vacancy)) = (self.applicants.take_best(), place) {
            let estimate = best.estimate;
            let (node, step) = best.into_node();
            let node = graph.nodes.push(vacancy, node, step);
            if self
                .most_promising
                .is_none_or(|(least, _)| estimate <= least)
            {
                self.most_promising = Some((estimate, node));
            }
        }
        Ok(())
    }

    fn path_to_goal<G, P>(&mut self, job: &mut Job<'_, '_, S, G, P>) -> Result<Priced<S>, Error> {
        let graph = &mut self.tree.graph;
        let demand = Demand {
            more: 1,
            width: self.width,
        };
        graph
            .nodes
            .make_room(demand, &graph.hashing, job.monitor.budget())?;
        let goal = self.goal.take().expect("the caller has seen the goal");
        let cost = goal.cost;
        let place = graph.probe(job.space, &goal.offer.state)?;
        let (node, step) = goal.into_node();
        let node = place.unwrap_or_else(|vacancy| graph.nodes.push(vacancy, node, step));
        Ok((graph.path_to(job.space, node)?, cost))
    }
}
