//! Beam search.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::graph::{CostBuffers, Forwards, Graph, parent_of, store_words};
use super::lead::{Lead, cheapest_through, lead};
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::Base;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::search::words::engine_words;
use crate::space::Weighted;
use crate::space::{Number, add_estimate};
use crate::stats::Stats;
use crate::store::Demand;
use crate::store::nodes::Node;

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

/// A successor that may be let into the next layer.
struct Applicant<T, C> {
    priority: C,
    estimate: C,
    key: u64,
    node: Node<T, C>,
}

#[expect(missing_debug_implementations)]
pub struct BeamCore<S: Weighted, H> {
    graph: Graph<S, H>,
    width: usize,
    applicants: Vec<Applicant<S::State, S::Cost>>,
    /// The nodes of the current layer that are still to be expanded. `None` before the starts.
    todo: Option<Range<usize>>,
    most_promising: (S::Cost, usize),
}

engine_words!(Beam<S: Weighted, H>, BeamCore<S, H>);
store_words!(Beam);

impl<S: Weighted> Beam<S> {
    /// An engine that keeps `width` states of each layer, and hashes them.
    pub fn new(space: S, width: usize) -> Self {
        Self {
            base: Base::new(space),
            core: BeamCore::on(Graph::new(), width),
        }
    }
}

/// Questions for [`Beam`].
#[expect(clippy::type_complexity)]
impl<S: Weighted, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)> Query<'_, Beam<S, H>, G, P> {
    /// A path to the cheapest goal of the first layer that has one. The heuristic may overestimate.
    pub fn some_path(
        &mut self,
        heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<BeamOutcome<S::State, S::Action, S::Cost>, Error> {
        self.ask(Question::Path, |core, job| {
            let found = core.search(job, heuristic)?;
            core.applicants = Vec::new();
            core.graph.clear(Some(job.space));
            let Some((trail, cost)) = found else {
                return Ok(BeamOutcome::Inconclusive);
            };
            Ok(BeamOutcome::MaybeNotCheapest(
                cheapest_through(job.space, trail)?,
                cost,
            ))
        })
    }

    /// The most promising path when a limit stopped the search. A beam proves no bound above zero.
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        let Beam { base, core } = self.engine();
        let trail = || core.graph.held.nodes.trail(core.most_promising.1);
        self.paused()
            .map_or(Ok(None), |_| lead(&base.space, S::Cost::NOTHING, trail()?))
    }
}

impl<S: Weighted, H> BeamCore<S, H> {
    fn on(graph: Graph<S, H>, width: usize) -> Self {
        Self {
            graph,
            width,
            applicants: Vec::new(),
            todo: None,
            most_promising: (S::Cost::LARGEST, 0),
        }
    }

    fn with_hasher<K>(self, hasher: K) -> BeamCore<S, K> {
        BeamCore::on(self.graph.with_hasher(hasher), self.width)
    }
}

impl<S: Weighted, H: BuildHasher> BeamCore<S, H> {
    #[expect(clippy::type_complexity)]
    fn search<G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        mut heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<Option<(Vec<S::State>, S::Cost)>, Error> {
        let (space, meter) = (job.space, job.watch.meter);
        if job.fresh {
            self.graph.restart(meter);
            (self.applicants, self.todo, self.most_promising) =
                (Vec::new(), None, (S::Cost::LARGEST, 0));
        }
        loop {
            while self.todo.as_ref().is_none_or(|todo| !todo.is_empty()) {
                job.watch.check()?;
                self.gather(job, &mut heuristic)?;
            }
            let nodes = &mut self.graph.held.nodes;
            let applicants = self.applicants.iter().map(|applicant| &applicant.node);
            let goals = applicants.filter(|node| job.goal.is_reached(space, &node.state));
            if let Some(goal) = goals.min_by_key(|node| node.cost.sort_key()) {
                let mut trail = nodes.trail(goal.parent as usize)?;
                trail.push(goal.state.clone());
                return Ok(Some((trail, goal.cost)));
            }

            let layer_start = self.todo.as_ref().map_or(0, |todo| todo.end);
            // A huge estimate can swallow the difference between two ways to one state.
            self.applicants.sort_unstable_by_key(|a| {
                [a.priority, a.estimate, a.node.cost].map(Number::sort_key)
            });
            for Applicant {
                estimate,
                key,
                node,
                ..
            } in &self.applicants
            {
                if nodes.len() - layer_start == self.width {
                    break;
                }
                nodes.make_room(
                    Demand {
                        more: 1,
                        width: self.width,
                    },
                    &self.graph.hasher,
                    job.watch.budget(),
                )?;
                let key = if nodes.is_dense() {
                    *key
                } else {
                    nodes.key(&node.state, &self.graph.hasher)
                };
                if let Err(slot) = nodes.probe(key, &node.state) {
                    job.watch.admit(space.heap_bytes(&node.state))?;
                    let position = nodes.push(slot, node.clone());
                    if *estimate <= self.most_promising.0 {
                        self.most_promising = (*estimate, position);
                    }
                }
            }
            self.applicants.clear();
            self.todo = Some(layer_start..nodes.len());
            if layer_start == nodes.len() {
                return Ok(None);
            }
        }
    }

    /// Adds the starts, or the new successors of the next few nodes, to the applicants.
    fn gather<G, P>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        mut heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<(), Error> {
        let meter = job.watch.meter;
        let mut expanded = 0;
        if let Some(todo) = self.todo.clone() {
            meter.renew(&mut self.graph.held.sources, 64)?;
            self.graph
                .held
                .sources
                .extend(todo.take(64).map(|node| node as u32));
            expanded = self.graph.gather::<Forwards>(job.space, meter)?;
        } else {
            self.graph.gather_starts(job.space, job.starts, meter)?;
        }
        let CostBuffers {
            nodes,
            sources,
            batch,
            costs,
            ..
        } = &mut self.graph.held;
        nodes.hash_keys(batch, &self.graph.hasher);
        meter.reserve(&mut self.applicants, costs.len())?;
        for ((candidate, &key), &cost) in batch.candidates().iter().zip(batch.keys()).zip(&*costs) {
            if nodes.position(key, &candidate.state).is_none() {
                let node = Node {
                    state: candidate.state.clone(),
                    cost,
                    parent: parent_of(sources, candidate.parent),
                };
                let estimate = heuristic(&node.state);
                self.applicants.push(Applicant {
                    priority: add_estimate(cost, estimate)?,
                    estimate,
                    key,
                    node,
                });
            }
        }
        self.todo.get_or_insert(0..0).start += expanded;
        job.watch.stats.expanded += expanded as u64;
        Ok(())
    }
}
