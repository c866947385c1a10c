//! A numbered copy of a space. Searching that is over twice as fast as looking up both states of
//! every estimate.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::{Error, ErrorKind};
use crate::space::PrimitiveCost;
use crate::store::MemoryBudget;
use crate::store::registry::Keys;
use crate::weighted::best_first::{Edges, Evaluator, Layout, NO_NODE, Nodes, Problem, RelaxedEdge};

/// Ends a list of in-edges.
const NO_EDGE: u32 = u32::MAX;
/// Looking for the way back among more edges than this would take quadratic time.
const MOST_SCANNED: usize = 64;

/// As an evaluator, it copies every edge of a search.
#[derive(Debug)]
pub struct Graph<C> {
    /// The edges from each node.
    out: Vec<Range<u32>>,
    /// The head and the cost of each edge.
    edges: Vec<(u32, C)>,
    /// A union-find forest of the weakly connected components: for each node, a lower one in its
    /// component, or itself. After `compress_component`, that is the component's lowest.
    components: Vec<u32>,
    /// The in-edges as linked lists: each node's latest, and for each edge its tail and the in-edge of
    /// the same node before it.
    latest_in: Vec<u32>,
    in_links: Vec<(u32, u32)>,
}

impl<T, C: PrimitiveCost> Evaluator<T, C> for Graph<C> {
    const SEES_EVERY_EDGE: bool = true;
    // No sum can then overflow and hide an edge, and each node is expanded once.
    const IGNORES_COSTS: bool = true;

    fn reserve(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        if self.edges.len() >= NO_EDGE as usize {
            let message = "landmarks cannot hold more than 2^32 - 1 moves";
            return Err(Error::new(ErrorKind::Exhausted, message));
        }
        memory.reserve(&mut self.out, 1)?;
        memory.reserve(&mut self.edges, 1)?;
        memory.reserve(&mut self.components, 1)?;
        memory.reserve(&mut self.latest_in, 1)?;
        memory.reserve(&mut self.in_links, 1)
    }

    fn on_edge(&mut self, RelaxedEdge { from, to, cost, .. }: RelaxedEdge<C>, _: &Nodes<T, C>) {
        if to == self.len() {
            self.out.push(0..0);
            self.components.push(to);
            self.latest_in.push(NO_EDGE);
        }
        if from == NO_NODE {
            return;
        }
        // The edges of one node come together.
        let edge = self.edges.len() as u32;
        let out = &mut self.out[from as usize];
        *out = if out.end == 0 { edge } else { out.start }..edge + 1;
        self.edges.push((to, cost));
        let earlier = std::mem::replace(&mut self.latest_in[to as usize], edge);
        self.in_links.push((from, earlier));

        let (a, b) = (self.find_component(from), self.find_component(to));
        self.components[a.max(b) as usize] = a.min(b);
    }
}

impl<C: PrimitiveCost> Graph<C> {
    pub const EMPTY: Self = Self {
        out: Vec::new(),
        edges: Vec::new(),
        components: Vec::new(),
        latest_in: Vec::new(),
        in_links: Vec::new(),
    };

    /// For queries, which only search forwards.
    pub fn without_in_edges(self) -> Self {
        Self {
            latest_in: Vec::new(),
            in_links: Vec::new(),
            ..self
        }
    }

    pub fn len(&self) -> u32 {
        self.out.len() as u32
    }

    pub fn layout(&self, keeps_edge_costs: bool) -> Layout {
        let keys = Keys::Ranks(self.len().into());
        Layout {
            keys,
            keeps_edge_costs,
            prunes_dominated: false,
        }
    }

    pub fn edges_from(&self, node: u32) -> &[(u32, C)] {
        let Range { start, end } = self.out[node as usize];
        &self.edges[start as usize..end as usize]
    }

    /// Union-find, with path halving.
    fn find_component(&mut self, mut node: u32) -> u32 {
        while self.component(node) != node {
            self.components[node as usize] = self.component(self.component(node));
            node = self.component(node);
        }
        node
    }

    pub fn compress_component(&mut self, node: u32) {
        self.components[node as usize] = self.find_component(node);
    }

    pub fn component(&self, node: u32) -> u32 {
        self.components[node as usize]
    }

    /// Whether each edge from `node` is known to have one back at the same cost.
    pub fn is_symmetric_at(&self, node: u32) -> bool {
        self.edges_from(node).iter().all(|&(to, cost)| {
            let mut back = self.edges_from(to).iter().take(MOST_SCANNED);
            back.any(|&edge| edge == (node, cost))
        })
    }
}

/// A search of a graph, along its edges or else against them.
pub struct GraphProblem<'a, C> {
    pub graph: &'a Graph<C>,
    pub is_backward: bool,
    pub goal: Option<u32>,
}

impl<C: PrimitiveCost> Problem<u32, C::WideCost> for GraphProblem<'_, C> {
    fn expand(
        &self,
        &node: &u32,
        edges: &mut Edges<u32, C::WideCost>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let mut writer = edges.writer(memory);
        let mut push = |to, cost: C| writer.push(Cow::Owned(to), cost.to_wide_cost(), 0);
        if self.is_backward {
            let mut edge = self.graph.latest_in[node as usize];
            while let Some(&(from, earlier)) = self.graph.in_links.get(edge as usize) {
                push(from, self.graph.edges[edge as usize].1);
                edge = earlier;
            }
        } else {
            for &(to, cost) in self.graph.edges_from(node) {
                push(to, cost);
            }
        }
        writer.finish(Ok(()))
    }

    fn is_goal(&self, &node: &u32) -> bool {
        self.goal == Some(node)
    }

    fn key(&self, &node: &u32) -> u64 {
        node.into()
    }

    fn heap_bytes(&self, _: &u32) -> u64 {
        0
    }
}
