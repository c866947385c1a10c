//! The one loop behind Dijkstra's algorithm and A*.

use std::hash::BuildHasher;

use super::ahead::{Ahead, Bundle, Lister, Released};
use super::course::Counts;
use super::heading::Heading;
use super::paths::{Lead, LeadOf};
use super::sprint::{Sprinted, suits_sprints};
use super::tree::Tree;
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::space::{Arithmetic, Weighted};
use crate::stats::Stats;
use crate::store::queue::{Entry, Peeked};
use crate::store::{Budget, MemoryBudget};

/// The limits are looked at after this many steps.
const STEPS_A_CHECK: u32 = 16;

/// So are they after this many stale entries in a row.
const MOST_SKIPPED: u32 = 1024;

/// Who lists moves ahead of their turn, and has the heuristic.
pub trait Team<S: Weighted, H, D> {
    /// Whether every estimate is zero.
    const IS_BLIND: bool;
    /// While fewer nodes wait, nothing is counted or planned.
    const FEWEST_COUNTED: usize;

    fn estimate(&mut self, state: &S::State) -> S::Cost;

    /// Is shown each node that is no goal in its turn, and says whether to treat it as one.
    #[inline(always)]
    fn stops_at(&mut self, _node: u32, _state: &S::State) -> bool {
        false
    }

    /// How many nodes to hold next. It must follow from the counts alone, so that paths repeat.
    fn plan(&self, counts: &Counts) -> Pace;

    /// Lists moves for a round that it has planned, and returns of how many nodes.
    fn list(&mut self, bundles: &mut [Bundle<S>], round: Hold, lister: &Lister<'_, S, H, D>)
    -> u64;
}

#[derive(Clone, Copy, Debug)]
pub enum Pace {
    /// Expand the first node of the queue.
    Single,
    Hold(Hold),
    /// Leave the loop, to enter it again on a pool.
    #[cfg(feature = "rayon")]
    Pause,
}

impl Pace {
    #[inline(always)]
    pub fn is_single(self) -> bool {
        matches!(self, Self::Single)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hold {
    pub most: usize,
    pub bundle_size: usize,
    /// Whether to hold only nodes of the least priority.
    pub only_ties: bool,
    pub is_shared: bool,
}

/// Why the loop has ended, if not for an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// This node is a cheapest goal.
    Goal(u32),
    /// Every node that matters has its least cost.
    Exhausted,
    #[cfg(feature = "rayon")]
    Paused,
}

/// What the loop does next.
enum Next<C> {
    Turn(Entry<C>, Released),
    /// Some work has been done that gives no node yet.
    Again,
    Stop(Stop),
}

#[expect(missing_debug_implementations)]
pub struct BestFirst<S: Weighted, H> {
    pub tree: Tree<S, H>,
    ahead: Ahead<S>,
    /// What is left of a round whose nodes were being taken when memory ran short.
    unheld: Option<Hold>,
    is_seeded: bool,
}

impl<S: Weighted, H> BestFirst<S, H> {
    #[inline]
    pub fn new(tree: Tree<S, H>) -> Self {
        Self {
            tree,
            ahead: Ahead::default(),
            unheld: None,
            is_seeded: false,
        }
    }

    /// Readies this for a new search, whatever state the last was left in.
    #[inline]
    pub fn restart(&mut self, memory: &MemoryBudget) {
        self.clear(None);
        self.tree.inherit(memory);
    }

    /// Forgets the search. `space` is that search's, if it is known to be unchanged.
    #[inline]
    pub fn clear(&mut self, space: Option<&S>) {
        self.tree.clear(space);
        self.ahead = Ahead::default();
        self.unheld = None;
        self.is_seeded = false;
    }

    pub fn is_seeded(&self) -> bool {
        self.is_seeded
    }

    /// Has a search that has stopped at a goal go on as if that were none.
    #[inline]
    pub fn pass_goal(&mut self) {
        // Moves that were listed ahead must stay: a closure that prunes would not give them again.
        if self.tree.offers.is_empty() {
            self.tree.course.unlisted = Some(self.tree.course.source.node);
        }
    }

    /// Leaves only those nodes closed that have had their turn.
    pub fn reopen_held(&mut self) {
        if self.unheld.is_some() {
            for node in self.ahead.nodes() {
                self.tree.graph.nodes.reopen(node);
            }
        }
    }

    /// See [`Ahead::shed`].
    pub fn shed(&mut self, memory: &MemoryBudget) -> bool {
        self.ahead.shed(memory)
    }

