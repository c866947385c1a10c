//! The fused gear of a search by cost: each successor is looked up and stored in one step, as the
//! space pushes it or as a held node gives it.
//!
//! It does only what is common. Whatever is rare or can fail, it leaves to the general loop.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::mem::needs_drop;

use super::ahead::{Ahead, Listed};
use super::best_first::Team;
use super::course::{Course, ROUNDINGS_A_MOVE};
use super::graph::{Graph, OffersOf};
use super::heading::Heading;
use super::tree::Tree;
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::space::{Arithmetic, Cost, Weighted};
use crate::store::MemoryBudget;
use crate::store::nodes::Node;
use crate::store::offers::{Offer, Offers};
use crate::store::queue::{Entry, Peeked, Queue};
use crate::store::relaxing::{ByRank, Keys, NodeWriter, Place};

/// A sprint takes no more entries from the queue than this, so that the limits are looked at.
const LONGEST_SPRINT: u32 = 64;

/// Whether a sprint may copy the state that it expands, as it must to change the nodes meanwhile.
pub const fn suits_sprints<T>() -> bool {
    !needs_drop::<T>() && size_of::<T>() <= 64
}

/// How far a sprint has come.
#[derive(Debug)]
pub enum Sprinted {
    /// The next turn is for the general loop.
    Nothing,
    /// At least one node has had its turn.
    Some,
    ToGoal(u32),
}

impl Sprinted {
    #[inline(always)]
    fn any(has_run: bool) -> Self {
        if has_run { Self::Some } else { Self::Nothing }
    }
}

/// The parts of a tree that a sprint changes.
struct Sprint<'a, S: Weighted, K> {
    nodes: NodeWriter<'a, S::State, S::Cost, K>,
    queue: &'a mut Queue<S::Cost>,
    course: &'a mut Course<S::Cost>,
    offers: &'a mut OffersOf<S>,
    /// How many more moves may be stored and queued.
    room: usize,
}

impl<S: Weighted, H: BuildHasher> Tree<S, H> {
    /// Gives their turns to held nodes if there are any, and else to queued ones. No offer may wait.
    #[inline(always)]
    pub fn sprint<D: Heading<S>, G: Goal<S>, P>(
        &mut self,
        ahead: &mut Ahead<S>,
        heading: &D,
        team: &mut impl Team<S, H, D>,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Sprinted, Error> {
        let Graph {
            rules,
            hashing,
            nodes,
            ..
        } = &mut self.graph;
        let space = job.space;
        let room = job.monitor.states_left().min(self.room as u64) as usize;
        // Each kind of key gets a loop of its own, so that no successor pays for the choice.
        macro_rules! run {
            ($keys:expr) => {{
                let sprint = Sprint {
                    nodes: nodes.writer($keys),
                    queue: &mut self.queue,
                    course: &mut self.course,
                    offers: &mut self.offers,
                    room,
                };
                if ahead.is_empty() {
                    sprint.run(
                        &mut self.room,
                        job,
                        #[inline(always)]
                        |sprint, job| sprint.take_turns(heading, team, job),
                    )
                } else {
                    sprint.run(
                        &mut self.room,
                        job,
                        #[inline(always)]
                        |sprint, job| sprint.take_held_turns(ahead, team, job),
                    )
                }
            }};
        }
        match (rules.ranks, nodes.store().strides().copied()) {
            (Some(ranks), _) => run!(ByRank(|state: &S::State| (ranks.of_state)(space, state))),
            (None, Some(strides)) => run!(strides),
            (None, None) => run!(&*hashing),
        }
    }
}

impl<S: Weighted, K: Keys<S::State>> Sprint<'_, S, K> {
    /// `credit` loses the room that the sprint has used or given up.
    #[inline(never)]
    fn run<G, P>(
        mut self,
        credit: &mut usize,
        job: &mut Job<'_, '_, S, G, P>,
        take_turns: impl FnOnce(&mut Self, &mut Job<'_, '_, S, G, P>) -> Result<Sprinted, Error>,
    ) -> Result<Sprinted, Error> {
        let known = self.nodes.len();
        *credit -= self.room;
        let outcome = take_turns(&mut self, job);
        job.monitor.stats.found += (self.nodes.len() - known) as u64;
        *credit += self.room;
        outcome
    }

