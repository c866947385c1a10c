//! Loopless paths in the order of their cost: Yen's algorithm (1971) with Lawler's partition (1972).
//!
//! The paths not yet given fall into subproblems. Those of one subproblem share a root path, which
//! begins a given path, and leave it by one of some exits. A spur search finds the cheapest. When
//! that is given, the rest of its subproblem splits by the hop at which each path first leaves it.
//!
//! A subproblem may have no path at all in an infinite space. So a spur search has a budget of
//! nodes. One that runs out leaves a lower bound, and is run again with twice the budget once no
//! other subproblem has a lower one.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::ops::Range;

use super::spur::{Root, SpurSearch};
use crate::error::{Error, ErrorKind, Postponed};
use crate::path::room_for_path;
use crate::search::replay::vanished;
use crate::space::{Cost, Sum, by_cost};
use crate::weighted::best_first::{BestFirst, Context, Edges, Layout, Nodes, Problem};
use crate::weighted::bound::Bound;
use crate::weighted::paths::Hop;

/// The least budget of a spur search.
const FEWEST_NODES: u64 = 256;

struct Subproblem<T, C: Cost> {
    /// The cost of `spur`, or a lower bound while there is none.
    cost: C,
    /// Breaks ties, so that the order is the same on every run.
    number: u64,
    /// The root path is the first `root_len` hops of the given path `parent`, and costs `root_g`.
    parent: usize,
    root_len: usize,
    root_g: Sum<C>,
    exits: Vec<Hop<T, C>>,
    /// The hops of the cheapest path after its root, once they are known.
    spur: Vec<Hop<T, C>>,
    budget: u64,
}

pub struct Ranking<T, C: Cost> {
    layout: Layout,
    bound: Bound<C>,
    given: Vec<Vec<Hop<T, C>>>,
    subproblems: BinaryHeap<Subproblem<T, C>>,
    /// The subproblems that are yet to be split off: of which path, for which lengths of the root,
    /// and the cost of the path up to each hop.
    unsplit: Vec<(usize, Range<usize>, Vec<Sum<C>>)>,
    last_cost: C,
    numbered: u64,
    root: Root<T>,
    /// The nodes of the first search and the least cost, which guide all later searches.
    first: Option<(Nodes<T, C>, C)>,
    /// What all of the above takes, apart from `root`.
    bytes: u64,
    /// A path whose cost overflows costs more than all others, so its error comes after them.
    overflow: Postponed,
}

impl<T: Clone + Eq + Hash, C: Cost> Ranking<T, C> {
    /// The `layout` must keep edge costs.
    pub fn new(starts: Vec<Hop<T, C>>, layout: Layout, bound: Bound<C>) -> Self {
        let all_paths = Subproblem {
            cost: C::no_cost(),
            number: 0,
            parent: 0,
            root_len: 0,
            root_g: Sum::zero(),
            exits: starts,
            spur: Vec::new(),
            budget: u64::MAX,
        };
        Self {
            layout,
            bound,
            given: Vec::new(),
            subproblems: BinaryHeap::from([all_paths]),
            unsplit: Vec::new(),
            last_cost: C::no_cost(),
            numbered: 0,
            root: Root::new(layout.keys),
            first: None,
            bytes: 0,
            overflow: Postponed::default(),
        }
    }