    /// The bound so far, and the path to `node`.
    pub fn lead(&self, space: &S, node: Option<u32>) -> Result<Option<LeadOf<S>>, Error> {
        let Some(node) = node else {
            return Ok(None);
        };
        Ok(Some(Lead {
            lower_bound: self.tree.course.lower_bound,
            path: self.tree.graph.path_to(space, node)?,
        }))
    }
}

impl<S: Weighted, H: BuildHasher> BestFirst<S, H> {
    /// Gives the nodes their turns in the order of their priority, up to the first goal.
    pub fn search<D: Heading<S>, G: Goal<S>, P: FnMut(&Stats), T: Team<S, H, D>>(
        &mut self,
        heading: &D,
        team: &mut T,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Stop, Error> {
        loop {
            job.monitor.check()?;
            if !self.is_seeded {
                self.seed(job.space, job.starts, job.monitor.budget())?;
            }
            for _ in 0..STEPS_A_CHECK {
                if !self.finish_turn(heading, team, job)? {
                    break;
                }
                if self.may_sprint(team) {
                    if self.tree.room == 0 {
                        self.tree.make_room(job.monitor.budget())?;
                    }
                    match self.tree.sprint(&mut self.ahead, heading, team, job)? {
                        Sprinted::ToGoal(goal) => return Ok(Stop::Goal(goal)),
                        Sprinted::Some => break,
                        Sprinted::Nothing => {}
                    }
                }

                let (entry, moves) = match self.next(heading, team, job)? {
                    Next::Turn(entry, moves) => (entry, moves),
                    Next::Again => break,
                    Next::Stop(stop) => return Ok(stop),
                };
                if self
                    .tree
                    .ties
                    .as_ref()
                    .is_some_and(|ties| ties.end_before(entry.priority))
                {
                    return Ok(Stop::Exhausted);
                }
                let is_counted = self.tree.queue.len() >= T::FEWEST_COUNTED;
                let Tree { graph, course, .. } = &mut self.tree;
                graph.nodes.close(entry.node);
                let node = graph.nodes.get(entry.node);
                course.begin_turn(entry, node, is_counted);
                // A node whose moves were listed ahead has been tested already.
                let is_goal = match moves {
                    Released::Unlisted => job.goal.is_reached(job.space, &node.state),
                    Released::Listed | Released::Failed(_) => false,
                    Released::Goal => true,
                };
                if is_goal || team.stops_at(entry.node, &node.state) {
                    return Ok(Stop::Goal(entry.node));
                }
                match moves {
                    Released::Unlisted => course.unlisted = Some(entry.node),
                    Released::Listed | Released::Goal => {}
                    Released::Failed(mut failure) => failure.raise()?,
                }
            }
        }
    }

    /// Offers `starts` to a cleared search.
    #[inline]
    pub fn seed(
        &mut self,
        space: &S,
        starts: &[S::State],
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        self.tree.queue.begin(budget.memory)?;
        let Tree { graph, offers, .. } = &mut self.tree;
        graph.nodes.finish_clearing(budget.deadline)?;
        graph.offer_starts(space, starts, offers, budget.memory)?;
        self.is_seeded = true;
        Ok(())
    }

    /// Does more of what is left of the last turn, and says whether that is all.
    #[inline(always)]
    fn finish_turn<D: Heading<S>, G, P>(
        &mut self,
        heading: &D,
        team: &mut impl Team<S, H, D>,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<bool, Error> {
        let space = job.space;
        let memory = job.monitor.memory;
        let mut estimate = |state: &S::State| team.estimate(state);
        let Tree {
            graph,
            queue,
            offers,
            course,
            ..
        } = &mut self.tree;
        if suits_sprints::<S::State>() {
            course.queue_unqueued(|node| graph.nodes.get(node), &mut estimate, queue, memory)?;
        }
        if let Some(node) = course.unlisted {
            if suits_sprints::<S::State>() {
                // That is rare, and not worth more copies of the space's code.
                graph.list_unscreened(space, heading, node, offers, memory)?;
            } else {
                graph.list_screened(space, heading, node, offers, memory)?;
            }
            course.unlisted = None;
            job.monitor.stats.expanded += 1;
        }
        self.tree.relax(space, estimate, job.monitor)?;
        Ok(self.tree.offers.is_empty())
    }

    #[inline(always)]
    fn may_sprint<D, T: Team<S, H, D>>(&mut self, team: &T) -> bool {
        let queued = self.tree.queue.len();
        if !suits_sprints::<S::State>() || self.tree.ties.is_some() || self.unheld.is_some() {
            return false;
        }
        if !self.ahead.is_empty() {
            return self.ahead.next_listed().is_some();
        }
        queued > 0
            && (queued < T::FEWEST_COUNTED || self.tree.course.plan(team, queued).is_single())
    }

    /// The open node of the least priority, whether it is in the queue or held.
    #[inline(always)]
    fn next<D: Heading<S>, G: Goal<S>, P, T: Team<S, H, D>>(
        &mut self,
        heading: &D,
        team: &mut T,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Next<S::Cost>, Error> {
        let memory = job.monitor.memory;
        if let Some(round) = self.unheld {
            self.hold(round, heading, team, job)?;
        } else if self.tree.queue.len() >= T::FEWEST_COUNTED && self.ahead.is_empty() {
            match self.tree.course.plan(team, self.tree.queue.len()) {
                Pace::Single => {}
                Pace::Hold(round) => self.hold(round, heading, team, job)?,
                #[cfg(feature = "rayon")]
                Pace::Pause => return Ok(Next::Stop(Stop::Paused)),
            }
        }
        let Tree {
            graph,
            queue,
            offers,
            ..
        } = &mut self.tree;
        // An entry whose node is closed has been overtaken by a cheaper one.
        for _ in 0..MOST_SKIPPED {
            let held = self.ahead.peek();
            match (queue.peek(memory)?, held) {
                (Peeked::NotYet, _) => break,
                (Peeked::Entry(front), _)
                    if held.is_none_or(|held| front.entry.priority < held.priority) =>
                {
                    queue.remove(front);
                    if !graph.nodes.is_closed(front.entry.node) {
                        return Ok(Next::Turn(front.entry, Released::Unlisted));
                    }
                }
                (_, Some(held)) => {
                    let is_open = !graph.nodes.is_closed(held.node);
                    let cost = is_open.then(|| graph.nodes.get(held.node).cost);
                    let moves = self.ahead.release(cost, graph, offers, memory)?;
                    if is_open {
                        return Ok(Next::Turn(held, moves));
                    }
                }
                (_, None) => {
                    if !self.tree.ties.as_ref().is_some_and(|ties| ties.has_goal()) {
                        self.tree.check_overflows(job.space)?;
                    }
                    return Ok(Next::Stop(Stop::Exhausted));
                }
            }
        }
        Ok(Next::Again)
    }

    /// Takes the first few open nodes from the queue, and has the team list their moves.
    #[inline(never)]
    fn hold<D: Heading<S>, G: Goal<S>, P>(
        &mut self,
        round: Hold,
        heading: &D,
        team: &mut impl Team<S, H, D>,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        let budget = job.monitor.budget();
        let Tree { graph, queue, .. } = &mut self.tree;
        if self.unheld.take().is_none() {
            let bundles = round.most.div_ceil(round.bundle_size);
            self.ahead
                .reserve(bundles, round.bundle_size, budget.memory)?;
        }
        for most in (1..=round.most).rev() {
            // A round that a limit cut short would change the order of ties.
            let peeked = queue
                .peek(budget.memory)
                .inspect_err(|_| self.unheld = Some(Hold { most, ..round }))?;
            let Peeked::Entry(front) = peeked else {
                break;
            };
            let entry = front.entry;
            let least = self.ahead.peek().unwrap_or(entry);
            let is_above = entry.priority > least.priority;
            // Hopeless nodes go by their cost, which a held one no longer shows.
            if round.only_ties && is_above || entry.priority.is_hopeless_cost() {
                break;
            }
            queue.remove(front);
            if !graph.nodes.is_closed(entry.node) {
                // Closed for the moment, so that an older entry does not hold it twice.
                graph.nodes.close(entry.node);
                graph.nodes.store().prefetch_item(entry.node as usize);
                self.ahead.hold(entry, round.bundle_size);
            }
        }
        for node in self.ahead.nodes() {
            graph.nodes.reopen(node);
        }
        let space = job.space;
        let is_goal = |node| !G::NEVER && job.goal.is_reached(space, &graph.nodes.get(node).state);
        let bundles = self.ahead.bundles_up_to_goal(is_goal);
        let lister = Lister {
            graph,
            space,
            heading,
            budget,
            // A sprint refuses a move as fast as a screen would, unless threads share the screening.
            screens: round.is_shared || !suits_sprints::<S::State>(),
        };
        job.monitor.stats.expanded += team.list(bundles, round, &lister);
        Ok(())
    }
}
