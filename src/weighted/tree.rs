//! The cheapest ways found so far, and how an offer changes them.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::course::{Course, ROUNDINGS_A_MOVE};
use super::graph::{Graph, OfferOf, OffersOf};
use super::ties::Ties;
use crate::error::Error;
use crate::search::monitor::MonitorWith;
use crate::space::{Arithmetic, Weighted, add_cost, overflow};
use crate::store::budget::bytes;
use crate::store::fused::heap_of;
use crate::store::nodes::Node;
use crate::store::offers::{Offer, Offers};
use crate::store::queue::{Entry, Queue};
use crate::store::{Budget, Demand, MemoryBudget, Vacancy};

/// No more offers than this are dealt with between two looks at the limits.
const MOST_AT_ONCE: usize = 512;

#[expect(missing_debug_implementations)]
pub struct Tree<S: Weighted, H> {
    pub graph: Graph<S, H>,
    pub queue: Queue<S::Cost>,
    /// The moves from the source that are yet to be dealt with.
    pub offers: OffersOf<S>,
    pub course: Course<S::Cost>,
    /// Kept only by a search for all cheapest paths.
    pub ties: Option<Box<Ties<S::Cost>>>,
    /// How many more moves the nodes and the queue have room for.
    pub room: usize,
    /// The offers whose sum has overflowed, each with the cost before its move.
    too_dear: Vec<(OfferOf<S>, S::Cost)>,
}

impl<S: Weighted> Default for Tree<S, FxBuildHasher> {
    #[inline]
    fn default() -> Self {
        Self::new(Graph::new(), Queue::default(), Offers::default())
    }
}

impl<S: Weighted, H> Tree<S, H> {
    pub fn with_hasher<K>(self, hasher: K) -> Tree<S, K> {
        Tree::new(self.graph.with_hasher(hasher), self.queue, self.offers)
    }

    #[inline]
    fn new(graph: Graph<S, H>, queue: Queue<S::Cost>, offers: OffersOf<S>) -> Self {
        Self {
            graph,
            queue,
            offers,
            course: Course::default(),
            ties: None,
            room: 0,
            too_dear: Vec::new(),
        }
    }

    /// See [`Graph::clear`].
    #[inline]
    pub fn clear(&mut self, space: Option<&S>) {
        self.graph.clear(space);
        self.queue.clear();
        self.offers.clear();
        self.course.restart();
        self.ties = None;
        self.graph.wants_every_move = false;
        self.room = 0;
        self.too_dear = Vec::new();
    }

    /// Has a cleared tree note every way that may be as cheap as the cheapest.
    pub fn keep_ties(&mut self) {
        self.ties = Some(Box::default());
        self.graph.wants_every_move = true;
    }

    /// Has `memory` count the buffers of a cleared tree, or drops them.
    #[inline]
    pub fn inherit(&mut self, memory: &MemoryBudget) {
        debug_assert_eq!(bytes(&self.too_dear), 0);
        if !memory
            .admits_leftovers(self.graph.nodes.bytes() + self.queue.bytes() + self.offers.bytes())
        {
            self.graph.nodes = Default::default();
            self.queue = Queue::default();
            self.offers = Offers::default();
        }
    }
}

