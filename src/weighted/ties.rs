//! The moves that may lie on a cheapest path, for the questions about all of those.

use super::course::Source;
use super::reach::AMPLE_ROUNDINGS;
use crate::error::{Error, ErrorKind};
use crate::space::{Cost, by_cost};
use crate::store::MemoryBudget;
use crate::store::nodes::{NO_PARENT, Nodes};

/// Ends a list of ways.
const NO_WAY: u32 = u32::MAX;
/// Equal sums of decimal fractions can differ by this many roundings before any is added.
const ROUNDINGS_OF_INPUT: u16 = 2;

#[derive(Debug)]
pub struct Ties<C> {
    ways: Vec<Way<C>>,
    /// For each node, the way into it that was noted last.
    latest: Vec<u32>,
    /// For each node, what rounding has taken from its cost. Empty unless costs are floats.
    losses: Vec<f64>,
    /// The goals that have had their turn.
    goals: Vec<u32>,
    /// The highest priority before the first goal. No state above it is on a cheapest path.
    ceiling: Option<C>,
}

/// A move into a node that was about as cheap as any when it was made.
#[derive(Clone, Copy, Debug)]
pub struct Way<C> {
    pub from: u32,
    pub step: C,
    /// The cost of `from` at that time. If it has got cheaper since, the move was made again.
    cost_before: C,
    /// The way into the same node that was noted before this one.
    earlier: u32,
}

/// The cost of a path, and what rounding has taken from it on the way.
#[derive(Clone, Copy, Debug)]
struct Sum<C> {
    cost: C,
    loss: f64,
}

impl<C: Cost> Sum<C> {
    /// Whether it is as cheap as `least`, either as it was added up or as it would be exactly.
    fn ties_with(self, least: Self) -> bool {
        let Self { cost, loss } = self;
        cost <= least.cost
            || !cost.exceeds_when_corrected(loss - least.loss, least.cost, ROUNDINGS_OF_INPUT)
    }
}

impl<C> Default for Ties<C> {
    fn default() -> Self {
        Self {
            ways: Vec::new(),
            latest: Vec::new(),
            losses: Vec::new(),
            goals: Vec::new(),
            ceiling: None,
        }
    }
}

/// During the search.
impl<C: Cost> Ties<C> {
    /// Makes room to note one more move.
    #[inline]
    pub fn make_room(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        if self.ways.len() >= NO_WAY as usize {
            let message = "more than 2^32 - 1 moves may lie on cheapest paths";
            return Err(Error::new(ErrorKind::Exhausted, message));
        }
        memory.reserve(&mut self.ways, 1)?;
        memory.reserve(&mut self.losses, C::IS_ROUNDED.into())?;
        memory.reserve(&mut self.latest, 1)
    }

    /// Notes the move that has just given `node` its cost.
    #[inline]
    pub fn note_cheapest_way(&mut self, source: Source<C>, step: C, node: u32) {
        if node as usize == self.latest.len() {
            self.latest.push(NO_WAY);
            self.losses.extend(C::IS_ROUNDED.then_some(0.0));
        }
        if source.node == NO_PARENT {
            return;
        }
        if C::IS_ROUNDED {
            self.losses[node as usize] = self.sum_after(source.node, source.cost, step).loss;
        }
        self.link(source, step, node);
    }

    /// Notes another move to `node`, unless it is clearly dearer than `least`.
    #[inline]
    pub fn note_other_way(&mut self, source: Source<C>, step: C, node: u32, least: C) {
        let total = source.cost.plus(step);
        let is_close = total.is_some_and(|total| !total.exceeds(least, AMPLE_ROUNDINGS));
        // A start that is listed twice counts once, and no path stays where it is.
        if is_close && source.node != NO_PARENT && source.node != node {
            self.link(source, step, node);
        }
    }

    #[inline]
    fn link(&mut self, source: Source<C>, step: C, node: u32) {
        let latest = &mut self.latest[node as usize];
        let earlier = std::mem::replace(latest, self.ways.len() as u32);
        self.ways.push(Way {
            from: source.node,
            step,
            cost_before: source.cost,
            earlier,
        });
    }

    #[inline]
    fn loss_of(&self, node: u32) -> f64 {
        self.losses.get(node as usize).copied().unwrap_or(0.0)
    }

    /// The sum of a move from the node `from`, which has this `cost`.
    #[inline]
    fn sum_after(&self, from: u32, cost: C, step: C) -> Sum<C> {
        Sum {
            cost: cost.plus_at_most(step),
            loss: self.loss_of(from) + cost.lost_in_sum_with(step),
        }
    }

    pub fn make_room_for_goal(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        memory.reserve(&mut self.goals, 1)
    }

    /// `priority` is the highest that has had its turn. There must be room.
    pub fn note_goal(&mut self, node: u32, priority: C) {
        self.goals.push(node);
        self.ceiling.get_or_insert(priority);
    }

    pub fn has_goal(&self) -> bool {
        self.ceiling.is_some()
    }

    /// Whether all cheapest paths are known once the least priority is this.
    #[inline]
    pub fn end_before(&self, priority: C) -> bool {
        self.ceiling
            .is_some_and(|ceiling| priority.exceeds(ceiling, AMPLE_ROUNDINGS))
    }
}

/// After the search.
impl<C: Cost> Ties<C> {
    /// Drops the goals that are dearer than another.
    pub fn keep_cheapest_goals<T>(&mut self, nodes: &Nodes<T, C>) {
        let mut goals = std::mem::take(&mut self.goals);
        goals.sort_unstable();
        goals.dedup();
        let sums = goals.iter().map(|&goal| self.sum_of(nodes, goal));
        if let Some(least) = sums.min_by(|a, b| by_cost(&a.cost, &b.cost)) {
            goals.retain(|&goal| self.sum_of(nodes, goal).ties_with(least));
        }
        self.goals = goals;
    }

    fn sum_of<T>(&self, nodes: &Nodes<T, C>, node: u32) -> Sum<C> {
        Sum {
            cost: nodes.get(node).cost,
            loss: self.loss_of(node),
        }
    }

    pub fn goals(&self) -> &[u32] {
        &self.goals
    }

    pub fn way(&self, way: u32) -> Way<C> {
        self.ways[way as usize]
    }

    /// The cheapest way into `node` that comes `after` another, or else the first.
    pub fn next_way<T>(&self, nodes: &Nodes<T, C>, node: u32, after: Option<u32>) -> Option<u32> {
        let least = self.sum_of(nodes, node);
        let latest = self.latest[node as usize];
        let mut at = after.map_or(latest, |after| self.way(after).earlier);
        while at != NO_WAY {
            let way = self.way(at);
            let sum = self.sum_after(way.from, way.cost_before, way.step);
            if way.cost_before == nodes.get(way.from).cost && sum.ties_with(least) {
                return Some(at);
            }
            at = way.earlier;
        }
        None
    }

    /// How many moves just like `way` were listed before it.
    pub fn twins(&self, way: u32) -> usize {
        let own = self.way(way);
        // The moves of one turn follow each other in a node's list.
        let is_same_turn =
            |other: &Way<C>| other.from == own.from && other.cost_before == own.cost_before;
        let before = |way: &Way<C>| (way.earlier != NO_WAY).then(|| self.way(way.earlier));
        let same_turn = std::iter::successors(before(&own), before).take_while(is_same_turn);
        same_turn.filter(|other| other.step == own.step).count()
    }
}
