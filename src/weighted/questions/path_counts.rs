//! A walk back from the goals along the cheapest in-edges, which counts the paths to each node on them.

use crate::error::{Error, ErrorKind};
use crate::search::monitor::Monitor;
use crate::space::Cost;
use crate::store::MemoryBudget;
use crate::weighted::best_first::{Dag, Nodes};

/// The limits are looked at after this many steps.
const STEPS_A_CHECK: usize = 256;
/// What `places` holds for a node that is not yet among the `counted`.
const UNSEEN: u32 = 0;
const ON_STACK: u32 = u32::MAX;

/// A number of paths. `None` is too many.
type Count = Option<u128>;

#[derive(Debug, Default)]
pub struct PathCounts {
    /// The nodes on cheapest paths, each after all that lead to it, with the paths from a start.
    counted: Vec<(u32, Count)>,
    /// For each node, one more than its place in `counted`.
    places: Vec<u32>,
    stack: Vec<Visit>,
    goals_done: usize,
}

#[derive(Debug)]
struct Visit {
    node: u32,
    /// The edge whose paths are to be added next.
    edge: Option<u32>,
    count: Count,
}

impl PathCounts {
    /// After a limit this can be called again.
    pub fn complete<T, C: Cost>(
        &mut self,
        dag: &Dag<C>,
        nodes: &Nodes<T, C>,
        monitor: &mut Monitor<'_>,
    ) -> Result<(), Error> {
        if self.places.is_empty() {
            self.places = monitor.memory.zeroed(nodes.len().into())?;
        }
        loop {
            for _ in 0..STEPS_A_CHECK {
                if self.goals_done == dag.goals().len() {
                    return Ok(());
                }
                self.step(dag, nodes, monitor.memory)?;
            }
            monitor.check()?;
        }
    }

    fn step<T, C: Cost>(
        &mut self,
        dag: &Dag<C>,
        nodes: &Nodes<T, C>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let Some(visit) = self.stack.last_mut() else {
            return self.enter(dag.goals()[self.goals_done], dag, nodes, memory);
        };
        let Some(edge) = visit.edge else {
            memory.push(&mut self.counted, (visit.node, visit.count))?;
            self.places[visit.node as usize] = self.counted.len() as u32;
            self.stack.pop();
            self.goals_done += usize::from(self.stack.is_empty());
            return Ok(());
        };
        let from = dag.edge(edge).from;
        match self.places[from as usize] {
            UNSEEN => self.enter(from, dag, nodes, memory),
            ON_STACK => Err(self.free_cycle(from, nodes.g(from))),
            place => {
                check_strict(nodes.g(from), dag.edge(edge).cost)?;
                visit.count = add(visit.count, self.counted[place as usize - 1].1);
                visit.edge = dag.next_in_edge(nodes, visit.node, Some(edge));
                Ok(())
            }
        }
    }

    fn enter<T, C: Cost>(
        &mut self,
        node: u32,
        dag: &Dag<C>,
        nodes: &Nodes<T, C>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let is_start = nodes.parent(node).is_none();
        let visit = Visit {
            node,
            edge: dag.next_in_edge(nodes, node, None),
            count: Some(is_start.into()),
        };
        memory.push(&mut self.stack, visit)?;
        self.places[node as usize] = ON_STACK;
        Ok(())
    }

    #[cold]
    fn free_cycle<C: Cost>(&self, node: u32, cost: C) -> Error {
        let others = self
            .stack
            .iter()
            .rev()
            .take_while(|visit| visit.node != node);
        let moves = others.count() + 1;
        let message = format!(
            "a cycle of {moves} moves that cost nothing lies on a cheapest path, at the cost {cost}, \
             so such paths have no end; give one of those moves a cost, or use `paths_by_cost`"
        );
        Error::new(ErrorKind::Cycle, message)
    }

    /// The nodes on cheapest paths, each after all that lead to it.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = u32> {
        self.counted.iter().map(|&(node, _)| node)
    }

    /// How many cheapest paths end in one of `goals`.
    pub fn total(&self, goals: &[u32]) -> Result<u128, Error> {
        let count = |&goal: &u32| self.counted[self.places[goal as usize] as usize - 1].1;
        let total = goals.iter().map(count).fold(Some(0), add);
        let message = "the count of cheapest paths overflows u128";
        total.ok_or_else(|| Error::new(ErrorKind::Overflow, message))
    }
}

/// The DAG has only paths that are cheapest to each of their nodes. If `cost` adds nothing the second
/// time, two totals give one sum, and a path that costs more at first can be among the cheapest.
#[inline]
fn check_strict<C: Cost>(g: C, cost: C) -> Result<(), Error> {
    let sum = g.plus_at_most(cost);
    if C::IS_ROUNDED || sum == g || sum.plus(cost) != Some(sum) {
        return Ok(());
    }
    let message = format!(
        "all cheapest paths cannot be found with the `Addition` rule of `{}`, since two different \
         totals give it the same sum, as with `max`; use `paths_by_cost`",
        std::any::type_name::<C>()
    );
    Err(Error::new(ErrorKind::InvalidInput, message))
}

fn add(a: Count, b: Count) -> Count {
    a?.checked_add(b?)
}