    /// The hops and the cost of the next path. After an error the ranking is of no use.
    #[expect(clippy::type_complexity)]
    pub fn next(
        &mut self,
        search: &mut BestFirst<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<Option<(&[Hop<T, C>], C)>, Error> {
        // Every further search expands some states of the last one again.
        if let Some([start, _, ..]) = self.given.last().map(Vec::as_slice) {
            let (problem, monitor) = (context.problem, &mut *context.monitor);
            let memory = monitor.memory;
            monitor.repeat.request();
            monitor.check_repeat([&start.state], |start| problem.count_edges(start, memory))?;
        }
        loop {
            context.monitor.poll()?;
            // No path is cheaper than the last. So while one ties with that, nothing need be split.
            let has_tie = self
                .subproblems
                .peek()
                .is_some_and(|best| best.cost <= self.last_cost);
            if !has_tie && self.split_one(context)? {
                continue;
            }
            let Some(mut best) = self.subproblems.pop() else {
                return self.overflow.raise().map(|()| None);
            };
            let bytes = best.bytes(context.problem);
            self.bytes = self.bytes.saturating_sub(bytes);
            context.monitor.memory.release(bytes);
            if !best.spur.is_empty() {
                self.give(best, context)?;
                return Ok(self.given.last().map(|hops| (&hops[..], self.last_cost)));
            }
            if self.solve(&mut best, search, context)? {
                self.add(best, context)?;
            }
        }
    }

    fn charge(&mut self, bytes: u64, context: &Context<'_, '_, T, C>) -> Result<(), Error> {
        self.bytes += bytes;
        context.monitor.memory.charge(bytes)
    }

    fn add(
        &mut self,
        mut subproblem: Subproblem<T, C>,
        context: &Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        if !subproblem.exits.is_empty() {
            self.charge(subproblem.bytes(context.problem), context)?;
            self.numbered += 1;
            subproblem.number = self.numbered;
            self.subproblems.push(subproblem);
        }
        Ok(())
    }

    /// Makes the cheapest path of `solved` the last given one.
    fn give(
        &mut self,
        mut solved: Subproblem<T, C>,
        context: &Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        let root = self
            .given
            .get(solved.parent)
            .map_or(&[][..], |hops| &hops[..solved.root_len]);
        let mut hops = room_for_path(root.len() + solved.spur.len())?;
        hops.extend_from_slice(root);
        hops.extend(std::mem::take(&mut solved.spur));
        let mut sums = room_for_path(hops.len())?;
        for hop in &hops {
            sums.push(sums.last().copied().unwrap_or(Sum::zero()).plus(hop.cost));
        }
        let bytes = bytes_of(&hops, context.problem) + size_of_val(&sums[..]) as u64;
        self.charge(bytes, context)?;

        let is_start = solved.root_len == 0;
        remove_exit(&mut solved.exits, &hops[solved.root_len], is_start);
        solved.budget = self.first_budget();
        self.last_cost = solved.cost;
        self.unsplit
            .push((self.given.len(), solved.root_len + 1..hops.len(), sums));
        self.given.push(hops);
        self.add(solved, context)
    }

    fn first_budget(&self) -> u64 {
        let first_nodes = self.first.as_ref().map_or(0, |(nodes, _)| nodes.len());
        FEWEST_NODES + 2 * u64::from(first_nodes)
    }

    /// Splits off the subproblem with the longest root, whose search is the shortest. Says whether
    /// there was any work.
    fn split_one(&mut self, context: &mut Context<'_, '_, T, C>) -> Result<bool, Error> {
        let Some((parent, root_lens, sums)) = self.unsplit.last_mut() else {
            return Ok(false);
        };
        let Some(root_len) = root_lens.next_back() else {
            self.unsplit.pop();
            return Ok(true);
        };
        let (parent, root_g, cost) = (*parent, sums[root_len - 1], sums[sums.len() - 1].value);
        let hops = &self.given[parent];
        context.monitor.spend_expansion()?;
        let mut edges = Edges::default();
        let (problem, memory) = (context.problem, context.monitor.memory);
        problem.expand(&hops[root_len - 1].state, &mut edges, memory)?;
        context.monitor.stats.expanded += 1;
        memory.release(edges.bytes());

        let edges = edges.waiting().iter().cloned();
        let mut exits: Vec<_> = edges.map(|edge| Hop::new(edge.state, edge.label)).collect();
        if !remove_exit(&mut exits, &hops[root_len], false) {
            return Err(vanished(root_len - 1));
        }
        self.root.load(parent, hops, context)?;
        exits.retain(|exit| !self.root.contains(&exit.state, root_len, problem));
        let (spur, budget) = (Vec::new(), self.first_budget());
        let subproblem = Subproblem {
            cost,
            number: 0,
            parent,
            root_len,
            root_g,
            exits,
            spur,
            budget,
        };
        self.add(subproblem, context)?;
        Ok(true)
    }

    /// Gives `subproblem` its spur or a higher lower bound. Says whether it may have a path.
    fn solve(
        &mut self,
        subproblem: &mut Subproblem<T, C>,
        search: &mut BestFirst<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<bool, Error> {
        if let Some(hops) = self.given.get(subproblem.parent) {
            self.root.load(subproblem.parent, hops, context)?;
        }
        // The account starts again from the last search's buffers, and from what is kept here.
        let (problem, budget) = (context.problem, context.monitor.budget());
        search.finish(&|state| problem.key(state), budget.deadline);
        budget.memory.release_all();
        search.restart(budget.memory);
        budget.memory.charge(self.bytes + self.root.bytes())?;

        let Subproblem { root_g, exits, .. } = subproblem;
        let mut starts = exits.iter().map(|exit| (exit.state.clone(), exit.cost));
        search.seed(*root_g, &mut starts, self.layout, self.bound, budget)?;
        let mut evaluator = SpurSearch {
            problem,
            root: &self.root,
            root_len: subproblem.root_len,
            first: self.first.as_ref(),
            nodes_left: subproblem.budget,
        };
        let goal = match search.find_goal(&mut evaluator, context) {
            Ok(Some(goal)) => goal,
            Ok(None) => {
                if search.highest_priority() > subproblem.cost {
                    subproblem.cost = search.highest_priority();
                }
                subproblem.budget = subproblem.budget.saturating_mul(2);
                return Ok(evaluator.nodes_left == 0);
            }
            Err(error) if error.kind() == ErrorKind::Overflow && C::OVERFLOW_COSTS_MOST => {
                self.overflow = Postponed::from(Some(error));
                return Ok(false);
            }
            Err(error) => return Err(error),
        };

        subproblem.cost = search.nodes().g(goal);
        subproblem.spur = spur_to(goal, search.nodes(), &subproblem.exits)?;
        if self.first.is_none() {
            let nodes = search.take_nodes();
            let heaps = nodes.all().iter().map(|node| problem.heap_of(&node.state));
            self.bytes += nodes.bytes() + heaps.sum::<u64>();
            self.first = Some((nodes, subproblem.cost));
        }
        Ok(true)
    }
}

/// The hops to `goal`, of which the first is one of `exits`.
fn spur_to<T: Clone + Eq, C: Cost>(
    goal: u32,
    nodes: &Nodes<T, C>,
    exits: &[Hop<T, C>],
) -> Result<Vec<Hop<T, C>>, Error> {
    let mut spur = room_for_path(nodes.ancestors(goal).count())?;
    let hop_to = |node| Hop::new(nodes.state(node).clone(), nodes.edge_cost(node));
    spur.extend(nodes.ancestors(goal).map(hop_to));
    spur.reverse();
    let exit = exits.iter().find(|exit| exit.is_parallel_to(&spur[0]));
    spur[0].ordinal = exit.map_or(0, |exit| exit.ordinal);
    Ok(spur)
}

/// Removes `taken`, and says whether it was there. A start that is given twice counts once.
fn remove_exit<T: Eq, C: Cost>(
    exits: &mut Vec<Hop<T, C>>,
    taken: &Hop<T, C>,
    is_start: bool,
) -> bool {
    let Some(at) = exits.iter().position(|exit| exit.is_parallel_to(taken)) else {
        return false;
    };
    exits.remove(at);
    exits.retain(|exit| !is_start || exit.state != taken.state);
    for parallel in exits.iter_mut().filter(|exit| exit.is_parallel_to(taken)) {
        parallel.ordinal += 1;
    }
    true
}

fn bytes_of<T, C>(hops: &Vec<Hop<T, C>>, problem: &dyn Problem<T, C>) -> u64 {
    let heap: u64 = hops.iter().map(|hop| problem.heap_of(&hop.state)).sum();
    heap + crate::store::budget::bytes(hops)
}

impl<T, C: Cost> Subproblem<T, C> {
    fn bytes(&self, problem: &dyn Problem<T, C>) -> u64 {
        // The spare room of the binary heap is as much again.
        2 * size_of::<Self>() as u64
            + bytes_of(&self.exits, problem)
            + bytes_of(&self.spur, problem)
    }
}

/// The cheapest is the greatest. Of equals, a solved one comes first, and then the earlier.
impl<T, C: Cost> Ord for Subproblem<T, C> {
    fn cmp(&self, other: &Self) -> Ordering {
        by_cost(&other.cost, &self.cost)
            .then(other.spur.is_empty().cmp(&self.spur.is_empty()))
            .then(other.number.cmp(&self.number))
    }
}

impl<T, C: Cost> PartialOrd for Subproblem<T, C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T, C: Cost> Eq for Subproblem<T, C> {}

impl<T, C: Cost> PartialEq for Subproblem<T, C> {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}
