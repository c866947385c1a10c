//! The visitor traits of `petgraph`, so that its algorithms run on a graph as it is.

use std::iter::Map;
use std::ops::Range;
use std::slice::Iter;

use petgraph::visit::{
    Data, EdgeCount, GraphBase, GraphProp, IntoEdgeReferences, IntoEdges, IntoEdgesDirected,
    IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers, NodeCompactIndexable, NodeCount,
    NodeIndexable, VisitMap, Visitable,
};
use petgraph::{Directed, Direction};

use super::StateGraph;
use super::links::Links;
use crate::space::SearchSpace;

impl<S: SearchSpace, H> StateGraph<S, H> {
    fn links(&self, direction: Direction) -> &Links {
        match direction {
            Direction::Outgoing => &self.successors,
            Direction::Incoming => &self.predecessors,
        }
    }
}

impl<S: SearchSpace, H> GraphBase for StateGraph<S, H> {
    type NodeId = usize;
    /// The two ends, so two moves between the same states have one identifier.
    type EdgeId = (usize, usize);
}

impl<S: SearchSpace, H> GraphProp for StateGraph<S, H> {
    type EdgeType = Directed;
}

impl<S: SearchSpace, H> Data for StateGraph<S, H> {
    type NodeWeight = ();
    type EdgeWeight = ();
}

impl<S: SearchSpace, H> NodeCount for StateGraph<S, H> {
    fn node_count(&self) -> usize {
        self.successors.state_count()
    }
}

impl<S: SearchSpace, H> EdgeCount for StateGraph<S, H> {
    fn edge_count(&self) -> usize {
        self.successors.link_count()
    }
}

impl<S: SearchSpace, H> NodeIndexable for StateGraph<S, H> {
    fn node_bound(&self) -> usize {
        self.node_count()
    }

    fn to_index(&self, number: usize) -> usize {
        number
    }

    fn from_index(&self, index: usize) -> usize {
        index
    }
}

impl<S: SearchSpace, H> NodeCompactIndexable for StateGraph<S, H> {}

impl<S: SearchSpace, H> IntoNodeIdentifiers for &StateGraph<S, H> {
    type NodeIdentifiers = Range<usize>;

    fn node_identifiers(self) -> Range<usize> {
        0..self.node_count()
    }
}

impl<'g, S: SearchSpace, H> IntoNeighbors for &'g StateGraph<S, H> {
    type Neighbors = Map<Iter<'g, u32>, fn(&u32) -> usize>;

    fn neighbors(self, number: usize) -> Self::Neighbors {
        self.neighbors_directed(number, Direction::Outgoing)
    }
}

impl<S: SearchSpace, H> IntoNeighborsDirected for &StateGraph<S, H> {
    type NeighborsDirected = Self::Neighbors;

    fn neighbors_directed(self, number: usize, direction: Direction) -> Self::Neighbors {
        let neighbors = self.links(direction).of(number).iter();
        neighbors.map(|&neighbor| neighbor as usize)
    }
}

impl<'g, S: SearchSpace, H> IntoEdgeReferences for &'g StateGraph<S, H> {
    type EdgeRef = Edge;
    type EdgeReferences = Edges<'g>;

    fn edge_references(self) -> Edges<'g> {
        Edges {
            last: self.node_count().saturating_sub(1),
            ..self.edges(0)
        }
    }
}

impl<'g, S: SearchSpace, H> IntoEdges for &'g StateGraph<S, H> {
    type Edges = Edges<'g>;

    fn edges(self, number: usize) -> Edges<'g> {
        self.edges_directed(number, Direction::Outgoing)
    }
}

impl<'g, S: SearchSpace, H> IntoEdgesDirected for &'g StateGraph<S, H> {
    type EdgesDirected = Edges<'g>;

    fn edges_directed(self, number: usize, direction: Direction) -> Edges<'g> {
        let links = self.links(direction);
        Edges {
            links,
            direction,
            number,
            last: number,
            neighbors: links.of(number).iter(),
        }
    }
}

impl<S: SearchSpace, H> Visitable for StateGraph<S, H> {
    type Map = Visited;

    fn visit_map(&self) -> Visited {
        Visited(vec![false; self.node_count()])
    }

    fn reset_map(&self, map: &mut Visited) {
        map.0.clear();
        map.0.resize(self.node_count(), false);
    }
}

/// A move's source, target and weight. `petgraph` implements `EdgeRef` for such a tuple.
type Edge = (usize, usize, &'static ());

/// The moves out of, or into, the states from `number` to `last`.
#[derive(Clone, Debug)]
pub struct Edges<'g> {
    links: &'g Links,
    direction: Direction,
    number: usize,
    last: usize,
    /// What is left of the links of `number`.
    neighbors: Iter<'g, u32>,
}

impl Iterator for Edges<'_> {
    type Item = Edge;

    #[inline]
    fn next(&mut self) -> Option<Edge> {
        while self.neighbors.len() == 0 && self.number < self.last {
            self.number += 1;
            self.neighbors = self.links.of(self.number).iter();
        }
        let neighbor = *self.neighbors.next()? as usize;
        Some(match self.direction {
            Direction::Outgoing => (self.number, neighbor, &()),
            Direction::Incoming => (neighbor, self.number, &()),
        })
    }
}

/// The states that an algorithm has visited.
#[derive(Clone, Debug, Default)]
pub struct Visited(Vec<bool>);

impl VisitMap<usize> for Visited {
    #[inline]
    fn visit(&mut self, number: usize) -> bool {
        let mark = self.0.get_mut(number);
        mark.is_some_and(|mark| !std::mem::replace(mark, true))
    }

    #[inline]
    fn is_visited(&self, &number: &usize) -> bool {
        self.0.get(number) == Some(&true)
    }

    #[inline]
    fn unvisit(&mut self, number: usize) -> bool {
        self.0.get_mut(number).is_some_and(std::mem::take)
    }
}