impl<S: Weighted, H: BuildHasher> Tree<S, H> {
    /// Deals with the next offers: each state that is new, or cheaper than before, is queued.
    #[inline(always)]
    pub fn relax<P>(
        &mut self,
        space: &S,
        mut heuristic: impl FnMut(&S::State) -> S::Cost,
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<(), Error> {
        for _ in 0..self.offers.len().min(MOST_AT_ONCE) {
            if self.room == 0 {
                self.make_room(monitor.budget())?;
            }
            self.room -= 1;
            if let Some(ties) = &mut self.ties {
                ties.make_room(monitor.memory)?;
            }
            // An offer is taken out only once nothing more can fail, so that a limit loses none.
            let verdict = self.judge_first_offer(space, &mut heuristic, monitor)?;
            let offer = self.offers.take_first();
            match verdict {
                Verdict::OutOfReach => self.offers.recycle(offer.state),
                Verdict::NoCheaper(node) => {
                    if let Some(ties) = &mut self.ties {
                        let least = self.graph.nodes.get(node).cost;
                        ties.note_other_way(self.course.source, offer.step, node, least);
                    }
                    self.offers.recycle(offer.state);
                }
                Verdict::TooDear => self.too_dear.push((offer, self.course.source.cost)),
                Verdict::Useful(gain) => self.accept(offer, gain),
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub fn make_room(&mut self, budget: Budget<'_>) -> Result<(), Error> {
        let demand = Demand {
            more: 1,
            width: self.queue.len(),
        };
        let room = self
            .graph
            .nodes
            .make_room(demand, &self.graph.hashing, budget)?;
        self.queue.reserve(room, budget.memory)?;
        self.room = room;
        Ok(())
    }

    /// Also makes room for what a rare verdict asks.
    #[inline(always)]
    fn judge_first_offer<P>(
        &mut self,
        space: &S,
        heuristic: &mut impl FnMut(&S::State) -> S::Cost,
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<Verdict<S::Cost>, Error> {
        let (offer, estimate) = self.offers.first();
        let cost = add_cost(self.course.source.cost, offer.step)?;
        let place = self.graph.probe(space, &offer.state)?;
        let nodes = &self.graph.nodes;
        let reach = &self.course.reach;
        let cost = match (cost, place) {
            (Some(cost), Ok(node)) if cost < nodes.get(node).cost => cost,
            (_, Ok(node)) => return Ok(Verdict::NoCheaper(node)),
            (Some(cost), Err(_)) if !reach.excludes(cost) => cost,
            (_, Err(_)) if reach.most().is_some() => return Ok(Verdict::OutOfReach),
            (_, Err(_)) => {
                monitor.memory.reserve(&mut self.too_dear, 1)?;
                monitor.memory.charge(heap_of(space, &offer.state))?;
                return Ok(Verdict::TooDear);
            }
        };

        // With a consistent heuristic, only rounding can make a closed node cheaper.
        let closed = place
            .ok()
            .filter(|&node| S::Cost::IS_ROUNDED && nodes.is_closed(node));
        if let Some(node) = closed
            && !nodes.get(node).cost.exceeds(cost, ROUNDINGS_A_MOVE)
        {
            return Ok(Verdict::NoCheaper(node));
        }
        let estimate = estimate.unwrap_or_else(|| heuristic(&offer.state));
        let priority = self.course.priority(cost, estimate)?;
        if let Some(node) = closed
            && !self.course.is_inconsistent
        {
            return Ok(Verdict::NoCheaper(node));
        }

        if priority.is_hopeless_cost() {
            self.queue.reserve_hopeless(monitor.memory)?;
        }
        if place.is_err() {
            monitor.admit(heap_of(space, &offer.state))?;
        }
        Ok(Verdict::Useful(Gain {
            place,
            cost,
            estimate,
            priority,
        }))
    }

    #[inline(always)]
    fn accept(&mut self, offer: Offer<S::State, S::Cost>, gain: Gain<S::Cost>) {
        let Gain { cost, priority, .. } = gain;
        let cheapest = Node {
            state: offer.state,
            cost,
            parent: self.course.source.node,
        };
        let node = match gain.place {
            Ok(node) => {
                let old = self.graph.nodes.improve(node, cheapest, offer.step);
                self.offers.recycle(old);
                node
            }
            Err(vacancy) => self.graph.nodes.push(vacancy, cheapest, offer.step),
        };
        let entry = Entry { priority, node };
        self.course
            .enqueue(entry, cost, gain.estimate, &mut self.queue);
        if let Some(ties) = &mut self.ties {
            ties.note_cheapest_way(self.course.source, offer.step, node);
        }
    }

    /// For a search that has run out of states: an overflow matters if it has hidden one.
    pub fn check_overflows(&self, space: &S) -> Result<(), Error> {
        let mut too_dear = self.too_dear.iter();
        match too_dear.find(|(offer, _)| self.graph.node_of(space, &offer.state).is_none()) {
            Some((offer, total)) => Err(overflow(*total, offer.step)),
            None => Ok(()),
        }
    }
}

/// What is to become of an offer.
enum Verdict<C> {
    OutOfReach,
    /// Its state has this node already.
    NoCheaper(u32),
    /// Its sum overflows, and its state is not known.
    TooDear,
    Useful(Gain<C>),
}

struct Gain<C> {
    /// The node of the state, or where a new one goes.
    place: Result<u32, Vacancy>,
    cost: C,
    estimate: C,
    priority: C,
}
