//! Chooses each landmark as the node farthest from the earlier ones, and finds its distances.
//!
//! Every component gets landmarks of its own at no extra cost: one search starts from one in each.
//! Each step handles one node, so that a limit can stop the work anywhere.

use super::distances::{Distances, greater};
use super::graph::{Graph, GraphProblem};
use crate::error::Error;
use crate::search::monitor::Monitor;
use crate::space::{Arithmetic, PrimitiveCost, Scaling};
use crate::store::MemoryBudget;
use crate::weighted::best_first::{BestFirst, ByF, Context};
use crate::weighted::bound::Bound;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Record,
    /// Goes through the nodes for their components, and to learn whether the graph is symmetric.
    Survey,
    Search,
    /// Goes through the nodes for the distances that the search has found.
    Collect,
    Done,
}

pub struct Preparation<C: PrimitiveCost> {
    pub graph: Graph<C>,
    pub distances: Distances<C::WideCost>,
    /// The least edge cost above zero, and the greatest finite distance.
    pub least_cost: f64,
    pub greatest_distance: f64,

    count: usize,
    phase: Phase,
    /// The node at which a pass through the nodes goes on.
    next: u32,
    /// `None` for the first search, from any node, which only finds the first landmark.
    landmark: Option<usize>,
    is_backward: bool,
    search: BestFirst<u32, C::WideCost>,
    /// The lowest node of each component, in order, and the component's present and next landmark.
    components: Vec<u32>,
    sources: Vec<u32>,
    farthest: Vec<u32>,
    /// The distance of each node from the nearest landmark.
    nearest: Vec<C::WideCost>,
}

impl<C: PrimitiveCost> Preparation<C> {
    pub fn new(count: usize) -> Self {
        Self {
            graph: Graph::EMPTY,
            distances: Distances::NONE,
            least_cost: f64::MAX,
            greatest_distance: 0.0,
            count,
            phase: Phase::Record,
            next: 0,
            landmark: None,
            is_backward: false,
            search: BestFirst::new(),
            components: Vec::new(),
            sources: Vec::new(),
            farthest: Vec::new(),
            nearest: Vec::new(),
        }
    }

    /// Whether the graph may still lack edges.
    pub fn is_recording(&self) -> bool {
        self.phase == Phase::Record
    }

    /// For a graph that has all its edges. After a limit this can be called again.
    pub fn complete(&mut self, monitor: &mut Monitor<'_>) -> Result<(), Error> {
        let memory = monitor.memory;
        if self.is_recording() {
            self.phase = Phase::Survey;
        }
        while self.phase != Phase::Done {
            monitor.poll()?;
            let has_next = self.next < self.graph.len();
            match self.phase {
                Phase::Survey if has_next => self.survey_next(memory)?,
                Phase::Survey => self.end_survey(memory)?,
                Phase::Search => self.search(monitor)?,
                Phase::Collect if has_next => self.collect_next(),
                _ => self.end_search(monitor),
            }
        }
        Ok(())
    }

    fn survey_next(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        let (graph, node) = (&mut self.graph, self.next);
        graph.compress_component(node);
        if graph.component(node) == node {
            memory.push(&mut self.components, node)?;
        }
        self.distances.is_symmetric = self.distances.is_symmetric && graph.is_symmetric_at(node);
        let costs = graph
            .edges_from(node)
            .iter()
            .map(|edge| edge.1.cost_as_f64());
        self.least_cost = costs
            .filter(|&cost| cost > 0.0)
            .fold(self.least_cost, f64::min);
        self.next += 1;
        Ok(())
    }

    fn end_survey(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        let len = self.graph.len() as usize;
        self.count = self.count.min(len);
        self.distances.set_landmark_count(self.count);
        let cells = len.saturating_mul(self.distances.row_len());
        memory.renew(&mut self.distances.cells, cells)?;
        memory.renew(&mut self.nearest, len)?;
        for list in [&mut self.sources, &mut self.farthest] {
            memory.renew(list, self.components.len())?;
            list.extend_from_slice(&self.components);
        }
        self.phase = Phase::Search;
        Ok(())
    }

    /// Dijkstra's algorithm from the `sources`, or to them.
    fn search(&mut self, monitor: &mut Monitor<'_>) -> Result<(), Error> {
        let problem = GraphProblem {
            graph: &self.graph,
            is_backward: self.is_backward,
            goal: None,
        };
        // Under a bound, a distance that overflows is simply not found.
        let bound = Bound::up_to(C::WideCost::LARGEST_COST).ignoring_h();
        let (layout, budget) = (self.graph.layout(false), monitor.budget());
        self.search
            .seed_once(&self.sources, &[], layout, bound, budget)?;
        // These nodes are no new states, so the state limit does not count them.
        Monitor::unlimited(monitor.memory, |inner| {
            let mut context = Context::new(&problem, inner);
            while self.search.next(&mut ByF, &mut context)?.is_some() {
                monitor.poll()?;
            }
            Ok(())
        })?;
        self.phase = Phase::Collect;
        self.next = 0;
        Ok(())
    }

    fn collect_next(&mut self) {
        let (node, nodes) = (self.next, self.search.nodes());
        self.next += 1;
        let found = nodes
            .find(&node, |&node| node.into())
            .map(|found| nodes.g(found));
        let distance = found.unwrap_or(C::WideCost::LARGEST_COST);
        let finite = found.map_or(0.0, Scaling::cost_as_f64);
        self.greatest_distance = greater(self.greatest_distance, finite);
        match self.landmark {
            Some(landmark) => self
                .distances
                .set(node, landmark, self.is_backward, distance),
            None => {
                let len = self.distances.cells.len() + self.distances.row_len();
                self.distances.cells.resize(len, C::WideCost::no_cost());
                self.nearest.push(distance);
            }
        }
        if self.is_backward {
            return;
        }
        let nearest = &mut self.nearest[node as usize];
        if self.landmark == Some(0) || distance < *nearest {
            *nearest = distance;
        }
        let component = self
            .components
            .partition_point(|&lowest| lowest < self.graph.component(node));
        let farthest = &mut self.farthest[component];
        if node == self.components[component]
            || self.nearest[node as usize] > self.nearest[*farthest as usize]
        {
            *farthest = node;
        }
    }

    fn end_search(&mut self, monitor: &Monitor<'_>) {
        self.search.finish(&|&node| node.into(), monitor.deadline);
        self.is_backward =
            !self.is_backward && self.landmark.is_some() && !self.distances.is_symmetric;
        if !self.is_backward {
            self.landmark = Some(self.landmark.map_or(0, |landmark| landmark + 1));
            self.sources.copy_from_slice(&self.farthest);
        }
        let is_done = self.landmark == Some(self.count);
        self.phase = if is_done { Phase::Done } else { Phase::Search };
    }
}