    #[inline(always)]
    fn take_turns<H, D: Heading<S>, G: Goal<S>, P, T: Team<S, H, D>>(
        &mut self,
        heading: &D,
        team: &mut T,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Sprinted, Error> {
        let space = job.space;
        let memory = job.monitor.memory;
        let expanded = job.monitor.stats.expanded;
        for _ in 0..LONGEST_SPRINT {
            let queued = self.queue.len();
            if queued >= T::FEWEST_COUNTED && !self.course.plan(team, queued).is_single() {
                break;
            }
            let Some(entry) = self.queue.pop(memory) else {
                break;
            };
            if !self.nodes.close(entry.node) {
                continue;
            }
            let source = self.nodes.get(entry.node).clone();
            let is_counted = self.queue.len() >= T::FEWEST_COUNTED;
            self.course.begin_turn(entry, &source, is_counted);
            if job.goal.is_reached(space, &source.state) || team.stops_at(entry.node, &source.state)
            {
                return Ok(Sprinted::ToGoal(entry.node));
            }

            let mut refusal = None;
            let listed = heading.each_move(
                space,
                &source.state,
                #[inline(always)]
                |step, next| {
                    if !self.settle(&next, step, &source, entry.node, T::IS_BLIND) {
                        // No later move may overtake this one.
                        self.room = 0;
                        put_off(self.offers, next, step, memory, &mut refusal);
                    }
                },
            );
            if listed.is_err() || refusal.is_some() {
                // Listing the moves again stores none of them twice.
                self.offers.clear();
                self.course.unlisted = Some(entry.node);
                listed?;
                return refusal.map_or(Ok(Sprinted::Some), Err);
            }
            job.monitor.stats.expanded += 1;

            if !T::IS_BLIND {
                let nodes = &self.nodes;
                let estimate = |state: &S::State| team.estimate(state);
                self.course
                    .queue_unqueued(|node| nodes.get(node), estimate, self.queue, memory)?;
            }
            if self.room == 0 {
                break;
            }
        }
        Ok(Sprinted::any(job.monitor.stats.expanded > expanded))
    }

    /// The same for held nodes, which are known to be no goals and whose moves are listed.
    #[inline(always)]
    fn take_held_turns<H, D, G, P, T: Team<S, H, D>>(
        &mut self,
        ahead: &mut Ahead<S>,
        team: &mut T,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Sprinted, Error> {
        let memory = job.monitor.memory;
        let mut has_run = false;
        while let Some(mut listed) = ahead.next_listed()
            && self.is_due(&listed, memory)
            && self.nodes.close(listed.entry.node)
        {
            has_run = true;
            let node = listed.entry.node;
            let count = listed.offers.len();
            let source = self.nodes.get(node).clone();
            let is_counted = self.queue.len() >= T::FEWEST_COUNTED;
            self.course.begin_turn(listed.entry, &source, is_counted);
            let stops = team.stops_at(node, &source.state);

            let outcome = if stops {
                Ok(())
            } else {
                self.settle_listed(&mut listed, &source, team, memory)
            };
            for unsettled in listed.offers {
                self.offers.push(unsettled.clone());
            }
            ahead.pass_listed(count);
            outcome?;
            if stops {
                return Ok(Sprinted::ToGoal(node));
            }
            if !self.offers.is_empty() {
                break;
            }
        }
        Ok(Sprinted::any(has_run))
    }

    /// Whether a held node is first in turn, still has the cost at which it was listed, and finds
    /// room for its moves.
    #[inline(always)]
    fn is_due(&mut self, listed: &Listed<'_, S::State, S::Cost>, memory: &MemoryBudget) -> bool {
        let is_first = match self.queue.peek(memory) {
            Ok(Peeked::Entry(front)) => front.entry.priority >= listed.entry.priority,
            Ok(Peeked::Nothing) => true,
            Ok(Peeked::NotYet) | Err(_) => false,
        };
        let count = listed.offers.len();
        is_first
            && self.nodes.get(listed.entry.node).cost == listed.cost
            && count <= self.room
            && self.offers.reserve(count, memory).is_ok()
    }

    /// Settles the moves of a held node for as long as it can, and leaves the rest in `listed`.
    #[inline(always)]
    fn settle_listed<H, D, T: Team<S, H, D>>(
        &mut self,
        listed: &mut Listed<'_, S::State, S::Cost>,
        source: &Node<S::State, S::Cost>,
        team: &mut T,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let mut estimates = listed.estimates.iter().rev();
        while let [Offer { state, step }, rest @ ..] = listed.offers
            && self.settle(state, *step, source, listed.entry.node, T::IS_BLIND)
        {
            listed.offers = rest;
            let known = estimates.next().copied();
            if !T::IS_BLIND {
                let nodes = &self.nodes;
                let estimate = |state: &S::State| known.unwrap_or_else(|| team.estimate(state));
                self.course
                    .queue_unqueued(|node| nodes.get(node), estimate, self.queue, memory)?;
            }
        }
        Ok(())
    }

    /// Deals with a move from the node `parent`, and says whether it could.
    #[inline(always)]
    fn settle(
        &mut self,
        next: &S::State,
        step: S::Cost,
        source: &Node<S::State, S::Cost>,
        parent: u32,
        is_blind: bool,
    ) -> bool {
        let Some(cost) = source.cost.plus(step) else {
            return false;
        };
        if !step.is_valid_cost() {
            return false;
        }
        let place = self.nodes.find(next);
        if let Place::Known(node) = place {
            let old = self.nodes.get(node).cost;
            if cost >= old {
                return true;
            }
            // Without a heuristic, no closed node gets cheaper.
            if !is_blind && self.nodes.is_closed(node) {
                return !old.exceeds(cost, ROUNDINGS_A_MOVE);
            }
            // It may be unqueued still, and must first be queued at its old cost.
            if !is_blind && self.nodes.get(node).parent == parent {
                return false;
            }
        }
        if self.course.reach.excludes(cost) {
            return !matches!(place, Place::Nowhere);
        }
        let is_queueable = if is_blind {
            !cost.is_hopeless_cost()
        } else {
            self.course.unqueued.has_room()
        };
        if self.room == 0 || !is_queueable {
            return false;
        }

        let cheapest = Node {
            state: next.clone(),
            cost,
            parent,
        };
        let step = S::ACTION_OF_COST.map(|_| step);
        let node = match place {
            Place::Known(node) => {
                self.nodes.improve(node, cheapest, step);
                node
            }
            Place::Vacant(vacancy) => self.nodes.push(vacancy, cheapest, step),
            Place::Nowhere => return false,
        };
        self.room -= 1;
        if is_blind {
            let priority = cost;
            self.queue.push_hopeful(Entry { priority, node });
        } else {
            self.course.unqueued.push(node);
        }
        true
    }
}

/// Leaves a move to the general loop.
#[cold]
#[inline(never)]
fn put_off<T: Clone, C: Cost>(
    offers: &mut Offers<T, C>,
    state: Cow<'_, T>,
    step: C,
    memory: &MemoryBudget,
    refusal: &mut Option<Error>,
) {
    let state = state.into_owned();
    match offers.reserve(1, memory) {
        Ok(()) => offers.push(Offer { state, step }),
        Err(error) => *refusal = Some(error),
    }
}
